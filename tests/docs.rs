//! Compiles the `rust` blocks of the manual as doctests, and those of each released manual.

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("../docs/dev.md")]
mod dev {}

#[doc = include_str!("../docs/input.md")]
mod input {}

#[doc = include_str!("../docs/shipping.md")]
mod shipping {}

#[doc = include_str!("../docs/sound.md")]
mod sound {}

#[doc = include_str!("../docs/testing.md")]
mod testing {}

#[doc = include_str!("../docs/timing.md")]
mod timing {}

#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[doc = include_str!("../docs/overlay.md")]
mod overlay {}

#[doc = include_str!("../docs/drawing.md")]
mod drawing {}

#[doc = include_str!("../docs/shaders.md")]
mod shaders {}

#[doc = include_str!("../docs/opengl.md")]
mod opengl {}

#[doc = include_str!("../docs/assets.md")]
mod assets {}

#[doc = include_str!("released/0.1.0.md")]
mod released_0_1_0 {}

#[doc = include_str!("released/0.2.0.md")]
mod released_0_2_0 {}

#[doc = include_str!("released/0.3.0.md")]
mod released_0_3_0 {}
