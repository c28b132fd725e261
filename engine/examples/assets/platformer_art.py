"""Writes the platformer's pictures. The sprite sheets get JSON files in the form that Aseprite exports."""

import json
import math
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sheet import CLEAR, png

# A picture gives a letter of the palette for each pixel that is not clear.
Picture = dict[tuple[int, int], str]
# A tag's name, its frames' duration in milliseconds, and its frames.
Tag = tuple[str, int, list[Picture]]
PALETTE = {
    "k": "1a1c2c", "p": "5d275d", "r": "b13e53", "o": "ef7d57", "y": "ffcd75", "l": "a7f070", "g": "38b764",
    "t": "257179", "n": "29366f", "b": "3b5dc9", "s": "41a6f6", "c": "73eff7", "w": "f4f4f4", "a": "94b0c2",
    "e": "566c86", "d": "333c57", "u": "8a5a44", "v": "6b4240", "x": "b07a52", "m": "d65a9c", "1": "ffffff",
    "2": "dce4f0", "3": "bcc8e0",
}  # fmt: skip


def drawn(rows: str, left: int = 0, top: int = 0) -> Picture:
    lines = enumerate(rows.split())
    return {(left + x, top + y): ink for y, row in lines for x, ink in enumerate(row) if ink != "."}


def painted(width: int, height: int, ink: Callable[[int, int], str]) -> Picture:
    return {(x, y): letter for y in range(height) for x in range(width) if (letter := ink(x, y))}


def moved(picture: Picture, right: int, down: int) -> Picture:
    return {(x + right, y + down): ink for (x, y), ink in picture.items()}


def outlined(picture: Picture, ink: str = "k") -> Picture:
    return {(x + a, y + b): ink for x, y in picture for a, b in [(-1, 0), (1, 0), (0, -1), (0, 1)]} | picture


def cropped(picture: Picture, left: int, top: int, width: int, height: int) -> Picture:
    return painted(width, height, lambda x, y: picture.get((left + x, top + y), ""))


def speck(x: int, y: int) -> float:
    return random.Random(x * 1000 + y).random()


def puffs(circles: list[tuple[float, float, float]], inks: str, width: int, height: int) -> Picture:
    """Circles that are lit from the top left. `inks` has the light, the middle and the dark."""

    def ink(x: int, y: int) -> str:
        for a, b, radius in reversed(circles):
            if math.hypot(x - a, y - b) < radius:
                slope = (x - a + 2 * (y - b)) / radius + 0.15 * ((x + y) % 2)
                return inks[(slope > -0.9) + (slope > 0.9)]
        return ""

    return painted(width, height, ink)


def fox(bob: int, tail: int, legs: str, eyes: str = "k") -> Picture:
    head = f".k.....k... .ok...ko... .oyoooyoo.. .ooooooooo. oooo{eyes}ooo{eyes}o. ooookoooko. woooowwwwwk .wwwwwwww.."
    tails = ["ww.... wwo... wooo.. .oooo. ..rooo ...rro", "...... ...... .wooo. wwoooo wwoooo ..rrr."]
    body = drawn(tails[tail], 1, 9 + bob) | drawn("ooowww ooowww roooww", 7, 13 + min(bob, 0)) | drawn(legs, 5, 16)
    return outlined(body | drawn("bbbbbbb", 7, 12 + bob) | drawn(head, 6, 4 + bob))


def hero() -> list[Tag]:
    stand, stride, gather = "..rr..rr ..vv..vv", ".rr....rrv vv........", "...rrrr ....vv."
    return [
        ("idle", 260, [fox(i % 2, i % 2, stand, "o" if i == 7 else "k") for i in range(8)]),
        ("run", 80, [fox(0, 1, stand), moved(fox(0, 1, stride), 0, -1), fox(0, 0, stand), fox(1, 0, gather)]),
        ("jump", 100, [fox(-1, 1, "..rr..rr .vv..vv.")]),
        ("fall", 100, [fox(0, 0, stride)]),
    ]


def gem(half_width: float, rise: int) -> Picture:
    def ink(x: int, y: int) -> str:
        is_inside = abs(x - 7.5) / half_width + (y - 6) / (7 if y > 6 else -5) <= 1.05 and y > 2
        return ["w", "c", "c", "s"][(x > 7) + 2 * (y > 6)] if is_inside else ""

    return moved(outlined(painted(16, 16, ink), "n"), 0, 16 - rise)


def slime(half_width: float, height: int) -> Picture:
    def ink(x: int, y: int) -> str:
        is_inside = math.hypot((x - 7.5) / half_width, (y - 14) / height) < 1
        return ("r" if y > 13 or x - y > 0 else "m") if is_inside else ""

    face = drawn("..ww... ....... ww.ww.. kw.kw..", 4, 16 - height)
    return moved(outlined(painted(16, 16, ink) | face), 0, 16)


def things() -> list[Tag]:
    """The canvas is 16 by 32 pixels, and each thing stands on its bottom edge."""
    bee = drawn("..yykyyk... .yyykyykyy. ykyykyykyyw ykyykyykyy. .oookookoo. ..ookook...", 2, 23)
    wings = [drawn(".ww.ww .wcwwc ..c.c.", 4, 20), drawn("wwcwwcc", 5, 22)]
    coils = [".aaaaaa. ..eeee.. " * turns for turns in (3, 4, 2, 1)]
    pad = drawn("oooooooooooo rrrrrrrrrrrr", 2, -2)
    springs = [moved(pad | drawn(coil, 4), 0, 32 - len(coil.split())) for coil in coils]
    pole = drawn("yy yy " + "wa " * 24, 3, 6)

    def flag(ink: str, top: int, wind: float) -> Picture:
        cloth = painted(9, 7, lambda x, y: ink if abs(y - 3) <= 3.5 - x * 0.4 else "")
        return outlined(pole | {(5 + x, top + y + round(math.sin(x / 2 - wind) * x / 8)): ink for x, y in cloth})

    def door(x: int, y: int, glow: int) -> str:
        reach = math.hypot(x - 7.5, max(13 - y, 0))
        light = "ywyo"[(int(math.hypot(x - 7.5, (y - 22) / 2)) // 2 + glow) % 4]
        return "" if reach > 7.2 else "ae"[y % 4 == 0] if reach > 5 else light

    sign = drawn("xxxxxxxxxxxx xuuuuuuwuuuv xuwwwwwwwuuv xuuuuuuwuuuv vvvvvvvvvvvv" + " .....uv" * 6, 2, 21)
    return [
        ("start", 100, [outlined(sign)]),
        ("gem", 140, [gem(5, 1), gem(5, 2), gem(3.6, 2), gem(1.8, 1), gem(3.6, 0), gem(5, 0)]),
        ("slime", 150, [slime(6.2, 9), slime(7, 7), slime(6.2, 9), slime(5.4, 11)]),
        ("bee", 70, [outlined(bee | wing) for wing in wings]),
        ("spring", 70, [outlined(spring) for spring in springs]),
        ("flag", 100, [flag("r", 20, 0)]),
        ("raised flag", 130, [flag("l", 8, wind * math.pi / 2) for wind in range(4)]),
        ("door", 130, [outlined(painted(16, 32, partial(door, glow=glow))) for glow in range(4)]),
    ]


def block(sides: int, is_stone: bool) -> Picture:
    """The bits of `sides` say which are open to the air: the top, the right, the bottom and the left."""

    def ink(x: int, y: int) -> str:
        gaps = [gap if sides >> bit & 1 else 99 for bit, gap in enumerate([y, 15 - x, 15 - y, x])]
        depth = min(*gaps, min(gaps[0], gaps[2]) + min(gaps[1], gaps[3]) - 2)
        turf = 4 + (x // 2 * 3 % 4 if is_stone else [0, 1, 2, 1][x % 4]) - 2 * is_stone
        if depth <= 0:
            return "k" if depth == 0 else ""
        if gaps[0] <= turf:
            return ("gtt" if is_stone else "lgt")[(gaps[0] > 2 - is_stone) + (gaps[0] == turf)]
        if is_stone:
            along = (x + y // 8 * 8) % 16
            return "k" if y % 8 == 7 or along == 15 else "e" if y % 8 == 0 or along == 0 or speck(x, y) < 0.04 else "d"
        if depth == 1 or gaps[0] == turf + 1:
            return "v"
        return "x" if speck(x // 2, y) < 0.035 else "v" if speck(x // 2, y // 2 + 20) < 0.07 else "u"

    return painted(16, 16, ink)


def water(shift: int) -> Picture:
    def ink(x: int, y: int) -> str:
        depth = y - 6 - round(1.2 * math.sin((x + shift) * math.tau / 16))
        return "" if depth < 0 else "wcssb"[min(depth, 4)]

    return painted(16, 16, ink)


def tiles() -> list[Picture]:
    """In the order of their ids in tiles.tsx."""
    ledge = drawn(" ".join(row * 2 for row in ["kkkkkkkk", "yxxxxxxv", "xuuuuuuv", "vvvvvvvv", "kkkkkkkk"]))
    spike = "...w... ...wa.. ..wwa.. ..wwae. .wwaae. .wwaae. wwwaaee"
    spikes = outlined(drawn(spike, 0, 9) | drawn(spike, 8, 9))
    tuft = drawn("..l.....l.. l.g..l..g.l g.g.lg.gg.g .gg.gg.g.g.", 2, 12)
    blooms = [".w. wyw .w. .g.", ".m. mym .m. .g."]
    flowers = [drawn(bloom + " gg. .g.", 3, 10) | drawn(bloom, 10, 12) for bloom in blooms]
    mushroom = outlined(drawn("..ccc.. .cwccs. ccccwss ..wa... ..wa...", 4, 11), "n")
    flames = [".o.. .oo. oyyo oywo", "..o. .oo. oyyo owyo"]
    torches = [drawn(flame + " aaee .uv. .uv." + " .uv." * 5, 6, 4) for flame in flames]
    pillar = painted(16, 16, lambda x, y: "" if not 2 < x < 13 else "d" if y == 15 or x % 3 == 0 else "e")
    bush = outlined(puffs([(16, 10, 7.5), (8, 14, 6), (24, 14, 6.5)], "lgt", 32, 16), "t")
    crown = puffs([(24, 13, 11), (13, 22, 10), (35, 22, 10), (24, 25, 10)], "lgt", 48, 48)
    tree = outlined(drawn("xuuvv " * 16 + "xuuuvv", 22, 31) | crown, "t")
    icons = [cropped(frames[-1], 0, 16, 16, 16) for name, _, frames in things() if name != "raised flag"]
    return [
        *(block(sides, is_stone) for is_stone in (False, True) for sides in range(16)),
        *(ledge, spikes, *map(water, range(0, 16, 4)), painted(16, 16, lambda x, y: "b"), pillar),
        *(cropped(tree, 16 * x, 0, 16, 16) for x in range(3)),
        *(tuft, *flowers, *(cropped(bush, 16 * x, 0, 16, 16) for x in range(2))),
        *(cropped(tree, 16 * x, 16, 16, 16) for x in range(3)),
        *(mushroom, *torches, {}, {}),
        *(cropped(tree, 16 * x, 32, 16, 16) for x in range(3)),
        *({}, {}, {}, {}, {}),
        *icons,
    ]


def backdrops() -> dict[str, tuple[int, Picture]]:
    """Each has its height, and repeats every 320 pixels. They are pale, so that a level can tint them."""

    def ridge(x: int, waves: list[tuple[int, float]]) -> float:
        return sum(size * abs((x * count / 320 + count * 0.37) % 1 - 0.5) * 2 for count, size in waves)

    def mountains(x: int, y: int) -> str:
        waves = [(3, 46.0), (7, 14.0), (19, 4.0)]
        is_lit = ridge(x + 3 + y // 3, waves[:1]) < ridge(x + y // 3, waves[:1])
        return "" if y < ridge(x, waves) else "1" if y < 22 + ridge(x, [(40, 5)]) else "32"[is_lit]

    def forest(x: int, y: int) -> str:
        for tip in range(x // 10 * 10 + 20, x - 20, -10):
            down = y - int(speck(tip % 320, 0) * 18 + ridge(tip, [(2, 16)]))
            if down >= 0 and abs(x - tip) <= down * 0.22 + down % 6 * 0.45 and y < 60:
                return "12"[x > tip]
        return "2" if y >= 50 else ""

    clouds: Picture = {}
    for left, top in [(10, 22), (120, 2), (205, 36)]:
        clouds |= moved(puffs([(26, 14, 12), (12, 20, 8), (42, 18, 9), (54, 22, 5)], "112", 64, 24), left, top)
    moon = moved(puffs([(12, 12, 11)], "112", 24, 24) | drawn("33.... 33.... ....3. ...333 ....3.", 8, 8), 250, 20)
    stars = painted(320, 120, lambda x, y: "13"[x % 2] if speck(x, y) < 0.003 else "")
    return {
        "clouds": (64, clouds),
        "stars": (120, stars | moon),
        "mountains": (200, painted(320, 200, mountains)),
        "forest": (160, painted(320, 160, forest)),
    }


def save(path: Path, picture: Picture, width: int, height: int) -> None:
    path.write_bytes(png(width, height, lambda x, y: PALETTE[picture[x, y]] + "ff" if (x, y) in picture else CLEAR))


def grid(pictures: list[Picture], width: int, height: int, columns: int) -> Picture:
    sheet: Picture = {}
    for i, picture in enumerate(pictures):
        sheet |= moved(cropped(picture, 0, 0, width, height), i % columns * width, i // columns * height)
    return sheet


def export(path: Path, tags: list[Tag], width: int, height: int) -> None:
    pictures: list[Picture] = []
    frames, spans, size = [], [], {"w": width, "h": height}
    for name, duration, own in tags:
        span = {"name": name, "from": len(pictures), "to": len(pictures) + len(own) - 1, "direction": "forward"}
        spans.append(json.dumps(span | ({"repeat": "1"} if name == "spring" else {})))
        for i in range(len(pictures), len(pictures) + len(own)):
            place = {"frame": {"x": i * width, "y": 0} | size, "rotated": False, "trimmed": False}
            source = {"spriteSourceSize": {"x": 0, "y": 0} | size, "sourceSize": size, "duration": duration}
            frames.append(f'"{path.name} {i}.aseprite": {json.dumps(place | source)}')
        pictures += own
    save(path.with_suffix(".png"), grid(pictures, width, height, len(pictures)), width * len(pictures), height)
    frame_lines, tag_lines = (",\n  ".join(lines) for lines in (frames, spans))
    meta = f'"image": "{path.name}.png", "frameTags": [\n  {tag_lines}\n ]'
    path.with_suffix(".json").write_text(f'{{"frames": {{\n  {frame_lines}\n }},\n "meta": {{{meta}}}\n}}\n')


def make(folder: Path) -> None:
    export(folder / "hero", hero(), 20, 18)
    export(folder / "things", things(), 16, 32)
    save(folder / "tiles.png", grid(tiles(), 16, 16, 8), 128, 144)
    face = cropped(hero()[0][2][0], 2, 2, 16, 16)
    save(folder / "icon.png", painted(64, 64, lambda x, y: face.get((x // 4, y // 4), "")), 64, 64)
    for name, (height, picture) in backdrops().items():
        save(folder / f"{name}.png", picture, 320, height)
    # A haze over the horizon, in bands.
    haze = png(8, 240, lambda x, y: f"ffffff{min(255, (y + (x + y) % 2 * 2) // 12 * 24):02x}")
    (folder / "haze.png").write_bytes(haze)


if __name__ == "__main__":
    make(Path(__file__).parent.parent / "platformer/assets")
