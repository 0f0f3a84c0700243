// The manual's examples, as projects.

import echo from "../../../docs/examples/echo.mac";
import hello from "../../../docs/examples/hello.mac";
import nim from "../../../docs/examples/nim.mac";
import pi from "../../../docs/examples/pi.mac";
import console from "../../../docs/examples/primes/console.mac";
import main from "../../../docs/examples/primes/main.mac";
import print from "../../../docs/examples/primes/print.mac";
import sieve from "../../../docs/examples/primes/sieve.mac";
import type { Project } from "./project";

function example(title: string, sources: Record<string, string>, realtime = false): Project {
  const files = Object.entries(sources).map(([name, text]) => ({ name: name.includes(".") ? name : `${name}.mac`, text }));
  return { title, files, model: "11/70", dialect: "dec", realtime };
}

const greeting = `; The textbook RT-11 program. Its tape gets a small monitor, which serves the requests.
        .TITLE  GREET
        .MCALL  .PRINT,.EXIT

START:  .PRINT  #HELLO
        .EXIT

HELLO:  .ASCIZ  /Hello from RT-11/
        .END    START
`;

const sort = `; Sorts a table. Run it and look at Variables, or choose Test.
        .TITLE  SORT

START:  MOV     #1000,SP
        MOV     #TABLE,R0
        MOV     #COUNT,R1
        CALL    SORT
        HALT

; Sorts the R1 signed words at R0, by insertion.
SORT:   MOV     R2,-(SP)
        MOV     R3,-(SP)
        MOV     R0,R2           ; the words below R2 are in order
        BR      30$
10$:    MOV     R2,R3
20$:    CMP     -2(R3),(R3)
        BLE     30$
        CALL    SWAP
        CMP     R3,R0
        BHI     20$
30$:    ADD     #2,R2
        DEC     R1
        BGT     10$
        MOV     (SP)+,R3
        MOV     (SP)+,R2
        RETURN

; Exchanges the word at R3 with the one before it, and moves R3 back to that.
SWAP:   MOV     (R3),-(SP)
        MOV     -2(R3),(R3)
        MOV     (SP)+,-(R3)
        RETURN

TABLE:  .WORD   5,3,7,1,6,2,4
COUNT   = <.-TABLE>/2
        .END    START
`;

const sortTests = `tests:
  - name: the whole program
    expect:
      memory: {TABLE: [1, 2, 3, 4, 5, 6, 7]}
  - name: negative words come first
    set: {R0: TABLE, R1: 3}
    memory: {TABLE: [1, -1, 0]}
    call: SORT
    expect:
      memory: {TABLE: [-1, 0, 1]}
      preserves: [R2, R3, R4, R5]
`;

/** The first is what a newcomer sees. */
export const examples: Project[] = [
  example("Primes, in three modules", { main, sieve, print, console }),
  example("Hello, world", { hello }),
  example("Hello, with RT-11 requests", { greeting }),
  example("Sort, with tests", { sort, "sort.test.yaml": sortTests }),
  example("The game of Nim", { nim }),
  example("Digits of pi", { pi }),
  example("Echo, with interrupts", { echo }, true),
];

export const newProject = example("New program", { main: hello.replace(/^;.*\n/, "") });
