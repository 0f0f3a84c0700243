// A source keeps every byte that it came with. The editor shows it with plain line ends, and an
// edit replaces only the characters that it touches, in the file's own encoding.

import { fromBase64, fromCharacters, toBase64, toCharacters } from "./format";

export const encodings = ["utf-8", "utf-16le", "utf-16be", "even parity", "odd parity", "mark parity", "latin-1"] as const;
export type Encoding = (typeof encodings)[number];

/** A source has `text`, which in an eight-bit encoding has a character for each byte. Any other file has `bytes`. */
export interface Contents {
  text?: string;
  /** UTF-8 if there is none. */
  encoding?: Encoding;
  /** In base64. */
  bytes?: string;
}

/** Replaces a range of what the editor shows. */
export interface Edit {
  from: number;
  to: number;
  insert: string;
}

const hasParity = ({ encoding }: Contents) => encoding?.endsWith("parity") === true;

/** The frame of a paper tape that stands for a character. */
function punch(code: number, encoding?: Encoding): number {
  const isOdd = [...(code & 0o177).toString(2)].filter((bit) => bit === "1").length % 2 === 1;
  return (code & 0o177) | (encoding === "mark parity" || isOdd === (encoding === "even parity") ? 0o200 : 0);
}

/** Any bytes can be taken for Latin-1, which gives back those of other eight-bit sets unharmed. */
export function decode(bytes: Uint8Array): Contents {
  const punched = bytes.filter((byte) => byte !== 0);
  for (const encoding of encodings) {
    if (encoding.startsWith("utf")) {
      const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
      const contents = encoding === "utf-8" ? { text } : { text, encoding };
      if ((encoding === "utf-8" || text.startsWith("\uFEFF")) && toBase64(bytesOf(contents)) === toBase64(bytes)) return contents;
    } else if (hasParity({ encoding }) && [0o12, 0o15].some((lineEnd) => bytes.includes(punch(lineEnd, encoding)))) {
      // A few frames may have been misread.
      if (punched.filter((byte) => byte === punch(byte, encoding)).length > punched.length * 0.95)
        return { text: toCharacters(bytes), encoding };
    }
  }
  return { text: toCharacters(bytes), encoding: "latin-1" };
}

export function bytesOf({ text, encoding = "utf-8", bytes = "" }: Contents): Uint8Array<ArrayBuffer> {
  if (text === undefined) return fromBase64(bytes);
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  if (!encoding.startsWith("utf-16")) return fromCharacters(text);
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; ++at) units.setUint16(2 * at, text.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}

/** The first character of `typed` that the file's encoding lacks. */
export function firstUnfit(contents: Contents, typed: string): string | undefined {
  const last = hasParity(contents) ? 0o177 : contents.encoding === "latin-1" ? 0o377 : Infinity;
  return [...typed].find((character) => character.charCodeAt(0) > last);
}

/**
 * Finds the part of a file that the editor shows, which starts at `start`. In it, `special` matches the line
 * ends, as its first group, and the padding that is not shown. These are the lines that the assembler counts.
 */
function survey(contents: Contents): { start: number; body: string; special: RegExp } {
  const { text = "" } = contents;
  const plain = hasParity(contents) ? toCharacters(fromCharacters(text).map((byte) => byte & 0o177)) : text;
  const start = plain.search(/[^\0\uFEFF]|$/);
  let end = plain.length;
  while (end > start && "\0\x1a".includes(plain.charAt(end - 1))) --end;
  const lineEnd = plain.includes("\n") ? /[\r\0]*\n(?:\r(?![\r\0]*\n))*|\r(?<!;[^\n]*)/ : /\r/;
  const padding = hasParity(contents) || plain.startsWith("\0") ? "[\0\x7f]+" : "\0+";
  return { start, body: plain.slice(start, end), special: new RegExp(`(${lineEnd.source})|${padding}`, "g") };
}

export function shownText(contents: Contents): string {
  const { body, special } = survey(contents);
  return body.replace(special, (_, lineEnd?: string) => (lineEnd ? "\n" : "")).replaceAll("\r", "␍");
}

/** `edits` are in order, and their positions are those before any of them. A new line ends as the first one does. */
export function applyEdits(contents: Contents, edits: Edit[]): void {
  const { start, body, special } = survey(contents);
  const offsetOf = (position: number) => {
    for (const { 0: found, 1: lineEnd, index } of body.matchAll(special)) {
      if (index >= position) break;
      position += found.length - (lineEnd ? 1 : 0);
    }
    return start + position;
  };
  const lineEnd = /\r?\n/.exec(body)?.[0] ?? (body.includes("\r") ? "\r" : "\n");
  let { text = "" } = contents;
  for (const { from, to, insert } of edits.toReversed()) {
    let typed = insert.replaceAll("\n", lineEnd);
    if (hasParity(contents)) typed = toCharacters(fromCharacters(typed).map((code) => punch(code, contents.encoding)));
    text = text.slice(0, offsetOf(from)) + typed + text.slice(offsetOf(to));
  }
  contents.text = text;
}
