// The way from source to tape, as the page's users meet it, beside the command line's tools.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { choose, downloaded, drop, examples, openFiles, pageTest, runTool, screen, shows, site, status } from "./site";

const primes = join(examples, "primes");

const marked = (page: Page, pane: string) => page.locator(`${pane} [data-marked]`).allTextContents();

test("the first load is under 3 MB compressed", (context) => {
  const size = readdirSync(site).reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
  context.diagnostic(`${size} bytes`);
  assert.ok(size < 3_000_000);
});

pageTest("a line is marked in its record, its relocation and its frames", async (page) => {
  await page.click(".cm-line:has-text('PC,SIEVE')");
  await shows(page, "#link-headline", "001014 START+14");
  assert.deepEqual(await marked(page, "#modules"), ["004767", "000000", "000016SIEVE-<.+2>"]);

  await page.click("#link-tab");
  await shows(page, "#link-log [data-marked]", /RLD at 001016: 000000 -> 0000\d\d\s+SIEVE/);
  await shows(page, "#gest", /SIEVE/);
  await page.click("#link-first");
  assert.equal(await page.locator("#gest tr").count(), 0);
  await page.click("#link-views >> text=Load map");
  const map = runTool("fanfold", primes, "build", "-o/dev/null", "--map=-", "main.mac", "sieve.mac", "print.mac");
  assert.equal(await page.textContent("#link-body"), map.toString());
  await page.click("#link-views >> text=Picture");
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>("img.picture")?.naturalWidth);

  await page.click("#tape-tab");
  const tape = await downloaded(page, "#download-strip");
  const first = Number((await page.textContent("#tape-headline"))?.match(/frames (\d+)/)?.[1]);
  assert.equal(tape.readUInt16LE(first), 0o4767);
  assert.deepEqual(
    (await marked(page, "#tape")).map((text) => parseInt(text, 8)),
    [...tape.subarray(first, first + 4)],
  );

  // And back: the next frame on the strip belongs to the next line.
  const scrolled = await page.locator("#strip").evaluate((strip) => strip.scrollLeft);
  await page.click("#strip-canvas", { position: { x: (first + 4.5) * 9 - scrolled, y: 60 } });
  await shows(page, "#source-detail", "MOV #2,R3");
});

pageTest("its tapes are the command line's, byte for byte", async (page) => {
  await page.click("#tape-tab");
  for (const model of ["11/70", "11/03"]) {
    await page.selectOption("#model", model);
    const options = ["--model", model, "main.mac", "sieve.mac", "print.mac"];
    await shows(page, ".command", `fanfold build -o main.ptap --bootable ${options.join(" ")}`);
    assert.deepEqual(
      await downloaded(page, "#download-strip"),
      runTool("fanfold", primes, "build", "-o-", "--bootable", ...options),
    );
    assert.deepEqual(await downloaded(page, "#download-lda"), runTool("fanfold", primes, "build", "-o-", ...options));
  }
});

pageTest("errors show as one types, and a fault report leads to its line", async (page) => {
  await openFiles(page, { "odd.mac": "GO:\tMOV #1001,R0\n\tCLR (R0)\n\tHALT\n\t.END GO\n", "more.mac": "\t.END\n" });
  await page.click(".cm-line:has-text('HALT')");
  await page.keyboard.type(" ; é\n\tMOVE R0,R1");
  await shows(page, "#problems", /odd.mac:4.*MOVE/);
  await shows(page, ".cm-lintRange-error", /^MOVE$/);
  for (let i = 0; i < "E R0,R1".length; ++i) await page.keyboard.press("Backspace");
  await page.keyboard.type(" R0,R1");
  await page.locator("#problems").waitFor({ state: "hidden" });

  await page.click("#run");
  await shows(page, status, "Fault at 001004");
  await shows(page, "#next-instruction", /Last\s*CLR\s+\(R0\)/);
  await page.click("#files >> text=more.mac");
  await page.click("#report >> text=odd.mac:2");
  await shows(page, ".cm-activeLine", "CLR (R0)");

  await openFiles(page, { "runaway.mac": "\t.MACRO M\n\tM\n\t.ENDM\n\tM\n\t.END\n" });
  await shows(page, "#problems", /runaway.mac.*error/);
});

pageTest("a dropped tape is verified, booted and turned into source", async (page) => {
  const tape = runTool("fanfold", examples, "build", "-o-", "hello.mac");
  await drop(page, "hello.lda", tape);
  await shows(page, screen, "Hello, world!");
  await page.click("#tape-tab");
  await shows(page, "#tape-body", "hello.lda: absolute tape");
  await page.click("#recover");
  await shows(page, ".cm-content", /Hello, world!.*HALT/);
  await shows(page, ".command", "hello.mac");
  assert.deepEqual(await downloaded(page, "#download-lda"), tape);

  tape.writeUInt8(tape.readUInt8(130) ^ 4, 130);
  await drop(page, "torn.lda", tape);
  await shows(page, "#problems", /block 1.*checksum/);
  await shows(page, "#report", "checksum");

  await drop(page, "blank.ptap", Buffer.alloc(300));
  await shows(page, "#problems", /error: .*blank/);
  await shows(page, status, "Not running");
});

pageTest(
  "it works by keyboard, in the dark, at a tablet's width",
  async (page) => {
    const focused = () => page.evaluate(() => document.activeElement?.id);
    for (let presses = 0; presses < 20 && (await focused()) !== "modules-tab"; ++presses) await page.keyboard.press("Tab");
    for (const pane of ["#link", "#tape", "#machine"]) {
      await page.keyboard.press("ArrowRight");
      await page.locator(pane).waitFor();
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
    await page.focus(".cm-content");
    for (const key of ["F9", "Control+Enter"]) await page.keyboard.press(key);
    await shows(page, status, "Breakpoint at 001004");
    await page.focus("#terminal textarea");
    await page.keyboard.press("Shift+Tab");
    assert.ok(await page.evaluate(() => !document.activeElement?.closest("#terminal textarea")));
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(21, 18, 23)");
  },
  { colorScheme: "dark", viewport: { width: 768, height: 1024 } },
);

pageTest("advice names only what the page has", async (page) => {
  await page.selectOption("#model", "11/20");
  await openFiles(page, { "lacks.mac": "GO:\tMUL #2,R1\n\tBR .+1000\n\t.INCLUDE /gone.mac/\n\t.END GO\n" });
  await shows(page, "#problems", /MUL.*top bar/);
  await shows(page, "#problems", /gone.mac.*Import/);
  assert.doesNotMatch((await page.textContent("#problems")) ?? "", / -[-I]/);
});

pageTest("words and frames are reached by keyboard", async (page) => {
  await page.focus("#module-body");
  for (const key of ["Tab", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#source-detail", "JSR PC,PUTS");
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#source-detail", "JSR PC,SIEVE");

  await page.click("#tape-tab");
  await page.focus("#tape details[open] summary");
  for (const key of ["Tab", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#source-detail", "JSR PC,PUTS");
  await page.focus("#strip");
  await page.keyboard.press("ArrowLeft");
  await shows(page, "#source-detail", "MOV #TITLE,R1");
});

pageTest(
  "at 390 px, numbers are whole and the console and the report can be read",
  async (page) => {
    const box = async (selector: string) =>
      (await page.locator(selector).first().boundingBox()) ?? assert.fail(`${selector} is hidden`);
    const isWhole = (selector: string) =>
      page
        .locator(selector)
        .evaluateAll((all) => all.every((each) => each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight));
    await openFiles(page, { "odd.mac": "GO:\tMOV #12345,@#1001\n\tHALT\n\t.END GO\n" });
    await shows(page, "#link-detail", "012737012345001001");
    assert.ok(await isWhole(".card b, .card code"));
    await page.click("#link-tab");
    assert.ok((await box("#link-log")).width > 340);

    await page.click("#run");
    await shows(page, status, "Fault");
    const terminal = await box("#terminal");
    assert.ok(terminal.y >= 0 && terminal.y + terminal.height <= 740, JSON.stringify(terminal));
    assert.ok((await page.locator(`${screen} > div`).count()) >= 16);
    assert.ok(await isWhole("#report"));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },
  { viewport: { width: 390, height: 740 } },
);

pageTest("the project's tests run, and a failure leads to its line", async (page) => {
  await choose(page, "Sort, with tests");
  await page.click("#test");
  await shows(page, "#tests-summary", "2 tests passed");
  await page.click(".cm-line:has-text('RETURN') >> nth=0");
  for (const key of ["Home", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type("INC R4\n");
  await page.locator("#tests-outdated").waitFor();
  await page.keyboard.press("Control+Shift+Enter");
  await shows(page, "#tests-summary", "1 of 2 tests failed");
  await shows(page, ".test.failed", /negative words.*R4/);
  await page.click(".test.failed >> text=/sort.test.yaml:\\d+/");
  await shows(page, ".cm-activeLine", "preserves");

  await choose(page, "Hello, world");
  await page.click("#test");
  await page.click("text=Add a test file");
  await shows(page, "#tests-summary", "1 test passed");
});

pageTest("a source in another dialect builds once that is chosen", async (page) => {
  await openFiles(page, { "bk.mac": ".link 1000\nstart: mov #0x10, r0\n.repeat 2 { inc r0 }\nhalt\n" });
  await shows(page, "#problems", "the dialect pdpy11 (in the top bar)");
  await page.selectOption("#dialect", "pdpy11");
  await page.click("#run");
  await shows(page, "#registers", "R0000022");
  await page.click("#tape-tab");
  await shows(page, ".command", "--dialect pdpy11");

  // As under `fanfold run`, a program that names no start begins at its first instruction.
  await page.selectOption("#dialect", "dec");
  await openFiles(page, { "course.s": "\t.globl start\nstart:\tmov $5, r0\n\thalt\n" });
  await shows(page, ".command", /--entry start course.s/i);
  await page.click("#run");
  await shows(page, "#registers", "R0000005");
});
