// The dialog that a register or a word of memory opens, to set it or to watch it, and the list of watchpoints.

import { byId, fill } from "./dom";
import type { Storage } from "./protocol";

export interface Watchpoint {
  name: string;
  storage: Storage;
}

export interface ValueEvents {
  /** Fails with the debugger's reason if it refuses. */
  store(storage: Storage, expression: string): Promise<void>;
  watchpointsChanged(): void;
}

export class ValueDialog {
  readonly watchpoints: Watchpoint[] = [];
  private readonly dialog = byId("value-dialog") as HTMLDialogElement;
  private readonly field = byId("value") as HTMLInputElement;

  constructor(private readonly events: ValueEvents) {
    byId("value-cancel").onclick = () => this.dialog.close();
  }

  isWatched(name: string): boolean {
    return this.watchpoints.some((each) => each.name === name);
  }

  toggleWatch(watchpoint: Watchpoint): void {
    const index = this.watchpoints.findIndex(({ name }) => name === watchpoint.name);
    if (index < 0) this.watchpoints.push(watchpoint);
    else this.watchpoints.splice(index, 1);
    this.events.watchpointsChanged();
  }

  open(name: string, storage: Storage, value: string, canWatch = true): void {
    fill(byId("value-title"), name);
    fill(byId("value-error"));
    fill(byId("value-watch"), this.isWatched(name) ? "Stop watching" : "Watch");
    byId("value-watch").hidden = !canWatch;
    byId("value-watch").onclick = () => {
      this.dialog.close();
      this.toggleWatch({ name, storage });
    };
    // Storing draws the cell anew, so the dialog cannot give the focus back by itself.
    const opener = `[data-key="${CSS.escape(document.activeElement?.getAttribute("data-key") ?? "")}"]`;
    this.dialog.onsubmit = (event) => {
      event.preventDefault();
      this.events.store(storage, this.field.value).then(
        () => {
          this.dialog.close();
          document.querySelector<HTMLElement>(opener)?.focus();
        },
        (error: Error) => fill(byId("value-error"), error.message),
      );
    };
    this.field.value = value;
    this.dialog.showModal();
    this.field.select();
  }
}
