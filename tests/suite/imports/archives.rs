//! Zip archives, which open as folders.

use std::fs;

use super::{
    converted, difference, order,
    packs::{composite, pack},
    picture, told,
    writers::zipped,
};
use crate::support::Folder;

const NAMES: [&str; 3] = ["sky", "hills", "trees"];

/// Has the pack as `pack/`, and as `pack.zip` with each name after `prefix`.
fn zipped_pack(prefix: &str) -> Folder {
    let folder = Folder::new();
    pack(&folder, "pack", &NAMES);
    let names = NAMES.map(|name| format!("{prefix}{name}.png"));
    let mut members = vec![("__MACOSX/._sky.png", b"resource fork".to_vec()), ("../outside.png", Vec::new())];
    for (name, member) in NAMES.iter().zip(&names) {
        members.push((member, fs::read(folder.path(&format!("pack/{name}.png"))).unwrap()));
    }
    folder.write("pack.zip", zipped(&members));
    folder
}

/// Overwrites a field of each entry in the archive's directory.
fn patch_directory(archive: &mut [u8], offset: usize, value: &[u8]) {
    let starts: Vec<_> = (0..archive.len()).filter(|&at| archive[at..].starts_with(b"PK\x01\x02")).collect();
    for start in starts {
        archive[start + offset..][..value.len()].copy_from_slice(value);
    }
}

#[test]
fn a_zip_opens_like_its_folder() {
    for prefix in ["", "My Pack/PNG/layers/", "pack\\layers\\"] {
        let folder = zipped_pack(prefix);
        assert_eq!(order(&folder, &["pack.zip"]), NAMES);
        assert_eq!(
            picture(&folder, &["pack.zip", "--camera", "70,0"]),
            picture(&folder, &["pack", "--camera", "70,0"])
        );
        assert!(!told(&folder, "pack.zip").contains("outside"));
    }
}

#[test]
fn a_scene_names_art_in_a_zip_and_exports_copy_it_out() {
    let folder = zipped_pack("art/");
    assert!(converted(&folder, "pack.zip").contains(r#"image: "pack.zip/art/hills.png""#));
    for (from, to) in [("pack.zip", "a.tmx"), ("converted.ron", "b.tscn"), ("pack.zip/art", "c.tmx")] {
        folder.stdout(&["convert", from, "-o", to]);
    }
    assert_eq!(difference(&picture(&folder, &["converted.ron"]), &composite(3)), 0);
    fs::remove_file(folder.path("pack.zip")).unwrap();
    for export in ["a.tmx", "b.tscn", "c.tmx"] {
        assert_eq!(difference(&picture(&folder, &[export, "--size", "160x90"]), &composite(3)), 0, "{export}");
    }
}

#[test]
fn the_archive_is_what_is_watched_and_guarded() {
    let folder = zipped_pack("");
    let opened = multiplane::Loader::default().open(&multiplane::Source::File(folder.path("pack.zip")));
    assert_eq!(opened.files.iter().map(|file| &file.path).collect::<Vec<_>>(), [&folder.path("pack.zip")]);
    assert!(opened.guard().save(&folder.path("pack.zip"), b"", multiplane::Existing::Replace).is_err());
}

#[test]
fn a_scene_in_a_zip_is_suggested_and_opens() {
    let folder = zipped_pack("");
    let scene = br#"(design_size: (160, 90), children: [(name: "sky", image: "../art/sky.webp")])"#;
    let sky = fs::read(folder.path("pack/sky.png")).unwrap();
    folder.write("only.zip", zipped(&[("levels/one.ron", scene.to_vec())]));
    assert!(told(&folder, "only.zip").contains("did you mean to open `only.zip/levels/one.ron`?"));
    assert!(told(&folder, "only.zip/levels/one.ron").contains("the archive `only.zip` has nothing of that name"));
    folder.write("game.zip", zipped(&[("levels/one.ron", scene.to_vec()), ("art/sky.webp", sky)]));
    assert_eq!(difference(&picture(&folder, &["game.zip/levels/one.ron"]), &composite(1)), 0);
}

#[test]
fn a_damaged_locked_or_huge_archive_is_refused() {
    const FLAGS: usize = 8;
    const METHOD: usize = 10;
    const CHECKSUM: usize = 16;
    const SIZE: usize = 24;
    let folder = zipped_pack("");
    let whole = fs::read(folder.path("pack.zip")).unwrap();
    for (offset, value, message) in [
        (FLAGS, &[1, 0][..], "it needs a password"),
        (METHOD, &[14, 0], "packed in a way that cannot be read"),
        (CHECKSUM, &[1, 2, 3, 4], "it is damaged"),
        (SIZE, &[9, 0, 0, 0], "unpack it with another program"),
        (SIZE, &[0, 0, 0, 0x50], "more than the limit of 1 GB"),
        (SIZE, &[0, 0, 0, 0xf0], "more than the limit of 8 GB"),
    ] {
        let mut archive = whole.clone();
        patch_directory(&mut archive, offset, value);
        folder.write("bad.zip", archive);
        let told = told(&folder, "bad.zip");
        assert!(told.contains("error") && told.contains(message), "{message}: {told}");
    }
    folder.write("bad.zip", &whole[..whole.len() / 2]);
    assert!(told(&folder, "bad.zip").contains("damaged or only partly written"));
    assert!(told(&folder, "gone.zip").contains("cannot find"));

    let names: Vec<_> = (0..65_537).map(|number| number.to_string()).collect();
    folder.write("many.zip", zipped(&names.iter().map(|name| (name.as_str(), Vec::new())).collect::<Vec<_>>()));
    assert!(told(&folder, "many.zip").contains("more than the limit of 65536 files"));
}

#[test]
fn images_that_would_fill_the_memory_are_not_decoded() {
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 16_000, 16_000).write_header().unwrap());
    let folder = Folder::new();
    folder.write("big.zip", zipped(&["1.png", "2.png", "3.png", "4.png", "5.png"].map(|name| (name, header.clone()))));
    let told = told(&folder, "big.zip");
    assert!(told.contains("past the limit of a billion pixels") && told.contains("found no layers"), "{told}");
}
