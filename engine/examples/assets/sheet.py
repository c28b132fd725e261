"""Writes sheet.png, with tiles of 16x16: a slime, the slime squashed, a gem, the ground, a panel and a cloud.
Also digits.png, a font of 4x6, and hero.png with hero.json, laid out as Aseprite exports a sheet.

Most colours, here and in the examples, are from GrafxKid's Sweetie 16 palette.
"""

import json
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


def digits(x: int, y: int) -> str:
    """Each digit is five rows of three bits."""
    rows = ["75557", "26227", "71747", "71317", "55711", "74717", "74757", "71122", "75757", "75717"][x // 4] + "0"
    return "ffffffff" if int(rows[y]) & 4 >> x % 4 else CLEAR


# Each frame's tag, milliseconds, and the slime's half width and height.
HERO = [
    ("idle", 400, 6.5, 11),
    ("idle", 250, 7, 10),
    ("run", 90, 8, 8),
    ("run", 90, 6.5, 11),
    ("run", 90, 5.5, 13),
    ("jump", 100, 5, 14),
]


def hero(x: int, y: int) -> str:
    frame, x = divmod(x, 16)
    return slime(x, y, *HERO[frame][2:])


def hero_json() -> str:
    tags = [tag for tag, *_ in HERO]
    frames = [{"frame": {"x": 16 * i, "y": 0, "w": 16, "h": 16}, "duration": row[1]} for i, row in enumerate(HERO)]
    spans = [
        {"name": tag, "from": tags.index(tag), "to": tags.index(tag) + tags.count(tag) - 1, "direction": "forward"}
        for tag in dict.fromkeys(tags)
    ]
    return json.dumps({"frames": frames, "meta": {"image": "hero.png", "frameTags": spans}}, indent=1) + "\n"


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width: int, height: int, pixel: Callable[[int, int], str]) -> bytes:
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    rows = bytes.fromhex("".join("00" + "".join(pixel(x, y) for x in range(width)) for y in range(height)))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


if __name__ == "__main__":
    Path(__file__).with_name("sheet.png").write_bytes(png(96, 16, tiles))
    Path(__file__).with_name("digits.png").write_bytes(png(40, 6, digits))
    Path(__file__).with_name("hero.png").write_bytes(png(16 * len(HERO), 16, hero))
    Path(__file__).with_name("hero.json").write_text(hero_json())
