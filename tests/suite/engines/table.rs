//! The table of formats, held to what opens and what is written.

use multiplane::{Existing, FileFormat, Loader, Source};

use crate::support::Folder;

#[test]
fn a_row_writes_and_reads_as_it_says() {
    let folder = Folder::with_scene(r##"(children: [(fill: "#ffffff", size: (8, 8))])"##);
    let opened = Loader::default().open(&Source::File(folder.path("scene.ron")));
    for format in FileFormat::all() {
        for &extension in format.extensions() {
            let path = folder.path(&format!("out.{}", extension.to_uppercase()));
            assert_eq!(FileFormat::of(&path).unwrap().name(), format.name(), "two rows have {extension}");

            let is_exported = format.exports() && format.written_extension() == Some(extension);
            assert_eq!(opened.export(&path, Existing::Keep).is_ok(), is_exported, "{extension}");
            if is_exported {
                assert_eq!(multiplane::open(&path).is_ok(), format.reads(), "{extension}");
            }
        }
    }
}

#[test]
fn every_extension_of_the_image_row_opens_as_a_layer() {
    let folder = Folder::new();
    for extension in FileFormat::of("a.png".as_ref()).unwrap().extensions() {
        let path = folder.path(&format!("a.{extension}"));
        folder.paint("source.png", 8, 6, |_, _| [200, 0, 0, 255]);
        std::fs::copy(folder.path("source.png"), &path).unwrap();
        let scene = multiplane::open(&path).unwrap();
        assert_eq!(scene.settings().design_size.to_array(), [8.0, 6.0], "{extension}");
    }
}

#[test]
fn errors_list_the_formats_that_would_do_and_name_no_flags() {
    let folder = Folder::with_scene("()");
    let path = folder.path("scene.ron");
    let open = |source| Loader::default().open(&source);
    let hint = |errors: multiplane::Diagnostics| errors.0[0].hint.clone().unwrap();

    let unknown = open(Source::File(path.clone())).export(&folder.path("a.tmj"), Existing::Keep).unwrap_err();
    assert_eq!(hint(unknown), "end its name in .tscn, .tmx or .cpp");
    let no_levels = open(Source::Level { path: path.clone(), level: "Cave".to_owned() });
    assert_eq!(hint(no_levels.diagnostics), "a level can be chosen only in LDtk files");
    let reversed = open(Source::Art { paths: vec![path], reversed: true });
    assert!(hint(reversed.diagnostics).ends_with("only art without a scene file can be reversed"));
}
