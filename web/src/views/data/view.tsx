import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Take } from "../../editor/drop";
import { marksOfProblem, useEditors } from "../../editor/editors";
import { readTexts, SCHEMA_FILE } from "../../editor/files";
import { bound, OptionalPane, Pane } from "../../editor/pane";
import { run } from "../../engine/engine";
import { useJob } from "../../engine/useJob";
import { Choice, TextField } from "../../parts/controls";
import { Problems, Verdict } from "../../parts/display";
import { BYTES_AS, FRAMINGS, hasSchemaId, STYLES, TASKS } from "../../parts/options";
import { ReferencesPane } from "../../parts/references";
import { TypeChoice, useTypes } from "../../parts/types";
import { Unwrap } from "../../parts/unwrap";
import type { ViewProps } from "../../state/inputs";
import { BytesPane, bytesTaker } from "./bytes";
import { DecodeAnswers, Decoded, decodeRequest, lackOfBytes } from "./decode";
import { EncodeAnswers, Encoded, encodeRequest } from "./encode";
import { SampleButtons } from "./sample";

type Props = ViewProps<"data">;

const NOT_NOW = "The other task is on screen.";
const { auto: _, ...ENCODED_FRAMINGS } = FRAMINGS;

/** One form for both tasks, so that changing the task keeps the keyboard's focus and the writer's editor. */
export function ConverterView(props: Props): JSX.Element {
  const { inputs, update, replace } = props;
  const { writer, reader, references } = inputs;
  const isEncoding = inputs.task === "encode";
  const request = useMemo(() => decodeRequest(inputs), [inputs]);
  const toEncode = useMemo(() => encodeRequest(inputs), [inputs]);
  const decoding = useJob("decode", request, isEncoding ? NOT_NOW : lackOfBytes(inputs));
  const encoding = useJob(
    "encode",
    toEncode,
    isEncoding ? !writer.trim() && "Paste or drop the writer's schema." : NOT_NOW,
  );
  const { outcome, isStale } = isEncoding ? encoding : decoding;
  const problem = outcome?.problem?.message === NOT_NOW ? undefined : outcome?.problem;
  const editors = useEditors(
    useMemo(() => marksOfProblem(problem), [problem]),
    isStale,
  );
  const decoded = isEncoding ? undefined : decoding.outcome?.answer;
  const encoded = isEncoding ? encoding.outcome?.answer : undefined;
  const writerTypes = useTypes(references, writer);
  const readerTypes = useTypes(references, reader);
  const type = writerTypes.includes(inputs.typeName) ? inputs.typeName : writerTypes[0];
  const texts = useMemo(
    () => ({ writer, references, ...(!isEncoding && { reader }) }),
    [writer, reader, references, isEncoding],
  );

  return (
    <>
      <Verdict isStale={isStale}>
        {isEncoding ? (
          <EncodeAnswers answer={encoded} {...{ problem, inputs, type }} />
        ) : (
          <DecodeAnswers answer={decoded} {...{ problem, inputs }} />
        )}
      </Verdict>
      <div class="columns">
        <div class="stack">
          <Settings {...props} />
          {isEncoding && (
            <Pane
              {...bound(props, "json")}
              onPaste={(json) => update({ json })}
              label="JSON values"
              hint="Each value starts on a line of its own, or all are in one array."
              editors={editors}
            />
          )}
          {!isEncoding && <BytesPane {...props} editors={editors} isAtFault={problem?.input === "data"} />}
          <Pane
            {...bound(props, "writer")}
            label="Writer schema"
            status={decoded?.containerSchema && writer.trim() ? "not used for a container" : ""}
            hint="The schema that the data is written with. A container file has its own."
            tools={<SampleButtons {...props} containerSchema={decoded?.containerSchema} />}
            takeStray={strayTaker(props)}
            editors={editors}
          />
          <TypeChoice
            names={writerTypes}
            value={inputs.typeName}
            onChange={(typeName) => update({ typeName })}
          />
          {!isEncoding && (
            <>
              <OptionalPane
                {...bound(props, "reader")}
                label="Reader schema"
                hint="Shows what a consumer with this schema gets."
                editors={editors}
              />
              <TypeChoice
                label="Reader's type"
                names={readerTypes}
                value={inputs.readerTypeName}
                none={["The writer's", "The type that has the name of the writer's."]}
                onChange={(readerTypeName) => update({ readerTypeName })}
              />
            </>
          )}
          <ReferencesPane {...bound(props, "references")} editors={editors} />
        </div>
        <div class="stack results" aria-busy={isStale}>
          {problem && <Unwrap {...{ texts, replace }} />}
          {problem && <Problems problem={problem} select={(location) => editors.select(location)} />}
          {decoded && <Decoded answer={decoded} {...{ request, editors }} />}
          {encoded?.hex && <Encoded answer={encoded} framing={inputs.framing} />}
        </div>
      </div>
    </>
  );
}

function Settings(props: Props): JSX.Element {
  const { inputs, update } = props;
  const isEncoding = inputs.task === "encode";
  return (
    <div class="fields">
      <Choice
        label="Convert"
        value={inputs.task}
        options={TASKS}
        onChange={(task) => changeTask(props, task)}
      />
      <Choice label="JSON" value={inputs.style} options={STYLES} onChange={(style) => update({ style })} />
      {!isEncoding && inputs.spelling !== "file" && (
        <Choice
          label="Bytes as"
          value={inputs.spelling}
          options={BYTES_AS}
          onChange={(spelling) => update({ spelling })}
        />
      )}
      <Choice
        label="Framing"
        value={isEncoding && inputs.framing === "auto" ? "bare" : inputs.framing}
        options={isEncoding ? ENCODED_FRAMINGS : FRAMINGS}
        onChange={(framing) => update({ framing })}
      />
      {isEncoding && hasSchemaId(inputs.framing) && (
        <TextField
          label="Schema id"
          value={inputs.schemaId}
          help="The registry's number or GUID."
          onChange={(schemaId) => update({ schemaId })}
        />
      )}
    </div>
  );
}

/** A schema file is the writer's, and any other file is data. */
function strayTaker(props: Props): Take {
  return async (given) => {
    if (given.files.length !== 1 || !SCHEMA_FILE.test(given.files[0]?.path ?? ""))
      return bytesTaker(props)(given);
    const [file] = await readTexts(given);
    props.replace({ writer: file?.text ?? "" }, { label: `Loaded ${file?.path}`, kind: "own" });
  };
}

/** Going from encoding to decoding takes the encoded bytes along. */
async function changeTask({ inputs, update, replace }: Props, task: string): Promise<void> {
  const hasValues = task === "decode" && inputs.json.trim() !== "" && inputs.writer.trim() !== "";
  const answer = hasValues ? (await run("encode", encodeRequest(inputs)))?.answer : undefined;
  if (!answer || answer.records === 0) return update({ task });
  const bytes = { data: answer.hex, spelling: "hex", file: null };
  const framing = inputs.framing === "auto" && { framing: "bare" };
  const sequence = answer.records > 1 && inputs.framing !== "container";
  const action = { label: "Put the encoded bytes in place of the earlier ones", kind: "lent" } as const;
  replace({ task, sequence, ...bytes, ...framing }, action);
}
