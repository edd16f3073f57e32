import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Editors, marksOf, useEditors } from "../editor/editors";
import { readTexts } from "../editor/files";
import { indented } from "../editor/indent";
import { OptionalPane, Pane } from "../editor/pane";
import type { Piece, Problem } from "../engine/protocol";
import { useJob } from "../engine/useJob";
import { Choice, CopyButton, download, Switch, TextField } from "../parts/controls";
import {
  Answer,
  Card,
  counted,
  NoVerdict,
  Problems,
  Prose,
  sentence,
  Value,
  Verdict,
} from "../parts/display";
import { FRAMINGS, SPELLINGS, STYLES, TASKS } from "../parts/options";
import { fromBase64 } from "../state/base64";
import type { ViewProps } from "../state/inputs";

const FILE_BYTES = 256 << 20;

type Props = ViewProps<"data">;

interface Dropped {
  name: string;
  bytes: Uint8Array;
}

export function ConverterView(props: Props): JSX.Element {
  const [dropped, setDropped] = useState<Dropped | null>(null);
  return props.inputs.task === "encode" ? (
    <Encode {...props} />
  ) : (
    <Decode {...props} {...{ dropped, setDropped }} />
  );
}

function lackOf({ spelling, data, writer }: Props["inputs"], file: Dropped | null): string | false {
  if (spelling === "file") return !file && "A link does not hold a dropped file. Drop it on the bytes.";
  // Some types take no bytes at all.
  return !data.trim() && !writer.trim() && "Drop a container file, or paste bytes and their writer's schema.";
}

function useProblemMarks(problem: Problem | undefined, isStale: boolean): Editors {
  return useEditors(
    useMemo(() => marksOf(problem?.findings ?? []), [problem]),
    isStale,
  );
}

function Settings({ inputs, update, children }: Props & { children: ComponentChildren }): JSX.Element {
  return (
    <div class="fields">
      <Choice label="Convert" value={inputs.task} options={TASKS} onChange={(task) => update({ task })} />
      <Choice label="JSON" value={inputs.style} options={STYLES} onChange={(style) => update({ style })} />
      {children}
    </div>
  );
}

function WriterPane({ inputs, update, editors }: Props & { editors: Editors }): JSX.Element {
  return (
    <Pane
      file="writer"
      label="Writer schema"
      hint="The schema that the data is written with. A container file has its own."
      editors={editors}
      value={inputs.writer}
      onChange={(writer) => update({ writer })}
    />
  );
}

function Decode(
  props: Props & { dropped: Dropped | null; setDropped: (file: Dropped) => void },
): JSX.Element {
  const { inputs, update, dropped, setDropped } = props;
  const file = inputs.spelling === "file" ? dropped : null;
  const { outcome, isStale } = useJob(
    "decode",
    useMemo(() => ({ ...inputs, file: file?.bytes ?? null }), [inputs, file]),
    lackOf(inputs, file),
  );
  const { answer, problem } = outcome ?? {};
  const editors = useProblemMarks(problem, isStale);
  const takeFile = async (taken: File): Promise<void> => {
    if (/\.(txt|hex|b64|base64)$/i.test(taken.name)) {
      const data = await readTexts([taken]);
      const isBase64 = taken.name.endsWith("64") || /[^\s\da-fx,:\\]/i.test(data);
      return update({ data, spelling: isBase64 ? "base64" : "hex" });
    }
    if (taken.size > FILE_BYTES)
      throw new Error("That is past the page's limit of 256 MiB. The command streams a file of any size.");
    setDropped({ name: taken.name, bytes: new Uint8Array(await taken.arrayBuffer()) });
    update({ spelling: "file", data: "", framing: "auto" });
  };
  const records = useMemo(() => counted((answer?.json.split("\n").length ?? 1) - 1, "record"), [answer]);
  const shownJson = useMemo(() => indented(answer?.json.trimEnd() ?? ""), [answer]);
  const spellings =
    inputs.spelling === "file"
      ? { ...SPELLINGS, file: ["File", file?.name ?? "Drop the file again."] as const }
      : SPELLINGS;
  return (
    <>
      <Verdict isStale={isStale}>
        {!answer && <NoVerdict problem={problem} />}
        {answer && (
          <Answer
            tone={answer.fault ? "bad" : answer.warnings.length > 0 ? "warn" : "good"}
            label="Data"
            title={answer.fault ? "Does not decode" : `Decoded ${answer.isCut ? "the first " : ""}${records}`}
          >
            <Prose
              text={
                answer.fault
                  ? sentence(answer.fault)
                  : answer.isCut
                    ? "The page stops at 4 MiB of JSON; `avrovet decode` streams it all"
                    : [...answer.warnings, `Framing: ${FRAMINGS[answer.framing ?? ""]?.[0]}`].join(". ")
              }
            />
            .
          </Answer>
        )}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <Settings {...props}>
            <Choice
              label="Bytes as"
              value={inputs.spelling}
              options={spellings}
              onChange={(spelling) => update({ spelling })}
            />
            <Choice
              label="Framing"
              value={inputs.framing}
              options={FRAMINGS}
              onChange={(framing) => update({ framing })}
            />
          </Settings>
          <Pane
            file="data"
            label="Bytes"
            isPlain
            hint={
              problem?.input === "data" && inputs.spelling === "hex"
                ? "If this is base64, choose that under “Bytes as”."
                : ""
            }
            status={file ? `${file.name}, ${counted(file.bytes.length, "byte")}` : ""}
            placeholder="Paste hex or base64, or drop a container file or a message."
            tools={
              <Switch
                label="Several messages"
                isOn={inputs.sequence}
                onChange={(sequence) => update({ sequence })}
              />
            }
            editors={editors}
            value={inputs.data}
            onChange={(data) =>
              update({ data, spelling: inputs.spelling === "file" ? "hex" : inputs.spelling })
            }
            onFile={takeFile}
          />
          <WriterPane {...props} editors={editors} />
          <OptionalPane
            file="reader"
            label="Reader schema"
            hint="Shows what a consumer with this schema gets."
            editors={editors}
            value={inputs.reader}
            onChange={(reader) => update({ reader })}
          />
        </div>
        <div class="stack results" aria-busy={isStale}>
          {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
          {answer?.json && (
            <Pane
              file="output"
              label="Decoded JSON"
              isReadOnly
              tools={<CopyButton text={answer.json} what="JSON" />}
              editors={editors}
              value={shownJson}
            />
          )}
          {answer && answer.pieces.length > 0 && <Layout pieces={answer.pieces} />}
          {answer?.containerSchema && (
            <Card title="The container's schema">
              <Value label="Schema" text={answer.containerSchema} />
            </Card>
          )}
        </div>
      </div>
    </>
  );
}

function Layout({ pieces }: { pieces: Piece[] }): JSX.Element {
  const spaced = (hex: string): string =>
    hex.slice(0, 48).replace(/..(?!$)/g, "$& ") + (hex.length > 48 ? " …" : "");
  return (
    <Card title="Which bytes are which field">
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
                <samp>{path}</samp>
              </td>
              <td>
                <Prose text={meaning} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Encode(props: Props): JSX.Element {
  const { inputs, update } = props;
  const { outcome, isStale } = useJob(
    "encode",
    inputs,
    !inputs.writer.trim() && "Paste or drop the writer's schema.",
  );
  const { answer, problem } = outcome ?? {};
  const editors = useProblemMarks(problem, isStale);
  const { auto: _, ...framings } = FRAMINGS;
  return (
    <>
      <Verdict isStale={isStale}>
        {answer && <Answer tone="good" label="Data" title={`Encoded ${counted(answer.records, "record")}`} />}
        {problem?.input === "json" && (
          <Answer tone="bad" label="Data" title="Does not fit the schema">
            <Prose text={sentence(problem.message)} />
          </Answer>
        )}
        {!answer && problem?.input !== "json" && <NoVerdict problem={problem} />}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <Settings {...props}>
            <Choice
              label="Framing"
              value={inputs.framing === "auto" ? "bare" : inputs.framing}
              options={framings}
              onChange={(framing) => update({ framing })}
            />
            {inputs.framing === "confluent" && (
              <TextField
                label="Schema id"
                value={inputs.schemaId}
                help="The registry's number or GUID."
                onChange={(schemaId) => update({ schemaId })}
              />
            )}
          </Settings>
          <Pane
            file="json"
            label="JSON values"
            hint="Each value starts on a line of its own."
            editors={editors}
            value={inputs.json}
            onChange={(json) => update({ json })}
          />
          <WriterPane {...props} editors={editors} />
        </div>
        <div class="stack results" aria-busy={isStale}>
          {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
          {answer && (
            <Card
              title="Encoded bytes"
              tools={
                <button
                  type="button"
                  class="small"
                  onClick={() =>
                    download(
                      inputs.framing === "container" ? "data.avro" : "data.bin",
                      new Blob(answer.base64.split("\n").map(fromBase64)),
                    )
                  }
                >
                  Save as a file
                </button>
              }
            >
              <Value label="Hex" text={answer.hex} />
              <Value label="Base64" text={answer.base64} />
            </Card>
          )}
        </div>
      </div>
    </>
  );
}
