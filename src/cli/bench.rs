//! `multiplane bench`.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use multiplane::{FrameStats, glam::DVec2};
use serde::Serialize;

use super::{Drawable, Outcome, arguments::SceneView, output};

const FRAME_SECONDS: f64 = 1.0 / 60.0;

#[derive(Serialize)]
struct Report {
    frame_ms: Spread,
    cpu_ms: Spread,
    load_ms: f64,
    draw_calls: usize,
    quads: usize,
    upload_bytes: usize,
    adapter: String,
}

#[derive(Serialize)]
struct Spread {
    median: f64,
    p99: f64,
}

struct Frame {
    whole: Duration,
    cpu: Duration,
    stats: FrameStats,
}

pub fn run(view: &SceneView, json: bool, count: u32, step: DVec2) -> Outcome {
    let started = Instant::now();
    let Drawable { mut scene, gpu, mut offscreen, .. } = view.open_with_gpu()?;
    let mut frames = Vec::new();
    let mut load = Duration::ZERO;
    for number in 0..count {
        let frame_started = Instant::now();
        let (stats, cpu) = offscreen.frame(&mut scene)?;
        frames.push(Frame { whole: frame_started.elapsed(), cpu, stats });
        if number == 0 {
            load = started.elapsed();
        }
        scene.view_mut().camera += step;
        scene.advance(FRAME_SECONDS);
    }
    // The first frame is part of loading.
    let frames = if count > 1 { &frames[1..] } else { &frames[..] };
    let spread = |time: fn(&Frame) -> Duration| {
        let [median, p99] = [0.5, 0.99].map(|share| milliseconds(quantile(frames, share, time)));
        Spread { median, p99 }
    };
    let report = Report {
        frame_ms: spread(|frame| frame.whole),
        cpu_ms: spread(|frame| frame.cpu),
        load_ms: milliseconds(load),
        draw_calls: quantile(frames, 0.5, |frame| frame.stats.draw_calls),
        quads: quantile(frames, 0.5, |frame| frame.stats.quads),
        upload_bytes: quantile(frames, 0.5, |frame| frame.stats.upload_bytes),
        adapter: gpu.name(),
    };
    if json { output::print_json(&report) } else { print_table(&report) }
}

fn print_table(Report { frame_ms, cpu_ms, load_ms, draw_calls, quads, upload_bytes, adapter }: &Report) -> Outcome {
    output::print(|out| {
        writeln!(out, "adapter  {adapter}")?;
        writeln!(out, "load     {load_ms:.0} ms, to the end of the first frame")?;
        writeln!(out, "frame    {:.2} ms, p99 {:.2} ms", frame_ms.median, frame_ms.p99)?;
        writeln!(out, "cpu      {:.2} ms, p99 {:.2} ms", cpu_ms.median, cpu_ms.p99)?;
        writeln!(out, "a frame  {draw_calls} draw calls, {quads} quads, {upload_bytes} bytes uploaded")
    })
}

/// By nearest rank. There is at least one frame.
fn quantile<T: Ord + Copy>(frames: &[Frame], share: f64, measure: impl Fn(&Frame) -> T) -> T {
    let mut values: Vec<T> = frames.iter().map(measure).collect();
    let rank = (frames.len() as f64 * share).ceil() as usize;
    let (_, value, _) = values.select_nth_unstable(rank - 1);
    *value
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
