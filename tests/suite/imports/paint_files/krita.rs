//! Krita's own files. Where a rule is in doubt, the expected colours are those of Krita 5.1.

use moxcms::ColorProfile;

use super::{BLUE, CLEAR, GREEN, GREY, RED, WHITE, assert_row, assert_row_within};
use crate::{
    imports::{
        order, picture, told,
        writers::{Kra, packed_tile, tiles},
    },
    support::Folder,
};

fn folder_with(kra: &Kra, width: u32, layers: &[String]) -> Folder {
    let folder = Folder::new();
    folder.write("a.kra", kra.finish(width, layers));
    folder
}

fn shown(kra: &Kra, width: u32, layers: &[String]) -> image::RgbaImage {
    picture(&folder_with(kra, width, layers), &["a.kra"])
}

fn group(attributes: &str, layers: &[String], masks: &str) -> String {
    let from_the_front: String = layers.iter().rev().cloned().collect();
    format!(
        r#"<layer nodetype="grouplayer" name="group" {attributes}><layers>{from_the_front}</layers>{masks}</layer>"#
    )
}

#[test]
fn layers_keep_their_order_offsets_opacity_and_default_pixels() {
    let mut kra = Kra::default();
    let layers = [
        kra.layer("paper", "", &[]),
        kra.layer("hill", r#"x="1""#, &[RED, CLEAR, GREEN]),
        kra.layer("mist", r#"x="3" opacity="128""#, &[BLUE]),
        kra.layer("sketch", r#"visible="0""#, &[BLUE; 5]),
        kra.layer("above", r#"y="-1""#, &[BLUE; 5]),
    ];
    kra.add("paper.defaultpixel", WHITE);
    let folder = folder_with(&kra, 5, &layers);
    assert_eq!(order(&folder, &["a.kra"]), ["paper", "hill", "mist", "sketch", "above"]);
    assert_row(&picture(&folder, &["a.kra"]), &[WHITE, RED, WHITE, [0, 127, 128, 255], WHITE]);
    folder.write("scene.ron", r#"(design_size: (5, 1), children: [(image: "a.kra#mist")])"#);
    assert_eq!(folder.render(&[])[(3, 0)].0, BLUE);
}

#[test]
fn packed_tiles_are_unpacked_and_paint_beyond_the_canvas_scrolls_in() {
    let mut kra = Kra::default();
    let layer = kra.layer("wide", r#"x="-62""#, &[]);
    kra.add("wide", tiles(4, &[(0, packed_tile(&[0, 0, 255, 255])), (64, packed_tile(&[255, 0, 0, 255]))]));
    let folder = folder_with(&kra, 3, &[layer]);
    assert_row(&picture(&folder, &["a.kra"]), &[RED, RED, BLUE]);
    assert_row(&picture(&folder, &["a.kra", "--camera", "64,0"]), &[BLUE, BLUE, RED]);
}

#[test]
fn each_color_model_and_depth_is_read() {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let floats = [1.0_f32, 0.5, 0.0, 1.0].map(f32::to_le_bytes).concat();
    let orange = [255, 128, 0, 255];
    for (model, stored, expected) in [
        ("RGBA", vec![0, 128, 255, 255], orange),
        ("RGBA16", words(&[0, 0x8080, 0xffff, 0xffff]), orange),
        ("RGBAF16", words(&[0x3c00, 0x3800, 0, 0x3c00]), orange),
        ("RGBAF32", floats, orange),
        ("GRAYA", vec![128, 255], GREY),
        ("GRAYAU16", words(&[0x8080, 0xffff]), GREY),
        ("CMYK", vec![0, 127, 255, 0, 255], orange),
        ("CMYKAU16", words(&[0, 0, 0, 0x7f7f, 0xffff]), GREY),
        ("LABA", words(&[35_117, 0x8080, 0x8080, 0xffff]), GREY),
    ] {
        let mut kra = Kra { model, ..Kra::default() };
        let layer = kra.layer("a", "", &[]);
        kra.add("a", tiles(stored.len(), &[(0, packed_tile(&stored))]));
        assert_row(&shown(&kra, 1, &[layer]), &[expected]);
    }
}

#[test]
fn colors_are_converted_from_the_profile_and_linear_light_is_blended_as_such() {
    let mut kra = Kra { profile: ColorProfile::new_display_p3().encode().unwrap(), ..Kra::default() };
    let layer = kra.layer("a", "", &[[200, 60, 40, 255]]);
    assert_row(&shown(&kra, 1, &[layer]), &[[217, 42, 23, 255]]);

    let mut linear = ColorProfile::new_srgb();
    linear.cicp = None;
    for curve in [&mut linear.red_trc, &mut linear.green_trc, &mut linear.blue_trc] {
        *curve = Some(moxcms::curve_from_gamma(1.0));
    }
    let mut kra = Kra { profile: linear.encode().unwrap(), ..Kra::default() };
    let layers = [kra.layer("night", "", &[[0, 0, 0, 255], GREY]), kra.layer("mist", r#"opacity="128""#, &[WHITE])];
    assert_row(&shown(&kra, 2, &layers), &[[188, 188, 188, 255]; 2]);
}

#[test]
fn masks_inherited_alpha_and_pass_through_are_drawn() {
    let mut kra = Kra::default();
    let paper = kra.layer("paper", "", &[WHITE; 4]);
    let left = kra.layer("left", "", &[RED]);
    let right = kra.layer("right", r#"x="2""#, &[GREEN]);
    let inheriting = kra.layer("inheriting", r#"channelflags="1110""#, &[BLUE; 4]);
    let inherited = group("", &[left.clone(), right.clone(), inheriting], "");
    assert_row(&shown(&kra, 4, &[paper.clone(), inherited]), &[BLUE, WHITE, BLUE, WHITE]);

    let mask = kra.mask("mask", r#"x="1""#, &[0, 128, 255], 255);
    let masked = group("", &[kra.layer("wash", "", &[BLUE; 4])], &mask);
    assert_row(&shown(&kra, 4, &[paper.clone(), masked]), &[BLUE, WHITE, [127, 127, 255, 255], BLUE]);

    let shade = kra.layer("shade", r#"compositeop="multiply""#, &[GREY; 2]);
    let isolated = group("", std::slice::from_ref(&shade), "");
    assert_row(&shown(&kra, 2, &[left.clone(), isolated]), &[GREY, GREY]);
    let passing = group(r#"passthrough="1""#, &[shade], "");
    assert_row(&shown(&kra, 1, &[left.clone(), passing]), &[[128, 0, 0, 255]]);

    // Each layer gets the group's opacity, so the one behind shows through.
    let faded = group(r#"passthrough="1" opacity="128""#, &[left, kra.layer("blue", "", &[BLUE])], "");
    assert_row_within(2, &shown(&kra, 1, &[paper, faded]), &[[127, 63, 191, 255]]);
}

#[test]
fn fills_shapes_clones_and_the_background_color_are_drawn() {
    let mut kra = Kra { settings: r#"<ProjectionBackgroundColor ColorData="/////w=="/>"#, ..Kra::default() };
    let color = r#"<![CDATA[<!DOCTYPE color><color><RGB r="0" g="0" b="1"/></color>]]>"#;
    kra.add("fill.filterconfig", format!(r#"<params><param name="color">{color}</param></params>"#));
    kra.mask("fill", "", &[255], 0);
    let rectangle = r#"<rect x="0.5" width="0.5" height="0.5" fill="lime"/>"#;
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="2.5pt" height="0.5pt" viewBox="0 0 2.5 0.5">{rectangle}</svg>"#
    );
    kra.add("shapes.shapelayer/content.svg", svg);
    let layers = [
        r#"<layer nodetype="generatorlayer" generatorname="color" name="fill" filename="fill"/>"#.to_owned(),
        r#"<layer nodetype="shapelayer" name="shapes" filename="shapes"/>"#.to_owned(),
        kra.layer("dot", r#"x="2" uuid="{1}""#, &[RED]),
        r#"<layer nodetype="clonelayer" name="clone" clonefromuuid="{1}" x="1"/>"#.to_owned(),
    ];
    assert_row(&shown(&kra, 5, &layers), &[BLUE, GREEN, RED, RED, WHITE]);
}

#[test]
fn an_old_fill_and_a_blur_are_drawn() {
    let mut kra = Kra::default();
    kra.add("fill.filterconfig", r#"<params><param name="color">#0000ff</param></params>"#);
    kra.mask("fill", "", &[], 255);
    let fill = r#"<layer nodetype="generatorlayer" generatorname="color" name="fill" filename="fill"/>"#.to_owned();
    let radii = r#"<param name="horizRadius">2.34</param><param name="vertRadius">2.34</param>"#;
    kra.add("blur.filterconfig", format!("<params>{radii}</params>"));
    let blur = kra.mask("blur", r#"filtername="gaussian blur""#, &[], 255).replace("transparencymask", "filtermask");
    let hill = kra.layer("hill", "", &[RED; 4]).replace("/>", &format!(">{blur}</layer>"));
    // The deviation is 1 px. The canvas's edges stay sharp.
    let row = [255, 254, 240, 178, 77, 15, 1, 0].map(|red| [red, 0, 255 - red, 255]);
    assert_row_within(2, &shown(&kra, 8, &[fill, hill]), &row);
}

#[test]
fn an_animation_plays_from_the_frame_that_was_current() {
    let settings = r#"<animation><framerate value="10"/><range from="0" to="3"/><currentTime value="2"/></animation>"#;
    let mut kra = Kra { settings, ..Kra::default() };
    kra.layer("bird.f1", "", &[BLUE]);
    let layer = kra.layer("bird", r#"keyframes="bird.xml""#, &[RED]);
    let keyframes =
        r#"<keyframe time="0" frame="bird"/><keyframe time="2" frame="bird.f1"><offset x="1" y="0"/></keyframe>"#;
    kra.add("bird.xml", format!(r#"<keyframes><channel name="content">{keyframes}</channel></keyframes>"#));
    let folder = folder_with(&kra, 2, &[layer]);
    for (time, row) in [("0", [CLEAR, BLUE]), ("0.15", [CLEAR, BLUE]), ("0.25", [RED, CLEAR])] {
        assert_row(&picture(&folder, &["a.kra", "--time", time]), &row);
    }
}

#[test]
fn what_cannot_be_drawn_is_named_if_it_would_show_and_the_rest_is_drawn() {
    let mut kra = Kra::default();
    let blurred = group("", &[kra.layer("hill", "", &[RED])], r#"<masks><mask nodetype="filtermask"/></masks>"#);
    let layers = [
        blurred,
        r#"<layer nodetype="adjustmentlayer" name="levels"/>"#.to_owned(),
        r#"<layer nodetype="filelayer" name="hidden" visible="0"/>"#.to_owned(),
        kra.layer("video", r#"colorspacename="YCBCRA8""#, &[BLUE]),
        kra.layer("odd", r#"x="1" compositeop="parallel""#, &[GREEN]),
    ];
    let folder = folder_with(&kra, 2, &layers);
    assert_row(&picture(&folder, &["a.kra"]), &[RED, GREEN]);
    let told = told(&folder, "a.kra");
    for part in ["`group` has a filter mask", "`levels` has a filter", "`video` has a colour model", "mode parallel"] {
        assert!(told.contains(part), "{told}");
    }
    assert!(!told.contains("from another file"), "{told}");
}

#[test]
fn a_file_without_its_list_of_layers_or_past_the_limits_is_refused() {
    let folder = Folder::new();
    folder.write("a.kra", crate::imports::writers::zipped(&[("mimetype", b"application/x-krita".into())]));
    assert!(told(&folder, "a.kra").contains("it lacks maindoc.xml"));

    let mut kra = Kra { height: 16_000, ..Kra::default() };
    let layers: Vec<_> = (0..40).map(|_| kra.layer("a", "", &[RED])).collect();
    assert!(told(&folder_with(&kra, 16_000, &layers), "a.kra").contains("past the limit"));
}
