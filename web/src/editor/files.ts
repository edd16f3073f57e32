// From what is dropped or picked to texts. Each function throws an error that is meant to be shown.

import type { Folder } from "../state/inputs";

const TEXT_BYTES = 32 << 20;
export const SCHEMA_FILE = /\.(avsc|avdl|avpr)$/i;

/** The files of one drop, or of one choice in the browser's dialog. */
export interface Picked {
  /** If it was one folder, its name. Paths then start inside it. */
  folder: string | null;
  files: { path: string; file: File }[];
}

/** Hidden files, and what builds and package managers leave behind. */
export function isSkipped(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "target";
}

export function picked(files: File[]): Picked {
  const folder = files[0]?.webkitRelativePath.split("/")[0];
  if (!folder) return { folder: null, files: files.map((file) => ({ path: file.name, file })) };
  const inside = files.map((file) => ({ path: file.webkitRelativePath.slice(folder.length + 1), file }));
  return {
    folder,
    files: inside.filter(({ path }) => SCHEMA_FILE.test(path) && !path.split("/").some(isSkipped)),
  };
}

function checkSize({ folder, files }: Picked): void {
  if (files.length === 0) throw new Error(`${folder} holds no .avsc, .avdl or .avpr file.`);
  if (files.reduce((sum, { file }) => sum + file.size, 0) > TEXT_BYTES)
    throw new Error("That is past the page's limit of 32 MiB. The command takes more.");
}

/** UTF-8, or UTF-16 behind a byte order mark. */
async function readText(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes.subarray(0, 4).join() === "79,98,106,1")
    throw new Error(
      `${file.name} is a container file. Drop it on the bytes in the Data view, which shows its schema.`,
    );
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  const notText = new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw notText;
  }
  if (text.includes("\u0000")) throw notText;
  return text;
}

/** Oldest first, as far as their names tell. */
export async function readTexts(given: Picked): Promise<Folder["files"]> {
  checkSize(given);
  const texts = oldestFirst(given.files).map(async ({ path, file }) => {
    const text = await readText(file);
    if (given.files.length > 1 && text.trim() === "") throw new Error(`${path} is empty.`);
    return { path, text };
  });
  return Promise.all(texts);
}

/** A file that cannot be read is listed as such, and does not keep the others from being checked. */
export async function readFolder(given: Picked): Promise<Folder> {
  checkSize(given);
  const folder: Folder = { name: given.folder ?? "Dropped files", files: [], unread: [] };
  for (const { path, file } of given.files.toSorted((left, right) =>
    left.path.localeCompare(right.path, "en"),
  )) {
    try {
      folder.files.push({ path, text: await readText(file) });
    } catch (error) {
      folder.unread.push({ path, reason: messageOf(error) });
    }
  }
  return folder;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function namesOf(files: { path: string }[]): string {
  const names = files.map(({ path }) => path);
  return names.length > 6 ? `${names.length} files, from ${names[0]} to ${names.at(-1)}` : names.join(", ");
}

/** So that v2 comes before v10, order.avsc before order-v2.avsc, and order-old.avsc before order-new.avsc. */
function oldestFirst(files: Picked["files"]): Picked["files"] {
  const age = (path: string): number =>
    Number(/(?<![a-z])(new|next|after|latest)(?![a-z])/i.test(path)) -
    Number(/(?<![a-z])(old|prev|previous|before)(?![a-z])/i.test(path));
  const stem = (path: string): string => path.replace(/\.[a-z]+$/i, "");
  return files.toSorted(
    ({ path: left }, { path: right }) =>
      age(left) - age(right) || stem(left).localeCompare(stem(right), "en", { numeric: true }),
  );
}
