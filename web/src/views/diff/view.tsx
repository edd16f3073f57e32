import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { refuseStray, type Take } from "../../editor/drop";
import { marksOfProblem, useEditors } from "../../editor/editors";
import { hasFolder, readTexts } from "../../editor/files";
import { bound, Pane } from "../../editor/pane";
import { run } from "../../engine/engine";
import type { DiffAnswer, DiffReport } from "../../engine/protocol";
import { useJob, useParsed } from "../../engine/useJob";
import { Exports } from "../../parts/controls";
import { Basis, Card, NoVerdict, Problems, Value, Verdict } from "../../parts/display";
import { ReferencesPane } from "../../parts/references";
import { TypeChoice, useTypes } from "../../parts/types";
import { Unwrap } from "../../parts/unwrap";
import { folderOf } from "../../state/folder";
import type { ViewProps } from "../../state/inputs";
import { Changes, DiffAnswers, marksOfChanges } from "./changes";

interface Props extends ViewProps<"diff"> {
  /** The history that the person has entered under Compatibility. It may be empty. */
  ownHistory: string;
}

export function DiffView(props: Props): JSX.Element {
  const { inputs, update, replace, open } = props;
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
  const { old, references } = inputs;
  const texts = useMemo(() => ({ old, new: inputs.new, references }), [old, inputs.new, references]);
  const types = useTypes(references, inputs.new, old);
  const takeSeveral =
    (side: "old" | "current"): Take =>
    async (given) => {
      if (hasFolder(given) || given.files.length > 2) {
        const folder = folderOf(given);
        return open("folder", { [side]: folder }, { label: `Opened ${folder.name}`, kind: "own" });
      }
      const [first, second] = await readTexts(given);
      const label = `Loaded ${first?.path} as the old schema, and ${second?.path} as the new one`;
      replace({ old: first?.text ?? "", new: second?.text ?? "" }, { label, kind: "own" });
    };
  const swap = (): void => replace({ old: inputs.new, new: old }, { label: "Swapped the two", kind: "edit" });
  const basis = answer && (
    <Basis
      items={[
        answer.typeName !== null && `only the type ${answer.typeName}`,
        answer.sharesReferences && "the same referenced schemas on both sides, so no change to those shows",
      ]}
    />
  );

  return (
    <>
      <Verdict isStale={isStale}>
        {diff ? <DiffAnswers diff={diff}>{basis}</DiffAnswers> : <NoVerdict problem={problem} />}
      </Verdict>
      <div class="columns">
        <Pane
          {...bound<"diff">(props, "old")}
          label="Old schema"
          status={status("old")}
          placeholder="Paste or drop the released schema."
          editors={editors}
          takeSeveral={takeSeveral("old")}
          takeStray={refuseStray}
        />
        <Pane
          {...bound<"diff">(props, "new")}
          label="New schema"
          status={status("new")}
          placeholder="Paste or drop the new schema."
          tools={
            <button type="button" class="small" onClick={swap}>
              Swap
            </button>
          }
          editors={editors}
          takeSeveral={takeSeveral("current")}
        />
      </div>
      <TypeChoice
        names={types}
        value={inputs.typeName}
        none={["All types", "Each type is compared with its own old self."]}
        onChange={(typeName) => update({ typeName })}
      />
      <ReferencesPane {...bound<"diff">(props, "references")} editors={editors} />
      {problem && <Unwrap {...{ texts, replace }} />}
      <div class="columns wide-first results" aria-busy={isStale}>
        {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
        {diff && answer && (
          <>
            <Card title="Changes">{changes}</Card>
            <div class="stack">
              <Review {...props} />
              <Fingerprints diff={diff} ofTypes={answer.fingerprints} />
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

interface FingerprintsProps {
  diff: DiffReport;
  ofTypes: DiffAnswer["fingerprints"];
}

function Fingerprints({ diff, ofTypes }: FingerprintsProps): JSX.Element | null {
  const ofSide = (side: string, position: number): string[][] =>
    (ofTypes[position] ?? []).map(([name, crc]) => [`${side} ${name}`, crc]);
  const rows =
    diff.old.fingerprints && diff.new.fingerprints
      ? Object.entries({ Old: diff.old.fingerprints.crc64, New: diff.new.fingerprints.crc64 })
      : ["Old", "New"].flatMap(ofSide);
  if (rows.length === 0) return null;
  return (
    <Card title="Fingerprints (CRC-64-AVRO)">
      {rows.map(([label = "", text = ""]) => (
        <Value key={label} {...{ label, text }} />
      ))}
      <p class="hint foot">
        {diff.fingerprint_note ??
          "They cover names, types and order. Schemas that differ only in defaults, docs, aliases or logical types have equal ones."}
      </p>
    </Card>
  );
}

function focusOnce(button: HTMLButtonElement | null): void {
  button?.focus();
}

/** Carries the pair to Compatibility, and asks first if that has a history of the person's own. */
function Review({ inputs, isLent, open, ownHistory }: Props): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const review = (keepsHistory: boolean): void => {
    setAsking(false);
    const history = {
      history: inputs.old,
      arrays: inputs.old.trimStart().startsWith("[") ? "union" : "auto",
      released: "",
    };
    // A history that is kept may need the references that were entered with it.
    const references = inputs.references || !keepsHistory ? { references: inputs.references } : {};
    const proposal = { proposal: inputs.new, typeName: inputs.typeName };
    const changes = { ...proposal, ...references, ...(keepsHistory ? {} : history) };
    const kind = isLent("old") && isLent("new") ? "lent" : "own";
    open("check", changes, { label: "Took the schemas from Diff", kind });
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
  const overwrites = ownHistory !== "" && ownHistory !== inputs.old;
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
