//! Finds what is near a place without looking at everything.

use engine::{Rect, prelude::Vec2};

/// About the widest critter, so that a search looks at only a few cells.
const CELL: f32 = 0.8;

/// Points sorted into square cells. Rebuilding it takes linear time and reuses its memory.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    origin: Vec2,
    columns: usize,
    rows: usize,
    /// Cell `c` holds `members[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Grid {
    pub(super) fn new(area: Rect) -> Self {
        let (columns, rows) = ((area.w / CELL) as usize + 1, (area.h / CELL) as usize + 1);
        Self { origin: area.position(), columns, rows, starts: vec![0; columns * rows + 1], members: vec![] }
    }

    /// A counting sort: count each cell's points, turn the counts into ends, and fill backwards.
    pub(super) fn rebuild(&mut self, points: impl ExactSizeIterator<Item = Vec2> + Clone) {
        self.starts.fill(0);
        self.members.resize(points.len(), 0);
        for point in points.clone() {
            let cell = self.cell(point);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (index, point) in (0..).zip(points) {
            let cell = self.cell(point);
            self.starts[cell] -= 1;
            self.members[self.starts[cell] as usize] = index;
        }
    }

    /// The index of every point within `reach` of `center`, and of some more.
    pub(super) fn near(&self, center: Vec2, reach: f32) -> impl Iterator<Item = usize> {
        let (left, top) = self.column_and_row(center - reach);
        let (right, bottom) = self.column_and_row(center + reach);
        (top..bottom + 1).flat_map(move |row| {
            let starts = &self.starts[row * self.columns..];
            self.members[starts[left] as usize..starts[right + 1] as usize].iter().map(|&i| i as usize)
        })
    }

    fn cell(&self, point: Vec2) -> usize {
        let (column, row) = self.column_and_row(point);
        row * self.columns + column
    }

    /// A point outside the area counts as in the nearest cell.
    fn column_and_row(&self, point: Vec2) -> (usize, usize) {
        let cell = ((point - self.origin) * CELL.recip()).as_uvec2();
        ((cell.x as usize).min(self.columns - 1), (cell.y as usize).min(self.rows - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_every_near_point_once_and_few_others() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut anywhere = || Vec2::new(rng.f32(), rng.f32()) * 44.0 - 22.0;
        let mut grid = Grid::new(Rect::new(-20.0, -20.0, 40.0, 40.0));
        for count in [2000, 0, 500] {
            let points: Vec<Vec2> = (0..count).map(|_| anywhere()).collect();
            grid.rebuild(points.iter().copied());
            for center in (0..200).map(|_| anywhere()) {
                let is_near = |&i: &usize| points[i].distance(center) <= 1.0;
                let mut found: Vec<usize> = grid.near(center, 1.0).filter(is_near).collect();
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(is_near).collect::<Vec<_>>());
                assert!(grid.near(center, 1.0).count() <= count / 20);
            }
        }
    }
}
