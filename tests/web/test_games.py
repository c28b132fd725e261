"""Critters, a new game and the examples."""

from functools import partial

from chromium import ENTER, wait_for
from page import ADDRESS, SITES, Page


class Games(Page):
    def test_critters_is_played_with_the_keyboard(self) -> None:
        browser = self.browse()
        browser.devtools("Emulation.setDeviceMetricsOverride", width=800, height=600, deviceScaleFactor=1, mobile=False)
        browser.open(f"{ADDRESS}/critters/")
        selected = [0x59, 0xE0, 0xFF]
        wait_for("the title screen", lambda: browser.pixels((300, 360)) == [selected])
        browser.hold(ENTER, milliseconds=100)
        wait_for("the game", lambda: selected not in browser.pixels((300, 360), (300, 408)))
        self.assertEqual((self.title(), self.message()), ("Critters", ""))

    def test_critters_on_a_phone_saves_its_volume_and_not_a_fullscreen_that_is_forbidden(self) -> None:
        browser = self.browse()
        browser.devtools("Emulation.setDeviceMetricsOverride", width=390, height=664, deviceScaleFactor=1, mobile=True)
        browser.inject("Object.defineProperty(document, 'fullscreenEnabled', {value: false})")
        browser.open(f"{ADDRESS}/critters/")
        # Each step waits for a row to be selected, and then taps: Options, Fullscreen's arrow, and the volume's.
        for selected_y, x, y in [(392, 195, 440), (262, 355, 358), (358, 170, 262)]:
            wait_for("a row", partial(self.is_selected, selected_y))
            browser.touch("touchStart", (1, x, y))
            browser.touch("touchEnd")
        saved = wait_for("the save", lambda: browser.evaluate("localStorage['pageflip/critters/profile.txt']"))
        self.assertIn("volume 60\nmusic 70\nfullscreen false\n", saved)

    def is_selected(self, y: int) -> bool:
        return self.browser.pixels((110, y - 18)) == [[0x59, 0xE0, 0xFF]]

    def test_a_new_game_is_played_by_touch_on_a_phone(self) -> None:
        browser = self.browse()
        browser.devtools("Emulation.setDeviceMetricsOverride", width=390, height=664, deviceScaleFactor=1, mobile=True)
        browser.open(f"{ADDRESS}/fresh/")
        sky = [0x10, 0x12, 0x1C]
        wait_for("the ship", lambda: (seen := browser.pixels((195, 332), (73, 591)))[0] != sky and seen[1] == sky)
        browser.touch("touchStart", (1, 73, 540))
        wait_for("the stick", lambda: (seen := browser.pixels((195, 332), (73, 591)))[0] == sky and seen[1] != sky)

    def test_each_example_draws_and_ends_without_an_error(self) -> None:
        browser = self.browse()
        browser.inject("addEventListener('error', event => window.failed = event.message)")
        # WebGL reports a misuse only when it is asked.
        gl_error = "pageflip.getContext('webgl2').getError()"
        for name in (SITES.parent / "gallery/assets/examples.txt").read_text().split():
            with self.subTest(name):
                browser.open(f"{ADDRESS}/examples/?ENGINE_FRAMES=12&{name}#{name}")
                self.expect_message("The game has ended")
                self.assertEqual(browser.evaluate(f"[window.failed ?? '', {gl_error}]"), ["", 0])
                browser.evaluate("document.getElementById('pageflip-notice').hidden = true")
                grid = [(x, y) for x in range(5, 780, 7) for y in range(5, 500, 7)]
                self.assertGreater(len({tuple(pixel) for pixel in browser.pixels(*grid)}), 1)
