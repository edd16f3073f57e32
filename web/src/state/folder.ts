// A dropped folder, whose files are read as the core asks for them.

import { messageOf, type Picked, TEXT_BYTES, TOO_MUCH_TEXT, textOf } from "../editor/files";
import type { Content } from "../engine/protocol";
import { toBase64 } from "./base64";
import type { Folder, FolderFile, Inputs } from "./inputs";

type Folders = Pick<Inputs["folder"], "current" | "old">;

/** What the core puts before the paths of each side, in the names that findings have. */
export const PREFIXES = { current: "", old: "old:" };
const SIDES = ["current", "old"] as const;
/** A browser refuses to read many more files at once. */
const AT_ONCE = 64;

export function folderOf({ folder, files, skipped }: Picked): Folder {
  const sorted = files.toSorted((left, right) => left.path.localeCompare(right.path, "en"));
  return { name: folder ?? "Dropped files", files: sorted, skipped };
}

export function textIn({ content }: FolderFile): string | undefined {
  return content && "text" in content ? content.text : undefined;
}

/** By name, each file of both folders that has been read as text. */
export function textsIn(folders: Folders): Record<string, string> {
  const named = SIDES.flatMap((side) =>
    (folders[side]?.files ?? []).map((file) => [PREFIXES[side] + file.path, textIn(file)]),
  );
  return Object.fromEntries(named.filter(([, text]) => text !== undefined));
}

/** Only the folders that change. */
function withContents(folders: Folders, contents: Map<string, Content>): Partial<Folders> {
  const changes: Partial<Folders> = {};
  for (const side of SIDES) {
    const folder = folders[side];
    const own = (file: FolderFile): Content | undefined => contents.get(PREFIXES[side] + file.path);
    if (folder?.files.some(own))
      changes[side] = {
        ...folder,
        files: folder.files.map((file) => (own(file) ? { ...file, content: own(file) } : file)),
      };
  }
  return changes;
}

export function withTexts(folders: Folders, texts: Record<string, string>): Partial<Folders> {
  return withContents(folders, new Map(Object.entries(texts).map(([name, text]) => [name, { text }])));
}

/** Reads the files of these names. One that cannot be read gets the reason as its content. */
export async function withRead(folders: Folders, names: string[]): Promise<Partial<Folders>> {
  const wanted = new Set(names);
  const files = SIDES.flatMap((side) =>
    (folders[side]?.files ?? []).map(({ path, open }) => ({ name: PREFIXES[side] + path, open })),
  ).filter(({ name }) => wanted.has(name));
  let room = TEXT_BYTES - Object.values(textsIn(folders)).reduce((sum, text) => sum + text.length, 0);
  const read = async (open: FolderFile["open"]): Promise<Content> => {
    const file = await open?.();
    room -= file?.size ?? 0;
    if (!file || room < 0) throw new Error(TOO_MUCH_TEXT);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = textOf(bytes);
    return text === null ? { base64: toBase64(bytes) } : { text };
  };
  const contents = new Map<string, Content>();
  for (let start = 0; start < files.length; start += AT_ONCE)
    await Promise.all(
      files.slice(start, start + AT_ONCE).map(async ({ name, open }) => {
        contents.set(name, await read(open).catch((error: unknown) => ({ fault: messageOf(error) })));
      }),
    );
  return withContents(folders, contents);
}
