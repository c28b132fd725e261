//! Writes the engine's own values as compact bytes, and reads them back. It needs no serde, so a game without a
//! derived state builds none. These bytes are stored in recordings: a change to what is packed raises their version.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use glam::{IVec2, UVec2, Vec2};

pub(crate) trait Pack: Sized {
    fn pack(&self, out: &mut Vec<u8>);

    /// Takes a value off the front of `bytes`. `None` if they are cut short, or hold an impossible value.
    fn unpack(bytes: &mut &[u8]) -> Option<Self>;

    fn packed(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.pack(&mut out);
        out
    }

    fn unpacked(mut bytes: &[u8]) -> Option<Self> {
        Self::unpack(&mut bytes).filter(|_| bytes.is_empty())
    }
}

/// Implements [`Pack`] for a struct by its fields, or for a value by its index in a list.
macro_rules! pack {
    ($type:ty { $($field:tt),+ $(; $rest:expr)? } $(if $is_valid:expr)?) => {
        impl $crate::pack::Pack for $type {
            fn pack(&self, out: &mut Vec<u8>) {
                $($crate::pack::Pack::pack(&self.$field, out);)+
            }

            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::pack::Pack::unpack(bytes)?,)+ $(..$rest)? })$(.filter($is_valid))?
            }
        }
    };
    ($type:ty: one of $all:expr) => {
        impl $crate::pack::Pack for $type {
            fn pack(&self, out: &mut Vec<u8>) {
                $crate::pack::Pack::pack(&$all.iter().position(|known| known == self).unwrap_or(0), out);
            }

            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                $all.get(<usize as $crate::pack::Pack>::unpack(bytes)?).copied()
            }
        }
    };
}

pub(crate) fn pack_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    bytes.len().pack(out);
    out.extend_from_slice(bytes);
}

pub(crate) fn unpack_bytes<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::unpack(bytes)?;
    bytes.split_off(..length)
}

/// As unsigned LEB128: seven bits a byte, lowest first.
impl Pack for u64 {
    #[inline]
    fn pack(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let mut value = 0;
        for shift in (0..Self::BITS).step_by(7) {
            let byte = *bytes.split_off_first()?;
            value |= Self::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }
}

/// Implements [`Pack`] for a type by converting it to another and back.
macro_rules! pack_as {
    ($type:ty as $stored:ty, $to:expr, $from:expr) => {
        impl $crate::pack::Pack for $type {
            fn pack(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $stored = $to;
                $crate::pack::Pack::pack(&to(self), out);
            }

            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                let from: fn($stored) -> Option<Self> = $from;
                from($crate::pack::Pack::unpack(bytes)?)
            }
        }
    };
}

pack_as!(u8 as u64, |&number| number.into(), |number| number.try_into().ok());
pack_as!(u16 as u64, |&number| number.into(), |number| number.try_into().ok());
pack_as!(u32 as u64, |&number| number.into(), |number| number.try_into().ok());
pack_as!(usize as u64, |&number| number as u64, |number| number.try_into().ok());
// Zigzag, so that a small number of either sign is short.
pack_as!(i64 as u64, |number| ((number << 1) ^ (number >> 63)).cast_unsigned(), |zigzag| {
    Some((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
});
pack_as!(i32 as i64, |&number| number.into(), |number| number.try_into().ok());
pack_as!(bool as u8, |&flag| flag.into(), |code| (code <= 1).then_some(code == 1));
pack_as!(char as u32, |&character| character.into(), char::from_u32);
pack_as!(f32 as u32, |float| float.to_bits(), |bits| Some(f32::from_bits(bits)));
pack_as!(f64 as u64, |float| float.to_bits(), |bits| Some(f64::from_bits(bits)));
pack_as!(Vec2 as [f32; 2], Vec2::to_array, |array| Some(array.into()));
pack_as!(IVec2 as [i32; 2], IVec2::to_array, |array| Some(array.into()));
pack_as!(UVec2 as [u32; 2], UVec2::to_array, |array| Some(array.into()));
pack_as!(PathBuf as String, |path| path.to_string_lossy().into(), |path| Some(path.into()));

impl Pack for String {
    fn pack(&self, out: &mut Vec<u8>) {
        pack_bytes(self.as_bytes(), out);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        str::from_utf8(unpack_bytes(bytes)?).ok().map(Self::from)
    }
}

impl Pack for Rc<[u8]> {
    fn pack(&self, out: &mut Vec<u8>) {
        pack_bytes(self, out);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        unpack_bytes(bytes).map(Self::from)
    }
}

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.is_some().pack(out);
        if let Some(value) = self {
            value.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        if bool::unpack(bytes)? { T::unpack(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Pack, E: Pack> Pack for Result<T, E> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.is_ok().pack(out);
        match self {
            Ok(value) => value.pack(out),
            Err(error) => error.pack(out),
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        if bool::unpack(bytes)? { T::unpack(bytes).map(Ok) } else { E::unpack(bytes).map(Err) }
    }
}

impl<A: Pack, B: Pack> Pack for (A, B) {
    fn pack(&self, out: &mut Vec<u8>) {
        self.0.pack(out);
        self.1.pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::unpack(bytes)?, B::unpack(bytes)?))
    }
}

impl<T: Pack, const N: usize> Pack for [T; N] {
    fn pack(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.pack(out));
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        (0..N).map(|_| T::unpack(bytes)).collect::<Option<Vec<T>>>()?.try_into().ok()
    }
}

/// Memory grows with the items that are there, not with the count that is claimed.
fn unpack_items<T: Pack, C: FromIterator<T>>(bytes: &mut &[u8]) -> Option<C> {
    (0..usize::unpack(bytes)?).map(|_| T::unpack(bytes)).collect()
}

impl<T: Pack> Pack for Vec<T> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.len().pack(out);
        self.iter().for_each(|item| item.pack(out));
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        unpack_items::<T, _>(bytes)
    }
}

impl<T: Pack + Ord> Pack for BTreeSet<T> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.len().pack(out);
        self.iter().for_each(|item| item.pack(out));
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        unpack_items::<T, _>(bytes)
    }
}

impl<K: Pack + Ord, V: Pack> Pack for BTreeMap<K, V> {
    fn pack(&self, out: &mut Vec<u8>) {
        self.len().pack(out);
        for (key, value) in self {
            key.pack(out);
            value.pack(out);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        unpack_items::<(K, V), _>(bytes)
    }
}

/// Gives a type serde's traits, as the bytes that it packs to.
#[cfg(feature = "state")]
macro_rules! serde_as_packed {
    ($($type:ty),+) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serde_bytes::serialize(&$crate::pack::Pack::packed(self), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                let bytes: Vec<u8> = serde_bytes::deserialize(deserializer)?;
                let damaged = || serde::de::Error::custom(concat!("it was no ", stringify!($type)));
                $crate::pack::Pack::unpacked(&bytes).ok_or_else(damaged)
            }
        }
    )+};
}

#[cfg(test)]
mod tests {
    use super::*;

    type Sample = (BTreeMap<String, Result<Option<[i64; 2]>, char>>, (Vec<f32>, u64));

    #[test]
    fn a_value_comes_back_and_no_part_of_it_does() {
        let map = [("é".into(), Ok(Some([i64::MIN, i64::MAX]))), ("b".into(), Err('ж'))];
        let value: Sample = (map.into(), (vec![f32::INFINITY, -0.5], u64::MAX));
        let bytes = value.packed();
        assert_eq!(Sample::unpacked(&bytes), Some(value));
        assert!((0..bytes.len()).all(|cut| Sample::unpacked(&bytes[..cut]).is_none()));
        assert_eq!(Vec::<u8>::unpacked(&u64::MAX.packed()), None);
    }
}
