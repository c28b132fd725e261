#!/usr/bin/env python3
"""Draws ship.png, the one asset of a new game."""

import struct
import zlib
from pathlib import Path

SIDE = 48
SAMPLES = [(across / 4 + 0.125, down / 4 + 0.125) for across in range(4) for down in range(4)]


def pixel(x: int, y: int) -> bytes:
    """An arrowhead with a notch, whose right wing is in shade."""
    points = [(abs(x + across - SIDE / 2), y + down) for across, down in SAMPLES]
    covered = sum(2 + 2.2 * off < down < 34 + 0.6 * off for off, down in points)
    return bytes([*((255, 214, 64) if x < SIDE / 2 else (230, 159, 0)), 255 * covered // len(SAMPLES)])


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(SIDE)) for y in range(SIDE))
header = chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 6, 0, 0, 0))
png = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
Path(__file__).with_name("ship.png").write_bytes(png)
