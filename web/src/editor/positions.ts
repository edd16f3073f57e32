import type { Line, Text } from "@codemirror/state";
import type { Location } from "../engine/protocol";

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
