// The Machine pane: boots the tape, keeps the machine going a slice at a time, and shows its state.

import { Console } from "./console";
import { byId, fill } from "./dom";
import { plural } from "./format";
import { Inspector } from "./inspector";
import { renderMessages } from "./messages";
import { showPanel } from "./panel";
import type { MachineState, Motion, Place, Storage } from "./protocol";
import type { SourcePane } from "./source";
import type { Strip } from "./strip";
import type { Toolchain } from "./toolchain";
import { setCard } from "./trail";
import { ValueDialog } from "./value";

/** Any tape takes this many slices of `tick` milliseconds to pass the reader. */
const loadingSlices = 90;
const tick = 16;
/** Milliseconds between looks at the memory of a running program. */
const inspectionInterval = 300;

const controls: [id: string, motion: Motion, needs: keyof MachineState["allows"]][] = [
  ["continue", "continue", "continue"],
  ["step", "step", "step"],
  ["step-over", "next", "step"],
  ["step-instruction", "instruction", "step"],
  ["step-back", "step", "back"],
  ["run-back", "continue", "back"],
];

const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const isMoving = (state?: MachineState) => state?.phase === "loading" || state?.phase === "running";

export class MachinePane {
  private readonly console = new Console((keys) => this.type(keys));
  private readonly values = new ValueDialog({
    store: (storage, expression) => this.store(storage, expression),
    watchpointsChanged: () => {
      this.sendStopPoints();
      this.inspector.render();
    },
  });
  readonly inspector: Inspector;
  private state?: MachineState;
  private lastAtRest?: MachineState;
  /** The keys that have been typed since Run, while there is no machine yet to take them. */
  private typedAhead?: string;
  private breakpoints: Place[] = [];
  private isOutdated = false;
  /** Counts the motions, so that the loop of an earlier one knows to end. */
  private motion = 0;
  /** The motions up to this one were those of earlier machines. */
  private lastOfEarlierMachines = 0;

  /** `reveal` shows this pane. */
  constructor(
    private readonly toolchain: Toolchain,
    private readonly source: SourcePane,
    private readonly strip: Strip,
    private readonly reveal: () => void,
  ) {
    this.inspector = new Inspector(toolchain, this.values, (place) => source.goTo(place));
    for (const [id, motion, needs] of controls)
      byId(id).onclick = (event) => this.state?.allows[needs] && this.move(motion, needs === "back", event);
    byId("stop").onclick = () => isMoving(this.state) && this.follow(toolchain.call("stop", {}));
    this.switchOff();
  }

  /** Gives the console the keyboard at once, as the build that comes before `boot` takes a moment. */
  prepare(): void {
    this.typedAhead = "";
    this.takeKeyboard();
  }

  abandon(): void {
    this.typedAhead = undefined;
  }

  /** Boots the tape of the last build. */
  async boot(realtime: boolean): Promise<void> {
    const keys = this.typedAhead ?? "";
    this.switchOff();
    const booting = this.toolchain.call("boot", { realtime });
    this.sendStopPoints();
    this.type(keys);
    await this.follow(booting);
  }

  switchOff(): void {
    this.lastOfEarlierMachines = this.motion++;
    this.state = this.lastAtRest = this.typedAhead = undefined;
    this.setOutdated(false);
    this.console.clear();
    this.inspector.clear();
    fill(byId("report"));
    setCard("machine", "Not running", "Run boots the tape.");
  }

  setRealtime(realtime: boolean): void {
    void this.toolchain.call("realtime", { realtime });
    if (isMoving(this.state) && !byId("machine").hidden) this.console.focus();
  }

  forgetWatchpoints(): void {
    this.values.watchpoints.length = 0;
    this.inspector.render();
  }

  /** An edit leaves the machine as it is, with all that was typed into it, but its lines are no longer the editor's. */
  setOutdated(isOutdated: boolean): void {
    this.isOutdated = isOutdated && this.state !== undefined;
    byId("outdated").hidden = !this.isOutdated;
    this.showState();
  }

  sendStopPoints(): void {
    if (!this.isOutdated) this.breakpoints = this.source.breakpoints();
    void this.toolchain.call("stopPoints", {
      breakpoints: this.breakpoints,
      watchpoints: this.values.watchpoints.map(({ storage }) => storage),
    });
  }

  private type(keys: string): void {
    if (this.typedAhead === undefined) void this.toolchain.call("type", { keys });
    else this.typedAhead += keys;
  }

  private takeKeyboard(): void {
    this.reveal();
    // On a narrow screen the panes stand one below the other.
    const { top, bottom } = byId("terminal").getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) byId("machine-tab").scrollIntoView();
    this.console.focus();
  }

  private async store(storage: Storage, expression: string): Promise<void> {
    const state = await this.toolchain.call("store", { storage, expression });
    if (state.output) await this.console.print(state.output);
    if (!isMoving(state)) this.accept(state);
    await this.inspector.refresh(() => this.state !== undefined);
  }

  /**
   * The program may be about to read a key. But one who steps with Enter or with a finger wants to
   * stay on the button, so there the console gets the keyboard only if the step does not end at once.
   */
  private async move(motion: Motion, backward: boolean, event: MouseEvent): Promise<void> {
    const staysOnButton = motion !== "continue" && event.isTrusted && (event as PointerEvent).pointerType !== "mouse";
    if (!backward && !staysOnButton) this.takeKeyboard();
    this.lastAtRest = this.state;
    const request = this.toolchain.call("move", { motion, backward });
    if (!backward && staysOnButton) void request.then((state) => isMoving(state) && this.takeKeyboard());
    await this.follow(request);
  }

  /** Shows the reply to a request, and then each slice until the machine is at rest. */
  private async follow(request: Promise<MachineState>): Promise<void> {
    const motion = ++this.motion;
    const isHurried = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const frames = Math.ceil(this.strip.length / (isHurried ? 1 : loadingSlices)) || 1;
    let inspectionDue = 0;
    for (let state = await request; ; state = await this.toolchain.call("proceed", { frames })) {
      // Waiting for the terminal keeps a program from printing faster than it can be shown.
      if (state.output && motion > this.lastOfEarlierMachines) await this.console.print(state.output);
      if (motion !== this.motion) return;
      if (!isMoving(state) || (state.phase === "running" && performance.now() >= inspectionDue)) {
        await this.inspector.refresh(() => motion === this.motion);
        inspectionDue = performance.now() + inspectionInterval;
      }
      if (motion !== this.motion) return;
      this.accept(state);
      if (!isMoving(state)) return;
      if (state.phase === "loading" || state.idleMilliseconds > 0) await sleep(Math.min(state.idleMilliseconds || tick, tick));
      if (motion !== this.motion) return;
    }
  }

  private accept(state: MachineState): void {
    this.state = state;
    setCard("machine", state.status, plural(state.machine?.instructions ?? 0, "instruction"));
    fill(byId("report"), ...renderMessages(state.report, (place) => this.source.edit(place)));
    this.showState();
    if (isMoving(state)) return;
    if (state.place && !this.isOutdated) this.source.goTo(state.place);
    fill(byId("announcement"), state.status);
  }

  private showState(): void {
    const { state } = this;
    showPanel(state, isMoving(state) ? undefined : this.lastAtRest, this.values);
    // Not `disabled`, which would take the focus from a button during its own step.
    for (const [id, , needs] of controls) byId(id).ariaDisabled = String(!state?.allows[needs]);
    byId("stop").ariaDisabled = String(!isMoving(state));
    this.strip.showHead(state?.phase === "loading" ? state.machine?.frame : undefined);
    this.source.showMachinePlace(this.isOutdated ? undefined : state?.place);
  }
}
