"""The canvas and its frames."""

import re

from chromium import wait_for
from page import Page

# Stands for the extension, and notes what it is told.
PROVOKING_VERTEX = """{
    const get = WebGL2RenderingContext.prototype.getExtension;
    WebGL2RenderingContext.prototype.getExtension = function (name) {
        return name === "WEBGL_provoking_vertex" ? {provokingVertexWEBGL: mode => window.provoking = mode} : get.call(this, name);
    };
}"""


class Loop(Page):
    def test_the_canvas_follows_its_container_and_the_pixel_ratio(self) -> None:
        browser = self.play()
        browser.devtools("Emulation.setDeviceMetricsOverride", width=500, height=300, deviceScaleFactor=2, mobile=False)
        self.expect("size=[500, 300] pixels=[1000, 600]")
        browser.evaluate("document.getElementById('pageflip-container').style = 'flex: none; width: 200px; height: 100px'")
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

    def test_the_canvas_keeps_clear_of_a_notch(self) -> None:
        browser = self.play()
        browser.devtools("Emulation.setDeviceMetricsOverride", width=664, height=390, deviceScaleFactor=1, mobile=True)
        browser.devtools("Emulation.setSafeAreaInsetsOverride", insets={"left": 47, "right": 47, "bottom": 21})
        self.expect("size=[570, 369]")

    def test_flat_varyings_come_from_the_first_vertex_where_that_is_quicker(self) -> None:
        self.assertEqual(self.play(script=PROVOKING_VERTEX).evaluate("provoking"), 0x8E4D)
