//! Small pictures that wait to go to a texture in one call.

use glam::{UVec2, uvec2};

/// Pictures that lie side by side, with their tops level.
#[derive(Default)]
pub(super) struct Staging {
    /// From the texture's top left.
    corner: UVec2,
    size: UVec2,
    sizes: Vec<UVec2>,
    /// Each picture's in turn, top row first.
    pixels: Vec<[u8; 4]>,
    joined: Vec<[u8; 4]>,
}

impl Staging {
    /// Whether a picture at `corner` can join those that are waiting.
    pub(super) fn continues_at(&self, corner: UVec2) -> bool {
        self.sizes.is_empty() || corner == self.corner + uvec2(self.size.x, 0)
    }

    /// The picture gets a clear border of one pixel, which is not part of `size`.
    pub(super) fn push(&mut self, corner: UVec2, size: UVec2, pixels: &[[u8; 4]]) {
        if self.sizes.is_empty() {
            self.corner = corner;
            self.size = UVec2::ZERO;
        }
        self.size = uvec2(self.size.x + size.x + 2, self.size.y.max(size.y + 2));
        self.sizes.push(size);
        self.pixels.extend_from_slice(pixels);
    }

    /// The corner, the size and the pixels of all that is waiting, bottom row first.
    pub(super) fn take(&mut self) -> Option<(UVec2, UVec2, &[u8])> {
        self.sizes.first()?;
        self.joined.clear();
        self.joined.resize(self.size.element_product() as usize, [0; 4]);
        let (mut left, mut rest) = (1, &self.pixels[..]);
        for size in self.sizes.drain(..) {
            let (picture, others) = rest.split_at(size.element_product() as usize);
            let rows = self.joined.rchunks_exact_mut(self.size.x as usize).skip(1);
            for (row, pixels) in rows.zip(picture.chunks_exact(size.x as usize)) {
                row[left..][..pixels.len()].copy_from_slice(pixels);
            }
            left += size.x as usize + 2;
            rest = others;
        }
        self.pixels.clear();
        Some((self.corner, self.size, self.joined.as_flattened()))
    }
}
