"""usage: measure_scale.py SITE. Plays the scale_bench example in Chromium, for `tests/bench/run blame`."""

import sys
import time
from collections import Counter
from pathlib import Path

from chromium import Chromium
from server import Server

UP = "\ue013"
PLANTS = {"i": "input", "u": "update", "r": "render", "g": "GPU", "": "sleep"}
ADDRESS = Server(Path(sys.argv[1])).address


def report(browser: Chromium) -> list[str]:
    """The frame, fps, share of the pixels, bottleneck, and then the hitches."""
    return str(browser.evaluate("document.title")).split(" | ")


def start(browser: Chromium, scale: str) -> None:
    browser.open(f"{ADDRESS}/?ENGINE_RENDER_SCALE={scale}")
    time.sleep(4)


def blame(browser: Chromium, key: str) -> str:
    before = int(report(browser)[0])
    if key:
        browser.hold(key)
    else:
        browser.evaluate("(end => { while (performance.now() < end); })(performance.now() + 90)")
    time.sleep(1.2)
    hitches = [hitch.split() for hitch in report(browser)[4:] if hitch and int(hitch.split()[0]) >= before]
    return max(hitches, key=lambda hitch: int(hitch[1]))[2].strip(",:") if hitches else "nothing"


def main(browser: Chromium) -> None:
    start(browser, "1")
    for key, cause in PLANTS.items():
        print(f"planted {cause}, blamed {dict(Counter(blame(browser, key) for _ in range(8)))}", flush=True)
    load = 0
    while float(report(browser)[1]) > 42:
        browser.hold(UP)
        load += 1
        time.sleep(1.5)
    for scale in ("1", "auto"):
        start(browser, scale)
        for _ in range(load):
            browser.hold(UP, milliseconds=40)
        time.sleep(10)
        print(f"ENGINE_RENDER_SCALE={scale}: fps, % of the pixels, held back by:", report(browser)[1:4], flush=True)


chromium = Chromium()
try:
    main(chromium)
finally:
    chromium.close()
