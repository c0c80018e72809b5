//! Comparing pictures, and leaving the evidence when they differ.

use std::{fs, path::PathBuf};

use image::{Rgb, RgbImage, Rgba, RgbaImage};

/// At most `pixels` pixels may be more than `levels` of 255 off, in any premultiplied channel.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub levels: u8,
    pub pixels: usize,
}

pub const EXACT: Tolerance = Tolerance { levels: 0, pixels: 0 };
/// GPUs may round a filtered or blended value either way.
pub const ROUNDING: Tolerance = Tolerance { levels: 1, pixels: 0 };

#[track_caller]
pub fn assert_alike(label: &str, actual: &RgbaImage, expected: &RgbaImage, tolerance: Tolerance) {
    if let Err(report) = compare(label, actual, std::slice::from_ref(expected), tolerance) {
        panic!("{report}");
    }
}

/// `pixel` takes a column and a row from the top left.
#[track_caller]
pub fn assert_pixels(label: &str, actual: &RgbaImage, tolerance: Tolerance, pixel: impl Fn(u32, u32) -> [u8; 4]) {
    let expected = RgbaImage::from_fn(actual.width(), actual.height(), |x, y| Rgba(pixel(x, y)));
    assert_alike(label, actual, &expected, tolerance);
}

/// Measures each channel against the range that it has among the `expected` pictures.
pub fn compare(label: &str, actual: &RgbaImage, expected: &[RgbaImage], tolerance: Tolerance) -> Result<(), String> {
    assert_eq!(actual.dimensions(), expected[0].dimensions(), "{label}");
    let distance = |x, y| {
        let found = premultiplied(actual[(x, y)]);
        let mut above = [u8::MAX; 4];
        let mut below = [u8::MAX; 4];
        for picture in expected {
            for (channel, wanted) in premultiplied(picture[(x, y)]).into_iter().enumerate() {
                above[channel] = above[channel].min(found[channel].saturating_sub(wanted));
                below[channel] = below[channel].min(wanted.saturating_sub(found[channel]));
            }
        }
        above.into_iter().chain(below).max().unwrap()
    };
    let outliers: Vec<_> = (actual.enumerate_pixels().map(|(x, y, _)| (distance(x, y), x, y)))
        .filter(|&(distance, ..)| distance > tolerance.levels)
        .collect();
    if outliers.len() <= tolerance.pixels {
        return Ok(());
    }

    let folder = evidence_folder(label);
    let difference = RgbImage::from_fn(actual.width(), actual.height(), |x, y| match distance(x, y) {
        near if near <= tolerance.levels => Rgb([near.saturating_mul(16); 3]),
        far => Rgb([far.saturating_add(128), 0, 0]),
    });
    actual.save(folder.join("actual.png")).unwrap();
    expected[0].save(folder.join("expected.png")).unwrap();
    difference.save(folder.join("difference.png")).unwrap();
    let &(largest, x, y) = outliers.iter().max().unwrap();
    Err(format!(
        "{label}: {} pixels are more than {} off, and {} may be. The largest difference is {largest}, \
         at ({x}, {y}): {:?} for {:?}. See {}",
        outliers.len(),
        tolerance.levels,
        tolerance.pixels,
        actual[(x, y)].0,
        expected[0][(x, y)].0,
        folder.display(),
    ))
}

/// Where a failure of the running test leaves its files.
pub fn evidence_folder(label: &str) -> PathBuf {
    let plain = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_");
    let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(plain(&test)).join(plain(label));
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The straight colour of a faint pixel is mostly rounding error, so it counts by its alpha.
fn premultiplied(Rgba([r, g, b, a]): Rgba<u8>) -> [u8; 4] {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}
