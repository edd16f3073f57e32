import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { marksOf, useEditors } from "../editor/editors";
import { bound, Pane } from "../editor/pane";
import { run } from "../engine/engine";
import type { ReportOf, Subject } from "../engine/protocol";
import { useJob } from "../engine/useJob";
import { useReport } from "../engine/useReport";
import { Choice, Choices } from "../parts/controls";
import { Answer, Basis, Card, NoVerdict, Problems, sentence, Value, Verdict } from "../parts/display";
import { countsInWords, Findings } from "../parts/findings";
import { useFixes } from "../parts/fixes";
import { consumersInWords, READERS, TARGETS } from "../parts/options";
import { ReferencesPane } from "../parts/references";
import { parseStatus, Subjects, useShownSubject } from "../parts/subjects";
import { Unwrap } from "../parts/unwrap";
import { folderOf } from "../state/folder";
import type { ViewProps } from "../state/inputs";

export function ValidateView(props: ViewProps<"validate">): JSX.Element {
  const { inputs, update, replace, open } = props;
  const { outcome, isStale } = useJob("validate", inputs, !inputs.schema.trim() && "Paste or drop a schema.");
  const { answer, problem } = outcome ?? {};
  const report = useReport<ReportOf<Subject>>(answer?.report);
  const editors = useEditors(
    useMemo(() => marksOf(report?.findings ?? []), [report]),
    isStale,
  );
  const fixes = useFixes(editors, {
    text: () => inputs.schema,
    replace,
    fixAll: async () => (await run("fixSchema", inputs))?.answer,
  });
  const findings = useMemo(
    () =>
      report && (
        <Findings
          {...{ report, editors, fixes }}
          empty="Nothing to report. To see whom a change breaks, use Compatibility."
        />
      ),
    [report, editors, fixes],
  );
  const [shown, choose] = useShownSubject(report?.subjects);
  const fingerprints = shown?.fingerprints;
  const canonical = shown && answer?.canonical[shown.subject];
  const { schema, references } = inputs;
  const texts = useMemo(() => ({ schema, references }), [schema, references]);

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
            <Basis
              items={[references.trim() !== "" && "the referenced schemas", consumersInWords(inputs.readers)]}
            />
          </Answer>
        ) : (
          <NoVerdict problem={problem} />
        )}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <Pane
            {...bound(props, "schema")}
            label="Schema"
            status={parseStatus(shown)}
            hint="JSON, IDL or a protocol. A dropped folder opens under Folder."
            placeholder="Paste or drop a schema."
            editors={editors}
            takeStray
            takeSeveral={async (given) => {
              const current = folderOf(given);
              open("folder", { current, old: null }, { label: `Opened ${current.name}`, kind: "own" });
            }}
          />
          <div class="fields">
            <Choice
              label="Target"
              value={inputs.target}
              options={TARGETS}
              onChange={(target) => update({ target })}
            />
          </div>
          <Choices
            label="Consumers"
            value={inputs.readers}
            options={READERS}
            onChange={(readers) => update({ readers })}
          />
          <ReferencesPane {...bound(props, "references")} editors={editors} />
        </div>
        <div class="stack results" aria-busy={isStale}>
          {report?.verdict !== "valid" && <Unwrap {...{ texts, replace }} />}
          {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
          {findings && <Card title="Findings">{findings}</Card>}
          {report && report.subjects.length > 1 && (
            <Subjects subjects={report.subjects} {...{ shown, choose }} />
          )}
          {fingerprints && canonical && (
            <Card title="Canonical form and fingerprints">
              <Value label="Canonical form" text={canonical} />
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
