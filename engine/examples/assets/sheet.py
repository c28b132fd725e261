"""Writes sheet.png, with tiles of 16x16: a slime, the slime squashed, a gem, the ground, a panel and a cloud.

Most colours, here and in the examples, are from GrafxKid's Sweetie 16 palette.
"""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path

CLEAR = "00000000"


def slime(x: int, y: int, width: float, height: float) -> str:
    distance = ((x - 7.5) / width) ** 2 + ((y - 14) / height) ** 2
    if distance > 1:
        return CLEAR
    if x in (8, 11) and y - round(14 - height / 2) in (0, 1):
        return "1a1c2cff"
    if distance > 0.76 or y == 15:
        return "257179ff"
    return "a7f070ff" if x + y < 16 else "38b764ff"


def gem(x: int, y: int) -> str:
    distance = abs(x - 7.5) / 5.5 + abs(y - 7.5) / 7.5
    if distance > 1:
        return CLEAR
    return ["ffffffff", "d8d8e8ff", "b8b8d0ff", "8888a8ff"][(x > 7) + 2 * (y > 7)]


def ground(x: int, y: int) -> str:
    if y < 3 + x * 7 % 3:
        return "a7f070ff" if y == 0 else "38b764ff"
    return "5d3a3aff" if (x * 5 + y * y * 3) % 13 == 0 else "8a5a44ff"


def panel(x: int, y: int) -> str:
    across, down = min(x, 15 - x), min(y, 15 - y)
    if across + down < 2:
        return CLEAR
    depth = min(across, down, across + down - 2)
    return ["f4f4f4ff", "94b0c2ff", "566c86ff", "333c57ff"][min(depth, 3)]


def cloud(x: int, y: int) -> str:
    puffs = [(3.5, 9, 3.6), (8, 7, 4.6), (12, 9, 3.6)]
    return "f4f4f4ff" if y < 12 and any((x - a) ** 2 + (y - b) ** 2 < r**2 for a, b, r in puffs) else CLEAR


def tiles(x: int, y: int) -> str:
    tile, x = divmod(x, 16)
    return [slime(x, y, 6.5, 11), slime(x, y, 8, 8), gem(x, y), ground(x, y), panel(x, y), cloud(x, y)][tile]


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width: int, height: int, pixel: Callable[[int, int], str]) -> bytes:
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    rows = bytes.fromhex("".join("00" + "".join(pixel(x, y) for x in range(width)) for y in range(height)))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


if __name__ == "__main__":
    Path(__file__).with_name("sheet.png").write_bytes(png(96, 16, tiles))
