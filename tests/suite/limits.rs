//! Input past a stated limit, and files as people save them.

use std::{fs, io::Write, process::Command};

use crate::support::{Folder, repository};

#[track_caller]
fn assert_refuses(folder: &Folder, args: &[&str], expected: &str) {
    let output = folder.run(args);
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && told.contains(expected) && told.len() < 700, "{args:?}: {told}");
}

/// The start of a PNG of this size.
fn png_header(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, width, height).write_header().unwrap().write_chunk(png::chunk::IDAT, &[]).unwrap();
    bytes
}

#[test]
fn what_is_too_large_is_refused() {
    let folder = Folder::with_scene(&format!("(children: [{}])", "(),".repeat(4_000_001)));
    assert_refuses(&folder, &["dump", "scene.ron"], "limit of 4 million nodes");
    for name in ["long.ron", "long.tmx", "long.ldtk", "long.tscn"] {
        fs::File::create(folder.path(name)).unwrap().set_len(513 << 20).unwrap();
        assert_refuses(&folder, &["dump", name], "limit of 512 MB");
    }
    for (width, height) in [(65_537, 1), (16_385, 16_385)] {
        folder.write("a.png", png_header(width, height));
        assert_refuses(&folder, &["dump", "a.png"], "limit of 65536 px a side or 268 million pixels");
    }
    assert_refuses(&folder, &["record", "-o", "a.gif", "--size", "8193x8"], "at most 8192 px");
}

#[test]
fn an_archive_whose_layers_multiply_is_refused_before_they_are_unpacked() {
    for (canvas, side, layers) in [(64, 16_000, 3), (16_000, 16, 40)] {
        let folder = Folder::new();
        let mut archive = zip::ZipWriter::new(fs::File::create(folder.path("a.ora")).unwrap());
        let stack = format!(
            r#"<image w="{canvas}" h="{canvas}"><stack>{}</stack></image>"#,
            r#"<layer src="a.png"/>"#.repeat(layers)
        );
        for (name, bytes) in [("a.png", png_header(side, side)), ("stack.xml", stack.into_bytes())] {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(&bytes).unwrap();
        }
        archive.finish().unwrap();
        assert_refuses(&folder, &["dump", "a.ora"], "its layers are past the limit");
    }
}

#[test]
fn a_pipe_is_neither_read_nor_written_to_in_vain() {
    let folder = Folder::with_scene("(design_size: (8, 8))");
    let pipes = ["a.ron", "a.tmx", "a.ldtk", "a.tscn", "a.png", "a.psd"];
    assert!(Command::new("mkfifo").args(pipes).arg("a.gif").current_dir(folder.path("")).status().unwrap().success());
    pipes.iter().for_each(|pipe| assert_refuses(&folder, &["dump", pipe], "not a regular file"));
    assert_refuses(&folder, &["render", "scene.ron", "-o", "a.png"], "not a regular file");
    assert_refuses(&folder, &["record", "scene.ron", "-o", "a.gif"], "not a regular file");
    assert!(folder.run(&["render", "scene.ron", "-o", "/dev/stdout"]).stdout.starts_with(b"\x89PNG"));
}

#[test]
fn every_text_format_reads_the_same_however_it_was_saved() {
    for seed in ["scene/all.ron", "tiled/a.tmx", "tiled/a.tmj", "ldtk/a.ldtk", "godot/a.tscn"] {
        let (text, extension) =
            (fs::read_to_string(repository(&format!("fuzz/seeds/{seed}"))).unwrap(), seed.rsplit_once('.').unwrap().1);
        let folder = Folder::new();
        for file in ["a.png", "part.ron"] {
            folder.write(
                &format!("мой мир/{file}"),
                fs::read(repository(&format!("tests/stored/format-1/{file}"))).unwrap(),
            );
        }
        let dump = |name: &str, text: &str| {
            folder.write(name, text);
            folder.stdout(&["dump", name])
        };
        let name = format!("мой мир/a.{extension}");
        let clean = dump(&name, &text);
        let indented = text.replace('\n', " \t\n\t").replace("a.png", "./a.png");
        for variant in [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            format!("\n{text}\n\n"),
            text.trim_end().to_owned(),
            indented,
        ] {
            assert_eq!(dump(&name, &variant), clean, "{seed}");
        }
        assert_eq!(dump(&format!("./мой мир/a.{}", extension.to_uppercase()), &text), clean, "{seed}");
        std::os::unix::fs::symlink("мой мир", folder.path("link")).unwrap();
        assert_eq!(dump(&format!("link/a.{extension}"), &text), clean, "{seed}");

        folder.write(
            &name,
            [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        assert_refuses(&folder, &["dump", &name], "save it as UTF-8 rather than UTF-16");
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            folder.write(&name, text.encode_utf16().flat_map(order).collect::<Vec<_>>());
            assert_refuses(&folder, &["dump", &name], "save it as UTF-8 rather than UTF-16");
        }
        for (written, expected) in [("A.png", "Letter case counts"), ("art\\\\a.png", "forward slashes")] {
            folder.write(&name, text.replace("a.png", written));
            assert!(
                String::from_utf8(folder.run(&["dump", &name]).stderr).unwrap().contains(expected),
                "{seed} {written}"
            );
        }
    }
}

#[test]
fn what_a_word_processor_puts_in_is_named() {
    for (node, expected) in
        [("name:\u{a0}\"a\"", "a plain space"), ("name: “a”", "a straight"), ("z: −1", "a plain `-`")]
    {
        assert_refuses(
            &Folder::with_scene(&format!("(children: [(text: \"“\u{a0}”\", {node})]) // “")),
            &["dump", "scene.ron"],
            expected,
        );
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let outputs = [("render", "png"), ("convert", "ron"), ("convert", "tscn"), ("convert", "tmx"), ("convert", "cpp")];
    for (command, extension) in outputs {
        let (folder, name) = (Folder::with_scene(""), format!("old.{extension}"));
        folder.paint("a.png", 8, 8, |_, _| [255; 4]);
        folder.write(&name, "older");
        // A limit on the size of files fails a write as a full disk does.
        let output = Command::new("sh")
            .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_multiplane")])
            .args([command, "a.png", "-o", &name])
            .args((command == "convert").then_some("--force"))
            .current_dir(folder.path(""))
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("write `{name}`")), "{output:?}");
        assert_eq!(fs::read(folder.path(&name)).unwrap(), b"older");
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3, "{name} left a file behind");
    }
}

#[test]
fn a_long_run_of_tiles_takes_no_more_memory_than_the_limit_on_cells() {
    for (run, most) in [("1*60000000", 400), (".*60000000 1", 50)] {
        let tiles = format!(r#"(cell: (16, 16), sets: [(first: 1)], chunks: [(rows: ["{run}"])])"#);
        let megabytes =
            Folder::with_scene(&format!("(children: [(tiles: {tiles})])")).peak_megabytes(&["dump", "scene.ron"]);
        assert!(megabytes < most, "{run}: {megabytes} MB");
    }
}
