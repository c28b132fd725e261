"""The sound effects and the music, synthesised."""

import math
import random
import struct
import subprocess
import wave
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

RATE = 22050
Samples = Sequence[float]
Timbre = Callable[[float], float]  # From a phase in radians to a sample.


def bell(phase: float) -> float:
    return math.sin(phase + 0.8 * math.sin(3 * phase))


def reed(phase: float) -> float:
    return 0.75 * math.sin(phase) + 0.3 * math.sin(2 * phase) + 0.2 * math.sin(3 * phase) + 0.1 * math.sin(5 * phase)


def envelope(t: float, seconds: float, decay: float) -> float:
    """Starts and ends at 0, so that nothing clicks."""
    return min(1.0, t / 0.003, (seconds - t) / 0.02) * math.exp(-decay * t / seconds)


@cache
def sweep(start: float, end: float, seconds: float, timbre: Timbre = math.sin, decay: float = 4.0) -> Samples:
    samples, phase = [], 0.0
    for i in range(int(seconds * RATE)):
        phase += math.tau * start * math.pow(end / start, i / RATE / seconds) / RATE
        samples.append(timbre(phase) * envelope(i / RATE, seconds, decay))
    return samples


def note(midi: int, seconds: float, timbre: Timbre, decay: float = 4.0) -> Samples:
    hertz = 440 * math.pow(2, (midi - 69) / 12)
    return sweep(hertz, hertz, seconds, timbre, decay)


@cache
def noise(seconds: float, brightness: float) -> Samples:
    rng, samples, level = random.Random(1), [], 0.0
    for i in range(int(seconds * RATE)):
        level += (rng.uniform(-1, 1) - level) * brightness
        samples.append(level * envelope(i / RATE, seconds, 5.0))
    return samples


def mix(parts: Sequence[tuple[float, float, Samples]], loop: float | None = None) -> Samples:
    """Adds up (start, gain, samples). In a loop, what rings past the end is heard at the start."""
    length = round(loop * RATE) if loop else max(int(start * RATE) + len(part) for start, _, part in parts)
    samples = [0.0] * length
    for start, gain, part in parts:
        for i, sample in enumerate(part, int(start * RATE)):
            samples[i % length] += gain * sample
    return samples


def jingle(notes: Sequence[int], gap: float, timbre: Timbre) -> Samples:
    return mix([(i * gap, 1.0, note(midi, gap * 3, timbre)) for i, midi in enumerate(notes)])


def music() -> Samples:
    """Twenty-four bars in A minor: the groove alone, a tune, and the tune's answer."""
    eighth = 0.24
    a_minor, f_major, c_major, g_major = (57, 60, 64), (53, 57, 60), (55, 60, 64), (55, 59, 62)
    chords = [(45, a_minor), (41, f_major), (48, c_major), (43, g_major)]
    # A note starts on each number, and a 0 is a rest.
    call = [76, 0, 0, 72, 74, 0, 76, 0, 77, 0, 76, 72, 0, 0, 69, 0, 67, 0, 72, 0, 76, 0, 79, 76]
    answer = [81, 0, 79, 76, 0, 76, 79, 0, 81, 0, 0, 77, 0, 76, 72, 0, 79, 0, 76, 72, 0, 72, 76, 0]
    rising, falling = [74, 0, 0, 71, 0, 74, 79, 0], [74, 0, 72, 71, 0, 67, 0, 0]
    tune = [0] * 64 + call + rising + call + falling + answer + rising + answer + falling
    parts: list[tuple[float, float, Samples]] = []
    for step, midi in enumerate(tune):
        start, beat = step * eighth, step % 8
        root, chord = chords[step // 8 % 4]
        if beat in (0, 3, 4, 6):
            parts.append((start, 0.5, note(root + 12 * (beat == 6), eighth * 1.4, reed, 2.0)))
        for half in (0, 1):
            pitch = chord[(2 * step + half) % 3] + 12 * (beat % 4 > 1)
            parts.append((start + half * eighth / 2, 0.12, note(pitch, eighth, bell)))
        if beat % 2 == 0:
            parts.append((start, 0.6, sweep(150, 40, 0.16)))
        if step >= 32:
            parts.append((start, 0.35, noise(0.16, 0.5)) if beat % 4 == 2 else (start, 0.1, noise(0.04, 1.0)))
        if midi:
            parts += [(start + echo * 1.5 * eighth, 0.36 * 0.3**echo, note(midi, 0.5, reed, 3.0)) for echo in range(3)]
    return mix(parts, loop=len(tune) * eighth)


def pcm(samples: Samples) -> bytes:
    gain = 0.8 * 32767 / max(map(abs, samples))
    return struct.pack(f"<{len(samples)}h", *(round(sample * gain) for sample in samples))


def make(folder: Path) -> None:
    effects = {
        "shot": sweep(1100, 380, 0.09, reed),
        "hit": mix([(0, 1, sweep(320, 180, 0.06, bell)), (0, 0.6, noise(0.04, 0.6))]),
        "pop": mix([(0, 1, sweep(260, 1100, 0.11)), (0, 0.5, noise(0.05, 0.4))]),
        "dash": mix([(0, 1, noise(0.25, 0.3)), (0, 0.2, sweep(200, 700, 0.2))]),
        "hurt": mix([(0, 1, noise(0.7, 0.15)), (0, 0.5, sweep(260, 40, 0.6, reed))]),
        "pickup": jingle([76, 81, 85, 88], 0.055, bell),
        "wave": jingle([69, 72, 76, 81], 0.11, reed),
        "over": jingle([69, 64, 60, 57], 0.2, reed),
        "menu": note(81, 0.07, bell),
    }
    for name, samples in effects.items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(pcm(samples))
    # The serial number is random unless it is given.
    options = ["--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}", "--quality=2", "--serial=1"]
    subprocess.run(["oggenc", *options, "-o", str(folder / "music.ogg"), "-"], input=pcm(music()), check=True)
