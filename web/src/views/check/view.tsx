import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { marksOf, useEditors } from "../../editor/editors";
import { run } from "../../engine/engine";
import type { CheckAnswer, CheckedSubject, Finding, ReportOf } from "../../engine/protocol";
import { useJob } from "../../engine/useJob";
import { useReport } from "../../engine/useReport";
import { useScan } from "../../engine/useScan";
import { Exports, Switch } from "../../parts/controls";
import { Card, counted, NoVerdict, Problems, Verdict } from "../../parts/display";
import { Findings } from "../../parts/findings";
import { useFixes } from "../../parts/fixes";
import { isMessages, parseStatus, Subjects, useShownSubject } from "../../parts/subjects";
import { useTypes } from "../../parts/types";
import { Unwrap } from "../../parts/unwrap";
import { consumersOf } from "../../state/consumers";
import { BLANK, type Inputs, type ViewProps } from "../../state/inputs";
import { HarmedConsumers } from "./consumers";
import { CheckBasis, CheckForm } from "./form";
import { Plans } from "./plan";
import { Unscanned } from "./stored";
import { Answers, Areas, Notes, Overview, Request } from "./summary";
import { Timeline } from "./timeline";

const LIMITS = [10, 50, 100, 500];

export function CheckView(props: ViewProps<"check">): JSX.Element {
  const { inputs, replace, open } = props;
  const { history, proposal, references, released, arrays, advisory } = inputs;
  const scanning = useScan(inputs);
  const { scan } = scanning;
  const tally = (scan.state === "done" && scan.tally) || undefined;
  const request = useMemo(() => {
    const { stored: _, ...check } = inputs;
    return { ...check, consumers: consumersOf(check.consumers), tally };
  }, [inputs, tally]);
  const lack = !proposal.trim() && "Paste or drop the proposed schema.";
  const { outcome, answered, isStale } = useJob("check", request, lack);
  const { answer, problem } = outcome ?? {};
  const report = useReport<ReportOf<CheckedSubject>>(answer?.report);
  const isWhole = (scan.state === "none" || scan.state === "done") && answered?.tally === tally;

  const [path, setPath] = useState("");
  const logRequest = useMemo(
    () => ({ history, references: released.trim() ? released : references, arrays, path }),
    [history, references, released, arrays, path],
  );
  const logging = useJob("log", logRequest);
  const log = logging.outcome?.answer;
  const types = useTypes(references, proposal);
  const editors = useEditors(
    useMemo(() => marksOf(report?.findings ?? problem?.findings ?? []), [report, problem]),
    isStale,
  );
  const [shown, choose] = useShownSubject(report?.subjects);
  const fixes = useFixes(editors, {
    text: (file) => (file === "proposal" ? proposal : undefined),
    replace,
    fixAll: async () => (await run("fixProposal", request))?.answer,
  });
  const texts = useMemo(() => ({ proposal, references }), [proposal, references]);

  // Kept between keystrokes, since 500 rows take longer to compare than a key takes to press.
  const findings = useMemo(() => {
    if (!report || !answer) return null;
    const witnessOpener = (finding: Finding): (() => void) | undefined => {
      const changes = witnessInputs(finding, answer);
      return changes && (() => open("data", changes, { label: "Opened a witness", kind: "lent" }));
    };
    const unlisted =
      report.counts.info > 0 && !advisory
        ? ` Switch on the advisory rows for ${counted(report.counts.info, "note")}.`
        : "";
    const empty = `Nothing to report under ${report.subjects[0].mode}.${unlisted}`;
    return <Findings {...{ report, editors, fixes, witnessOpener, empty }} />;
  }, [report, answer]);

  const versions = report?.subjects.length === 1 ? shown?.history.length : log?.versions;
  const read = versions === undefined ? "" : `${counted(versions, "version")} read`;
  const statuses = {
    history: problem?.input === "history" ? "cannot be read" : history.trim() && read,
    proposal: parseStatus(shown),
  };
  return (
    <>
      <Verdict isStale={isStale || scan.state === "running"}>
        {!report || !shown ? (
          <NoVerdict problem={problem} />
        ) : isWhole ? (
          <Answers report={report} subject={shown}>
            <CheckBasis {...{ inputs, types }} />
          </Answers>
        ) : (
          <Unscanned scan={scan} />
        )}
      </Verdict>
      <div class="columns">
        <CheckForm {...props} {...{ editors, scanning, log, types, statuses }} />
        <div class="stack results" aria-busy={isStale}>
          {report?.verdict !== "compatible" && <Unwrap {...{ texts, replace }} />}
          {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
          {report && shown && (
            <>
              <Notes subject={shown} />
              {isWhole && report.subjects.length > 1 && (
                <Subjects subjects={report.subjects} {...{ shown, choose }} />
              )}
              <HarmedConsumers consumers={shown.consumers} findings={report.findings} />
              {(isWhole || report.rows.length > 0) && (
                <Card title="Findings" tools={<Listing {...props} />}>
                  {findings}
                </Card>
              )}
              {isWhole && report.verdict === "blocked" && <Plans request={request} />}
              {isWhole && <Overview report={report} subject={shown} />}
            </>
          )}
          {log && log.versions > 1 && (versions ?? 0) > 1 && (
            <Timeline answer={log} isStale={logging.isStale} {...{ path, setPath, editors }} />
          )}
          {report && shown && isWhole && (
            <>
              <Areas areas={shown.areas} />
              {!isMessages(shown) && <Request registry={shown.registry} />}
              <Exports
                name="avrovet-report"
                render={async (format) =>
                  (await run("check", { ...request, export: format }))?.answer?.report.text
                }
              />
            </>
          )}
        </div>
      </div>
    </>
  );
}

/** All that the Data view decodes with, so that nothing of its earlier input shapes the result. */
function witnessInputs(finding: Finding, { witnessed }: CheckAnswer): Partial<Inputs["data"]> | undefined {
  const { witness, direction, subjects } = finding;
  const tried = witnessed[subjects[0] ?? ""];
  // The Data view reads as Java does.
  if (witness?.reader !== "java" || !tried?.versions[witness.version]) return undefined;
  const schemas = [tried.versions[witness.version] ?? "", tried.proposal];
  const [writer = "", reader = ""] = direction === "backward" ? schemas : schemas.toReversed();
  const { json: _json, schemaId: _id, style: _style, ...decoding } = BLANK.data;
  return { ...decoding, writer, reader, data: witness.hex, framing: "bare" };
}

function Listing({ inputs, update }: ViewProps<"check">): JSX.Element {
  return (
    <>
      <Switch label="Advisory rows" isOn={inputs.advisory} onChange={(advisory) => update({ advisory })} />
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
  );
}
