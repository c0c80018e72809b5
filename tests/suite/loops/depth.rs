//! How fast each layer goes in a recording, measured in its decoded frames.

use std::f64::consts::TAU;

use image::{Frame, RgbaImage};

use super::{decode, record};
use crate::support::Folder;

const SIDE: u32 = 240;
/// Each layer is a strip of this breadth.
const BREADTH: u32 = 8;
/// In pixels a second. Eight bits of brightness place a wave to a fifth of a pixel.
const NOISE: f64 = 5.0;
/// The most that a speed may change from one frame to the next. A jump of one pixel would be 25.
const JOLT: f64 = 18.0;

#[derive(Clone, Copy)]
struct Strip {
    period: u32,
    ratio: f64,
    autoscroll: f64,
}

/// A scene whose layers are each one wave of brightness, so that its phase tells where the layer is.
/// They run along `axis`, and lie side by side.
struct Waves {
    folder: Folder,
    strips: Vec<Strip>,
    axis: usize,
}

impl Waves {
    fn new(strips: &[Strip], axis: usize, more_layers: &str) -> Self {
        let folder = Folder::new();
        let turned = |along: f64, across: f64| if axis == 0 { (along, across) } else { (across, along) };
        let mut layers = String::new();
        for (strip, number) in strips.iter().zip(0..) {
            let (width, height) = turned(strip.period.into(), BREADTH.into());
            folder.paint(&format!("{number}.png"), width as u32, height as u32, |x, y| {
                let level = 128.0 + 120.0 * (f64::from([x, y][axis]) / f64::from(strip.period) * TAU).cos();
                [level as u8, level as u8, level as u8, 255]
            });
            let across = if axis == 0 { SIDE - BREADTH * (number + 1) } else { BREADTH * number };
            layers += &format!(
                "(name: \"wave{number}\", image: \"{number}.png\", repeat: {}, ratio: {:?}, offset: {:?}, autoscroll: {:?}),",
                ["X", "Y"][axis],
                turned(strip.ratio, 0.0),
                turned(0.0, across.into()),
                turned(strip.autoscroll, 0.0),
            );
        }
        folder.write(
            "scene.ron",
            format!("(design_size: ({SIDE}, {SIDE}), children: [(layers: [{layers} {more_layers}])])"),
        );
        Self { folder, strips: strips.to_vec(), axis }
    }

    fn record(&self, name: &str, args: &[&str]) -> (String, Vec<Frame>) {
        (record(&self.folder, &[&[name, "--fps", "25"], args].concat()), decode(&self.folder, name))
    }

    /// Where a wave's crest lies in the picture, and how strong it is from 0 to 1.
    fn wave(&self, picture: &RgbaImage, number: usize) -> (f64, f64) {
        let (period, across) = (self.strips[number].period, BREADTH * number as u32 + BREADTH / 2);
        let (mut cos, mut sin) = (0.0, 0.0);
        for along in 0..period {
            let level = f64::from(if self.axis == 0 { picture[(along, across)] } else { picture[(across, along)] }[0]);
            let angle = f64::from(along) / f64::from(period) * TAU;
            cos += level * angle.cos();
            sin += level * angle.sin();
        }
        (sin.atan2(cos) / TAU * f64::from(period), sin.hypot(cos) / f64::from(period) / 60.0)
    }

    /// In pixels a second, to the right or down, from each frame to the next and from the last to the first.
    fn speeds(&self, frames: &[Frame], number: usize) -> Vec<f64> {
        let period = f64::from(self.strips[number].period);
        let places: Vec<_> = frames.iter().map(|frame| self.wave(frame.buffer(), number).0).collect();
        let pairs = places.iter().zip(places.iter().cycle().skip(1));
        pairs.map(|(now, next)| ((next - now + period / 2.0).rem_euclid(period) - period / 2.0) * 25.0).collect()
    }
}

fn strip(period: u32, ratio: f64, autoscroll: f64) -> Strip {
    Strip { period, ratio, autoscroll }
}

/// Of the part before any dissolve.
fn mean_speed(speeds: &[f64]) -> f64 {
    let plain = &speeds[..speeds.len() * 4 / 5];
    plain.iter().map(|speed| speed.abs()).sum::<f64>() / plain.len() as f64
}

#[track_caller]
fn assert_near(measured: f64, expected: f64, share: f64, context: &str) {
    assert!((measured / expected - 1.0).abs() <= share, "{measured}, not {expected}: {context}");
}

#[test]
fn every_layer_keeps_its_speed_within_a_tenth_and_the_loop_has_no_jump() {
    let mut kinds = [0, 0];
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let slowest = [0.04, 0.3][seed as usize % 2];
        let count = 1 + seed as usize % 3;
        let mut strips: Vec<_> =
            (0..count).map(|_| strip(random.u32(90..SIDE), slowest + random.f64() * 0.3, 0.0)).collect();
        strips.push(strip(random.u32(90..SIDE), 1.0, 0.0));
        strips.push(strip(random.u32(90..SIDE), 0.0, -10.0 - random.f64() * 50.0));
        let waves = Waves::new(&strips, 0, "");
        let (notes, frames) = waves.record(["loop.gif", "loop.apng"][seed as usize / 2 % 2], &[]);
        kinds[usize::from(notes.contains("sweeps"))] += 1;

        let speeds: Vec<_> = (0..strips.len()).map(|number| waves.speeds(&frames, number)).collect();
        let context = format!("seed {seed}\n{notes}");
        for (strip, own) in strips.iter().zip(&speeds).take(count + 1) {
            assert_near(mean_speed(own) / mean_speed(&speeds[count]), strip.ratio, 0.105, &context);
            let changes = own.iter().zip(own.iter().cycle().skip(1)).map(|(now, next)| (next - now).abs());
            assert!(changes.fold(0.0, f64::max) < JOLT, "{context}{own:?}");
        }
        assert!(speeds[count].iter().all(|speed| speed.abs() <= f64::from(SIDE) * 0.8), "{context}");
        let drift = &speeds[count + 1];
        assert_near(mean_speed(drift), -strips[count + 1].autoscroll, 0.105, &context);
        assert!(drift[..drift.len() * 4 / 5].iter().all(|&speed| speed < 0.0), "{context}");
        assert!((drift[drift.len() - 1] - drift[0]).abs() < JOLT, "{context}{drift:?}");
    }
    assert!(kinds.iter().all(|&count| count >= 3), "one way and sweeping: {kinds:?}");
}

#[test]
fn a_loop_that_nearly_closes_goes_one_way_and_tells_its_nudge_unless_it_is_to_be_exact() {
    let waves = Waves::new(&[strip(200, 0.47, 0.0), strip(200, 1.0, 0.0)], 0, "");
    let (notes, frames) = waves.record("loop.apng", &[]);
    assert!(notes.contains("goes from") && notes.contains("nudged `wave"), "{notes}");
    assert!(waves.speeds(&frames, 1).iter().all(|&speed| speed < -40.0));
    let (notes, frames) = waves.record("loop.apng", &["--exact"]);
    assert!(notes.contains("sweeps") && !notes.contains("nudged"), "{notes}");
    assert_near(mean_speed(&waves.speeds(&frames, 0)) / mean_speed(&waves.speeds(&frames, 1)), 0.47, 0.01, &notes);
}

#[test]
fn layers_of_one_ratio_stay_together() {
    let waves = Waves::new(&[strip(200, 1.0, 0.0), strip(211, 1.0, 0.0)], 0, "");
    let (notes, frames) = waves.record("loop.apng", &[]);
    assert_near(mean_speed(&waves.speeds(&frames, 0)), mean_speed(&waves.speeds(&frames, 1)), 0.005, &notes);
}

#[test]
fn on_request_a_loop_goes_one_way_and_only_its_slow_layers_dissolve() {
    let waves = Waves::new(&[strip(200, 0.2, 0.0), strip(120, 1.0, 0.0)], 0, "");
    let (notes, frames) = waves.record("loop.apng", &["--one-way", "--duration", "4", "--speed", "120"]);
    assert!(notes.contains("dissolves in the last 0.64 s: `wave0`\n"), "{notes}");
    assert!(waves.speeds(&frames, 1).iter().all(|speed| (speed + 120.0).abs() < 2.0));
    let slow = waves.speeds(&frames, 0);
    assert!(slow[..80].iter().chain(slow.last()).all(|speed| (speed + 24.0).abs() < NOISE), "{slow:?}");
    let weakest = |number| frames.iter().map(|frame| waves.wave(frame.buffer(), number).1).fold(1.0, f64::min);
    assert!(weakest(0) < 0.2 && weakest(1) > 0.98);
}

#[test]
fn a_plain_move_arrives_and_plays_once() {
    let waves = Waves::new(&[strip(200, 0.2, -7.0), strip(120, 1.0, 0.0)], 0, "");
    let args = ["--no-loop", "--to", "90,0", "--duration", "2", "--zoom", "1.5", "--dolly", "1.2"];
    let (notes, frames) = waves.record("once.apng", &args);
    assert_eq!(notes, "note: the camera goes from 0,0 to 90,0 in 2 s\n");
    let lens = &args[5..];
    assert!(*frames[0].buffer() == waves.folder.render(lens));
    let last = waves.folder.render(&[lens, &["--camera", "90,0", "--time", "1.96"]].concat());
    assert!(frames[49].buffer().iter().zip(last.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
    for (flags, repeats) in [(&args[..], false), (&args[1..], true)] {
        waves.record("a.gif", flags);
        let bytes = std::fs::read(waves.folder.path("a.gif")).unwrap();
        assert_eq!(bytes.windows(8).any(|window| window == b"NETSCAPE"), repeats);
    }
}

#[test]
fn a_loop_closes_under_zoom_and_dolly() {
    let waves = Waves::new(&[strip(100, 0.5, -9.0), strip(120, 1.0, 0.0)], 0, "");
    let scene = std::fs::read_to_string(waves.folder.path("scene.ron")).unwrap();
    waves.folder.write("scene.ron", scene.replace("repeat: X", "repeat: XY, opacity: 0.5"));
    for lens in [["--zoom", "1.7"], ["--dolly", "1.7"]] {
        let (notes, frames) = waves.record("loop.apng", &lens);
        assert!(*frames[0].buffer() == waves.folder.render(&lens), "{notes}");
        let change = |a: &Frame, b: &Frame| {
            a.buffer().iter().zip(b.buffer().iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>()
        };
        let most = frames.windows(2).map(|pair| change(&pair[0], &pair[1])).max().unwrap();
        assert!(change(frames.last().unwrap(), &frames[0]) <= most * 11 / 10, "{notes}");
    }
}

#[test]
fn snow_keeps_falling_in_a_sweep_and_does_not_change_the_axis() {
    let house = r##"(fill: "#ff0000", size: (20, 20), offset: (200, 0))"##;
    let waves = Waves::new(&[strip(SIDE, 0.0, -13.0)], 1, house);
    let (notes, frames) = waves.record("loop.apng", &[]);
    assert!(notes.contains("sweeps from 0,0 to 144,0"), "{notes}");
    let speeds = waves.speeds(&frames, 0);
    assert!(speeds[..80].iter().all(|speed| (speed - 13.0).abs() < NOISE), "{speeds:?}");
    assert!((speeds[99] - 13.0).abs() < JOLT, "{speeds:?}");
}

#[test]
fn a_scene_whose_layers_all_drift_on_y_is_recorded_on_y_with_the_drift() {
    for drift in [-20.0, 20.0] {
        let waves = Waves::new(&[strip(200, 0.3, drift), strip(170, 1.0, drift * 2.0)], 1, "");
        let scene = std::fs::read_to_string(waves.folder.path("scene.ron")).unwrap();
        waves.folder.write("scene.ron", scene.replace("ratio: (0.0,", "ratio: (0.5,"));
        let (notes, frames) = waves.record("loop.apng", &[]);
        assert!(notes.contains("goes from 0,0 to 0,"), "{notes}");
        let speeds = waves.speeds(&frames, 0);
        assert!(speeds[..speeds.len() * 4 / 5].iter().all(|speed| speed / -drift > 0.9), "{notes}{speeds:?}");
    }
}

#[test]
fn the_clock_of_a_shader_and_of_an_action_only_goes_on() {
    let folder = Folder::with_scene(
        r##"(design_size: (64, 2), children: [
            (shader: "clock.wgsl", size: (64, 1), position: (0, 1)),
            (fill: "#ffffff", size: (1, 1), actions: [Forever(MoveBy(1, (10, 0)))]),
        ])"##,
    );
    folder.write("clock.wgsl", "fn shade(uv: vec2f) -> vec4f { return vec4f(time / 5.0, 0.0, 0.0, 1.0); }");
    let notes = record(&folder, &["loop.apng", "--duration", "4", "--fps", "10"]);
    let frames = decode(&folder, "loop.apng");
    let clock: Vec<_> = frames.iter().map(|frame| i32::from(frame.buffer()[(0, 0)][0])).collect();
    let dot = |frame: &Frame| (0..64).max_by_key(|&x| frame.buffer()[(x, 1)][0]).unwrap();
    assert!(clock[..34].windows(2).all(|pair| (5..=6).contains(&(pair[1] - pair[0]))), "{notes}{clock:?}");
    assert!(frames[..34].windows(2).all(|pair| dot(&pair[1]) == dot(&pair[0]) + 1));
    assert!((clock[39] - clock[0]).abs() < 10 && dot(&frames[39]) + 1 == dot(&frames[0]), "{clock:?}");
}

#[test]
fn a_layer_that_starts_faded_out_counts() {
    let blinking =
        r##"(name: "late", fill: "#ffffff", size: (9, 9), opacity: 0, actions: [Forever(PingPong(FadeTo(1, 1)))])"##;
    let (notes, _) = Waves::new(&[strip(200, 1.0, 0.0)], 0, blinking).record("loop.apng", &[]);
    assert!(notes.contains("since `late` does not repeat"), "{notes}");
}
