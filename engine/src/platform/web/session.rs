//! Drives a runner from a page's events and animation frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::EventTarget;

use super::canvas::{Canvas, moment, now};
use super::gamepads::Gamepads;
use super::keys::Keys;
use super::webgl::WebGl;
use super::{events, logger};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::gfx::Device;
use crate::input::{Event, TouchPhase};
use crate::pacer::Report;
use crate::profile::LOOK_INTERVAL;
use crate::runner::{Equipment, Platform, Restartable, Runner, Start, Visibility};
use crate::saves::{Store, folder_of};
use crate::system::page::{self, Listener, Page};
use crate::window::Window;

struct Session {
    /// This field is first, so that the game is dropped before the engine.
    app: Restartable,
    runner: Runner,
    gl: Rc<WebGl>,
    canvas: Canvas,
    keys: Keys,
    gamepads: Gamepads,
    visibility: Visibility,
    failure: Option<Error>,
}

/// A session, until it ends. The page's callbacks keep it alive.
#[derive(Clone)]
struct Shared {
    session: Rc<RefCell<Option<Session>>>,
    listeners: Rc<RefCell<Vec<Listener>>>,
}

pub(crate) fn run_windowed(config: Config, start: Start) -> Result<()> {
    logger::install();
    let canvas = Canvas::new(&config)?;
    let tell_the_player =
        |_: &_| page::stop("This game needs WebGL 2, which this browser lacks or has turned off.", "");
    let gl = Rc::new(WebGl::on(&canvas.element).inspect_err(tell_the_player)?);
    let (pixel_size, scale_factor) = canvas.fit();
    let random = || (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
    let equipment = Equipment {
        device: Device::new(gl.clone(), config.msaa)?,
        window: Window::new(None, pixel_size, scale_factor),
        saves: Store::folder(folder_of(&config.id)),
        seed: random() << 32 | random(),
        refresh_rate: None,
        stopwatch: now,
    };
    let mut app = Restartable::new(start);
    let mut runner = Runner::open(&config, canvas.abilities(), equipment, &mut app)?;
    let (page, element) = (canvas.page.clone(), canvas.element.clone());
    if matches!(page.window.match_media("(pointer: coarse)"), Ok(Some(query)) if query.matches()) {
        runner.inbox().push(Event::TouchScreenFound);
    }
    let mut visibility = Visibility::default();
    visibility.set_focus(page.document.has_focus().unwrap_or(false));
    let (keys, gamepads, failure) = Default::default();
    let session = Session { app, runner, gl, canvas, keys, gamepads, visibility, failure };
    let shared = Shared { session: Rc::new(RefCell::new(Some(session))), listeners: Rc::default() };
    shared.listen_to_input(&page.window, &element);
    shared.listen_to_page(&page, &element);
    shared.animate(page.window);
    page::started();
    Ok(())
}

pub(crate) fn show_error(error: &Error) {
    page::stop("The game has stopped because of an error.", &error.to_string());
}

impl Session {
    fn animation_frame(&mut self, milliseconds: f64) {
        let at = moment(milliseconds);
        self.canvas.reports.push_back(Report::Vblank { at });
        if self.runner.wake_at().is_none_or(|wake_at| wake_at <= at) {
            self.frame();
        }
    }

    fn frame(&mut self) {
        // The `webglcontextlost` event may not have arrived yet.
        if self.gl.is_lost() {
            return self.runner.close();
        }
        let ((pixel_size, scale_factor), fullscreen) = (self.canvas.fit(), self.canvas.is_fullscreen());
        // The runner passes on only what is news.
        self.runner
            .inbox()
            .extend([Event::Resized { pixel_size, scale_factor }, Event::FullscreenChanged { fullscreen }]);
        self.canvas.text.poll(self.runner.inbox());
        self.gamepads.poll(&self.canvas.page.window.navigator(), self.runner.inbox());
        self.failure = self.runner.frame(&mut self.app, &mut self.canvas).err();
    }

    /// A hidden tab gets no animation frames, so the game hears of it at once.
    fn visibility_changed(&mut self) {
        self.visibility.occluded = self.canvas.page.document.hidden();
        self.runner.inbox().extend(self.visibility.update(None));
        if self.visibility.is_hidden() {
            self.frame();
        }
    }

    /// The player ended the pointer lock. The browser keeps that Escape to itself, but the game needs it to pause.
    fn lock_ended(&mut self) {
        if self.visibility.focused() != Some(false) {
            self.keys.escape(now(), self.runner.inbox());
        }
    }

    fn end(mut self) {
        let outcome = self.runner.stop(&mut self.app, now(), self.failure.take().map_or(Ok(()), Err));
        match outcome {
            // An error at this point was caused by the lost context.
            _ if self.gl.is_lost() => page::lost_graphics(),
            Ok(()) => {
                page::stop(self.runner.how_the_replay_ended().as_deref().unwrap_or("The game has ended."), "")
            }
            Err(error) => show_error(&error),
        }
    }
}

impl Shared {
    /// Returns whether the session goes on. After a panic it stays borrowed, and nothing more runs.
    fn with(&self, call: impl FnOnce(&mut Session)) -> bool {
        let Ok(mut slot) = self.session.try_borrow_mut() else { return false };
        if let Some(session) = slot.as_mut() {
            call(session);
        }
        if let Some(session) =
            slot.take_if(|session| session.failure.is_some() || !session.runner.is_running())
        {
            session.end();
            self.listeners.borrow_mut().clear();
        }
        slot.is_some()
    }

    /// `E` must be the type of the events of that `kind`.
    fn on<E: JsCast>(
        &self,
        target: &EventTarget,
        kind: &'static str,
        call: impl Fn(&mut Session, E) + 'static,
    ) {
        let shared = self.clone();
        let listener =
            Listener::new(target, kind, move |event| _ = shared.with(|session| call(session, event)));
        self.listeners.borrow_mut().push(listener);
    }

    fn listen_to_input(&self, window: &web_sys::Window, canvas: &EventTarget) {
        for (kind, down) in [("keydown", true), ("keyup", false)] {
            self.on(window, kind, move |session, event| {
                session.keys.event(&event, down, now(), session.runner.inbox());
                // Escape is how the player gets the pointer back.
                if down && event.key() != "Escape" {
                    session.canvas.claim();
                }
            });
        }
        // A drag goes on outside the canvas.
        for (target, kind, down) in [(canvas, "mousedown", true), (window.as_ref(), "mouseup", false)] {
            self.on(target, kind, move |session, event| {
                events::click(&event, down, &session.canvas, session.runner.inbox());
                session.canvas.claim();
            });
        }
        self.on(window, "mousemove", |session, event: web_sys::MouseEvent| {
            let is_ctrl_down = event.ctrl_key() || event.get_modifier_state("AltGraph");
            session.keys.check_ctrl(is_ctrl_down, session.runner.inbox());
            events::mouse_move(&event, &session.canvas, session.runner.inbox())
        });
        self.on(canvas, "mouseleave", |session, _: web_sys::Event| {
            session.runner.inbox().push(Event::MouseLeft)
        });
        self.on(canvas, "wheel", |session, event| events::wheel(&event, session.runner.inbox()));
        self.on(canvas, "contextmenu", |_, event: web_sys::Event| event.prevent_default());
        for (kind, phase) in
            ["touchstart", "touchmove", "touchend", "touchcancel"].into_iter().zip(TouchPhase::ALL)
        {
            self.on(canvas, kind, move |session, event| {
                events::touch(&event, phase, &session.canvas, session.runner.inbox());
                session.canvas.claim();
            });
        }
    }

    fn listen_to_page(&self, page: &Page, canvas: &EventTarget) {
        for (kind, focused) in [("focus", true), ("blur", false)] {
            self.on(&page.window, kind, move |session, _: web_sys::Event| {
                session.runner.inbox().extend(session.visibility.set_focus(focused));
                if !focused {
                    session.keys.cancel_all(session.runner.inbox());
                }
            });
        }
        self.on(&page.document, "visibilitychange", |session, _: web_sys::Event| {
            session.visibility_changed()
        });
        self.on(&page.document, "pointerlockchange", |session, _: web_sys::Event| {
            if session.canvas.awaits_lock() {
                session.lock_ended();
            }
        });
        self.on(&page.document, "fullscreenchange", |session, _: web_sys::Event| {
            // The game gets no Escape for this: it would resume a paused game, or end a game that quits on Escape.
            if session.canvas.player_left_fullscreen() {
                session.keys.cancel_all(session.runner.inbox());
            }
        });
        // F11 is the browser's own fullscreen. Only this media query reports it.
        if let Ok(Some(query)) = page.window.match_media("(display-mode: fullscreen)") {
            let fullscreen = query.clone();
            self.on(&query, "change", move |session, _: web_sys::Event| {
                if !fullscreen.matches() {
                    session.keys.cancel_all(session.runner.inbox());
                }
            });
        }
        self.on(canvas, "webglcontextlost", |session, _: web_sys::Event| session.runner.close());
        self.on(&page.window, "pagehide", |session, _: web_sys::Event| session.runner.close());
    }

    /// Returns a function that restarts the timers by which the runner looks at the time between two frames.
    fn looker(&self, window: web_sys::Window) -> impl Fn() + use<> {
        let (shared, timer) = (self.clone(), Rc::new(Cell::new(0)));
        let look = Closure::<dyn Fn()>::new({
            let (window, timer) = (window.clone(), Rc::clone(&timer));
            move || {
                if !shared.with(|session| session.runner.look(now())) {
                    window.clear_interval_with_handle(timer.get());
                }
            }
        });
        move || {
            let (look, interval) =
                (look.as_ref().unchecked_ref(), (LOOK_INTERVAL.as_secs() * 1e3).round() as i32);
            window.clear_interval_with_handle(timer.get());
            window.set_timeout_with_callback(look).ok();
            timer.set(
                window.set_interval_with_callback_and_timeout_and_arguments_0(look, interval).unwrap_or(0),
            );
        }
    }

    fn animate(self, window: web_sys::Window) {
        let callback = Rc::new(RefCell::new(None::<Closure<dyn Fn(f64)>>));
        let look_until_next_frame = self.looker(window.clone());
        let request = {
            let callback = Rc::clone(&callback);
            move || {
                callback
                    .borrow()
                    .as_ref()
                    .map(|next| window.request_animation_frame(next.as_ref().unchecked_ref()))
            }
        };
        let request_next = request.clone();
        callback.replace(Some(Closure::new(move |milliseconds| {
            if self.with(|session| session.animation_frame(milliseconds)) {
                look_until_next_frame();
                request_next();
            }
        })));
        request();
    }
}
