"""Writes the platformer's sound effects and music, as an old console would play them. Needs oggenc (vorbis-tools)."""

import array
import random
import subprocess
import wave
from collections.abc import Callable
from pathlib import Path

RATE = 22050
# A voice turns a phase, counted in cycles, into a sample.
Voice = Callable[[float], float]
HISS = random.Random(1).choices([-1.0, 1.0], k=4096)
VOICES: dict[str, Voice] = {
    "pulse": lambda phase: 0.75 if phase % 1 < 0.25 else -0.25,
    "square": lambda phase: 0.5 if phase % 1 < 0.5 else -0.5,
    "triangle": lambda phase: abs(4 * (phase % 1) - 2) - 1,
    "noise": lambda phase: HISS[int(phase * 8) % len(HISS)],
}

# Sixteen bars of eight steps, as MIDI notes. A 0 lets the last note ring.
TUNE = [
    [72, 0, 76, 79, 0, 76, 79, 81], [79, 0, 74, 0, 71, 74, 0, 0], [72, 0, 76, 81, 0, 79, 76, 72],
    [77, 0, 76, 0, 74, 72, 74, 0], [72, 0, 76, 79, 0, 76, 79, 84], [83, 0, 79, 0, 74, 79, 0, 0],
    [81, 0, 77, 81, 79, 0, 74, 71], [72, 0, 0, 67, 72, 0, 0, 0], [81, 0, 0, 79, 77, 0, 72, 0],
    [74, 0, 0, 76, 79, 0, 0, 0], [79, 0, 0, 76, 71, 0, 76, 0], [72, 0, 0, 74, 76, 0, 0, 0],
    [77, 0, 81, 0, 84, 0, 81, 77], [76, 0, 79, 0, 84, 0, 79, 76], [74, 0, 77, 0, 81, 0, 77, 74],
    [79, 0, 77, 0, 74, 0, 71, 0],
]  # fmt: skip
ROOTS = [48, 43, 45, 41, 48, 43, 41, 48, 41, 43, 40, 45, 41, 48, 38, 43]
MINOR_ROOTS = {38, 40, 45}
STEP = 0.21


class Track:
    def __init__(self, seconds: float) -> None:
        self.samples = [0.0] * round(seconds * RATE)

    def add(self, voice: str, start: float, seconds: float, note: float, volume: float, slide: float = 0) -> "Track":
        """A note that fades out while it slides by some semitones. What passes the end is heard at the start."""
        count, phase, smooth = round(seconds * RATE), 0.0, 0.0
        for i in range(count):
            phase += 440 * 2 ** ((note + slide * i / count - 69) / 12) / RATE
            # A low-pass filter takes the harshness off the edges.
            smooth += 0.5 * (VOICES[voice](phase) - smooth)
            loudness = volume * min(1, i / 60) * (1 - i / count)
            self.samples[(round(start * RATE) + i) % len(self.samples)] += loudness * smooth
        return self

    def pcm(self) -> bytes:
        return array.array("h", (round(32767 * sample) for sample in self.samples)).tobytes()


def arpeggio(notes: list[int], gap: float) -> Track:
    track = Track(gap * (len(notes) + 2))
    for i, note in enumerate(notes):
        track.add("square", i * gap, 3 * gap, note, 0.35)
    return track


def music() -> Track:
    track = Track(8 * STEP * len(TUNE))
    for bar, (notes, root) in enumerate(zip(TUNE, ROOTS, strict=True)):
        chord = [0, 3 if root in MINOR_ROOTS else 4, 7, 12]
        for step, note in enumerate(notes):
            # Every second step comes a little late, which makes it swing.
            start = (8 * bar + step + 0.18 * (step % 2)) * STEP
            if note:
                length = STEP * (2.4 if notes[(step + 1) % 8] == 0 else 1.2)
                track.add("pulse", start, length, note, 0.3).add("pulse", start + 2 * STEP, length, note, 0.06)
            if step % 2 == 0:
                track.add("triangle", start, 1.8 * STEP, root + 7 * (step % 4 == 2), 0.3)
                drum = ("noise", start, 0.1, 84, 0.1, 0) if step % 4 else ("triangle", start, 0.09, 52, 0.3, -24)
                track.add(*drum)
            track.add("square", start, STEP, root + 12 + chord[step % 4], 0.09).add("noise", start, 0.03, 108, 0.04)
    return track


def make(folder: Path) -> None:
    effects = {
        "click": Track(0.05).add("square", 0, 0.05, 84, 0.35),
        "jump": Track(0.16).add("pulse", 0, 0.16, 62, 0.45, 17),
        "gem": arpeggio([88, 95], 0.06),
        "stomp": Track(0.2).add("triangle", 0, 0.2, 48, 0.6, 30).add("noise", 0, 0.06, 72, 0.25),
        "hurt": Track(0.45).add("square", 0, 0.45, 67, 0.5, -30).add("noise", 0, 0.3, 66, 0.3, -20),
        "fanfare": arpeggio([72, 76, 79, 84, 88], 0.08),
    }
    for name, track in effects.items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(track.pcm())
    encode = ["oggenc", "-Qr", "-C1", f"-R{RATE}", "-q1", "--serial=1", "-o", str(folder / "music.ogg"), "-"]
    subprocess.run(encode, input=music().pcm(), check=True)


if __name__ == "__main__":
    make(Path(__file__).parent.parent / "platformer/assets")
