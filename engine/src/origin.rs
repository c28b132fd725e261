//! Finds the line of a game's own code that a failure came from, for `cargo pageflip dev` to show.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::fmt::Display;
use std::sync::Once;

/// A game may overlook some errors before the one that ends it.
const MAX_KEPT: usize = 8;

/// An error's or a panic's message, and where it arose.
struct Origin {
    message: String,
    /// Of a panic.
    location: Option<String>,
    /// Unused if the location is in the game.
    backtrace: Option<Backtrace>,
}

// `None` unless this thread's failures are traced. Errors are made far from any `Context`.
thread_local!(static RECENT: RefCell<Option<Vec<Origin>>> = const { RefCell::new(None) });

/// From here on, this thread's errors and panics are noted with their backtraces.
pub(crate) fn trace_failures() {
    static HOOK: Once = Once::new();
    RECENT.set(Some(Vec::new()));
    HOOK.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            note(&"", panic.location().map(|at| format!("{}:{}", at.file(), at.line())));
            earlier(panic);
        }));
    });
}

pub(crate) fn note_error(error: &dyn Display) {
    if cfg!(debug_assertions) {
        note(error, None);
    }
}

fn note(message: &dyn Display, location: Option<String>) {
    // A panic may come while the thread's locals are being dropped.
    _ = RECENT.try_with(|recent| {
        if let Ok(Some(recent)) = recent.try_borrow_mut().as_deref_mut() {
            let backtrace = (!location.as_deref().is_some_and(is_the_games)).then(Backtrace::force_capture);
            recent.truncate(MAX_KEPT);
            recent.insert(0, Origin { message: message.to_string(), location, backtrace });
        }
    });
}

/// The place of the error with this `message`, as `src/main.rs:12`. With `None`, that of the last panic.
pub(crate) fn place_of(message: Option<&str>) -> Option<String> {
    RECENT.with_borrow(|recent| {
        let is_it =
            |origin: &&Origin| message.map_or(origin.location.is_some(), |message| origin.message == message);
        let origin = recent.as_ref()?.iter().find(is_it)?;
        let in_backtrace =
            origin.backtrace.as_ref().and_then(|backtrace| first_of_the_game(&backtrace.to_string()));
        in_backtrace.or_else(|| origin.location.clone())
    })
}

pub(crate) fn first_of_the_game(backtrace: &str) -> Option<String> {
    let mut places = backtrace.lines().filter_map(|line| line.trim().strip_prefix("at "));
    let place = places.find(|place| is_the_games(place))?.trim_start_matches("./").trim_start_matches(".\\");
    // A column follows the line, where the debug information has one.
    let has_column = place.rsplit(':').take(2).all(|number| number.parse::<u32>().is_ok());
    Some(place.rsplit_once(':').filter(|_| has_column).map_or(place, |(line, _)| line).into())
}

/// Whether a source file is neither Rust's own, a dependency's from a registry, nor the engine's.
pub(crate) fn is_the_games(path: &str) -> bool {
    let path = format!("/{}", path.replace('\\', "/"));
    let others =
        ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/", "/engine/src/", "/shaders/lib.rs"];
    path.contains(".rs") && !others.iter().any(|part| path.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_is_the_innermost_frame_of_the_game() {
        let backtrace = "0: engine::assets::Asset::read\n at /home/me/pageflip/engine/src/assets/asset.rs:9:5\n\
            1: core::ops::function::FnOnce::call_once\n at /rustc/59807616/library/core/src/ops/function.rs:250:5\n\
            2: game::Game::new\n at ./src/world.rs:14:20\n3: game::main\n at ./src/main.rs:40:5";
        assert_eq!(first_of_the_game(backtrace).unwrap(), "src/world.rs:14");
        assert_eq!(first_of_the_game(r" at C:\game\src\main.rs:7").unwrap(), r"C:\game\src\main.rs:7");
    }
}
