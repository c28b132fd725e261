//! Chooses which voices are heard when there are too many to mix.

use super::limits::{MAX_HEARD, MAX_KEPT};
use super::playing::Playing;

/// This many streams, and this many other loops, are heard however quiet they are. Music is often quieter than each
/// effect, but a gap in it is noticed more.
const RESERVED: usize = 8;

/// Gives each voice its rank, the most audible first, and ends those beyond `MAX_KEPT`.
pub(super) fn rank(voices: &mut Vec<Playing>) {
    if voices.len() <= MAX_HEARD {
        return voices.iter_mut().for_each(|voice| voice.rank = 0);
    }
    let mut order = Vec::from_iter(voices.iter_mut().map(|voice| (voice.loudness(), voice)));
    // Of two that are equally loud, the older gives way: it is more likely to have died down.
    order.sort_unstable_by(|(a, first), (b, second)| b.total_cmp(a).then(second.number.cmp(&first.number)));
    let (mut streams, mut loops) = (0, 0);
    for index in 0..order.len() {
        let (front, voice) = (streams + loops, &order[index].1);
        let taken = if voice.is_streamed() { &mut streams } else { &mut loops };
        if voice.is_music() && *taken < RESERVED {
            *taken += 1;
            order[front..=index].rotate_right(1);
        }
    }
    for (rank, (_, voice)) in order.into_iter().enumerate() {
        voice.rank = rank;
    }
    voices.retain(|voice| voice.rank < MAX_KEPT);
}
