//! The keyboard's layout on X11 and Wayland.

use std::fs::File;
use std::os::unix::fs::FileExt;

use raw_window_handle::RawDisplayHandle;
use wayland_backend::client::Backend;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, WlSeat};
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum};
use x11_dl::xlib;
use xkbcommon_dl::{xkb_context_flags, xkb_keymap_compile_flags, xkb_keymap_format, xkbcommon_option};

/// XKB's key codes are the kernel's and this.
const FIRST_KEY_CODE: u32 = 8;
const CORE_KEYBOARD: u32 = 0x100;

/// What the key with a scancode types.
///
/// # Safety
/// The display must be alive.
pub(super) unsafe fn layout(display: RawDisplayHandle) -> Option<impl Fn(u32) -> Option<char>> {
    let xkb = xkbcommon_option()?;
    // SAFETY: it takes any number.
    let character = |symbol: u32| char::from_u32(unsafe { (xkb.xkb_keysym_to_utf32)(symbol) });
    let symbols: Vec<u32> = match display {
        // SAFETY: the caller's promise.
        RawDisplayHandle::Xlib(handle) => unsafe { x11_symbols(handle.display?.as_ptr().cast()) }?,
        // SAFETY: as above.
        RawDisplayHandle::Wayland(handle) => keymap_symbols(&wayland_keymap(unsafe {
            Backend::from_foreign_display(handle.display.as_ptr().cast())
        })?)?,
        _ => return None,
    };
    Some(move |scancode: u32| character(*symbols.get((scancode + FIRST_KEY_CODE) as usize)?))
}

unsafe fn x11_symbols(display: *mut xlib::Display) -> Option<Vec<u32>> {
    let xlib = xlib::Xlib::open().ok()?;
    // SAFETY: the display is alive, the state holds only numbers, and an unknown code gives no symbol.
    unsafe {
        let mut state: xlib::XkbStateRec = std::mem::zeroed();
        (xlib.XkbGetState)(display, CORE_KEYBOARD, &mut state);
        Some(
            (0..=u8::MAX)
                .map(|code| (xlib.XkbKeycodeToKeysym)(display, code, state.group.into(), 0) as u32)
                .collect(),
        )
    }
}

/// Of the keymap's first layout.
fn keymap_symbols(text: &[u8]) -> Option<Vec<u32>> {
    let (xkb, text) = (xkbcommon_option()?, std::ffi::CStr::from_bytes_until_nul(text).ok()?);
    let (format, flags) =
        (xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1, xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS);
    // SAFETY: each object is checked before its use and freed once, and a count above 0 means a symbol.
    unsafe {
        let context = Some((xkb.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_FLAGS))
            .filter(|made| !made.is_null())?;
        let keymap = (xkb.xkb_keymap_new_from_string)(context, text.as_ptr(), format, flags);
        let symbol = |code: u32| {
            let mut symbols = std::ptr::null();
            if (xkb.xkb_keymap_key_get_syms_by_level)(keymap, code, 0, 0, &mut symbols) > 0 {
                *symbols
            } else {
                0
            }
        };
        let symbols = (!keymap.is_null()).then(|| (0..=u8::MAX.into()).map(symbol).collect());
        (xkb.xkb_keymap_unref)(keymap);
        (xkb.xkb_context_unref)(context);
        symbols
    }
}

#[derive(Default)]
struct Seat {
    has_keyboard: bool,
    keymap: Option<Vec<u8>>,
}

fn wayland_keymap(backend: Backend) -> Option<Vec<u8>> {
    let (globals, mut queue) = registry_queue_init(&Connection::from_backend(backend)).ok()?;
    let (seat, mut heard): (WlSeat, _) = (globals.bind(&queue.handle(), 5..=5, ()).ok()?, Seat::default());
    queue.roundtrip(&mut heard).ok()?;
    let keyboard = heard.has_keyboard.then(|| seat.get_keyboard(&queue.handle(), ()));
    queue.roundtrip(&mut heard).ok()?;
    keyboard.iter().for_each(WlKeyboard::release);
    seat.release();
    heard.keymap
}

impl Dispatch<WlSeat, ()> for Seat {
    fn event(
        heard: &mut Self,
        _: &WlSeat,
        event: wl_seat::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event {
            heard.has_keyboard = has.contains(wl_seat::Capability::Keyboard);
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Seat {
    fn event(
        heard: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            let mut text = vec![0; size as usize];
            heard.keymap = File::from(fd).read_exact_at(&mut text, 0).ok().map(|()| text);
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Seat {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
