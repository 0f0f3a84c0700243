// The machine's console: a terminal that takes the keyboard and leaves the page its own keys.

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { byId } from "./dom";

export class Console {
  private readonly box = byId("terminal");
  private readonly terminal = new Terminal({ screenReaderMode: true, reflowCursorLine: true, theme: { background: "#17141a" } });
  private readonly fitter = new FitAddon();

  constructor(typed: (keys: string) => void) {
    this.terminal.loadAddon(this.fitter);
    this.terminal.onData(typed);
    this.terminal.attachCustomKeyEventHandler((event) => !this.isForThePage(event));
    new ResizeObserver(() => this.fit()).observe(this.box);
  }

  /** The pane must be shown. */
  focus(): void {
    this.fit();
    this.terminal.focus();
  }

  clear(): void {
    this.terminal.reset();
  }

  /** Resolves once the text has been shown. */
  print(text: string): Promise<void> {
    return new Promise((resolve) => this.terminal.write(text, resolve));
  }

  /** Characters cannot be measured while the pane is hidden. */
  private fit(): void {
    if (this.box.clientWidth === 0) return;
    const { fontFamily, fontSize } = getComputedStyle(this.box);
    this.terminal.options = { fontFamily, fontSize: parseFloat(fontSize) };
    if (!this.terminal.element) this.terminal.open(this.box);
    this.fitter.fit();
  }

  /** Tab leads out of the terminal, where Ctrl+I types one. Ctrl+C is the program's unless there is something to copy. */
  private isForThePage({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const shortcuts = ["enter", "v", ...(this.terminal.hasSelection() ? ["c"] : [])];
    return key === "Tab" || /^F\d/.test(key) || ((ctrlKey || metaKey) && shortcuts.includes(key.toLowerCase()));
  }
}
