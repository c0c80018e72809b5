//! The command line.

use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::support::Folder;

const SCENE: &str = r##"Scene(design_size: (40, 20), children: [
    (name: "world", layers: [(name: "hills", fill: "#ff0000", size: (10, 10), ratio: 0.5), Node(tag: 3)]),
])"##;

#[test]
fn dump_is_a_readable_tree() {
    let expected = r#"visible: 40×20 from (0, 0)
parallax "world", 2 children, at (8, 0)
  layer "hills", fill #ff0000 10×10, ratio (0.5, 0.5), at (-4, 0), order 0
  layer, tag 3, ratio (1, 1), at (0, 0)
"#;
    assert_eq!(Folder::with_scene(SCENE).stdout(&["dump", "scene.ron", "--camera", "-8,0"]), expected);
}

#[test]
fn an_unnamed_node_goes_by_its_number() {
    assert_eq!(Folder::with_scene(SCENE).dump(&[])["nodes"][2]["path"], "world/#1");
}

#[test]
fn dump_is_exact_far_from_the_origin() {
    let folder = Folder::with_scene("(children: [(layers: [(ratio: 0.1, offset: (100000000.25, 0))])])");
    assert_eq!(folder.dump(&["--camera", "1e9,0"])["nodes"][1]["corners"][0], json!([0.25, 0.0, 0.0]));
}

#[test]
fn a_whole_quotient_is_not_rounded_up() {
    let folder = Folder::with_scene("(design_size: (960, 540))");
    assert_eq!(folder.dump(&["--size", "1120x630"])["visible"], json!([0.0, 0.0, 960.0, 540.0]));
}

#[test]
fn nor_is_one_of_a_fractional_design_size() {
    assert_eq!(Folder::with_scene("(design_size: (129, 10.8))").dump(&["--size", "1290x108"])["visible"][2], 129.0);
}

#[test]
fn a_paragraph_separator_starts_a_line() {
    let height = |text: &str| {
        Folder::with_scene(&format!("(children: [(text: {text:?})])")).dump(&[])["nodes"][0]["corners"][2][1].clone()
    };
    for separator in ['\u{1c}', '\u{85}', '\u{2029}'] {
        assert_eq!(height(&format!("a{separator}\u{5d0}")), height("a\nb"));
    }
}

#[test]
fn text_as_people_save_it_reads_the_same() {
    let clean = Folder::with_scene(SCENE).dump(&[]);
    let spelled_out = SCENE.replace("tag: 3", "tag: Some(3), image: None, children: None");
    for text in [format!("\u{feff}{SCENE}"), SCENE.replace('\n', "\r\n"), format!("{SCENE} // end"), spelled_out] {
        assert_eq!(Folder::with_scene(&text).dump(&[]), clean);
    }
}

#[test]
fn an_image_is_found_from_its_scene_and_read_by_its_content() {
    let folder = Folder::with_scene("(children: [(include: \"parts/a.ron\")])");
    folder.write("parts/a.ron", "(children: [(image: \"./../мои art/Sky.JPG\")])");
    folder.paint("мои art/sky.png", 7, 5, |_, _| [255; 4]);
    fs::rename(folder.path("мои art/sky.png"), folder.path("мои art/Sky.JPG")).unwrap();
    assert_eq!(folder.dump(&[])["nodes"][1]["corners"][2], json!([7.0, 5.0, 0.0]));
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::with_scene(SCENE);
    for args in [
        &["dump", "--size", "0x5"][..],
        &["dump", "--size", "70000x5"],
        &["dump", "--camera", "5"],
        &["dump", "--time", "nan"],
        &["dump", "--zoom", "0"],
        &["dump", "--find", "a)|(b"],
        &["render"],
        &["render", "-o", "scene.ron"],
        &["bench", "--frames", "0"],
        &["--frobnicate"],
    ] {
        assert_eq!(folder.run(args).status.code(), Some(2), "{args:?}");
    }
}

#[test]
fn new_writes_the_demo_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.stdout(&["new", "my lake"]);
    assert_eq!(folder.stdout(&["dump", "my lake/demo.ron", "--json"]), folder.stdout(&["dump", "--json"]));

    fs::remove_file(folder.path("my lake/demo.ron")).unwrap();
    folder.write("my lake/art/sky.png", "mine");
    assert_eq!(folder.run(&["new", "my lake"]).status.code(), Some(1));
    assert_eq!(fs::read(folder.path("my lake/art/sky.png")).unwrap(), b"mine");
    assert!(!folder.path("my lake/demo.ron").exists());
}

#[test]
fn the_demo_has_no_gap_in_any_window() {
    let folder = Folder::new();
    folder.stdout(&["new", "."]);
    let demo = fs::read_to_string(folder.path("demo.ron")).unwrap();
    folder.write("scene.ron", demo.replacen("Scene(", "Scene(background: \"#00000000\",", 1));
    for (size, camera) in [("320x240", "0,0"), ("1280x360", "-7777,60")] {
        assert!(folder.render(&["--size", size, "--camera", camera]).pixels().all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn only_drawing_needs_an_adapter() {
    let folder = Folder::with_scene(SCENE);
    let run = |args: &[&str]| {
        folder.command(args).env("WGPU_BACKEND", "vulkan").env("VK_ICD_FILENAMES", "none").output().unwrap()
    };
    assert!(run(&["dump", "scene.ron"]).status.success() && run(&["check", "scene.ron"]).status.success());
    let refused = run(&["render", "scene.ron", "-o", "out.png"]);
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("mesa-vulkan-drivers"));
}

#[test]
fn a_picture_that_cannot_be_written_is_an_error() {
    let output = Folder::with_scene(SCENE).run(&["render", "scene.ron", "-o", "nowhere/out.png"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write `nowhere/out.png`"));
}

#[test]
fn too_many_copies_are_refused() {
    let dot = r##"(fill: "#ffffff", size: (1, 1))"##;
    let folder =
        Folder::with_scene(&format!("(children: [(layers: [(size: (1e-9, 1), repeat: X, children: [{dot}])])])"));
    let output = folder.run(&["render", "scene.ron", "-o", "out.png"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("copies of repeating nodes"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with_scene(&format!("(children: [{}])", "(),".repeat(20_000)));
    let mut child =
        folder.command(&["dump", "scene.ron"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn bench_reports_what_a_frame_costs() {
    let folder = Folder::with_scene(SCENE);
    for frames in ["1", "5"] {
        let report = folder.stdout(&["bench", "scene.ron", "--json", "--frames", frames, "--step", "-1,0"]);
        let report: Value = serde_json::from_str(&report).unwrap();
        let number = |value: &Value| value.as_f64().unwrap();
        assert!(number(&report["cpu_ms"]["median"]) <= number(&report["frame_ms"]["median"]));
        assert!(number(&report["frame_ms"]["median"]) <= number(&report["frame_ms"]["p99"]));
        assert!(number(&report["load_ms"]) > 0.0 && number(&report["upload_bytes"]) > 0.0);
        assert_eq!((&report["draw_calls"], &report["quads"]), (&json!(1), &json!(1)));
        assert!(report["adapter"].is_string());
    }
}

#[test]
fn completions_name_the_commands_and_help_has_examples() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.stdout(&["completions", shell]).contains("strict"), "{shell}");
    }
    for command in ["new", "convert", "render", "record", "dump", "check", "bench", "completions"] {
        assert!(folder.stdout(&[command, "--help"]).contains(&format!("\n  multiplane {command} ")), "{command}");
    }
}

#[test]
fn colour_and_control_characters_stay_out_of_the_output() {
    let name = r#"\u{1b}]0;x\u{7}\u{9b}"#;
    let folder = Folder::with_scene(&format!(
        r##"(children: [(layers: [(name: "{name}", fill: "#ff0000", size: (1280, 720), actions: [Delay(1)])])])"##
    ));
    for args in [
        &["dump", "--find", "//.*"][..],
        &["check"],
        &["check", "--json"],
        &["dump", "--json"],
        &["convert", "-o", "a.cpp"],
        &["record", "-o", "a.gif", "--size", "8x8"],
    ] {
        let output = folder.run(&[args, &["scene.ron"]].concat());
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success() && !text.contains(|c: char| c.is_control() && c != '\n'), "{args:?}: {text:?}");
    }
    let has_colour = |variables: &[(&str, &str)]| {
        folder.command(&["check", "scene.ron"]).envs(variables.iter().copied()).output().unwrap().stderr.contains(&0x1b)
    };
    assert_eq!(
        [has_colour(&[("CLICOLOR_FORCE", "1")]), has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])],
        [true, false]
    );
}
