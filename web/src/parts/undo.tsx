import type { JSX } from "preact";
import { once } from "./controls";
import { Prose } from "./display";

interface Props {
  label: string;
  undo: () => void;
  dismiss: () => void;
}

/** Stays at the bottom of the window, wherever the change was made. */
export function UndoBar({ label, undo, dismiss }: Props): JSX.Element {
  return (
    <aside class="notice undo" aria-label="Last change" aria-live="polite">
      <span>
        <Prose text={label} />.
      </span>
      <button type="button" class="small primary" onClick={once(undo)}>
        Undo
      </button>
      <button type="button" class="small" aria-label="Dismiss" onClick={dismiss}>
        ✕
      </button>
    </aside>
  );
}
