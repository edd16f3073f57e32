// What crosses between the page and crates/avrovet-wasm. The types in generated/ are made from Rust's.

import type * as jobs from "./generated/jobs";
import type * as reports from "./generated/reports";

export type * from "./generated/jobs";
export type * from "./generated/reports";

export type ExportFormat = Extract<reports.Format, "json" | "csv" | "markdown">;

/** The page always asks for the registry's request. */
export type CheckedSubject = reports.Subject & reports.SubjectCheck & { registry: reports.RegistryRequest };

/** A report of one text. IDL or a protocol can have several subjects. */
export type ReportOf<Subject> = Omit<reports.Report, "subjects"> & { subjects: [Subject, ...Subject[]] };

/** The `input` of a problem that is only an editor still to be filled. */
export const LACKING = "lacking";
/** The `input` of a problem that is a file which the page would not take. */
export const REFUSED = "refused";

export interface Requests {
  validate: jobs.ValidateRequest;
  diff: jobs.DiffRequest;
  check: jobs.CheckRequest;
  plan: jobs.CheckRequest;
  log: jobs.LogRequest;
  decode: jobs.DecodeRequest & { file: Uint8Array | null };
  encode: jobs.EncodeRequest;
  sample: jobs.SampleRequest;
  scan: jobs.ScanRequest;
  types: jobs.TypesRequest;
  folder: jobs.FolderRequest;
  references: jobs.ReferencesRequest;
  unwrap: jobs.Texts;
  fixSchema: jobs.ValidateRequest;
  fixProposal: jobs.CheckRequest;
  fixFolder: jobs.FolderRequest;
  rules: object;
}

export interface Answers {
  validate: jobs.ValidateAnswer;
  diff: jobs.DiffAnswer;
  check: jobs.CheckAnswer;
  plan: jobs.PlanAnswer;
  log: jobs.LogAnswer;
  decode: jobs.DecodeAnswer;
  encode: jobs.EncodeAnswer;
  sample: jobs.SampleAnswer;
  scan: jobs.ScanAnswer;
  types: jobs.TypesAnswer;
  folder: jobs.FolderAnswer;
  references: jobs.ReferencesAnswer;
  unwrap: jobs.Texts;
  fixSchema: jobs.FixAnswer;
  fixProposal: jobs.FixAnswer;
  fixFolder: jobs.FixAnswer;
  rules: jobs.RulesAnswer;
}

export type Job = keyof Requests;
export type Outcome<J extends Job> =
  { answer: Answers[J]; problem?: never } | { problem: jobs.Problem; answer?: never };
export type WorkerMessage =
  | { state: "started" }
  | { state: "reading"; bytes: number }
  | { state: "done"; json: string }
  | { state: "crashed"; cause: string };
