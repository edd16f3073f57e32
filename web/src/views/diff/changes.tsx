import type { ComponentChildren, JSX } from "preact";
import type { Editors, Mark } from "../../editor/editors";
import type { Change, DiffReport } from "../../engine/protocol";
import {
  Answer,
  Badge,
  counted,
  LocationButton,
  Prose,
  sentence,
  type Tone,
  toneOf,
} from "../../parts/display";

export function marksOfChanges(changes: Change[]): Mark[] {
  return changes.flatMap(({ old_location, new_location, impact, message }) =>
    [old_location, new_location].flatMap((location) =>
      location ? [{ location, weight: impact, message: `${impact}: ${message}` }] : [],
    ),
  );
}

export function DiffAnswers({
  diff,
  children,
}: {
  diff: DiffReport;
  children: ComponentChildren;
}): JSX.Element {
  const [count = "", impacts] = diff.summary.split(/: ([^(]*)/);
  const tone = toneOf(diff.changes[0]?.impact ?? "safe");
  return (
    <>
      <Answer tone={tone} label="Changes" title={count}>
        {impacts}
        {children}
      </Answer>
      <Directions diff={diff} passTone={tone === "bad" || tone === "warn" ? "plain" : "good"} />
    </>
  );
}

/** Beside a verdict that is no pass, what passes is not green. */
export function Directions({ diff, passTone }: { diff: DiffReport; passTone: Tone }): JSX.Element {
  const [order = "", reason] = diff.deployment_note.split(/: (.*)/);
  const word = (passes: boolean): string => (passes ? "passes" : "fails");
  return (
    <>
      {diff.invalid.length > 0 ? (
        <Answer tone="bad" label="By the registry's rules" title="Invalid">
          {sentence(diff.registry_note)}.
        </Answer>
      ) : (
        <Answer
          tone={diff.backward && diff.forward ? passTone : diff.backward || diff.forward ? "warn" : "bad"}
          label="By the registry's rules"
          title={`Backward ${word(diff.backward)}, forward ${word(diff.forward)}`}
        >
          Backward: new reads old. Forward: old reads new.
        </Answer>
      )}
      <Answer
        tone={diff.deployment === "either" ? passTone : diff.deployment === "neither" ? "bad" : "warn"}
        label="Deployment order"
        title={sentence(order)}
      >
        {sentence(reason ?? "")}. <Prose text={`That holds for ${diff.holds_for_note}.`} />
      </Answer>
    </>
  );
}

export function Changes({ diff, editors }: { diff: DiffReport; editors: Editors }): JSX.Element {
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
                    <LocationButton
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
