//! What `project.godot` says of a scene: where `res://` starts, and what the window is like.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::{
    Importer, damaged,
    syntax::{self, Fields},
};
use crate::{
    base::{Color, Diagnostic},
    scene::Filter,
};

pub(super) struct Project {
    root: PathBuf,
    pub is_godot_3: bool,
    /// By their full names, as in `display/window/size/width`.
    settings: Fields,
}

impl Project {
    /// Without a project, `res://` starts at the scene's own folder.
    pub fn of(importer: &Importer<'_>, scene: &Path) -> Result<Self, Diagnostic> {
        let heading = importer.read_text(scene, "scene")?.lines().find(|line| line.starts_with('[')).map(syntax::parse);
        let heading = heading
            .and_then(Result::ok)
            .and_then(|mut sections| sections.pop())
            .filter(|heading| heading.tag == "gd_scene");
        let is_godot_3 =
            heading.ok_or_else(|| damaged(scene, "Godot", "it is not a Godot scene"))?.head.number("format")
                == Some(2.0);
        let Some(root) = crate::files::paths::godot_root(scene) else {
            return Ok(Self { root: scene.with_file_name(""), is_godot_3, settings: Fields::default() });
        };
        let file = root.join("project.godot");
        let sections =
            syntax::parse(&importer.read_text(&file, "project")?).map_err(|cause| damaged(&file, "Godot", cause))?;
        let named = sections.into_iter().flat_map(|section| {
            section.body.0.into_iter().map(move |(key, value)| (format!("{}/{key}", section.tag), value))
        });
        Ok(Self { root, is_godot_3, settings: Fields(named.collect()) })
    }

    /// The file that `written` names in the file `holder`.
    pub fn locate(&self, holder: &Path, written: &str) -> PathBuf {
        written
            .strip_prefix("res://")
            .map_or_else(|| holder.with_file_name(written), |path| self.root.join(path.trim_start_matches('/')))
    }

    pub fn window(&self) -> DVec2 {
        let side = |name: &str, usual: f64| {
            let keys = [format!("display/window/size/viewport_{name}"), format!("display/window/size/{name}")];
            keys.iter().find_map(|key| self.settings.number(key)).unwrap_or(usual).max(1.0)
        };
        let usual = if self.is_godot_3 { [1024.0, 600.0] } else { [1152.0, 648.0] };
        DVec2::new(side("width", usual[0]), side("height", usual[1]))
    }

    pub fn background(&self) -> Color {
        let keys = ["rendering/environment/defaults/default_clear_color", "rendering/environment/default_clear_color"];
        Color::from_vec4(
            keys.iter().find_map(|key| self.settings.color(key)).unwrap_or(glam::Vec4::splat(0.3)).with_w(1.0),
        )
    }

    pub fn filter(&self) -> Option<Filter> {
        matches!(self.settings.number("rendering/textures/canvas_textures/default_texture_filter"), Some(0.0 | 3.0))
            .then_some(Filter::Nearest)
    }

    /// Godot 3 keeps an image's `flags/filter` and `flags/repeat` in a file beside it.
    pub fn flags(&self, importer: &Importer<'_>, image: &Path) -> Fields {
        let text = self
            .is_godot_3
            .then(|| importer.read_text(&image.with_added_extension("import"), "import settings").ok())
            .flatten();
        let sections = text.and_then(|text| syntax::parse(&text).ok()).unwrap_or_default();
        sections.into_iter().find(|section| section.tag == "params").unwrap_or_default().body
    }
}
