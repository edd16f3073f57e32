import { isolateHistory } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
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
}

export function Editor(props: EditorProps): JSX.Element {
  const { file, editors, value, isReadOnly } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef({ props, shown: value });
  latest.current.props = props;

  useLayoutEffect(() => {
    const report = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((transaction) => transaction.isUserEvent("replace"))) return;
      latest.current.shown = withLineEndsOf(latest.current.shown, state.doc);
      editors.edited();
      latest.current.props.onChange?.(latest.current.shown);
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

/** Shows a change in an editor that has the focus. Doing so in any other would move the whole page. */
function scrollWithin(view: EditorView, position: number): ReturnType<typeof EditorView.scrollIntoView>[] {
  const { top, bottom } = view.dom.getBoundingClientRect();
  return view.hasFocus && top >= 0 && bottom <= innerHeight
    ? [EditorView.scrollIntoView(position, { yMargin: 40 })]
    : [];
}
