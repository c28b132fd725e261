//! Ctrl+C and a closed console come to a handler, and logging off to the window.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use raw_window_handle::RawWindowHandle;
use windows_sys::Win32::Foundation::{BOOL, HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CallWindowProcW, GWLP_WNDPROC, SetWindowLongPtrW, WM_CLOSE, WM_ENDSESSION, WNDPROC,
};

static ASKED_TO_END: AtomicBool = AtomicBool::new(false);
/// A process opens one window.
static WINITS_PROCEDURE: OnceLock<WNDPROC> = OnceLock::new();

pub(super) fn asked_to_end() -> bool {
    ASKED_TO_END.load(Ordering::Relaxed)
}

/// A handler that the game adds later comes first, and can keep the event to itself.
pub(super) fn set_handlers(listen: bool) {
    // SAFETY: the handler is a plain function.
    unsafe { SetConsoleCtrlHandler(Some(on_console_event), listen.into()) };
}

/// Runs on a thread of its own. Returning false passes the event on, in the end to what kills the process.
extern "system" fn on_console_event(event: u32) -> BOOL {
    let is_first = !ASKED_TO_END.swap(true, Ordering::Relaxed);
    if event == CTRL_CLOSE_EVENT {
        // The process ends when this returns, or after 5 s.
        loop {
            std::thread::park();
        }
    }
    is_first.into()
}

/// winit ignores `WM_ENDSESSION`, and the process may be ended as soon as that has been answered.
pub(crate) fn hear_of_logging_off(window: RawWindowHandle) {
    let RawWindowHandle::Win32(window) = window else { return };
    // SAFETY: the window is this thread's, so no message comes before the procedure is stored. The call
    // returns the procedure that it replaces, or 0, which is `None`.
    WINITS_PROCEDURE.get_or_init(|| unsafe {
        let ours: WNDPROC = Some(on_message);
        let replaced = SetWindowLongPtrW(
            window.hwnd.get(),
            GWLP_WNDPROC,
            std::mem::transmute::<WNDPROC, isize>(ours) as _,
        );
        std::mem::transmute::<isize, WNDPROC>(replaced as _)
    });
}

extern "system" fn on_message(window: HWND, mut message: u32, is_ending: WPARAM, detail: LPARAM) -> LRESULT {
    if message == WM_ENDSESSION && is_ending != 0 {
        ASKED_TO_END.store(true, Ordering::Relaxed);
        // Any event that winit passes on at once will do: its handler then ends the game before returning.
        message = WM_CLOSE;
    }
    // SAFETY: this is the procedure that the window had.
    unsafe { CallWindowProcW(WINITS_PROCEDURE.get().copied().flatten(), window, message, is_ending, detail) }
}
