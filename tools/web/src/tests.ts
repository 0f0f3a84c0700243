// The Tests pane: runs the project's test files as `fanfold test` does, and shows why each failure failed.

import { byId, element, fill } from "./dom";
import { plural } from "./format";
import { renderMessages } from "./messages";
import { inputsOf, isTestFile, type Project } from "./project";
import type { Message, TestResult } from "./protocol";
import type { SourcePane } from "./source";
import { Toolchain } from "./toolchain";

const firstTest = `# Numbers are octal. Without "call", a test runs the whole program.
tests:
  - name: the program ends well
    expect:
      status: 0
# - name: a routine adds two to R0
#   set: {R0: 5}
#   call: ADDTWO
#   expect:
#     that: [R0 == 7]
`;

function summarize(results: TestResult[], messages: Message[]): string {
  if (results.length === 0) return "The tests could not be run";
  const failures = results.filter(({ hasPassed }) => !hasPassed).length;
  const tests = plural(results.length, "test");
  if (failures > 0) return `${failures} of ${tests} failed`;
  return messages.some(({ severity }) => severity === "error") ? `${tests} passed, but others could not be run` : `${tests} passed`;
}

export class TestsPane {
  /** The tests have a worker of their own, so that slow ones hold up neither the editor nor the machine. */
  private readonly toolchain = new Toolchain();

  constructor(private readonly source: SourcePane) {}

  clear(): void {
    this.toolchain.cancel();
    this.setOutdated(false);
    fill(byId("tests-summary"));
    fill(byId("tests-body"));
  }

  setOutdated(isOutdated: boolean): void {
    byId("tests-outdated").hidden = !isOutdated;
  }

  async run(project: Project): Promise<void> {
    this.clear();
    if (!project.files.some(isTestFile)) return this.offerFirstTest();
    fill(byId("tests-summary"), "Running the tests…");
    const { results, messages } = await this.toolchain.call("test", inputsOf(project));
    fill(byId("tests-summary"), summarize(results, messages));
    const explain = (all: Message[]) => renderMessages(all, (place) => this.source.edit(place));
    const rows = results.map(({ name, hasPassed, at, messages }) =>
      element(
        hasPassed ? "div.test.passed" : "div.test.failed",
        {},
        element("b", {}, hasPassed ? "✓ passed" : "✗ failed"),
        element("button.place", { click: () => this.source.edit(at) }, name),
        ...explain(messages),
      ),
    );
    fill(byId("tests-body"), ...explain(messages), ...rows);
  }

  private offerFirstTest(): void {
    const add = () => {
      const file = { name: "program.test.yaml", text: firstTest };
      if (!this.source.files.some(isTestFile)) this.source.setFiles([...this.source.files, file], file);
      byId("test").click();
    };
    fill(byId("tests-summary"), "No tests");
    fill(
      byId("tests-body"),
      element(
        "p.empty",
        {},
        "Tests stand in files whose names end in .test.yaml. ",
        element("button", { click: add }, "Add a test file"),
      ),
    );
  }
}
