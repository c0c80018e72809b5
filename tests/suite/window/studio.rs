//! A window with its panels open, a file dialog that answers as it is told, and finding things in both.

use std::{fs, os::unix::fs::PermissionsExt};

use image::{RgbaImage, imageops::crop_imm};
use multiplane::{Rect, glam::DVec2};

use super::{
    desktop::poll,
    driver::Viewer,
    inspector::{text, until_unsaved},
    markers::find,
};
use crate::support::Folder;

/// The pixels that the panels leave to the scene, in a window of 1000×700.
pub const ROOM: Rect = Rect { min: DVec2::new(0.0, 30.0), max: DVec2::new(680.0, 670.0) };
const LIST: Rect = Rect { min: DVec2::new(690.0, 60.0), max: DVec2::new(1000.0, 315.0) };
const TABS: Rect = Rect { min: DVec2::new(690.0, 345.0), max: DVec2::new(1000.0, 670.0) };

/// One point is one pixel of the room.
pub const SCENE: &str = r##"Scene(
    design_size: (680, 640),
    policy: NoScale,
    background: "#404040",
    camera: (min: (0, 0), max: (None, 0)),
    children: [
        (name: "world", layers: [
            // Far away.
            (name: "red", fill: "#ff0000", size: (60, 40), offset: (100, 500), ratio: 0.25),
            (name: "green", fill: "#00ff00", size: (120, 80), offset: (420, 380), ratio: 0.5), // Midway.
            (name: "blue", fill: "#0000ff", size: (200, 100), offset: (60, 40), ratio: 1),
        ]),
    ],
)
"##;

pub struct Studio {
    pub viewer: Viewer,
    pub folder: Folder,
}

impl Studio {
    pub fn new(scene: &str) -> Self {
        Self::open(Folder::with_scene(scene), "scene.ron")
    }

    pub fn open(folder: Folder, path: &str) -> Self {
        let viewer = with_dialog(&folder, &[path, "--size", "1000x700"]);
        viewer.act("key Tab");
        viewer.until("the panels", has_panels);
        Self { viewer, folder }
    }

    pub fn act(&self, script: &str) {
        self.viewer.act(script);
    }

    /// Runs the command that the search lists first for `words`.
    pub fn search(&self, words: &str) {
        self.act("key ctrl+k");
        self.type_text(words);
        self.act("key Return");
    }

    pub fn type_text(&self, text: &str) {
        for (number, word) in text.split(' ').enumerate() {
            self.act(&format!("{}type {word}", if number > 0 { "key space " } else { "" }));
        }
    }

    pub fn click(&self, at: DVec2) {
        self.act(&format!("mousemove {} {} click 1", at.x as i32, at.y as i32));
    }

    /// It rests after each step, so that the panels see the drag and not only its end.
    pub fn drag(&self, from: DVec2, to: DVec2) {
        let [from, middle, to] =
            [from, from.midpoint(to), to].map(|at| format!("mousemove {} {}", at.x as i32, at.y as i32));
        for step in [format!("{from} mousedown 1"), middle, to, "mouseup 1".to_owned()] {
            self.act(&step);
            self.viewer.until_idle();
        }
    }

    /// The box around a colour in the scene.
    #[track_caller]
    pub fn shown(&self, color: [u8; 4]) -> Rect {
        self.find_in(ROOM, color)
    }

    /// The middle of the row whose thumbnail has a colour.
    #[track_caller]
    pub fn row(&self, color: [u8; 4]) -> DVec2 {
        middle(self.find_in(LIST, color)).with_x(880.0)
    }

    /// The box of the colour control that has a colour.
    #[track_caller]
    pub fn swatch(&self, color: [u8; 4]) -> Rect {
        self.find_in(TABS, color)
    }

    /// Saves the edits that there must be, and returns the file's text.
    #[track_caller]
    pub fn saved(&self) -> String {
        until_unsaved(&self.viewer, true);
        self.act("key ctrl+s");
        until_unsaved(&self.viewer, false);
        text(&self.folder)
    }

    /// Holds the latest edit to be one step, which leaves the text as it was `before`.
    #[track_caller]
    pub fn assert_undoes_to(&self, before: &str) {
        self.act("key ctrl+z");
        assert_eq!(self.saved(), before);
    }

    #[track_caller]
    pub fn until_file(&self, name: &str) -> String {
        let content = poll(|| fs::read(self.folder.path(name)).ok());
        String::from_utf8_lossy(&content.unwrap_or_else(|| panic!("no {name}\n{}", self.viewer.told()))).into_owned()
    }

    #[track_caller]
    fn find_in(&self, area: Rect, color: [u8; 4]) -> Rect {
        self.viewer.until_idle();
        let picture = self.viewer.until(&format!("{color:?}"), |picture| find_in(picture, area, color).is_some());
        find_in(&picture, area, color).unwrap()
    }
}

/// Starts the program with a file dialog that gives what [`answer`] was last told.
pub fn with_dialog(folder: &Folder, args: &[&str]) -> Viewer {
    folder.write("bin/zenity", format!("#!/bin/sh\n/bin/cat '{}'\n", folder.state().join("answer").display()));
    fs::set_permissions(folder.path("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    Viewer::start(folder, args, &[("PATH", folder.path("bin").to_str().unwrap())])
}

pub fn answer(folder: &Folder, names: &[&str]) {
    let lines: String = names.iter().map(|name| format!("{}\n", folder.path(name).display())).collect();
    fs::write(folder.state().join("answer"), lines).unwrap();
}

pub fn has_panels(picture: &RgbaImage) -> bool {
    picture[(picture.width() / 2 - 150, 2)].0 == [32, 31, 37, 255]
}

pub fn find_in(picture: &RgbaImage, area: Rect, color: [u8; 4]) -> Option<Rect> {
    let part = crop_imm(picture, area.min.x as u32, area.min.y as u32, area.size().x as u32, area.size().y as u32);
    find(&part.to_image(), color).map(|found| Rect { min: found.min + area.min, max: found.max + area.min })
}

pub fn middle(rect: Rect) -> DVec2 {
    rect.point(DVec2::splat(0.5))
}

/// The line of `text` that has `name` in quotes.
#[track_caller]
pub fn line<'a>(text: &'a str, name: &str) -> &'a str {
    text.lines()
        .find(|line| line.contains(&format!("\"{name}\"")))
        .unwrap_or_else(|| panic!("no {name} in\n{text}"))
        .trim()
}
