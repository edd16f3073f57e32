// Highlighting for Avro IDL. It only colours words; the core decides what they mean.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const KEYWORD = /^(protocol|namespace|schema|import|idl|record|error|enum|fixed|oneway|throws)$/;
const TYPE =
  /^(array|map|union|boolean|int|long|float|double|bytes|string|void|decimal|date|time_ms|timestamp_ms|local_timestamp_ms|uuid)$/;
const START = /^(@|(protocol|namespace|schema|import|record|error|enum|fixed)\s)/;

/** Whether the first thing after the comments is IDL's. */
export function isIdl(text: string): boolean {
  let rest = text.trimStart();
  while (rest.startsWith("//") || rest.startsWith("/*")) {
    const closer = rest.startsWith("//") ? "\n" : "*/";
    const end = rest.indexOf(closer, 2);
    rest = end < 0 ? "" : rest.slice(end + closer.length).trimStart();
  }
  return START.test(rest);
}

function token(stream: StringStream, state: { isInComment: boolean }): string | null {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"[^"\\]*(\\.[^"\\]*)*"?/)) return "string";
  if (stream.match(/^@[\w.`-]*/)) return "propertyName";
  if (stream.match(/^-?\d[\w.]*/)) return "number";
  if (!stream.match(/^[\p{L}_`][\p{L}\d_.`]*/u)) {
    stream.next();
    return null;
  }
  const word = stream.current();
  if (/^(null|true|false)$/.test(word)) return "bool";
  return KEYWORD.test(word) ? "keyword" : TYPE.test(word) ? "typeName" : null;
}

export const idl = StreamLanguage.define({
  startState: () => ({ isInComment: false }),
  token,
  languageData: { commentTokens: { line: "//" } },
});
