// Starts `avrovet lsp` for Avro's files. All else is the server's.

import { type ExtensionContext, languages, type TextDocument, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const AVRO_FILES = { scheme: "file", pattern: "**/*.{avsc,avdl,avpr}" };

let client: LanguageClient | undefined;

// To VS Code a schema is JSON, so any JSON file activates this. Only one of Avro's starts the server.
export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(workspace.onDidOpenTextDocument(startFor));
  await Promise.all(workspace.textDocuments.map(startFor));
}

async function startFor(document: TextDocument): Promise<void> {
  if (client !== undefined || languages.match(AVRO_FILES, document) === 0) {
    return;
  }
  const settings = workspace.getConfiguration("avrovet");
  client = new LanguageClient(
    "avrovet",
    { command: settings.get("path", "avrovet"), args: ["lsp"] },
    {
      documentSelector: [AVRO_FILES],
      initializationOptions: { baseline: settings.get("baseline") },
      synchronize: { configurationSection: "avrovet" },
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
