import { container, long, text } from "./avro.js";
import { expect, field, record, test } from "./page.js";

const ID = field("id", '"long"');

const MANY = container(
  record(field("a_long_name_for_the_id_of_an_order", '"long"')),
  Array.from({ length: 50_000 }, (_, at) => long(at)),
);

test("a large container gives its total, and all of it can be saved", async ({ app }) => {
  await app.open("#/data");
  await app.choose("Load an example", "blank");
  await app.drop("Bytes", { "orders.avro": MANY });
  await expect(app.title).toHaveText("Decoded 50,000 records");
  const lines = String(await app.saved("Save all"))
    .trimEnd()
    .split("\n");
  expect(lines).toHaveLength(50_000);
  expect(lines.at(-1)).toContain("49999");
});

test("a container that is cut short is not green", async ({ app }) => {
  await app.open("#/data");
  await app.drop("Bytes", { "orders.avro": MANY.subarray(0, -100) });
  await expect(app.title).toHaveText("Does not decode");
  await expect(app.verdict).toContainText("it is truncated. The 49,972 records");
  await expect(app.button("Save the first 49,972")).toBeVisible();
});

test("a first record that is too large to show is counted", async ({ app }) => {
  await app.open("#/data");
  await app.drop("Bytes", { "notes.avro": container('"string"', [text("\n".repeat(900_000)), text("b")]) });
  await expect(app.title).toHaveText("Decoded 2 records");
});

test("a broken writer schema does not block a container", async ({ app }) => {
  await app.open("#/data");
  await app.type("Writer schema", "{");
  await app.drop("Bytes", { "one.avro": container('"long"', [long(7)]) });
  await expect(app.editor("Decoded JSON")).toHaveText("7");
});

test("a witness shows the outcome that its finding claims", async ({ app }) => {
  await app.open();
  await app.type("Released history", record(field("id", '"string"')));
  await app.type("Proposed schema", record(field("id", '{"type": "string", "logicalType": "uuid"}')));
  await app.button("Open in Data").click();
  await expect(app.title).toHaveText("A consumer throws on this record");
  await expect(app.verdict).toContainText(/uuid/i);
});

test("of two breaks, each witness shows its own", async ({ app }) => {
  const schema = (symbols) =>
    record(
      ...["a", "b"].map((name) =>
        field(name, `{"type": "enum", "name": "${name.toUpperCase()}", "symbols": [${symbols}]}`),
      ),
    );
  await app.open();
  await app.type("Released history", schema('"GONE", "KEPT"'));
  await app.type("Proposed schema", schema('"KEPT"'));
  const second = app.rows.filter({ hasText: "Order.b" });
  await second.getByText("Witness").click();
  await second.getByRole("button", { name: "Open in Data" }).click();
  await expect(app.title).toHaveText("A consumer throws on this record");
  await expect(app.editor("Bytes")).toHaveText("0200");
  await app.type("Bytes", "02 00");
  await expect(app.verdict).toContainText("Order.b");
});

test("a truncated Confluent message is explained as one", async ({ app }) => {
  await app.open("#/data");
  await app.type("Bytes", "00 0000002a 0e 085a6f");
  await expect(app.verdict).toContainText("Order.customer: a value of 4 bytes is announced");
  await expect(app.verdict).not.toContainText("bare");
});

test("a file that misses every box goes where it belongs, or is refused", async ({ app, page }) => {
  await app.open("#/data");
  await app.dispatchDrag(page.locator("header"), { "one.avro": container('"long"', [long(7)]) });
  await expect(app.editor("Decoded JSON")).toHaveText("7");
  await app.go("Diff");
  await app.dispatchDrag(page.locator("header"), { "one.avsc": '"long"' });
  await expect(app.verdict).toContainText("That missed every box");
});

test("opening a witness keeps typed JSON", async ({ app }) => {
  await app.open("#/data");
  await app.choose("Convert", "encode");
  await app.type("JSON values", '{"mine": 1}');
  await app.go("Compatibility");
  await app.button("Open in Data").click();
  await app.choose("Convert", "encode");
  await expect(app.editor("JSON values")).toHaveText('{"mine": 1}');
});

test("each Confluent message shows its schema id", async ({ app, page }) => {
  await app.open("#/data");
  await app.type("Writer schema", record(ID));
  await app.choose("Framing", "confluent");
  await page.getByLabel("Several messages").check();
  await app.type("Bytes", "00 0000002a 02\n00 0000002a 04");
  await expect(app.verdict).toContainText("schema id 42");
  await expect(page.locator(".layout")).toContainText(/42.*42/);
  await app.type("Bytes", "00 0000002a 02\n00 0000002b 04");
  await expect(app.verdict).toContainText(/Does not decode.*the ids 42 and 43/);
});

test("encoded bytes go along to decoding, and the menu keeps the focus", async ({ app, page }) => {
  await app.open("#/data");
  await app.choose("Convert", "encode");
  await app.type("Writer schema", record(ID));
  await app.type("JSON values", '{"id": 12345}');
  const menu = page.getByLabel("Convert", { exact: true });
  await menu.focus();
  await menu.selectOption("decode");
  await expect(app.editor("Decoded JSON")).toHaveText('{"id":12345}');
  await expect(menu).toBeFocused();
});

test("on a phone the byte table keeps each name on one line", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 768 });
  await app.open("#/data");
  await app.type("Writer schema", record(field("estimated_delivery_window", '"long"')));
  await app.type("Bytes", "02");
  const lines = await page.locator(".layout td:nth-child(3) samp").evaluate((path) => {
    const range = document.createRange();
    range.selectNodeContents([...path.childNodes].findLast((node) => node.nodeType === Node.TEXT_NODE));
    return [String(range), range.getClientRects().length];
  });
  expect(lines).toEqual(["estimated_delivery_window", 1]);
});

test("JSON that does not fit is underlined, and bad base64 is explained", async ({ app, page }) => {
  await app.open("#/data");
  await app.choose("Bytes as", "base64");
  await app.type("Bytes", "Dg!habA==");
  await expect(app.verdict).toContainText("!, after 2 characters, is no base64 character");
  await app.choose("Convert", "encode");
  await app.type("Writer schema", record(ID));
  await app.type("JSON values", '{"id": "seven"}');
  await expect(page.locator(".cm-lintRange-error")).toHaveText('"seven"');
});

test("a sample is encoded at once, in any framing", async ({ app }) => {
  await app.open("#/data");
  await app.type("Writer schema", record(ID, field("n", '["int", "long"]')));
  await app.button("Make a sample").click();
  await expect(app.title).toHaveText("Encoded 3 records");
  await app.choose("Framing", "apicurio");
  await app.choose("Convert", "decode");
  await expect(app.verdict).toContainText("Framing: Apicurio, with the schema id 1");
});

const STATUS = (symbols) => record(field("status", `{"type": "enum", "name": "S", "symbols": ${symbols}}`));
const ORDERS = container(
  STATUS('["OPEN", "PAUSED"]'),
  Array.from({ length: 5000 }, (_, at) => long(at % 100 === 41 ? 1 : 0)),
);

test("files beside a review are counted, again after each edit", async ({ app }) => {
  await app.open();
  await app.choose("Load an example", "blank");
  await app.type("Proposed schema", STATUS('["OPEN"]'));
  await app.drop("Stored data", { "a.avro": ORDERS, "b.avro": ORDERS, _SUCCESS: "" });
  await expect(app.rows.first()).toContainText(
    "100 of 10,000 stored records, the first at record 42 of a.avro",
  );
  await expect(app.title).toHaveText("Blocked");
  await app.type("Proposed schema", STATUS('["OPEN", "PAUSED", "PAID"]'));
  await expect(app.verdict).toContainText("10,000 records of 1 writer, in 2 files: none unreadable");
  await app.drop("Stored data", { "cut.avro": ORDERS.subarray(0, -5) });
  await expect(app.rows.first()).toContainText("undecodable-data");
});

test("a scan that is stopped gives no verdict", async ({ app }) => {
  await app.open();
  await app.type("Proposed schema", STATUS('["OPEN", "PAUSED"]'));
  await app.holdScans();
  await app.drop("Stored data", { "a.avro": ORDERS });
  await expect(app.title).toHaveText("Reading the data…");
  await app.button("Stop").click();
  await expect(app.title).toHaveText("Stopped");
  await app.holdScans(false);
  await app.button("Read again").click();
  await expect(app.verdict).toContainText("5,000 records");
});
