//! Sheets as Aseprite exports them. Frame `n` is at x = `2n` of the ruler, and lasts a second.

use engine::Image;
use engine::prelude::*;
use serde_json::{Value, json};

use crate::animation::Sheet;
use crate::{picture_of, save_ruler, texel_at};

fn frame(index: usize) -> Value {
    json!({
        "frame": { "x": 2 * index, "y": 0, "w": 2, "h": 2 }, "rotated": false, "trimmed": false,
        "spriteSourceSize": { "x": 0, "y": 0, "w": 2, "h": 2 }, "sourceSize": { "w": 2, "h": 2 }, "duration": 1000,
    })
}

fn tag(name: &str, from: usize, to: usize, direction: &str) -> Value {
    json!({ "name": name, "from": from, "to": to, "direction": direction })
}

fn hash(names: &str, tags: Value) -> Value {
    let frames = names.split(',').enumerate().map(|(index, name)| (name.to_owned(), frame(index)));
    json!({ "frames": Value::Object(frames.collect()), "meta": { "frameTags": tags } })
}

/// Draws the tag `run` once for each of eight seconds, from left to right, with its feet at y = 8.
fn film(json: &str) -> Result<Image, String> {
    let folder = tempfile::tempdir().unwrap();
    save_ruler(&folder.path().join("hero.png")).unwrap();
    std::fs::write(folder.path().join("hero.json"), json).unwrap();
    picture_of(32, |frame| {
        let mut sheet = Sheet::load(frame.ctx(), &folder.path().join("hero").to_string_lossy())?;
        for second in [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0] {
            frame.sprite(sheet.sprite("run", second + 0.5)?, vec2(4.0 * second + 1.0, 8.0));
        }
        Ok(())
    })
}

fn frames_of(sheet: &Value) -> Result<String, String> {
    let film = film(&sheet.to_string())?;
    Ok((0..8).map(|second| (texel_at(&film, 4 * second, 7).unwrap().0 / 2).to_string()).collect())
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_hash_plays_in_the_order_of_its_file_whatever_its_names() {
    let tags =
        json!([tag("idle", 0, 1, "forward"), tag("run", 2, 4, "forward"), tag("jump", 5, 5, "forward")]);
    let array = json!({ "frames": Vec::from_iter((0..6).map(frame)), "meta": { "frameTags": tags } });
    assert_eq!(frames_of(&array).unwrap(), "23423423");
    for names in [
        "hero 0.ase,hero 1.ase,hero 2.ase,hero 3.ase,hero 4.ase,hero 5.ase",
        "p2_idle_0,p2_idle_1,p2_run_2,p2_run_3,p2_run_4,p2_jump_5",
        "idle01,idle02,run01,run02,run03,jump01",
        "hero #idle 0.ase,hero #idle 1.ase,hero #run 0.ase,hero #run 1.ase,hero #run 2.ase,hero #jump.ase",
    ] {
        assert_eq!(frames_of(&hash(names, tags.clone())).unwrap(), "23423423", "{names}");
    }
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_tag_has_a_direction_and_a_repeat_count() {
    for (direction, repeat, frames) in [
        ("reverse", None, "32132132"),
        ("pingpong", None, "12321232"),
        ("pingpong_reverse", None, "32123212"),
        ("forward", Some("2"), "12312333"),
        ("pingpong", Some("3"), "12321233"),
    ] {
        let mut run = tag("run", 1, 3, direction);
        run["repeat"] = json!(repeat);
        assert_eq!(frames_of(&hash("0,1,2,3", json!([run]))).unwrap(), frames, "{direction} {repeat:?}");
    }
    assert_eq!(frames_of(&hash("0,1", json!([tag("run", 1, 1, "pingpong")]))).unwrap(), "11111111");
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn a_trimmed_frame_keeps_its_place_on_the_canvas_and_a_windows_file_loads() {
    let mut sheet = hash("0", json!([tag("run", 0, 0, "forward")]));
    sheet["frames"]["0"]["sourceSize"] = json!({ "w": 6, "h": 8 });
    sheet["frames"]["0"]["spriteSourceSize"] = json!({ "x": 4, "y": 1, "w": 2, "h": 2 });
    let film = film(&format!("\u{feff}{sheet:#}").replace('\n', "\r\n")).unwrap();
    assert_eq!(
        [(2, 1), (3, 2), (1, 1)].map(|(x, y)| texel_at(&film, x, y)),
        [Some((0, 0)), Some((1, 1)), None]
    );
}

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn an_export_whose_tags_would_show_the_wrong_frames_is_refused_by_name() {
    let run = || tag("run", 0, 1, "forward");
    for (names, tags, error) in [
        ("a (arm) 0,a (arm) 1,a (leg) 0,a (leg) 1", json!([run()]), "\"a (leg) 0\" is out of order"),
        ("a (arm),a (leg)", json!([tag("run", 0, 0, "forward")]), "\"a (leg)\" is out of order"),
        ("a 0,a 2,a 3", json!([run()]), "\"a 2\" is out of order"),
        ("a 4,a 5", json!([run()]), "\"a 4\" is out of order"),
        ("a 0", json!([run()]), "tag \"run\" is there twice, or lacks its frames"),
        ("a 0,a 1", json!([run(), run()]), "tag \"run\" is there twice"),
        ("a 0,a 1", json!([tag("Run", 0, 1, "forward")]), "no tag \"run\""),
        ("a 0,a 1", Value::Null, "hero.json: it has no tags"),
    ] {
        let said = frames_of(&hash(names, tags)).unwrap_err();
        assert!(said.contains(error), "{names}: {said}");
    }
}
