//! A derived state with the engine's own values in it, from one build to the next.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Session, config, make};
use crate::input::Key;
use crate::{
    App, AppResult, Bindings, Color, Context, Filter, Font, Frame, Image, Job, Mesh, Parsed, Rect,
    RenderTarget, Shader, Sound, State, Texture, Voice, Watched,
};

thread_local!(static LAST: Cell<String> = const { Cell::new(String::new()) });

#[derive(Serialize, Deserialize)]
struct Hoard {
    ship: Texture,
    white: Texture,
    /// Clones of those two, and one that is loaded later.
    sprites: Vec<Texture>,
    fonts: Vec<Font>,
    shaders: Vec<Shader>,
    target: RenderTarget,
    cube: Mesh,
    music: Voice,
    jingle: Option<(Sound, Voice)>,
    gravity: Parsed<u32>,
    level: (Watched, u32),
    job: Job<u32>,
    keys: Bindings<u8>,
    area: (Rect, Color, Vec2),
    #[serde(with = "crate::fresh")]
    folder: PathBuf,
}

const SOUNDS: &str = "src/audio/tests/fixtures";

impl Hoard {
    fn new(ctx: &Context, folder: &Path, ship: &str, music: &str) -> AppResult<Self> {
        Ok(Self {
            ship: Texture::load(ctx, format!("examples/{ship}"))?,
            white: Texture::from_image(ctx, &Image::new(3, 1, vec![255; 12])?)?,
            sprites: Vec::new(),
            fonts: Vec::new(),
            shaders: Vec::new(),
            target: RenderTarget::new(ctx, 5, 5)?,
            cube: Mesh::cube(ctx)?,
            music: ctx.audio().play(&Sound::stream(format!("{SOUNDS}/{music}"))?.looping(true)),
            jingle: None,
            gravity: ctx.watch(folder.join("gravity")).parsed(|file| Ok(file.read_text()?.parse()?))?,
            level: (ctx.watch(folder.join("gravity")), 0),
            job: ctx.spawn(|| Ok(5)),
            keys: Bindings::new().with(0, Key::Space),
            area: (Rect::default(), Color::RED, Vec2::INFINITY),
            folder: folder.into(),
        })
    }
}

impl App for Hoard {
    fn state(&mut self) -> Option<&mut dyn State> {
        Some(self)
    }

    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        self.area.0.x += self.job.take().transpose()?.unwrap_or(0) as f32;
        self.level.1 = self.level.0.reload(|file| Ok(file.read_text()?.parse()?)).unwrap_or(self.level.1);
        if self.keys.was_pressed(ctx.input(), 0) {
            let loaded = Texture::load(ctx, "examples/platformer/assets/font.png")?.filter(Filter::Nearest);
            self.sprites = vec![self.ship.clone(), self.white.clone(), loaded];
            self.fonts.push(
                Font::load("../tests/tests/pictures/fixtures/variable.ttf")?
                    .weight(700.0)
                    .fallback(&Font::default()),
            );
            self.shaders.push(Shader::load(ctx, "examples/assets/plasma.frag")?);
            let jingle = Sound::load(format!("{SOUNDS}/long.ogg"))?.looping(true).group("jingles");
            self.jingle = Some((jingle.clone(), ctx.audio().play(&jingle)));
            self.keys.bind(1, Key::J);
        }
        let sprites =
            Vec::from_iter(self.sprites.iter().map(|sprite| (sprite.size().x, sprite.is_nearest())));
        let width = |font| ctx.measure_text("Ab", crate::TextStyle::new(20.0).font(font)).x;
        let jingle = self.jingle.as_ref().map(|(sound, voice)| (sound.length(), voice.is_playing()));
        LAST.set(format!(
            "{sprites:?} {:?} {:?} {jingle:?} {:?} {:?} gravity {} {} voices {}",
            Vec::from_iter(self.fonts.iter().map(width)),
            self.shaders,
            self.keys.buttons(1),
            self.area,
            self.gravity.get(),
            self.level.1,
            ctx.audio().positions().len(),
        ));
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn every_handle_comes_back_and_an_edit_to_the_start_or_to_a_file_takes_effect() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("gravity"), "9").unwrap();
    let hoard = |ship: &'static str, music: &'static str| {
        let folder = folder.path().to_owned();
        make(move |ctx| Hoard::new(ctx, &folder, ship, music))
    };
    let mut session = Session::new(hoard("assets/sheet.png", "mono.ogg"), config(), &[]);
    session.play(10);
    session.tap(Key::Space);
    session.play(400);
    let before = LAST.take();
    assert!(before.contains("x: 5.0") && before.ends_with("gravity 9 0 voices 2"), "{before}");
    session.rebuild();
    session.play(1);
    assert_eq!((LAST.take(), session.caption()), (before.clone(), String::new()));

    // Going back does not undo the saving of a file.
    session.play(200);
    session.runner().ctx_mut().watchers.pretend(&folder.path().join("gravity"), b"4");
    session.play(1);
    session.tap(Key::F4);
    session.play(1);
    assert_eq!(LAST.take(), before.replace("gravity 9 0", "gravity 4 4"));

    session.rebuild_as(hoard("platformer/assets/hero.png", "stereo.ogg"));
    session.play(1);
    let (after, hero) = (LAST.take(), Image::load("examples/platformer/assets/hero.png").unwrap().width());
    assert!(
        after.starts_with(&format!("[({hero}.0, false), (3.0, false)")) && after.ends_with("voices 2"),
        "{after}"
    );
    assert!(session.runner().ctx().audio().positions().iter().any(|(path, _)| path.ends_with("stereo.ogg")));
}

/// A game whose `x` depends on a count outside its state, as it would on a static or on a map's order.
#[derive(Serialize, Deserialize)]
struct Drifter {
    calm: u8,
    x: u32,
}

thread_local!(static UPDATES: Cell<u32> = const { Cell::new(0) });

impl App for Drifter {
    fn state(&mut self) -> Option<&mut dyn State> {
        Some(self)
    }

    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        self.x = UPDATES.replace(UPDATES.get() + 1);
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn laps_that_differ_from_each_other_name_the_field_even_after_an_edit() {
    let mut session = Session::new(make(|_| Ok(Drifter { calm: 0, x: 0 })), config(), &[]);
    session.play(100);
    session.tap(Key::F9);
    session.play(60);
    session.tap(Key::F9);
    session.rebuild();
    session.play(50);
    assert!(
        !session.caption().contains("This is another game"),
        "the first lap has nothing of this build to compare"
    );
    session.play(60);
    assert!(
        session.caption().contains("another game from second 2 on, with no edit: `x` differs first"),
        "{}",
        session.caption()
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_missing_file_halts_the_game_until_it_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level");
    struct Reader(PathBuf);
    impl App for Reader {
        fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
            Ok((ctx.time().frame_count() == 100)
                .then(|| crate::Asset::from(&self.0).read())
                .transpose()
                .map(drop)?)
        }
        fn render(&mut self, _: &mut Frame) -> AppResult {
            Ok(())
        }
    }
    let wanted = file.clone();
    let mut session = Session::new(make(move |_| Ok(Reader(wanted.clone()))), config(), &[]);
    session.play(150);
    assert!(session.frame() == 100 && session.runner().game.overlay.errors[0].contains("cannot find"));
    fs::write(file, "").unwrap();
    session.play(100);
    assert!(session.frame() > 130 && session.runner().game.overlay.errors.is_empty());
}
