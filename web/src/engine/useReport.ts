import { useMemo } from "preact/hooks";
import type { Finding, Listed, Report } from "./protocol";

/** A report as people read it: the findings of one cause are one row, and count once. */
export type Shown<R extends Report = Report> = R & { rows: [Finding, ...Finding[]][] };

export function useReport<R extends Report>(listed: Listed | undefined): Shown<R> | null {
  return useMemo(() => {
    if (!listed) return null;
    const report: R = JSON.parse(listed.text);
    const rows = listed.causes.map((positions) => positions.map((at) => report.findings[at]));
    const counts = { ...report.counts };
    for (const finding of rows.flatMap((row) => row.slice(1))) if (finding) counts[finding.severity]--;
    return { ...report, counts, rows: rows as Shown["rows"] };
  }, [listed]);
}
