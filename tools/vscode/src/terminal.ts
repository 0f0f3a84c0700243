// The simulated console as a terminal of VS Code's. One serves all runs, and takes the keyboard
// whenever the program is set going.

import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";

const clearScreen = "\x1bc";

class ProgramTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  /** VS Code drops what is written before it has opened the terminal. */
  private early: string[] | undefined = [];
  private terminal?: vscode.Terminal;
  session?: vscode.DebugSession;

  show(): void {
    this.terminal ??= vscode.window.createTerminal({ name: "PDP-11", pty: this, isTransient: true });
    this.terminal.show();
  }

  write(text: string): void {
    if (this.early) this.early.push(text);
    else this.written.fire(text);
  }

  open(): void {
    const text = this.early?.join("") ?? "";
    this.early = undefined;
    this.write(text);
  }

  close(): void {
    this.terminal = undefined;
    this.early = [];
  }

  handleInput(text: string): void {
    if (this.session) this.session.customRequest("input", { text }).then(undefined, () => undefined);
    else this.write(`\r\n[The program has ended. F5 runs it again.]\r\n`);
  }

  dispose(): void {
    this.terminal?.dispose();
  }
}

/** Without the debugger, nothing else leads to the line of a fault. */
function showPlace({ source, line }: DebugProtocol.OutputEvent["body"]): void {
  if (source?.path === undefined || line === undefined) return;
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  void vscode.window.showTextDocument(vscode.Uri.file(source.path), { selection });
}

function track(session: vscode.DebugSession, terminal: ProgramTerminal): vscode.DebugAdapterTracker {
  return {
    onWillReceiveMessage({ command }: DebugProtocol.Request) {
      if (command === "launch" || command === "restart") {
        terminal.session = session;
        terminal.write(clearScreen);
      }
      if (["launch", "restart", "continue"].includes(command)) terminal.show();
    },
    onDidSendMessage({ event, body }: DebugProtocol.Event) {
      if (event === "print") terminal.write(body.text);
      if (event === "output") terminal.write(body.output.replaceAll("\n", "\r\n"));
      if (event === "output" && session.configuration.noDebug) showPlace(body);
    },
    onWillStopSession() {
      if (terminal.session === session) terminal.session = undefined;
    },
  };
}

export function registerTerminal(): vscode.Disposable[] {
  const terminal = new ProgramTerminal();
  return [
    terminal,
    vscode.debug.registerDebugAdapterTrackerFactory("fanfold", {
      createDebugAdapterTracker: (session) => (session.configuration.terminal ? track(session, terminal) : undefined),
    }),
  ];
}
