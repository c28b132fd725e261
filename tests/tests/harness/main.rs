//! The loop's contract as a game sees it, through the public harness and headless runs.
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod another_game;
mod common;
mod input;
mod jobs;
mod lifecycle;
mod manual;
mod overlay;
mod pausing;
mod pictures;
mod process;
mod replay;
mod resume;
mod saves;
mod scale;
mod steps;
mod time;
mod tools;
mod touch_controls;
mod tutorial;
mod variables;
