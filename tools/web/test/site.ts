// Serves build/web on the loopback interface, and opens it in Chromium, or with BROWSER=firefox in Firefox.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox, type BrowserContext, type BrowserContextOptions, type Page } from "playwright-core";

const root = join(import.meta.dirname, "../../..");
export const site = join(root, "build/web");
export const examples = join(root, "docs/examples");
export const status = "#machine-headline";
export const screen = "#terminal .xterm-rows";

const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

// In a folder, as a site seldom has a host to itself.
const server = createServer(({ url = "" }, response) => {
  const name = url === "/folder/" ? "index.html" : basename(url);
  readFile(join(site, url.startsWith("/folder/") ? name : "")).then(
    (contents) => response.setHeader("Content-Type", types[extname(name)] ?? "text/plain").end(contents),
    () => response.writeHead(404).end(),
  );
}).listen(0, "127.0.0.1");
await once(server, "listening");
export const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/folder/`;

const patience = 60_000;
const downloadsPath = mkdtempSync(join(tmpdir(), "fanfold-"));
const find = (program: string) => execFileSync("which", [program], { encoding: "utf8" }).trim();
// The channel has Playwright drive an ordinary Firefox, over WebDriver BiDi. That cannot change
// the colour scheme for one test, so Firefox is dark throughout.
const browser = await (process.env.BROWSER === "firefox"
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? find("firefox-esr"),
      firefoxUserPrefs: { "ui.systemUsesDarkTheme": 1 },
      downloadsPath,
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM ?? find("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
      downloadsPath,
    }));
after(async () => {
  await browser.close();
  server.close();
  rmSync(downloadsPath, { recursive: true, force: true });
});

/** A test in a browser that has never seen the page. Any error or request to another site fails it. */
export function pageTest(name: string, body: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1360, height: 820 }, reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(patience);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    try {
      await body(await openTab(context));
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  });
}

export async function openTab(context: BrowserContext): Promise<Page> {
  const page = await context.newPage();
  await page.goto(address);
  await shows(page, "#source-headline", "main.mac, line 7");
  return page;
}

/** Waits until the element has the text. */
export async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  try {
    await page.locator(selector, { hasText: text }).first().waitFor();
  } catch {
    assert.fail(`${selector} has ${JSON.stringify(await page.locator(selector).allTextContents())}, not ${text}`);
  }
}

export async function openFiles(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const chosen = Object.entries(files).map(([name, contents]) => ({ name, mimeType: "", buffer: Buffer.from(contents) }));
  await page.setInputFiles("#file-picker", chosen);
  await shows(page, "#files", chosen[0]?.name ?? "");
}

export async function choose(page: Page, title: string): Promise<void> {
  await page.selectOption("#project", { label: title });
}

/** Presses a button that asks a question. */
export async function answer(page: Page, button: string, text: string): Promise<void> {
  await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.accept(text)), page.click(button)]);
}

/** Firefox does not tell Playwright of a download, so this looks in the folder. */
export async function downloaded(page: Page, button: string): Promise<Buffer> {
  await page.click(button);
  for (const end = Date.now() + patience; Date.now() < end; await sleep(20)) {
    const [name, ...others] = readdirSync(downloadsPath);
    if (!name || others.length > 0 || /\.(part|crdownload)$/.test(name)) continue;
    const contents = readFileSync(join(downloadsPath, name));
    if (contents.length === 0) continue;
    rmSync(join(downloadsPath, name));
    return contents;
  }
  return assert.fail(`${button} downloaded nothing`);
}

export async function drop(page: Page, name: string, bytes: Buffer, target = ".cm-content"): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await page.dispatchEvent(target, "drop", { dataTransfer });
}

export function runTool(tool: string, folder: string, ...args: string[]): Buffer {
  return execFileSync(join(root, "build/bin", tool), args, { cwd: folder });
}
