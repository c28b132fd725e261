//! The bytes of a tree, and a view of them that copies nothing. docs/recording-format.md lists the tags.
//!
//! serde's usual formats do not serve here: they drop a struct's name, or cannot tell a struct from a map.

use crate::pack::{Pack, unpack_bytes};

/// The first byte of a node. Stored files hold these numbers, so add new ones, and never change one.
pub(super) mod tag {
    pub(crate) const UNIT: u8 = 0;
    pub(crate) const FALSE: u8 = 1;
    pub(crate) const TRUE: u8 = 2;
    pub(crate) const UNSIGNED: u8 = 3;
    pub(crate) const SIGNED: u8 = 4;
    pub(crate) const U128: u8 = 5;
    pub(crate) const I128: u8 = 6;
    pub(crate) const F32: u8 = 7;
    pub(crate) const F64: u8 = 8;
    pub(crate) const TEXT: u8 = 9;
    pub(crate) const BYTES: u8 = 10;
    pub(crate) const NONE: u8 = 11;
    pub(crate) const SKIPPED: u8 = 12;
    // Each of the tags below is followed by four bytes with the length of the node's contents.
    pub(crate) const SOME: u8 = 13;
    pub(crate) const LIST: u8 = 14;
    pub(crate) const TUPLE: u8 = 15;
    pub(crate) const MAP: u8 = 16;
    pub(crate) const STRUCT: u8 = 17;
    pub(crate) const VARIANT: u8 = 18;
    pub(crate) const HANDLE: u8 = 19;
}

/// One value's bytes. Two nodes are equal if their bytes are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node<'a>(pub &'a [u8]);

#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    Unit,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    U128(u128),
    I128(i128),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    None,
    /// A field that `skip_serializing_if` left out.
    Skipped,
    Some(Node<'a>),
    List(Nodes<'a>),
    Tuple(Nodes<'a>),
    /// Keys and values in turn, sorted by the keys' bytes.
    Map(Nodes<'a>),
    Struct(&'a str, Fields<'a>),
    Variant(&'a str, Node<'a>),
    /// A handle's id, and its source.
    Handle(u64, Node<'a>),
}

impl<'a> Node<'a> {
    /// Takes a node off the front of `bytes`, without looking inside it.
    #[inline]
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let (&tag, mut rest) = bytes.split_first()?;
        let fixed = match tag {
            tag::UNSIGNED | tag::SIGNED => u64::unpack(&mut rest).map(|_| 0)?,
            tag::TEXT | tag::BYTES => usize::unpack(&mut rest)?,
            tag::F32 => 4,
            tag::F64 => 8,
            tag::U128 | tag::I128 => 16,
            tag::SOME.. => (u32::from_le_bytes(*rest.first_chunk()?) as usize).checked_add(4)?,
            _ => 0,
        };
        bytes.split_off(..fixed.checked_add(bytes.len() - rest.len())?).map(Self)
    }

    /// `None` if the bytes are damaged.
    #[inline]
    pub(super) fn view(self) -> Option<View<'a>> {
        let (&tag, mut rest) = self.0.split_first()?;
        if tag >= tag::SOME {
            rest = rest.get(4..)?;
        }
        Some(match tag {
            tag::UNIT => View::Unit,
            tag::FALSE | tag::TRUE => View::Bool(tag == tag::TRUE),
            tag::UNSIGNED => View::Unsigned(Pack::unpack(&mut rest)?),
            tag::SIGNED => View::Signed(Pack::unpack(&mut rest)?),
            tag::U128 => View::U128(u128::from_le_bytes(*rest.first_chunk()?)),
            tag::I128 => View::I128(i128::from_le_bytes(*rest.first_chunk()?)),
            tag::F32 => View::F32(f32::from_le_bytes(*rest.first_chunk()?)),
            tag::F64 => View::F64(f64::from_le_bytes(*rest.first_chunk()?)),
            tag::TEXT => View::Text(take_name(&mut rest)?),
            tag::BYTES => View::Bytes(unpack_bytes(&mut rest)?),
            tag::NONE => View::None,
            tag::SKIPPED => View::Skipped,
            tag::SOME => View::Some(Self(rest)),
            tag::LIST => View::List(Nodes(rest)),
            tag::TUPLE => View::Tuple(Nodes(rest)),
            tag::MAP => View::Map(Nodes(rest)),
            tag::STRUCT => View::Struct(take_name(&mut rest)?, Fields(rest)),
            tag::VARIANT => View::Variant(take_name(&mut rest)?, Self(rest)),
            tag::HANDLE => {
                let Some(View::Unsigned(id)) = Self::take(&mut rest)?.view() else { return None };
                View::Handle(id, Self(rest))
            }
            _ => return None,
        })
    }

    pub(super) fn tag(self) -> Option<u8> {
        self.0.first().copied()
    }

    pub(super) fn field(self, name: &str) -> Option<Self> {
        let View::Struct(_, mut fields) = self.view()? else { return None };
        fields.find(|&(field, _)| field == name).map(|(_, node)| node)
    }

    /// The nodes directly inside this one, in order.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let (nodes, fields) = match self.view() {
            Some(View::Some(inner) | View::Variant(_, inner) | View::Handle(_, inner)) => (inner.0, &[][..]),
            Some(View::List(nodes) | View::Tuple(nodes) | View::Map(nodes)) => (nodes.0, &[][..]),
            Some(View::Struct(_, fields)) => (&[][..], fields.0),
            _ => Default::default(),
        };
        Nodes(nodes).chain(Fields(fields).map(|(_, node)| node))
    }

    /// The path from this node to `inner`, as field names joined by dots. `None` if `inner` is not inside this node.
    pub(super) fn path_to(self, inner: Self) -> Option<String> {
        let (mut node, mut names) = (self, Vec::new());
        let holds = |outer: &Self| outer.0.as_ptr_range().contains(&inner.0.as_ptr());
        while node.0.as_ptr() != inner.0.as_ptr() {
            if let View::Struct(_, mut fields) = node.view()? {
                names.push(fields.find(|(_, field)| holds(field))?.0);
            }
            node = node.children().find(holds)?;
        }
        Some(names.join("."))
    }

    /// This node and every node inside it that holds other nodes, shallowest first.
    pub(super) fn branches(self) -> impl Iterator<Item = Self> {
        let mut queue = std::collections::VecDeque::from([self]);
        std::iter::from_fn(move || {
            let node = queue.pop_front()?;
            queue.extend(node.children().filter(|child| child.tag() >= Some(tag::SOME)));
            Some(node)
        })
    }

    /// Whether two nodes are equal apart from the ids of their handles, which differ from one process to the next.
    pub(super) fn is_like(self, other: Self) -> bool {
        let has_same_head = match (self.view(), other.view()) {
            _ if self == other => return true,
            (Some(View::Variant(one, _)), Some(View::Variant(other, _))) => one == other,
            _ => self.tag() == other.tag() && self.tag() >= Some(tag::SOME),
        };
        has_same_head
            && self.children().zip(other.children()).all(|(ours, theirs)| ours.is_like(theirs))
            && self.children().count() == other.children().count()
    }
}

#[inline]
fn take_name<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    str::from_utf8(unpack_bytes(bytes)?).ok()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Nodes<'a>(pub &'a [u8]);

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        Node::take(&mut self.0)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fields<'a>(&'a [u8]);

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a str, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        Some((take_name(&mut self.0)?, Node::take(&mut self.0)?))
    }
}
