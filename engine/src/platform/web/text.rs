//! The clipboard and input methods, which a browser gives only to a text field. So the page has an invisible one.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, CompositionEvent, HtmlElement, InputEvent};

use crate::gfx::Rect;
use crate::input::{Event, Key};
use crate::platform::input::{pasted, push_text};
use crate::system::page::{Listener, Page};

/// The field is invisible, and its font is large enough that a phone does not zoom in on it.
const STYLE: &str =
    "position: fixed; width: 1px; padding: 0; border: 0; opacity: 0; font-size: 16px; pointer-events: none";

const ATTRIBUTES: [(&str, &str); 4] =
    [("style", STYLE), ("autocomplete", "off"), ("autocapitalize", "off"), ("tabindex", "-1")];

#[derive(Default)]
struct Heard {
    events: Vec<Event>,
    /// What the player pasted since the last frame. Reading the clipboard at any other time needs their permission.
    offered: Option<String>,
}

pub(super) struct TextField {
    page: Page,
    element: HtmlElement,
    heard: Rc<RefCell<Heard>>,
    /// `offered`, for the frame that is running.
    offered: Option<String>,
    on_read: Closure<dyn FnMut(JsValue)>,
    on_refusal: Closure<dyn FnMut(JsValue)>,
    _listeners: [Listener; 4],
}

impl TextField {
    pub(super) fn new(page: &Page, canvas: &HtmlElement) -> Result<Self, JsValue> {
        let element: HtmlElement = page.document.create_element("input")?.unchecked_into();
        for (name, value) in ATTRIBUTES {
            element.set_attribute(name, value)?;
        }
        canvas.after_with_node_1(&element)?;
        let heard = Rc::new(RefCell::new(Heard::default()));
        let [a, b, c, d, e] = [(); 5].map(|()| Rc::clone(&heard));
        let field = element.clone();
        let listeners = [
            Listener::new(&element, "compositionupdate", move |event: CompositionEvent| {
                a.borrow_mut().events.push(Event::Composing { text: event.data().unwrap_or_default() });
            }),
            Listener::new(&element, "compositionend", move |event: CompositionEvent| {
                b.borrow_mut().events.push(Event::Composing { text: String::new() });
                push_text(&mut b.borrow_mut().events, &event.data().unwrap_or_default());
                // Android's keyboards would compose what is left in the field again.
                js_sys::Reflect::set(&field, &"value".into(), &"".into()).ok();
            }),
            // A phone's keyboard or an emoji picker sends text with no key event.
            Listener::new(&element, "beforeinput", move |event: InputEvent| {
                let events = &mut c.borrow_mut().events;
                match event.input_type().as_str() {
                    "insertText" => push_text(events, &event.data().unwrap_or_default()),
                    "deleteContentBackward" => events.extend(Event::tap(Key::Backspace)),
                    "insertLineBreak" | "insertParagraph" => events.extend(Event::tap(Key::Enter)),
                    _ => return,
                }
                event.prevent_default();
            }),
            Listener::new(&page.window, "paste", move |event: ClipboardEvent| {
                event.prevent_default();
                d.borrow_mut().offered =
                    event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
            }),
        ];
        let on_read = Closure::new(move |text: JsValue| {
            e.borrow_mut().events.extend(text.as_string().and_then(|text| pasted(&text)))
        });
        let on_refusal = Closure::new(|why: JsValue| warn!("the clipboard: {why:?}"));
        Ok(Self {
            page: page.clone(),
            element,
            heard,
            offered: None,
            on_read,
            on_refusal,
            _listeners: listeners,
        })
    }

    /// Comes before each frame.
    pub(super) fn poll(&mut self, out: &mut Vec<Event>) {
        let mut heard = self.heard.borrow_mut();
        self.offered = heard.offered.take();
        out.append(&mut heard.events);
    }

    /// `caret` is on the page.
    pub(super) fn place(&self, caret: Option<Rect>) {
        let Some(Rect { x, y, h, .. }) = caret else { return drop(self.element.blur()) };
        self.element.set_attribute("style", &format!("{STYLE}; left: {x}px; top: {y}px; height: {h}px")).ok();
        // In an iframe, the keyboard may be in use outside.
        if self.page.document.has_focus() == Ok(true) {
            self.element.focus().ok();
        }
    }

    pub(super) fn copy(&self, text: &str) {
        self.clipboard().map(|clipboard| clipboard.write_text(text).catch(&self.on_refusal));
    }

    pub(super) fn paste(&self) {
        match &self.offered {
            Some(text) => self.heard.borrow_mut().events.extend(pasted(text)),
            // Firefox before 125 lets a page only write.
            None => {
                drop(self.clipboard().filter(|clipboard| JsValue::from("readText").js_in(clipboard)).map(
                    |clipboard| {
                        clipboard
                            .read_text()
                            .unchecked_into::<js_sys::Promise>()
                            .then2(&self.on_read, &self.on_refusal)
                    },
                ))
            }
        }
    }

    /// Only a page from https or from this machine has one.
    fn clipboard(&self) -> Option<web_sys::Clipboard> {
        Some(self.page.window.navigator().clipboard()).filter(|clipboard| clipboard.is_object())
    }
}
