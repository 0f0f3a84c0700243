// A project as the fragment of a link, which a browser never sends to the server.

import { fromBase64, toBase64 } from "./format";
import { parseProject, type Project } from "./project";

/** A fragment is "#p", the version of the project's form, "=", and its JSON, deflated, in URL-safe base64. */
const fragmentForm = /^#p(\d+)=(.*)/;
const version = 2;
const maxBytes = 16 << 20;
/** Firefox opens no address of more than 1 MiB. */
const maxLength = 1_000_000;

export async function linkTo(project: Project): Promise<string> {
  const json = new Blob([JSON.stringify(project)]);
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const text = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  if (json.size > maxBytes || text.length > maxLength)
    throw new Error("This project is too large for a link that a browser would open. Choose Download, and send that file.");
  return new URL(`#p${version}=${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

export async function projectIn(fragment: string): Promise<Project | undefined> {
  const [, itsVersion, text] = fragmentForm.exec(fragment) ?? [];
  if (text === undefined) return undefined;
  if (Number(itsVersion) > version) throw new Error("This link is from a later version of the page.");
  return unpack(text, Number(itsVersion)).catch(() => {
    throw new Error("This link is damaged or cut short.");
  });
}

async function unpack(text: string, itsVersion: number): Promise<Project> {
  const packed = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([packed])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let json = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    json += chunk.value;
    if (json.length > maxBytes) throw new Error("it is too large");
  }
  return parseProject(JSON.parse(json), itsVersion);
}
