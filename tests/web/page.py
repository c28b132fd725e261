"""What the tests share. They play the sites that tests/browser has built."""

import os
import re
import shutil
import unittest
from pathlib import Path

from chromium import Chromium, wait_for
from server import Server

SITES = Path(os.environ["SITES"])
ADDRESS = Server(SITES).address
BACKGROUND, WHITE = [10, 60, 110], [255, 255, 255]


class Page(unittest.TestCase):
    is_framed = False

    def browse(self, *flags: str, preferences: dict[str, object] | None = None, display: str = "") -> Chromium:
        self.browser = Chromium(*flags, preferences=preferences, display=display)
        self.addCleanup(self.browser.close)
        return self.browser

    def play(self, query: str = "", script: str = "") -> Chromium:
        browser = self.browse()
        browser.inject(script)
        browser.open(f"{ADDRESS}/probe/{query}")
        self.expect("frames=")
        return browser

    def title(self) -> str:
        if self.is_framed:
            return str(self.browser.evaluate("document.title"))
        # Not by WebDriver's script call, which counts as the player's doing.
        return str(self.browser.devtools("Runtime.evaluate", expression="document.title")["result"].get("value"))

    def expect(self, *texts: str) -> None:
        try:
            wait_for("the title", lambda: all(text in self.title() for text in texts))
        except AssertionError:
            self.fail(f"{texts} are not in {self.title()!r}; the page says {self.message()!r}")

    def number(self, name: str) -> float:
        found = re.search(rf"{name}=(?:Vec2\()?([\d.]+)", self.title())
        assert found, self.title()
        return float(found[1])

    def message(self) -> str:
        return str(self.browser.evaluate("(m => m?.checkVisibility() ? m.innerText : '')(document.getElementById('pageflip-message'))"))

    def expect_message(self, *texts: str) -> None:
        said = wait_for("a message", self.message)
        self.assertTrue(all(text in said for text in texts), said)

    def expect_failure(self, sentence: str, *causes: str) -> None:
        """The player sees only the sentence. The causes are behind the fold."""
        self.assertEqual(wait_for("a message", self.message), sentence)
        notice = "document.getElementById('pageflip-notice').innerText"
        self.assertFalse([cause for cause in causes if cause in self.browser.evaluate(notice)])
        self.browser.evaluate("document.querySelector('summary').click()")
        self.assertEqual([cause for cause in causes if cause not in self.browser.evaluate(notice)], [], self.browser.evaluate(notice))

    def press_button(self, label: str) -> None:
        button = self.browser.ask("element", {"using": "xpath", "value": f"//button[. = '{label}']"})
        self.browser.ask(f"element/{button.popitem()[1]}/click", {})

    def open_framed(self, url: str, attributes: str = "") -> None:
        """In a page of another site, with a text field below it. What follows is asked of the iframe."""
        frame = f"<iframe src='{url.replace('127.0.0.1', 'localhost')}' width=600 height=400 frameborder=0 {attributes}></iframe>"
        (SITES / "host.html").write_text(f"<body style='margin: 0'>{frame}<br><input id=field autofocus>")
        self.browser.open(f"{ADDRESS}/host.html?{hash(frame)}")
        self.browser.ask("frame", {"id": 0})
        self.is_framed = True

    def wait_frames(self, frames: int) -> None:
        first = self.number("frames")
        wait_for("more frames", lambda: self.number("frames") >= first + frames)

    def changed_copy(self, name: str) -> Path:
        return Path(shutil.copytree(SITES / "probe", SITES / name))
