"""Firefox and WebKit in a real window. They have no driver: keys come from the X server, and a script that the server
adds to each page asks it for expressions to evaluate."""

import http.server
import itertools
import json
import queue
import subprocess
import time
from pathlib import Path
from typing import Any

from chromium import PATIENCE, wait_for
from desktop import Desktop
from server import listen

# `load` tells one loading of the page from the next. A question is asked until it is answered, so one may be lost.
AGENT = b"""<script>
window.load = Math.random();
window.released = 0;
addEventListener("keyup", () => released++, true);
(async () => {
    for (let answer = null; ; ) {
        const asked = await fetch("/agent", {method: "POST", body: JSON.stringify(answer)});
        const [number, expression] = await asked.json();
        answer = [number, await (async () => (0, eval)(expression))().catch(error => ({thrown: `${error}`})) ?? null];
    }
})().catch(() => {});
</script>"""
FIREFOX_SETTINGS: dict[str, object] = {
    "webgl.force-enabled": True,
    "devtools.console.stdout.content": True,
    # No name resolves, so nothing leaves this machine.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.manage-offline-status": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # No greeting covers the page or takes the keys.
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    # These only take time.
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Headed:
    def __init__(self, desktop: Desktop, sites: Path) -> None:
        self.desktop, self.numbers, self.log = desktop, itertools.count(1), desktop.folder / "browser.log"
        questions: queue.Queue[tuple[int, str]] = queue.Queue()
        answers: dict[int, Any] = {}
        self.questions, self.answers = questions, answers

        class Files(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *arguments: Any) -> None:
                super().__init__(*arguments, directory=str(sites))

            def reply(self, kind: str, body: bytes) -> None:
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def do_GET(self) -> None:
                page = Path(self.translate_path(self.path), "index.html")
                if page.is_file():
                    self.reply("text/html", page.read_bytes().replace(b"</head>", AGENT + b"</head>", 1))
                else:
                    super().do_GET()

            def do_POST(self) -> None:
                answers.update([json.loads(self.rfile.read(int(self.headers["Content-Length"]))) or (0, None)])
                try:
                    question = questions.get(timeout=0.5)
                except queue.Empty:
                    question = (0, "null")
                self.reply("application/json", json.dumps(question).encode())

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self.address = listen(Files)

    def start_firefox(self, path: str, settings: dict[str, object] | None = None) -> None:
        profile = self.desktop.folder / "profile"
        profile.mkdir()
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in (FIREFOX_SETTINGS | (settings or {})).items())
        (profile / "user.js").write_text("".join(lines))
        self.start("env", "MOZ_LOG=PageMessages:5,sync", "firefox-esr", "--no-remote", "--profile", str(profile), self.address + path)

    def start_webkit(self, path: str) -> None:
        program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
        self.start(str(program), "--enable-write-console-messages-to-stdout=true", self.address + path)

    def start(self, *command: str) -> None:
        with self.log.open("wb") as log:
            self.desktop.start(*command, output=log, errors=subprocess.STDOUT)
        self.evaluate("load", patience=3 * PATIENCE)

    def evaluate(self, expression: str, patience: int = PATIENCE) -> Any:
        """It may be a promise. One that changes something must be safe to run twice."""
        number, ask_at = next(self.numbers), 0.0

        def is_answered() -> bool:
            nonlocal ask_at
            if self.questions.empty() and time.monotonic() > ask_at and number not in self.answers:
                ask_at = time.monotonic() + 2
                self.questions.put((number, expression))
            return number in self.answers

        wait_for(f"an answer to {expression}", is_answered, patience)
        answer = self.answers.pop(number)
        assert not (isinstance(answer, dict) and "thrown" in answer), f"{expression}: {answer}"
        return answer

    def open(self, path: str) -> None:
        before = self.evaluate("load")
        self.evaluate(f"load === {before} && void setTimeout(() => location.replace('{path}'), 100)")
        wait_for("the next page", lambda: self.evaluate("load") != before)

    def tap(self, key: str) -> None:
        """Returns once a frame has seen it."""
        before = self.evaluate("released")
        self.desktop.xdotool("key", key)
        wait_for(f"the key {key}", lambda: self.evaluate("released") > before)
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
