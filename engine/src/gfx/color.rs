use glam::Vec4;

/// Adding this to a float leaves its nearest whole number in the lowest bits, which unlike a cast is vectorised.
const WHOLE: f32 = (1 << 23) as f32;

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
        let parts = Vec4::new(self.r, self.g, self.b, self.a).max(Vec4::ZERO).min(Vec4::ONE);
        // A little over 255, so that a half rounds up.
        let [r, g, b, a] = (parts.with_w(1.0) * (parts.w * 255.0001) + WHOLE).to_array();
        [r.to_bits() as u8, g.to_bits() as u8, b.to_bits() as u8, a.to_bits() as u8]
    }
}

#[inline]
pub(crate) fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [scaled(r, a), scaled(g, a), scaled(b, a), a]
}

/// The product over 255, to the nearest.
#[inline(always)]
fn scaled(level: u8, alpha: u8) -> u8 {
    let product = u16::from(level) * u16::from(alpha) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// An alpha of 255, in a pixel's bits.
const OPAQUE: u32 = 0xff00_0000;
/// In pixels.
const STRETCH: usize = 256;

/// The stretches of a picture, less those that are all opaque or all clear, as most are.
#[inline]
fn translucent(pixels: &mut [[u8; 4]]) -> impl Iterator<Item = &mut [[u8; 4]]> {
    pixels.chunks_mut(STRETCH).filter(|stretch| {
        let bits = stretch.iter().map(|&pixel| u32::from_le_bytes(pixel));
        let (all, any) = bits.fold((OPAQUE, 0), |(all, any), pixel| (all & pixel, any | pixel));
        all != OPAQUE && any != 0
    })
}

pub(crate) fn premultiply(pixels: &mut [[u8; 4]]) {
    let mut factors = [[0; 4]; STRETCH];
    for stretch in translucent(pixels) {
        // In two plain loops, which the compiler vectorises.
        for (factors, &pixel) in factors.iter_mut().zip(&*stretch) {
            let alpha = u32::from_le_bytes(pixel) >> 24;
            *factors = (alpha | (alpha << 8) | (alpha << 16) | OPAQUE).to_le_bytes();
        }
        for (level, &factor) in stretch.as_flattened_mut().iter_mut().zip(factors.as_flattened()) {
            *level = scaled(*level, factor);
        }
    }
}

/// Gives premultiplied pixels straight alpha, or with `opaque` puts them over black.
pub(crate) fn straighten(pixels: &mut [[u8; 4]], opaque: bool) {
    if opaque {
        return pixels
            .iter_mut()
            .for_each(|pixel| *pixel = (u32::from_le_bytes(*pixel) | OPAQUE).to_le_bytes());
    }
    for stretch in translucent(pixels) {
        stretch.iter_mut().for_each(|pixel| *pixel = straight(*pixel));
    }
}

/// Added light has more colour than alpha, which straight alpha cannot say. It gets as much alpha as it
/// needs to look the same over black.
#[inline]
fn straight(pixel: [u8; 4]) -> [u8; 4] {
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
            let mut pixels = [[0, level, 0, alpha], [9, 9, 9, 255]];
            premultiply(&mut pixels);
            assert_eq!(pixels, [[0, product, 0, alpha], [9, 9, 9, 255]]);
            let needed = level.max(alpha);
            let quotient = (f64::from(level) * 255.0 / f64::from(needed.max(1))).round() as u8;
            assert_eq!(straight([level, 0, level, alpha]), [quotient, 0, quotient, needed]);
        }
    }
}
