//! A harness that draws a closure, and ways to question the picture.

use std::cell::RefCell;

use engine::glow::{self, HasContext};
use engine::prelude::*;
use engine::{Asset, Harness, Image, Shader};

pub(crate) type Pixel = [u8; 4];

pub(crate) const BLACK: Pixel = [0, 0, 0, 255];
pub(crate) const WHITE: Pixel = [255; 4];
pub(crate) const RED: Pixel = [255, 0, 0, 255];
pub(crate) const GREEN: Pixel = [0, 255, 0, 255];
pub(crate) const BLUE: Pixel = [0, 0, 255, 255];
/// Top left, top right, bottom left, bottom right.
pub(crate) const QUADRANTS: [Pixel; 4] = [RED, GREEN, BLUE, WHITE];
pub(crate) const ALL: Rect = Rect::new(0.0, 0.0, 64.0, 64.0);

/// macOS has no OpenGL ES, nor has Wine or many a Windows driver.
pub(crate) const GLES_OR_NOT: &[bool] = if cfg!(target_os = "linux") { &[false, true] } else { &[false] };

type Draw<'a> = &'a mut dyn FnMut(&mut Frame);

thread_local!(static LOGGED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Keeps each thread's warnings and errors, since a debug build takes GL's errors before a test can.
struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        LOGGED.with_borrow_mut(|logged| logged.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

/// This thread's warnings and errors since the last call.
pub(crate) fn take_logged() -> Vec<String> {
    LOGGED.take()
}

pub(crate) struct Scene {
    draw: Option<Draw<'static>>,
}

impl App for Scene {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.draw.iter_mut().for_each(|draw| draw(frame));
        Ok(())
    }
}

pub(crate) struct Stage {
    pub game: Harness<Scene>,
}

pub(crate) fn config() -> Config {
    Config::new("Pictures").size(64, 64)
}

/// Runs `test` in a 64×64 window on each API.
pub(crate) fn on_both(test: impl Fn(&mut Stage)) {
    on_both_with(config, test);
}

pub(crate) fn on_both_with(config: impl Fn() -> Config, test: impl Fn(&mut Stage)) {
    for &gles in GLES_OR_NOT {
        println!("on {}", if gles { "GLES" } else { "GL" });
        let mut stage = Stage::new(config(), gles);
        test(&mut stage);
        stage.assert_no_gl_error();
    }
}

impl Stage {
    pub(crate) fn new(config: Config, gles: bool) -> Self {
        if log::set_logger(&Logger).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        let driver = std::env::var("EXPECTED_DRIVER").unwrap_or_default();
        // ANGLE has only OpenGL ES.
        let gles = gles || driver == "angle";
        let game = Harness::new(config.gles(gles), |_| Ok(Scene { draw: None })).unwrap();
        assert_eq!(game.ctx().gl_info().gles, gles);
        let renderer = game.ctx().gl_info().renderer.to_lowercase();
        assert!(renderer.contains(&driver), "tests/drivers asked for {driver}, but got {renderer}");
        Self { game }
    }

    pub(crate) fn ctx(&self) -> &Context {
        self.game.ctx()
    }

    pub(crate) fn try_draw(&mut self, mut draw: impl FnMut(&mut Frame)) -> engine::Result<Image> {
        assert!(self.game.is_running(), "a game that has failed draws no more");
        // SAFETY: the borrow is taken back before this returns. After a panic no more frames run.
        let draw = unsafe { std::mem::transmute::<Draw<'_>, Draw<'static>>(&mut draw) };
        self.game.app_mut().draw = Some(draw);
        let stepped = self.game.step(1);
        self.game.app_mut().draw = None;
        stepped.and_then(|()| self.game.screenshot())
    }

    #[track_caller]
    pub(crate) fn draw(&mut self, draw: impl FnMut(&mut Frame)) -> Image {
        let picture = self.try_draw(draw).unwrap();
        self.assert_no_gl_error();
        picture
    }

    #[track_caller]
    pub(crate) fn assert_no_gl_error(&self) {
        // SAFETY: the context is current inside `gl`.
        assert_eq!(self.ctx().gl(|gl| unsafe { gl.get_error() }), glow::NO_ERROR, "a GL error");
        assert_eq!(take_logged().iter().find(|line| line.starts_with("OpenGL error")), None);
    }

    pub(crate) fn texture(&self, width: u32, pixels: &[Pixel]) -> Texture {
        Texture::from_image(self.ctx(), &image(width, pixels)).unwrap()
    }

    /// A 2×2 texture of `QUADRANTS`, unfiltered.
    pub(crate) fn quadrants(&self) -> Texture {
        self.texture(2, &QUADRANTS).filter(engine::Filter::Nearest)
    }

    pub(crate) fn try_shader(&self, source: &str) -> engine::Result<Shader> {
        Shader::load(self.ctx(), Asset::from_bytes("test.frag", source.as_bytes().to_vec()))
    }

    /// A shader whose colour is `expression`.
    #[track_caller]
    pub(crate) fn shader(&self, declarations: &str, expression: &str) -> Shader {
        self.try_shader(&glsl(declarations, expression)).unwrap()
    }
}

/// A font that kerns, and has ligatures.
pub(crate) fn ubuntu() -> engine::Font {
    engine::Font::load(Asset::from_bytes("ubuntu.ttf", epaint_default_fonts::UBUNTU_LIGHT)).unwrap()
}

pub(crate) fn glsl(declarations: &str, expression: &str) -> String {
    let inputs = "in vec2 v_uv;\nin vec4 v_color;\nuniform sampler2D u_texture;\nout vec4 color;";
    format!("{inputs}\n{declarations}\nvoid main() {{\n    color = {expression};\n}}\n")
}

pub(crate) fn image(width: u32, pixels: &[Pixel]) -> Image {
    Image::new(width, pixels.len() as u32 / width, pixels.concat()).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(actual: Pixel, expected: Pixel, tolerance: u8) {
    let near = actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
    assert!(near, "{actual:?} is not {expected:?} ± {tolerance}");
}

#[track_caller]
pub(crate) fn assert_error<T: std::fmt::Debug>(result: engine::Result<T>, words: &[&str]) {
    let error = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error:?} lacks one of {words:?}");
}

pub(crate) trait Look {
    fn at(&self, x: u32, y: u32) -> Pixel;
    fn each(&self) -> impl Iterator<Item = (u32, u32, Pixel)>;

    /// The box around the pixels that pass `test`: left, top, width, height.
    fn box_where(&self, test: impl Fn(Pixel) -> bool) -> [u32; 4] {
        let found = self.each().filter(|&(.., pixel)| test(pixel)).map(|(x, y, _)| [x, y, x + 1, y + 1]);
        let around = found.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        around.map_or([0; 4], |[left, top, right, bottom]| [left, top, right - left, bottom - top])
    }

    fn box_of(&self, color: Pixel) -> [u32; 4] {
        self.box_where(|pixel| pixel == color)
    }

    /// The box around all that is not black.
    fn ink(&self) -> [u32; 4] {
        self.box_where(|pixel| pixel != BLACK)
    }

    /// The area, in pixels, that white or red covers.
    fn coverage(&self) -> f32 {
        self.each().map(|(.., pixel)| f32::from(pixel[0]) / 255.0).sum()
    }

    fn is_all(&self, color: Pixel) -> bool {
        self.each().all(|(.., pixel)| pixel == color)
    }

    /// The middle of each quarter of a box, in the order of `QUADRANTS`.
    fn quarters(&self, [x, y, w, h]: [u32; 4]) -> [Pixel; 4] {
        [(1, 1), (3, 1), (1, 3), (3, 3)].map(|(i, j)| self.at(x + w * i / 4, y + h * j / 4))
    }

    /// The largest difference in any channel.
    fn distance(&self, other: &Self) -> u8 {
        let channels = self.each().flat_map(|(x, y, pixel)| pixel.into_iter().zip(other.at(x, y)));
        channels.map(|(a, b)| a.abs_diff(b)).max().unwrap()
    }
}

impl Look for Image {
    fn at(&self, x: u32, y: u32) -> Pixel {
        self.pixel(x, y).unwrap()
    }

    fn each(&self) -> impl Iterator<Item = (u32, u32, Pixel)> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| (x, y, self.at(x, y))))
    }
}
