// The Memory pane, which stands beside the machine: the program's variables, any address, and the stack with its calls.

import { byId, element, fill, fillChoices, revealMarked, type Child } from "./dom";
import { fromBase64, octal, plural } from "./format";
import { fillGrid, gridCell } from "./grid";
import type { Inspection, Place, Trace, Variable } from "./protocol";
import type { Toolchain } from "./toolchain";
import type { ValueDialog } from "./value";

const views = ["Variables", "Memory", "Stack and calls"];
/** The rest of a longer array is a click away, in the view of memory. */
const mostElements = 128;
const rowsOfMemory = 16;
const addressSpace = 0o200000;

const isPrintable = (code: number) => code >= 0o40 && code < 0o177;

export class Inspector {
  private view = 0;
  private address = 0o1000;
  private inspection?: Inspection;
  private memory = new Uint8Array();
  private before = new Uint8Array();
  private present = new Uint8Array();
  private marked: Trace[] = [];
  private readonly body = byId("inspector-body");
  private readonly isDecimal = byId("decimal") as HTMLInputElement;

  constructor(
    private readonly toolchain: Toolchain,
    private readonly values: ValueDialog,
    private readonly goTo: (place: Place) => void,
  ) {
    this.isDecimal.onchange = () => this.render();
    byId("address-form").onsubmit = async (event) => {
      event.preventDefault();
      this.showAddress((await toolchain.call("evaluate", { expression: (byId("address") as HTMLInputElement).value })).value);
    };
    byId("earlier").onclick = () => this.showAddress(this.address - rowsOfMemory * this.bytesInRow());
    byId("later").onclick = () => this.showAddress(this.address + rowsOfMemory * this.bytesInRow());
  }

  clear(): void {
    this.inspection = undefined;
    this.render();
  }

  async refresh(isStillWanted: () => boolean): Promise<void> {
    const inspection = (await this.toolchain.call("inspect", {})) as Inspection;
    // Drawing the cells anew would swallow a click that is under way.
    if (!isStillWanted() || !inspection.memory || JSON.stringify(inspection) === JSON.stringify(this.inspection)) return;
    this.inspection = inspection;
    this.memory = fromBase64(inspection.memory);
    this.before = fromBase64(inspection.before);
    this.present = fromBase64(inspection.present);
    this.render();
  }

  /** Marks the bytes of the editor's line. */
  show(marked: Trace[]): void {
    this.marked = marked;
    this.render();
    if (this.view === 0) revealMarked(this.body);
  }

  render(): void {
    const { inspection } = this;
    fillChoices(byId("inspector-views"), views, this.view, (index) => {
      this.view = index;
      this.render();
    });
    byId("address-form").hidden = this.view !== 1 || !inspection;
    const watched = this.values.watchpoints.map((watchpoint) =>
      element(
        "button",
        { "aria-label": `Stop watching ${watchpoint.name}`, click: () => this.values.toggleWatch(watchpoint) },
        `${watchpoint.name} ×`,
      ),
    );
    fill(byId("watchpoints"), ...watched);
    if (!inspection) fill(this.body, element("p.empty", {}, "Memory is shown here once a program has been loaded."));
    else if (this.view === 0) fillGrid(this.body, ...this.variables(inspection));
    else if (this.view === 1) fillGrid(this.body, this.memoryRows());
    else fillGrid(this.body, ...this.stack(inspection));
  }

  private showAddress(address: number): void {
    this.address = address & (addressSpace - 2);
    this.view = 1;
    this.render();
    this.body.scrollTop = 0;
  }

  private bytesInRow(): number {
    return this.body.clientWidth < 620 ? 8 : 16;
  }

  private format(value: number, bytes: number): string {
    if (!this.isDecimal.checked) return octal(value, 3 * bytes);
    return `${bytes === 2 ? (value << 16) >> 16 : value}.`;
  }

  /** One word or byte. Within a variable it goes by that name, and so a watchpoint on it outlasts an edit. */
  private cell(address: number, bytes: number, variable?: Variable): HTMLElement {
    if (!this.present[address >> 1]) return element("span.absent", { title: "There is no memory or device here" }, "------");
    const valueIn = (memory: Uint8Array) => (memory[address] ?? 0) + (bytes === 2 ? 256 * (memory[address + 1] ?? 0) : 0);
    const [value, before] = [valueIn(this.memory), valueIn(this.before)];
    const at = address - (variable?.address ?? 0);
    const name = variable ? variable.name + (variable.bytes > bytes ? `+${octal(at, 1)}` : "") : octal(address);
    const isCharacter = variable?.layout === "text" && isPrintable(value);
    const attributes = {
      title: value === before ? name : `${name} was ${this.format(before, bytes)}`,
      "data-changed": value !== before,
      "data-character": isCharacter,
      "data-marked": this.marked.some((trace) => address >= trace.address && address < trace.address + trace.bytes.length),
      click: () => this.values.open(name, { variable: variable?.name, at, bytes }, this.format(value, bytes)),
    };
    return gridCell(
      `${variable?.name}@${address}`,
      attributes,
      isCharacter ? String.fromCharCode(value) : this.format(value, bytes),
    );
  }

  private variables({ variables }: Inspection): Child[] {
    if (variables.length === 0) return [element("p.empty", {}, "This program has no labelled data. Memory shows any address.")];
    // Most text is messages, which never change.
    const isText = ({ layout }: Variable) => Number(layout === "text");
    return variables.toSorted((one, other) => isText(one) - isText(other)).map((variable) => this.variable(variable));
  }

  private variable(variable: Variable): HTMLElement {
    const { name, address, bytes, layout } = variable;
    const size = layout === "words" ? 2 : 1;
    const length = Math.min(bytes / size, mostElements);
    const cells = Array.from({ length }, (_, index) => this.cell(address + index * size, size, variable));
    const rest = address + length * size;
    if (rest < address + bytes) {
      const hasChanged = this.memory.subarray(rest, address + bytes).some((byte, index) => byte !== this.before[rest + index]);
      const text = `… ${plural(bytes / size, size === 2 ? "word" : "byte")}`;
      cells.push(gridCell(`more ${name}`, { "data-changed": hasChanged, click: () => this.showAddress(rest) }, text));
    }
    const watch = {
      "aria-pressed": String(this.values.isWatched(name)),
      "aria-label": `Watch ${name}`,
      click: () => this.values.toggleWatch({ name, storage: { variable: name, at: 0, bytes } }),
    };
    return element(
      "div.variable",
      {},
      element("b", {}, name),
      element("i", {}, octal(address)),
      element(`div.values.${layout}-layout`, {}, ...cells),
      gridCell(`watch ${name}`, watch, "watch"),
    );
  }

  private memoryRows(): HTMLElement {
    const width = this.bytesInRow();
    const rows = Array.from({ length: rowsOfMemory }, (_, row) => {
      const addresses = Array.from({ length: width }, (_, index) => (this.address + row * width + index) % addressSpace);
      const words = addresses.filter((address) => address % 2 === 0).map((address) => element("td", {}, this.cell(address, 2)));
      const text = addresses
        .map((address) => this.memory[address] ?? 0)
        .map((code) => (isPrintable(code) ? String.fromCharCode(code) : "·"));
      return element(
        "tr",
        {},
        element("td.kind", {}, octal(addresses[0] ?? 0)),
        ...words,
        element("td.kind", {}, ` ${text.join("")}`),
      );
    });
    return element("table.dump", {}, ...rows);
  }

  private stack({ calls, stack }: Inspection): Child[] {
    if (calls.length === 0) return [element("p.empty", {}, "Stop the machine to see its stack and calls.")];
    const callRows = calls.map(({ text, place }, depth) =>
      element(
        "div.call",
        {},
        text,
        place && gridCell(`call ${depth}`, { class: "cell place", click: () => this.goTo(place) }, `${place.file}:${place.line}`),
      ),
    );
    const stackRows = stack.map(({ address, meaning }, index) =>
      element(
        "tr",
        {},
        element("td.kind", {}, octal(address)),
        element("td", {}, this.cell(address, 2)),
        element("td", {}, (index === 0 ? "← SP  " : "      ") + meaning),
      ),
    );
    return [
      element("h3", {}, "Calls", element("small", {}, "the innermost first")),
      ...callRows,
      element("h3", {}, "Stack", element("small", {}, stack.length > 0 ? "from its top" : "is empty")),
      element("table.dump", {}, ...stackRows),
    ];
  }
}
