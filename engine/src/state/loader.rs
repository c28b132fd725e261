//! The deserializer. It gives serde the values that the merge chooses. Where there is none, it makes up a zero of the
//! wanted type.
//!
//! The generic methods are compiled in the game's crate at each rebuild, so they leave their work to plain functions.
//! A loader is passed by reference, because copying it would be most of the cost of a list of numbers.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::handles::{FIRST_LOAN, lend};
use super::merge::{Merge, Place};
use super::problem::Problem;
use super::tree::{Fields, Node, Nodes, View, tag};

type Loaded<T> = Result<T, Problem>;

/// The max nesting. A damaged tree, or the zero of a recursive type, could otherwise overflow the stack.
const MAX_DEPTH: u32 = 512;

/// It is public only because the methods of [`State`](super::State) name it.
#[derive(Clone, Copy)]
#[allow(unreachable_pub)]
pub struct Loader<'a> {
    merge: &'a Merge<'a>,
    place: Place<'a>,
    depth: u32,
}

impl<'a> Loader<'a> {
    pub(super) fn root(merge: &'a Merge<'a>) -> Self {
        Self { merge, place: merge.root, depth: 0 }
    }

    fn inner(&self, stored: Option<Node<'a>>, new_start: Option<Node<'a>>) -> Self {
        Self { place: Place { new_start, ..Place::of(stored) }, depth: self.depth + 1, ..*self }
    }

    /// The value to load. `None` means that a zero must be made up.
    fn view(&self) -> Loaded<Option<View<'a>>> {
        if self.depth > MAX_DEPTH {
            return Err(Problem::misfit(format_args!("it is nested over {MAX_DEPTH} deep")));
        }
        self.place.stored.map(|node| node.view().ok_or_else(Self::damaged)).transpose()
    }

    fn damaged() -> Problem {
        Problem::misfit("it is damaged")
    }

    fn mismatch(wanted: &str) -> Problem {
        Problem::misfit(format_args!("it was not {wanted}"))
    }

    /// The contents of an `Option`, or `None` if it is to be `None`. A field that has become an `Option` keeps its
    /// value.
    fn optional(&self) -> Loaded<Option<Self>> {
        let started = match self.place.new_start.and_then(Node::view) {
            Some(View::Some(started)) => Some(started),
            _ => None,
        };
        Ok(match self.view()? {
            None | Some(View::None) => None,
            Some(View::Some(stored)) => Some(self.inner(Some(stored), started)),
            Some(_) => Some(self.inner(self.place.stored, started)),
        })
    }

    /// The items of a list, a tuple or a map. If a zero must be made up, it has `zeros` items.
    fn items(&self, zeros: usize) -> Loaded<Items<'a>> {
        let started = match self.place.new_start.and_then(Node::view) {
            Some(View::Tuple(started)) => started,
            _ => Nodes::default(),
        };
        let item = self.inner(None, None);
        match self.view()? {
            None => Ok(Items { item, stored: Nodes::default(), started, zeros }),
            Some(View::List(stored) | View::Tuple(stored)) => Ok(Items { item, stored, started, zeros: 0 }),
            Some(_) => Err(Self::mismatch("a list")),
        }
    }

    fn fields(mut self, owner: &'a str, wanted: Option<&'static [&'static str]>) -> Loaded<Named<'a>> {
        if self.place.stored.is_none() {
            self.place.stored = self.merge.sample_for(owner, self.place);
        }
        let stored = match self.view()? {
            None => Fields::default(),
            Some(View::Struct(_, stored)) => stored,
            Some(_) => return Err(Self::mismatch("a struct")),
        };
        let rest = self.merge.fields(owner, wanted, stored, self.place).into_iter();
        Ok(Named { outer: self, owner, rest, current: Default::default() })
    }

    /// The stored variant. If a zero must be made up, it is the first of the `variants`.
    fn variant(&self, variants: &'static [&'static str]) -> Loaded<Variant<'a>> {
        let (name, stored) = match self.view()? {
            None => (variants.first().copied().unwrap_or_default(), None),
            Some(View::Variant(name, stored)) => (name, Some(stored)),
            Some(_) => return Err(Self::mismatch("an enum")),
        };
        let started = match self.place.new_start.and_then(Node::view) {
            Some(View::Variant(started_as, started)) if started_as == name => Some(started),
            _ => None,
        };
        Ok(Variant { name, contents: self.inner(stored, started) })
    }

    /// The stored value, or else the node `zero`. `None` if it is damaged.
    fn scalar(&self, zero: &'a [u8]) -> Option<View<'a>> {
        self.place.stored.unwrap_or(Node(zero)).view()
    }

    /// The number that stands for the stored handle while it is lent.
    fn loan(&self) -> Loaded<i64> {
        match self.merge.object(self.place) {
            Some(object) => Ok(FIRST_LOAN - lend(object).cast_signed()),
            None => {
                Err(Problem::misfit("it was not loaded from a file, and the game's start does not make it"))
            }
        }
    }

    fn visit_scalar<V: Visitor<'a>>(&self, zero: &'a [u8], visitor: V) -> Loaded<V::Value> {
        match self.scalar(zero) {
            Some(View::Unit) => visitor.visit_unit(),
            Some(View::Bool(flag)) => visitor.visit_bool(flag),
            Some(View::Unsigned(number)) => visitor.visit_u64(number),
            Some(View::Signed(number)) => visitor.visit_i64(number),
            Some(View::U128(number)) => visitor.visit_u128(number),
            Some(View::I128(number)) => visitor.visit_i128(number),
            Some(View::F32(number)) => visitor.visit_f32(number),
            Some(View::F64(number)) => visitor.visit_f64(number),
            Some(View::Text(text)) => visitor.visit_borrowed_str(text),
            Some(View::Bytes(bytes)) => visitor.visit_borrowed_bytes(bytes),
            Some(View::Handle(..)) => visitor.visit_i64(self.loan()?),
            Some(_) => Err(Self::mismatch("a plain value")),
            None => Err(Self::damaged()),
        }
    }
}

macro_rules! scalars {
    ($($zero:expr => $($method:ident)+;)*) => {$($(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Loaded<V::Value> {
            self.visit_scalar(&$zero, visitor)
        }
    )+)*};
}

impl<'a> Deserializer<'a> for &Loader<'a> {
    type Error = Problem;

    scalars! {
        [tag::UNIT] => deserialize_unit;
        [tag::FALSE] => deserialize_bool;
        [tag::UNSIGNED, 0] => deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
            deserialize_f32 deserialize_f64;
        [tag::TEXT, 1, 0] => deserialize_char;
        [tag::TEXT, 0] => deserialize_str deserialize_string;
        [tag::BYTES, 0] => deserialize_bytes deserialize_byte_buf;
    }

    forward_to_deserialize_any! { <V: Visitor<'a>> identifier }

    /// For flattened structs and for untagged enums, which expect what JSON would give them.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Loaded<V::Value> {
        match self.view()? {
            Some(View::None | View::Some(_)) => self.deserialize_option(visitor),
            Some(View::List(_) | View::Tuple(_)) => self.deserialize_seq(visitor),
            Some(View::Map(_) | View::Struct(..)) => self.deserialize_map(visitor),
            Some(View::Variant(name, stored)) if stored.tag() == Some(tag::UNIT) => {
                visitor.visit_borrowed_str(name)
            }
            Some(View::Variant(owner, stored)) => {
                let rest = vec![(owner, Place::of(Some(stored)))].into_iter();
                visitor.visit_map(Named { outer: *self, owner, rest, current: Default::default() })
            }
            _ => self.visit_scalar(&[tag::UNIT], visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Loaded<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Loaded<V::Value> {
        match self.optional()? {
            Some(contents) => visitor.visit_some(&contents),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Loaded<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Loaded<V::Value> {
        visitor.visit_newtype_struct(&Loader { depth: self.depth + 1, ..*self })
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Loaded<V::Value> {
        self.deserialize_tuple(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Loaded<V::Value> {
        let mut items = self.items(length)?;
        let value = visitor.visit_seq(&mut items)?;
        items.expect_end().map(|()| value)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Loaded<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Loaded<V::Value> {
        let stored = match self.view()? {
            None => Nodes::default(),
            Some(View::Map(stored)) => stored,
            Some(View::Struct(owner, _)) => return visitor.visit_map(self.fields(owner, None)?),
            Some(_) => return Err(Loader::mismatch("a map")),
        };
        visitor.visit_map(Items { item: self.inner(None, None), stored, started: Nodes::default(), zeros: 0 })
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Loaded<V::Value> {
        visitor
            .visit_map(self.fields(name, Some(fields))?)
            .map_err(|problem| self.merge.blame_struct(problem, name))
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Loaded<V::Value> {
        visitor.visit_enum(self.variant(variants)?)
    }
}

/// The items of a list or a tuple, or a map's keys and values in turn.
struct Items<'a> {
    /// The loader of the current item.
    item: Loader<'a>,
    stored: Nodes<'a>,
    started: Nodes<'a>,
    /// How many items are still to be made up.
    zeros: usize,
}

impl<'a> Items<'a> {
    fn next(&mut self) -> Option<&Loader<'a>> {
        self.item.place.stored = self.stored.next();
        if self.item.place.stored.is_none() {
            self.zeros = self.zeros.checked_sub(1)?;
        }
        self.item.place.new_start = self.started.next();
        Some(&self.item)
    }

    fn expect_end(&self) -> Loaded<()> {
        if self.stored.0.is_empty() { Ok(()) } else { Err(Problem::misfit("it had more items")) }
    }
}

impl<'a> SeqAccess<'a> for Items<'a> {
    type Error = Problem;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Loaded<Option<T::Value>> {
        self.next().map(|item| seed.deserialize(item)).transpose()
    }
}

impl<'a> MapAccess<'a> for Items<'a> {
    type Error = Problem;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Loaded<Option<K::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Loaded<V::Value> {
        seed.deserialize(self.next().ok_or_else(|| Loader::mismatch("a whole map"))?)
    }
}

/// The fields of the struct `owner`.
struct Named<'a> {
    outer: Loader<'a>,
    owner: &'a str,
    rest: std::vec::IntoIter<(&'a str, Place<'a>)>,
    current: (&'a str, Place<'a>),
}

impl<'a> Named<'a> {
    fn next_name(&mut self) -> Option<BorrowedStrDeserializer<'a, Problem>> {
        self.current = self.rest.next()?;
        Some(BorrowedStrDeserializer::new(self.current.0))
    }

    fn value(&self) -> Loader<'a> {
        Loader { place: self.current.1, depth: self.outer.depth + 1, ..self.outer }
    }

    fn blame(&self, problem: Problem) -> Problem {
        self.outer.merge.blame_field(problem, self.owner, self.current.0, self.current.1)
    }
}

impl<'a> MapAccess<'a> for Named<'a> {
    type Error = Problem;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Loaded<Option<K::Value>> {
        self.next_name().map(|name| seed.deserialize(name)).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Loaded<V::Value> {
        seed.deserialize(&self.value()).map_err(|problem| self.blame(problem))
    }
}

struct Variant<'a> {
    name: &'a str,
    contents: Loader<'a>,
}

impl<'a> EnumAccess<'a> for Variant<'a> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'a>>(self, seed: V) -> Loaded<(V::Value, Self)> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Problem>::new(self.name))?, self))
    }
}

impl<'a> VariantAccess<'a> for Variant<'a> {
    type Error = Problem;

    fn unit_variant(self) -> Loaded<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'a>>(self, seed: T) -> Loaded<T::Value> {
        seed.deserialize(&self.contents)
    }

    fn tuple_variant<V: Visitor<'a>>(self, length: usize, visitor: V) -> Loaded<V::Value> {
        self.contents.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, fields: &'static [&'static str], visitor: V) -> Loaded<V::Value> {
        let named = self.contents.fields(self.name, Some(fields))?;
        visitor.visit_map(named).map_err(|problem| self.contents.merge.blame_struct(problem, self.name))
    }
}
