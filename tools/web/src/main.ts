// Starts the page, and serves its top bar: projects, files to open, links, and the machine's settings.

import { forThePage } from "./advice";
import { byId, download, element, fill, notify } from "./dom";
import { newProject } from "./examples";
import { connectPicker, FileActions, fileOf, readFiles } from "./files";
import { pack, unpack } from "./folder";
import { fromBase64, plural, stemOf } from "./format";
import { Page } from "./page";
import { inputsOf, type Project, type ProjectFile } from "./project";
import { Projects } from "./projects";
import { linkTo, projectIn } from "./share";
import { Toolchain } from "./toolchain";

/** Mail and chat programs may cut a link that is longer. */
const longLink = 8000;

const toolchain = new Toolchain();
const projects = new Projects(takeChanges);
const page = new Page(toolchain, projects.choose(), (project) => projects.save(project));
const fileActions = new FileActions(toolchain, page.source);
const projectList = byId("project") as HTMLSelectElement;
const modelList = byId("model") as HTMLSelectElement;
const dialectList = byId("dialect") as HTMLSelectElement;
const realtime = byId("realtime") as HTMLInputElement;

const option = (value: string, text = value) => element("option", { value }, text);

function showSettings(project: Project): void {
  const group = (label: string, wantsExamples: boolean) => {
    const chosen = projects.list().filter(({ isExample }) => isExample === wantsExamples);
    return chosen.length > 0 && element("optgroup", { label }, ...chosen.map(({ id, title }) => option(id, title)));
  };
  fill(projectList, group("Examples", true), group("Yours", false));
  projectList.value = projects.id;
  modelList.value = project.model;
  dialectList.value = project.dialect;
  realtime.checked = project.realtime;
  byId("discard").textContent = projects.isExample() ? "Reset" : "Delete";
}

async function open(id: string): Promise<void> {
  const project = projects.choose(id);
  showSettings(project);
  await page.open(project);
}

function takeChanges(): void {
  const project = projects.reread();
  if (!project) {
    notify(`"${page.project.title}" has been deleted in another tab.`);
    return void open(projects.id);
  }
  showSettings(project);
  page.update(project);
}

/** They become a project of their own. One that has no source, such as a tape, is booted. */
async function openFiles(title: string, files: ProjectFile[], dialect = page.project.dialect): Promise<void> {
  const { model, realtime } = page.project;
  await open(projects.addOnce(unpack({ title, files, model, dialect, realtime })));
  if (files.every(({ text }) => text === undefined)) await page.run();
}

async function openChosen(chosen: File[]): Promise<void> {
  const title = (chosen.find(({ name }) => !name.endsWith(".project")) ?? chosen[0])?.name;
  if (title) await openFiles(title, await readFiles(toolchain, chosen));
}

/** Says whether the address had a project in it. */
async function openLink(): Promise<boolean> {
  const shared = await projectIn(location.hash).catch(({ message }: Error) => notify(message));
  if (!shared) return false;
  history.replaceState(null, "", location.pathname + location.search);
  await open(projects.addOnce(shared));
  return true;
}

async function recover(): Promise<void> {
  const { title } = page.project;
  notify("Turning the program into source…");
  const { files, messages } = await toolchain.call("recover", inputsOf(page.project));
  const said = messages.map((message) => forThePage(message).text).join("; ");
  if (files.length === 0) return notify(`No source was made: ${said}.`);
  await openFiles(
    `${stemOf(title)}, as source`,
    await Promise.all(files.map(({ name, bytes }) => fileOf(toolchain, name, fromBase64(bytes)))),
    "dec",
  );
  notify(`This is a new project: ${said}.`);
}

async function share(): Promise<void> {
  const field = byId("share-link") as HTMLInputElement;
  field.value = await linkTo(page.project);
  const caution = `It has ${plural(field.value.length, "character")}, so a mail or chat program may cut it. Download gives a file to send.`;
  fill(byId("share-caution"), field.value.length > longLink && caution);
  (byId("share-dialog") as HTMLDialogElement).showModal();
  field.select();
}

/** An example keeps its name, so the new one goes to a copy. */
function rename(): void {
  const title = prompt("Name of the project", page.project.title)?.trim();
  if (!title || title === page.project.title) return;
  if (projects.list().some((other) => other.title === title)) return notify(`There is already a project called "${title}".`);
  if (projects.isExample()) page.update(projects.choose(projects.add({ ...page.project, title })));
  else projects.save(Object.assign(page.project, { title }));
  showSettings(page.project);
}

async function discard(): Promise<void> {
  const { title } = page.project;
  if (!confirm(projects.isExample() ? `Undo all your changes to "${title}"?` : `Delete "${title}"?`)) return;
  projects.discard(projects.id);
  await open(projects.id);
}

projectList.onchange = () => open(projectList.value);
modelList.onchange = dialectList.onchange = () => {
  Object.assign(page.project, { model: modelList.value, dialect: dialectList.value });
  page.changed();
};
realtime.onchange = () => {
  projects.save(Object.assign(page.project, { realtime: realtime.checked }));
  page.machine.setRealtime(realtime.checked);
};
connectPicker("open", "file-picker", openChosen);
byId("new").onclick = () => open(projects.add(newProject));
byId("rename").onclick = rename;
byId("download").onclick = async () => download(...pack(page.project, await page.rebuild()));
byId("share").onclick = () => share().catch(({ message }: Error) => notify(message));
byId("discard").onclick = discard;
byId("recover").onclick = recover;
byId("test").onclick = () => page.test();
byId("run").onclick = () => page.run();

addEventListener("hashchange", openLink);
addEventListener("dragover", (event) => event.preventDefault());
// This comes ahead of the editor, which would paste a file's contents.
addEventListener(
  "drop",
  (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void (byId("file-bar").contains(event.target as Node) ? fileActions.import(files) : openChosen(files));
  },
  { capture: true },
);
addEventListener("keydown", (event) => {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  const actions: Partial<Record<string, () => void>> = {
    Enter: ctrlKey || metaKey ? () => byId(shiftKey ? "test" : "run").click() : undefined,
    F4: () => byId(byId("stop").ariaDisabled === "false" ? "stop" : shiftKey ? "run-back" : "continue").click(),
    F8: () => byId(shiftKey ? "step-back" : "step").click(),
    F9: () => page.source.toggleBreakpoint(),
  };
  if (!actions[key] || altKey || (ctrlKey && key !== "Enter") || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  actions[key]();
});
addEventListener("unhandledrejection", (event) => {
  // A plain Error is a message for the user. Any other kind is the page's own fault, and is logged too.
  if (event.reason?.constructor === Error) event.preventDefault();
  notify(event.reason instanceof Error ? event.reason.message : String(event.reason));
});

// The project is shown first, as the toolchain takes a moment to load.
const opening = openLink().then(async (isLink) => isLink || open(projects.id));
const { models, dialects } = await toolchain.call("choices", {});
fill(modelList, ...models.map((name) => option(name, name.replace(/^11\//, "PDP-$&"))));
fill(dialectList, ...dialects.map((name) => option(name, `${name} dialect`)));
showSettings(page.project);
await opening;
