#!/usr/bin/env python3
"""Runs random instructions on ff-sim and on SIMH, and shows the first case in which they differ.

The tools are taken from the PATH. A line of the report is the instruction's three
words, the PSW, the FP11's state if it is used, and R0 to SP; then which trap ended
it, SP, R5 to R2, R0, R1, PC, PSW, the FP11 again, and a hash that includes memory.
On a model with no memory management the end is the trap, PC, PSW and R0 to SP.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# The program for each model, and what it is told. SIMH's floating point is not the
# 11/45's FP11-B, and its 11/34 does not send MTPS and MFPS through memory management.
PROGRAMS: dict[str, tuple[str, list[str]]] = {
    "11/03": ("unmapped", []),
    "11/05": ("unmapped", []),
    "11/20": ("unmapped", []),
    "11/23": ("differential", ["FP11", "KEF11", "MXPS"]),
    "11/34": ("differential", ["FP11"]),
    "11/40": ("differential", ["FIS"]),
    "11/45": ("differential", []),
    "11/70": ("differential", ["FP11", "KB11"]),
    "11/73": ("differential", ["FP11", "MXPS", "J11"]),
}
SIMH_OPTIONS = {"11/03": ["set cpu eis", "set cpu fis"], "11/34": ["set cpu fpp"], "11/40": ["set cpu fis"]}

OUR_OPTIONS = {"11/70": ["--with", "fp11-a"]}  # SIMH's LDUB traps.


def run_both(args: argparse.Namespace, defines: list[str]) -> list[list[str]]:
    """Return the lines that ff-sim and SIMH print."""
    with tempfile.TemporaryDirectory() as name:
        module, tape, script = (Path(name, file) for file in ("test.o11", "test.lda", "simh.ini"))
        program, features = PROGRAMS[args.model]
        flags = [f"-D{define}" for define in [*defines, *(f"{name}=1" for name in features), f"SEED={args.seed}."]]
        source = Path(__file__).with_name(f"{program}.mac")
        subprocess.run(["ff-as", *flags, "-o", module, source], check=True)
        subprocess.run(["ff-link", "-o", tape, module], check=True)
        script.write_text("\n".join(
            [f"set cpu {args.model}", *SIMH_OPTIONS.get(args.model, []), f"load {tape}", "go", "quit", ""]))
        commands: list[list[str | Path]] = [
            ["ff-sim", "--model", args.model, *OUR_OPTIONS.get(args.model, []), tape], [args.simh, script]]
        outputs = [subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
                   for command in commands]
    return [re.findall(r"(?m)^(?: [0-7]{6})+$", output.stdout) for output in outputs]


def first_difference(ours: list[str], theirs: list[str], expected: int) -> int | None:
    return next((line for line in range(expected)
                 if line >= min(len(ours), len(theirs)) or ours[line] != theirs[line]), None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=PROGRAMS, default="11/70")
    parser.add_argument("--seed", type=int, default=1, help="0 to 65535")
    parser.add_argument("--batches", type=int, default=10, help="of 1,000 cases each; at most 65535")
    parser.add_argument("--simh", default="pdp11")
    args = parser.parse_args()

    ours, theirs = run_both(args, ["FIRST=0", f"COUNT={args.batches}."])
    batch = first_difference(ours, theirs, args.batches)
    if batch is None:
        print(f"{args.batches * 1000} cases agree on the {args.model}")
        return 0
    ours, theirs = run_both(args, [f"FIRST={batch}.", "COUNT=1", "VERBOSE=1"])
    case = first_difference(ours, theirs, 1000) or 0
    print(f"batch {batch}, case {case} differs", "ff-sim:", *ours[case:case + 1], "SIMH:", *theirs[case:case + 1],
          sep="\n")
    return 1


if __name__ == "__main__":
    sys.exit(main())
