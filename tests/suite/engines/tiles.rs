//! The `tiles` field.

use serde_json::Value;

use super::{paint_sheet, told};
use crate::support::Folder;

fn scene(size: u32, node: &str) -> Folder {
    let folder = Folder::with_scene(&format!("(design_size: ({size}, {size}), children: [(layers: [({node})])])"));
    paint_sheet(&folder, "sheet.png", 16, 8);
    folder
}

fn tiles(rest: &str) -> String {
    format!(r#"tiles: (cell: (8, 8), sets: [(first: 1, image: "sheet.png", tile: (8, 8))], {rest})"#)
}

#[test]
fn a_grid_looks_like_its_tiles_placed_one_by_one() {
    let tile =
        |x: u32, rest: &str| format!(r#"(image: "sheet.png", region: ({x}, 0, 8, 8), anchor: (0.5, 0.5), {rest}),"#);
    let spelled = [
        tile(0, "position: (4, 12)"),
        tile(8, "position: (12, 12), scale: (-1, 1)"),
        tile(8, "position: (12, 4), rotation: 90"),
        tile(0, "position: (20, 4), scale: (1, -1)"),
        tile(0, "position: (28, 4), scale: (1, -1)"),
    ];
    let grid = scene(32, &tiles(r#"chunks: [(rows: ["1, 2h", ". 2hd"]), (at: (2, 1), rows: ["1v*2"])]"#));
    assert!(grid.render(&[]) == scene(32, &format!("children: [{}]", spelled.concat())).render(&[]));
    assert_eq!(grid.dump(&[])["nodes"][1]["corners"][2], serde_json::json!([32.0, 16.0, 0.0]));
}

#[test]
fn no_line_shows_between_tiles() {
    let rows = vec![r#""1*20 1hd*20""#; 40].join(",");
    for filter in ["Linear", "Nearest"] {
        let folder = scene(
            64,
            &format!("filter: {filter}, offset: (-130, -130), {}", tiles(&format!("chunks: [(rows: [{rows}])]"))),
        );
        folder.paint("sheet.png", 16, 8, |x, _| if x < 8 { [0, 200, 0, 255] } else { [255, 0, 0, 255] });
        for (camera, zoom) in [("0.5,0.5", "1"), ("3.37,-7.91", "1.37"), ("0.25,1", "0.3"), ("11.1,4.6", "7.3")] {
            let picture = folder.render(&["--camera", camera, "--zoom", zoom]);
            assert!(picture.pixels().all(|pixel| pixel[0] == 0 && pixel[1] >= 198), "{filter} {camera} {zoom}");
        }
    }
}

#[test]
fn tiles_are_animated() {
    let animated = scene(8, &tiles(r#"animations: {1: [(1, 0.1), (2, 0.2)]}, chunks: [(rows: ["1"])]"#));
    for (time, tile) in [("0.05", 1), ("0.1", 2), ("0.29", 2), ("0.3", 1)] {
        assert!(
            animated.render(&["--time", time])
                == scene(8, &tiles(&format!(r#"chunks: [(rows: ["{tile}"])]"#))).render(&[]),
            "{time}"
        );
    }
}

#[test]
fn a_large_map_draws_only_what_is_in_view() {
    let quads = |side: usize| {
        let rows = vec![format!(r#""1*{side}""#); side].join(",");
        let folder = scene(64, &format!("offset: (-400, -400), {}", tiles(&format!("chunks: [(rows: [{rows}])]"))));
        serde_json::from_str::<Value>(&folder.stdout(&["bench", "scene.ron", "--json", "--frames", "3"])).unwrap()["quads"].clone()
    };
    assert_eq!(quads(100), quads(1000));
}

#[test]
fn faults_in_tiles_are_named() {
    for (rest, expected) in [
        (r#"chunks: [(rows: ["1 2x"])]"#, "`2x` is no tile"),
        (r#"chunks: [(rows: ["3"])]"#, "no set has tile 3"),
        (r#"chunks: [(rows: ["1*64000001"])]"#, "limit of 64 million cells"),
        (r#"chunks: [(at: (2000000000, 0), rows: ["1"])]"#, "268 million cells from the first"),
    ] {
        let told = told(&scene(8, &tiles(rest)), &["check", "scene.ron"]);
        assert!(told.contains(expected), "{told}");
    }
}

#[test]
fn a_color_key_is_transparent() {
    let folder = scene(2, r##"image: "a.png", color_key: "#ff00ff""##);
    folder.paint("a.png", 2, 2, |x, _| [255, x as u8, 255, 255]);
    assert_eq!(folder.render(&[]).as_raw()[..8], [0, 0, 0, 255, 255, 1, 255, 255]);
}
