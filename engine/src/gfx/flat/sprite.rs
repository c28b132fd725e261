use glam::{Affine2, BVec2, IVec2, Vec2, vec2};

use super::quad::{Patch, Quad};
use crate::gfx::color::Color;
use crate::gfx::gl::Texture;
use crate::gfx::space::{NUDGE, Rect, is_upright, to_pixel};

/// A texture and how to draw it, for [`Frame::sprite`](crate::Frame::sprite). You can pass a plain `&Texture` in its place.
///
/// ```no_run
/// # use engine::prelude::*;
/// # fn draw(frame: &mut Frame, sheet: &Texture) {
/// frame.sprite(sheet, vec2(10.0, 10.0));
/// let tile = Sprite::new(sheet).source(Rect::new(32.0, 0.0, 16.0, 16.0));
/// frame.sprite(tile.centered().rotation(0.5).tint(Color::RED), vec2(200.0, 100.0));
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sprite<'a> {
    pub(crate) texture: &'a Texture,
    source: Option<Rect>,
    size: Option<Vec2>,
    scale: Vec2,
    origin: Vec2,
    rotation: f32,
    flip: BVec2,
    tint: [u8; 4],
}

impl<'a> Sprite<'a> {
    /// A sprite of the whole texture. One texel is one unit, and its position is its top left corner.
    #[inline]
    pub fn new(texture: &'a Texture) -> Self {
        let (scale, origin, flip) = (Vec2::ONE, Vec2::ZERO, BVec2::FALSE);
        Self { texture, source: None, size: None, scale, origin, rotation: 0.0, flip, tint: [255; 4] }
    }

    /// The numbers that decide how it looks at `position`, for the frame's tally.
    #[inline]
    pub(crate) fn settings_at(self, position: Vec2) -> [Vec2; 6] {
        let source = self.source.unwrap_or(Rect::at(Vec2::ZERO, self.texture.size()));
        let turn_and_tint = vec2(self.rotation, u32::from_le_bytes(self.tint) as f32);
        let scale = Vec2::select(self.flip, -self.scale, self.scale);
        [position, source.position(), self.size.unwrap_or(source.size()), scale, self.origin, turn_and_tint]
    }

    /// Draws only these texels, counted from the top left. Defaults to the whole texture. The texels around them never
    /// bleed in.
    /// A rectangle that reaches beyond a [repeating](Texture::repeat) texture tiles it.
    #[inline]
    pub fn source(self, texels: Rect) -> Self {
        Self { source: Some(texels), ..self }
    }

    /// Sets the size before scaling, in the frame's units. Defaults to the size of the source.
    #[inline]
    pub fn size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Multiplies the size. The origin stays in place. Defaults to 1.
    #[inline]
    pub fn scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// Sets the point of the sprite that is drawn at its position, and around which it rotates and scales. (0, 0) is the
    /// top left, which is the default, and (1, 1) is the bottom right.
    #[inline]
    pub fn origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// Puts the origin in the middle.
    #[inline]
    pub fn centered(self) -> Self {
        self.origin(Vec2::splat(0.5))
    }

    /// Rotates the sprite clockwise around its origin. Defaults to 0.
    #[inline]
    pub fn rotation(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// Mirrors left and right, without moving the sprite. Defaults to false.
    #[inline]
    pub fn flip_x(self, flip: bool) -> Self {
        Self { flip: BVec2::new(flip, self.flip.y), ..self }
    }

    /// Mirrors top and bottom, without moving the sprite. Defaults to false.
    #[inline]
    pub fn flip_y(self, flip: bool) -> Self {
        Self { flip: BVec2::new(self.flip.x, flip), ..self }
    }

    /// Multiplies the texture's colours and alpha by `color`. Defaults to white.
    #[inline]
    pub fn tint(self, color: Color) -> Self {
        Self { tint: color.premultiplied_bytes(), ..self }
    }

    /// `view_is_rounded` says that `transform` moves by whole pixels.
    // This is inlined into the game's loop, where the options that the game leaves alone cost nothing.
    #[inline(always)]
    pub(crate) fn quad(&self, position: Vec2, transform: &Affine2, view_is_rounded: bool) -> Quad {
        let texels = self.texture.size();
        let size = self.size.or(self.source.map(Rect::size)).unwrap_or(texels) * self.scale;
        let (across, down) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        let (across, down) = if self.rotation == 0.0 {
            (across, down)
        } else {
            let (sin, cos) = self.rotation.sin_cos();
            (across * cos + down * sin, down * cos - across * sin)
        };
        let (across, down) = (across * size.x, down * size.y);
        let mut start = transform.transform_point2(position);
        if self.origin != Vec2::ZERO {
            let to_origin = across * self.origin.x + down * self.origin.y;
            start = if view_is_rounded {
                start_on_grid(start, to_origin, across, down)
            } else {
                start - to_origin
            };
        }

        let mut patch = self.source.map_or(Patch::WHOLE, |source| Patch::new(source, texels));
        let [first, last] = patch.uvs;
        patch.uvs = [Vec2::select(self.flip, last, first), Vec2::select(self.flip, first, last)];
        let mut places = Quad::places(start, across, down);
        // On whole pixels it covers the same ones, and their centres no longer fall between two texels.
        if self.texture.is_nearest() && is_upright(across, down) {
            places = places.map(to_pixel);
        }
        Quad { places, patch, color: self.tint }
    }

    /// Copies of a slice at the `scale` of its borders, which fill its place as far as that is `visible`.
    pub(crate) fn tiles(
        self,
        position: Vec2,
        scale: Vec2,
        visible: Rect,
    ) -> impl Iterator<Item = (Self, Vec2)> {
        let (source, place) =
            (self.source.unwrap_or_default(), Rect::at(position, self.size.unwrap_or_default()));
        // One texel looks the same stretched.
        let scale = Vec2::select(source.size().cmple(Vec2::ONE), place.size() / source.size(), scale);
        let (tile, seen) = (source.size() * scale, place.intersection(visible));
        let [first, end] =
            [((seen.position() - position) / tile).floor(), ((seen.end() - position) / tile - 1e-3).ceil()];
        let [first, end] =
            [first, end].map(|corner| if end.is_finite() { corner.as_ivec2() } else { IVec2::ZERO });
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| vec2(x as f32, y as f32))).map(
            move |cell| {
                let part = Rect::at(position + cell * tile, tile).intersection(place);
                (
                    self.source(Rect::at(source.position(), part.size() / scale)).size(part.size()),
                    part.position(),
                )
            },
        )
    }

    /// How large a nine-slice's borders are drawn: those that do not fit shrink.
    pub(crate) fn border_scale(&self, middle: Rect, area: Rect) -> Vec2 {
        let borders = self.source.map_or(self.texture.size(), Rect::size) - middle.size();
        self.scale.abs().min(area.size() / borders.max(Vec2::splat(f32::MIN_POSITIVE)))
    }

    /// The nine sprites that fill `area`, with their positions. `middle` counts from the source's top left.
    pub(crate) fn nine_slices(self, middle: Rect, area: Rect) -> impl Iterator<Item = (Self, Vec2)> {
        let source = self.source.unwrap_or(Rect::at(Vec2::ZERO, self.texture.size()));
        let (near, far) = (middle.position(), source.size() - middle.end());
        let scale = self.border_scale(middle, area);
        let texels = [Vec2::ZERO, near, middle.end(), source.size()].map(|cut| source.position() + cut);
        let places = [area.position(), area.position() + near * scale, area.end() - far * scale, area.end()];
        (0..9).map(move |slice| {
            let cell = |cuts: [Vec2; 4]| {
                let corner = |step: usize| vec2(cuts[slice % 3 + step].x, cuts[slice / 3 + step].y);
                Rect::at(corner(0), corner(1) - corner(0))
            };
            let sprite = Self::new(self.texture).source(cell(texels)).size(cell(places).size());
            (Self { tint: self.tint, ..sprite }, cell(places).position())
        })
    }
}

/// The top left of a sprite whose origin is at `position`. Its position is rounded by itself, as the camera's centre is, or
/// a centred sprite of odd size would shake while a camera follows it. A sprite of fractional size may be a tile, and
/// keeps its exact edges so that it leaves no seam.
fn start_on_grid(position: Vec2, to_origin: Vec2, across: Vec2, down: Vec2) -> Vec2 {
    let size = across + down;
    match is_upright(across, down) && size.abs_diff_eq(to_pixel(size), NUDGE) {
        true => to_pixel(position) - to_pixel(to_origin),
        false => position - to_origin,
    }
}

impl<'a> From<&'a Texture> for Sprite<'a> {
    #[inline]
    fn from(texture: &'a Texture) -> Self {
        Self::new(texture)
    }
}
