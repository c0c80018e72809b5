//! The renderer keeps quads and textures between frames. Whatever it has drawn before, it must give
//! the picture that a new one would.

use fastrand::Rng;
use glam::DVec2;
use multiplane::{Magnification, Offscreen, Scene};

use super::{
    art::{self, noise},
    compare::{EXACT, Tolerance, assert_alike, assert_pixels},
    draw::Easel,
    sketch::{Recipe, Sketch},
};

/// A kept quad is moved in `f32`, so an edge that all but touches a pixel's centre may fall either way.
const MOVED: Tolerance = Tolerance { levels: 2, pixels: 4 };

#[derive(Clone, Copy, Debug)]
enum Step {
    Scroll(f64, f64),
    Wait(f64),
    Zoom(f64),
    Dolly(f64),
    Resize(u32, u32),
}

/// Steps within the 96 pixels that are kept around the view, to their end, and far past them.
const TOUR: [Step; 20] = {
    use Step::{Dolly, Resize, Scroll, Wait, Zoom};
    [
        Scroll(0.0, 0.0),
        Scroll(0.31, 0.0),
        Scroll(40.0, -7.13),
        Wait(0.7),
        Scroll(54.0, 0.0),
        Scroll(3.0, 0.0),
        Scroll(-95.0, 30.0),
        Scroll(700.17, -20.0),
        Zoom(1.7),
        Scroll(-31.0, 11.0),
        Zoom(0.45),
        Scroll(150.0, 0.0),
        Zoom(1.0),
        Resize(251, 97),
        Wait(31.0),
        Dolly(1.4),
        Scroll(-45.0, -9.0),
        Dolly(1.0),
        Resize(160, 120),
        Scroll(-777.0, 0.0),
    ]
};

fn tour(label: &str, easel: &mut Easel, open: impl Fn(&Easel) -> Scene) {
    let mut scene = open(easel);
    for (index, step) in TOUR.into_iter().enumerate() {
        match step {
            Step::Scroll(x, y) => scene.view_mut().camera += DVec2::new(x, y),
            Step::Wait(seconds) => scene.set_time(scene.time() + seconds),
            Step::Zoom(factor) => scene.view_mut().zoom = Magnification::new(factor),
            Step::Dolly(factor) => scene.view_mut().dolly = Magnification::new(factor),
            Step::Resize(width, height) => scene.set_window((width, height)),
        }
        let mut fresh = open(easel);
        *fresh.view_mut() = *scene.view();
        fresh.set_time(scene.time());
        fresh.set_window(scene.viewport().window);
        let expected = Offscreen::new(&easel.gpu).picture(&mut fresh).unwrap();
        assert_alike(&format!("{label} step {index} {step:?}"), &easel.picture(&mut scene), &expected, MOVED);
    }
}

/// Tours a scene of these layers, which may use the images `0.png` to `7.png`.
fn tour_layers(layers: &str) {
    let mut easel = Easel::new();
    let mut rng = Rng::with_seed(1);
    for index in 0..8 {
        art::scenery(&mut rng, 10 + index, 17 - index).save(easel.folder.path(&format!("{index}.png"))).unwrap();
    }
    tour("layers", &mut easel, |easel| {
        easel.open(&format!("design_size: (160, 120), children: [(layers: [{layers}])]"))
    });
}

/// Somewhere along the tour.
fn place(rng: &mut Rng) -> String {
    format!("({}, {})", rng.f64() * 1200.0 - 150.0, rng.f64() * 240.0 - 60.0)
}

#[test]
fn random_scenes() {
    let layers = Recipe { layers: 5, large: 0.5, subtrees: 0.7, ..Recipe::default() };
    let mut easel = Easel::new();
    for seed in 0..4 {
        let sketch = Sketch::new(Recipe { sprites: 3, turned: 0.15, deep: 0.1, tinted: 0.1, ..layers }, seed);
        tour(&format!("seed {seed}"), &mut easel, |_| multiplane::open(sketch.folder.path("scene.ron")).unwrap());
    }
}

#[test]
fn hundreds_of_sprites_of_which_some_move() {
    let mut rng = Rng::with_seed(2);
    let mut sprite = |index: u32| {
        let more = match index % 20 {
            0 => "actions: [Forever(PingPong(MoveBy(3, (200, 10))))]",
            1 => "rotation: 30",
            2 => "position_z: 40",
            3 => "position_z: -150",
            4 => "scale: 4",
            5 => "global_z: 1",
            _ => "",
        };
        format!(r#"(image: "{}.png", position: {}, {more}),"#, index % 8, place(&mut rng))
    };
    let layer = |fields| format!("({fields}, children: [{}]),", (0..300).map(&mut sprite).collect::<String>());
    tour_layers(&["ratio: 0.3, autoscroll: (9, 0)", "ratio: 1", "ratio: (1.2, 2)"].map(layer).concat());
}

#[test]
fn more_than_a_thousand_layers_in_view() {
    let mut rng = Rng::with_seed(3);
    let layer = |index: u32| {
        let x = rng.f64() * 160.0;
        let y = rng.f64() * 120.0;
        let ratio = rng.f64() * 0.1;
        format!(r#"(image: "{}.png", scale: 0.7, offset: ({x}, {y}), ratio: {ratio}),"#, index % 8)
    };
    tour_layers(&(0..1100).map(layer).collect::<String>());
}

#[test]
fn images_stay_right_as_the_atlas_grows() {
    const SIDE: u32 = 100;
    let mut easel = Easel::new();
    let mut tiles = String::new();
    for index in 0..120 {
        easel.folder.paint(&format!("{index}.png"), SIDE, SIDE, |x, y| noise(index * SIDE + x, y));
        tiles += &format!(r#"(image: "{index}.png", position: ({}, 0)),"#, index * SIDE);
    }
    // The window is so large that no tile counts as a backdrop, and the HUD is there from the first frame.
    let mut scene = easel.open(&format!(
        r#"design_size: (1000, 400), children: [(layers: [(children: [{tiles}])]), (image: "0.png", position: (0, 300))]"#
    ));
    for camera in (0..=11_000).step_by(550).chain([0]) {
        scene.view_mut().camera.x = camera.into();
        assert_pixels(&camera.to_string(), &easel.picture(&mut scene), EXACT, |x, y| match (x, y) {
            (_, 300..) => noise(camera + x, y - 300),
            (..SIDE, ..SIDE) => noise(x, y),
            _ => art::BLACK,
        });
    }
}
