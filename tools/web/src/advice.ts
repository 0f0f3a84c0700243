// The toolchain words its advice for the command line. Here it is put in the page's terms, and
// advice that cannot be followed on the page is left out.

import type { Message } from "./protocol";

const rewordings: [RegExp, string][] = [
  [/name its folder with -I/, "add it to the project with Import"],
  [/--(model|dialect)[ =]([\w/+-]+)/g, "the $1 $2 (in the top bar)"],
  [/--long-names/, ".ENABL LONGNAMES"],
];

const commandLine = /(^|[\s('])(--[a-z]{2}|-[DIWlmo]\b|ff-[a-z]+\b|fanfold [a-z])/;

/** The first clause says what is wrong, and always stays. */
function reword(text: string): string {
  const reworded = rewordings.reduce((all, [from, to]) => all.replace(from, to), text);
  const [cause = "", ...advice] = reworded.split("; ");
  const followable = (clause: string) => clause.split(", or ").filter((way) => !commandLine.test(way));
  const [statement = "", ...ways] = cause.split(", or ");
  const clauses = [[statement, ...ways.flatMap(followable)], ...advice.map(followable)];
  return clauses
    .filter((clause) => clause.length > 0)
    .map((clause) => clause.join(", or "))
    .join("; ");
}

export function forThePage(message: Message): Message {
  const notes = message.notes.map(({ at, text }) => ({ at, text: reword(text) }));
  return { ...message, text: reword(message.text), notes: notes.filter(({ text }) => !commandLine.test(text)) };
}
