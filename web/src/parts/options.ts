import type { Options } from "./controls";

export const MODES = {
  BACKWARD: ["BACKWARD", "New consumers read the newest version's data."],
  BACKWARD_TRANSITIVE: ["BACKWARD_TRANSITIVE", "New consumers read every version's data."],
  FORWARD: ["FORWARD", "The newest version's consumers read new data."],
  FORWARD_TRANSITIVE: ["FORWARD_TRANSITIVE", "Every version's consumers read new data."],
  FULL: ["FULL", "Both directions, with the newest version."],
  FULL_TRANSITIVE: ["FULL_TRANSITIVE", "Both directions, with every version."],
  NONE: ["NONE", "Structure only. It establishes no compatibility."],
} satisfies Options;

export const MODES_OR_SAVED: Options = {
  auto: ["Default (BACKWARD)", "BACKWARD, unless the history was saved with a mode."],
  ...MODES,
};

export const TARGETS: Options = {
  portable: ["Portable", "Valid only if all four toolchains accept it."],
  "avro-1.11": ["Java Avro 1.11", "Valid if Java Avro 1.11.4 parses it."],
  "avro-1.12": ["Java Avro 1.12", "Valid if Java Avro 1.12.2 parses it."],
  "confluent-7": ["Confluent 7", "Valid if the registry 7.9 accepts it."],
  "confluent-8": ["Confluent 8", "Valid if the registry 8.3 accepts it."],
};

export const MODES_OR_SETTINGS: Options = {
  auto: ["As in avrovet.toml", "BACKWARD, unless the folder's settings name a mode."],
  ...MODES,
};

export const TARGETS_OR_SETTINGS: Options = {
  auto: ["As in avrovet.toml", "Portable, unless the folder's settings name a target."],
  ...TARGETS,
};

export const ALIASES: Options = {
  reader: ["Reader's", "Avro's rule: only the reader's aliases count."],
  both: ["Both", "The writer's count too, though not for Java."],
  exact: ["Exact names", "Full names must be equal. No alias counts."],
};

export const USUAL_READERS = "java,java-classes";

export const READERS: Options = {
  java: ["Java", "Java Avro, with a reader schema."],
  "java-classes": ["Generated classes", "Java classes, which the deserializer finds by the writer's name."],
  fastavro: ["fastavro", "Python, with a reader schema."],
  avsc: ["avsc", "JavaScript, with a reader schema."],
  "as-written": [
    "As written",
    "No reader schema, as most Python, JavaScript and Go clients have by default.",
  ],
  positional: ["By position", "Decodes with its own schema alone, without the writer's."],
  connect: ["Kafka Connect", "Any sink connector, behind the Avro converter."],
  iceberg: ["Iceberg sink", "Iceberg's sink for Connect, which creates and evolves its table."],
};

export const LOGICAL_TYPES: Options = {
  strict: ["Strict", "Any change of logical type blocks."],
  warn: ["Warn", "Only a new scale or a lower precision blocks."],
  ignore: ["Ignore", "Not looked at, as in the registry."],
};

export const ARRAYS: Options = {
  auto: ["Detect", "This array could be a list of versions, or one union."],
  versions: ["A list of versions", "Each item is one released version."],
  union: ["One union", "The whole array is one released version."],
};

export const BYTES_AS: Options = {
  hex: ["Hex", "Spaces, commas and 0x are skipped."],
  base64: ["Base64", "Either alphabet, padded or not."],
};

export const FRAMINGS: Options = {
  auto: ["Detect", "Told from the bytes and the schema."],
  bare: ["Bare datum", "No header: only the fields' bytes."],
  confluent: ["Confluent", "A zero byte and the schema's id come first."],
  apicurio: ["Apicurio", "A zero byte and a global id of 8 bytes come first."],
  glue: ["AWS Glue", "03, a byte for compression and the version's UUID come first."],
  azure: ["Azure", "Four zero bytes and an id of 32 hex digits come first."],
  "single-object": ["Single object", "c3 01 and a fingerprint come first."],
  container: ["Container file", "An .avro file, which holds its own schema."],
};

export function hasSchemaId(framing: string): boolean {
  return ["confluent", "apicurio", "glue", "azure"].includes(framing);
}

export const STYLES: Options = {
  plain: ["Plain", "No union wrappers; readable decimals and times."],
  avro: ["Avro JSON", "The specification's JSON encoding."],
};

export const TASKS: Options = {
  decode: ["Bytes to JSON", "Read a message or a container file."],
  encode: ["JSON to bytes", "Also checks the data against the schema."],
};

/** In the words of a verdict's basis. The default is none. */
export function consumersInWords(readers: string): string | false {
  const names = readers.split(",").map((reader) => READERS[reader]?.[0] ?? reader);
  return readers !== USUAL_READERS && `the consumers ${names.join(", ")}`;
}
