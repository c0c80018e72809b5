//! What `project.godot` says of a scene: where `res://` starts, and what the window is like.

use std::path::{Path, PathBuf};

use glam::{DVec2, Vec4};

use super::{
    Importer, damaged,
    syntax::{self, Fields},
};
use crate::{
    base::{Color, Diagnostic},
    files::paths,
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
        let text = importer.read_text(scene, "scene")?;
        let heading = scene_heading(&text).ok_or_else(|| damaged(scene, "Godot", "it is not a Godot scene"))?;
        let is_godot_3 = heading.number("format") == Some(2.0);
        let Some(root) = paths::godot_root(scene) else {
            return Ok(Self { root: scene.with_file_name(""), is_godot_3, settings: Fields::default() });
        };
        let file = root.join("project.godot");
        let text = importer.read_text(&file, "project")?;
        let mut settings = Fields::default();
        for section in syntax::parse(&text).map_err(|cause| damaged(&file, "Godot", cause))? {
            for (key, value) in section.body.0 {
                settings.0.push((format!("{}/{key}", section.tag), value));
            }
        }
        Ok(Self { root, is_godot_3, settings })
    }

    /// The file that `written` names in the file `holder`.
    pub fn locate(&self, holder: &Path, written: &str) -> PathBuf {
        match written.strip_prefix("res://") {
            Some(path) => self.root.join(path.trim_start_matches('/')),
            None => holder.with_file_name(written),
        }
    }

    pub fn window(&self) -> DVec2 {
        let side = |name: &str, default: f64| {
            let keys = [format!("display/window/size/viewport_{name}"), format!("display/window/size/{name}")];
            keys.iter().find_map(|key| self.settings.number(key)).unwrap_or(default).max(1.0)
        };
        let default = if self.is_godot_3 { [1024.0, 600.0] } else { [1152.0, 648.0] };
        DVec2::new(side("width", default[0]), side("height", default[1]))
    }

    pub fn background(&self) -> Color {
        let keys = ["rendering/environment/defaults/default_clear_color", "rendering/environment/default_clear_color"];
        let color = keys.iter().find_map(|key| self.settings.color(key)).unwrap_or(Vec4::splat(0.3));
        Color::from_vec4(color.with_w(1.0))
    }

    pub fn filter(&self) -> Option<Filter> {
        match self.settings.number("rendering/textures/canvas_textures/default_texture_filter") {
            Some(0.0 | 3.0) => Some(Filter::Nearest),
            _ => None,
        }
    }

    /// Godot 3 keeps an image's `flags/filter` and `flags/repeat` in a file beside it.
    pub fn flags(&self, importer: &Importer<'_>, image: &Path) -> Fields {
        if self.is_godot_3
            && let Ok(text) = importer.read_text(&image.with_added_extension("import"), "import settings")
            && let Ok(sections) = syntax::parse(&text)
            && let Some(params) = sections.into_iter().find(|section| section.tag == "params")
        {
            return params.body;
        }
        Fields::default()
    }
}

/// The fields of the `[gd_scene]` that a scene starts with.
fn scene_heading(text: &str) -> Option<Fields> {
    let line = text.lines().find(|line| line.starts_with('['))?;
    let section = syntax::parse(line).ok()?.pop()?;
    (section.tag == "gd_scene").then_some(section.head)
}
