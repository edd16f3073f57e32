import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Subject, SubjectCheck } from "../engine/protocol";
import { Badge, Card } from "./display";

/** The subject whose details are shown: the one that was chosen, or else the first with most to say. */
export function useShownSubject<S extends Subject & Partial<SubjectCheck>>(
  subjects: S[] | undefined,
): [S | undefined, (subject: S) => void] {
  const [chosen, choose] = useState("");
  const shown =
    subjects?.find(({ subject }) => subject === chosen) ??
    subjects?.find(({ verdict }) => verdict === "blocked" || verdict === "invalid") ??
    subjects?.find(({ data }) => data) ??
    subjects?.find(({ status }) => status === "changed") ??
    subjects?.[0];
  return [shown, ({ subject }) => choose(subject)];
}

interface Props<S> {
  subjects: S[];
  shown: S | undefined;
  choose: (subject: S) => void;
  hint?: string;
}

export function Subjects<S extends Subject & Partial<SubjectCheck>>(props: Props<S>): JSX.Element {
  const { subjects, shown, choose, hint = "Choose one to see its details." } = props;
  return (
    <Card title="Subjects" tools={<span class="hint">{hint}</span>}>
      <ul class="files scroll">
        {subjects.map((own) => (
          <li key={`${own.file} ${own.subject}`} class="row" aria-current={own === shown}>
            <Badge word={own.verdict} />
            <button type="button" class="link" onClick={() => choose(own)}>
              {own.subject}
            </button>
            <span class="hint end">{standing(own)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function standing({ status, mode, registry, moved_from: from }: Partial<SubjectCheck>): string {
  const parts = [
    status === "changed" ? `changed, under ${mode}` : status,
    from && `moved from ${from}`,
    status === "changed" && !registry?.accepts && "the registry refuses it",
  ];
  return parts.filter(Boolean).join(", ");
}

/** A protocol's messages are a subject that no registry holds. */
export function isMessages({ subject }: Subject): boolean {
  return subject.endsWith("#messages");
}

export function parseStatus(subject: Subject | undefined): string {
  if (!subject) return "";
  return subject.fingerprints || isMessages(subject) ? "parsed" : "cannot be parsed";
}
