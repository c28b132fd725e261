//! Maps as Tiled saves them. The tiles are 4×4 parts of the ruler, and a map is 2×2 tiles.

use engine::{Asset, Image};

use crate::{picture_of, save_ruler, texel_at, tmx};

const MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="2" height="2" tilewidth="4" tileheight="4">
 <tileset firstgid="1" name="ruler" tilewidth="4" tileheight="4" tilecount="16" columns="4" margin="0">
  <image source="ruler.png" width="24" height="24"/>
 </tileset>
 <tileset firstgid="17" name="images" tilewidth="4" tileheight="8" tilecount="1" columns="0">
  <tile id="3" x="9" y="2" width="4" height="8"><image source="ruler.png" width="24" height="24"/></tile>
 </tileset>
 <group id="1" name="group">
  <layer id="2" name="tiles" width="2" height="2"><data encoding="csv">0,0,6,0</data></layer>
  <objectgroup id="3" name="objects"></objectgroup>
 </group>
</map>"#;

fn edited(edits: &[(&str, &str)]) -> Result<Image, String> {
    let folder = tempfile::tempdir().unwrap();
    save_ruler(&folder.path().join("ruler.png")).unwrap();
    let path = folder.path().join("level.tmx");
    let text = edits.iter().fold(MAP.to_owned(), |text, (old, new)| text.replace(old, new));
    std::fs::write(&path, text).unwrap();
    picture_of(8, |frame| {
        let map = tmx::load(frame.ctx(), &path.to_string_lossy(), &Asset::from(&path), &["gem"])?;
        map.draw(frame, false, 0.25);
        map.draw(frame, true, 0.25);
        Ok(())
    })
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_feature_puts_the_right_texels_in_the_bottom_left_cell() {
    let (tile, layer, objects, image) =
        ("0,0,6,0", "name=\"tiles\"", "</objectgroup>", "<image source=\"ruler.png\"");
    let flipped = |flags: u32| format!("0,0,{},0", 6 | flags << 29);
    let object =
        |keys: &str| format!("<object id=\"1\" gid=\"2\" width=\"4\" height=\"4\" {keys}/>{objects}");
    let animation = r#"<tile id="5"><animation><frame tileid="0" duration="200"/><frame tileid="2" duration="100"/>
        </animation></tile></tileset>"#;
    let backdrop = format!(
        r#"</group><imagelayer offsetx="30" repeatx="1">{image} width="24" height="24"/></imagelayer>"#
    );
    // What is seen at the cell's top left and top right.
    for (old, new, corners) in [
        ("<?xml", "\u{feff}<?xml", Some([(4, 4), (7, 4)])),
        ("\n", "\r\n", Some([(4, 4), (7, 4)])),
        (tile, &flipped(0b100), Some([(7, 4), (4, 4)])),
        (tile, &flipped(0b010), Some([(4, 7), (7, 7)])),
        (tile, &flipped(0b001), Some([(4, 4), (4, 7)])),
        (tile, &flipped(0b101), Some([(4, 7), (4, 4)])),
        (tile, &flipped(0b011), Some([(7, 4), (7, 7)])),
        (tile, &flipped(0b111), Some([(7, 7), (7, 4)])),
        ("margin=\"0\"", "margin=\"1\" spacing=\"2\"", Some([(7, 7), (10, 7)])),
        (tile, "0,0,20,0", Some([(9, 6), (12, 6)])),
        (layer, "visible=\"0\"", None),
        ("name=\"group\"", "visible=\"0\"", None),
        ("name=\"group\"", "offsety=\"-1\"", Some([(4, 5), (7, 5)])),
        (layer, "parallaxy=\"1.5\"", Some([(4, 6), (7, 6)])),
        ("margin=\"0\">", "><tileoffset x=\"0\" y=\"-3\"/>", Some([(4, 7), (7, 7)])),
        ("</tileset>", animation, Some([(8, 0), (11, 0)])),
        (objects, &object("x=\"0\" y=\"8\""), Some([(4, 0), (7, 0)])),
        (objects, &object("x=\"0\" y=\"4\" rotation=\"90\""), Some([(4, 3), (4, 0)])),
        (objects, &object("x=\"0\" y=\"8\" type=\"gem\""), Some([(4, 4), (7, 4)])),
        ("</group>", &backdrop, Some([(18, 4), (21, 4)])),
    ] {
        let picture = edited(&[(old, new)]).unwrap();
        assert_eq!([0, 3].map(|x| texel_at(&picture, x, 4)), [0, 1].map(|i| Some(corners?[i])), "{new}");
    }
    let tinted = edited(&[(layer, "tintcolor=\"#ff00ff\""), ("name=\"group\"", "opacity=\"0.2\"")]).unwrap();
    assert_eq!(tinted.pixel(0, 4), Some([8, 0, 51, 255]));
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn what_cannot_be_drawn_is_refused_by_name() {
    let object = ("</objectgroup>", "<object id=\"7\" gid=\"2\"/></objectgroup>");
    for (edits, error) in [
        (&[("orthogonal", "isometric")][..], "isometric"),
        (&[("renderorder", "infinite=\"1\" renderorder"), ("0,0,6,0", "")], "an infinite map"),
        (&[("right-down", "left-up"), ("0,0,6,0", "0,0,20,0")], "render order"),
        (&[("name=\"tiles\"", "mode=\"multiply\"")], "blend mode multiply"),
        (&[("<image ", "<image trans=\"ff00ff\" ")], "a transparent color"),
        (&[("margin=\"0\"", "tilerendersize=\"grid\"")], "render size"),
        (&[("margin=\"0\"", "objectalignment=\"center\""), object], "alignment Center"),
        (&[(object.0, "<object id=\"7\"><text>Hi</text></object></objectgroup>")], "text (object 7)"),
        (&[("0,0,6,0", "0,0,99,0")], "no image for tile 82"),
        (&[("margin=\"0\"", "spacing=\"20\"")], "no image for tile 5"),
        (&[("tilecount=\"16\"", "")], "Tiled 1.0 or later"),
        (&[(MAP, "{ \"tiledversion\": \"1.10\" }")], "must be TMX"),
        (&[("ruler.png", "gone.png")], "gone.png"),
    ] {
        let said = edited(edits).err().unwrap_or_default();
        assert!(said.contains(error), "{edits:?}: {said}");
    }
}
