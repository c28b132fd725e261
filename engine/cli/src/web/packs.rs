//! Joins a game's assets into few files. Hosts limit how many a site has, and each costs a request.

use std::collections::HashMap;

use crate::Result;
use crate::assets::find_embedded;

/// GitHub takes no file of 100 MB, and itch.io none of 200.
const LARGEST_PACK: usize = 64 << 20;

/// Some bytes of one of a site's files. File 0 is the wasm, and the packs follow it.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub file: usize,
    pub start: usize,
    pub length: usize,
}

#[derive(Default)]
pub(super) struct Packed {
    pub packs: Vec<Vec<u8>>,
    /// For each asset, its pieces in order.
    pub pieces: Vec<Vec<Piece>>,
}

/// No bytes are packed twice, nor any that the wasm holds: the page takes those from there.
pub(super) fn pack(wasm: &[u8], assets: &[Vec<u8>]) -> Result<Packed> {
    pack_within(LARGEST_PACK, wasm, assets)
}

fn pack_within(largest: usize, wasm: &[u8], assets: &[Vec<u8>]) -> Result<Packed> {
    let (mut packed, mut known) = (Packed::default(), HashMap::new());
    for (bytes, embedded) in assets.iter().zip(find_embedded(wasm, assets)?) {
        let pieces = known.entry(bytes).or_insert_with(|| match embedded.or(bytes.is_empty().then_some(0)) {
            Some(start) => vec![Piece { file: 0, start, length: bytes.len() }],
            None => append(&mut packed.packs, largest, bytes),
        });
        packed.pieces.push(pieces.clone());
    }
    Ok(packed)
}

fn append(packs: &mut Vec<Vec<u8>>, largest: usize, mut bytes: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while !bytes.is_empty() {
        if packs.last().is_none_or(|pack| pack.len() == largest) {
            packs.push(Vec::new());
        }
        let file = packs.len();
        let pack = &mut packs[file - 1];
        let (piece, rest) = bytes.split_at(bytes.len().min(largest - pack.len()));
        pieces.push(Piece { file, start: pack.len(), length: piece.len() });
        pack.extend(piece);
        bytes = rest;
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_asset_comes_back_whole_and_no_byte_is_sent_twice() {
        let (embedded, long): (Vec<u8>, Vec<u8>) = ((0..100).collect(), (0..250).rev().collect());
        let wasm = [b"\0asm", &embedded[..]].concat();
        let assets = [b"abc".into(), long.clone(), embedded, Vec::new(), long];
        let Packed { packs, pieces } = pack_within(100, &wasm, &assets).unwrap();
        assert_eq!(packs.iter().map(Vec::len).collect::<Vec<_>>(), [100, 100, 53]);
        let files = [vec![wasm], packs].concat();
        for (asset, pieces) in assets.iter().zip(pieces) {
            let parts: Vec<_> =
                pieces.iter().map(|piece| &files[piece.file][piece.start..][..piece.length]).collect();
            assert_eq!(parts.concat(), *asset);
        }
    }
}
