"""Keys, the mouse, fingers, gamepads and the focus."""

from chromium import CONTROL, F3, F5, F12, RIGHT, SHIFT, wait_for
from desktop import Desktop
from page import ADDRESS, BACKGROUND, WHITE, Page

PADS = "window.pads = [null]; navigator.getGamepads = () => pads"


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
        games = [(" ",), (RIGHT,), ("/",), (F3,), ("2",), (CONTROL, "d")]
        for keys in [*games, (F5,), (F12,), (CONTROL, "r"), (CONTROL, "2"), (CONTROL, SHIFT, "i")]:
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

    def test_only_a_phone_uses_touch_before_its_first_finger(self) -> None:
        browser = self.play()
        self.assertNotIn("TouchScreenFound", self.title())
        browser.devtools("Emulation.setTouchEmulationEnabled", enabled=True)
        browser.ask("refresh", {})
        self.expect("TouchScreenFound")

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
        browser = self.play(script=PADS)
        browser.evaluate("pads[1] = {mapping: 'standard', buttons: [{pressed: true, value: 1}], axes: [0, -1, 0.05, 0]}")
        self.expect("GamepadPressed { gamepad: 1, button: South }", "axis: LeftY, value: -1.0", "RightX, value: 0.05")
        browser.evaluate("pads[1] = null")
        self.expect("GamepadDisconnected { gamepad: 1 }")

    def test_a_pad_with_no_standard_mapping_holds_no_stick_over(self) -> None:
        browser = self.play(script=PADS)
        browser.evaluate("pads[0] = {mapping: '', buttons: [], axes: [0.5, 0, -1, 0, 0, -1]}")
        self.expect("axis: LeftX, value: 0.5")
        self.assertEqual(self.title().count("GamepadMoved"), 1)

    def test_a_triggers_button_goes_down_with_its_axis(self) -> None:
        browser = self.play(script=PADS)
        for value, presses in [(0.25, 0), (0.5, 1)]:
            browser.evaluate(f"pads[0] = {{mapping: 'standard', buttons: Array(7).fill({{}}).with(6, {{pressed: true, value: {value}}}), axes: []}}")
            self.expect(f"axis: LeftTrigger, value: {value}")
            self.assertEqual(self.title().count("button: LeftTrigger"), presses)

    def test_rumble_stops_when_the_game_pauses(self) -> None:
        browser = self.play(script=PADS)
        browser.evaluate("pads[0] = {buttons: [], axes: [], vibrationActuator: {playEffect: (_, effect) => window.effect = effect}}")
        browser.hold("r")
        wait_for("the rumble", lambda: browser.evaluate("window.effect?.duration") == 5000)
        browser.evaluate("dispatchEvent(new Event('blur'))")
        wait_for("its end", lambda: browser.evaluate("effect.strongMagnitude") == 0)

    def send_keys(self, *events: str) -> None:
        """Each is a kind and its fields, as another browser's docs say that it sends them."""
        for event in events:
            self.browser.evaluate(f"dispatchEvent(new KeyboardEvent({event}))")

    def test_safaris_enter_that_confirms_a_composition_is_not_the_games(self) -> None:
        self.play()
        enter = "key: 'Enter', code: 'Enter'"
        self.send_keys(f"'keydown', {{{enter}, keyCode: 229}}", f"'keyup', {{{enter}, keyCode: 13}}", "'keydown', {key: 'x', code: 'KeyX'}")
        self.expect("KeyPressed { key: X")
        self.assertNotIn("Enter", self.title())

    def test_a_key_that_a_mac_lets_go_under_command_does_not_stick(self) -> None:
        self.play()
        command = "key: 'Meta', code: 'MetaLeft'"
        self.send_keys("'keydown', {key: 'a', code: 'KeyA'}", "'keydown', {key: 'Shift', code: 'ShiftLeft'}", f"'keydown', {{{command}, metaKey: true}}")
        self.expect("held=true", "LeftSuper")
        self.send_keys(f"'keyup', {{{command}}}")
        self.expect("held=false")
        self.assertNotIn("KeyReleased { key: LeftShift", self.title())

    def test_a_phones_backspace_and_enter_arrive(self) -> None:
        browser = self.play()
        browser.hold("t")
        wait_for("the text field", lambda: browser.evaluate("document.activeElement.tagName") == "INPUT")
        for kind in ("deleteContentBackward", "insertLineBreak"):
            browser.evaluate(f"document.activeElement.dispatchEvent(new InputEvent('beforeinput', {{inputType: '{kind}'}}))")
        browser.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'Delete', code: ''}))")
        self.expect("KeyPressed { key: Backspace", "KeyReleased { key: Enter", "KeyPressed { key: Delete")


class InAnotherPage(Page):
    def test_the_keys_stay_with_the_host_until_a_click_and_the_page_says_where_they_are(self) -> None:
        browser = self.browse()
        self.open_framed(f"{ADDRESS}/probe/")
        self.expect("frames=")
        says_so = "document.getElementById('pageflip-unfocused').checkVisibility()"
        self.assertEqual(browser.evaluate(f"[document.hasFocus(), {says_so}]"), [False, True])
        browser.click(500, 350, "right")
        browser.hold(RIGHT)
        self.expect("KeyPressed { key: Right")
        self.assertFalse(browser.evaluate(says_so))
        browser.click(20, 412)
        self.expect("FocusLost")
        self.assertTrue(browser.evaluate(says_so))

    def test_forbidden_fullscreen_stays_off(self) -> None:
        browser = self.browse()
        self.open_framed(f"{ADDRESS}/probe/")
        self.expect("frames=")
        browser.click(500, 350, "right")
        browser.hold("f")
        self.expect("KeyReleased { key: F")
        self.wait_frames(10)
        self.expect("fullscreen=false")


class RealKeys(Page):
    """Injected keys go round the browser's own handling, so these come from the X server."""

    def setUp(self) -> None:
        desktop = Desktop()
        self.addCleanup(desktop.close)
        self.xdotool = desktop.xdotool
        self.browse(display=desktop.display).open(f"{ADDRESS}/probe/")
        self.expect("frames=")
        self.xdotool("mousemove", "400", "500", "click", "1")
        self.expect("MouseReleased")

    def test_leaving_fullscreen_leaves_no_key_held_and_presses_none(self) -> None:
        for enter, leave in [("F11", "F11"), ("f", "Escape"), ("f", "F11")]:
            with self.subTest(enter=enter, leave=leave):
                self.xdotool("key", enter)
                self.expect("size=[900, ")
                self.xdotool("keydown", "a")
                self.expect("held=true")
                self.xdotool("key", leave, "keyup", "a")
                self.expect("held=false", "fullscreen=false")
                wait_for("a window", lambda: "size=[900, " not in self.title())
                self.wait_frames(10)
                self.assertNotIn("Escape", self.title())

    def test_the_escape_that_frees_the_pointer_reaches_the_game_once(self) -> None:
        self.xdotool("key", "g")
        wait_for("the pointer lock", lambda: self.browser.evaluate("document.pointerLockElement?.id"))
        self.xdotool("key", "Escape")
        self.expect("KeyReleased { key: Escape")
        self.wait_frames(10)
        self.assertEqual(self.title().count("KeyPressed { key: Escape"), 1)

    def test_the_keys_for_tabs_work_and_leave_no_key_held(self) -> None:
        # With one tab the page keeps the focus, and hears nothing more until the next event.
        self.xdotool("keydown", "a")
        self.expect("held=true")
        self.xdotool("key", "ctrl+Tab", "keyup", "a", "mousemove", "410", "510")
        self.expect("held=false", "ButtonCancelled { button: Key(LeftCtrl) }")

        self.browser.devtools("Target.createTarget", url="about:blank", background=True)
        for hides, keys in enumerate(["ctrl+2", "ctrl+Tab"], start=1):
            self.xdotool("keydown", "a")
            self.expect("held=true")
            self.xdotool("key", keys, "keyup", "a")
            wait_for("the other tab", lambda: self.browser.evaluate("document.hidden"))
            self.xdotool("key", "ctrl+1")
            self.expect("held=false")
            wait_for("the game's tab", lambda: not self.browser.evaluate("document.hidden"))
            self.wait_frames(2)
            self.assertEqual(self.title().count("Hidden"), hides)

    def test_a_game_that_leaves_fullscreen_or_ends_gets_no_escape(self) -> None:
        for key in ("l", "q"):
            self.xdotool("key", "f")
            self.expect("fullscreen=true", "size=[900, ")
            self.xdotool("key", key)
            wait_for("a window", lambda: self.browser.evaluate("!document.fullscreenElement && innerWidth < 900"))
        self.expect_message("The game has ended")
        self.assertNotIn("Escape", self.title())
