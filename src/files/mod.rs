//! The file system: reading with a cache, real paths, and safe writing.

mod cache;
pub(crate) mod demo;
pub(crate) mod paths;
mod reader;
pub(crate) mod save;
mod source;

pub(crate) use cache::AssetCache;
pub use demo::write_demo;
pub use reader::FileStamp;
pub(crate) use reader::{FileError, FileReader, beside, is_own_picture, suggest};
pub use save::{Existing, Guard, save};
pub use source::AssetSource;
