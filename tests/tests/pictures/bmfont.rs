//! BMFont files as their exporters write them.

use engine::prelude::*;
use engine::{Asset, Font};

use crate::stage::*;

const COMMON: &str = "common lineHeight=2 base=2 scaleW=2 scaleH=2";
const PLACE: &str = "x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=2";

/// With no file on disk.
fn load(text: &str) -> engine::Result<Font> {
    let folder = tempfile::tempdir().unwrap();
    let page = |(name, pixel): (&str, Pixel)| {
        image(2, &[pixel, pixel, pixel, [0; 4]]).save_png(folder.path().join("page.png")).unwrap();
        Asset::from_bytes(format!("art/{name}"), std::fs::read(folder.path().join("page.png")).unwrap())
    };
    let pages =
        [("r&d.png", RED), ("green.png", GREEN), ("grey.png", [128; 4]), ("in-red.png", [64, 255, 255, 0])]
            .map(page);
    Font::load_with_pages(Asset::from_bytes("font.fnt", text.as_bytes().to_vec()), pages)
}

fn first_pixel(stage: &mut Stage, file: &str, text: &str) -> Pixel {
    let font = load(file).unwrap();
    stage.draw(|frame| frame.text(text, Vec2::ZERO, TextStyle::new(2.0).font(&font), Color::WHITE)).at(0, 0)
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn each_field_is_read_as_the_format_means_it() {
    let stage = &mut Stage::new(config(), false);
    let pages = r#"page id=3 file="C:\my art\green.png"
page id=1 file="/home/nobody/r&d.png"
page id=4 file="grey.png"
page id=5 file="in-red.png""#;
    let text = |info: &str, glyph: &str| format!("info {info}\n{COMMON}\n{pages}\nchar {glyph} {PLACE}\n");
    for (file, text, pixel) in [
        (text("", "id=65 page=3"), "A", GREEN),
        (text("", r#"id=34 letter=""" page=1"#), "\"", RED),
        (text("", r#"letter=" " id=65 page=1"#), "A", RED),
        (text("", "id=-1 page=3"), "A", GREEN),
        (text("", "id=65 page=4"), "A", [128, 128, 128, 255]),
        (
            text("", "id=65 page=5").replace("base=2", "base=2 redChnl=0 greenChnl=4 blueChnl=4"),
            "A",
            [64, 64, 64, 255],
        ),
        (text(r#"unicode=0 charset="ANSI""#, "id=128 page=3"), "€", GREEN),
        (text(r#"unicode=0 charset="RUSSIAN""#, "id=198 page=3"), "Ж", GREEN),
        (text(r#"unicode=0 charset="""#, "id=198 page=3"), "Æ", GREEN),
    ] {
        assert_eq!(first_pixel(stage, &file, text), pixel, "{file}");
    }
    let place = PLACE.replace('=', " = '").replace("'0", "'0'").replace("'2", "'2'");
    let xml = format!(
        r#"<?xml version="1.0"?><!-- <common packed="1"/> --><font><{COMMON}/><page id="0" file="r&amp;d.png"/>
        <!-- <page id="0" file="green.png"/> --><!----><char letter="<" id="60" {place}/></font>"#
    );
    assert_eq!(first_pixel(stage, &xml, "<"), RED);
}

#[test]
fn what_cannot_be_drawn_rightly_is_refused_by_name() {
    let good = format!(
        "info outline=1\n{COMMON} alphaChnl=1\npage id=0 file=green.png\nchar id=200 {PLACE} page=0\n"
    );
    load(&good).unwrap();
    for (old, new, field) in [
        ("alphaChnl=1", "alphaChnl=2", "alphaChnl"),
        ("scaleW=2 scaleH=2", "scaleW=4 scaleH=4", "scaleW"),
        ("outline=1", "unicode=0 charset=SHIFTJIS", "charset"),
        ("outline=1", "\ndistanceField fieldType=msdf", "distanceField"),
        ("page=0", "page=1", "page"),
        ("page=0", "rotated=true", "rotated"),
        (" x=0", " x=-1", "`x`"),
        ("green.png", "green.png\npage id=0 file=grey.png", "id"),
    ] {
        assert_error(load(&good.replace(old, new)), &["font.fnt", field]);
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_glyph_far_from_its_pen_is_drawn_at_the_windows_edge() {
    let file = format!(
        "{COMMON}\npage id=0 file=green.png\nchar id=65 {}",
        PLACE.replace("yoffset=0", "yoffset=-40")
    );
    let font = load(&file).unwrap();
    let style = TextStyle::new(2.0).font(&font);
    assert_eq!(
        Stage::new(config(), false)
            .draw(|frame| frame.text("A", vec2(0.0, 100.0), style, Color::WHITE))
            .at(0, 60),
        GREEN
    );
}
