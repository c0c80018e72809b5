//! The mark on our pictures of a scene, by which a folder of layers knows that they are none of its layers.
//!
//! It is an empty chunk near the end of the file. The case of its letters tells PNG editors that it is private
//! and must be dropped when the pixels change, so a picture that has been painted over is art again.

/// Length, name and checksum.
const PNG_CHUNK: &[u8] = b"\0\0\0\0mpLN\x71\x51\xf4\x0c";
/// The length of `IEND`, which must stay the last chunk.
const PNG_END: usize = 12;
/// Name and length. It goes last.
pub(crate) const WEBP_CHUNK: &[u8] = b"mpLN\0\0\0\0";
/// The mark lies within this many bytes of a file's end.
pub(crate) const TAIL: usize = PNG_CHUNK.len() + PNG_END;

pub(crate) fn add_to_png(mut png: Vec<u8>) -> Vec<u8> {
    let end = png.len() - PNG_END;
    png.splice(end..end, PNG_CHUNK.iter().copied());
    png
}

pub(crate) fn is_in(tail: &[u8; TAIL]) -> bool {
    tail.starts_with(PNG_CHUNK) || tail.ends_with(WEBP_CHUNK)
}
