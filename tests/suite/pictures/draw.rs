//! Ways to get a picture: from the program on a chosen backend, or from the library.

use image::RgbaImage;
use multiplane::{Gpu, Offscreen, Scene};

use crate::support::Folder;

/// Values of `WGPU_BACKEND`.
pub const BACKENDS: [&str; 2] = ["vulkan", "gl"];

/// `render` of `scene.ron` on one of [`BACKENDS`].
pub fn render_on(backend: &str, folder: &Folder, args: &[&str]) -> RgbaImage {
    let mut command = folder.command(&[&["render", "scene.ron", "-o", "rendered.png"], args].concat());
    let output = command.env("WGPU_BACKEND", backend).output().unwrap();
    assert!(output.status.success(), "cannot draw on {backend}: {}", String::from_utf8_lossy(&output.stderr));
    image::open(folder.path("rendered.png")).unwrap().into_rgba8()
}

/// A folder for art, and one renderer for many pictures, which is quicker than a program for each.
pub struct Easel {
    pub folder: Folder,
    pub gpu: Gpu,
    offscreen: Offscreen,
}

impl Easel {
    pub fn new() -> Self {
        let gpu = Gpu::headless().expect("picture tests need an adapter, such as Mesa's software one");
        Self { folder: Folder::new(), offscreen: Offscreen::new(&gpu), gpu }
    }

    /// Opens a scene that has these fields.
    pub fn open(&self, fields: &str) -> Scene {
        self.folder.write("scene.ron", format!("Scene({fields})"));
        multiplane::open(self.folder.path("scene.ron")).unwrap_or_else(|faults| panic!("{faults}"))
    }

    pub fn picture(&mut self, scene: &mut Scene) -> RgbaImage {
        self.offscreen.picture(scene).unwrap()
    }

    /// The first picture of a scene that has these fields.
    pub fn draw(&mut self, fields: &str) -> RgbaImage {
        self.picture(&mut self.open(fields))
    }
}
