// What crosses between the page and crates/avrovet-wasm. Reports are those of docs/output.md.

import type { Inputs } from "../state/inputs";

export type Severity = "critical" | "high" | "medium" | "low" | "info";
export type Status = "pass" | "review" | "blocked" | "unchecked";
export type Direction = "backward" | "forward";
export type ExportFormat = "json" | "csv" | "markdown";

/** Lines and columns count from 1, and columns in code points. */
export interface Location {
  file: string;
  line: number | null;
  column: number | null;
  end_line: number | null;
  end_column: number | null;
}

export interface Fix {
  title: string;
  safety: "safe" | "guess";
  risk?: string;
  edits: { location: Location; text: string }[];
}

export interface Witness {
  hex: string;
  outcome: "fails" | "misread";
  version: string;
  summary: string;
}

export interface Finding {
  rule: string;
  severity: Severity;
  direction: Direction | null;
  versions: string[];
  path: string;
  location: Location;
  message: string;
  action: string;
  witness?: Witness;
  no_witness?: string;
  fix?: Fix;
}

export interface Fingerprints {
  crc64: string;
  md5: string;
  sha256: string;
}

export interface Area {
  area: string;
  status: Status;
  evidence: string;
  action: string;
}

export interface CheckedSubject {
  mode: string;
  registry: { accepts: boolean; release: string; reason: string; request: string; request_note: string };
  passing_modes: string[];
  areas: Area[];
  history: ({ version: string } & Record<Direction, Status>)[];
  notes: string[];
}

export interface Report<Subject> {
  verdict: "valid" | "invalid" | "compatible" | "blocked";
  headline: string;
  counts: Record<Severity, number>;
  subjects: [Subject & { fingerprints: Fingerprints | null }];
  findings: Finding[];
  unlisted: number;
  note?: string;
}

export interface Change {
  kind: string;
  path: string;
  message: string;
  breaks: Direction[];
  impact: "breaking" | "unsafe" | "code" | "safe";
  effects: string[];
  old_location: Location | null;
  new_location: Location | null;
}

export interface DiffReport extends Record<Direction, boolean> {
  old: { fingerprints: Fingerprints };
  new: { fingerprints: Fingerprints };
  invalid: Finding[];
  registry_note: string;
  deployment_note: string;
  fingerprint_note: string | null;
  summary: string;
  changes: Change[];
  unlisted: number;
}

export interface Piece {
  start: number;
  hex: string;
  path: string;
  meaning: string;
}

export interface Rule {
  id: string;
  severity: Severity;
  summary: string;
  explanation: string;
}

/** An input that the job could not be done with. */
export interface Problem {
  input: string;
  message: string;
  findings: Finding[];
}

/** The `input` of a problem that is only an editor still to be filled. */
export const LACKING = "lacking";

export interface Requests {
  validate: Inputs["validate"];
  diff: Inputs["diff"] & { export?: ExportFormat };
  check: Inputs["check"] & { export?: ExportFormat };
  decode: Inputs["data"] & { file: Uint8Array | null };
  encode: Inputs["data"];
  rules: object;
}

export interface Answers {
  validate: { text: string; canonical: string | null };
  diff: { text: string };
  check: {
    text: string;
    isAmbiguous: boolean;
    witnessed: Record<string, string>;
    bundledProposal: string | null;
  };
  decode: {
    json: string;
    isCut: boolean;
    framing: string | null;
    fault: string | null;
    warnings: string[];
    pieces: Piece[];
    containerSchema: string | null;
  };
  encode: { records: number; hex: string; base64: string };
  rules: { rules: Rule[] };
}

export type Job = keyof Requests;
export type Outcome<J extends Job> =
  { answer: Answers[J]; problem?: never } | { problem: Problem; answer?: never };
export type WorkerMessage =
  { state: "started" } | { state: "done"; json: string } | { state: "crashed"; cause: string };
