//! Hides the pointer, and holds it in the window.

use winit::error::ExternalError;
use winit::window::{CursorGrabMode, Window};

use crate::window::Cursor;

/// Returns whether to try again: on X11 the window manager may still hold the pointer after a click.
pub(super) fn apply(window: &Window, cursor: Cursor) -> bool {
    let grab = |mode| window.set_cursor_grab(mode);
    // X11 can only confine, and macOS only lock.
    let grabbed = match cursor {
        Cursor::Normal | Cursor::Hidden => grab(CursorGrabMode::None),
        Cursor::Confined => grab(CursorGrabMode::Confined).inspect_err(|_| _ = grab(CursorGrabMode::None)),
        // On Windows winit locks the pointer wherever it is, even outside. It confines a hidden one to the centre.
        Cursor::Grabbed if cfg!(windows) => grab(CursorGrabMode::Confined),
        Cursor::Grabbed => grab(CursorGrabMode::Locked).or_else(|_| grab(CursorGrabMode::Confined)),
    };
    window.set_cursor_visible(matches!(cursor, Cursor::Normal | Cursor::Confined));
    let Err(error) = grabbed else { return false };
    log::info!("cannot make the cursor {cursor:?}: {error}");
    matches!(error, ExternalError::Os(_))
}

/// Frees the pointer of a window that held it and has lost the focus. On Windows, winit does so only for an active one.
pub(super) fn release() {
    #[cfg(windows)]
    // SAFETY: a null rectangle is how the call is told to free the pointer.
    unsafe {
        windows_sys::Win32::UI::WindowsAndMessaging::ClipCursor(std::ptr::null());
    }
}
