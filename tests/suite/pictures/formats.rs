//! Each kind of image file draws the colours that it holds.

use image::{ExtendedColorType, ImageEncoder, RgbImage, RgbaImage, codecs::jpeg::JpegEncoder};
use png::{BitDepth, ColorType};

use super::{
    art::{BLUE, GREEN, RED, WHITE, noise},
    compare::{ROUNDING, Tolerance, assert_pixels},
    draw::Easel,
};

const SIDE: u32 = 8;

/// The image in `bytes`, one to one on nothing.
fn draw(easel: &mut Easel, name: &str, bytes: &[u8], (width, height): (u32, u32)) -> RgbaImage {
    easel.folder.write(name, bytes);
    easel
        .draw(&format!(r##"design_size: ({width}, {height}), background: "#00000000", children: [(image: {name:?})]"##))
}

/// A channel's value, of `bits` bits.
fn sample(x: u32, y: u32, channel: usize, bits: u32) -> u32 {
    u32::from(u16::from_be_bytes([noise(x + 100 * channel as u32, y)[0], x as u8])) >> (16 - bits)
}

fn pack(values: impl Iterator<Item = u32>, bits: u32) -> Vec<u8> {
    let bits: Vec<u8> = values.flat_map(|value| (0..bits).rev().map(move |bit| (value >> bit & 1) as u8)).collect();
    bits.chunks(8).map(|byte| byte.iter().fold(0, |sum, bit| sum << 1 | bit)).collect()
}

/// With `keyed`, a `tRNS` chunk makes the first pixel's colour clear, or gives a palette alpha.
fn png_of(color: ColorType, bits: u32, keyed: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIDE, SIDE);
    encoder.set_color(color);
    encoder.set_depth(BitDepth::from_u8(bits as u8).unwrap());
    let pixel = |x, y| (0..color.samples()).map(move |channel| sample(x, y, channel, bits));
    if color == ColorType::Indexed {
        encoder.set_palette((0..1 << bits).flat_map(|index| noise(index, 0)[..3].to_vec()).collect::<Vec<_>>());
    }
    match color {
        ColorType::Indexed if keyed => encoder.set_trns(Vec::from_iter((0..1 << bits).map(|index| noise(index, 1)[0]))),
        _ if keyed => encoder.set_trns(pack(pixel(0, 0), 16)),
        _ => {}
    }
    let data = pack((0..SIDE * SIDE).flat_map(|index| pixel(index % SIDE, index / SIDE)), bits);
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    bytes
}

#[test]
fn png_in_every_colour_type_and_depth() {
    use ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    let mut easel = Easel::new();
    let kinds: [(_, &[u32], &[bool]); 5] = [
        (Grayscale, &[1, 2, 4, 8, 16], &[false, true]),
        (Indexed, &[1, 2, 4, 8], &[false, true]),
        (Rgb, &[8, 16], &[false, true]),
        (GrayscaleAlpha, &[8, 16], &[false]),
        (Rgba, &[8, 16], &[false]),
    ];
    for (color, depths, keys) in kinds {
        for (&bits, &keyed) in depths.iter().flat_map(|bits| keys.iter().map(move |keyed| (bits, keyed))) {
            let name = format!("{color:?}-{bits}-{keyed}.png");
            let picture = draw(&mut easel, &name, &png_of(color, bits, keyed), (SIDE, SIDE));
            assert_pixels(&name, &picture, ROUNDING, |x, y| {
                let raw = |channel| sample(x, y, channel, bits);
                let level = |channel| (f64::from(raw(channel)) * 255.0 / f64::from((1 << bits) - 1)).round() as u8;
                let is_key = keyed && (0..color.samples()).all(|channel| raw(channel) == sample(0, 0, channel, bits));
                let alpha = if is_key { 0 } else { 255 };
                match color {
                    Grayscale => [level(0), level(0), level(0), alpha],
                    GrayscaleAlpha => [0, 0, 0, 1].map(level),
                    Rgb => [level(0), level(1), level(2), alpha],
                    Rgba => [0, 1, 2, 3].map(level),
                    Indexed => {
                        let [r, g, b, _] = noise(raw(0), 0);
                        [r, g, b, if keyed { noise(raw(0), 1)[0] } else { 255 }]
                    }
                }
            });
        }
    }
}

#[test]
fn interlaced_png() {
    // Adam7's passes: the first column and row of each, and the steps between them.
    const PASSES: [(u32, u32, usize, usize); 7] =
        [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)];
    let mut lines = Vec::new();
    for (left, top, across, down) in PASSES {
        for y in (top..SIDE).step_by(down) {
            lines.push(0);
            lines.extend((left..SIDE).step_by(across).flat_map(|x| noise(x, y)));
        }
    }
    // The encoder cannot interlace, so the lines go into a zlib stream of one stored block.
    let (sum, sums) = lines.iter().fold((1, 0), |(a, b), &byte| (a + u32::from(byte), b + a + u32::from(byte)));
    let length = lines.len() as u16;
    let adler = ((sums % 65_521) << 16) | (sum % 65_521);
    let stream = [&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), &lines, &adler.to_be_bytes()];

    let mut info = png::Info::with_size(SIDE, SIDE);
    info.color_type = ColorType::Rgba;
    info.interlaced = true;
    let mut bytes = Vec::new();
    let encoder = png::Encoder::with_info(&mut bytes, info).unwrap();
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &stream.concat()).unwrap();
    assert_pixels("adam7", &draw(&mut Easel::new(), "adam7.png", &bytes, (SIDE, SIDE)), ROUNDING, noise);
}

#[test]
fn jpeg_is_upright_as_its_exif_data_says() {
    let mut easel = Easel::new();
    let quarters = [RED, GREEN, BLUE, WHITE];
    let stored = RgbImage::from_fn(64, 32, |x, y| {
        let [r, g, b, _] = quarters[(y / 16 * 2 + x / 32) as usize];
        image::Rgb([r, g, b])
    });
    // For orientations 1 to 8: which stored quarter shows at the top left, top right, bottom left and bottom right.
    let shown = [
        [0, 1, 2, 3],
        [1, 0, 3, 2],
        [3, 2, 1, 0],
        [2, 3, 0, 1],
        [0, 2, 1, 3],
        [2, 0, 3, 1],
        [3, 1, 2, 0],
        [1, 3, 0, 2],
    ];
    for (orientation, shown) in (1..).zip(shown) {
        let exif = [b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat();
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(&stored, 64, 32, ExtendedColorType::Rgb8).unwrap();
        let name = format!("{orientation}.jpg");
        let (width, height) = if orientation < 5 { (64, 32) } else { (32, 64) };
        let picture = draw(&mut easel, &name, &bytes, (width, height));
        let color = |x, y| quarters[shown[(y * 2 / height * 2 + x * 2 / width) as usize]];
        assert_pixels(&name, &picture, Tolerance { levels: 2, pixels: 0 }, color);
    }
}

#[test]
fn webp_with_alpha() {
    let mut easel = Easel::new();
    let color = |x, y| {
        let [r, g, b, _] = noise(x, y);
        [r, g, b, (x * 36) as u8]
    };
    easel.folder.paint("art.webp", SIDE, SIDE, color);
    let picture = easel.draw(r##"design_size: (8, 8), background: "#00000000", children: [(image: "art.webp")]"##);
    assert_pixels("webp", &picture, ROUNDING, color);
}
