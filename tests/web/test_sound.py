"""What reaches the speakers."""

from chromium import wait_for
from page import ADDRESS, Page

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
# On the speakers' own thread: the longest run of silent samples.
MEASURE = """async () => {
    const source = `registerProcessor("meter", class extends AudioWorkletProcessor {
        run = 0; gap = 0;
        process([[samples = new Float32Array(128)]]) {
            for (const sample of samples) {
                this.gap = Math.max(this.gap, this.run = sample ? 0 : this.run + 1);
            }
            this.port.postMessage([this.gap, currentTime]);
            return true;
        }
    })`;
    await ear.context.audioWorklet.addModule(URL.createObjectURL(new Blob([source], {type: "text/javascript"})));
    const meter = new AudioWorkletNode(ear.context, "meter", {numberOfOutputs: 0});
    meter.port.onmessage = ({data}) => window.measured = data;
    join.call(ear, meter);
}"""
# As on iOS: only these events let sound start, whatever else the player has done.
ONLY_A_TAP = """{
    const [resume, Context] = [AudioContext.prototype.resume, AudioContext];
    window.AudioContext = class extends Context {
        constructor() { super(); this.suspend(); }
        resume() { return window.event?.type === "touchend" ? resume.call(this) : new Promise(() => {}); }
    };
}"""


class Sound(Page):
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

        def is_effect_heard() -> bool:
            # It is so short that a busy machine may not listen in time, so it is played again.
            browser.hold("b", milliseconds=100)
            return bool(browser.evaluate("beep") > -30)

        wait_for("the effect", is_effect_heard)

    def test_effects_do_not_pile_up_while_the_browser_refuses_sound(self) -> None:
        browser = self.play(script=LISTEN + ONLY_A_TAP)
        browser.evaluate("window.beep = -200, setInterval(() => beep = Math.max(beep, loudness(1320)), 10)")
        browser.hold("b")
        wait_for("the effect to be given up", lambda: not browser.evaluate("pageflipPage.speakersAreStarting()"))
        self.wait_frames(10)
        browser.touch("touchStart", (1, 50, 60))
        browser.touch("touchEnd")
        wait_for("the music", lambda: browser.evaluate("loudness(440)") > -30)
        self.wait_frames(30)
        self.assertLess(browser.evaluate("beep"), -35)

    def test_a_long_frame_leaves_no_gap(self) -> None:
        browser = self.play(script=f"window.join = AudioNode.prototype.connect; {LISTEN}")
        browser.hold("x")
        wait_for("the music", lambda: browser.evaluate("loudness(440)") > -30)
        browser.evaluate(f"({MEASURE})()")
        wait_for("the meter", lambda: browser.evaluate("window.measured"))
        stalled_until = browser.evaluate("(end => { while (performance.now() < end); return ear.context.currentTime })(performance.now() + 400)")
        wait_for("the mixer", lambda: browser.evaluate("measured[1]") > stalled_until + 0.3)
        # A busy machine may make a short gap of its own.
        self.assertLess(browser.evaluate("measured[0] / ear.context.sampleRate"), 0.1)
