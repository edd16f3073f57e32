// Where the page once gave another answer than the command.

import { container, long } from "./avro.js";
import { expect, field, record, TWO, test } from "./page.js";

const ID = field("id", '"long"');
const shopOrder = (...fields) => record(...fields).replace("Order", "shop.Order");
const address = (type) => record(field("zip", type)).replace("Order", "Address");
const user = (name) => record(field("to", '"Address"')).replace("Order", name);
const ORDERS = container(shopOrder(ID), [long(1), long(2)]);

async function check(app, history, proposal) {
  await app.open();
  await app.type("Proposed schema", proposal);
  if (history) await app.type("Released history", history);
}

async function diff(app, old, next) {
  await app.open("#/diff");
  await app.type("Old schema", old);
  await app.type("New schema", next);
}

async function folders(app, now, then) {
  await app.open("#/folder");
  await app.drop("Folder", now);
  await expect(app.pane("Folder")).toContainText("Dropped files");
  if (then) await app.drop("Old folder", then);
}

test("a schema in JSON is checked against its type in IDL", async ({ app }) => {
  await check(app, TWO, shopOrder(ID, field("note", '"string"')));
  await expect(app.title).toHaveText("Blocked");
  await expect(app.rows.first()).toContainText("missing-default");
});

test("stored data is counted against the type that wrote it", async ({ app }) => {
  await check(app, TWO, TWO);
  await app.drop("Stored data", { "orders.avro": ORDERS });
  await expect(app.verdict).toContainText(
    "Stored data of shop.Order: 2 records of 1 writer, in 1 file: none",
  );
});

test("where nothing says which type is meant, the choice is offered", async ({ app }) => {
  await check(app, JSON.stringify([{ version: 1, schema: shopOrder(field("id", '"string"')) }]), TWO);
  await expect(app.verdict).toContainText("choose one under “Type”");
  await app.choose("Type", "shop.Order");
  await expect(app.title).toHaveText("Blocked");
  await expect(app.verdict).toContainText("only the type shop.Order");
});

test("the timeline of IDL is that of the type which changes", async ({ app }) => {
  const versions = [0, 1, 2, 3, 4].map((at) => TWO.replace("long id;", `long id; int f${at} = 0;`));
  await check(app, versions.join("\n---\n"), versions[4]);
  await expect(app.card("Timeline").getByRole("heading", { level: 3 })).toHaveCount(5);
  await expect(app.card("Timeline")).toContainText("Order.f4");
  await expect(app.card("Timeline")).not.toContainText("Customer");
});

test("every container is counted whatever its name, and the other files are named", async ({ app, page }) => {
  await check(app, "", shopOrder(ID));
  const names = ["lake/old.bin", "lake/orders", "lake/target/part-0.avro"];
  await app.drop("Stored data", {
    ...Object.fromEntries(names.map((name) => [name, ORDERS])),
    "lake/_SUCCESS": "",
  });
  await expect(app.verdict).toContainText("6 records of 1 writer, in 3 files");
  await app.drop("Stored data", { "_orders.avro": ORDERS });
  await expect(app.verdict).toContainText("8 records of 1 writer, in 4 files");
  await expect(page.getByRole("list", { name: "Stored files" }).getByRole("listitem")).toHaveText([
    "read_orders.avro",
    /^left outlake\/_SUCCESSa marker/,
    ...names.map((name) => `read${name}`),
  ]);
});

test("with stored data and no history, the registry only may accept", async ({ app }) => {
  await check(app, "", shopOrder(ID));
  await app.drop("Stored data", {
    "a.avro": ORDERS,
    "b.avro": container(shopOrder(field("id", '"int"')), [long(1)]),
  });
  await expect(app.verdict.locator(".answer.plain strong")).toHaveText("May accept");
  await expect(app.pane("Released history")).not.toContainText("versions read");
  await expect(app.card("Timeline")).toHaveCount(0);
});

test("a version that blocks through its data is not called unchecked", async ({ app }) => {
  const old = shopOrder(field("id", '"double"'));
  await check(app, `${old}\n---\n${shopOrder(ID)}`, shopOrder(ID));
  await app.drop("Stored data", { "a.avro": container(old, [Buffer.alloc(8)]) });
  await expect(app.card("By version").getByRole("row").last()).toHaveText("1blockedunchecked");
});

test("under exact names, the rename of an optional field blocks", async ({ app }) => {
  const optional = (name) => record(field(name, '["null", "string"]', ', "default": null'));
  await check(
    app,
    optional("user_id"),
    optional("buyer").replace('"default"', '"aliases": ["user_id"], "default"'),
  );
  await expect(app.title).toHaveText("Compatible");
  await app.choose("Aliases", "exact");
  await expect(app.title).toHaveText("Blocked");
});

test("a type of IDL that is renamed with an alias is a rename", async ({ app }) => {
  await diff(app, TWO, TWO.replace("record Order", '@aliases(["Order"]) record Purchase'));
  await expect(app.rows.first()).toContainText(/breaks forward.*type-renamed/);
  await expect(app.verdict).toContainText("Consumers first");
});

test("IDL that has a schema in JSON and another type only adds that", async ({ app }) => {
  await diff(app, shopOrder(ID), TWO);
  await expect(app.rows.locator(".message")).toHaveText(["The schema shop.Customer is added."]);
});

test("a record that comes to use the only other one is an addition", async ({ app }) => {
  const shop = (more) => `@namespace("shop") protocol P { record Order { long id; } ${more} }`;
  await diff(app, shop(""), shop("record Invoice { Order order; }"));
  await expect(app.rows.locator(".message")).toHaveText(["The schema shop.Invoice is added."]);
});

test("each type of IDL has its fingerprints", async ({ app }) => {
  await diff(app, TWO, TWO.replace("long id", "int id"));
  await expect(app.card("Fingerprints (CRC-64-AVRO)").locator(".label")).toHaveText([
    "Old shop.Customer",
    "Old shop.Order",
    "New shop.Customer",
    "New shop.Order",
  ]);
});

test("a string that gains `uuid` harms no old consumer", async ({ app }) => {
  await diff(
    app,
    record(field("id", '"string"')),
    record(field("id", '{"type": "string", "logicalType": "uuid"}')),
  );
  await expect(app.verdict).toContainText("Producers first");
  await expect(app.rows).not.toContainText("old consumers");
});

test("a break in a shared type marks each subject that it reaches, also in an export", async ({ app }) => {
  const side = (type) => ({
    "address.avsc": address(type),
    "id.avsc": '"long"',
    "order.avsc": user("Order"),
    "refund.avsc": user("Refund"),
  });
  await folders(app, side('"int"'), side('"string"'));
  await expect(app.card("Subjects").getByRole("listitem")).toHaveText([
    /^blockedaddress/,
    /^compatibleid/,
    /^blockedorder/,
    /^blockedrefund/,
  ]);
  const { subjects } = JSON.parse(await app.saved("JSON"));
  expect(subjects.map(({ verdict }) => verdict)).toEqual(["blocked", "compatible", "blocked", "blocked"]);
});

test("a file that moves with its namespace is followed", async ({ app }) => {
  const side = (space, type) => ({
    [`${space}/order.avsc`]: record(field("id", type)).replace("Order", `${space}.Order`),
    "id.avsc": '"long"',
  });
  await folders(app, side("billing", '"string"'), side("shop", '"long"'));
  await expect(app.title).toHaveText("Blocked");
  await expect(app.rows.first()).toContainText("type-mismatch");
});

test("a file that cannot be read blocks, and the rest is compared", async ({ app }) => {
  const latin = Buffer.from(user("Refund").replace("{", '{"doc": "é", '), "latin1");
  await folders(
    app,
    { "address.avsc": address('"long"'), "order.avsc": '{"type": "rec', "refund.avsc": user("Refund") },
    { "address.avsc": address('"int"'), "order.avsc": user("Order"), "refund.avsc": latin },
  );
  await expect(app.title).toHaveText("Blocked, and something was not checked");
  await expect(app.rows.filter({ hasText: "unread-version" })).toContainText("old:refund.avsc");
  await expect(app.card("Changes").locator(".message")).toHaveText([/int is promoted to long/]);
  await expect(app.verdict).toContainText("Not all compared");
});

test("IDL imports a file of any extension from its folder", async ({ app }) => {
  await folders(app, {
    "address.json": address('"string"'),
    "shop.avdl": 'protocol P { import schema "address.json"; record Order { Address to; } }',
  });
  await expect(app.title).toHaveText("Valid: 1 file");
});
