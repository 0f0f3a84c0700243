// The fanfold program, and the PDP-11 program that a command is about.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

export const languages = ["macro11", "pdp11-gnu"];

/** The language server's answer to "fanfold/program". */
export interface Program {
  cwd: string;
  inputs: string[];
  args: string[];
  output?: string;
}

export interface Outcome {
  succeeded: boolean;
  stdout: string;
  stderr: string;
}

function fanfoldPath(): string {
  return vscode.workspace.getConfiguration("fanfold").get("path", "fanfold");
}

export async function runFanfold(args: string[], cwd?: string, signal?: AbortSignal): Promise<Outcome> {
  const options = { cwd, signal, maxBuffer: 256 << 20 };
  return promisify(execFile)(fanfoldPath(), args, options).then(
    (printed) => ({ succeeded: true, ...printed }),
    (error: Error & Partial<Outcome>) => ({
      succeeded: false,
      stdout: error.stdout ?? "",
      stderr: error.stderr || (error.stdout ? "" : error.message),
    }),
  );
}

/** Its path, once it has been seen to run. VS Code says nothing of a debug adapter that does not. */
export async function findFanfold(): Promise<string> {
  if (!(await runFanfold(["--version"])).succeeded) {
    throw new Error(`Cannot run "${fanfoldPath()}". Install Fanfold or set fanfold.path, then reload the window.`);
  }
  return fanfoldPath();
}

/** Follows the source that was last active, as the focus may have moved on to a terminal or a picture. */
export class ActiveProgram implements vscode.Disposable {
  private source?: vscode.TextDocument;
  private readonly listener = vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor));

  constructor(private readonly server: Promise<LanguageClient>) {
    this.follow(vscode.window.activeTextEditor);
  }

  /** With no source open, it is the project of the workspace's folder. */
  async find(folder = vscode.workspace.workspaceFolders?.[0]): Promise<Program> {
    if (this.source && !this.source.isClosed) {
      const textDocument = { uri: this.source.uri.toString() };
      const found = await (await this.server).sendRequest<Program | null>("fanfold/program", { textDocument });
      if (found) return found;
    }
    if (!folder) throw new Error("Open a folder or a PDP-11 source first.");
    return { cwd: folder.uri.fsPath, inputs: ["."], args: [] };
  }

  dispose(): void {
    this.listener.dispose();
  }

  private follow(editor?: vscode.TextEditor): void {
    if (editor?.document.uri.scheme === "file" && languages.includes(editor.document.languageId)) {
      this.source = editor.document;
    }
  }
}
