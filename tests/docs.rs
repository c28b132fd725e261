//! Compiles the `rust` blocks of the manual as doctests.

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("../docs/input.md")]
mod input {}

#[doc = include_str!("../docs/shipping.md")]
mod shipping {}

#[doc = include_str!("../docs/sound.md")]
mod sound {}

#[doc = include_str!("../docs/testing.md")]
mod testing {}

#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[doc = include_str!("../docs/overlay.md")]
mod overlay {}

#[doc = include_str!("../docs/drawing.md")]
mod drawing {}

#[doc = include_str!("../docs/shaders.md")]
mod shaders {}

#[doc = include_str!("../docs/assets.md")]
mod assets {}
