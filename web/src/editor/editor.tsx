import { isolateHistory } from "@codemirror/commands";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Editors } from "./editors";
import { difference, documentOf, withLineEndsOf } from "./positions";
import { extensions, type Setup } from "./setup";

export interface EditorProps extends Setup {
  /** The name under which findings refer to this text. */
  file: string;
  editors: Editors;
  value: string;
  onChange?: (text: string) => void;
  /** Takes the place of `onChange` when nothing of the earlier text is left. */
  onPaste?: (text: string) => void;
}

export function Editor(props: EditorProps): JSX.Element {
  const { file, editors, value, isReadOnly } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef({ props, shown: value });
  latest.current.props = props;

  useLayoutEffect(() => {
    const report = EditorView.updateListener.of((update) => {
      const { docChanged, state, transactions } = update;
      if (!docChanged || transactions.some((transaction) => transaction.isUserEvent("replace"))) return;
      latest.current.shown = withLineEndsOf(latest.current.shown, state.doc);
      editors.edited();
      const { onChange, onPaste = onChange } = latest.current.props;
      (isNewText(update) ? onPaste : onChange)?.(latest.current.shown);
    });
    latest.current.shown = latest.current.props.value;
    const view = new EditorView({
      doc: latest.current.shown,
      parent: host.current ?? undefined,
      extensions: [extensions(latest.current.props, latest.current.shown), report],
    });
    editors.add(file, view);
    return () => {
      editors.views.delete(file);
      view.destroy();
    };
  }, [editors, file]);

  useLayoutEffect(() => {
    const view = editors.views.get(file);
    if (!view || value === latest.current.shown) return;
    latest.current.shown = value;
    const changes = difference(view.state.doc.toString(), documentOf(value).toString());
    view.dispatch({
      changes,
      selection: { anchor: changes.from },
      effects: scrollWithin(view, changes.from),
      userEvent: "replace",
      annotations: isolateHistory.of("full"),
    });
    if (!isReadOnly) editors.edited();
  }, [editors, file, value, isReadOnly]);

  return <div class="editor" ref={host} />;
}

/** Whether all of the text was replaced. The first key in an empty editor replaces nothing. */
function isNewText({ changes, startState, state, transactions }: ViewUpdate): boolean {
  let isAnyLeft = false;
  changes.iterGaps((from, _, length) => {
    isAnyLeft ||= startState.sliceDoc(from, from + Math.min(length, 100)).trim() !== "";
  });
  const isHistory = transactions.some((own) => own.isUserEvent("undo") || own.isUserEvent("redo"));
  return !isAnyLeft && !isHistory && (startState.doc.length > 0 || state.doc.length > 1);
}

/** Shows a change in an editor that has the focus. Doing so in any other would move the whole page. */
function scrollWithin(view: EditorView, position: number): ReturnType<typeof EditorView.scrollIntoView>[] {
  const { top, bottom } = view.dom.getBoundingClientRect();
  return view.hasFocus && top >= 0 && bottom <= innerHeight
    ? [EditorView.scrollIntoView(position, { yMargin: 40 })]
    : [];
}
