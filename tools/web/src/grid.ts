// Many small buttons, such as the words of a record, that together are one stop for Tab. The
// arrow keys move among them.

import { element, fill, type Attributes, type Child } from "./dom";

/** `key` tells it from the others in its grid, so that it keeps the focus when the grid is filled again. */
export function gridCell(key: string, attributes: Attributes, ...children: Child[]): HTMLElement {
  return element("button.cell", { "data-key": key, tabindex: "-1", ...attributes }, ...children);
}

/** The cell that is nearest in the next row, or with a `direction` of -1 in the row before. */
function inNextRow(cells: HTMLElement[], from: number, direction: number): HTMLElement | undefined {
  const here = cells[from]?.getBoundingClientRect() ?? new DOMRect();
  let best: { cell: HTMLElement; top: number; distance: number } | undefined;
  for (const cell of direction > 0 ? cells.slice(from) : cells.slice(0, from).reverse()) {
    const { top, left } = cell.getBoundingClientRect();
    if (Math.abs(top - here.top) < here.height / 2) continue;
    const distance = Math.abs(left - here.left);
    if (best && (top !== best.top || distance >= best.distance)) break;
    best = { cell, top, distance };
  }
  return best?.cell;
}

function move(box: HTMLElement, event: KeyboardEvent): void {
  const cells = [...box.querySelectorAll<HTMLElement>(".cell")];
  const from = cells.indexOf(event.target as HTMLElement);
  const moves: Partial<Record<string, () => HTMLElement | undefined>> = {
    ArrowLeft: () => cells[from - 1],
    ArrowRight: () => cells[from + 1],
    ArrowUp: () => inNextRow(cells, from, -1),
    ArrowDown: () => inNextRow(cells, from, 1),
    Home: () => cells[0],
    End: () => cells.at(-1),
  };
  if (from < 0 || event.altKey || !moves[event.key]) return;
  event.preventDefault();
  moves[event.key]?.()?.focus();
  placeTabStop(box);
}

/** Tab leads to the cell that has the focus, or else to the first that is marked, or else to the first. */
function placeTabStop(box: HTMLElement): void {
  box.querySelector('.cell[tabindex="0"]')?.setAttribute("tabindex", "-1");
  const focused = box.contains(document.activeElement) ? document.activeElement?.closest(".cell") : undefined;
  (focused ?? box.querySelector(".cell[data-marked]") ?? box.querySelector(".cell"))?.setAttribute("tabindex", "0");
}

export function fillGrid(box: HTMLElement, ...children: Child[]): void {
  fill(box, ...children);
  placeTabStop(box);
  box.onkeydown = (event) => move(box, event);
}
