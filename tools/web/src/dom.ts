// Making elements. Strings only ever become text nodes, so users' text stays text.

export type Child = Node | string | false | undefined;
export type Attributes = Record<string, string | boolean | (() => void)>;

/** `tag` can carry classes, as in "td.number". A function is a listener, and false is left out. */
export function element(tag: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [name = "", ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(key, value);
    else if (value !== false) made.setAttribute(key, value === true ? "" : value);
  }
  fill(made, ...children);
  return made;
}

/** If an element with a `data-key` had the focus, the new one with that key gets it. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  const key = parent.contains(document.activeElement) ? document.activeElement?.getAttribute("data-key") : undefined;
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  if (key) parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`index.html has no element ${id}`);
  return found;
}

/** Scrolls `box`, and nothing around it, to its first marked element. */
export function revealMarked(box: HTMLElement): void {
  const target = box.querySelector("[data-marked]")?.getBoundingClientRect();
  const view = box.getBoundingClientRect();
  if (target && (target.top < view.top + 32 || target.bottom > view.bottom - 16))
    box.scrollTop += target.top - view.top - view.height / 3;
}

/** Buttons of which one is pressed, and is scrolled into view. Filling `bar` again keeps the focus on the choice. */
export function fillChoices(bar: HTMLElement, names: string[], chosen: number, choose: (index: number) => void): void {
  const hadFocus = bar.contains(document.activeElement);
  const buttons = names.map((name, index) =>
    element("button", { "aria-pressed": String(index === chosen), click: () => choose(index) }, name),
  );
  fill(bar, ...buttons);
  if (hadFocus) buttons[chosen]?.focus();
  const [button, view] = [buttons[chosen]?.getBoundingClientRect(), bar.getBoundingClientRect()];
  if (button && (button.left < view.left || button.right > view.right))
    bar.scrollLeft += button.left - view.left - Math.max(view.width - button.width, 0) / 2;
}

export function download(name: string, contents: BlobPart): void {
  const url = URL.createObjectURL(new Blob([contents]));
  element("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

let noticeTimer = 0;

/** Says something that belongs to no pane, for a few seconds. */
export function notify(text: string): void {
  const notice = byId("notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), 6000);
}
