"""Writes sheet.png: four tiles of 16x16, which are a slime, the slime squashed, a gem and the ground.

Most colours, here and in the examples, are from GrafxKid's Sweetie 16 palette.
"""

import struct
import zlib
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


def row(y: int) -> bytes:
    columns = [(slime(x, y, 6.5, 11), slime(x, y, 8, 8), gem(x, y), ground(x, y)) for x in range(16)]
    return bytes.fromhex("00" + "".join(column[tile] for tile in range(4) for column in columns))


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


header = chunk(b"IHDR", struct.pack(">IIBBBBB", 64, 16, 8, 6, 0, 0, 0))
pixels = chunk(b"IDAT", zlib.compress(b"".join(row(y) for y in range(16))))
Path(__file__).with_suffix(".png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))
