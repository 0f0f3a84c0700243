// The Modules pane: what the assembler made of each source, as records or as its listing.

import { byId, element, fill, fillChoices, revealMarked } from "./dom";
import { cells, octal, plural } from "./format";
import { fillGrid, gridCell } from "./grid";
import type { Build, Module, Place, TextRecord, Trace } from "./protocol";

export class ModulesPane {
  private module = 0;
  private view = 0;
  private build?: Build;
  private marked: Trace[] = [];

  constructor(private readonly goTo: (place: Place) => void) {}

  show(build: Build, marked: Trace[]): void {
    this.build = build;
    this.marked = marked;
    this.module = marked[0]?.module ?? (this.module < build.modules.length ? this.module : 0);
    this.render();
  }

  private render(): void {
    const modules = this.build?.modules ?? [];
    const names = modules.map(({ name }) => name);
    fillChoices(byId("module-names"), names, this.module, (index) => {
      this.module = index;
      this.render();
    });
    fillChoices(byId("module-views"), ["Records", "Listing"], this.view, (index) => {
      this.view = index;
      this.render();
    });
    const body = byId("module-body");
    const module = modules[this.module];
    if (!module) fill(body, element("p.empty", {}, "Each source that assembles becomes a module, and is shown here."));
    else if (this.view === 1) fill(body, element("pre", {}, module.listing || `${module.file} came already assembled.`));
    else fillGrid(body, ...this.records(module));
    revealMarked(body);
  }

  private records(module: Module): HTMLElement[] {
    const heading = (name: string, meaning: string) => element("h3", {}, name, element("small", {}, meaning));
    const esd = module.esd.map(({ type, name, text, place }) =>
      element(
        "tr",
        {},
        element("td.kind", {}, type),
        element("td", {}, place ? gridCell(`${type} ${name}`, { class: "cell place", click: () => this.goTo(place) }, name) : name),
        element("td", {}, text),
      ),
    );
    return [
      heading("ESD", "its sections (SD), the globals that it defines (LD) and those that it needs (ER)"),
      element("table", {}, ...esd),
      heading("TXT and RLD", "its words, and how the linker is to fill in those that are underlined"),
      ...module.txt.map((record, index) => this.textRecord(record, index)),
      heading("END", "where the program starts"),
      element("pre", {}, module.end),
    ];
  }

  private textRecord(record: TextRecord, index: number): HTMLElement {
    const byByte = new Map<number, Trace>();
    for (const trace of this.build?.traces ?? [])
      if (trace.module === this.module && trace.record === index)
        trace.bytes.forEach((_, offset) => byByte.set(trace.at + offset, trace));
    const marked = new Set(this.marked);
    const linkOf = (at: number) => {
      const trace = byByte.get(at);
      return { "data-marked": trace !== undefined && marked.has(trace), click: () => trace && this.goTo(trace) };
    };
    const relocated = new Set(record.rld.map(({ at }) => at));
    const words = cells(record.bytes, record.offset).map(({ at, text }) =>
      gridCell(`word ${index} ${at}`, { ...linkOf(at), class: relocated.has(at) && "cell relocated" }, text),
    );
    const rld = record.rld.map(({ at, text }) =>
      gridCell(`rld ${index} ${at}`, linkOf(at), element("i", {}, octal(record.offset + at)), text),
    );
    const title = `${record.segment} + ${octal(record.offset, 1)}, ${plural(record.bytes.length, "byte")}`;
    return element(
      "div.record",
      {},
      element("span.kind", {}, "TXT"),
      element("div", {}, element("div.title", {}, title), element("div.words", {}, ...words)),
      rld.length > 0 && element("span.kind", {}, "RLD"),
      rld.length > 0 && element("div.rld", {}, ...rld),
    );
  }
}
