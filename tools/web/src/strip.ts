// The punched strip along the foot of the page. Only the part in view is drawn.

import { byId } from "./dom";
import { fromBase64, octal } from "./format";
import type { Tape } from "./protocol";

/** Pixels from one frame, or one channel, to the next. */
const pitch = 9;
const paperTop = 24;
const paperHeight = 10 * pitch;
/** The feed holes lie between the third channel and the fourth. */
const feedRow = 3;
/** By how many frames a key moves the cursor. */
const steps: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -64,
  PageDown: 64,
  Home: -Infinity,
  End: Infinity,
};

export class Strip {
  private readonly box = byId("strip");
  private readonly canvas = byId("strip-canvas") as HTMLCanvasElement;
  private tape?: Tape;
  private frames = new Uint8Array();
  private marked = new Set<number>();
  private head?: number;
  /** The frame that the arrow keys move on from. */
  private cursor = 0;

  constructor(chooseFrame: (frame: number) => void) {
    this.box.onscroll = () => this.draw();
    const choose = (frame: number) => {
      const chosen = Math.max(0, Math.min(frame, this.length - 1));
      chooseFrame(chosen);
      this.moveCursor(chosen);
      this.draw();
    };
    this.canvas.onclick = ({ offsetX }) => choose(Math.floor((this.box.scrollLeft + offsetX) / pitch));
    this.box.onkeydown = (event) => {
      const step = steps[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      choose(this.cursor + step);
    };
    this.box.onfocus = this.box.onblur = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(this.box);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.draw();
  }

  get length(): number {
    return this.frames.length;
  }

  show(tape: Tape | undefined, marked: number[]): void {
    if (tape !== this.tape) {
      this.tape = tape;
      this.frames = fromBase64(tape?.frames ?? "");
      byId("strip-length").style.width = `${this.frames.length * pitch}px`;
    }
    this.marked = new Set(marked);
    const [first] = marked;
    if (first !== undefined) this.moveCursor(first);
    this.draw();
  }

  scrollTo(frame: number): void {
    this.box.scrollLeft = frame * pitch - this.box.clientWidth / 2;
  }

  /** Holds the tape under the reader's head, or with no frame lets it go. */
  showHead(frame?: number): void {
    if (frame === this.head) return;
    this.head = frame;
    if (frame !== undefined) this.scrollTo(frame);
    this.draw();
  }

  private moveCursor(frame: number): void {
    this.cursor = frame;
    this.box.ariaValueMax = String(this.length - 1);
    this.box.ariaValueNow = String(frame);
    this.box.ariaValueText = `frame ${frame}: ${octal(this.frames[frame] ?? 0, 3)}`;
    const x = frame * pitch - this.box.scrollLeft;
    if (x < 80 || x > this.box.clientWidth - 80) this.scrollTo(frame);
  }

  private colour(name: string): string {
    return getComputedStyle(this.box).getPropertyValue(`--${name}`);
  }

  private draw(): void {
    const width = this.box.clientWidth;
    const height = paperTop + paperHeight + 6;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.canvas.style.width = `${width}px`;
    this.canvas.style.height = `${height}px`;
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(-this.box.scrollLeft, 0);
    const first = Math.floor(this.box.scrollLeft / pitch);
    const end = Math.min(this.frames.length, first + Math.ceil(width / pitch) + 1);
    this.drawPaper(pen, first, end);
    this.drawHoles(pen, first, end);
    this.drawLabels(pen, first, end);
    const outlined = this.head ?? (this.box.matches(":focus-visible") ? this.cursor : undefined);
    if (outlined === undefined) return;
    pen.strokeStyle = this.colour("accent");
    pen.lineWidth = 3;
    pen.strokeRect(outlined * pitch - 3, paperTop - 3, pitch + 6, paperHeight + 6);
  }

  private drawPaper(pen: CanvasRenderingContext2D, first: number, end: number): void {
    pen.fillStyle = this.colour("paper");
    pen.fillRect(first * pitch, paperTop, (end - first) * pitch, paperHeight);
    pen.fillStyle = this.colour("mark-strong");
    for (let frame = first; frame < end; ++frame)
      if (this.marked.has(frame)) pen.fillRect(frame * pitch - 0.25, paperTop - 4, pitch + 0.5, paperHeight + 8);
  }

  private drawHoles(pen: CanvasRenderingContext2D, first: number, end: number): void {
    pen.fillStyle = this.colour("hole");
    pen.beginPath();
    const hole = (frame: number, row: number, radius: number) => {
      const [x, y] = [(frame + 0.5) * pitch, paperTop + (row + 1) * pitch];
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    };
    for (let frame = first; frame < end; ++frame) {
      hole(frame, feedRow, pitch * 0.17);
      for (let bit = 0; bit < 8; ++bit)
        if (((this.frames[frame] ?? 0) >> bit) & 1) hole(frame, bit < feedRow ? bit : bit + 1, pitch * 0.35);
    }
    pen.fill();
  }

  /** A part's name stays in view for as long as the part does. */
  private drawLabels(pen: CanvasRenderingContext2D, first: number, end: number): void {
    pen.font = `12px ${this.colour("text-font")}`;
    for (const part of this.tape?.parts ?? []) {
      if (part.end <= first || part.first >= end) continue;
      const [left, right] = [part.first * pitch + 1, part.end * pitch - 1];
      const x = Math.max(left, this.box.scrollLeft + 8) + 5;
      const isLast = part === this.tape?.parts.at(-1);
      const label = [`${part.name}: ${part.text}`, part.name].find((text) => isLast || x + pen.measureText(text).width < right);
      pen.fillStyle = this.colour(part.isDamaged ? "error" : "faint");
      pen.fillRect(left, 6, 1, paperTop - 6);
      pen.fillText(label ?? "", x, 16);
    }
  }
}
