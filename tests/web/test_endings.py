"""Each way in which a game stops puts a sentence on the page."""

import re

from chromium import ENTER
from page import ADDRESS, Page

NO_WEBGL2 = "HTMLCanvasElement.prototype.getContext = () => null"
STOPPED = "The game has stopped because of an error."


class Endings(Page):
    def test_a_panic(self) -> None:
        self.play().hold("p")
        self.expect_failure("The game has crashed.", "told to panic", "main.rs")
        self.browser.evaluate("document.title = ''")
        self.browser.hold(ENTER)
        self.expect("frames=")

    def test_a_hooks_error(self) -> None:
        self.play().hold("e")
        self.expect_failure(STOPPED, "the game's input failed: the disk is made of <cheese>")

    def test_an_ended_game_is_played_again_by_a_click_or_by_enter(self) -> None:
        browser = self.play()
        for by_click in (True, False):
            browser.hold("q")
            self.expect_message("The game has ended")
            browser.evaluate("document.title = ''")
            if by_click:
                self.press_button("Play again")
            else:
                browser.hold(ENTER)
            self.expect("frames=")

    def test_a_lost_context_restarts_the_game_with_what_exit_saved(self) -> None:
        lose = "pageflip.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()"
        browser = self.play(script="performance.now = ((now) => () => Math.min(now(), 9000))(performance.now.bind(performance))")
        browser.hold("s")
        self.expect("saved=(written)")
        browser.evaluate(lose)
        self.expect("saved=([0, 255, 128, 7])")
        # Lost again at once, it waits for the player.
        browser.evaluate(lose)
        self.expect_message("took the game's graphics away")

    def test_no_webgl2(self) -> None:
        self.browse().inject(NO_WEBGL2)
        self.browser.open(f"{ADDRESS}/probe/")
        self.expect_message("WebGL 2")

    def test_a_page_that_is_opened_as_a_file(self) -> None:
        self.browse().open((self.changed_copy("on-disk") / "index.html").as_uri())
        self.expect_message("only from a web server")

    def test_an_error_that_main_returns(self) -> None:
        page = self.changed_copy("forgetful") / "index.html"
        page.write_text(re.sub(r'\["assets/\\u003cb>', '["other', page.read_text()))
        self.browse().open(f"{ADDRESS}/forgetful/")
        self.expect_failure("The game could not start.", "cannot find assets/<b> #1 100%.txt")

    def test_a_query_is_checked_and_fetches_nothing(self) -> None:
        self.browse().open(f"{ADDRESS}/probe/?ENGINE_PACING=<i>fast")
        self.expect_failure(STOPPED, 'ENGINE_PACING is "<i>fast"')
        self.browser.open(f"{ADDRESS}/probe/?ENGINE_REPLAY={ADDRESS}/elsewhere.rec")
        self.expect_message("Choose a recording")
        self.assertFalse(self.browser.evaluate("performance.getEntriesByType('resource').some(r => /elsewhere/.test(r.name))"))
