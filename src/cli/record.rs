//! `multiplane record`.

use std::{
    io::Write,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use indicatif::{ProgressBar, ProgressStyle};
use multiplane::{
    Gpu, Source, printable,
    record::{Options, Recorded, Recording},
};

use super::{Outcome, output};

pub fn run(source: &Source, path: &Path, options: &Options) -> Outcome {
    let (recording, gpu) = super::beside(Gpu::headless, || {
        let (scene, guard) = output::open(source)?;
        Ok::<_, multiplane::Diagnostics>(Recording::new(&scene, path, options)?.with_guard(guard))
    });
    let (recording, gpu) = (recording?, gpu?);
    recording.notes().iter().for_each(|note| output::note(note));

    // A signal only raises a flag, so that what has been written so far is cleared away.
    let is_stopped = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        drop(signal_hook::flag::register(signal, is_stopped.clone()));
    }
    let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left").expect("it is well formed");
    let (frames, bar) = (recording.frames(), ProgressBar::new(recording.frames().into()).with_style(style));
    let recorded = recording.write(&gpu, |done| {
        bar.set_position(done.into());
        !is_stopped.load(Ordering::Relaxed)
    });
    bar.finish_and_clear();
    let Recorded { path, size, bytes, leftover, notes, .. } = recorded?;
    notes.iter().for_each(|note| output::note(note));
    leftover
        .inspect(|file| output::note(&format!("{} and any after it are left from an older recording", file.display())));
    let (name, megabytes) = (printable(&path.to_string_lossy()), bytes as f64 / 1e6);
    output::print(|out| writeln!(out, "wrote {name}: {frames} frames of {}×{}, {megabytes:.2} MB", size.x, size.y))
}
