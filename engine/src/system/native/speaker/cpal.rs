//! Output through cpal: WASAPI, Core Audio or ALSA.

use std::sync::mpsc::{TryRecvError, channel};
use std::time::Duration;

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::reconnect::keep_playing;
use super::{Failure, ahead};
use crate::system::mix::Mix;

/// How often the thread looks for the end of the game while the device asks for nothing.
const PATROL: Duration = Duration::from_millis(500);

pub(super) fn run(_title: &str, mix: impl Mix) {
    raise_priority();
    keep_playing(mix, play);
}

fn play(mix: &mut impl Mix, connected: &mut bool) -> Result<(), Failure> {
    let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
    let config = device.default_output_config()?.config();
    let (mut feeder, mut outlet) = ahead::ring(config.sample_rate, config.channels.into());
    let ((faults, first_fault), mixing_thread) = (channel(), std::thread::current());
    let report = move |fault: cpal::Error| {
        // The stream goes on after these. Core Audio follows a new default device by itself.
        if !matches!(fault.kind(), ErrorKind::Xrun | ErrorKind::RealtimeDenied | ErrorKind::DeviceChanged) {
            faults.send(fault).ok();
            mixing_thread.unpark();
        }
    };
    let stream =
        device.build_output_stream(config, move |samples, _: &_| outlet.fill(samples), report, None)?;
    feeder.top_up(mix);
    stream.play()?;
    while mix.is_wanted() {
        *connected = feeder.has_played();
        match first_fault.try_recv() {
            Err(TryRecvError::Empty) => feeder.top_up(mix),
            // WASAPI ends a stream when headphones go in or out, so the new default device is opened at once.
            _ if *connected => return Ok(()),
            Ok(fault) => return Err(fault.into()),
            Err(TryRecvError::Disconnected) => return Err("the sound device's thread has ended".into()),
        }
        std::thread::park_timeout(PATROL);
    }
    Ok(())
}

/// Puts the mixing thread before the game's own. cpal and the system raise that of the callback.
fn raise_priority() {
    #[cfg(windows)]
    // SAFETY: the handle of the current thread is always valid.
    unsafe {
        use windows_sys::Win32::System::Threading::{
            GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_HIGHEST,
        };
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST);
    }
    #[cfg(target_os = "macos")]
    // SAFETY: the call takes only numbers, and acts on the current thread.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_USER_INTERACTIVE, 0);
    }
}
