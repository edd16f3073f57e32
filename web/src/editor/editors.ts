import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { useEffect, useMemo } from "preact/hooks";
import type { Finding, Location, Problem } from "../engine/protocol";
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

export function marksOfProblem(problem: Problem | undefined): Mark[] {
  if (!problem?.location) return marksOf(problem?.findings ?? []);
  return [{ location: problem.location, weight: "critical", message: problem.message }];
}

/** Of a longer type, only the first line is underlined, so that marks inside it can be seen. */
const UNDERLINED_LINES = 4;
const LEVELS = { bad: "error", warn: "warning", good: "info", plain: "info" } as const;

/** The editors of one view, by the file names that the core knows their texts under. */
export class Editors {
  readonly views = new Map<string, EditorView>();
  isStale = true;
  /** Counts changes to any of the texts. */
  edits = 0;
  /** Asks for an editor of a text that has none at the moment, as in a folder. */
  onWanted: ((file: string) => void) | null = null;
  private marks: Mark[] = [];
  private whenAdded: (() => void) | null = null;

  edited(): void {
    this.isStale = true;
    this.edits++;
  }

  add(file: string, view: EditorView): void {
    this.views.set(file, view);
    if (!this.isStale) this.mark(this.marks);
    const waiting = this.whenAdded;
    this.whenAdded = null;
    waiting?.();
  }

  mark(marks: Mark[]): void {
    this.marks = marks;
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
    this.withView(location.file, (view) => {
      view.dom.closest("details")?.setAttribute("open", "");
      const { from, to } = rangesIn(view.state.doc)(location);
      view.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "nearest", yMargin: 60, xMargin: 80 }),
      });
      if (takesFocus) view.focus();
    });
  }

  focus(file: string): void {
    this.withView(file, (view) => view.focus());
  }

  private withView(file: string, use: (view: EditorView) => void): void {
    const useIfOpen = (): boolean => {
      const view = this.views.get(file);
      if (view) use(view);
      return view !== undefined;
    };
    if (useIfOpen() || !this.onWanted) return;
    this.whenAdded = useIfOpen;
    this.onWanted(file);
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
