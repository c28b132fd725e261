//! The game that `tests/browser` plays. It tells what it has seen in its title, and keys give it orders.

use engine::prelude::*;
use engine::{Asset, Cursor, CursorShape, Job, Sound};

/// `tests/browser` builds it again with another.
const BUILD: &str = "FIRST UPLOAD";
/// The name is awkward on purpose, for a page and for a URL.
const NOTE: &str = "assets/<b> #1 100%.txt";

struct Probe {
    ship: Texture,
    beep: Sound,
    note: String,
    ball: Vec2,
    saved: String,
    events: Vec<String>,
    job: Option<Job<Texture>>,
    loaded: String,
}

impl Probe {
    fn new(ctx: &mut Context, note: String) -> AppResult<Self> {
        ctx.audio().play(&Sound::stream("assets/tone.ogg")?.looping(true));
        let beep = Sound::load("assets/tone.ogg")?.pitch(3.0);
        // Before any key or click, so it must never be heard.
        ctx.audio().play(&beep);
        let saved = ctx.saves().load("state", |bytes| Ok(format!("{bytes:?}")));
        let saved = saved.map_or_else(|error| error.to_string(), Option::unwrap_or_default);
        let ship = Texture::load(ctx, "./assets/ship.png")?;
        Ok(Self {
            ship,
            beep,
            note,
            ball: vec2(100.0, 200.0),
            saved,
            events: Vec::new(),
            job: None,
            loaded: String::new(),
        })
    }

    fn save(&mut self, ctx: &Context, bytes: &[u8]) {
        self.saved =
            ctx.saves().write("state", bytes).map_or_else(|error| error.to_string(), |()| "written".into());
    }

    fn summary(&self, ctx: &Context) -> String {
        format!("ball={:?} seed={}", self.ball, ctx.seed())
    }
}

impl App for Probe {
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        if !matches!(event, Event::MouseMoved { .. }) {
            self.events.push(format!("{event:?}"));
        }
        let Event::KeyPressed { key, modifiers, .. } = *event else { return Ok(()) };
        match key {
            Key::B => _ = ctx.audio().play(&self.beep),
            Key::C => ctx.time().set_frame_cap(Some(20.0))?,
            Key::E => return Err("the disk is made of <cheese>".into()),
            Key::F => ctx.window().set_fullscreen(true),
            Key::G => ctx.window().set_cursor(Cursor::Grabbed),
            Key::H => self.save(ctx, &vec![0; 20 << 20]),
            Key::J => self.job = Some(Texture::load_in_background(ctx, "assets/ship.png")),
            Key::L => ctx.window().set_fullscreen(false),
            Key::P => panic!("told to panic"),
            Key::Q => ctx.quit(),
            Key::R => ctx.rumble(0, 1.0, 5.0),
            Key::S => self.save(ctx, &[0, 255, 128]),
            Key::T => {
                ctx.window().set_text_input(Some(Rect::new(50.0, 60.0, 1.0, 20.0)));
                ctx.window().set_cursor_shape(CursorShape::Text);
                ctx.window().copy("from the game");
            }
            Key::V if modifiers.ctrl => ctx.window().paste(),
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        if let Some(texture) = self.job.as_mut().and_then(Job::take) {
            self.loaded = format!("{:?}", texture?.size());
        }
        self.ball.x += ctx.input().value(Key::Right) * 100.0 * dt;
        if ctx.input().is_down(MouseButton::Left) {
            self.ball = ctx.input().mouse_position();
        }
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::rgb8(10, 60, 110));
        frame.circle(self.ball, 20.0, Color::WHITE);
        frame.sprite(&self.ship, vec2(400.0, 0.0));
        let (ctx, time) = (frame.ctx(), frame.ctx().time());
        ctx.window().set_title(format!(
            "{} {BUILD} lasts={} fullscreen={} held={} frames={} dt={} elapsed={} size={} pixels={} touches={} pacer=({}) overlay={:?} saved=({}) note=({}) job=({}) {:?}",
            self.summary(ctx),
            ctx.saves().will_last(),
            ctx.window().is_fullscreen(),
            ctx.input().is_down(Key::A),
            time.frame_count(),
            time.dt(),
            time.elapsed(),
            ctx.size(),
            ctx.window().pixel_size(),
            ctx.input().touches().len(),
            ctx.stats().pacer_state(),
            ctx.overlay(),
            self.saved,
            self.note,
            self.loaded,
            self.events,
        ));
        Ok(())
    }

    fn exit(&mut self, ctx: &mut Context) -> AppResult {
        println!("{}", self.summary(ctx));
        if self.saved == "written" {
            self.save(ctx, &[0, 255, 128, 7]);
        }
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    let note = Asset::from(NOTE).read_text()?;
    engine::run(Config::new("Probe").id("web-probe"), move |ctx| Probe::new(ctx, note.clone()))
}
