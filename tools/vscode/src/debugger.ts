// Starts `fanfold dap`, also for an F5 in a folder that has no launch.json.

import * as vscode from "vscode";
import { type ActiveProgram, findFanfold } from "./program";

const defaults = {
  type: "fanfold",
  request: "launch",
  name: "Run on a PDP-11",
  terminal: true,
  // The debug console would cover the program's terminal.
  internalConsoleOptions: "neverOpen",
};

export function registerDebugger(active: ActiveProgram): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugConfigurationProvider("fanfold", {
      async resolveDebugConfiguration(folder, given) {
        if (given.inputs?.length || given.cwd) return { ...defaults, ...given };
        const program = await active.find(folder);
        const defaultProgram = [...program.args, ...program.inputs];
        // Paths among a launch's own options start from the workspace's folder.
        return { ...defaults, ...given, defaultProgram, cwd: given.args?.length ? undefined : program.cwd };
      },
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("fanfold", {
      async createDebugAdapterDescriptor(session) {
        const cwd = session.workspaceFolder?.uri.fsPath;
        return new vscode.DebugAdapterExecutable(await findFanfold(), ["dap"], { cwd });
      },
    }),
  ];
}
