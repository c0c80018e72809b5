//! Opening Godot's scenes.

use multiplane::glam::DVec2;

use super::{assert_follows, paint_sheet, render, told};
use crate::support::Folder;

fn project(nodes: &str) -> Folder {
    let folder = Folder::new();
    folder.write("project.godot", "; settings\n[display]\nwindow/size/viewport_width=64\nwindow/size/viewport_height=48\n[input]\na={\n\"events\": [Object(K,\"b\":null)]\n}\n");
    let head = "[gd_scene format=3 uid=\"uid://a\"]\n[ext_resource type=\"Texture2D\" path=\"res://art/a.png\" id=\"1_a\"]\n\
                [ext_resource type=\"PackedScene\" path=\"res://part.tscn\" id=\"2\"]\n";
    folder.write("levels/a.tscn", format!("{head}{nodes}"));
    folder.write(
        "part.tscn",
        "[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"art/a.png\" id=\"1\"]\n[node name=\"Part\" type=\"Node2D\"]\n\
         [node name=\"Inner\" type=\"Sprite2D\" parent=\".\"]\ntexture = ExtResource(\"1\")\nposition = Vector2(1, 1)\n",
    );
    paint_sheet(&folder, "art/a.png", 16, 12);
    folder
}

#[test]
fn both_kinds_of_parallax_follow_their_formulas() {
    let folder = project(
        r#"[node name="Root" type="Node2D"]
[node name="New" type="Parallax2D" parent="." unique_id=7]
scroll_scale = Vector2(0.25, 0.5)
scroll_offset = Vector2(7, -3)
limit_end = Vector2(1e+07, 1e+07)
[node name="A" type="Sprite2D" parent="New"]
position = Vector2(20, 10)
scale = Vector2(2, 0.5)
texture = ExtResource("1_a")
[node name="Old" type="ParallaxBackground" parent="."]
scroll_base_offset = Vector2(10, 20)
scroll_base_scale = Vector2(0.5, 2)
[node name="Layer" type="ParallaxLayer" parent="Old"]
position = Vector2(1, 2)
motion_scale = Vector2(0.4, 0.1)
motion_offset = Vector2(30, 40)
[node name="B" type="ColorRect" parent="Old/Layer"]
offset_left = -5.0
offset_right = 5.0
offset_bottom = 9.0
[node name="Tree" parent="." instance=ExtResource("2")]
position = Vector2(100, 50)
[node name="Inner" parent="Tree" index="0"]
centered = false
[node name="Hud" type="CanvasLayer" parent="."]
[node name="C" type="ColorRect" parent="Hud"]
anchor_left = 0.5
anchor_right = 1.0
anchor_bottom = 1.0
"#,
    );
    let follows = |name, expected: &dyn Fn(DVec2) -> DVec2| {
        assert_follows(&folder, ("levels/a.tscn", name), 48.0, |corner, _| expected(corner))
    };
    follows("A", &|corner| DVec2::new(7.0, -3.0) - corner * DVec2::new(0.25, 0.5) + DVec2::new(4.0, 7.0));
    follows("B", &|corner| {
        (DVec2::new(10.0, 20.0) - corner * DVec2::new(0.5, 2.0)) * DVec2::new(0.4, 0.1) + DVec2::new(26.0, 42.0)
    });
    follows("Inner", &|corner| DVec2::new(101.0, 51.0) - corner);
    assert_follows(&folder, ("levels/a.tscn", "C"), 48.0, |_, view| DVec2::new(view.x / 2.0, 0.0));
    let order = folder.stdout(&["dump", "levels/a.tscn", "--find", "//B"]);
    assert!(order.contains("order 0"), "{order}");
}

#[test]
fn sprites_look_like_the_same_nodes_written_by_hand() {
    let nodes = r#"[sub_resource type="Gradient" id="g"]
colors = PackedColorArray(1, 0, 0, 1, 0, 0, 1, 1)
[sub_resource type="GradientTexture2D" id="t"]
gradient = SubResource("g")
fill_to = Vector2(0, 1)
[node name="Root" type="Node2D"]
[node name="Sky" type="Sprite2D" parent="."]
texture = SubResource("t")
centered = false
[node name="Row" type="Parallax2D" parent="."]
repeat_size = Vector2(20, 0)
repeat_times = 7
autoscroll = Vector2(-4, 9)
modulate = Color(1, 0, 1, 0.5)
[node name="A" type="Sprite2D" parent="Row"]
position = Vector2(10, 10)
texture = ExtResource("1_a")
offset = Vector2(2, 0)
flip_h = true
region_enabled = true
region_rect = Rect2(2, 4, 8, 6)
[node name="B" type="Sprite2D" parent="."]
position = Vector2(30, 30)
rotation = 1.5708
texture = ExtResource("1_a")
hframes = 2
frame = 1
"#;
    let folder = project(nodes);
    folder.write(
        "scene.ron",
        r##"(design_size: (64, 48), children: [
            (gradient: (top: "#ff0000", bottom: "#0000ff"), size: (64, 64), position: (0, -16)),
            (layers: [(size: (20, 0), repeat: X, offset: (-4, 0), color: "#ff00ff", opacity: 0.5, children: [
                (image: "art/a.png", region: (2, 4, 8, 6), anchor: (0.5, 0.5), position: (12, 38), scale: (-1, 1)),
            ])]),
            (image: "art/a.png", region: (8, 0, 8, 12), anchor: (0.5, 0.5), position: (30, 18), rotation: 90),
        ])"##,
    );
    let picture = render(&folder, "levels/a.tscn", &["--time", "1"]);
    assert!(picture == folder.render(&[]));
    let old = std::fs::read_to_string(folder.path("levels/a.tscn"))
        .unwrap()
        .replace("format=3", "format=2")
        .replace("Sprite2D", "Sprite");
    folder
        .write("levels/b.tscn", old.replace("id=\"1_a\"", "id=1").replace("(\"1_a\")", "( 1 )").replace('\n', "\r\n"));
    assert!(picture == render(&folder, "levels/b.tscn", &["--time", "1"]));
}

#[test]
fn faults_name_their_cause() {
    assert!(
        told(&project("[node name=\"R\"]\na = Vector2(1,\n"), &["dump", "levels/a.tscn"])
            .contains("a value is missing on line 6")
    );

    let folder = project("");
    let instancing = |inner: usize| {
        let nodes: String = (0..10)
            .map(|number| format!("[node name=\"n{number}\" parent=\".\" instance=ExtResource(\"1\")]\n"))
            .collect();
        format!(
            "[gd_scene format=3]\n[ext_resource path=\"res://{inner}.tscn\" id=\"1\"]\n[node name=\"R\" type=\"Node2D\"]\n{nodes}"
        )
    };
    (0..12).for_each(|level| folder.write(&format!("{level}.tscn"), instancing(level + 1)));
    folder.write("12.tscn", instancing(0));
    assert!(told(&folder, &["dump", "0.tscn"]).contains("it instances itself"));
    folder.write("12.tscn", "[gd_scene format=3]\n[node name=\"R\" type=\"Node2D\"]\n");
    assert!(told(&folder, &["dump", "0.tscn"]).contains("limit of 4 million nodes"));
}

#[test]
fn a_repeated_texture_fills_its_region_or_a_warning_says_that_it_does_not() {
    let folder = Folder::new();
    super::paint_sheet(&folder, "a.png", 4, 4);
    for (region, is_whole) in [("1000, 4", true), ("1000, 1000", true), ("100000, 4", false)] {
        let scene = format!(
            "[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"a.png\" id=\"1\"]\n[node name=\"A\" type=\"Sprite2D\"]\n\
             texture = ExtResource(\"1\")\ncentered = false\ntexture_repeat = 2\nregion_enabled = true\nregion_rect = Rect2(0, 0, {region})\n"
        );
        folder.write("a.tscn", scene);
        let picture = super::render(&folder, "a.tscn", &[]);
        assert_eq!(picture[(997, 2)], picture[(1, 2)]);
        assert_eq!(super::told(&folder, &["dump", "a.tscn"]).contains("far end of a repeated texture"), !is_whole);
    }
}
