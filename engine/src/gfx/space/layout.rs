//! Where the game's picture goes in the window.

use glam::{UVec2, Vec2};

use super::rect::Rect;

/// How a fixed-size [canvas](crate::Config::canvas) fills the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Scaling {
    /// The canvas is as large as fits, undistorted, with black bars. It is drawn at the window's full resolution.
    Letterbox,
    /// The canvas covers the whole window, and is distorted if their shapes differ.
    Stretch,
    /// The canvas is drawn at its own resolution, then enlarged by a whole number, with black bars.
    PixelPerfect,
    /// The canvas is drawn at its own resolution, then enlarged as far as fits, with black bars. Its pixels stay sharp and
    /// even: only the window's pixels on a border between two of them are blended.
    PixelFit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    /// The size of the game's picture, in the game's coordinates.
    pub size: Vec2,
    /// All the pixels that there are, and the game's part of them.
    pub whole: UVec2,
    pub area: Rect,
    /// The resolution at which the game draws.
    pub pixels: UVec2,
    /// That resolution before the automatic render scale lowered it.
    pub most_pixels: UVec2,
    /// It is drawn at the canvas's own resolution.
    pub is_pixel_art: bool,
}

impl Layout {
    pub(crate) fn new(
        window: UVec2,
        scale_factor: f32,
        canvas: Option<(UVec2, Scaling)>,
        render_scale: f32,
    ) -> Self {
        let whole = window.max(UVec2::ONE);
        let window = whole.as_vec2();
        let size = canvas.map_or(window / scale_factor, |(size, _)| size.as_vec2());
        let fit = (window / size).min_element();
        let is_pixel_art = matches!(canvas, Some((_, Scaling::PixelPerfect | Scaling::PixelFit)));
        let shown = match canvas {
            None | Some((_, Scaling::Stretch)) => window,
            Some((_, Scaling::PixelPerfect)) if fit >= 1.0 => size * fit.floor(),
            Some(_) => (size * fit).round().max(Vec2::ONE),
        };
        let pixels = if is_pixel_art { size } else { (shown * render_scale).round().max(Vec2::ONE) };
        Self {
            size,
            whole,
            area: Rect::at(((window - shown) / 2.0).floor(), shown),
            pixels: pixels.as_uvec2(),
            most_pixels: pixels.as_uvec2(),
            is_pixel_art,
        }
    }

    /// At a `share` of its render scale.
    pub(crate) fn reduced(self, share: f32) -> Self {
        let share = if self.is_pixel_art { 1.0 } else { share };
        Self { pixels: (self.most_pixels.as_vec2() * share).round().as_uvec2().max(UVec2::ONE), ..self }
    }

    /// From the window's pixels to the game's coordinates.
    pub(crate) fn to_game(self, point: Vec2) -> Vec2 {
        (point - self.area.position()) / (self.area.size() / self.size)
    }

    pub(crate) fn to_window(self, point: Vec2) -> Vec2 {
        point * (self.area.size() / self.size) + self.area.position()
    }
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2};

    use super::*;

    #[test]
    fn the_mouse_maps_back_under_every_scaling() {
        let at = |scaling: Option<Scaling>| {
            let layout = Layout::new(uvec2(1000, 500), 1.25, scaling.map(|s| (uvec2(200, 200), s)), 0.5);
            (layout.to_game(vec2(600.0, 150.0)), layout.pixels)
        };
        assert_eq!(at(None), (vec2(480.0, 120.0), uvec2(500, 250)));
        assert_eq!(at(Some(Scaling::Stretch)), (vec2(120.0, 60.0), uvec2(500, 250)));
        assert_eq!(at(Some(Scaling::Letterbox)), (vec2(140.0, 60.0), uvec2(250, 250)));
        assert_eq!(at(Some(Scaling::PixelPerfect)), (vec2(150.0, 50.0), uvec2(200, 200)));
        assert_eq!(at(Some(Scaling::PixelFit)), (vec2(140.0, 60.0), uvec2(200, 200)));
    }

    #[test]
    fn a_window_of_no_size_still_has_a_layout() {
        let layout = Layout::new(UVec2::ZERO, 1.0, Some((uvec2(320, 20), Scaling::Letterbox)), 0.1);
        assert!(layout.to_game(Vec2::ONE).is_finite());
        assert_eq!(layout.pixels, UVec2::ONE);
    }
}
