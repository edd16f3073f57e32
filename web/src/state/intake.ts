import { createContext } from "preact";

/** What a view is doing with dropped files. Meanwhile, a result would be taken for theirs. */
export interface Intake {
  /** The pane that is reading them. */
  reading: string | null;
  /** A pane would not take them. This holds until the inputs change, or it is dismissed. */
  refusal: { pane: string; message: string } | null;
}

export const NO_INTAKE: Intake = { reading: null, refusal: null };

export const Intakes = createContext<Intake & { tell: (changes: Partial<Intake>) => void }>({
  ...NO_INTAKE,
  tell: () => {},
});
