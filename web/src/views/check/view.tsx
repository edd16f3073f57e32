import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { marksOf, useEditors } from "../../editor/editors";
import { Pane, ReferencesPane } from "../../editor/pane";
import { run } from "../../engine/engine";
import type { CheckedSubject, Finding, ReportOf } from "../../engine/protocol";
import { useJob, useParsed } from "../../engine/useJob";
import { Choice, Exports, Switch, TextField } from "../../parts/controls";
import { Card, counted, NoVerdict, Problems, Verdict } from "../../parts/display";
import { Findings } from "../../parts/findings";
import { ALIASES, ARRAYS, LOGICAL_TYPES, MODES, TARGETS } from "../../parts/options";
import type { ViewProps } from "../../state/inputs";
import { Answers, Areas, Notes, Overview, Request } from "./summary";

const LIMITS = [10, 50, 100, 500];

export function CheckView({ inputs, update, open }: ViewProps<"check">): JSX.Element {
  const { outcome, isStale } = useJob(
    "check",
    inputs,
    !inputs.proposal.trim() && "Paste or drop the proposed schema.",
  );
  const { answer, problem } = outcome ?? {};
  const report = useParsed<ReportOf<CheckedSubject>>(answer?.text);
  const editors = useEditors(
    useMemo(() => marksOf(report?.findings ?? problem?.findings ?? []), [report, problem]),
    isStale,
  );
  const { proposal, advisory } = inputs;

  // Kept between keystrokes, since 500 rows take longer to compare than a key takes to press.
  const findings = useMemo(() => {
    if (!report || !answer) return null;
    const openWitness = ({ witness, direction }: Finding): void => {
      const schemas = [answer.witnessed[witness?.version ?? ""], answer.bundledProposal ?? proposal];
      const [writer, reader] = direction === "backward" ? schemas : schemas.toReversed();
      open("data", { writer, reader, data: witness?.hex, framing: "bare" });
    };
    const unlisted =
      report.counts.info > 0 && !advisory
        ? ` Switch on the advisory rows for ${counted(report.counts.info, "note")}.`
        : "";
    return (
      <Findings
        {...{ report, editors, openWitness }}
        empty={`Nothing to report under ${report.subjects[0].mode}.${unlisted}`}
      />
    );
  }, [report, answer]);

  return (
    <>
      <Verdict isStale={isStale}>
        {report ? <Answers report={report} /> : <NoVerdict problem={problem} />}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <div class="fields">
            <TextField
              label="Subject"
              value={inputs.subject}
              help="The name in the registry, for the request."
              onChange={(subject) => update({ subject })}
            />
            <Choice label="Mode" value={inputs.mode} options={MODES} onChange={(mode) => update({ mode })} />
          </div>
          <Pane
            file="history"
            label="Released history"
            status={
              report
                ? `${counted(report.subjects[0].history.length, "version")} read`
                : problem?.input === "history"
                  ? "cannot be read"
                  : ""
            }
            hint="Oldest first: one schema, a JSON array, the registry's version objects, or schemas between lines of three dashes."
            placeholder="Paste or drop the released versions. Leave it empty for a first version."
            takesMany
            editors={editors}
            value={inputs.history}
            onChange={(history) => update({ history })}
          />
          {(answer?.isAmbiguous || inputs.arrays !== "auto") && (
            <Choice
              label="Read the array as"
              value={inputs.arrays}
              options={ARRAYS}
              onChange={(arrays) => update({ arrays })}
            />
          )}
          <Pane
            file="proposal"
            label="Proposed schema"
            status={report ? (report.subjects[0].fingerprints ? "parsed" : "cannot be parsed") : ""}
            hint="The version that you mean to register."
            placeholder="Paste or drop the new schema."
            editors={editors}
            value={proposal}
            onChange={(proposal) => update({ proposal })}
          />
          <div class="fields">
            <Choice
              label="Aliases"
              value={inputs.aliases}
              options={ALIASES}
              onChange={(aliases) => update({ aliases })}
            />
            <Choice
              label="Logical types"
              value={inputs.logicalTypes}
              options={LOGICAL_TYPES}
              onChange={(logicalTypes) => update({ logicalTypes })}
            />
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
          {report && (
            <>
              <Notes subject={report.subjects[0]} />
              <Card
                title="Findings"
                tools={
                  <>
                    <Switch
                      label="Advisory rows"
                      isOn={advisory}
                      onChange={(advisory) => update({ advisory })}
                    />
                    <label class="switch">
                      List at most
                      <select
                        value={inputs.limit}
                        onChange={(event) => update({ limit: Number(event.currentTarget.value) })}
                      >
                        {LIMITS.map((limit) => (
                          <option key={limit}>{limit}</option>
                        ))}
                      </select>
                    </label>
                  </>
                }
              >
                {findings}
              </Card>
              <Overview report={report} />
              <Areas areas={report.subjects[0].areas} />
              <Request registry={report.subjects[0].registry} />
              <Exports
                name="avrovet-report"
                render={async (format) => (await run("check", { ...inputs, export: format }))?.answer?.text}
              />
              <p class="hint">{report.note}</p>
            </>
          )}
        </div>
      </div>
    </>
  );
}
