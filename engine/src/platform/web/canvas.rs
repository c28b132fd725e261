//! The page's canvas, as the runner's platform.

use std::collections::VecDeque;

use glam::{UVec2, Vec2, vec2};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::gamepads::{rumble, stop_rumble};
use super::text::TextField;
use super::wake_lock::ScreenLock;
use crate::assets::Image;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::gfx::{Backbuffer, Rect};
use crate::pacer::{Abilities, Presents, Report};
use crate::runner::Platform;
use crate::system::page::{Page, explain};
use crate::time::{Moment, Span};
use crate::window::{Cursor, Pointer, Request};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

pub(crate) fn now() -> Moment {
    moment(milliseconds())
}

pub(super) fn moment(milliseconds: f64) -> Moment {
    Moment::ORIGIN + Span::from_secs(milliseconds / 1e3)
}

pub(super) struct Canvas {
    pub page: Page,
    pub element: HtmlCanvasElement,
    pub reports: VecDeque<Report>,
    /// The logical size of a game that is not resizable.
    fixed_size: Option<UVec2>,
    /// A browser grants fullscreen and the pointer lock only just after a key or a click, so these two requests wait for one.
    wants_fullscreen: bool,
    cursor: Cursor,
    /// The game itself has asked to leave fullscreen.
    is_leaving_fullscreen: bool,
    /// The pointer's shape or image, as a CSS `cursor` value.
    pointer: String,
    caret: Option<Rect>,
    screen_lock: Option<ScreenLock>,
    is_paused: bool,
    pub text: TextField,
}

impl Canvas {
    pub(super) fn new(config: &Config) -> Result<Self> {
        let page = Page::get().map_err(|error| Error::NoDisplay { reason: error.to_string() })?;
        let element = page.document.get_element_by_id("pageflip").and_then(|element| element.dyn_into().ok());
        let element: HtmlCanvasElement = element.ok_or_else(|| Error::graphics("the page has no canvas"))?;
        let (reports, fixed_size, wants_fullscreen, cursor, pointer, caret, screen_lock) = Default::default();
        let text = TextField::new(&page, &element).map_err(|error| Error::graphics(explain(error)))?;
        let mut canvas = Self {
            page,
            element,
            reports,
            fixed_size,
            wants_fullscreen,
            cursor,
            is_leaving_fullscreen: false,
            pointer,
            caret,
            screen_lock,
            is_paused: false,
            text,
        };
        canvas.fixed_size = (!config.resizable).then_some(config.size);
        canvas.grant(Request::Size(config.size));
        canvas.grant(Request::Title(config.title.clone()));
        canvas.grant(Request::Fullscreen(config.fullscreen));
        Ok(canvas)
    }

    /// Gives the canvas one pixel for each of the display's. Returns its size and the scale factor.
    pub(super) fn fit(&self) -> (UVec2, f32) {
        let (shown, density) =
            (self.element.get_bounding_client_rect(), self.page.window.device_pixel_ratio());
        let size = (vec2(shown.width() as f32, shown.height() as f32) * density as f32).round().as_uvec2();
        let size = size.clamp(UVec2::ONE, UVec2::splat(Image::MAX_SIDE));
        // Setting the size clears the canvas, even to what it was.
        if size != self.size() {
            self.element.set_width(size.x);
            self.element.set_height(size.y);
        }
        let scale_factor = self.fixed_size.map_or(density as f32, |fixed| size.x as f32 / fixed.x as f32);
        (size, scale_factor.clamp(1.0 / 64.0, 64.0))
    }

    fn size(&self) -> UVec2 {
        UVec2::new(self.element.width(), self.element.height())
    }

    /// From an event's place on the page to the canvas's pixels.
    pub(super) fn to_pixels(&self, client: Vec2) -> Vec2 {
        let shown = self.element.get_bounding_client_rect();
        let (corner, size) =
            (vec2(shown.x() as f32, shown.y() as f32), vec2(shown.width() as f32, shown.height() as f32));
        (client - corner) * self.size().as_vec2() / size.max(Vec2::ONE)
    }

    pub(super) fn is_fullscreen(&self) -> bool {
        self.page.document.fullscreen_element().is_some()
    }

    /// Whether the player, and not the game, ended fullscreen. Call it at each `fullscreenchange`.
    pub(super) fn player_left_fullscreen(&mut self) -> bool {
        self.is_leaving_fullscreen &= !self.is_fullscreen();
        !self.is_fullscreen() && !self.is_leaving_fullscreen
    }

    /// The game wants the pointer, and does not have it.
    pub(super) fn awaits_lock(&self) -> bool {
        self.cursor == Cursor::Grabbed && self.page.document.pointer_lock_element().is_none()
    }

    /// Asks for what is still wanted, if the player has just done something.
    pub(super) fn claim(&mut self) {
        if !self.page.window.navigator().user_activation().is_active() {
            return;
        }
        // A click takes the focus from the field, and a phone shows its keyboard only now.
        self.place_text_field();
        // Ask for the lock first, because going fullscreen uses up the player's activation. An iPhone has no pointer lock.
        let can_lock = || js_sys::Reflect::has(&self.element, &"requestPointerLock".into()) == Ok(true);
        if self.awaits_lock() && can_lock() {
            self.element.request_pointer_lock();
        }
        // The whole page goes fullscreen, so that the canvas keeps its shape and stays clear of a notch.
        if std::mem::take(&mut self.wants_fullscreen) && self.page.document.fullscreen_enabled() {
            self.page.document.document_element().map(|page| page.request_fullscreen());
        }
    }

    fn place_text_field(&self) {
        let shown = self.element.get_bounding_client_rect();
        let zoom = self.fixed_size.map_or(1.0, |fixed| shown.width() as f32 / fixed.x as f32);
        let on_page = |caret: Rect| {
            Rect::at(vec2(shown.x() as f32, shown.y() as f32) + caret.position() * zoom, caret.size() * zoom)
        };
        self.text.place(self.caret.map(on_page));
    }

    fn show_pointer(&self) {
        // The lock hides a grabbed pointer, and until then the player needs it.
        self.set_style("cursor", if self.cursor == Cursor::Hidden { "none" } else { &self.pointer });
    }

    fn css_of(&self, pointer: Pointer) -> Option<String> {
        match pointer {
            Pointer::Shape(shape) => Some(shape.css_name().into()),
            Pointer::Image(image, point) => {
                let png: String = image.encode_png().ok()?.into_iter().map(char::from).collect();
                Some(format!(
                    "url(data:image/png;base64,{}) {} {}, auto",
                    self.page.window.btoa(&png).ok()?,
                    point.x,
                    point.y
                ))
            }
        }
    }

    fn set_style(&self, name: &str, value: &str) {
        self.element.style().set_property(name, value).ok();
    }
}

impl Platform for Canvas {
    fn abilities(&self) -> Abilities {
        Abilities::without_swaps(Presents::OnCallback)
    }

    fn now(&self) -> Moment {
        now()
    }

    fn backbuffer(&self) -> Option<Backbuffer> {
        Some(Backbuffer { size: self.size(), has_alpha: false })
    }

    /// The browser shows the canvas when the callback returns.
    fn present(&mut self, _swap: u64, _interval: u32) -> Result<()> {
        Ok(())
    }

    fn next_report(&mut self) -> Option<Report> {
        self.reports.pop_front()
    }

    fn grant(&mut self, request: Request) {
        match request {
            Request::Title(title) => self.page.document.set_title(&title),
            Request::Size(size) if self.fixed_size.is_some() => {
                self.fixed_size = Some(size);
                let shape = size.x as f32 / size.y as f32;
                self.set_style("width", &format!("min(100cqw, {shape} * 100cqh)"));
                self.set_style("height", &format!("min(100cqh, 100cqw / {shape})"));
            }
            Request::Size(_) => {}
            Request::WatchDisplay(is_moving) => {
                self.is_paused = !is_moving;
                if self.is_paused {
                    stop_rumble(&self.page.window.navigator());
                }
            }
            Request::Fullscreen(monitor) => {
                self.wants_fullscreen = monitor.is_some() && !self.is_fullscreen();
                if monitor.is_none() && self.is_fullscreen() {
                    self.is_leaving_fullscreen = true;
                    self.page.document.exit_fullscreen();
                }
                self.claim();
            }
            Request::Cursor(cursor) if cursor != self.cursor => {
                self.cursor = cursor;
                self.show_pointer();
                if cursor != Cursor::Grabbed && self.page.document.pointer_lock_element().is_some() {
                    self.page.document.exit_pointer_lock();
                }
                self.claim();
            }
            Request::Cursor(_) => {}
            Request::Pointer(pointer) => {
                self.pointer = self.css_of(pointer).unwrap_or_default();
                self.show_pointer();
            }
            Request::TextInput(caret) => {
                self.caret = caret;
                self.place_text_field();
            }
            Request::Copy(text) => self.text.copy(&text),
            Request::KeepAwake(awake) => {
                self.screen_lock =
                    awake.then(|| ScreenLock::request(&self.page.window.navigator())).flatten();
            }
            Request::Paste => self.text.paste(),
            Request::Rumble { .. } if self.is_paused => {}
            Request::Rumble { gamepad, strength, seconds } => {
                _ = rumble(&self.page.window.navigator(), gamepad, strength, seconds)
            }
        }
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.grant(Request::Cursor(Cursor::Normal));
    }
}
