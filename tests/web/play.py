"""Plays the sites that tests/browser has built, in the folder that is its first argument."""

import os
import re
import shutil
import subprocess
import sys
import unittest
import urllib.request
from pathlib import Path

from chromium import CONTROL, F3, F5, F12, RIGHT, SHIFT, Chromium, serve, wait_for

SITES = Path(sys.argv.pop(1))
ADDRESS = serve(SITES)
BACKGROUND, WHITE = [10, 60, 110], [255, 255, 255]
# Puts an analyser between the game and the speakers.
LISTEN = """{
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (to) {
        if (!window.ear) connect.call(window.ear = new AnalyserNode(this.context, {smoothingTimeConstant: 0}), to);
        return connect.call(this, ear);
    };
    window.loudness = hertz => {
        if (!window.ear) return -200;
        const levels = new Float32Array(ear.frequencyBinCount);
        ear.getFloatFrequencyData(levels);
        return Math.max(-200, levels[Math.round(hertz * ear.fftSize / ear.context.sampleRate)]);
    };
}"""
NO_WEBGL2 = "HTMLCanvasElement.prototype.getContext = () => null"


class Page(unittest.TestCase):
    def browse(self, *flags: str, preferences: dict[str, object] | None = None) -> Chromium:
        self.browser = Chromium(*flags, preferences=preferences)
        self.addCleanup(self.browser.close)
        return self.browser

    def play(self, query: str = "", script: str = "") -> Chromium:
        browser = self.browse()
        browser.inject(script)
        browser.open(f"{ADDRESS}/probe/{query}")
        self.expect("frames=")
        return browser

    def title(self) -> str:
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
        return str(self.browser.evaluate("(m => m.hidden ? '' : m.innerText)(document.getElementById('pageflip-message'))"))

    def expect_message(self, *texts: str) -> None:
        said = wait_for("a message", self.message)
        self.assertTrue(all(text in said for text in texts), said)

    def wait_frames(self, frames: int) -> None:
        first = self.number("frames")
        wait_for("more frames", lambda: self.number("frames") >= first + frames)

    def changed_copy(self, name: str) -> Path:
        shutil.rmtree(SITES / name, ignore_errors=True)
        return Path(shutil.copytree(SITES / "probe", SITES / name))


class Input(Page):
    def test_keys_move_the_ball_on_the_screen(self) -> None:
        browser = self.play()
        self.expect("note=(héllo)", "pacer=(vsync is pacing)")
        self.assertEqual(browser.pixels((100, 200), (5, 5), (420, 25)), [WHITE, BACKGROUND, [255, 214, 64]])
        browser.hold(RIGHT, milliseconds=1000)
        browser.hold(SHIFT, "a")
        self.expect("KeyPressed { key: Right,", "KeyReleased { key: A,", "Text { character: 'A' }")
        self.assertEqual(browser.pixels((100, 200), (int(self.number("ball")), 200)), [BACKGROUND, WHITE])

    def test_game_keys_are_kept_from_the_browser_and_its_own_are_not(self) -> None:
        # The test's own listener comes after the game's, and keeps the page from really reloading.
        browser = self.play()
        browser.evaluate("addEventListener('keydown', e => { window.kept = e.defaultPrevented; e.preventDefault() })")
        games = [(" ",), (RIGHT,), ("/",), (F3,), (CONTROL, "d")]
        for keys in [*games, (F5,), (F12,), (CONTROL, "r"), (CONTROL, SHIFT, "i")]:
            browser.hold(*keys)
            self.assertEqual(browser.evaluate("kept"), keys in games, keys)
        self.expect("overlay=Compact")

    def test_the_mouse_the_wheel_the_lock_and_fullscreen(self) -> None:
        browser = self.play()
        browser.click(120, 80, "right")
        browser.devtools("Input.dispatchMouseEvent", type="mouseWheel", x=120, y=80, deltaX=0, deltaY=-100)
        self.expect("MousePressed { button: Right, position: Vec2(120.0, 80.0) }", "Wheel { delta: Vec2(0.0, 1.0) }")
        browser.hold("g")
        wait_for("the pointer lock", lambda: browser.evaluate("document.pointerLockElement?.id") == "pageflip")
        browser.hold("f")
        self.expect("FullscreenChanged { fullscreen: true }", "MouseMotion")

    def test_fingers_arrive_and_the_first_is_the_mouse(self) -> None:
        browser = self.play()
        browser.touch("touchStart", (4, 50, 60))
        browser.touch("touchStart", (4, 50, 60), (9, 300, 300))
        browser.touch("touchMove", (4, 70, 90), (9, 310, 300))
        self.expect("touches=2", "ball=Vec2(70.0, 90.0)", "Touch { id: 9, phase: Began, position: Vec2(300.0, 300.0) }")
        browser.touch("touchEnd")
        self.expect("touches=0", "MouseReleased")
        self.assertEqual(self.title().count("MousePressed"), 1)

    def test_text_is_composed_copied_and_pasted(self) -> None:
        browser = self.play()
        browser.hold("t")
        wait_for("the text field", lambda: browser.evaluate("document.activeElement.tagName") == "INPUT")
        self.assertEqual(browser.evaluate("[document.activeElement.offsetLeft, pageflip.style.cursor]"), [50, "text"])
        browser.devtools("Input.imeSetComposition", text="ni", selectionStart=2, selectionEnd=2)
        self.expect(r'Composing { text: \"ni\" }')
        browser.devtools("Input.insertText", text="你")
        self.expect("Text { character: '你' }")
        self.assertEqual(self.title().count("你' }"), 1)
        browser.hold(CONTROL, "v")
        self.expect(r'Pasted { text: \"from the game\" }', "ctrl: true")

    def test_a_job_is_done_with_no_thread(self) -> None:
        self.play().hold("j")
        self.expect("job=(Vec2(48.0, 48.0))")

    def test_a_gamepad_is_polled(self) -> None:
        browser = self.play(script="window.pads = [null]; navigator.getGamepads = () => pads")
        browser.evaluate("pads[1] = {buttons: [{pressed: true, value: 1}], axes: [0, -1, 0.05, 0]}")
        self.expect("GamepadPressed { gamepad: 1, button: South }", "axis: LeftY, value: -1.0")
        browser.evaluate("pads[1] = null")
        self.expect("GamepadDisconnected { gamepad: 1 }")
        self.assertNotIn("RightX", self.title())


class Loop(Page):
    def test_the_canvas_follows_its_container_and_the_pixel_ratio(self) -> None:
        browser = self.play()
        browser.devtools("Emulation.setDeviceMetricsOverride", width=500, height=300, deviceScaleFactor=2, mobile=False)
        self.expect("size=[500, 300] pixels=[1000, 600]")
        browser.evaluate("document.getElementById('pageflip-container').style = 'width: 200px; height: 100px'")
        self.expect("size=[200, 100] pixels=[400, 200]")

    def test_a_cap_takes_every_third_refresh(self) -> None:
        self.play().hold("c")
        wait_for("a dt of 50 ms", lambda: abs(self.number("dt") - 0.05) < 0.001)

    def test_a_hidden_tab_runs_nothing_and_its_time_never_reaches_the_game(self) -> None:
        note = "addEventListener('visibilitychange', () => setTimeout(() => (window.seen ??= []).push(document.title)))"
        browser = self.play(script=note)
        game = browser.ask("window")
        browser.devtools("Target.createTarget", url="about:blank")
        browser.ask("window", {"handle": next(tab for tab in browser.ask("window/handles") if tab != game)})
        browser.ask("execute/async", {"script": "setTimeout(arguments[0], 2000)", "args": []})
        browser.ask("window", {"handle": game})
        self.expect("Hidden", "Shown")
        left, back = (float(re.findall(r"elapsed=([\d.]+)", title)[0]) for title in browser.evaluate("seen"))
        self.assertLess(back - left, 0.5)

    def test_it_plays_in_an_iframe_of_another_origin(self) -> None:
        other = ADDRESS.replace("127.0.0.1", "localhost")
        (SITES / "host.html").write_text(f"<body style='margin: 0'><iframe src='{other}/probe/' width=600 height=400 frameborder=0>")
        browser = self.browse()
        browser.open(f"{ADDRESS}/host.html")
        wait_for("the ball", lambda: browser.pixels((100, 200), (5, 5)) == [WHITE, BACKGROUND])
        browser.click(500, 350, "right")
        browser.hold(RIGHT, milliseconds=1000)
        self.assertEqual(browser.pixels((100, 200)), [BACKGROUND])

    def test_music_waits_for_the_first_key_and_earlier_effects_are_dropped(self) -> None:
        browser = self.browse("--autoplay-policy=document-user-activation-required")
        browser.inject(LISTEN)
        browser.open(f"{ADDRESS}/probe/")
        self.expect("frames=")
        self.wait_frames(30)
        self.assertFalse(browser.devtools("Runtime.evaluate", expression="'ear' in window")["result"]["value"])
        browser.devtools("Runtime.evaluate", expression="window.beep = -200; setInterval(() => beep = Math.max(beep, loudness(1320)), 10)")
        browser.hold("x")
        wait_for("the music", lambda: browser.evaluate("loudness(440)") > -30)
        self.wait_frames(30)
        self.assertLess(browser.evaluate("beep"), -35)
        browser.hold("b")
        wait_for("the effect", lambda: browser.evaluate("beep") > -30)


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

    def test_forbidden_storage_is_an_error_for_the_game(self) -> None:
        self.browse(preferences={"profile.default_content_setting_values.cookies": 2}).open(f"{ADDRESS}/probe/")
        self.expect("cannot read this save: the browser forbids")

    def test_a_recording_replays_on_the_desktop_and_a_trace_has_its_frames(self) -> None:
        browser = self.play("?ENGINE_RECORD=bug.rec&ENGINE_TRACE=frames.csv&ENGINE_OVERLAY=compact")
        downloads = SITES / "downloads"
        browser.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        browser.touch("touchStart", (1, 50, 260))
        self.expect("overlay=Compact", "ball=Vec2(50.0, 260.0)")
        browser.touch("touchEnd")
        browser.hold(RIGHT, milliseconds=500)
        browser.hold("q")
        self.expect_message("The game has ended")
        for link, name in enumerate(["bug.rec", "frames.csv"]):
            browser.evaluate(f"document.querySelectorAll('a')[{link}].click()")
            wait_for(name, (downloads / name).exists)
        self.assertEqual(len((downloads / "frames.csv").read_text().splitlines()), 3 + self.number("frames"))
        replay = os.environ | {"ENGINE_HEADLESS": "1", "ENGINE_REPLAY": str(downloads / "bug.rec")}
        state = subprocess.check_output([os.environ["NATIVE_PROBE"]], cwd=SITES / "probe", env=replay, text=True)
        self.assertTrue(self.title().startswith(state.strip()) and self.number("ball") > 50, (state, self.title()))

    def test_the_tool_serves_the_site(self) -> None:
        command = ["cargo-pageflip", "web", "--release", "--port", "0"]
        with subprocess.Popen(command, cwd=os.environ["PROBE_CRATE"], stdout=subprocess.PIPE, text=True) as tool:
            try:
                assert tool.stdout
                address = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in tool.stdout)))[0]
                self.browse().open(address)
                self.expect("note=(héllo)")
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}game_bg.wasm") as wasm:
                    self.assertEqual(wasm.headers["Content-Type"], "application/wasm")
            finally:
                tool.terminate()


class Failures(Page):
    def test_a_panic(self) -> None:
        self.play().hold("p")
        self.expect_message("crashed", "told to panic", "main.rs")

    def test_a_hooks_error(self) -> None:
        self.play().hold("e")
        self.expect_message("the game's input failed: the disk is made of <cheese>")

    def test_a_lost_context(self) -> None:
        self.play().evaluate("pageflip.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
        self.expect_message("took its graphics away")

    def test_no_webgl2(self) -> None:
        self.browse().inject(NO_WEBGL2)
        self.browser.open(f"{ADDRESS}/probe/")
        self.expect_message("WebGL 2")

    def test_a_failed_download(self) -> None:
        self.browse()
        for number, name in enumerate(["assets/ship.png", "game_bg.wasm", "game.js"]):
            (self.changed_copy(f"broken-{number}") / name).unlink()
            self.browser.open(f"{ADDRESS}/broken-{number}/")
            self.expect_message(f"could not download {name}")

    def test_a_page_that_is_opened_as_a_file(self) -> None:
        self.browse().open((self.changed_copy("on-disk") / "index.html").as_uri())
        self.expect_message("only from a web server")

    def test_an_asset_that_is_missing_before_run(self) -> None:
        page = self.changed_copy("forgetful") / "index.html"
        page.write_text(re.sub(r',\["assets/\\u003cb>[^]]*]', "", page.read_text()))
        self.browse().open(f"{ADDRESS}/forgetful/")
        self.expect_message("ended before", "<b> #1 100%.txt")

    def test_a_query_is_checked_and_fetches_nothing(self) -> None:
        self.browse().open(f"{ADDRESS}/probe/?ENGINE_PACING=<i>fast")
        self.expect_message('ENGINE_PACING is "<i>fast"')
        self.browser.open(f"{ADDRESS}/probe/?ENGINE_REPLAY={ADDRESS}/elsewhere.rec")
        self.expect_message("elsewhere.rec", "not among the site's assets")
        self.assertFalse(self.browser.evaluate("performance.getEntriesByType('resource').some(r => /elsewhere/.test(r.name))"))


class Games(Page):
    def test_critters_is_played_with_the_keyboard(self) -> None:
        browser = self.browse()
        browser.devtools("Emulation.setDeviceMetricsOverride", width=800, height=600, deviceScaleFactor=1, mobile=False)
        browser.open(f"{ADDRESS}/critters/")
        selected = [0x59, 0xE0, 0xFF]
        wait_for("the title screen", lambda: browser.pixels((300, 360)) == [selected])
        browser.hold("\ue006", milliseconds=100)
        wait_for("the game", lambda: selected not in browser.pixels((300, 360), (300, 408)))
        self.assertEqual((self.title(), self.message()), ("Critters", ""))

    def test_each_example_and_a_new_game_draw_and_end_without_an_error(self) -> None:
        browser = self.browse()
        browser.inject("addEventListener('error', event => window.failed = event.message)")
        # WebGL reports a misuse only when it is asked.
        gl_error = "pageflip.getContext('webgl2').getError()"
        for site in sorted((SITES / "examples").iterdir()):
            with self.subTest(site.name):
                browser.open(f"{ADDRESS}/examples/{site.name}/?ENGINE_FRAMES=12")
                self.expect_message("The game has ended")
                self.assertEqual(browser.evaluate(f"[window.failed ?? '', {gl_error}]"), ["", 0])
                browser.evaluate("document.getElementById('pageflip-message').hidden = true")
                grid = [(x, y) for x in range(5, 780, 7) for y in range(5, 500, 7)]
                self.assertGreater(len({tuple(pixel) for pixel in browser.pixels(*grid)}), 1)


unittest.main(verbosity=2)
