//! Describes a path's inputs in words, for the report.

use super::moves::{Act, Button, Buttons, Device, Focus, Move, Spot};
use super::player::contains;
use super::view::View;

/// A button that is released within this many seconds is reported as a press, and not as a hold.
const TAP: f64 = 0.25;

/// A move, with the game time and the view at its start.
pub(super) struct Step {
    pub made: Move,
    pub seconds: f64,
    pub view: View,
}

/// Returns each input with its time. `end` is the time of the failure.
pub(super) fn tell(steps: &[Step], end: f64, buttons: &Buttons) -> Vec<(f64, String)> {
    let (mut lines, nothing) = (Vec::new(), Move::default());
    for (index, Step { made, seconds, view }) in steps.iter().enumerate() {
        let before = index.checked_sub(1).map_or(&nothing, |before| &steps[before].made);
        let mut said = Vec::from_iter(tell_system(before, made));
        if let Some(spot) = made.pointer.filter(|&spot| before.pointer != Some(spot)) {
            said.push(format!("move the mouse to {}", place(spot, view)));
        }
        for &(button, _) in made.held.iter().filter(|(button, _)| !before.holds(*button)) {
            let release = steps[index..].iter().find(|step| !step.made.holds(button));
            said.push(tell_press(button, release.map_or(end, |step| step.seconds) - seconds, buttons));
        }
        for (finger, change) in (1..).zip(before.fingers.into_iter().zip(made.fingers)) {
            said.extend(match change {
                (None, Some(spot)) => Some(format!("put finger {finger} on {}", place(spot, view))),
                (Some(old), Some(spot)) if old != spot => {
                    Some(format!("slide finger {finger} to {}", place(spot, view)))
                }
                (Some(_), None) if made.focus == Focus::Here => Some(format!("lift finger {finger}")),
                _ => None,
            });
        }
        said.extend(made.act.as_ref().map(|act| tell_act(act, buttons)));
        lines.extend(said.into_iter().map(|line| (*seconds, line)));
    }
    lines
}

fn tell_system(before: &Move, made: &Move) -> impl Iterator<Item = String> {
    let focus = (made.focus != before.focus).then_some(match made.focus {
        Focus::Here => "go back to the window",
        Focus::Elsewhere => "go to another window",
        Focus::Minimised => "minimise the window",
    });
    let plugs = (0..u8::BITS).filter(|id| (before.gamepads ^ made.gamepads) >> id & 1 == 1);
    let plug =
        |id| format!("{} gamepad {id}", if made.gamepads >> id & 1 == 1 { "plug in" } else { "unplug" });
    focus.map(String::from).into_iter().chain(plugs.map(plug))
}

fn tell_press(button: Button, seconds: f64, buttons: &Buttons) -> String {
    match (buttons.name(button), button.device) {
        (name, _) if seconds > TAP => format!("hold {name} for {seconds:.1} s"),
        ("Mouse Left", _) => "click".into(),
        (name, Device::Mouse) => format!("click {name}"),
        (name, _) => format!("press {name}"),
    }
}

fn tell_act(act: &Act, buttons: &Buttons) -> String {
    match act {
        Act::Type(text) if text.len() > 40 => {
            format!("type {} characters, from {:?} on", text.chars().count(), format!("{text:.12}"))
        }
        Act::Type(text) => format!("type {text:?}"),
        Act::Repeat(key) => format!("let {} repeat", buttons.name(*key)),
        Act::Wheel(x, y) => format!("turn the wheel by ({x}, {y}) lines"),
        Act::Resize(width, height, 100) => format!("resize the window to {width}×{height}"),
        Act::Resize(width, height, scale) => {
            format!("resize the window to {width}×{height}, at a scale of {scale}%")
        }
        Act::LeaveFullscreen => "leave fullscreen".into(),
        Act::Stall(millis) => format!("let the machine stall for {} s", f64::from(*millis) / 1000.0),
        Act::Rate(hertz) => format!("move to a display of {hertz} Hz"),
        Act::Close => "close the window".into(),
    }
}

/// Describes `spot` in logical pixels, and names the topmost text that is drawn there.
fn place(spot: Spot, view: &View) -> String {
    let ([x, y], [width, height]) = (spot.shares(), view.window);
    let text = view.texts.iter().rfind(|&&(area, _)| contains(area, spot));
    let text = text.map(|(_, text)| format!(", on {:?}", format!("{:.30}", text.trim()))).unwrap_or_default();
    format!("({:.0}, {:.0}){text}", x * width, y * height)
}

pub(super) fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
