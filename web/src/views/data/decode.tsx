import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Editors } from "../../editor/editors";
import { indented } from "../../editor/indent";
import { Pane } from "../../editor/pane";
import { run } from "../../engine/engine";
import type { DecodeAnswer, Harm, Piece, Problem, Requests } from "../../engine/protocol";
import { CopyButton, SaveButton } from "../../parts/controls";
import {
  Answer,
  Card,
  counted,
  listed,
  NoVerdict,
  Path,
  Prose,
  sentence,
  type Tone,
  Value,
} from "../../parts/display";
import { FRAMINGS } from "../../parts/options";
import type { Inputs } from "../../state/inputs";

export function decodeRequest(inputs: Inputs["data"]): Requests["decode"] {
  const { data, spelling, framing, style, sequence, references } = inputs;
  const writer = { text: inputs.writer, references, typeName: inputs.typeName };
  const reader = { text: inputs.reader, references, typeName: inputs.readerTypeName };
  return { data, spelling, writer, reader, framing, style, sequence, file: inputs.file?.bytes ?? null };
}

export function lackOfBytes({ spelling, data, writer, file }: Inputs["data"]): string | false {
  if (spelling === "file") return !file && "A link does not hold a dropped file. Drop it on the bytes.";
  return !data.trim() && !writer.trim() && "Drop a container file, or paste bytes and their writer's schema.";
}

interface Outcome {
  tone: Tone;
  title: string;
  text: string;
}

function outcomeOf({ fault, isCut, records, warnings, framing, schemaIds }: DecodeAnswer): Outcome {
  const decoded = counted(records, "record");
  if (fault) {
    const before = records > 0 ? `. The ${decoded} before that can be read below` : "";
    return { tone: "bad", title: "Does not decode", text: sentence(fault) + before };
  }
  if (isCut) {
    const text =
      "The page stops at 256 MiB of JSON, so the rest is not checked. `avrovet decode` streams it all";
    return { tone: "warn", title: `Decoded the first ${decoded}`, text };
  }
  const ids =
    schemaIds.length > 0
      ? `, with the schema ${schemaIds.length > 1 ? "ids" : "id"} ${schemaIds.slice(0, 20).join(", ")}`
      : "";
  const doubts =
    schemaIds.length > 1
      ? [...warnings, "The messages name different schemas, but all were read with the one writer schema"]
      : warnings;
  const text = [...doubts.map(sentence), `Framing: ${FRAMINGS[framing ?? ""]?.[0]}${ids}`].join(". ");
  if (doubts.length > 0) return { tone: "warn", title: `Decoded ${decoded}, with a warning`, text };
  return { tone: "good", title: `Decoded ${decoded}`, text };
}

function harmOf({ records, unreadable, misread, causes }: Harm, fault: string | null): Outcome {
  const share = (harmed: number): string =>
    records === 1 ? "this record" : `${harmed.toLocaleString("en")} of ${counted(records, "record")}`;
  const title =
    unreadable > 0 ? `A consumer throws on ${share(unreadable)}` : `A consumer misreads ${share(misread)}`;
  const text = [...(fault ? [fault] : []), ...causes.slice(0, 3)].map(sentence).join(". ");
  return { tone: "bad", title, text };
}

/** Every input that the result rests on. */
function basisOf({ containerSchema, writerType }: DecodeAnswer, inputs: Inputs["data"]): string {
  const writer = containerSchema ? "the container's own schema" : "the writer schema";
  const how = [
    `with ${writer}${writerType ? ` ${writerType}` : ""}`,
    inputs.reader.trim() && "read through the reader schema",
    inputs.references.trim() && "with the referenced schemas",
    inputs.framing !== "auto" && `with the framing set to “${FRAMINGS[inputs.framing]?.[0]}”`,
    inputs.sequence && !containerSchema && "as several messages",
  ];
  return `Taken ${listed(how.filter((part): part is string => Boolean(part)))}.`;
}

interface AnswersProps {
  answer: DecodeAnswer | undefined;
  problem: Problem | undefined;
  inputs: Inputs["data"];
}

export function DecodeAnswers({ answer, problem, inputs }: AnswersProps): JSX.Element {
  if (!answer) return <NoVerdict problem={problem} />;
  // Only some types take no bytes at all.
  if (answer.fault && !inputs.data.trim() && !inputs.file)
    return (
      <Answer tone="plain" label="Verdict" title="Waiting for input">
        Paste the bytes of a message, or drop a file.
      </Answer>
    );
  const { tone, title, text } = answer.harm ? harmOf(answer.harm, answer.fault) : outcomeOf(answer);
  return (
    <Answer tone={tone} label="Data" title={title}>
      {text && <Prose text={`${text}.`} />}
      {(answer.containerSchema || inputs.writer.trim()) && (
        <span class="basis">{basisOf(answer, inputs)}</span>
      )}
    </Answer>
  );
}

interface DecodedProps {
  answer: DecodeAnswer;
  request: Requests["decode"];
  editors: Editors;
}

export function Decoded({ answer, request, editors }: DecodedProps): JSX.Element {
  const { json, records, shown } = answer;
  const shownJson = useMemo(() => indented(json.trimEnd()), [json]);
  const all = async (): Promise<string> => {
    const whole = shown === records ? answer : (await run("decode", { ...request, whole: true }))?.answer;
    if (!whole) throw new Error("the records could not be decoded again");
    return whole.json;
  };
  const part = shown === 0 ? "the start of the first record" : `the first ${shown.toLocaleString("en")}`;
  const isPart = answer.isCut || answer.fault !== null;
  const which = isPart ? `the first ${records.toLocaleString("en")}` : records === 1 ? "it" : "all";
  const tools = (
    <>
      <CopyButton text={all} what="JSON" />
      <SaveButton name={isPart ? "first-records.jsonl" : "records.jsonl"} content={all}>
        Save {which}
      </SaveButton>
    </>
  );
  return (
    <>
      {json && (
        <Pane
          file="output"
          label="Decoded JSON"
          hint={request.reader.text.trim() && "As a consumer with the reader schema gets it."}
          isReadOnly
          status={shown < records ? `${counted(records, "record")}; showing ${part}` : ""}
          value={shownJson}
          {...{ tools, editors }}
        />
      )}
      {answer.pieces.length > 0 && <Layout pieces={answer.pieces} />}
      {answer.containerSchema && (
        <Card title="The container's schema">
          <Value label="Schema" text={answer.containerSchema} />
        </Card>
      )}
    </>
  );
}

function Layout({ pieces }: { pieces: Piece[] }): JSX.Element {
  const spaced = (hex: string): string =>
    hex.slice(0, 48).replace(/..(?!$)/g, "$& ") + (hex.length > 48 ? " …" : "");
  return (
    <Card title="Which bytes are which field">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="sideways" tabIndex={0}>
        <table class="layout">
          <thead>
            <tr>
              {["Offset", "Bytes", "Field", "As written"].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {pieces.map(({ start, hex, path, meaning }) => (
              <tr key={`${start}${path}${meaning}`}>
                <td>{start}</td>
                <td>
                  <samp>{spaced(hex)}</samp>
                </td>
                <td>
                  <samp>
                    <Path path={path} />
                  </samp>
                </td>
                <td>
                  <Prose text={meaning} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
