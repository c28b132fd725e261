//! GL's errors in a debug build: each distinct one is told once, with the place of the raw GL that made it.

use std::cell::RefCell;
use std::panic::Location;
use std::sync::{Arc, Mutex};

use glow::HasContext;

/// GL has a flag for each of this many kinds of error. A lost context may give errors for ever.
const MAX_FLAGS: usize = 8;
/// A message can hold a number that changes in every frame.
const MAX_TOLD: usize = 32;

#[derive(Default)]
pub(crate) struct GlErrors {
    /// The driver's own words since the last check, if it has `KHR_debug`.
    explanations: Arc<Mutex<Vec<String>>>,
    told: RefCell<Vec<String>>,
    /// The lines of the red bar.
    shown: RefCell<Vec<String>>,
}

impl GlErrors {
    pub(super) fn new(gl: &mut glow::Context) -> Self {
        let errors = Self::default();
        if !(cfg!(debug_assertions) && gl.supports_debug()) {
            return errors;
        }
        let explanations = Arc::clone(&errors.explanations);
        let listen = move |source, kind, _id, _severity, message: &str| {
            if (source, kind) != (glow::DEBUG_SOURCE_API, glow::DEBUG_TYPE_ERROR) {
                log::debug!("GL: {message}");
            } else if let Ok(mut known) = explanations.lock()
                && known.len() < MAX_TOLD
                && !known.iter().any(|known| known == message)
            {
                known.push(message.into());
            }
        };
        // SAFETY: current, and the callback lives as long as `gl`.
        unsafe {
            gl.enable(glow::DEBUG_OUTPUT);
            // Or a message could come after its closure has been checked.
            gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            gl.debug_message_callback(listen);
        }
        // ANGLE offers `KHR_debug` on OpenGL ES 3.0, but refuses the name by which glow sets the callback.
        errors.take(gl);
        errors
    }

    /// Clears GL's error flags, and gives them with the driver's explanations.
    pub(super) fn take(&self, gl: &glow::Context) -> (Vec<u32>, Vec<String>) {
        // SAFETY: current.
        let flags =
            (0..MAX_FLAGS).map(|_| unsafe { gl.get_error() }).take_while(|&flag| flag != glow::NO_ERROR);
        let flags = flags.collect();
        (flags, self.explanations.lock().map(|mut known| std::mem::take(&mut *known)).unwrap_or_default())
    }

    /// Tells of the errors since the last check. They are those of the `closure` at that place, or else the engine's.
    /// An error that the game has taken with `get_error` is its own to handle.
    pub(crate) fn check(&self, gl: &glow::Context, closure: Option<&Location>) {
        if !cfg!(debug_assertions) {
            return;
        }
        let (flags, mut messages) = self.take(gl);
        if flags.is_empty() {
            return;
        } else if messages.is_empty() {
            messages.extend(flags.into_iter().map(describe));
        }
        let place =
            closure.map_or("in the engine's own calls".into(), |at| format!("in the `gl` closure at {at}"));
        let (mut told, mut shown) = (self.told.borrow_mut(), self.shown.borrow_mut());
        for error in messages.iter().map(|message| format!("OpenGL error {place}: {}", message.trim_end())) {
            if told.len() < MAX_TOLD && !told.contains(&error) {
                match crate::warn::has_logger() {
                    true => log::error!("{error}"),
                    false => crate::warn::say(format_args!("error: {error}")),
                }
                told.push(error.clone());
            }
            if shown.len() < MAX_TOLD && !shown.contains(&error) {
                shown.push(error);
            }
        }
    }

    /// Whether the driver has explained an error since the last check. Unlike a check, asking does not wait for it.
    pub(crate) fn are_waiting(&self) -> bool {
        cfg!(debug_assertions) && self.explanations.lock().is_ok_and(|known| !known.is_empty())
    }

    /// For the red bar.
    pub(crate) fn shown(&self) -> Option<String> {
        let shown = self.shown.borrow();
        (!shown.is_empty()).then(|| shown.join("\n"))
    }

    /// A saved file may have fixed them. One that happens again is shown again.
    pub(super) fn hide(&self) {
        self.shown.borrow_mut().clear();
    }
}

fn describe(flag: u32) -> String {
    match flag {
        glow::INVALID_ENUM => "GL_INVALID_ENUM: a call was given a constant that it does not take".into(),
        glow::INVALID_VALUE => "GL_INVALID_VALUE: a number is out of range, or names no object".into(),
        glow::INVALID_OPERATION => {
            "GL_INVALID_OPERATION: a call does not fit the state; is a program, vertex array or buffer not bound?".into()
        }
        glow::INVALID_FRAMEBUFFER_OPERATION => "GL_INVALID_FRAMEBUFFER_OPERATION: the framebuffer is incomplete".into(),
        glow::OUT_OF_MEMORY => "GL_OUT_OF_MEMORY".into(),
        other => format!("{other:#x}"),
    }
}
