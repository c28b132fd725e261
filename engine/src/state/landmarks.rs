//! Picks out the values of a tree by which a playtest tells one situation from another.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::tree::{Node, Nodes, View};

/// The items of a list up to this long are told apart by their index, as two players are.
const SHORT_LIST: usize = 4;
/// Of a longer list, only the length counts, and the variants in this many items.
const SAMPLED_ITEMS: usize = 8;
/// The walk ends here, so that a deep or wide state costs no more than a usual one.
const MAX_NODES: usize = 2000;

/// One value of a state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Landmark {
    Number(f32),
    Point(f32, f32),
    /// A hash of a variant's name, a flag or a text.
    Label(u32),
}

/// Where a landmark is in the state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Field {
    /// A hash of its path.
    pub id: u32,
    /// It is a list's length, or inside a list.
    pub is_listed: bool,
}

impl Field {
    fn child(self, name: impl Hash) -> Self {
        Self { id: hash((self.id, name)), ..self }
    }
}

pub(crate) fn for_each_landmark(tree: &[u8], visit: &mut dyn FnMut(Field, Landmark)) {
    Walk { visit, nodes_left: MAX_NODES, only_labels: false }.node(Node(tree), Field::default());
}

struct Walk<'a> {
    visit: &'a mut dyn FnMut(Field, Landmark),
    nodes_left: usize,
    /// The walk is inside a long list.
    only_labels: bool,
}

impl Walk<'_> {
    fn node(&mut self, node: Node, path: Field) {
        let Some(view) = node.view().filter(|_| self.nodes_left > 0) else { return };
        self.nodes_left -= 1;
        match view {
            View::Bool(flag) => self.label(path, flag),
            View::Text(text) => self.label(path, text),
            View::None => self.label(path, false),
            View::Some(inner) => {
                self.label(path, true);
                self.node(inner, path.child(0));
            }
            View::Variant(name, inner) => {
                self.label(path, name);
                self.node(inner, path.child(name));
            }
            View::Struct(_, fields) => {
                let point = fields.into_iter().take(2).filter(|(name, _)| matches!(*name, "x" | "y"));
                let skipped = self.point(path, point.map(|(_, node)| node));
                fields.skip(skipped).for_each(|(name, field)| self.node(field, path.child(name)));
            }
            View::Tuple(items) if items.take(SHORT_LIST + 1).count() <= SHORT_LIST => {
                let skipped = self.point(path, items);
                items.enumerate().skip(skipped).for_each(|(index, item)| self.node(item, path.child(index)));
            }
            View::Tuple(items) | View::List(items) | View::Map(items) => self.list(items, path),
            _ => {
                if let Some(number) = number(node).filter(|_| !self.only_labels) {
                    (self.visit)(path, Landmark::Number(number));
                }
            }
        }
    }

    fn list(&mut self, items: Nodes, path: Field) {
        if self.only_labels {
            return;
        }
        let (length, path) = (items.count(), Field { is_listed: true, ..path });
        (self.visit)(path, Landmark::Number(length as f32));
        self.only_labels = length > SHORT_LIST;
        for (index, item) in items.take(SAMPLED_ITEMS).enumerate() {
            self.node(item, path.child((!self.only_labels).then_some(index)));
        }
        self.only_labels = false;
    }

    /// Visits the first two `nodes` as a point if they are numbers. Returns how many it has used.
    fn point<'n>(&mut self, path: Field, nodes: impl Iterator<Item = Node<'n>>) -> usize {
        let mut numbers = nodes.map_while(number);
        let Some((x, y)) = numbers.next().zip(numbers.next()) else { return 0 };
        if !self.only_labels {
            (self.visit)(path, Landmark::Point(x, y));
        }
        2
    }

    fn label(&mut self, path: Field, value: impl Hash) {
        (self.visit)(path, Landmark::Label(hash(value)));
    }
}

fn number(node: Node) -> Option<f32> {
    match node.view()? {
        View::Unsigned(number) => Some(number as f32),
        View::Signed(number) => Some(number as f32),
        View::F32(number) => Some(number),
        View::F64(number) => Some(number as f32),
        _ => None,
    }
}

fn hash(value: impl Hash) -> u32 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish() as u32
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};
    use serde::{Deserialize, Serialize};

    use super::Landmark::{Label, Number, Point};
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Game {
        hero: Vec2,
        level: Option<u8>,
        sparks: Vec<(Vec2, bool)>,
    }

    #[test]
    fn a_vector_is_one_point_and_a_long_list_gives_its_length_and_some_labels() {
        let game = Game { hero: vec2(3.0, 4.0), level: Some(2), sparks: vec![(Vec2::ONE, false); 500] };
        let mut found = Vec::new();
        for_each_landmark(&crate::state::tree_of(&game).unwrap(), &mut |path, it| found.push((path, it)));
        found.dedup();
        let expected = [Point(3.0, 4.0), Label(hash(true)), Number(2.0), Number(500.0), Label(hash(false))];
        assert_eq!(Vec::from_iter(found.into_iter().map(|(_, it)| it)), expected);
    }
}
