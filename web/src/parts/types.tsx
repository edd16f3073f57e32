import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useJob } from "../engine/useJob";
import { Choice } from "./controls";

/** The types to choose from. There are none unless one of the texts has several subjects. */
export function useTypes(references: string, schema: string, other = ""): string[] {
  const request = useMemo(
    () => ({ schemas: [schema, other].filter((text) => text.trim()), references }),
    [references, schema, other],
  );
  return useJob("types", request).outcome?.answer?.names ?? [];
}

interface Props {
  label?: string;
  names: string[];
  value: string;
  /** The label and the help of choosing none. Without it, that stands for the first. */
  none?: readonly [string, string];
  onChange: (name: string) => void;
}

/** A name that is not on offer counts for nothing, here and in the core. */
export function TypeChoice({ label = "Type", names, value, none, onChange }: Props): JSX.Element | null {
  if (names.length === 0) return null;
  const types = names.map((name) => [name, [name, "One of the types in this IDL or protocol."] as const]);
  const options = { ...(none && { "": none }), ...Object.fromEntries(types) };
  const shown = names.includes(value) ? value : none ? "" : (names[0] ?? "");
  return <Choice {...{ label, options, onChange }} value={shown} />;
}
