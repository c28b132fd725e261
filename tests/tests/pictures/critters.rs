//! Critters' post pass, which runs in every frame only on a GPU.

use engine::Harness;
use game::{Critters, Launch};

use crate::stage::*;

#[test]
#[ignore = "needs OpenGL; run tests/run"]
fn on_a_gpu_the_vignette_darkens_the_corners_and_each_frame_is_right_from_the_first() {
    let launch = Launch { demo: true, ..Launch::default() };
    let mut game =
        Harness::new(game::config().unwrap().size(400, 300), |ctx| Critters::new(ctx, launch)).unwrap();
    let [first, later] = [1, 3].map(|frames| {
        game.step(frames).unwrap();
        let picture = game.screenshot().unwrap();
        // The median brightness of the water in a square.
        let water = |left: u32, top: u32| {
            let mut levels: Vec<_> =
                (0..1600).map(|i| f32::from(picture.at(left + i % 40, top + i / 40)[2])).collect();
            levels.sort_by(f32::total_cmp);
            levels[800]
        };
        water(0, 260) / water(180, 130)
    });
    assert!((first - later).abs() < 0.1, "{first} {later}");
    assert_eq!(later < 0.8, !game.ctx().gl_info().software, "{later}");
}
