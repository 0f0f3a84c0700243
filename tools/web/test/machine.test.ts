// Running and debugging. No test clicks on the console before it types, as a person does not.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { choose, openFiles, pageTest, screen, shows, status } from "./site";

const register = (page: Page, text: string) => shows(page, "#registers", text);
const isLit = async (page: Page, button: string) => (await page.getAttribute(button, "aria-disabled")) === "false";

const sort = `START:\tMOV #1000,SP
\tCALL SORT
\tHALT
SORT:\tMOV #TABLE,R0
1$:\tCMP (R0)+,(R0)
\tBLE 2$
\tCALL SWAP
\tBR SORT
2$:\tCMP R0,#TABLE+6
\tBLO 1$
\tRETURN
SWAP:\tMOV (R0),R1
\tMOV -2(R0),(R0)
\tMOV R1,-2(R0)
\tRETURN
TABLE:\t.WORD 3,1,2,12
NAME:\t.ASCII /ok/
\t.END START
`;

pageTest(
  "Run passes the tape through the loaders, and the program prints",
  async (page) => {
    await page.keyboard.press("Control+Enter");
    await shows(page, status, "Loading");
    await shows(page, screen, /89 +97/);
    await shows(page, status, "Halted at 001060");

    await choose(page, "Echo, with interrupts");
    await page.click("#run");
    await shows(page, screen, "Type away");
    await page.keyboard.type("knock\n");
    await shows(page, screen, /knock +\[\d+ s\]/);
    await page.keyboard.press("Control+d");
    await shows(page, status, "Halted");
  },
  { reducedMotion: "no-preference" },
);

pageTest("an RT-11 program gets the monitor on its tape", async (page) => {
  await choose(page, "Hello, with RT-11 requests");
  await page.click("#run");
  await shows(page, screen, "Hello from RT-11");
  await page.click("#tape-tab");
  await shows(page, ".command", "--monitor=rt11");
});

pageTest("Stop ends a loop that would take days, and breakpoints and steps work both ways", async (page) => {
  await openFiles(page, {
    "spin.mac": "GO:\tMOV #5,R1\n\tINC R1\n\tINC R1\n1$:\tADD #1,R2\n\tADC R3\n\tADC R4\n\tBPL 1$\n\t.END GO\n",
  });
  await page.click(".cm-lineNumbers >> text='3'");
  await page.click("#run");
  await shows(page, status, "Breakpoint at 001006");
  await register(page, "R1000006");
  await page.click("#step");
  await register(page, "R1000007");
  await page.keyboard.press("Shift+F8");
  await register(page, "R1000006");
  await page.click("#step-back");
  await register(page, "R1000005");
  await shows(page, ".machine-line", "INC R1");
  await page.click("#continue");
  await register(page, "R1000006");
  await page.click("#continue");
  await shows(page, "#machine-detail", /\d,\d\d\d,\d\d\d instructions/);
  // The console has the keyboard, and Stop is next to it.
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page, status, /Stopped at 0010(1[046]|20)/);
  await page.click("#run-back");
  await shows(page, status, "Breakpoint at 001006");
});

pageTest("the console gets the keyboard on the first Run, and after Continue and Step", async (page) => {
  await choose(page, "The game of Nim");
  await page.click(".cm-line:has-text('TURN:')");
  const source = await page.textContent(".cm-content");
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type("1 1\n");
  await shows(page, screen, /Row and count\? 1 1.*Row and count/);
  assert.equal(await page.textContent(".cm-content"), source);

  for (const [button, answer] of [
    ["#continue", "2 1"],
    ["#step", "3 1"],
  ] as const) {
    await page.click("#stop");
    await shows(page, status, "Stopped");
    // The machine is inside the library's F$GETL.
    await shows(page, ".machine-line", /CALL +F\$GETL/);
    await page.click(button);
    await page.keyboard.type(`${answer}\n`);
    await shows(page, screen, new RegExp(`Row and count\\? ${answer}${button === "#step" ? "" : ".*Row and count"}`));
  }
});

pageTest("Real speed and an edit leave the machine as it is, and Ctrl+V pastes", async (page) => {
  await choose(page, "The game of Nim");
  await page.click(".cm-line:has-text('TURN:')");
  await page.keyboard.type(" ; 2 1");
  for (const key of [...Array<string>(3).fill("Shift+ArrowLeft"), "Control+c"]) await page.keyboard.press(key);
  await page.click("#run");
  await page.keyboard.type("1 1\n");
  await shows(page, screen, /count\? 1 1.*count\?/);
  await page.check("#realtime");
  for (const key of ["Control+v", "Enter"]) await page.keyboard.press(key);
  await shows(page, screen, /count\? 1 1.*count\? 2 1.*count\?/);

  await page.click(".cm-line:has-text('TURN:')");
  await page.keyboard.type("!");
  await page.locator("#outdated").waitFor();
  await page.click("#terminal");
  await page.keyboard.type("9 9\n");
  await shows(page, screen, /count\? 1 1.*count\? 9 9.*count\?/);
});

pageTest(
  "only the buttons that can act are lit, and a long run is wound back from its halt",
  async (page) => {
    await openFiles(page, { "long.mac": "GO:\tMOV #10,R1\n1$:\tSOB R0,1$\n\tSOB R1,1$\n\tHALT\n\t.END GO\n" });
    await page.click("#run");
    await shows(page, status, "Loading");
    await page.keyboard.press("F4");
    await shows(page, status, "Stopped while loading");
    assert.deepEqual(
      [await isLit(page, "#continue"), await isLit(page, "#step"), await isLit(page, "#step-back")],
      [true, false, false],
    );
    await page.keyboard.press("F4");
    await shows(page, status, "Halted");
    assert.deepEqual(
      [await isLit(page, "#continue"), await isLit(page, "#step"), await isLit(page, "#step-back")],
      [false, false, true],
    );
    await page.click("#run-back");
    await shows(page, status, "Back at the start");
  },
  { reducedMotion: "no-preference" },
);

pageTest("a request that the monitor cannot serve is a fault, at the user's line", async (page) => {
  await openFiles(page, { "asks.mac": "\t.MCALL .SDAT,.EXIT\nGO:\t.SDAT #AREA,#AREA,#1\n\t.EXIT\nAREA:\t.BLKW 5\n\t.END GO\n" });
  await page.click("#run");
  await shows(page, status, /Fault|Failed/);
  await shows(page, ".machine-line", ".SDAT");
  await shows(page, "#report", "does not serve .SDAT");
});

pageTest("variables are live, and can be watched and set", async (page) => {
  const table = ".variable:has-text('TABLE')";
  await openFiles(page, { "sort.mac": sort });
  await page.click("#run");
  await shows(page, status, "Halted");
  await shows(page, table, "000001000002000003000012");
  await shows(page, ".variable:has-text('NAME')", "ok");
  assert.deepEqual(await page.locator(`${table} [data-changed]`).allTextContents(), ["000001", "000002", "000003"]);

  await page.click("[aria-label='Watch TABLE']");
  await page.click("#run");
  await shows(page, status, "Watchpoint");
  await shows(page, "#report", /sort.mac:13.*000001 to 000003/);
  await page.click("text=Stack and calls");
  await shows(page, "#inspector-body", /SWAP.*called SWAP.*sort.mac:7.*called SORT.*sort.mac:2.*000774.*000776001010/);
  await page.click("[aria-label='Stop watching TABLE']");

  await page.click("#inspector-views >> text=Variables");
  await page.click(`${table} >> text=000012`);
  await page.keyboard.type("NOSUCH\n");
  await shows(page, "#value-error", "no symbol NOSUCH");
  await page.fill("#value", "-2");
  await page.keyboard.press("Enter");
  await page.click("#registers >> text=R1");
  await page.keyboard.type("9.\n");
  await register(page, "R1000011");
  await page.click("#continue");
  await shows(page, status, "Halted");
  await page.check("#decimal");
  await shows(page, table, "-2.2.3.9.");

  await page.click("#inspector-views >> text=Memory");
  await page.fill("#address", "157776");
  await page.keyboard.press("Enter");
  await shows(page, "#inspector-body", /^157776-?\d+\.------/);
});
