import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const launchOptions = {
  executablePath: process.env.AVROVET_BROWSER ?? onPath("chromium") ?? onPath("google-chrome"),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};

export const firefoxOptions = {
  executablePath: process.env.AVROVET_FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox"),
  firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
};

export const PAGE = new URL("../dist/avrovet.html", import.meta.url);
