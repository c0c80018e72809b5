//! What the targets share: a folder with some art, and what must hold for any file in it.

use std::{fs, path::PathBuf, sync::LazyLock};

use multiplane::{Existing, Loader, Opened, Source, image::RgbaImage};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    RgbaImage::from_fn(32, 16, |x, y| [x as u8, y as u8, 0, if x < 20 { 255 } else { 0 }].into())
        .save(folder.path().join("a.png"))
        .unwrap();
    fs::write(folder.path().join("a.wgsl"), "fn shade(uv: vec2f) -> vec4f { return image(uv); }").unwrap();
    fs::write(folder.path().join("part.ron"), "(children: [(name: \"a\")])").unwrap();
    folder
});

pub fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// It gives a scene or an error, and no panic is caught on the way.
pub fn open(loader: &mut Loader, path: PathBuf) -> Opened {
    let opened = loader.open(&Source::File(path));
    assert_eq!(opened.scene.is_none(), opened.diagnostics.0.iter().any(|fault| fault.is_error()));
    assert!(!opened.diagnostics.to_string().contains("uses could not be read"), "{}", opened.diagnostics);
    opened
}

/// Opens `bytes` as the file `name`. What opens is also checked and exported.
pub fn exercise(name: &str, bytes: &[u8]) {
    let opened = open(&mut Loader::default(), write(name, bytes));
    if opened.scene.is_some() {
        opened.check(&[(64, 48).into()]);
        let target = ["out.tscn", "out.tmx", "out.cpp"][bytes.len() % 3];
        drop(opened.export(&FOLDER.path().join(target), Existing::Replace));
    }
}
