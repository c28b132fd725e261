//! How a font stands in a game's state: as each face's file and weight.

use super::font::{Face, Font};
use crate::state::address_of;

serde_as_handle!(Font, |it| address_of(&it.faces), it.source().unwrap_or_default(), it.clone());

impl Font {
    /// `None` if a face has no file, as one from a grid has not. The built-in face has an empty path.
    fn source(&self) -> Option<Vec<String>> {
        let of_face = |face: &Face| {
            let path = match &face.file {
                Some((file, _)) => file.path.to_string_lossy().into_owned(),
                None => (face.id == Self::default().faces[0].id).then(String::new)?,
            };
            Some([path, face.weight.map(|weight| weight.to_string()).unwrap_or_default()])
        };
        let faces: Vec<_> = self.faces.iter().map(of_face).collect::<Option<_>>()?;
        Some(std::iter::once("font".into()).chain(faces.into_iter().flatten()).collect())
    }

    pub(crate) fn from_source(faces: &[String]) -> Option<Self> {
        let load = |face: &[String]| {
            let [path, weight] = face else { return None };
            let font = if path.is_empty() { Self::default() } else { Self::load(path).ok()? };
            Some(weight.parse().map_or_else(|_| font.clone(), |weight| font.weight(weight)))
        };
        faces.chunks(2).map(load).reduce(|font, fallback| Some(font?.fallback(&fallback?)))?
    }
}
