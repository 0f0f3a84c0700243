// A project, in the form in which it is stored and shared.

import { fromBase64, toBase64 } from "./format";
import type { Inputs } from "./protocol";
import { bytesOf, decode, encodings, type Contents } from "./text";

export interface ProjectFile extends Contents {
  name: string;
  /** Line numbers. */
  breakpoints?: number[];
}

export interface Project {
  title: string;
  /** In the order in which they are linked. */
  files: ProjectFile[];
  model: string;
  dialect: string;
  realtime: boolean;
}

const isOptional = (value: unknown, type: string) => value === undefined || typeof value === type;

function parseFile(json: unknown, version: number): ProjectFile {
  const { name, text, encoding, bytes, breakpoints } = json as Partial<ProjectFile>;
  const isSound =
    isOptional(text, "string") &&
    isOptional(bytes, "string") &&
    encodings.includes(encoding ?? "utf-8") &&
    (breakpoints ?? []).every(Number.isInteger);
  if (typeof name !== "string" || !isSound) throw new Error("a file is malformed");
  const raw = fromBase64(bytes ?? "");
  // Version 1 kept a source's bytes beside its text, until the first edit.
  if (version === 1 && text !== undefined && bytes !== undefined) return { name, ...decode(raw) };
  return { name, text, encoding, bytes, breakpoints };
}

/** Checks the shape of what came from storage or from a link. */
export function parseProject(json: unknown, version: number): Project {
  const { title, files, model, dialect = "dec", realtime } = json as Partial<Project>;
  const isSound = typeof model === "string" && typeof dialect === "string";
  if (typeof title !== "string" || !files?.length || !isSound) throw new Error("it holds no project");
  return { title, files: files.map((file) => parseFile(file, version)), model, dialect, realtime: realtime === true };
}

export function inputsOf({ files, model, dialect }: Project): Inputs {
  return { files: files.map((file) => ({ name: file.name, bytes: toBase64(bytesOf(file)) })), model, dialect };
}

/** Two projects with the same one of these build the same program. */
export function fingerprint({ files, model, dialect }: Project): string {
  return JSON.stringify([model, dialect, files.map(({ name, text, encoding, bytes }) => [name, text, encoding, bytes])]);
}

/** Files that `order` does not name come last. */
export function inOrder<File extends { name: string }>(files: File[], order: string[]): File[] {
  const rank = ({ name }: File) => (order.includes(name) ? order.indexOf(name) : order.length);
  return files.toSorted((one, other) => rank(one) - rank(other));
}

export const isTestFile = ({ name }: { name: string }) => name.endsWith(".test.yaml");
