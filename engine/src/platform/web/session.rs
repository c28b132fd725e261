//! Drives a runner from a page's events and animation frames.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{EventTarget, PageTransitionEvent};

use super::canvas::{Canvas, moment, now};
use super::gamepads::Gamepads;
use super::webgl::WebGl;
use super::{events, logger};
use crate::app::App;
use crate::config::Config;
use crate::context::Context;
use crate::error::{AppResult, Error, Result};
use crate::gfx::Device;
use crate::input::{Event, Key, Keystroke, TouchPhase};
use crate::pacer::Report;
use crate::runner::{Equipment, Platform, Runner, Visibility};
use crate::saves::{SaveFolder, Store};
use crate::system::{Listener, Page};
use crate::window::Window;

struct Session<A> {
    runner: Runner<A>,
    canvas: Canvas,
    gamepads: Gamepads,
    visibility: Visibility,
    failure: Option<Error>,
}

/// A session, until it ends. The page's callbacks keep it alive.
struct Shared<A>(Rc<RefCell<Option<Session<A>>>>, Rc<RefCell<Vec<Listener>>>);

pub(crate) fn run_windowed<A: App + 'static>(
    config: Config,
    start: impl FnOnce(&mut Context) -> AppResult<A>,
) -> Result<()> {
    logger::install();
    let canvas = Canvas::new(&config)?;
    let (pixel_size, scale_factor) = canvas.fit();
    let random = || (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
    let equipment = Equipment {
        device: Device::new(Rc::new(WebGl::on(&canvas.element)?), config.msaa)?,
        window: Window::new(None, pixel_size, scale_factor),
        saves: Store::Folder(SaveFolder::new(&config.id)),
        seed: random() << 32 | random(),
        refresh_rate: None,
        stopwatch: now,
    };
    let runner = Runner::start(&config, canvas.abilities(), equipment, start)?;
    let (page, element) = (canvas.page.clone(), canvas.element.clone());
    let mut visibility = Visibility::default();
    visibility.set_focus(page.document.has_focus().unwrap_or(false));
    let session = Session { runner, canvas, gamepads: Gamepads::default(), visibility, failure: None };
    let shared = Shared(Rc::new(RefCell::new(Some(session))), Rc::default());
    shared.listen_to_input(&page.window, &element);
    shared.listen_to_page(&page, &element);
    shared.animate(page.window);
    Ok(())
}

pub(crate) fn show_error(error: &Error) {
    Page::say(&format!("The game has stopped: {error}"));
}

impl<A: App> Session<A> {
    fn animation_frame(&mut self, milliseconds: f64) {
        let at = moment(milliseconds);
        self.canvas.reports.push_back(Report::Refreshed { at });
        if self.runner.wake_at().is_none_or(|wake_at| wake_at <= at) {
            self.frame();
        }
    }

    fn frame(&mut self) {
        let ((pixel_size, scale_factor), fullscreen) = (self.canvas.fit(), self.canvas.is_fullscreen());
        // The runner passes on only what is news.
        self.runner
            .inbox()
            .extend([Event::Resized { pixel_size, scale_factor }, Event::FullscreenChanged { fullscreen }]);
        self.canvas.text.poll(self.runner.inbox());
        self.gamepads.poll(&self.canvas.page.window.navigator(), self.runner.inbox());
        self.failure = self.runner.frame(&mut self.canvas).err();
    }

    /// A hidden tab gets no animation frames, so the game hears of it at once.
    fn visibility_changed(&mut self) {
        self.visibility.occluded = self.canvas.page.document.hidden();
        self.runner.inbox().extend(self.visibility.update(None));
        if self.visibility.is_hidden() {
            self.frame();
        }
    }
}

impl<A: App + 'static> Shared<A> {
    fn share(&self) -> Self {
        Self(Rc::clone(&self.0), Rc::clone(&self.1))
    }

    /// Returns whether the session goes on. After a panic it stays borrowed, and nothing more runs.
    fn with(&self, call: impl FnOnce(&mut Session<A>)) -> bool {
        let Ok(mut slot) = self.0.try_borrow_mut() else { return false };
        if let Some(session) = slot.as_mut() {
            call(session);
        }
        if let Some(session) =
            slot.take_if(|session| session.failure.is_some() || !session.runner.is_running())
        {
            match session.runner.stop(now(), session.failure.map_or(Ok(()), Err)) {
                Ok(_) => Page::say("The game has ended. Reload the page to play again."),
                Err(error) => show_error(&error),
            }
            self.1.borrow_mut().clear();
        }
        slot.is_some()
    }

    fn on<E: JsCast>(
        &self,
        target: &EventTarget,
        kind: &'static str,
        call: impl Fn(&mut Session<A>, E) + 'static,
    ) {
        let shared = self.share();
        let listener =
            Listener::new(target, kind, move |event| _ = shared.with(|session| call(session, event)));
        self.1.borrow_mut().push(listener);
    }

    fn listen_to_input(&self, window: &web_sys::Window, canvas: &EventTarget) {
        // In an iframe, a touch that is kept from scrolling would not bring the keyboard either.
        let focus = window.clone();
        self.1
            .borrow_mut()
            .push(Listener::new(canvas, "pointerdown", move |_: web_sys::Event| _ = focus.focus()));
        for (kind, down) in [("keydown", true), ("keyup", false)] {
            self.on(window, kind, move |session, event| {
                events::key(&event, down, session.runner.inbox());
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
        self.on(window, "mousemove", |session, event| {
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
            });
        }
        self.on(&page.document, "visibilitychange", |session, _: web_sys::Event| {
            session.visibility_changed()
        });
        // The browser keeps the Escape that ends the lock to itself, but games pause on it.
        self.on(&page.document, "pointerlockchange", |session, _: web_sys::Event| {
            if session.canvas.awaits_lock() && session.visibility.focused() != Some(false) {
                session.runner.inbox().extend(
                    [Keystroke::Press, Keystroke::Release]
                        .map(|stroke| Event::plain_key(stroke, Key::Escape)),
                );
            }
        });
        self.on(canvas, "webglcontextlost", |session, _: web_sys::Event| {
            session.failure = Some(Error::graphics("the browser took its graphics away; reload the page"));
        });
        self.on(&page.window, "pagehide", |session, _: web_sys::Event| session.runner.close());
        // The back button can bring a page back as it was left, with its game ended.
        let location = page.window.location();
        let restart = move |event: PageTransitionEvent| _ = event.persisted().then(|| location.reload());
        std::mem::forget(Listener::new(&page.window, "pageshow", restart));
    }

    fn animate(self, window: web_sys::Window) {
        let callback = Rc::new(RefCell::new(None::<Closure<dyn Fn(f64)>>));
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
                request_next();
            }
        })));
        request();
    }
}
