// `fanfold test` in the test view: a node for each test file, and under it one for each test.

import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { runFanfold } from "./program";

const pattern = "**/*.test.yaml";

/** One line of `fanfold test --json`. With --list, it has no verdict. */
interface Result {
  name: string;
  line: number;
  passed?: boolean;
  failure?: string;
}

async function fanfoldTest(file: vscode.Uri, options: string[], signal?: AbortSignal) {
  const command = ["test", "--json", "-", ...options, "--", basename(file.fsPath)];
  const { stdout, stderr } = await runFanfold(command, dirname(file.fsPath), signal);
  const lines = stdout.split("\n").filter((line) => line);
  return { results: lines.map((line) => JSON.parse(line) as Result), messages: stderr };
}

class TestView {
  readonly controller = vscode.tests.createTestController("fanfold", "Fanfold");

  async findAll(): Promise<void> {
    for (const file of await vscode.workspace.findFiles(pattern, "**/node_modules/**")) await this.list(file);
  }

  async list(file: vscode.Uri): Promise<vscode.TestItem> {
    const { controller } = this;
    const label = vscode.workspace.asRelativePath(file);
    const node = controller.items.get(file.toString()) ?? controller.createTestItem(file.toString(), label, file);
    controller.items.add(node);
    const { results, messages } = await fanfoldTest(file, ["--list"]);
    node.error = results.length ? undefined : messages;
    node.children.replace(
      results.map(({ name, line }) => {
        const test = node.children.get(name) ?? controller.createTestItem(name, name, file);
        test.range = new vscode.Range(line - 1, 0, line - 1, 0);
        return test;
      }),
    );
    return node;
  }

  async run(request: vscode.TestRunRequest, cancellation: vscode.CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const abort = new AbortController();
    cancellation.onCancellationRequested(() => abort.abort());
    const isWanted = (test: vscode.TestItem) =>
      [test, test.parent].every((item) => !item || !request.exclude?.includes(item)) &&
      (!request.include || request.include.some((item) => item === test || item === test.parent));
    try {
      await vscode.workspace.saveAll();
      for (const [, node] of [...this.controller.items]) {
        if (!node.uri || abort.signal.aborted) continue;
        await this.list(node.uri);
        const tests = [...node.children].map(([, test]) => test).filter(isWanted);
        if (node.error && isWanted(node)) run.errored(node, new vscode.TestMessage(node.error));
        if (tests.length) await this.runFile(run, node.uri, tests, tests.length === node.children.size, abort.signal);
      }
    } finally {
      run.end();
    }
  }

  private async runFile(
    run: vscode.TestRun,
    file: vscode.Uri,
    tests: vscode.TestItem[],
    isWhole: boolean,
    signal: AbortSignal,
  ): Promise<void> {
    tests.forEach((test) => run.started(test));
    const names = isWhole ? [] : tests.map((test) => `--name=${test.id}`);
    const { results, messages } = await fanfoldTest(file, names, signal);
    run.appendOutput(messages.replaceAll("\n", "\r\n"));
    for (const test of tests) {
      const result = results.find(({ name }) => name === test.id);
      const message = new vscode.TestMessage(result?.failure ?? messages);
      message.location = test.range && new vscode.Location(file, test.range);
      if (result?.passed) run.passed(test);
      else if (result) run.failed(test, message);
      else if (signal.aborted) run.skipped(test);
      else run.errored(test, message);
    }
  }
}

export function registerTests(): vscode.Disposable[] {
  const view = new TestView();
  const { controller } = view;
  controller.resolveHandler = controller.refreshHandler = () => view.findAll();
  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request, token) => view.run(request, token), true);
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  watcher.onDidCreate((file) => view.list(file));
  watcher.onDidChange((file) => view.list(file));
  watcher.onDidDelete((file) => controller.items.delete(file.toString()));
  return [controller, watcher];
}
