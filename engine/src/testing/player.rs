//! What a test does in the place of the player and the system.

use std::path::Path;

use glam::{Vec2, uvec2};

use super::harness::Harness;
use crate::app::App;
use crate::assets::Image;
use crate::gfx::Rect;
use crate::input::{Button, Event, GamepadAxis, Key, TouchPhase};
use crate::jobs::Patience;
use crate::window::{CursorShape, Pointer};

impl<A: App> Harness<A> {
    /// Sends an event. It may be one that has no data, such as [`Event::FocusLost`], or one that a game has received.
    pub fn send(&mut self, event: Event) {
        let layout = self.ctx().layout();
        self.game.runner.inbox().push(event.map_position(|position| layout.to_window(position)));
    }

    /// Presses a key or button, and holds it down. A stick or a trigger is moved all the way.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.set(button.into(), true);
    }

    /// Releases a key or button.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.set(button.into(), false);
    }

    /// Presses and releases a key or button within one frame.
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.press(button);
        self.release(button);
    }

    fn set(&mut self, button: Button, down: bool) {
        let event = self.hands.push(button, down.into());
        self.game.runner.inbox().push(event);
    }

    /// Moves a stick, from -1 to 1, or a trigger, from 0 to 1.
    pub fn move_axis(&mut self, axis: GamepadAxis, value: f32) {
        let is_trigger = matches!(axis, GamepadAxis::LeftTrigger | GamepadAxis::RightTrigger);
        let value = if value.is_nan() { 0.0 } else { value.clamp(if is_trigger { 0.0 } else { -1.0 }, 1.0) };
        self.send(Event::GamepadMoved { gamepad: self.hands.gamepad, axis, value });
    }

    /// Plugs in a gamepad, if it is not plugged in already. Later gamepad input comes from this one. The default is
    /// gamepad 0.
    pub fn connect_gamepad(&mut self, gamepad: usize) {
        self.hands.gamepad = gamepad;
        self.send(Event::GamepadConnected { gamepad });
    }

    /// Unplugs a gamepad.
    pub fn disconnect_gamepad(&mut self, gamepad: usize) {
        self.send(Event::GamepadDisconnected { gamepad });
    }

    /// Moves the pointer to `position`, in the game's coordinates.
    pub fn move_mouse(&mut self, position: Vec2) {
        self.hands.mouse = self.ctx().layout().to_window(position);
        self.send(Event::MouseMoved { position });
    }

    /// Sends raw mouse motion, as for mouse-look. The pointer stays where it is.
    pub fn mouse_motion(&mut self, delta: Vec2) {
        self.send(Event::MouseMotion { delta });
    }

    /// Turns the wheel, in lines.
    pub fn wheel(&mut self, delta: Vec2) {
        self.send(Event::Wheel { delta });
    }

    /// Puts a finger down, moves it or lifts it. `position` is in the game's coordinates.
    pub fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        self.send(Event::Touch { id, phase, position });
    }

    /// Types text, without pressing keys. Control characters type nothing, as on a real keyboard.
    pub fn type_text(&mut self, text: &str) {
        text.chars()
            .filter(|character| !character.is_control())
            .for_each(|character| self.send(Event::Text { character }));
    }

    /// Shows `text` as the unfinished text of an input method (IME). To finish it, compose `""` and type the result.
    pub fn compose(&mut self, text: &str) {
        self.send(Event::Composing { text: text.into() });
    }

    /// Gives a key the label and the meaning of `character`, as another layout does.
    pub fn label_key(&mut self, key: Key, character: char) {
        self.map_key(key, key.typing(character));
        self.send(Event::KeyLabeled { key, character });
    }

    /// Gives a key the meaning of another, as a player who makes Caps Lock an Escape does.
    pub fn map_key(&mut self, key: Key, meaning: Key) {
        self.hands.layout.insert(key, meaning);
    }

    /// The clipboard, to read or to change. Each harness has its own, and never uses the system's.
    pub fn clipboard(&mut self) -> &mut String {
        self.game.answer_requests();
        &mut self.game.clipboard
    }

    /// The pointer's shape, or `None` if it is an image.
    pub fn cursor_shape(&self) -> Option<CursorShape> {
        if let Pointer::Shape(shape) = *self.ctx().window.pointer.borrow() { Some(shape) } else { None }
    }

    /// The caret that the game last gave to [`Window::set_text_input`](crate::Window::set_text_input).
    pub fn text_input(&self) -> Option<Rect> {
        self.ctx().window.text_input.get()
    }

    /// How strongly a gamepad is rumbling, from 0 to 1.
    pub fn rumble_strength(&mut self, gamepad: usize) -> f32 {
        self.game.answer_requests();
        self.game.rumble(gamepad)
    }

    /// While `hold` is true, no [job](crate::Job) finishes, so that a loading screen can be tested. By default, each
    /// job finishes in the frame after it began, however long it takes.
    pub fn hold_jobs(&mut self, hold: bool) {
        self.ctx().jobs.patience.set(if hold { Patience::Ignore } else { Patience::Wait });
    }

    /// Tells the game that a [watched](crate::Context::watch) file was saved with these bytes. The real file is not
    /// changed.
    pub fn change_watched(&mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        self.game.runner.ctx_mut().watchers.pretend(path.as_ref(), bytes.as_ref());
    }

    /// Gives the window a size in pixels, and a scale factor from 0.25 to 16.
    pub fn resize(&mut self, width: u32, height: u32, scale_factor: f32) {
        let [width, height] = [width, height].map(|side| side.clamp(1, Image::MAX_SIDE));
        let scale_factor = if scale_factor.is_nan() { 1.0 } else { scale_factor.clamp(0.25, 16.0) };
        self.send(Event::Resized { pixel_size: uvec2(width, height), scale_factor });
    }
}
