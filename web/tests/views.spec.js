import { expect, field, record, test } from "./page.js";

const ID = field("id", '"long"');

test("compatibility opens on a change that the registry passes and consumers misread", async ({ app }) => {
  await app.open();
  await expect(app.verdict).toContainText("Blocked");
  await expect(app.verdict).toContainText("Accepts");
  await expect(app.verdict).toBeInViewport({ ratio: 1 });
  await expect(app.verdict).not.toContainText("✓");
  await expect(app.pane("Released history")).toContainText("2 versions read");
  await expect(app.rows).toContainText('{"total": 19.99} is read as {"total": 0.1999}');
  await expect(app.page.getByRole("region", { name: "By version" }).getByRole("row")).toHaveText([
    /Version/,
    "2blockedunchecked",
    "1blockedunchecked",
  ]);
  await app.choose("Logical types", "ignore");
  await expect(app.verdict).toContainText("Compatible");
  await expect(app.page.getByText("Nothing to report under BACKWARD_TRANSITIVE")).toBeVisible();
});

test("a witness opens in the data view, and shows its bytes by field", async ({ app }) => {
  await app.open();
  await app.button("Open in Data").click();
  await expect(app.editor("Decoded JSON")).toContainText('"total":"0.1999"');
  await expect(app.verdict).toBeFocused();
  await expect(app.page.getByRole("row", { name: /Order.total/ })).toContainText("04 07 cf");
});

test("a fix is one click, and can be undone", async ({ app }) => {
  await app.open();
  await app.type("Released history", record(ID));
  await app.type("Proposed schema", `/* é😀 */ ${record(ID, field("note", '["null", "string"]'))}`);
  await app.button("Fix:").click();
  await expect(app.verdict).toContainText("Compatible");
  await expect(app.editor("Proposed schema")).toContainText('["null", "string"], "default": null}');
  await app.button("Undo").click();
  await expect(app.verdict).toContainText("Blocked");
  await expect(app.editor("Proposed schema")).not.toContainText("default");
});

test("the limit and the advisory switch change no count", async ({ app }) => {
  await app.open();
  await app.type("Released history", record(ID));
  await app.type(
    "Proposed schema",
    record(...Array.from({ length: 12 }, (_, at) => field(`f${at}`, '"int"'))),
  );
  await expect(app.rows).toHaveCount(12);
  await app.page.getByLabel("Advisory rows").check();
  await expect(app.rows).toHaveCount(14);
  await app.page.getByLabel("List at most").selectOption("10");
  await expect(app.rows).toHaveCount(10);
  await expect(app.verdict).toContainText("12 critical, 2 info");
});

test("a history array that could be a union gets a switch, and a broken one a problem", async ({ app }) => {
  await app.open();
  await app.type("Released history", `[${record(ID)}, ${record(ID).replace("Order", "Refund")}]`);
  await expect(app.pane("Released history")).toContainText("2 versions read");
  await app.choose("Read the array as", "union");
  await expect(app.pane("Released history")).toContainText("1 version read");
  await app.type("Proposed schema", record(ID));
  await app.type("Released history", `${record(ID)}\n---\n${record(field("id", '"Long"'))}`);
  await expect(app.verdict).toContainText("No result");
  await app.button("history line 3").click();
  expect(await app.selection()).toBe('"Long"');
});

test("several files drop at once, in the order of their numbers and in any Unicode encoding", async ({
  app,
}) => {
  await app.open();
  const utf16 = Buffer.from(`\ufeff${record(ID, field("zoë", '"int"'))}\r\n`, "utf16le");
  await app.drop("Released history", { "v10.avsc": utf16, "v2.avsc": record(ID), "v1.avsc": record() });
  await expect(app.pane("Released history")).toContainText("3 versions read");
  await expect(app.pane("Released history")).toContainText("Loaded v1.avsc, v2.avsc, v10.avsc");
  await expect(app.editor("Released history")).toContainText("zoë");
  await app.drop("Proposed schema", { "latin.avsc": Buffer.from('{"doc": "é"}', "latin1") });
  await expect(app.pane("Proposed schema")).toContainText("latin.avsc is not UTF-8 text");
  await app
    .pane("Proposed schema")
    .locator("input[type=file]")
    .setInputFiles({
      name: "new.avsc",
      mimeType: "text/plain",
      buffer: Buffer.from(record(field("id", '"boolean"'))),
    });
  await expect(app.verdict).toContainText("Blocked");
  await expect(app.pane("Proposed schema")).toContainText("Loaded new.avsc");
});

test("findings, areas and the request copy, and the report saves in three formats", async ({ app }) => {
  await app.open();
  expect(await app.copied("Copy finding")).toMatch(/^high\[decimal-changed\] Order\.total: .*\nWitness: /);
  expect(await app.copied("Copy all")).toContain("registry: pass.");
  expect(await app.copied("Copy Request")).toContain(
    "/compatibility/subjects/orders-value/versions?verbose=true",
  );
  expect(JSON.parse(await app.saved("JSON")).verdict).toBe("blocked");
  expect(String(await app.saved("CSV"))).toContain("\nhigh,decimal-changed,backward,1 2,");
  expect(String(await app.saved("Markdown"))).toContain("### avrovet: blocked");
});

test("validate underlines and selects the right text after accents and emoji", async ({ app }) => {
  await app.open("#/validate");
  await app.type("Schema", record(`{"doc": "é😀😀", "name": "id", "type": "Strng"}`));
  await expect(app.verdict).toContainText("Invalid");
  await expect(app.page.locator(".cm-lintRange-error")).toHaveText('"Strng"');
  await app.button("Order.id").click();
  expect(await app.selection()).toBe('"Strng"');
  await app.type("Schema", '{"type": "int"}');
  await expect(app.verdict).toContainText("Valid");
  expect(await app.copied("Copy CRC-64-AVRO")).toBe("7275d51a3f395c8f");
  expect(await app.copied("Copy Canonical form")).toBe('"int"');
});

test("the target decides what is valid", async ({ app }) => {
  await app.open("#/validate");
  await expect(app.verdict).toContainText("Invalid");
  await app.choose("Target", "avro-1.12");
  await expect(app.verdict.locator("strong")).toHaveText("Valid");
});

test("diff links a change to both editors, swaps, and carries the pair into the review", async ({ app }) => {
  await app.open("#/diff");
  await app.type("Old schema", record(field("id", '"int"')));
  await app.type("New schema", record(ID));
  await expect(app.rows).toContainText("breaks forward");
  await expect(app.verdict).toContainText("Consumers first");
  await app.button("old line 1").click();
  expect(await app.selection()).toBe('"int"');
  await app.button("new line 1").click();
  expect(await app.selection()).toBe('"long"');
  await app.button("Swap").click();
  await expect(app.rows).toContainText("breaks backward");
  await app.button("Review this change").click();
  await expect(app.verdict).toContainText("Refuses");
  expect(app.page.url()).toMatch(/#\/check$/);
});

test("diff says why fingerprints are equal", async ({ app }) => {
  await app.open("#/diff");
  await app.choose("Load an example", "Equal fingerprints, other meaning");
  await expect(app.page.getByText("The fingerprints are equal because")).toBeVisible();
});

test("data goes from JSON to a container, and back by dropping it", async ({ app }) => {
  await app.open("#/data");
  await expect(app.editor("Decoded JSON")).toContainText('"customer":"Zoë"');
  await app.choose("Load an example", "JSON to bytes");
  expect(await app.copied("Copy Hex")).toBe("0e085a6fc3ab0407cf00");
  await app.choose("Framing", "container");
  const container = await app.saved("Save as a file");
  await app.type("JSON values", '{"id": "seven"}');
  await expect(app.verdict).toContainText("Order.id");
  await app.choose("Load an example", "blank");
  await app.drop("Bytes", { "orders.avro": container });
  await expect(app.editor("Decoded JSON")).toContainText('"total":"19.99"');
  await expect(app.page.getByRole("region", { name: "The container's schema" })).toContainText(
    '"name":"Order"',
  );
});

test("bytes that do not decode name the offset and the field", async ({ app }) => {
  await app.open("#/data");
  await app.choose("Bytes as", "base64");
  await app.type("Bytes", "DghabA==");
  await expect(app.verdict).toContainText("Does not decode");
  await expect(app.verdict).toContainText("Order.customer");
});

test("a rule's id leads to its text", async ({ app }) => {
  await app.open();
  await app.page.getByRole("link", { name: "decimal-changed" }).click();
  await expect(app.page.getByText("19.99 is read as 0.1999")).toBeInViewport();
});

test("diff rows have line numbers, and a primitive type's doc is a change", async ({ app }) => {
  await app.open("#/diff");
  await app.type("Old schema", record(field("id", '{"type": "long", "doc": "cents"}')));
  await app.type("New schema", `\n\n${record(field("id", '{"type": "long", "doc": "euros"}'))}`);
  await expect(app.rows).toContainText("doc");
  await expect(app.rows.getByRole("button")).toHaveText(["Order.id", "old line 1", "new line 3"]);
});

test("a lone curly quote is named as the cause", async ({ app }) => {
  await app.open("#/validate");
  await app.type("Schema", '{"type": "record", "name": "Order”, "fields": []}');
  await expect(app.rows).toContainText("curly quote");
});

test("an empty subject leaves no hole in the request", async ({ app, page }) => {
  await app.open();
  await page.getByLabel("Subject").fill("");
  await expect(page.getByRole("region", { name: "Ask your registry" })).toContainText(
    /subjects\/.*\$\{SUBJECT/,
  );
});

test("advice names only panes that the view has", async ({ app, page }) => {
  await app.open("#/folder");
  await app.drop("Folder", { "order.avsc": record(field("to", '"Address"')), "id.avsc": '"long"' });
  await expect(app.rows).toContainText("open a folder that also has the file");
  await expect(page.locator("main")).not.toContainText("Referenced schemas");
});

test("a pasted history is a timeline, in which one field can be followed across a rename", async ({
  app,
  page,
}) => {
  await app.open("#/check");
  const total = field("total", '"long"', ', "aliases": ["amount"]');
  const versions = [
    record(field("amount", '"int"')),
    record(field("amount", '"long"')),
    record(total),
    record(total, field("id", '"int"')),
  ];
  await app.type("Released history", versions.join("\n---\n"));
  await app.type("Proposed schema", record(total));
  const headings = page.locator(".timeline h3");
  await expect(headings).toContainText([
    "Version 4 backward fails",
    "Version 3",
    "Version 2",
    "Version 1 the first",
  ]);
  await page.getByLabel("Only this field").fill("Order.total");
  await expect(headings).toHaveCount(2);
  await expect(page.locator(".timeline ul > li")).toContainText([
    "is renamed to total",
    "is promoted to long",
  ]);
});

test("one cause is one row, and is counted as the Markdown counts it", async ({ app }) => {
  await app.open();
  await app.choose("Mode", "FULL");
  await expect(app.rows).toHaveCount(1);
  await expect(app.rows).toContainText("Also, for the same cause");
  await expect(app.verdict).toContainText("1 high");
  expect(String(await app.saved("Markdown"))).toContain("; 1 high");
});

test("a backtick in a default is shown", async ({ app }) => {
  await app.open("#/diff");
  await app.type("Old schema", record(field("note", '"string"', ', "default": "a` b"')));
  await app.type("New schema", record(field("note", '"string"', ', "default": "`"')));
  await expect(app.rows.locator(".message code")).toHaveText(['"a` b"', '"`"']);
});

test("the subject `..` stays a part of the request's path", async ({ app, page }) => {
  await app.open();
  await page.getByLabel("Subject").fill("..");
  await expect(app.card("Ask your registry")).toContainText(/--path-as-is.*subjects\/%2E%2E\/versions/);
});
