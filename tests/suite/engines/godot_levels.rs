//! Whole Godot scenes: as Godot itself draws them, and what is told of them.

use std::fs;

use serde_json::Value;

use super::{assert_follows, corners, differing, paint_sheet, render, told};
use crate::support::{Folder, repository};

const HEAD: &str = "[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"res://a.png\" id=\"a\"]\n";
const ROOT: &str = "[node name=\"Level\" type=\"Node2D\"]\n";
const RED: [u8; 4] = [255, 0, 0, 255];

/// A project of 64×48 with these further `settings` of its window, an image `a.png` of that size, and `a.tscn`.
fn project(settings: &str, resources: &str, nodes: &str) -> Folder {
    let folder = Folder::new();
    let size = "window/size/viewport_width=64\nwindow/size/viewport_height=48";
    folder.write("project.godot", format!("[display]\n{size}\n{settings}\n"));
    folder.write("a.tscn", format!("{HEAD}{resources}{ROOT}{nodes}"));
    paint_sheet(&folder, "a.png", 64, 48);
    folder
}

fn node(path: &str, class: &str, properties: &str) -> String {
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    format!("[node name=\"{name}\" type=\"{class}\" parent=\"{parent}\"]\n{}\n", properties.replace("; ", "\n"))
}

fn sprite(path: &str, properties: &str) -> String {
    node(path, "Sprite2D", &format!("texture = ExtResource(\"a\"); centered = false; {properties}"))
}

fn findings(folder: &Folder) -> Vec<Value> {
    let report: Value = serde_json::from_str(&folder.stdout(&["check", "a.tscn", "--json"])).unwrap();
    report["findings"].as_array().unwrap().clone()
}

/// `scripts/record-godot` makes the pictures, whose names say what they show.
#[test]
fn our_scenes_look_as_godot_drew_them_before_and_after_they_are_converted() {
    let folder = Folder::new();
    let mut compared = 0;
    for version in ["3", "4"] {
        let project = repository("tests/godot").join(version);
        for picture in fs::read_dir(project.join("pictures")).unwrap().map(|entry| entry.unwrap().path()) {
            let name = picture.file_stem().unwrap().to_str().unwrap();
            let [scene, size, camera, time] = name.split('@').collect::<Vec<_>>()[..] else { panic!("{name}") };
            let scene = project.join(scene).with_extension("tscn");
            let scene = scene.to_str().unwrap();
            let mut args = vec!["--size", size, "--time", time];
            if camera != "start" {
                args.extend(["--camera", camera]);
            }
            let ours = render(&folder, scene, &args);
            // Along slanted and smooth edges, the two rasterise a little otherwise.
            let outliers = differing(&ours, &image::open(&picture).unwrap().into_rgba8(), 8);
            assert!(outliers <= 100, "Godot {version}, {name}: {outliers} pixels differ");
            if time != "0" {
                folder.stdout(&["convert", scene, "-o", "scene.ron", "--force"]);
                assert!(folder.render(&args) == ours, "{name}");
            }
            compared += 1;
        }
    }
    assert_eq!(compared, 36);
}

#[test]
fn the_projects_stretch_decides_what_another_window_shows() {
    // What is set, and then the effective design size in a wide and in a tall window.
    let cases = [
        ("", [200, 96], [128, 200]),
        ("size/resizable=false", [64, 48], [64, 48]),
        ("stretch/mode=\"viewport\"", [64, 48], [64, 48]),
        ("stretch/mode=\"canvas_items\"; stretch/aspect=\"expand\"", [100, 48], [64, 100]),
        ("stretch/mode=\"canvas_items\"; stretch/aspect=\"keep_height\"", [100, 48], [64, 48]),
        ("stretch/mode=\"canvas_items\"; stretch/aspect=\"keep_width\"", [64, 48], [64, 100]),
        ("stretch/mode=\"viewport\"; stretch/scale=2.0", [32, 24], [32, 24]),
    ];
    for (settings, wide, tall) in cases {
        let lines: Vec<_> = settings.split_terminator("; ").map(|line| format!("window/{line}")).collect();
        let mut scene = multiplane::open(project(&lines.join("\n"), "", &sprite("A", "")).path("a.tscn")).unwrap();
        for (window, design) in [((200, 96), wide), ((128, 200), tall)] {
            scene.set_window(window);
            assert_eq!(scene.viewport().design.as_uvec2().to_array(), design, "{settings} in {window:?}");
        }
    }
}

#[test]
fn check_tries_only_the_shapes_that_the_game_can_have() {
    let nodes = node("Sky", "Parallax2D", "scroll_scale = Vector2(0, 0)") + &sprite("Sky/Pic", "");
    assert_eq!(findings(&project("window/stretch/mode=\"viewport\"", "", &nodes)), [] as [Value; 0]);
    assert_eq!(findings(&project("", "", &nodes))[0]["kind"], "gap");
}

#[test]
fn too_few_copies_are_found_and_godots_remedy_mends_them() {
    let layer = |times: &str| {
        let properties =
            format!("scroll_scale = Vector2(0.5, 0); repeat_size = Vector2(16, 0); repeat_times = {times}");
        let nodes = node("Hills", "Parallax2D", &properties)
            + &node("Hills/Fill", "ColorRect", "offset_right = 16; offset_bottom = 48; color = Color(1, 0, 0, 1)");
        project("window/stretch/mode=\"viewport\"", "", &nodes)
    };
    let folder = layer("5");
    let [finding] = &findings(&folder)[..] else { panic!() };
    assert_eq!((&finding["kind"], &finding["line"]), (&"gap".into(), &4.into()));
    assert_eq!(finding["hint"], "set its `repeat_times` to 7");
    let picture = render(&folder, "a.tscn", &["--camera", &format!("{},0", finding["camera"][0])]);
    assert!(picture[(0, 9)].0 == RED && picture[(63, 9)].0 != RED);
    assert_eq!(findings(&layer("6")).len(), 1);
    assert_eq!(findings(&layer("7")).len(), 0);
}

#[test]
fn a_finding_names_the_nodes_path_its_image_and_its_line() {
    let layer = |name: &str, pic: &str| {
        node(
            &format!("Back/{name}"),
            "ParallaxLayer",
            "motion_scale = Vector2(1, 0); motion_mirroring = Vector2(64, 0)",
        ) + &sprite(&format!("Back/{name}/Pic"), pic)
    };
    let nodes =
        node("Back", "ParallaxBackground", "") + &layer("Sky", "") + &layer("Hill", "position = Vector2(0, 24)");
    let folder = project("window/stretch/mode=\"viewport\"", "", &nodes);
    folder.paint("a.png", 64, 48, |x, _| [4 * x as u8, 0, 0, 255]);
    let text = fs::read_to_string(folder.path("a.tscn")).unwrap();
    let found = findings(&folder);
    assert_eq!(found.len(), 2);
    for (finding, name) in found.iter().zip(["Sky", "Hill"]) {
        let message = finding["message"].as_str().unwrap();
        assert!(message.starts_with(&format!("`Back/{name}/Pic` (`a.png`) has a seam")), "{message}");
        assert_eq!(finding["path"], format!("Level/Back/{name}/Pic"));
        let line = text.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(line.ends_with(&format!("parent=\"Back/{name}\"]")), "{line}");
    }
    let told = told(&folder, &["check", "a.tscn"]);
    assert!(!told.contains("mirror: true") && !told.contains("allow:"), "{told}");
}

#[test]
fn groups_keep_their_tree_and_a_layer_under_the_camera_shows() {
    let nodes = node("Cam", "Camera2D", "position = Vector2(32, 24)")
        + &node("Cam/Far", "Node2D", "")
        + &node("Cam/Far/Sky", "Parallax2D", "scroll_scale = Vector2(0.2, 0)")
        + &sprite("Cam/Far/Sky/Pic", "");
    let folder = project("", "", &nodes);
    assert!(folder.stdout(&["dump", "a.tscn", "--json"]).contains("Level/Cam/Far/Sky/Pic"));
    assert!(findings(&folder).iter().all(|finding| finding["kind"] != "unseen"));
}

#[test]
fn a_layers_limits_stop_that_layer_alone() {
    let limited = "scroll_scale = Vector2(0.5, 1); limit_begin = Vector2(-20, -1e+07); limit_end = Vector2(600, 1e+07)";
    let nodes = node("Sky", "Parallax2D", limited) + &sprite("Sky/A", "") + &sprite("B", "");
    let folder = project("", "", &nodes);
    assert_follows(&folder, ("a.tscn", "A"), 48.0, |corner, view| {
        -corner.with_x(corner.x.clamp(-20.0, 600.0 - view.x) * 0.5)
    });
    assert_eq!(multiplane::open(folder.path("a.tscn")).unwrap().camera_range(), multiplane::Rect::EVERYTHING);
}

#[test]
fn a_background_may_ignore_the_zoom_and_a_canvas_follows_at_its_scale() {
    let nodes = node("Back", "ParallaxBackground", "scroll_ignore_camera_zoom = true")
        + &node("Back/Sky", "ParallaxLayer", "")
        + &sprite("Back/Sky/A", "");
    let folder = project("", "", &nodes);
    assert!(render(&folder, "a.tscn", &["--zoom", "2"]) == render(&folder, "a.tscn", &[]));

    let nodes = node("Far", "CanvasLayer", "follow_viewport_enabled = true; follow_viewport_scale = 0.5");
    let folder = project("", "", &(nodes + &sprite("Far/A", "")));
    assert_follows(&folder, ("a.tscn", "A"), 48.0, |corner, view| (view / 2.0 - corner) * 0.5);
}

#[test]
fn what_cannot_be_drawn_is_told_in_one_warning_and_only_if_it_would_show() {
    let quiet = [
        node("Ray", "RayCast2D", ""),
        node("Box", "VBoxContainer", ""),
        node("Rig", "AnimationTree", ""),
        node("Blank", "Label", ""),
        node("Off", "PointLight2D", "enabled = false"),
        node("Burst", "GPUParticles2D", "emitting = false"),
        node("Menu", "CanvasLayer", "visible = false"),
        node("Menu/Quit", "Button", ""),
        node("Back", "ParallaxBackground", "scroll_limit_begin = Vector2(0, 0); scroll_limit_end = Vector2(0, 0)"),
    ];
    assert_eq!(told(&project("", "", &quiet.concat()), &["dump", "a.tscn"]), "");

    let lights: String = (1..=5).map(|number| node(&format!("L{number}"), "PointLight2D", "")).collect();
    let nodes = quiet.concat() + &lights + &node("Score", "Label", "text = \"a\n[b]\"");
    assert_eq!(
        told(&project("", "", &nodes), &["dump", "a.tscn"]).trim(),
        "warning: in `a.tscn`, these are left out: PointLight2D (`L1`, `L2`, `L3` and 2 more), interface (`Score`)"
    );
}

#[test]
fn a_script_that_is_not_run_gets_a_note() {
    let script = "[ext_resource type=\"Script\" path=\"res://drift.gd\" id=\"s\"]\n";
    let nodes = node("Sky", "Parallax2D", "script = ExtResource(\"s\")")
        + &sprite("Sky/Pic", "")
        + &node("Music", "Node2D", "script = ExtResource(\"s\")");
    assert_eq!(
        told(&project("", script, &nodes), &["dump", "a.tscn"]).trim(),
        "note: scripts and animation players are not run, so these stand still: `Sky`"
    );
}

#[test]
fn a_node_whose_shader_is_not_run_hides_nothing() {
    let shaded = |code: &str, front: &str| {
        let resources = format!(
            "[ext_resource type=\"Texture2D\" path=\"res://b.png\" id=\"b\"]\n\
             [sub_resource type=\"Shader\" id=\"s\"]\ncode = \"void fragment() {{ {code} }}\"\n\
             [sub_resource type=\"ShaderMaterial\" id=\"m\"]\nshader = SubResource(\"s\")\n"
        );
        let back = node("Back", "ColorRect", "offset_right = 64; offset_bottom = 48; color = Color(1, 0, 0, 1)");
        let folder = project("", &resources, &format!("{back}{front}material = SubResource(\"m\")\n"));
        folder.paint("b.png", 64, 48, |x, y| if (x, y) == (5, 5) { [255; 4] } else { [0, 0, 0, 255] });
        assert!(told(&folder, &["dump", "a.tscn"]).contains("shader or material (`Front`)"));
        render(&folder, "a.tscn", &[])
    };
    let veil = node("Front", "ColorRect", "offset_right = 64; offset_bottom = 48");
    assert_eq!(shaded("COLOR.rgb = UV.xyy;", &veil)[(9, 9)].0, RED);
    assert_eq!(shaded("COLOR.a = UV.y;", &sprite("Front", ""))[(9, 9)].0, RED);
    assert_eq!(shaded("COLOR = texture(TEXTURE, UV + TIME);", &sprite("Front", ""))[(9, 9)].0, [45, 63, 81, 255]);
    let stars = shaded("if (COLOR.r < 0.1) { discard; }", &sprite("Front", "texture = ExtResource(\"b\")"));
    assert_eq!([stars[(9, 9)].0, stars[(5, 5)].0], [RED, [255; 4]]);
}

#[test]
fn a_file_that_has_moved_is_found_by_its_uid_and_a_missing_one_costs_only_its_node() {
    let resources = "[ext_resource type=\"Texture2D\" uid=\"uid://b1\" path=\"res://old/b.png\" id=\"b\"]\n\
        [ext_resource type=\"PackedScene\" uid=\"uid://p1\" path=\"res://old/p.tscn\" id=\"p\"]\n\
        [ext_resource type=\"Texture2D\" path=\"res://gone.png\" id=\"g\"]\n\
        [sub_resource type=\"CompressedTexture2D\" id=\"c\"]\nload_path = \"res://.godot/imported/b.png-1f.ctex\"\n";
    let nodes = sprite("B", "texture = ExtResource(\"b\")")
        + &sprite("C", "texture = SubResource(\"c\")")
        + &sprite("Gone", "texture = ExtResource(\"g\")")
        + "[node name=\"P\" parent=\".\" instance=ExtResource(\"p\")]\n";
    let folder = project("", resources, &nodes);
    paint_sheet(&folder, "new/b.png", 7, 5);
    folder.write("new/b.png.import", "[remap]\nuid=\"uid://b1\"\npath=\"res://.godot/imported/b.png-1f.ctex\"\n");
    folder.write("new/p.tscn", format!("{}{ROOT}{}", HEAD.replacen(']', " uid=\"uid://p1\"]", 1), sprite("Inner", "")));
    for (name, width) in [("B", 7.0), ("C", 7.0), ("Inner", 64.0)] {
        assert_eq!(corners(&folder, "a.tscn", name, (Default::default(), (64.0, 48.0).into()))[1].x, width, "{name}");
    }
    let told = told(&folder, &["dump", "a.tscn"]);
    assert!(told.contains("gone.png") && !told.contains("old/"), "{told}");
}

#[test]
fn resources_that_name_each_other_and_absurd_numbers_do_no_harm() {
    let resources = "[ext_resource type=\"Texture2D\" path=\"res://t.tres\" id=\"t\"]\n";
    let nodes = sprite("Loop", "texture = ExtResource(\"t\")")
        + &sprite("Vast", "texture_repeat = 2; region_enabled = true; region_rect = Rect2(-1e+20, 0, 1e+21, 1e+09)")
        + &node("Flat", "Parallax2D", "scale = Vector2(0, 1); repeat_size = Vector2(9, 9); repeat_times = 1e+12")
        + &sprite("Flat/Pic", "hframes = 1e+09; frame = -4")
        + &node("Line", "Polygon2D", "polygon = PackedVector2Array(0, 0, 5, 0, 9, 0)")
        + &node("Eye", "Camera2D", "zoom = Vector2(0, -2); limit_left = 900; limit_right = -900");
    let folder = project("", resources, &nodes);
    folder.write(
        "t.tres",
        format!("[gd_resource type=\"AtlasTexture\"]\n{resources}[resource]\natlas = ExtResource(\"t\")\n"),
    );
    assert!(told(&folder, &["dump", "a.tscn"]).contains("AtlasTexture (`Loop`)"));
    folder.stdout(&["dump", "a.tscn"]);
}
