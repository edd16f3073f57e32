import { EditorView } from "@codemirror/view";
import { type ComponentChildren, type JSX, render } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

/** Returns how to scroll each editor back, since a browser forgets that once it leaves the document. */
function scrollPositions(content: HTMLElement): (() => void)[] {
  const views = [...content.querySelectorAll<HTMLElement>(".cm-editor")].flatMap(
    (editor) => EditorView.findFromDOM(editor) ?? [],
  );
  return views.map((view) => {
    const effects = view.scrollSnapshot();
    const { doc } = view.state;
    return () => {
      if (view.state.doc === doc) view.dispatch({ effects });
    };
  });
}

/** While it is not shown, its content leaves the document but keeps its undo history and its place. */
export function Kept({ isShown, children }: { isShown: boolean; children: ComponentChildren }): JSX.Element {
  const slot = useRef<HTMLDivElement>(null);
  const content = useMemo(() => Object.assign(document.createElement("div"), { className: "kept" }), []);
  const restorers = useRef<(() => void)[]>([]);
  useLayoutEffect(() => {
    if (!isShown) {
      if (content.isConnected) restorers.current = scrollPositions(content);
      return content.remove();
    }
    if (!content.isConnected) slot.current?.append(content);
    render(children, content);
    for (const restore of restorers.current.splice(0)) restore();
  });
  return <div class="kept" ref={slot} />;
}
