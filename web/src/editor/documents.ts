// Several schemas in one editor: between lines of three dashes, each under a comment with its file's name.

import type { TextFile } from "../state/inputs";

const SEPARATOR = /^[ \t]*---[ \t]*(?:\r?\n|$)/m;
const HEADING = /^\s*\/\/ file: (.*)/;

export function documentsIn(text: string): string[] {
  return text.split(SEPARATOR).filter((document) => document.trim() !== "");
}

export function joined(documents: string[]): string {
  return documents.map((document) => `${document.trimEnd()}\n`).join("---\n");
}

export function fileOf(document: string): string | undefined {
  return HEADING.exec(document)?.[1];
}

export function headed({ path, text }: TextFile): string {
  return `// file: ${path.replace(/[\r\n]/g, " ")}\n${text}`;
}

/** A file that is there already is replaced where it stands, and the others are added at the end. */
export function withFiles(files: TextFile[], text: string): string {
  const documents = documentsIn(text);
  for (const document of files.map(headed)) {
    const known = documents.findIndex((other) => fileOf(other) === fileOf(document));
    documents[known < 0 ? documents.length : known] = document;
  }
  return joined(documents);
}
