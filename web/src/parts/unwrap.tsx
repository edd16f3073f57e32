import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { indented } from "../editor/indent";
import { useJob } from "../engine/useJob";
import type { Action } from "../state/inputs";
import { once } from "./controls";
import { listed } from "./display";

interface Props {
  /** By the names that findings have for them. It must stay the same object while they do. */
  texts: Record<string, string>;
  replace: (texts: Record<string, string>, action: Action) => void;
}

/** Offers to take the schemas out of a registry's responses. It is meant for a view whose input has a fault. */
export function Unwrap({ texts, replace }: Props): JSX.Element | null {
  const { outcome, isStale } = useJob(
    "unwrap",
    useMemo(() => ({ texts }), [texts]),
  );
  const plain = Object.entries(outcome?.answer?.texts ?? {});
  if (plain.length === 0) return null;
  const unwrap = (): void => {
    const spread = plain.map(([name, text]) => [
      name,
      text.trim().includes("\n") ? text : indented(text, 80),
    ]);
    if (!isStale) replace(Object.fromEntries(spread), { label: "Unwrapped the schema", kind: "edit" });
  };
  return (
    <p class="notice">
      <span>
        The schema in {listed(plain.slice(0, 5).map(([name]) => name))} is wrapped, as in a registry's
        response.
      </span>
      <button type="button" class="primary small" onClick={once(unwrap)}>
        Unwrap the schema
      </button>
    </p>
  );
}
