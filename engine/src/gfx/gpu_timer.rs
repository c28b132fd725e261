//! The GPU's time for a frame, read back frames later so that nothing waits.

use glow::HasContext;

use super::device::{Device, Owned};
use crate::time::{Nanos, seconds};

/// More frames than a driver queues. If all are still on the GPU, a frame goes untimed.
const FRAMES: usize = 6;

/// Uses timestamps, which unlike elapsed-time queries cannot collide with a game's own.
#[derive(Default)]
pub(crate) struct GpuTimer {
    queries: Vec<[Owned<glow::Query>; 2]>,
    issued: usize,
    collected: usize,
    timing: bool,
    latest: Option<f32>,
}

impl GpuTimer {
    pub(crate) fn begin(&mut self, device: &Device) {
        // GLES has timer queries only as an extension.
        if self.queries.is_empty() && !device.info.gles {
            let query = || device.create(glow::Context::create_query, glow::Context::delete_query).ok();
            self.queries =
                (0..FRAMES).map(|_| Some([query()?, query()?])).collect::<Option<_>>().unwrap_or_default();
        }
        while self.collected < self.issued {
            let [begin, end] = &self.queries[self.collected % FRAMES];
            // SAFETY: current, and the result is read only once it is there.
            let span = unsafe {
                if device.gl.get_query_parameter_u32(end.name, glow::QUERY_RESULT_AVAILABLE) == 0 {
                    break;
                }
                let [begin, end] =
                    [begin, end].map(|at| device.gl.get_query_parameter_u64(at.name, glow::QUERY_RESULT));
                end.saturating_sub(begin)
            };
            self.latest = (span > 0).then(|| seconds(span as Nanos));
            self.collected += 1;
        }
        self.timing = self.issued - self.collected < self.queries.len();
        self.stamp(device, 0);
    }

    /// Returns the latest time known.
    pub(crate) fn end(&mut self, device: &Device) -> Option<f32> {
        self.stamp(device, 1);
        self.issued += usize::from(std::mem::take(&mut self.timing));
        self.latest
    }

    fn stamp(&self, device: &Device, which: usize) {
        if self.timing {
            // SAFETY: current, and desktop GL 3.3 has timestamps.
            unsafe {
                device.gl.query_counter(self.queries[self.issued % FRAMES][which].name, glow::TIMESTAMP)
            }
        }
    }
}
