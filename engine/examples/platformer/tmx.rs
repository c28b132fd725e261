//! Reads a map that the Tiled editor has saved. What cannot be drawn as Tiled draws it is refused by name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::glam::{BVec2, ivec2, uvec2};
use engine::{Asset, prelude::*};
use tiled::{LayerType, ObjectAlignment, ObjectShape, Tileset};

use crate::map::{Map, Picture};

/// `saved` is read in place of the file that has its path. Objects of these `classes` are left to the game.
pub(crate) fn load(ctx: &Context, path: &str, saved: &Asset, classes: &[&str]) -> AppResult<Map> {
    let file = |path: &Path| if path == saved.path() { saved.clone() } else { path.into() };
    let read = |path: &Path| file(path).read_text().map(std::io::Cursor::new);
    let hint = "a map must be TMX from Tiled 1.0 or later, with layers in CSV, Base64, zlib or gzip";
    let tmx = tiled::Loader::with_reader(read).load_tmx_map(path).map_err(|why| format!("{why} ({hint})"))?;
    refuse(tmx.orientation != tiled::Orientation::Orthogonal, &format!("a map that is {}", tmx.orientation))?;
    refuse(tmx.infinite(), "an infinite map")?;
    let size = uvec2(tmx.width, tmx.height).as_vec2() * uvec2(tmx.tile_width, tmx.tile_height).as_vec2();
    let background = tmx.background_color.map_or(Color::BLACK, color);
    let parallax_origin = vec2(tmx.parallax_origin_x, tmx.parallax_origin_y);
    let map = Map { size, background, parallax_origin, ..Map::default() };
    let mut reader = Reader { ctx, classes, map, textures: BTreeMap::new() };
    let base = Picture { tint: Color::WHITE, parallax: Vec2::ONE, ..Picture::default() };
    tmx.layers().try_for_each(|layer| reader.layer(layer, base.clone()))?;
    reader.map.tiles.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    Ok(reader.map)
}

struct Reader<'a> {
    ctx: &'a Context,
    classes: &'a [&'a str],
    map: Map,
    textures: BTreeMap<PathBuf, Texture>,
}

impl Reader<'_> {
    /// `base` has the offset, tint and parallax of the groups around the layer.
    fn layer(&mut self, layer: tiled::Layer, mut base: Picture) -> AppResult {
        let (a, b) = (base.tint, layer.tint_color.map_or(Color::WHITE, color));
        base.tint = Color::rgba(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a * layer.opacity);
        base.center += vec2(layer.offset_x, layer.offset_y);
        base.parallax *= vec2(layer.parallax_x, layer.parallax_y);
        match layer.layer_type() {
            _ if !layer.visible => {}
            _ if layer.blend_mode != "normal" => refuse(true, &format!("blend mode {}", layer.blend_mode))?,
            LayerType::Group(group) => group.layers().try_for_each(|it| self.layer(it, base.clone()))?,
            LayerType::Tiles(tiles) => self.tiles(&tiles, layer, &base)?,
            LayerType::Objects(group) => {
                let mut objects = Vec::from_iter(group.objects().filter(|object| object.visible));
                if group.draw_order == tiled::DrawOrder::TopDown {
                    objects.sort_by(|a, b| a.y.total_cmp(&b.y));
                }
                objects.into_iter().try_for_each(|object| self.object(object, base.clone()))?;
            }
            LayerType::Image(layer) => {
                let Some(image) = &layer.image else { return Ok(()) };
                let repeats = BVec2::new(layer.repeat_x, layer.repeat_y);
                let texture = self.texture(image)?.repeat(repeats.any());
                // An image that repeats has this many copies on each side, which reach beyond any view.
                let copies = ((self.map.size + base.center.abs() + 2000.0) / texture.size()).ceil();
                base.size = texture.size() * Vec2::select(repeats, 2.0 * copies + 1.0, Vec2::ONE);
                base.center += texture.size() / 2.0;
                base.animation.push(((texture, Rect::from_center(base.size / 2.0, base.size)), 1.0));
                self.map.add(base);
            }
        }
        Ok(())
    }

    fn tiles(&mut self, tiles: &tiled::TileLayer, layer: tiled::Layer, base: &Picture) -> AppResult {
        let [columns, rows] = [tiles.width(), tiles.height()].map(|count| count.unwrap_or(0) as i32);
        let cell = uvec2(layer.map().tile_width, layer.map().tile_height).as_vec2();
        for place in (0..rows).flat_map(|y| (0..columns).map(move |x| ivec2(x, y))) {
            let Some(tile) = tiles.get_tile(place.x, place.y) else { continue };
            let (mut picture, class, offset) = self.tile(tile.get_tileset(), tile.id(), base.clone())?;
            let is_reordered = layer.map().render_order != tiled::RenderOrder::RightDown;
            refuse(is_reordered && picture.size.cmpgt(cell).any(), "this render order, with large tiles,")?;
            // Tiled stores a quarter turn as a flip along the diagonal.
            let (h, v, is_turned) = (tile.flip_h, tile.flip_v, tile.flip_d);
            picture.flip = if is_turned { BVec2::new(v, !h) } else { BVec2::new(h, v) };
            picture.angle = f32::from(is_turned) * std::f32::consts::FRAC_PI_2;
            // A tile of any size stands on the bottom left corner of its cell.
            let area = Rect::from_center(base.center + (place.as_vec2() + 0.5) * cell, cell);
            let size = if is_turned { vec2(picture.size.y, picture.size.x) } else { picture.size };
            picture.center = area.center() + offset + (size - cell) * vec2(0.5, -0.5);
            self.map.add(picture);
            let class = [&class, &layer.user_type].into_iter().find(|class| !class.is_empty());
            self.map.tiles.extend(class.map(|class| (class.clone(), area)));
        }
        Ok(())
    }

    fn object(&mut self, object: tiled::Object, mut picture: Picture) -> AppResult {
        let size = match object.shape {
            ObjectShape::Rect { width, height } => vec2(width, height),
            ObjectShape::Text { .. } => return refuse(true, &format!("text (object {})", object.id())),
            _ => Vec2::ZERO,
        };
        let (mut tile_class, mut to_center) = (String::new(), size / 2.0);
        picture.size = size;
        if let Some(tile) = object.get_tile() {
            let alignment = tile.get_tileset().object_alignment;
            let is_usual = matches!(alignment, ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft);
            refuse(!is_usual, &format!("the object alignment {alignment:?}"))?;
            (picture, tile_class, to_center) = self.tile(tile.get_tileset(), tile.id(), picture)?;
            // A tile object is stretched and turned about its bottom left corner.
            let scale = if size == Vec2::ZERO { Vec2::ONE } else { size / picture.size };
            to_center = (to_center + picture.size * vec2(0.5, -0.5)) * scale;
            picture.size *= scale;
            picture.flip = BVec2::new(tile.flip_h, tile.flip_v);
            picture.tint.a *= object.opacity;
        }
        picture.angle = object.rotation.to_radians();
        picture.center += vec2(object.x, object.y) + Vec2::from_angle(picture.angle).rotate(to_center);
        let area = Rect::from_center(picture.center, picture.size);
        match if object.user_type.is_empty() { tile_class } else { object.user_type.clone() } {
            class if self.classes.contains(&class.as_str()) => self.map.objects.push((class, area)),
            _ => self.map.add(picture),
        }
        Ok(())
    }

    /// Gives `picture` a tile's frames and size. Also returns the tile's class and its drawing offset.
    fn tile(&mut self, set: &Tileset, id: u32, mut picture: Picture) -> AppResult<(Picture, String, Vec2)> {
        let is_usual = (set.tile_render_size, set.fill_mode) == Default::default();
        refuse(!is_usual, "a tileset's own render size or fill mode")?;
        let tile = set.get_tile(id).as_deref().cloned().unwrap_or_default();
        for frame in tile.animation.unwrap_or(vec![tiled::Frame { tile_id: id, duration: 1 }]) {
            picture.animation.push((self.image(set, frame.tile_id)?, frame.duration as f32 / 1000.0));
        }
        picture.size = self.image(set, id)?.1.size();
        Ok((picture, tile.user_type, ivec2(set.offset_x, set.offset_y).as_vec2()))
    }

    /// A tile is a part of its tileset's image, or has an image of its own.
    fn image(&mut self, set: &Tileset, id: u32) -> AppResult<(Texture, Rect)> {
        let missing = || format!("tileset {:?} has no image for tile {id}", set.name);
        let tile = set.get_tile(id).ok_or_else(missing)?;
        let texture = self.texture(tile.image.as_ref().or(set.image.as_ref()).ok_or_else(missing)?)?;
        let (size, columns) = (uvec2(set.tile_width, set.tile_height), set.columns.max(1));
        let corner = set.margin + uvec2(id % columns, id / columns) * (size + set.spacing);
        let own = tile.image_rect.map(|own| [own.x, own.y, own.width, own.height].map(i32::unsigned_abs));
        let [x, y, w, h] = own.unwrap_or([corner.x, corner.y, size.x, size.y]).map(|texels| texels as f32);
        let is_inside = vec2(x + w, y + h).cmple(texture.size()).all();
        Ok(is_inside.then_some((texture, Rect::new(x, y, w, h))).ok_or_else(missing)?)
    }

    fn texture(&mut self, image: &tiled::Image) -> AppResult<Texture> {
        if !self.textures.contains_key(&image.source) {
            refuse(image.transparent_colour.is_some(), &format!("a transparent color ({:?})", image.source))?;
            self.textures.insert(image.source.clone(), Texture::load(self.ctx, &image.source)?);
        }
        Ok(self.textures[&image.source].clone())
    }
}

fn refuse(is_used: bool, what: &str) -> AppResult {
    if is_used { Err(format!("{what} is not supported").into()) } else { Ok(()) }
}

fn color(color: tiled::Color) -> Color {
    Color::rgba8(color.red, color.green, color.blue, color.alpha)
}
