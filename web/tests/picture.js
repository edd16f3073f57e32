// Takes the README's picture: npm run picture

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions, PAGE } from "./browser.js";

const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(PAGE.href);
await page.waitForSelector(".plan-step");
await page.screenshot({ path: fileURLToPath(new URL("../../docs/page.png", import.meta.url)) });
await browser.close();
