// Joins the panes: builds the project as it changes, and marks the chosen line in each of them.

import { byId, notify } from "./dom";
import { stemOf } from "./format";
import { LinkPane } from "./link";
import { MachinePane } from "./machine";
import { ModulesPane } from "./modules";
import { fingerprint, inputsOf, type Project } from "./project";
import type { Build, Place } from "./protocol";
import { SourcePane } from "./source";
import { Strip } from "./strip";
import { TapePane } from "./tape";
import { TestsPane } from "./tests";
import type { Toolchain } from "./toolchain";
import { connectTabs, showStage, showTrail, type Stage } from "./trail";

/** Milliseconds without a keystroke before a build. */
const typingPause = 200;

export class Page {
  readonly source = new SourcePane({
    changed: () => this.changed(),
    selected: () => this.mark(),
    breakpointsChanged: () => {
      this.save(this.project);
      this.machine.sendStopPoints();
    },
  });
  private readonly strip = new Strip((frame) => this.chooseFrame(frame));
  private readonly modules = new ModulesPane((place) => this.source.goTo(place));
  private readonly link = new LinkPane();
  private readonly tape = new TapePane(
    (frame) => this.chooseFrame(frame),
    (frame) => this.strip.scrollTo(frame),
  );
  private readonly tests = new TestsPane(this.source);
  readonly machine: MachinePane;
  private stage: Stage = "modules";
  private build?: Build;
  /** The project's fingerprint when it was last booted, and when it was last tested. */
  private booted?: string;
  private tested?: string;
  /** Counts the builds, so that only the latest is shown. */
  private version = 0;
  private timer = 0;

  constructor(
    private readonly toolchain: Toolchain,
    public project: Project,
    private readonly save: (project: Project) => void,
  ) {
    this.machine = new MachinePane(toolchain, this.source, this.strip, () => this.choose("machine"));
    connectTabs((stage) => this.choose(stage));
  }

  async open(project: Project): Promise<void> {
    this.project = project;
    this.build = this.booted = this.tested = undefined;
    this.machine.switchOff();
    this.machine.forgetWatchpoints();
    this.tests.clear();
    if (this.stage === "tests") this.choose("modules");
    this.source.open(project);
    const before = fingerprint(project);
    const build = await this.rebuild();
    // A line that the linker has had to complete shows best what the page is for.
    const own = build.traces.filter(({ file }) => file === project.files[0]?.name);
    const first = own.find(({ steps }) => steps.length > 1) ?? own[0];
    const isUntouched =
      before === fingerprint(this.project) && this.source.place().line === 1 && this.source.current === project.files[0];
    if (first && isUntouched) this.source.goTo(first);
  }

  /** Takes the same project as another tab has left it. */
  update(project: Project): void {
    const hasChanged = fingerprint(project) !== fingerprint(this.project);
    if (project.realtime !== this.project.realtime) this.machine.setRealtime(project.realtime);
    this.project = project;
    this.source.update(project);
    if (hasChanged) this.outdate();
    this.machine.sendStopPoints();
  }

  changed(): void {
    this.save(this.project);
    this.outdate();
  }

  /** The machine that is there stays as it is if the project has errors. */
  async run(): Promise<void> {
    const { stage, project } = this;
    const { activeElement } = document;
    const booted = fingerprint(project);
    this.machine.prepare();
    const build = await this.rebuild();
    if (build.tape && booted === fingerprint(this.project)) {
      this.booted = booted;
      return this.machine.boot(project.realtime);
    }
    this.machine.abandon();
    this.choose(stage);
    if (activeElement instanceof HTMLElement) activeElement.focus();
    if (!build.tape) notify("There is no tape to boot until the errors are mended.");
  }

  async test(): Promise<void> {
    this.tested = fingerprint(this.project);
    this.choose("tests");
    byId("tests").scrollIntoView({ block: "nearest" });
    await this.tests.run(this.project);
  }

  /** The result is shown unless the project has changed meanwhile. */
  async rebuild(): Promise<Build> {
    clearTimeout(this.timer);
    const version = ++this.version;
    const build = await this.toolchain.call("build", inputsOf(this.project));
    if (version !== this.version) return build;
    this.build = build;
    this.source.showBuild(build);
    this.mark();
    return build;
  }

  private outdate(): void {
    const now = fingerprint(this.project);
    this.machine.setOutdated(this.booted !== now);
    this.tests.setOutdated(this.tested !== now);
    ++this.version;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.rebuild(), typingPause);
  }

  private choose(stage: Stage): void {
    const isNew = stage !== this.stage;
    this.stage = stage;
    showStage(stage);
    if (isNew) this.mark();
  }

  private chooseFrame(frame: number): void {
    const trace = this.build?.traces.find(({ frames }) => frames.includes(frame));
    if (trace) this.source.goTo(trace);
  }

  private mark(): void {
    const { build } = this;
    if (!build) return;
    const place = this.source.place();
    const isHere = (other?: Place) => other?.line === place.line && other.file === place.file;
    const traces = build.traces.filter((trace) => isHere(trace) || isHere(trace.definition));
    showTrail(build, traces, place, this.source.lineText());
    this.strip.show(
      build.tape,
      traces.flatMap(({ frames }) => frames),
    );
    if (this.stage === "modules") this.modules.show(build, traces);
    if (this.stage === "link") this.link.show(build, traces);
    if (this.stage === "tape") this.tape.show(build, traces, stemOf(this.project.files[0]?.name ?? ""));
    if (this.stage === "machine") this.machine.inspector.show(byId("outdated").hidden ? traces : []);
  }
}
