import type { ComponentChildren, JSX } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { Intakes } from "../state/intake";
import { messageOf, type Picked, picked } from "./files";
import { dropped } from "./folders";

/** Throws an error to show if the files will not do. */
export type Take = (files: Picked) => Promise<void>;

export interface DropProps {
  /** The name under which a refusal is kept. */
  name: string;
  label: string;
  status?: string | undefined;
  tools?: ComponentChildren;
  /** Without it, nothing can be dropped or picked. */
  take?: Take | undefined;
  /** What the buttons offer. */
  pickers: ("file" | "files" | "folder")[];
  /** One box of each view also gets the files that miss every box. */
  takeStray?: Take | undefined;
  foot?: string | undefined;
  children?: ComponentChildren;
}

/** For a view whose boxes take the same kind of file. */
export const refuseStray: Take = async () => {
  throw new Error("That missed every box. Drop it on the one that it is meant for.");
};

/** A titled box that takes dropped and picked files. */
export function DropZone(props: DropProps): JSX.Element {
  const { name, label, status, tools, take, pickers, foot, children } = props;
  const [isTarget, setTarget] = useState(false);
  const { reading, refusal, tell } = useContext(Intakes);
  const ownRefusal = refusal?.pane === name ? refusal.message : null;
  const receive = async (coming: Picked | Promise<Picked>, taker = take): Promise<void> => {
    tell({ reading: name });
    try {
      const files = await coming;
      if (files.folder !== null || files.files.length > 0) await taker?.(files);
      tell({ reading: null });
    } catch (error) {
      tell({ reading: null, refusal: { pane: name, message: messageOf(error) } });
    }
  };
  const box = useRef<HTMLElement>(null);
  useEffect(() => {
    const catchStray = ({ dataTransfer, target }: DragEvent): void => {
      const isStray = !(target instanceof Element && target.closest(".takes-files"));
      if (props.takeStray && box.current?.isConnected && isStray && dataTransfer?.types.includes("Files"))
        receive(dropped(dataTransfer), props.takeStray);
    };
    addEventListener("drop", catchStray);
    return () => removeEventListener("drop", catchStray);
  });
  return (
    <section
      ref={box}
      class={`pane pane-${name}${take ? " takes-files" : ""}${isTarget ? " target" : ""}`}
      aria-label={`${label} pane`}
      onDragOver={({ dataTransfer }) => setTarget(Boolean(take && dataTransfer?.types.includes("Files")))}
      onDragLeave={() => setTarget(false)}
      onDrop={({ dataTransfer }) => {
        setTarget(false);
        if (take && dataTransfer?.types.includes("Files")) receive(dropped(dataTransfer));
      }}
    >
      <div class="card-head">
        <h2>{label}</h2>
        <span class="hint status">{status}</span>
        {tools}
        {take && pickers.map((kind) => <Picker key={kind} {...{ kind, label, receive }} />)}
      </div>
      {children}
      <p class={`hint foot${ownRefusal ? " bad" : ""}`} aria-live="polite">
        {reading === name ? "Reading…" : (ownRefusal ?? foot)}
      </p>
    </section>
  );
}

interface PickerProps {
  kind: DropProps["pickers"][number];
  label: string;
  receive: (files: Picked) => void;
}

function Picker({ kind, label, receive }: PickerProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class="small" onClick={() => input.current?.click()}>
        Open {kind}
        <span class="unseen"> for {label}</span>
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={kind === "files"}
        {...(kind === "folder" && { webkitdirectory: true })}
        onChange={({ currentTarget: input }) => {
          receive(picked([...(input.files ?? [])]));
          input.value = "";
        }}
      />
    </>
  );
}
