//! The renderer on real GL. Every test runs on GL 3.3 and, on Linux, GLES 3.0, and ends with no GL error.
//! `tests/drivers` runs them on other drivers too.
#![allow(clippy::unwrap_used, reason = "a test's helpers may fail it too")]

mod areas;
mod assets;
mod bmfont;
mod colors;
mod critters;
mod dialogue;
mod extremes;
mod fonts;
mod masks;
mod meshes;
mod objects;
mod pixel_art;
mod raw_gl;
mod shaders;
mod shapes;
mod spelling;
mod sprites;
mod stage;
mod text;
mod textures;
mod transforms;
mod views;
