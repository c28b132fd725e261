//! Keeps a way to each cell that has been seen, and chooses a rare one to go back to. This is Go-Explore's archive
//! (Ecoffet and others, "First return, then explore", 2021), with cells that need no knowledge of the game.
//!
//! One cell for the whole state would be new in every frame, so each *field* has cells of its own: a grid over the range
//! that its values have had. A point also has them once more in each *context*, which is the value of a field that has
//! only a few, such as the level. The cells of one field in one context are a *group*.
//!
//! A game that asks about another number of actions is in another mode, such as a menu over a demo. A field counts as
//! another one there, and a mode with more actions gets more runs.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::path::Path;
use super::player::pick;
use super::view::{Landmark, Value, View};

/// A field's range is cut into at most this many steps along each axis, and at least half as many.
const STEPS: f32 = 32.0;
/// A minor field has this many, and this share of the weight. It has no contexts, and is none.
const MINOR_STEPS: f32 = 8.0;
const MINOR_WEIGHT: f64 = 0.15;
/// A change by more than this share of the steps between two views is a jump. A field that often jumps, such as a speed or a random
/// number, says little about how far a player has got.
const JUMP: f32 = 0.25;
/// A field that jumps in this share of all views has half the weight.
const USUAL_JUMPS: f64 = 0.03;
/// A field is a context while it has at most this many values.
const MAX_CONTEXT_VALUES: usize = 12;
/// One view is filed under at most this many of its points, the steadiest, and this many of its contexts.
const MAX_POINTS: usize = 4;
const MAX_CONTEXTS: usize = 16;
/// This share of all runs set out from a cell that has a context.
const CONTEXT_SHARE: f64 = 0.4;
/// The outermost row or column of a group has this many times the weight, since new cells lie beyond it.
const EDGE_BONUS: f64 = 16.0;
/// Being chosen counts as this many visits.
const VISITS_PER_CHOICE: u32 = 2;
/// A cell that has been chosen this often takes the next way to it, however long. The old one may lead only to a death.
const CHOICES_PER_WAY: u32 = 4;
/// These bound the archive's memory, and the time that a failure takes to play again.
const MAX_CELLS: usize = 200_000;
const MAX_CELLS_IN_A_GROUP: usize = 1200;
const MAX_FRAMES: u32 = 20 * 60 * 60;

/// A moment that a run has been at.
pub(super) struct Visit {
    pub path: Path,
    pub view: View,
    /// The seed of the way of playing that got there.
    pub style: u64,
}

/// A context's field and value.
type Context = (u64, u32);
/// A cell's place in its field's grid.
type Square = [i32; 2];

#[derive(Default)]
pub(super) struct Archive {
    fields: FxHashMap<u64, Field>,
    groups: Vec<Group>,
    cells: usize,
    runs: u64,
}

struct Field {
    is_minor: bool,
    /// How many actions its mode has.
    actions: usize,
    min: [f32; 2],
    max: [f32; 2],
    step: [f32; 2],
    /// Its groups' places in the archive.
    plain: usize,
    in_context: FxHashMap<Context, usize>,
    /// The run that saw it last, and its square then.
    last: (u64, Square),
    views: u32,
    jumps: u32,
}

#[derive(Default)]
struct Group {
    field: u64,
    has_context: bool,
    cells: Vec<Cell>,
    places: FxHashMap<Square, usize>,
    /// The sum of its cells' rarities.
    rarity: f64,
    /// The frames of the shortest way into it.
    depth: u32,
}

struct Cell {
    way: Arc<Visit>,
    value: Value,
    /// Each run counts once.
    visits: u32,
    last_run: u64,
    choices: u32,
}

impl Archive {
    pub(super) fn cells(&self) -> usize {
        self.cells
    }

    /// Adds one run's visits, in their order.
    pub(super) fn add_run(&mut self, visits: &[(Arc<Visit>, Vec<Landmark>)]) {
        self.runs += 1;
        let (mut points, mut contexts) = (Vec::new(), Vec::new());
        for (visit, landmarks) in visits.iter().filter(|(visit, _)| visit.path.frames() <= MAX_FRAMES) {
            for &landmark in landmarks {
                let field = FxBuildHasher.hash_one((landmark.field, visit.view.actions.len()));
                self.add_landmark(visit, Landmark { field, ..landmark }, &mut points, &mut contexts);
            }
            points.sort_by(|a, b| {
                self.fields[&b.0.field].steadiness().total_cmp(&self.fields[&a.0.field].steadiness())
            });
            contexts.truncate(MAX_CONTEXTS);
            for (landmark, square) in points.drain(..).take(MAX_POINTS) {
                contexts.iter().for_each(|&context| self.add_in_context(visit, landmark, square, context));
            }
            contexts.clear();
        }
    }

    /// Also notes the landmark among the steady `points` or the `contexts`, if it is one.
    fn add_landmark(
        &mut self,
        visit: &Arc<Visit>,
        landmark: Landmark,
        points: &mut Vec<(Landmark, Square)>,
        contexts: &mut Vec<Context>,
    ) {
        let Landmark { field: id, is_minor, value } = landmark;
        let coordinates = coordinates(value);
        if !coordinates.iter().all(|it| it.is_finite())
            || (self.cells >= MAX_CELLS && !self.fields.contains_key(&id))
        {
            return;
        }
        let field = self.fields.entry(id).or_insert_with(|| {
            self.groups.push(Group::new(id, false));
            Field::new(coordinates, is_minor, visit.view.actions.len(), self.groups.len() - 1)
        });
        if field.widen(coordinates) {
            for &group in field.in_context.values().chain([&field.plain]) {
                self.cells -= self.groups[group].regrid(field);
            }
        }
        let (square, group) = (field.square(value), &mut self.groups[field.plain]);
        field.count_jump(self.runs, square);
        self.cells += group.add(visit, value, square, self.runs, self.cells < MAX_CELLS);
        match value {
            _ if is_minor || field.steadiness() < 0.25 || group.cells.len() < 2 => {}
            Value::Point(..) => points.push((landmark, square)),
            _ if group.cells.len() > MAX_CONTEXT_VALUES => {}
            Value::Label(label) => contexts.push((id, label)),
            Value::Number(number) => {
                contexts.extend((number.fract() == 0.0).then_some((id, number.to_bits())))
            }
        }
    }

    fn add_in_context(&mut self, visit: &Arc<Visit>, landmark: Landmark, square: Square, context: Context) {
        let Some(field) = self.fields.get_mut(&landmark.field) else { return };
        let &mut group = field.in_context.entry(context).or_insert_with(|| {
            self.groups.push(Group::new(landmark.field, true));
            self.groups.len() - 1
        });
        self.cells +=
            self.groups[group].add(visit, landmark.value, square, self.runs, self.cells < MAX_CELLS);
    }

    /// `None` while the archive is empty.
    pub(super) fn choose(&mut self, rng: &mut Rng) -> Option<Arc<Visit>> {
        let wants_context = rng.f64() < CONTEXT_SHARE;
        let group = self.choose_group(wants_context, rng).or_else(|| self.choose_group(false, rng));
        // Where nothing has changed yet, any moment is as good as another.
        let group = group.or_else(|| self.groups.iter().position(|group| !group.cells.is_empty()))?;
        let group = &mut self.groups[group];
        let index = group.choose(&self.fields[&group.field], rng)?;
        let cell = &mut group.cells[index];
        cell.choices += 1;
        group.rarity += cell.count_visits(VISITS_PER_CHOICE);
        Some(Arc::clone(&cell.way))
    }

    /// A group with many rare cells gets somewhat more runs, but does not crowd the others out. A context that took long to reach is worth more: level two is, and a
    /// lower volume is not.
    fn choose_group(&self, has_context: bool, rng: &mut Rng) -> Option<usize> {
        let weight = |group: &Group| {
            if group.has_context != has_context || group.cells.is_empty() {
                return 0.0;
            }
            let field = &self.fields[&group.field];
            let worth = (1 + field.actions) as f64
                * match (has_context, field.is_minor) {
                    (true, _) => f64::from(group.depth),
                    (false, true) => MINOR_WEIGHT,
                    (false, false) => 1.0,
                };
            field.steadiness() * (group.cells.len() as f64).ln() * group.rarity.max(0.0).powf(0.125) * worth
        };
        weighted(self.groups.iter().map(weight), rng)
    }
}

/// The index of one weight, with a chance in proportion to it.
fn weighted(weights: impl Iterator<Item = f64>, rng: &mut Rng) -> Option<usize> {
    let mut total = 0.0;
    let sums = Vec::from_iter(weights.map(|weight| {
        total += weight;
        total
    }));
    let drawn = rng.f64() * total;
    Some(sums.partition_point(|&sum| sum <= drawn)).filter(|&index| index < sums.len())
}

fn coordinates(value: Value) -> [f32; 2] {
    match value {
        Value::Number(x) => [x, 0.0],
        Value::Point(x, y) => [x, y],
        Value::Label(_) => [0.0; 2],
    }
}

impl Field {
    fn new(first: [f32; 2], is_minor: bool, actions: usize, plain: usize) -> Self {
        // A game's own unit is seldom smaller than this.
        let step = [1.0 / 64.0; 2];
        let (in_context, last, views, jumps) = Default::default();
        Self { is_minor, actions, min: first, max: first, step, plain, in_context, last, views, jumps }
    }

    fn steps(&self) -> f32 {
        if self.is_minor { MINOR_STEPS } else { STEPS }
    }

    /// Takes a value into its range. Returns whether the grid has become coarser.
    fn widen(&mut self, coordinates: [f32; 2]) -> bool {
        let (before, steps) = (self.step, self.steps());
        for (axis, value) in coordinates.into_iter().enumerate() {
            self.min[axis] = self.min[axis].min(value);
            self.max[axis] = self.max[axis].max(value);
            while self.max[axis] / steps - self.min[axis] / steps > self.step[axis] {
                self.step[axis] *= 2.0;
            }
        }
        self.step != before
    }

    fn square(&self, value: Value) -> Square {
        match (value, coordinates(value)) {
            (Value::Label(label), _) => [label.cast_signed(), 0],
            (_, [x, y]) => [(x / self.step[0]).floor() as i32, (y / self.step[1]).floor() as i32],
        }
    }

    fn count_jump(&mut self, run: u64, square: Square) {
        let (last_run, last) = std::mem::replace(&mut self.last, (run, square));
        if last_run == run {
            let jump = (JUMP * self.steps()) as u32;
            self.views += 1;
            self.jumps += u32::from(last.into_iter().zip(square).any(|(a, b)| a.abs_diff(b) > jump));
        }
    }

    /// From 1 for a field that never jumps, down towards 0.
    fn steadiness(&self) -> f64 {
        1.0 / (1.0 + f64::from(self.jumps) / f64::from(self.views.max(1)) / USUAL_JUMPS)
    }
}

impl Group {
    fn new(field: u64, has_context: bool) -> Self {
        Self { field, has_context, depth: u32::MAX, ..Self::default() }
    }

    /// Returns the number of cells that it has gained.
    fn add(&mut self, visit: &Arc<Visit>, value: Value, square: Square, run: u64, has_room: bool) -> usize {
        self.depth = self.depth.min(visit.path.frames());
        let Some(cell) = self.places.get(&square).map(|&index| &mut self.cells[index]) else {
            let cell = Cell { way: Arc::clone(visit), value, visits: 1, last_run: run, choices: 0 };
            return if has_room && self.cells.len() < MAX_CELLS_IN_A_GROUP {
                self.insert(square, cell)
            } else {
                0
            };
        };
        if std::mem::replace(&mut cell.last_run, run) != run {
            self.rarity += cell.count_visits(1);
            if visit.path.frames() < cell.way.path.frames() || cell.choices >= CHOICES_PER_WAY {
                cell.way = Arc::clone(visit);
                cell.choices = 0;
            }
        }
        0
    }

    /// Rare cells are all over a level, such as those in mid-air. The frontier is where a whole row or column is rare, so
    /// most choices take one of those first.
    fn choose(&self, field: &Field, rng: &mut Rng) -> Option<usize> {
        let axis = pick(rng, &[(Some(0), 3), (Some(1), 2), (None, 2)])
            .filter(|&axis| field.min[axis] < field.max[axis]);
        let line_of = |cell: &Cell| axis.map(|axis| field.square(cell.value)[axis]);
        let mut visits = BTreeMap::<_, f64>::new();
        self.cells
            .iter()
            .for_each(|cell| *visits.entry(line_of(cell)).or_default() += f64::from(cell.visits));
        let is_outermost = |index| index == 0 || index + 1 == visits.len();
        let weights = visits
            .values()
            .enumerate()
            .map(|(index, it)| it.powi(-2) * if is_outermost(index) { EDGE_BONUS } else { 1.0 });
        let line = *visits.keys().nth(weighted(weights, rng)?)?;
        weighted(self.cells.iter().map(|cell| if line_of(cell) == line { cell.rarity() } else { 0.0 }), rng)
    }

    fn insert(&mut self, square: Square, cell: Cell) -> usize {
        self.rarity += cell.rarity();
        self.places.insert(square, self.cells.len());
        self.cells.push(cell);
        1
    }

    /// Merges the cells that the `field`'s grid no longer tells apart. Returns the number that it has lost.
    fn regrid(&mut self, field: &Field) -> usize {
        let cells = std::mem::take(&mut self.cells);
        let before = cells.len();
        self.places.clear();
        self.rarity = 0.0;
        for cell in cells {
            match self.places.get(&field.square(cell.value)) {
                Some(&index) => self.rarity += self.cells[index].count_visits(cell.visits),
                None => _ = self.insert(field.square(cell.value), cell),
            }
        }
        before - self.cells.len()
    }
}

impl Cell {
    fn rarity(&self) -> f64 {
        f64::from(self.visits).powi(-2)
    }

    /// Returns the change in its rarity.
    fn count_visits(&mut self, visits: u32) -> f64 {
        let before = self.rarity();
        self.visits = self.visits.saturating_add(visits);
        self.rarity() - before
    }
}

#[cfg(test)]
mod tests {
    use super::super::moves::Move;
    use super::super::path::{Saves, Start};
    use super::*;

    /// A corridor in which each step on has a chance of one in two, and any other leads back to the start. Plain random
    /// play would need 2^100 steps. The state also holds noise that is new in every view.
    #[test]
    fn going_back_to_rare_cells_gets_to_the_end_of_a_long_corridor_in_spite_of_noise() {
        let (mut archive, mut rng) = (Archive::default(), Rng::with_seed(1));
        let start = Path::new(Start::New { seed: 0, saves: Saves::default() }, []);
        let mut furthest = 0;
        for _ in 0..4000 {
            let from = archive.choose(&mut rng);
            let (mut path, mut x) = from.map_or((start.clone(), 0), |from| (from.path.clone(), from.style));
            let visits = Vec::from_iter((0..8).map(|_| {
                x = if rng.bool() { x + 1 } else { 0 };
                furthest = furthest.max(x);
                path = path.then(Move::idle(1));
                let noise = (1..4).map(|field| Landmark::new(field, Value::Point(rng.f32(), rng.f32())));
                let landmarks = noise.chain([Landmark::new(0, Value::Number(x as f32))]).collect();
                (Arc::new(Visit { path: path.clone(), view: View::default(), style: x }), landmarks)
            }));
            archive.add_run(&visits);
        }
        assert!(furthest >= 100, "{furthest}");
    }
}
