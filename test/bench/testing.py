#!/usr/bin/env python3
"""Times `fanfold test` on a thousand small tests, as a whole process.

Each row is one kind of test. The last column is what a thousand separate runs
of the same program would take, each building and booting it anew.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import measure

COUNT = 1000
ROUTINES = """
SORT::  MOV     R1,R3
1$:     MOV     R0,R4
        MOV     R1,R5
        BR      3$
2$:     CMP     (R4)+,(R4)
        BLOS    3$
        MOV     (R4),-(SP)
        MOV     -2(R4),(R4)
        MOV     (SP)+,-2(R4)
3$:     SOB     R5,2$
        SOB     R3,1$
        RETURN
TABLE:  .BLKW   20
        .END    START
"""
BARE = """
START:  CALL    F$GETC
        CALL    F$PUTC
        HALT
"""
MONITORED = """
        .MCALL  .PRINT,.EXIT
START:  .PRINT  #TEXT
        .EXIT
TEXT:   .ASCIZ  /DONE/
        .EVEN
"""

Test = dict[str, object]


def call(chance: random.Random) -> Test:
    words = [chance.randrange(65536) for _ in range(8)]
    return {"set": {"R0": "TABLE", "R1": "10"}, "memory": {"TABLE": [f"{word:o}" for word in words]}, "call": "SORT",
            "expect": {"memory": {"TABLE": [f"{word:o}" for word in sorted(words)]}, "preserves": ["R0", "R2"]}}


def echo(chance: random.Random) -> Test:
    key = chance.choice("ABCDEFGH")
    return {"input": key, "expect": {"output": key}}


def greet(_: random.Random) -> Test:
    return {"expect": {"output": "DONE\n"}}


KINDS: dict[str, tuple[str, Callable[[random.Random], Test]]] = {
    "a call, bare": (BARE, call),
    "a call, monitor": (MONITORED, call),
    "a run with input": (BARE, echo),
    "a run, monitor": (MONITORED, greet),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=lambda path: Path(path).resolve(), help="the folder that holds fanfold")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    chance = random.Random(1)
    print(f"{'seconds':20}{'together':>12}{'one by one':>12}")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for label, (start, make) in KINDS.items():
            (scratch / "sort.mac").write_text(start + ROUTINES)
            tests = [json.dumps({"name": f"test {number}", **make(chance)}) for number in range(COUNT)]
            for file, chosen in (("all.yaml", tests), ("one.yaml", tests[:1])):
                (scratch / file).write_text("tests:\n" + "".join(f"  - {test}\n" for test in chosen))
            commands: list[measure.Command] = [
                [args.tools / "fanfold", "test", file] for file in ("all.yaml", "one.yaml")]
            together, alone = measure.compare(commands, args.rounds, scratch)
            if f"{COUNT} passed".encode() not in together.output:
                raise SystemExit(f"{label}: not every test has passed")
            print(f"{label:20}{together.seconds:12.2f}{alone.seconds * COUNT:12.1f}", flush=True)


if __name__ == "__main__":
    main()
