// One view's inputs, and the way back from each change that the page has made to them.

import type { Action } from "./inputs";
import type { Refusal } from "./refusals";

export interface Session<Values> {
  inputs: Values;
  /** The values that the page put there itself. Replacing one of these loses nothing. */
  derived: Partial<Values>;
  /** The newest last. */
  steps: Step<Values>[];
  refusal: Refusal | null;
}

interface Step<Values> extends Action {
  before: Partial<Values>;
  after: Partial<Values>;
}

export function started<Values>(inputs: Values): Session<Values> {
  return { inputs, derived: inputs, steps: [], refusal: null };
}

function keysOf<Values>(values: Partial<Values>): (keyof Values)[] {
  return Object.keys(values) as (keyof Values)[];
}

function picked<Values>(values: Values, keys: (keyof Values)[]): Partial<Values> {
  return Object.fromEntries(keys.map((key) => [key, values[key]])) as Partial<Values>;
}

/** Whether the person has entered this value. */
export function isOwn<Values>({ inputs, derived }: Session<Values>, key: keyof Values): boolean {
  return Boolean(inputs[key]) && inputs[key] !== derived[key];
}

/** After typing, a fix is part of the text, and the editor's own undo takes it back. */
export function edited<Values>(session: Session<Values>, changes: Partial<Values>): Session<Values> {
  const steps = session.steps.filter(({ kind }) => kind !== "fix");
  return { ...session, inputs: { ...session.inputs, ...changes }, steps, refusal: null };
}

export function replaced<Values>(
  session: Session<Values>,
  after: Partial<Values>,
  action: Action,
): Session<Values> {
  const { inputs } = session;
  const keys = keysOf(after).filter((key) => after[key] !== inputs[key]);
  const isKept = (key: keyof Values): boolean => {
    const [old, next] = [inputs[key], after[key]];
    return typeof old === "string" && typeof next === "string" && old.length > 1 && next.startsWith(old);
  };
  const losesInput = keys.some((key) => isOwn(session, key) && !isKept(key));
  const step = { ...action, before: picked(inputs, keys), after };
  // Otherwise the step before this one must take back these values too.
  const last = session.steps.at(-1);
  const merged = last && {
    ...last,
    label: action.label,
    before: { ...step.before, ...last.before },
    after: { ...last.after, ...after },
  };
  const steps =
    action.kind === "fix" || losesInput
      ? [...session.steps, step]
      : merged
        ? session.steps.with(-1, merged)
        : [];
  const derived = action.kind === "derived" ? { ...session.derived, ...after } : session.derived;
  return { inputs: { ...inputs, ...after }, derived, steps, refusal: null };
}

/** What was typed since the step is not lost either: it becomes the last thing that can be undone. */
export function undone<Values>(session: Session<Values>): Session<Values> {
  const last = session.steps.at(-1);
  if (!last) return session;
  const keys = keysOf(last.before);
  const steps = session.steps.slice(0, -1);
  if (keys.some((key) => session.inputs[key] !== last.after[key])) {
    const before = picked(session.inputs, keys);
    steps.unshift({ label: "Brought back your earlier input", kind: "load", before, after: last.before });
  }
  return { ...session, inputs: { ...session.inputs, ...last.before }, steps, refusal: null };
}
