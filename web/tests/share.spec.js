import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { expect, field, record, test } from "./page.js";

test("a link is made only on request, and carries the inputs whole", async ({ app }) => {
  await app.open();
  await app.type("Proposed schema", record(field("id", '"long"', ', "doc": "Zoë 😀 #?&%"')));
  await app.choose("Mode", "FULL");
  expect(app.page.url()).not.toContain("?");
  await app.button("Share").click();
  const link = await app.copied("Copy link");
  // The sender's path stays out of it, and the receiver pastes it into their own copy.
  expect(link).toMatch(/^avrovet\.html#\/check\?v=1&s=/);
  await app.page.goto("about:blank");
  await app.open();
  await app.button("Share").click();
  await app.page.getByLabel("Open a link").fill(link);
  await expect(app.editor("Proposed schema")).toContainText("Zoë 😀 #?&%");
  await expect(app.verdict).toContainText("Verdict under FULL");
});

const released = JSON.parse(readFileSync(new URL("released-links.json", import.meta.url)));
for (const { address, shows } of released) {
  test(`a released link still opens: ${address.split("&")[0]}`, async ({ app }) => {
    await app.open(address);
    for (const text of shows) await expect(app.page.locator("main")).toContainText(text);
  });
}

test("a damaged link, and one from a later version, say so", async ({ app }) => {
  await app.open(released[0].address.slice(0, -20));
  await expect(app.page.getByRole("alert")).toContainText("cut short");
  const [start, data] = released[1].address.split("s=");
  const stored = deflateSync('{"old": "\\"int\\"", "new": "\\"int\\""}', { level: 0 }).toString("latin1");
  const altered = Buffer.from(stored.replace("int", "ind"), "latin1").toString("base64url");
  for (const address of [`${start}s=${altered}`, "#/diff?v=", "#/diff?", `#/diff%3Fv=1&s=${data}`]) {
    await app.page.goto("about:blank");
    await app.open(address);
    await expect(app.page.getByRole("alert")).toContainText("damaged");
  }
  await app.open("#/diff?v=99&s=AAAA");
  await expect(app.page.getByRole("alert")).toContainText("newer avrovet");
});

test("going back to a link keeps later edits", async ({ app, page }) => {
  await app.open(released[1].address);
  await page.getByRole("link", { name: "Help" }).click();
  await page.getByRole("link", { name: "Diff", exact: true }).click();
  await app.type("New schema", '"double"');
  await page.goBack();
  await page.goBack();
  await expect(page).toHaveURL(/#\/diff$/);
  await expect(app.editor("New schema")).toHaveText('"double"');
});

test("a link holds no record that is off the screen", async ({ app }) => {
  await app.open("#/data");
  await app.choose("Convert", "encode");
  await app.type("JSON values", '{"password": "hidden"}');
  await app.choose("Convert", "decode");
  const shared = String(inflateSync(Buffer.from((await app.link()).split("s=")[1], "base64url")));
  expect(shared).toContain("Order");
  expect(shared).not.toContain("hidden");
});

test("a link to a dropped file does not show the file of another tab", async ({ app }) => {
  await app.open("#/data");
  await app.type("Writer schema", '"long"');
  await app.drop("Bytes", { "theirs.bin": Buffer.from([14]) });
  await expect(app.editor("Decoded JSON")).toHaveText("7");
  const link = await app.link();
  await app.drop("Bytes", { "mine.bin": Buffer.from([16]) });
  await expect(app.editor("Decoded JSON")).toHaveText("8");
  await app.page.evaluate((link) => location.assign(link), link);
  await expect(app.verdict).toContainText("A link does not hold a dropped file");
  await expect(app.editor("Decoded JSON")).toHaveCount(0);
});

test("a link that is too long to open is not offered", async ({ app, page }) => {
  await app.open("#/validate");
  const doc = randomBytes(900_000).toString("base64");
  await app.drop("Schema", { "large.avsc": record(field("id", '"long"', `, "doc": "${doc}"`)) });
  await expect(app.title).toHaveText("Valid");
  await app.button("Share").click();
  await expect(page.getByRole("alert")).toContainText("too large for a link");
  await expect(app.button("Copy link")).toHaveCount(0);
});

test("a link carries the chosen consumers", async ({ app, page }) => {
  await app.open();
  const holding = (name) => record(field("state", `{"type": "enum", "name": "${name}", "symbols": ["A"]}`));
  await app.type("Released history", holding("a.S"));
  await app.type("Proposed schema", holding("b.S"));
  await expect(app.title).toHaveText("Compatible");
  await page.getByRole("checkbox", { name: "avsc" }).check();
  await expect(app.title).toHaveText("Blocked");
  const link = await app.link();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(app.rows.first()).toContainText("That holds for avsc");
});
