import { fileURLToPath } from "node:url";
import { PAGE } from "./browser.js";
import { expect, field, record, test } from "./page.js";

const address = (type) => `{"type": "record", "name": "Address", "fields": [\n${field("zip", type)}\n]}`;
const ORDER = record(field("to", '"Address"'));
const rows = (app) => app.page.getByRole("list", { name: "Files" }).getByRole("listitem");

test("a dropped folder lists each file's verdict, and a click leads to the line @chromium", async ({
  app,
}) => {
  await app.open("#/validate");
  await app.drop("Schema", {
    "schemas/order.avsc": ORDER,
    "schemas/common/address.avsc": address('"string"'),
    "schemas/refund.avsc": record(`\n\n${field("id", '"lung"')}`).replace("Order", "Refund"),
    "schemas/README.md": "No schema.",
    "schemas/.gitignore": "target/\n",
    "schemas/target/copy.avsc": "Left by a build.",
  });
  await expect(app.title).toHaveText("Invalid: 1 of 3 files");
  await expect(rows(app)).toHaveText([
    /^validcommon\/address/,
    /^validorder/,
    /^invalidrefund/,
    /^left outtarget\/copy.avscnamed in .gitignore/,
  ]);
  await rows(app).getByRole("button", { name: "refund.avsc" }).click();
  await expect.poll(() => app.selection()).toBe('"lung"');
  await app.page.keyboard.insertText('"long"');
  await expect(app.title).toHaveText("Valid: 3 files");
  expect(String(await app.saved("Save this file"))).toContain('"long"');
});

test("two picked folders are diffed, and a shared type's change is listed once @chromium", async ({
  app,
}) => {
  await app.open("#/folder");
  for (const [pane, type] of [
    ["Folder", '"string"'],
    ["Old folder", '"int"'],
  ]) {
    const [folder] = app.onDisk({ "schemas/order.avsc": ORDER, "schemas/address.avsc": address(type) });
    await app.pane(pane).locator("input[type=file]").setInputFiles(folder);
    await expect(app.pane(pane)).toContainText("schemas, 2 files");
  }
  await expect(app.page.getByRole("region", { name: "Changes" }).locator(".finding")).toHaveCount(1);
  await expect(app.verdict).toContainText("Backward fails, forward fails");
  await app.button("old:address.avsc line 2").click();
  await expect.poll(() => app.selection()).toBe('"int"');
});

test("a file that cannot be read keeps a folder from being valid", async ({ app }) => {
  await app.open("#/folder");
  await app.drop("Folder", {
    "order.avsc": ORDER,
    "address.avsc": address('"string"'),
    "latin.avsc": Buffer.from('{"doc": "é"}', "latin1"),
  });
  await expect(app.title).toHaveText("Invalid: 1 of 3 files");
  await expect(app.rows).toContainText("This is not UTF-8 text");
});

test("a file that is invalid through a type leads to the cause", async ({ app }) => {
  await app.open("#/folder");
  await app.drop("Folder", { "order.avsc": ORDER, "address.avsc": address('"lung"') });
  await rows(app).filter({ hasText: "order.avsc" }).getByRole("button", { name: "through address" }).click();
  await expect.poll(() => app.selection()).toBe('"lung"');
});

test("a folder's settings count, and a fault in them leads to its line", async ({ app }) => {
  await app.open("#/folder");
  await app.drop("Folder", {
    "avrovet.toml": 'version = 1\nversions = ["{subject}-v{version}.avsc"]\n',
    "order-v1.avsc": record(field("id", '"long"')),
    "order-v2.avsc": record(field("id", '"int"')),
  });
  await expect(app.verdict).toContainText("Verdict against the lower versionsBlocked");
  await expect(app.verdict).toContainText("With the settings in avrovet.toml");
  await rows(app).getByRole("button", { name: "avrovet.toml" }).click();
  await app.type("Chosen file", 'version = 1\nmode = "SIDEWAYS"\n');
  await expect(app.title).toHaveText("No result");
  await expect(app.button("avrovet.toml line 2")).toBeVisible();
});

test("a wrapped schema in any file of a folder gets its button", async ({ app }) => {
  await app.open("#/folder");
  await app.drop("Folder", { "a.avsc": '"long"', "b.avsc": JSON.stringify({ schema: address('"int"') }) });
  await app.button("Unwrap the schema").click();
  await expect(app.title).toHaveText("Valid: 2 files");
});

test("one button applies the safe fixes of all files", async ({ app }) => {
  await app.open("#/folder");
  const note = field("note", '["string", "null"]', ', "default": null');
  await app.drop("Folder", { "a.avsc": record(note), "b.avsc": record(note).replace("Order", "Refund") });
  await expect(app.title).toHaveText("Invalid: 2 of 2 files");
  await app.button("Apply all safe fixes").click();
  await expect(app.title).toHaveText("Valid: 2 files");
});

test("a folder is also read through the interface that other browsers have @chromium", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
  await page.route("http://127.0.0.1/", (route) => route.fulfill({ path: fileURLToPath(PAGE) }));
  await page.goto("http://127.0.0.1/#/folder");
  await app.settled();
  await app.drop("Folder", {
    "s/order.avsc": ORDER,
    "s/common/address.avsc": address('"string"'),
    "s/.git/x.avsc": "",
  });
  await expect(rows(app)).toHaveText([/^validcommon\/address/, /^validorder/]);
  await expect(app.pane("Folder")).toContainText("s, 2 files");
});
