//! Writes a recording as a video, through ffmpeg.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
    process::{Child, Command, Stdio},
};

use image::RgbaImage;

use super::{OutputFile, frames::FrameSource};
use crate::{
    art::own_mark,
    base::{Color, Diagnostic, color::premultiply},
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
    fn arguments(self, loops: bool) -> String {
        match self {
            Self::Mp4 => {
                format!("{BT709} -c:v libx264 -preset fast -crf 20 -maxrate 4M -bufsize 8M -movflags +faststart -f mp4")
            }
            Self::Webm => format!("{BT709} -c:v libvpx-vp9 -crf 30 -b:v 4M -cpu-used 5 -row-mt 1 -f webm"),
            Self::Webp => {
                // 0 stands for no end.
                let plays = if loops { 0 } else { 1 };
                format!("-c:v libwebp -quality 70 -loop {plays} -f webp")
            }
        }
    }
}

pub(super) fn write(source: &mut FrameSource<'_>, output: &OutputFile, codec: Codec) -> Result<(), Diagnostic> {
    let mut draft = output.draft()?;
    let mut error_file = draft.attempt(|_| tempfile::tempfile())?;
    let stderr = draft.attempt(|_| error_file.try_clone())?;
    let mut ffmpeg = start(source, codec, draft.path(), stderr).map_err(|error| cannot_start(&output.path, &error))?;

    let mut pipe = ffmpeg.stdin.take().expect("it was asked for");
    let drops_alpha = codec != Codec::Webp && !source.is_opaque();
    let mut had_alpha = false;
    let played = source.play(|mut picture| {
        if drops_alpha {
            had_alpha |= put_on_black(&mut picture);
        }
        pipe.write_all(&picture)
    });
    drop(pipe);
    let played = played.and_then(|piped| draft.attempt(|_| piped));
    if played.is_err() {
        drop(ffmpeg.kill());
    }
    let status = draft.attempt(|_| ffmpeg.wait())?;
    source.report_progress(source.frames())?;

    let mut error_text = String::new();
    drop(error_file.rewind().and_then(|()| error_file.read_to_string(&mut error_text)));
    let failed =
        |cause: &str| Diagnostic::error(format!("ffmpeg could not write `{}`: {cause}", output.path.display()));
    // Some versions only print that the disk is full, and then exit as if all were well.
    if let Some(cause) = error_text.lines().next() {
        return Err(failed(cause));
    }
    played?;
    if !status.success() {
        return Err(failed(&status.to_string()));
    }
    if codec == Codec::Webp {
        let path = draft.path().to_owned();
        draft.attempt(|_| finish_webp(&mut File::options().read(true).write(true).open(path)?))?;
    }
    if had_alpha {
        source.notes.push("what is see-through lies on black, as in the window; a .webp or .apng keeps it".to_owned());
    }
    draft.commit()
}

fn start(source: &FrameSource<'_>, codec: Codec, file: &Path, stderr: File) -> io::Result<Child> {
    let size = source.size();
    let input = format!("-f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0", size.x, size.y, source.plan.fps);
    // With the prefix, no name is taken for an option or a protocol.
    let mut output = OsString::from("file:");
    output.push(file);
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-y"]).args(input.split_whitespace());
    command.args(codec.arguments(source.plan.loops()).split_whitespace()).arg(output);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(stderr).spawn()
}

fn cannot_start(path: &Path, error: &io::Error) -> Diagnostic {
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::error(format!("cannot start ffmpeg: {error}"));
    }
    Diagnostic::error(format!("`{}` takes ffmpeg, which is not installed", path.display()))
        .hint("install it (`sudo apt install ffmpeg` on Debian and Ubuntu), or record a .gif or an .apng")
}

/// Tells whether any of it was see-through.
fn put_on_black(picture: &mut RgbaImage) -> bool {
    let mut had_alpha = false;
    for pixel in picture.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        *pixel = Color::from_vec4(premultiply(Color(*pixel).to_vec4()).with_w(1.0)).0;
        had_alpha = true;
    }
    had_alpha
}

/// ffmpeg has each frame blended over the last, so that whatever is see-through piles up. This makes each replace the
/// last, and adds our mark.
fn finish_webp(file: &mut File) -> io::Result<()> {
    const FIRST_CHUNK: u64 = 12;
    const CHUNK_HEADER: u64 = 8;
    /// In a frame's chunk: where its flags lie, and the one that turns blending off.
    const FLAGS: u64 = 15;
    const DO_NOT_BLEND: u8 = 0b10;

    let length = file.metadata()?.len();
    let mut chunk = FIRST_CHUNK;
    while chunk < length {
        let mut header = [[0; 4]; 2];
        file.seek(SeekFrom::Start(chunk))?;
        file.read_exact(header.as_flattened_mut())?;
        let [name, size] = header;
        if &name == b"ANMF" {
            file.seek(SeekFrom::Start(chunk + CHUNK_HEADER + FLAGS))?;
            file.write_all(&[DO_NOT_BLEND])?;
        }
        chunk += CHUNK_HEADER + u64::from(u32::from_le_bytes(size)).next_multiple_of(2);
    }
    file.seek(SeekFrom::End(0))?;
    file.write_all(own_mark::WEBP_CHUNK)?;
    let content_size = u32::try_from(file.stream_position()? - CHUNK_HEADER).map_err(io::Error::other)?;
    file.seek(SeekFrom::Start(4))?;
    file.write_all(&content_size.to_le_bytes())
}
