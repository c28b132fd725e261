//! Bounds the frames that the driver has in flight, where it would queue more than are wanted.

use std::collections::VecDeque;

use glow::HasContext;

use super::device::Device;

/// A hidden window or a blanked screen may hold a frame for good.
const LONGEST_WAIT_NANOS: i32 = 100_000_000;

/// Those that are left go with the context.
#[derive(Default)]
pub(crate) struct Fences(VecDeque<glow::Fence>);

impl Fences {
    /// Comes after each swap. On most drivers a frame is unfinished until it is shown, and on the rest until it is drawn.
    pub(crate) fn leave_in_flight(&mut self, device: &Device, most: Option<usize>) {
        let gl = &device.gl;
        // SAFETY: the device's context is current on this thread, and each fence is deleted once, after its wait.
        unsafe {
            self.0.extend(most.and_then(|_| gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).ok()));
            for fence in self.0.drain(..self.0.len().saturating_sub(most.unwrap_or(0))) {
                if most.is_some() {
                    gl.client_wait_sync(fence, glow::SYNC_FLUSH_COMMANDS_BIT, LONGEST_WAIT_NANOS);
                }
                gl.delete_sync(fence);
            }
        }
    }
}
