// Generated from the types of avrovet-wasm. To renew: SNAPSHOTS=overwrite cargo test --workspace

import type { Finding, Format, Framing, LeftOut, Location, Severity } from "./reports";

export type Listed = { 
/**
 * The report, as JSON or in the format of the export.
 */
text: string, 
/**
 * For each cause, the positions of its findings.
 */
causes: Array<Array<number>>, };

export type FixAnswer = { 
/**
 * By name, each text that has changed.
 */
texts: { [key in string]: string }, steps: number, };

export type ValidateRequest = { schema: string, references: string, target: string, readers: string, };

export type ValidateAnswer = { report: Listed, 
/**
 * By subject.
 */
canonical: { [key in string]: string }, };

export type DiffRequest = { old: string, new: string, references: string, 
/**
 * Empty for all.
 */
typeName: string, export?: Format, };

export type DiffAnswer = { 
/**
 * The diff, as JSON or in the format of the export.
 */
text: string, 
/**
 * The type that was compared alone.
 */
typeName: string | null, 
/**
 * Of each subject of the old text, and of the new one: its type and its CRC-64-AVRO.
 */
fingerprints: [Array<[string, string]>, Array<[string, string]>], 
/**
 * Whether both sides take a type from the referenced schemas, so that no change to it shows.
 */
sharesReferences: boolean, };

export type CheckRequest = { subject: string, history: string, proposal: string, 
/**
 * Empty for all.
 */
typeName: string, references: string, 
/**
 * The released copies of the references.
 */
released: string, arrays: string, mode: string, aliases: string, logicalTypes: string, target: string, readers: string, consumers: Array<NamedConsumer>, 
/**
 * With commas between them.
 */
renames: string, advisory: boolean, limit: number, 
/**
 * What a scan of dropped files has counted.
 */
tally?: string, export?: Format, };

export type NamedConsumer = { name: string, schema: string, reader: string, 
/**
 * With commas between them.
 */
uses: string, owner: string, };

export type CheckAnswer = { report: Listed, 
/**
 * For each subject that has a witness, the schemas that it was tried with.
 */
witnessed: { [key in string]: Witnessed }, };

export type Witnessed = { proposal: string, 
/**
 * By label.
 */
versions: { [key in string]: string }, };

export type PlanAnswer = { json: string, markdown: string, 
/**
 * For each subject, the schema of each step.
 */
texts: Array<Array<string>>, };

export type LogRequest = { history: string, 
/**
 * The types that the versions use.
 */
references: string, arrays: string, 
/**
 * Empty for all changes.
 */
path: string, };

export type LogAnswer = { 
/**
 * As JSON, for each subject of the newest version that has the path.
 */
logs: Array<string>, 
/**
 * Why there is none, if no subject has the path.
 */
pathFault: string | null, versions: number, 
/**
 * The registry's numbers, if the versions have them. Their order in the text then says nothing.
 */
numbers: Array<string> | null, isAmbiguous: boolean, };

export type TypesRequest = { schemas: Array<string>, references: string, };

export type TypesAnswer = { 
/**
 * The full names of the types to choose from.
 */
names: Array<string>, };

export type ReferencesRequest = { references: string, };

export type ReferencesAnswer = { documents: number, 
/**
 * Of the documents that give no type at all, whether or not a schema wants one of them.
 */
faults: Array<Finding>, };

export type Texts = { 
/**
 * By the names that findings have for them.
 */
texts: { [key in string]: string }, };

export type SchemaText = { text: string, references: string, 
/**
 * Which of the subjects of IDL or a protocol.
 */
typeName: string, };

export type DecodeRequest = { data: string, spelling: string, writer: SchemaText, reader: SchemaText, framing: string, style: string, sequence: boolean, 
/**
 * Whether all the JSON is wanted, to be saved or copied.
 */
whole?: boolean, };

export type DecodeAnswer = { 
/**
 * The first records, or the start of the very first.
 */
json: string, 
/**
 * All that were decoded.
 */
records: number, 
/**
 * Those that `json` holds whole.
 */
shown: number, 
/**
 * Whether the page's limit was reached before the end of the data.
 */
isCut: boolean, schemaIds: Array<string>, framing: Framing | null, warnings: Array<string>, fault: string | null, 
/**
 * What the reader's schema does to the records.
 */
harm: Harm | null, pieces: Array<Piece>, containerSchema: string | null, 
/**
 * The full name of the type that the data was read as.
 */
writerType: string | null, };

export type Piece = { start: number, hex: string, path: string, meaning: string, };

export type Harm = { records: number, unreadable: number, misread: number, 
/**
 * Each with its path.
 */
causes: Array<string>, };

export type EncodeRequest = { json: string, writer: SchemaText, framing: string, schemaId: string, style: string, };

export type EncodeAnswer = { records: number, 
/**
 * One line for each message.
 */
hex: string, base64: string, 
/**
 * Whether the messages can be told apart when they stand back to back in one file.
 */
canBeJoined: boolean, };

export type SampleRequest = { writer: SchemaText, style: string, seed: number, cover: boolean, };

export type SampleAnswer = { json: string, 
/**
 * Avro's, where plain JSON would not say which branch of a union is meant.
 */
style: string, };

export type ScanRequest = { check: CheckRequest, 
/**
 * Those that the worker holds, in its order.
 */
files: Array<StoredFile>, showsValues: boolean, };

export type StoredFile = { name: string, 
/**
 * Its path in the folder that was dropped.
 */
inFolder: string | null, };

export type ScanAnswer = { 
/**
 * For the request of a check. There is none if the proposal cannot be parsed.
 */
tally: string | null, leftOut: Array<LeftOut>, 
/**
 * The first of the files that may hold records and were not read. The report has their gap.
 */
unread: Array<string>, };

export type Content = { "text": string } | { "base64": string } | { "fault": string };

export type FolderFile = { 
/**
 * In its folder.
 */
path: string, 
/**
 * Without it, the page has not read the file yet.
 */
content?: Content, };

export type FolderRequest = { files: Array<FolderFile>, old: Array<FolderFile> | null, mode: string, target: string, export?: Format, };

export type FolderAnswer = { "wanted": Array<string> } | { "judged": JudgedFolder };

export type JudgedFolder = { report: Listed, 
/**
 * For a check, its changes as one diff, in the same format.
 */
diff: string | null, 
/**
 * The subjects that the diff lacks.
 */
notCompared: Array<string>, 
/**
 * The schema files that a `.gitignore` names.
 */
ignored: Array<string>, };

export type Rule = { id: string, severity: Severity, summary: string, explanation: string, };

export type RulesAnswer = { rules: Array<Rule>, };

export type Problem = { input: string, message: string, findings: Array<Finding>, 
/**
 * For JSON data and settings, the place at fault.
 */
location?: Location, };
