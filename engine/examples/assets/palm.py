"""Writes palm.glb: an island, a trunk, and leaves that are cut out of a texture."""

import json
import math
import struct
from collections.abc import Callable
from pathlib import Path

from sheet import png

Point = tuple[float, float, float]
blob = bytearray()
views: list[dict[str, int]] = []
accessors: list[dict[str, object]] = []


def view(data: bytes) -> int:
    views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": len(data)})
    blob.extend(data + bytes(-len(data) % 4))
    return len(views) - 1


def accessor(rows: list[tuple[float, ...]]) -> int:
    data = view(b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows))
    limits = {"min": [min(part) for part in zip(*rows)], "max": [max(part) for part in zip(*rows)]}
    kind = f"VEC{len(rows[0])}"
    accessors.append({"bufferView": data, "componentType": 5126, "count": len(rows), "type": kind, **limits})
    return len(accessors) - 1


def normal(a: Point, b: Point, c: Point) -> tuple[float, ...]:
    u, v = ([q - p for p, q in zip(a, to)] for to in (b, c))
    cross = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
    return tuple(part / math.hypot(*cross) for part in cross)


def mesh(material: int, columns: int, rows: int, surface: Callable[[float, float], Point]) -> dict[str, object]:
    corners = [(0, 0), (1, 1), (1, 0), (0, 0), (0, 1), (1, 1)]
    uvs = [((x + i) / columns, (y + j) / rows) for x in range(columns) for y in range(rows) for i, j in corners]
    points = [surface(u, v) for u, v in uvs]
    normals = [normal(*points[i - i % 3 :][:3]) for i in range(len(points))]
    attributes = {"POSITION": accessor([*points]), "NORMAL": accessor(normals), "TEXCOORD_0": accessor([*uvs])}
    return {"primitives": [{"attributes": attributes, "material": material}]}


def cone(bottom: float, top: float, height: float) -> Callable[[float, float], Point]:
    def surface(u: float, v: float) -> Point:
        radius = bottom + (top - bottom) * v
        return (radius * math.cos(u * math.tau), height * v, radius * math.sin(u * math.tau))

    return surface


def leaf(x: int, y: int) -> str:
    across = abs(y - 15.5)
    inside = across < 15 * math.sin(math.pi * (x + 1) / 65) ** 0.6 and (across < 3 or (x - across) % 8 < 5.5)
    return ("a7f070ff" if across < 1 else "38b764ff") if inside else "00000000"


meshes = [
    mesh(0, 12, 1, cone(1.6, 0.01, 0.3)),
    mesh(1, 7, 1, cone(0.16, 0.08, 2)),
    mesh(2, 6, 1, lambda u, v: (1.4 * u, 1.1 * u - 1.5 * u * u, 0.7 * v - 0.35)),
]
turns = [math.pi * index / 7 for index in range(7)]
leaves = [{"mesh": 2, "rotation": [0, math.sin(half), 0, math.cos(half)]} for half in turns]
document = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0, 1, 2]}],
    "nodes": [{"mesh": 0}, {"mesh": 1}, {"translation": [0, 2, 0], "children": list(range(3, 10))}, *leaves],
    "meshes": meshes,
    "materials": [
        {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.61, 0.18, 1]}},
        {"pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.1, 0.06, 1]}},
        {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK", "doubleSided": True},
    ],
    "textures": [{"source": 0}],
    "images": [{"bufferView": view(png(64, 32, leaf)), "mimeType": "image/png"}],
    "accessors": accessors,
    "bufferViews": views,
    "buffers": [{"byteLength": len(blob)}],
}
text = json.dumps(document, separators=(",", ":")).encode()
text += b" " * (-len(text) % 4)
chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN") + blob
Path(__file__).with_suffix(".glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
