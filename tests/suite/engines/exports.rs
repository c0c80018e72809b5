//! `convert` to Godot, Tiled and cocos2d-x.

use std::{fs, time::Instant};

use multiplane::{Existing, Gpu, Loader, Offscreen, Source};

use super::{differing, paint_sheet, rasterise, render, told};
use crate::support::{Folder, repository};

const ODD_NAME: &str = r#"a \"b\" <c>&d/e.f\\g\n[node] */ ??/ é"#;

fn random_stack(random: &mut fastrand::Rng) -> String {
    let mut layers = String::new();
    for number in 0..5 {
        let mut pick = |choices: &[&str]| choices[random.usize(..choices.len())].to_owned();
        let art = pick(&[
            r#"image: "a b&c.png""#,
            r#"image: "a b&c.png", size: (40, 18)"#,
            r#"image: "a b&c.png", region: (3, 2, 12, 9), scale: 2"#,
            r#"image: "a b&c.png", scale: (-1, 1), anchor: (0.5, 0.25)"#,
            r##"fill: "#20a040", size: (30, 14)"##,
            r##"gradient: (top: "#3060c0", bottom: "#ffd9a880"), size: (16, 40)"##,
            r##"size: (70, 50), children: [(image: "a b&c.png", rotation: 90, position: (9, 30)), (fill: "#ff8000", size: (6, 8), global_z: 1)]"##,
            r#"tiles: (cell: (8, 8), sets: [(first: 3, image: "a b&c.png", tile: (8, 8))], chunks: [(rows: ["3 4h .", "5d 6v 7"])])"#,
        ]);
        let rest = [
            pick(&[
                "",
                "repeat: X,",
                "repeat: X,",
                "repeat: XY, opacity: 0.4,",
                "repeat: X, mirror: true,",
                "repeat: X, autoscroll: (-6, 0),",
            ]),
            pick(&[
                "",
                "",
                r##"color: "#ffc080","##,
                "blend: Add,",
                "blend: Screen,",
                "visible: false,",
                "filter: Nearest,",
                "z: -1,",
            ]),
        ];
        let ratio = (f64::from(random.u8(0..6)) / 4.0, f64::from(random.u8(0..3)) / 2.0);
        let offset = (random.i32(-20..60), random.i32(-10..50));
        layers += &format!(
            "(name: \"{}\", {art}, {} ratio: {ratio:?}, offset: {offset:?}),\n",
            ["sky", ODD_NAME][number % 2],
            rest.concat()
        );
    }
    let frame = ["", "position: (8, 4),", "normalized_position: (0.5, 0), reference: (0.5, 0),"][random.usize(..3)];
    let policy = ["FixedHeight", "NoScale", "ShowAll"][random.usize(..3)];
    format!(
        r##"(design_size: (96, 64), policy: {policy}, background: "#203040", camera: (start: (8, 0)), children: [
            ({frame} layers: [{layers}]), (fill: "#ffffff", size: (8, 8), marks: [Top, Right])])"##
    )
}

#[test]
fn a_random_stack_comes_back_as_the_same_picture() {
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap());
    for seed in 0..24 {
        let text = random_stack(&mut fastrand::Rng::with_seed(seed));
        let folder = Folder::with_scene(&text);
        paint_sheet(&folder, "a b&c.png", 24, 16);
        folder.write(if seed % 2 == 0 { "out/project.godot" } else { "out/empty" }, "");
        for file in ["out/a.tscn", "out/b.tmx"] {
            folder.stdout(&["convert", "scene.ron", "-o", file]);
            let mut scenes = ["scene.ron", file].map(|file| multiplane::open(folder.path(file)).unwrap());
            assert_eq!(scenes[0].settings(), scenes[1].settings());
            for (camera, window, time) in
                [((8.0, 0.0), (96, 64), 0.0), ((-132.0, 16.0), (160, 64), 1.0), ((400.0, -8.0), (96, 64), 2.0)]
            {
                let [ours, back] = scenes.each_mut().map(|scene| {
                    scene.set_window(window);
                    scene.set_time(time);
                    scene.view_mut().camera = camera.into();
                    offscreen.picture(scene).unwrap()
                });
                assert_eq!(differing(&ours, &back, 4), 0, "seed {seed}, {file}, {camera:?}\n{text}");
            }
        }
    }
}

#[test]
fn tiled_draws_what_we_write_as_we_do() {
    let folder = Folder::with_scene(&format!(
        r##"(design_size: (96, 64), filter: Nearest, children: [(layers: [
            (name: "{ODD_NAME}", fill: "#3060c0", size: (20, 64), ratio: 0.2, repeat: X),
            (image: "a b&c.png", region: (2, 2, 10, 8), scale: (-2, 2), offset: (40, 30), ratio: 0.5),
            (tiles: (cell: (8, 8), sets: [(first: 1, image: "a b&c.png", tile: (8, 8))], chunks: [(rows: ["1 2h . 3", "4d 5v 6"])]), offset: (0, 48)),
        ])])"##
    ));
    paint_sheet(&folder, "a b&c.png", 24, 16);
    folder.stdout(&["convert", "scene.ron", "-o", "map.tmx"]);
    let tiled = image::imageops::crop_imm(&rasterise(&folder, "map.tmx"), 0, 0, 96, 64).to_image();
    assert_eq!(differing(&folder.render(&[]), &tiled, 1), 0);
}

#[test]
fn names_stay_text() {
    let folder = Folder::with_scene(&format!(
        r##"(children: [(layers: [(name: "{ODD_NAME}", fill: "#ffffff", size: (9, 9))])])"##
    ));
    let name = |file| {
        serde_json::from_str::<serde_json::Value>(&folder.stdout(&["dump", file, "--json"])).unwrap()["nodes"][1]["name"].clone()
    };
    for file in ["a.tscn", "a.tmx"] {
        folder.stdout(&["convert", "scene.ron", "-o", file]);
        assert_eq!(name(file), name("scene.ron"), "{file}");
    }
}

#[test]
fn godot_gets_enough_copies_for_a_wide_screen_and_what_it_lacks_is_listed() {
    let folder = Folder::with_scene(
        r#"(children: [(layers: [(name: "sky", image: "art/a.png", repeat: X, ratio: 0.5, blend: Screen, actions: [FadeTo(1, 0)])])])"#,
    );
    paint_sheet(&folder, "art/a.png", 256, 16);
    folder.write("project.godot", "");
    let told = told(&folder, &["convert", "scene.ron", "-o", "art/sky.tscn"]);
    assert!(
        told.contains("actions are left out: `sky`") && told.contains("`Screen` is drawn as `Normal`: `sky`"),
        "{told}"
    );
    let text = fs::read_to_string(folder.path("art/sky.tscn")).unwrap();
    // Ten copies follow the first, which starts up to a period before a view of 2560.
    for line in [
        r#"path="res://art/a.png""#,
        "scroll_scale = Vector2(0.5, 0.5)",
        "scroll_offset = Vector2(0, 704)",
        "repeat_times = 19",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn the_copies_of_a_repeat_reach_the_bounds_or_a_warning_says_where_they_end() {
    let export = |camera: &str, layer: &str, file: &str| {
        let folder =
            Folder::with_scene(&format!(r#"(camera: ({camera}), children: [(layers: [(image: "a.png", {layer})])])"#));
        paint_sheet(&folder, "a.png", 1, 16);
        (told(&folder, &["convert", "scene.ron", "-o", file]), fs::read_to_string(folder.path(file)).unwrap())
    };
    let last_number = |text: &str, pattern: &str| {
        let numbers = regex::Regex::new(pattern).unwrap();
        numbers.captures_iter(text).map(|found| found[1].parse::<f64>().unwrap()).fold(0.0, f64::max)
    };
    let bounded = "min: (0, 0), max: (20000, 0)";
    let (warnings, map) = export(bounded, "scale: 32, repeat: X", "a.tmx");
    assert!(last_number(&map, r#" x="([\d.]+)""#) + 32.0 >= 21_280.0 && !warnings.contains("copies end"), "{warnings}");
    let (warnings, code) = export(bounded, "repeat: X, ratio: 0", "a.cpp");
    assert!(last_number(&code, r"x\d <= (\d+)") >= 1280.0 && !warnings.contains("copies end"), "{warnings}");
    assert!(export("", "scale: 32, repeat: X", "a.tmx").0.contains("the camera has no bound, so copies end"));
    assert!(export("min: (0, 0), max: (1e9, 1e9)", "repeat: XY", "a.cpp").0.contains("copies end at 250000 sprites"));
}

#[test]
fn a_long_text_is_exported_whole_or_with_a_warning() {
    let folder = Folder::with_scene(&format!(
        r#"(design_size: (400, 40), children: [(layers: [(text: "{}")])])"#,
        "Lakes and hills. ".repeat(1200)
    ));
    assert!(!told(&folder, &["convert", "scene.ron", "-o", "a.tscn"]).contains("lower resolution"));
    for camera in ["0,0", "4000,0", "150000,0"] {
        let ink = |file| render(&folder, file, &["--camera", camera]).pixels().filter(|pixel| pixel[0] > 160).count();
        assert!(ink("scene.ron") > 500 && ink("a.tscn").abs_diff(ink("scene.ron")) < ink("scene.ron") / 20, "{camera}");
    }
    folder.write("scene.ron", r#"(children: [(text: "A", font_size: 3000)])"#);
    assert!(told(&folder, &["convert", "scene.ron", "-o", "a.tscn"]).contains("lower resolution"));
}

#[test]
fn what_has_no_area_stays_unseen() {
    let tiles = r#"tiles: (cell: (8, 8), sets: [(first: 1, image: "a.png", tile: (8, 8))], chunks: [(rows: ["1"])])"#;
    let contents = [r#"image: "a.png""#, r##"fill: "#ff0000", size: (8, 8)"##, r#"text: "A""#, tiles];
    let transforms = ["scale: 0", "scale: (0, 1)", "scale: (1, 0), rotation: 30", "scale: 1e-12", "skew: (45, 45)"];
    let mut nodes = vec![
        r#"(image: "a.png", size: (0, 0), position: (8, 16))"#.to_owned(),
        r#"(scale: 0, position: (8, 16), children: [(image: "a.png")])"#.to_owned(),
        r#"(layers: [(image: "a.png", scale: (1, 0), repeat: X, offset: (8, 16))])"#.to_owned(),
    ];
    for content in contents {
        nodes.extend(transforms.map(|transform| format!("({content}, {transform}, position: (8.25, 16))")));
    }
    let folder = Folder::with_scene(&format!("(design_size: (32, 32), children: [{}])", nodes.join(", ")));
    folder.paint("a.png", 8, 8, |_, _| [255, 0, 0, 255]);
    let is_blank = |file| render(&folder, file, &[]).pixels().all(|pixel| pixel.0 == [0, 0, 0, 255]);
    assert!(is_blank("scene.ron"));
    for file in ["a.tmx", "a.tscn"] {
        assert!(told(&folder, &["convert", "scene.ron", "-o", file]).contains("no area is left out"), "{file}");
        let text = fs::read_to_string(folder.path(file)).unwrap();
        assert!(is_blank(file) && !text.contains("NaN") && !text.contains(".png"), "{text}");
    }

    // The engine has our transforms, but gives a sprite or a label a size of its own.
    folder.write("scene.ron", r#"(children: [(image: "a.png", size: (0, 0)), (text: "A", size: (0, 9))])"#);
    folder.stdout(&["convert", "scene.ron", "-o", "a.cpp"]);
    let code = fs::read_to_string(folder.path("a.cpp")).unwrap();
    assert!(!code.contains("Sprite::") && !code.contains("Label::"), "{code}");
}

#[test]
fn nameless_siblings_are_exported_in_linear_time() {
    let folder = Folder::new();
    let seconds = |count: usize, file: &str| {
        let children = "(actions: [FadeTo(1, 0)]),".repeat(count);
        let source = Source::Text { path: folder.path("scene.ron"), text: format!("(children: [{children}])") };
        let opened = Loader::default().open(&source);
        let attempt = |_| {
            let start = Instant::now();
            let warnings = opened.export(&folder.path(file), Existing::Replace).unwrap().warnings.to_string();
            assert!(warnings.contains(&format!("`#23` and {} more", count - 24)), "{warnings}");
            start.elapsed().as_secs_f64()
        };
        (0..3).map(attempt).fold(f64::INFINITY, f64::min)
    };
    for file in ["a.tscn", "a.tmx", "a.cpp"] {
        let few = seconds(4_000, file);
        let many = seconds(64_000, file);
        // Sixteen times the nodes would take 256 times as long, if the time were quadratic.
        assert!(many < few * 80.0, "{file}: {few} s, then {many} s");
    }
}

/// The header has the engine's names and signatures, and nothing behind them.
#[test]
fn the_cpp_compiles() {
    let folder = Folder::with_scene(&random_stack(&mut fastrand::Rng::with_seed(3)));
    paint_sheet(&folder, "a b&c.png", 24, 16);
    let scenes =
        ["transform-board", "layout-board", "misty-lake"].map(|name| repository(&format!("scenes/{name}.ron")));
    for scene in scenes.into_iter().chain([folder.path("scene.ron")]) {
        folder.stdout(&["convert", scene.to_str().unwrap(), "-o", "9 my-level.cpp", "--force"]);
        for version in ["-DCOCOS2D_VERSION=0x00031700", "-DCOCOS2D_VERSION=0x00040000"] {
            let mut compiler = std::process::Command::new("c++");
            compiler
                .args(["-std=c++11", "-fsyntax-only", "-Wall", "-Werror", version, "-I"])
                .arg(repository("tests/cocos"));
            let output = compiler.arg(folder.path("9 my-level.cpp")).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
    }
    let text = fs::read_to_string(folder.path("9 my-level.cpp")).unwrap();
    assert!(
        text.contains("Node* create9MyLevel()")
            && text.contains("ParallaxNode::create()")
            && text.contains(r"g\012[node] */ \?\?/ \303\251"),
        "{text}"
    );
}
