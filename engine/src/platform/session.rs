//! A game running in a window: when to wait, when to run a frame, and what the window is doing.

use std::rc::Rc;

use glam::UVec2;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};

use super::clock::{self, now};
use super::gamepads::Gamepads;
use super::gl_window::GlWindow;
use super::translate::Translator;
use crate::assets::SaveFolder;
use crate::runner::{Machine, Output, Runner};
use crate::saves::Store;
use crate::time::pacer::Timeline;
use crate::time::{MILLISECOND, Nanos};
use crate::window::Request;
use crate::{App, AppResult, Config, Context, Cursor, Event, Image, Result, Window};

/// A wait up to this long is a plain sleep: more exact than the event loop's, and no mouse move ends it.
const LONGEST_SLEEP: Nanos = 35 * MILLISECOND;
/// A longer wait is left to the event loop, until this long before its end.
const EVENT_LOOP_SLACK: Nanos = 2 * MILLISECOND;
/// How often to ask for what no event announces: a new refresh rate, or being minimised on X11.
const POLL: Nanos = 250 * MILLISECOND;
/// A window that is being minimised has gone within this long of its last change of focus.
const FOCUS_SETTLES: Nanos = 1000 * MILLISECOND;
/// On Wayland the only sign of being hidden is that no frame callback comes for this long.
const STARVED: Nanos = 250 * MILLISECOND;
/// A replay on a slower display runs up to this many recorded frames for each one shown.
const REPLAY_CATCH_UP: usize = 16;

pub(super) struct Session<A> {
    /// First: the game and every GL object go before the context.
    runner: Runner<A>,
    events: Vec<Event>,
    translator: Translator,
    gamepads: Gamepads,
    size: UVec2,
    cursor: Cursor,
    grab_refused: bool,
    /// `None` until the window first gains focus, which without a window manager is never.
    focused: Option<bool>,
    focus_changed_at: Nanos,
    occluded: bool,
    minimized: bool,
    hidden: bool,
    poll_at: Nanos,
    /// On Wayland: since when a frame callback is due, and the frame that ends with it.
    callback_due: Option<Nanos>,
    unfinished: Option<Timeline>,
    gl: Rc<GlWindow>,
}

impl<A: App> Session<A> {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        config: &Config,
        start: impl FnOnce(&mut Context) -> AppResult<A>,
    ) -> Result<Self> {
        let (gl, device) = GlWindow::open(event_loop, config)?;
        let (size, gl) = (gl.size(), Rc::new(gl));
        let mut window = Window::new(gl.clone(), drawable(size), gl.window.scale_factor() as f32);
        window.fullscreen = gl.window.fullscreen().is_some();
        // Asked for after the first frame: sway gives a floating window that opens fullscreen no size.
        if let Some(monitor) = config.fullscreen.filter(|_| gl.is_wayland) {
            window.set_fullscreen_on(monitor);
        }
        window.monitors = gl.monitors().iter().map(|monitor| monitor.name().unwrap_or_default()).collect();
        let saves = Store::Folder(SaveFolder::new(&config.id));
        let machine =
            Machine { device, window, attended: true, refresh_rate: gl.refresh_rate(), saves, clock: now };
        Ok(Self {
            runner: Runner::start(config, machine, start)?,
            events: Vec::new(),
            translator: Translator::default(),
            gamepads: Gamepads::new(),
            size,
            cursor: Cursor::Normal,
            grab_refused: false,
            focused: None,
            focus_changed_at: 0,
            occluded: false,
            minimized: false,
            hidden: false,
            poll_at: now() + POLL,
            callback_due: None,
            unfinished: None,
            gl,
        })
    }

    pub(super) fn is_over(&self) -> bool {
        !self.runner.is_running()
    }

    pub(super) fn close(mut self, outcome: Result<()>) -> Result<()> {
        self.finish_frame();
        self.runner.stop(now(), outcome).map(drop)
    }

    pub(super) fn window_event(&mut self, event: &WindowEvent) -> Result<()> {
        match *event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested => self.events.push(Event::CloseRequested),
            WindowEvent::Destroyed => self.runner.ctx.quit(),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.resized(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(focused) if focused || self.focused.is_some() => {
                (self.focused, self.focus_changed_at, self.poll_at) = (Some(focused), now(), 0);
                self.events.push(if focused { Event::FocusGained } else { Event::FocusLost });
                self.apply_cursor();
            }
            _ => self.translator.window_event(event, &mut self.events),
        }
        Ok(())
    }

    pub(super) fn device_event(&mut self, event: &DeviceEvent) {
        self.translator.device_event(event, &mut self.events);
    }

    fn redraw(&mut self) -> Result<()> {
        self.callback_due = None;
        self.finish_frame();
        self.check_hidden();
        if self.hidden {
            return Ok(());
        }
        if self.wake_at() <= now() {
            self.frame()?;
        }
        // The sleep comes before the event loop's next turn, so that input is read after it. Asking from
        // in here keeps frames coming while a window is dragged on Windows.
        if self.callback_due.is_none() && !self.is_over() && self.wake_at() - now() <= LONGEST_SLEEP {
            clock::sleep_until(self.wake_at());
            self.gl.window.request_redraw();
        }
        Ok(())
    }

    pub(super) fn about_to_wait(&mut self) -> Result<ControlFlow> {
        if now() >= self.poll_at {
            self.poll();
        }
        self.check_hidden();
        // No redraws come to a hidden window, and on Wayland none faster than the display.
        let unprompted = self.hidden || (self.callback_due.is_some() && self.unfinished.is_none());
        if unprompted && self.wake_at() <= now() {
            self.frame()?;
        }
        let mut until = self.poll_at;
        let due = self.wake_at() - now() <= EVENT_LOOP_SLACK;
        if self.callback_due.is_some() || (due && !self.hidden) {
            self.gl.window.request_redraw();
        }
        if unprompted {
            until = until.min(self.wake_at());
        } else if let Some(since) = self.callback_due {
            until = until.min(since + STARVED);
        } else if !due {
            until = until.min(self.wake_at() - EVENT_LOOP_SLACK);
        }
        Ok(ControlFlow::WaitUntil(clock::instant(until)))
    }

    fn wake_at(&self) -> Nanos {
        self.runner.wake_at(!self.events.is_empty())
    }

    fn frame(&mut self) -> Result<()> {
        let began = now();
        self.gamepads.poll(&mut self.events);
        let output =
            (!self.hidden).then_some(Output { size: drawable(self.size), has_alpha: self.gl.has_alpha });
        let mut drawn = self.runner.frame(began, &mut self.events, output)?;
        for _ in 0..REPLAY_CATCH_UP {
            if self.runner.is_replay_behind(began) {
                self.runner.end_frame(&Timeline::default());
                drawn |= self.runner.frame(began, &mut self.events, output)?;
            }
        }
        if drawn && !self.hidden {
            self.present(began)?;
        } else {
            self.runner.end_frame(&Timeline { began, ready: began, swapped: began, released: began });
        }
        self.grant_requests();
        Ok(())
    }

    fn present(&mut self, began: Nanos) -> Result<()> {
        let plan = self.runner.submit();
        let ready = now();
        clock::wait_exactly_until(plan.not_before);
        self.unfinished = Some(Timeline { began, ready, swapped: now(), released: 0 });
        self.gl.swap(plan.interval)?;
        if self.gl.is_wayland {
            self.callback_due.get_or_insert(now());
        } else {
            // Not on Wayland, where it would fix the next frame's size before a resize could change it.
            self.runner.ctx.renderer().device.claim_back_buffer();
        }
        if !self.gl.is_wayland || plan.interval == 0 {
            self.finish_frame();
        }
        Ok(())
    }

    fn finish_frame(&mut self) {
        if let Some(timeline) = self.unfinished.take() {
            self.runner.end_frame(&Timeline { released: now(), ..timeline });
        }
    }

    fn check_hidden(&mut self) {
        let starved = self.callback_due.filter(|&since| now() >= since + STARVED);
        if let Some(timeline) = self.unfinished.take_if(|_| starved.is_some()) {
            self.runner.end_frame(&Timeline { released: timeline.swapped, ..timeline });
        }
        let hidden = self.occluded || self.minimized || starved.is_some() || self.size.min_element() == 0;
        if hidden != std::mem::replace(&mut self.hidden, hidden) {
            self.finish_frame();
            self.events.push(if hidden { Event::Hidden } else { Event::Shown });
        }
    }

    fn poll(&mut self) {
        self.poll_at = now() + POLL;
        if self.grab_refused {
            self.apply_cursor();
        }
        self.runner.pacer.report_rate(self.gl.refresh_rate());
        // Asking waits for the X server, so a game that has had the focus for a while is spared it.
        // Minimised under the pointer, a window loses the focus and is at once told that it has it again.
        let in_play = self.focused == Some(true) && now() > self.focus_changed_at + FOCUS_SETTLES;
        self.minimized = (self.minimized || !in_play) && self.gl.is_minimized();
        let fullscreen = self.gl.window.fullscreen().is_some();
        if fullscreen != self.runner.ctx.window.fullscreen {
            self.events.push(Event::FullscreenChanged { fullscreen });
        }
    }

    fn resized(&mut self) {
        (self.size, self.poll_at) = (self.gl.size(), 0);
        if self.size.min_element() > 0 {
            self.gl.resize_surface(self.size);
            let scale_factor = self.gl.window.scale_factor() as f32;
            self.events.push(Event::Resized { pixel_size: drawable(self.size), scale_factor });
        }
    }

    fn grant_requests(&mut self) {
        for request in self.runner.ctx.window.requests.take() {
            match request {
                Request::Title(title) => self.gl.window.set_title(&title.replace('\0', "")),
                Request::Fullscreen(monitor) => self.gl.set_fullscreen(monitor),
                // Wayland grants it at once, with no event.
                Request::Size(size)
                    if self.gl.window.request_inner_size(LogicalSize::new(size.x, size.y)).is_some() =>
                {
                    self.resized();
                }
                Request::Cursor(cursor) if cursor != self.cursor => {
                    self.cursor = cursor;
                    self.apply_cursor();
                }
                Request::Size(_) | Request::Cursor(_) => {}
            }
        }
    }

    fn apply_cursor(&mut self) {
        self.grab_refused =
            self.gl.set_cursor(if self.focused == Some(false) { Cursor::Normal } else { self.cursor });
    }
}

fn drawable(size: UVec2) -> UVec2 {
    size.clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE))
}
