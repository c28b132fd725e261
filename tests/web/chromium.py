"""A real Chromium, driven through chromedriver."""

import base64
import json
import os
import re
import shlex
import subprocess
import time
import urllib.request
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

# Only a failing test waits this many seconds.
PATIENCE = 60
FLAGS = shlex.split("""--disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync --use-angle=swiftshader --enable-unsafe-swiftshader --window-size=800,700""")
# WebDriver's names for keys that type nothing.
TAB, ENTER, RIGHT, CONTROL, SHIFT, F3, F5, F12 = "\ue004", "\ue006", "\ue014", "\ue009", "\ue008", "\ue033", "\ue035", "\ue03c"


def wait_for(what: str, look: Callable[[], T | None], patience: int = PATIENCE) -> T:
    give_up = time.monotonic() + patience
    while not (found := look()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


class Chromium:
    def __init__(self, *flags: str, preferences: dict[str, object] | None = None, display: str = "") -> None:
        """It is headless, unless it is given an X display."""
        variables = os.environ | {"DISPLAY": display, "WAYLAND_DISPLAY": ""}
        self.address = self.start_driver(variables)
        flags += ("--ozone-platform=x11",) if display else ("--headless",)
        local_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        as_root = ["--no-sandbox"] * (os.geteuid() == 0)
        # chromedriver would keep a hidden tab running as if it were seen.
        real = ["disable-backgrounding-occluded-windows", "disable-background-timer-throttling"]
        options = {"args": [*FLAGS, local_only, *as_root, *flags], "prefs": preferences or {}, "excludeSwitches": real}
        self.address += "/" + self.ask("", {"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}})["sessionId"]

    def start_driver(self, variables: dict[str, str]) -> str:
        # It picks a port that is free for IPv6, and gives up if that one is taken for IPv4.
        for _ in range(5):
            self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True, env=variables)
            for line in self.driver.stdout or ():
                if port := re.search(r"successfully on port (\d+)", line):
                    return f"http://127.0.0.1:{port[1]}/session"
            self.driver.communicate()
        raise AssertionError("chromedriver does not start")

    def close(self) -> None:
        try:
            self.ask("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.communicate()

    def ask(self, path: str, body: object = None, method: str | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.address}/{path}".rstrip("/"), data, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=2 * PATIENCE) as answer:
            return json.load(answer)["value"]

    def devtools(self, command: str, **parameters: object) -> Any:
        return self.ask("goog/cdp/execute", {"cmd": command, "params": parameters})

    def inject(self, script: str) -> None:
        """Runs the script at the start of each page from now on."""
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)

    def open(self, url: str) -> None:
        self.ask("url", {"url": url})

    def evaluate(self, expression: str) -> Any:
        return self.ask("execute/sync", {"script": f"return {expression}", "args": []})

    def hold(self, *keys: str, milliseconds: int = 0) -> None:
        steps: list[dict[str, object]] = [{"type": "keyDown", "value": key} for key in keys]
        steps.append({"type": "pause", "duration": milliseconds})
        steps += [{"type": "keyUp", "value": key} for key in keys[::-1]]
        self.ask("actions", {"actions": [{"type": "key", "id": "keyboard", "actions": steps}]})

    def click(self, x: int, y: int, button: str = "left") -> None:
        self.devtools("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ("mousePressed", "mouseReleased"):
            self.devtools("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=button, clickCount=1)

    def touch(self, kind: str, *fingers: tuple[int, int, int]) -> None:
        points = [{"id": finger, "x": x, "y": y} for finger, x, y in fingers]
        self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=points)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.ask("screenshot"))

    def pixels(self, *points: tuple[int, int]) -> list[list[int]]:
        """Red, green and blue at those points of a screenshot, which the browser itself decodes."""
        script = """const [png, points, done] = arguments;
            createImageBitmap(new Blob([Uint8Array.from(atob(png), c => c.charCodeAt(0))])).then(image => {
                const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
                canvas.drawImage(image, 0, 0);
                const { data, width } = canvas.getImageData(0, 0, image.width, image.height);
                done(points.map(([x, y]) => [...data.subarray(4 * (y * width + x)).slice(0, 3)]));
            })"""
        found: list[list[int]] = self.ask("execute/async", {"script": script, "args": [self.ask("screenshot"), points]})
        return found
