import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Editors, type Mark, marksOf, useEditors } from "../editor/editors";
import { Pane, ReferencesPane } from "../editor/pane";
import { run } from "../engine/engine";
import type { Change, DiffReport } from "../engine/protocol";
import { useJob, useParsed } from "../engine/useJob";
import { Exports } from "../parts/controls";
import {
  Answer,
  Badge,
  Card,
  counted,
  NoVerdict,
  PlaceButton,
  Problems,
  Prose,
  sentence,
  toneOf,
  Value,
  Verdict,
} from "../parts/display";
import type { ViewProps } from "../state/inputs";

function marksOfChanges(changes: Change[]): Mark[] {
  return changes.flatMap(({ old_location, new_location, impact, message }) =>
    [old_location, new_location].flatMap((location) =>
      location ? [{ location, weight: impact, message: `${impact}: ${message}` }] : [],
    ),
  );
}

export function DiffView({ inputs, update, open }: ViewProps<"diff">): JSX.Element {
  const { outcome, isStale } = useJob(
    "diff",
    inputs,
    !(inputs.old.trim() && inputs.new.trim()) && "Paste or drop both schemas.",
  );
  const { answer, problem } = outcome ?? {};
  const diff = useParsed<DiffReport>(answer?.text);
  const editors = useEditors(
    useMemo(() => (diff ? marksOfChanges(diff.changes) : marksOf(problem?.findings ?? [])), [diff, problem]),
    isStale,
  );
  const changes = useMemo(() => diff && <Changes diff={diff} editors={editors} />, [diff, editors]);
  const status = (side: string): string =>
    diff ? "parsed" : problem?.input === side ? "cannot be parsed" : "";
  const swap = (
    <button type="button" class="small" onClick={() => update({ old: inputs.new, new: inputs.old })}>
      Swap
    </button>
  );
  return (
    <>
      <Verdict isStale={isStale}>{diff ? <Answers diff={diff} /> : <NoVerdict problem={problem} />}</Verdict>
      <div class="columns">
        <Pane
          file="old"
          label="Old schema"
          status={status("old")}
          placeholder="Paste or drop the released schema."
          editors={editors}
          value={inputs.old}
          onChange={(old) => update({ old })}
        />
        <Pane
          file="new"
          label="New schema"
          status={status("new")}
          placeholder="Paste or drop the new schema."
          tools={swap}
          editors={editors}
          value={inputs.new}
          onChange={(text) => update({ new: text })}
        />
      </div>
      <ReferencesPane
        editors={editors}
        value={inputs.references}
        onChange={(references) => update({ references })}
      />
      <div class="columns wide-first results" aria-busy={isStale}>
        {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
        {diff && (
          <>
            <Card title="Changes">{changes}</Card>
            <div class="stack">
              <p class="notice">
                <span>This says what changed, not whether it is allowed.</span>
                <button
                  type="button"
                  class="primary small"
                  onClick={() =>
                    open("check", {
                      history: inputs.old,
                      proposal: inputs.new,
                      references: inputs.references,
                      arrays: inputs.old.trimStart().startsWith("[") ? "union" : "auto",
                    })
                  }
                >
                  Review this change
                </button>
              </p>
              <Card title="Fingerprints (CRC-64-AVRO)">
                <Value label="Old" text={diff.old.fingerprints?.crc64 ?? ""} />
                <Value label="New" text={diff.new.fingerprints?.crc64 ?? ""} />
                <p class="hint foot">
                  {diff.fingerprint_note ??
                    "They cover names, types and order. Schemas that differ only in defaults, docs, aliases or logical types have equal ones."}
                </p>
              </Card>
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

function Answers({ diff }: { diff: DiffReport }): JSX.Element {
  const [order = "", reason] = diff.deployment_note.split(/: (.*)/);
  const [count = "", impacts] = diff.summary.split(/: ([^(]*)/);
  const word = (passes: boolean): string => (passes ? "passes" : "fails");
  return (
    <>
      <Answer tone={toneOf(diff.changes[0]?.impact ?? "safe")} label="Changes" title={count}>
        {impacts}
      </Answer>
      {diff.invalid.length > 0 ? (
        <Answer tone="bad" label="By the registry's rules" title="Invalid">
          {sentence(diff.registry_note)}.
        </Answer>
      ) : (
        <Answer
          tone={diff.backward && diff.forward ? "good" : diff.backward || diff.forward ? "warn" : "bad"}
          label="By the registry's rules"
          title={`Backward ${word(diff.backward)}, forward ${word(diff.forward)}`}
        >
          Backward: new reads old. Forward: old reads new.
        </Answer>
      )}
      <Answer
        tone={diff.deployment === "either" ? "good" : diff.deployment === "neither" ? "bad" : "warn"}
        label="Deployment order"
        title={sentence(order)}
      >
        {sentence(reason ?? "")}.
      </Answer>
    </>
  );
}

function Changes({ diff, editors }: { diff: DiffReport; editors: Editors }): JSX.Element {
  const selectBoth = ({ old_location, new_location }: Change): void => {
    if (old_location) editors.select(old_location, false);
    if (new_location) editors.select(new_location);
  };
  return (
    <>
      {diff.changes.length === 0 && (
        <p class="empty">
          The two mean the same. Layout, spelling and the place of a definition are no change.
        </p>
      )}
      <ol class="rows">
        {diff.changes.map((change, position) => (
          <li key={`${position}${change.path}`} class="finding">
            <div class="row">
              <Badge word={change.impact} />
              <button
                type="button"
                class="link path"
                title="Select it in both schemas"
                onClick={() => selectBoth(change)}
              >
                {change.path}
              </button>
              <span class="hint">
                {change.breaks.length > 0 ? `breaks ${change.breaks.join(" and ")}` : "passes the registry"}
              </span>
              <span class="hint end">{change.kind}</span>
              {[change.old_location, change.new_location].map(
                (location) =>
                  location && (
                    <PlaceButton
                      key={location.file}
                      location={location}
                      select={(place) => editors.select(place)}
                    />
                  ),
              )}
            </div>
            <p class="message">
              <Prose text={sentence(change.message)} />.
            </p>
            {change.effects.map((effect) => (
              <p key={effect} class="action">
                <Prose text={sentence(effect)} />.
              </p>
            ))}
          </li>
        ))}
      </ol>
      {diff.unlisted > 0 && (
        <p class="empty">{counted(diff.unlisted, "more change")} not listed. A saved report has them all.</p>
      )}
    </>
  );
}
