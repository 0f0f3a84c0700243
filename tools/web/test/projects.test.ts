// Keeping the user's work: in storage, between tabs, in links and in downloads.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { address, answer, choose, downloaded, drop, openFiles, openTab, pageTest, runTool, screen, shows, status } from "./site";

const tabs = (page: Page) => page.locator("#files button").allTextContents();
const ownTitles = (page: Page) => page.locator("optgroup[label=Yours] option").allTextContents();

async function linkOf(page: Page): Promise<string> {
  await page.click("#share");
  await page.locator("#share-link").waitFor();
  const link = await page.inputValue("#share-link");
  await page.keyboard.press("Escape");
  return link;
}

pageTest("two tabs see each other's changes, and neither undoes the other's", async (a) => {
  const b = await openTab(a.context());
  await answer(a, "#add-file", "extra.mac");
  await a.keyboard.type("; from A");
  await b.click(".cm-line:has-text('HALT')");
  await b.keyboard.type(" ; from B");
  await b.click("#files >> text=extra.mac");
  await shows(b, ".cm-content", /^; from A$/);
  await a.reload();
  await shows(a, "#files", "extra.mac");
  await shows(a, ".cm-content", "HALT ; from B");

  await a.click("#new");
  await a.click(".cm-line:has-text('HALT')");
  await a.keyboard.type(" ; made in A");
  await b.click("#new");
  await openFiles(b, { "same.mac": "; opened in B\n" });
  await openFiles(a, { "same.mac": "; opened in A\n" });
  await b.reload();
  await shows(b, ".cm-content", "opened in B");
  assert.deepEqual(await ownTitles(b), ["New program", "New program (2)", "same.mac", "same.mac (2)"]);
  await choose(b, "New program");
  await shows(b, ".cm-content", "made in A");
});

pageTest("a tab that has missed a change to its file keeps both versions", async (a) => {
  await openFiles(a, { "both.mac": "; start" });
  const b = await a.context().newPage();
  // As when a browser has put the tab to sleep.
  await b.addInitScript("addEventListener('storage', (event) => event.stopImmediatePropagation())");
  await b.goto(address);
  await shows(b, ".cm-content", "; start");
  for (const [page, typed] of [
    [a, " A"],
    [b, " B"],
  ] as const) {
    await page.click(".cm-content");
    await page.keyboard.type(typed);
    await b.waitForFunction((text) => JSON.stringify(localStorage).includes(`start${text}`), typed);
  }
  await shows(a, ".cm-content", "; start B");
  await choose(a, "both.mac (2)");
  await shows(a, ".cm-content", "; start A");
});

pageTest("an edit changes no other byte of a Latin-1 source with CR LF", async (page) => {
  const source = (typed: string) => Buffer.from(`GO:\tHALT${typed}\r\nTEXT:\t.ASCII /caf\xe9/\r\n\t.END GO\r\n`, "latin1");
  await openFiles(page, { "latin.mac": source("") });
  await shows(page, ".cm-content", "café");
  await page.click("#tape-tab");
  const tape = await downloaded(page, "#download-strip");
  await page.click(".cm-line:has-text('HALT')");
  await page.keyboard.type(" ;é\n;€");
  await shows(page, "#notice", "has no €");
  await page.reload();
  await shows(page, "#source-headline", "latin.mac, line 1");
  assert.deepEqual(await downloaded(page, "#save-file"), source(" ;é\r\n;"));
  await page.click("#tape-tab");
  assert.deepEqual(await downloaded(page, "#download-strip"), tape);
});

for (const version of [1, 2])
  pageTest(`the stored projects and the link of version ${version} open`, async (page) => {
    const sample = readFileSync(join(import.meta.dirname, `formats/version-${version}.json`), "utf8");
    const { storage, link } = JSON.parse(sample) as { storage: Record<string, string>; link: string };
    const isWhole = async () => {
      await shows(page, "#source-headline", "old.mac, line");
      assert.deepEqual([await ownTitles(page), await tabs(page)], [["old.mac"], ["old.mac", "edited.mac"]]);
      assert.equal(await page.inputValue("#model"), "11/20");
      assert.match((await downloaded(page, "#save-file")).toString("latin1"), /^; café\r\n/);
    };
    await page.evaluate((entries) => {
      for (const each of [localStorage, sessionStorage]) each.clear();
      Object.assign(localStorage, entries);
    }, storage);
    await page.reload();
    await isWhole();
    await choose(page, "Hello, world");
    await page.reload();
    await shows(page, ".cm-content", "<Changed>");

    await page.evaluate(() => localStorage.clear());
    await page.goto(address + link);
    await isWhole();
    await page.click("#run");
    await shows(page, screen, "Opened");
  });

pageTest("work survives a reload and travels in a link, and text stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  const source = `\t.MCALL PRINTL\nGO:\tMOV #1000,SP ; ${markup}\n\tPRINTL <Mine>\n\tHALT\n\t.END GO\n`;
  await page.click(".cm-line:has-text('HALT')");
  await page.keyboard.type(" ; kept");
  await page.keyboard.press("F9");
  await openFiles(page, { [`${markup}.mac`]: source });
  await page.reload();
  await shows(page, "#source-headline", markup);
  for (const view of ["#module-views >> text=Listing", "#link-tab", "#link-views >> text=Load map", "#tape-tab"])
    await page.click(view);
  await shows(page, "#tape-body", markup);
  assert.equal(await page.locator("img[src=x]").count(), 0);

  const link = await linkOf(page);
  await page.selectOption("#project", { index: 0 });
  await shows(page, ".cm-content", "HALT ; kept");
  await page.click("#run");
  await shows(page, status, "Breakpoint at 001060");

  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await shows(page, "#files", markup);
  await page.click("#run");
  await shows(page, screen, "Mine");
  await page.goto(link.slice(0, address.length + 40));
  await shows(page, "#notice", "damaged");

  await drop(page, "large.bin", randomBytes(800_000), "#files");
  await shows(page, "#files", "large.bin");
  await page.click("#share");
  await shows(page, "#notice", "too large for a link");
});

pageTest("files are added and ordered, and the project is renamed and downloaded for fanfold build", async (page) => {
  await openFiles(page, { "main.mac": "\t.INCLUDE /defs.mac/\nGO:\tMOV #SIZE,R0\n\tCALL TWICE\n\tHALT\n\t.END GO\n" });
  await answer(page, "#add-file", "defs.mac");
  await page.keyboard.type("\tSIZE = 3\n");
  await page.keyboard.press("Backspace");
  assert.equal((await downloaded(page, "#save-file")).toString(), "\tSIZE = 3\n");
  const name = "a routine with a name that is too long for the row of tabs.mac";
  await page.setInputFiles("#import-picker", { name, mimeType: "", buffer: Buffer.from("TWICE::\tASL R0\n\tRETURN\n\t.END\n") });
  await shows(page, "#files", name);
  assert.ok(await page.locator("#files").evaluate((bar) => bar.scrollLeft > 0));
  await page.dblclick("#file-earlier");
  await answer(page, "#rename", "My doubler");
  await page.reload();
  await shows(page, "#link-headline", "001000 TWICE");
  assert.deepEqual([await ownTitles(page), await tabs(page)], [["My doubler"], [name, "main.mac", "defs.mac"]]);

  const files = unzipSync(await downloaded(page, "#download"));
  await page.click("#tape-tab");
  const tape = await downloaded(page, "#download-strip");
  const scratch = mkdtempSync(join(tmpdir(), "fanfold-"));
  try {
    for (const [path, bytes] of Object.entries(files)) {
      mkdirSync(dirname(join(scratch, path)), { recursive: true });
      writeFileSync(join(scratch, path), bytes);
    }
    runTool("fanfold", join(scratch, "My-doubler"), "build");
    assert.deepEqual(readFileSync(join(scratch, "My-doubler/My-doubler.ptap")), tape);
  } finally {
    rmSync(scratch, { recursive: true });
  }

  // And back again, in another order, which fanfold.project puts right.
  await page.click("#new");
  await openFiles(
    page,
    Object.fromEntries(
      Object.entries(files)
        .sort()
        .reverse()
        .map(([path, bytes]) => [path.slice(11), Buffer.from(bytes)]),
    ),
  );
  await shows(page, "#files", `${name}main.macdefs.mac`);
});
