// When the extension starts the server, with stand-ins for VS Code and its language client.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { transformSync } from "esbuild";

async function activatedWith(textDocuments) {
  const editor = { starts: 0 };
  const modules = {
    vscode: {
      languages: { match: (_, name) => Number(/\.av(sc|dl|pr)$/.test(name)) },
      workspace: {
        textDocuments,
        getConfiguration: () => new Map(),
        onDidOpenTextDocument: (listener) => Object.assign(editor, { open: listener }),
      },
    },
    "vscode-languageclient/node": {
      LanguageClient: class {
        start() {
          editor.starts += 1;
        }
      },
    },
  };
  const module = {};
  const { code } = transformSync(readFileSync("extension.ts", "utf8"), { loader: "ts", format: "cjs" });
  runInNewContext(code, { module, require: (name) => modules[name] });
  await module.exports.activate({ subscriptions: [] });
  return editor;
}

test("each language of Avro's files activates the extension, also outside a folder", () => {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  for (const { id } of manifest.contributes.languages) {
    assert.ok(manifest.activationEvents.includes(`onLanguage:${id}`), id);
  }
});

test("a lone schema starts the server once", async () => {
  const editor = await activatedWith(["order.avsc"]);
  assert.equal(editor.starts, 1);
  await editor.open("other.avsc");
  assert.equal(editor.starts, 1);
});

test("other JSON does not start it, and a schema that is opened later does", async () => {
  const editor = await activatedWith(["package.json"]);
  assert.equal(editor.starts, 0);
  await editor.open("order.avsc");
  assert.equal(editor.starts, 1);
});
