// All that a person can enter.

import type { Content } from "../engine/protocol";
import { USUAL_READERS } from "../parts/options";

/** Share links carry these keys, so none may be renamed or change its meaning. */
export const SHARED = {
  check: {
    subject: "orders-value",
    history: "",
    proposal: "",
    typeName: "",
    references: "",
    released: "",
    arrays: "auto",
    mode: "auto",
    aliases: "reader",
    logicalTypes: "strict",
    target: "portable",
    readers: USUAL_READERS,
    /** The named consumers, as JSON. */
    consumers: "",
    renames: "",
    advisory: false,
    limit: 500,
    /** How many files of stored data the sender of a link had, which a link does not hold. */
    absentData: 0,
  },
  diff: { old: "", new: "", typeName: "", references: "" },
  validate: { schema: "", references: "", target: "portable", readers: USUAL_READERS },
  data: {
    task: "decode",
    data: "",
    spelling: "hex",
    json: "",
    writer: "",
    reader: "",
    references: "",
    typeName: "",
    readerTypeName: "",
    framing: "auto",
    schemaId: "1",
    style: "plain",
    sequence: false,
  },
};

export interface DataFile {
  name: string;
  bytes: Uint8Array;
}

export interface TextFile {
  path: string;
  text: string;
}

/** A file of a folder is read only once the core asks for it. */
export interface FolderFile {
  path: string;
  content?: Content;
  open?: () => Promise<File>;
}

export interface Folder {
  name: string;
  files: FolderFile[];
  /** The folders in it that the page does not look into. */
  skipped: string[];
}

/** A file of stored data, which stays on the disk. */
export interface Stored {
  name: string;
  /** Its path in the folder that was dropped. */
  inFolder: string | null;
  file: File;
}

type Shared = typeof SHARED;
export type SharedView = keyof Shared;

export interface Inputs extends Shared {
  check: Shared["check"] & { stored: Stored[]; showsValues: boolean };
  data: Shared["data"] & { file: DataFile | null };
  folder: { current: Folder | null; old: Folder | null; mode: string; target: string };
}

export const BLANK: Inputs = {
  ...SHARED,
  check: { ...SHARED.check, stored: [], showsValues: false },
  data: { ...SHARED.data, file: null },
  folder: { current: null, old: null, mode: "auto", target: "auto" },
};

export type View = keyof Inputs;

/** A change to the inputs that is one step to undo. */
export interface Action {
  /** What was done, such as "Loaded order.avsc". */
  label: string;
  /**
   * What the page makes up, as an example, is only `lent`. All that is lent goes when the person brings
   * something of their `own`. An `edit` leaves each input whose it was.
   */
  kind: "lent" | "own" | "edit";
}

export interface ViewProps<V extends View> {
  inputs: Inputs[V];
  isLent: (key: keyof Inputs[V]) => boolean;
  /** For what the person types or chooses. */
  update: (changes: Partial<Inputs[V]>) => void;
  /** For a schema that they put in place of a whole text. */
  paste: (changes: Partial<Inputs[V]>) => void;
  replace: (changes: Partial<Inputs[V]>, action: Action) => void;
  /** Goes to another view, and replaces these of its inputs. */
  open: <Other extends View>(view: Other, changes: Partial<Inputs[Other]>, action: Action) => void;
}

export function isView(name: string): name is View {
  return Object.hasOwn(BLANK, name);
}
