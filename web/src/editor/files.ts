const TEXT_BYTES = 32 << 20;

/** UTF-8, or UTF-16 behind a byte order mark. `null` for anything else. */
async function readText(file: File): Promise<string | null> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** The texts in the order of their names, as documents of one. Throws an error to show. */
export async function readTexts(files: File[]): Promise<string> {
  if (files.reduce((sum, file) => sum + file.size, 0) > TEXT_BYTES)
    throw new Error("That is past the page's limit of 32 MiB. The command takes more.");
  const texts = byName(files).map(async (file) => {
    if ((await file.slice(0, 4).text()) === "Obj\u0001")
      throw new Error(
        `${file.name} is a container file. Drop it on the data in the Data view, which shows its schema.`,
      );
    const text = await readText(file);
    if (text === null || text.includes("\u0000"))
      throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
    if (files.length > 1 && text.trim() === "") throw new Error(`${file.name} is empty.`);
    return text;
  });
  const read = await Promise.all(texts);
  return read.length === 1 ? read.join("") : read.map((text) => `${text.trimEnd()}\n`).join("---\n");
}

export function namesOf(files: File[]): string {
  const names = byName(files).map(({ name }) => name);
  return names.length > 6 ? `${names.length} files, from ${names[0]} to ${names.at(-1)}` : names.join(", ");
}

/** So that v2 comes before v10, and order.avsc before order-v2.avsc. */
function byName(files: File[]): File[] {
  const stem = ({ name }: File): string => name.replace(/\.[a-z]+$/i, "");
  return files.toSorted((left, right) => stem(left).localeCompare(stem(right), "en", { numeric: true }));
}
