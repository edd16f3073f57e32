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
    "schemas/target/copy.avsc": "Left by a build.",
  });
  await expect(app.title).toHaveText("Invalid: 1 of 3 files");
  await expect(rows(app)).toHaveText([/^validcommon\/address/, /^validorder/, /^invalidrefund/]);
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
  await expect(app.title).toHaveText("Not all read");
  await expect(rows(app).first()).toContainText("latin.avsc is not UTF-8 text");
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
