"""Critters in Firefox and in WebKit, with real keys and a real sound server."""

import base64
import re
import zlib
from collections.abc import Callable
from typing import Any

from chromium import Chromium, wait_for
from desktop import WIDTH, Desktop
from headed import Headed
from page import ADDRESS, BACKGROUND, SITES, Page

# On a virtual clock and off-screen, so that every browser draws the same moment at the same size.
SAME_MOMENT = "/critters/?ENGINE_HEADLESS=1&ENGINE_FRAMES=20&ENGINE_SCREENSHOT=last.png"
# The file behind the download link, as RGBA in base 64.
LAST_PICTURE = """(async () => {
    const link = document.querySelector("a");
    if (!link) return null;
    link.onclick = event => event.preventDefault();
    link.click();
    const image = await createImageBitmap(await (await fetch(link.href)).blob(), {colorSpaceConversion: "none"});
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const packed = new Blob([pen.getImageData(0, 0, image.width, image.height).data]).stream().pipeThrough(new CompressionStream("deflate"));
    return btoa(Array.from(new Uint8Array(await new Response(packed).arrayBuffer()), byte => String.fromCharCode(byte)).join(""));
})()"""
# Critters leaves its glow out on a software renderer, and WebKit calls every renderer this.
AS_A_GPU = """{
    const {getParameter} = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
        return name === 0x9246 ? "Apple GPU" : getParameter.call(this, name);
    };
}"""
# A run of the colour of a menu's selected row, as the X server has it.
SELECTED = re.compile(rb"(?:\xff\xe0\x59.){24}", re.DOTALL)


def last_picture(evaluate: Callable[[str], Any]) -> bytes:
    return zlib.decompress(base64.b64decode(wait_for("the screenshot", lambda: evaluate(LAST_PICTURE))))


def chromiums_picture(script: str) -> bytes:
    browser = Chromium()
    try:
        browser.inject(script)
        browser.open(ADDRESS + SAME_MOMENT)
        return last_picture(browser.evaluate)
    finally:
        browser.close()


class OtherBrowsers(Page):
    def setUp(self) -> None:
        self.desktop = Desktop()
        self.addCleanup(self.desktop.close)
        self.desktop.start_sound()
        self.headed = Headed(self.desktop, SITES)

    def selected_row(self) -> int | None:
        """Where it starts on the screen."""
        found = SELECTED.search(self.desktop.screen())
        return found.start() // 4 // WIDTH if found else None

    def turn_the_volume_down(self) -> int:
        """From the title screen and back to it. Returns the volume that was saved."""
        saved = "localStorage['pageflip/critters/profile.txt'] ?? ''"
        before, play = self.headed.evaluate(saved), wait_for("the title screen", self.selected_row)
        wait_for("the keyboard", lambda: self.headed.evaluate("document.hasFocus()"))
        self.headed.tap("Down")
        wait_for("Options to be selected", lambda: (self.selected_row() or 0) > play + 20)
        for key in ("Return", "Left", "Escape"):
            self.headed.tap(key)
        text = wait_for("the save", lambda: now if (now := self.headed.evaluate(saved)) != before else None)
        return int(text.split("volume ")[1].split()[0])

    def play_critters(self, chromiums_script: str = "") -> None:
        first = self.turn_the_volume_down()
        wait_for("the music", lambda: self.desktop.loudness() > 0.01)
        self.headed.open("/critters/")
        self.assertLess(self.turn_the_volume_down(), first, "the game has not read its save")
        self.headed.open("/critters/")
        play = wait_for("the title screen", self.selected_row)
        self.headed.tap("Return")
        # The ship's health, at the top, has that colour too.
        wait_for("the game", lambda: (self.selected_row() or 0) < play - 100)

        self.headed.evaluate("localStorage.clear()")
        self.headed.open(SAME_MOMENT)
        theirs, chromiums = last_picture(self.headed.evaluate), chromiums_picture(chromiums_script)
        self.assertEqual(len(theirs), len(chromiums))
        self.assertGreater(len(set(chromiums)), 100)
        # Two rasterisers round the edges differently.
        differing = sum(abs(a - b) > 8 for a, b in zip(theirs, chromiums))
        self.assertLess(differing, len(theirs) / 1000)

    def light_share_of_the_corner(self) -> float:
        """Of the probe's canvas, where the overlay's first lines are."""
        screen = self.desktop.screen()
        corner = screen.find(bytes(BACKGROUND[::-1]))
        starts = [corner + 4 * (y * WIDTH + x) for y in range(12, 50) for x in range(12, 250)]
        return sum(min(screen[start : start + 3]) > 150 for start in starts) / len(starts) if corner >= 0 else 0

    def firefoxs_warnings(self) -> list[str]:
        """Those of our page, and not of the browser's own interface."""
        lines = self.headed.log.read_text(errors="replace").splitlines()
        return [line for line in lines if re.search(r"JavaScript (Warning|Error).*(WebGL|127\.0\.0\.1)", line)]

    def test_firefox_plays_critters(self) -> None:
        self.headed.start_firefox("/critters/")
        self.play_critters()
        self.assertEqual(self.firefoxs_warnings(), [])

    def test_the_overlay_is_text_under_firefoxs_anti_fingerprinting(self) -> None:
        self.headed.start_firefox("/probe/?ENGINE_OVERLAY=compact", {"privacy.resistFingerprinting": True})
        # Noise would fill each label's whole rectangle, with a pattern of random colours.
        wait_for("letters", lambda: 0.005 < self.light_share_of_the_corner() < 0.2)
        self.assertEqual(self.firefoxs_warnings(), [])

    def test_webkit_plays_critters(self) -> None:
        self.headed.start_webkit("/critters/")
        self.play_critters(AS_A_GPU)
        self.assertNotRegex(self.headed.log.read_text(), "CONSOLE.*(WARN|ERROR)")
