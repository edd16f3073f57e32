import { expect, field, record, test } from "./page.js";

const ID = field("id", '"int"');
const DISCOUNT = field("discount", '"int"', ', "default": 0');

async function propose(app, released, proposed) {
  await app.open();
  await app.type("Released history", released);
  await app.type("Proposed schema", proposed);
  await app.choose("Mode", "BACKWARD");
  await expect(app.title).toHaveText("Compatible");
}

test("a named consumer that loses a field is in the table of who is harmed", async ({ app, page }) => {
  await propose(app, record(ID, DISCOUNT), record(ID));
  await app.button("Add a named consumer").click();
  const consumer = page.getByRole("group", { name: "Consumer 1" });
  await consumer.getByLabel("Name").fill("billing");
  await consumer.getByLabel("Owner").fill("@shop/billing");
  await consumer.getByLabel("Its schema").fill(record(ID, DISCOUNT));
  await expect(app.title).toHaveText("Blocked");
  await expect(page.getByRole("row", { name: /billing/ })).toContainText(/@shop\/billing.*Order\.discount/);
  await app.button("Remove consumer 1").click();
  await expect(app.title).toHaveText("Compatible");
});

test("a sink is a reader to tick", async ({ app, page }) => {
  await propose(app, record(ID), record(field("id", '"double"')));
  await page.getByRole("checkbox", { name: /iceberg/i }).check();
  await expect(app.title).toHaveText("Blocked");
  await expect(app.rows.first()).toContainText("sink-changes-value");
});
