//! Turns a value into a tree. Equal values give equal bytes, whatever the order of their maps and sets.

use serde::{Serialize, Serializer, ser};

use super::handles::HANDLE;
use super::problem::Problem;
use super::tree::{Node, Nodes, tag};
use crate::pack::{Pack, pack_bytes};

type Written = Result<(), Problem>;

/// It is public only because the methods of [`State`](super::State) name it.
#[derive(Default)]
#[allow(unreachable_pub)]
pub struct Writer {
    pub(super) bytes: Vec<u8>,
    /// Where the contents of each unfinished node begin, outermost first.
    open: Vec<usize>,
}

/// The items of a list, a tuple, a map or a struct.
#[allow(unreachable_pub)]
pub struct Items<'a> {
    writer: &'a mut Writer,
    /// Whether these items are a variant's contents. The variant's node then ends when they do.
    is_in_variant: bool,
    /// The size of the groups of nodes that are sorted at the end: 1 for a set, and 2 for a map.
    sorted_by: Option<usize>,
}

impl Writer {
    fn leaf(&mut self, tag: u8, bytes: &[u8]) -> Written {
        self.bytes.push(tag);
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn name(&mut self, name: &str) -> &mut Self {
        pack_bytes(name.as_bytes(), &mut self.bytes);
        self
    }

    fn begin(&mut self, tag: u8) -> &mut Self {
        self.bytes.extend_from_slice(&[tag, 0, 0, 0, 0]);
        self.open.push(self.bytes.len());
        self
    }

    fn end(&mut self) -> Written {
        let Some(start) = self.open.pop() else { return Ok(()) };
        let length =
            u32::try_from(self.bytes.len() - start).map_err(|_| Problem::misfit("it is over 4 GB"))?;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
        Ok(())
    }

    fn items(&mut self, is_in_variant: bool, sorted_by: Option<usize>) -> Result<Items<'_>, Problem> {
        Ok(Items { writer: self, is_in_variant, sorted_by })
    }

    fn sort(&mut self, group: usize) {
        let start = self.open.last().copied().unwrap_or(0);
        let unsorted = self.bytes.split_off(start);
        let nodes: Vec<Node> = Nodes(&unsorted).collect();
        let mut groups: Vec<_> = nodes.chunks(group).collect();
        groups.sort_unstable();
        groups.into_iter().flatten().for_each(|node| self.bytes.extend_from_slice(node.0));
    }
}

/// Whether a collection's order is random. serde does not say, so this looks at the name of its type.
fn is_hashed(type_name: &str) -> bool {
    let outermost = type_name.split('<').next().unwrap_or_default();
    outermost.ends_with("HashSet") || outermost.ends_with("HashMap")
}

macro_rules! widened {
    ($($method:ident($type:ty) as $wider:ident;)*) => {$(
        fn $method(self, number: $type) -> Written {
            self.$wider(number.into())
        }
    )*};
}

impl<'a> Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Problem;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeStruct = Items<'a>;
    type SerializeStructVariant = Items<'a>;

    widened! {
        serialize_u8(u8) as serialize_u64;
        serialize_u16(u16) as serialize_u64;
        serialize_u32(u32) as serialize_u64;
        serialize_i8(i8) as serialize_i64;
        serialize_i16(i16) as serialize_i64;
        serialize_i32(i32) as serialize_i64;
    }

    fn serialize_u64(self, number: u64) -> Written {
        self.bytes.push(tag::UNSIGNED);
        number.pack(&mut self.bytes);
        Ok(())
    }

    /// Each number has one encoding, so that a field still equals its starting value after its type has changed.
    fn serialize_i64(self, number: i64) -> Written {
        if let Ok(unsigned) = number.try_into() {
            return self.serialize_u64(unsigned);
        }
        self.bytes.push(tag::SIGNED);
        number.pack(&mut self.bytes);
        Ok(())
    }

    fn serialize_u128(self, number: u128) -> Written {
        self.leaf(tag::U128, &number.to_le_bytes())
    }

    fn serialize_i128(self, number: i128) -> Written {
        self.leaf(tag::I128, &number.to_le_bytes())
    }

    fn serialize_f32(self, number: f32) -> Written {
        self.leaf(tag::F32, &number.to_le_bytes())
    }

    fn serialize_f64(self, number: f64) -> Written {
        self.leaf(tag::F64, &number.to_le_bytes())
    }

    fn serialize_bool(self, flag: bool) -> Written {
        self.leaf(if flag { tag::TRUE } else { tag::FALSE }, &[])
    }

    fn serialize_char(self, character: char) -> Written {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Written {
        self.bytes.push(tag::TEXT);
        self.name(text);
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.bytes.push(tag::BYTES);
        pack_bytes(bytes, &mut self.bytes);
        Ok(())
    }

    fn serialize_none(self) -> Written {
        self.leaf(tag::NONE, &[])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self.begin(tag::SOME))?;
        self.end()
    }

    fn serialize_unit(self) -> Written {
        self.leaf(tag::UNIT, &[])
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, name: &'static str, index: u32, variant: &'static str) -> Written {
        self.serialize_newtype_variant(name, index, variant, &())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        value.serialize(self.begin(tag::VARIANT).name(variant))?;
        self.end()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items<'a>, Problem> {
        self.begin(tag::LIST).items(false, None)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, values: I) -> Written {
        let sorted_by = is_hashed(std::any::type_name::<I>()).then_some(1);
        let items = self.begin(tag::LIST).items(false, sorted_by)?;
        for value in values {
            value.serialize(&mut *items.writer)?;
        }
        items.finish()
    }

    fn serialize_tuple(self, _: usize) -> Result<Items<'a>, Problem> {
        self.begin(tag::TUPLE).items(false, None)
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Items<'a>, Problem> {
        self.begin(if name == HANDLE { tag::HANDLE } else { tag::TUPLE }).items(false, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Items<'a>, Problem> {
        self.begin(tag::VARIANT).name(variant).begin(tag::TUPLE).items(true, None)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Items<'a>, Problem> {
        self.begin(tag::MAP).items(false, Some(2))
    }

    /// A map that keeps its own order, such as an `IndexMap`, is not sorted.
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(self, entries: I) -> Written {
        let sorted_by = is_hashed(std::any::type_name::<I>()).then_some(2);
        let items = self.begin(tag::MAP).items(false, sorted_by)?;
        for (key, value) in entries {
            key.serialize(&mut *items.writer)?;
            value.serialize(&mut *items.writer)?;
        }
        items.finish()
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Items<'a>, Problem> {
        self.begin(tag::STRUCT).name(name).items(false, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Items<'a>, Problem> {
        self.begin(tag::VARIANT).name(variant).begin(tag::STRUCT).name(variant).items(true, None)
    }
}

impl Items<'_> {
    fn finish(self) -> Written {
        if let Some(group) = self.sorted_by {
            self.writer.sort(group);
        }
        self.writer.end()?;
        if self.is_in_variant { self.writer.end() } else { Ok(()) }
    }
}

macro_rules! items {
    ($($trait:ident { $($unnamed:ident)* $(; $named:ident)? })*) => {$(
        impl ser::$trait for Items<'_> {
            type Ok = ();
            type Error = Problem;

            $(fn $unnamed<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
                value.serialize(&mut *self.writer)
            })*

            $(fn $named<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
                value.serialize(self.writer.name(name))
            }

            fn skip_field(&mut self, name: &'static str) -> Written {
                self.writer.name(name).leaf(tag::SKIPPED, &[])
            })?

            fn end(self) -> Written {
                self.finish()
            }
        }
    )*};
}

items! {
    SerializeSeq { serialize_element }
    SerializeTuple { serialize_element }
    SerializeTupleStruct { serialize_field }
    SerializeTupleVariant { serialize_field }
    SerializeMap { serialize_key serialize_value }
    SerializeStruct { ; serialize_field }
    SerializeStructVariant { ; serialize_field }
}
