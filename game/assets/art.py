"""The pictures, painted from signed distance functions: negative inside a shape, positive outside."""

import math
import random
import struct
import zlib
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

Rgb = tuple[float, float, float]
Point = tuple[float, float]
Shape = Callable[[float, float], float]

CELL = 128
BODY = 0.64  # A critter's radius, in half cells. src/view/art.rs has the same number.
WHITE: Rgb = (1.0, 1.0, 1.0)
INK: Rgb = (0.03, 0.05, 0.12)
GREEN: Rgb = (0.42, 0.90, 0.36)
PINK: Rgb = (1.0, 0.33, 0.48)
YELLOW: Rgb = (1.0, 0.80, 0.22)
VIOLET: Rgb = (0.72, 0.45, 1.0)
ORANGE: Rgb = (1.0, 0.55, 0.22)
CYAN: Rgb = (0.35, 0.88, 1.0)


def clamp(value: float) -> float:
    return min(1.0, max(0.0, value))


def mix(a: Rgb, b: Rgb, t: float) -> Rgb:
    return (a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t)


def polar(radius: float, angle: float) -> Point:
    return (radius * math.cos(angle), radius * math.sin(angle))


def disc(cx: float, cy: float, radius: float, squash: float = 1.0) -> Shape:
    return lambda x, y: (math.hypot(x - cx, (y - cy) / squash) - radius) * min(1.0, squash)


def arc(cx: float, cy: float, rx: float, ry: float, start: float, end: float) -> list[Point]:
    angles = (math.radians(start + (end - start) * i / 28) for i in range(29))
    return [(cx + rx * math.cos(a), cy + ry * math.sin(a)) for a in angles]


def stroke(points: Sequence[Point], radius: float) -> Shape:
    segments = [(ax, ay, bx - ax, by - ay) for (ax, ay), (bx, by) in pairwise(points)]

    def distance(x: float, y: float) -> float:
        nearest = math.inf
        for ax, ay, dx, dy in segments:
            t = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-12))
            nearest = min(nearest, math.hypot(x - ax - dx * t, y - ay - dy * t))
        return nearest - radius

    return distance


def polygon(points: Sequence[Point], rounding: float) -> Shape:
    closed = [*points, points[0]]
    edge = stroke(closed, 0.0)

    def distance(x: float, y: float) -> float:
        crossings = sum(
            (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
            for (ax, ay), (bx, by) in pairwise(closed)
        )
        return edge(x, y) * (-1 if crossings % 2 else 1) - rounding

    return distance


def star(points: int, inner: float, outer: float, rounding: float) -> Shape:
    corners = range(2 * points)
    return polygon([polar(inner if i % 2 else outer, math.pi * (i / points - 0.5)) for i in corners], rounding)


def union(*shapes: Shape) -> Shape:
    return lambda x, y: min(shape(x, y) for shape in shapes)


def mirrored(shape: Shape) -> Shape:
    return lambda x, y: shape(abs(x), y)


def outline(shape: Shape, radius: float) -> Shape:
    return lambda x, y: abs(shape(x, y)) - radius


class Canvas:
    """Premultiplied pixels. Shapes see the origin in the middle, and y from -1 at the top to 1."""

    def __init__(self, width: int = CELL, height: int = CELL) -> None:
        self.width, self.height, self.texel = width, height, 2 / height
        self.points = [
            ((x + 0.5 - width / 2) * self.texel, (y + 0.5 - height / 2) * self.texel)
            for y in range(height)
            for x in range(width)
        ]
        self.pixels = [(0.0, 0.0, 0.0, 0.0)] * (width * height)

    def blend(self, i: int, color: Rgb, alpha: float) -> None:
        if alpha > 0:
            r, g, b = mix(self.pixels[i][:3], color, alpha)
            self.pixels[i] = (r, g, b, alpha + self.pixels[i][3] * (1 - alpha))

    def fill(self, shape: Shape, color: Rgb, alpha: float = 1.0, blur: float = 0.0) -> "Canvas":
        for i, (x, y) in enumerate(self.points):
            cover = clamp(0.5 - shape(x, y) / (self.texel + blur))
            self.blend(i, color, alpha * (cover * cover if blur else cover))
        return self

    def jelly(self, shape: Shape, color: Rgb) -> "Canvas":
        """An inked, glossy solid, lit from the top left."""
        dark, light = mix(color, (0.08, 0.05, 0.30), 0.5), mix(color, WHITE, 0.55)
        for i, (x, y) in enumerate(self.points):
            distance = shape(x, y)
            if distance < 0.07:
                self.blend(i, INK, clamp(0.5 - (distance - 0.05) / self.texel))
                shaded = mix(color, dark, 0.8 * clamp(0.8 + shape(x + 0.05, y + 0.13) / 0.16))
                shaded = mix(shaded, light, clamp(0.7 + shape(x - 0.03, y - 0.06) / 0.08))
                self.blend(i, shaded, clamp(0.5 - distance / self.texel))
        return self

    def paste(self, other: "Canvas", left: int, top: int) -> None:
        for i, (r, g, b, a) in enumerate(other.pixels):
            if a > 0:
                at = (top + i // other.width) * self.width + left + i % other.width
                self.blend(at, (r / a, g / a, b / a), a)

    def save(self, path: Path) -> None:
        rows = bytearray()
        for i, (r, g, b, a) in enumerate(self.pixels):
            if i % self.width == 0:
                rows.append(0)
            rows.extend(round(255 * clamp(v)) for v in ((r / a, g / a, b / a, a) if a > 0.002 else (0, 0, 0, 0)))
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND")
        framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
        path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def halo(color: Rgb) -> Canvas:
    return Canvas().fill(disc(0, 0, 0.70), color, 0.45, blur=0.56)


def eyes(canvas: Canvas) -> Canvas:
    """Every critter has its eyes in the same place, so that one sprite of pupils serves them all."""
    return canvas.fill(mirrored(disc(0.24, -0.08, 0.225)), INK).fill(mirrored(disc(0.24, -0.08, 0.195)), WHITE)


def pupils() -> Canvas:
    glints = union(disc(-0.275, -0.12, 0.036), disc(0.205, -0.12, 0.036))
    return Canvas().fill(mirrored(disc(0.24, -0.08, 0.11)), INK).fill(glints, WHITE)


def blob() -> Canvas:
    feet = mirrored(union(disc(0.15, 0.56, 0.16), disc(0.44, 0.45, 0.16)))
    canvas = halo(GREEN).jelly(union(disc(0, 0, BODY, 0.94), feet), GREEN)
    canvas.fill(disc(-0.2, -0.43, 0.15, 0.45), WHITE, 0.75).fill(mirrored(disc(0.42, 0.2, 0.1, 0.6)), PINK, 0.5)
    return eyes(canvas).fill(stroke(arc(0, 0.18, 0.16, 0.14, 20, 160), 0.032), INK)


def snapper() -> Canvas:
    canvas = eyes(halo(PINK).jelly(union(star(11, 0.54, 0.86, 0.02), disc(0, 0, BODY)), PINK))
    canvas.fill(mirrored(stroke([(0.07, -0.2), (0.44, -0.37)], 0.06)), INK).fill(disc(0, 0.33, 0.3, 0.5), INK)
    return canvas.fill(mirrored(polygon([(0.06, 0.22), (0.22, 0.24), (0.14, 0.39)], 0.005)), WHITE)


def darter() -> Canvas:
    canvas = halo(YELLOW).jelly(mirrored(polygon([(0.4, 0.1), (0.84, -0.42), (0.8, 0.22)], 0.07)), WHITE)
    canvas.jelly(polygon([(0, -0.66), (0.5, -0.08), (0, 0.7), (-0.5, -0.08)], 0.17), YELLOW)
    stripes = union(stroke(arc(0, 0.1, 0.42, 0.24, 35, 145), 0.05), stroke(arc(0, 0.4, 0.22, 0.16, 35, 145), 0.045))
    return eyes(canvas.fill(stripes, INK, 0.85))


def spitter() -> Canvas:
    feelers = mirrored(stroke([(0.2, -0.5), (0.4, -0.76)], 0.04))
    canvas = halo(VIOLET).jelly(union(disc(0, 0, BODY), feelers), VIOLET)
    canvas.jelly(mirrored(disc(0.42, -0.77, 0.1)), PINK).jelly(disc(0, 0.37, 0.21), mix(VIOLET, PINK, 0.6))
    return eyes(canvas.fill(disc(0, 0.37, 0.11), INK))


def shell() -> Canvas:
    legs = mirrored(union(*(stroke([polar(0.5, a), polar(0.82, a + 0.1)], 0.055) for a in (0.1, 0.5, 0.9))))
    canvas = halo(ORANGE).jelly(legs, ORANGE).jelly(disc(0, 0, BODY), ORANGE)
    helmet = union(disc(0, 0, BODY + 0.05), star(9, 0.5, 0.86, 0.03))
    canvas.jelly(lambda x, y: max(helmet(x, y), y + 0.2), (0.62, 0.70, 0.86))
    return eyes(canvas).fill(stroke(arc(0, 0.42, 0.2, 0.12, 200, 340), 0.034), INK)


def ship() -> Canvas:
    """Points to the right, which is an angle of 0."""
    canvas = halo(CYAN).jelly(polygon([(0.3, 0), (-0.62, 0.66), (-0.38, 0), (-0.62, -0.66)], 0.08), CYAN)
    canvas.jelly(polygon([(0.78, 0), (-0.1, 0.24), (-0.5, 0.14), (-0.5, -0.14), (-0.1, -0.24)], 0.09), WHITE)
    return canvas.jelly(disc(0.08, 0, 0.24, 0.58), (0.15, 0.5, 1.0))


def heart() -> Canvas:
    lobes = mirrored(union(disc(0.3, -0.22, 0.38), polygon([(0, 0.6), (0.52, 0), (-0.2, -0.2)], 0.07)))
    return halo(PINK).jelly(lobes, PINK).fill(disc(-0.34, -0.32, 0.12, 0.7), WHITE, 0.8)


def badge(symbol: Shape) -> Canvas:
    plate = disc(0, 0, BODY)
    return halo(WHITE).fill(plate, (0.05, 0.25, 0.45)).fill(outline(plate, 0.05), CYAN).fill(symbol, WHITE)


def lily() -> Canvas:
    notch = polygon([(0, 0), (1.2, -0.3), (1.2, 0.3)], 0.0)
    veins = union(*(stroke([(0, 0), polar(0.72, 0.7 * i)], 0.014) for i in range(1, 9)))

    def pad(x: float, y: float) -> float:
        return max(math.hypot(x, y) - 0.86, -notch(x, y))

    canvas = Canvas().fill(pad, INK, 0.5, blur=0.2).fill(pad, (0.08, 0.33, 0.36))
    return canvas.fill(lambda x, y: pad(x, y) + 0.06, (0.06, 0.27, 0.32)).fill(veins, (0.08, 0.33, 0.36))


def sheet() -> Canvas:
    """The cells are in the order of `Cell` in src/view/art.rs."""
    fan = mirrored(union(stroke([(0, 0.1), (0, -0.38)], 0.06), stroke([(0.14, 0.28), (0.36, -0.2)], 0.06)))
    bolt = polygon([(0.14, -0.44), (-0.25, 0.07), (-0.02, 0.07), (-0.14, 0.44), (0.25, -0.07), (0.02, -0.07)], 0.02)
    streak = stroke([(-0.5, 0), (0.5, 0)], 0.16)
    cells = [
        *(blob(), snapper(), darter(), spitter(), shell(), pupils(), ship(), heart(), badge(fan), badge(bolt)),
        Canvas().fill(streak, CYAN, blur=0.6).fill(streak, WHITE, blur=0.1),
        halo(PINK).fill(disc(0, 0, 0.55), PINK).fill(disc(0, 0, 0.34), WHITE),
        Canvas().fill(disc(0, 0, 0.48), WHITE, blur=0.96),
        Canvas().fill(outline(disc(0, 0, 0.86), 0.035), WHITE).fill(disc(0, 0, 0.86), WHITE, 0.1),
        Canvas().fill(disc(0, 0, 0.8), WHITE),
        lily(),
    ]
    canvas = Canvas(4 * CELL, 4 * CELL)
    for i, cell in enumerate(cells):
        canvas.paste(cell, i % 4 * CELL, i // 4 * CELL)
    return canvas


def floor() -> Canvas:
    """Light on the bed of a pond: the warped borders of Voronoi cells. It tiles."""
    rng = random.Random(4)
    seeds = [
        ((i + rng.random() * 0.8) * 2 / 3 - 1, (j + rng.random() * 0.8) * 2 / 3 - 1) for i in range(3) for j in range(3)
    ]
    seeds = [(x + i, y + j) for x, y in seeds for i in (-2, 0, 2) for j in (-2, 0, 2)]
    canvas = Canvas(256, 256)
    for i, (x, y) in enumerate(canvas.points):
        u, v = x + 0.05 * math.sin(y * 3 * math.pi), y + 0.05 * math.sin(x * 3 * math.pi + 1)
        distances = [math.hypot(u - sx, v - sy) for sx, sy in seeds]
        nearest = min(distances)
        border = sum(math.exp((nearest - distance) * 16) for distance in distances) - 1
        canvas.blend(i, mix((0.03, 0.14, 0.25), (0.08, 0.29, 0.41), clamp(0.4 * border + 0.3 * nearest)), 1.0)
    return canvas


def logo() -> Canvas:
    strokes: dict[str, list[list[Point]]] = {
        "C": [arc(0.08, 0, 0.38, 0.52, 55, 305)],
        "R": [
            [(-0.27, 0.52), (-0.27, -0.52), *arc(0, -0.22, 0.29, 0.3, -90, 90), (-0.27, 0.08)],
            [(0, 0.08), (0.3, 0.52)],
        ],
        "I": [[(0, -0.52), (0, 0.52)]],
        "T": [[(-0.32, -0.52), (0.32, -0.52)], [(0, -0.52), (0, 0.52)]],
        "E": [[(0.27, -0.52), (-0.25, -0.52), (-0.25, 0.52), (0.27, 0.52)], [(-0.25, 0), (0.17, 0)]],
        "S": [arc(0, -0.26, 0.28, 0.27, -35, -270) + arc(0, 0.27, 0.29, 0.27, -90, 145)],
    }
    lefts = (0, 98, 172, 240, 338, 432, 528, 622)
    colors = (GREEN, YELLOW, PINK, CYAN, VIOLET, ORANGE, GREEN, PINK)
    canvas = Canvas(800, 208)
    for i, (letter, left, color) in enumerate(zip("CRITTERS", lefts, colors, strict=True)):
        shape = union(*(stroke(points, 0.165) for points in strokes[letter]))
        canvas.paste(Canvas(176, 192).fill(shape, INK, 0.9, blur=0.5).jelly(shape, color), left, i % 2 * 14)
    return canvas


def make(folder: Path) -> None:
    icon = blob()
    icon.paste(pupils(), 0, 0)
    for name, canvas in {"sheet": sheet(), "floor": floor(), "logo": logo(), "icon": icon}.items():
        canvas.save(folder / f"{name}.png")
