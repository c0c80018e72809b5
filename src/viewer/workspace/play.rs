//! A figure that runs and jumps at ratio 1, with the camera after it. It is a way of looking, and no part of the scene.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::Workspace;
use crate::{
    art::Image,
    files::paths,
    scene::Scene,
    viewer::{camera::Camera, panels::Tab},
};

/// From leaving the ground to landing, in seconds.
const AIR_TIME: f64 = 0.7;
/// The columns of the view in which the ground is looked for.
const COLUMNS: u32 = 15;
const SOLID: f32 = 0.5;

#[derive(Default)]
pub(in crate::viewer) struct Play {
    /// `None` until they are first needed, since they follow the scene's size.
    pub build: Option<Build>,
    /// In the place of the stand-in.
    pub sprite: Option<(PathBuf, Image)>,
    pub figure: Option<Figure>,
}

/// Lengths are in points.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub(in crate::viewer) struct Build {
    pub height: f64,
    /// A second.
    pub speed: f64,
    pub jump: f64,
    /// The height of its feet when it stands.
    pub ground: f64,
    /// How much of a jump the camera follows, from 0 to 1.
    pub follow: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) struct Figure {
    pub x: f64,
    /// Above the ground.
    pub lift: f64,
    /// 1 to the right, or -1.
    pub facing: f64,
    /// The same, or 0 while it stands.
    pub running: f64,
    /// The seconds since it jumped.
    pub in_air: Option<f64>,
    /// The camera's Y while it is on the ground.
    camera_y: f64,
    is_jump_held: bool,
}

impl Play {
    pub fn is_moving(&self) -> bool {
        self.figure.is_some_and(|figure| figure.running != 0.0 || figure.in_air.is_some())
    }

    pub(super) fn advance(&mut self, seconds: f64, scene: &Scene, camera: &mut Camera) {
        let is_moving = self.is_moving();
        let (Some(figure), Some(build)) = (&mut self.figure, self.build) else { return };
        let visible = scene.viewport().visible;
        let middle = visible.point(DVec2::splat(0.5)).x;
        if !is_moving {
            // The user may have scrolled away, and the figure comes along.
            figure.x = figure.x.clamp(camera.view.camera.x + visible.min.x, camera.view.camera.x + visible.max.x);
            return;
        }
        let range = scene.camera_range();
        figure.x = (figure.x + figure.running * build.speed * seconds)
            .clamp(range.min.x + visible.min.x, range.max.x + visible.max.x);
        figure.in_air = figure.in_air.map(|time| time + seconds).filter(|&time| time < AIR_TIME);
        let share = figure.in_air.unwrap_or(0.0) / AIR_TIME;
        figure.lift = build.jump * 4.0 * share * (1.0 - share);
        camera.follow(DVec2::new(figure.x - middle, figure.camera_y + figure.lift * build.follow));
    }
}

impl Workspace {
    pub fn toggle_play(&mut self) {
        if let Some(figure) = self.play.figure.take() {
            self.camera.follow(self.camera.view.camera.with_y(figure.camera_y));
            self.notice = None;
            return;
        }
        self.play_build();
        self.end_spotlight();
        self.overlays.exploded = false;
        self.is_paused = false;
        self.panels.tab = Tab::Play;
        self.camera.halt();
        let camera = self.camera.view.camera;
        let x = camera.x + self.editor.scene().viewport().visible.point(DVec2::splat(0.5)).x;
        let figure =
            Figure { x, lift: 0.0, facing: 1.0, running: 0.0, in_air: None, camera_y: camera.y, is_jump_held: false };
        self.play.figure = Some(figure);
        self.announce("The arrows run, Space jumps, and Esc stops");
    }

    pub fn play_build(&mut self) -> &mut Build {
        let scene = self.editor.scene_mut();
        self.play.build.get_or_insert_with(|| {
            let height = (scene.settings().design_size.y / 8.0).ceil();
            Build { height, speed: height * 4.0, jump: height, ground: find_ground(scene), follow: 0.5 }
        })
    }

    /// `direction` is that of the keys that are held.
    pub fn steer(&mut self, direction: DVec2, is_fast: bool) {
        let Some(figure) = &mut self.play.figure else { return self.camera.steer(direction, is_fast) };
        self.camera.steer(DVec2::ZERO, false);
        figure.running = direction.x;
        if direction.x != 0.0 {
            figure.facing = direction.x;
        }
        let was_held = std::mem::replace(&mut figure.is_jump_held, direction.y > 0.0);
        if figure.is_jump_held && !was_held {
            figure.in_air.get_or_insert(0.0);
        }
    }

    pub fn drift_or_jump(&mut self) {
        match &mut self.play.figure {
            Some(figure) => _ = figure.in_air.get_or_insert(0.0),
            None => self.camera.toggle_drift(),
        }
    }

    /// The camera's Y at the top of a jump, if its limits do not let it get there.
    pub fn height_out_of_reach(&self) -> Option<f64> {
        let scene = self.editor.scene();
        let range = scene.camera_range();
        let build = self.play.build?;
        let top = range.clamp(scene.start_camera()).y + (build.jump * build.follow).ceil();
        // A level's own limits are not ours to widen.
        (top > range.max.y && !scene.settings().camera_holds_edges).then_some(top)
    }

    /// Unlike the rest of playing, this is an edit to the scene.
    pub fn let_camera_follow_jump(&mut self) {
        let Some(top) = self.height_out_of_reach() else { return };
        self.edit(|editor| {
            editor.change(&[editor.scene().root()], |spec| spec.scene_mut().settings.camera_bounds.max.y = top)
        });
    }

    pub(super) fn choose_sprite(&mut self, file: &Path) {
        match self.editor.read_image(file) {
            Ok(image) => self.play.sprite = Some((paths::real_folder(file), image)),
            Err(fault) => self.complain(fault),
        }
    }
}

/// The usual height of the paint that rises from the foot of the view, in the layers nearest to ratio 1.
fn find_ground(scene: &mut Scene) -> f64 {
    let depths = scene.depths().into_iter().map(|(depth, _)| depth);
    let level = depths.min_by(|a, b| (a - 1.0).abs().total_cmp(&(b - 1.0).abs()));
    let view = scene.viewport().content_area();
    let surface = |column: u32| {
        let x = view.point(DVec2::splat((f64::from(column) + 0.5) / f64::from(COLUMNS))).x;
        let mut is_solid = |y: &f64| {
            scene.painted_nodes(DVec2::new(x, y - 0.5), SOLID).into_iter().any(|node| scene.depth_of(node) == level)
        };
        let rows = (0..view.size().y as u32 / 2).map(|row| view.max.y - f64::from(row));
        rows.into_iter().find(|y| !is_solid(y))
    };
    let mut surfaces: Vec<_> = (0..COLUMNS).filter_map(surface).collect();
    surfaces.sort_by(f64::total_cmp);
    // The lower part of them, since trees and houses stand on the ground.
    let pixel = surfaces.get(surfaces.len() * 2 / 3).copied().filter(|&pixel| pixel < view.max.y);
    let pixel = pixel.unwrap_or(view.point(DVec2::splat(0.92)).y);
    (scene.viewport().to_world(DVec2::new(0.0, pixel)).y + scene.view().camera.y).round()
}
