// The commands that build the active file's program and show a picture of the result.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import * as vscode from "vscode";
import { type ActiveProgram, type Program, runFanfold } from "./program";

interface Picture {
  title: string;
  /** The options of `fanfold build` that write it to `svg`; `output` is a file that nobody needs. */
  options(svg: string, output: string): string[];
  panel?: vscode.WebviewPanel;
}

const zoomScript = `
const image = document.querySelector("img");
const resize = (width) => (image.style.width = width + "px");
const actions = {
  in: () => resize(image.width * 1.25),
  out: () => resize(image.width / 1.25),
  fit: () => resize(document.body.clientWidth - 40),
};
for (const [id, action] of Object.entries(actions)) document.getElementById(id).onclick = action;
addEventListener("wheel", (event) => event.ctrlKey && (event.deltaY < 0 ? actions.in : actions.out)());`;

function escaped(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** As an image rather than as markup, so that no name from a source can act in the page. */
function drawing(title: string, svg: Buffer): string {
  return `<p style="position: fixed; top: 0">
<button id="in">Zoom in</button> <button id="out">Zoom out</button> <button id="fit">Fit</button>
<p><img alt="${title}" style="max-width: none; max-height: none; margin-top: 2em"
  src="data:image/svg+xml;base64,${svg.toString("base64")}">
<script nonce="zoom">${zoomScript}</script>`;
}

async function draw(picture: Picture, program: Program): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "fanfold-"));
  try {
    const svg = join(scratch, "picture.svg");
    const options = picture.options(svg, join(scratch, "program" + extname(program.output ?? "")));
    // The project's own depfile must go on naming its own output.
    const command = ["build", ...program.args, ...options, "--depfile", join(scratch, "depfile"), ...program.inputs];
    const { succeeded, stderr } = await runFanfold(command, program.cwd);
    if (succeeded) return drawing(picture.title, await readFile(svg));
    return `<p>There is no picture, as the build failed.<pre>${escaped(stderr.replace(/\nUsage: .*/s, ""))}</pre>`;
  } finally {
    await rm(scratch, { recursive: true });
  }
}

async function show(picture: Picture, program: Program): Promise<void> {
  await vscode.workspace.saveAll();
  const body = await draw(picture, program);
  if (picture.panel) {
    picture.panel.reveal(undefined, true);
  } else {
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    picture.panel = vscode.window.createWebviewPanel("fanfold.picture", "", beside, { enableScripts: true });
    picture.panel.onDidDispose(() => (picture.panel = undefined));
  }
  const [first = "."] = program.inputs;
  picture.panel.title = `${picture.title}: ${basename(first.endsWith(".project") || first === "." ? program.cwd : first)}`;
  picture.panel.webview.html = `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'nonce-zoom'">${body}`;
}

export function registerPictures(active: ActiveProgram): vscode.Disposable[] {
  const pictures: Record<string, Picture> = {
    "fanfold.showLoadMap": { title: "Load Map", options: (svg, output) => ["--map", svg, "-o", output] },
    "fanfold.showTape": { title: "Tape", options: (svg) => ["--format", "svg", "-o", svg] },
  };
  return Object.entries(pictures).map(([command, picture]) =>
    vscode.commands.registerCommand(command, async () => show(picture, await active.find())),
  );
}
