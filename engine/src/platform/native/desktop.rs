//! A window on the desktop, as the runner's platform.

use std::rc::Rc;

use glam::UVec2;
use winit::dpi::LogicalSize;

use super::clock::{now, sleep_until};
use super::gl_window::GlWindow;
use crate::assets::Image;
use crate::error::Result;
use crate::gfx::Backbuffer;
use crate::input::Event;
use crate::pacer::{Abilities, Hold, Presents, Report};
use crate::runner::{Platform, Visibility};
use crate::time::Moment;
use crate::window::{Cursor, Request};

pub(super) struct Desktop {
    pub visibility: Visibility,
    /// The window's size changed with no event to say so.
    pub resized: bool,
    size: UVec2,
    cursor: Cursor,
    grab_refused: bool,
    pub gl: Rc<GlWindow>,
}

impl Desktop {
    pub(super) fn new(gl: Rc<GlWindow>) -> Self {
        let (visibility, resized, cursor, grab_refused) = Default::default();
        Self { visibility, resized, size: gl.size(), cursor, grab_refused, gl }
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
        self.grab_refused = self.gl.set_cursor(cursor);
    }

    pub(super) fn retry_grab(&mut self) {
        if self.grab_refused {
            self.apply_cursor();
        }
    }
}

impl Platform for Desktop {
    fn abilities(&self) -> Abilities {
        Abilities {
            presents: Presents::OnSwap,
            long_intervals: !self.gl.is_wayland && !cfg!(target_os = "macos"),
            // On Wayland that would fix the next frame's size before a resize could change it.
            claims_buffer: !self.gl.is_wayland,
        }
    }

    fn now(&self) -> Moment {
        now()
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
        }
    }
}
