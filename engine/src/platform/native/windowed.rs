//! winit's event loop: starts a session, feeds it, and ends it in order.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::session::{Session, loss};
use super::signals::Signals;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::runner::Start;

pub(crate) fn run_windowed(config: Config, start: Start) -> Result<()> {
    if std::thread::current().name() != Some("main") {
        return Err(Error::misuse(
            "a window can only be opened from the main thread; in a test, use a Harness",
        ));
    }
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    super::display_server::choose_display_server(&mut builder)?;
    #[cfg(target_os = "macos")]
    if config.plan.as_ref().is_some_and(|plan| plan.leaves_focus) {
        winit::platform::macos::EventLoopBuilderExtMacOS::with_activate_ignoring_other_apps(
            &mut builder,
            false,
        );
    }
    let event_loop = builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => Error::misuse("a process can open a window only once"),
        error => Error::NoDisplay { reason: cause(&error) },
    })?;

    let mut handler =
        Handler { config, start: Some(start), session: None, signals: None, outcome: Ok(()), panic: None };
    // winit panics when an X11 window goes from under it, also between our calls.
    let ran = catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut handler))).unwrap_or_else(|panic| {
        handler.caught(panic);
        handler.close();
        Ok(())
    });
    if let Some(panic) = handler.panic {
        resume_unwind(panic);
    }
    // The errors that Xlib has left by now say no more than the outcome does.
    let ran = if loss().is_some() { Ok(()) } else { ran };
    handler
        .outcome
        .and(ran.map_err(|error| Error::graphics(format!("the display was lost: {}", cause(&error)))))
}

/// winit's text for an error of the system names a line of its own source, which is only for the log.
fn cause(error: &EventLoopError) -> String {
    log::debug!("winit: {error}");
    match error {
        EventLoopError::Os(_) => "its server does not answer".into(),
        error => error.to_string(),
    }
}

struct Handler {
    config: Config,
    start: Option<Start>,
    session: Option<Session>,
    signals: Option<Signals>,
    outcome: Result<()>,
    panic: Option<Box<dyn Any + Send>>,
}

impl Handler {
    /// A panic must not unwind through the system's frames, so it is caught, and goes on after the shutdown.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(outcome) => self.outcome = outcome,
            Err(panic) => self.caught(panic),
        }
    }

    fn caught(&mut self, panic: Box<dyn Any + Send>) {
        if !self.session.as_ref().is_some_and(Session::finds_window_gone) {
            self.panic.get_or_insert(panic);
        }
    }

    fn with_session(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Session) -> Result<()>) {
        if self.signals.as_ref().is_some_and(Signals::asked_to_end) {
            // Close now, because Windows sends no further event when the player logs off.
            if let Some(session) = &mut self.session {
                session.end();
            }
            self.close();
        } else if self.goes_on() {
            self.guarded(|this| this.session.as_mut().map_or(Ok(()), work));
        }
        if !self.goes_on() {
            event_loop.exit();
        }
    }

    fn goes_on(&self) -> bool {
        self.outcome.is_ok() && self.panic.is_none() && self.session.as_ref().is_some_and(Session::goes_on)
    }

    fn close(&mut self) {
        if let Some(session) = self.session.take().filter(|_| self.panic.is_none()) {
            let outcome = std::mem::replace(&mut self.outcome, Ok(()));
            self.guarded(|_| session.close(outcome));
        }
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        self.guarded(|this| {
            this.session = Some(Session::open(event_loop, &this.config, start)?);
            this.signals = Some(Signals::listen());
            Ok(())
        });
        if !self.goes_on() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_session(event_loop, |session| session.window_event(&event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(session) = &mut self.session {
            session.device_event(&event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_session(event_loop, |session| {
            session.about_to_wait(event_loop).map(|flow| event_loop.set_control_flow(flow))
        });
    }

    /// Every way out comes here, also macOS's Cmd+Q, after which `run_app` never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close();
        if cfg!(target_os = "macos")
            && let Err(error) = &self.outcome
        {
            warn!("{error}");
        }
    }
}
