//! Files on their way to the screen. The decoders and the search have unit tests of their own.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use engine::prelude::*;
use engine::{Filter, Image, Shader};

use crate::objects::census;
use crate::shaders::fill;
use crate::stage::*;

/// Saves as an editor does, by renaming, with a date that moves on however coarse the clock.
pub(crate) fn save(path: &Path, bytes: &[u8]) {
    let before = fs::metadata(path).and_then(|old| old.modified()).unwrap_or(SystemTime::now());
    let draft = path.with_extension("draft");
    fs::write(&draft, bytes).unwrap();
    fs::File::options()
        .write(true)
        .open(&draft)
        .unwrap()
        .set_modified(before + Duration::from_secs(2))
        .unwrap();
    fs::rename(draft, path).unwrap();
}

fn png(width: u32, pixels: &[Pixel]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    image(width, pixels).save_png(file.path()).unwrap();
    fs::read(file).unwrap()
}

fn shows_an_error(picture: &Image) -> bool {
    let [r, g, ..] = picture.at(1, 62);
    r > 90 && g < 40 && picture.each().any(|(_, y, pixel)| y > 32 && pixel[1] > 150)
}

fn reloading() -> Config {
    config().hot_reload(true)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_picture_of_odd_width_under_an_odd_name_is_drawn_texel_for_pixel() {
    on_both(|stage| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mon héros 2.JPG");
        let pixels: Vec<_> = (0..35).map(|i| [7 * i, 255 - i, i, 255]).collect();
        save(&path, &png(7, &pixels));
        let texture = Texture::load(stage.ctx(), &path).unwrap();
        let picture = stage.draw(|frame| frame.sprite(&texture, Vec2::ZERO));
        assert!((0..35).all(|i| picture.at(i % 7, i / 7) == pixels[i as usize]));
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_missing_cut_off_or_oversized_file_is_an_error_that_names_it() {
    on_both(|stage| {
        assert_error(
            Texture::load(stage.ctx(), "art/none.png"),
            &["art/none.png", env!("CARGO_MANIFEST_DIR")],
        );
        assert_error(Shader::load(stage.ctx(), "none.frag"), &["none.frag", "tried"]);
        let load = |bytes: Vec<u8>| Texture::load(stage.ctx(), engine::Asset::from_bytes("bad.png", bytes));
        assert_error(load(png(2, &QUADRANTS)[..45].to_vec()), &["bad.png", "cut off"]);
        let mut header = Vec::new();
        drop(png::Encoder::new(&mut header, 100_000, 100_000).write_header().unwrap());
        assert_error(load(header), &["bad.png", "100000"]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_saved_shader_reloads_with_its_uniforms_and_a_broken_one_shows_its_error() {
    on_both_with(reloading, |stage| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("é ffect.frag");
        let edit = |stage: &mut Stage, declarations: &str, expression: &str| {
            save(&path, glsl(declarations, expression).as_bytes());
            stage.game.run_for(0.5).unwrap();
        };
        edit(stage, "uniform vec4 paint;", "paint");
        let shader = Shader::load(stage.ctx(), &path).unwrap();
        shader.set("paint", Color::RED).unwrap();
        assert_eq!(fill(stage, &shader), RED);

        edit(stage, "uniform vec4 paint;", "paint.grba");
        assert_eq!(fill(stage, &shader), GREEN);
        edit(stage, "", "broken");
        assert_eq!(fill(stage, &shader), GREEN);
        assert!(shows_an_error(&stage.draw(|_| {})));
        let objects = census(stage);

        // These compile, but cannot take the uniform that the game sets.
        for (declarations, expression) in [("uniform float paint;", "vec4(paint)"), ("", "vec4(1.0)")] {
            edit(stage, declarations, expression);
            shader.set("paint", Color::RED).unwrap();
            assert_eq!(fill(stage, &shader), GREEN);
            assert!(shows_an_error(&stage.draw(|_| {})));
        }

        edit(stage, "uniform vec4 paint;", "vec4(0.0, 0.0, 1.0, 1.0)");
        assert_eq!(fill(stage, &shader), BLUE);
        assert!(stage.draw(|_| {}).is_all(BLACK));
        assert_eq!(census(stage), objects);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_saved_texture_reloads_at_its_new_size_while_the_editor_has_the_focus() {
    on_both_with(reloading, |stage| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tile.png");
        save(&path, &png(1, &[RED]));
        let texture = Texture::load(stage.ctx(), &path).unwrap().filter(Filter::Mipmap);
        let look = |stage: &mut Stage| {
            stage.game.run_for(0.5).unwrap();
            stage.draw(|frame| frame.sprite(&texture, Vec2::ZERO))
        };
        stage.game.send(Event::FocusLost);
        assert_eq!(look(stage).box_of(RED), [0, 0, 1, 1]);
        assert!(stage.ctx().is_paused());

        save(&path, &png(3, &[GREEN; 6])[..50]);
        let broken = look(stage);
        assert!(broken.at(0, 0) == RED && shows_an_error(&broken));
        fs::remove_file(&path).unwrap();
        assert_eq!(look(stage).at(0, 0), RED);
        save(&path, &png(3, &[GREEN; 6]));
        let mended = look(stage);
        assert_eq!([mended.ink(), mended.box_of(GREEN)], [[0, 0, 3, 2]; 2]);
    });
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn nothing_reloads_when_that_is_turned_off() {
    on_both_with(
        || config().hot_reload(false),
        |stage| {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("tile.png");
            save(&path, &png(1, &[RED]));
            let texture = Texture::load(stage.ctx(), &path).unwrap();
            save(&path, &png(1, &[GREEN]));
            stage.game.run_for(1.0).unwrap();
            assert_eq!(stage.draw(|frame| frame.sprite(&texture, Vec2::ZERO)).at(0, 0), RED);
        },
    );
}
