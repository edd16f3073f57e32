import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Take } from "../../editor/drop";
import type { Editors } from "../../editor/editors";
import { readTexts } from "../../editor/files";
import { indented } from "../../editor/indent";
import { Pane } from "../../editor/pane";
import { run } from "../../engine/engine";
import type { DecodeAnswer, Piece, Problem, Requests, Witness } from "../../engine/protocol";
import { CopyButton, download, Switch } from "../../parts/controls";
import {
  Answer,
  Card,
  counted,
  NoVerdict,
  Path,
  Prose,
  sentence,
  type Tone,
  Value,
} from "../../parts/display";
import { FRAMINGS } from "../../parts/options";
import type { Inputs, ViewProps } from "../../state/inputs";

const FILE_BYTES = 256 << 20;

export function decodeRequest(inputs: Inputs["data"]): Requests["decode"] {
  const { data, spelling, writer, reader, framing, style, sequence, references, typeName } = inputs;
  const file = spelling === "file" ? (inputs.file?.bytes ?? null) : null;
  return {
    data,
    spelling,
    writer,
    reader,
    framing,
    style,
    sequence,
    file,
    context: { references, typeName },
  };
}

export function lackOfBytes({ spelling, data, writer, file }: Inputs["data"]): string | false {
  if (spelling === "file") return !file && "A link does not hold a dropped file. Drop it on the bytes.";
  // Some types take no bytes at all.
  return !data.trim() && !writer.trim() && "Drop a container file, or paste bytes and their writer's schema.";
}

export function BytesPane(props: ViewProps<"data"> & { editors: Editors; isAtFault: boolean }): JSX.Element {
  const { inputs, update, replace, editors, isAtFault } = props;
  const isFile = inputs.spelling === "file";
  const take: Take = async (given) => {
    const file = given.files[0]?.file;
    if (!file || given.folder !== null || given.files.length > 1)
      throw new Error("This takes one file at a time.");
    const action = { label: `Loaded ${file.name}`, kind: "load" } as const;
    if (/\.(txt|hex|b64|base64)$/i.test(file.name)) {
      const data = (await readTexts(given))[0]?.text ?? "";
      const isBase64 = file.name.endsWith("64") || /[^\s\da-fx,:\\]/i.test(data);
      update({ spelling: isBase64 ? "base64" : "hex" });
      return replace({ data }, action);
    }
    if (file.size > FILE_BYTES)
      throw new Error("That is past the page's limit of 256 MiB. The command streams a file of any size.");
    const bytes = new Uint8Array(await file.arrayBuffer());
    update({ file: { name: file.name, bytes }, spelling: "file", framing: "auto" });
  };
  // What was typed is kept while a file stands in its place, and typing anew replaces it.
  const type = (data: string): void =>
    isFile
      ? replace(
          { data, spelling: "hex" },
          { label: "Replaced the bytes that were typed earlier", kind: "load" },
        )
      : update({ data });
  return (
    <Pane
      file="data"
      label="Bytes"
      isPlain
      hint={isAtFault && inputs.spelling === "hex" ? "If this is base64, choose that under “Bytes as”." : ""}
      status={
        isFile && inputs.file ? `${inputs.file.name}, ${counted(inputs.file.bytes.length, "byte")}` : ""
      }
      placeholder="Paste hex or base64, or drop a container file or a message."
      tools={
        <Switch
          label="Several messages"
          isOn={inputs.sequence}
          onChange={(sequence) => update({ sequence })}
        />
      }
      value={isFile ? "" : inputs.data}
      onChange={type}
      {...{ editors, take }}
    />
  );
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

function claimOf({ outcome, summary, other_failure: other }: Witness): Outcome {
  const title = outcome === "fails" ? "A consumer throws on this record" : "A consumer misreads this record";
  const caveat = other
    ? ". Any record with this break also has another one, and a consumer throws for that one as long as it is there"
    : "";
  return { tone: "bad", title, text: summary + caveat };
}

interface AnswersProps {
  answer: DecodeAnswer | undefined;
  problem: Problem | undefined;
  witness: Witness | null;
}

export function DecodeAnswers({ answer, problem, witness }: AnswersProps): JSX.Element {
  if (!answer) return <NoVerdict problem={problem} />;
  const { tone, title, text } = witness ? claimOf(witness) : outcomeOf(answer);
  return (
    <Answer tone={tone} label={witness ? "Witness" : "Data"} title={title}>
      <Prose text={text} />.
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
  const tools = (
    <>
      <CopyButton text={all} what="JSON" />
      <button type="button" class="small" onClick={async () => download("records.jsonl", await all())}>
        Save {records === 1 ? "it" : "all"}
      </button>
    </>
  );
  return (
    <>
      {json && (
        <Pane
          file="output"
          label="Decoded JSON"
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
