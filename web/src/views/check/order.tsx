import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { documentsIn, fileOf, joined } from "../../editor/documents";

interface Props {
  history: string;
  /** The registry's, if the versions have them. */
  numbers: string[] | null | undefined;
  onChange: (history: string) => void;
}

/** The files of a history, in the order that decides which is the newest. */
export function VersionOrder({ history, numbers, onChange }: Props): JSX.Element | null {
  const documents = useMemo(() => (history.includes("// file: ") ? documentsIn(history) : []), [history]);
  if (documents.length < 2) return null;
  if (numbers)
    return (
      <p class="hint foot">In the order of the registry's numbers: {numbers.slice(0, 50).join(", ")}.</p>
    );
  const move = (from: number, to: number): void => {
    if (to >= 0 && to < documents.length)
      onChange(joined(documents.toSpliced(from, 1).toSpliced(to, 0, documents[from] ?? "")));
  };
  return (
    <ol class="order scroll" aria-label="Order of the versions">
      {documents.map((document, position) => {
        const name = fileOf(document) ?? `Pasted schema ${position + 1}`;
        const isNewest = position === documents.length - 1;
        return (
          <li key={name} class="row">
            <samp>
              {position + 1}. {name}
            </samp>
            <span class="hint">{position === 0 ? "oldest" : isNewest && "newest"}</span>
            <button
              type="button"
              class="small end"
              aria-disabled={position === 0}
              aria-label={`Move ${name} earlier`}
              onClick={() => move(position, position - 1)}
            >
              ↑ Earlier
            </button>
            <button
              type="button"
              class="small"
              aria-disabled={isNewest}
              aria-label={`Move ${name} later`}
              onClick={() => move(position, position + 1)}
            >
              ↓ Later
            </button>
          </li>
        );
      })}
    </ol>
  );
}
