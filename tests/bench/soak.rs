//! Long runs that must leave memory and the number of GL objects flat. See `tests/soak`.

use std::ffi::{CStr, c_void};
use std::time::{Duration, Instant};

use engine::glam::{UVec2, uvec2};
use engine::prelude::*;
use engine::{Image, Overlay, RenderTarget, Shader};
use engine_tests::{Desktop, Xvfb};
use game::{Critters, Launch};

/// Allocators keep some of what is freed. This is under 5 bytes a frame, or 5 kB a cycle.
const SLACK_KIB: u64 = 4096;
/// Both figures wobble with the window's size and with what awaits deletion, so each is taken this many
/// times in a row. Growth is the least of the late ones passing the greatest of the early ones.
const SAMPLES: u64 = 8;
/// Drivers name objects with small numbers, but may never use one twice.
const HIGHEST_NAME: u32 = 2_000_000;
const OBJECT_TESTS: [&CStr; 9] = [
    c"glIsTexture",
    c"glIsBuffer",
    c"glIsFramebuffer",
    c"glIsRenderbuffer",
    c"glIsVertexArray",
    c"glIsProgram",
    c"glIsShader",
    c"glIsQuery",
    c"glIsSampler",
];

#[derive(Clone, Copy)]
struct Usage {
    resident_kib: u64,
    gl_objects: u64,
}

impl Usage {
    fn measure(ctx: &Context) -> AppResult<Self> {
        let status = std::fs::read_to_string("/proc/self/status")?;
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
        let mut gl_objects = 0;
        for test in OBJECT_TESTS {
            // SAFETY: each is a GL 3.3 function of this type, and a null pointer becomes `None`.
            let is_object = unsafe {
                std::mem::transmute::<*const c_void, Option<extern "system" fn(u32) -> u8>>(
                    ctx.gl_proc_address(test),
                )
            };
            let is_object = is_object.ok_or("the driver lacks a glIs function")?;
            gl_objects += ctx.gl(|_| (1..HIGHEST_NAME).filter(|&name| is_object(name) != 0).count()) as u64;
        }
        Ok(Self { resident_kib: resident.trim_end_matches("kB").trim().parse()?, gl_objects })
    }
}

/// Measures a tenth of the way through a run, when the caches are warm, and again at its end.
struct Watch {
    unit: &'static str,
    total: u64,
    done: u64,
    samples: Vec<Usage>,
}

impl Watch {
    fn new(unit: &'static str, total: u64) -> Self {
        Self { unit, total, done: 0, samples: Vec::new() }
    }

    fn count_one(&mut self, ctx: &Context) -> AppResult {
        self.done += 1;
        let early = self.total / 10;
        if (early..early + SAMPLES).contains(&self.done) || self.done + SAMPLES > self.total {
            self.samples.push(Usage::measure(ctx)?);
        }
        if self.done < self.total {
            return Ok(());
        }
        ctx.quit();
        let memory = self.compare("resident KiB", SLACK_KIB, |usage| usage.resident_kib);
        memory.and(self.compare("GL objects", 0, |usage| usage.gl_objects))
    }

    fn compare(&self, what: &str, slack: u64, figure: fn(&Usage) -> u64) -> AppResult {
        let range = |samples: &[Usage]| {
            samples.iter().map(figure).fold((u64::MAX, 0), |(least, most), n| (least.min(n), most.max(n)))
        };
        let (early, late) = self.samples.split_at(SAMPLES as usize);
        let ((early_least, early_most), (late_least, late_most)) = (range(early), range(late));
        let Self { total, unit, .. } = self;
        println!(
            "{what}: {early_least} to {early_most} after {} {unit}, {late_least} to {late_most} after {total}",
            total / 10
        );
        match late_least {
            0 => Err(format!("no {what} were found, so the figure cannot be trusted").into()),
            late if late > early_most + slack => Err(format!("{what} grew").into()),
            _ => Ok(()),
        }
    }
}

struct WatchedGame(Critters, Watch);

impl App for WatchedGame {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        self.0.update(ctx, dt)?;
        self.1.count_one(ctx)
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        self.0.render(frame)
    }
}

/// The parts of a cycle. Each ends when the game sees its effect.
#[derive(Clone, Copy, Debug)]
enum Awaiting {
    Resize,
    Fullscreen,
    Windowed,
    Reload,
}

/// Resizes its window, switches to fullscreen and back, and saves over its assets, again and again.
struct Churn {
    watch: Watch,
    texture: Texture,
    shader: Shader,
    /// One pixel of the shader's output.
    swatch: RenderTarget,
    awaiting: Awaiting,
    since: Instant,
}

impl Churn {
    fn new(ctx: &Context, cycles: u64) -> AppResult<Self> {
        Self::begin_cycle(ctx, 0)?;
        let (texture, shader) = (Texture::load(ctx, "sprite.png")?, Shader::load(ctx, "effect.frag")?);
        let (watch, swatch) = (Watch::new("cycles", cycles), RenderTarget::new(ctx, 1, 1)?);
        Ok(Self { watch, texture, shader, swatch, awaiting: Awaiting::Resize, since: Instant::now() })
    }

    fn size(cycle: u64) -> UVec2 {
        uvec2(200 + (cycle * 37 % 400) as u32, 150 + (cycle * 53 % 300) as u32)
    }

    /// The texture's size and the shader's red tell which save is loaded.
    fn begin_cycle(ctx: &Context, cycle: u64) -> AppResult {
        let UVec2 { x, y } = Self::size(cycle);
        ctx.window().set_size(x, y);
        Image::new(x, y, vec![200; (x * y * 4) as usize])?.save_png("sprite.png")?;
        let (inputs, red) = ("in vec2 v_uv; uniform sampler2D u_texture; out vec4 color;", cycle as u8);
        let main =
            format!("void main() {{ color = vec4({red}.0 / 255.0, texture(u_texture, v_uv).gb, 1); }}");
        Ok(std::fs::write("effect.frag", format!("{inputs}\n{main}\n"))?)
    }
}

impl App for Churn {
    fn update(&mut self, ctx: &mut Context, _dt: f32) -> AppResult {
        let (window, cycle) = (ctx.window(), self.watch.done);
        let at_size = window.pixel_size() == Self::size(cycle);
        let reloaded = self.texture.size() == Self::size(cycle).as_vec2()
            && self.swatch.read(ctx)?.pixels()[0] == cycle as u8;
        self.awaiting = match self.awaiting {
            Awaiting::Resize if at_size => {
                window.set_fullscreen(true);
                Awaiting::Fullscreen
            }
            Awaiting::Fullscreen if window.is_fullscreen() && !at_size => {
                window.set_fullscreen(false);
                Awaiting::Windowed
            }
            Awaiting::Windowed if !window.is_fullscreen() && at_size => Awaiting::Reload,
            Awaiting::Reload if reloaded => {
                self.watch.count_one(ctx)?;
                Self::begin_cycle(ctx, cycle + 1)?;
                self.since = Instant::now();
                Awaiting::Resize
            }
            stuck if self.since.elapsed() > Duration::from_secs(60) => {
                return Err(format!("cycle {cycle} is stuck at {stuck:?}").into());
            }
            waiting => waiting,
        };
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        frame.clear(Color::BLUE);
        frame.sprite(&self.texture, Vec2::ZERO);
        frame.post_process(&self.shader);
        frame.with_target(&self.swatch).post_process(&self.shader);
        Ok(())
    }
}

fn main() -> AppResult {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let count = arguments.get(1).and_then(|count| count.parse().ok()).filter(|&count: &u64| count >= 20);
    match (arguments.first().map(String::as_str), count) {
        (Some("game"), Some(frames)) => {
            let config = game::config()?.id("critters-soak").headless(true).read_env(false).seed(1);
            let launch = Launch { demo: true, ..Launch::default() };
            Ok(engine::run(config, move |ctx| {
                Ok(WatchedGame(Critters::new(ctx, launch)?, Watch::new("frames", frames)))
            })?)
        }
        (Some("window"), Some(cycles)) => {
            let x = Xvfb::with_openbox();
            let status = x.command(std::env::current_exe()?).args(["churn", &cycles.to_string()]).status()?;
            if status.success() { Ok(()) } else { Err(format!("the window's run failed: {status}").into()) }
        }
        // What `window` runs, on its private display and in its private folder.
        (Some("churn"), Some(cycles)) => {
            let config =
                Config::new("Soak").hot_reload(true).pause_in_background(false).overlay(Overlay::Full);
            Ok(engine::run(config, move |ctx| Churn::new(ctx, cycles))?)
        }
        _ => Err("usage: soak game FRAMES | soak window CYCLES, with a count of 20 or more".into()),
    }
}
