import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Editor } from "../../editor/editor";
import { marksOf, useEditors } from "../../editor/editors";
import { run } from "../../engine/engine";
import type { DiffReport, Location, Report, SchemaFile } from "../../engine/protocol";
import { useJob, useParsed } from "../../engine/useJob";
import { Choice, download, Exports } from "../../parts/controls";
import { Answer, Card, counted, NoVerdict, Problems, Verdict } from "../../parts/display";
import { countsInWords, Findings } from "../../parts/findings";
import { Unwrap, useFixes } from "../../parts/fixes";
import { TARGETS } from "../../parts/options";
import type { Folder, ViewProps } from "../../state/inputs";
import { Changes, DiffAnswers, marksOfChanges } from "../diff/changes";
import { FolderPane, OldFolderPane, verdictsByFile } from "./list";

/** What findings call the files of the old folder, so that they are told from the others. */
const OLD = "old:";

function named(folder: Folder, prefix: string): SchemaFile[] {
  return folder.files.map((file) => ({ ...file, name: prefix + file.path }));
}

function withTexts(folder: Folder | null, texts: Record<string, string>): Folder | null {
  const files = folder?.files.map(({ path, text }) => ({
    path,
    text: Object.hasOwn(texts, path) ? (texts[path] ?? text) : text,
  }));
  return folder && { ...folder, files: files ?? [] };
}

export function FolderView({ inputs, update, replace }: ViewProps<"folder">): JSX.Element {
  const { current, old, target } = inputs;
  const request = useMemo(
    () => ({ files: current ? named(current, "") : [], old: old && named(old, OLD), target }),
    [current, old, target],
  );
  const lack =
    request.files.length === 0 &&
    (current ? "None of these files can be read here." : "Drop or open a folder of schemas.");
  const { outcome, isStale } = useJob("folder", request, lack);
  const { answer, problem } = outcome ?? {};
  const report = useParsed<Report>(answer?.text);
  const diff = useParsed<DiffReport>(answer?.diff);
  const editors = useEditors(
    useMemo(
      () => [...marksOf(report?.findings ?? []), ...marksOfChanges(diff?.changes ?? [])],
      [report, diff],
    ),
    isStale,
  );
  const [chosen, choose] = useState("");
  editors.onWanted = choose;
  const shown =
    [...request.files, ...(request.old ?? [])].find(({ name }) => name === chosen) ?? request.files[0];
  const select = (location: Location): void => editors.select(location);

  const fixes = useFixes(editors, {
    text: (file) => request.files.find(({ name }) => name === file)?.text,
    replace: (texts, action) => replace({ current: withTexts(current, texts) }, action),
    fixAll: async () => (await run("fixFolder", request))?.answer,
  });
  const findings = useMemo(() => {
    // Each file has a row of information or two, which would bury the rest.
    const notable = report && {
      ...report,
      findings: report.findings.filter(({ severity }) => severity !== "info"),
    };
    return (
      notable && <Findings report={notable} {...{ editors, fixes }} empty="Nothing to report in any file." />
    );
  }, [report, editors, fixes]);
  const changes = useMemo(() => diff && <Changes diff={diff} editors={editors} />, [diff, editors]);
  const exported = (format: "json" | "csv" | "markdown"): ReturnType<typeof run<"folder">> =>
    run("folder", { ...request, export: format });

  return (
    <>
      <Verdict isStale={isStale}>
        {report ? (
          <FolderAnswer report={report} unread={(current?.unread.length ?? 0) + (old?.unread.length ?? 0)} />
        ) : (
          <NoVerdict problem={problem} />
        )}
        {diff && <DiffAnswers diff={diff} />}
        {answer?.diffProblem && (
          <Answer tone="warn" label="Changes" title="Not compared">
            A file cannot be parsed.
          </Answer>
        )}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <FolderPane
            {...{ report, choose, select }}
            folder={current}
            chosen={shown?.name}
            load={(folder) => replace({ current: folder }, { label: `Opened ${folder.name}`, kind: "load" })}
          />
          {shown && (
            <Card
              title={shown.name}
              tools={
                <button
                  type="button"
                  class="small"
                  onClick={() => download(shown.path.split("/").at(-1) ?? "", shown.text)}
                >
                  Save this file
                </button>
              }
            >
              <Editor
                key={shown.name}
                file={shown.name}
                label="Chosen file"
                isReadOnly={shown.name !== shown.path}
                editors={editors}
                value={shown.text}
                onChange={(text) => update({ current: withTexts(current, { [shown.path]: text }) })}
              />
              <p class="hint foot">Edits stay in this tab until you save the file.</p>
            </Card>
          )}
          <OldFolderPane
            folder={old}
            load={(folder) =>
              replace(
                { old: folder },
                { label: folder ? `Opened ${folder.name}` : "Closed the old folder", kind: "load" },
              )
            }
          />
          <div class="fields">
            <Choice
              label="Target"
              value={target}
              options={TARGETS}
              onChange={(target) => update({ target })}
            />
          </div>
        </div>
        <div class="stack results" aria-busy={isStale}>
          {shown && answer && Object.hasOwn(answer.unwrapped, shown.name) && (
            <Unwrap
              schema={answer.unwrapped[shown.name]}
              editors={editors}
              replace={(text, action) =>
                replace({ current: withTexts(current, { [shown.path]: text }) }, action)
              }
            />
          )}
          {problem && <Problems problem={problem} select={select} />}
          {answer?.diffProblem && <Problems problem={answer.diffProblem} select={select} />}
          {changes && <Card title="Changes">{changes}</Card>}
          {changes && (
            <Exports
              name="avrovet-diff"
              what="all changes"
              render={async (format) => (await exported(format))?.answer?.diff ?? undefined}
            />
          )}
          {findings && <Card title="Findings">{findings}</Card>}
          {findings && (
            <Exports
              name="avrovet-report"
              render={async (format) => (await exported(format))?.answer?.text}
            />
          )}
        </div>
      </div>
    </>
  );
}

/** Files that were not read keep it from being green. */
function FolderAnswer({ report, unread }: { report: Report; unread: number }): JSX.Element {
  const verdicts = [...verdictsByFile(report).values()];
  const invalid = verdicts.filter((verdict) => verdict === "invalid").length;
  const files = counted(verdicts.length, "file");
  if (verdicts.length === 0) return <Answer tone="warn" label="Verdict" title="No file declares a type" />;
  return (
    <Answer
      tone={invalid > 0 ? "bad" : unread > 0 ? "warn" : "good"}
      label={`Verdict for the target ${report.subjects[0]?.target}`}
      title={
        invalid > 0 ? `Invalid: ${invalid} of ${files}` : unread > 0 ? "Not all read" : `Valid: ${files}`
      }
    >
      {countsInWords(report)}.
      {unread > 0 &&
        ` ${counted(unread, "file")} could not be read, and ${unread === 1 ? "is" : "are"} not checked.`}
    </Answer>
  );
}
