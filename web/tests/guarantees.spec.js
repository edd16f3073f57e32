import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { PAGE } from "./browser.js";
import { expect, field, record, test } from "./page.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const COMMAND = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug", "avrovet");

test("the page's report is the command's, byte for byte", async ({ app }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  const pairs = readFileSync(join(ROOT, "conformance/pairs.jsonl"), "utf8").trim().split("\n");
  await app.open();
  await app.choose("Mode", "FULL");
  for (const pair of pairs.filter((_, at) => at % 100 === 0).map((line) => JSON.parse(line))) {
    const history = `{"versions": [${pair.old}]}`;
    writeFileSync(join(outputDir, "history"), history);
    writeFileSync(join(outputDir, "proposal"), pair.new);
    const flags =
      "--history history --subject orders-value --mode FULL --witnesses all --request --format json --no-config";
    const command = spawnSync(COMMAND, ["check", "proposal", ...flags.split(" ")], {
      cwd: outputDir,
      encoding: "utf8",
    });
    await app.type("Released history", history);
    await app.type("Proposed schema", pair.new);
    expect(String(await app.saved("JSON")), pair.id).toBe(command.stdout);
  }
});

test("a folder's report is the command's, byte for byte", async ({ app }) => {
  const side = (zip, note) => ({
    "avrovet.toml": 'version = 1\nmode = "FULL"\nsubject = "{stem}-value"\nrefs = ["address.avsc"]\n',
    "address.avsc": record(field("zip", zip)).replace("Order", "Address"),
    "order.avsc": record(field("to", '"Address"'), ...note),
  });
  const [now, then] = [side('"string"', [field("note", '["null", "string"]')]), side('"int"', [])];
  await app.open("#/folder");
  await app.drop("Folder", now);
  await app.drop("Old folder", then);
  await expect(app.title).toHaveText("Blocked");
  await app.settled();
  const [cwd, old] = [now, then].map((files) => dirname(app.onDisk(files)[0]));
  const flags = ["--against", old, "--witnesses", "all", "--format", "json"];
  const command = spawnSync(COMMAND, ["check", ".", ...flags], { cwd, encoding: "utf8" });
  expect(String(await app.saved("JSON"))).toBe(command.stdout.replaceAll(`${old}/`, "old:"));
});

test("from a static host nothing else is requested, and the policy forbids it @chromium", async ({
  app,
  page,
}) => {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader("content-type", "text/html").end(readFileSync(PAGE));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const seen = [];
  page.context().on("request", (request) => seen.push(request.url()));
  try {
    await page.goto(`${origin}/page`);
    for (const view of ["Diff", "Validate", "Folder", "Data", "Compatibility"]) {
      await page.getByRole("link", { name: view, exact: true }).click();
      await app.settled();
    }
    expect(seen.filter((url) => !url.startsWith("blob:"))).toEqual([`${origin}/page`]);
    const upload = (url) =>
      fetch(url).then(
        () => "sent",
        () => "refused",
      );
    expect(await page.evaluate(upload, `${origin}/from-page`)).toBe("refused");
    expect(await page.workers()[0].evaluate(upload, `${origin}/from-worker`)).toBe("refused");
    expect(requests).toEqual(["/page"]);
  } finally {
    server.closeAllConnections();
    server.close();
  }
});

test("markup in a name, a doc or a subject stays text", async ({ app, page }) => {
  const markup = "<img src=x><b id=injected>`</b>";
  const schema = record(field(markup, '"int"', `, "doc": "${markup}", "${markup}": 1`));
  await app.open();
  await page.getByLabel("Subject").fill(markup);
  await app.type("Proposed schema", schema);
  await expect(app.rows.first()).toContainText("<img src=x><b id=injected>");
  await page.locator(".cm-lintRange-error").first().hover();
  await expect(page.locator(".cm-tooltip")).toContainText("<img src=x>");
  await expect(page.locator("#injected, img[src=x]")).toHaveCount(0);
  await app.open("#/diff");
  await app.type("New schema", schema);
  await app.type("Old schema", record());
  await expect(app.rows.filter({ hasText: "<img src=x>" })).not.toHaveCount(0);
  await expect(page.locator("#injected, img[src=x]")).toHaveCount(0);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 1280],
  ["light", 320],
]) {
  test(`every view is accessible and fits, ${colorScheme} at ${width}px @chromium`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 768 });
    for (const view of ["check", "diff", "validate", "folder", "data", "help/wrong-branch"]) {
      await app.open(`#/${view}`);
      await expect(page.locator(".finding, .layout, .rule").first()).toBeVisible();
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${view}: ${id} at ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(width);
    }
  });
}

test("the keyboard alone gets from an editor to a fix", async ({ app, page }) => {
  await app.open("#/validate");
  await app.editor("Schema").focus();
  for (
    let presses = 0;
    presses < 24 &&
    !(await app
      .button("Fix:")
      .first()
      .evaluate((button) => button === document.activeElement));
    presses++
  ) {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expect(app.verdict.locator("strong")).toHaveText("Valid");
});

test("a result for an older text is never shown @chromium", async ({ app, page }) => {
  await app.open("#/validate");
  await app.type("Schema", '"int"');
  // The worker holds its answers back until it is told to go on.
  await page.workers()[0].evaluate(() => {
    const send = self.postMessage.bind(self);
    self.held = [];
    self.postMessage = (message) =>
      message.state === "done" ? self.held.push(() => send(message)) : send(message);
  });
  const held = () => page.workers()[0].evaluate(() => self.held.length);
  await page.keyboard.insertText("x");
  await expect.poll(held).toBe(1);
  await page.keyboard.press("Backspace");
  await page.workers()[0].evaluate(() => self.held[0]());
  await expect.poll(held).toBe(2);
  expect(await app.verdict.locator("strong").textContent()).toBe("Valid");
  await expect(app.verdict).toHaveAttribute("aria-busy", "true");
  await page.workers()[0].evaluate(() => self.held[1]());
  await app.settled();
  await expect(app.verdict.locator("strong")).toHaveText("Valid");
});

test("the page recovers when the worker dies or crashes @chromium", async ({ app, page }) => {
  await app.open("#/validate");
  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await expect.poll(() => page.workers().length).toBe(0);
  await app.type("Schema", '"int"');
  await expect(app.verdict.locator("strong")).toHaveText("Valid");
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {
      throw new Error("on purpose");
    };
  });
  await app.type("Schema", '"long"');
  await expect(app.verdict).toContainText("The checker stopped");
  await app.type("Schema", '"lung"');
  await expect(app.verdict).toContainText("Invalid");
});

test("input at a limit works, and input past one names it", async ({ app }) => {
  const nested = (levels, leaf) =>
    Array.from({ length: levels }).reduce(
      (type, _, at) => `{"type":"record","name":"R${at}","fields":[{"name":"f","type":${type}}]}`,
      leaf,
    );
  await app.open();
  await app.paste("Released history", nested(333, '"long"'));
  await app.paste("Proposed schema", nested(333, '"int"'));
  await expect(app.rows.first()).toContainText("fails");
  await app.paste("Proposed schema", "[".repeat(5000));
  await expect(app.verdict).toContainText("past avrovet's limit of 1,000");
});
