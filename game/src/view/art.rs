//! The textures and the palette. assets/art.py paints the pictures.

use engine::prelude::*;
use engine::{Filter, embed};
use serde::{Deserialize, Serialize};

use crate::rules::{Kind, Power};

pub(super) const INK: Color = Color::hex(0x070d1f);
pub(super) const CYAN: Color = Color::hex(0x59e0ff);
pub(super) const PINK: Color = Color::hex(0xff547a);
pub(super) const GOLD: Color = Color::hex(0xffcc38);
pub(super) const MIST: Color = Color::hex(0xa9c4dc);

/// How much of its cell a critter's body spans. The rest is spikes and glow.
pub(super) const BODY: f32 = 0.64;

/// The cells of the sheet, four to a row.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Cell {
    Blob,
    Snapper,
    Darter,
    Spitter,
    Shell,
    Pupils,
    Ship,
    Heart,
    Spread,
    Rapid,
    Shot,
    Spit,
    Glow,
    Ring,
    Dot,
    Lily,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Art {
    sheet: Texture,
    pub(super) floor: Texture,
    pub(super) logo: Texture,
}

impl Art {
    pub(super) fn load(ctx: &Context) -> engine::Result<Self> {
        Ok(Self {
            sheet: Texture::load(ctx, embed!("assets/sheet.png"))?.filter(Filter::Mipmap),
            floor: Texture::load(ctx, embed!("assets/floor.png"))?.repeat(true),
            logo: Texture::load(ctx, embed!("assets/logo.png"))?,
        })
    }

    /// A cell, centred and `width` across. All come from one texture, so they are drawn in one batch.
    pub(super) fn sprite(&self, cell: Cell, width: f32) -> Sprite<'_> {
        let (index, side) = (cell as u8, self.sheet.size().x / 4.0);
        let source = Rect::new(f32::from(index % 4) * side, f32::from(index / 4) * side, side, side);
        Sprite::new(&self.sheet).source(source).centered().size(Vec2::splat(width))
    }
}

pub(super) fn critter(kind: Kind) -> (Cell, Color) {
    match kind {
        Kind::BigBlob | Kind::Blob | Kind::Bloblet => (Cell::Blob, Color::hex(0x6be65c)),
        Kind::Snapper => (Cell::Snapper, PINK),
        Kind::Darter => (Cell::Darter, GOLD),
        Kind::Spitter => (Cell::Spitter, Color::hex(0xb873ff)),
        Kind::Shell => (Cell::Shell, Color::hex(0xff8c38)),
    }
}

pub(super) fn gift(power: Power) -> (Cell, &'static str) {
    match power {
        Power::Spread => (Cell::Spread, "SPREAD"),
        Power::Rapid => (Cell::Rapid, "RAPID"),
        Power::Life => (Cell::Heart, "EXTRA LIFE"),
    }
}
