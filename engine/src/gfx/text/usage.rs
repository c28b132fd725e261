//! When a cache may start afresh: only once most of it is stale, so that refilling it is never a cliff.

/// A cache is stale when it holds this many times what one frame uses.
const STALE: usize = 4;

#[derive(Default)]
pub(crate) struct Usage {
    frame: u64,
    pub(super) stored: usize,
    /// By this frame so far, and by the last.
    used: [usize; 2],
}

impl Usage {
    pub(crate) fn next_frame(&mut self) {
        (self.frame, self.used) = (self.frame + 1, [0, self.used[0]]);
    }

    /// Counts a new entry. Returns its stamp.
    pub(super) fn store(&mut self, size: usize) -> u64 {
        self.stored += size;
        self.used[0] += size;
        self.frame
    }

    #[inline]
    pub(super) fn touch(&mut self, stamp: &mut u64, size: usize) {
        if std::mem::replace(stamp, self.frame) != self.frame {
            self.used[0] += size;
        }
    }

    pub(super) fn in_last_frame(&self) -> usize {
        self.used[1]
    }

    pub(super) fn is_stale(&self) -> bool {
        self.stored > STALE * self.used[0].max(self.used[1])
    }
}
