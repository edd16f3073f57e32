import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Inputs, SharedView } from "../state/inputs";
import type { Intake } from "../state/intake";
import { isFromDisk, shareLink } from "../state/share";
import { CopyButton } from "./controls";
import { counted } from "./display";

/** Chat and mail programs cut longer links. */
const SAFE_LINK_CHARACTERS = 8000;

interface Props {
  view: SharedView;
  inputs: Inputs[SharedView];
  intake: Intake;
}

/** What shapes the sender's result, and is in no link. */
function leftOut(inputs: Inputs[SharedView]): string | false {
  if ("stored" in inputs && inputs.stored.length > 0)
    return `The link leaves out your ${counted(inputs.stored.length, "file")} of stored data. The receiver is told so, and gets no verdict without them.`;
  const hasFile = "task" in inputs && inputs.task === "decode" && inputs.spelling === "file";
  return hasFile && "A dropped file is not included. The receiver is asked for it.";
}

export function Share({ view, inputs, intake }: Props): JSX.Element {
  const link = useMemo(() => shareLink(view, inputs), [view, inputs]);
  const obstacle =
    intake.refusal || intake.reading
      ? "The files that you dropped last are not among the inputs, so a link would be about other ones."
      : link === null &&
        "These inputs are too large for a link that a browser would open. Send the files instead.";
  const lack = leftOut(inputs);
  return (
    <div class="share">
      {obstacle && <p role="alert">{obstacle}</p>}
      {!obstacle && link && (
        <>
          <input
            aria-label="Share link"
            readOnly
            value={link}
            onFocus={(event) => event.currentTarget.select()}
          />
          <CopyButton text={link} label="Copy link" />
          {lack && <p class="problem">{lack}</p>}
          <p class="hint">
            The link holds the inputs on this screen, so anyone who has it can read them. No server sees them.
            {isFromDisk() && " This page is a file on your disk, so the receiver opens it in their own copy."}
            {link.length > SAFE_LINK_CHARACTERS &&
              ` At ${link.length.toLocaleString("en")} characters, a chat may cut it.`}
          </p>
        </>
      )}
      <input
        class="whole"
        aria-label="Open a link"
        placeholder="To open a link that you were sent, paste it here"
        onInput={({ currentTarget: { value } }) => {
          const address = /#\/\w+\?\S*/.exec(value)?.[0];
          if (address) location.hash = address;
        }}
      />
    </div>
  );
}
