import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { once } from "./controls";
import { Prose } from "./display";

interface Props {
  notice: string;
  undo: (() => void) | undefined;
  redo: (() => void) | undefined;
  dismiss: () => void;
}

/** A strip along the bottom of the window. The page makes room for it, so that it covers no editor in use. */
export function UndoBar({ notice, undo, redo, dismiss }: Props): JSX.Element {
  const bar = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const uncover = (): void => {
      const editor = document.activeElement?.closest(".cm-editor");
      const top = bar.current?.isConnected ? bar.current.getBoundingClientRect().top : innerHeight;
      if (editor && editor.getBoundingClientRect().bottom > top) editor.scrollIntoView({ block: "nearest" });
    };
    // Scrolling under a pressed mouse button would select text.
    const events = ["keyup", "click"];
    for (const name of events) addEventListener(name, uncover);
    queueMicrotask(uncover);
    return () => {
      for (const name of events) removeEventListener(name, uncover);
    };
  }, [notice]);
  return (
    <aside class="undo" aria-label="Last change" aria-live="polite" ref={bar}>
      <span>
        <Prose text={notice} />.
      </span>
      <button type="button" class="small primary" aria-disabled={!undo} onClick={undo && once(undo)}>
        Undo
      </button>
      <button type="button" class="small" aria-disabled={!redo} onClick={redo && once(redo)}>
        Redo
      </button>
      <button type="button" class="small" aria-label="Dismiss" onClick={dismiss}>
        ✕
      </button>
    </aside>
  );
}
