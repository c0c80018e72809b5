//! The ways in which an Aseprite file can store its pixels.

use std::{fs, io::Write};

use image::RgbaImage;

use super::{
    difference, picture,
    writers::{AseLayer, aseprite},
};
use crate::support::Folder;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// Each frame is a list of chunks, and takes 100 ms. `tweak` changes the header.
fn file([width, height]: [u16; 2], depth: u16, frames: &[Vec<Vec<u8>>], tweak: impl Fn(&mut [u8])) -> Vec<u8> {
    let sized = |body: &[u8]| [&dwords(&[body.len() as u32 + 4]), body].concat();
    let mut bytes = words(&[0xa5e0, frames.len() as u16, width, height, depth, 1, 0]);
    bytes.resize(124, 0);
    for chunks in frames {
        let head = words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]);
        bytes.extend(sized(&[head, chunks.iter().flat_map(|chunk| sized(chunk)).collect()].concat()));
    }
    let mut bytes = sized(&bytes);
    tweak(&mut bytes);
    bytes
}

/// Of `kind` 0 for pixels and 2 for tiles.
fn layer(flags: u16, kind: u16) -> Vec<u8> {
    [words(&[0x2004, flags, kind, 0, 0, 0, 0, 255, 0, 1]), b"a".into(), dwords(&[0])].concat()
}

fn cel(layer: u16, [x, y]: [i16; 2], opacity: u8, kind: u16, rest: &[u8]) -> Vec<u8> {
    [&words(&[0x2005, layer, x as u16, y as u16])[..], &[opacity], &words(&[kind]), &[0; 7], rest].concat()
}

fn packed_cel(layer: u16, at: [i16; 2], size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
    cel(layer, at, 255, 2, &[words(&size), zlib(pixels)].concat())
}

fn palette(first: u32, colors: &[[u8; 4]]) -> Vec<u8> {
    let head = [words(&[0x2019]), dwords(&[256, first, first + colors.len() as u32 - 1, 0, 0])].concat();
    head.into_iter().chain(colors.iter().flat_map(|color| [&[0, 0][..], color].concat())).collect()
}

fn shown(bytes: &[u8], args: &[&str]) -> RgbaImage {
    let folder = Folder::new();
    folder.write("a.ase", bytes);
    picture(&folder, &[&["a.ase"], args].concat())
}

#[track_caller]
fn assert_shows(bytes: &[u8], args: &[&str], expected: &[[u8; 4]]) {
    assert_eq!(shown(bytes, args).as_chunks::<4>().0, expected);
}

#[test]
fn random_files_show_as_another_reader_has_them() {
    for seed in 0..9 {
        let mut random = fastrand::Rng::with_seed(seed);
        let depth = [32, 16, 8][seed as usize % 3];
        let colors: Vec<_> = (0..256).map(|_| [random.u8(..), random.u8(..), random.u8(..), 255]).collect();
        let mut frames = vec![vec![palette(0, &colors), layer(1, 0), layer(1, 0), layer(1, 0)], Vec::new()];
        for (frame, index) in (0..2).flat_map(|frame| (0..3).map(move |index| (frame, index))) {
            let size = [random.u16(1..12), random.u16(1..12)];
            let pixels: Vec<_> = (0..size[0] * size[1] * depth / 8).map(|_| random.u8(..)).collect();
            let (kind, data) = if random.bool() { (0, pixels) } else { (2, zlib(&pixels)) };
            let at = [random.i16(0..8), random.i16(-4..12)];
            frames[frame].push(cel(index, at, random.u8(100..), kind, &[words(&size), data].concat()));
        }
        let bytes = file([20, 12], depth, &frames, |_| {});
        let theirs = asefile::AsepriteFile::read(&bytes[..]).unwrap();
        for (frame, time) in [(0, "0"), (1, "0.15")] {
            let expected = RgbaImage::from_raw(20, 12, theirs.frame(frame).image().into_raw()).unwrap();
            assert!(difference(&shown(&bytes, &["--time", time]), &expected) <= 3, "seed {seed}, frame {frame}");
        }
    }
}

#[test]
fn a_linked_cel_follows_the_palette_and_only_the_background_shows_the_transparent_index() {
    let old_palette = [words(&[0x0004, 1]), vec![0, 2, 0, 0, 255, 255, 0, 0]].concat();
    for (flags, first) in [(1, CLEAR), (1 | 8, BLUE)] {
        let frames = [
            vec![old_palette.clone(), layer(flags, 0), packed_cel(0, [0, 0], [2, 1], &[0, 1])],
            vec![palette(1, &[GREEN]), cel(0, [0, 0], 255, 1, &words(&[0]))],
        ];
        let bytes = file([2, 1], 8, &frames, |_| {});
        assert_shows(&bytes, &[], &[first, RED]);
        assert_shows(&bytes, &["--time", "0.15"], &[first, GREEN]);
    }
}

#[test]
fn tiles_are_flipped() {
    let tiles = [[CLEAR; 4], [RED, GREEN, BLUE, CLEAR]].concat().concat();
    let tileset =
        [words(&[0x2023]), dwords(&[0, 2 | 4, 2]), words(&[2, 2]), vec![0; 18], dwords(&[0]), zlib(&tiles)].concat();
    let [x, y, diagonal] = [1 << 31, 1 << 30, 1 << 29];
    for (number, expected) in [
        (0, [CLEAR; 4]),
        (1, [RED, GREEN, BLUE, CLEAR]),
        (1 | x, [GREEN, RED, CLEAR, BLUE]),
        (1 | y, [BLUE, CLEAR, RED, GREEN]),
        (1 | diagonal, [RED, BLUE, GREEN, CLEAR]),
    ] {
        let map = [words(&[1, 1, 32]), dwords(&[diagonal - 1, x, y, diagonal]), vec![0; 10], zlib(&dwords(&[number]))]
            .concat();
        assert_shows(
            &file([2, 2], 32, &[vec![tileset.clone(), layer(1, 2), cel(0, [0, 0], 255, 3, &map)]], |_| {}),
            &[],
            &expected,
        );
    }
}

fn cel_with_z_index(layer: u16, row: &[[u8; 4]], z_index: i16) -> Vec<u8> {
    let mut chunk = packed_cel(layer, [0, 0], [row.len() as u16, 1], &row.concat());
    chunk[11..13].copy_from_slice(&z_index.to_le_bytes());
    chunk
}

/// The order is that of note 5 in the specification.
#[test]
fn a_z_index_moves_a_cel_in_its_frame() {
    const COLORS: [[u8; 4]; 6] = [RED, CLEAR, GREEN, BLUE, [255; 4], [0, 0, 0, 255]];
    const FRAMES: usize = 3;
    let mut random = fastrand::Rng::with_seed(1);
    // Layer 1 is a group, which holds 2 and 3.
    let painted = [0, 2, 3, 4, 5];
    for (is_group_visible, is_composed) in [(true, false), (false, false), (true, true)] {
        let mut frames = vec![Vec::new(); FRAMES];
        for (kind, level) in [(0, 0), (1, 0), (0, 1), (0, 1), (0, 0), (0, 0)] {
            let mut chunk = layer((kind == 0 || is_group_visible).into(), kind);
            chunk[6] = level;
            frames[0].push(chunk);
        }
        // Each column has two layers, so that the row tells the whole order.
        let pairs: Vec<_> = painted.iter().flat_map(|&a| painted.map(|b| [a, b])).filter(|[a, b]| a < b).collect();
        let mut expected = Vec::new();
        for chunks in &mut frames {
            let z_indices = [(); 6].map(|()| random.choice([0, 0, -3, -2, -1, 1, 2, 3]).unwrap());
            for index in painted {
                let row: Vec<_> =
                    pairs.iter().map(|pair| if pair.contains(&index) { COLORS[index] } else { CLEAR }).collect();
                chunks.push(cel_with_z_index(index as u16, &row, z_indices[index]));
            }
            let rank = |&index: &usize| {
                let own = |place: i16| (place + z_indices[index], z_indices[index]);
                match index {
                    2 | 3 if is_composed => [(1, 0), own(index as i16)],
                    4 | 5 if is_composed => [own(index as i16 - 2), (0, 0)],
                    _ => [own(index as i16), (0, 0)],
                }
            };
            let is_shown = |index: &usize| is_group_visible || !matches!(index, 2 | 3);
            let front = |pair: &[usize; 2]| pair.iter().copied().filter(is_shown).max_by_key(rank);
            expected
                .push(pairs.iter().map(|pair| front(pair).map_or(CLEAR, |index| COLORS[index])).collect::<Vec<_>>());
        }
        let bytes = file([pairs.len() as u16, 1], 32, &frames, |header| header[14] = if is_composed { 3 } else { 1 });
        for (frame, expected) in expected.iter().enumerate() {
            assert_shows(&bytes, &["--time", &format!("0.{frame}5")], expected);
        }
    }
}

#[test]
fn only_cels_that_pass_another_layer_become_a_layer_of_their_own() {
    let frames = [
        vec![layer(1, 0), layer(1, 0), cel_with_z_index(0, &[RED], 0), cel_with_z_index(1, &[BLUE], 0)],
        vec![cel_with_z_index(0, &[RED], -1), cel_with_z_index(1, &[BLUE], 0)],
        vec![cel_with_z_index(0, &[RED], 1), cel_with_z_index(1, &[BLUE], 0)],
    ];
    let folder = Folder::new();
    folder.write("a.ase", file([1, 1], 32, &frames, |_| {}));
    assert_eq!(super::order(&folder, &["a.ase"]), ["a", "a", "a z+1"]);
}

#[test]
fn wide_pixels_are_wide_and_paint_beyond_the_canvas_scrolls_in() {
    let frames = [vec![layer(1, 0), packed_cel(0, [0, 0], [3, 1], &[RED, GREEN, BLUE].concat())]];
    let bytes = file([2, 1], 32, &frames, |header| header[34..36].copy_from_slice(&[2, 1]));
    assert_shows(&bytes, &[], &[RED, RED, GREEN, GREEN]);
    assert_shows(&bytes, &["--camera", "2,0"], &[GREEN, GREEN, BLUE, BLUE]);
}

#[test]
fn cels_that_claim_to_be_huge_are_refused_before_they_are_unpacked() {
    let folder = Folder::new();
    folder.write("a.ase", file([2, 1], 32, &[vec![layer(1, 0), packed_cel(0, [0, 0], [u16::MAX; 2], &[])]], |_| {}));
    assert!(super::told(&folder, "a.ase").contains("past the limit"));
}

#[test]
fn frames_cost_their_cels_and_not_the_canvas() {
    let moving = |row: i16| AseLayer {
        name: "prop",
        cels: (0..300).map(|frame| ([frame * 6, row * 90, 16, 16], [200, frame as u8, 0, 255])).collect(),
        ..AseLayer::default()
    };
    let grouped = (6..12).map(|row| AseLayer { level: 1, ..moving(row) });
    let group = AseLayer { name: "group", is_group: true, ..AseLayer::default() };
    let layers: Vec<_> = (0..6).map(moving).chain([group]).chain(grouped).collect();
    let folder = Folder::new();
    folder.write("a.ase", aseprite([1920, 1080], &[100; 300], &layers));
    for args in [&["dump", "a.ase"][..], &["check", "a.ase"], &["convert", "a.ase", "-o", "a.tscn"]] {
        let megabytes = folder.peak_megabytes(args);
        assert!(megabytes < 150, "{args:?}: {megabytes} MB");
    }
    let exported = fs::read(folder.path("a-art/group.png")).unwrap();
    assert_eq!(image::load_from_memory(&exported).unwrap().height(), 1080);
    assert_eq!(picture(&folder, &["a.ase", "--time", "25.05"])[(1508, 998)].0, [200, 250, 0, 255]);
}

/// A group that holds `layers`.
fn grouped(layers: &[AseLayer]) -> Vec<AseLayer> {
    let mut all = vec![AseLayer { name: "group", is_group: true, ..AseLayer::default() }];
    all.extend(layers.iter().map(|layer| AseLayer { level: 1, ..layer.clone() }));
    all
}

#[test]
fn flattened_frames_share_what_stands_still() {
    let sky = [40, 80, 160, 255].repeat(1920 * 1080);
    let mut frames = vec![Vec::new(); 60];
    // A group, and 12 layers in it.
    frames[0].push(layer(1, 1));
    for _ in 0..12 {
        let mut chunk = layer(1, 0);
        chunk[6] = 1;
        frames[0].push(chunk);
    }
    frames[0].push(packed_cel(1, [0, 0], [1920, 1080], &sky));
    for (chunks, frame) in frames.iter_mut().zip(0..) {
        if frame > 0 {
            chunks.push(cel(1, [0, 0], 255, 1, &words(&[0])));
        }
        for index in 2..=12 {
            let at = [frame * 3 + index * 130, index * 80];
            chunks.push(packed_cel(index as u16, at, [16, 16], &RED.repeat(16 * 16)));
        }
    }
    let folder = Folder::with_scene("(design_size: (1920, 1080), children: [(image: \"a.ase\")])");
    folder.write("a.ase", file([1920, 1080], 32, &frames, |_| {}));
    for scene in ["a.ase", "scene.ron"] {
        for command in ["dump", "check"] {
            let megabytes = folder.peak_megabytes(&[command, scene]);
            assert!(megabytes < 150, "{command} {scene}: {megabytes} MB");
        }
        let shown = picture(&folder, &[scene, "--time", "5.05"]);
        assert_eq!(shown[(150 + 12 * 130, 960)].0, RED);
        assert_eq!(shown[(149 + 12 * 130, 960)].0, [40, 80, 160, 255]);
    }
}

/// A file of one frame is flattened whole, and one of many in patches.
#[test]
fn each_frame_of_a_group_shows_as_it_does_alone() {
    const FRAMES: usize = 3;
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut layers = Vec::new();
        for index in 0..8 {
            let mut cels = Vec::new();
            for _ in 0..FRAMES {
                let color = [random.u8(..), random.u8(..), random.u8(..), random.u8(128..)];
                cels.push(([random.i16(-8..60), random.i16(-4..36), 8, 6], color));
            }
            // Two large layers stand still, one behind the small ones and one among them.
            match index {
                0 => cels = vec![([-8, 0, 76, 30], [200, 150, 100, 255]); FRAMES],
                4 => cels = vec![([10, 10, 40, 30], [0, 90, 200, 100]); FRAMES],
                _ => {}
            }
            let blend = random.choice([0, 0, 1, 2, 16]).unwrap();
            layers.push(AseLayer { name: "a", blend, cels, ..AseLayer::default() });
        }
        // The key is the colour of the back layer, which a patch must not bring back.
        let key = if seed % 2 == 0 { "" } else { "color_key: \"#c89664\"" };
        let folder =
            Folder::with_scene(&format!("(design_size: (80, 40), children: [(image: \"a.ase#group\", {key})])"));
        for frame in 0..FRAMES {
            folder.write("a.ase", aseprite([64, 40], &[100; FRAMES], &grouped(&layers)));
            let animated = folder.render(&["--time", &format!("0.{frame}5")]);
            let mut still = layers.clone();
            for layer in &mut still {
                layer.cels = vec![layer.cels[frame]];
            }
            folder.write("a.ase", aseprite([64, 40], &[100], &grouped(&still)));
            assert_eq!(difference(&animated, &folder.render(&[])), 0, "seed {seed}, frame {frame}");
        }
    }
}
