//! A folder of files, and the program run on them.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use image::{Rgba, RgbaImage};
use serde_json::Value;
use tempfile::TempDir;

pub struct Folder {
    files: TempDir,
    /// Stands in for the user's state folder.
    state: TempDir,
}

impl Folder {
    pub fn new() -> Self {
        Self { files: TempDir::new().unwrap(), state: TempDir::new().unwrap() }
    }

    /// A folder that holds `text` as `scene.ron`.
    pub fn with_scene(text: &str) -> Self {
        let folder = Self::new();
        folder.write("scene.ron", text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    pub fn state(&self) -> &Path {
        self.state.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.make_room(name), content).unwrap();
    }

    /// Writes an image, in the format that its name says.
    pub fn paint(&self, name: &str, width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) {
        RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y))).save(self.make_room(name)).unwrap();
    }

    /// The program, to be run in this folder and without a display.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_multiplane"));
        command.args(args).current_dir(self.files.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_RUNTIME_DIR", self.files.path()).env("XDG_STATE_HOME", self.state());
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    pub fn stdout(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Of a command that ends by itself. GNU time starts it, since a child inherits the peak of the process that does.
    pub fn peak_megabytes(&self, args: &[&str]) -> u64 {
        let mut time = Command::new("time");
        time.args(["-f", "%M", env!("CARGO_BIN_EXE_multiplane")]).args(args).current_dir(self.files.path());
        let output = time.output().expect("`scripts/test` installs GNU time");
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse::<u64>().unwrap() / 1024
    }

    /// `dump --json` of `scene.ron`.
    pub fn dump(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.stdout(&[&["dump", "scene.ron", "--json"], args].concat())).unwrap()
    }

    /// `render` of `scene.ron`.
    pub fn render(&self, args: &[&str]) -> RgbaImage {
        self.stdout(&[&["render", "scene.ron", "-o", "rendered.png"], args].concat());
        image::open(self.path("rendered.png")).unwrap().into_rgba8()
    }

    fn make_room(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}
