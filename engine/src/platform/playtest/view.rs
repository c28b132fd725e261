//! Describes one frame for the tool, in rows whose words are separated by tabs.
//!
//! | row | says |
//! | --- | --- |
//! | `window WIDTH HEIGHT` | the window's size, in logical pixels |
//! | `asks BUTTON…` | an action that the game asked about |
//! | `typing` | that the game has a text field open |
//! | `thing AREA LOOK COUNT X Y` | one of the `COUNT` things that were drawn alike, and its place in the game's world |
//! | `text AREA TEXT`, `control AREA` | a text that was drawn, and a touch control |
//! | `number FIELD X`, `point FIELD X Y`, `label FIELD HASH` | a value in the game's state. A `FIELD` is an id, and whether it is in a list |
//! | `digest NUMBER BYTES` | a number that is the same whenever the run is played again, and the size of the state |
//!
//! An `AREA` is a rectangle's left, top, width and height, as shares of the window's size. A `LOOK` is a number that is
//! the same for things that are drawn alike.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use glam::Vec2;

use crate::app::App;
use crate::context::Context;
use crate::error::Result;
use crate::gfx::{Rect, Sighting};
use crate::input::{Asked, Button};
use crate::platform::Headless;
use crate::runner::Host;

/// The max number of rows of each kind, so that a game that draws thousands of things does not slow the tool down.
const MAX_ROWS: usize = 64;

/// Runs one frame, and returns its rows.
pub(super) fn of_frame(game: &mut Headless, host: &mut dyn Host) -> Result<String> {
    let collect_asked = |game: &Headless, asked| game.runner.observer()?.asked.replace(asked);
    collect_asked(game, Some(Asked::new()));
    game.runner.ctx().tally.begin_sightings();
    let played = game.frame(host);
    let (asked, sightings) = (collect_asked(game, None), game.runner.ctx().tally.end_sightings());
    played?;
    let (ctx, mut rows) = (game.runner.ctx(), String::new());
    // Writing to a string cannot fail.
    _ = write_input(&mut rows, ctx, &asked.unwrap_or_default());
    _ = write_drawn(&mut rows, ctx, &sightings);
    let state = write_state(&mut rows, host.app());
    // If the game has read `ctx.stats()`, use the checksum of what is drawn. Its state may hold frame times, which
    // differ in every replay.
    let of_state = state.filter(|_| !ctx.tally.has_read_stats.get()).map(|(digest, _)| digest.into());
    _ = writeln!(
        rows,
        "digest\t{}\t{}",
        of_state.unwrap_or(ctx.tally.take()),
        state.map_or(0, |(_, size)| size)
    );
    Ok(rows)
}

fn write_input(rows: &mut String, ctx: &Context, asked: &Asked) -> fmt::Result {
    let size = ctx.ui_size();
    writeln!(rows, "window\t{}\t{}", size.x, size.y)?;
    for action in asked.iter().take(MAX_ROWS) {
        rows.push_str("asks");
        let mut indices = action.iter().filter_map(|&button| Button::all().position(|known| known == button));
        indices.try_for_each(|index| write!(rows, "\t{index}"))?;
        rows.push('\n');
    }
    if ctx.window.text_input.get().is_some() {
        rows.push_str("typing\n");
    }
    for (control, _) in ctx.thumbs.borrow().controls(size) {
        let area = Rect::from_center(control.center, Vec2::splat(2.0 * control.radius));
        writeln!(rows, "control\t{}", Shares(area, size))?;
    }
    Ok(())
}

fn write_drawn(rows: &mut String, ctx: &Context, sightings: &[Sighting]) -> fmt::Result {
    let window = ctx.window.pixel_size.as_vec2();
    let visible = sightings.iter().filter(|seen| seen.area.overlaps(Rect::at(Vec2::ZERO, window)));
    let (mut alike, mut texts) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for seen in visible {
        match &seen.text {
            Some(text) => texts.push((seen.area, text)),
            None => alike.entry(seen.look).or_default().push(seen),
        }
    }
    for (area, text) in texts.into_iter().take(MAX_ROWS) {
        writeln!(rows, "text\t{}\t{:.80}", Shares(area, window), text.replace(char::is_control, " "))?;
    }
    for (look, things) in alike.into_iter().take(MAX_ROWS) {
        // Report a random one of these things, so that each can be clicked in some frame.
        let turn = crate::random::Random::new(ctx.time.frame_count()).range(0..things.len());
        let Sighting { area, place, .. } = *things[turn];
        let (area, count) = (Shares(area, window), things.len());
        writeln!(rows, "thing\t{area}\t{look}\t{count}\t{}\t{}", place.x, place.y)?;
    }
    Ok(())
}

/// Returns the digest and the size of the game's derived state, if it has one.
#[cfg(feature = "state")]
fn write_state(rows: &mut String, app: &mut dyn App) -> Option<(u32, usize)> {
    use crate::state::{Field, Landmark, for_each_landmark, tree_of};

    let tree = tree_of(app.state()?).ok()?;
    for_each_landmark(&tree, &mut |Field { id, is_listed }, landmark| {
        _ = match landmark {
            Landmark::Number(number) => writeln!(rows, "number\t{id}\t{is_listed}\t{number}"),
            Landmark::Point(x, y) => writeln!(rows, "point\t{id}\t{is_listed}\t{x}\t{y}"),
            Landmark::Label(hash) => writeln!(rows, "label\t{id}\t{is_listed}\t{hash}"),
        };
    });
    Some((crc32fast::hash(&tree), tree.len()))
}

#[cfg(not(feature = "state"))]
fn write_state(_: &mut String, _: &mut dyn App) -> Option<(u32, usize)> {
    None
}

/// Prints an area as shares of a size.
struct Shares(Rect, Vec2);

impl fmt::Display for Shares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (corner, size) = (self.0.position() / self.1, self.0.size() / self.1);
        write!(f, "{}\t{}\t{}\t{}", corner.x, corner.y, size.x, size.y)
    }
}
