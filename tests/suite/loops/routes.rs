//! Where the camera goes, and what the recorder says of it.

use multiplane::{
    Scene,
    glam::{DVec2, UVec2},
    record::{Options, Recording, Travel},
};

use super::{WIDTH, decode, record, steps, strips};
use crate::support::Folder;

const SHORTENED: &str = "as much of its range as a pleasant pace allows";

/// Its far layer is too slow for a one-way loop.
fn deep(camera: &str) -> Folder {
    strips(&[(100, "repeat: X, ratio: 0.07"), (190, "repeat: X")], camera)
}

fn planned(folder: &Folder, options: Options) -> String {
    let scene = multiplane::open(folder.path("scene.ron")).unwrap();
    Recording::new(&scene, "a.gif".as_ref(), &options).unwrap().notes().join("\n")
}

#[test]
fn snow_over_still_layers_is_recorded_on_x_and_falls_at_its_own_speed() {
    for (repeat, route) in [("XY", "goes from 0,0 to 200,0"), ("Y", "sweeps from 0,0 to 120,0")] {
        let folder = Folder::with_scene(&format!(
            r##"(design_size: (200, 100), children: [(layers: [
                (fill: "#000040", size: (200, 100), ratio: 0),
                (size: (200, 100), repeat: {repeat}, autoscroll: (0, -25), children: [
                    (fill: "#ffffff", size: (190, 2), position: (0, 90)),
                ]),
            ])])"##
        ));
        let notes = record(&folder, &["loop.apng", "--duration", "4", "--fps", "5"]);
        assert!(notes.contains(route), "{notes}");
        let frames = decode(&folder, "loop.apng");
        let row =
            |frame: usize| frames[frame].buffer().enumerate_pixels().find(|(.., pixel)| pixel[0] == 255).unwrap().1;
        assert_eq!(row(5) - row(0), 25, "{notes}");
    }
}

#[test]
fn layers_that_repeat_on_y_alone_are_recorded_on_y_before_a_still_sky() {
    let folder = Folder::with_scene(
        r##"(design_size: (200, 100), children: [(layers: [
            (fill: "#000040", size: (200, 100), ratio: 0),
            (size: (200, 100), repeat: Y, children: [(fill: "#ffffff", size: (200, 2))]),
        ])])"##,
    );
    let notes = planned(&folder, Options::default());
    assert!(notes.contains("from 0,0 to 0,"), "{notes}");
}

#[test]
fn a_long_range_is_swept_in_part_from_the_start_camera_at_a_pleasant_pace() {
    let folder = deep("start: (5000, 0), min: (0, 0), max: (20000, 0)");
    let notes = record(&folder, &["loop.apng", "--fps", "10"]);
    assert!(notes.contains("sweeps from 5000,0 to 5382,0 and back") && notes.contains(SHORTENED), "{notes}");
    let longest_step = steps(&decode(&folder, "loop.apng"), 1, 190).into_iter().map(i32::abs).max().unwrap();
    let views_a_second = f64::from(longest_step * 10) / f64::from(WIDTH);
    assert!((0.5..=0.8).contains(&views_a_second), "{views_a_second}");

    let at_the_end = planned(&deep("start: (20000, 0), min: (0, 0), max: (20000, 0)"), Options::default());
    assert!(at_the_end.contains("sweeps from 20000,0 to 19618,0"), "{at_the_end}");
    let once = planned(&folder, Options { travel: Travel::NoLoop, ..Options::default() });
    assert!(once.contains("goes from 5000,0 to 6200,0 in 8 s") && once.contains(SHORTENED), "{once}");
}

#[test]
fn an_end_a_speed_and_a_duration_are_kept_in_a_long_range() {
    let folder = strips(&[(100, "ratio: 1")], "min: (0, 0), max: (20000, 0)");
    let default = Options::default();
    for (options, route, is_shortened) in [
        (Options { to: Some(DVec2::new(20000.0, 0.0)), ..default }, "to 20000,0 and back", false),
        (Options { speed: Some(4000.0), ..default }, "to 20000,0 and back in 10 s", false),
        (Options { duration: Some(400.0), ..default }, "to 20000,0 and back in 400 s", false),
        (Options { duration: Some(2.0), ..default }, "to 127,0 and back in 2 s", true),
    ] {
        let notes = planned(&folder, options);
        assert!(notes.contains(route), "{notes}");
        assert_eq!(notes.contains(SHORTENED), is_shortened, "{notes}");
    }
}

#[test]
fn from_a_bound_the_camera_goes_towards_the_other() {
    let folder = deep("min: (0, 0), max: (300, 0)");
    let notes = record(&folder, &["loop.apng", "--from", "300,0", "--fps", "10"]);
    assert!(notes.contains("sweeps from 300,0 to 0,0 and back"), "{notes}");
    let steps = steps(&decode(&folder, "loop.apng"), 1, 190);
    assert_eq!(steps.iter().filter(|&&step| step < 0).sum::<i32>(), -300);

    for (from, speed, route) in [
        (295.0, None, "from 295,0 to 0,0"),
        (300.0, Some(50.0), "from 300,0 to 0,0"),
        (295.0, Some(50.0), "from 295,0 to 300,0"),
        (100.0, None, "from 100,0 to 300,0"),
    ] {
        let options = Options { from: Some(DVec2::new(from, 0.0)), speed, ..Options::default() };
        let notes = planned(&folder, options);
        assert!(notes.contains(route), "{notes}");
    }
}

#[test]
fn a_loop_of_few_frames_still_dissolves_and_says_so() {
    let folder = deep("");
    let notes = record(&folder, &["loop.apng", "--one-way", "--to", "190,0", "--duration", "0.5", "--fps", "10"]);
    assert!(notes.contains("dissolves in the last 0.1 s: `row0`"), "{notes}");
    let frames = decode(&folder, "loop.apng");
    let mixed_pixels = |frame: usize| {
        let picture = frames[frame].buffer();
        (0..WIDTH).filter(|&x| (120..136).contains(&picture[(x, 15)][0])).count()
    };
    assert!(mixed_pixels(0) == 0 && mixed_pixels(4) >= 12, "{}", mixed_pixels(4));
}

#[test]
fn the_recorder_names_no_flag_in_its_errors() {
    let scene: Scene = "()".parse().unwrap();
    let default = Options::default();
    for (name, options) in [
        ("a.gif", Options { to: Some(DVec2::X), speed: Some(1.0), duration: Some(1.0), ..default }),
        ("a.apng", Options { max_bytes: Some(1000), ..default }),
        ("a.gif", Options { duration: Some(86_400.0), ..default }),
        ("a.gif", Options { size: Some(UVec2::new(9000, 2)), ..default }),
        ("a.mp4", Options { size: Some(UVec2::new(3, 3)), ..default }),
    ] {
        let error = Recording::new(&scene, name.as_ref(), &options).err().unwrap();
        assert!(error.hint.is_some() && !error.to_string().contains("--"), "{error}");
    }
}
