//! File names that are not UTF-8, in a scene's text. Each stray byte is written as in a URL: `caf%E9`.

use std::{
    borrow::Cow,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

pub(super) fn escape(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

/// The file that `path` means. A name that exists as it is written is taken so.
pub(super) fn resolve(path: &Path) -> Cow<'_, Path> {
    if !path.as_os_str().as_encoded_bytes().contains(&b'%') {
        return path.into();
    }
    let mut resolved = PathBuf::new();
    for name in path {
        let is_meant = |unescaped: &OsString| !resolved.join(name).exists() && resolved.join(unescaped).exists();
        resolved.push(unescape(name).filter(is_meant).as_deref().unwrap_or(name));
    }
    resolved.into()
}

#[cfg(unix)]
fn unescape(name: &OsStr) -> Option<OsString> {
    let mut pieces = name.to_str()?.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        match byte.filter(|byte| !byte.is_ascii()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    Some(std::os::unix::ffi::OsStringExt::from_vec(bytes))
}

/// Names are Unicode there.
#[cfg(not(unix))]
fn unescape(_: &OsStr) -> Option<OsString> {
    None
}
