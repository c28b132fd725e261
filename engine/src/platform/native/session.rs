//! Drives a runner from winit's events: what goes into its inbox, and when it gets a frame.

use std::hash::{BuildHasher, RandomState};

use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents};

use super::clock::{instant, now, sleep_until};
use super::desktop::Desktop;
use super::gl_window::{GlWindow, can_open_fullscreen};
use super::labels::labels;
use super::translate::Translator;
#[cfg(target_os = "linux")]
pub(super) use super::x11::loss;
use crate::config::Config;
use crate::error::Result;
use crate::input::Event;
use crate::platform::input::pasted;
use crate::runner::{Equipment, Platform, Restartable, Runner, Start};
use crate::saves::{Store, folder_of};
use crate::system::Clipboard;
use crate::time::{Moment, Span};
use crate::window::Window;

/// A wait up to this long is a plain sleep. That is more exact than the event loop's wait, and no mouse move ends it.
const LONGEST_SLEEP: Span = Span::millis(35);
/// A longer wait is left to the event loop, until this long before its end.
const EVENT_LOOP_SLACK: Span = Span::millis(2);
/// How often to ask for what no event announces: a new refresh rate, or being minimised on X11.
const POLL: Span = Span::millis(250);
/// How often a hidden window looks for the frame callback that shows it again, which wakes nothing.
const STARVED_POLL: Span = Span::millis(50);
/// A window that is being minimised has gone within this long of its last change of focus.
const FOCUS_SETTLES: Span = Span::secs(1);

pub(super) struct Session {
    /// First, so that the game is dropped while the engine still stands.
    app: Restartable,
    runner: Runner,
    translator: Translator,
    focus_changed_at: Moment,
    poll_at: Moment,
    desktop: Desktop,
}

impl Session {
    pub(super) fn open(event_loop: &ActiveEventLoop, config: &Config, start: Start) -> Result<Self> {
        let (gl, device) = GlWindow::open(event_loop, config)?;
        let desktop = Desktop::new(gl.clone(), Clipboard::new(event_loop.owned_display_handle()));
        if gl.is_x11() {
            // The wheel needs them without the focus too: see `Translator`.
            event_loop.listen_device_events(DeviceEvents::Always);
        }
        let mut window = Window::new(Some(gl.clone()), desktop.pixel_size(), gl.window.scale_factor() as f32);
        window.fullscreen = gl.window.fullscreen().is_some();
        if let Some(monitor) = config.fullscreen.filter(|_| !can_open_fullscreen(config, gl.is_wayland)) {
            window.set_fullscreen_on(monitor);
        }
        window.monitors = gl.monitors().iter().map(|monitor| monitor.name().unwrap_or_default()).collect();
        let saves = Store::folder(folder_of(&config.id));
        let equipment = Equipment {
            device,
            window,
            saves,
            seed: RandomState::new().hash_one(()),
            refresh_rate: gl.refresh_rate(),
            stopwatch: now,
        };
        let mut app = Restartable::new(start);
        let mut runner = Runner::open(config, desktop.abilities(), equipment, &mut app)?;
        gl.show();
        // SAFETY: the window keeps its display alive.
        runner.inbox().extend(unsafe { labels(gl.display) });
        Ok(Self {
            app,
            runner,
            translator: Translator::default(),
            focus_changed_at: Moment::ORIGIN,
            poll_at: now() + POLL,
            desktop,
        })
    }

    pub(super) fn goes_on(&self) -> bool {
        self.runner.is_running() && loss().is_none()
    }

    /// Whether the X11 window or its server has gone. This waits for an answer from the server.
    pub(super) fn finds_window_gone(&self) -> bool {
        self.desktop.gl.is_x11() && {
            self.desktop.gl.is_minimized();
            loss().is_some()
        }
    }

    pub(super) fn end(&mut self) {
        self.runner.close();
    }

    pub(super) fn close(mut self, mut outcome: Result<()>) -> Result<()> {
        if let Some(loss) = self.finds_window_gone().then(loss).flatten() {
            self.end();
            // Any later error is only a result of the loss. The window is leaked, because a driver may crash if it
            // frees what has gone.
            outcome = loss;
            std::mem::forget(self.desktop.gl.clone());
        } else {
            // `exit`, jobs and saves may take seconds, in which the window would look frozen.
            self.desktop.gl.hide();
        }
        self.runner.stop(&mut self.app, now(), outcome)
    }

    pub(super) fn window_event(&mut self, event: &WindowEvent) -> Result<()> {
        match *event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested => self.runner.inbox().push(Event::CloseRequested),
            WindowEvent::Destroyed => self.runner.close(),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.resized(),
            WindowEvent::Moved(_) => self.runner.moved(|| self.desktop.gl.position()),
            WindowEvent::Occluded(occluded) => self.desktop.visibility.occluded = occluded,
            WindowEvent::Focused(focused) => {
                self.runner.inbox().extend(self.desktop.visibility.set_focus(focused));
                self.focus_changed_at = now();
                self.poll_at = now();
                self.desktop.apply_cursor();
            }
            _ => {}
        }
        if matches!(event, WindowEvent::Resized(_) | WindowEvent::Moved(_)) {
            self.desktop.renew_grab();
        }
        self.translator.window_event(event, self.runner.inbox());
        Ok(())
    }

    pub(super) fn device_event(&mut self, event: &DeviceEvent) {
        // Motion in other windows would keep a paused game drawing.
        if matches!(event, DeviceEvent::MouseMotion { .. }) && !self.runner.ctx().window.focused {
            return;
        }
        self.translator.motion_is_doubled = self.desktop.has_x11_grab();
        self.translator.device_event(event, self.runner.inbox());
    }

    fn redraw(&mut self) -> Result<()> {
        self.update_visibility();
        if self.desktop.visibility.is_hidden() {
            return Ok(());
        }
        self.frame_if_due()?;
        // Straight after a swap there is most time to spare.
        self.poll_if_due(Span::ZERO);
        // The sleep comes before the event loop's next turn, so that input is read after it. Asking from
        // in here keeps frames coming while a window is dragged on Windows.
        if self.goes_on() && self.wake_at() - now() <= LONGEST_SLEEP {
            sleep_until(self.wake_at());
            self.desktop.gl.window.request_redraw();
        }
        Ok(())
    }

    pub(super) fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) -> Result<ControlFlow> {
        self.desktop.apply_pointer(event_loop);
        // While frames keep coming, `redraw` does the polling.
        let frames_come = !self.desktop.visibility.is_hidden() && self.wake_at() - now() <= LONGEST_SLEEP;
        self.poll_if_due(if frames_come { POLL } else { Span::ZERO });
        let starved = self.update_visibility();
        let mut until = self.poll_at + if frames_come { POLL } else { Span::ZERO };
        if self.desktop.visibility.is_hidden() {
            // No redraws come to a hidden window.
            self.frame_if_due()?;
            until = until.min(self.wake_at()).min(now() + if starved { STARVED_POLL } else { POLL });
        } else if self.wake_at() - now() <= EVENT_LOOP_SLACK {
            self.desktop.gl.window.request_redraw();
        } else {
            until = until.min(self.wake_at() - EVENT_LOOP_SLACK);
        }
        Ok(ControlFlow::WaitUntil(instant(until)))
    }

    fn wake_at(&self) -> Moment {
        self.runner.wake_at().unwrap_or(Moment::ORIGIN)
    }

    fn frame_if_due(&mut self) -> Result<()> {
        if self.wake_at() <= now() {
            self.desktop.gamepads.poll(self.runner.inbox());
            let texts = std::iter::from_fn(|| self.desktop.clipboard.next_pasted());
            self.runner.inbox().extend(texts.filter_map(|text| pasted(&text)));
            self.runner.frame(&mut self.app, &mut self.desktop)?;
        }
        if self.desktop.resized {
            self.resized();
        }
        Ok(())
    }

    /// Returns whether a frame callback is awaited.
    fn update_visibility(&mut self) -> bool {
        let starved_for = self.desktop.gl.timing.borrow_mut().starved_for();
        self.runner.inbox().extend(self.desktop.visibility.update(starved_for));
        starved_for.is_some()
    }

    fn poll_if_due(&mut self, overdue_by: Span) {
        if now() < self.poll_at + overdue_by {
            return;
        }
        self.poll_at = now() + POLL;
        self.desktop.retry_grab();
        self.desktop.screensaver.poll();
        let Desktop { gl, visibility, .. } = &mut self.desktop;
        self.runner.report_rate(gl.refresh_rate());
        // Asking waits for the X server, so there must be a reason to. Minimised under the pointer, a window loses the
        // focus and is at once told that it has it again.
        let changed_in_background = gl.may_have_changed() && visibility.focused() != Some(true);
        let is_unsure = changed_in_background || now() <= self.focus_changed_at + FOCUS_SETTLES;
        visibility.minimized = (visibility.minimized || is_unsure) && gl.is_minimized();
        let fullscreen = gl.window.fullscreen().is_some();
        if fullscreen != self.runner.real_window().is_fullscreen() {
            self.runner.inbox().push(Event::FullscreenChanged { fullscreen });
        }
    }

    fn resized(&mut self) {
        self.runner.inbox().extend(self.desktop.resize());
        self.poll_at = now();
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn loss() -> Option<Result<()>> {
    None
}
