//! Follows the frames that the driver has in flight: to bound them, or to see that the GPU is behind.

use std::collections::VecDeque;

use glow::HasContext;

use super::device::Device;

/// The max wait for a fence, since a hidden window or a blanked screen may hold a frame for good.
const LONGEST_WAIT_NANOS: i32 = 100_000_000;

/// A fence for each frame in flight. Any that are left at the end go with the GL context.
#[derive(Default)]
pub(crate) struct Fences(VecDeque<glow::Fence>);

impl Fences {
    /// Waits, after a swap, until at most `most` frames are unfinished. On most drivers a frame is unfinished until it
    /// is shown, and on the rest until it is drawn.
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

/// For a browser, which has no timer for the GPU and lets nothing wait for it.
#[derive(Default)]
pub(crate) struct GpuWatch(VecDeque<glow::Fence>);

impl GpuWatch {
    /// More than any browser has in flight.
    const MAX_FRAMES: usize = 8;

    /// Comes after a frame's drawing.
    pub(crate) fn mark(&mut self, device: &Device) {
        if self.0.len() < Self::MAX_FRAMES {
            // SAFETY: the device's context is current on this thread.
            let fence = unsafe { device.gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) };
            self.0.extend(fence);
        }
    }

    /// Whether the GPU has a frame that it has not finished.
    pub(crate) fn is_busy(&mut self, device: &Device) -> bool {
        while let Some(&fence) = self.0.front() {
            // SAFETY: the device's context is current on this thread, and each fence is deleted once.
            unsafe {
                if device.gl.get_sync_status(fence) == glow::UNSIGNALED {
                    return true;
                }
                device.gl.delete_sync(fence);
            }
            self.0.pop_front();
        }
        false
    }
}
