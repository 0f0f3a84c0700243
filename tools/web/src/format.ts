// Numbers and bytes as text.

export function octal(value: number, digits = 6): string {
  return value.toString(8).padStart(digits, "0");
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export interface Cell {
  /** Index of its first byte. */
  at: number;
  size: number;
  text: string;
}

/** Bytes that start at `address` as octal words, with a lone byte where no whole word is. */
export function cells(bytes: number[], address: number): Cell[] {
  const all: Cell[] = [];
  for (let at = 0; at < bytes.length;) {
    const [low = 0, high] = bytes.slice(at, at + 2);
    const isWord = high !== undefined && (address + at) % 2 === 0;
    all.push({ at, size: isWord ? 2 : 1, text: isWord ? octal(low + 256 * high) : octal(low, 3) });
    at += isWord ? 2 : 1;
  }
  return all;
}

/** One character for each byte. */
export function toCharacters(bytes: Uint8Array): string {
  return new TextDecoder("utf-16le").decode(Uint16Array.from(bytes));
}

export function fromCharacters(text: string): Uint8Array<ArrayBuffer> {
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(toCharacters(bytes));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return fromCharacters(atob(text));
}

/** As a shell, or a project file, takes it for one argument. */
export function quoted(argument: string): string {
  return /^[\w./=-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", `'"'"'`)}'`;
}

export function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}
