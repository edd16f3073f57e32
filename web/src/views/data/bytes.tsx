import type { JSX } from "preact";
import type { Take } from "../../editor/drop";
import type { Editors } from "../../editor/editors";
import { hasFolder, readTexts } from "../../editor/files";
import { Pane } from "../../editor/pane";
import { Switch } from "../../parts/controls";
import { counted } from "../../parts/display";
import { BLANK, type ViewProps } from "../../state/inputs";

const FILE_BYTES = 256 << 20;

/** Takes a container, a message, or a text file of hex or base64. */
export function bytesTaker({ replace }: ViewProps<"data">): Take {
  return async (given) => {
    const file = await given.files[0]?.open();
    if (!file || hasFolder(given) || given.files.length > 1)
      throw new Error("This takes one file at a time.");
    const action = { label: `Loaded ${file.name}`, kind: "own" } as const;
    if (/\.(txt|hex|b64|base64)$/i.test(file.name)) {
      const data = (await readTexts(given))[0]?.text ?? "";
      const isBase64 = file.name.endsWith("64") || /[^\s\da-fx,:\\]/i.test(data);
      return replace({ task: "decode", data, file: null, spelling: isBase64 ? "base64" : "hex" }, action);
    }
    if (file.size > FILE_BYTES)
      throw new Error("That is past the page's limit of 256 MiB. The command streams a file of any size.");
    const dropped = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    replace({ task: "decode", data: "", file: dropped, spelling: "file", framing: "auto" }, action);
  };
}

export function BytesPane(props: ViewProps<"data"> & { editors: Editors; isAtFault: boolean }): JSX.Element {
  const { inputs, isLent, update, replace, editors, isAtFault } = props;
  const isFile = inputs.spelling === "file";
  const inPlaceOfFile = (data: string): void =>
    replace({ data, file: null, spelling: "hex" }, { label: "Removed the file", kind: "edit" });
  const type = isFile ? inPlaceOfFile : (data: string): void => update({ data });
  // What the page has set for its own bytes says nothing about these.
  const paste = (data: string): void => {
    const set = (["framing", "sequence"] as const).filter(
      (key) => isLent(key) && inputs[key] !== BLANK.data[key],
    );
    if (set.length > 0) {
      const blank = Object.fromEntries(set.map((key) => [key, BLANK.data[key]]));
      replace(
        { data, ...blank },
        { label: "Took your bytes, and cleared the earlier framing", kind: "edit" },
      );
    }
    type(data);
  };
  return (
    <Pane
      file="data"
      label="Bytes"
      isPlain
      hint={isAtFault && inputs.spelling === "hex" ? "If this is base64, choose that under “Bytes as”." : ""}
      status={
        isFile && inputs.file ? `${inputs.file.name}, ${counted(inputs.file.bytes.length, "byte")}` : ""
      }
      placeholder={
        inputs.file
          ? "The file stands in place of typed bytes."
          : "Paste hex or base64, or drop a container file or a message."
      }
      tools={
        <>
          <Switch
            label="Several messages"
            isOn={inputs.sequence}
            onChange={(sequence) => update({ sequence })}
          />
          {isFile && (
            <button type="button" class="small" onClick={() => inPlaceOfFile("")}>
              Remove the file
            </button>
          )}
        </>
      }
      value={isFile ? "" : inputs.data}
      onChange={type}
      onPaste={paste}
      take={bytesTaker(props)}
      editors={editors}
    />
  );
}
