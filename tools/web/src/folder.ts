// A project as a folder of the command line's: its files, and a fanfold.project with their order and options.

import { zipSync } from "fflate";
import { quoted, stemOf } from "./format";
import type { Project, ProjectFile } from "./project";
import type { Build } from "./protocol";
import { bytesOf, shownText } from "./text";

const projectFileName = "fanfold.project";

/** What is wrong with a name for a file of a project, if anything. */
export function faultInName(name: string): string | undefined {
  if (name === projectFileName) return `${name} is written by Download, from the order of the files and the settings in the top bar.`;
  if (name.split(/[/\\]/).some((part) => /^(\.*|.:)$/.test(part))) return `${name} does not name a file inside the project's folder.`;
  return undefined;
}

/** The name of a ZIP archive that holds the folder, and its bytes. */
export function pack({ title, files, otherOptions }: Project, { inputs, options, isReady }: Build): [string, Uint8Array<ArrayBuffer>] {
  const fault = files.map(({ name }) => faultInName(name)).find(Boolean);
  if (fault) throw new Error(`${fault} Rename it first.`);
  const folder = (isReady || files.some(({ name }) => name === title) ? stemOf(title) : title).replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || "project";
  const output = files.some(({ name }) => name === `${folder}.ptap`) ? `${folder}-built.ptap` : `${folder}.ptap`;
  const lines = inputs.map((name) => quoted(name.replace(/^[-@]/, "./$&")));
  lines.push(options.map(quoted).join(" "), `-o ${quoted(output)}`, otherOptions ?? "");
  const all = [...files, { name: projectFileName, text: `${lines.join("\n").trim()}\n` }];
  const archive = zipSync(Object.fromEntries(all.map((file) => [`${folder}/${file.name}`, bytesOf(file)])));
  return [`${folder}.zip`, new Uint8Array(archive)];
}

/** If a fanfold.project is among the files, it gives their order and the settings, and is then no file of the project. */
export function unpack(project: Project): Project {
  const description = project.files.find(({ name }) => name === projectFileName);
  if (!description || project.files.length === 1) return project;
  const rest = project.files.filter((file) => file !== description);
  const result = { ...project, files: [] as ProjectFile[] };
  const others = shownText(description).split("\n").map((line) => {
    const words = line.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? [];
    const kept: string[] = [];
    for (let word = words.shift(); word !== undefined && !word.startsWith("#"); word = words.shift()) {
      const [, option, value] = /^(--model|--dialect|--monitor|-o)(?:=(.*))?$/.exec(word) ?? [];
      const name = word.replace(/'([^']*)'|"([^"]*)"|\\(')/g, "$1$2$3").replace(/^\.\//, "");
      const file = kept.at(-1)?.startsWith("-") ? -1 : rest.findIndex((each) => each.name === name);
      const argument = option && (value ?? words.shift());
      if (option === "--model" || option === "--dialect") result[option === "--model" ? "model" : "dialect"] = argument ?? "";
      else if (file >= 0) result.files.push(...rest.splice(file, 1));
      else if (!option && word !== "--bootable") kept.push(word);
    }
    return kept.join(" ");
  });
  return { ...result, files: [...result.files, ...rest], otherOptions: others.filter(Boolean).join("\n") || undefined };
}
