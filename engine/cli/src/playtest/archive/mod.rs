//! Keeps a path to each cell that has been seen, and chooses a rare one to go back to. This is Go-Explore's archive
//! (Ecoffet and others, "First return, then explore", 2021), with cells that need no knowledge of the game.
//!
//! - A *field* is the source of a landmark, such as the score. Each field has its own cells, because a cell for the
//!   whole state would be new in every frame.
//! - A game that polls far more or far fewer actions is in another *mode*, such as a menu over a demo. Each mode has
//!   its own fields.
//! - A *context* is one value of a field that has only a few values, such as the level number. A *point* is a field
//!   with an x and a y. It also has cells in each context.
//! - A *group* is the cells of one field in one context, or in none.
//! - A run sets a *record* when it gets beyond all of a group's cells, as with a higher score.

mod field;
mod group;

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use self::field::{Field, coordinates};
use self::group::Group;
use super::path::Path;
use super::player::pick;
use super::view::{Landmark, Value, View};

/// The four ways to choose a group, with their weights. The flags say whether the group has a context, and whether it
/// is chosen for its records and not for its rare cells.
const LOTTERIES: [((bool, bool), u32); 4] =
    [((false, false), 35), ((false, true), 35), ((true, false), 15), ((true, true), 15)];
/// The weight of a minor field, relative to the others. A minor field has no cells in contexts, and is never a context.
const MINOR_WEIGHT: f64 = 0.15;
/// A field is a context while it has at most this many values. Contexts, and the points in them, also need
/// `MIN_STEADINESS`.
const MAX_CONTEXT_VALUES: usize = 12;
const MIN_STEADINESS: f64 = 0.25;
/// For one view, at most this many points are stored in contexts, the steadiest first, and at most this many contexts
/// are used.
const MAX_POINTS: usize = 4;
const MAX_CONTEXTS: usize = 16;
/// These bound the archive's memory, and the time that a failure takes to play again.
const MAX_CELLS: usize = 500_000;
const MAX_FRAMES: u32 = 20 * 60 * 60;

/// A moment of the game that a run has reached.
pub(super) struct Visit {
    pub path: Path,
    pub view: View,
    /// The seed of the player's style in that run.
    pub style: u64,
}

/// A field's index in `Archive::fields`, and its value.
type Context = (usize, u32);

#[derive(Default)]
pub(super) struct Archive {
    /// Each field's index in `fields`, by its id and its mode.
    places: FxHashMap<(u64, Option<u32>), usize>,
    fields: Vec<Filed>,
    groups: Vec<Group>,
    cells: usize,
    runs: u64,
}

/// A field, with the indices of its groups in `Archive::groups`.
struct Filed {
    field: Field,
    plain: usize,
    in_context: FxHashMap<Context, usize>,
}

impl Archive {
    pub(super) fn cells(&self) -> usize {
        self.cells
    }

    /// Adds one run's visits, in their order.
    pub(super) fn add_run(&mut self, visits: &[(Arc<Visit>, Vec<Landmark>)]) {
        self.runs += 1;
        for (visit, landmarks) in visits.iter().filter(|(visit, _)| visit.path.frames() <= MAX_FRAMES) {
            self.add_visit(visit, landmarks);
        }
    }

    fn add_visit(&mut self, visit: &Arc<Visit>, landmarks: &[Landmark]) {
        let (mut points, mut contexts) = (Vec::new(), Vec::new());
        for &landmark in landmarks {
            let Some(place) = self.add_landmark(visit, landmark) else { continue };
            let Filed { field, plain, .. } = &self.fields[place];
            match (landmark.value, self.groups[*plain].len()) {
                (_, cells) if cells < 2 || field.is_minor || field.steadiness() < MIN_STEADINESS => {}
                (point @ Value::Point(..), _) => points.push((field.steadiness(), place, point)),
                (_, cells) if cells > MAX_CONTEXT_VALUES => {}
                (Value::Label(label), _) => contexts.push((place, label)),
                (Value::Number(it), _) => {
                    contexts.extend((it.fract() == 0.0).then_some((place, it.to_bits())))
                }
            }
        }
        points.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, place, point) in points.into_iter().take(MAX_POINTS) {
            for &context in contexts.iter().take(MAX_CONTEXTS) {
                let &mut group = self.fields[place].in_context.entry(context).or_insert_with(|| {
                    self.groups.push(Group::new(place, true, self.runs));
                    self.groups.len() - 1
                });
                self.add_to(group, visit, point);
            }
        }
    }

    /// Returns the index of the landmark's field, or `None` if the landmark was not stored.
    fn add_landmark(
        &mut self,
        visit: &Arc<Visit>,
        Landmark { field, is_minor, value }: Landmark,
    ) -> Option<usize> {
        let key = (field, visit.view.actions.len().checked_ilog2());
        let has_room = self.cells < MAX_CELLS || self.places.contains_key(&key);
        if !has_room || !coordinates(value).into_iter().all(f32::is_finite) {
            return None;
        }
        let &mut place = self.places.entry(key).or_insert_with(|| {
            let (field, plain) = (Field::new(value, is_minor), self.groups.len());
            self.groups.push(Group::new(self.fields.len(), false, self.runs));
            self.fields.push(Filed { field, plain, in_context: FxHashMap::default() });
            self.fields.len() - 1
        });
        let Filed { field, plain, in_context } = &mut self.fields[place];
        if field.see(self.runs, value) {
            for &group in in_context.values().chain([&*plain]) {
                self.cells -= self.groups[group].len();
                self.groups[group].regrid(field);
                self.cells += self.groups[group].len();
            }
        }
        self.add_to(self.fields[place].plain, visit, value);
        Some(place)
    }

    fn add_to(&mut self, group: usize, visit: &Arc<Visit>, value: Value) {
        let group = &mut self.groups[group];
        self.cells -= group.len();
        group.add(&self.fields[group.field].field, visit, value, self.runs, self.cells < MAX_CELLS);
        self.cells += group.len();
    }

    /// Chooses a moment to go back to. Returns `None` while the archive is empty.
    pub(super) fn choose(&mut self, rng: &mut Rng) -> Option<Arc<Visit>> {
        let lotteries = [pick(rng, &LOTTERIES), (false, false)].into_iter();
        let mut winners = lotteries.filter_map(|(has_context, by_records)| {
            let weights = self.groups.iter().map(|group| self.weight(group, has_context, by_records));
            Some((weighted(weights, rng)?, by_records))
        });
        // If no field has changed yet, all weights are 0. The first group is then as good as any.
        let (group, by_records) = winners.next().unwrap_or((0, false));
        let group = self.groups.get_mut(group)?;
        group.choose(&self.fields[group.field].field, by_records, rng)
    }

    fn weight(&self, group: &Group, has_context: bool, by_records: bool) -> f64 {
        if group.has_context != has_context || group.len() < 2 {
            return 0.0;
        }
        let field = &self.fields[group.field].field;
        // A context that took long to reach gets more weight. So level two counts for more than a changed volume
        // setting.
        let worth = match (has_context, field.is_minor) {
            (true, _) => f64::from(group.depth).powi(2),
            (false, true) => MINOR_WEIGHT,
            (false, false) => 1.0,
        };
        // Many rare cells give a group somewhat more runs, but it does not crowd the others out.
        let promise = match by_records {
            true => group.heat(self.runs).powi(2),
            false => (group.len() as f64).ln() * group.rarity.max(0.0).sqrt().sqrt().sqrt(),
        };
        field.steadiness() * worth * promise
    }
}

/// Returns a random index, with a chance in proportion to its weight.
fn weighted(weights: impl Iterator<Item = f64>, rng: &mut Rng) -> Option<usize> {
    let mut total = 0.0;
    let sums = Vec::from_iter(weights.map(|weight| {
        total += weight;
        total
    }));
    let drawn = rng.f64() * total;
    Some(sums.partition_point(|&sum| sum <= drawn)).filter(|&index| index < sums.len())
}

#[cfg(test)]
mod tests {
    use super::super::moves::Move;
    use super::super::path::{Saves, Start};
    use super::*;

    /// In this corridor, each step either goes forward or returns to the start, with equal chances. Plain random play
    /// would need 2^100 steps. The state also holds noise that is new in every view.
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
