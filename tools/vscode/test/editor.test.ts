// The packaged extension in a real VS Code: code-server, under Chromium.
//
// Both must be on the PATH, as must fanfold and the Node.js that code-server wants.
// `tools/dev vscode` makes the package. With
// SCREENSHOTS naming a folder, a picture of each step is left there.

import assert from "node:assert/strict";
import { ChildProcess, execFileSync, spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { Browser, Page, chromium } from "playwright-core";

const root = resolve(__dirname, "../../..");
const scratch = mkdtempSync(join(tmpdir(), "fanfold-editor-"));
const folder = join(scratch, "work");
const which = (program: string) => execFileSync("which", [program], { encoding: "utf8" }).trim();
const settings = {
  // VS Code takes its PATH from a login shell, which need not keep ours.
  "fanfold.path": which("fanfold"),
  "telemetry.telemetryLevel": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  // Only this renderer leaves the text where a test can read it.
  "terminal.integrated.gpuAcceleration": "off",
};
const twice = `START:\tMOV\t#1000,SP
\tMOV\t#'?,R0
\tCALL\tF$PUTC
\tCALL\tF$GETC
\tCALL\tF$PUTC
\tCALL\tF$PUTC
\tHALT
\t.END\tSTART
`;
const tests = `inputs: [twice.mac]
tests:
  - {name: doubles, input: a, expect: {output: "?aa"}}
  - {name: triples, input: a, expect: {output: "?aaa"}}
`;
let server: ChildProcess | undefined;
let browser: Browser | undefined;
let page: Page;

/** Returns its address, which is on the loopback interface. */
async function startServer(): Promise<string> {
  const own = ["--config", join(scratch, "config.yaml"), "--user-data-dir", scratch];
  own.push("--extensions-dir", join(scratch, "extensions"));
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  for (const scope of ["User", "Machine"]) {
    mkdirSync(join(scratch, scope));
    writeFileSync(join(scratch, scope, "settings.json"), JSON.stringify(settings));
  }
  execFileSync("code-server", [...own, "--install-extension", join(root, "build/fanfold.vsix")], { env });
  const alone = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const local = ["--auth", "none", "--bind-addr", "127.0.0.1:0"];
  // In a process group of its own, so that its children can be ended with it.
  const started = spawn("code-server", [...own, ...alone, ...local], { env, detached: true });
  server = started;
  for await (const line of createInterface(started.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server did not start");
}

/** Types into the box that opens files, goes to a line after ":", and runs a command after ">". */
async function quickOpen(text: string, choice = text.replace(/^[>:]/, "")): Promise<void> {
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(text);
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: choice }).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

async function see(selector: string, hasText?: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText }).first().waitFor();
}

function step(name: string, body: () => Promise<void>): void {
  test(name, async () => {
    try {
      await body();
    } finally {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  });
}

before(async () => {
  cpSync(join(root, "docs/examples/primes"), join(folder, "primes"), { recursive: true });
  cpSync(join(root, "docs/examples/nim.mac"), join(folder, "nim.mac"));
  writeFileSync(join(folder, "primes/fanfold.project"), "--format sav -o primes.out\n");
  writeFileSync(join(folder, "twice.mac"), twice);
  writeFileSync(join(folder, "odd.mac"), "START:\tNOP\n\tNOP\n\tTST\t@#1\n\t.END\tSTART\n");
  writeFileSync(join(folder, "twice.test.yaml"), tests);
  const address = await startServer();
  browser = await chromium.launch({
    executablePath: which("chromium"),
    args: ["--disable-background-networking", "--disable-component-update"],
  });
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(25_000);
  await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
  await page.getByRole("treeitem", { name: "nim.mac" }).click();
  await page.mouse.move(0, 0);
  await see(".statusbar-item", "MACRO-11");
});

after(async () => {
  await browser?.close();
  if (server?.pid) process.kill(-server.pid);
  rmSync(scratch, { recursive: true, maxRetries: 5 });
});

step("a mistake is marked as it is typed", async () => {
  await quickOpen("main.mac");
  await quickOpen(":1");
  await page.keyboard.insertText("        MOVV    R1,R2");
  await see(".squiggly-error");
  await page.keyboard.press("F8");
  await see(".marker-widget", "MOVV");
  await quickOpen(">File: Revert File");
  await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
});

step("a symbol leads to another module", async () => {
  await quickOpen("#SIEVE", "SIEVE");
  await see(".tab.active", "sieve.mac");
});

step("F5 stops at a breakpoint", async () => {
  await page.keyboard.press("F9");
  await page.keyboard.press("F5");
  await see(".debug-call-stack .monaco-list-row", "SIEVE");
  await see(".debug-variables .monaco-list-row", "R0");
});

step("a step can be taken back", async () => {
  await page.keyboard.press("F10");
  await see(".debug-variables .monaco-list-row", /PC.*<SIEVE\+4>/);
  await page.getByRole("button", { name: "Step Back" }).first().click();
  await see(".debug-variables .monaco-list-row", /PC.*<SIEVE>/);
});

step("the terminal shows what the program prints", async () => {
  await page.keyboard.press("F5");
  await see(".xterm-rows", "89 97");
  await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
});

const picture = () => page.frameLocator("iframe.webview >> nth=-1").frameLocator("#active-frame");

for (const title of ["Load Map", "Tape"]) {
  step(`the ${title} is drawn at full size, in one tab`, async () => {
    await quickOpen(`>Fanfold: Show the ${title}`);
    await see(".tab.active", title);
    await quickOpen(`>Fanfold: Show the ${title}`);
    const image = picture().getByAltText(title);
    const scale = () => image.evaluate((it: HTMLImageElement) => it.decode().then(() => it.width / it.naturalWidth));
    assert.equal(await scale(), 1);
    await picture().getByRole("button", { name: "Zoom in" }).click();
    assert.ok((await scale()) > 1);
    assert.equal(await page.locator(".tab", { hasText: title }).count(), 1);
    await page.locator(".tab", { hasText: title }).click({ button: "middle" });
  });
}

step("a build that fails is explained in place of its picture", async () => {
  writeFileSync(join(folder, "bad.mac"), "START:\tMOV\tR1\n\t.END\tSTART\n");
  await quickOpen("bad.mac");
  await quickOpen(">Fanfold: Show the Tape");
  await picture().getByText("bad.mac:1:").waitFor();
  await page.locator(".tab", { hasText: "Tape" }).click({ button: "middle" });
});

step("the terminal takes the keyboard, run after run", async () => {
  for (const key of ["q", "z"]) {
    await quickOpen("twice.mac");
    await page.keyboard.press("F5");
    await see(".xterm-rows", /^\?\s*$/);
    await page.keyboard.press(key);
    await see(".xterm-rows", new RegExp(`^\\?${key}${key}\\s*$`));
    await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  }
  assert.equal(await page.locator(".tab.dirty").count(), 0);
});

step("a fault without the debugger leads to its line", async () => {
  await quickOpen("odd.mac");
  await page.keyboard.press("Control+F5");
  await see(".xterm-rows", "odd address");
  await see(".statusbar-item", "Ln 3,");
});

step("the test view runs the tests", async () => {
  await quickOpen(">Testing: Focus on Test Explorer View");
  await see(".test-explorer .monaco-list-row", "twice.test.yaml");
  await quickOpen(">Test: Run All Tests");
  await see(".result-summary", "1/2");
});
