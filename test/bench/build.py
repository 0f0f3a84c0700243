#!/usr/bin/env python3
"""Times a whole build of thirty modules, from sources to a SAV image and its map.

fanfold build runs beside macro11 and pclink11 under make, with a job for each
core. The time is that on the wall, and the two images must hold the same code.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import assembler
import measure

MODULES = 30
ROUTINES = 24  # In each module, which nearly fills the machine's memory.
EXTERNALS = 100  # The routines call EXT0 to EXT99.
IPLA = 0o1000


def module(number: int) -> str:
    rng = random.Random(number)
    routine = assembler.macro_routine if number % 2 else assembler.plain_routine
    own = range(number, EXTERNALS, MODULES)
    return (f"        .TITLE  M{number}\n" + assembler.MACROS
            + "".join(f"        .GLOBL  EXT{n}\n" for n in range(EXTERNALS))
            + "".join(f"EXT{n}:   RTS     PC\n" for n in own)
            + "".join(routine(n, rng) for n in range(ROUTINES))
            + f"        .END    {'' if number else 'EXT0'}\n")


def write_project(folder: Path, macro11: Path, pclink11: Path) -> None:
    names = [f"m{number:02}" for number in range(MODULES)]
    for number, name in enumerate(names):
        (folder / f"{name}.mac").write_text(module(number))
    (folder / "fanfold.project").write_text("".join(f"{name}.mac\n" for name in names) + "-o ours.sav --map ours.map\n")
    (folder / "Makefile").write_text(
        f"peer.sav: {' '.join(f'{name}.obj' for name in names)}\n\t{pclink11} $^ -MAP -EXECUTE:$@\n"
        f"%.obj: %.mac\n\t{macro11} -rt11 -o $@ $<\n")


def wall_seconds(command: measure.Command, folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder that holds fanfold")
    parser.add_argument("macro11", type=Path)
    parser.add_argument("pclink11", type=Path)
    parser.add_argument("--rounds", type=int, default=21)
    arguments = parser.parse_args()
    commands: list[measure.Command] = [[arguments.bin.resolve() / "fanfold", "build"],
                                       ["make", "--always-make", f"--jobs={os.cpu_count()}"], ["make", "--always-make"]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_project(folder, arguments.macro11.resolve(), arguments.pclink11.resolve())
        runs = [[wall_seconds(command, folder) for command in commands] for _ in range(arguments.rounds)]
        if (folder / "ours.sav").read_bytes()[IPLA:] != (folder / "peer.sav").read_bytes()[IPLA:]:
            raise SystemExit("the two images differ")
    ours, parallel, serial = (statistics.median(column) * 1000 for column in zip(*runs))
    print(f"fanfold build: {ours:.1f} ms")
    print(f"make -j{os.cpu_count()}: {parallel:.1f} ms, so fanfold is {parallel / ours:.1f} times as fast")
    print(f"make: {serial:.1f} ms, so fanfold is {serial / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
