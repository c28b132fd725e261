//! A hash that is in players' files, and so the same in every build and on every platform: FNV-1a.

use std::hash::{Hash, Hasher};

struct Fnv(u64);

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        self.0 =
            bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    /// Lengths and an enum's variants come this way, and have 32 bits in a browser.
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_i64(number as i64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(crate) fn digest(state: impl Hash) -> u64 {
    let mut hasher = Fnv(0xcbf2_9ce4_8422_2325);
    state.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_digest_is_pinned() {
        assert_eq!(super::digest(b'a'), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(super::digest(vec![7_u8]), super::digest((1_u64, 7_u8)));
    }
}
