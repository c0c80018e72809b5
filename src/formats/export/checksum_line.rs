//! The last line of an exported file: a checksum of all before it, by which a later export knows that it is unchanged.

use std::{fs, path::Path};

use twox_hash::XxHash64;

/// What a target's comments start and end with.
pub(crate) type Comment = [&'static str; 2];

pub(super) fn append(mut text: String, path: &Path, comment: Comment) -> String {
    text += &line(&text, path, comment);
    text
}

/// Whether the file at `path` is as an export left it. Version control may have changed its line ends.
pub(super) fn is_intact(path: &Path, comment: Comment) -> bool {
    // Reading a pipe might never end.
    if !path.is_file() {
        return false;
    }
    let text = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    let last_line_start = text.trim_end_matches('\n').rfind('\n').map_or(0, |newline| newline + 1);
    let (body, last_line) = text.split_at(last_line_start);
    last_line == line(body, path, comment)
}

/// The file's name counts, so that a copy which someone keeps under another name is theirs.
fn line(body: &str, path: &Path, [start, end]: Comment) -> String {
    let seed = XxHash64::oneshot(0, path.file_name().unwrap_or_default().as_encoded_bytes());
    let checksum = XxHash64::oneshot(seed, body.as_bytes());
    format!("{start}Exported by multiplane, which renews this file only while it is unchanged: {checksum:016x}{end}\n")
}
