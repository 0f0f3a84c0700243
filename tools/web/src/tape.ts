// The Tape pane: the tape to download, what `ff-tape verify` says of it, and each block's frames.

import { byId, download, element, fill, revealMarked } from "./dom";
import { fromBase64, octal, quoted } from "./format";
import { fillGrid, gridCell } from "./grid";
import type { Build, TapePart, Trace } from "./protocol";

/** A block can have 32,767 frames, which would be no use to look at. */
const mostFrames = 1024;

export class TapePane {
  private chosen = 0;

  constructor(
    private readonly chooseFrame: (frame: number) => void,
    private readonly scrollStrip: (frame: number) => void,
  ) {}

  show(build: Build, marked: Trace[], stem: string): void {
    const { tape, lda } = build;
    const body = byId("tape-body");
    const offer = (id: string, extension: string, contents?: string) => {
      byId(id).toggleAttribute("disabled", contents === undefined);
      byId(id).onclick = () => download(stem + extension, fromBase64(contents ?? ""));
    };
    offer("download-strip", ".ptap", lda && tape?.frames);
    offer("download-lda", ".lda", lda);
    if (!tape) return fill(body, element("p.empty", {}, "There is a tape once the program links. Or drop one on this page."));

    const frames = fromBase64(tape.frames);
    const markedFrames = new Set(marked.flatMap((trace) => trace.frames));
    const [first] = markedFrames;
    if (first !== undefined) this.chosen = tape.parts.findIndex(({ end }) => first < end);
    const command =
      !build.isReady && ["fanfold", "build", "-o", `${stem}.ptap`, ...build.options, ...build.inputs].map(quoted).join(" ");
    const parts = tape.parts.map((part, index) => this.part(part, index === this.chosen, frames, markedFrames));
    fill(body, command && element("pre.command", {}, command), element("pre", {}, tape.summary), ...parts);
    revealMarked(body);
  }

  private part(part: TapePart, isOpen: boolean, frames: Uint8Array, marked: Set<number>): HTMLElement {
    const grid = element("div.words.frames");
    const list = () => {
      // Of a long block, this is the stretch that has the marked frames.
      const wanted = [...marked].find((frame) => frame >= part.first && frame < part.end) ?? part.first;
      const first = wanted - ((wanted - part.first) % mostFrames);
      const end = Math.min(part.end, first + mostFrames);
      const shown = [...frames.subarray(first, end)].map((value, offset) => {
        const frame = first + offset;
        return gridCell(
          `frame ${frame}`,
          { "data-marked": marked.has(frame), click: () => this.chooseFrame(frame) },
          octal(value, 3),
        );
      });
      fillGrid(grid, first > part.first && "…", ...shown, end < part.end && "…");
    };
    if (isOpen) list();
    const summary = element(
      "summary",
      { click: () => this.scrollStrip(part.first) },
      element("b", {}, part.name),
      element("span", {}, `frames ${part.first}–${part.end - 1}`),
      element("span", {}, part.isDamaged ? `${part.text}, damaged` : part.text),
    );
    return element(
      part.isDamaged ? "details.damaged" : "details",
      { open: isOpen, toggle: () => grid.hasChildNodes() || list() },
      summary,
      grid,
    );
  }
}
