import type { JSX } from "preact";

import type { Editors } from "../editor/editors";
import type { Finding, Report, Severity } from "../engine/protocol";
import type { Shown } from "../engine/useReport";
import { CopyButton, once } from "./controls";
import { Badge, counted, LocationButton, listed, Prose, sentence } from "./display";
import { type Fixes, FixSummary } from "./fixes";

export const SEVERITIES: Severity[] = ["critical", "high", "medium", "low", "info"];

export function countsInWords({ counts }: Report): string {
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

function subjectsInWords({ subjects }: Finding): string {
  const more = subjects.length > 12 ? [counted(subjects.length - 12, "other")] : [];
  return listed([...subjects.slice(0, 12), ...more]);
}

function asText(finding: Finding): string {
  const reach = finding.direction ? ` (${finding.direction}, ${versionsInWords(finding)})` : "";
  const data = finding.observed ? `\nData: ${finding.observed.summary}` : "";
  const witness = finding.witness ? `\nWitness: ${finding.witness.summary}` : "";
  return `${finding.severity}[${finding.rule}] ${finding.path}: ${finding.message}${reach}${data}${witness}\nAction: ${finding.action}`;
}

interface Props {
  report: Shown;
  editors: Editors;
  fixes: Fixes;
  /** What to say if there are no rows. */
  empty: string;
  /** Gives what opens a finding's witness under Data, if it can be opened there. */
  witnessOpener?: (finding: Finding) => (() => void) | undefined;
}

export function Findings({ report, editors, fixes, empty, witnessOpener }: Props): JSX.Element {
  return (
    <>
      <FixSummary {...{ report, fixes }} />
      {report.rows.length === 0 && <p class="empty">{empty}</p>}
      <ol class="rows">
        {report.rows.map(([finding, ...sameCause], position) => {
          const common = { editors, fixes, witnessOpener, namesSubjects: report.subjects.length > 1 };
          return (
            <li key={`${position}${finding.rule}${finding.path}`} class="finding">
              <Row {...common} finding={finding} isFirst={position === 0} />
              {sameCause.map((other) => (
                <div key={other.key} class="same-cause">
                  <span class="label">Also, for the same cause</span>
                  <Row {...common} finding={other} isFirst={false} />
                </div>
              ))}
            </li>
          );
        })}
      </ol>
      {report.unlisted > 0 && (
        <p class="empty">{counted(report.unlisted, "more finding")} not listed. The counts include them.</p>
      )}
    </>
  );
}

interface RowProps extends Pick<Props, "editors" | "fixes" | "witnessOpener"> {
  finding: Finding;
  isFirst: boolean;
  namesSubjects: boolean;
}

function Row({ finding, isFirst, namesSubjects, editors, fixes, witnessOpener }: RowProps): JSX.Element {
  const { witness, fix } = finding;
  const open = witnessOpener?.(finding);
  return (
    <>
      <div class="finding-head">
        <div class="row">
          <Badge word={finding.severity} />
          {finding.gap && <Badge word="gap" />}
          <button
            type="button"
            class="link path"
            title="Select it in the source"
            onClick={() => editors.select(finding.location)}
          >
            {finding.path || "The text"}
          </button>
          <LocationButton location={finding.location} select={(location) => editors.select(location)} />
          {finding.direction && (
            <span class="hint">
              {finding.direction}, {versionsInWords(finding)}
            </span>
          )}
          <a class="hint" href={`#/help/${finding.rule}`}>
            {finding.rule}
          </a>
        </div>
        <CopyButton text={asText(finding)} what="finding" />
      </div>
      {/* biome-ignore lint/a11y: the path above is the same action for the keyboard */}
      <p class="message" onClick={() => getSelection()?.isCollapsed && editors.select(finding.location)}>
        <Prose text={sentence(finding.message)} />.
      </p>
      {namesSubjects && finding.subjects.length > 0 && (
        <p class="action">
          <b>{finding.subjects.length > 1 ? "Subjects" : "Subject"}</b> {subjectsInWords(finding)}
        </p>
      )}
      {finding.consumers.length > 0 && (
        <p class="action">
          <b>{finding.gap ? "Consumer" : "Harms"}</b> {finding.consumers.join(", ")}
        </p>
      )}
      {finding.observed?.summary && (
        <p class="action">
          <b>Data</b> {sentence(finding.observed.summary)}
        </p>
      )}
      <p class="action">
        <b>{finding.accepted ? "Accepted" : "Action"}</b>{" "}
        <Prose text={finding.accepted?.reason ?? finding.action} />
      </p>
      {fix && (
        <button
          type="button"
          class={fix.safety === "safe" ? "primary small" : "guess small"}
          onClick={once(() => fixes.apply(fix))}
        >
          {fix.safety === "safe" ? "Fix" : "Guess"}: <Prose text={fix.title} />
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
              {open && (
                <button type="button" class="small" onClick={open}>
                  Open in Data
                </button>
              )}
            </div>
          ) : (
            <Prose text={`${sentence(finding.no_witness ?? "")}.`} />
          )}
        </details>
      )}
    </>
  );
}
