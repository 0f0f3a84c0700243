// Edits to sources in each of the forms in which people save them. These need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdits, bytesOf, decode, shownText } from "../src/text";

const withParity = (text: string) =>
  Buffer.from(text).map((code) => (code.toString(2).replaceAll("0", "").length % 2 ? code | 0o200 : code));
const crLf = (text: string) => text.replaceAll("\n", "\r\n");

const forms: Record<string, (text: string) => Uint8Array> = {
  "UTF-8 with a byte-order mark": (text) => Buffer.from(`\uFEFF${crLf(text)}`),
  "CR alone": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "mixed line ends": (text) => Buffer.from(text.replace("HALT\n", "HALT\r\r\n").replace(".END\n", ".END\r")),
  "RT-11's padding": (text) => Buffer.from(`${crLf(text).replace("HALT", "HA\0\0LT")}\x1a\0\0`),
  "UTF-16": (text) => Buffer.from(`\uFEFF${crLf(text)}`, "utf16le"),
  "UTF-16, high byte first": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "a paper tape": (text) => withParity(`\0\0\0${crLf(text).replace("\t.END", "\t\x7f.END")}\0\0`),
};

for (const [name, save] of Object.entries(forms))
  test(`an edit keeps ${name}`, () => {
    const before = "GO:\tNOP\n\n\tHALT\n\t.END\n";
    const file = decode(save(before));
    assert.equal(shownText(file), before);
    applyEdits(file, [
      { from: 0, to: 2, insert: "START" },
      { from: 8, to: 8, insert: "; one\n; two" },
    ]);
    assert.deepEqual(Buffer.from(bytesOf(file)), Buffer.from(save("START:\tNOP\n; one\n; two\n\tHALT\n\t.END\n")));
  });
