//! Triangles on their way to the GPU. Most come as quads, whose indices never change.

use glam::Vec2;

/// As many as a `u16` can index. WebGL takes the index 65,535 as a primitive restart.
pub(crate) const MAX_CORNERS: usize = u16::MAX as usize;
const QUAD: [u16; 6] = [0, 1, 2, 0, 2, 3];

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Corner {
    /// In the target's pixels, from the top left.
    pub position: Vec2,
    pub uv: Vec2,
    pub color: [u8; 4],
    /// The texels that may be sampled: left, bottom, right, top. The top bits are a [`Slot`].
    pub bounds: [u16; 4],
}

pub(crate) const UNBOUNDED: [u16; 4] = [0; 4];
pub(crate) const UNTEXTURED: [u16; 4] = [1, 0, 0, 0];

// SAFETY: plain numbers with no padding, for which any bits are valid.
unsafe impl bytemuck::Zeroable for Corner {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Corner {}

/// Which of a draw call's textures a corner samples.
#[derive(Clone, Copy)]
pub(crate) struct Slot(pub usize);

impl Slot {
    /// No side of a texture needs the 16th bit, so the slot travels there and a corner stays small.
    #[inline(always)]
    pub(crate) fn within(self, bounds: [u16; 4]) -> [u16; 4] {
        // The product has a copy of the number shifted so that its next bit lands on each part's top.
        let spread = (self.0 as u64).wrapping_mul(0x1000_2000_4000_8000) & 0x8000_8000_8000_8000;
        std::array::from_fn(|part| bounds[part] | (spread >> (16 * part)) as u16)
    }
}

#[derive(Default)]
pub(crate) struct Triangles {
    /// Only grows. The first `len` are in use.
    corners: Vec<Corner>,
    len: usize,
    /// The indices of the corners before `indexed`. The corners after it are quads.
    indices: Vec<u16>,
    indexed: usize,
}

impl Triangles {
    #[inline(always)]
    pub(crate) fn corner_count(&self) -> usize {
        self.len
    }

    pub(crate) fn index_count(&self) -> usize {
        self.indices.len() + (self.len - self.indexed) / 4 * QUAD.len()
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, quad: [Corner; 4]) {
        let end = self.len + 4;
        if end > self.corners.len() {
            self.grow(4);
        }
        self.corners[end - 4..end].copy_from_slice(&quad);
        self.len = end;
    }

    /// In large steps, so that frames soon allocate nothing.
    #[cold]
    fn grow(&mut self, count: usize) {
        self.corners.resize((self.len + count).next_multiple_of(8192), bytemuck::Zeroable::zeroed());
        self.indices.reserve(6 * self.corners.len());
    }

    /// Gives `count` corners to fill in, the index of the first, and the list for their triangles.
    #[inline]
    pub(crate) fn reserve(&mut self, count: usize) -> (&mut [Corner], u16, &mut Vec<u16>) {
        if self.len + count > self.corners.len() {
            self.grow(count);
        }
        let first = self.len;
        if self.indexed < first {
            self.index_quads();
        }
        self.len += count;
        self.indexed = self.len;
        (&mut self.corners[first..][..count], first as u16, &mut self.indices)
    }

    fn index_quads(&mut self) {
        quad_indices(self.indexed, self.len).for_each(|quad| self.indices.extend_from_slice(&quad));
        self.indexed = self.len;
    }

    /// All the corners, and their indices unless they are all quads. Nothing can be added until it is cleared.
    pub(crate) fn finish(&mut self) -> (&[Corner], Option<&[u16]>) {
        let has_indices = self.indexed > 0;
        if has_indices {
            self.index_quads();
            self.indices.resize(padded(self.indices.len()), 0);
        }
        (&self.corners[..padded(self.len).min(self.corners.len())], has_indices.then_some(&self.indices))
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
        self.indexed = 0;
        self.indices.clear();
    }
}

/// The indices of each quad between two corners.
#[inline]
pub(crate) fn quad_indices(from: usize, to: usize) -> impl Iterator<Item = [u16; 6]> {
    (0..(to - from) / 4).map(move |quad| QUAD.map(|corner| (from + 4 * quad) as u16 + corner))
}

/// A little more, so that one full batch is as long as the next and the driver can reuse its buffer.
fn padded(count: usize) -> usize {
    count.next_multiple_of((count.next_power_of_two() / 16).max(1))
}
