//! Mends what real tools leave in their files and symphonia refuses.

use std::borrow::Cow;

/// Sizes from here up are what a tool that writes to a pipe gives for "not known yet".
const UNKNOWN_SIZE: usize = 0x7fff_0000;
const ID3_HEADER: usize = 10;
const RIFF_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// Also returns whether it looks cut short.
pub(super) fn repair(mut file: Cow<'static, [u8]>) -> (Cow<'static, [u8]>, bool) {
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
    let Some((at, stated)) = wav_samples(&file) else { return (file, false) };
    let present = file.len() - at - CHUNK_HEADER;
    let after = file.get((at + CHUNK_HEADER).saturating_add(stated)..).unwrap_or_default();
    // Where the file's own size agrees, the header is right, whatever has been put behind the samples.
    let file_end = chunk_size(&file).unwrap_or(0).saturating_add(CHUNK_HEADER);
    let agrees = stated > 0 && ((at + CHUNK_HEADER).saturating_add(stated)..=file.len()).contains(&file_end);
    let is_believable = stated <= present
        && (agrees || after.len() < CHUNK_HEADER || is_chunk(after) || is_chunk(&after[stated % 2..]));
    let size = if is_believable { stated } else { present };
    // Whatever follows the samples is only about them.
    for (at, size) in [(4, at + size), (at + 4, size)] {
        if file[at..at + 4] != (size as u32).to_le_bytes() {
            file.to_mut()[at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
        }
    }
    // Some tools count the header in.
    (file, (present + at + CHUNK_HEADER + 1..UNKNOWN_SIZE).contains(&stated))
}

/// Where a WAV's `data` chunk is, and the size that it states.
fn wav_samples(file: &[u8]) -> Option<(usize, usize)> {
    let mut at = Some(RIFF_HEADER).filter(|_| file.starts_with(b"RIFF"))?;
    loop {
        let size = chunk_size(file.get(at..)?)?;
        if file[at..].starts_with(b"data") {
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
