//! Translates a browser's key events, and makes up for the releases that a browser hides from a page.

use web_sys::KeyboardEvent;

use crate::input::{Event, Key, Keystroke, Modifiers};
use crate::platform::input::{KEYS, Keypress, MEANINGS};
use crate::time::{Moment, Span};

/// The Escape that ends the pointer lock may also reach the page, up to this long before.
const SAME_ESCAPE: Span = Span::millis(700);
/// The `keyCode` of a key that an input method has taken. Safari sends the Enter that confirms a choice after the
/// composition has ended, so only this marks it.
const INPUT_METHOD: u32 = 229;

#[derive(Default)]
pub(super) struct Keys {
    /// Each held key, with its meaning.
    held: Vec<(Key, Key)>,
    escaped_at: Option<Moment>,
}

impl Keys {
    pub(super) fn event(&mut self, event: &KeyboardEvent, down: bool, now: Moment, out: &mut Vec<Event>) {
        if event.key() != "Control" {
            self.check_ctrl(event.ctrl_key() || event.get_modifier_state("AltGraph"), out);
        }
        let first = out.len();
        translate(event, down, out);
        for event in &out[first..] {
            match *event {
                Event::KeyPressed { key, meaning, .. } => {
                    self.held.retain(|&(held, _)| held != key);
                    self.held.push((key, meaning));
                    self.escaped_at = (meaning == Key::Escape).then_some(now);
                }
                Event::KeyReleased { key, .. } => self.held.retain(|&(held, _)| held != key),
                _ => {}
            }
        }
        // A Mac sends no release while Command is down, except for modifiers. So any other key may be up by now.
        if !down && event.key() == "Meta" {
            out.extend(self.held.extract_if(.., |&mut (_, meaning)| !is_modifier(meaning)).map(cancel));
        }
    }

    /// After Chromium has taken a key for itself, it sends no releases until the next press. So any key may be up.
    pub(super) fn cancel_all(&mut self, out: &mut Vec<Event>) {
        out.extend(self.held.drain(..).map(cancel));
    }

    /// A page hears nothing of a shortcut such as Ctrl+Tab. The first sign is a later event in which Ctrl is up.
    pub(super) fn check_ctrl(&mut self, is_down: bool, out: &mut Vec<Event>) {
        if !is_down && self.held.iter().any(|held| matches!(held.1, Key::LeftCtrl | Key::RightCtrl)) {
            self.cancel_all(out);
        }
    }

    /// Makes up for an Escape that the browser has kept.
    pub(super) fn escape(&mut self, now: Moment, out: &mut Vec<Event>) {
        self.cancel_all(out);
        if self.escaped_at.replace(now).is_none_or(|before| now - before > SAME_ESCAPE) {
            out.extend(Event::tap(Key::Escape));
        }
    }
}

fn cancel((key, _): (Key, Key)) -> Event {
    Event::ButtonCancelled { button: key.into() }
}

fn is_modifier(meaning: Key) -> bool {
    Modifiers::default().after(meaning, true) != Modifiers::default()
}

fn translate(event: &KeyboardEvent, down: bool, out: &mut Vec<Event>) {
    // winit has renamed this one key.
    let (code, name) = (event.code().replace("Meta", "Super"), event.key().replace("Meta", "Super"));
    let is_input_methods = event.is_composing() || event.key_code() == INPUT_METHOD || name == "Process";
    if down && (is_input_methods || belongs_to_browser(event)) {
        return;
    }
    // An accent waits for its letter in the text field, and a paste needs its own event to be read.
    if !matches!(&*name, "Dead" | "Unidentified") && !is_paste(event) {
        event.prevent_default();
    }
    let modifiers = Modifiers {
        shift: event.shift_key(),
        ctrl: event.ctrl_key(),
        alt: event.alt_key(),
        logo: event.meta_key(),
    };
    // A key that types nothing has a name in place of its text. A browser does not say what one types
    // without its modifiers, but a letter is still itself.
    let typed = name.parse::<char>().ok();
    let is_alt_gr = event.get_modifier_state("AltGraph");
    let is_bare = |typed: &char| !modifiers.alt && !is_alt_gr && (!modifiers.shift || typed.is_alphabetic());
    let named = MEANINGS.iter().find(|(known, _)| *known == name).map(|&(_, key)| key);
    let keypress = |stroke| Keypress {
        stroke,
        // A phone's keys have no place.
        key: KEYS.iter().find(|(known, _)| *known == code).map(|&(_, key)| key).or(named),
        named,
        bare: typed.filter(is_bare).and_then(|typed| typed.to_lowercase().next()),
        text: if typed.is_some() { &name } else { "" },
        modifiers,
        is_alt_gr,
    };
    if down {
        keypress(if event.repeat() { Keystroke::Repeat } else { Keystroke::Press }).push(out);
    }
    // macOS reports no release of a key that went down with Command.
    if !down || (modifiers.logo && name != "Super") {
        keypress(Keystroke::Release).push(out);
    }
}

fn is_paste(event: &KeyboardEvent) -> bool {
    let command = event.ctrl_key() || event.meta_key();
    (command && (event.code() == "KeyV" || event.key() == "v"))
        || (event.shift_key() && event.key() == "Insert")
}

/// The shortcuts for reloading, fullscreen, zooming, changing tabs, the address bar and the developer tools.
fn belongs_to_browser(event: &KeyboardEvent) -> bool {
    let (command, second) = (event.ctrl_key() || event.meta_key(), event.shift_key() || event.alt_key());
    // Some layouts, such as the French one, have other characters on the digit keys. With Alt as well, Ctrl stands for AltGr.
    if command && !event.alt_key() && event.code().starts_with("Digit") {
        return true;
    }
    match event.key().to_lowercase().as_str() {
        "f5" | "f11" | "f12" => true,
        "tab" | "pageup" | "pagedown" => command,
        // On Linux, Alt with a digit changes tabs too.
        "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" => command != event.alt_key(),
        "r" | "l" | "+" | "=" | "-" | "0" => command,
        _ => command && second && matches!(event.code().as_str(), "KeyI" | "KeyJ" | "KeyC" | "KeyK"),
    }
}
