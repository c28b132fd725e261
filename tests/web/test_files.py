"""Saves, recordings and traces."""

import os
import subprocess

from chromium import ENTER, RIGHT, TAB, wait_for
from page import ADDRESS, SITES, Page


class Files(Page):
    def test_saves_outlast_a_reload_with_what_exit_wrote_and_the_seed_does_not(self) -> None:
        browser = self.play()
        browser.hold("s")
        self.expect("saved=(written)")
        seed = self.number("seed")
        browser.ask("refresh", {})
        self.expect("saved=([0, 255, 128, 7])")
        self.assertNotEqual(self.number("seed"), seed)
        self.assertEqual(browser.evaluate("localStorage['pageflip/web-probe/state']"), "1:\0\xff\x80\7")

    def test_full_storage_is_an_error_for_the_game(self) -> None:
        self.play().hold("h")
        self.expect("cannot write this save: the browser's storage is full")
        self.assertNotIn("QuotaExceededError", self.title())

    def test_forbidden_storage_is_an_error_for_the_game(self) -> None:
        self.browse(preferences={"profile.default_content_setting_values.cookies": 2}).open(f"{ADDRESS}/probe/")
        self.expect("cannot read this save: the browser forbids", "lasts=false")

    def test_saves_last_except_in_safari_inside_another_site(self) -> None:
        browser = self.play(script="Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})")
        self.expect("lasts=true")
        self.open_framed(f"{ADDRESS}/probe/")
        self.expect("lasts=true")
        browser.evaluate("void Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})")
        self.assertTrue(browser.evaluate("pageflipPage.storageIsTemporary()"))

    def test_a_recording_replays_on_the_desktop_and_in_the_page_and_a_trace_has_its_frames(self) -> None:
        browser = self.play("?ENGINE_RECORD=bug.rec&ENGINE_TRACE=frames.csv&ENGINE_OVERLAY=compact")
        downloads = SITES / "downloads"
        browser.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        browser.touch("touchStart", (1, 50, 260))
        self.expect("overlay=Compact", "ball=Vec2(50.0, 260.0)")
        browser.touch("touchEnd")
        browser.hold(RIGHT, milliseconds=500)
        covers = "pageflip.getBoundingClientRect().bottom > document.querySelector('a').getBoundingClientRect().top"
        self.assertFalse(browser.evaluate(covers))
        for key in (TAB, ENTER):
            browser.hold(key)
        wait_for("the trace, by keyboard", (downloads / "frames.csv").exists)
        (downloads / "frames.csv").unlink()
        browser.hold("q")
        self.expect_message("The game has ended")
        for link, name in enumerate(["frames.csv", "bug.rec"]):
            browser.evaluate(f"document.querySelectorAll('a')[{link}].click()")
            wait_for(name, (downloads / name).exists)
        self.assertEqual(len((downloads / "frames.csv").read_text().splitlines()), 3 + self.number("frames"))
        replay = os.environ | {"ENGINE_HEADLESS": "1", "ENGINE_REPLAY": str(downloads / "bug.rec")}
        state = subprocess.check_output([os.environ["NATIVE_PROBE"]], cwd=os.environ["PROBE_CRATE"], env=replay, text=True)
        self.assertTrue(self.title().startswith(state.strip()) and self.number("ball") > 50, (state, self.title()))

        frames = int(self.number("frames"))
        (downloads / "cut.rec").write_bytes((downloads / "bug.rec").read_bytes()[:150])
        for name, ending in [("bug.rec", f"at frame {frames}: the game quit"), ("cut.rec", "the recording ends there")]:
            browser.open(f"{ADDRESS}/probe/?ENGINE_REPLAY=ask")
            self.expect_message("Choose a recording")
            field = browser.ask("element", {"using": "css selector", "value": "input[type=file]"}).popitem()[1]
            browser.ask(f"element/{field}/value", {"text": str(downloads / name)})
            wait_for("the end", lambda: "The replay has ended" in self.message())
            self.expect_message(ending)
            self.assertEqual(self.title().startswith(state.strip()), name == "bug.rec")
