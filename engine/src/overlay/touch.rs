//! Draws a game's touch controls.

use glam::Vec2;

use super::label;
use crate::gfx::{Color, Frame};
use crate::input::ControlKind;

/// A control is dark with a light edge, so that it shows on any background.
const FILL: Color = Color::BLACK.with_alpha(0.3);
const EDGE: Color = Color::WHITE.with_alpha(0.5);
const TOUCHED: Color = Color::WHITE.with_alpha(0.4);
/// These sizes are shares of a control's radius.
const KNOB: f32 = 0.45;
const LABEL: f32 = 0.55;

/// `frame` is the window, in logical pixels.
pub(crate) fn draw_touch_controls(frame: &mut Frame) {
    let ctx = frame.ctx();
    if !ctx.input.uses_touch() {
        return;
    }
    for (control, thumb) in ctx.thumbs.borrow().controls(ctx.ui_size()) {
        let (center, radius) = (control.center, control.radius);
        frame.circle(center, radius, FILL);
        frame.circle_outline(center, radius, 2.0, EDGE);
        match control.kind {
            ControlKind::Stick(..) => {
                let knob = center + thumb.unwrap_or(Vec2::ZERO) * (1.0 - KNOB) * radius;
                frame.circle(knob, KNOB * radius, TOUCHED);
            }
            ControlKind::Button(text, _) => {
                if thumb.is_some() {
                    frame.circle(center, radius, TOUCHED);
                }
                // A long label shrinks to fit.
                let in_ems = label::measure(ctx, text, 1.0);
                let size = radius * LABEL.min(1.7 / in_ems.x);
                let corner = center - in_ems * size / 2.0;
                label::draw_scaled(frame, text, corner, size, ctx.window.scale_factor, Color::WHITE);
            }
        }
    }
}
