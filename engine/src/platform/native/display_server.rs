//! Linux's choice of Wayland or X11, whose libraries are loaded at run time.

use std::env::var_os;
use std::path::Path;

use winit::event_loop::EventLoopBuilder;
use winit::platform::wayland::EventLoopBuilderExtWayland;
use winit::platform::x11::EventLoopBuilderExtX11;

use crate::error::{Error, Result};

const X11_LIBRARIES: &[(&str, &str)] = &[
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];
const WAYLAND_LIBRARIES: &[(&str, &str)] = &[
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libwayland-egl.so.1", "libwayland-egl1"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
];

/// Picks Wayland or X11, and checks for the libraries without which winit would panic.
pub(super) fn choose_display_server(builder: &mut EventLoopBuilder<()>) -> Result<()> {
    let is_set = |name: &str| var_os(name).is_some_and(|value| !value.is_empty());
    let socket = Path::new(&var_os("XDG_RUNTIME_DIR").unwrap_or_default())
        .join(var_os("WAYLAND_DISPLAY").unwrap_or_default());
    // A Wayland variable left over from another session must not hide a working X11.
    let wayland =
        is_set("WAYLAND_SOCKET") || (is_set("WAYLAND_DISPLAY") && (socket.exists() || !is_set("DISPLAY")));
    let libraries = if wayland {
        builder.with_wayland();
        WAYLAND_LIBRARIES
    } else if is_set("DISPLAY") {
        builder.with_x11();
        X11_LIBRARIES
    } else {
        return Err(Error::NoDisplay { reason: "neither WAYLAND_DISPLAY nor DISPLAY is set".into() });
    };
    libraries.iter().try_for_each(|&(library, package)| {
        // SAFETY: these are the system's own libraries, which winit loads next. They stay loaded for it.
        let loaded = unsafe { libloading::Library::new(library) };
        loaded.map(std::mem::forget).map_err(|_| Error::MissingLibrary { library, package })
    })
}
