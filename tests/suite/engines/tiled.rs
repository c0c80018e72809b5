//! Opening Tiled's maps.

use std::io::Write;

use base64::Engine;
use multiplane::glam::DVec2;

use super::{assert_follows, differing, paint_sheet, rasterise, render, told};
use crate::{
    imports::writers::{AseLayer, aseprite},
    support::Folder,
};

const SHEET: &str = r#"<tileset firstgid="1" name="a" tilewidth="8" tileheight="8" margin="1" spacing="2"><image source="sheet.png" trans="050701"/></tileset>"#;

fn map(attributes: &str, body: &str) -> Folder {
    let folder = Folder::new();
    let head = format!(
        r#"<map version="1.8" orientation="orthogonal" width="6" height="5" tilewidth="8" tileheight="8" {attributes}>"#
    );
    folder.write("map.tmx", format!("<?xml version=\"1.0\"?>\n{head}{}{body}</map>", SHEET));
    paint_sheet(&folder, "sheet.png", 41, 30);
    paint_sheet(&folder, "art/tall.png", 12, 20);
    folder
}

fn layer(attributes: &str, data: &str) -> String {
    format!(r#"<layer name="tiles" width="6" height="5" {attributes}>{data}</layer>"#)
}

fn csv(cells: &[u32]) -> String {
    cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn whole(folder: &Folder, file: &str) -> image::RgbaImage {
    render(folder, file, &["--size", "48x40", "--camera", "0,0"])
}

#[test]
fn maps_match_tileds_own_rasteriser() {
    for (seed, order) in (0..).zip(["right-down", "right-up", "left-down", "left-up"]) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut cells = |numbers: &[u32]| {
            let cells: Vec<_> = (0..30)
                .map(|_| {
                    Some(numbers[random.usize(..numbers.len())])
                        .filter(|&n| n > 0)
                        .map_or(0, |n| n | random.u32(0..8) << 29)
                })
                .collect();
            format!(r#"<data encoding="csv">{}</data>"#, csv(&cells))
        };
        let body = [
            r#"<tileset firstgid="20" source="art/things.tsx"/>"#.to_owned(),
            layer("", &cells(&[0, 1, 2, 5, 12])),
            r#"<imagelayer name="i" offsetx="30" offsety="3"><image source="art/tall.png"/></imagelayer>"#.to_owned(),
            layer("", &cells(&[0, 0, 0, 23, 3])),
            layer(r#"visible="0""#, &cells(&[7])),
            r#"<objectgroup name="o"><object id="1" gid="23" x="9" y="31"/>
               <object id="2" gid="2147483671" x="4" y="25" width="12" height="20"/>
               <object id="3" gid="4" x="30" y="20" width="8" height="8" rotation="90"/></objectgroup>"#
                .to_owned(),
        ];
        let folder = map(&format!(r#"renderorder="{order}""#), &body.concat());
        let things = r#"<tileset name="b" tilewidth="12" tileheight="20" columns="0"><tileoffset x="-2" y="3"/><tile id="3"><image source="tall.png"/></tile></tileset>"#;
        folder.write("art/things.tsx", things);
        folder.write("art/thing.tx", r#"<template><tileset firstgid="5" source="things.tsx"/><object gid="8" width="12" height="20"/></template>"#);
        // Tiled's picture grows by the layers' offsets, on the right and at the bottom.
        let tiled = image::imageops::crop_imm(&rasterise(&folder, "map.tmx"), 0, 0, 48, 40).to_image();
        assert_eq!(differing(&whole(&folder, "map.tmx"), &tiled, 0), 0, "{order}");
        folder.stdout(&["convert", "map.tmx", "-o", "again.tmx"]);
        assert_eq!(
            differing(&image::imageops::crop_imm(&rasterise(&folder, "again.tmx"), 0, 0, 48, 40).to_image(), &tiled, 0),
            0,
            "{order}"
        );
        // The rasteriser reads no templates.
        let text = std::fs::read_to_string(folder.path("map.tmx")).unwrap();
        folder.write("map.tmx", text.replace(r#"gid="23""#, r#"template="art/thing.tx""#));
        assert_eq!(differing(&whole(&folder, "map.tmx"), &tiled, 0), 0, "{order}");
    }
}

#[test]
fn every_encoding_gives_the_same_map() {
    let cells: Vec<u32> = (0..30).map(|cell| (cell % 13) | (cell % 4) << 30).collect();
    let bytes: Vec<u8> = cells.iter().flat_map(|cell| cell.to_le_bytes()).collect();
    let packed = |compression: &str, bytes: &[u8]| {
        format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n  {}\n </data>",
            base64::prelude::BASE64_STANDARD.encode(bytes)
        )
    };
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&*bytes, ruzstd::encoding::CompressionLevel::Fastest);
    let folder = map("", &layer("", &format!(r#"<data encoding="csv">{}</data>"#, csv(&cells))));
    let expected = whole(&folder, "map.tmx");
    for data in [
        packed("", &bytes),
        packed("zlib", &zlib.finish().unwrap()),
        packed("gzip", &gzip.finish().unwrap()),
        packed("zstd", &zstd),
        format!("<data>{}</data>", cells.iter().map(|cell| format!(r#"<tile gid="{cell}"/>"#)).collect::<String>()),
        format!(
            r#"<data encoding="csv"><chunk x="0" y="0" width="6" height="2">{}</chunk><chunk x="0" y="2" width="6" height="3">{}</chunk></data>"#,
            csv(&cells[..12]),
            csv(&cells[12..]),
        ),
    ] {
        assert!(whole(&map("", &layer("", &data)), "map.tmx") == expected, "{data}");
    }
    let json = serde_json::json!({
        "orientation": "orthogonal", "width": 6, "height": 5, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "margin": 1, "spacing": 2, "image": "sheet.png", "transparentcolor": "#050701"}],
        "layers": [{"type": "tilelayer", "name": "tiles", "width": 6, "height": 5, "data": cells}],
    });
    folder.write("map.tmj", json.to_string());
    folder.stdout(&["convert", "map.tmx", "-o", "map.ron"]);
    assert!(whole(&folder, "map.tmj") == expected && whole(&folder, "map.ron") == expected);
}

#[test]
fn factors_offsets_and_tints_come_down_through_groups() {
    let inner = r##"<imagelayer name="sky" offsetx="5" offsety="-3" parallaxx="0.5" parallaxy="2" tintcolor="#80ffff" opacity="0.5"><image source="sheet.png"/></imagelayer>"##;
    let group = format!(
        r##"<group name="g" offsetx="10" offsety="20" parallaxx="0.4" parallaxy="0.3" tintcolor="#80ff00ff">{inner}</group>"##
    );
    let folder = map(r#"parallaxoriginx="30" parallaxoriginy="-12""#, &group);
    assert_follows(&folder, ("map.tmx", "sky"), 40.0, |corner, size| {
        DVec2::new(15.0, 17.0) + (1.0 - DVec2::new(0.2, 0.6)) * (corner + size / 2.0 - DVec2::new(30.0, -12.0)) - corner
    });
    folder.stdout(&["convert", "map.tmx", "-o", "map.ron"]);
    assert!(std::fs::read_to_string(folder.path("map.ron")).unwrap().contains(r##"color: "#8000ff", opacity: 0.251"##));
}

#[test]
fn an_infinite_map_opens_on_its_tiles() {
    let chunk = r#"<data encoding="csv"><chunk x="-4000" y="9000" width="2" height="1">2,3</chunk></data>"#;
    assert!(
        render(&map(r#"infinite="1""#, &layer("", chunk)), "map.tmx", &[])
            .pixels()
            .filter(|pixel| pixel[3] > 0)
            .count()
            == 128
    );
}

#[test]
fn what_is_skipped_is_named_once_and_faults_name_their_cause() {
    let shapes = r#"<objectgroup name="walls"><object x="1" y="1"><point/></object><object x="2" y="2" width="3" height="3"/></objectgroup>"#;
    assert_eq!(
        told(&map("", shapes), &["dump", "map.tmx"]).trim(),
        "warning: in `map.tmx`, shapes and points are left out, on the layers: `walls`"
    );
    for (body, expected) in [
        (
            layer("", r#"<data encoding="csv">1,2</data>"#),
            "in the layer `tiles`, it should have 6×5 cells, and has fewer",
        ),
        (r#"<tileset firstgid="90" source="gone.tsx"/>"#.to_owned(), "cannot find the tileset `gone.tsx`"),
        (
            r#"<layer width="9000" height="9000"><data encoding="base64">AAAA</data></layer>"#.to_owned(),
            "limit of 64 million cells",
        ),
        ("<group>".repeat(100_000), "nested past the limit"),
    ] {
        let told = told(&map("", &body), &["dump", "map.tmx"]);
        assert!(told.starts_with("error") && told.contains(expected), "{told}");
    }
    let folder = map("", "");
    folder
        .write("iso.tmx", std::fs::read_to_string(folder.path("map.tmx")).unwrap().replace("orthogonal", "isometric"));
    assert!(told(&folder, &["dump", "iso.tmx"]).contains("`iso.tmx` is isometric"));
}

#[test]
fn another_programs_ron_is_no_scene() {
    for text in ["[(speed: 1)]", "Config(a: 1)", "(title: \"Game\", dimensions: (800, 600), version: 1)"] {
        assert!(
            told(&Folder::with_scene(text), &["check", "scene.ron"])
                .starts_with("error: this is not a multiplane scene"),
            "{text}"
        );
    }
}

#[test]
fn a_map_opens_from_a_file_called_json_and_other_json_is_refused() {
    let folder = map("", r#"<imagelayer name="tall"><image source="art/tall.png"/></imagelayer>"#);
    let layer = r#"{"type": "imagelayer", "name": "tall", "image": "art/tall.png"}"#;
    let size = r#""width": 6, "height": 5, "tilewidth": 8, "tileheight": 8"#;
    folder.write("map.json", format!(r#"{{"orientation": "orthogonal", {size}, "layers": [{layer}]}}"#));
    assert!(whole(&folder, "map.json") == whole(&folder, "map.tmx"));

    folder.write("package.json", r#"{"name": "game"}"#);
    assert!(told(&folder, &["dump", "package.json"]).contains("it is not a whole Tiled map"));
}

#[test]
fn a_missing_image_costs_only_what_shows_it() {
    let kept = r#"<imagelayer name="tall"><image source="art/tall.png"/></imagelayer>"#;
    let lost = [
        r#"<tileset firstgid="90" tilewidth="8" tileheight="8"><image source="gone.png"/></tileset>"#,
        r#"<imagelayer name="sky"><image source="gone.png"/></imagelayer>"#,
        &layer("", &format!(r#"<data encoding="csv">{}</data>"#, csv(&[90; 30]))),
        r#"<objectgroup name="props"><object gid="90" x="0" y="8"/></objectgroup>"#,
    ];
    let folder = map("", &format!("{kept}{}", lost.concat()));
    assert!(whole(&folder, "map.tmx") == whole(&map("", kept), "map.tmx"));
    let told = told(&folder, &["dump", "map.tmx"]);
    assert!(told.contains("`gone.png` is missing") && told.contains("`props`, `sky`, `tiles`"), "{told}");
}

#[test]
fn an_object_that_keeps_its_aspect_lies_in_the_middle_of_its_box() {
    let set = r#"<tileset firstgid="90" tilewidth="12" tileheight="20" fillmode="preserve-aspect-fit">
        <image source="art/tall.png"/></tileset>"#;
    let object = |place: &str| map("", &format!(r#"{set}<objectgroup><object gid="90" {place}/></objectgroup>"#));
    let wide = object(r#"x="2" y="30" width="40" height="20""#);
    assert!(whole(&wide, "map.tmx") == whole(&object(r#"x="16" y="30""#), "map.tmx"));
}

#[test]
fn an_object_from_a_paint_file_shows_its_first_frame() {
    let folder = map(
        "",
        r#"<tileset firstgid="90" tilewidth="4" tileheight="4"><image source="lamp.aseprite"/></tileset>
        <objectgroup><object gid="90" x="0" y="4"/></objectgroup>"#,
    );
    let cels = vec![([0, 0, 4, 4], [255, 0, 0, 255]), ([0, 0, 4, 4], [0, 255, 0, 255])];
    folder.write("lamp.aseprite", aseprite([4, 4], &[100, 100], &[AseLayer { cels, ..AseLayer::default() }]));
    assert_eq!(render(&folder, "map.tmx", &["--time", "0.15"])[(1, 1)].0, [255, 0, 0, 255]);
}

#[test]
fn a_spare_tile_layer_is_no_finding_and_custom_properties_are_named() {
    let properties = r#"<properties><property name="ratio" value="0.25"/></properties>"#;
    let folder = map("", &layer("", &format!(r#"{properties}<data encoding="csv">{}</data>"#, csv(&[0; 30]))));
    assert!(!folder.stdout(&["check", "map.tmx", "--json"]).contains("wholly transparent"));
    assert!(told(&folder, &["dump", "map.tmx"]).contains("custom properties change nothing here: `ratio`"));
}

#[test]
fn the_view_is_as_large_as_an_opaque_backdrop_that_stands_still() {
    let view = |attributes: &str, alpha: u8| {
        let folder = map("", &format!(r#"<imagelayer {attributes}><image source="sky.png"/></imagelayer>"#));
        folder.paint("sky.png", 20, 10, |_, _| [0, 0, 255, alpha]);
        render(&folder, "map.tmx", &[]).dimensions()
    };
    assert_eq!(view(r#"parallaxx="0""#, 255), (20, 40));
    assert_eq!(view(r#"parallaxx="0" parallaxy="0""#, 255), (20, 10));
    assert_eq!(view(r#"parallaxx="0""#, 100), (48, 40));
    assert_eq!(view(r#"parallaxx="0" repeatx="1""#, 255), (48, 40));
    assert_eq!(view(r#"parallaxx="0.5""#, 255), (48, 40));
}

#[test]
fn the_origin_that_a_note_gives_makes_a_fixed_backdrop_fill_the_view() {
    let with_sky = |attributes: &str| {
        let folder = map(attributes, r#"<imagelayer parallaxx="0"><image source="sky.png"/></imagelayer>"#);
        folder.paint("sky.png", 20, 40, |_, _| [0, 0, 255, 255]);
        folder
    };
    assert!(told(&with_sky(""), &["dump", "map.tmx"]).contains("add 10 to the map's Parallax Origin X"));
    let mended = with_sky(r#"parallaxoriginx="10""#);
    assert!(render(&mended, "map.tmx", &[]).pixels().all(|pixel| pixel.0 == [0, 0, 255, 255]));
    assert!(!told(&mended, &["dump", "map.tmx"]).contains("Parallax Origin"));
}
