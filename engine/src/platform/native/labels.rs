//! What is printed on the player's keys. winit tells that only of a key that is pressed.

use raw_window_handle::RawDisplayHandle;
use winit::platform::scancode::PhysicalKeyExtScancode;

use crate::input::Event;
use crate::platform::input::KEYS;

/// # Safety
/// The display must be alive.
pub(super) unsafe fn labels(display: RawDisplayHandle) -> Vec<Event> {
    // SAFETY: the caller's promise.
    let Some(layout) = (unsafe { layout(display) }) else { return Vec::new() };
    let label = |&(code, key): &(winit::keyboard::KeyCode, _)| {
        let character = layout(code.to_scancode()?)
            .filter(|character| !character.is_control() && !character.is_whitespace())?;
        Some(Event::KeyLabeled { key, character: character.to_lowercase().next()? })
    };
    KEYS.iter().filter(|(_, key)| key.follows_layout()).filter_map(label).collect()
}

#[cfg(target_os = "linux")]
use super::xkb::layout;

#[cfg(windows)]
unsafe fn layout(_: RawDisplayHandle) -> Option<fn(u32) -> Option<char>> {
    use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
        MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW,
    };
    Some(|scancode| {
        // SAFETY: it takes any numbers.
        let code = unsafe { MapVirtualKeyW(MapVirtualKeyW(scancode, MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
        // The top bits mark a dead key.
        char::from_u32(code & 0xffff)
    })
}

#[cfg(not(any(target_os = "linux", windows)))]
unsafe fn layout(_: RawDisplayHandle) -> Option<fn(u32) -> Option<char>> {
    None
}
