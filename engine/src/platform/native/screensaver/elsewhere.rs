//! Windows has a flag for each thread, and macOS a program for the purpose.

use crate::platform::native::gl_window::GlWindow;

#[derive(Default)]
pub(crate) struct Screensaver {
    #[cfg(not(windows))]
    caffeinate: Option<std::process::Child>,
}

impl Screensaver {
    /// # Safety
    /// Nothing is asked here; on Linux the window must outlive the result.
    pub(crate) unsafe fn new(_: &GlWindow) -> Self {
        Self::default()
    }

    #[cfg(windows)]
    pub(crate) fn keep_off(&mut self, off: bool) {
        use windows_sys::Win32::System::Power::{
            ES_CONTINUOUS, ES_DISPLAY_REQUIRED, SetThreadExecutionState,
        };
        // SAFETY: it takes no pointer.
        unsafe { SetThreadExecutionState(ES_CONTINUOUS | if off { ES_DISPLAY_REQUIRED } else { 0 }) };
    }

    #[cfg(not(windows))]
    pub(crate) fn keep_off(&mut self, off: bool) {
        if let Some(mut running) = self.caffeinate.take() {
            running.kill().and_then(|()| running.wait()).ok();
        }
        // It ends with this process, also after a crash.
        let start = || {
            std::process::Command::new("/usr/bin/caffeinate")
                .args(["-d", "-w", &std::process::id().to_string()])
                .spawn()
                .ok()
        };
        self.caffeinate = off.then(start).flatten();
    }

    pub(crate) fn poll(&self) {}
}

impl Drop for Screensaver {
    fn drop(&mut self) {
        self.keep_off(false);
    }
}
