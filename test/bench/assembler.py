#!/usr/bin/env python3
"""Times ff-as beside macro11 on a plain and a macro-heavy source.

Both write an RT-11 object, and must put the same number of bytes in it. Then
ff-as alone assembles sources ten times as long, to show how it scales, and
writes a deck, which also holds the line table. Last, it times the dialects on a
source that is valid in each.
"""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import measure

LINES = 50_000
ROUTINES_PER_SECTION = 300  # Keeps each section within 64 KiB.

MACROS = """\
        .MACRO  PUSH    LIST
        .IRP    ITEM,<LIST>
        MOV     ITEM,-(SP)
        .ENDR
        .ENDM
        .MACRO  POP     LIST
        .IRP    ITEM,<LIST>
        MOV     (SP)+,ITEM
        .ENDR
        .ENDM
        .MACRO  LOAD    VALUE,PLACE=R0  ; the shortest way to set PLACE
        .IF     IDN     <VALUE>,<#0>
        CLR     PLACE
        .IFF
        .NTYPE  MODE,PLACE
        .IIF    EQ,MODE-7,.ERROR        ; not into the PC
        MOV     VALUE,PLACE
        .ENDC
        .ENDM
        .MACRO  ABS     REG,?DONE
        TST     REG
        BPL     DONE
        NEG     REG
DONE:
        .ENDM
        .MACRO  INVOKE  NAME,FIRST,SECOND
        .IIF    NB,<FIRST>,LOAD FIRST
        .IIF    NB,<SECOND>,LOAD SECOND,PLACE=R1
        JSR     PC,NAME
        .ENDM
        .MACRO  ENTRY   CODE,TEXT
        .NCHR   SIZE,<TEXT>
        .BYTE   CODE&177,SIZE
        .ASCIZ  /TEXT/
        .EVEN
        .ENDM
"""

Routine = Callable[[int, random.Random], str]


def label(number: int) -> str:
    return f"L{number:05X}"


def plain_routine(number: int, rng: random.Random) -> str:
    earlier, reg = label(rng.randrange(number + 1)), f"R{rng.randrange(4)}"
    return f"""\
; Routine {number}: walks a table and counts what it finds.
{label(number)}: MOV     R4,-(SP)        ; save a register
        MOV     #{earlier},R4
        MOV     #{rng.randrange(1, 999)}.,{reg}
1$:     CMPB    (R4)+,#'A+{rng.randrange(20):o}
        BEQ     2$              ; found
        ADD     {rng.randrange(64) * 2:o}(R4),{earlier}+2
        BIC     #^C<{rng.randrange(4096):o}!100>,@#177560
        DEC     {reg}
        BNE     1$
2$:     JSR     PC,EXT{rng.randrange(100)}
        MOV     (SP)+,R4
        RTS     PC

        .WORD   {earlier},2$-1$,{rng.randrange(65536):o}
        .ASCIZ  /message {number}/
        .EVEN
"""


def macro_routine(number: int, rng: random.Random) -> str:
    earlier = label(rng.randrange(number + 1))
    return f"""\
{label(number)}: PUSH    <R2,R3,R4>
        LOAD    #{rng.randrange(3)},R2
        ABS     R{rng.randrange(5)}
        INVOKE  {earlier},#{rng.randrange(512):o},2(R5)
        INVOKE  EXT{rng.randrange(100)},SECOND=#0
        POP     <R4,R3,R2>
        RTS     PC
COUNT = {number % 4096:o}
        ENTRY   \\COUNT,<routine {number}>
"""


def source(routine: Routine, lines: int) -> str:
    def routines() -> Iterator[str]:
        rng = random.Random(1)
        for number in range(lines):
            if number % ROUTINES_PER_SECTION == 0:
                yield f"        .PSECT  S{number // ROUTINES_PER_SECTION}\n"
            yield routine(number, rng)

    count = lines // routine(0, random.Random(1)).count("\n")
    return MACROS + "".join(islice(routines(), count + count // ROUTINES_PER_SECTION + 1)) + "        .END\n"


def text_bytes(path: Path) -> int:
    """Count the bytes in the TXT records of an RT-11 object."""
    data, at, total = path.read_bytes(), 0, 0
    while (at := data.find(b"\1\0", at)) >= 0:
        length = int.from_bytes(data[at + 2:at + 4], "little")
        total += length - 8 if data[at + 4] == 3 else 0
        at += length + 1
    return total


def run(name: str, routine: Routine, arguments: argparse.Namespace, folder: Path) -> None:
    (folder / "small.mac").write_text(source(routine, LINES))
    (folder / "large.mac").write_text(source(routine, 10 * LINES))
    ours = [arguments.bin.resolve() / "ff-as", "-o", "ours.obj", "small.mac"]
    large = [arguments.bin.resolve() / "ff-as", "-o", "large.obj", "large.mac"]
    peer = [arguments.macro11.resolve(), "-rt11", "-o", "peer.obj", "small.mac"]
    deck = [arguments.bin.resolve() / "ff-as", "-o", "large.o11", "large.mac"]
    mine, theirs, scaled, lined = measure.compare([ours, peer, large, deck], arguments.rounds, folder)
    if text_bytes(folder / "ours.obj") != text_bytes(folder / "peer.obj"):
        raise SystemExit(f"{name}: the two assemblers generated different amounts of code")
    print(f"{name}, {LINES} lines: ff-as {mine.seconds * 1000:.1f} ms and {measure.peak_mib(ours, folder):.1f} MiB, "
          f"macro11 {theirs.seconds * 1000:.1f} ms: {theirs.seconds / mine.seconds:.1f} times as fast")
    print(f"{name}, {10 * LINES} lines: ff-as {scaled.seconds * 1000:.1f} ms "
          f"({scaled.seconds / mine.seconds:.1f} times as long) and {measure.peak_mib(large, folder):.1f} MiB")
    print(f"{name}, {10 * LINES} lines, to a deck: ff-as {lined.seconds * 1000:.1f} ms "
          f"and {measure.peak_mib(deck, folder):.1f} MiB")


def common_routine(number: int) -> str:
    """Return 20 lines with so little code that 2,500 of them fit in pdpy11's one address space."""
    return f"""\
; Routine {number}: looks for a byte.
; R1 holds the count.
;
K{number} = {number % 500:o}+2
M{number} = K{number}*2

{label(number)}: MOV     R4,-(SP)        ; save a register
        MOV     #{label(number + 1)},R4
; The search.
1$:     CMPB    (R4)+,R{number % 4}
        BEQ     2$              ; found
        DEC     R1
        BNE     1$

2$:     MOV     (SP)+,R4
        RTS     PC

; Its size.
N{number} = M{number}
        .WORD   N{number}
"""


def run_dialects(arguments: argparse.Namespace, folder: Path) -> None:
    count = LINES // 20
    routines = "".join(map(common_routine, range(count)))
    (folder / "common.mac").write_text(f"        .=1000\n{routines}{label(count)}: .END\n")
    dialects = ["dec", "macro11", "pdpy11"]
    commands: list[measure.Command] = [
        [arguments.bin.resolve() / "ff-as", "--dialect", dialect, "common.mac"] for dialect in dialects]
    times = measure.compare(commands, arguments.rounds, folder)
    for dialect, time in zip(dialects, times):
        print(f"--dialect {dialect}, {LINES} lines: {time.seconds * 1000:.1f} ms, "
              f"{time.seconds / times[0].seconds:.1f} times as long as dec")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder that holds ff-as")
    parser.add_argument("macro11", type=Path, help="the peer, built at -O2")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run("plain", plain_routine, arguments, Path(folder))
        run("macro-heavy", macro_routine, arguments, Path(folder))
        run_dialects(arguments, Path(folder))


if __name__ == "__main__":
    main()
