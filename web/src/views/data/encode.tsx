import type { JSX } from "preact";
import type { EncodeAnswer, EncodeRequest, Problem } from "../../engine/protocol";
import { download } from "../../parts/controls";
import { Answer, Card, counted, NoVerdict, Prose, sentence, Value } from "../../parts/display";
import { fromBase64 } from "../../state/base64";
import type { Inputs } from "../../state/inputs";

export function encodeRequest(inputs: Inputs["data"]): EncodeRequest {
  const { json, writer, framing, schemaId, style, references, typeName } = inputs;
  return { json, writer, framing, schemaId, style, context: { references, typeName } };
}

export function EncodeAnswers({
  answer,
  problem,
}: {
  answer: EncodeAnswer | undefined;
  problem: Problem | undefined;
}): JSX.Element {
  if (answer)
    return <Answer tone="good" label="Data" title={`Encoded ${counted(answer.records, "record")}`} />;
  if (problem?.input !== "json") return <NoVerdict problem={problem} />;
  return (
    <Answer tone="bad" label="Data" title="Does not fit the schema">
      <Prose text={sentence(problem.message)} />
    </Answer>
  );
}

export function Encoded({ answer, framing }: { answer: EncodeAnswer; framing: string }): JSX.Element {
  const save = (): void =>
    download(
      framing === "container" ? "data.avro" : "data.bin",
      new Blob(answer.base64.split("\n").map(fromBase64)),
    );
  return (
    <Card
      title="Encoded bytes"
      tools={
        <button type="button" class="small" onClick={save}>
          Save as a file
        </button>
      }
    >
      <Value label="Hex" text={answer.hex} />
      <Value label="Base64" text={answer.base64} />
    </Card>
  );
}
