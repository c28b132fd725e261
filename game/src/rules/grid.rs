//! Finds what is near a place without looking at everything.

use engine::{Rect, prelude::Vec2};
use serde::{Deserialize, Serialize};

/// As wide as the widest critter, so that two that touch are in the same cell or in neighbouring ones.
const CELL: f32 = 2.0 * super::MAX_RADIUS;

/// Points sorted into square cells. Rebuilding it takes linear time and reuses its memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Grid {
    origin: Vec2,
    columns: usize,
    rows: usize,
    /// Cell `c` holds `members[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    #[serde(skip)]
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    index: u32,
    cell: u32,
    position: Vec2,
}

impl Grid {
    pub(super) fn new(area: Rect) -> Self {
        let (columns, rows) = ((area.w / CELL) as usize + 1, (area.h / CELL) as usize + 1);
        // An empty row at the end spares `for_each_close_pair` a test for the edge.
        let starts = vec![0; columns * (rows + 1) + 2];
        Self { origin: area.position(), columns, rows, starts, members: Vec::new() }
    }

    /// A counting sort: count each cell's points, turn the counts into ends, and fill backwards.
    pub(super) fn rebuild(&mut self, points: impl ExactSizeIterator<Item = Vec2> + Clone) {
        self.starts.fill(0);
        self.members.resize(points.len(), Member::default());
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
            self.members[self.starts[cell] as usize] = Member { index, cell: cell as u32, position: point };
        }
    }

    /// The index of every point within `reach` of `center`, and of some more.
    pub(super) fn near(&self, center: Vec2, reach: f32) -> impl Iterator<Item = usize> {
        let (left, top) = self.column_and_row(center - reach);
        let (right, bottom) = self.column_and_row(center + reach);
        (top..bottom + 1).flat_map(move |row| {
            let starts = &self.starts[row * self.columns..];
            self.members[starts[left] as usize..starts[right + 1] as usize]
                .iter()
                .map(|member| member.index as usize)
        })
    }

    /// Calls `meet` once for every two points that are less than a cell's width apart. Each looks only
    /// ahead: along its own row, and at the three cells below it.
    pub(super) fn for_each_close_pair(&self, mut meet: impl FnMut(usize, usize)) {
        let start = |cell: usize| self.starts[cell] as usize;
        for (place, one) in self.members.iter().enumerate() {
            let (cell, below) = (one.cell as usize, one.cell as usize + self.columns);
            for ahead in [place + 1..start(cell + 2), start(below - 1)..start(below + 2)] {
                for other in &self.members[ahead] {
                    if one.position.distance_squared(other.position) < CELL * CELL {
                        meet(one.index as usize, other.index as usize);
                    }
                }
            }
        }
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
    fn the_grid_finds_what_testing_everything_finds() {
        let random = engine::Random::new(1);
        let anywhere = || Vec2::new(random.range(-22.0..22.0), random.range(-22.0..22.0));
        let mut grid = Grid::new(Rect::new(-20.0, -20.0, 40.0, 40.0));
        for count in [2000, 0, 500] {
            let points: Vec<Vec2> = (0..count).map(|_| anywhere()).collect();
            grid.rebuild(points.iter().copied());
            let mut pairs = Vec::new();
            grid.for_each_close_pair(|i, j| pairs.push((i.max(j), i.min(j))));
            pairs.sort_unstable();
            let all = (0..count).flat_map(|i| (0..i).map(move |j| (i, j)));
            assert_eq!(pairs, all.filter(|&(i, j)| points[i].distance(points[j]) < CELL).collect::<Vec<_>>());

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
