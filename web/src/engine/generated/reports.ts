// Generated from the types of avrovet-core. To renew: SNAPSHOTS=overwrite cargo test --workspace

export type AliasPolicy = "reader" | "both" | "exact";

export type ArrayReading = "auto" | "versions" | "union";

export type ChangeKind = "field-added" | "field-removed" | "field-renamed" | "fields-reordered" | "type-changed" | "type-promoted" | "type-renamed" | "namespace-moved" | "union-wrapped" | "union-unwrapped" | "branch-added" | "branch-removed" | "branches-reordered" | "symbol-added" | "symbol-removed" | "symbols-reordered" | "size-changed" | "default-added" | "default-removed" | "default-changed" | "logical-type-changed" | "aliases-changed" | "order-changed" | "doc-changed" | "property-changed" | "checker-quirk" | "reader-quirk" | "class-broken" | "schema-added" | "schema-removed" | "schema-invalid" | "message-added" | "message-removed" | "one-way-changed";

export type Deployment = "either" | "consumers-first" | "producers-first" | "neither";

export type Direction = "backward" | "forward";

export type Format = "text" | "json" | "markdown" | "csv" | "sarif" | "junit" | "github" | "gitlab";

export type Framing = "auto" | "bare" | "confluent" | "single-object" | "container" | "apicurio" | "glue" | "azure";

export type Impact = "safe" | "code" | "unsafe" | "breaking";

export type JsonStyle = "avro" | "plain";

export type LogicalPolicy = "strict" | "warn" | "ignore";

export type Mode = "BACKWARD" | "BACKWARD_TRANSITIVE" | "FORWARD" | "FORWARD_TRANSITIVE" | "FULL" | "FULL_TRANSITIVE" | "NONE";

export type Outcome = "fails" | "misread";

export type Reader = "java" | "java-classes" | "fastavro" | "avsc" | "as-written" | "positional" | "connect" | "iceberg";

export type Safety = "safe" | "guess";

export type Severity = "info" | "low" | "medium" | "high" | "critical";

export type Status = "unchecked" | "pass" | "review" | "blocked";

export type SubjectStatus = "new" | "changed" | "unchanged" | "removed" | "unread" | "unchecked";

export type Target = "portable" | "avro-1.11" | "avro-1.12" | "confluent-7" | "confluent-8";

export type Verdict = "valid" | "invalid" | "compatible" | "blocked";

export type Location = { file: string, line: number | null, column: number | null, end_line: number | null, end_column: number | null, };

export type Replacement = { 
/**
 * What is replaced. It is empty for an insertion.
 */
location: Location, 
/**
 * What stands there afterwards.
 */
text: string, };

export type Patch = { title: string, safety: Safety, risk?: string, edits: Array<Replacement>, };

export type Witness = { value: unknown, hex: string, reader: Reader, outcome: Outcome, read_as?: unknown, 
/**
 * Whether Java throws on it only with its logical conversions on.
 */
only_with_conversions?: boolean, 
/**
 * What the reader throws for another break, which no datum with this one can avoid.
 */
other_failure?: string, 
/**
 * The released version that it was tried with.
 */
version: string, summary: string, };

export type Acceptance = { 
/**
 * Why, in the team's words.
 */
reason: string, 
/**
 * What the finding's severity would otherwise be.
 */
severity: Severity, };

export type Origin = { 
/**
 * The version that brought it. `None` if that is not yet released.
 */
version: string | null, 
/**
 * The day of that version, such as `2024-03-01`, if it is known.
 */
date: string | null, 
/**
 * For a backward break, the oldest version from which on no data meets it. `None` if no
 * released version is free of it.
 */
replays_from: string | null, };

export type Place = { 
/**
 * The file's name.
 */
file: string, 
/**
 * Counts from 1, as the lines that `decode` prints do.
 */
record: number, } | { 
/**
 * The partition.
 */
partition: number, 
/**
 * The offset in it.
 */
offset: number, };

export type Observed = { 
/**
 * A record counts once, however many of its values are affected.
 */
records: number, 
/**
 * `None` if there is none.
 */
first: Place | null, 
/**
 * The affected value of that record, as JSON, if the scan was asked to show values.
 */
value?: string, 
/**
 * The count in words, such as "41 of 12,000 records, the first at partition 3, offset 88".
 * Empty in a tally.
 */
summary?: string, };

export type Finding = { rule: string, key: string, severity: Severity, 
/**
 * Whether it says that something could not be checked.
 */
gap?: boolean, direction: Direction | null, versions: Array<string>, subjects: Array<string>, readers?: Array<Reader>, consumers: Array<string>, path: string, location: Location, message: string, action: string, witness?: Witness, 
/**
 * Why there is no witness, where one would be expected.
 */
no_witness?: string, fix?: Patch, accepted?: Acceptance, 
/**
 * For a blocker, the entry of `avrovet.toml` that would accept it.
 */
accept?: string, origin?: Origin, observed?: Observed, };

export type LeftOut = { 
/**
 * What reports call it. A folder ends in `/`.
 */
what: string, 
/**
 * Why no break can hide in it.
 */
why: string, };

export type Coverage = { 
/**
 * How many subjects were judged.
 */
judged: number, 
/**
 * The files, subjects and versions that were not, each with its reason.
 */
left_out: Array<LeftOut>, 
/**
 * How many findings say that something could not be checked, apart from accepted ones.
 */
gaps: number, };

export type Damage = { 
/**
 * The first record that is lost to it.
 */
place: Place, 
/**
 * What is wrong. It quotes no stored value.
 */
problem: string, };

export type Writer = { fingerprint: string, id: number | string | null, records: number, first: Place, };

export type StoredData = { records: number, unreadable: number, misread: number, undecodable: number, tombstones: number, writers: Array<Writer>, damage: Array<Damage>, covered: string | null, };

export type Audit = { 
/**
 * The mode that the subject has. `None` if that could not be read.
 */
configured_mode: Mode | null, 
/**
 * How many versions it has, with the one that is judged.
 */
versions: number, 
/**
 * The version that is judged. `None` if it is not yet released.
 */
version: string | null, 
/**
 * The day of that version, if it is known.
 */
date: string | null, 
/**
 * The oldest version from which on a consumer with this schema reads all data correctly.
 * `None` if it does so for no released version.
 */
replays_from: string | null, };

export type SkippedSubject = { 
/**
 * Its name.
 */
subject: string, 
/**
 * As the registry calls it: `PROTOBUF` or `JSON`.
 */
schema_type: string, };

export type Fingerprints = { crc64: string, md5: string, sha256: string, };

export type Area = { 
/**
 * What it is about, such as `backward` or `logical types`.
 */
area: string, 
/**
 * How that fares.
 */
status: Status, 
/**
 * Why.
 */
evidence: string, 
/**
 * What to do about it.
 */
action: string, };

export type VersionStatus = { 
/**
 * What findings call it.
 */
version: string, 
/**
 * Where it came from.
 */
file: string, 
/**
 * Whether the proposal reads its data.
 */
backward: Status, 
/**
 * Whether it reads the proposal's data.
 */
forward: Status, };

export type ConsumerStatus = { 
/**
 * Its name.
 */
name: string, 
/**
 * The reader that it declares, or else the first of the subject's.
 */
reader: Reader, 
/**
 * All that it was judged with.
 */
readers: Array<Reader>, 
/**
 * Who is to be told.
 */
owner: string | null, 
/**
 * Whether it reads what will be written.
 */
status: Status, };

export type PlanOutcome = "direct" | "steps" | "nearest" | "new-subject";

export type Wait = "consumers" | "producers" | "retention";

export type PlanStep = { schema: unknown, changes: Array<Change>, deployment: Deployment, deployment_note: string, wait_for: Wait | null, wait_note: string | null, tasks: Array<string>, };

export type Plan = { subject: string, mode: Mode, outcome: PlanOutcome, summary: string, steps: Array<PlanStep>, differences: Array<Change>, reasons: Array<string>, };

export type PlanReport = { format_version: number, subjects: Array<Plan>, };

export type ServerAnswer = { 
/**
 * Whether it would take the proposal.
 */
accepts: boolean, 
/**
 * What it says against it.
 */
messages: Array<string>, };

export type RegistryRequest = { 
/**
 * For a shell, with `curl`.
 */
request: string, 
/**
 * The JSON that it sends.
 */
request_body: string, 
/**
 * What its answer is worth.
 */
request_note: string, };

export type RegistryAnswer = { 
/**
 * Whether the registry may have versions or settings that were not seen.
 */
in_doubt: boolean, 
/**
 * Whether it would succeed.
 */
accepts: boolean, 
/**
 * Java's kinds of incompatibility, for the newest version that fails.
 */
kinds: Array<string>, 
/**
 * The registry that this is predicted for, such as `Confluent 8.3`.
 */
release: string, 
/**
 * Why it accepts or refuses.
 */
reason: string, 
/**
 * What a live registry said, if it was asked.
 */
server?: ServerAnswer, };

export type SubjectCheck = { mode: Mode, status: SubjectStatus, moved_from?: string, registry: RegistryAnswer, passing_modes: Array<Mode>, areas: Array<Area>, history: Array<VersionStatus>, changes: Array<Change>, unlisted_changes: number, deployment: Deployment | null, blockers: number, audit?: Audit, data?: StoredData, };

export type Subject = { subject: string, file: string, verdict: Verdict, target: Target, readers: Array<Reader>, consumers: Array<ConsumerStatus>, fingerprints: Fingerprints | null, notes: Array<string>, };

export type Counts = { critical: number, high: number, medium: number, low: number, info: number, };

export type Report = { format_version: number, verdict: Verdict, headline: string, counts: Counts, coverage: Coverage, subjects: Array<Subject>, findings: Array<Finding>, unlisted: number, unchecked_fixes: number, note?: string, skipped?: Array<SkippedSubject>, };

export type Side = { 
/**
 * The name of its file or folder.
 */
file: string, 
/**
 * `None` for a folder.
 */
fingerprints: Fingerprints | null, };

export type Change = { kind: ChangeKind, path: string, message: string, breaks: Array<Direction>, impact: Impact, 
/**
 * What it does to consumers.
 */
effects: Array<string>, old_location: Location | null, new_location: Location | null, 
/**
 * In a diff of folders, the schema that it was first met in.
 */
file?: string, };

export type DiffReport = { format_version: number, old: Side, new: Side, backward: boolean, forward: boolean, invalid: Array<Finding>, registry_note: string, deployment: Deployment, deployment_note: string, holds_for: Array<Reader>, holds_for_note: string, fingerprint_note: string | null, summary: string, changes: Array<Change>, unlisted: number, };

export type LogEntry = { 
/**
 * Its label in the history.
 */
version: string, 
/**
 * The day of its release, if that is known.
 */
date: string | null, 
/**
 * Whether it reads the version before it, by the registry's rules. `None` for the oldest.
 */
backward: boolean | null, 
/**
 * Whether that version reads it.
 */
forward: boolean | null, 
/**
 * Who had to upgrade first.
 */
deployment: Deployment | null, 
/**
 * The worst first.
 */
changes: Array<Change>, };

export type LogReport = { format_version: number, subject: string, path: string | null, summary: string, versions: Array<LogEntry>, notes: Array<string>, };
