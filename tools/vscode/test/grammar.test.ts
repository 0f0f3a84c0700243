// The grammar, run by the same tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry } from "vscode-textmate";

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: async () => JSON.parse(readFileSync(require.resolve("../syntaxes/macro11.json"), "utf8")),
});

const lines = {
  "1$: X:: MOVB #';,(R1)+ ; why": "entity=1$ entity=X storage=MOVB string='; variable=R1 comment=; why",
  "\t.ASCIZ /a;b/<15>|c/| ;d": "keyword=.ASCIZ string=/a;b/ constant=15 string=|c/| comment=;d",
  "SIZE == 10.+R10": "variable=SIZE keyword=== constant=10. meta=R10",
  " .print #msg": "keyword=.print meta=msg",
  " BNE 10$": "storage=BNE meta=10$",
  " .TITLE Don't: stop": "keyword=.TITLE string= Don't: stop",
  " PRINTL <a;b> ;c": "storage=PRINTL meta=a meta=b comment=;c",
  " .WORD 1<<3 ;c": "keyword=.WORD constant=1 constant=3 comment=;c",
  " 177,sp": "constant=177 variable=sp",
};

for (const [line, expected] of Object.entries(lines)) {
  test(line, async () => {
    const grammar = await registry.loadGrammar("source.macro11");
    const found = grammar
      ?.tokenizeLine(line, INITIAL)
      .tokens.filter((token) => token.scopes.length > 1)
      .map((token) => `${token.scopes.at(-1)?.split(".")[0]}=${line.slice(token.startIndex, token.endIndex)}`);
    assert.equal(found?.join(" "), expected);
  });
}
