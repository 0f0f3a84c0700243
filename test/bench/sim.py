#!/usr/bin/env python3
"""Times ff-sim beside SIMH, as whole processes, on an 11/70 with every check on.

Both run the same instructions and must print the same answer. ff-sim's time
includes booting from tape, where SIMH copies the tape into memory. Each row
gives ff-sim as it is, and kept to its portable path.
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import assembler
import measure

SOURCES = Path(__file__).resolve().parent / "sim"
PROGRAMS = ("integer", "bytes", "recursion", "mixed", "system", "crc", "float",
            "opcodes", "addresses", "rewriting", "device", "interrupts", "traps", "modes")
KEY_INTERVAL = 20_000  # Instructions, as ff-sim types.
CHECKSUM = rb"=[0-7]{6}"


def build(tools: Path, scratch: Path, name: str, mapped: bool) -> Path:
    harness, work, tape = scratch / "harness.o11", scratch / "work.o11", scratch / "work.lda"
    defines = ["-D", "MAPPED=1"] if mapped else []
    subprocess.run([tools / "ff-as", *defines, "-o", harness, SOURCES / "harness.mac"], check=True)
    subprocess.run([tools / "ff-as", "-o", work, SOURCES / f"{name}.mac"], check=True)
    subprocess.run([tools / "ff-link", "-o", tape, harness, work], check=True)
    return tape


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch
        self.ff_sim: Path = args.tools / "ff-sim"

    def tool(self, name: str, *arguments: str | Path) -> None:
        subprocess.run([self.args.tools / name, *arguments], check=True)

    def link_alone(self, text: str, name: str) -> Path:
        source, module, output = self.scratch / "alone.mac", self.scratch / "alone.o11", self.scratch / name
        source.write_text(text)
        self.tool("ff-as", "-o", module, source)
        self.tool("ff-link", "-o", output, module)
        return output

    def count_instructions(self, command: measure.Command) -> int:
        report = self.scratch / "report.json"
        measure.run_once([*command, "--report", report])
        return int(json.loads(report.read_text())["instructions"])

    def race(self, label: str, ours: measure.Command, script: list[str], answer: bytes) -> None:
        """Print one row. `answer` is a pattern for what all must print."""
        script_file = self.scratch / "simh.ini"
        script_file.write_text("\n".join(["set cpu 11/70", *script, "quit", ""]))
        commands = [[self.args.simh, script_file], ours, [*ours, "--execution", "decode"]]
        simh, *runs = measure.compare(commands, self.args.rounds)
        answers = [re.findall(answer, run.output) for run in (simh, *runs)]
        if not answers[0] or any(each != answers[0] for each in answers):
            raise SystemExit(f"{label}: SIMH and ff-sim printed {answers}")
        millions = self.count_instructions(ours) / 1e6
        cells = "".join(f" {millions / run.seconds:7.0f} {simh.seconds / run.seconds:5.1f}x" for run in runs)
        print(f"{label:20} {millions:8.0f} {millions / simh.seconds:6.0f}{cells}", flush=True)

    def race_rom(self) -> None:
        tape = build(self.args.tools, self.scratch, "rom", False)
        modules = [self.scratch / "harness.o11", self.scratch / "work.o11"]
        self.tool("ff-link", "--rom", "164000-165777", "--ram", "1000-157777", "-o", self.scratch / "rom.prg", *modules)
        self.race("ROM", [self.ff_sim, self.scratch / "rom.prg"], [f"load {tape}", "go"], CHECKSUM)

    def race_basic(self) -> None:
        lines = [*(SOURCES / "primes.bas").read_text().splitlines(), "RUN"]
        ours: list[str | Path] = [self.ff_sim, self.args.basic, "--expect", "*O ", "--send", "\\r"]
        for number, line in enumerate(lines):
            ours += ["--expect", "\\n" if number else "READY\\r\\n", "--send", line + "\\r"]
        ours += ["--until", "STOP"]

        # SIMH 3.8 cannot type from a script, so each key goes into the keyboard's registers.
        keys = "\r" + "\r".join(lines) + "\r"
        script = [f"load {self.args.basic}"]
        for key in keys:
            script += [f"step {KEY_INTERVAL}", f"deposit tti buf {ord(key):o}", "deposit tti done 1"]
        script.append(f"step {self.count_instructions(ours) - len(keys) * KEY_INTERVAL}")
        self.race("BASIC", ours, script, rb"SUM [\d.]+")

    def race_macro(self) -> None:
        """RT-11's start-up file assembles a source on a second disk, and runs a program that halts."""
        system, work, source, start = (
            self.scratch / file for file in ("system.dsk", "work.dsk", "BIG.MAC", "STARTF.COM"))
        source.write_text(assembler.source(assembler.macro_routine, 6000))
        start.write_text("ASSIGN RK1 DK\nMACRO BIG\nDIRECTORY BIG.OBJ\nRUN STOP\n")
        stop = self.link_alone("START:\tMOV\t#20000.,R0\n1$:\tSOB\tR0,1$\n\tHALT\n\t.END\tSTART\n", "STOP.SAV")
        shutil.copy(self.args.rt11, system)
        self.tool("ff-disk", "put", "--force", "--text", system, start)
        self.tool("ff-disk", "create", "--device", "rk05", work, stop)
        self.tool("ff-disk", "put", "--text", work, source)
        self.race("MACRO", [self.ff_sim, "--boot", "rk", "--disk", system, "--disk", work],
                  ["set cpu 256k", f"attach rk0 {system}", f"attach rk1 {work}", "boot rk0"],
                  rb"BIG +\.OBJ +[1-9]\d+")

    def plain_runs(self) -> None:
        print(f"{'MIPS':20} {'millions':>8} {'SIMH':>6} {'ff-sim':>14} {'portable':>14}")
        for name, mapped in [(name, mapped) for mapped in (False, True) for name in PROGRAMS]:
            label = name + (", mapped" if mapped else "")
            if self.args.only in label:
                tape = build(self.args.tools, self.scratch, name, mapped)
                self.race(label, [self.ff_sim, tape], [f"load {tape}", "go"], CHECKSUM)
        if self.args.only in "ROM":
            self.race_rom()
        if self.args.basic and self.args.only in "BASIC":
            self.race_basic()
        if self.args.rt11 and self.args.only in "MACRO":
            self.race_macro()

    def start_up(self) -> None:
        command = [self.ff_sim, self.link_alone("START:\tHALT\n\t.END\tSTART\n", "halt.lda")]
        milliseconds = measure.compare([command], 51)[0].seconds * 1000
        print(f"start-up and a small boot: {milliseconds:.1f} ms, {measure.peak_mib(command):.1f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder that holds ff-sim")
    parser.add_argument("--simh", default="pdp11", help="SIMH's PDP-11 simulator")
    parser.add_argument("--basic", type=Path, help="DEC's BASIC tape, DEC-11-AJPB-PB")
    parser.add_argument("--rt11", type=Path, help="an RK05 image that boots RT-11 FB and has DEC's MACRO")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="run the workloads whose name contains this")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(parser.parse_args(), Path(folder))
        bench.start_up()
        bench.plain_runs()


if __name__ == "__main__":
    main()
