//! The window, as a game sees it.

mod cursor;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use glam::{UVec2, uvec2};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

pub(crate) use cursor::Pointer;
pub use cursor::{Cursor, CursorShape};

use crate::assets::Image;
use crate::error::{Error, Result};
use crate::gfx::Rect;
use crate::input::Event;

/// An index that no monitor has. It stands for the monitor that the window is on.
pub(crate) const OWN_MONITOR: usize = usize::MAX;

/// Browsers ignore a larger cursor.
const LARGEST_CURSOR: u32 = 128;

/// A change that the platform makes after the frame.
#[derive(Debug)]
pub(crate) enum Request {
    Title(String),
    Size(UVec2),
    Fullscreen(Option<usize>),
    Cursor(Cursor),
    Pointer(Pointer),
    TextInput(Option<Rect>),
    Copy(String),
    Paste,
    /// Whether to keep the screensaver off.
    KeepAwake(bool),
    /// Whether frames are being paced, and so need a refresh clock.
    #[allow(dead_code, reason = "a browser keeps its own")]
    WatchDisplay(bool),
    Rumble {
        gamepad: usize,
        strength: f32,
        seconds: f32,
    },
}

/// The system's window.
pub(crate) trait Handles: HasWindowHandle + HasDisplayHandle {}

/// The window, from [`Context::window`](crate::Context::window).
///
/// Each `set_` method makes a request, which the engine passes to the system after the frame. The system may refuse it.
/// If the size or the fullscreen state does change, the game gets an [`Event`].
///
/// It has the `raw-window-handle` traits for other libraries. They return an error in a headless run.
pub struct Window {
    pub(crate) pixel_size: UVec2,
    pub(crate) scale_factor: f32,
    /// In logical pixels.
    pub(crate) min_size: UVec2,
    pub(crate) fullscreen: bool,
    pub(crate) focused: bool,
    pub(crate) hidden: bool,
    pub(crate) monitors: Vec<String>,
    pub(crate) requests: RefCell<Vec<Request>>,
    /// These four are what the game last asked for, so that it can set them in every frame.
    pub(crate) pointer: RefCell<Pointer>,
    pub(crate) cursor: Cell<Cursor>,
    pub(crate) title: RefCell<String>,
    pub(crate) text_input: Cell<Option<Rect>>,
    handles: Option<Rc<dyn Handles>>,
}

impl Window {
    pub(crate) fn new(handles: Option<Rc<dyn Handles>>, pixel_size: UVec2, scale_factor: f32) -> Self {
        let (fullscreen, hidden, monitors, requests, cursor, title, text_input) = Default::default();
        let pointer = RefCell::new(Pointer::Shape(CursorShape::Arrow));
        Self {
            pixel_size,
            scale_factor,
            min_size: UVec2::ONE,
            fullscreen,
            focused: true,
            hidden,
            monitors,
            requests,
            pointer,
            cursor,
            title,
            text_input,
            handles,
        }
    }

    pub(crate) fn request(&self, request: Request) {
        self.requests.borrow_mut().push(request);
    }

    pub(crate) fn logical_size(&self) -> UVec2 {
        (self.pixel_size.as_vec2() / self.scale_factor).round().as_uvec2().max(UVec2::ONE)
    }

    pub(crate) fn is_about_it(event: &Event) -> bool {
        use Event::{CloseRequested, FocusGained, FocusLost, FullscreenChanged, Hidden, Resized, Shown};
        matches!(
            event,
            Resized { .. }
                | FullscreenChanged { .. }
                | FocusGained
                | FocusLost
                | Hidden
                | Shown
                | CloseRequested
        )
    }

    /// False if `event` only repeats the window's current state.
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
                self.pixel_size = pixel_size;
                self.scale_factor = scale_factor;
            }
            Event::FullscreenChanged { fullscreen } => self.fullscreen = fullscreen,
            Event::FocusGained | Event::FocusLost => self.focused = *event == Event::FocusGained,
            Event::Hidden | Event::Shown => self.hidden = *event == Event::Hidden,
            _ => {}
        }
    }

    /// The window's size in the display's physical pixels. To draw, use [`Context::size`](crate::Context::size).
    pub fn pixel_size(&self) -> UVec2 {
        self.pixel_size
    }

    /// How many physical pixels make one logical pixel, such as 2 on a high-DPI display.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }

    /// Whether the window has the keyboard's focus. It is false from [`Event::FocusLost`] until [`Event::FocusGained`].
    pub fn has_focus(&self) -> bool {
        self.focused
    }

    /// Whether the window fills a monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// The names of the monitors that were connected when the game started, the primary one first. They are not
    /// recorded, so a replay may see other names.
    pub fn monitors(&self) -> &[String] {
        &self.monitors
    }

    /// Enters or leaves fullscreen, on the monitor that the window is on. The monitor's resolution does not change.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        self.request(Request::Fullscreen(fullscreen.then_some(OWN_MONITOR)));
    }

    /// Enters fullscreen on the monitor with this index in [`monitors`](Self::monitors). If there is no such monitor, it
    /// uses the one that the window is on.
    pub fn set_fullscreen_on(&self, monitor: usize) {
        self.request(Request::Fullscreen(Some(monitor)));
    }

    /// Sets the title.
    pub fn set_title(&self, title: impl Into<String>) {
        self.title.replace(title.into());
        self.request(Request::Title(self.title.borrow().clone()));
    }

    /// Asks for a size in logical pixels. A side below the [minimum](crate::Config::min_size) is raised to it.
    pub fn set_size(&self, width: u32, height: u32) {
        let size = uvec2(width, height).clamp(self.min_size, UVec2::splat(Image::MAX_SIDE));
        self.request(Request::Size(size));
    }

    /// Hides the mouse pointer, or keeps it in the window. Defaults to [`Cursor::Normal`]. The pointer is always free
    /// while the window has no focus.
    pub fn set_cursor(&self, cursor: Cursor) {
        self.cursor.set(cursor);
        self.request(Request::Cursor(cursor));
    }

    /// Gives the pointer one of the system's shapes. Defaults to [`CursorShape::Arrow`].
    pub fn set_cursor_shape(&self, shape: CursorShape) {
        self.set_pointer(Pointer::Shape(shape));
    }

    /// Shows an image as the pointer. Its pixel (`x`, `y`) is the hotspot: the one that clicks. Unlike a sprite, it never
    /// lags behind the mouse.
    ///
    /// # Errors
    /// If the image is over 128 pixels a side, or that pixel is not in it.
    pub fn set_cursor_image(&self, image: &Image, x: u32, y: u32) -> Result<()> {
        let size = uvec2(image.width(), image.height());
        if size.max_element() > LARGEST_CURSOR {
            return Err(Error::invalid(
                "a cursor's size",
                format_args!("{size}"),
                format!("at most {LARGEST_CURSOR} a side"),
            ));
        }
        image
            .pixel(x, y)
            .ok_or_else(|| Error::invalid("a cursor's point", (x, y), format!("within {size}")))?;
        self.set_pointer(Pointer::Image(image.clone(), uvec2(x, y)));
        Ok(())
    }

    fn set_pointer(&self, pointer: Pointer) {
        if *self.pointer.borrow() != pointer {
            self.pointer.replace(pointer.clone());
            self.request(Request::Pointer(pointer));
        }
    }

    /// Turns input methods on, as players need to type Chinese or Japanese. While a text field is in use, pass the
    /// rectangle of its caret in [UI coordinates](crate::Context::to_ui), and the input method's choices appear beside it.
    /// Defaults to `None`, which sends keys straight to the game.
    pub fn set_text_input(&self, caret: Option<Rect>) {
        if self.text_input.replace(caret) != caret {
            self.request(Request::TextInput(caret));
        }
    }

    /// Puts text on the clipboard.
    pub fn copy(&self, text: impl Into<String>) {
        self.request(Request::Copy(text.into()));
    }

    /// Asks for the clipboard's text, which comes as an [`Event::Pasted`] in a later frame.
    pub fn paste(&self) {
        self.request(Request::Paste);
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
