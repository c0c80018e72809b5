//! Opening LDtk's projects.

use multiplane::glam::DVec2;
use serde_json::{Value, json};

use super::{assert_follows, render, told};
use crate::support::Folder;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn project() -> Folder {
    let layer = |name: &str, uid: u32, rest: Value| {
        let mut layer = json!({"__identifier": name, "layerDefUid": uid, "__cWid": 4, "__cHei": 2, "__gridSize": 8, "__opacity": 1});
        layer.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
        layer
    };
    let tile = |x: u32, src: u32, flips: u32| json!({"px": [x, 0], "src": [src, 0], "f": flips});
    let far =
        json!({"__tilesetDefUid": 9, "__pxTotalOffsetX": 6, "__pxTotalOffsetY": -4, "autoLayerTiles": [tile(0, 0, 0)]});
    let first = json!({"identifier": "Far", "pxWid": 32, "pxHei": 16, "layerInstances": [layer("scaled", 2, far.clone()), layer("plain", 3, far)]});
    let second = json!({
        "identifier": "Cave", "pxWid": 32, "pxHei": 16, "__bgColor": "#102030", "bgRelPath": "tiles.png",
        "__bgPos": {"topLeftPx": [24, 8], "scale": [2, 2], "cropRect": [0, 0, 4, 4]},
        "layerInstances": [
            layer("people", 1, json!({"entityInstances": [{}]})),
            layer("tiles", 1, json!({"__tilesetDefUid": 9, "gridTiles": [tile(0, 0, 0), tile(0, 8, 0), tile(11, 8, 1)]})),
            layer("walls", 1, json!({"intGridCsv": [1, 1, 1, 0, 0, 0, 0, 0]})),
        ],
    });
    let definitions = json!({
        "tilesets": [{"uid": 9, "relPath": "tiles.png", "tileGridSize": 8}],
        "layers": [
            {"uid": 1, "intGridValues": [{"value": 1, "color": "#0000FF"}]},
            {"uid": 2, "parallaxFactorX": 0.25, "parallaxFactorY": 0.5, "parallaxScaling": true},
            {"uid": 3, "parallaxFactorX": 0.25, "parallaxFactorY": -0.5, "parallaxScaling": false},
        ],
    });
    let folder = Folder::new();
    folder.write(
        "game.ldtk",
        json!({"defs": definitions, "levels": [first, {"identifier": "Cave", "externalRelPath": "game/Cave.ldtkl"}]})
            .to_string(),
    );
    folder.write("game/Cave.ldtkl", second.to_string());
    folder.paint("tiles.png", 16, 8, |x, _| [RED, RED, GREEN, [0; 4]][x as usize / 4]);
    folder
}

#[test]
fn factors_work_with_and_without_scaling() {
    let folder = project();
    let offset = DVec2::new(6.0, -4.0);
    assert_follows(&folder, ("game.ldtk", "scaled"), 16.0, |corner, size| {
        (corner + size / 2.0) * DVec2::new(0.25, 0.5) + offset * 0.75 - corner
    });
    assert_follows(&folder, ("game.ldtk", "plain"), 16.0, |corner, size| {
        (corner + size / 2.0 - DVec2::new(16.0, 8.0)) * DVec2::new(0.25, -0.5) + offset - corner
    });
}

#[test]
fn a_level_in_a_file_of_its_own_shows_all_its_kinds_of_layer() {
    let picture = render(&project(), "game.ldtk", &["--level", "Cave"]);
    let found = [(1, 1), (5, 1), (14, 1), (15, 1), (18, 1), (19, 1), (25, 1), (25, 9)].map(|(x, y)| picture[(x, y)].0);
    assert_eq!(found, [GREEN, RED, [0, 0, 255, 255], GREEN, GREEN, [0, 0, 255, 255], [16, 32, 48, 255], RED]);
}

#[test]
fn levels_are_listed_and_entities_named() {
    let folder = project();
    assert!(told(&folder, &["dump", "game.ldtk"]).contains("this is Far; `--level` opens another: Cave"));
    assert!(
        told(&folder, &["dump", "game.ldtk", "--level", "1"])
            .contains("entities are left out, on the layers: `people`")
    );
    assert!(told(&folder, &["dump", "game.ldtk", "--level", "cave"]).contains("did you mean `Cave`?"));
}

#[test]
fn a_missing_image_costs_only_the_layers_that_show_it() {
    let folder = project();
    std::fs::remove_file(folder.path("tiles.png")).unwrap();
    assert_eq!(render(&folder, "game.ldtk", &["--level", "Cave"])[(1, 1)].0, [0, 0, 255, 255]);
    let told = told(&folder, &["dump", "game.ldtk", "--level", "Cave"]);
    assert!(told.contains("`tiles.png` is missing") && told.contains("`background`, `tiles`"), "{told}");
}

#[test]
fn a_project_opens_on_its_first_level_with_tiles() {
    let folder = project();
    let mut game: Value = serde_json::from_slice(&std::fs::read(folder.path("game.ldtk")).unwrap()).unwrap();
    game["levels"][0]["layerInstances"] = json!([{"layerDefUid": 1, "intGridCsv": [0, 0]}]);
    folder.write("game.ldtk", game.to_string());
    assert!(told(&folder, &["dump", "game.ldtk"]).contains("this is Cave; `--level` opens another: Far"));
}

#[test]
fn a_repeated_background_fills_the_level_from_its_pivot() {
    let folder = project();
    let level = json!({
        "identifier": "Wall", "pxWid": 40, "pxHei": 16, "__bgColor": "#000000", "bgRelPath": "tiles.png",
        "bgPos": "Repeat", "__bgPos": {"topLeftPx": [12, 4], "scale": [1, 1], "cropRect": [0, 0, 16, 8]},
    });
    folder.write("wall.ldtk", json!({"defs": {"layers": [], "tilesets": []}, "levels": [level]}).to_string());
    let picture = render(&folder, "wall.ldtk", &[]);
    let found = [(3, 0), (4, 0), (12, 8), (28, 15), (39, 15)].map(|at| picture[at].0);
    assert_eq!(found, [RED, GREEN, RED, RED, GREEN]);
}
