import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Editor } from "../../editor/editor";
import { marksOf, marksOfProblem, useEditors } from "../../editor/editors";
import { run } from "../../engine/engine";
import type { DiffReport, ExportFormat, FolderFile, JudgedFolder, Location } from "../../engine/protocol";
import { useJob, useParsed } from "../../engine/useJob";
import { useReport } from "../../engine/useReport";
import { Choice, Exports, SaveButton } from "../../parts/controls";
import { Answer, Card, listed, NoVerdict, Problems, Verdict } from "../../parts/display";
import { Findings } from "../../parts/findings";
import { useFixes } from "../../parts/fixes";
import { MODES_OR_SETTINGS, TARGETS_OR_SETTINGS } from "../../parts/options";
import { Subjects } from "../../parts/subjects";
import { Unwrap } from "../../parts/unwrap";
import { textsIn, withRead, withTexts } from "../../state/folder";
import type { Action, Folder, ViewProps } from "../../state/inputs";
import { Changes, Directions, marksOfChanges } from "../diff/changes";
import { FolderPane, filesRead, OldFolderPane } from "./list";
import { FolderAnswer, LeftOut } from "./summary";

function sent({ files }: Folder): FolderFile[] {
  return files.map(({ path, content }) => ({ path, content }));
}

export function FolderView({ inputs, update, replace }: ViewProps<"folder">): JSX.Element {
  const { current, old, mode, target } = inputs;
  const request = useMemo(
    () => ({ files: current ? sent(current) : [], old: old && sent(old), mode, target }),
    [current, old, mode, target],
  );
  const job = useJob("folder", request, !current && "Drop or open a folder of schemas.");
  const { answer, problem } = job.outcome ?? {};
  const wanted = answer && "wanted" in answer ? answer.wanted : undefined;
  const judged = answer && "judged" in answer ? answer.judged : undefined;
  const isStale = job.isStale || wanted !== undefined;
  useEffect(() => {
    let isLatest = true;
    if (wanted && !job.isStale) withRead(inputs, wanted).then((changes) => isLatest && update(changes));
    return () => {
      isLatest = false;
    };
  }, [wanted, job.isStale]);

  const report = useReport(judged?.report);
  const diff = useParsed<DiffReport>(judged?.diff);
  const editors = useEditors(
    useMemo(
      () => [
        ...marksOf(report?.findings ?? []),
        ...marksOfChanges(diff?.changes ?? []),
        ...marksOfProblem(problem),
      ],
      [report, diff, problem],
    ),
    isStale,
  );
  const texts = useMemo(() => textsIn({ current, old }), [current, old]);
  const [chosen, choose] = useState("");
  editors.onWanted = choose;
  const shown = [chosen, ...filesRead(current)].find((name) => Object.hasOwn(texts, name));
  const select = (location: Location): void => editors.select(location);
  const replaceTexts = (texts: Record<string, string>, action: Action): void =>
    replace(withTexts(inputs, texts), action);
  const fixes = useFixes(editors, {
    text: (file) => texts[file],
    replace: replaceTexts,
    fixAll: async () => (await run("fixFolder", request))?.answer,
  });
  const findings = useMemo(() => {
    // Each file has a row of information or two, which would bury the rest.
    const rows = report?.rows.filter(([{ severity, accepted }]) => severity !== "info" || accepted);
    const notable = report && rows && { ...report, rows, findings: rows.flat() };
    return (
      notable && <Findings report={notable} {...{ editors, fixes }} empty="Nothing to report in any file." />
    );
  }, [report, editors, fixes]);
  const changes = useMemo(() => diff && <Changes diff={diff} editors={editors} />, [diff, editors]);
  const exported = async (format: ExportFormat): Promise<JudgedFolder | undefined> => {
    const answer = (await run("folder", { ...request, export: format }))?.answer;
    return answer && "judged" in answer ? answer.judged : undefined;
  };
  const load = (side: "current" | "old", folder: Folder | null): void =>
    replace(
      { [side]: folder },
      folder
        ? { label: `Opened ${folder.name}`, kind: "own" }
        : { label: "Closed the old folder", kind: "edit" },
    );
  const lacking = judged?.notCompared ?? [];

  return (
    <>
      <Verdict isStale={isStale}>
        {wanted && <Answer tone="plain" label="Verdict" title="Reading the files…" />}
        {report ? <FolderAnswer {...{ report, inputs }} /> : !wanted && <NoVerdict problem={problem} />}
        {diff && lacking.length === 0 && (
          <Directions diff={diff} passTone={report?.verdict === "blocked" ? "plain" : "good"} />
        )}
        {lacking.length > 0 && (
          <Answer tone="warn" label="Changes" title="Not all compared">
            One side of {listed(lacking.slice(0, 5))} cannot be read. The other subjects are compared.
          </Answer>
        )}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <FolderPane
            {...{ report, choose, select }}
            folder={current}
            ignored={judged?.ignored ?? []}
            chosen={shown}
            load={(folder) => load("current", folder)}
          />
          {shown !== undefined && (
            <Card
              title={shown}
              tools={
                <SaveButton name={shown.split(/[/:]/).at(-1) ?? ""} content={() => texts[shown] ?? ""}>
                  Save this file
                </SaveButton>
              }
            >
              <Editor
                key={shown}
                file={shown}
                label="Chosen file"
                editors={editors}
                value={texts[shown] ?? ""}
                onChange={(text) => update(withTexts(inputs, { [shown]: text }))}
              />
              <p class="hint foot">Edits stay in this tab until you save the file.</p>
            </Card>
          )}
          <OldFolderPane folder={old} load={(folder) => load("old", folder)} />
          <div class="fields">
            <Choice
              label="Mode"
              value={mode}
              options={MODES_OR_SETTINGS}
              onChange={(mode) => update({ mode })}
            />
            <Choice
              label="Target"
              value={target}
              options={TARGETS_OR_SETTINGS}
              onChange={(target) => update({ target })}
            />
          </div>
        </div>
        <div class="stack results" aria-busy={isStale}>
          {report && report.counts.critical + report.counts.high > 0 && (
            <Unwrap texts={texts} replace={replaceTexts} />
          )}
          {problem && <Problems problem={problem} select={select} />}
          {report && diff && (
            <Subjects
              subjects={report.subjects}
              shown={undefined}
              hint="Choose one to open its file."
              choose={({ file }) => choose(file)}
            />
          )}
          {findings && <Card title="Findings">{findings}</Card>}
          {findings && (
            <Exports name="avrovet-report" render={async (format) => (await exported(format))?.report.text} />
          )}
          {changes && (lacking.length === 0 || diff?.changes.length !== 0) && (
            <Card title="Changes">{changes}</Card>
          )}
          {changes && lacking.length === 0 && (
            <Exports
              name="avrovet-diff"
              what="all changes"
              render={async (format) => (await exported(format))?.diff ?? undefined}
            />
          )}
          {report && <LeftOut report={report} />}
        </div>
      </div>
    </>
  );
}
