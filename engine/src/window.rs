//! The window, as a game sees it.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use glam::{UVec2, uvec2};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use crate::assets::Image;
use crate::error::Result;
use crate::input::Event;

/// What the mouse pointer does over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cursor {
    /// Visible and free.
    #[default]
    Normal,
    /// Invisible and free.
    Hidden,
    /// Visible, and kept inside the window. macOS cannot do this, and leaves it free.
    Confined,
    /// Invisible and held, for mouse-look with [`Input::mouse_motion`](crate::Input::mouse_motion).
    Grabbed,
}

/// An index that no monitor has, which leaves the window on its own.
pub(crate) const OWN_MONITOR: usize = usize::MAX;

/// A change that the platform makes after the frame.
#[derive(Debug)]
pub(crate) enum Request {
    Title(String),
    Size(UVec2),
    Fullscreen(Option<usize>),
    Cursor(Cursor),
}

/// The system's window.
pub(crate) trait Handles: HasWindowHandle + HasDisplayHandle {}

/// The window, from [`Context::window`](crate::Context::window).
///
/// A change is a request, made after the frame, which the system may refuse; an [`Event`] tells what
/// came of it. The `raw-window-handle` traits serve other libraries, and give an error when headless.
pub struct Window {
    pub(crate) pixel_size: UVec2,
    pub(crate) scale_factor: f32,
    pub(crate) fullscreen: bool,
    pub(crate) focused: bool,
    pub(crate) hidden: bool,
    pub(crate) monitors: Vec<String>,
    pub(crate) requests: RefCell<Vec<Request>>,
    handles: Option<Rc<dyn Handles>>,
}

impl Window {
    pub(crate) fn new(handles: Option<Rc<dyn Handles>>, pixel_size: UVec2, scale_factor: f32) -> Self {
        let (fullscreen, hidden, monitors, requests) = Default::default();
        Self { pixel_size, scale_factor, fullscreen, focused: true, hidden, monitors, requests, handles }
    }

    /// Whether `event` says anything that is not so already.
    pub(crate) fn is_news(&self, event: &Event) -> bool {
        match *event {
            Event::Resized { pixel_size, scale_factor } => {
                (pixel_size, scale_factor) != (self.pixel_size, self.scale_factor)
            }
            Event::FullscreenChanged { fullscreen } => fullscreen != self.fullscreen,
            Event::FocusGained | Event::FocusLost => self.focused != (*event == Event::FocusGained),
            Event::Hidden | Event::Shown => self.hidden != (*event == Event::Hidden),
            _ => true,
        }
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        match *event {
            Event::Resized { pixel_size, scale_factor } => {
                (self.pixel_size, self.scale_factor) = (pixel_size, scale_factor)
            }
            Event::FullscreenChanged { fullscreen } => self.fullscreen = fullscreen,
            Event::FocusGained | Event::FocusLost => self.focused = *event == Event::FocusGained,
            Event::Hidden | Event::Shown => self.hidden = *event == Event::Hidden,
            _ => {}
        }
    }

    /// The size in the display's own pixels. To draw, use [`Context::size`](crate::Context::size).
    pub fn pixel_size(&self) -> UVec2 {
        self.pixel_size
    }

    /// The display's pixels per logical pixel.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }

    /// False from [`Event::FocusLost`] until [`Event::FocusGained`].
    pub fn has_focus(&self) -> bool {
        self.focused
    }

    /// Whether the window fills a monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// The names of the monitors at the start, the primary one first. They are not recorded.
    pub fn monitors(&self) -> &[String] {
        &self.monitors
    }

    /// Fills the monitor that the window is on, in its present mode, or is a window again.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        self.requests.borrow_mut().push(Request::Fullscreen(fullscreen.then_some(OWN_MONITOR)));
    }

    /// Fills one of the [`monitors`](Self::monitors); if that one has gone, the one that the window is on.
    pub fn set_fullscreen_on(&self, monitor: usize) {
        self.requests.borrow_mut().push(Request::Fullscreen(Some(monitor)));
    }

    /// Sets the title.
    pub fn set_title(&self, title: impl Into<String>) {
        self.requests.borrow_mut().push(Request::Title(title.into()));
    }

    /// Asks for a size in logical pixels.
    pub fn set_size(&self, width: u32, height: u32) {
        let size = uvec2(width, height).clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE));
        self.requests.borrow_mut().push(Request::Size(size));
    }

    /// Hides or holds the pointer. It is free while the window has no focus.
    pub fn set_cursor(&self, cursor: Cursor) {
        self.requests.borrow_mut().push(Request::Cursor(cursor));
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.handles.as_ref().ok_or(HandleError::NotSupported)?.window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.handles.as_ref().ok_or(HandleError::NotSupported)?.display_handle()
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Window({} at {})", self.pixel_size, self.scale_factor)
    }
}
