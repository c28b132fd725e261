//! One way in which a game has failed, and when two failures are the same.

use std::fmt;
use std::process::ExitStatus;

/// A failure with no source location is identified by this many of its first words, since the rest may vary with the
/// input.
const TELLING_WORDS: usize = 7;

#[derive(Clone, Debug)]
pub(super) struct Failure {
    /// The key that finds duplicates: two failures with the same identity count as one bug.
    pub identity: String,
    pub is_hang: bool,
    /// The source location, such as `src/main.rs:12`. It is empty if the location is not known.
    pub place: String,
    message: String,
}

impl Failure {
    pub(super) fn panic(place: &str, message: &str) -> Self {
        Self::new(place, format!("panicked: {message}"))
    }

    pub(super) fn error(place: &str, message: &str) -> Self {
        Self::new(place, message.into())
    }

    /// A hang is identified by its hook alone, because `place` is any line on which the loop happened to be stopped.
    pub(super) fn hang(place: &str, hook: &str) -> Self {
        let message = format!("the game's {hook} never ends");
        Self { identity: message.clone(), is_hang: true, place: place.into(), message }
    }

    /// The failure of a process that has died. `printed` is the end of its stderr.
    pub(super) fn death(status: ExitStatus, printed: &str) -> Self {
        // The game prints a zero byte after each failure that it has survived.
        match last_panic(printed.rsplit('\0').next().unwrap_or_default()) {
            Some((place, message)) => Self::panic(place, message),
            None => {
                // The last line is used only if it is a fatal error from Rust's runtime. The game's own output may be
                // unrelated.
                let causes = ["stack overflow", "memory allocation"];
                let cause =
                    printed.lines().last().filter(|line| causes.iter().any(|cause| line.contains(cause)));
                let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
                Self::new("", format!("the process ended with {status}{cause}"))
            }
        }
    }

    fn new(place: &str, message: String) -> Self {
        let is_fixed = |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "\"'`".contains(c));
        let words =
            || Vec::from_iter(message.split_whitespace().filter(is_fixed).take(TELLING_WORDS)).join(" ");
        let identity = if place.is_empty() { words() } else { place.into() };
        Self { identity, is_hang: false, place: place.into(), message }
    }

    /// Fills in a missing location from the panic message in `printed`. A panic in a job needs this, because it reaches
    /// the game as an error with no location.
    pub(super) fn find_place(&mut self, printed: &str) {
        if let Some((place, message)) = last_panic(printed)
            && self.place.is_empty()
            && self.message.contains(message)
        {
            self.place = place.into();
        }
    }
}

/// Returns the location and the first message line of the last panic in `printed`. Rust prints a panic as `thread
/// 'main' panicked at src/main.rs:12:5:`.
fn last_panic(printed: &str) -> Option<(&str, &str)> {
    let mut lines = printed.rsplit_once(" panicked at ")?.1.lines();
    Some((lines.next()?.rsplitn(3, ':').nth(2)?, lines.next()?))
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.place.is_empty() { "" } else { ": " };
        write!(f, "{}{separator}{:.2000}", self.place, self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_the_same_whatever_values_its_message_holds() {
        let error = |message| Failure::error("", &format!("the game's update failed: {message}")).identity;
        assert_eq!(error("no level 3 in \"a\""), error("no level 14 in \"é\""));
        assert_ne!(error("no level 3"), error("no item 3"));
        let panic = |place, message| Failure::panic(place, message).identity;
        assert_eq!(panic("a.rs:1", "x is too long"), panic("a.rs:1", "yy is too long"));
        assert_ne!(panic("a.rs:1", "overflow"), panic("a.rs:2", "overflow"));
        assert_eq!(Failure::hang("a.rs:1", "update").identity, Failure::hang("a.rs:2", "update").identity);
    }

    #[test]
    fn a_panic_that_aborts_is_found_in_what_the_game_printed() {
        let printed = "hello\nthread 'main' (7) panicked at C:\\game\\main.rs:12:5:\nno ship\nnote: run with";
        let failure = Failure::death(ExitStatus::default(), printed);
        assert_eq!(failure.to_string(), "C:\\game\\main.rs:12: panicked: no ship");
        let later = Failure::death(ExitStatus::default(), &format!("{printed}\0\nfatal: stack overflow"));
        assert!(later.place.is_empty() && later.to_string().ends_with("fatal: stack overflow"), "{later}");
    }
}
