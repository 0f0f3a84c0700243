#!/usr/bin/env python3
"""Times ff-as on one program of 50,000 lines, in DEC's syntax and in GNU's.

The two must link to the same bytes. GNU as itself is timed too, if it is given.
"""

import argparse
import random
import tempfile
from pathlib import Path

import measure

ROUTINES = 2000  # Of 25 lines and 30 bytes each, which together fit in 64 KiB.


def routine(number: int, callee: int) -> list[tuple[str, str]]:
    """Return each line in DEC's syntax and in GNU's."""
    notes = [(f"; Step {step} of routine {number}", f"# Step {step} of routine {number}") for step in range(6)]
    sizes = [(f"{name}{number} = E{number}-R{number}X", f"{name}{number} = E{number}-R{number}X") for name in "ST"]
    return notes + sizes + [
        ("", ""),
        (f"K{number} = {number % 64:o}", f"K{number} = {number % 64}"),
        (f"R{number}X:", f"R{number}X:"),
        (f"\tMOV\t#K{number},R0\t; the count", f"\tmov\t$K{number},r0\t# the count"),
        ("\tCLR\tR2", "\tclr\tr2"),
        ("1$:\tADD\t(R1)+,R2", "1:\tadd\t(r1)+,r2"),
        ("\tADC\tR3", "\tadc\tr3"),
        ("\tDEC\tR0", "\tdec\tr0"),
        ("\tBNE\t1$\t; again", "\tbne\t1b\t# again"),
        (f"\tJSR\tPC,R{callee}X", f"\tjsr\tpc,R{callee}X"),
        ("\tRTS\tPC", "\trts\tpc"),
        (f"E{number}:", f"E{number}:"),
        ("\t.PSECT\tDATA", "\t.data"),
        (f"\t.WORD\tR{number}X,S{number}+2", f"\t.word\tR{number}X,S{number}+2"),
        ("\t.ASCII\t/text/", '\t.ascii\t"text"'),
        ("\t.PSECT", "\t.text"),
        ("", ""),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder that holds ff-as")
    parser.add_argument("--gnu-as", type=Path, help="pdp11-aout-as")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    tools = arguments.bin.resolve()
    generator = random.Random(1)
    lines = [pair for number in range(ROUTINES) for pair in routine(number, generator.randrange(ROUTINES))]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "dec.mac").write_text("".join(dec + "\n" for dec, _ in lines) + "\t.END\n")
        (folder / "gnu.s").write_text("".join(gnu + "\n" for _, gnu in lines))
        commands = {"dec": [tools / "ff-as", "dec.mac"], "gnu": [tools / "ff-as", "gnu.s"]}
        if arguments.gnu_as:
            commands["GNU as"] = [arguments.gnu_as.resolve(), "gnu.s"]
        times = measure.compare(list(commands.values()), arguments.rounds, folder)
        for stem in "dec", "gnu":
            measure.run_once([tools / "ff-link", "--base", "0", "-o", f"{stem}.raw", f"{stem}.o11"], folder)
        if (folder / "dec.raw").read_bytes() != (folder / "gnu.raw").read_bytes():
            raise SystemExit("the two sources give different bytes")
    for label, time in zip(commands, times):
        print(f"{label:8}{time.seconds * 1000:8.1f} ms{time.seconds / times[0].seconds:7.2f} times the time of dec")


if __name__ == "__main__":
    main()
