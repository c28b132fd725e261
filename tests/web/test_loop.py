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

# Stands for a GPU that needs 60 ms a frame and a storage that needs 800 ms a write. It notes the overlay's text.
SLOW_MACHINE = """{
    window.spin = ms => { for (const end = performance.now() + ms; performance.now() < end; ); };
    const after = (type, name, change) => {
        const original = type.prototype[name];
        type.prototype[name] = function (...all) { return change(original.apply(this, all), ...all); };
    };
    const doneAt = new WeakMap(), request = requestAnimationFrame;
    after(WebGL2RenderingContext, "fenceSync", fence => (doneAt.set(fence, performance.now() + 60), fence));
    after(WebGL2RenderingContext, "getSyncParameter", (status, fence) => performance.now() < doneAt.get(fence) ? 0x9118 : status);
    window.requestAnimationFrame = frame => setTimeout(() => { window.task?.(); window.task = null; request(frame); }, 60);
    after(Storage, "setItem", () => spin(800));
    after(CanvasRenderingContext2D, "fillText", (_, line) => { window.written = `${window.written ?? ""}\\n${line}`; });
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

    def test_the_overlay_names_a_stall_on_a_machine_that_is_slow_anyway(self) -> None:
        browser = self.play("?ENGINE_OVERLAY=full", SLOW_MACHINE)

        def expect_row(pattern: str) -> None:
            wait_for(pattern, lambda: re.search(pattern, browser.evaluate("window.written ?? ''")))

        self.wait_frames(20)
        browser.hold("s")
        expect_row(r"\d{3} ms, in `Saves::write`")
        browser.evaluate("void (window.task = () => spin(800))")
        expect_row(r"sleep ([89]\d\d|\d{4}) ms")
        expect_row("missed +unknown")
        self.assertNotRegex(browser.evaluate("written"), r"\d Hz")
