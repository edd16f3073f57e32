import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Editors } from "../editor/editors";
import type { Finding, Patch, ReportOf, Severity } from "../engine/protocol";
import { CopyButton } from "./controls";
import { Badge, counted, Prose, sentence } from "./display";

export const SEVERITIES: Severity[] = ["critical", "high", "medium", "low", "info"];

export function countsInWords({ counts }: ReportOf<unknown>): string {
  const found = SEVERITIES.filter((severity) => counts[severity] > 0);
  return (
    found.map((severity) => `${counts[severity].toLocaleString("en")} ${severity}`).join(", ") ||
    "No findings"
  );
}

function versionsInWords({ versions }: Finding): string {
  if (versions.length > 5) return `${versions.length} versions, ${versions[0]} to ${versions.at(-1)}`;
  return `${versions.length === 1 ? "version" : "versions"} ${versions.join(", ")}`;
}

function asText(finding: Finding): string {
  const reach = finding.direction ? ` (${finding.direction}, ${versionsInWords(finding)})` : "";
  const witness = finding.witness ? `\nWitness: ${finding.witness.summary}` : "";
  return `${finding.severity}[${finding.rule}] ${finding.path}: ${finding.message}${reach}${witness}\nAction: ${finding.action}`;
}

interface Props {
  report: ReportOf<unknown>;
  editors: Editors;
  /** What to say if there are no rows. */
  empty: string;
  openWitness?: (finding: Finding) => void;
}

export function Findings({ report, editors, empty, openWitness }: Props): JSX.Element {
  const [applied, setApplied] = useState<{ title: string; undo: () => void } | null>(null);
  const apply = (fix: Patch): void => {
    const undo = editors.apply(fix, () => setApplied(null));
    if (undo) setApplied({ title: fix.title, undo });
  };
  return (
    <>
      {applied && (
        <p class="notice" role="status">
          <span>
            Applied: <Prose text={applied.title} />.
          </span>
          <button type="button" class="small" onClick={applied.undo}>
            Undo
          </button>
        </p>
      )}
      {report.findings.length === 0 && <p class="empty">{empty}</p>}
      <ol class="rows">
        {report.findings.map((finding, position) => (
          <Row
            key={`${position}${finding.rule}${finding.path}`}
            {...{ finding, editors, apply, openWitness }}
            isFirst={position === 0}
          />
        ))}
      </ol>
      {report.unlisted > 0 && (
        <p class="empty">{counted(report.unlisted, "more finding")} not listed. The counts include them.</p>
      )}
    </>
  );
}

interface RowProps extends Pick<Props, "editors" | "openWitness"> {
  finding: Finding;
  isFirst: boolean;
  apply: (fix: Patch) => void;
}

function Row({ finding, isFirst, editors, apply, openWitness }: RowProps): JSX.Element {
  const { witness, fix } = finding;
  return (
    <li class="finding">
      <div class="row">
        <Badge word={finding.severity} />
        <button
          type="button"
          class="link path"
          title="Select it in the source"
          onClick={() => editors.select(finding.location)}
        >
          {finding.path || `line ${finding.location.line}`}
        </button>
        {finding.direction && (
          <span class="hint">
            {finding.direction}, {versionsInWords(finding)}
          </span>
        )}
        <a class="hint end" href={`#/help/${finding.rule}`}>
          {finding.rule}
        </a>
        <CopyButton text={asText(finding)} what="finding" />
      </div>
      {/* biome-ignore lint/a11y: the path above is the same action for the keyboard */}
      <p class="message" onClick={() => getSelection()?.isCollapsed && editors.select(finding.location)}>
        <Prose text={sentence(finding.message)} />.
      </p>
      <p class="action">
        <b>Action</b> <Prose text={finding.action} />
      </p>
      {fix && (
        <button type="button" class={fix.risk ? "small" : "primary small"} onClick={() => apply(fix)}>
          {fix.risk ? "Guess" : "Fix"}: <Prose text={fix.title} />
        </button>
      )}
      {fix?.risk && (
        <p class="hint">
          <Prose text={sentence(fix.risk)} />.
        </p>
      )}
      {(witness || finding.no_witness) && (
        <details open={isFirst}>
          <summary>
            {witness
              ? `Witness: a record that ${witness.outcome === "fails" ? "fails" : "is misread"}`
              : "No witness"}
          </summary>
          {witness ? (
            <div class="witness">
              <samp>{witness.summary}</samp>
              <button type="button" class="small" onClick={() => openWitness?.(finding)}>
                Open in Data
              </button>
            </div>
          ) : (
            <Prose text={`${sentence(finding.no_witness ?? "")}.`} />
          )}
        </details>
      )}
    </li>
  );
}
