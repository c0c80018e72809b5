//! `multiplane record`.

use std::{io::Write, path::Path};

use indicatif::{ProgressBar, ProgressStyle};
use multiplane::{
    Gpu, Source, printable,
    record::{Options, Recorded, Recording},
};

use super::{Outcome, output, signals::StopRequest};

pub fn run(source: &Source, path: &Path, options: &Options) -> Outcome {
    let (recording, gpu) = super::while_gpu_starts(Gpu::headless, || {
        let (scene, guard) = output::open(source)?;
        Ok::<_, multiplane::Diagnostics>(Recording::new(&scene, path, options)?.with_guard(guard))
    });
    let recording = recording?;
    let gpu = gpu?;
    output::notes(recording.notes());

    let stop = StopRequest::on_signals();
    let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left").expect("it is well formed");
    let frames = recording.frames();
    let bar = ProgressBar::new(frames.into()).with_style(style);
    let recorded = recording.write(&gpu, |done| {
        bar.set_position(done.into());
        !stop.is_made()
    });
    bar.finish_and_clear();
    let Recorded { path, size, bytes, leftover, notes, .. } = recorded?;
    output::notes(&notes);
    if let Some(file) = leftover {
        output::note(&format!("{} and any after it are left from an older recording", file.display()));
    }
    let name = printable(&path.to_string_lossy());
    let megabytes = bytes as f64 / 1e6;
    output::print(|out| writeln!(out, "wrote {name}: {frames} frames of {}×{}, {megabytes:.2} MB", size.x, size.y))
}
