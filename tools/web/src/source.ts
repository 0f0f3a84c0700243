// The Source pane: a project's files, the editor, and the messages of the last build.

import type { EditorState } from "@codemirror/state";
import { forThePage } from "./advice";
import { byId, fill, fillChoices, notify } from "./dom";
import { breakpointLines, Editor } from "./editor";
import { projectFileWarnings } from "./folder";
import { renderMessages } from "./messages";
import { isTestFile, type Project, type ProjectFile } from "./project";
import type { Build, Place } from "./protocol";
import { applyEdits, firstUnfit, shownText } from "./text";

export interface SourceEvents {
  changed(): void;
  selected(): void;
  breakpointsChanged(): void;
}

const textOf = (file: ProjectFile) =>
  file.text === undefined ? `; ${file.name} is not text. The other panes show what it holds.` : shownText(file);

export class SourcePane {
  /** The file that is shown, which can be one of the library's. */
  current: ProjectFile = { name: "" };
  private readonly editor: Editor;
  private project: Pick<Project, "files"> = { files: [] };
  /** The library's files that have been shown, which can have breakpoints too. */
  private borrowed: ProjectFile[] = [];
  /** Each file's cursor and history, by its name, for when it is shown again. */
  private readonly states = new Map<string, EditorState>();
  private build?: Build;
  private machinePlace?: Place;

  constructor(private readonly events: SourceEvents) {
    const keepBreakpoints = () => {
      const lines = breakpointLines(this.editor.view.state);
      this.current.breakpoints = lines.length > 0 ? lines : undefined;
    };
    this.editor = new Editor(byId("editor"), {
      accepts: (typed) => {
        const unfit = firstUnfit(this.current, typed);
        if (unfit) notify(`${this.current.name} is in ${this.current.encoding}, which has no ${unfit}.`);
        return !unfit;
      },
      edited: (edits) => {
        applyEdits(this.current, edits);
        keepBreakpoints();
        this.editor.match(textOf(this.current), this.current.breakpoints);
        events.changed();
      },
      moved: () => events.selected(),
      breakpointsChanged: () => {
        keepBreakpoints();
        events.breakpointsChanged();
      },
    });
  }

  get files(): ProjectFile[] {
    return this.project.files;
  }

  open(project: Project): void {
    this.build = this.machinePlace = undefined;
    this.current = { name: "" };
    this.borrowed = [];
    this.states.clear();
    this.update(project);
    fill(byId("problems"));
    byId("ready").hidden = true;
  }

  /** Takes the same project as another tab has left it. The cursor and the history stay. */
  update(project: Project): void {
    this.project = project;
    this.show(this.find(this.current.name));
  }

  setFiles(files: ProjectFile[], shown?: ProjectFile): void {
    this.project.files = files;
    this.show(shown);
    this.events.changed();
  }

  rename(name: string): void {
    this.current.name = name;
    this.setFiles(this.files, this.current);
  }

  place(): Place {
    return { file: this.current.name, line: this.editor.line() };
  }

  lineText(): string {
    return this.editor.view.state.doc.line(this.editor.line()).text;
  }

  breakpoints(): Place[] {
    return [...this.files, ...this.borrowed].flatMap(({ name, breakpoints = [] }) =>
      breakpoints.map((line) => ({ file: name, line })),
    );
  }

  toggleBreakpoint(): void {
    this.editor.toggleBreakpoint();
  }

  goTo({ file, line }: Place): void {
    const fromLibrary = this.build?.library.find(({ name }) => name === file);
    if (fromLibrary && !this.find(file)) this.borrowed.push({ ...fromLibrary });
    const target = this.find(file);
    if (!target) return;
    if (target !== this.current) this.show(target);
    this.editor.goTo(line);
  }

  /** For a link that the user has followed, to mend what is there. */
  edit(place: Place): void {
    this.goTo(place);
    this.editor.view.focus();
    byId("editor").scrollIntoView({ block: "nearest" });
  }

  showBuild(build: Build): void {
    this.build = build;
    fill(byId("problems"), ...renderMessages([...projectFileWarnings(this.files), ...build.messages], (place) => this.edit(place)));
    byId("ready").hidden = !build.isReady || !build.tape;
    this.annotate();
  }

  showMachinePlace(place?: Place): void {
    if (!place && !this.machinePlace) return;
    this.machinePlace = place;
    this.editor.showMachineLine(place?.file === this.current.name ? place.line : undefined);
  }

  private find(wanted: string): ProjectFile | undefined {
    return [...this.files, ...this.borrowed].find(({ name }) => name === wanted);
  }

  private show(file = this.files[0] ?? this.current): void {
    const { files, current, editor } = this;
    const isOwn = files.includes(file);
    const isReadOnly = !isOwn || file.text === undefined;
    this.states.set(current.name, editor.view.state);
    for (const [name, state] of this.states)
      if (!this.find(name) || (name === file.name && state.readOnly !== isReadOnly)) this.states.delete(name);
    this.current = file;
    const state = this.states.get(file.name) ?? editor.newState(textOf(file), { isReadOnly, isYaml: isTestFile(file) });
    if (state !== editor.view.state) editor.view.setState(state);
    editor.match(textOf(file), file.breakpoints);

    const shown = isOwn ? files : [...files, file];
    fillChoices(
      byId("files"),
      shown.map(({ name }) => name),
      shown.indexOf(file),
      (index) => this.show(shown[index]),
    );
    byId("rename-file").toggleAttribute("disabled", !isOwn);
    byId("remove-file").toggleAttribute("disabled", !isOwn || files.length === 1);
    byId("file-earlier").ariaDisabled = String(!isOwn || file === files[0]);
    byId("file-later").ariaDisabled = String(!isOwn || file === files.at(-1));
    this.annotate();
    this.events.selected();
  }

  private annotate(): void {
    const { name, encoding } = this.current;
    const traces = this.build?.traces.filter(({ file }) => file === name) ?? [];
    this.editor.showAddresses(new Map(traces.reverse().map(({ line, address }) => [line, address])));
    // An error within a macro of the library is shown where that was called.
    const messages = (this.build?.messages ?? []).flatMap((message) => {
      const here = [message, ...message.notes].find(({ at }) => at.file === name && at.line > 0);
      return here ? [{ ...forThePage(message), at: here.at }] : [];
    });
    this.editor.showMessages(messages, encoding === "latin-1");
    this.editor.showMachineLine(this.machinePlace?.file === name ? this.machinePlace.line : undefined);
  }
}
