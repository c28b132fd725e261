//! Joins egui to the engine. Copy this file: give `input` each event, and call `show` in `render_over_canvas`.

use std::collections::HashMap;

use egui::epaint::Primitive;
use egui::{CursorIcon, ImeEvent, Key as UiKey, PointerButton};
use engine::prelude::*;
use engine::{CursorShape, Image, Vertex2d};

#[derive(Default)]
pub(crate) struct Egui {
    pub(crate) ui: egui::Context,
    input: egui::RawInput,
    textures: HashMap<egui::TextureId, Texture>,
}

impl Egui {
    pub(crate) fn input(&mut self, ctx: &Context, event: &Event) {
        let (pos, modifiers) = (ctx.ui_mouse_position().to_array().into(), self.input.modifiers);
        let pressed = matches!(
            event,
            Event::MousePressed { .. } | Event::KeyPressed { .. } | Event::KeyRepeated { .. }
        );
        self.input.events.extend(match event {
            Event::MouseMoved { .. } => Some(egui::Event::PointerMoved(pos)),
            Event::MouseLeft => Some(egui::Event::PointerGone),
            Event::MousePressed { button, .. }
            | Event::MouseReleased { button, .. }
            | Event::ButtonCancelled { button: engine::Button::Mouse(button), .. } => {
                let button = if *button == MouseButton::Left {
                    PointerButton::Primary
                } else {
                    PointerButton::Secondary
                };
                Some(egui::Event::PointerButton { pos, button, pressed, modifiers })
            }
            Event::Wheel { delta, .. } => Some(egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: delta.to_array().into(),
                modifiers,
            }),
            Event::Text { character, .. } => Some(egui::Event::Text(character.to_string())),
            Event::Pasted { text, .. } => Some(egui::Event::Paste(text.clone())),
            Event::Composing { text, .. } => Some(egui::Event::Ime(ImeEvent::Preedit(text.clone()))),
            Event::KeyPressed { meaning, modifiers: held, .. }
            | Event::KeyRepeated { meaning, modifiers: held, .. }
            | Event::KeyReleased { meaning, modifiers: held, .. } => {
                let (shift, ctrl, alt, mac_cmd) = (held.shift, held.ctrl, held.alt, held.logo);
                let modifiers = egui::Modifiers { shift, ctrl, alt, mac_cmd, command: ctrl || mac_cmd };
                self.input.modifiers = modifiers;
                match UiKey::from_name(&format!("{meaning:?}")).map(|key| (key, modifiers.command && pressed))
                {
                    Some((UiKey::C, true)) => Some(egui::Event::Copy),
                    Some((UiKey::X, true)) => Some(egui::Event::Cut),
                    Some((UiKey::V, true)) => return ctx.window().paste(),
                    key => key.map(|(key, _)| egui::Event::Key {
                        key,
                        physical_key: None,
                        pressed,
                        repeat: false,
                        modifiers,
                    }),
                }
            }
            _ => None,
        });
    }

    pub(crate) fn show(&mut self, frame: &mut Frame, build: impl FnMut(&egui::Context)) -> AppResult {
        let (ctx, window) = (frame.ctx(), frame.ctx().window());
        self.input.screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, frame.size().to_array().into()));
        self.input.time = Some(ctx.time().unscaled_elapsed());
        self.input.viewports.entry(self.input.viewport_id).or_default().native_pixels_per_point =
            Some(window.scale_factor());
        let output = self.ui.run(self.input.take(), build);

        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                window.copy(text);
            }
        }
        window.set_text_input(output.platform_output.ime.map(|ime| rect(ime.cursor_rect)));
        window.set_cursor_shape(match output.platform_output.cursor_icon {
            CursorIcon::Text => CursorShape::Text,
            CursorIcon::PointingHand => CursorShape::Hand,
            CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => {
                CursorShape::ResizeHorizontal
            }
            CursorIcon::ResizeVertical | CursorIcon::ResizeNorth | CursorIcon::ResizeSouth => {
                CursorShape::ResizeVertical
            }
            CursorIcon::ResizeNwSe | CursorIcon::ResizeSouthEast => CursorShape::ResizeDiagonal,
            _ => CursorShape::Arrow,
        });

        for (id, change) in output.textures_delta.set {
            let egui::ImageData::Color(pixels) = &change.image;
            let bytes = pixels.pixels.iter().flat_map(|pixel| pixel.to_srgba_unmultiplied()).collect();
            let image = Image::new(pixels.width() as u32, pixels.height() as u32, bytes)?;
            match change.pos.zip(self.textures.get(&id)) {
                Some(([x, y], texture)) => texture.update_at(ctx, x as u32, y as u32, &image)?,
                None => drop(self.textures.insert(id, Texture::from_image(ctx, &image)?)),
            }
        }
        for part in self.ui.tessellate(output.shapes, output.pixels_per_point) {
            let Primitive::Mesh(mesh) = part.primitive else { continue };
            let vertices: Vec<_> = mesh.vertices.iter().map(vertex).collect();
            frame.with_clip(rect(part.clip_rect)).triangles(
                &vertices,
                &mesh.indices,
                self.textures.get(&mesh.texture_id),
            );
        }
        self.textures.retain(|id, _| !output.textures_delta.free.contains(id));
        Ok(())
    }
}

fn rect(rect: egui::Rect) -> Rect {
    Rect::new(rect.min.x, rect.min.y, rect.width(), rect.height())
}

fn vertex(vertex: &egui::epaint::Vertex) -> Vertex2d {
    let [r, g, b, a] = vertex.color.to_srgba_unmultiplied();
    Vertex2d::new(
        vec2(vertex.pos.x, vertex.pos.y),
        vec2(vertex.uv.x, 1.0 - vertex.uv.y),
        Color::rgba8(r, g, b, a),
    )
}
