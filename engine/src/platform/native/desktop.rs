//! A window on the desktop, as the runner's platform.

use std::rc::Rc;

use glam::UVec2;
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorIcon, CustomCursor};

use super::clock::{cpu_time, now, sleep_until};
use super::gamepads::Gamepads;
use super::gl_window::GlWindow;
use super::grab;
use super::screensaver::Screensaver;
use crate::assets::Image;
use crate::error::Result;
use crate::gfx::{Backbuffer, Rect};
use crate::input::Event;
use crate::pacer::{Abilities, Hold, Report};
use crate::runner::{Platform, Visibility};
use crate::system::Clipboard;
use crate::time::{Moment, Span};
use crate::window::{Cursor, Pointer, Request};

pub(super) struct Desktop {
    pub visibility: Visibility,
    /// The window's size changed with no event to say so.
    pub resized: bool,
    size: UVec2,
    cursor: Cursor,
    holds_pointer: bool,
    grab_refused: bool,
    /// Waits for the event loop, which alone can make a cursor.
    pointer: Option<Pointer>,
    takes_text: bool,
    pub gamepads: Gamepads,
    // These two come before `gl`, whose display they use.
    pub clipboard: Clipboard,
    pub screensaver: Screensaver,
    pub gl: Rc<GlWindow>,
}

impl Desktop {
    pub(super) fn new(gl: Rc<GlWindow>, clipboard: Clipboard) -> Self {
        let (visibility, resized, cursor, grab_refused, pointer, takes_text) = Default::default();
        // SAFETY: both are dropped before `gl`, by the order of the fields.
        let screensaver = unsafe { Screensaver::new(&gl) };
        let (size, gamepads) = (gl.size(), Gamepads::new());
        Self {
            visibility,
            resized,
            size,
            cursor,
            holds_pointer: false,
            grab_refused,
            pointer,
            takes_text,
            gamepads,
            clipboard,
            screensaver,
            gl,
        }
    }

    /// Whether the X server holds the pointer for this window.
    pub(super) fn has_x11_grab(&self) -> bool {
        self.holds_pointer && self.gl.is_x11()
    }

    pub(super) fn apply_pointer(&mut self, event_loop: &ActiveEventLoop) {
        match self.pointer.take() {
            Some(Pointer::Shape(shape)) => {
                self.gl.window.set_cursor(shape.css_name().parse::<CursorIcon>().unwrap_or_default())
            }
            Some(Pointer::Image(image, point)) => {
                let [width, height, x, y] =
                    [image.width(), image.height(), point.x, point.y].map(|n| n as u16);
                if let Ok(source) = CustomCursor::from_rgba(image.pixels(), width, height, x, y) {
                    self.gl.window.set_cursor(event_loop.create_custom_cursor(source));
                }
            }
            None => {}
        }
    }

    pub(super) fn pixel_size(&self) -> UVec2 {
        self.size.clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE))
    }

    /// Follows the window's size, and returns the event for the game.
    pub(super) fn resize(&mut self) -> Option<Event> {
        (self.size, self.resized) = (self.gl.size(), false);
        self.visibility.has_no_size = self.size.min_element() == 0;
        (!self.visibility.has_no_size).then(|| {
            self.gl.resize_surface(self.size);
            Event::Resized {
                pixel_size: self.pixel_size(),
                scale_factor: self.gl.window.scale_factor() as f32,
            }
        })
    }

    /// The pointer is free while the window has no focus.
    pub(super) fn apply_cursor(&mut self) {
        let cursor = if self.visibility.focused() == Some(false) { Cursor::Normal } else { self.cursor };
        let was_held = self.holds_pointer;
        self.grab_refused = grab::apply(&self.gl.window, cursor);
        self.holds_pointer = matches!(cursor, Cursor::Confined | Cursor::Grabbed) && !self.grab_refused;
        if was_held && !self.holds_pointer {
            grab::release();
        }
    }

    /// Windows holds the pointer in a rectangle of the screen, which does not follow a window that moves or grows.
    pub(super) fn renew_grab(&mut self) {
        if cfg!(windows) && self.holds_pointer {
            self.apply_cursor();
        }
    }

    pub(super) fn retry_grab(&mut self) {
        if self.grab_refused {
            self.apply_cursor();
        }
    }
}

impl Platform for Desktop {
    fn abilities(&self) -> Abilities {
        self.gl.abilities
    }

    fn now(&self) -> Moment {
        now()
    }

    fn cpu_time(&self) -> Span {
        cpu_time()
    }

    fn backbuffer(&self) -> Option<Backbuffer> {
        (!self.visibility.is_hidden())
            .then(|| Backbuffer { size: self.pixel_size(), has_alpha: self.gl.has_alpha })
    }

    fn hold(&mut self, Hold { until, spin }: Hold) {
        sleep_until(until - spin);
        while now() < until {
            std::hint::spin_loop();
        }
    }

    fn present(&mut self, swap: u64, interval: u32) -> Result<()> {
        // A replay draws what was recorded, also while nobody can see it.
        if self.visibility.is_hidden() { Ok(()) } else { self.gl.swap(swap, interval) }
    }

    fn next_report(&mut self) -> Option<Report> {
        self.gl.timing.borrow_mut().next_report()
    }

    fn grant(&mut self, request: Request) {
        match request {
            Request::Title(title) => self.gl.window.set_title(&title.replace('\0', "")),
            Request::Fullscreen(monitor) => self.gl.set_fullscreen(monitor),
            // Wayland grants it at once.
            Request::Size(size) => {
                self.resized |= self.gl.window.request_inner_size(LogicalSize::new(size.x, size.y)).is_some();
            }
            Request::Cursor(cursor) if cursor != self.cursor => {
                self.cursor = cursor;
                self.apply_cursor();
            }
            Request::Cursor(_) => {}
            Request::Pointer(pointer) => self.pointer = Some(pointer),
            Request::TextInput(caret) => {
                if std::mem::replace(&mut self.takes_text, caret.is_some()) != caret.is_some() {
                    self.gl.window.set_ime_allowed(self.takes_text);
                }
                if let Some(Rect { x, y, w, h }) = caret {
                    // X11 takes only the point under which the candidates go.
                    let y = if self.gl.is_x11() { y + h } else { y };
                    self.gl.window.set_ime_cursor_area(LogicalPosition::new(x, y), LogicalSize::new(w, h));
                }
            }
            Request::Copy(text) => self.clipboard.copy(text),
            Request::Paste => self.clipboard.paste(),
            Request::WatchDisplay(is_moving) => {
                self.gl.timing.borrow_mut().watch(is_moving);
                self.gamepads.set_paused(!is_moving);
            }
            Request::KeepAwake(awake) => self.screensaver.keep_off(awake),
            Request::Rumble { gamepad, strength, seconds } => {
                self.gamepads.rumble(gamepad, strength, seconds)
            }
        }
    }
}
