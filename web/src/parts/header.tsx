import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { example, exampleNames } from "../state/examples";
import { BLANK, type Inputs, type View, type ViewProps } from "../state/inputs";
import type { Intake } from "../state/intake";
import { isShared } from "../state/share";
import { Share } from "./share";

export const TITLES = {
  check: "Compatibility",
  diff: "Diff",
  validate: "Validate",
  folder: "Folder",
  data: "Data",
  help: "Help",
};

interface Props {
  page: View | "help";
  shown: { inputs: Inputs[View]; intake: Intake } | null;
  open: ViewProps<View>["open"];
}

export function Header({ page, shown, open }: Props): JSX.Element {
  const inputs = shown?.inputs ?? null;
  const [sharedInputs, setSharedInputs] = useState<Inputs[View] | null>(null);
  const isSharing = inputs !== null && sharedInputs === inputs;
  return (
    <header>
      <div class="bar">
        <span class="brand">avrovet</span>
        <nav aria-label="Views">
          {Object.entries(TITLES).map(([name, title]) => (
            <a key={name} href={`#/${name}`} aria-current={name === page ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <span class="promise">Runs in this tab. Nothing is uploaded.</span>
        {page !== "help" && (
          <div class="tools">
            <Examples view={page} open={open} />
            {isShared(page) && (
              <button
                type="button"
                aria-expanded={isSharing}
                onClick={() => setSharedInputs(isSharing ? null : inputs)}
              >
                Share
              </button>
            )}
          </div>
        )}
      </div>
      {shown && isSharing && isShared(page) && !("current" in inputs) && (
        <Share view={page} inputs={inputs} intake={shown.intake} />
      )}
    </header>
  );
}

function Examples({ view, open }: { view: View } & Pick<Props, "open">): JSX.Element {
  const load = (name: string): void => {
    if (name === "blank") open(view, BLANK[view], { label: "Cleared all inputs", kind: "own" });
    else open(view, example(view, name), { label: "Loaded an example", kind: "lent" });
  };
  return (
    <select
      aria-label="Load an example"
      value=""
      onKeyDown={(event) => {
        // On a closed menu, an arrow key or a letter would choose an entry at once.
        const isLetter = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
        if (!isLetter && !/^(Arrow|Page|Home|End)/.test(event.key)) return;
        event.preventDefault();
        event.currentTarget.showPicker?.();
      }}
      onChange={({ currentTarget: menu }) => {
        load(menu.value);
        menu.value = "";
      }}
    >
      <option value="" disabled>
        Examples
      </option>
      {exampleNames(view).map((name) => (
        <option key={name}>{name}</option>
      ))}
      <option value="blank">Clear all inputs</option>
    </select>
  );
}
