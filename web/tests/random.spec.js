// After any sequence of actions, a view shows what a fresh page shows for the inputs that are on the screen.

import { container, long } from "./avro.js";
import { App, expect, field, record, TWO, test } from "./page.js";

/** `AVROVET_SEEDS=20` tries more. */
const SEEDS = Number(process.env.AVROVET_SEEDS ?? 1);
const ACTIONS = 14;

const ID = field("id", '"long"');
const SCHEMAS = [
  record(ID),
  record(field("id", '"int"')),
  record(ID, field("note", '["null", "string"]')),
  record(field("to", '"Address"')),
  TWO,
  TWO.replace("long id", "int id"),
  '"long"',
  "{",
];
const ADDRESS = record(ID).replace("Order", "Address");
const CONTAINERS = { "a.avro": container(record(ID), [long(7)]), "b.avro": container('"long"', [long(8)]) };
const FOLDERS = SCHEMAS.map((schema, at) => ({ [`order${at}.avsc`]: schema, "address.avsc": ADDRESS }));
const TEXTS = {
  Bytes: ["0e", "000000002a0e", "0e\n10"],
  "JSON values": ["7", '{"id": 7}\n{"id": 8}'],
  "Referenced schemas": [ADDRESS, ADDRESS.replace("long", "int")],
  "Released copies": [ADDRESS, ADDRESS.replace("long", "int")],
};
const BUTTONS = /^(Undo|Redo|Swap|Fix:|Apply all|Make a sample|Remove the file|They have not|Close)/;

/** Mulberry32. */
function generator(seed) {
  let state = seed;
  return (items) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return items[((mixed ^ (mixed >>> 14)) >>> 0) % items.length];
  };
}

/** All that a person can see of the inputs. A folded pane shows nothing. */
function visibleInputs(page) {
  return page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((own) => own.checkVisibility());
    const textOf = (editor) =>
      editor.querySelector(".cm-placeholder")
        ? ""
        : [...editor.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\n");
    const labelOf = (control) => control.labels[0].textContent.trim();
    const editors = all("main .cm-content:not([aria-readonly])");
    return {
      menus: all("main .field select").map((menu) => [labelOf(menu), menu.value]),
      switches: all("main input[type=checkbox]").map((box) => [labelOf(box), box.checked]),
      texts: editors.map((editor) => [editor.ariaLabel, textOf(editor)]),
      stored: all('[aria-label="Stored files"] samp').map((name) => name.textContent),
      bytes: /^\w\.avro/.exec(document.querySelector(".pane-data .status")?.textContent ?? "")?.[0],
    };
  });
}

function result(page) {
  return page.evaluate(() =>
    [...document.querySelectorAll(".verdict, .results")].map(
      (part) => `${part.ariaBusy} ${part.textContent}`,
    ),
  );
}

async function idle(page) {
  await expect(page.locator('main [aria-busy="true"]')).toHaveCount(0);
  // The answers of the smaller jobs follow at once.
  await expect
    .poll(async () => {
      const before = await page.locator("main").innerText();
      await page.waitForTimeout(40);
      return before === (await page.locator("main").innerText());
    })
    .toBe(true);
}

async function setText(app, label, text) {
  const fold = app.page.getByText(`${label} (optional)`);
  if (!(await app.editor(label).isVisible())) await fold.click();
  await app.type(label, text);
}

/** Does one thing that the screen offers, and returns that in words. */
async function act(app, pick) {
  const { page } = app;
  const { menus, switches, texts } = await visibleInputs(page);
  const folded = (await page.locator("summary:visible").allTextContents()).flatMap(
    (summary) => /(.*) \(optional\)/.exec(summary)?.[1] ?? [],
  );
  const panes = [...texts.map(([label]) => label), ...folded];
  const buttons = await page.locator("main").getByRole("button", { name: BUTTONS, disabled: false }).all();
  const kind = pick([
    "paste",
    "paste",
    "drop",
    "menu",
    "menu",
    "switch",
    "example",
    "button",
    "button",
    "button",
  ]);
  if (kind === "button" && buttons.length > 0) {
    const button = pick(buttons);
    const name = await button.textContent();
    await button.click();
    return name;
  }
  if (kind === "example" || (kind === "menu" && menus.length > 0)) {
    const label = kind === "example" ? "Load an example" : pick(menus)[0];
    const options = page.getByLabel(label, { exact: true }).locator("option:enabled");
    const value = pick(await options.evaluateAll((all) => all.map((option) => option.value)));
    await app.choose(label, value);
    return `${label}: ${value}`;
  }
  if (kind === "switch" && switches.length > 0) {
    const box = page.getByRole("checkbox", { name: pick(switches)[0], exact: true });
    if (await box.isEnabled()) await box.click();
    return "a switch";
  }
  const label = pick([...panes, ...((await app.pane("Stored data").count()) > 0 ? ["Stored data"] : [])]);
  if (label === "Stored data" || (label === "Bytes" && kind === "drop")) {
    const name = pick(Object.keys(CONTAINERS));
    await app.drop(label, { [name]: CONTAINERS[name] });
    await expect(app.pane(label)).toContainText(name);
    return `${name} on ${label}`;
  }
  const text = pick(TEXTS[label] ?? SCHEMAS);
  if (kind === "drop" && !folded.includes(label)) {
    await app.drop(label, { "own.avsc": text });
    await expect(app.pane(label)).toContainText("Loaded own.avsc");
  } else await setText(app, label, text);
  return `${kind} in ${label}: ${text}`;
}

/** Enters these inputs by hand, on a page without any. */
async function enter(app, view, { menus, switches, texts, stored, bytes }) {
  await app.page.goto("about:blank");
  await app.open(`#/${view}`);
  await app.choose("Load an example", "blank");
  for (const [label, value] of menus.filter(([label]) => label === "Convert")) await app.choose(label, value);
  if (bytes) {
    await app.drop("Bytes", { [bytes]: CONTAINERS[bytes] });
    await expect(app.pane("Bytes")).toContainText(bytes);
  }
  for (const [label, text] of texts.filter(([, text]) => text !== "")) {
    // That pane is there only beside referenced schemas.
    const needsCompany = label === "Released copies" && (await app.pane(label).count()) === 0;
    if (needsCompany) await setText(app, "Referenced schemas", "x");
    await setText(app, label, text);
    if (needsCompany) await app.editor("Referenced schemas").press("ControlOrMeta+a");
    if (needsCompany) await app.editor("Referenced schemas").press("Delete");
  }
  if (stored.length > 0)
    await app.drop("Stored data", Object.fromEntries(stored.map((name) => [name, CONTAINERS[name]])));
  for (const [label, value] of menus) await app.choose(label, value);
  for (const [name, isOn] of switches.toSorted((left, right) => right[1] - left[1]))
    await app.page.getByRole("checkbox", { name, exact: true }).setChecked(isOn);
}

for (let seed = 1; seed <= SEEDS; seed++) {
  for (const [at, view] of ["check", "diff", "validate", "data"].entries())
    test(`${view} is a function of its visible inputs, seed ${seed} @chromium`, async ({ app, context }) => {
      const pick = generator(10 * seed + at);
      const fresh = new App(await context.newPage(), app.browserName, `${app.outputDir}-fresh`);
      await app.open(`#/${view}`);
      const story = [];
      for (let step = 0; step < ACTIONS; step++) {
        story.push(await act(app, pick));
        await idle(app.page);
        await enter(fresh, view, await visibleInputs(app.page));
        await idle(fresh.page);
        expect(await result(app.page), story.join("\n")).toEqual(await result(fresh.page));
      }
    });

  test(`folder is a function of its visible inputs, seed ${seed} @chromium`, async ({ app, context }) => {
    const pick = generator(seed);
    const fresh = new App(await context.newPage(), app.browserName, `${app.outputDir}-fresh`);
    const panes = ["Folder", "Old folder"];
    const open = async (own, pane, at) => {
      const files = Object.entries(FOLDERS[at]).map(([path, text]) => [`release${at}/${path}`, text]);
      await own.drop(pane, Object.fromEntries(files));
      await expect(own.pane(pane)).toContainText(`release${at},`);
    };
    await app.open("#/folder");
    await open(app, pick(panes), 0);
    for (let step = 0; step < ACTIONS; step++) {
      const kind = pick(["drop", "drop", "Mode", "Undo", "Redo"]);
      const button = app.page.getByRole("button", { name: kind, disabled: false });
      if (kind === "Mode") await app.choose(kind, pick(["auto", "FULL", "NONE"]));
      else if (kind !== "drop" && (await button.count()) > 0) await button.click();
      else await open(app, pick(panes), pick([...FOLDERS.keys()]));
      await idle(app.page);
      await fresh.page.goto("about:blank");
      await fresh.open("#/folder");
      const shown = await Promise.all(panes.map((pane) => app.pane(pane).locator(".status").textContent()));
      if (!shown[0].startsWith("schemas")) await fresh.choose("Load an example", "blank");
      for (const [side, pane] of panes.entries()) {
        const at = /^release(\d)/.exec(shown[side])?.[1];
        if (at) await open(fresh, pane, at);
      }
      for (const [label, value] of (await visibleInputs(app.page)).menus) await fresh.choose(label, value);
      await idle(fresh.page);
      expect(await result(app.page), shown.join(" against ")).toEqual(await result(fresh.page));
    }
  });
}
