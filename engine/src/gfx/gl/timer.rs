//! The GPU's time for each frame, read back frames later so that nothing waits.

use glow::HasContext;

use super::device::Device;
use super::owned::Owned;
use crate::time::{Moment, Span};

/// More frames than a driver queues. If all are still on the GPU, a frame goes untimed.
const FRAMES: usize = 6;
/// The GPU's clock is compared with ours this often. Asking is slow on some drivers, and clocks drift.
const COMPARE_EVERY: Span = Span::secs(1);
/// No frame takes this long: drivers reset the GPU first. A longer time is a clock that jumped.
const LONGEST: Span = Span::secs(2);

/// What the GPU did for one swap.
#[derive(Clone, Copy)]
pub(crate) struct GpuTime {
    pub swap: u64,
    pub span: Span,
    /// When it was done, if its clock can be read.
    pub done: Option<Moment>,
}

struct Stamps {
    swap: u64,
    begin: Owned<glow::Query>,
    end: Owned<glow::Query>,
}

/// Uses timestamps, which unlike elapsed-time queries cannot collide with a game's own.
#[derive(Default)]
pub(crate) struct GpuTimer {
    /// Empty where the driver has no timer.
    frames: Vec<Stamps>,
    issued: usize,
    collected: usize,
    timing: bool,
    /// A moment, and the GPU's clock then.
    compared: Option<(Moment, Span)>,
}

impl GpuTimer {
    pub(crate) fn new(device: &Device) -> Self {
        // Browsers have elapsed-time queries at most, and macOS answers every timestamp with 0.
        let has_timer =
            !device.info.gles || device.gl.supported_extensions().contains("GL_EXT_disjoint_timer_query");
        let query = || device.create(glow::Context::create_query, glow::Context::delete_query).ok();
        let frames = (0..FRAMES).map(|_| Some(Stamps { swap: 0, begin: query()?, end: query()? }));
        let frames = has_timer.then(|| frames.collect()).flatten().unwrap_or_default();
        Self { frames, ..Self::default() }
    }

    pub(crate) fn begin(&mut self, device: &Device) {
        self.timing = self.issued - self.collected < self.frames.len();
        if self.timing {
            // SAFETY: current, and the driver has timestamps.
            unsafe { device.gl.query_counter(self.frames[self.issued % FRAMES].begin.name, glow::TIMESTAMP) }
        }
    }

    pub(crate) fn end(&mut self, device: &Device, swap: u64) {
        if std::mem::take(&mut self.timing) {
            let stamps = &mut self.frames[self.issued % FRAMES];
            // SAFETY: as in `begin`.
            unsafe { device.gl.query_counter(stamps.end.name, glow::TIMESTAMP) }
            (stamps.swap, self.issued) = (swap, self.issued + 1);
        }
    }

    /// The next frame that the GPU has finished.
    pub(crate) fn collect(&mut self, device: &Device, clock: fn() -> Moment) -> Option<GpuTime> {
        let gl = &device.gl;
        while self.collected < self.issued {
            let Stamps { swap, begin, end } = &self.frames[self.collected % FRAMES];
            // SAFETY: current.
            if unsafe { gl.get_query_parameter_u32(end.name, glow::QUERY_RESULT_AVAILABLE) } == 0 {
                break;
            }
            // SAFETY: current, and the results are there.
            let stamps =
                [begin, end].map(|at| unsafe { gl.get_query_parameter_u64(at.name, glow::QUERY_RESULT) });
            let (swap, [begin, end]) = (*swap, stamps.map(|nanos| Span::nanos(nanos.cast_signed())));
            self.collected += 1;
            if end > begin && end - begin < LONGEST {
                return Some(GpuTime {
                    swap,
                    span: end - begin,
                    done: self.on_our_clock(end, device, clock),
                });
            }
        }
        None
    }

    fn on_our_clock(&mut self, stamp: Span, device: &Device, clock: fn() -> Moment) -> Option<Moment> {
        if self.compared.is_none_or(|(at, _)| clock() > at + COMPARE_EVERY) {
            // SAFETY: current, and the driver has timestamps.
            let reading = unsafe { device.gl.get_parameter_i64(glow::TIMESTAMP) };
            self.compared = Some((clock(), Span::nanos(reading)));
        }
        self.compared
            .filter(|&(_, reading)| reading != Span::ZERO)
            .map(|(at, reading)| at + (stamp - reading))
    }
}
