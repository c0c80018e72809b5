//! What the window remembers from one run to the next.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{panels::Screen, workspace::Build};
use crate::files::{Existing, paths, save};

const MAX_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// In logical pixels. `None` until the user has resized a window.
    pub size: Option<[u32; 2]>,
    pub shows_panels: bool,
    pub side_width: f32,
    /// The list of layers' share of the panels' height.
    pub list_share: f32,
    pub snaps: bool,
    /// The latest first.
    pub recent: Vec<Recent>,
}

/// A scene that was opened, and how it was last looked at.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Recent {
    pub path: PathBuf,
    pub screen: Screen,
    pub figure: Option<Build>,
    pub sprite: Option<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { size: None, shows_panels: false, side_width: 320.0, list_share: 0.45, snaps: true, recent: Vec::new() }
    }
}

impl Preferences {
    /// A file that is missing or damaged gives the defaults.
    pub fn load() -> Self {
        let text = file().and_then(fs::read_to_string).unwrap_or_default();
        ron::from_str(&text).unwrap_or_default()
    }

    /// They are not worth a message if they cannot be written.
    pub fn store(&self) {
        let (Ok(file), Ok(text)) = (file(), ron::ser::to_string_pretty(self, Default::default())) else { return };
        drop(fs::create_dir_all(file.with_file_name("")));
        drop(save(&file, text.as_bytes(), Existing::Replace));
    }

    /// Makes it the latest. `None` if its path is not Unicode, which RON cannot hold.
    pub fn note_opened(&mut self, path: &Path) -> Option<&Recent> {
        let path = paths::real_folder(path);
        path.to_str()?;
        let known = self.recent.extract_if(.., |recent| recent.path == path).next();
        self.recent.insert(0, known.unwrap_or(Recent { path, ..Recent::default() }));
        self.recent.truncate(MAX_RECENT);
        self.recent.first()
    }
}

fn file() -> io::Result<PathBuf> {
    Ok(paths::state_folder()?.join("window.ron"))
}
