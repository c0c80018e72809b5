//! Writes a loop as a video, through ffmpeg.

use std::{
    ffi::OsString,
    io::{self, Read, Seek, Write},
    path::Path,
    process::{Command, Stdio},
};

use glam::UVec2;

use super::film::Film;
use crate::{
    Diagnostic,
    save::{Draft, cannot_write},
};

/// Tells players which colours the numbers stand for. Left to themselves they guess by the picture's size.
const BT709: &str = "-vf scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int -pix_fmt yuv420p \
                     -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codec {
    Mp4,
    Webm,
    Webp,
}

impl Codec {
    pub fn check(self, size: UVec2) -> Result<(), Diagnostic> {
        if self == Self::Mp4 && size % 2 != UVec2::ZERO {
            let even = size + size % 2;
            return Err(Diagnostic::error("players take an MP4 only with an even width and height")
                .hint(format!("give `--size {}x{}`", even.x, even.y)));
        }
        Ok(())
    }

    fn arguments(self) -> String {
        match self {
            Self::Mp4 => {
                format!("{BT709} -c:v libx264 -preset fast -crf 20 -maxrate 4M -bufsize 8M -movflags +faststart -f mp4")
            }
            Self::Webm => format!("{BT709} -c:v libvpx-vp9 -crf 30 -b:v 4M -cpu-used 5 -row-mt 1 -f webm"),
            Self::Webp => "-c:v libwebp -quality 70 -loop 0 -f webp".to_owned(),
        }
    }
}

pub(super) fn write(film: &mut Film<'_>, path: &Path, codec: Codec) -> Result<(), Diagnostic> {
    let (mut draft, size) = (Draft::new(path)?, film.size());
    let mut complaints = draft.attempt(|_| tempfile::tempfile())?;
    // With the prefix, no name is taken for an option or a protocol.
    let mut output = OsString::from("file:");
    output.push(draft.path());
    let input =
        format!("-v error -y -f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0", size.x, size.y, film.fps);
    let mut command = Command::new("ffmpeg");
    command.args(input.split_whitespace()).args(codec.arguments().split_whitespace()).arg(output);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(draft.attempt(|_| complaints.try_clone())?);
    let mut ffmpeg = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Diagnostic::error(format!("`{}` takes ffmpeg, which is not installed", path.display()))
                .hint("install it (`sudo apt install ffmpeg` on Debian and Ubuntu), or record a .gif or an .apng")
        }
        _ => Diagnostic::error(format!("cannot start ffmpeg: {error}")),
    })?;

    let mut pipe = ffmpeg.stdin.take().expect("it was asked for");
    let played = film.play(path, move |picture| pipe.write_all(&picture));
    if played.is_err() {
        drop(ffmpeg.kill());
    }
    let (status, mut complaint) = (ffmpeg.wait().map_err(|error| cannot_write(path, &error))?, String::new());
    film.report(film.frames())?;
    drop(complaints.rewind().and_then(|()| complaints.read_to_string(&mut complaint)));
    // Some versions only print that the disk is full, and then exit as if all were well.
    match complaint
        .lines()
        .next()
        .map(str::to_owned)
        .or((played.is_ok() && !status.success()).then(|| status.to_string()))
    {
        Some(cause) => Err(Diagnostic::error(format!("ffmpeg could not write `{}`: {cause}", path.display()))),
        None => played.and_then(|()| draft.commit()),
    }
}
