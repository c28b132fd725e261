//! Output through cpal: WASAPI, Core Audio or ALSA.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::Failure;
use super::reconnect::{keep_playing, lock};
use crate::system::mix::{Mix, Stereo};

/// How often the thread looks for another default device, and for the end of the game.
const PATROL: Duration = Duration::from_millis(500);

pub(super) fn run(_title: &str, mix: impl Mix) {
    let mix = Arc::new(Mutex::new(mix));
    keep_playing(&mix, |connected| play(&mix, connected));
}

fn play(mix: &Arc<Mutex<impl Mix>>, connected: &mut bool) -> Result<(), Failure> {
    let host = cpal::default_host();
    let device = host.default_output_device().ok_or("there is no sound device")?;
    let (config, (faults, first_fault)) = (device.default_output_config()?.config(), channel());
    let (source, rate, channels) = (Arc::clone(mix), config.sample_rate, usize::from(config.channels).max(1));
    let mut frames = Vec::new();
    let fill = move |samples: &mut [f32], _: &_| {
        frames.resize(samples.len() / channels, Stereo::ZERO);
        lock(&source).play(&mut frames, rate);
        samples.chunks_exact_mut(channels).zip(&frames).for_each(|(out, &frame)| spread(frame, out));
    };
    let report = move |fault: cpal::Error| {
        // After any other, WASAPI's thread has ended.
        if !matches!(fault.kind(), ErrorKind::Xrun | ErrorKind::RealtimeDenied | ErrorKind::DeviceChanged) {
            faults.send(fault).ok();
        }
    };
    let stream = device.build_output_stream(config, fill, report, None)?;
    stream.play()?;
    *connected = true;
    // On macOS the stream follows the default by itself, and asking makes it crackle.
    // A default device may answer with whichever is the default now, so its id is noted first.
    let id = device.id().ok();
    let is_default =
        || cfg!(target_os = "macos") || host.default_output_device().is_none_or(|now| now.id().ok() == id);
    while lock(mix).is_wanted() && is_default() {
        match first_fault.recv_timeout(PATROL) {
            Ok(fault) => return Err(fault.into()),
            Err(RecvTimeoutError::Disconnected) => return Err("the sound device's thread has ended".into()),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Ok(())
}

/// Over a device's channels, of which the first two are the front ones.
fn spread(frame: Stereo, channels: &mut [f32]) {
    match channels {
        [left, right, rest @ ..] => {
            (*left, *right) = frame.into();
            rest.fill(0.0);
        }
        mono => mono.fill(frame.x.midpoint(frame.y)),
    }
}
