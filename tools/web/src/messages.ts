// Errors, warnings and fault reports, each with a link to its line.

import { forThePage } from "./advice";
import { element } from "./dom";
import type { Message, Place } from "./protocol";

export function renderMessages(messages: Message[], goTo: (place: Place) => void): HTMLElement[] {
  const row = (kind: string, at: Place, text: string) =>
    element(
      `div.${kind}`,
      {},
      at.line > 0 && element("button.place", { click: () => goTo(at) }, `${at.file}:${at.line}`),
      at.line === 0 && at.file !== "" && element("span.place", {}, at.file),
      element("span", {}, text),
    );
  return messages
    .map(forThePage)
    .map(({ severity, at, text, notes }) =>
      element(
        `div.message.${severity}`,
        {},
        row("headline", at, `${severity}: ${text}`),
        ...notes.map((note) => row("detail", note.at, note.text)),
      ),
    );
}
