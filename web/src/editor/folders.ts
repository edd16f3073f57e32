// The files in what is dropped.

import { type Picked, picked, UNOPENED } from "./files";

const FOLDER_ENTRIES = 50_000;

type Entry = { path: string } & ({ file: () => Promise<File> } | { children: () => Promise<Entry[]> });

/** Must be called while the drop is handled, since the browser then takes its items away. */
export async function dropped(transfer: DataTransfer): Promise<Picked> {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  if (!items.some((item) => item.webkitGetAsEntry()?.isDirectory)) return picked([...transfer.files]);
  const entries = (await Promise.all(items.map(entryOf))).flat();
  const folder = entries.length === 1 ? (entries[0]?.path ?? "") : null;
  const all: Picked = { folder, files: [], skipped: [] };
  for (const entry of entries) {
    if (entries.length > FOLDER_ENTRIES)
      throw new Error("That folder is past the page's limit of 50,000 files. Drop a smaller one.");
    const path = entry.path.slice(folder === null ? 0 : folder.length + 1);
    if ("file" in entry) all.files.push({ path, open: entry.file });
    else if (UNOPENED.includes(path.split("/").at(-1) ?? "")) all.skipped.push(path);
    else entries.push(...(await entry.children()));
  }
  return all;
}

/** Chromium refuses the older interface to a page that was opened from disk. Others have only that one. */
async function entryOf(
  item: DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> },
): Promise<Entry[]> {
  const entry = item.webkitGetAsEntry();
  const handle = await item.getAsFileSystemHandle?.();
  if (handle) return [fromHandle(handle, handle.name)];
  return entry ? [fromEntry(entry)] : [];
}

function fromHandle(handle: FileSystemHandle, path: string): Entry {
  if (handle.kind === "file") return { path, file: () => (handle as FileSystemFileHandle).getFile() };
  const children = async (): Promise<Entry[]> => {
    const entries: Entry[] = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values())
      entries.push(fromHandle(child, `${path}/${child.name}`));
    return entries;
  };
  return { path, children };
}

function fromEntry(entry: FileSystemEntry): Entry {
  const path = entry.fullPath.slice(1);
  if (entry.isFile)
    return {
      path,
      file: () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
    };
  const children = async (): Promise<Entry[]> => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const entries: Entry[] = [];
    // A reader gives them in batches.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
        reader.readEntries(resolve, reject),
      );
      if (batch.length === 0) return entries;
      entries.push(...batch.map(fromEntry));
    }
  };
  return { path, children };
}
