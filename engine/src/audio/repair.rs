//! Fixes the faults that real tools leave in their files, and for which symphonia would refuse them.

use std::borrow::Cow;

/// Sizes from here up are what a tool that writes to a pipe gives for "not known yet".
const UNKNOWN_SIZE: usize = 0x7fff_0000;
const ID3_HEADER: usize = 10;
const RIFF_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// What a WAV's header said before it was repaired. Any other file has the default.
#[derive(Default)]
pub(super) struct WavHeader {
    pub has_wrong_size: bool,
    pub is_cut_short: bool,
    /// Its channel mask. symphonia makes one up where there is none, and gets 4, 5 and 7 channels wrong.
    pub layout: Option<u32>,
}

pub(super) fn repair(mut file: Cow<'static, [u8]>) -> (Cow<'static, [u8]>, WavHeader) {
    // symphonia looks for the first frame only so far, and cover art may be larger.
    let mut start = 0;
    while let Some([b'I', b'D', b'3', _, _, flags, size @ ..]) = file.get(start..start + ID3_HEADER) {
        let footer = if flags & 0x10 != 0 { ID3_HEADER } else { 0 };
        start +=
            ID3_HEADER + size.iter().fold(0, |size, &byte| size << 7 | usize::from(byte & 0x7f)) + footer;
    }
    match &mut file {
        Cow::Borrowed(bytes) => *bytes = bytes.get(start..).unwrap_or_default(),
        Cow::Owned(bytes) => drop(bytes.drain(..start.min(bytes.len()))),
    }
    let Some((at, stated)) = wav_chunk(&file, b"data") else { return (file, WavHeader::default()) };
    let present = file.len() - at - CHUNK_HEADER;
    let after = file.get((at + CHUNK_HEADER).saturating_add(stated)..).unwrap_or_default();
    // Where the file's own size agrees, the header is right, whatever has been put behind the samples.
    let file_end = chunk_size(&file).unwrap_or(0).saturating_add(CHUNK_HEADER);
    let agrees = stated > 0 && ((at + CHUNK_HEADER).saturating_add(stated)..=file.len()).contains(&file_end);
    let is_believable = stated <= present
        && (agrees || after.len() < CHUNK_HEADER || is_chunk(after) || is_chunk(&after[stated % 2..]));
    let size = if is_believable { stated } else { present };
    // Both sizes are set to end with the samples. Whatever follows them is only tags.
    for (at, size) in [(4, at + size), (at + 4, size)] {
        if file[at..at + 4] != (size as u32).to_le_bytes() {
            file.to_mut()[at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
        }
    }
    // Some tools include the header in the size, so that much may be missing.
    let is_cut_short = (present + at + CHUNK_HEADER + 1..UNKNOWN_SIZE).contains(&stated);
    let header = WavHeader { has_wrong_size: !is_believable, is_cut_short, layout: channel_mask(&file) };
    (file, header)
}

/// Only a format chunk of the "extensible" kind has one.
fn channel_mask(file: &[u8]) -> Option<u32> {
    let format =
        file.get(wav_chunk(file, b"fmt ")?.0 + CHUNK_HEADER..).filter(|it| it.starts_with(b"\xfe\xff"))?;
    Some(u32::from_le_bytes(*format.get(20..)?.first_chunk()?))
}

/// Where a WAV's chunk is, and the size that it states.
fn wav_chunk(file: &[u8], name: &[u8]) -> Option<(usize, usize)> {
    let mut at = Some(RIFF_HEADER).filter(|_| file.starts_with(b"RIFF"))?;
    loop {
        let size = chunk_size(file.get(at..)?)?;
        if file[at..].starts_with(name) {
            return Some((at, size));
        }
        at = at.checked_add(size)?.checked_add(CHUNK_HEADER + size % 2)?;
    }
}

fn chunk_size(chunk: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize)
}

/// A chunk with a printable name that fits, or a tag that a tagger has put behind the file.
fn is_chunk(rest: &[u8]) -> bool {
    let is_named = rest.iter().take(4).all(|byte| (b' '..=b'~').contains(byte));
    (is_named && chunk_size(rest).is_some_and(|size| size <= rest.len()))
        || rest.starts_with(b"ID3")
        || rest.starts_with(b"TAG")
}
