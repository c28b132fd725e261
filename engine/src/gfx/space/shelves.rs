//! Packs rectangles into a texture, row by row.

use glam::{UVec2, uvec2};

/// A *shelf* is a row that fills from the left. It is as high as the tallest rectangle on it.
#[derive(Default, PartialEq)]
pub(crate) struct Shelves {
    /// Where the next rectangle goes.
    cursor: UVec2,
    /// The bottom of the current shelf.
    shelf_end: u32,
}

impl Shelves {
    /// Returns the top left of a free area of `size` in a texture of `whole` pixels, or `None` if that is full.
    pub(crate) fn allocate(&mut self, size: UVec2, whole: UVec2) -> Option<UVec2> {
        let corner = if self.cursor.x + size.x <= whole.x { self.cursor } else { uvec2(0, self.shelf_end) };
        if (corner + size).cmpgt(whole).any() {
            return None;
        }
        self.cursor = corner + uvec2(size.x, 0);
        self.shelf_end = self.shelf_end.max(corner.y + size.y);
        Some(corner)
    }
}
