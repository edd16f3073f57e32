import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { idl, isIdl } from "./idl";

export interface Setup {
  label: string;
  placeholder?: string;
  isReadOnly?: boolean;
  /** For hex and base64, which are no JSON. */
  isPlain?: boolean;
}

const JSON_LANGUAGE = json();
/** A licence at the top of a file can be this long. */
const LOOKED_AT_CHARACTERS = 20_000;

/** Follows the text, which may turn from JSON into IDL at any paste. */
function language(text: string): Extension {
  const slot = new Compartment();
  const languageOf = (start: string): Extension => (isIdl(start) ? idl : JSON_LANGUAGE);
  const follow = EditorState.transactionExtender.of(({ docChanged, newDoc, startState }) => {
    const wanted = docChanged && languageOf(newDoc.sliceString(0, LOOKED_AT_CHARACTERS));
    return wanted && wanted !== slot.get(startState) ? { effects: slot.reconfigure(wanted) } : null;
  });
  return [slot.of(languageOf(text.slice(0, LOOKED_AT_CHARACTERS))), follow];
}

/** Tab is left to the browser, so that the keyboard can always leave an editor. */
export function extensions(setup: Setup, text: string): Extension {
  return [
    setup.isPlain
      ? []
      : [
          lineNumbers(),
          language(text),
          syntaxHighlighting(classHighlighter),
          bracketMatching(),
          indentOnInput(),
        ],
    history(),
    drawSelection(),
    highlightSpecialChars(),
    placeholder(setup.placeholder ?? ""),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": setup.label, tabindex: "0" }),
    EditorState.readOnly.of(setup.isReadOnly ?? false),
    // Files are taken by the pane around the editor, and replace the text instead of going into it.
    EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
  ];
}
