import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Subject } from "../engine/protocol";
import { Badge, Card } from "./display";

/** The subject whose details are shown: the one that was chosen, or else the first that fails. */
export function useShownSubject<S extends Subject>(
  subjects: S[] | undefined,
): [S | undefined, (name: string) => void] {
  const [chosen, choose] = useState("");
  const shown =
    subjects?.find(({ subject }) => subject === chosen) ??
    subjects?.find(({ verdict }) => verdict === "blocked" || verdict === "invalid") ??
    subjects?.[0];
  return [shown, choose];
}

interface Props {
  subjects: Subject[];
  shown: Subject;
  choose: (name: string) => void;
}

export function Subjects({ subjects, shown, choose }: Props): JSX.Element | null {
  if (subjects.length < 2) return null;
  return (
    <Card title="Subjects" tools={<span class="hint">Choose one to see its details.</span>}>
      <ul class="files scroll">
        {subjects.map(({ subject, verdict }) => (
          <li key={subject} class="row" aria-current={subject === shown.subject}>
            <Badge word={verdict} />
            <button type="button" class="link" onClick={() => choose(subject)}>
              {subject}
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** A protocol's messages are a subject that no registry holds. */
export function isMessages({ subject }: Subject): boolean {
  return subject.endsWith("#messages");
}

export function parseStatus(subject: Subject | undefined): string {
  if (!subject) return "";
  return subject.fingerprints || isMessages(subject) ? "parsed" : "cannot be parsed";
}
