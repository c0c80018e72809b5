//! The file system: reading with a cache and from archives, real paths, and safe writing.

pub(crate) mod archive;
mod cache;
pub(crate) mod demo;
mod escapes;
pub(crate) mod paths;
mod reader;
pub(crate) mod save;
mod source;
pub(crate) mod unread;
#[cfg_attr(feature = "formats", path = "with_zip.rs")]
#[cfg_attr(not(feature = "formats"), path = "without_zip.rs")]
mod zip_reader;

pub(crate) use cache::AssetCache;
pub use demo::write_demo;
pub use reader::FileStamp;
pub(crate) use reader::{FileError, FileReader, beside, suggest};
pub use save::{Existing, Guard, save};
pub use source::AssetSource;
