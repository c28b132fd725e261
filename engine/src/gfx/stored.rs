//! How GPU objects stand in a game's state, and how those that came from files are made again.

use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::gl::{Filter, Format, RenderTarget, Shader, Texture};
use super::solid::Mesh;
use super::text::Font;
use crate::context::Context;
use crate::state::{Object, address_of, source};

/// The part of a texture that its clones share.
struct Pixels(Texture);

/// The sampling has fields of its own, so that an edit to it in the game's start takes effect.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Texture")]
struct StoredTexture {
    pixels: Pixels,
    filter: Filter,
    repeat: bool,
}

serde_as_handle!(
    Pixels,
    |it| address_of(&it.0.storage),
    source(if it.0.storage.format == Format::Data { "data" } else { "texture" }, it.0.storage.path.get()),
    Pixels(it.0.clone())
);
serde_as_handle!(
    RenderTarget,
    |it| address_of(&it.texture().storage).map(past_its_texture),
    Vec::new(),
    it.clone()
);
serde_as_handle!(Mesh, |it| address_of(&it.geometry), Vec::new(), it.clone());

/// A target has an address only through its texture, which may be in the state too.
fn past_its_texture(address: *const ()) -> *const () {
    address.wrapping_byte_add(2)
}

impl Serialize for Texture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (filter, repeat) = self.sampling;
        StoredTexture { pixels: Pixels(self.clone()), filter, repeat }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Texture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredTexture { pixels, filter, repeat } = StoredTexture::deserialize(deserializer)?;
        Ok(pixels.0.filter(filter).repeat(repeat))
    }
}

/// Loads a texture, a shader or a font from its source. `None` for any other kind, or if its file no longer loads.
pub(crate) fn from_source(ctx: &Context, kind: &str, paths: &[String]) -> Option<Object> {
    Some(match (kind, paths) {
        ("texture", [path]) => Rc::new(Pixels(Texture::load(ctx, path).ok()?)),
        ("data", [path]) => Rc::new(Pixels(Texture::load_data(ctx, path).ok()?)),
        ("shader", [fragment]) => Rc::new(Shader::load(ctx, fragment).ok()?),
        ("shader", [fragment, vertex]) => Rc::new(Shader::load_with_vertex(ctx, vertex, fragment).ok()?),
        ("font", faces) => Rc::new(Font::from_source(faces)?),
        _ => return None,
    })
}
