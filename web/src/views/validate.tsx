import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { marksOf, useEditors } from "../editor/editors";
import { Pane, ReferencesPane } from "../editor/pane";
import type { ReportOf, Subject } from "../engine/protocol";
import { useJob, useParsed } from "../engine/useJob";
import { Choice } from "../parts/controls";
import { Answer, Card, NoVerdict, Problems, sentence, Value, Verdict } from "../parts/display";
import { countsInWords, Findings } from "../parts/findings";
import { TARGETS } from "../parts/options";
import type { ViewProps } from "../state/inputs";

export function ValidateView({ inputs, update }: ViewProps<"validate">): JSX.Element {
  const { outcome, isStale } = useJob("validate", inputs, !inputs.schema.trim() && "Paste or drop a schema.");
  const { answer, problem } = outcome ?? {};
  const report = useParsed<ReportOf<Subject>>(answer?.text);
  const editors = useEditors(
    useMemo(() => marksOf(report?.findings ?? []), [report]),
    isStale,
  );
  const findings = useMemo(
    () =>
      report && (
        <Findings
          report={report}
          editors={editors}
          empty="Nothing to report. To see whom a change breaks, use Compatibility."
        />
      ),
    [report, editors],
  );
  const fingerprints = report?.subjects[0].fingerprints;
  return (
    <>
      <Verdict isStale={isStale}>
        {report ? (
          <Answer
            tone={report.verdict === "valid" ? "good" : "bad"}
            label={`Verdict for the target ${report.subjects[0].target}`}
            title={sentence(report.verdict)}
          >
            {countsInWords(report)}.
          </Answer>
        ) : (
          <NoVerdict problem={problem} />
        )}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <Pane
            file="schema"
            label="Schema"
            status={report ? (fingerprints ? "parsed" : "cannot be parsed") : ""}
            hint="An .avsc file. Comments are fine."
            placeholder="Paste or drop a schema."
            editors={editors}
            value={inputs.schema}
            onChange={(schema) => update({ schema })}
          />
          <div class="fields">
            <Choice
              label="Target"
              value={inputs.target}
              options={TARGETS}
              onChange={(target) => update({ target })}
            />
          </div>
          <ReferencesPane
            editors={editors}
            value={inputs.references}
            onChange={(references) => update({ references })}
          />
        </div>
        <div class="stack results" aria-busy={isStale}>
          {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
          {findings && <Card title="Findings">{findings}</Card>}
          {fingerprints && answer?.canonical && (
            <Card title="Canonical form and fingerprints">
              <Value label="Canonical form" text={answer.canonical} />
              <Value label="CRC-64-AVRO" text={fingerprints.crc64} />
              <Value label="MD5" text={fingerprints.md5} />
              <Value label="SHA-256" text={fingerprints.sha256} />
              <p class="hint foot">A fingerprint is not the registry's schema id.</p>
            </Card>
          )}
        </div>
      </div>
    </>
  );
}
