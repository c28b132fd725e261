//! A ring buffer of the last few values of something.

use super::units::Span;

#[derive(Clone, Debug)]
pub(crate) struct Recent<T, const N: usize> {
    values: [T; N],
    pushed: usize,
}

impl<T: Copy + Default, const N: usize> Default for Recent<T, N> {
    fn default() -> Self {
        Self { values: [T::default(); N], pushed: 0 }
    }
}

impl<T: Copy, const N: usize> Recent<T, N> {
    pub(crate) fn push(&mut self, value: T) {
        self.values[self.pushed % N] = value;
        self.pushed += 1;
    }

    pub(crate) fn clear(&mut self) {
        self.pushed = 0;
    }

    pub(crate) fn len(&self) -> usize {
        self.pushed.min(N)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone {
        (self.pushed - self.len()..self.pushed).map(|i| self.values[i % N])
    }

    /// Oldest first.
    pub(crate) fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        let (len, next) = (self.len(), self.pushed % N);
        let (newer, older) = self.values[..len].split_at_mut(next);
        older.iter_mut().chain(newer)
    }

    pub(crate) fn last(&self) -> Option<T> {
        self.iter().next_back()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.pushed >= N
    }
}

impl<const N: usize> Recent<bool, N> {
    /// How many are true.
    pub(crate) fn count(&self) -> usize {
        self.iter().filter(|&value| value).count()
    }
}

impl<const N: usize> Recent<Span, N> {
    pub(crate) fn quantile(&self, share: f64) -> Span {
        quantile::<N>(self.iter(), share)
    }

    /// The mean without the longest sixth of the values, so that hitches and jitter do not raise it.
    pub(crate) fn typical(&self) -> Span {
        let (mut values, len) = (self.values, self.len());
        values[..len].sort_unstable();
        let kept = len - len / 6;
        values[..kept].iter().copied().sum::<Span>() / kept.max(1) as u32
    }
}

/// The value that `share` of the first `N` values do not exceed (nearest rank), or 0 if there are none.
pub(crate) fn quantile<const N: usize>(values: impl Iterator<Item = Span>, share: f64) -> Span {
    let mut scratch = [Span::ZERO; N];
    let len = scratch.iter_mut().zip(values).map(|(slot, value)| *slot = value).count();
    if len == 0 {
        return Span::ZERO;
    }
    let rank = ((len as f64 * share).ceil() as usize).clamp(1, len);
    *scratch[..len].select_nth_unstable(rank - 1).1
}
