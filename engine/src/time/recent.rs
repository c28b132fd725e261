//! The last few values of something, in fixed memory.

use super::Nanos;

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

    pub(crate) fn last(&self) -> Option<T> {
        self.iter().next_back()
    }
}

impl<const N: usize> Recent<Nanos, N> {
    pub(crate) fn quantile(&self, share: f64) -> Nanos {
        quantile::<N>(self.iter(), share)
    }

    /// The mean without the longest sixth, so that neither hitches nor jitter can raise it.
    pub(crate) fn typical(&self) -> Nanos {
        let (mut values, len) = (self.values, self.len());
        values[..len].sort_unstable();
        let kept = len - len / 6;
        values[..kept].iter().sum::<Nanos>() / kept.max(1) as Nanos
    }
}

/// The value that `share` of the first `N` values do not exceed (nearest rank), or 0 if there are none.
pub(crate) fn quantile<const N: usize>(values: impl Iterator<Item = Nanos>, share: f64) -> Nanos {
    let mut scratch = [0; N];
    let len = scratch.iter_mut().zip(values).map(|(slot, value)| *slot = value).count();
    if len == 0 {
        return 0;
    }
    let rank = ((len as f64 * share).ceil() as usize).clamp(1, len);
    *scratch[..len].select_nth_unstable(rank - 1).1
}
