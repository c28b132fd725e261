/// An sRGB colour with straight alpha; each part runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "r, g, b and a explain themselves")]
pub struct Color {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

impl Color {
    /// `#ffffff`
    pub const WHITE: Self = Self::hex(0xffffff);
    /// `#808080`
    pub const GRAY: Self = Self::hex(0x808080);
    /// `#000000`
    pub const BLACK: Self = Self::hex(0x000000);
    /// `#ff0000`
    pub const RED: Self = Self::hex(0xff0000);
    /// `#00ff00`
    pub const GREEN: Self = Self::hex(0x00ff00);
    /// `#0000ff`
    pub const BLUE: Self = Self::hex(0x0000ff);
    /// `#ffff00`
    pub const YELLOW: Self = Self::hex(0xffff00);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self::BLACK.with_alpha(0.0);

    /// An opaque colour from parts between 0 and 1.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour from parts between 0 and 1.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from bytes.
    pub const fn rgb8(r: u8, g: u8, b: u8) -> Self {
        Self::rgba8(r, g, b, 255)
    }

    /// A colour from bytes.
    pub const fn rgba8(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self::rgba(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0)
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb8(r, g, b)
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// This colour at `t` = 0, and `other` at `t` = 1.
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * t;
        Self::rgba(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    #[inline]
    pub(crate) fn premultiplied(self) -> [f32; 4] {
        let [r, g, b, a] = [self.r, self.g, self.b, self.a].map(|part| part.clamp(0.0, 1.0));
        [r * a, g * a, b * a, a]
    }

    #[inline]
    pub(crate) fn premultiplied_bytes(self) -> [u8; 4] {
        self.premultiplied().map(|part| (part * 255.0 + 0.5) as u8)
    }
}

#[inline]
pub(crate) fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [r, g, b, 255].map(|part| ((u16::from(part) * u16::from(a) + 127) / 255) as u8)
}

/// Added light has more colour than alpha, which straight alpha cannot say. It gets as much alpha as it
/// needs to look the same over black.
pub(crate) fn straight([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let alpha = r.max(g).max(b).max(a);
    let divided = |part: u8| ((u32::from(part) * 255 + u32::from(alpha / 2)) / u32::from(alpha.max(1))) as u8;
    [divided(r), divided(g), divided(b), alpha]
}
