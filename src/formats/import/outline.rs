//! What an importer makes.

pub(super) use crate::document::{Art, Sketch as ImportedNode};
use crate::{art::ColorProfiles, document, scene::Settings};

pub(crate) struct Outline {
    pub settings: Settings,
    pub children: Vec<ImportedNode>,
}

impl Outline {
    pub fn text(&self, color_profiles: ColorProfiles) -> String {
        document::write(&self.settings, color_profiles, &self.children)
    }
}
