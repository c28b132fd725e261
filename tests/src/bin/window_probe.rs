//! A game that prints what it sees: one line for each hook that runs.
//!
//! Arguments set it up, as `NAME` or `NAME=VALUE`. Lines on its standard input are commands in the
//! same form. Escape quits, P panics, and the right arrow moves a ball.

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use engine::prelude::*;
use engine::{Cursor, Error, Overlay, Shader};
use engine_tests::probe::{BACKGROUND, MARKER, MARKER_SIDE, SIZE};

const WATCHED_KEYS: [Key; 3] = [Key::W, Key::Space, Key::Right];

#[derive(Clone, Default)]
struct Options {
    /// The hook that returns an error.
    fail: String,
    /// The hook that panics.
    panic: String,
    /// The hook that never returns.
    hang: String,
    panics_in_drop: bool,
    close_refusals: u32,
    /// Whether to draw `sprite.png` with `sprite.frag`.
    assets: bool,
}

impl Options {
    fn enter(&self, hook: &str) -> AppResult {
        assert!(self.panic != hook, "told to panic in {hook}");
        if self.panic == "thread" {
            let fatal = std::thread::spawn(|| panic!("told to panic in thread")).join();
            std::panic::catch_unwind(|| panic!("harmless")).ok();
            fatal.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        if self.panic == "joined" {
            std::thread::spawn(|| panic!("told to panic in a joined thread")).join().expect("it ends well");
        }
        if self.hang == hook {
            std::thread::sleep(std::time::Duration::MAX);
        }
        if self.fail == hook { Err("the disk is made of cheese".into()) } else { Ok(()) }
    }
}

struct Probe {
    options: Options,
    commands: Receiver<String>,
    sprite: Option<(Texture, Shader)>,
    job: Option<engine::Job<()>>,
    ball: Vec2,
    started: Instant,
}

impl Probe {
    fn new(ctx: &mut Context, options: Options) -> AppResult<Self> {
        options.enter("start")?;
        let info = ctx.gl_info();
        println!("start gles={} samples={} overlay={:?}", info.gles, info.samples, ctx.overlay());
        println!("pacing {}\nseed {}\n{info}", ctx.time().pacing().name(), ctx.seed());
        let (sender, commands) = mpsc::channel();
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        let mut sprite = None;
        if options.assets {
            sprite = Some((Texture::load(ctx, "sprite.png")?, Shader::load(ctx, "sprite.frag")?));
        }
        Ok(Self {
            options,
            commands,
            sprite,
            job: None,
            ball: vec2(50.0 + (ctx.seed() % 100) as f32, 200.0),
            started: Instant::now(),
        })
    }
}

impl App for Probe {
    fn input(&mut self, ctx: &mut Context, event: &Event) -> AppResult {
        println!("event {event:?}");
        match event {
            Event::KeyPressed { key: Key::Escape, .. } => ctx.quit(),
            Event::KeyPressed { key: Key::P, .. } => panic!("told to panic by a key"),
            Event::KeyPressed { .. } => self.options.enter("input")?,
            Event::CloseRequested if self.options.close_refusals > 0 => {
                self.options.close_refusals -= 1;
                ctx.cancel_quit();
            }
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.options.enter("update")?;
        if self.options.panic == "job" {
            let job = self.job.get_or_insert_with(|| ctx.spawn(|| panic!("told to panic in a job")));
            job.take().transpose()?;
        }
        self.commands.try_iter().try_for_each(|command| obey(ctx, &command))?;
        let (time, input, window) = (ctx.time(), ctx.input(), ctx.window());
        if input.is_down(Key::Right) {
            self.ball.x = (self.ball.x + 70.0 * dt) % ctx.size().x;
        }
        if input.was_pressed(MouseButton::Left) {
            self.ball = input.mouse_position();
        }
        let keys =
            |is: &dyn Fn(Key) -> bool| WATCHED_KEYS.into_iter().filter(|&key| is(key)).collect::<Vec<_>>();
        println!(
            "update frame={} dt={dt} raw_dt={} min_dt={} max_dt={} down={:?} pressed={:?} released={:?} \
             text={:?} mouse={} wheel={} size={} pixels={} scale={} focus={} fullscreen={} ball={}",
            time.frame_count(),
            time.raw_dt(),
            time.min_dt(),
            time.max_dt(),
            keys(&|key| input.is_down(key)),
            keys(&|key| input.was_pressed(key)),
            keys(&|key| input.was_released(key)),
            input.text(),
            input.mouse_position(),
            input.wheel(),
            ctx.size(),
            window.pixel_size(),
            window.scale_factor(),
            window.has_focus(),
            window.is_fullscreen(),
            self.ball,
        );
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.options.enter("render")?;
        let ctx = frame.ctx();
        let (dropped, reported) = (ctx.stats().dropped_time(), ctx.stats().reported_rate());
        let (paused, clock, timestamps) =
            (ctx.is_paused(), self.started.elapsed().as_secs_f64(), ctx.stats().has_timestamps());
        println!(
            "render paused={paused} dropped={dropped} reported={reported:?} clock={clock} timestamps={timestamps}"
        );
        let color = |[r, g, b, _]: [u8; 4]| Color::rgb8(r, g, b);
        let (size, side) = (frame.size(), MARKER_SIDE as f32);
        frame.clear(color(BACKGROUND));
        frame.rect(Rect::new(size.x - side, size.y - side, side, side), color(MARKER));
        frame.circle(self.ball, 8.0, Color::WHITE);
        if let Some((texture, shader)) = &self.sprite {
            let sprite = Sprite::new(texture).size(Vec2::splat(side));
            frame.with_shader(shader).sprite(sprite, Vec2::ZERO);
        }
        Ok(())
    }

    fn exit(&mut self, _: &mut Context) -> AppResult {
        println!("exit");
        self.options.enter("exit")
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        println!("drop");
        assert!(!self.options.panics_in_drop, "told to panic in drop");
    }
}

fn name_and_value(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, ""))
}

fn width_and_height(text: &str) -> AppResult<(u32, u32)> {
    let (width, height) = text.split_once('x').ok_or("a size is WIDTHxHEIGHT")?;
    Ok((width.parse()?, height.parse()?))
}

fn obey(ctx: &Context, command: &str) -> AppResult {
    let window = ctx.window();
    match name_and_value(command) {
        ("title", title) => window.set_title(title),
        ("size", size) => width_and_height(size).map(|(width, height)| window.set_size(width, height))?,
        ("fullscreen", monitor) => window.set_fullscreen_on(monitor.parse()?),
        ("windowed", _) => window.set_fullscreen(false),
        ("cursor", "normal") => window.set_cursor(Cursor::Normal),
        ("cursor", "confined") => window.set_cursor(Cursor::Confined),
        ("cursor", "grabbed") => window.set_cursor(Cursor::Grabbed),
        ("max-dt", seconds) => ctx.time().set_max_dt(seconds.parse()?)?,
        ("cursor", "hand") => window.set_cursor_shape(engine::CursorShape::Hand),
        ("cursor", "image") => window.set_cursor_image(&engine::Image::new(8, 8, vec![255; 256])?, 4, 4)?,
        ("copy", text) => window.copy(text),
        ("paste", _) => window.paste(),
        ("caret", _) => window.set_text_input(Some(Rect::new(50.0, 60.0, 1.0, 20.0))),
        ("save", text) => save_over_an_open_file(ctx, text)?,
        #[cfg(windows)]
        ("clip", _) => println!("clip {:?}", pointer_clip()),
        ("quit", _) => ctx.quit(),
        ("quit-until", file) => quit_during_a_job(ctx, file.into()),
        _ => return Err(format!("unknown command {command:?}").into()),
    }
    println!("obeyed {command}");
    Ok(())
}

/// The job lasts until `file` exists.
fn quit_during_a_job(ctx: &Context, file: std::path::PathBuf) {
    drop(ctx.spawn(move || {
        while !file.exists() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        println!("job done");
        Ok(())
    }));
    ctx.quit();
}

/// The rectangle that Windows holds the pointer in: left, top, right and bottom.
#[cfg(windows)]
fn pointer_clip() -> [i32; 4] {
    #[link(name = "user32")]
    unsafe extern "system" {
        safe fn GetClipCursor(rectangle: &mut [i32; 4]) -> i32;
    }
    let mut rectangle = [0; 4];
    GetClipCursor(&mut rectangle);
    rectangle
}

/// As when a virus scanner is reading the last save.
fn save_over_an_open_file(ctx: &Context, text: &str) -> AppResult {
    ctx.saves().write("slot", "old")?;
    let mut options = std::fs::File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let file = options.read(true).open(ctx.saves().folder().ok_or("no save folder")?.join("slot"))?;
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(300));
        drop(file);
    });
    Ok(ctx.saves().write("slot", text)?)
}

/// As a game would that has a use of its own for Ctrl+C.
#[cfg(unix)]
fn handle_interrupts() {
    extern "C" fn handler(_: libc::c_int) {
        let line = b"own handler\n";
        // SAFETY: the length is the buffer's.
        unsafe { libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len()) };
    }
    // SAFETY: the handler calls only what a handler may.
    unsafe { libc::signal(libc::SIGINT, handler as extern "C" fn(_) as libc::sighandler_t) };
}

fn parse_arguments() -> AppResult<(Config, Options)> {
    let mut config = Config::new("Probe").size(SIZE.0, SIZE.1).overlay(Overlay::Off);
    let mut options = Options::default();
    for argument in std::env::args().skip(1) {
        match name_and_value(&argument) {
            ("size", size) => config = width_and_height(size).map(|(w, h)| config.size(w, h))?,
            ("fullscreen", monitor) => config = config.fullscreen_on(monitor.parse()?),
            ("min-size", size) => config = width_and_height(size).map(|(w, h)| config.min_size(w, h))?,
            ("msaa", samples) => config = config.msaa(samples.parse()?),
            ("fixed-size", _) => config = config.resizable(false),
            ("no-crash-log", _) => config = config.crash_log(false),
            #[cfg(unix)]
            ("own-handler", _) => handle_interrupts(),
            ("hang", hook) => options.hang = hook.into(),
            ("gles", _) => config = config.gles(true),
            ("max-dt", seconds) => config = config.max_dt(seconds.parse()?),
            ("run-on", _) => config = config.pause_in_background(false),
            ("no-env", _) => config = config.read_env(false).headless(true).frames(2),
            ("assets", _) => (config, options.assets) = (config.hot_reload(true), true),
            ("fail", hook) => options.fail = hook.into(),
            ("panic", "drop") => options.panics_in_drop = true,
            ("no-logger", _) => {}
            ("panic", hook) => options.panic = hook.into(),
            ("refuse-close", times) => options.close_refusals = times.parse()?,
            _ => return Err(format!("unknown argument {argument:?}").into()),
        }
    }
    Ok((config, options))
}

struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        println!("warning {}", record.args());
    }

    fn flush(&self) {}
}

fn main() -> AppResult {
    if !std::env::args().any(|argument| argument == "no-logger") {
        log::set_logger(&Warnings).map_err(|error| error.to_string())?;
        log::set_max_level(log::LevelFilter::Warn);
    }
    let (config, options) = parse_arguments()?;
    let result = engine::run(config, move |ctx| Probe::new(ctx, options.clone()));
    if let Err(Error::NoDisplay { .. }) = result {
        println!("matched NoDisplay");
    }
    Ok(result?)
}
