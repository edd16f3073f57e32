import { ChangeSet, type Line, Text } from "@codemirror/state";
import type { Location, Replacement } from "../engine/protocol";

export interface Range {
  from: number;
  to: number;
}

/** The core counts code points, and CodeMirror UTF-16 units. A line is searched once, however long. */
export function rangesIn(doc: Text): (location: Location) => Range {
  const wideByLine = new Map<number, number[]>();
  const wideColumns = (line: Line): number[] => {
    const known =
      wideByLine.get(line.number) ??
      Array.from(line.text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match, before) => match.index - before);
    wideByLine.set(line.number, known);
    return known;
  };
  const offset = (number: number | null, column: number | null): number => {
    const line = doc.line(Math.min(number ?? 1, doc.lines));
    // The core counts no byte order mark.
    const marks = line.number === 1 ? (/^\ufeff*/.exec(line.text)?.[0].length ?? 0) : 0;
    const before = (column ?? 1) - 1 + marks;
    return Math.min(line.to, line.from + before + wideColumns(line).filter((wide) => wide < before).length);
  };
  return (location) => ({
    from: offset(location.line, location.column),
    to: offset(location.end_line, location.end_column),
  });
}

/** As an editor holds it, with one kind of line end. */
export function documentOf(text: string): Text {
  return Text.of(text.split(/\r\n?|\n/));
}

/** The text after these edits, with the line ends that it had. */
export function patched(text: string, edits: Replacement[]): string {
  const doc = documentOf(text);
  const range = rangesIn(doc);
  const changes = edits.map(({ location, text: insert }) => ({ ...range(location), insert }));
  return withLineEndsOf(text, ChangeSet.of(changes, doc.length).apply(doc));
}

export function withLineEndsOf(text: string, doc: Text): string {
  return doc.sliceString(0, doc.length, text.includes("\r\n") ? "\r\n" : "\n");
}

/** The one stretch in which two texts differ. Replacing only that keeps an editor's place. */
export function difference(before: string, after: string): Range & { insert: string } {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}
