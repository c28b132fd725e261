#!/usr/bin/env python3
"""Makes the tutorial's picture and sound."""

import math
import struct
import wave
import zlib
from pathlib import Path

ASSETS = Path(__file__).parent.parent / "tutorial/assets"
RATE = 22050
SAMPLES = RATE // 8
# Twice the size at which the game draws a brick.
WIDTH, HEIGHT = 148, 48
# The shadow, the face and the highlight. Each is its grey, its middle row, its half width and height, and its corners' radius.
LAYERS = [(128, 24, 74, 24, 12), (220, 19, 74, 19, 12), (255, 11, 62, 4, 4)]


def pixel(x: int, y: int) -> bytes:
    """The grey and the alpha of a brick that is made of rounded boxes."""
    grey, alpha = float(LAYERS[0][0]), 0.0
    for shade, middle, across, down, radius in LAYERS:
        beyond = (max(0.0, abs(x + 0.5 - WIDTH / 2) - across + radius), max(0.0, abs(y + 0.5 - middle) - down + radius))
        covered = min(1.0, max(0.0, radius + 0.5 - math.hypot(*beyond)))
        grey += (shade - grey) * covered
        alpha = max(alpha, covered)
    return bytes([round(grey), round(255 * alpha)])


def sample(index: int) -> bytes:
    """A short bell. It starts and ends at 0, so that it does not click."""
    phase = math.tau * 660 * index / RATE
    volume = min(1, index / 50) * (1 - index / SAMPLES) ** 3
    return struct.pack("<h", round(14000 * volume * math.sin(phase + 0.7 * math.sin(2 * phase))))


rows = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(WIDTH)) for y in range(HEIGHT))
with (ASSETS / "brick.png").open("wb") as png:
    png.write(b"\x89PNG\r\n\x1a\n")
    for chunk in b"IHDR" + struct.pack(">IIBB3x", WIDTH, HEIGHT, 8, 4), b"IDAT" + zlib.compress(rows, 9), b"IEND":
        png.write((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4))

with wave.open(str(ASSETS / "hit.wav"), "wb") as sound:
    sound.setparams((1, 2, RATE, SAMPLES, "NONE", ""))
    sound.writeframes(b"".join(sample(index) for index in range(SAMPLES)))
