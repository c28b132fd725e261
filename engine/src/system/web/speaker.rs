//! Output through Web Audio. The page's own thread mixes, a little ahead of what is heard. A long frame holds that
//! up, so a forecast of the next second always waits behind what is mixed, and plays until the mixer is back.

use std::io;

use wasm_bindgen::prelude::*;
use web_sys::{AudioBuffer, AudioContext, AudioContextState, AudioScheduledSourceNode};

use super::page::{Page, explain};
use crate::system::mix::{Mix, Stereo};

const MIX_EVERY_MS: i32 = 15;
/// In seconds: how far the mix runs ahead of the speakers, and the least notice that they need.
const AHEAD: f64 = 0.07;
const NOTICE: f64 = 0.02;
/// In seconds: how far a forecast reaches, and how often it is made anew.
const FORECAST: f64 = 1.0;
const FORECAST_EVERY: f64 = 0.05;

// These are in engine/cli/page/start.js.
#[wasm_bindgen(js_namespace = pageflipPage)]
extern "C" {
    #[wasm_bindgen(catch, js_name = audioContext)]
    fn audio_context() -> Result<Option<AudioContext>, JsValue>;
    #[wasm_bindgen(js_name = speakersAreStarting)]
    fn speakers_are_starting() -> bool;
    #[wasm_bindgen(js_name = hasStopped)]
    fn has_stopped() -> bool;
}

/// Plays `mix` for as long as it is wanted.
pub(crate) fn start(_title: &str, mix: impl Mix) -> io::Result<()> {
    // A browser with no Web Audio fails here.
    audio_context().map_err(explain)?;
    let (mut waiting, mut speaker) = (Some(mix), None);
    let tick = move || {
        if speaker.is_none()
            && let Ok(Some(context)) = audio_context()
        {
            speaker = waiting.take().map(|mix| Speaker::new(context, mix));
        }
        if let Some(speaker) = &mut speaker {
            speaker.tick().ok();
        } else if let Some(mix) = waiting.as_mut().filter(|_| !speakers_are_starting()) {
            mix.drop_effects();
        }
    };
    let tick = Closure::<dyn FnMut()>::new(tick).into_js_value();
    let window = Page::get()?.window;
    window
        .set_interval_with_callback_and_timeout_and_arguments_0(tick.unchecked_ref(), MIX_EVERY_MS)
        .map(drop)
        .map_err(explain)
}

/// Its times are whole frames of the context's clock, which leaves no click between buffers.
struct Speaker<M> {
    context: AudioContext,
    rate: f64,
    mix: M,
    frames: Vec<Stereo>,
    /// Where the mix ends.
    next: u64,
    forecast: Option<Forecast>,
    /// Plays the forecast from `next` on, unless it is stopped first.
    standby: Option<AudioScheduledSourceNode>,
}

struct Forecast {
    buffer: AudioBuffer,
    start: u64,
}

impl<M: Mix> Speaker<M> {
    fn new(context: AudioContext, mix: M) -> Self {
        let rate = f64::from(context.sample_rate());
        let frames = vec![Stereo::ZERO; (FORECAST * rate) as usize];
        Self { context, rate, mix, frames, next: 0, forecast: None, standby: None }
    }

    fn tick(&mut self) -> Result<(), JsValue> {
        match self.context.state() {
            AudioContextState::Closed => {}
            _ if !self.mix.is_wanted() || has_stopped() => _ = self.context.close()?,
            AudioContextState::Running => self.mix_ahead()?,
            _ if speakers_are_starting() => {}
            _ => self.mix.drop_effects(),
        }
        Ok(())
    }

    fn mix_ahead(&mut self) -> Result<(), JsValue> {
        let now = self.context.current_time();
        let [earliest, end] = [NOTICE, AHEAD].map(|ahead| ((now + ahead) * self.rate) as u64);
        if self.next >= end {
            return Ok(());
        }
        if self.next < earliest {
            let covered = self.forecast.take().map_or(0, |forecast| forecast.end()).min(earliest);
            self.mix.skip(covered.saturating_sub(self.next) as usize, self.rate as u32);
            self.next = earliest;
        }
        if let Some(standby) = self.standby.take() {
            standby.stop_with_when(self.next as f64 / self.rate)?;
        }
        let count = (end - self.next) as usize;
        self.mix.play(&mut self.frames[..count], self.rate as u32);
        self.schedule(&self.buffer_of(count)?, 0)?;
        self.next = end;
        self.stand_by()
    }

    fn stand_by(&mut self) -> Result<(), JsValue> {
        let is_fresh =
            |forecast: &Forecast| ((self.next - forecast.start) as f64) < FORECAST_EVERY * self.rate;
        if !self.forecast.as_ref().is_some_and(is_fresh) {
            let count = self.mix.forecast(&mut self.frames, self.rate as u32);
            let buffer = (count > 0).then(|| self.buffer_of(count)).transpose()?;
            self.forecast = buffer.map(|buffer| Forecast { buffer, start: self.next });
        }
        if let Some(Forecast { buffer, start }) = &self.forecast {
            self.standby = Some(self.schedule(buffer, self.next - start)?);
        }
        Ok(())
    }

    /// Of the first `count` of `frames`.
    fn buffer_of(&self, count: usize) -> Result<AudioBuffer, JsValue> {
        let buffer = self.context.create_buffer(2, count as u32, self.rate as f32)?;
        for side in 0..2 {
            let samples: Vec<f32> = self.frames[..count].iter().map(|frame| frame[side]).collect();
            buffer.copy_to_channel(&samples, side as i32)?;
        }
        Ok(buffer)
    }

    /// Plays `buffer` at `next`, less its first `offset` frames.
    fn schedule(&self, buffer: &AudioBuffer, offset: u64) -> Result<AudioScheduledSourceNode, JsValue> {
        let source = self.context.create_buffer_source()?;
        source.set_buffer(Some(buffer));
        source.connect_with_audio_node(&self.context.destination())?;
        source.start_with_when_and_grain_offset(self.next as f64 / self.rate, offset as f64 / self.rate)?;
        Ok(source.into())
    }
}

impl Forecast {
    fn end(&self) -> u64 {
        self.start + u64::from(self.buffer.length())
    }
}
