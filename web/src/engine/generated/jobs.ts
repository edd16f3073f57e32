// Generated from the types of avrovet-wasm. To renew: SNAPSHOTS=overwrite cargo test --workspace

import type { Finding, Format, Framing, Severity } from "./reports";

export type ValidateRequest = { schema: string, references: string, target: string, };

export type ValidateAnswer = { 
/**
 * The report, as JSON.
 */
text: string, canonical: string | null, };

export type DiffRequest = { old: string, new: string, references: string, export?: Format, };

export type DiffAnswer = { 
/**
 * The diff, as JSON or in the format of the export.
 */
text: string, };

export type CheckRequest = { subject: string, history: string, proposal: string, references: string, arrays: string, mode: string, aliases: string, logicalTypes: string, target: string, advisory: boolean, limit: number, export?: Format, };

export type CheckAnswer = { 
/**
 * The report, as JSON or in the format of the export.
 */
text: string, isAmbiguous: boolean, 
/**
 * By label, each version that a witness was tried with.
 */
witnessed: { [key in string]: string }, bundledProposal: string | null, };

export type DecodeRequest = { data: string, spelling: string, writer: string, reader: string, framing: string, style: string, sequence: boolean, };

export type DecodeAnswer = { json: string, isCut: boolean, framing: Framing | null, warnings: Array<string>, fault: string | null, pieces: Array<Piece>, containerSchema: string | null, };

export type Piece = { start: number, hex: string, path: string, meaning: string, };

export type EncodeRequest = { json: string, writer: string, framing: string, schemaId: string, style: string, };

export type EncodeAnswer = { records: number, hex: string, base64: string, };

export type Rule = { id: string, severity: Severity, summary: string, explanation: string, };

export type RulesAnswer = { rules: Array<Rule>, };

export type Problem = { input: string, message: string, findings: Array<Finding>, };
