//! A level from the Tiled editor, read by the `tiled` crate: parallax layers, an animated sprite and a
//! bitmap font, as pixel art. The arrow keys walk.

use std::io::Cursor;
use std::path::Path;

use engine::prelude::*;
use engine::{Font, Image, Scaling, embed};

const VIEW: Vec2 = vec2(192.0, 144.0);

struct Level {
    map: tiled::Map,
    sheet: Texture,
    font: Font,
    hero: Vec2,
    faces_left: bool,
}

impl Level {
    /// A tile of the sheet, at the frame of its animation that is due.
    fn tile(&self, tileset: &tiled::Tileset, mut id: u32, seconds: f64) -> Sprite<'_> {
        if let Some(frames) = tileset.get_tile(id).as_ref().and_then(|tile| tile.animation.as_ref()) {
            let lap: u32 = frames.iter().map(|frame| frame.duration).sum();
            let mut left = (seconds * 1e3 % f64::from(lap)) as u32;
            for frame in frames {
                id = frame.tile_id;
                let Some(rest) = left.checked_sub(frame.duration) else { break };
                left = rest;
            }
        }
        let size = vec2(tileset.tile_width as f32, tileset.tile_height as f32);
        let corner = vec2((id % tileset.columns) as f32, (id / tileset.columns) as f32) * size;
        Sprite::new(&self.sheet).source(Rect::new(corner.x, corner.y, size.x, size.y))
    }
}

impl App for Level {
    fn update(&mut self, ctx: &mut Context, dt: f32) -> AppResult {
        let walk = ctx.input().value(Key::Right) - ctx.input().value(Key::Left);
        self.hero.x =
            (self.hero.x + 60.0 * walk * dt).clamp(0.0, ((self.map.width - 1) * self.map.tile_width) as f32);
        self.faces_left = if walk == 0.0 { self.faces_left } else { walk < 0.0 };
        Ok(())
    }

    fn render(&mut self, frame: &mut Frame) -> AppResult {
        let (cell, time) = (self.map.tile_width as f32, frame.ctx().time().elapsed());
        let scroll = (self.hero.x - VIEW.x / 2.0).clamp(0.0, self.map.width as f32 * cell - VIEW.x);
        let camera = |parallax: f32| Camera::new(VIEW / 2.0 + vec2(scroll * parallax, 0.0), VIEW);
        frame.clear(Color::hex(0x41a6f6));
        for layer in self.map.layers() {
            let (Some(tiles), mut world) =
                (layer.as_tile_layer(), frame.with_camera(camera(layer.parallax_x)))
            else {
                continue;
            };
            // Only the columns that are in sight.
            let (first, count) = ((world.bounds().x / cell) as i32, (VIEW.x / cell) as i32);
            for (x, y) in
                (first..=first + count).flat_map(|x| (0..self.map.height as i32).map(move |y| (x, y)))
            {
                let Some(tile) = tiles.get_tile(x, y) else { continue };
                let sprite =
                    self.tile(tile.get_tileset(), tile.id(), time).flip_x(tile.flip_h).flip_y(tile.flip_v);
                world.sprite(
                    sprite.tint(Color::WHITE.with_alpha(layer.opacity)),
                    vec2(x as f32, y as f32) * cell,
                );
            }
        }
        let hero = self.tile(&self.map.tilesets()[0], 0, time).flip_x(self.faces_left);
        frame.with_camera(camera(1.0)).sprite(hero, self.hero);
        let walked = format!("{:04.0}", self.hero.x);
        frame.text(&walked, vec2(4.0, 4.0), TextStyle::new(12.0).font(&self.font), Color::WHITE);
        Ok(())
    }
}

fn main() -> engine::Result<()> {
    let config =
        Config::new("Level").canvas(VIEW.x as u32, VIEW.y as u32, Scaling::PixelPerfect).pixel_art(true);
    engine::run(config, |ctx| {
        // A game with files would give `Asset::from(path).read()`, which works in a browser too.
        let read = |_: &Path| {
            embed!("examples/assets/level.tmx").read().map(Cursor::new).map_err(std::io::Error::other)
        };
        let map = tiled::Loader::with_reader(read).load_tmx_map("level.tmx")?;
        let start = map
            .layers()
            .find_map(|layer| layer.as_object_layer()?.objects().next().map(|at| vec2(at.x, at.y)));
        let font = Font::from_grid(&Image::load(embed!("examples/assets/digits.png"))?, 4, 6, "0123456789")?;
        let sheet = Texture::load(ctx, embed!("examples/assets/sheet.png"))?;
        Ok(Level { hero: start.ok_or("the level has no start")?, map, sheet, font, faces_left: false })
    })
}
