//! What a GPU's driver is asked to do, found by counting calls. It says nothing of how long a GPU takes over them.
//!
//! In a process of its own, since it takes the place of `dlsym` to wrap the functions that EGL hands out.
#![cfg(all(target_os = "linux", target_env = "gnu"))]
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use engine::glam::Mat4;
use engine::prelude::*;
use engine::{Asset, Camera3d, Harness, Image, Mesh, RenderTarget, Shader};

type Address = *mut c_void;

thread_local!(static CALLS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });
static LOOK_UP: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

/// Gives a wrapper for the `real` function if it is one of those listed. Each takes only integers and pointers.
macro_rules! wrapped {
    ($asked:expr, $real:expr; $($name:ident($($argument:ident)*))*) => {{
        let mut found = $real;
        $(if $asked == stringify!($name).as_bytes() {
            static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
            unsafe extern "C" fn wrapper($($argument: usize),*) {
                CALLS.with_borrow_mut(|calls| calls.push(stringify!($name)));
                // SAFETY: each argument travels in a register or a stack slot of this size.
                unsafe { std::mem::transmute::<Address, unsafe extern "C" fn($($argument: usize),*)>(REAL.load(Relaxed))($($argument),*) }
            }
            REAL.store(found, Relaxed);
            found = wrapper as Address;
        })*
        found
    }};
}

unsafe extern "C" fn look_up(name: *const c_char) -> Address {
    // SAFETY: `LOOK_UP` is `eglGetProcAddress`, and its caller gives a C string.
    let (real, name) = unsafe {
        let real = std::mem::transmute::<Address, unsafe extern "C" fn(*const c_char) -> Address>(
            LOOK_UP.load(Relaxed),
        );
        (real(name), CStr::from_ptr(name).to_bytes())
    };
    wrapped! { name, real;
        glBlitFramebuffer(a b c d e f g h i j) glBufferData(a b c d) glDrawElements(a b c d) glGenFramebuffers(a b)
        glLinkProgram(a) glTexSubImage2D(a b c d e f g h i) glUniform3fv(a b c)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(library: Address, name: *const c_char) -> Address {
    // SAFETY: glibc has `dlsym` under one of these versions, and the caller gives a C string.
    unsafe {
        let versions = [c"GLIBC_2.34", c"GLIBC_2.2.5", c"GLIBC_2.17"].into_iter();
        let mut found =
            versions.map(|version| libc::dlvsym(libc::RTLD_NEXT, c"dlsym".as_ptr(), version.as_ptr()));
        let real = found.find(|address| !address.is_null()).unwrap();
        let address = std::mem::transmute::<Address, unsafe extern "C" fn(Address, *const c_char) -> Address>(
            real,
        )(library, name);
        if address.is_null() || CStr::from_ptr(name) != c"eglGetProcAddress" {
            return address;
        }
        LOOK_UP.store(address, Relaxed);
        look_up as Address
    }
}

struct Things {
    textures: Vec<Texture>,
    shader: Shader,
    cube: Mesh,
    levels: Vec<RenderTarget>,
    draw: fn(&Things, &mut Frame),
}

impl App for Things {
    fn update(&mut self, _: &mut Context, _: f32) -> AppResult {
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        (self.draw)(self, frame);
        Ok(())
    }
}

const EYE: Camera3d = Camera3d::new(vec3(0.0, 0.0, 3.0), Vec3::ZERO);
const LIT: &[u8] = b"uniform vec3 lights[120]; uniform int count; out vec4 color;
void main() { color = vec4(1.0); for (int i = 0; i < count; i++) color.rgb += lights[i]; }";

/// After a first frame with one letter.
fn start(config: Config) -> Harness<Things> {
    let mut game = Harness::new(config.size(256, 256), |ctx| {
        let image = Image::new(2, 2, vec![255; 16])?;
        Ok(Things {
            textures: (0..15).map(|_| Texture::from_image(ctx, &image)).collect::<engine::Result<_>>()?,
            shader: Shader::load(ctx, Asset::from_bytes("lit.frag", LIT))?,
            cube: Mesh::cube(ctx)?,
            levels: (0..7)
                .map(|level| RenderTarget::half_float(ctx, 128 >> level, 128 >> level))
                .collect::<engine::Result<_>>()?,
            draw: |_, frame| frame.text("a", Vec2::ZERO, 12.0, Color::WHITE),
        })
    })
    .unwrap();
    game.step(1).unwrap();
    assert!(CALLS.take().contains(&"glLinkProgram"), "calls are being counted");
    game
}

/// How often each of `names` is called in one frame.
fn count<const N: usize>(
    game: &mut Harness<Things>,
    names: [&str; N],
    draw: fn(&Things, &mut Frame),
) -> [usize; N] {
    game.app_mut().draw = draw;
    CALLS.take();
    game.step(1).unwrap();
    let calls = CALLS.take();
    names.map(|name| calls.iter().filter(|&&call| call == name).count())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn no_program_or_target_is_made_in_play() {
    let made =
        count(&mut start(Config::new("Calls")), ["glLinkProgram", "glGenFramebuffers"], |things, frame| {
            for textures in 0..=15 {
                things.textures[..textures].iter().for_each(|texture| frame.sprite(texture, Vec2::ZERO));
                frame.mesh(EYE, &things.cube, Mat4::IDENTITY, Color::WHITE);
            }
            frame.with_mask(|mask| mask.circle(Vec2::ZERO, 9.0, Color::WHITE)).clear(Color::RED);
            frame
                .with_mask(|mask| mask.with_shader(&things.shader).circle(Vec2::ZERO, 9.0, Color::WHITE))
                .clear(Color::RED);
            let glass = Color::WHITE.with_alpha(0.5);
            frame.text("a", Vec2::ZERO, TextStyle::new(99.0).outline(2.0, glass), glass);
            frame.post_process(&things.shader);
        });
    assert_eq!(made, [0, 0]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_bloom_of_many_levels_makes_its_targets_once() {
    let mut game = start(Config::new("Calls"));
    let bloom: fn(&Things, &mut Frame) = |things, frame| {
        things.levels.iter().for_each(|level| frame.with_target(level).post_process(&things.shader))
    };
    assert_eq!([(); 3].map(|()| count(&mut game, ["glGenFramebuffers"], bloom)), [[7], [0], [0]]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_post_pass_in_every_frame_copies_nothing_but_for_resolving() {
    // With MSAA the frame is resolved for the pass, and not again until it is shown.
    for (samples, blits) in [(0, [[1], [0], [0]]), (4, [[1]; 3])] {
        let mut game = start(Config::new("Calls").msaa(samples));
        assert_eq!(
            [(); 3].map(|()| count(&mut game, ["glBlitFramebuffer"], |things, frame| frame
                .post_process(&things.shader))),
            blits
        );
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_uniform_is_sent_only_when_it_has_changed() {
    let mut game = start(Config::new("Calls"));
    (0..120).for_each(|index| game.app().shader.set(&format!("lights[{index}]"), Vec3::ONE).unwrap());
    let meshes: fn(&Things, &mut Frame) = |things, frame| {
        for index in 0..10 {
            things.shader.set("lights[7]", Vec3::splat((index / 5) as f32)).unwrap();
            frame.with_shader(&things.shader).mesh(EYE, &things.cube, Mat4::IDENTITY, Color::WHITE);
        }
    };
    assert_eq!([(); 2].map(|()| count(&mut game, ["glUniform3fv"], meshes)), [[121], [2]]);
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn new_glyphs_and_many_draw_calls_go_up_together_before_any_is_drawn() {
    let mut game = start(Config::new("Calls"));
    game.app_mut().draw = |_, frame| {
        for (text, blend) in ["BCDEFGH", "IJKLMNO", "PQRSTUV"].into_iter().zip([
            engine::Blend::Alpha,
            engine::Blend::Multiply,
            engine::Blend::Erase,
        ]) {
            frame.with_blend(blend).text(text, Vec2::ZERO, 12.0, Color::WHITE);
        }
    };
    game.step(1).unwrap();
    assert_eq!(
        CALLS.take(),
        ["glBufferData", "glTexSubImage2D", "glDrawElements", "glDrawElements", "glDrawElements"]
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn nothing_that_is_out_of_sight_is_sent() {
    let sent =
        count(&mut start(Config::new("Calls")), ["glBufferData", "glDrawElements"], |things, frame| {
            let (away, area) = (vec2(300.0, 9.0), Rect::new(300.0, 9.0, 20.0, 20.0));
            frame.sprite(&things.textures[0], away);
            frame.with_clip(Rect::new(0.0, 0.0, 9.0, 9.0)).sprite(&things.textures[0], vec2(20.0, 20.0));
            frame.nine_slice(&things.textures[0], Rect::new(1.0, 1.0, 0.0, 0.0), area);
            frame.rect(area, Color::WHITE);
            frame.triangles(
                &[away, away + Vec2::X, away + Vec2::Y].map(|at| engine::Vertex2d::new(at, at, Color::WHITE)),
                &[0, 1, 2],
                None,
            );
            frame.mesh(EYE, &things.cube, Mat4::from_translation(Vec3::X * 9.0), Color::WHITE);
        });
    assert_eq!(sent, [0, 0]);
}
