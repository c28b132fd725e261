/// An sRGB colour with straight alpha; each part runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
pub(crate) fn premultiplied(pixel: [u8; 4]) -> [u8; 4] {
    // Two channels at a time, each in 16 bits. The shifts divide by 255, to the nearest.
    let scaled = |pair: u32| {
        let product = (pair & 0x00ff_00ff) * u32::from(pixel[3]) + 0x0080_0080;
        ((product + ((product >> 8) & 0x00ff_00ff)) >> 8) & 0x00ff_00ff
    };
    let bits = u32::from_le_bytes(pixel) | OPAQUE;
    (scaled(bits) | (scaled(bits >> 8) << 8)).to_le_bytes()
}

/// An alpha of 255, in a pixel's bits.
const OPAQUE: u32 = 0xff00_0000;

/// Changes each pixel, but skips the long opaque stretches that most pictures have.
#[inline]
fn change_translucent(pixels: &mut [[u8; 4]], change: impl Fn([u8; 4]) -> [u8; 4]) {
    for stretch in pixels.chunks_mut(128) {
        if stretch.iter().fold(OPAQUE, |all, &pixel| all & u32::from_le_bytes(pixel)) != OPAQUE {
            stretch.iter_mut().for_each(|pixel| *pixel = change(*pixel));
        }
    }
}

pub(crate) fn premultiply(pixels: &mut [[u8; 4]]) {
    change_translucent(pixels, premultiplied);
}

/// Gives premultiplied pixels straight alpha, or with `opaque` puts them over black.
pub(crate) fn straighten(pixels: &mut [[u8; 4]], opaque: bool) {
    match opaque {
        true => change_translucent(pixels, |pixel| (u32::from_le_bytes(pixel) | OPAQUE).to_le_bytes()),
        false => change_translucent(pixels, straight),
    }
}

/// Added light has more colour than alpha, which straight alpha cannot say. It gets as much alpha as it
/// needs to look the same over black.
#[inline]
fn straight(pixel: [u8; 4]) -> [u8; 4] {
    /// Adding this to a float leaves its nearest whole number in the lowest bits, which unlike a cast is vectorised.
    const WHOLE: f32 = (1 << 23) as f32;
    let bits = u32::from_le_bytes(pixel);
    let [r, g, b, a] = [0, 8, 16, 24].map(|shift| ((bits >> shift) & 0xff) as f32);
    let max = |a: f32, b: f32| if a > b { a } else { b };
    let alpha = max(max(r, g), max(b, a));
    // A little over 255, so that a half rounds up.
    let scale = 255.001 / max(alpha, 1.0);
    let byte = |part: f32| (part + WHOLE).to_bits() & 0xff;
    (byte(r * scale) | (byte(g * scale) << 8) | (byte(b * scale) << 16) | (byte(alpha) << 24)).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_is_converted_to_the_nearest_both_ways() {
        for (level, alpha) in (0..=255_u8).flat_map(|level| (0..=255_u8).map(move |alpha| (level, alpha))) {
            let product = (f64::from(level) * f64::from(alpha) / 255.0).round() as u8;
            assert_eq!(premultiplied([level, 0, level, alpha]), [product, 0, product, alpha]);
            assert_eq!(premultiplied([0, level, 0, alpha]), [0, product, 0, alpha]);
            let needed = level.max(alpha);
            let quotient = (f64::from(level) * 255.0 / f64::from(needed.max(1))).round() as u8;
            assert_eq!(straight([level, 0, level, alpha]), [quotient, 0, quotient, needed]);
        }
    }
}
