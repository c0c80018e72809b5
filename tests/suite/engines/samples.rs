//! Other people's maps and scenes, in the folder that `MULTIPLANE_SAMPLES` names. The numbers are read from their files.

use multiplane::glam::DVec2;

use super::assert_follows;
use crate::support::Folder;

fn follows(file: &str, name: &str, height: f64, expected: impl Fn(DVec2, DVec2) -> DVec2) {
    let file = format!("{}/{file}", std::env::var("MULTIPLANE_SAMPLES").unwrap());
    assert_follows(&Folder::new(), (&file, name), height, expected);
}

#[test]
#[ignore = "needs MULTIPLANE_SAMPLES"]
fn the_maps_follow_their_tools_formulas() {
    for (file, layer, height, origin, factor, offset) in [
        ("tiled-forest/forest.tmx", "bg1", 256.0, (320.0, 128.0), (0.25, 0.25), (0.0, 0.0)),
        ("tiled-sticker-knight/sandbox.tmx", "parallax background", 1440.0, (1264.0, 720.0), (0.8, 0.8), (0.0, 0.0)),
        ("tiled-infinite/demo.tmx", "Background", 2560.0, (0.0, 0.0), (0.3, 1.0), (6.06061, 154.545)),
        ("tiled-json/orthogonal-complex.tmx", "Clouds 2", 160.0, (94.0, 58.0), (1.9, 1.4), (177.0, -17.0)),
        ("tiled-json/orthogonal-complex.tmj", "Clouds", 160.0, (94.0, 58.0), (0.5, 0.5), (-103.0, 38.0)),
        ("ldtk-inca/parallax1.ldtk", "AutoLayer_3", 384.0, (0.0, 0.0), (0.91, 0.91), (0.0, 0.0)),
    ] {
        let [origin, factor, offset] = [origin, factor, offset].map(DVec2::from);
        follows(file, layer, height, |corner, size| offset + (1.0 - factor) * (corner + size / 2.0 - origin) - corner);
    }
}

#[test]
#[ignore = "needs MULTIPLANE_SAMPLES"]
fn the_godot_scenes_follow_their_formulas() {
    for (file, node, height, factor, offset) in [
        ("godot3-parallax-background/background/ParallaxBg.tscn", "Sprite3", 480.0, (0.07, 0.0), (77.0, 23.0)),
        ("godot4-parallax2d/scenes/parallax.tscn", "ColorRect", 648.0, (0.1, 0.1), (-1024.0, 300.0)),
        (
            "godot4-parallax-background/level/background/parallax_background.tscn",
            "Sprite4",
            480.0,
            (0.01, 0.0),
            (-197.0, 113.0),
        ),
    ] {
        // These projects keep their height in any window.
        let stretched = |corner: DVec2, size: DVec2| corner.with_y(corner.y + size.y - height);
        follows(file, node, height, |corner, size| DVec2::from(offset) - stretched(corner, size) * DVec2::from(factor));
    }
}
