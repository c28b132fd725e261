//! The settings that a game has asked of the engine. They are part of the run, and go back with it.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::context::Context;
use crate::gfx::Rect;
use crate::input::TouchControls;
use crate::time::Settings;
use crate::window::{Cursor, Pointer};

macro_rules! wishes {
    ($($field:ident: $type:ty,)+) => {
        #[derive(Clone)]
        pub(super) struct Wishes {
            $($field: $type,)+
        }

        pack!(Wishes { $($field),+ });

        impl Wishes {
            /// The wishes after an edit. Each setting that still has the `old` build's starting value takes the `new`
            /// build's.
            pub(super) fn after_edit(&self, old: &Self, new: &Self) -> Self {
                Self { $($field: if self.$field == old.$field { &new.$field } else { &self.$field }.clone(),)+ }
            }
        }
    };
}

wishes! {
    time_scale: f32,
    timing: Settings,
    pause_in_background: bool,
    render_scale: f32,
    touch_controls: TouchControls,
    title: String,
    cursor: Cursor,
    pointer: Pointer,
    caret: Option<[Vec2; 2]>,
    volumes: (f32, BTreeMap<String, f32>),
}

impl Wishes {
    pub(super) fn of(ctx: &Context) -> Self {
        Self {
            time_scale: ctx.time.scale(),
            timing: ctx.time.settings(),
            pause_in_background: ctx.pause_in_background.get(),
            render_scale: ctx.render_scale.get(),
            touch_controls: ctx.thumbs.borrow().controls.clone(),
            title: ctx.window.title.borrow().clone(),
            cursor: ctx.window.cursor.get(),
            pointer: ctx.window.pointer.borrow().clone(),
            caret: ctx.window.text_input.get().map(|caret| [caret.position(), caret.size()]),
            #[cfg(feature = "audio")]
            volumes: ctx.audio.levels(),
            #[cfg(not(feature = "audio"))]
            volumes: (1.0, BTreeMap::new()),
        }
    }

    pub(super) fn with_time_scale(self, scale: Option<f32>) -> Self {
        Self { time_scale: scale.unwrap_or(self.time_scale), ..self }
    }

    /// Applies the settings. A stored value that a game could not have set is ignored.
    pub(super) fn grant(&self, ctx: &Context) {
        ctx.time.set_scale(self.time_scale).ok();
        ctx.time.set_settings(self.timing);
        ctx.set_pause_in_background(self.pause_in_background);
        ctx.set_render_scale(self.render_scale).ok();
        ctx.set_touch_controls(self.touch_controls.clone());
        if *ctx.window.title.borrow() != self.title {
            ctx.window.set_title(&self.title);
        }
        ctx.window.set_cursor(self.cursor);
        match &self.pointer {
            Pointer::Shape(shape) => ctx.window.set_cursor_shape(*shape),
            Pointer::Image(image, point) => _ = ctx.window.set_cursor_image(image, point.x, point.y),
        }
        ctx.window.set_text_input(self.caret.map(|[position, size]| Rect::at(position, size)));
        #[cfg(feature = "audio")]
        ctx.audio.set_levels(&self.volumes);
    }
}
