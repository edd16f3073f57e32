import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import { LACKING, type Location, type Problem, REFUSED } from "../engine/protocol";
import { Intakes } from "../state/intake";
import { CopyButton } from "./controls";

/** A backtick inside a JSON string, or inside a word, belongs to the user's text. */
const CODE = /(?<![^\s([“])`("(?:[^"\\]|\\.)*["…]|.+?)`(?![^\s.,;:)\]'’”?!])/s;

/** A message, whose names stand in backticks. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(CODE).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}

/** Such as "a, b and c". */
export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export type Tone = "bad" | "warn" | "good" | "plain";

const TONES: Record<string, Tone> = {
  critical: "bad",
  high: "bad",
  blocked: "bad",
  breaking: "bad",
  unsafe: "warn",
  medium: "warn",
  gap: "warn",
  review: "warn",
  pass: "good",
  valid: "good",
  compatible: "good",
  invalid: "bad",
  safe: "good",
};

export function toneOf(word: string): Tone {
  return TONES[word] ?? "plain";
}

export function Badge({ word }: { word: string }): JSX.Element {
  return <span class={`badge ${toneOf(word)} badge-${word.replace(" ", "-")}`}>{word}</span>;
}

const MARKS: Record<Tone, string> = { bad: "✕", warn: "!", good: "✓", plain: "–" };

/** One answer in the strip at the top of a view. */
export function Answer({
  tone,
  label,
  title,
  children,
}: {
  tone: Tone;
  label: string;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`answer ${tone}`}>
      <span class="mark" aria-hidden="true">
        {MARKS[tone]}
      </span>
      <div>
        <span class="label">{label}</span>
        <strong>{title}</strong>
        <p>{children}</p>
      </div>
    </div>
  );
}

/** The inputs that shape a verdict, beyond those that every verdict has. */
export function Basis({ items }: { items: (string | false)[] }): JSX.Element | null {
  const named = items.filter((item) => item !== false);
  return named.length > 0 ? <span class="basis">With {listed(named)}.</span> : null;
}

export function Verdict({
  isStale,
  children,
}: {
  isStale: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const { reading } = useContext(Intakes);
  return (
    <div class="verdict" role="status" aria-busy={isStale} tabIndex={-1}>
      {reading ? <Answer tone="plain" label="Verdict" title="Reading the files…" /> : children}
    </div>
  );
}

export function NoVerdict({ problem }: { problem: Problem | undefined }): JSX.Element {
  const { tell } = useContext(Intakes);
  if (problem?.input === REFUSED)
    return (
      <Answer tone="bad" label="No verdict" title="File refused">
        {problem.message}{" "}
        <button type="button" class="link" onClick={() => tell({ refusal: null })}>
          Go on with what is on screen
        </button>
      </Answer>
    );
  if (problem?.input === LACKING)
    return (
      <Answer tone="plain" label="Verdict" title="Waiting for input">
        {problem.message}
      </Answer>
    );
  return (
    <Answer tone={problem ? "warn" : "plain"} label="Verdict" title={problem ? "No result" : "Working…"}>
      {problem && <Prose text={sentence(problem.message.split("\n")[0] ?? "")} />}
    </Answer>
  );
}

export function Card({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {tools}
      </div>
      {children}
    </section>
  );
}

export function LocationButton({
  location,
  select,
}: {
  location: Location;
  select: (location: Location) => void;
}): JSX.Element {
  return (
    <button type="button" class="link" onClick={() => select(location)}>
      {location.file}
      {location.line !== null && ` line ${location.line}`}
    </button>
  );
}

export function Problems({
  problem,
  select,
}: {
  problem: Problem;
  select: (location: Location) => void;
}): JSX.Element | null {
  if (problem.input === LACKING || problem.input === REFUSED) return null;
  return (
    <Card title="Input problems">
      <ul class="rows">
        {problem.findings.length === 0 &&
          problem.message.split("\n").map((fault, position) => (
            <li key={fault}>
              <Prose text={fault} />{" "}
              {position === 0 && problem.location && (
                <LocationButton location={problem.location} select={select} />
              )}
            </li>
          ))}
        {problem.findings.slice(0, 50).map(({ location, message, action }) => (
          <li key={`${location.line}:${location.column}${message}`}>
            <LocationButton location={location} select={select} />: <Prose text={`${message}. ${action}`} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** A path whose names are never split, since a line can end only after a dot. */
export function Path({ path }: { path: string }): JSX.Element {
  const names = path.split(/(?<=\.)/);
  return <>{names.flatMap((name, at) => [name, <wbr key={names.slice(0, at + 1).join("")} />])}</>;
}

/** Long values are cut on screen, and copied whole. */
const SHOWN_CHARACTERS = 20_000;

export function Value({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div class="value">
      <span class="label">{label}</span>
      <pre tabIndex={text.length > 200 ? 0 : undefined}>
        {text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}
      </pre>
      <CopyButton text={text} what={label} />
    </div>
  );
}
