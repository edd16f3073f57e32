import type { JSX } from "preact";
import { useContext, useRef } from "preact/hooks";
import { indented } from "../../editor/indent";
import { run } from "../../engine/engine";
import type { ViewProps } from "../../state/inputs";
import { Intakes } from "../../state/intake";

interface Props extends ViewProps<"data"> {
  /** That of the container on screen, which stands in for an empty writer's schema. */
  containerSchema: string | null | undefined;
}

/** Puts records for the writer's schema into the JSON values. Each press gives others. */
export function SampleButtons({ inputs, replace, containerSchema }: Props): JSX.Element {
  const { style, references, typeName } = inputs;
  const hasWriter = inputs.writer.trim() !== "";
  const writer = hasWriter ? inputs.writer : (containerSchema ?? "");
  const seed = useRef(0);
  const { tell } = useContext(Intakes);
  const make = async (cover: boolean): Promise<void> => {
    const request = { writer: { text: writer, references, typeName }, style, cover, seed: seed.current++ };
    const { answer, problem } = (await run("sample", request)) ?? {};
    if (!answer)
      return tell({ refusal: { pane: "writer", message: `There is no sample: ${problem?.message}` } });
    const changes = { task: "encode", ...answer, ...(!hasWriter && { writer: indented(writer, 80) }) };
    replace(changes, { label: "Put a sample in place of the JSON values", kind: "lent" });
  };
  return (
    <>
      <button type="button" class="small" disabled={!writer.trim()} onClick={() => make(false)}>
        Make a sample
      </button>
      <button
        type="button"
        class="small"
        title="A few records that reach every branch and symbol, and the edges of each number"
        disabled={!writer.trim()}
        onClick={() => make(true)}
      >
        Edge cases
      </button>
    </>
  );
}
