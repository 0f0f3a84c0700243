// The row of cards that follows the chosen line from its source to the tape. The cards after the
// first are also the tabs of the panes.

import { byId, element, fill } from "./dom";
import { cells, octal, plural } from "./format";
import type { Build, Place, Trace } from "./protocol";

const stages = ["modules", "link", "tape", "machine"] as const;
/** The tests have a pane, but no card. */
export type Stage = (typeof stages)[number] | "tests";

export function setCard(card: string, headline: string, ...details: (Node | string)[]): void {
  fill(byId(`${card}-headline`), headline);
  fill(byId(`${card}-detail`), ...details);
}

export function connectTabs(choose: (stage: Stage) => void): void {
  stages.forEach((stage, index) => {
    const tab = byId(`${stage}-tab`);
    tab.onclick = () => {
      choose(stage);
      byId(stage).scrollIntoView({ block: "nearest" });
    };
    tab.onkeydown = ({ key }) => {
      const next = key === "ArrowRight" || key === "ArrowLeft" ? stages[index + (key === "ArrowRight" ? 1 : -1)] : undefined;
      if (!next) return;
      choose(next);
      byId(`${next}-tab`).focus();
    };
  });
}

export function showStage(chosen: Stage): void {
  for (const stage of stages) {
    byId(`${stage}-tab`).ariaSelected = String(stage === chosen);
    byId(`${stage}-tab`).tabIndex = stage === (chosen === "tests" ? "modules" : chosen) ? 0 : -1;
    byId(stage).hidden = stage !== chosen;
  }
  byId("tests").hidden = chosen !== "tests";
  byId("inspector").hidden = chosen !== "machine";
}

function showTotals(build: Build, place: Place): void {
  const errors = build.messages.filter(({ severity }) => severity === "error").length;
  const blocks = build.tape?.parts.filter(({ kind }) => kind === "block") ?? [];
  const hint = build.traces.length > 0 ? "Choose a line that makes code or data." : "";
  setCard("source", errors > 0 ? plural(errors, "error") : place.file, hint);
  setCard("modules", build.modules.length > 0 ? plural(build.modules.length, "module") : "No modules");
  setCard("link", build.traces.length > 0 ? plural(build.steps.length, "step") : "Not linked");
  setCard("tape", build.tape ? plural(blocks.length, "block") : "No tape");
}

export function showTrail(build: Build, traces: Trace[], place: Place, lineText: string): void {
  const [trace] = traces;
  const module = trace && build.modules[trace.module];
  const record = trace && module?.txt[trace.record];
  document.body.classList.toggle("has-trace", record !== undefined);
  if (!trace || !module || !record) return showTotals(build, place);

  const isRelocated = (at: number) => record.rld.some((entry) => at >= entry.at && at < entry.at + entry.width);
  const words = (bytes: number[]) => [
    ...cells(bytes, trace.address).map(({ at, text }) => element(isRelocated(trace.at + at) ? "span.relocated" : "span", {}, text)),
    traces.length > 1 ? "…" : "",
  ];
  setCard("source", `${place.file}, line ${place.line}`, lineText.trim().replace(/\s+/g, " "));
  const unlinked = record.bytes.slice(trace.at, trace.at + trace.bytes.length);
  setCard("modules", `${module.name}: ${record.segment} + ${octal(record.offset + trace.at, 1)}`, ...words(unlinked));
  setCard("link", `${octal(trace.address)} ${trace.label}`, ...words(trace.bytes));

  const [first] = trace.frames;
  const part = build.tape?.parts.find(({ end }) => first !== undefined && first < end);
  const frames = trace.frames.length > 1 ? `frames ${first}–${trace.frames.at(-1)}` : `frame ${first}`;
  if (part) setCard("tape", `${part.name}, ${frames}`, ...trace.bytes.map((byte) => element("span", {}, octal(byte, 3))));
  else setCard("tape", "Not on the tape");
}
