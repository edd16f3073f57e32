import type { JSX } from "preact";
import type { EncodeAnswer, EncodeRequest, Problem } from "../../engine/protocol";
import { SaveButton } from "../../parts/controls";
import { Answer, Basis, Card, counted, NoVerdict, Prose, sentence, Value } from "../../parts/display";
import { FRAMINGS, hasSchemaId } from "../../parts/options";
import { fromBase64 } from "../../state/base64";
import type { Inputs } from "../../state/inputs";

export function encodeRequest(inputs: Inputs["data"]): EncodeRequest {
  const { json, writer: text, framing, schemaId, style, references, typeName } = inputs;
  return { json, writer: { text, references, typeName }, framing, schemaId, style };
}

interface AnswersProps {
  answer: EncodeAnswer | undefined;
  problem: Problem | undefined;
  inputs: Inputs["data"];
  /** The type of IDL or a protocol that the values are of. */
  type: string | undefined;
}

export function EncodeAnswers({ answer, problem, inputs, type }: AnswersProps): JSX.Element {
  const framing = inputs.framing === "auto" ? "bare" : inputs.framing;
  if (answer?.records === 0 && framing !== "container")
    return (
      <Answer tone="plain" label="Verdict" title="Waiting for input">
        Paste JSON values, or make a sample.
      </Answer>
    );
  if (answer)
    return (
      <Answer tone="good" label="Data" title={`Encoded ${counted(answer.records, "record")}`}>
        <Basis
          items={[
            `the framing “${FRAMINGS[framing]?.[0]}”`,
            hasSchemaId(framing) && `the schema id ${inputs.schemaId}`,
            type !== undefined && `the type ${type}`,
            inputs.references.trim() !== "" && "the referenced schemas",
          ]}
        />
      </Answer>
    );
  if (problem?.input !== "json") return <NoVerdict problem={problem} />;
  return (
    <Answer tone="bad" label="Data" title="Does not fit the schema">
      {problem.message.split("\n").map((fault) => (
        <p key={fault}>
          <Prose text={sentence(fault)} />
        </p>
      ))}
    </Answer>
  );
}

export function Encoded({ answer, framing }: { answer: EncodeAnswer; framing: string }): JSX.Element {
  const save = answer.canBeJoined && (
    <SaveButton
      name={framing === "container" ? "data.avro" : "data.bin"}
      content={() => new Blob(answer.base64.split("\n").map(fromBase64))}
    >
      Save as a file
    </SaveButton>
  );
  return (
    <Card title="Encoded bytes" tools={save}>
      <Value label="Hex" text={answer.hex} />
      <Value label="Base64" text={answer.base64} />
    </Card>
  );
}
