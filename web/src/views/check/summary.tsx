import type { ComponentChildren, JSX } from "preact";
import type { Area, CheckedSubject, ReportOf } from "../../engine/protocol";
import { CopyButton } from "../../parts/controls";
import { Answer, Badge, Card, listed, Prose, sentence, toneOf, Value } from "../../parts/display";
import { countsInWords, SEVERITIES } from "../../parts/findings";
import { MODES } from "../../parts/options";

interface Props {
  report: ReportOf<CheckedSubject>;
  /** The one whose details are shown. */
  subject: CheckedSubject;
}

/** Nothing beside a blocked verdict is green. */
export function Answers({ report, subject, children }: Props & { children: ComponentChildren }): JSX.Element {
  const { mode, registry } = subject;
  const hasSeveral = report.subjects.length > 1;
  const isBlocked = report.verdict === "blocked";
  const allAccepted = report.subjects.every(({ registry }) => registry.accepts);
  const counted = report.subjects.find(({ data }) => data);
  const data = counted?.areas.find(({ area }) => area === "data");
  return (
    <>
      <Answer
        tone={isBlocked ? "bad" : allAccepted ? "good" : "warn"}
        label={`Verdict under ${mode}`}
        title={sentence(report.headline.replaceAll("`", ""))}
      >
        {countsInWords(report)}.
        {data && (
          <Prose text={` Stored data${hasSeveral ? ` of ${counted?.subject}` : ""}: ${data.evidence}`} />
        )}
        {children}
      </Answer>
      <Answer
        tone={!registry.accepts ? "bad" : isBlocked || registry.in_doubt ? "plain" : "good"}
        label={`Registry (${registry.release})${hasSeveral ? `, for ${subject.subject}` : ""}`}
        title={registry.accepts ? (registry.in_doubt ? "May accept" : "Accepts") : "Refuses"}
      >
        <Prose text={sentence(registry.reason)} />.
        {registry.accepts && registry.in_doubt && " Its own versions were not all seen."}
        {isBlocked && allAccepted && !registry.in_doubt && " It would not stop this change."}
      </Answer>
      <div class="answer modes">
        <span class="label">Modes that the registry would pass</span>
        <p>{modesInWords(subject)}</p>
      </div>
    </>
  );
}

function modesInWords({ passing_modes: modes, verdict, registry }: CheckedSubject): string {
  if (modes.length === 0) return "None.";
  if (modes.length < Object.keys(MODES).length) return `Only ${listed(modes)}.`;
  const isMissed = verdict === "blocked" && !registry.in_doubt;
  return isMissed ? "Any mode. None of them looks for what blocks this change." : "Any mode.";
}

export function Notes({ subject }: { subject: CheckedSubject }): JSX.Element {
  return (
    <>
      {subject.notes.map((note) => (
        <p key={note} class="notice">
          <span>
            <Prose text={note} />
          </span>
        </p>
      ))}
    </>
  );
}

export function Overview({ report, subject: { history } }: Props): JSX.Element {
  const most = Math.max(1, ...Object.values(report.counts));

  return (
    <div class="pair">
      <Card title="By severity">
        <dl class="chart">
          {SEVERITIES.map((severity) => (
            <div key={severity}>
              <dt>{severity}</dt>
              <dd>
                <span
                  class={`bar-fill ${toneOf(severity)}`}
                  style={{ width: `${(80 * report.counts[severity]) / most}%` }}
                />
                {report.counts[severity].toLocaleString("en")}
              </dd>
            </div>
          ))}
        </dl>
      </Card>
      {history.length > 1 && (
        <Card title="By version">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <div class="scroll" tabIndex={0}>
            <table>
              <thead>
                <tr>
                  <th scope="col">Version</th>
                  <th scope="col">Backward</th>
                  <th scope="col">Forward</th>
                </tr>
              </thead>
              <tbody>
                {history.toReversed().map(({ version, backward, forward }) => (
                  <tr key={version}>
                    <th scope="row">{version}</th>
                    <td>
                      <Badge word={backward} />
                    </td>
                    <td>
                      <Badge word={forward} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </Card>
      )}
    </div>
  );
}

export function Areas({ areas }: { areas: Area[] }): JSX.Element {
  const asText = ({ area, status, evidence, action }: Area): string =>
    `${area}: ${status}. ${evidence} Action: ${action}`;
  return (
    <Card
      title="Review areas"
      tools={<CopyButton text={areas.map(asText).join("\n")} label="Copy all" what="review areas" />}
    >
      <ul class="rows">
        {areas.map((area) => (
          <li key={area.area} class="area">
            <b>{sentence(area.area)}</b>
            <Badge word={area.status} />
            <p>
              <Prose text={area.evidence} />{" "}
              {area.action !== "None." && (
                <span class="action">
                  <Prose text={area.action} />
                </span>
              )}
            </p>
            <CopyButton text={asText(area)} what={area.area} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Request({ registry }: Pick<CheckedSubject, "registry">): JSX.Element {
  return (
    <Card title="Ask your registry">
      <Value label="Request" text={registry.request} />
      <p class="hint foot">Set SCHEMA_REGISTRY_URL, and run it in a shell. {registry.request_note}</p>
    </Card>
  );
}
