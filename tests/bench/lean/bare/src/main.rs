//! Nothing but the crates that any OpenGL window in Rust is built on.

fn main() {}
