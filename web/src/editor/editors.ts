import { isolateHistory, undo } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { useEffect, useMemo } from "preact/hooks";
import type { Finding, Location, Patch } from "../engine/protocol";
import { toneOf } from "../parts/display";
import { type Range, rangesIn } from "./positions";

export interface Mark {
  location: Location;
  /** A severity or an impact. */
  weight: string;
  message: string;
}

export function marksOf(findings: Finding[]): Mark[] {
  const notable = findings.filter((finding) => finding.severity !== "info");
  return notable.map(({ location, severity, message, action }) => ({
    location,
    weight: severity,
    message: `${severity}: ${message}. ${action}`,
  }));
}

/** Of a longer type, only the first line is underlined, so that marks inside it can be seen. */
const UNDERLINED_LINES = 4;
const LEVELS = { bad: "error", warn: "warning", good: "info", plain: "info" } as const;

/** The editors of one view, by the file names that the core knows their texts under. */
export class Editors {
  readonly views = new Map<string, EditorView>();
  isStale = true;
  private afterNextEdit: (() => void) | null = null;

  edited(): void {
    this.isStale = true;
    this.afterNextEdit?.();
    this.afterNextEdit = null;
  }

  mark(marks: Mark[]): void {
    for (const [file, view] of this.views) {
      const range = rangesIn(view.state.doc);
      const underlined = (location: Location): Range => {
        const { from, to } = range(location);
        const first = view.state.doc.lineAt(from);
        return {
          from,
          to: view.state.doc.lineAt(to).number - first.number < UNDERLINED_LINES ? to : first.to,
        };
      };
      const own = marks.filter((mark) => mark.location.file === file);
      const diagnostics = own.map(
        ({ location, weight, message }): Diagnostic => ({
          ...underlined(location),
          severity: LEVELS[toneOf(weight)],
          message,
        }),
      );
      view.dispatch(setDiagnostics(view.state, diagnostics));
    }
  }

  select(location: Location, takesFocus = true): void {
    const view = this.views.get(location.file);
    if (!view) return;
    view.dom.closest("details")?.setAttribute("open", "");
    const { from, to } = rangesIn(view.state.doc)(location);
    view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "nearest", yMargin: 60, xMargin: 80 }),
    });
    if (takesFocus) view.focus();
  }

  /** Returns how to undo it, which holds until `expire` is called. A fix for an older text is refused. */
  apply({ edits }: Patch, expire: () => void): (() => void) | null {
    const view = this.views.get(edits[0]?.location.file ?? "");
    if (!view || this.isStale) return null;
    const range = rangesIn(view.state.doc);
    const changes = edits.map(({ location, text }) => ({ ...range(location), insert: text }));
    view.dispatch({
      changes,
      selection: { anchor: Math.min(...changes.map(({ from }) => from)) },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
    view.focus();
    this.afterNextEdit = expire;
    return () => undo(view);
  }
}

/** Underlines `marks` once they belong to the text on screen. Until then, the old ones move with the edits. */
export function useEditors(marks: Mark[], isStale: boolean): Editors {
  const editors = useMemo(() => new Editors(), []);
  editors.isStale = isStale;
  useEffect(() => {
    if (!isStale) editors.mark(marks);
  }, [editors, marks, isStale]);
  return editors;
}
