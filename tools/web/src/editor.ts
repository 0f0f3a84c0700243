// One CodeMirror view, with breakpoints, each line's address, and the machine's line.

import { defaultKeymap, history, historyKeymap, indentMore, insertTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import {
  Compartment,
  EditorState,
  RangeSet,
  StateEffect,
  StateField,
  Transaction,
  type Extension,
  type Line,
} from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutter,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { colouring } from "./colouring";
import { element } from "./dom";
import { octal } from "./format";
import type { Message } from "./protocol";
import type { Edit } from "./text";

class Label extends GutterMarker {
  constructor(
    readonly tag: string,
    readonly text: string,
  ) {
    super();
  }
  override eq(other: Label): boolean {
    return other.text === this.text;
  }
  override toDOM(): Node {
    return element(this.tag, {}, this.text);
  }
}

const dot = new Label("span.breakpoint", "●");
const toggle = StateEffect.define<number>();

const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(before, transaction) {
    let set = before.map(transaction.changes);
    for (const effect of transaction.effects) {
      if (!effect.is(toggle)) continue;
      const { from, to } = transaction.newDoc.line(effect.value);
      const without = set.update({ filter: (at) => at < from || at > to });
      set = without.size < set.size ? without : set.update({ add: [dot.range(from)] });
    }
    return set;
  },
});

function toggleAt(view: EditorView, position: number): boolean {
  view.dispatch({ effects: toggle.of(view.state.doc.lineAt(position).number) });
  return true;
}

export function breakpointLines(state: EditorState): number[] {
  const lines: number[] = [];
  state.field(breakpoints).between(0, state.doc.length, (at) => void lines.push(state.doc.lineAt(at).number));
  return lines;
}

/** The position in the document of a byte of the line. */
function positionOf(line: Line, byte: number, isEightBit: boolean): number {
  if (isEightBit) return line.from + Math.min(byte, line.length);
  return line.from + new TextDecoder().decode(new TextEncoder().encode(line.text).subarray(0, byte)).length;
}

/** The one edit that makes `after` of `before`. */
function difference(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === after[from]) ++from;
  while (from + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) ++tail;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

function editsOf(changes: Transaction["changes"]): Edit[] {
  const edits: Edit[] = [];
  changes.iterChanges((from, to, _from, _to, inserted) => edits.push({ from, to, insert: inserted.toString() }));
  return edits;
}

/** These tell only of what the user does. */
export interface EditorEvents {
  accepts(typed: string): boolean;
  edited(edits: Edit[]): void;
  moved(): void;
  breakpointsChanged(): void;
}

export class Editor {
  readonly view: EditorView;
  private readonly addresses = new Compartment();
  private readonly machineLine = new Compartment();

  constructor(
    parent: HTMLElement,
    private readonly events: EditorEvents,
  ) {
    this.view = new EditorView({ parent });
  }

  newState(text: string, { isReadOnly, isYaml }: { isReadOnly: boolean; isYaml: boolean }): EditorState {
    const domEventHandlers = { mousedown: (view: EditorView, { from }: { from: number }) => toggleAt(view, from) };
    const extensions: Extension = [
      breakpoints,
      gutter({ class: "breakpoints", markers: (view) => view.state.field(breakpoints), domEventHandlers }),
      lineNumbers({ domEventHandlers }),
      this.addresses.of(gutter({ class: "addresses" })),
      this.machineLine.of([]),
      history(),
      isYaml ? [] : colouring,
      indentUnit.of(isYaml ? "  " : "\t"),
      highlightSpecialChars(),
      highlightActiveLine(),
      EditorView.lineWrapping,
      EditorState.tabSize.of(8),
      EditorState.readOnly.of(isReadOnly),
      EditorView.contentAttributes.of({ "aria-label": "Source" }),
      keymap.of([
        { key: "Tab", run: isYaml ? indentMore : insertTab },
        ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ...historyKeymap,
      ]),
      EditorState.transactionFilter.of((transaction) =>
        editsOf(transaction.changes).every(({ insert }) => this.events.accepts(insert)) ? transaction : [],
      ),
      EditorView.updateListener.of((update) => {
        if (update.transactions.some((transaction) => transaction.annotation(Transaction.remote))) return;
        if (update.docChanged) this.events.edited(editsOf(update.changes));
        if (update.selectionSet) this.events.moved();
        if (update.transactions.some(({ effects }) => effects.some((effect) => effect.is(toggle))))
          this.events.breakpointsChanged();
      }),
    ];
    return EditorState.create({ doc: text, extensions });
  }

  /** Brings the document into line with its file, which may have been changed elsewhere. */
  match(text: string, lines: number[] = []): void {
    const remote = { annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)], filter: false };
    const before = this.view.state.doc.toString();
    if (before !== text) this.view.dispatch({ changes: difference(before, text), ...remote });
    const present = breakpointLines(this.view.state);
    const wrong = [...new Set([...lines, ...present])].filter((line) => lines.includes(line) !== present.includes(line));
    const effects = wrong.filter((line) => line >= 1 && line <= this.view.state.doc.lines).map((line) => toggle.of(line));
    if (effects.length > 0) this.view.dispatch({ effects, ...remote });
  }

  toggleBreakpoint(): void {
    toggleAt(this.view, this.view.state.selection.main.head);
  }

  line(): number {
    return this.view.state.doc.lineAt(this.view.state.selection.main.head).number;
  }

  /** This scrolls the editor alone, for on a narrow screen the page may be showing the console. */
  goTo(line: number): void {
    const { view } = this;
    const { from } = this.lineNear(line);
    view.dispatch({ selection: { anchor: from } });
    view.requestMeasure({
      read: () => view.lineBlockAt(view.state.selection.main.head),
      write: ({ top, bottom }) => {
        const { scrollTop, clientHeight } = view.scrollDOM;
        if (top < scrollTop + 20 || bottom > scrollTop + clientHeight - 40) view.scrollDOM.scrollTop = top - clientHeight / 3;
      },
    });
  }

  showAddresses(byLine: Map<number, number>): void {
    const labels = [...byLine].map(([line, address]) => new Label("span", octal(address)).range(this.lineNear(line).from));
    const markers = RangeSet.of(labels, true);
    this.view.dispatch({ effects: this.addresses.reconfigure(gutter({ class: "addresses", markers: () => markers })) });
  }

  showMachineLine(line?: number): void {
    const marks = line ? [Decoration.line({ class: "machine-line" }).range(this.lineNear(line).from)] : [];
    this.view.dispatch({ effects: this.machineLine.reconfigure(EditorView.decorations.of(Decoration.set(marks))) });
  }

  showMessages(messages: Message[], isEightBit: boolean): void {
    const diagnostics = messages.map(({ severity, at, text }): Diagnostic => {
      const line = this.lineNear(at.line);
      const from = at.column ? positionOf(line, at.column - 1, isEightBit) : line.from + Math.max(line.text.search(/\S/), 0);
      const to = at.column ? positionOf(line, at.column - 1 + Math.max(at.length, 1), isEightBit) : line.to;
      return { from, to, severity: severity === "note" ? "info" : severity, message: text };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** A result can be older than the text, and name a line that is gone. */
  private lineNear(number: number): Line {
    return this.view.state.doc.line(Math.min(Math.max(number, 1), this.view.state.doc.lines));
  }
}
