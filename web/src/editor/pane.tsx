import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Action, Inputs, TextFile, View, ViewProps } from "../state/inputs";
import { DropZone, type Take } from "./drop";
import { Editor, type EditorProps } from "./editor";
import { hasFolder, namesOf, readTexts } from "./files";

export interface PaneProps extends EditorProps {
  onReplace?: (text: string, action: Action) => void;
  hint?: string;
  /** A few words on what was made of the text. */
  status?: string;
  tools?: ComponentChildren;
  /** Makes the pane's next text from files and the person's own text. With it, the pane takes several at once. */
  combine?: (files: TextFile[], text: string) => string;
  /** Where a folder, or several files, go instead. */
  takeSeveral?: Take;
  /** Takes files in a way of its own. */
  take?: Take;
  /** What becomes of files that miss every box. With `true`, they come here. */
  takeStray?: Take | true;
  /** Whether the text is the page's, and not the person's. */
  isLent?: boolean;
  /** Shown under the editor. */
  children?: ComponentChildren;
}

type TextKey<V extends View> = {
  [Key in keyof Inputs[V]]: Inputs[V][Key] extends string ? Key : never;
}[keyof Inputs[V]] &
  string;

/** The props that tie a pane to one of a view's texts. */
export function bound<V extends View>(
  { inputs, isLent, update, paste, replace }: ViewProps<V>,
  key: TextKey<V>,
): Required<Pick<PaneProps, "file" | "value" | "isLent" | "onChange" | "onPaste" | "onReplace">> {
  const changes = (text: string): Partial<Inputs[V]> => ({ [key]: text }) as Partial<Inputs[V]>;
  return {
    file: key,
    value: String(inputs[key]),
    isLent: isLent(key),
    onChange: (text) => update(changes(text)),
    onPaste: (text) => paste(changes(text)),
    onReplace: (text, action) => replace(changes(text), action),
  };
}

/** An editor with its title, which takes dropped and picked files. */
export function Pane(props: PaneProps): JSX.Element {
  const { file, value, label, hint, status, tools, isReadOnly, children } = props;
  const [loaded, setLoaded] = useState<{ note: string; text: string } | null>(null);
  // Reading files takes a while, and the text may be edited meanwhile.
  const latest = useRef(props);
  latest.current = props;

  const take: Take = async (given) => {
    if (!props.combine && (hasFolder(given) || given.files.length > 1)) {
      if (!props.takeSeveral) throw new Error("This takes one file at a time.");
      return props.takeSeveral(given);
    }
    const files = await readTexts(given);
    const text =
      latest.current.combine?.(files, latest.current.isLent ? "" : latest.current.value) ??
      files[0]?.text ??
      "";
    const note = `Loaded ${namesOf(files)}`;
    latest.current.onReplace?.(text, { label: note, kind: "own" });
    setLoaded({ note, text });
  };

  return (
    <DropZone
      {...{ label, status, tools }}
      name={file}
      take={isReadOnly ? undefined : (props.take ?? take)}
      takeStray={props.takeStray === true ? take : props.takeStray}
      pickers={[props.combine ? "files" : "file"]}
      foot={loaded?.text === value ? loaded.note : hint}
    >
      <Editor {...props} />
      {children}
    </DropZone>
  );
}

/** A pane that is folded away until it has a text. It then cannot be folded, since it shapes the result. */
export function OptionalPane(props: PaneProps): JSX.Element {
  const fold = useRef<HTMLDetailsElement>(null);
  const isFilled = props.value !== "";
  useLayoutEffect(() => {
    if (isFilled) fold.current?.setAttribute("open", "");
  }, [isFilled]);
  return (
    <details class="optional" ref={fold}>
      <summary hidden={isFilled}>{props.label} (optional)</summary>
      <Pane {...props} />
    </details>
  );
}
