import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { example, exampleNames } from "../state/examples";
import { BLANK, type Inputs, type SharedView, type View, type ViewProps } from "../state/inputs";
import { isShared, shareLink } from "../state/share";
import { CopyButton } from "./controls";

export const TITLES = {
  check: "Compatibility",
  diff: "Diff",
  validate: "Validate",
  folder: "Folder",
  data: "Data",
  help: "Help",
};

/** Chat and mail programs cut longer links. */
const SAFE_LINK_CHARACTERS = 8000;

interface Props {
  page: View | "help";
  inputs: Inputs[View] | null;
  open: ViewProps<View>["open"];
}

export function Header({ page, inputs, open }: Props): JSX.Element {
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
      {isSharing && isShared(page) && !("current" in inputs) && <Share view={page} inputs={inputs} />}
    </header>
  );
}

function Examples({ view, open }: { view: View } & Pick<Props, "open">): JSX.Element {
  const load = (name: string): void => {
    if (name === "blank") open(view, BLANK[view], { label: "Cleared all inputs", kind: "derived" });
    else open(view, example(view, name), { label: "Loaded an example", kind: "derived" });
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

function Share({ view, inputs }: { view: SharedView; inputs: Inputs[SharedView] }): JSX.Element {
  const link = useMemo(() => shareLink(view, inputs), [view, inputs]);
  if (link === null)
    return (
      <div class="share">
        <p role="alert">
          These inputs are too large for a link that a browser would open. Send the files instead.
        </p>
      </div>
    );
  return (
    <div class="share">
      <input
        aria-label="Share link"
        readOnly
        value={link}
        onFocus={(event) => event.currentTarget.select()}
      />
      <CopyButton text={link} label="Copy link" />
      <p class="hint">
        The link holds the inputs on this screen, so anyone who has it can read them. No server sees them.
        {"task" in inputs &&
          inputs.task === "decode" &&
          inputs.spelling === "file" &&
          " A dropped file is not included."}
        {link.length > SAFE_LINK_CHARACTERS &&
          ` At ${link.length.toLocaleString("en")} characters, a chat may cut it.`}
      </p>
    </div>
  );
}
