//! The ZIP archive of a Krita or OpenRaster file, and the XML in it.

use std::io::{Cursor, Read};

use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::damaged;
use crate::art::ImageError;

/// Of one XML file, unpacked.
const MAX_TEXT_BYTES: u64 = 16 << 20;
/// Of any other member, unpacked.
const MAX_MEMBER_BYTES: u64 = 1 << 30;

/// Threads may read from it at the same time.
pub(super) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImageError> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.file_names().filter_map(Result::ok).map(|name| name.into_owned())
    }

    /// Of a member, unpacked. `None` if there is none.
    pub fn length(&self, name: &str) -> Option<u64> {
        self.0.clone().by_name(name).map(|file| file.size()).ok()
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>, ImageError> {
        self.read_within(name, MAX_MEMBER_BYTES)
    }

    pub fn read_text(&self, name: &str) -> Result<String, ImageError> {
        String::from_utf8(self.read_within(name, MAX_TEXT_BYTES)?).map_err(|error| damaged(format!("{name}: {error}")))
    }

    /// As much of the first `length` bytes of a member as can be read.
    pub fn read_start(&self, name: &str, length: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Ok(file) = self.0.clone().by_name(name) {
            // A damaged member is reported when it is read in full.
            let _ = file.take(length).read_to_end(&mut bytes);
        }
        bytes
    }

    fn read_within(&self, name: &str, limit: u64) -> Result<Vec<u8>, ImageError> {
        let mut archive = self.0.clone();
        let file = archive.by_name(name).map_err(|error| damaged(format!("{name}: {error}")))?;
        let stated_size = file.size();
        if stated_size > limit {
            return Err(damaged(format!("{name} unpacks to more than {} MB", limit >> 20)));
        }
        let mut bytes = Vec::new();
        file.take(stated_size).read_to_end(&mut bytes).map_err(|error| damaged(format!("{name}: {error}")))?;
        Ok(bytes)
    }
}

/// `text` is that of the member `name`.
pub(super) fn parse_xml<'t>(name: &str, text: &'t str) -> Result<Document<'t>, ImageError> {
    crate::formats::xml::parse(text).map_err(|error| damaged(format!("{name}: {error}")))
}

/// The first child element of this name, in any namespace.
pub(super) fn child<'a, 't>(element: Node<'a, 't>, name: &str) -> Option<Node<'a, 't>> {
    element.children().find(|node| node.has_tag_name(name))
}

/// The attribute `name`, or `default` if it is missing or no finite number.
pub(super) fn number(element: Node<'_, '_>, name: &str, default: f64) -> f64 {
    element
        .attribute(name)
        .and_then(|text| text.trim().parse().ok())
        .filter(|number: &f64| number.is_finite())
        .unwrap_or(default)
}

/// From the attributes `x` and `y`.
pub(super) fn position(element: Node<'_, '_>) -> glam::IVec2 {
    glam::IVec2::new(number(element, "x", 0.0) as i32, number(element, "y", 0.0) as i32)
}
