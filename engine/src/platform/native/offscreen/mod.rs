//! A GL context with no window, which any thread can make.

#[cfg(target_os = "macos")]
mod cgl;
#[cfg(not(any(windows, target_os = "macos")))]
mod egl;
#[cfg(windows)]
mod wgl;

#[cfg(target_os = "macos")]
pub(crate) use self::cgl::Offscreen;
#[cfg(not(any(windows, target_os = "macos")))]
pub(crate) use self::egl::Offscreen;
#[cfg(windows)]
pub(crate) use self::wgl::Offscreen;
