//! What `project.godot` says of a scene: where `res://` starts, and how the game meets its window.

use std::path::{Path, PathBuf};

use glam::{DVec2, Vec4};

use super::{
    Importer, damaged,
    syntax::{self, Fields},
};
use crate::{
    base::{Color, Diagnostic},
    files::paths,
    scene::{Filter, Policy, Settings},
};

pub(super) struct Project {
    pub root: PathBuf,
    pub is_godot_3: bool,
    /// By their full names, as in `display/window/size/width`. `None` for a scene that is in no project.
    settings: Option<Fields>,
}

impl Project {
    /// Without a project, `res://` starts at the scene's own folder.
    pub fn of(importer: &Importer<'_>, scene: &Path) -> Result<Self, Diagnostic> {
        let text = importer.read_text(scene, "scene")?;
        let heading = scene_heading(&text).ok_or_else(|| damaged(scene, "Godot", "it is not a Godot scene"))?;
        let is_old_scene = heading.number("format") == Some(2.0);
        let Some(root) = paths::godot_root(scene) else {
            return Ok(Self { root: scene.with_file_name(""), is_godot_3: is_old_scene, settings: None });
        };
        let file = root.join("project.godot");
        let text = importer.read_text(&file, "project")?;
        let mut settings = Fields::default();
        for section in syntax::parse(&text).map_err(|cause| damaged(&file, "Godot", cause))? {
            for (key, value) in section.body.0 {
                settings.0.push((format!("{}/{key}", section.tag), value));
            }
        }
        Ok(Self { root, is_godot_3: is_old_scene, settings: Some(settings) })
    }

    pub fn has_file(&self) -> bool {
        self.settings.is_some()
    }

    /// The file that `written` names in the file `holder`.
    pub fn locate(&self, holder: &Path, written: &str) -> PathBuf {
        match written.strip_prefix("res://") {
            Some(path) => self.root.join(path.trim_start_matches('/')),
            None => holder.with_file_name(written),
        }
    }

    /// All but the camera.
    pub fn scene_settings(&self) -> Settings {
        let none = Fields::default();
        let settings = self.settings.as_ref().unwrap_or(&none);
        let keys = ["rendering/environment/defaults/default_clear_color", "rendering/environment/default_clear_color"];
        let clear_color = keys.iter().find_map(|key| settings.colors(key).pop()).unwrap_or(Vec4::splat(0.3));
        let is_crisp = matches!(settings.mode("rendering/textures/canvas_textures/default_texture_filter", 1), 0 | 3);
        let policy = self.policy(settings);
        let usual_filter = (policy == Policy::PixelPerfect).then_some(Filter::Linear);
        Settings {
            design_size: self.window(settings) / stretch_scale(settings),
            policy,
            background: Color::from_vec4(clear_color.with_w(1.0)),
            filter: if is_crisp { Some(Filter::Nearest) } else { usual_filter },
            ..Settings::default()
        }
    }

    fn window(&self, settings: &Fields) -> DVec2 {
        let side = |name: &str, default: f64| {
            let keys = [format!("display/window/size/viewport_{name}"), format!("display/window/size/{name}")];
            keys.iter().find_map(|key| settings.number(key)).unwrap_or(default).max(1.0)
        };
        let default = if self.is_godot_3 { [1024.0, 600.0] } else { [1152.0, 648.0] };
        DVec2::new(side("width", default[0]), side("height", default[1]))
    }

    fn policy(&self, settings: &Fields) -> Policy {
        let text = |key: &str| settings.text(&format!("display/window/stretch/{key}"));
        let is_full_screen =
            settings.is_on("display/window/size/fullscreen") || settings.mode("display/window/size/mode", 0) >= 2;
        let has_one_shape = settings.is_off("display/window/size/resizable") && !is_full_screen;
        if matches!(text("mode"), None | Some("disabled")) {
            return match (has_one_shape, stretch_scale(settings) == 1.0) {
                (true, _) => Policy::ShowAll,
                (false, true) => Policy::NoScale,
                (false, false) => Policy::Expand,
            };
        }
        match text("aspect").unwrap_or(if self.is_godot_3 { "ignore" } else { "keep" }) {
            "ignore" => Policy::ExactFit,
            "expand" if !has_one_shape => Policy::Expand,
            "keep_height" if !has_one_shape => Policy::ExpandWidth,
            "keep_width" if !has_one_shape => Policy::ExpandHeight,
            _ if text("scale_mode") == Some("integer") => Policy::PixelPerfect,
            _ => Policy::ShowAll,
        }
    }
}

/// How much the game magnifies all that it draws.
fn stretch_scale(settings: &Fields) -> f64 {
    let scale = settings.number("display/window/stretch/scale").or(settings.number("display/window/stretch/shrink"));
    scale.unwrap_or(1.0).clamp(0.01, 100.0)
}

/// The fields of the `[gd_scene]` that a scene starts with.
fn scene_heading(text: &str) -> Option<Fields> {
    let line = text.lines().find(|line| line.starts_with('['))?;
    let section = syntax::parse(line).ok()?.pop()?;
    (section.tag == "gd_scene").then_some(section.head)
}
