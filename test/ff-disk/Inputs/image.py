#!/usr/bin/env python3
"""Makes the images that ff-disk cannot: other containers, and other systems' marks.

image.py imd IN OUT SECTORS SIZE [NUMBER=TYPE]...   wrap sectors as ImageDisk does
image.py words OUT BYTES [OFFSET=WORD,WORD...]...   zeros, but for these octal words
"""

import struct
import sys
from pathlib import Path


def image_disk(raw: bytes, per_track: int, size: int, types: dict[int, int]) -> bytes:
    """The sectors of each track are recorded last first, as their map says."""
    out = bytearray(b"IMD 1.18: test\r\n\x1a")
    for track in range(len(raw) // size // per_track):
        numbers = range(per_track, 0, -1)
        out += bytes([0, track, 0, per_track, size.bit_length() - 8, *numbers])
        for number in numbers:
            index = track * per_track + number - 1
            data = raw[index * size:][:size]
            kind = types.get(index, 2 if len(set(data)) == 1 else 1)
            out += bytes([kind]) + (b"" if kind == 0 else data if kind % 2 else data[:1])
    return bytes(out)


def words(size: int, settings: list[str]) -> bytes:
    out = bytearray(size)
    for setting in settings:
        offset, values = setting.split("=")
        numbers = [int(value, 8) for value in values.split(",")]
        struct.pack_into(f"<{len(numbers)}H", out, int(offset), *numbers)
    return bytes(out)


def main(command: str, *args: str) -> None:
    if command == "imd":
        types = {int(n): int(kind) for n, kind in (arg.split("=") for arg in args[4:])}
        raw = Path(args[0]).read_bytes()
        Path(args[1]).write_bytes(image_disk(raw, int(args[2]), int(args[3]), types))
    else:
        Path(args[0]).write_bytes(words(int(args[1]), list(args[2:])))


if __name__ == "__main__":
    main(*sys.argv[1:])
