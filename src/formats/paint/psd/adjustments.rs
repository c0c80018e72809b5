//! Adjustment layers, as functions from one colour to another.

use std::sync::Arc;

use glam::{U8Vec3, Vec2, Vec3};

use super::{
    super::{colors::Model, damaged},
    Result,
    descriptor::Descriptor,
    gradient::{FULL_SCALE, Gradient, Mixing, Stop},
    reader::Reader,
    sections::{Blocks, Key},
};
use crate::art::painting::{Adjustment, luma, with_luma};

type Read = fn(Reader<'_>, &Blocks<'_>) -> Result<Adjustment>;

/// The key of each kind, its name in a warning, and how it is read if it can be drawn.
const KINDS: [(&Key, &str, Option<Read>); 16] = [
    (b"levl", "a Levels adjustment", Some(levels)),
    (b"curv", "a Curves adjustment", Some(curves)),
    (b"brit", "a Brightness/Contrast adjustment", Some(brightness_and_contrast)),
    (b"expA", "an Exposure adjustment", Some(exposure)),
    (b"hue2", "a Hue/Saturation adjustment", Some(hue_and_saturation)),
    (b"blwh", "a Black & White adjustment", Some(black_and_white)),
    (b"grdm", "a Gradient Map adjustment", Some(gradient_map)),
    (b"nvrt", "an Invert adjustment", Some(|_, _| Ok(by_table(|_, level| 1.0 - level)))),
    (b"post", "a Posterize adjustment", Some(posterize)),
    (b"thrs", "a Threshold adjustment", Some(threshold)),
    (b"blnc", "a Color Balance adjustment", None),
    (b"vibA", "a Vibrance adjustment", None),
    (b"phfl", "a Photo Filter adjustment", None),
    (b"mixr", "a Channel Mixer adjustment", None),
    (b"selc", "a Selective Color adjustment", None),
    (b"clrL", "a Color Lookup adjustment", None),
];

/// `None` if the layer is no adjustment. The error names one that cannot be drawn.
pub(super) fn read(blocks: &Blocks<'_>, model: Model) -> Option<std::result::Result<Adjustment, &'static str>> {
    let (block, name, read) = KINDS.iter().find_map(|&(key, name, read)| Some((blocks.get(key)?, name, read)))?;
    // In CMYK and Lab they act on channels that the layers no longer have.
    let read = read.filter(|_| matches!(model, Model::Rgb | Model::Grey));
    let adjustment = read.and_then(|read| read(block, blocks).ok());
    Some(adjustment.map(|adjustment| if model == Model::Grey { in_grey(adjustment) } else { adjustment }).ok_or(name))
}

/// A grey picture's one channel takes the place of red.
fn in_grey(adjustment: Adjustment) -> Adjustment {
    Arc::new(move |color| [adjustment(color)[0]; 3])
}

/// `change` takes the number of a channel and its level, from 0 to 1.
fn by_table(change: impl Fn(usize, f32) -> f32) -> Adjustment {
    let table = |channel| std::array::from_fn(|level| (change(channel, level as f32 / 255.0) * 255.0).round() as u8);
    let tables: [[u8; 256]; 3] = std::array::from_fn(table);
    Arc::new(move |color| std::array::from_fn(|channel| tables[channel][usize::from(color[channel])]))
}

fn by_color(change: impl Fn(Vec3) -> Vec3 + Send + Sync + 'static) -> Adjustment {
    Arc::new(move |color| (change(U8Vec3::from(color).as_vec3() / 255.0) * 255.0).round().as_u8vec3().to_array())
}

fn numbers<const N: usize>(reader: &mut Reader<'_>) -> Result<[f32; N]> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        *number = reader.i16()?.into();
    }
    Ok(numbers)
}

/// Each channel has its own settings, and then all go through those that come first in the file.
fn levels(mut reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    reader.skip(2)?; // The version.
    let settings: Vec<_> = (0..4).map(|_| numbers(&mut reader)).collect::<Result<_>>()?;
    let apply = |[black, white, darkest, lightest, gamma]: [f32; 5], level: f32| {
        let stretched = ((level * 255.0 - black) / (white - black)).clamp(0.0, 1.0);
        (darkest + stretched.powf(100.0 / gamma) * (lightest - darkest)) / 255.0
    };
    Ok(by_table(|channel, level| apply(settings[0], apply(settings[channel + 1], level))))
}

fn curves(mut reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    if reader.u8()? != 0 {
        return Err(damaged("the curve is drawn by hand"));
    }
    reader.skip(2)?; // The version.
    let present = reader.u32()?;
    let mut curves: [Vec<Vec2>; 4] = Default::default();
    for (_, points) in curves.iter_mut().enumerate().filter(|(index, _)| present >> index & 1 != 0) {
        for _ in 0..reader.u16()?.min(256) {
            let [output, input] = numbers(&mut reader)?;
            points.push(Vec2::new(input, output) / 255.0);
        }
    }
    Ok(by_table(|channel, level| spline(&curves[0], spline(&curves[channel + 1], level))))
}

/// The natural cubic spline through `points`, which is level beyond them.
fn spline(points: &[Vec2], x: f32) -> f32 {
    let [first, .., last] = points else { return x };
    let steps: Vec<_> = points.windows(2).map(|pair| pair[1] - pair[0]).collect();
    // The second derivatives, from a system with three diagonals.
    let mut bends = vec![0.0; points.len()];
    let mut factors = vec![0.0; points.len()];
    for (pair, index) in steps.windows(2).zip(1..) {
        let pivot = 2.0 * (pair[0].x + pair[1].x) - pair[0].x * factors[index - 1];
        let turn = 6.0 * (pair[1].y / pair[1].x - pair[0].y / pair[0].x);
        factors[index] = pair[1].x / pivot;
        bends[index] = (turn - pair[0].x * bends[index - 1]) / pivot;
    }
    for index in (1..steps.len()).rev() {
        bends[index] -= factors[index] * bends[index + 1];
    }
    let x = x.max(first.x).min(last.x);
    let index = points.partition_point(|point| point.x <= x).clamp(1, steps.len()) - 1;
    let t = (x - points[index].x) / steps[index].x;
    let sag = t * (1.0 - t) * ((2.0 - t) * bends[index] + (1.0 + t) * bends[index + 1]) * steps[index].x.powi(2) / 6.0;
    (points[index].y + t * steps[index].y - sag).clamp(0.0, 1.0)
}

fn brightness_and_contrast(mut reader: Reader<'_>, blocks: &Blocks<'_>) -> Result<Adjustment> {
    let newer = blocks.get(b"CgEd").and_then(Descriptor::read).unwrap_or_default();
    let [brightness, contrast] = numbers(&mut reader)?;
    let brightness = newer.number("Brgh").unwrap_or(brightness);
    let contrast = newer.number("Cntr").unwrap_or(contrast) / 100.0;
    if newer.flag("useLegacy") == Some(false) {
        return Ok(by_table(|_, level| {
            let from_middle = brightened(level, brightness) - 0.5;
            0.5 + from_middle * (1.0 + 1.52 * contrast * (0.5 - from_middle.abs()))
        }));
    }
    let shift = brightness / 255.0;
    Ok(by_table(|_, level| match contrast {
        0.0.. => (level + shift - 0.5) / (1.0 - contrast) + 0.5,
        _ => (level - 0.5) * (1.0 + contrast) + 0.5 + shift,
    }))
}

/// Dark tones are scaled, and light ones bend towards white. Darkening undoes that.
fn brightened(level: f32, brightness: f32) -> f32 {
    let gain = (brightness.abs() / 110.0).exp2();
    let knee = 0.5 / gain;
    let lighter = |level: f32| {
        if level <= knee {
            return level * gain;
        }
        let t = (level - knee) / (1.0 - knee);
        let [first_slope, last_slope] =
            [gain, (1.0 + 12.0 * (gain - 1.0)).recip().max(0.1)].map(|slope| slope * (1.0 - knee));
        0.5 + 0.5 * t + t * (1.0 - t) * ((first_slope - 0.5) * (1.0 - t) - (last_slope - 0.5) * t)
    };
    if brightness >= 0.0 {
        return lighter(level).min(1.0);
    }
    (0..=1020_u16).map(|step| f32::from(step) / 1020.0).find(|&darker| lighter(darker) >= level).unwrap_or(1.0)
}

fn exposure(mut reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    const SCREEN_GAMMA: f32 = 2.2;
    reader.skip(2)?; // The version.
    let [stops, offset, gamma] = [reader.f32()?, reader.f32()?, reader.f32()?];
    let light = |level: f32| (level.powf(SCREEN_GAMMA) * stops.exp2() + offset).max(0.0);
    Ok(by_table(|_, level| light(level).powf((gamma * SCREEN_GAMMA).recip())))
}

fn hue_and_saturation(mut reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    let [_, _, colorizes, _] = reader.array()?;
    let scale = Vec3::new(360.0, 100.0, 100.0);
    let colorizing = Vec3::from(numbers(&mut reader)?) / scale;
    let master = Vec3::from(numbers(&mut reader)?) / scale;
    let mut ranges = Vec::new();
    for _ in 0..6 {
        ranges.push((numbers::<4>(&mut reader)?, Vec3::from(numbers(&mut reader)?) / scale));
    }
    ranges.retain(|(_, change)| *change != Vec3::ZERO);
    let lightened = |color: Vec3, by: f32| color.lerp(Vec3::splat(f32::from(by > 0.0)), by.abs());
    if colorizes != 0 {
        return Ok(by_color(move |color| from_hsl(colorizing.with_z(to_hsl(lightened(color, colorizing.z)).z))));
    }
    Ok(by_color(move |color| {
        let degrees = to_hsl(color).x * 360.0;
        let of_ranges: Vec3 = ranges.iter().map(|&(range, change)| change * share_in_range(range, degrees)).sum();
        // The lightness of a range moves a colour towards its own strongest or weakest channel.
        let extreme = if of_ranges.z > 0.0 { color.max_element() } else { color.min_element() };
        let hsl = to_hsl(lightened(color.lerp(Vec3::splat(extreme), of_ranges.z.abs().min(1.0)), master.z));
        let saturated = |now: f32, by: f32| if by > 0.0 { now / (1.0 - by).max(0.004) } else { now * (1.0 + by) };
        let saturation = saturated(saturated(hsl.y, master.y).min(1.0), of_ranges.y).clamp(0.0, 1.0);
        from_hsl(Vec3::new(hsl.x + master.x + of_ranges.x, saturation, hsl.z))
    }))
}

/// A range rises between its first two hues, and falls between its last two.
fn share_in_range(range: [f32; 4], degrees: f32) -> f32 {
    let [full, fading, end, at] = [range[1], range[2], range[3], degrees].map(|hue| (hue - range[0]).rem_euclid(360.0));
    (at / full).min((end - at) / (end - fading)).clamp(0.0, 1.0)
}

/// The hue is in turns.
fn to_hsl(color: Vec3) -> Vec3 {
    let (darkest, lightest) = (color.min_element(), color.max_element());
    let chroma = lightest - darkest;
    let lightness = (darkest + lightest) / 2.0;
    if chroma <= 0.0 {
        return Vec3::new(0.0, 0.0, lightness);
    }
    let strongest = color.max_position();
    let sixths = 2.0 * strongest as f32 + (color[(strongest + 1) % 3] - color[(strongest + 2) % 3]) / chroma;
    Vec3::new((sixths / 6.0).rem_euclid(1.0), chroma / (1.0 - (2.0 * lightness - 1.0).abs()), lightness)
}

fn from_hsl(hsl: Vec3) -> Vec3 {
    hsl.z + (from_hue(hsl.x) - 0.5) * hsl.y * (1.0 - (2.0 * hsl.z - 1.0).abs())
}

/// The purest colour of a hue, which is in turns.
pub(super) fn from_hue(hue: f32) -> Vec3 {
    Vec3::new(0.0, 4.0, 2.0).map(|sixths| (((hue * 6.0 + sixths).rem_euclid(6.0) - 3.0).abs() - 1.0).clamp(0.0, 1.0))
}

fn black_and_white(reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    let settings = Descriptor::read(reader).ok_or_else(|| damaged("its settings are missing"))?;
    let weights = ["Rd", "Yllw", "Grn", "Cyn", "Bl", "Mgnt"].map(|key| settings.fraction(key).unwrap_or(0.5));
    let tint = settings.object("tintColor").filter(|_| settings.flag("useTint") == Some(true));
    let tint = Vec3::from(["Rd", "Grn", "Bl"].map(|key| tint.and_then(|tint| tint.number(key)).unwrap_or(0.0))) / 255.0;
    Ok(by_color(move |color| {
        let sixths = to_hsl(color).x * 6.0;
        let [from, to] = [0, 1].map(|step| weights[(sixths as usize + step) % 6]);
        let weight = from + (to - from) * sixths.fract();
        let grey = color.min_element() + (color.max_element() - color.min_element()) * weight;
        with_luma(tint, grey.clamp(0.0, 1.0))
    }))
}

fn gradient_map(mut reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    const RGB: u16 = 0;
    let version = reader.u16()?;
    let [is_reversed, _is_dithered] = reader.array()?;
    let mixing = if version >= 3 { Mixing::named(reader.bytes(4)?) } else { Mixing::Classic };
    let _name = reader.text()?;
    let mut stops = Vec::new();
    for _ in 0..reader.u16()? {
        let place = reader.u32()? as f32 / FULL_SCALE;
        let midpoint = reader.u32()? as f32 / 100.0;
        if reader.u16()? != RGB {
            return Err(damaged("a stop is not in RGB"));
        }
        let value = Vec3::new(reader.u16()?.into(), reader.u16()?.into(), reader.u16()?.into()) / 65_535.0;
        reader.skip(4)?; // A fourth channel, and where the colour comes from.
        stops.push(Stop { place, midpoint, value });
    }
    let opacity_count = usize::from(reader.u16()?);
    reader.skip(opacity_count * 10 + 2)?; // The stops of opacity, which a map does not use, and a count.
    let gradient = Gradient::new(stops, Vec::new(), f32::from(reader.u16()?) / FULL_SCALE, mixing);
    Ok(by_color(move |color| {
        let [r, g, b, _] = gradient.color(if is_reversed == 0 { luma(color) } else { 1.0 - luma(color) });
        U8Vec3::new(r, g, b).as_vec3() / 255.0
    }))
}

fn posterize(mut reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    let [count] = numbers(&mut reader)?;
    Ok(by_table(|_, level| (level * 255.0 / 256.0 * count).floor() / (count - 1.0)))
}

fn threshold(mut reader: Reader<'_>, _: &Blocks<'_>) -> Result<Adjustment> {
    let [level] = numbers(&mut reader)?;
    Ok(by_color(move |color| Vec3::splat(f32::from((luma(color) * 255.0).round() >= level))))
}
