//! The cells of one field in one context, each with a path to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::field::{Field, Square, coordinates};
use super::{Visit, weighted};
use crate::playtest::player::pick;
use crate::playtest::view::Value;

/// The max number of cells in a group. It limits a field whose value is always new, such as a text that the player
/// types.
const MAX_CELLS: usize = 1200;
/// The first and last row or column get this many times the weight, since undiscovered cells lie beyond them.
const EDGE_BONUS: f64 = 16.0;
/// Choosing a cell as the start of a run counts as this many visits to it.
const VISITS_PER_CHOICE: u32 = 2;
/// After a cell has been chosen this often, the next path that reaches it replaces its path, even if that is longer.
/// The old path may end where the player can only lose.
const CHOICES_PER_WAY: u32 = 4;
/// A group's *heat* is its number of recent records. The heat halves in this many runs.
const HALF_LIFE: f64 = 150.0;

pub(super) struct Group {
    /// The index of the group's field in the archive.
    pub field: usize,
    pub has_context: bool,
    /// The sum of the cells' rarities. A cell's rarity is 1 / visits².
    pub rarity: f64,
    /// The length in frames of the shortest path to any of the group's cells.
    pub depth: u32,
    cells: Vec<Cell>,
    places: FxHashMap<Square, usize>,
    min: [f32; 2],
    max: [f32; 2],
    record: Record,
}

/// The last time that a run got beyond all of a group's cells.
#[derive(Clone, Copy)]
struct Record {
    run: u64,
    axis: usize,
    /// The group's heat as of `run`: its number of records, with the older ones counting less.
    heat: f64,
}

struct Cell {
    way: Arc<Visit>,
    value: Value,
    /// The number of visits. Each run counts only once.
    visits: u32,
    last_run: u64,
    choices: u32,
}

impl Group {
    /// The `run` that finds a group sets no record in it.
    pub(super) fn new(field: usize, has_context: bool, run: u64) -> Self {
        let (cells, places, record) = (Vec::new(), FxHashMap::default(), Record { run, axis: 0, heat: 0.0 });
        let (min, max) = ([f32::MAX; 2], [f32::MIN; 2]);
        Self { field, has_context, rarity: 0.0, depth: u32::MAX, cells, places, min, max, record }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// How many records runs have set here lately, as of `run`.
    pub(super) fn heat(&self, run: u64) -> f64 {
        self.record.heat * (-((run - self.record.run) as f64) / HALF_LIFE).exp2()
    }

    /// Counts a visit by `run`. It makes a new cell only if the archive `has_room`.
    pub(super) fn add(&mut self, field: &Field, visit: &Arc<Visit>, value: Value, run: u64, has_room: bool) {
        self.depth = self.depth.min(visit.path.frames());
        let Some(cell) = self.places.get(&field.square(value)).map(|&index| &mut self.cells[index]) else {
            if has_room && self.len() < MAX_CELLS {
                self.note_records(field, value, run);
                self.insert(
                    field,
                    Cell { way: Arc::clone(visit), value, visits: 1, last_run: run, choices: 0 },
                );
            }
            return;
        };
        if std::mem::replace(&mut cell.last_run, run) != run {
            self.rarity += cell.count_visits(1);
            if visit.path.frames() < cell.way.path.frames() || cell.choices >= CHOICES_PER_WAY {
                cell.way = Arc::clone(visit);
                cell.choices = 0;
            }
        }
    }

    fn note_records(&mut self, field: &Field, value: Value, run: u64) {
        for (axis, at) in coordinates(value).into_iter().enumerate() {
            if !(self.min[axis]..=self.max[axis]).contains(&at)
                && !field.is_a_clock(axis)
                && self.record.run != run
            {
                self.record = Record { run, axis, heat: self.heat(run) + 1.0 };
            }
            self.min[axis] = self.min[axis].min(at);
            self.max[axis] = self.max[axis].max(at);
        }
    }

    fn insert(&mut self, field: &Field, cell: Cell) {
        self.rarity += cell.rarity();
        self.places.insert(field.square(cell.value), self.cells.len());
        self.cells.push(cell);
    }

    /// Merges the cells that the `field`'s grid no longer tells apart.
    pub(super) fn regrid(&mut self, field: &Field) {
        self.places.clear();
        self.rarity = 0.0;
        for cell in std::mem::take(&mut self.cells) {
            match self.places.get(&field.square(cell.value)) {
                Some(&index) => self.rarity += self.cells[index].count_visits(cell.visits),
                None => self.insert(field, cell),
            }
        }
    }

    /// Chooses a cell, and returns its visit. Most choices first pick a rarely visited row or column, and then a cell
    /// in it. Single rare cells are all over a level, such as in mid-air, but a rare row or column is the edge of what
    /// has been explored. A choice that `follows_the_record` uses the axis of the last record.
    pub(super) fn choose(
        &mut self,
        field: &Field,
        follows_the_record: bool,
        rng: &mut Rng,
    ) -> Option<Arc<Visit>> {
        let axis = if follows_the_record {
            Some(self.record.axis)
        } else {
            pick(rng, &[(Some(0), 3), (Some(1), 2), (None, 2)])
        };
        let axis = axis.filter(|&axis| field.varies_along(axis));
        let line_of = |cell: &Cell| axis.map(|axis| field.square(cell.value)[axis]);
        let mut visits = BTreeMap::<_, f64>::new();
        self.cells
            .iter()
            .for_each(|cell| *visits.entry(line_of(cell)).or_default() += f64::from(cell.visits));
        let bonus = |index| if index == 0 || index + 1 == visits.len() { EDGE_BONUS } else { 1.0 };
        let weights = visits.values().enumerate().map(|(index, visits)| visits.powi(-2) * bonus(index));
        let line = *visits.keys().nth(weighted(weights, rng)?)?;

        let index = weighted(
            self.cells.iter().map(|cell| if line_of(cell) == line { cell.rarity() } else { 0.0 }),
            rng,
        )?;
        let cell = &mut self.cells[index];
        cell.choices += 1;
        self.rarity += cell.count_visits(VISITS_PER_CHOICE);
        Some(Arc::clone(&cell.way))
    }
}

impl Cell {
    fn rarity(&self) -> f64 {
        f64::from(self.visits).powi(-2)
    }

    /// Adds `visits`, and returns the change in the cell's rarity.
    fn count_visits(&mut self, visits: u32) -> f64 {
        let before = self.rarity();
        self.visits = self.visits.saturating_add(visits);
        self.rarity() - before
    }
}
