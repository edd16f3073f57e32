// Where something that was not on the screen once changed a result.

import { container, long, text } from "./avro.js";
import { expect, field, record, test } from "./page.js";

const ID = field("id", '"long"');
const NOTE = field("note", '["null", "string"]');
const ORDERS = container(record(ID), [long(1), long(2)]);
const DECIMAL = '{"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}';

async function encode(app, writer, json) {
  await app.open("#/data");
  await app.choose("Convert", "encode");
  await app.type("Writer schema", writer);
  await app.type("JSON values", json);
}

test("a schema of one's own clears the example, as one step that can be undone and redone", async ({
  app,
}) => {
  await app.open();
  await app.type("Proposed schema", record(ID));
  await expect(app.editor("Released history")).not.toContainText("total");
  await expect(app.verdict).toContainText(/under BACKWARDCompatible.*no released version/);
  await app.button("Undo").click();
  await expect(app.verdict).toContainText("under BACKWARD_TRANSITIVEBlocked");
  await app.button("Redo").click();
  await expect(app.editor("Proposed schema")).toHaveText(record(ID));
  await expect(app.editor("Released history")).not.toContainText("total");
});

test("a stopped scan can be neither exported nor copied", async ({ app, page }) => {
  await app.open();
  await app.type("Proposed schema", record(ID));
  await app.holdScans();
  await app.drop("Stored data", { "a.avro": ORDERS });
  await app.button("Stop").click();
  await expect(app.title).toHaveText("Stopped");
  await expect(page.locator(".results").getByRole("button", { name: /JSON|Markdown|Copy/ })).toHaveCount(0);
  await expect(page.locator("main")).not.toContainText(/compatible/i);
});

test("data that is dropped while the history is broken is counted once that is mended", async ({ app }) => {
  await app.open();
  await app.type("Proposed schema", record(ID));
  await app.type("Released history", "{");
  await app.drop("Stored data", { "a.avro": ORDERS });
  await expect(app.pane("Stored data")).toContainText("reada.avro");
  await app.type("Released history", record(ID));
  await expect(app.verdict).toContainText("2 records of 1 writer");
});

test("a second container is added to the first, and that can be undone", async ({ app }) => {
  await app.open();
  await app.type("Proposed schema", record(ID));
  await app.drop("Stored data", { "a.avro": ORDERS });
  await expect(app.verdict).toContainText("in 1 file");
  await app.drop("Stored data", { "b.avro": ORDERS });
  await expect(app.pane("Stored data")).toContainText("reada.avroreadb.avro");
  await app.button("Undo").click();
  await expect(app.verdict).toContainText("2 records of 1 writer, in 1 file");
  await expect(app.pane("Stored data")).not.toContainText("b.avro");
});

test("a fix can still be undone after an option has changed", async ({ app, page }) => {
  await app.open();
  await app.type("Released history", record(ID));
  await app.type("Proposed schema", record(ID, NOTE));
  await app.button("Fix:").click();
  await app.choose("Mode", "FULL");
  await expect(page.getByRole("complementary")).toContainText("Applied");
  await app.button("Undo").click();
  await expect(app.editor("Proposed schema")).toHaveText(record(ID, NOTE));
  await expect(app.verdict).toContainText("under FULLBlocked");
});

test("a link says on both sides that it leaves out the stored data", async ({ app, page }) => {
  await app.open();
  await app.type("Proposed schema", record(field("id", '"int"')));
  await app.drop("Stored data", { "a.avro": ORDERS });
  await expect(app.title).toHaveText("Blocked");
  const link = await app.link();
  await expect(page.locator(".share")).toContainText("leaves out your 1 file of stored data");
  await app.follow(link);
  await expect(app.title).toHaveText("The stored data is missing");
  await app.button("Go on without them").click();
  await expect(app.title).toHaveText("Compatible");
});

test("two files that are dropped on one side of a diff are compared with each other", async ({ app }) => {
  await app.open("#/diff");
  await app.drop("Old schema", { "v2.avsc": record(ID), "v1.avsc": record(field("id", '"int"')) });
  await expect(app.rows.locator(".message")).toHaveText([/int is promoted to long/]);
});

test("each dropped file is a step of its own", async ({ app, page }) => {
  await app.open("#/diff");
  await app.drop("Old schema", { "v1.avsc": '"int"' });
  await expect(app.title).toHaveText("Waiting for input");
  await app.drop("New schema", { "v2.avsc": '"long"' });
  await expect(page.getByRole("complementary")).toContainText("Loaded v2.avsc.");
  await app.button("Undo").click();
  await expect(app.title).toHaveText("Waiting for input");
  await expect(app.editor("Old schema")).toHaveText('"int"');
});

test("a witness is as red for the receiver of its link", async ({ app }) => {
  await app.open();
  await app.button("Open in Data").click();
  await expect(app.title).toHaveText("A consumer misreads this record");
  await expect(app.verdict).toContainText("read through the reader schema");
  await app.follow(await app.link());
  await expect(app.title).toHaveText("A consumer misreads this record");
});

test("a container is not read through the reader schema of an earlier witness", async ({ app }) => {
  await app.open();
  await app.button("Open in Data").click();
  await expect(app.title).toHaveText("A consumer misreads this record");
  const prices = container(record(ID, field("total", DECIMAL)), [Buffer.from("0e0407cf", "hex")]);
  await app.drop("Bytes", { "prices.avro": prices });
  await expect(app.title).toHaveText("Decoded 1 record");
  expect(String(await app.saved("Save it"))).toBe('{"id":7,"total":"19.99"}\n');
});

test("converting to JSON always takes the values on screen along", async ({ app }) => {
  await encode(app, '"long"', "7");
  await app.choose("Convert", "decode");
  await app.type("Bytes", "10");
  await expect(app.editor("Decoded JSON")).toHaveText("8");
  await app.choose("Convert", "encode");
  await app.choose("Convert", "decode");
  await expect(app.editor("Decoded JSON")).toHaveText("7");
});

for (const undoes of [true, false])
  test(`the framing of a sample does not stay on for other bytes${undoes ? ", after Undo" : ""}`, async ({
    app,
    page,
  }) => {
    await app.open("#/data");
    await app.type("Writer schema", '"long"');
    await app.button("Make a sample").click();
    await expect(app.title).toHaveText("Encoded 3 records");
    await app.choose("Convert", "decode");
    await expect(app.title).toHaveText("Decoded 3 records");
    if (undoes) {
      await app.button("Undo").click();
      await expect(app.title).toHaveText("Encoded 3 records");
      await app.choose("Convert", "decode");
    }
    await app.type("Bytes", "000000002a0e");
    await expect(app.editor("Decoded JSON")).toHaveText("7");
    await expect(page.getByLabel("Several messages")).not.toBeChecked();
  });

test("two values of bytes come back from Confluent's framing as two", async ({ app }) => {
  await encode(app, '"bytes"', '"ab"\n"cd"');
  await app.choose("JSON", "avro");
  await app.choose("Framing", "confluent");
  await expect(app.button("Save as a file")).toHaveCount(0);
  await app.choose("Convert", "decode");
  await expect(app.editor("Decoded JSON").locator(".cm-line")).toHaveText(['"ab"', '"cd"']);
});

test("a sample after a container is of the container's schema", async ({ app }) => {
  await app.open("#/data");
  await app.drop("Bytes", { "notes.avro": container(record(field("remark", '"string"')), [text("a")]) });
  await expect(app.title).toHaveText("Decoded 1 record");
  await app.button("Make a sample").click();
  await expect(app.editor("JSON values")).toContainText('{"remark":');
});
