//! Photoshop's colour modes, masks, adjustments, fills and effects.

use std::io::Write;

use super::{BLUE, CLEAR, GREEN, GREY, RED, WHITE, assert_row, assert_row_within};
use crate::{
    imports::{order, picture, told},
    support::Folder,
};

const BLACK: [u8; 4] = [0, 0, 0, 255];

/// One row high.
#[derive(Clone)]
struct Layer {
    left: i32,
    width: i32,
    mode: &'static [u8; 4],
    opacity: u8,
    is_clipped: bool,
    /// Each id with the number of its compression and its data.
    channels: Vec<(i16, Vec<u8>)>,
    mask: Vec<u8>,
    blocks: Vec<(&'static [u8; 4], Vec<u8>)>,
}

fn words(words: &[i16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

fn longs(longs: &[i32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_be_bytes()).collect()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&longs(&[bytes.len() as i32]), bytes].concat()
}

fn raw(bytes: &[u8]) -> Vec<u8> {
    [&[0, 0], bytes].concat()
}

fn pixels(left: i32, colors: &[[u8; 4]]) -> Layer {
    let channel = |(id, index): (i16, usize)| (id, raw(&colors.iter().map(|color| color[index]).collect::<Vec<_>>()));
    let channels = [(0, 0), (1, 1), (2, 2), (-1, 3)].map(channel).into();
    let width = colors.len() as i32;
    Layer {
        left,
        width,
        mode: b"norm",
        opacity: 255,
        is_clipped: false,
        channels,
        mask: Vec::new(),
        blocks: Vec::new(),
    }
}

impl Layer {
    fn with(mut self, key: &'static [u8; 4], block: Vec<u8>) -> Self {
        self.blocks.push((key, block));
        self
    }

    /// From the canvas's left edge. It hides all beyond `values`.
    fn masked(mut self, values: &[u8], density: u8) -> Self {
        self.mask = [longs(&[0, 0, 1, values.len() as i32]), vec![0, 16, 1, density]].concat();
        self.channels.push((-2, raw(values)));
        self
    }

    fn record(&self) -> Vec<u8> {
        let mut bytes = longs(&[0, self.left, 1, self.left + self.width]);
        bytes.extend(words(&[self.channels.len() as i16]));
        for (id, data) in &self.channels {
            bytes.extend([words(&[*id]), longs(&[data.len() as i32])].concat());
        }
        bytes.extend([b"8BIM", self.mode, &[self.opacity, self.is_clipped.into(), 0, 0]].map(|part| *part).concat());
        let blocks = self.blocks.iter().flat_map(|(key, data)| [&b"8BIM"[..], *key, &sized(data)].concat());
        bytes.extend(sized(&[sized(&self.mask), sized(&[]), b"\x01a\0\0".into(), blocks.collect()].concat()));
        bytes
    }
}

/// `head` is the group's own record.
fn group(head: Layer, layers: &[Layer]) -> Vec<Layer> {
    [&[pixels(0, &[]).with(b"lsct", longs(&[3]))], layers, &[head.with(b"lsct", longs(&[1]))]].concat()
}

fn passing() -> Layer {
    Layer { mode: b"pass", ..pixels(0, &[]) }
}

/// All but the flattened picture. Layers of more than 8 bits are in a block of their own.
fn file(
    width: i32,
    [channels, bits, color_mode]: [i16; 3],
    palette: &[u8],
    layers: &[Layer],
    blocks: &[u8],
) -> Vec<u8> {
    let mut records = words(&[layers.len() as i16]);
    records.extend(layers.iter().flat_map(Layer::record));
    records.extend(layers.iter().flat_map(|layer| &layer.channels).flat_map(|(_, data)| data));
    let section = match bits {
        16 | 32 => [vec![0; 8], format!("8BIMLr{bits}").into(), sized(&records)].concat(),
        _ => [&sized(&records), &[0; 4][..], blocks].concat(),
    };
    let header = [b"8BPS".into(), words(&[1, 0, 0, 0, channels]), longs(&[1, width]), words(&[bits, color_mode])];
    [header.concat(), sized(palette), sized(&[]), sized(&section)].concat()
}

fn folder_with(bytes: Vec<u8>) -> Folder {
    let folder = Folder::new();
    folder.write("a.psd", bytes);
    folder
}

fn rgb_file(width: usize, layers: &[Layer]) -> Vec<u8> {
    file(width as i32, [3, 8, 3], &[], layers, &[])
}

#[track_caller]
fn assert_shows(layers: &[Layer], expected: &[[u8; 4]]) {
    assert_row_within(2, &picture(&folder_with(rgb_file(expected.len(), layers)), &["a.psd"]), expected);
}

/// Each value starts with its type.
fn object(items: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let items_bytes = items.iter().flat_map(|(key, value)| [&sized(key.as_bytes())[..], value].concat());
    [b"Objc".into(), longs(&[0]), sized(b"null"), longs(&[items.len() as i32]), items_bytes.collect()].concat()
}

fn descriptor(items: &[(&str, Vec<u8>)]) -> Vec<u8> {
    [&longs(&[16]), &object(items)[4..]].concat()
}

fn list(values: &[Vec<u8>]) -> Vec<u8> {
    [b"VlLs".into(), longs(&[values.len() as i32]), values.concat()].concat()
}

fn number(number: f64) -> Vec<u8> {
    [&b"doub"[..], &number.to_be_bytes()].concat()
}

fn choice(name: &str) -> Vec<u8> {
    [b"enum".into(), sized(b"type"), sized(name.as_bytes())].concat()
}

fn color([r, g, b, _]: [u8; 4]) -> (&'static str, Vec<u8>) {
    ("Clr ", object(&[("Rd  ", number(r.into())), ("Grn ", number(g.into())), ("Bl  ", number(b.into()))]))
}

fn with_effect(layer: Layer, key: &str, settings: &[(&str, Vec<u8>)]) -> Layer {
    let settings = [&[("enab", b"bool\x01".into()), ("Md  ", choice("Nrml"))], settings].concat();
    layer.with(b"lfx2", [longs(&[0]), descriptor(&[(key, object(&settings))])].concat())
}

#[test]
fn each_color_mode_and_depth_opens_with_layers_and_without() {
    let orange = [255, 128, 0, 255];
    let floats = |floats: &[f32]| floats.iter().flat_map(|float| float.to_be_bytes()).collect();
    for (format @ [count, _, _], samples, expected) in [
        ([3, 8, 3], vec![255, 128, 0], orange),
        ([3, 16, 3], vec![255, 255, 128, 128, 0, 0], orange),
        ([3, 32, 3], floats(&[1.0, 0.216, 0.0]), orange),
        ([1, 8, 1], vec![128], GREY),
        ([1, 16, 1], vec![128, 128], GREY),
        ([4, 8, 4], vec![255, 128, 0, 255], orange),
        ([3, 8, 9], vec![137, 128, 128], GREY),
    ] {
        let channels = (0..).zip(samples.chunks(samples.len() / count as usize).map(raw)).collect();
        let layered = file(1, format, &[], &[Layer { channels, ..pixels(0, &[CLEAR]) }], &[]);
        let flat = [file(1, format, &[], &[], &[]), raw(&samples)].concat();
        for bytes in [layered, flat] {
            assert_row(&picture(&folder_with(bytes), &["a.psd"]), &[expected]);
        }
    }
    let mut palette = [0; 768];
    (palette[1], palette[512]) = (255, 255);
    let indexed = [file(2, [1, 8, 2], &palette, &[], &[]), raw(&[1, 0])].concat();
    assert_row(&picture(&folder_with(indexed), &["a.psd"]), &[RED, BLUE]);
    let bitmap = [file(2, [1, 1, 0], &[], &[], &[]), raw(&[0b1000_0000])].concat();
    assert_row(&picture(&folder_with(bitmap), &["a.psd"]), &[BLACK, WHITE]);
}

#[test]
fn each_compression_is_unpacked() {
    let zlib = |compression: i16, bytes: &[u8]| {
        let mut packer = flate2::write::ZlibEncoder::new(words(&[compression]), Default::default());
        packer.write_all(bytes).unwrap();
        packer.finish().unwrap()
    };
    let runs = [words(&[1, 4]), vec![255, 128, 0, 255]].concat();
    for (bits, channel) in [
        (8, runs),
        (8, zlib(2, &[128, 128, 255])),
        (8, zlib(3, &[128, 0, 127])),
        (16, zlib(3, &[128, 128, 0, 0, 127, 127])),
    ] {
        let layer = Layer { channels: vec![(0, channel)], ..pixels(0, &[CLEAR; 3]) };
        assert_row(&picture(&folder_with(file(3, [1, bits, 1], &[], &[layer], &[])), &["a.psd"]), &[GREY, GREY, WHITE]);
    }
}

#[test]
fn a_mask_has_a_density_and_lets_a_group_pass_through() {
    let paper = pixels(0, &[RED; 3]);
    assert_shows(
        &[paper.clone(), pixels(0, &[BLUE; 3]).masked(&[0, 255], 128)],
        &[[128, 0, 127, 255], BLUE, [128, 0, 127, 255]],
    );

    let shade = Layer { mode: b"mul ", ..pixels(0, &[GREY; 3]) };
    let masked = group(passing().masked(&[255, 128], 255), std::slice::from_ref(&shade));
    assert_shows(&[vec![paper.clone()], masked].concat(), &[[128, 0, 0, 255], [191, 0, 0, 255], RED]);

    // The group's opacity acts on what its layers make together.
    let faded = group(Layer { opacity: 128, ..passing() }, &[pixels(0, &[GREEN]), shade]);
    assert_shows(&[vec![paper], faded].concat(), &[[127, 64, 0, 255], [191, 0, 0, 255], [191, 0, 0, 255]]);
}

#[test]
fn a_vector_mask_cuts_out_a_fill() {
    let record = |head: Vec<u8>| [&head[..], &vec![0; 26 - head.len()]].concat();
    let knot = |x: i32, y: i32| record([words(&[2]), longs(&[y << 24, x << 22].repeat(3))].concat());
    let outline = [record(words(&[0, 4, 1])), knot(1, 0), knot(3, 0), knot(3, 1), knot(1, 1)].concat();
    let fill = pixels(0, &[]).with(b"SoCo", descriptor(&[color(GREEN)]));
    for (flags, expected) in [(0, [CLEAR, GREEN, GREEN, CLEAR]), (1, [GREEN, CLEAR, CLEAR, GREEN]), (4, [GREEN; 4])] {
        assert_shows(&[fill.clone().with(b"vmsk", [longs(&[3, flags]), outline.clone()].concat())], &expected);
    }
}

#[test]
fn adjustments_change_the_layers_behind_them() {
    let unchanged_levels = words(&[0, 255, 0, 255, 100]).repeat(3);
    let hue = |colorizes: i16, colorizing: [i16; 3], master: [i16; 3]| {
        [words(&[2, colorizes << 8]), words(&colorizing), words(&master), vec![0; 84]].concat()
    };
    let stop = |place: i32, color: [i16; 3]| [longs(&[place, 50]), words(&[0]), words(&color), vec![0; 4]].concat();
    let map = [words(&[1, 0, 0, 0, 2]), stop(0, [0; 3]), stop(4096, [-1, 0, 0]), words(&[0, 2, 0])].concat();
    for (key, settings, expected) in [
        (b"nvrt", Vec::new(), [55, 155, 205]),
        (b"levl", [words(&[2, 50, 200, 0, 255, 100]), unchanged_levels].concat(), [255, 85, 0]),
        (b"curv", [vec![0], words(&[1, 0, 1, 3, 0, 0, 150, 100, 255, 255])].concat(), [230, 150, 83]),
        (b"brit", words(&[20, 0]), [220, 120, 70]),
        (b"expA", [words(&[1]), [-2.2_f32, 0.0, 1.0].map(f32::to_be_bytes).concat()].concat(), [100, 50, 25]),
        (b"hue2", hue(0, [0; 3], [120, 0, 0]), [50, 200, 100]),
        (b"hue2", hue(0, [0; 3], [0, -100, 0]), [125; 3]),
        (b"hue2", hue(1, [240, 100, 0], [0; 3]), [0, 0, 250]),
        (b"blwh", descriptor(&[("Rd  ", number(40.0)), ("Yllw", number(60.0))]), [120; 3]),
        (b"grdm", map, [124, 0, 0]),
        (b"post", words(&[2]), [255, 0, 0]),
        (b"thrs", words(&[100]), [255; 3]),
    ] {
        let brown = [200, 100, 50, 255];
        let [r, g, b] = expected;
        let adjustment = pixels(0, &[]).with(key, settings).masked(&[255, 255], 255);
        assert_shows(
            &[pixels(0, &[brown; 3]), pixels(1, &[brown]), adjustment],
            &[[r, g, b, 255], [r, g, b, 255], brown],
        );
    }
    let clipped = Layer { is_clipped: true, ..pixels(0, &[]).with(b"nvrt", Vec::new()) };
    assert_shows(&[pixels(0, &[WHITE; 2]), pixels(1, &[WHITE]), clipped], &[WHITE, BLACK]);
}

#[test]
fn effects_are_part_of_their_layer() {
    let paper = pixels(0, &[WHITE; 5]);
    let bar = pixels(1, &[RED; 2]);
    let shadow = [color(BLUE), ("lagl", number(180.0)), ("Dstn", number(1.0))];
    let stroke = |side| [color(BLUE), ("Styl", choice(side)), ("Sz  ", number(1.0))];
    let stop = |place, value| object(&[("Lctn", number(place)), ("Mdpn", number(50.0)), color(value)]);
    let gradient = object(&[("Intr", number(0.0)), ("Clrs", list(&[stop(0.0, BLACK), stop(4096.0, BLUE)]))]);
    for (key, settings, expected) in [
        ("DrSh", &shadow[..], [WHITE, RED, RED, BLUE, WHITE]),
        ("IrSh", &shadow, [WHITE, BLUE, RED, WHITE, WHITE]),
        ("FrFX", &stroke("OutF"), [BLUE, RED, RED, BLUE, WHITE]),
        ("FrFX", &stroke("InsF"), [WHITE, BLUE, BLUE, WHITE, WHITE]),
        ("OrGl", &[color(BLUE), ("blur", number(1.0)), ("Ckmt", number(100.0))], [BLUE, RED, RED, BLUE, WHITE]),
        ("SoFi", &[color(BLUE), ("Opct", number(50.0))], [WHITE, [127, 0, 128, 255], [127, 0, 128, 255], WHITE, WHITE]),
        ("GrFl", &[("Grad", gradient)], [WHITE, [0, 0, 64, 255], [0, 0, 191, 255], WHITE, WHITE]),
    ] {
        assert_shows(&[paper.clone(), with_effect(bar.clone(), key, settings)], &expected);
    }
    // The fill opacity leaves the effects as they are.
    let hollow = with_effect(bar.clone(), "FrFX", &stroke("OutF")).with(b"iOpa", vec![0; 4]);
    assert_shows(&[paper, hollow], &[BLUE, WHITE, WHITE, BLUE, WHITE]);

    let soft = with_effect(bar, "DrSh", &[color(BLUE), ("blur", number(2.0))]);
    let folder = folder_with(rgb_file(7, &[soft]));
    assert_eq!(order(&folder, &["a.psd"]), ["a"]);
    let alphas: Vec<_> = picture(&folder, &["a.psd"]).pixels().map(|pixel| pixel[3]).collect();
    assert!(alphas[0] == alphas[3] && alphas[3] > alphas[4] && alphas[4] > 0 && alphas[5] == 0, "{alphas:?}");
}

#[test]
fn a_pattern_is_repeated() {
    let slot = |levels: [u8; 2]| {
        [longs(&[1]), sized(&[longs(&[8, 0, 0, 1, 2]), vec![0, 8, 0], levels.into()].concat())].concat()
    };
    let head = [longs(&[1, 3]), words(&[1, 2, 0, 0]), b"\x01p".into(), longs(&[3, 0, 0, 0, 1, 2, 3])].concat();
    let pattern = [head, slot([255, 0]), slot([0, 0]), slot([0, 255]), longs(&[0, 0])].concat();
    let block = [b"8BIMPatt".into(), sized(&sized(&pattern))].concat();
    let id = [b"TEXT".into(), longs(&[1]), words(&[b'p'.into()])].concat();
    let fill = pixels(0, &[]).with(b"PtFl", descriptor(&[("Ptrn", object(&[("Idnt", id)]))]));
    assert_row(&picture(&folder_with(file(3, [3, 8, 3], &[], &[fill], &block)), &["a.psd"]), &[RED, BLUE, RED]);
}

#[test]
fn what_cannot_be_drawn_is_named_and_the_rest_is_drawn() {
    let layers = [
        with_effect(pixels(0, &[RED]), "ebbl", &[]),
        Layer { mode: b"diss", ..pixels(1, &[GREEN]) },
        pixels(0, &[]).with(b"vibA", Vec::new()),
        pixels(0, &[]).with(b"levl", vec![0; 3]),
    ];
    assert_shows(&layers, &[RED, GREEN]);
    let told = told(&folder_with(rgb_file(2, &layers)), "a.psd");
    for part in ["a bevel", "mode Dissolve", "a Vibrance adjustment", "a Levels adjustment"] {
        assert!(told.contains(part), "{told}");
    }
}

#[test]
fn a_layer_that_claims_to_be_huge_is_refused_before_it_is_unpacked() {
    let huge = Layer { width: 1 << 30, ..pixels(0, &[RED]) };
    assert!(told(&folder_with(rgb_file(1, &[huge])), "a.psd").contains("past the limit"));
}

/// It has most of what the reader knows, for the test of damaged files.
pub fn varied() -> Vec<u8> {
    let glowing = with_effect(pixels(1, &[RED; 2]), "OrGl", &[color(BLUE), ("blur", number(2.0))]);
    let curves = pixels(0, &[]).with(b"curv", [vec![0], words(&[1, 0, 1, 3, 0, 0, 150, 100, 255, 255])].concat());
    rgb_file(4, &[vec![pixels(0, &[WHITE; 4])], group(passing().masked(&[255, 128], 200), &[glowing, curves])].concat())
}
