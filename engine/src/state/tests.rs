use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::rc::Rc;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use super::*;
use crate::input::tests::seeded;

/// What `new_start` becomes, with the lines that say so, when the old build had gone from `old_start` to `state`.
fn carry<Old: State, New: State>(old_start: Old, state: Old, mut new_start: New) -> (New, Vec<String>) {
    let [old_start, state, started] =
        [&old_start as &dyn State, &state, &new_start].map(|it| Saved::of(it).unwrap());
    let make = |source: &[String]| Some(Rc::new(Picture::load(source.get(1)?)) as Object);
    let merge =
        Merge::across_builds([&old_start.tree, &state.tree, &started.tree], true, &started.handles, &make);
    let changes = load(&mut new_start, merge).unwrap();
    (new_start, changes.iter().map(ToString::to_string).collect())
}

/// Declares the same types twice over, as two builds have them.
macro_rules! build {
    ($build:ident: $($item:item)*) => {
        mod $build {
            #[allow(unused_imports)]
            use super::*;
            $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] #[allow(unreachable_pub)] $item)*
        }
    };
}

#[derive(Clone, Debug, PartialEq)]
struct Picture(Rc<(Option<String>, u8)>);

impl Picture {
    fn load(path: &str) -> Self {
        Self(Rc::new((Some(path.into()), 0)))
    }

    fn painted(shade: u8) -> Self {
        Self(Rc::new((None, shade)))
    }
}

serde_as_handle!(Picture, |it| address_of(&it.0), source("picture", &it.0.0), it.clone());

#[test]
fn a_new_field_takes_its_starting_value_or_its_default_or_a_samples_or_zero() {
    build! { old:
        pub struct Game { pub slimes: Vec<Slime>, pub gone: u8, pub shots: Vec<Shot> }
        pub struct Slime { pub x: i32 }
        pub struct Shot { pub x: i32 }
    }
    build! { new:
        #[serde(deny_unknown_fields)]
        pub struct Game { pub shots: Vec<Shot>, pub lives: u8, pub slimes: Vec<Slime> }
        pub struct Slime { pub health: u8, #[serde(default)] pub anger: u8, pub x: i32 }
        pub struct Shot { pub x: i32, pub trail: (Vec<u8>, Mood, [f32; 2], String), pub owner: Slime }
        pub enum Mood { Calm { since: u64 }, Wild }
    }
    let state = old::Game { slimes: vec![old::Slime { x: -4 }; 2], gone: 1, shots: vec![old::Shot { x: 9 }] };
    let slime = new::Slime { health: 30, anger: 5, x: 0 };
    let start = new::Game { shots: vec![], lives: 3, slimes: vec![slime.clone()] };
    let (game, lines) = carry(old::Game { slimes: vec![], gone: 0, shots: vec![] }, state, start);
    let trail = (vec![], new::Mood::Calm { since: 0 }, [0.0; 2], String::new());
    let slimes = vec![new::Slime { health: 30, anger: 0, x: -4 }; 2];
    assert_eq!(game, new::Game { shots: vec![new::Shot { x: 9, trail, owner: slime }], lives: 3, slimes });
    let expected = [
        "`Shot.trail` is new, and takes zero.",
        "`Shot.owner` is new, and takes its value from the same type in the starting state.",
        "`lives` is new, and takes its starting value.",
        "`Slime.health` is new, and takes its value from the same type in the starting state.",
        "`Slime.anger` is new, and takes its serde default.",
    ];
    assert_eq!(HashSet::<&str>::from_iter(lines.iter().map(String::as_str)), expected.into());
}

#[test]
fn an_untouched_field_takes_its_new_starting_value_and_a_list_or_an_enum_is_one_value() {
    build! { both:
        pub struct Game { pub ship: Ship, pub wall: Vec<Ship>, pub rocks: Vec<Ship>, pub boss: Option<Ship> }
        pub struct Ship { pub x: u8, pub speed: u8 }
    }
    let ship = |x, speed| both::Ship { x, speed };
    let start = |speed| both::Game {
        ship: ship(0, speed),
        wall: vec![ship(0, speed)],
        rocks: vec![ship(0, speed)],
        boss: Some(ship(0, speed)),
    };
    let state = both::Game { ship: ship(7, 1), rocks: vec![ship(7, 1)], boss: Some(ship(7, 1)), ..start(1) };
    let (game, lines) = carry(start(1), state.clone(), start(2));
    assert_eq!(game, both::Game { ship: ship(7, 2), wall: start(2).wall, ..state });
    assert_eq!(lines, ["`wall` takes its new starting value.", "`ship.speed` takes its new starting value."]);
}

#[test]
fn a_field_that_no_longer_fits_starts_afresh_alone() {
    build! { old:
        pub struct Game { pub name: u8, pub score: u8, pub best: u8, pub slimes: Vec<Slime> }
        pub struct Slime { pub mood: Mood, pub x: u16, pub hp: u8 }
        pub enum Mood { Calm, Asleep(u8), Wild { speed: u8 } }
    }
    build! { new:
        pub struct Game { pub name: String, pub score: f32, pub best: Option<u8>, pub slimes: Vec<Slime> }
        pub struct Slime { pub mood: Mood, pub x: u8, #[serde(alias = "hp")] pub health: u8 }
        pub enum Mood { Wild { speed: u8, #[serde(default)] fear: u8 }, Calm }
    }
    let moods = (0..20).map(old::Mood::Asleep).chain([old::Mood::Calm, old::Mood::Wild { speed: 4 }]);
    let slimes =
        moods.zip([300].into_iter().chain(1..)).map(|(mood, x)| old::Slime { mood, x, hp: 6 }).collect();
    let start = new::Game { name: "Io".into(), score: 0.0, best: None, slimes: vec![] };
    let (game, lines) = carry(
        old::Game { name: 0, score: 0, best: 0, slimes: vec![] },
        old::Game { name: 1, score: 2, best: 3, slimes },
        start,
    );
    assert_eq!((game.name.as_str(), game.score, game.best), ("Io", 2.0, Some(3)));
    assert!(game.slimes.iter().map(|slime| (slime.x, slime.health)).eq((0..22).map(|x| (x, 6))));
    let wild = |speed| new::Mood::Wild { speed, fear: 0 };
    assert!(game.slimes[19..].iter().map(|slime| slime.mood.clone()).eq([wild(0), new::Mood::Calm, wild(4)]));
    for field in ["`name` no longer fits", "`Slime.mood` no longer fits", "`Slime.x` no longer fits"] {
        assert!(lines.iter().any(|line| line.starts_with(field)), "{lines:?}");
    }
}

#[test]
fn a_renamed_field_keeps_its_value_through_an_alias() {
    build!(old: pub struct Game { pub hp: u8 });
    build!(new: pub struct Game { #[serde(alias = "hp")] pub health: u8 });
    let (game, lines) = carry(old::Game { hp: 9 }, old::Game { hp: 2 }, new::Game { health: 9 });
    assert_eq!((game.health, lines), (2, vec![]));
}

#[test]
fn a_handle_comes_from_its_file_or_from_where_the_start_had_it() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Game {
        ship: Picture,
        white: Picture,
        canvas: Picture,
        sprites: Vec<Picture>,
        #[serde(with = "fresh")]
        program: u32,
    }
    let start = |ship, shade| Game {
        ship: Picture::load(ship),
        white: Picture::painted(shade),
        canvas: Picture::painted(shade + 1),
        sprites: vec![],
        program: shade.into(),
    };
    let (old, new) = (start("ship.png", 10), start("jet.png", 20));
    let sprites = vec![old.white.clone(), old.ship.clone(), Picture::load("boss.png")];
    let state = Game { sprites, canvas: Picture::painted(99), program: 77, ..old.clone() };
    let (game, lines) = carry(old, state.clone(), new.clone());
    let sprites = vec![new.white.clone(), new.ship.clone(), Picture::load("boss.png")];
    assert_eq!(
        (&game, lines),
        (&Game { sprites, ..new.clone() }, vec!["`ship` takes its new starting value.".into()])
    );

    let mut same_process = new;
    Saved::of(&state).unwrap().load(&mut same_process).unwrap();
    assert_eq!(same_process, state);
}

#[test]
fn with_no_edit_a_random_start_replaces_nothing() {
    build!(both: pub struct Game { pub tiles: Vec<u8> });
    let [old, mut new] = [1, 2].map(|tile| both::Game { tiles: vec![tile] });
    let (stored, started) = (tree_of(&old).unwrap(), Saved::of(&new).unwrap());
    load(
        &mut new,
        Merge::across_builds([&stored, &stored, &started.tree], false, &started.handles, &|_| None),
    )
    .unwrap();
    assert_eq!(new, old);
}

#[test]
fn the_format_is_pinned_and_fields_have_paths() {
    build! { both:
        pub struct Game { pub a: (i8, f32, char), pub b: Option<Mode> }
        pub enum Mode { On { c: Vec<bool> } }
    }
    let tree = tree_of(&both::Game { a: (-1, 1.0, 'x'), b: Some(both::Mode::On { c: vec![true] }) }).unwrap();
    let bytes =
        b"\x11\x35\0\0\0\x04Game\x01a\x0f\x0a\0\0\0\x04\x01\x07\0\0\x80\x3f\x09\x01x\x01b\x0d\x18\0\0\0\
        \x12\x13\0\0\0\x02On\x11\x0b\0\0\0\x02On\x01c\x0e\x01\0\0\0\x02";
    assert_eq!(tree, bytes);
    let mut paths = Vec::new();
    for_each_field(&tree, &mut |path, _| paths.push(path.to_owned()));
    assert_eq!(paths, ["a", "b", "b", "b.c"]);
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Everything {
    numbers: (u64, i64, u128, i128),
    by_cell: HashMap<(i8, i8), Option<Option<char>>>,
    seen: HashSet<String>,
    sorted: BTreeMap<Vec<u8>, Shape>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rare: Option<u8>,
    flat: Flat,
    children: Vec<Everything>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    inner: Inner,
    tagged: Option<Tagged>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Inner {
    speed: f64,
    shapes: Vec<Shape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged {
    Dot,
    Round { radius: u8 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Dot,
    Line(f32),
    Box(u8, u8),
    Ring { inner: u8 },
}

fn anything() -> impl Strategy<Value = Everything> {
    let floats = || prop::sample::select(vec![f32::INFINITY, f32::NEG_INFINITY, f32::MIN_POSITIVE, 0.1]);
    let shape = move || {
        prop_oneof![
            Just(Shape::Dot),
            floats().prop_map(Shape::Line),
            any::<u8>().prop_map(|side| Shape::Box(side, 1)),
            any::<u8>().prop_map(|inner| Shape::Ring { inner }),
        ]
    };
    let flat = (floats(), prop::collection::vec(shape(), 0..3), any::<Option<Option<u8>>>()).prop_map(
        |(speed, shapes, radius)| Flat {
            inner: Inner { speed: speed.into(), shapes },
            tagged: radius.map(|radius| radius.map_or(Tagged::Dot, |radius| Tagged::Round { radius })),
        },
    );
    let by_cell = prop::collection::hash_map(any::<(i8, i8)>(), any::<Option<Option<char>>>(), 0..6);
    let sorted = prop::collection::btree_map(prop::collection::vec(any::<u8>(), 0..3), shape(), 0..3);
    (
        any::<(u64, i64, u128, i128)>(),
        by_cell,
        prop::collection::hash_set(".{0,3}", 0..6),
        sorted,
        any::<Option<u8>>(),
        flat,
    )
        .prop_map(|(numbers, by_cell, seen, sorted, rare, flat)| {
            let child = Everything { numbers, by_cell, seen, sorted, rare, flat, children: vec![] };
            Everything { children: vec![child.clone()], ..child }
        })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn with_the_same_start_any_state_comes_back_exactly_and_as_the_same_bytes(start in anything(), state in anything()) {
        let (game, lines) = carry(start.clone(), state.clone(), start.clone());
        prop_assert_eq!((&game, lines), (&state, vec![]));
        prop_assert_eq!(tree_of(&game), tree_of(&state));

        let mut in_place = start;
        Saved::of(&state).unwrap().load(&mut in_place).unwrap();
        prop_assert_eq!(in_place, state);
    }

    #[test]
    fn an_untouched_state_becomes_the_new_start(old in anything(), new in anything()) {
        let without_flat = |game: Everything| Everything { flat: Flat::default(), ..game };
        let (old, new) = (without_flat(old), without_flat(new));
        prop_assert_eq!(carry(old.clone(), old, new.clone()).0, new);
    }

    #[test]
    fn a_damaged_tree_fails_or_loads_and_never_panics(
        state in anything(),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let (mut tree, mut game) = (tree_of(&state).unwrap(), Everything::default());
        let started = Saved::of(&game).unwrap();
        for (at, byte) in damage {
            *at.get_mut(&mut tree) = byte;
        }
        let merge = Merge::across_builds([&tree, &tree, &started.tree], false, &started.handles, &|_| None);
        if load(&mut game, merge).is_err() {
            prop_assert_eq!(game, Everything::default());
        }
    }
}
