// The buttons beside the tabs of the files, which add, rename, order, save and remove them.

import { byId, download, notify } from "./dom";
import { faultInName } from "./folder";
import { toBase64 } from "./format";
import type { ProjectFile } from "./project";
import type { SourcePane } from "./source";
import { bytesOf, decode } from "./text";
import type { Toolchain } from "./toolchain";

const maxFileBytes = 4 << 20;

export async function fileOf(toolchain: Toolchain, name: string, raw: Uint8Array): Promise<ProjectFile> {
  const bytes = toBase64(raw);
  const { isText } = await toolchain.call("identify", { file: { name, bytes } });
  return { name, ...(isText ? decode(raw) : { bytes }) };
}

export async function readFiles(toolchain: Toolchain, files: File[]): Promise<ProjectFile[]> {
  const read = async (file: File) => {
    if (file.size > maxFileBytes) throw new Error(`${file.name} is past the limit of 4 MiB for a file.`);
    const contents = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, choose the files in it.`);
    });
    return fileOf(toolchain, file.name, new Uint8Array(contents));
  };
  return Promise.all(files.map(read));
}

/** Has a button open the browser's chooser of files, which is the hidden input `picker`. */
export function connectPicker(button: string, picker: string, take: (files: File[]) => Promise<void>): void {
  const input = byId(picker) as HTMLInputElement;
  byId(button).onclick = () => input.click();
  input.onchange = () => take([...(input.files ?? [])]).finally(() => (input.value = ""));
}

export class FileActions {
  constructor(
    private readonly toolchain: Toolchain,
    private readonly source: SourcePane,
  ) {
    connectPicker("import-files", "import-picker", (files) => this.import(files));
    byId("add-file").onclick = () => this.add();
    byId("rename-file").onclick = () => this.rename();
    byId("file-earlier").onclick = () => this.move(-1);
    byId("file-later").onclick = () => this.move(1);
    byId("save-file").onclick = () => download(source.current.name, bytesOf(source.current));
    byId("remove-file").onclick = () => this.remove();
  }

  /** Adds existing files to the project. */
  async import(chosen: File[]): Promise<void> {
    for (const file of await readFiles(this.toolchain, chosen)) {
      const { files } = this.source;
      const index = files.findIndex(({ name }) => name === file.name);
      const fault = faultInName(file.name);
      if (fault) notify(fault);
      else if (index < 0) this.source.setFiles([...files, file], file);
      else if (confirm(`Replace this project's ${file.name}?`)) this.source.setFiles(files.with(index, file), file);
    }
  }

  private askName(suggestion: string, own?: ProjectFile): string | undefined {
    const name = prompt("Name of the file", suggestion)?.trim();
    if (!name) return undefined;
    const isTaken = this.source.files.some((file) => file !== own && file.name === name);
    const fault = isTaken ? `There is already a file called ${name}.` : faultInName(name);
    if (fault) notify(fault);
    return fault ? undefined : name;
  }

  /** The file is empty, as it may become a module or be included by one. */
  private add(): void {
    const { files } = this.source;
    const name = this.askName(`part${files.length + 1}.mac`);
    if (!name) return;
    const file = { name, text: "" };
    this.source.setFiles([...files, file], file);
    this.source.edit({ file: name, line: 1 });
  }

  private rename(): void {
    const name = this.askName(this.source.current.name, this.source.current);
    if (name) this.source.rename(name);
  }

  private move(step: number): void {
    const { files, current } = this.source;
    const index = files.indexOf(current);
    const neighbour = files[index + step];
    if (index >= 0 && neighbour) this.source.setFiles(files.with(index, neighbour).with(index + step, current), current);
  }

  private remove(): void {
    const { files, current } = this.source;
    if (confirm(`Remove ${current.name} from this project?`)) this.source.setFiles(files.filter((file) => file !== current));
  }
}
