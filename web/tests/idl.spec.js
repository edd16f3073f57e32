import { expect, test } from "./page.js";

const shop = (body) => `@namespace("shop") protocol Shop {\n${body}\n}\n`;
const COMMON = '@namespace("shop") protocol Common { record Address { string zip; } }';

test("IDL is highlighted, and each fault is underlined at its place", async ({ app, page }) => {
  await app.open("#/validate");
  await app.type("Schema", shop("record Order {\n  lung id;\n  int count = ;\n}"));
  await expect(page.locator(".tok-keyword")).toHaveText(["protocol", "record"]);
  await expect(page.locator(".cm-lintRange-error")).toHaveText(["lung", ";"]);
});

test("imports come from the files that are dropped, and each subject has its fingerprint", async ({
  app,
  page,
}) => {
  await app.open("#/validate");
  await app.drop("Schema", {
    "shop.avdl": shop('import idl "../common.avdl";\nrecord Order { Address to; }\nrecord Refund {}'),
  });
  await expect(app.rows.first()).toContainText("Drop that file on “Referenced schemas”");
  await page.getByText("Referenced schemas (optional)").click();
  await app.drop("Referenced schemas", { "other.avsc": '"int"', "common.avdl": COMMON });
  await expect(app.title).toHaveText("Valid");
  await app.button("shop.Refund").click();
  expect(await app.copied("Copy Canonical form")).toBe('{"name":"shop.Refund","type":"record","fields":[]}');
});

test("a check of IDL fixes the IDL, says who breaks in a call, and opens a witness", async ({ app }) => {
  await app.open();
  await app.choose("Load an example", "IDL with a message");
  await expect(app.rows.filter({ hasText: "place.response" })).toContainText("old clients cannot read");
  await app.button("Apply all safe fixes").click();
  await expect(app.editor("Proposed schema")).toContainText("string? note = null;");
  await app.button("Undo").click();
  await app.settled();
  await app.button("Open in Data").first().click();
  await expect(app.title).toHaveText("A consumer throws on this record");
});

test("IDL is diffed against a protocol in JSON", async ({ app }) => {
  await app.open("#/diff");
  const messages = { ping: { request: [], response: "null" }, place: { request: [], response: "long" } };
  await app.type("Old schema", JSON.stringify({ protocol: "Shop", namespace: "shop", messages }));
  await app.type("New schema", shop("long place();"));
  await expect(app.rows).toContainText("The message ping is removed");
});

test("data is read as the chosen type of IDL", async ({ app }) => {
  await app.open("#/data");
  await app.type("Writer schema", shop("record Order { long id; }\nrecord Refund { int cents; }"));
  await app.type("Bytes", "0e");
  await expect(app.editor("Decoded JSON")).toHaveText('{"id":7}');
  await app.choose("Type", "shop.Refund");
  await expect(app.editor("Decoded JSON")).toHaveText('{"cents":7}');
});

test("in a folder, IDL imports the other files", async ({ app }) => {
  await app.open("#/folder");
  await app.drop("Folder", {
    "shop.avdl": shop('import idl "common.avdl"; record A { Address to; } record B {}'),
    "common.avdl": COMMON,
  });
  await expect(app.title).toHaveText("Valid: 2 files");
});
