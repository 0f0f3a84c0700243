// Connects VS Code to the fanfold program, which does all the work.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { registerDebugger } from "./debugger";
import { registerPictures } from "./pictures";
import { ActiveProgram, findFanfold, languages } from "./program";
import { registerTerminal } from "./terminal";
import { registerTests } from "./tests";

async function startLanguageServer(context: vscode.ExtensionContext): Promise<LanguageClient> {
  const command = await findFanfold();
  // The server reads every source of the folder, and so must hear of changes to any file.
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*");
  const documentSelector = languages.map((language) => ({ scheme: "file", language }));
  const client = new LanguageClient(
    "fanfold",
    "Fanfold",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { fileEvents } },
  );
  context.subscriptions.push(fileEvents, client);
  await client.start();
  return client;
}

export function activate(context: vscode.ExtensionContext): void {
  const server = startLanguageServer(context);
  server.catch((error: Error) => vscode.window.showErrorMessage(error.message));
  const active = new ActiveProgram(server);
  context.subscriptions.push(
    active,
    ...registerDebugger(active),
    ...registerTerminal(),
    ...registerPictures(active),
    ...registerTests(),
  );
}
