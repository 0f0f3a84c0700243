// The toolchain words its advice for the command line. Here it is put in the page's terms, and
// advice that cannot be followed on the page is left out.

import type { Message } from "./protocol";

const rewordings: [RegExp, string][] = [
  [/name its folder with -I/, "add it to the project with Import"],
  [/(?:(?:use|add|give|try|assemble(?: it)? with) )?--(model|dialect)[ =]([\w/+-]+)/g, "choose the $1 $2 in the top bar"],
  [/--long-names/, ".ENABL LONGNAMES"],
];

const commandLine = /(^|[\s('])(--[a-z]{2}|-[DIWlmo]\b|ff-[a-z]+\b|fanfold [a-z])/;

/** The first clause says what is wrong, and always stays. */
function reword(text: string): string {
  const [cause = "", ...advice] = rewordings.reduce((all, [from, to]) => all.replace(from, to), text).split(/(?=; |, or )/);
  return cause + advice.filter((clause) => !commandLine.test(clause)).join("").replace(/^, or (?=.)/, advice[0]?.startsWith(";") ? "; " : "$&");
}

export function forThePage(message: Message): Message {
  const notes = message.notes.map(({ at, text }) => ({ at, text: reword(text) }));
  return { ...message, text: reword(message.text), notes: notes.filter(({ text }) => !commandLine.test(text)) };
}
