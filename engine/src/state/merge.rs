//! Decides where each field of a loaded state comes from.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;

use super::handles::{Handles, Object, Source};
use super::problem::{Cause, Problem};
use super::tree::{Fields, Node, View, tag};

/// After this many different values of one field have not fitted, no more are tried, since each try loads the whole
/// state.
const MAX_MISFITS: usize = 8;

/// A field that did not get its stored value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    /// The field's path, such as `ship.speed`. Inside a list it is named by its struct instead: `Slime.speed`.
    field: String,
    why: Why,
    takes: Takes,
    is_collection: bool,
}

impl Change {
    /// Whether a whole list or map was replaced. An edit can cause that, but so can a start that fills it at random.
    pub(crate) fn may_be_random(&self) -> bool {
        self.why == Why::Edited && self.is_collection
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Why {
    Edited,
    New,
    Misfit(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Takes {
    StartingValue,
    SerdeDefault,
    Sample,
    Zero,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.why {
            Why::Edited => return write!(f, "`{}` takes its new starting value.", self.field),
            Why::New => write!(f, "`{}` is new, and takes ", self.field)?,
            Why::Misfit(reason) => write!(f, "`{}` no longer fits ({reason}), and takes ", self.field)?,
        }
        f.write_str(match self.takes {
            Takes::StartingValue => "its starting value.",
            Takes::SerdeDefault => "its serde default.",
            Takes::Sample => "its value from the same type in the starting state.",
            Takes::Zero => "zero.",
        })
    }
}

/// One value in each of the three trees.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'a> {
    /// What to load. With `None`, a zero is made up.
    pub stored: Option<Node<'a>>,
    /// `None` inside a list, a map or an enum. Those are merged as a whole, and not part by part.
    pub old_start: Option<Node<'a>>,
    pub new_start: Option<Node<'a>>,
    /// The index of the `Change` that reports this value.
    pub change: Option<usize>,
}

impl<'a> Place<'a> {
    pub(super) fn of(stored: Option<Node<'a>>) -> Self {
        Self { stored, ..Self::default() }
    }
}

/// What earlier tries have shown about one field of one struct.
#[derive(Default)]
struct Lesson {
    has_no_default: bool,
    /// Whether the stored state has the field under an alias.
    is_renamed: bool,
    misfits: Vec<Vec<u8>>,
    reason: String,
}

impl Lesson {
    fn rejects(&self, stored: Node) -> bool {
        let is_same = |misfit: &Vec<u8>| match (Node(misfit).view(), stored.view()) {
            (Some(View::Variant(one, _)), Some(View::Variant(other, _))) => one == other,
            _ => Node(misfit) == stored,
        };
        self.misfits.len() >= MAX_MISFITS || self.misfits.iter().any(is_same)
    }
}

/// Makes a handle's value from its source.
type Make<'a> = &'a dyn Fn(&[String]) -> Option<Object>;

pub(crate) struct Merge<'a> {
    pub(super) root: Place<'a>,
    /// The tree whose ids are those of `handles`.
    own_tree: Node<'a>,
    handles: &'a Handles,
    make: Make<'a>,
    /// The lessons, by the struct's name and then the field's.
    lessons: HashMap<String, HashMap<String, Lesson>>,
    /// The first struct of each name in the new start.
    samples: HashMap<&'a str, Node<'a>>,
    /// The new start's handles, by their sources' bytes.
    by_source: HashMap<&'a [u8], Node<'a>>,
    /// For each handle of the old start, the node at the same place in the new start.
    counterparts: HashMap<u64, Node<'a>>,
    /// The handles that have been found so far, by their ids in the stored state.
    resolved: RefCell<HashMap<u64, Option<Object>>>,
    changes: RefCell<Vec<Change>>,
}

impl<'a> Merge<'a> {
    /// A merge that loads a tree of this process exactly.
    pub(super) fn exact(tree: &'a [u8], handles: &'a Handles) -> Self {
        Self::with(Place::of(Some(Node(tree))), Node(tree), handles, &|_| None)
    }

    /// A merge for a tree that another process wrote. `handles` are those of `new_start`. If the game was not edited,
    /// a difference between the two starts must be random, and every field keeps its stored value.
    pub(crate) fn across_builds(
        [old_start, stored, new_start]: [&'a [u8]; 3],
        was_edited: bool,
        handles: &'a Handles,
        make: Make<'a>,
    ) -> Self {
        let root = Place {
            stored: Some(Node(stored)),
            old_start: was_edited.then_some(Node(old_start)),
            new_start: Some(Node(new_start)),
            change: None,
        };
        let mut merge = Self::with(root, Node(new_start), handles, make);
        for node in Node(new_start).branches() {
            match node.view() {
                Some(View::Struct(name, _)) => _ = merge.samples.entry(name).or_insert(node),
                Some(View::Handle(_, source)) => _ = merge.by_source.entry(source.0).or_insert(node),
                _ => {}
            }
        }
        merge.pair_handles(Node(old_start), Node(new_start));
        merge
    }

    fn pair_handles(&mut self, old: Node, new: Node<'a>) {
        match old.view() {
            // An odd id is only a count, which means nothing in another tree.
            Some(View::Handle(id, _)) if id.is_multiple_of(2) => {
                _ = self.counterparts.entry(id).or_insert(new)
            }
            Some(View::Struct(_, fields)) => {
                let pairs = fields.filter_map(|(name, old)| Some((old, new.field(name)?)));
                pairs.for_each(|(old, new)| self.pair_handles(old, new));
            }
            _ => {
                let pairs =
                    old.children().zip(new.children()).filter(|(old, _)| old.tag() >= Some(tag::SOME));
                pairs.for_each(|(old, new)| self.pair_handles(old, new));
            }
        }
    }

    fn with(root: Place<'a>, own_tree: Node<'a>, handles: &'a Handles, make: Make<'a>) -> Self {
        let (lessons, samples, by_source, counterparts, resolved, changes) = Default::default();
        Self { root, own_tree, handles, make, lessons, samples, by_source, counterparts, resolved, changes }
    }

    pub(super) fn into_changes(self) -> Vec<Change> {
        self.changes.into_inner()
    }

    /// Learns from a failed try. Returns whether another try would go differently.
    pub(super) fn learn(&mut self, problem: &Problem) -> bool {
        self.changes.get_mut().clear();
        let Some(owner) = &problem.0.owner else { return false };
        let lessons = self.lessons.entry(owner.clone()).or_default();
        match &problem.0.cause {
            Cause::Missing(field) => lessons.entry((*field).into()).or_default().has_no_default = true,
            Cause::Twice(field) => lessons.entry((*field).into()).or_default().is_renamed = true,
            Cause::Misfit { field: None, .. } => return false,
            Cause::Misfit { field: Some((field, stored)), reason } => {
                let lesson = lessons.entry(field.clone()).or_default();
                lesson.misfits.push(stored.clone());
                lesson.reason.clone_from(reason);
            }
        }
        true
    }

    /// Notes that the struct `owner` raised `problem`. If no lesson can fix it, it becomes a misfit of the field that
    /// holds the struct.
    pub(super) fn blame_struct(&self, mut problem: Problem, owner: &str) -> Problem {
        let is_news = match problem.0.cause {
            _ if problem.0.owner.is_some() => return problem,
            Cause::Missing(field) => self.lesson(owner, field).is_none_or(|lesson| !lesson.has_no_default),
            Cause::Twice(field) => self.lesson(owner, field).is_none_or(|lesson| !lesson.is_renamed),
            Cause::Misfit { .. } => return problem,
        };
        problem.0.owner = Some(owner.into());
        if is_news { problem } else { Problem::misfit(problem) }
    }

    /// Notes that `problem` arose in a field. If the field's value was made up, the outer field is blamed instead.
    pub(super) fn blame_field(
        &self,
        mut problem: Problem,
        owner: &str,
        field: &str,
        place: Place,
    ) -> Problem {
        let is_rejected = |stored| self.lesson(owner, field).is_some_and(|lesson| lesson.rejects(stored));
        let stored = place.stored.filter(|&stored| !self.is_new_start(stored) && !is_rejected(stored));
        if let (None, Some(stored)) = (&problem.0.owner, stored) {
            let (reason, field) = (problem.to_string(), Some((field.into(), stored.0.into())));
            problem.0.cause = Cause::Misfit { reason, field };
            problem.0.owner = Some(owner.into());
        }
        problem
    }

    fn lesson(&self, owner: &str, field: &str) -> Option<&Lesson> {
        self.lessons.get(owner)?.get(field)
    }

    fn is_own(&self, node: Node) -> bool {
        self.own_tree.0.as_ptr_range().contains(&node.0.as_ptr())
    }

    fn is_new_start(&self, node: Node) -> bool {
        self.root.new_start.is_some() && self.is_own(node)
    }

    /// The fields to give to the struct `owner`. `wanted` lists its fields and aliases, if serde tells them.
    pub(super) fn fields(
        &self,
        owner: &str,
        wanted: Option<&'static [&'static str]>,
        stored: Fields<'a>,
        place: Place<'a>,
    ) -> Vec<(&'a str, Place<'a>)> {
        let mut given = Vec::with_capacity(wanted.map_or(0, <[_]>::len));
        // Most structs are in a list, and have not changed.
        let is_unchanged = place.new_start.is_none()
            && !self.lessons.contains_key(owner)
            && wanted.is_none_or(|wanted| stored.map(|(name, _)| name).eq(wanted.iter().copied()));
        if is_unchanged {
            let present = stored.filter(|(_, node)| node.tag() != Some(tag::SKIPPED));
            given.extend(present.map(|(name, node)| (name, Place::of(Some(node)))));
            return given;
        }
        let mut names: Vec<&str> = wanted.map_or_else(|| stored.map(|(name, _)| name).collect(), Vec::from);
        if let (None, Some(View::Struct(_, started))) = (wanted, place.new_start.and_then(Node::view)) {
            names.extend(
                started.map(|(name, _)| name).filter(|name| !{ stored }.any(|(had, _)| had == *name)),
            );
        }
        for name in names {
            let [stored, old_start, new_start] =
                [place.stored, place.old_start, place.new_start].map(|node| node?.field(name));
            let field = self.field(
                owner,
                name,
                Place { stored, old_start, new_start, change: None },
                place.stored.is_some(),
            );
            let field = field.filter(|field| field.stored.and_then(Node::tag) != Some(tag::SKIPPED));
            given.extend(field.map(|field| (name, field)));
        }
        given
    }

    /// What to load into one field. `None` leaves it to serde's default. No change is reported unless the struct
    /// `was_stored`.
    fn field(&self, owner: &str, name: &str, place: Place<'a>, was_stored: bool) -> Option<Place<'a>> {
        let lesson = self.lesson(owner, name);
        let misfit = lesson.filter(|lesson| place.stored.is_some_and(|stored| lesson.rejects(stored)));
        let take = |why: Why, takes: Takes, node: Option<Node<'a>>| {
            let is_collection = matches!(node.and_then(Node::tag), Some(tag::LIST | tag::MAP));
            let path = self.root.new_start.zip(place.new_start).and_then(|(root, field)| root.path_to(field));
            let change = Change {
                field: path.unwrap_or_else(|| format!("{owner}.{name}")),
                why,
                takes,
                is_collection,
            };
            let mut changes = self.changes.borrow_mut();
            let is_news = was_stored
                && !changes.iter().any(|told| (&told.field, &told.why) == (&change.field, &change.why));
            changes.extend(is_news.then_some(change));
            Place { change: is_news.then(|| changes.len() - 1), ..Place::of(node) }
        };
        if let (Some(stored), None) = (place.stored, misfit) {
            let is_untouched = place.old_start == Some(stored) && stored.tag() != Some(tag::STRUCT);
            return Some(match place.new_start.filter(|_| is_untouched) {
                Some(new) if new.is_like(stored) => Place::of(Some(new)),
                Some(new) => take(Why::Edited, Takes::StartingValue, Some(new)),
                None => place,
            });
        }
        let why = misfit.map_or(Why::New, |lesson| Why::Misfit(lesson.reason.clone()));
        let sample = self.sample(owner);
        let sampled = sample.and_then(|sample| sample.field(name));
        match (place.new_start, lesson) {
            (_, Some(Lesson { is_renamed: true, .. })) if misfit.is_none() => None,
            (Some(new), _) => Some(take(why, Takes::StartingValue, Some(new))),
            (None, Some(Lesson { has_no_default: true, .. })) => {
                Some(take(why, if sampled.is_some() { Takes::Sample } else { Takes::Zero }, sampled))
            }
            // The sample lacks this name, so it is an alias: a struct is never written with one.
            _ if sample.is_some() && sampled.is_none() => None,
            _ => {
                take(why, Takes::SerdeDefault, None);
                None
            }
        }
    }

    /// A struct of this name from the new start, to use at `place` instead of a zero.
    pub(super) fn sample_for(&self, name: &str, place: Place) -> Option<Node<'a>> {
        let sample = self.sample(name)?;
        if let Some(index) = place.change {
            self.changes.borrow_mut()[index].takes = Takes::Sample;
        }
        Some(sample)
    }

    fn sample(&self, name: &str) -> Option<Node<'a>> {
        self.samples.get(name).copied()
    }

    /// The value of the handle at `place`.
    pub(super) fn object(&self, place: Place<'a>) -> Option<Object> {
        let stored = place.stored?;
        let View::Handle(id, source) = stored.view()? else { return None };
        if self.is_own(stored) {
            return self.handles.objects.get(&id).cloned();
        }
        let known = self.resolved.borrow_mut().entry(id).or_insert_with(|| self.resolve(id, source)).clone();
        known.or_else(|| self.object(Place::of(place.new_start)))
    }

    /// Finds the value for another process's handle: by its source, or by its place in the old start.
    fn resolve(&self, id: u64, source: Node) -> Option<Object> {
        let texts = source.children().filter_map(|text| match text.view()? {
            View::Text(text) => Some(text.into()),
            _ => None,
        });
        let texts: Source = texts.collect();
        let started =
            self.by_source.get(source.0).filter(|_| !texts.is_empty()).or(self.counterparts.get(&id));
        self.object(Place::of(started.copied())).or_else(|| (self.make)(&texts))
    }
}
