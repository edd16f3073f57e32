import { createContext } from "preact";

/** A file that a pane would not take. */
export interface Refusal {
  pane: string;
  message: string;
}

/** The last refusal in one view. It holds until the view's inputs change, or it is dismissed with `null`. */
export const Refusals = createContext<{ refusal: Refusal | null; refuse: (refusal: Refusal | null) => void }>(
  {
    refusal: null,
    refuse: () => {},
  },
);
