import { expect, field, record, test } from "./page.js";

const ID = field("id", '"long"');
const optional = (count) =>
  Array.from({ length: count }, (_, at) => `\n${field(`f${at}`, '["null", "int"]')}`);

async function propose(app, ...fields) {
  await app.open();
  await app.choose("Mode", "BACKWARD");
  await app.type("Released history", record(ID));
  await app.paste("Proposed schema", record(ID, ...fields));
}

test("a fix lands in the right place after a byte order mark", async ({ app }) => {
  await app.open("#/validate");
  await app.type("Schema", `\ufeff${record(field("note", '["string", "null"]', ', "default": null'))}`);
  await app.button("Fix:").click();
  await expect(app.title).toHaveText("Valid");
  await expect(app.editor("Schema")).toContainText(
    record(field("note", '["null", "string"]', ', "default": null')),
  );
});

test("a double click makes one edit @chromium", async ({ app }) => {
  await propose(app, ...optional(3));
  await app.button("Fix:").first().dblclick({ delay: 150 });
  await app.settled();
  await expect(app.button("Fix:")).toHaveCount(2);
  await app.button("Undo").click();
  await expect(app.button("Fix:")).toHaveCount(3);
});

test("undo is on screen after a fix far down the list", async ({ app }) => {
  await propose(app, ...optional(15));
  await app.button("Fix:").last().click();
  await expect(app.button("Undo")).toBeInViewport({ ratio: 1 });
});

test("where the checked fixes end is said, and one button applies the rest too", async ({ app, page }) => {
  await propose(app, ...optional(450));
  await expect(page.locator(".fixes")).toContainText("may have a fix that is not shown");
  await app.button("Apply all safe fixes").click();
  await expect(app.verdict).toContainText("Compatible");
});

test("the button for all safe fixes leaves a guess alone, and is one step to undo", async ({ app }) => {
  await propose(app, field("note", '["null", "string"]', ', "default": "null"'), ...optional(2));
  await expect(app.button("Guess:")).toHaveCount(1);
  await app.button("Apply all safe fixes").click();
  await expect(app.button("Fix:")).toHaveCount(0);
  await expect(app.button("Guess:")).toHaveCount(1);
  await expect(app.editor("Proposed schema")).toContainText('"default": "null"');
  await app.button("Undo").click();
  await expect(app.button("Fix:")).toHaveCount(2);
});
