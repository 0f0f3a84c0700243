"""Run clang-tidy on each unit of one build, and compile alone each file that it had joined to others.

    check_sources.py UNITED APART

Both are build folders with a compile_commands.json, made with and without FANFOLD_UNITY.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def commands_of(build: str) -> dict[str, list[str]]:
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    return {entry["file"]: shlex.split(entry["command"]) for entry in entries
            if "cmake_pch" not in entry["file"] and "Precompiled" not in entry["file"]}


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


def main(united: str, apart: str) -> int:
    # What the build generates does not exist here, and is not ours to check.
    units = [file for file in commands_of(united) if Path(file).exists()]
    checks = [["clang-tidy-22", "--quiet", "-p", united, "--extra-arg=-fno-caret-diagnostics", file] for file in units]
    checks += [[*command, "-fsyntax-only"] for file, command in commands_of(apart).items()
               if file not in units and Path(file).exists()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, checks))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
