// The machine's lights and registers.

import { byId, element, fill } from "./dom";
import { octal } from "./format";
import { fillGrid, gridCell } from "./grid";
import type { MachineState } from "./protocol";
import type { ValueDialog } from "./value";

const registerNames = ["R0", "R1", "R2", "R3", "R4", "R5", "SP", "PC", "PSW"];

function showLights(id: string, word: number): void {
  const row = byId(id);
  if (row.childElementCount === 0) fill(row, ...Array.from({ length: 16 }, () => element("i")));
  [...row.children].forEach((light, index) => light.classList.toggle("on", ((word >> (15 - index)) & 1) === 1));
}

/** Registers that differ from those in `before` stand out. */
export function showPanel(state: MachineState | undefined, before: MachineState | undefined, values: ValueDialog): void {
  const registers = state?.machine?.registers ?? registerNames.map(() => 0);
  showLights("address-lights", registers[7] ?? 0);
  showLights("data-lights", registers[0] ?? 0);
  byId("run-light").classList.toggle("on", state?.phase === "running" || state?.phase === "loading");
  const cells = registerNames.map((name, register) => {
    const value = octal(registers[register] ?? 0);
    const attributes = {
      "data-changed": before !== undefined && before.machine?.registers[register] !== registers[register],
      click: () => state && values.open(name, { register }, value, name !== "PC"),
    };
    return gridCell(name, attributes, element("i", {}, name), name === "PSW" ? (state?.machine?.psw ?? value) : value);
  });
  fillGrid(byId("registers"), ...cells);
  fill(byId("next-instruction"), element("i", {}, state?.phase === "ended" ? "Last" : "Next"), state?.machine?.instruction ?? "");
}
