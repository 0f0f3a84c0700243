// A project as a folder of the command line's: its files, and a fanfold.project with their order and options.

import { zipSync } from "fflate";
import { quoted, stemOf } from "./format";
import { inOrder, type Project, type ProjectFile } from "./project";
import type { Build, Message } from "./protocol";
import { bytesOf, shownText } from "./text";

const projectFileName = "fanfold.project";

/** What is wrong with a name for a file of a project, if anything. */
export function faultInName(name: string): string | undefined {
  const leadsOut = name.split(/[/\\]/).some((part) => /^(\.*|.:)$/.test(part));
  return leadsOut ? `${name} does not name a file inside the project's folder.` : undefined;
}

/** The name of a ZIP archive that holds the folder, and its bytes. */
export function pack({ title, files }: Project, { inputs, options }: Build): [string, Uint8Array<ArrayBuffer>] {
  const fault = files.map(({ name }) => faultInName(name)).find(Boolean);
  if (fault) throw new Error(`${fault} Rename it first.`);
  const has = (wanted: string) => files.some(({ name }) => name === wanted);
  const folder = (has(title) ? stemOf(title) : title).match(/[\p{L}\p{N}_]+/gu)?.join("-") ?? "project";
  const output = has(`${folder}.ptap`) ? `${folder}-built.ptap` : `${folder}.ptap`;
  const lines = [...inputs.map((name) => [name.replace(/^-/, "./-")]), options, ["-o", output]].map((words) =>
    words.map(quoted).join(" "),
  );
  const all = has(projectFileName) ? files : [...files, { name: projectFileName, text: `${lines.join("\n")}\n` }];
  const archive = zipSync(Object.fromEntries(all.map((file) => [`${folder}/${file.name}`, bytesOf(file)])));
  return [`${folder}.zip`, new Uint8Array(archive)];
}

/** Reads what `pack` writes, and says whether the file has more than that. */
function readProjectFile(text: string, project: Project): { order: string[]; hasMore: boolean } {
  const words = [...(text.match(/#.*|(?:'[^'\n]*'|"[^"\n]*"|\S)+/g) ?? [])].filter((word) => !word.startsWith("#"));
  const order: string[] = [];
  let hasMore = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, option, attached] = /^(--model|--dialect|--monitor|-o)(?:=(.*))?$/.exec(word) ?? [];
    const value = (option && (attached ?? words.shift())) ?? "";
    const path = word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2").replace(/^\.\//, "");
    if (option === "--model") project.model = value;
    else if (option === "--dialect") project.dialect = value;
    else if (project.files.some(({ name }) => name === path)) order.push(path);
    else hasMore ||= !option && word !== "--bootable";
  }
  return { order, hasMore };
}

/** A fanfold.project among the files gives their order and the settings. It stays only if it says more than that. */
export function unpack(opened: Project): Project {
  const description = opened.files.find(({ name }) => name === projectFileName);
  if (!description || opened.files.length === 1) return opened;
  const project = { ...opened };
  const { order, hasMore } = readProjectFile(shownText(description), project);
  return { ...project, files: inOrder(project.files, order).filter((file) => hasMore || file !== description) };
}

export function projectFileWarnings(files: ProjectFile[]): Message[] {
  const text = "the page builds by its tabs and its top bar, without this file's options; Download keeps the file as it is";
  const at = { file: projectFileName, line: 1, column: 0, length: 0 };
  return files.some(({ name }) => name === projectFileName) ? [{ severity: "warning", at, text, notes: [] }] : [];
}
