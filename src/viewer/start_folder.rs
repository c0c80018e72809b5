//! The folder that the window's relative paths count from.

use std::{
    env,
    path::{Path, PathBuf},
};

use crate::open::Source;

/// The working directory as it was named when the window opened.
///
/// A checkout or a build script may delete that folder and make it again. The process then stays in the deleted one,
/// where relative paths lead nowhere, so they have to be joined to this name.
#[derive(Clone)]
pub(super) struct StartFolder(PathBuf);

impl StartFolder {
    pub fn current() -> Self {
        Self(env::current_dir().unwrap_or_default())
    }

    /// A path stays relative for as long as that works, so that messages name it as the user did.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let is_replaced = match env::current_dir() {
            Ok(current) => current != self.0 && self.0.is_dir(),
            Err(_) => true,
        };
        if is_replaced { self.0.join(path) } else { path.to_owned() }
    }

    /// `source`, with each of its paths [resolved](Self::resolve).
    pub fn resolve_source(&self, source: &Source) -> Source {
        let mut resolved = source.clone();
        match &mut resolved {
            Source::File(path) | Source::Level { path, .. } | Source::Text { path, .. } => *path = self.resolve(path),
            Source::Art { paths, .. } => {
                for path in paths {
                    *path = self.resolve(path);
                }
            }
            Source::Demo | Source::Empty => {}
        }
        resolved
    }
}
