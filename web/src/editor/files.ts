// From what is dropped or picked to texts. Each function throws an error that is meant to be shown.

import type { TextFile } from "../state/inputs";

export const TEXT_BYTES = 32 << 20;
export const TOO_MUCH_TEXT = "That is past the page's limit of 32 MiB. The command takes more.";
export const SCHEMA_FILE = /\.(avsc|avdl|avpr)$/i;
/** These folders hold no schemas of the project's own, and often more files than a tab can list. */
export const UNOPENED = [".git", "node_modules"];

/** The files of one drop, or of one choice in the browser's dialog. */
export interface Picked {
  /** If it was one folder, its name. Paths then start inside it. */
  folder: string | null;
  files: { path: string; open: () => Promise<File> }[];
  /** The folders that were not looked into. */
  skipped: string[];
}

export function picked(files: File[]): Picked {
  const folder = files[0]?.webkitRelativePath.split("/")[0] || null;
  const all: Picked = { folder, files: [], skipped: [] };
  for (const file of files) {
    const names = folder === null ? [file.name] : file.webkitRelativePath.split("/").slice(1);
    const unopened = names.slice(0, -1).findIndex((name) => UNOPENED.includes(name));
    if (unopened < 0) all.files.push({ path: names.join("/"), open: async () => file });
    else all.skipped.push(names.slice(0, unopened + 1).join("/"));
  }
  return { ...all, skipped: [...new Set(all.skipped)] };
}

export function hasFolder({ folder, files }: Picked): boolean {
  return folder !== null || files.some(({ path }) => path.includes("/"));
}

/** UTF-8, or UTF-16 behind a byte order mark. `null` for anything else. */
export function textOf(bytes: Uint8Array): string | null {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\u0000") ? null : text;
  } catch {
    return null;
  }
}

async function readText(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes.subarray(0, 4).join() === "79,98,106,1")
    throw new Error(
      `${file.name} is a container file. Drop it on the bytes in the Data view, which shows its schema.`,
    );
  const text = textOf(bytes);
  if (text === null) throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** Oldest first, as far as their names tell. Of a folder, it takes the schema files. */
export async function readTexts(given: Picked): Promise<TextFile[]> {
  const wanted = given.files.filter(({ path }) => !hasFolder(given) || SCHEMA_FILE.test(path));
  if (wanted.length === 0) throw new Error("That folder holds no .avsc, .avdl or .avpr file.");
  const files = await Promise.all(
    oldestFirst(wanted).map(async ({ path, open }) => ({ path, file: await open() })),
  );
  if (files.reduce((sum, { file }) => sum + file.size, 0) > TEXT_BYTES) throw new Error(TOO_MUCH_TEXT);
  const texts = files.map(async ({ path, file }) => {
    const text = await readText(file);
    if (files.length > 1 && text.trim() === "") throw new Error(`${path} is empty.`);
    return { path, text };
  });
  return Promise.all(texts);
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
