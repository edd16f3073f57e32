import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { marksOfProblem, useEditors } from "../../editor/editors";
import { bound, Pane } from "../../editor/pane";
import { run } from "../../engine/engine";
import type { DiffReport } from "../../engine/protocol";
import { useJob, useParsed } from "../../engine/useJob";
import { Exports } from "../../parts/controls";
import { Card, NoVerdict, Problems, Value, Verdict } from "../../parts/display";
import { Unwrap } from "../../parts/fixes";
import { ReferencesPane } from "../../parts/references";
import type { Folder, ViewProps } from "../../state/inputs";
import { Changes, DiffAnswers, marksOfChanges } from "./changes";

interface Props extends ViewProps<"diff"> {
  /** The history that the person has entered under Compatibility, if any. */
  ownHistory: string | null;
}

export function DiffView(props: Props): JSX.Element {
  const { inputs, update, open } = props;
  const { outcome, isStale } = useJob(
    "diff",
    inputs,
    !(inputs.old.trim() && inputs.new.trim()) && "Paste or drop both schemas.",
  );
  const { answer, problem } = outcome ?? {};
  const diff = useParsed<DiffReport>(answer?.text);
  const editors = useEditors(
    useMemo(() => (diff ? marksOfChanges(diff.changes) : marksOfProblem(problem)), [diff, problem]),
    isStale,
  );
  const changes = useMemo(() => diff && <Changes diff={diff} editors={editors} />, [diff, editors]);
  const status = (side: string): string =>
    diff ? "parsed" : problem?.input === side ? "cannot be parsed" : "";
  const openFolder = (side: "old" | "current", folder: Folder): void =>
    open("folder", { [side]: folder }, { label: `Opened ${folder.name}`, kind: "load" });
  const swap = (
    <button type="button" class="small" onClick={() => update({ old: inputs.new, new: inputs.old })}>
      Swap
    </button>
  );

  return (
    <>
      <Verdict isStale={isStale}>
        {diff ? <DiffAnswers diff={diff} /> : <NoVerdict problem={problem} />}
      </Verdict>
      <div class="columns">
        <Pane
          {...bound<"diff">(props, "old")}
          label="Old schema"
          status={status("old")}
          placeholder="Paste or drop the released schema."
          editors={editors}
          onFolder={(folder) => openFolder("old", folder)}
        />
        <Pane
          {...bound<"diff">(props, "new")}
          label="New schema"
          status={status("new")}
          placeholder="Paste or drop the new schema."
          tools={swap}
          editors={editors}
          onFolder={(folder) => openFolder("current", folder)}
        />
      </div>
      <ReferencesPane {...bound<"diff">(props, "references")} editors={editors} />
      <Unwrap
        schema={problem?.unwrapped}
        editors={editors}
        replace={bound<"diff">(props, problem?.input === "old" ? "old" : "new").onReplace}
      />
      <div class="columns wide-first results" aria-busy={isStale}>
        {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
        {diff && (
          <>
            <Card title="Changes">{changes}</Card>
            <div class="stack">
              <Review {...props} />
              {diff.old.fingerprints && diff.new.fingerprints && (
                <Card title="Fingerprints (CRC-64-AVRO)">
                  <Value label="Old" text={diff.old.fingerprints.crc64} />
                  <Value label="New" text={diff.new.fingerprints.crc64} />
                  <p class="hint foot">
                    {diff.fingerprint_note ??
                      "They cover names, types and order. Schemas that differ only in defaults, docs, aliases or logical types have equal ones."}
                  </p>
                </Card>
              )}
              <Exports
                name="avrovet-diff"
                render={async (format) => (await run("diff", { ...inputs, export: format }))?.answer?.text}
              />
            </div>
          </>
        )}
      </div>
    </>
  );
}

function focusOnce(button: HTMLButtonElement | null): void {
  button?.focus();
}

/** Carries the pair to Compatibility, and asks first if that has a history of the person's own. */
function Review({ inputs, open, ownHistory }: Props): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const review = (keepsHistory: boolean): void => {
    setAsking(false);
    const history = {
      history: inputs.old,
      arrays: inputs.old.trimStart().startsWith("[") ? "union" : "auto",
    };
    // A history that is kept may need the references that were entered with it.
    const references = inputs.references || !keepsHistory ? { references: inputs.references } : {};
    const changes = { proposal: inputs.new, ...references, ...(keepsHistory ? {} : history) };
    open("check", changes, { label: "Took the schemas from Diff", kind: "derived" });
  };
  if (isAsking)
    return (
      <div class="problem ask" role="alertdialog" aria-label="Keep your history?">
        <span>
          You have entered a history under Compatibility. What should the new schema be checked against?
        </span>
        <button type="button" class="primary small" ref={focusOnce} onClick={() => review(true)}>
          Keep my history
        </button>
        <button type="button" class="small" onClick={() => review(false)}>
          Replace it with the old schema
        </button>
      </div>
    );
  const overwrites = ownHistory !== null && ownHistory !== inputs.old;
  return (
    <p class="notice">
      <span>This says what changed, not whether it is allowed.</span>
      <button
        type="button"
        class="primary small"
        onClick={() => (overwrites ? setAsking(true) : review(false))}
      >
        Review this change
      </button>
    </p>
  );
}
