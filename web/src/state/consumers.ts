// The named consumers of a check. The inputs hold them as one text, so that links and undo carry them.

import type { NamedConsumer } from "../engine/protocol";

export const BLANK_CONSUMER: NamedConsumer = { name: "", schema: "", reader: "auto", uses: "", owner: "" };

/** The text may come from a link, and so be anything. */
export function consumersOf(text: string): NamedConsumer[] {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text || "[]");
  } catch {
    parsed = [{ schema: text }];
  }
  const entries: unknown[] = Array.isArray(parsed) ? parsed : [parsed];
  return entries.map((entry) => {
    const given = Object.entries(entry ?? {}).filter(
      ([key, value]) => Object.hasOwn(BLANK_CONSUMER, key) && typeof value === "string",
    );
    return { ...BLANK_CONSUMER, ...Object.fromEntries(given) };
  });
}

export function asText(consumers: NamedConsumer[]): string {
  return consumers.length > 0 ? JSON.stringify(consumers) : "";
}
