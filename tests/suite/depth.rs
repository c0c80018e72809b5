//! Haze, grades, line scroll, actions along the level, and shots. `pictures::random` holds the colours to the compositor.

use multiplane::{Gpu, Grade, Haze, Offscreen, Scene};

use crate::support::Folder;

fn world(fields: &str, layers: &str) -> String {
    format!("(design_size: (64, 32), children: [(name: \"world\", {fields} layers: [{layers}])])")
}

#[test]
fn every_kind_of_content_takes_the_same_tone_with_a_steady_or_a_changing_tint() {
    let tiles =
        r#"tiles: (cell: (64, 32), sets: [(first: 1, image: "white.png", size: (64, 32))], chunks: [(rows: ["1"])])"#;
    let contents = [
        r##"fill: "#ffffff""##,
        r#"image: "white.png""#,
        r#"image: "white.png", shader: "plain.wgsl""#,
        r#"shader: "plain.wgsl""#,
        r#"text: "I", font_size: 900"#,
        tiles,
    ];
    for content in contents {
        for tint in [r##"color: "#ff8000""##, r##"actions: [TintTo(0, "#ff8000")]"##] {
            let layer = format!("(size: (64, 32), ratio: 0.5, {content}, {tint})");
            let folder = Folder::with_scene(&world(
                r##"haze: (color: "#0000ff", amount: 0.8), grade: (brightness: 0.5),"##,
                &layer,
            ));
            folder.paint("white.png", 4, 4, |_, _| [255; 4]);
            folder.write("plain.wgsl", "fn shade(uv: vec2f) -> vec4f { return image(uv); }");
            let pixel = folder.render(&[])[(32, 16)].0;
            assert!(pixel.iter().zip([77, 38, 51, 255]).all(|(a, b)| a.abs_diff(b) <= 1), "{layer}: {pixel:?}");
        }
    }
}

#[test]
fn no_grade_gives_a_glow_or_a_shadow_a_box() {
    for (blend, neutral) in [("Add", [0, 0, 0, 255]), ("Screen", [0, 0, 0, 255]), ("Multiply", [255; 4])] {
        let layers = format!(r##"(fill: "#808080", size: (64, 32), grade: ()), (image: "a.png", blend: {blend})"##);
        let folder = Folder::with_scene(&world("grade: (brightness: 0.6, contrast: 0.4, hue: 70),", &layers));
        folder.paint("a.png", 16, 32, |_, _| neutral);
        assert!(folder.render(&[]).pixels().all(|pixel| pixel.0 == [128, 128, 128, 255]), "{blend}");
    }
}

#[test]
fn a_change_of_haze_grade_or_ratio_shows_in_the_next_frame() {
    let folder = Folder::with_scene(&world("", r#"(name: "far", ratio: 0.5, children: [(image: "a.png")])"#));
    folder.paint("a.png", 4, 4, |_, _| [200, 200, 200, 255]);
    let mut scene = multiplane::open(folder.path("scene.ron")).unwrap();
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap());
    let [world, far] =
        ["world", "//far"].map(|name| scene.find(scene.root(), &name.parse().unwrap()).unwrap().next().unwrap());
    let mut red = |scene: &mut Scene| [(); 3].map(|()| offscreen.picture(scene).unwrap()[(1, 30)].0[0]);
    assert_eq!(red(&mut scene), [200; 3]);
    for amount in [0.2, 0.4, 0.2, 1.0] {
        scene.edit(world, |node| node.set_haze(Haze { color: multiplane::Color::BLACK, amount })).unwrap();
        assert_eq!(red(&mut scene), [(200.0 - 100.0 * amount) as u8; 3]);
    }
    scene.edit(far, |node| node.set_layer(multiplane::Layer::new((0.75, 0.0), (0.0, 0.0)))).unwrap();
    assert_eq!(red(&mut scene), [150; 3]);
    scene.edit(far, |node| node.set_grade(Grade { brightness: 0.5, ..Grade::default() })).unwrap();
    assert_eq!(red(&mut scene), [75; 3]);
    scene.edit(far, |node| node.set_grade(None)).unwrap();
    scene.edit(world, |node| node.set_haze(Haze::default())).unwrap();
    assert_eq!(red(&mut scene), [200; 3]);
}

#[test]
fn actions_along_the_level_follow_the_camera_on_its_main_axis_after_the_others() {
    let layer =
        "(ratio: 0, actions: [FadeTo(0, 0.5)], along: [Sequence([Delay(100), FadeBy(200, -0.4)])], children: [()])";
    for (bounds, axis) in [("", 0), ("min: (0, None), max: (0, None)", 1)] {
        let mut scene: Scene = format!("(camera: ({bounds}), children: [(layers: [{layer}])])").parse().unwrap();
        for (place, opacity) in [(200.0, 0.3), (900.0, 0.1), (-50.0, 0.5), (150.0, 0.4)] {
            scene.view_mut().camera[axis] = place;
            let mut last = 0.0;
            scene.visit(|_, placed| last = placed.color.w);
            assert!((last - opacity).abs() < 1e-6, "{last} at {place}");
        }
    }
}

#[test]
fn a_loop_sweeps_a_scene_that_changes_along_the_level() {
    for fade in ["along: [FadeTo(5000, 0)]", "opacity: 0, along: [Sequence([Delay(20), FadeTo(5000, 1)])]"] {
        let layers = format!(r##"(fill: "#ffffff", size: (64, 32), ratio: 0, {fade}), (image: "a.png", repeat: X)"##);
        let folder = Folder::with_scene(&world("", &layers));
        folder.paint("a.png", 16, 8, |x, _| [x as u8 * 16, 0, 0, 255]);
        let told = folder.run(&["record", "scene.ron", "-o", "a.gif", "--fps", "2"]).stderr;
        assert!(String::from_utf8(told).unwrap().contains("and back"), "{fade}");
    }
}

#[test]
fn actions_along_the_level_can_be_given_to_a_node_that_is_shown() {
    let mut scene: Scene = r##"(design_size: (4, 4), children: [(fill: "#ff0000", size: (4, 4))])"##.parse().unwrap();
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap());
    let mut red_at = |scene: &mut Scene, x: f64| {
        scene.view_mut().camera.x = x;
        offscreen.picture(scene).unwrap()[(1, 1)].0[0]
    };
    assert_eq!(red_at(&mut scene, 0.0), 255);
    let fill = scene.children(scene.root()).unwrap().next().unwrap();
    scene.edit(fill, |node| node.set_along([multiplane::Action::FadeTo(100.0, 0.0)])).unwrap();
    assert_eq!([0.0, 80.0, 100.0, 20.0].map(|x| red_at(&mut scene, x)), [255, 51, 0, 204]);
}

#[test]
fn check_finds_no_fault_where_one_landscape_gives_way_to_another() {
    let sky = r##"fill: "#3060c0", size: (64, 32), ratio: 0, repeat: X"##;
    let layers = format!("({sky}), ({sky}, along: [FadeTo(500, 0)]), ({sky}, opacity: 0, along: [FadeTo(900, 1)])");
    let output = Folder::with_scene(&world("", &layers)).run(&["check", "--strict", "scene.ron"]);
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn each_row_of_pixel_art_slides_by_its_own_ratio_and_is_picked_where_it_shows() {
    for (repeat, camera) in [("No", 8.0), ("X", 8.0), ("X", 6_400_008.0)] {
        let sea = format!(r#"(image: "a.png", scale: 8, offset: (32, 0), ratio: 1, ratio_top: 0, repeat: {repeat})"#);
        let folder = Folder::with_scene(&world("", &sea.replace("scale", "filter: Nearest, scale")));
        folder.paint("a.png", 8, 4, |x, _| [255, 255, 255, if x == 0 { 255 } else { 0 }]);
        let mut scene = multiplane::open(folder.path("scene.ron")).unwrap();
        scene.view_mut().camera.x = camera;
        let picture = Offscreen::new(&Gpu::headless().unwrap()).picture(&mut scene).unwrap();
        for (x, y, pixel) in picture.enumerate_pixels() {
            // The rows' middles have the ratios 1/8, 3/8, 5/8 and 7/8.
            let left = 32 - (y / 8 * 2 + 1);
            let is_painted = (left..left + 8).contains(&x);
            assert_eq!(pixel[0] == 255, is_painted, "{x}, {y} at {camera}");
            assert_eq!(scene.pick((f64::from(x) + 0.5, f64::from(y) + 0.5).into()).is_some(), is_painted);
        }
    }
}

#[test]
fn a_sea_is_swept_by_a_loop_has_no_gap_and_is_exported_with_a_warning() {
    let folder = Folder::with_scene(&world("", r#"(image: "a.png", scale: 4, ratio_top: 0.3, repeat: X)"#));
    folder.paint("a.png", 16, 8, |x, _| [(x.abs_diff(8) * 16) as u8, 0, 0, 255]);
    let told = folder.run(&["record", "scene.ron", "-o", "a.gif", "--fps", "2"]).stderr;
    assert!(String::from_utf8(told).unwrap().contains("and back"));
    assert_eq!(folder.stdout(&["check", "scene.ron", "--strict"]), "scene.ron: no faults found\n");
    let told = String::from_utf8(folder.run(&["convert", "scene.ron", "-o", "a.tscn"]).stderr).unwrap();
    assert!(told.contains("line scroll is left out") && !told.contains("turned"), "{told}");
}

#[test]
fn a_shot_is_recorded_as_render_draws_each_moment_of_it() {
    let shot = "[(time: 1, at: (40, 0), ease: QuadIn), (time: 1, dolly: 2), (time: 2, at: (40, 8), zoom: 3)]";
    let layers = r#"(image: "a.png", ratio: 0.5, repeat: XY, autoscroll: (3, 0))"#;
    let folder =
        Folder::with_scene(&world("", layers).replacen('(', &format!("(camera: (start: (8, 0), shot: {shot}), "), 1));
    folder.paint("a.png", 16, 16, |x, y| [x as u8 * 16, y as u8 * 16, 0, 255]);
    folder.stdout(&["record", "scene.ron", "--shot", "--fps", "2", "--size", "64x32", "-o", "frames/"]);
    let mut frames: Vec<_> =
        std::fs::read_dir(folder.path("frames")).unwrap().map(|file| file.unwrap().path()).collect();
    frames.sort();
    let views = [("8,0", "1", "1"), ("16,0", "1", "1"), ("40,0", "1", "2"), ("40,4", "2", "2"), ("40,8", "3", "2")];
    assert_eq!(frames.len(), views.len());
    for (number, (frame, (camera, zoom, dolly))) in frames.iter().zip(views).enumerate() {
        let time = (number as f64 / 2.0).to_string();
        let expected = folder.render(&["--time", &time, "--camera", camera, "--zoom", zoom, "--dolly", dolly]);
        assert!(folder.render(&["--time", &time, "--shot"]) == expected, "render at {time}");
        assert!(image::open(frame).unwrap().into_rgba8() == expected, "record at {time}");
    }
}

#[test]
fn bad_values_name_their_cause() {
    for (text, cause) in [
        (world("haze: (amount: 2),", ""), "between 0 and 1"),
        (world("", "(haze_amount: -1)"), "between 0 and 1"),
        (world("grade: (brightness: -1),", ""), "between 0 and 100"),
        (world("grade: (saturate: 1),", ""), "saturation"),
        ("(children: [(haze: (amount: 1))])".to_owned(), "does nothing without `layers`"),
        ("(camera: (shot: [(time: 2), (time: 1)]))".to_owned(), "order of their times"),
        ("(camera: (shot: [(time: 2, zoom: 0)]))".to_owned(), "above 0"),
        (world("", "(ratio_top: 0.1)"), "needs an `image`"),
        ("()".to_owned(), "has no shot"),
    ] {
        let output = Folder::with_scene(&text).run(&["dump", "scene.ron", "--shot"]);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{text}: {output:?}"
        );
    }
}
