// The user's projects, kept in the browser's storage, which all its tabs share. Nothing is cached:
// a project is read when it is wanted. Each file has an entry of its own, and a tab writes only the
// entries that it has changed, so it cannot undo what another tab has done.

import { notify } from "./dom";
import { examples } from "./examples";
import { fingerprint, inOrder, parseProject, type Project } from "./project";

/** PREFIX + ID holds a project's settings and the order of its files, and PREFIX + ID + "/" + NAME holds a file. */
const prefix = "fanfold/2/project/";
const currentKey = "fanfold/2/current";
/** Version 1 had one entry for each project, under its title. */
const oldPrefix = "fanfold/1/project/";
const oldCurrentKey = "fanfold/1/current";

/** Values by key, where null removes the entry. */
type Entries = Map<string, string | null>;

/** An example's ID is its title. */
const exampleOf = (id: string) => examples.find(({ title }) => title === id);

function entriesOf(id: string, { files, ...settings }: Project): Entries {
  const entries: Entries = new Map();
  for (const { name, text, encoding, bytes, breakpoints } of files)
    entries.set(`${prefix}${id}/${name}`, JSON.stringify({ name, text, encoding, bytes, breakpoints }));
  return entries.set(prefix + id, JSON.stringify({ ...settings, order: files.map(({ name }) => name) }));
}

/** A browser can be set to refuse even the reading of its storage. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const stored = (key: string) => attempt(() => localStorage.getItem(key)) ?? null;
const keysFrom = (start: string) => (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(start));

/** Writes all of the entries or none, and says which. */
function write(entries: Entries): boolean {
  const put = ([key, value]: [string, string | null]) =>
    value === null ? localStorage.removeItem(key) : localStorage.setItem(key, value);
  const before = [...entries.keys()].map((key): [string, string | null] => [key, stored(key)]);
  if (attempt(() => [...entries].map(put))) return true;
  attempt(() => before.reverse().map(put));
  return false;
}

function read(id: string): Project | undefined {
  const settings = stored(prefix + id);
  if (settings === null) return structuredClone(exampleOf(id));
  return attempt(() => {
    const { order, ...rest } = JSON.parse(settings) as { order: string[] };
    const files = keysFrom(`${prefix}${id}/`).map((key) => JSON.parse(stored(key) ?? "") as { name: string });
    // The order can lack a file, if two tabs have each added one.
    return parseProject({ ...rest, files: inOrder(files, order) }, 2);
  });
}

export class Projects {
  /** Of the project that this tab shows. */
  id = "";
  /** Each project as this tab last read or wrote it. */
  private readonly known = new Map<string, Entries>();
  /** Those for which the storage had no room. They last as long as the tab. */
  private readonly unsaved = new Map<string, Project>();

  /** `changedElsewhere` is called when another tab may have changed a project. */
  constructor(changedElsewhere: () => void) {
    this.upgrade();
    let timer = 0;
    // One change comes as an event for each of its entries.
    const notice = () => {
      clearTimeout(timer);
      timer = setTimeout(changedElsewhere, 30);
    };
    addEventListener("storage", notice);
    addEventListener("pageshow", ({ persisted }) => persisted && notice());
    addEventListener("beforeunload", (event) => this.unsaved.size > 0 && event.preventDefault());
  }

  /** The examples come first, and then the user's own, by title. */
  list(): { id: string; title: string; isExample: boolean }[] {
    const ids = new Set([...keysFrom(prefix).map((key) => key.slice(prefix.length)), ...this.unsaved.keys()]);
    const own = [...ids].filter((id) => !id.includes("/") && !exampleOf(id));
    const titleOf = (id: string) =>
      (this.unsaved.get(id) ?? attempt(() => JSON.parse(stored(prefix + id) ?? "") as Project))?.title;
    return [
      ...examples.map(({ title }) => ({ id: title, title, isExample: true })),
      ...own
        .map((id) => ({ id, title: String(titleOf(id)), isExample: false }))
        .sort((one, other) => one.title.localeCompare(other.title)),
    ];
  }

  isExample(): boolean {
    return exampleOf(this.id) !== undefined;
  }

  /** The project that this tab shows, as it is now; nothing if it has been deleted. */
  reread(): Project | undefined {
    const project = this.unsaved.get(this.id) ?? read(this.id);
    if (project && !this.unsaved.has(this.id)) this.known.set(this.id, entriesOf(this.id, project));
    return project;
  }

  /** By default it is the one that this tab last showed, or else that any did. For one that is gone, it is the first example. */
  choose(id = attempt(() => sessionStorage.getItem(currentKey)) ?? stored(currentKey) ?? ""): Project {
    this.id = id;
    const project = this.reread();
    if (!project && stored(prefix + id) !== null) notify("A saved project could not be read. It has been left as it is.");
    if (!project) return this.choose(examples[0]?.title);
    attempt(() => [sessionStorage, localStorage].map((storage) => storage.setItem(currentKey, id)));
    return project;
  }

  /** Stores a new project, whose title gets a number if another has it, and gives its ID. */
  add(project: Project): string {
    const id = crypto.getRandomValues(new BigUint64Array(1)).join();
    this.store(id, structuredClone({ ...project, title: this.freeTitle(project.title) }));
    return id;
  }

  /** The same, unless the project is here already, as when a link is opened twice. */
  addOnce(project: Project): string {
    const namesakes = this.list().filter(({ title }) => title === project.title || title.startsWith(`${project.title} (`));
    const isSame = (other?: Project) => other && fingerprint(other) === fingerprint(project);
    return namesakes.find(({ id }) => isSame(read(id)))?.id ?? this.add(project);
  }

  save(project: Project): void {
    this.store(this.id, project);
  }

  /** An example goes back to how it came. */
  discard(id: string): void {
    this.unsaved.delete(id);
    write(new Map([prefix + id, ...keysFrom(`${prefix}${id}/`)].map((key) => [key, null])));
    for (const [other, project] of [...this.unsaved]) this.store(other, project);
  }

  private freeTitle(wanted: string): string {
    const taken = new Set(this.list().map(({ title }) => title));
    let title = wanted;
    for (let number = 2; taken.has(title); ++number) title = `${wanted} (${number})`;
    return title;
  }

  private store(id: string, project: Project): void {
    const known = (stored(prefix + id) === null ? undefined : this.known.get(id)) ?? new Map<string, null>();
    const entries = entriesOf(id, project);
    const changes: Entries = new Map();
    for (const key of new Set([...entries.keys(), ...known.keys()]))
      if (entries.get(key) !== known.get(key)) changes.set(key, entries.get(key) ?? null);
    // Another tab has changed one of these files, and this one has yet to hear of it.
    const isContested = (key: string) => key !== prefix + id && ![null, known.get(key), changes.get(key)].includes(stored(key));
    const theirs = [...changes.keys()].some(isContested) && read(id);
    if (theirs) {
      notify(`Another tab changed the same file. Its version is kept as the project "${this.freeTitle(theirs.title)}".`);
      this.add(theirs);
    }
    if (write(changes)) {
      this.known.set(id, entries);
      this.unsaved.delete(id);
    } else {
      this.unsaved.set(id, project);
      notify(`This browser is not keeping "${project.title}": its storage is full or switched off. Choose Download to keep it.`);
    }
  }

  /** Moves the projects of version 1 to the present form. One that cannot be moved keeps its old entry. */
  private upgrade(): void {
    for (const key of keysFrom(oldPrefix).sort()) {
      const json = stored(key);
      const project = attempt(() => parseProject(JSON.parse(json ?? ""), 1));
      if (!project) {
        notify("A saved project could not be read. It has been left as it is.");
        continue;
      }
      // The storage may have no room for both forms.
      write(new Map([[key, null]]));
      const keepsId = exampleOf(project.title) && stored(prefix + project.title) === null;
      const id = keepsId ? project.title : this.addOnce(project);
      if (keepsId) this.store(id, project);
      if (this.unsaved.has(id)) write(new Map([[key, json]]));
      if (project.title === stored(oldCurrentKey)) write(new Map([[currentKey, id]]));
    }
    const last = stored(oldCurrentKey);
    if (last !== null)
      write(
        new Map([
          [oldCurrentKey, null],
          [currentKey, stored(currentKey) ?? last],
        ]),
      );
  }
}
