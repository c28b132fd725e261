//! Plays 64 voices at a time, in one way after another. `tests/web/measure_voices.py` times the mixer meanwhile.

use engine::prelude::*;
use engine::{Asset, Sound, Voice};

const VOICES: u16 = 64;
const SECONDS_EACH: f64 = 5.0;
/// The files' rate in Hz, and the lowest and highest pitch.
const WAYS: [(u32, f32, f32); 5] =
    [(48_000, 1.0, 1.0), (44_100, 1.0, 1.0), (22_050, 1.0, 1.0), (44_100, 0.5, 2.0), (44_100, 2.0, 2.0)];

/// A second of stereo noise.
fn noise(ctx: &Context, rate: u32) -> engine::Result<Sound> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let format = words(&[16, 1 | 2 << 16, rate, 4 * rate, 4 | 16 << 16]);
    let samples = Vec::from_iter((0..4 * rate).map(|_| ctx.random().range(0..=255_u32) as u8));
    let size = 4 * rate;
    let file = [b"RIFF", &words(&[36 + size])[..], b"WAVEfmt ", &format, b"data", &words(&[size]), &samples];
    Sound::load(Asset::from_bytes("noise.wav", file.concat()))
}

#[derive(Default)]
struct Choir {
    way: Option<usize>,
    voices: Vec<Voice>,
}

impl App for Choir {
    fn update(&mut self, ctx: &mut Context, _: f32) -> AppResult {
        let way = (ctx.time().elapsed() / SECONDS_EACH) as usize;
        if self.way.replace(way) == Some(way) {
            return Ok(());
        }
        self.voices.drain(..).for_each(|voice| voice.stop(0.0));
        let Some(&(rate, lowest, highest)) = WAYS.get(way) else {
            ctx.window().set_title("done");
            println!("done");
            return Ok(());
        };
        for voice in 0..VOICES {
            let pitch = lowest * (highest / lowest).powf(f32::from(voice) / f32::from(VOICES - 1));
            self.voices.push(ctx.audio().play(&noise(ctx, rate)?.looping(true).volume(0.01).pitch(pitch)));
        }
        let name = format!("{rate} Hz, pitch {lowest} to {highest}");
        println!("{name}");
        ctx.window().set_title(name);
        Ok(())
    }

    fn render(&mut self, _: &mut Frame) -> AppResult {
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    let config = Config::new("starting").size(64, 64).frame_cap(Some(15.0)).pause_in_background(false);
    engine::run(config, |_| Ok(Choir::default()))
}
