//! Tile layers made through the library, beside the same ones written in a scene file.

use std::{fs, iter::repeat_n};

use multiplane::{
    Color, Gpu, Image, Node, Offscreen, Region, Scene, TileArt, TileCell, TileOrder, Tiles, TilesBuilder, TilesError,
};

use crate::support::Folder;

const WRITTEN: &str = r##"(
    cell: (8, 8),
    order: LeftUp,
    sets: [
        (first: 1, image: "sheet.png", tile: (8, 8)),
        (first: 20, image: "sheet.png", tile: (6, 6), margin: 1, spacing: 2, color: "#ff8080"),
        (first: 30, image: "sheet.png", region: (3, 2, 12, 10), offset: (2, -1)),
        (first: 31, image: "sheet.png", size: (10, 6)),
        (first: 32, color: "#00ff0080"),
    ],
    animations: {2: [(3, 0.2), (8, 0.3)]},
    chunks: [
        (rows: ["1 2 . 1h 1v 1d 1hvd", "21 25 30 30 31"]),
        (at: (4, 1), rows: ["32 32", ". 7"]),
    ],
)"##;

fn built(sheet: &Image) -> Result<Tiles, TilesError> {
    let one = TileCell::new(1);
    let flipped = [
        TileCell { flip_x: true, ..one },
        TileCell { flip_y: true, ..one },
        TileCell { flip_diagonal: true, ..one },
        TileCell { number: 1, flip_x: true, flip_y: true, flip_diagonal: true },
    ];
    Tiles::builder((8.0, 8.0))
        .with_order(TileOrder::LeftUp)
        .with_set(32, TileArt::solid(Color([0, 255, 0, 128])))
        .with_set(1, TileArt::sheet(sheet.clone(), (8, 8)))
        .with_set(20, TileArt::spaced_sheet(sheet.clone(), (6, 6), 1, 2).with_color(Color::rgb(255, 128, 128)))
        .with_set(30, TileArt::region(sheet.clone(), Region::new(3, 2, 12, 10)).with_offset((2.0, -1.0)))
        .with_set(31, TileArt::image(sheet.clone()).with_size((10.0, 6.0)))
        .with_animation(2, [(3, 0.2), (8, 0.3)])
        .with_rows((0, 0), [vec![1, 2, 0], vec![21, 25, 30, 30, 31]])?
        .with_rows((3, 0), [flipped])?
        .with_rows((4, 1), [[32, 32], [0, 7]])?
        .build()
}

#[test]
fn a_map_made_in_code_draws_as_the_one_that_is_written() {
    let folder = Folder::with_scene(&format!("(design_size: (64, 32), children: [(tiles: {WRITTEN})])"));
    folder.paint("sheet.png", 32, 16, |x, y| [x as u8 * 8, y as u8 * 16, (x * y) as u8, 255]);
    let tiles = built(&Image::decode(&fs::read(folder.path("sheet.png")).unwrap()).unwrap()).unwrap();
    assert_eq!(tiles.size(), (56.0, 24.0).into());
    assert_eq!(tiles.missing_number(), None);

    let mut scene: Scene = "(design_size: (64, 32))".parse().unwrap();
    scene.spawn(scene.root(), Node::new().with_content(tiles)).unwrap();
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap());
    let [early, late] = [0.1, 0.3].map(|time| {
        scene.set_time(time);
        let picture = offscreen.picture(&mut scene).unwrap();
        assert!(picture == folder.render(&["--time", &time.to_string()]), "at {time} s");
        picture
    });
    assert!(early != late, "the animation plays");
}

fn builder() -> TilesBuilder {
    Tiles::builder((8.0, 8.0))
}

fn solid() -> TileArt {
    TileArt::solid(Color::WHITE)
}

#[test]
fn the_box_can_be_given_and_a_number_without_a_set_is_told() {
    let long_row = builder().with_set(1, solid()).with_rows((-4, 0), [repeat_n(1, 2048).chain([5])]).unwrap();
    assert_eq!(long_row.clone().build().unwrap().size(), (2045.0 * 8.0, 8.0).into());
    let tiles = long_row.with_grid((2, 3)).build().unwrap();
    assert_eq!(tiles.size(), (16.0, 24.0).into());
    assert_eq!(tiles.missing_number(), Some(5));
}

/// The tiles of these `fields` are refused in a file too.
#[track_caller]
fn check_refused(builder: Result<TilesBuilder, TilesError>, expected: TilesError, fields: &str) {
    assert_eq!(builder.and_then(TilesBuilder::build), Err(expected));
    assert!(format!("(children: [(tiles: ({fields}))])").parse::<Scene>().is_err(), "{fields}");
}

#[test]
fn what_a_file_may_not_have_is_refused() {
    use TilesError::{CellSize, DuplicateSet, Duration, Number, SetGeometry, StackTooHigh, TooFar, TooManyCells};
    assert!("(children: [(tiles: (cell: (8, 8), sets: [(first: 1)]))])".parse::<Scene>().is_ok());

    check_refused(Ok(Tiles::builder((0.0, 8.0))), CellSize, "cell: (0, 8)");
    check_refused(Ok(Tiles::builder((8.0, f64::NAN))), CellSize, "cell: (8, NaN)");
    check_refused(Ok(builder().with_set(0, solid())), Number(0), "cell: (8, 8), sets: [(first: 0)]");
    let twice = builder().with_set(3, solid()).with_set(3, solid());
    check_refused(Ok(twice), DuplicateSet(3), "cell: (8, 8), sets: [(first: 3), (first: 3)]");
    let negative = builder().with_set(1, solid().with_size((-1.0, 1.0)));
    check_refused(Ok(negative), SetGeometry(1), "cell: (8, 8), sets: [(first: 1, size: (-1, 1))]");
    let far_off = builder().with_set(1, solid().with_offset((1e39, 0.0)));
    check_refused(Ok(far_off), SetGeometry(1), "cell: (8, 8), sets: [(first: 1, offset: (1e39, 0))]");
    let backwards = builder().with_animation(2, [(1, -1.0)]);
    check_refused(Ok(backwards), Duration(2), "cell: (8, 8), animations: {2: [(1, -1)]}");

    let chunks = |chunks: &str| format!("cell: (8, 8), chunks: [{chunks}]");
    check_refused(builder().with_rows((0, 0), [[1 << 28]]), Number(1 << 28), &chunks("(rows: [\"268435456\"])"));
    check_refused(builder().with_rows((1 << 29, 0), [[1]]), TooFar, &chunks("(at: (536870912, 0), rows: [\"1\"])"));
    let too_long = builder().with_rows((0, 0), [repeat_n(0, 64_000_001)]);
    check_refused(too_long, TooManyCells, &chunks("(rows: [\"0*64000001\"])"));
    let stacked = (0..65).try_fold(builder(), |builder, _| builder.with_rows((0, 0), [[1]]));
    check_refused(stacked, StackTooHigh, &chunks(&"(rows: [\"1\"]),".repeat(65)));
}
