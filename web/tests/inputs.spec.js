import { expect, field, record, test } from "./page.js";

const ID = field("id", '"long"');
const NARROW_ID = field("id", '"int"');

test("a fix can be undone after a look at the help", async ({ app, page }) => {
  await app.open("#/validate");
  await app.button("Fix:").first().click();
  await expect(app.verdict.locator("strong")).toHaveText("Valid");
  await page.getByRole("link", { name: "Help" }).click();
  await page.goBack();
  await app.button("Undo").click();
  await expect(app.verdict).toContainText("Invalid");
});

test("a text that another view replaces comes back with undo", async ({ app, page }) => {
  await app.open();
  await app.type("Proposed schema", '"boolean"');
  await page.getByRole("link", { name: "Diff", exact: true }).click();
  await app.button("Review this change").click();
  await expect(app.editor("Proposed schema")).toContainText("placed_at");
  await app.editor("Proposed schema").press("ControlOrMeta+z");
  await expect(app.editor("Proposed schema")).toHaveText('"boolean"');
});

test("an arrow key on the closed menu loads no example", async ({ app, page }) => {
  await app.open("#/validate");
  await app.type("Schema", '"boolean"');
  await page.getByLabel("Load an example").press("ArrowDown");
  await app.settled();
  await expect(app.editor("Schema")).toHaveText('"boolean"');
});

test("a dropped file outlasts a change of view, and a text file is read as hex", async ({ app, page }) => {
  await app.open("#/data");
  await app.type("Writer schema", '"long"');
  await app.drop("Bytes", { "message.bin": Buffer.from([14]) });
  await expect(app.editor("Decoded JSON")).toHaveText("7");
  await app.choose("Convert", "encode");
  await page.getByRole("link", { name: "Help" }).click();
  await page.goBack();
  await app.choose("Convert", "decode");
  await expect(app.editor("Decoded JSON")).toHaveText("7");
  await app.drop("Bytes", { "message.txt": "10\r\n" });
  await expect(app.editor("Decoded JSON")).toHaveText("8");
});

test("a long record is indented, and its numbers and strings stay as they are", async ({ app }) => {
  await app.open("#/data");
  const text = `{a,b:[c]}${"x".repeat(200)}`;
  await app.type("Writer schema", record(ID, field("note", '"string"')));
  await app.type("Bytes", `feffffffffffffffff01 a203 ${Buffer.from(text).toString("hex")}`);
  await expect(app.editor("Decoded JSON").locator(".cm-line")).toHaveText([
    "{",
    '"id": 9223372036854775807,',
    `"note": "${text}"`,
    "}",
  ]);
});

test("a file without a number is the oldest, and an empty one is refused", async ({ app }) => {
  await app.open();
  await app.choose("Mode", "BACKWARD");
  await app.type("Proposed schema", record(NARROW_ID));
  await app.drop("Released history", { "order-v2.avsc": record(ID), "order.avsc": record(NARROW_ID) });
  await expect(app.pane("Released history")).toContainText("Loaded order.avsc, order-v2.avsc");
  await expect(app.verdict).toContainText("Blocked");
  await app.drop("Released history", { "v1.avsc": record(NARROW_ID), "v2.avsc": "" });
  await expect(app.pane("Released history")).toContainText("v2.avsc is empty");
});

test("empty editors get a prompt, not a verdict", async ({ app }) => {
  for (const view of ["check", "diff", "validate", "folder", "data"]) {
    await app.open(`#/${view}`);
    await app.choose("Load an example", "blank");
    await expect(app.verdict).toContainText("Waiting for input");
  }
});

test("diff takes referenced types, in an editor that stays open when it is emptied", async ({
  app,
  page,
}) => {
  await app.open("#/diff");
  await app.type("Old schema", record());
  await app.type("New schema", record(field("to", '"Address"')));
  await expect(page.getByRole("region", { name: "Input problems" })).toContainText("Referenced schemas");
  await page.getByText("Referenced schemas (optional)").click();
  await app.type("Referenced schemas", record(ID).replace("Order", "Address"));
  await expect(app.rows.first()).toBeVisible();
  await app.editor("Referenced schemas").press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await expect(app.verdict).toContainText("No result");
  await expect(app.editor("Referenced schemas")).toBeFocused();
});

const ADDRESS = '{"type": "record", "name": "Address", "fields": []}';
const MONEY = '{"type": "record", "name": "Money", "fields": []}';

test("each dropped reference is added, and a fault in one leads to its place", async ({ app, page }) => {
  await app.open("#/validate");
  await app.type("Schema", record(field("to", '"Address"'), field("total", '"Money"')));
  await page.getByText("Referenced schemas (optional)").click();
  await app.drop("Referenced schemas", { "address.avsc": ADDRESS });
  await expect(app.pane("Referenced schemas")).toContainText("1 schema");
  await app.drop("Referenced schemas", { "money.avsc": MONEY });
  await expect(app.title).toHaveText("Valid");
  await app.drop("Referenced schemas", {
    "money.avsc": MONEY.replace("[]", `[${field("cents", '"lung"')}]`),
  });
  await expect(app.title).toHaveText("Invalid");
  await app.button("references line 5").first().click();
  expect(await app.selection()).toBe('"lung"');
  await app.drop("Referenced schemas", { "money.avsc": MONEY.replace("[]", "[,]") });
  await app.pane("Referenced schemas").getByRole("button", { name: "references line 5" }).click();
  await expect(app.editor("Referenced schemas")).toBeFocused();
});

test("a refused file takes the verdict away, and a real U+FFFD is not refused", async ({ app }) => {
  await app.open("#/validate");
  await app.type("Schema", record(ID));
  await app.drop("Schema", { "latin.avsc": Buffer.from('{"doc": "é"}', "latin1") });
  await expect(app.verdict.locator("strong")).toHaveText(["File refused"]);
  await expect(app.editor("Schema")).toContainText('"id"');
  await app.drop("Schema", { "real.avsc": record(field("id", '"long"', ', "doc": "\ufffd"')) });
  await expect(app.title).toHaveText("Valid");
  await expect(app.pane("Schema")).toContainText("Loaded real.avsc");
});

test("a diff asks before it replaces a history, and that can be undone", async ({ app }) => {
  await app.open();
  await app.type("Released history", '"boolean"');
  await app.go("Diff");
  await app.button("Review this change").click();
  await app.button("Keep my history").click();
  await expect(app.editor("Proposed schema")).toContainText("placed_at");
  await expect(app.editor("Released history")).toHaveText('"boolean"');
  await app.go("Diff");
  await app.button("Review this change").click();
  await app.button("Replace it with the old schema").click();
  await expect(app.editor("Released history")).toContainText("placed_at");
  await app.button("Undo").click();
  await expect(app.editor("Released history")).toHaveText('"boolean"');
});

for (const [source, response] of [
  ["a registry", { subject: "orders-value", version: 3, id: 7, schema: record(ID) }],
  ["Glue", { SchemaVersionId: "a", SchemaDefinition: record(ID), DataFormat: "AVRO", VersionNumber: 3 }],
]) {
  test(`a response of ${source} is unwrapped by one button`, async ({ app, page }) => {
    await app.open("#/validate");
    await app.type("Schema", JSON.stringify(response));
    await expect(page.locator("main")).not.toContainText(/--[a-z]|jq /);
    await app.button("Unwrap the schema").click();
    await expect(app.title).toHaveText("Valid");
    await expect(app.editor("Schema")).toContainText('"Order"');
  });
}

test("an editor is where it was left after a look at the help", async ({ app, page }) => {
  await app.open("#/validate");
  const fields = Array.from(
    { length: 200 },
    (_, at) => `\n${field(`f${at}`, at === 150 ? '"lung"' : '"int"')}`,
  );
  await app.paste("Schema", record(...fields));
  await app.button("schema line 152").click();
  const line = page.getByText('"f150"');
  await expect(line).toBeInViewport();
  const before = await line.boundingBox();
  await app.rows.getByRole("link").first().click();
  await expect(page.getByRole("heading", { name: "Reading a diff" })).toBeAttached();
  await page.goBack();
  await expect.poll(async () => Math.abs((await line.boundingBox()).y - before.y)).toBeLessThan(2);
});

test("a letter on the closed menu clears nothing, and clearing can be undone", async ({ app, page }) => {
  await app.open("#/validate");
  await app.type("Schema", '"boolean"');
  await app.choose("Load an example", "blank");
  await expect(app.title).toHaveText("Waiting for input");
  await app.button("Undo").click();
  await expect(app.editor("Schema")).toHaveText('"boolean"');
  await page.getByLabel("Load an example").press("c");
  await app.settled();
  await expect(app.editor("Schema")).toHaveText('"boolean"');
});

test("the order of dropped versions is shown, and can be changed", async ({ app, page }) => {
  await app.open();
  await app.choose("Mode", "BACKWARD");
  await app.type("Proposed schema", record(NARROW_ID));
  await app.drop("Released history", { "order-new.avsc": record(ID), "order-old.avsc": record(NARROW_ID) });
  const order = page.getByRole("list", { name: "Order of the versions" }).locator("samp");
  await expect(order).toHaveText(["1. order-old.avsc", "2. order-new.avsc"]);
  await expect(app.verdict).toContainText("Blocked");
  await app.button("Move order-new.avsc earlier").click();
  await expect(order).toHaveText(["1. order-new.avsc", "2. order-old.avsc"]);
  await expect(app.verdict).toContainText("Compatible");
});

test("versions with a registry's numbers are in the order of those", async ({ app }) => {
  const response = (version, id) => JSON.stringify({ subject: "s", version, schema: record(id) });
  await app.open();
  await app.drop("Released history", { "a.json": response(10, ID), "b.json": response(9, NARROW_ID) });
  await expect(app.pane("Released history")).toContainText("In the order of the registry's numbers: 9, 10");
  await expect(app.button("Move a.json")).toHaveCount(0);
  // It needs no proposal.
  await expect(app.card("Timeline")).toContainText("int is promoted to long");
});

test("the mode that a history was saved with counts, unless another is chosen", async ({ app }) => {
  await app.open();
  const saved = { compatibilityLevel: "FULL", versions: [{ version: 1, schema: record(NARROW_ID) }] };
  await app.type("Released history", JSON.stringify(saved));
  await app.type("Proposed schema", record(ID));
  await expect(app.verdict).toContainText("Verdict under FULLBlocked");
});

test("referenced schemas are a gap until their released copies are given", async ({ app, page }) => {
  const address = (type) => record(field("zip", type)).replace("Order", "Address");
  await app.open();
  await app.type("Released history", record(field("to", '"Address"')));
  await app.type("Proposed schema", record(field("to", '"Address"')));
  await page.getByText("Referenced schemas (optional)").click();
  await app.type("Referenced schemas", address('"string"'));
  await expect(app.title).toHaveText("Blocked, and something was not checked");
  await app.button("They have not changed").click();
  await expect(app.title).toHaveText("Compatible");
  await app.type("Released copies", address('"int"'));
  await expect(app.rows).toContainText("type-mismatch");
});

test("the bar with Undo covers no editor in use", async ({ app, page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await app.open();
  await app.type("Proposed schema", record(ID));
  const editor = app.pane("Proposed schema").locator(".cm-editor");
  await editor.evaluate((own) => scrollBy(0, own.getBoundingClientRect().bottom - innerHeight));
  await page.keyboard.press("Space");
  const bar = await page.getByRole("complementary", { name: "Last change" }).boundingBox();
  const { y, height } = await editor.boundingBox();
  expect(y + height).toBeLessThanOrEqual(bar.y);
});
