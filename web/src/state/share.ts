// A share link is `#/VIEW?v=1&s=DATA`: that view's inputs as JSON, in the zlib format, in base64url.
// Every released version of it must keep opening.

import { strFromU8, strToU8, unzlibSync, zlibSync } from "fflate";
import { hasSchemaId } from "../parts/options";
import { fromBase64, toBase64Url } from "./base64";
import { BLANK, type Inputs, SHARED, type SharedView } from "./inputs";

const VERSION = "1";
const INPUT_BYTES = 32 << 20;

/** Firefox opens no address over 1 MiB, and Chromium none over 2. */
const LINK_CHARACTERS = 1_000_000;

const DECODING_KEYS = ["data", "spelling", "reader", "readerTypeName", "sequence"];

export function isShared(page: string): page is SharedView {
  return Object.hasOwn(SHARED, page);
}

/** The data view keeps the inputs of both of its tasks, and a link must hold only those on screen. */
function hiddenKeys({ task, spelling, framing }: Inputs["data"]): string[] {
  if (task === "encode") return [...DECODING_KEYS, ...(hasSchemaId(framing) ? [] : ["schemaId"])];
  return ["json", "schemaId", ...(spelling === "file" ? ["data"] : [])];
}

/** Its address is then a path on this person's disk, which is private and leads nowhere for others. */
export function isFromDisk(): boolean {
  return location.protocol === "file:";
}

/** `null` if a browser could not open it. */
export function shareLink(view: SharedView, inputs: Inputs[SharedView]): string | null {
  const hidden = "task" in inputs ? hiddenKeys(inputs) : [];
  const shown = Object.keys(SHARED[view]).filter((key) => !hidden.includes(key));
  const absent = "stored" in inputs && inputs.stored.length > 0 && { absentData: inputs.stored.length };
  const json = strToU8(JSON.stringify({ ...inputs, ...absent }, shown));
  if (json.length > INPUT_BYTES) return null;
  const link = `${isFromDisk() ? "avrovet.html" : location.href.split("#")[0]}#/${view}?v=${VERSION}&s=${toBase64Url(zlibSync(json, { level: 9 }))}`;
  return link.length > LINK_CHARACTERS ? null : link;
}

/** Throws an error whose message is meant for the person who opened the link. */
export function sharedInputs<V extends SharedView>(view: V, query: URLSearchParams): Inputs[V] {
  if (Number(query.get("v")) > Number(VERSION))
    throw new Error("This link was made by a newer avrovet. Open it with that one.");
  let shared: Record<string, unknown>;
  try {
    // A link that names no readers was judged for Java's generic one alone.
    shared = { readers: "java", ...JSON.parse(unpacked(fromBase64(query.get("s") ?? ""))) };
  } catch {
    throw new Error(
      "This link is cut short, damaged, or holds over 32 MiB. Ask for it again, or for the files.",
    );
  }
  const known = Object.entries(SHARED[view]).map(([key, blank]) => [
    key,
    typeof shared[key] === typeof blank ? shared[key] : blank,
  ]);
  return { ...BLANK[view], ...Object.fromEntries(known) };
}

function unpacked(packed: Uint8Array): string {
  const bytes = unzlibSync(packed, { out: new Uint8Array(INPUT_BYTES) });
  // fflate writes the checksum, but does not verify it.
  const checksum = (stream: Uint8Array): string => stream.slice(-4).join();
  if (checksum(zlibSync(bytes, { level: 0 })) !== checksum(packed)) throw new Error("wrong checksum");
  return strFromU8(bytes);
}
