//! What `check` finds in a scene that opens.

use multiplane::{FindingKind, Gpu, Offscreen, Scene, Witness, glam::DVec2};
use serde_json::{Value, json};

use crate::support::Folder;

const MAGENTA: [u8; 4] = [255, 0, 255, 255];
const SKY: &str = r##"(name: "sky", fill: "#3060c0", size: (64, 720), ratio: 0, repeat: X),"##;

fn scene(camera: &str, layers: &str) -> String {
    format!("(background: \"#ff00ff\", camera: ({camera}), children: [(name: \"world\", layers: [\n{layers}\n])])")
}

fn level(layers: &str) -> String {
    scene("min: (0, 0), max: (2000, 0)", layers)
}

fn findings(folder: &Folder, args: &[&str]) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&folder.stdout(&[&["check", "scene.ron", "--json"], args].concat())).unwrap();
    report["findings"].as_array().unwrap().clone()
}

/// Each finding as `kind path: hint`.
fn told(folder: &Folder) -> Vec<String> {
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    findings(folder, &[])
        .iter()
        .map(|found| format!("{} {}: {}", text(found, "kind"), text(found, "path"), text(found, "hint")))
        .collect()
}

#[track_caller]
fn assert_finds(text: &str, expected: &[&str]) {
    let told = told(&Folder::with_scene(text));
    assert!(told.len() == expected.len() && told.iter().zip(expected).all(|(a, b)| a.starts_with(b)), "{told:#?}");
}

fn shows_background(folder: &Folder, finding: &Value) -> bool {
    let size = &finding["size"];
    let camera = &finding["camera"];
    let view =
        [format!("{}x{}", size[0], size[1]), format!("{},{}", camera[0], camera[1]), finding["time"].to_string()];
    folder
        .render(&["--size", &view[0], "--camera", &view[1], "--time", &view[2]])
        .pixels()
        .any(|pixel| pixel.0 == MAGENTA)
}

#[test]
fn a_backdrop_that_ends_is_told_with_its_place_its_view_and_what_it_lacks() {
    let sky = |width: u32| level(&format!(r##"(name: "sky", fill: "#3060c0", size: ({width}, 720), ratio: 0.25)"##));
    let folder = Folder::with_scene(&sky(1968));
    let [gap] = &findings(&folder, &[])[..] else { panic!() };
    assert_eq!(gap["hint"], "it needs 212 more points of width, or `repeat: X`");
    assert_eq!([&gap["kind"], &gap["severity"], &gap["path"]], ["gap", "warning", "world/sky"]);
    assert_eq!([&gap["line"], &gap["column"], &gap["size"]], [&json!(2), &json!(2), &json!([1680, 720])]);
    assert!(shows_background(&folder, gap));
    assert_eq!(findings(&folder, &["--size", "1280x720", "--size", "800x600"]).len(), 0);
    assert_eq!(
        [&[][..], &["--strict"]].map(|flag| folder.run(&[&["check", "scene.ron"], flag].concat()).status.code()),
        [Some(0), Some(1)]
    );
    assert_finds(&sky(2179), &["gap world/sky: it needs 1 more"]);
    assert_finds(&sky(2180), &[]);
}

#[test]
fn a_slit_far_into_the_level_is_found() {
    let piece = |x: u32| format!(r##"(fill: "#3060c0", size: (50000, 720), position: ({x}, 0)),"##);
    let folder = Folder::with_scene(&scene(
        "min: (0, 0), max: (90000, 0)",
        &format!("(name: \"wall\", children: [{}{}])", piece(0), piece(50003)),
    ));
    assert!(told(&folder)[0].starts_with("gap world/wall: close the opening of 3 points"));
    assert!(shows_background(&folder, &findings(&folder, &[])[0]));
}

#[test]
fn two_holes_that_line_up_at_one_camera_are_found() {
    let holed = |name: &str, ratio: f64, at: u32| {
        format!(
            r##"(name: "{name}", ratio: {ratio}, children: [(fill: "#3060c0", size: ({at}, 720)), (fill: "#3060c0", size: (9000, 720), position: ({}, 0))]),"##,
            at + 3
        )
    };
    let folder = Folder::with_scene(&level(&(holed("back", 0.5, 1500) + &holed("front", 1.0, 2200))));
    let gap = &findings(&folder, &[])[0];
    assert!((gap["camera"][0].as_f64().unwrap() - 1400.0).abs() < 6.0 && shows_background(&folder, gap), "{gap}");
}

#[test]
fn a_background_that_is_the_sky_is_no_gap_but_a_cut_edge_against_it_is() {
    let ground = |rest: &str| {
        format!(
            r##"(name: "ground", fill: "#204020", {rest}), (fill: "#ffffff", size: (200, 20), offset: (1500, 300))"##
        )
    };
    assert_finds(&level(&ground("size: (1280, 100), repeat: X")), &[]);
    assert_finds(&level(&ground("size: (3000, 100)")), &["gap world/ground: it needs 680 more points of width"]);
    let sinks = scene("min: (0, -30), max: (2000, 500)", &ground("size: (1280, 100), repeat: X"));
    assert_finds(&sinks, &["gap world/ground: it needs 30 more points of height"]);
}

#[test]
fn a_cut_edge_counts_only_where_it_can_be_seen() {
    let hills =
        r##"(name: "hills", fill: "#405070", size: (1280, 200), offset: (0, 90), ratio: (0.5, 0.2), repeat: X),"##;
    let ground = r##"(fill: "#204020", size: (1280, 100), repeat: X)"##;
    let rising = |top: u32| scene(&format!("min: (0, 0), max: (2000, {top})"), &format!("{SKY}{hills}{ground}"));
    assert_finds(&rising(12), &[]);
    assert_finds(&rising(50), &["gap world/hills: it needs 30 more points of height"]);
    // The same colour as the background, or a neighbour that goes on.
    assert_finds(&level(r##"(fill: "#ff00ff", size: (1280, 720))"##), &[]);
    assert_finds(
        &level(r##"(fill: "#3060c0", size: (2000, 720)), (fill: "#2050a0", size: (2000, 720), offset: (2000, 0))"##),
        &[],
    );
}

#[test]
fn an_open_bound_and_an_autoscroll_get_their_own_remedies() {
    let sky = |rest: &str| format!(r##"(name: "sky", fill: "#3060c0", size: (2000, 720), {rest})"##);
    assert_finds(
        &scene("min: (0, None)", &sky("ratio: 0.5")),
        &["gap world/sky: the camera has no `max` on X: give it one of 640,"],
    );
    let folder = Folder::with_scene(&level(&sky("ratio: 0, autoscroll: (-10, 0)")));
    assert!(
        told(&folder)[0].contains("`autoscroll` carries it off")
            && shows_background(&folder, &findings(&folder, &[])[0])
    );
}

#[test]
fn a_valley_that_dips_below_the_sky_is_found() {
    let folder = Folder::with_scene(&scene(
        "min: (0, 0), max: (4000, 0)",
        r##"(name: "sky", fill: "#3060c0", size: (64, 420), offset: (0, 300), ratio: 0, repeat: X), (image: "hills.png", repeat: X)"##,
    ));
    folder.paint(
        "hills.png",
        4000,
        400,
        |x, y| if y + x.abs_diff(3000).min(110) >= 110 { [20, 60, 20, 255] } else { [0; 4] },
    );
    assert_eq!(
        told(&folder),
        [
            "gap world/sky: it needs 10 more points of height below it, with its other edge kept in place, or `repeat: XY`"
        ]
    );
    assert!(shows_background(&folder, &findings(&folder, &[])[0]));
}

#[test]
fn a_seam_is_judged_against_the_images_own_columns() {
    let seams = |rest: &str, height: fn(f64) -> f64| {
        let folder = Folder::with_scene(&level(&format!(r#"{SKY}(name: "hill", image: "hill.png", repeat: X{rest})"#)));
        folder.paint("hill.png", 400, 200, |x, y| {
            if f64::from(200 - y) < height(f64::from(x) / 400.0) { [20, 60, 20, 255] } else { [0; 4] }
        });
        told(&folder)
    };
    assert!(seams("", |x| 60.0 + 40.0 * x)[0].starts_with("seam world/hill: repaint the 40 rows"));
    assert_eq!(seams(", mirror: true", |x| 60.0 + 40.0 * x).len(), 0);
    assert_eq!(seams(", allow: [Seam]", |x| 60.0 + 40.0 * x).len(), 0);
    assert_eq!(seams("", |x| 100.0 + 80.0 * (x * std::f64::consts::TAU).sin()).len(), 0);
    assert_eq!(seams("", |x| if x % 0.25 < 0.125 { 60.0 } else { 160.0 }).len(), 0);
}

#[test]
fn a_mark_that_leaves_the_window_is_found() {
    let hud = |size: &str| {
        format!(
            r##"(children: [(name: "hud", {size}children: [(name: "map", fill: "#ffffff", size: (100, 100), marks: [Top, Right])])])"##
        )
    };
    assert_finds(&hud("size: (1270, 720), "), &["offscreen hud/map: move it 310 points left"]);
    assert_finds(&hud("size: (900, 720), "), &[]);
    assert_finds(&hud("size: (1270, 720), allow: [Offscreen], "), &[]);
}

#[test]
fn a_layer_that_never_shows_is_found() {
    let moon = |rest: &str| format!(r##"(name: "moon", fill: "#ffffff", size: (50, 50), {rest}),"##);
    assert_finds(&level(&(moon("ratio: 0") + SKY)), &["unseen world/moon: list it after that one"]);
    assert_finds(
        &level(&(SKY.to_owned() + &moon("ratio: 0.1, offset: (1900, 0)"))),
        &["unseen world/moon: move it more than 20 points left"],
    );
    assert_finds(&level(&(SKY.to_owned() + &moon("ratio: 0.1, offset: (1870, 0)"))), &[]);
    assert_finds(&level(&(moon("ratio: 0, visible: false") + SKY)), &[]);
}

#[test]
fn a_layer_that_is_slower_than_the_one_behind_is_found() {
    let two = |rest: &str| {
        level(&format!(
            r##"{SKY}(fill: "#405070", size: (64, 300), ratio: 0.6, repeat: X), (name: "near", fill: "#204020", size: (64, 100), repeat: X, {rest})"##
        ))
    };
    assert_finds(&two("ratio: 0.3"), &["slower world/near: give it a ratio of 0.6 or more"]);
    for harmless in ["ratio: 0.6", "ratio: 0.3, opacity: 0.5", "ratio: 0.3, offset: (0, 500)"] {
        assert_finds(&two(harmless), &[]);
    }
}

/// Bands of opaque layers that hide the background in the start view, and may or may not elsewhere.
fn random_cover(random: &mut fastrand::Rng) -> String {
    let mut layers = String::new();
    let mut top = 90 + random.i32(0..40);
    for (number, bottom) in [random.i32(50..80), random.i32(20..45), -random.i32(0..20)].into_iter().enumerate() {
        let ratio = (random.f64() * 0.3 + 0.35 * number as f64, random.f64() * 0.15 * number as f64);
        let left = -random.i32(0..60);
        let height = top - bottom;
        let color = ["#3060c0", "#405070", "#204020"][number];
        let body = match random.u8(0..8) {
            0 => format!("fill: {color:?}, size: ({}, {height})", random.i32(300..700)),
            1 => format!(
                "size: (600, 0), repeat: X, children: [(fill: {color:?}, size: ({}, {height}))]",
                random.i32(596..=600)
            ),
            _ => format!(
                "fill: {color:?}, size: ({}, {height}), repeat: X, mirror: {}",
                random.i32(20..200),
                random.bool()
            ),
        };
        layers += &format!("({body}, ratio: {ratio:?}, offset: ({left}, {bottom})),\n");
        top = bottom + random.i32(0..12);
    }
    format!(
        "(design_size: (160, 90), {}",
        &scene(&format!("min: (0, 0), max: (500, {})", random.i32(0..40)), &layers)[1..]
    )
}

#[test]
fn every_gap_shows_in_a_picture_and_a_dense_sweep_finds_no_other() {
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap());
    let mut with_gaps = 0;
    let sizes = [(120, 90).into(), (210, 90).into()];
    for seed in 0..24 {
        let text = random_cover(&mut fastrand::Rng::with_seed(seed));
        let mut scene: Scene = text.parse().unwrap();
        let gaps: Vec<_> = scene.check(&sizes).into_iter().filter(|finding| finding.kind == FindingKind::Gap).collect();
        let top = scene.settings().camera_bounds.max.y;
        let mut picture = |Witness { size, camera, .. }| {
            scene.set_window(size);
            scene.view_mut().camera = camera;
            offscreen.picture(&mut scene).unwrap()
        };
        let is_bare = |picture: &multiplane::image::RgbaImage| picture.pixels().any(|pixel| pixel.0 == MAGENTA);
        let mut is_reported = false;
        for gap in &gaps {
            let picture = picture(gap.witness.unwrap());
            if gap.diagnostic.message.contains("background") {
                is_reported = true;
                assert!(is_bare(&picture), "seed {seed}: {gap:?}\n{text}");
            } else {
                let has_step = picture.enumerate_pixels().any(|(x, y, pixel)| x > 0 && picture[(x - 1, y)] != *pixel);
                assert!(has_step, "seed {seed}: {gap:?}\n{text}");
            }
        }
        if is_reported {
            with_gaps += 1;
            continue;
        }
        let cameras = (0..=25).flat_map(|x| [0.0, 0.5, 1.0].map(|y| DVec2::new(f64::from(x) * 20.0, y * top)));
        for camera in cameras {
            assert!(!is_bare(&picture(Witness { size: sizes[1], camera, time: 0.0 })), "seed {seed}: {camera}\n{text}");
        }
    }
    assert!((6..=18).contains(&with_gaps), "{with_gaps}");
}

#[test]
fn an_opening_between_two_layers_is_told_once_even_if_the_start_view_has_it() {
    let sky =
        r##"(name: "a", fill: "#3060c0", size: (2000, 720)), (fill: "#2050a0", size: (2000, 720), offset: (2060, 0))"##;
    assert_finds(&level(sky), &["gap world/a: it needs 60 more points of width"]);
    let sky = r##"(name: "sky", fill: "#3060c0", size: (64, 440), offset: (0, 280), repeat: X), (fill: "#204020", size: (64, 200), repeat: X)"##;
    assert_finds(&level(sky), &["gap world/sky: it needs 80 more points of height below it"]);
}

#[test]
fn walls_platforms_and_specks_are_no_faults() {
    for layer in
        ["size: (160, 720)", "size: (2400, 40), offset: (300, 300)", "size: (0.001, 0.001), repeat: XY, opacity: 0.5"]
    {
        assert_finds(&scene("min: (-200, 0), max: (3000, 0)", &format!(r##"{SKY}(fill: "#204020", {layer})"##)), &[]);
    }
}

#[test]
fn a_view_that_cannot_be_drawn_is_found() {
    let dots = r##"(name: "dots", size: (0.5, 0.5), repeat: XY, children: [(fill: "#ffffff", size: (1, 1))])"##;
    assert_finds(&level(&format!("{SKY} {dots}")), &["overflow world/dots"]);
    let rows = r#""1*2000","#.repeat(1200);
    let tiles = format!(r#"(name: "map", tiles: (cell: (0.5, 0.5), sets: [(first: 1)], chunks: [(rows: [{rows}])]))"#);
    assert_finds(&level(&format!("{SKY} {tiles}")), &["overflow world/map"]);
}

#[test]
fn findings_that_are_not_listed_are_counted() {
    let unseen = r##"(fill: "#ffffff", size: (9, 9), offset: (0, 5000)),"##.repeat(53);
    let report: Value = serde_json::from_str(&Folder::with_scene(&level(&format!("{SKY} {unseen}"))).stdout(&[
        "check",
        "scene.ron",
        "--json",
    ]))
    .unwrap();
    assert_eq!(report["findings"].as_array().unwrap().len(), 50);
    assert_eq!(report["notes"], json!(["3 more of the kind Unseen are not listed"]));
}

#[test]
fn nameless_nodes_are_named_by_their_places_among_all_their_siblings() {
    let lost = r##"fill: "#ffffff", size: (10, 10), offset: (0, 5000), ratio: 0"##;
    let text = format!(r#"Scene(children: [(name: "a"), (layers: [({lost}), (name: "b", {lost}), ({lost})])])"#);
    let scene: multiplane::Scene = text.parse().unwrap();
    let paths: Vec<String> = scene.check(&[]).into_iter().map(|finding| finding.path).collect();
    assert_eq!(paths, ["#1/#0", "#1/b", "#1/#2"]);
}
