import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { PAGE } from "./browser.js";

export { expect };

export const record = (...fields) => `{"type": "record", "name": "Order", "fields": [${fields.join(", ")}]}`;
export const TWO =
  '@namespace("shop") protocol P { record Customer { string name; } record Order { long id; } }';
export const field = (name, type, rest = "") => `{"name": "${name}", "type": ${type}${rest}}`;

/** The page as a person uses it. */
export class App {
  constructor(page, browserName, outputDir) {
    this.page = page;
    this.browserName = browserName;
    this.outputDir = outputDir;
    this.writes = 0;
    this.title = page.locator(".verdict strong").first();
    this.verdict = page.locator(".verdict");
    this.rows = page.locator(".finding");
  }

  async open(address = "") {
    await this.page.goto(`${PAGE}${address}`);
    if (!address.includes("help")) await this.settled();
  }

  settled() {
    return expect(this.verdict).toHaveAttribute("aria-busy", "false");
  }

  editor(label) {
    return this.page.getByRole("textbox", { name: label, exact: true });
  }

  pane(label) {
    return this.page.getByRole("region", { name: `${label} pane`, exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name });
  }

  async type(label, text) {
    // In Firefox, Playwright inserts text by changing the document behind the editor's back.
    if (this.browserName === "firefox") return this.paste(label, text);
    await this.editor(label).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  /** Chromium takes a long time to insert a long line as if it were typed. */
  async paste(label, text) {
    await this.editor(label).focus();
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
    await this.settled();
  }

  async choose(label, value) {
    await this.page.getByLabel(label, { exact: true }).selectOption(value);
    await this.settled();
  }

  async go(view) {
    await this.page.getByRole("link", { name: view, exact: true }).click();
    await expect(this.page).toHaveTitle(`${view} · avrovet`);
  }

  /** Writes `files`, which maps paths to text or bytes. Returns the files and folders at the top. */
  onDisk(files) {
    const folder = join(this.outputDir, `files-${this.writes++}`);
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return [...new Set(Object.keys(files).map((path) => join(folder, path.split("/")[0])))];
  }

  /** In Chromium this is a drag from the desktop. Firefox lets no program make one, so it gets the events. */
  async drop(label, files) {
    const pane = this.pane(label);
    await pane.scrollIntoViewIfNeeded();
    if (this.browserName !== "chromium") return this.dispatchDrag(pane, files);
    const { x, y, width, height } = await pane.boundingBox();
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: this.onDisk(files), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: x + width / 2, y: y + height / 2, data });
    await session.detach();
  }

  dispatchDrag(pane, files) {
    const contents = Object.entries(files).map(([name, content]) => [
      name,
      Buffer.from(content).toString("base64"),
    ]);
    return pane.evaluate((pane, contents) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of contents)
        dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      const target = pane.querySelector(".cm-content") ?? pane;
      for (const type of ["dragenter", "dragover", "drop"])
        target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }, contents);
  }

  /** A link from a file on the disk names no folder, so this puts the page's own before it. */
  async link() {
    await this.button("Share").click();
    return new URL(await this.page.getByLabel("Share link").inputValue(), PAGE).href;
  }

  /** In a page that knows nothing of this one. */
  async follow(link) {
    await this.page.goto("about:blank");
    await this.page.goto(link);
    await this.settled();
  }

  card(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  async copied(name) {
    await this.settled();
    await this.button(name).first().click();
    await expect(this.button("Copied").first()).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async saved(name) {
    await this.settled();
    const button = this.page.getByRole("button", { name, exact: true }).first();
    if (this.browserName === "firefox") return this.offeredBy(button);
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return readFileSync(await download.path());
  }

  /** Playwright hears of no download in Firefox, so this takes the file that the page hands over. */
  async offeredBy(button) {
    await this.page.evaluate(() => {
      HTMLAnchorElement.prototype.click = () => {};
      window.offered = new Promise((resolve) => {
        URL.createObjectURL = (blob) => resolve(blob.bytes());
      });
    });
    await button.click();
    return Buffer.from(await this.page.evaluate(async () => (await window.offered).toBase64()), "base64");
  }

  /** A scan starts after a pause. This keeps that from ending, until it is called with `false`. */
  holdScans(isHeld = true) {
    return this.page.evaluate((isHeld) => {
      window.soon ??= window.setTimeout.bind(window);
      window.setTimeout = (run, wait) => window.soon(run, wait === 300 && isHeld ? 1e6 : wait);
    }, isHeld);
  }

  selection() {
    return this.page.evaluate(() => getSelection().toString());
  }
}

export const test = base.extend({
  app: async ({ page, browserName }, use, { outputDir }) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(new App(page, browserName, outputDir));
    expect(errors.filter((message) => !message.includes("on purpose"))).toEqual([]);
  },
});
