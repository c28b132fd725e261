"""usage: measure_voices.py PROGRAM_OR_SITE. Prints the mixer's share of a core, for `tests/bench/run voices`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from chromium import Chromium, wait_for
from server import Server

# The mixer is the page's only timer. It gets the usual rate of speakers.
TIME_THE_MIXER = """{
    const [repeat, Context] = [setInterval, AudioContext];
    window.AudioContext = class extends Context { constructor() { super({sampleRate: 48000}); } };
    window.mixing = 0;
    window.setInterval = (tick, ms) => repeat(() => {
        const start = performance.now();
        tick();
        mixing += performance.now() - start;
    }, ms);
}"""


def measure(way: str, busy_seconds: Callable[[], float]) -> None:
    time.sleep(1)
    before, start = busy_seconds(), time.monotonic()
    time.sleep(3)
    print(f"| {way} | {100 * (busy_seconds() - before) / (time.monotonic() - start):.1f}% |", flush=True)


def in_a_browser(site: Path) -> None:
    browser = Chromium("--autoplay-policy=no-user-gesture-required")
    seen = {"", "starting"}

    def next_way() -> str | None:
        title = str(browser.evaluate("window.mixing ? document.title : ''"))
        return None if title in seen else title

    try:
        browser.inject(TIME_THE_MIXER)
        browser.open(Server(site).address)
        while (way := wait_for("the next voices", next_way)) != "done":
            seen.add(way)
            measure(way, lambda: float(browser.evaluate("mixing")) / 1e3)
    finally:
        browser.close()


def mixer_seconds(process: int) -> float:
    threads = [task for task in Path(f"/proc/{process}/task").iterdir() if (task / "comm").read_text() == "audio\n"]
    return int((threads[0] / "schedstat").read_text().split()[0]) / 1e9


def on_the_desktop(program: Path, home: str) -> None:
    socket = Path(home, "socket")
    variables = os.environ | {"HOME": home, "XDG_RUNTIME_DIR": home, "PULSE_SERVER": f"unix:{socket}"}
    options = ["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm", "--log-level=error"]
    modules = ["null-sink rate=48000 norewinds=1", f"native-protocol-unix auth-anonymous=1 socket={socket}"]
    with subprocess.Popen(["pulseaudio", *options, *(f"--load=module-{it}" for it in modules)], env=variables) as server:
        try:
            wait_for("the sound server", socket.exists)
            with subprocess.Popen([program], stdout=subprocess.PIPE, text=True, env=variables) as game:
                try:
                    while game.stdout and (way := game.stdout.readline().strip()) not in ("", "done"):
                        measure(way, lambda: mixer_seconds(game.pid))
                finally:
                    game.terminate()
        finally:
            server.terminate()


target = Path(sys.argv[1])
if target.is_dir():
    in_a_browser(target)
else:
    with tempfile.TemporaryDirectory() as folder:
        on_the_desktop(target, folder)
