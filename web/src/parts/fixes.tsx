import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Editors } from "../editor/editors";
import { patched } from "../editor/positions";
import type { FixAnswer, Patch, Report } from "../engine/protocol";
import type { Action } from "../state/inputs";
import { once } from "./controls";
import { counted } from "./display";

/** The texts of a view that fixes can edit, by the names that findings call them. */
export interface Fixable {
  text: (file: string) => string | undefined;
  replace: (texts: Record<string, string>, action: Action) => void;
  /** What the safe fixes make of the texts as they are now. */
  fixAll: () => Promise<FixAnswer | undefined>;
}

export interface Fixes {
  apply: (patch: Patch) => void;
  /** Resolves to true if it turns out that none is safe. */
  applyAllSafe: () => Promise<boolean>;
}

/** The result stays the same from one render to the next. A fix for an older text is refused. */
export function useFixes(editors: Editors, fixable: Fixable): Fixes {
  const latest = useRef(fixable);
  latest.current = fixable;
  return useRef<Fixes>({
    apply: ({ title, edits }) => {
      const location = edits[0]?.location;
      const text = location && latest.current.text(location.file);
      if (!location || text === undefined || editors.isStale) return;
      editors.edited();
      latest.current.replace(
        { [location.file]: patched(text, edits) },
        { label: `Applied: ${title}`, kind: "edit" },
      );
      editors.focus(location.file);
    },
    applyAllSafe: async () => {
      if (editors.isStale) return false;
      const { edits } = editors;
      const answer = await latest.current.fixAll();
      if (!answer || edits !== editors.edits || editors.isStale) return false;
      if (answer.steps === 0) return true;
      const label = `Applied ${counted(answer.steps, "safe fix", "safe fixes")}`;
      latest.current.replace(answer.texts, { label, kind: "edit" });
      return false;
    },
  }).current;
}

/** How many fixes there are of each kind, and one button for the safe ones. */
export function FixSummary({ report, fixes }: { report: Report; fixes: Fixes }): JSX.Element | null {
  const having = (safety: string): number =>
    report.findings.filter(({ fix }) => fix?.safety === safety).length;
  const safe = having("safe");
  const guesses = having("guess");
  const unchecked = report.unchecked_fixes;
  const [fruitless, setFruitless] = useState<Report | null>(null);
  if (safe + guesses + unchecked === 0) return null;
  const applyAll = async (): Promise<void> => setFruitless((await fixes.applyAllSafe()) ? report : null);
  return (
    <p class="notice fixes">
      <span>
        {safe > 0 && `${counted(safe, "fix is", "fixes are")} safe: the meaning of all data stays. `}
        {guesses > 0 &&
          `${counted(guesses, "fix is a guess", "fixes are guesses")}, to be read and applied one by one. `}
        {unchecked > 0 &&
          `${counted(unchecked, "more finding")} may have a fix that is not shown, because only so many are checked at a time.`}
        <b aria-live="polite">
          {fruitless === report && " Nothing was changed: none of them is safe, so each needs your decision."}
        </b>
      </span>
      {safe + unchecked > 0 && fruitless !== report && (
        <button type="button" class="primary small" onClick={once(applyAll)}>
          Apply all safe fixes
        </button>
      )}
    </p>
  );
}
