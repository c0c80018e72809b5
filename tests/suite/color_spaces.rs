//! Images and paint files that state a colour profile or a gamma.

use image::{ExtendedColorType, ImageEncoder, codecs};
use moxcms::ColorProfile;

use crate::{
    imports::writers::{AseLayer, aseprite_with_profile, zipped},
    support::Folder,
};

const STORED: [u8; 3] = [200, 60, 40];
/// What that comes to in sRGB, from Display P3, Adobe RGB and linear light.
const FROM_P3: [u8; 3] = [217, 42, 23];
const FROM_ADOBE: [u8; 3] = [231, 57, 33];
const FROM_LINEAR: [u8; 3] = [229, 133, 110];

type Chunk = ([u8; 4], Vec<u8>);

fn gamma(inverse: u32) -> Chunk {
    (*b"gAMA", inverse.to_be_bytes().into())
}

fn primaries(numbers: [u32; 8]) -> Chunk {
    (*b"cHRM", numbers.iter().flat_map(|number| number.to_be_bytes()).collect())
}

fn icc(profile: &[u8]) -> Chunk {
    let mut packer = flate2::write::ZlibEncoder::new(b"profile\0\0".to_vec(), Default::default());
    std::io::Write::write_all(&mut packer, profile).unwrap();
    (*b"iCCP", packer.finish().unwrap())
}

fn p3() -> Vec<u8> {
    ColorProfile::new_display_p3().encode().unwrap()
}

fn adobe() -> Vec<u8> {
    ColorProfile::new_adobe_rgb().encode().unwrap()
}

/// One row of pixels.
fn png_of(color: png::ColorType, depth: png::BitDepth, data: &[u8], chunks: &[Chunk]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let width = data.len() * 8 / (color.samples() * depth as usize);
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    chunks.iter().for_each(|(name, data)| writer.write_chunk(png::chunk::ChunkType(*name), data).unwrap());
    writer.write_image_data(data).unwrap();
    drop(writer);
    bytes
}

fn png(chunks: &[Chunk]) -> Vec<u8> {
    png_of(png::ColorType::Rgb, png::BitDepth::Eight, &STORED, chunks)
}

#[track_caller]
fn assert_shows(folder: &Folder, scene: &str, expected: [u8; 3], levels: u8) {
    folder.stdout(&["render", scene, "-o", "shown.png"]);
    let shown = image::open(folder.path("shown.png")).unwrap().into_rgb8()[(0, 0)].0;
    assert!(shown.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= levels), "{scene}: {shown:?}, not {expected:?}");
}

#[test]
fn a_png_shows_in_the_colours_that_it_states() {
    let folder = Folder::new();
    let p3_primaries = primaries([31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000]);
    for (chunks, expected) in [
        (vec![icc(&p3())], FROM_P3),
        (vec![gamma(100_000), icc(&adobe())], FROM_ADOBE),
        (vec![(*b"cICP", vec![12, 13, 0, 1]), icc(&adobe())], FROM_P3),
        (vec![gamma(45_455), p3_primaries], FROM_P3),
        (vec![gamma(100_000)], FROM_LINEAR),
    ] {
        folder.write("a.png", png(&chunks));
        assert_shows(&folder, "a.png", expected, 1);
    }
    let grey = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    folder.write("a.png", png_of(png::ColorType::Grayscale, png::BitDepth::Eight, &[55], &[icc(&grey)]));
    assert_shows(&folder, "a.png", [128; 3], 1);
    // In 8 bits this would be black.
    folder.write("a.png", png_of(png::ColorType::Grayscale, png::BitDepth::Sixteen, &[0, 100], &[gamma(100_000)]));
    assert_shows(&folder, "a.png", [5; 3], 1);
}

#[test]
fn all_that_means_srgb_keeps_its_palette_to_the_bit() {
    let folder = Folder::new();
    let ramp: Vec<u8> = (0..=255).flat_map(|level| [level, 255 - level, level / 3]).collect();
    let srgb_primaries = primaries([31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000]);
    let mut screen = ColorProfile::new_srgb();
    screen.cicp = None;
    for curve in [&mut screen.red_trc, &mut screen.green_trc, &mut screen.blue_trc] {
        *curve = Some(moxcms::curve_from_gamma(2.2));
    }
    for chunks in [
        vec![gamma(45_455)],
        vec![gamma(45_000), srgb_primaries],
        vec![gamma(0)],
        vec![(*b"sRGB", vec![0]), gamma(100_000)],
        vec![icc(&ColorProfile::new_srgb().encode().unwrap())],
        vec![icc(&screen.encode().unwrap())],
        vec![icc(b"no profile at all")],
    ] {
        folder.write("a.png", png_of(png::ColorType::Rgb, png::BitDepth::Eight, &ramp, &chunks));
        folder.write("scene.ron", r#"(design_size: (256, 1), filter: Nearest, children: [(image: "a.png")])"#);
        assert!(image::DynamicImage::from(folder.render(&[])).into_rgb8().into_raw() == ramp, "{:?}", chunks[0].0);
    }
}

#[test]
fn jpeg_webp_and_paint_files_are_converted_too() {
    let folder = Folder::new();
    let (mut jpeg, mut webp) = (Vec::new(), Vec::new());
    fn encode(mut encoder: impl ImageEncoder) {
        encoder.set_icc_profile(p3()).unwrap();
        encoder.write_image(&STORED, 1, 1, ExtendedColorType::Rgb8).unwrap();
    }
    encode(codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100));
    encode(codecs::webp::WebPEncoder::new_lossless(&mut webp));
    let layer = AseLayer { name: "a", cels: vec![([0, 0, 1, 1], [200, 60, 40, 255])], ..AseLayer::default() };
    let stack = br#"<image w="1" h="1"><stack><layer name="a" src="a.png"/></stack></image>"#;

    // A flat RGB picture, with a resource of an odd length before the profile.
    let sized = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let resource =
        |id: u16, data: &[u8]| [b"8BIM", &id.to_be_bytes()[..], &[0, 0], &sized(data), &[0][..data.len() % 2]].concat();
    let header = b"8BPS\0\x01\0\0\0\0\0\0\0\x03\0\0\0\x01\0\0\0\x01\0\x08\0\x03";
    let resources = sized(&[resource(2999, b"odd"), resource(1039, &p3())].concat());
    let psd = [&header[..], &sized(&[]), &resources, &sized(&[]), &[0, 0], &STORED].concat();

    for (name, bytes) in [
        ("a.jpg", jpeg),
        ("a.webp", webp),
        ("a.ase", aseprite_with_profile([1, 1], &[100], &[layer], &p3())),
        ("a.ora", zipped(&[("stack.xml", stack.to_vec()), ("a.png", png(&[icc(&p3())]))])),
        ("a.psd", psd),
    ] {
        folder.write(name, bytes);
        assert_shows(&folder, name, FROM_P3, 2);
    }
}

#[test]
fn a_colour_key_matches_the_stored_values() {
    let folder = Folder::new();
    // Both greens lie outside sRGB, and are converted to the same one.
    let row = [STORED, [0, 255, 0], [20, 255, 0]].concat();
    folder.write("a.png", png_of(png::ColorType::Rgb, png::BitDepth::Eight, &row, &[icc(&p3())]));
    let layer = AseLayer { name: "a", cels: vec![([0, 0, 1, 1], [200, 60, 40, 255])], ..AseLayer::default() };
    folder.write("a.ase", aseprite_with_profile([3, 1], &[100], &[layer], &p3()));
    let tiles =
        r##"tiles: (cell: (3, 1), sets: [(first: 1, image: "a.png", color_key: "#c83c28")], chunks: [(rows: ["1"])])"##;
    for (node, alphas) in [
        (r##"image: "a.png", color_key: "#c83c28""##, [0, 255, 255]),
        (r##"image: "a.png", color_key: "#00ff00""##, [255, 0, 255]),
        (r##"image: "a.ase#a", color_key: "#c83c28""##, [0, 0, 0]),
        (tiles, [0, 255, 255]),
    ] {
        folder.write("scene.ron", format!(r##"(design_size: (3, 1), background: "#00000000", children: [({node})])"##));
        assert_eq!(folder.render(&[]).pixels().map(|pixel| pixel[3]).collect::<Vec<_>>(), alphas, "{node}");
    }
}

#[test]
fn exports_get_the_converted_pixels() {
    let folder = Folder::with_scene(r#"(design_size: (1, 1), children: [(name: "a", image: "a.png")])"#);
    folder.write("a.png", png(&[icc(&p3())]));
    for export in ["out.tmx", "out.tscn", "out.cpp"] {
        folder.stdout(&["convert", "scene.ron", "-o", export]);
        assert!(std::fs::read_to_string(folder.path(export)).unwrap().contains("out-art/a.png"));
    }
    let written = image::open(folder.path("out-art/a.png")).unwrap().into_rgb8()[(0, 0)].0;
    assert!(written.iter().zip(FROM_P3).all(|(a, b)| a.abs_diff(b) <= 1), "{written:?}");
}

/// The values are those that Godot 4.6 and Tiled 1.8 and 1.12 draw.
#[test]
fn tiled_and_godot_files_show_their_images_as_those_do() {
    let folder = Folder::new();
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
        <imagelayer><image source="a.png" width="1" height="1"/></imagelayer></map>"#;
    let scene = "[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"res://a.png\" id=\"1\"]\n\
        [node name=\"A\" type=\"Sprite2D\"]\ntexture = ExtResource(\"1\")\ncentered = false\n";
    folder.write("a.tmx", map);
    folder.write("a.tscn", scene);
    folder.write("project.godot", "config_version=5\n");
    for (chunks, in_godot) in [
        (vec![icc(&adobe())], STORED),
        (vec![gamma(100_000)], [228, 132, 110]),
        (vec![gamma(100_000), icc(&adobe())], [228, 132, 110]),
        (vec![gamma(55_556)], [209, 78, 56]),
        (vec![gamma(47_000)], STORED),
    ] {
        folder.write("a.png", png(&chunks));
        for (file, expected) in [("a.tmx", STORED), ("a.tscn", in_godot)] {
            assert_shows(&folder, file, expected, 1);
            folder.stdout(&["convert", file, "-o", "same.ron", "--force"]);
            assert_shows(&folder, "same.ron", expected, 1);
        }
    }
}
