//! Output through cpal: WASAPI, Core Audio or ALSA. kira's own backend gives up when no device is left.

use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use kira::backend::Renderer;
use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind};

use super::Failure;
use super::mixer::{Output, Owner, lock};
use super::reconnect::keep_playing;

/// How often the thread looks for another default device, and for the end of the game.
const PATROL: Duration = Duration::from_millis(500);

pub(super) fn default_output(_title: &str) -> Output {
    Box::new(|renderer, owner| {
        let renderer = Arc::new(Mutex::new(renderer));
        keep_playing(&renderer, owner, |connected| play(&renderer, owner, connected));
        Ok(())
    })
}

fn play(renderer: &Arc<Mutex<Renderer>>, owner: &Owner, connected: &mut bool) -> Result<(), Failure> {
    let host = cpal::default_host();
    let device = host.default_output_device().ok_or("there is no sound device")?;
    let (config, (faults, first_fault)) = (device.default_output_config()?.config(), channel());
    lock(renderer).on_change_sample_rate(config.sample_rate);
    let (renderer, channels) = (Arc::clone(renderer), config.channels);
    let mix = move |samples: &mut [f32], _: &_| {
        let mut renderer = lock(&renderer);
        renderer.on_start_processing();
        renderer.process(samples, channels);
    };
    let report = move |fault: cpal::Error| {
        if matches!(fault.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
            faults.send(fault).ok();
        }
    };
    let stream = device.build_output_stream(config, mix, report, None)?;
    stream.play()?;
    *connected = true;
    // On macOS the stream follows the default by itself, and asking makes it crackle.
    let is_default = || {
        cfg!(target_os = "macos")
            || host.default_output_device().is_none_or(|now| now.id().ok() == device.id().ok())
    };
    while owner.is_alive() && is_default() {
        first_fault.recv_timeout(PATROL).map_or(Ok(()), Err)?;
    }
    Ok(())
}
