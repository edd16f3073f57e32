// One view's inputs, and the way back and forth through the actions that have changed them.

import type { Action } from "./inputs";
import { type Intake, NO_INTAKE } from "./intake";

const STEPS = 50;
/** Which half of a view is on screen is never the page's to take back. */
const NEVER_LENT: PropertyKey[] = ["task"];

export interface Session<Values> {
  inputs: Values;
  blank: Values;
  /** The inputs that the page has put there, and that the person has not touched. */
  lent: (keyof Values)[];
  /** Each with the newest last. */
  done: Step<Values>[];
  undone: Step<Values>[];
  /** What the bar with Undo says. Without it there is no bar. */
  notice: string | null;
  intake: Intake;
}

/** What to put back. */
interface Step<Values> {
  label: string;
  values: Partial<Values>;
  lent: (keyof Values)[];
}

export function started<Values>(blank: Values, inputs: Values, kind: "lent" | "own"): Session<Values> {
  const lent = kind === "lent" ? lendable(keysOf<Values>(inputs)) : [];
  return { inputs, blank, lent, done: [], undone: [], notice: null, intake: NO_INTAKE };
}

function keysOf<Values>(values: Partial<Values>): (keyof Values)[] {
  return Object.keys(values) as (keyof Values)[];
}

function picked<Values>(values: Values, keys: (keyof Values)[]): Partial<Values> {
  return Object.fromEntries(keys.map((key) => [key, values[key]])) as Partial<Values>;
}

function lendable<Key extends PropertyKey>(keys: Key[]): Key[] {
  return keys.filter((key) => !NEVER_LENT.includes(key));
}

export function edited<Values>(session: Session<Values>, changes: Partial<Values>): Session<Values> {
  const lent = session.lent.filter((key) => !Object.hasOwn(changes, key));
  const intake = { ...session.intake, refusal: null };
  return { ...session, inputs: { ...session.inputs, ...changes }, lent, intake };
}

/** What is lent, not blank, and not among these changes. */
function leftovers<Values>(session: Session<Values>, changes: Partial<Values>): (keyof Values)[] {
  const { inputs, blank, lent } = session;
  return lent.filter((key) => !Object.hasOwn(changes, key) && inputs[key] !== blank[key]);
}

/** It is a step only if it clears something. Otherwise the editor's own undo takes it back. */
export function pasted<Values>(session: Session<Values>, changes: Partial<Values>): Session<Values> {
  if (leftovers(session, changes).length === 0) return edited(session, changes);
  return replaced(session, changes, { label: "Took your schema", kind: "own" });
}

export function replaced<Values>(
  session: Session<Values>,
  changes: Partial<Values>,
  { label, kind }: Action,
): Session<Values> {
  const cleared = kind === "own" ? leftovers(session, changes) : [];
  const values = { ...picked(session.blank, cleared), ...changes };
  const lent = { lent: lendable(keysOf(values)), own: [], edit: session.lent }[kind];
  const whole = cleared.length > 0 ? `${label}, and cleared what the page had filled in` : label;
  const [next, back] = taken(session, { label: whole, values, lent });
  if (keysOf(values).every((key) => values[key] === session.inputs[key])) return next;
  return { ...next, done: [...session.done, back].slice(-STEPS), undone: [], notice: whole };
}

/** Also returns the step back, which holds whatever was typed meanwhile. */
function taken<Values>(session: Session<Values>, step: Step<Values>): [Session<Values>, Step<Values>] {
  const keys = keysOf(step.values);
  const next = edited(session, step.values);
  return [
    { ...next, lent: [...next.lent, ...step.lent.filter((key) => keys.includes(key))] },
    { label: step.label, values: picked(session.inputs, keys), lent: session.lent },
  ];
}

export function undone<Values>(session: Session<Values>): Session<Values> {
  const step = session.done.at(-1);
  if (!step) return session;
  const [next, back] = taken(session, step);
  const notice = `Taken back: ${step.label}`;
  return { ...next, done: session.done.slice(0, -1), undone: [...session.undone, back], notice };
}

export function redone<Values>(session: Session<Values>): Session<Values> {
  const step = session.undone.at(-1);
  if (!step) return session;
  const [next, back] = taken(session, step);
  return { ...next, done: [...session.done, back], undone: session.undone.slice(0, -1), notice: step.label };
}
