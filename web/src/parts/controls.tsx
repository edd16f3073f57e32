import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { ExportFormat } from "../engine/protocol";

/** For each value, its label and its line of help. */
export type Options = Record<string, readonly [label: string, help: string]>;

interface ChoiceProps {
  label: string;
  value: string;
  options: Options;
  onChange: (value: string) => void;
}

/** Ignores the second half of a double click, which would land on whatever has moved under the pointer. */
export function once(action: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail < 2) action();
  };
}

export function Choice({ label, value, options, onChange }: ChoiceProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        aria-describedby={`${id}-help`}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {Object.entries(options).map(([option, [name]]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
      <p class="hint" id={`${id}-help`}>
        {options[value]?.[1]}
      </p>
    </div>
  );
}

/** `value` has the chosen ones with commas between them. One at least stays chosen. */
export function Choices({ label, value, options, onChange }: ChoiceProps): JSX.Element {
  const chosen = value.split(",");
  const toggled = (option: string, isOn: boolean): string[] =>
    Object.keys(options).filter((other) => (other === option ? isOn : chosen.includes(other)));
  return (
    <fieldset class="row choices">
      <legend>{label}</legend>
      {Object.entries(options).map(([option, [name, help]]) => (
        <label key={option} class="switch" title={help}>
          <input
            type="checkbox"
            checked={chosen.includes(option)}
            disabled={value === option}
            onChange={(event) => onChange(toggled(option, event.currentTarget.checked).join())}
          />{" "}
          {name}
        </label>
      ))}
    </fieldset>
  );
}

export function TextField({
  label,
  value,
  help,
  onChange,
}: Omit<ChoiceProps, "options"> & { help: string }): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        value={value}
        spellcheck={false}
        aria-describedby={`${id}-help`}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <p class="hint" id={`${id}-help`}>
        {help}
      </p>
    </div>
  );
}

export function Switch({
  label,
  isOn,
  onChange,
}: {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}): JSX.Element {
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.currentTarget.checked)} />{" "}
      {label}
    </label>
  );
}

/** Browsers have no clipboard object on a page that is served over plain HTTP. */
async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply, { once: true });
  if (!document.execCommand("copy")) throw new Error("copying is not allowed");
}

/** Whether the result around this button belongs to the inputs on screen. No other may leave the page. */
function isCurrent(button: Element): boolean {
  return button.closest('[aria-busy="true"]') === null;
}

/** `what` tells apart, for a screen reader, buttons that all say "Copy". */
export function CopyButton({
  text,
  label = "Copy",
  what = "",
}: {
  /** A function, where the text must first be made. */
  text: string | (() => Promise<string>);
  label?: string;
  what?: string;
}): JSX.Element {
  const [result, setResult] = useState<string | null>(null);
  const click = async (button: Element): Promise<void> => {
    const copied = async (): Promise<string> =>
      copy(typeof text === "string" ? text : await text()).then(
        () => "Copied",
        () => "Not allowed",
      );
    setResult(isCurrent(button) ? await copied() : "Not ready");
    setTimeout(() => setResult(null), 1500);
  };
  return (
    <button type="button" class="small" onClick={(event) => click(event.currentTarget)} aria-live="polite">
      {result ?? label}
      <span class="unseen">{what && ` ${what}`}</span>
    </button>
  );
}

function download(name: string, content: BlobPart): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(new Blob([content])),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

interface SaveProps {
  /** Of the file. */
  name: string;
  content: () => Promise<BlobPart | undefined> | BlobPart;
  children: ComponentChildren;
}

export function SaveButton({ name, content, children }: SaveProps): JSX.Element {
  const save = async (button: Element): Promise<void> => {
    const made = isCurrent(button) ? await content() : undefined;
    if (made !== undefined) download(name, made);
  };
  return (
    <button type="button" class="small" onClick={(event) => save(event.currentTarget)}>
      {children}
    </button>
  );
}

const EXPORTS = [
  ["json", "JSON", "json"],
  ["csv", "CSV", "csv"],
  ["markdown", "Markdown", "md"],
] as const;

export function Exports({
  name,
  what = "the whole report",
  render,
}: {
  name: string;
  what?: string;
  render: (format: ExportFormat) => Promise<string | undefined>;
}): JSX.Element {
  const content = async (format: ExportFormat): Promise<string | undefined> => {
    const text = await render(format);
    // Without the mark, Excel reads UTF-8 as a local code page.
    return text !== undefined && format === "csv" ? `\ufeff${text}` : text;
  };
  return (
    <div class="row">
      <span class="hint">Save {what} as</span>
      {EXPORTS.map(([format, label, extension]) => (
        <SaveButton key={format} name={`${name}.${extension}`} content={() => content(format)}>
          {label}
        </SaveButton>
      ))}
    </div>
  );
}
