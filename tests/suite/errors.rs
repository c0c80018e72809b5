//! What users are told about faulty files.

use std::fs;

use multiplane::{Loader, Source};

use crate::support::{Folder, repository};

/// Each `»` in `marked` is where an error is expected. Each of `expected` is a part of its message and of its hint.
#[track_caller]
fn check(marked: &str, expected: &[(&str, &str)]) {
    let folder = Folder::with_scene(&marked.replace('»', ""));
    folder.paint("sky.png", 32, 16, |_, _| [255; 4]);
    folder.write("half.png", &fs::read(folder.path("sky.png")).unwrap()[..50]);
    folder.write("notes.txt", "no image");
    folder.write("part.ron", "()");
    let output = folder.run(&["check", "scene.ron", "--json"]);
    assert_eq!(output.status.code(), Some(1));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = report["findings"].as_array().unwrap();

    let places = marked.lines().zip(1..).flat_map(|(text, line)| {
        let marks = text.chars().zip(1..).filter(|(c, _)| *c == '»');
        marks.enumerate().map(move |(before, (_, column))| (line, column - before as u64))
    });
    let found = findings.iter().map(|found| (found["line"].as_u64().unwrap(), found["column"].as_u64().unwrap()));
    assert_eq!(found.collect::<Vec<_>>(), places.collect::<Vec<_>>(), "{report:#}");
    assert_eq!(findings.len(), expected.len());
    for (finding, (message, hint)) in findings.iter().zip(expected) {
        assert!(finding["message"].as_str().unwrap().contains(message), "{finding:#}");
        assert!(finding["hint"].as_str().unwrap().contains(hint), "{finding:#}");
    }
}

#[track_caller]
fn check_nodes(marked: &str, expected: &[(&str, &str)]) {
    check(&format!("Scene(children: [\n{marked}\n])"), expected);
}

fn stderr(folder: &Folder, args: &[&str]) -> String {
    let output = folder.run(args);
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_error_shows_its_place_its_line_its_cause_and_a_hint() {
    let folder = Folder::with_scene("Scene(children: [\r\n\t(name: \"山\", postion: (1, 2)),\r\n])");
    let expected = "error: unknown field `postion`
  --> scene.ron:2:14
2 |     (name: \"山\", postion: (1, 2)),
  |                  ^^^^^^^
  = hint: did you mean `position`?\n\n";
    for args in [&["check", "scene.ron"][..], &["dump", "scene.ron"], &["render", "scene.ron", "-o", "out.png"]] {
        assert_eq!(stderr(&folder, args), expected);
    }
    assert!(!folder.path("out.png").exists());
}

#[test]
fn a_long_line_is_cut_around_the_fault_and_keeps_its_true_column() {
    let name = "é".repeat(500);
    let folder = Folder::with_scene(&format!("(children: [(name: \"{name}\", zz: 1, text: \"{name}\")])"));
    let told = stderr(&folder, &["check", "scene.ron"]);
    let lines: Vec<_> = told.lines().collect();
    assert_eq!(lines[1], "  --> scene.ron:1:524");
    assert_eq!(lines[2], format!("1 | …{}\", zz: 1, text: \"{}…", "é".repeat(57), "é".repeat(48)));
    assert_eq!(lines[3], format!("  | {}^^", " ".repeat(61)));
}

#[test]
fn a_fault_at_the_end_of_a_line_or_in_an_empty_file_has_a_caret() {
    for (text, excerpt) in [("(children: [", "1 | (children: [\n  |             ^\n"), ("", "1 | \n  | ^\n")] {
        let told = stderr(&Folder::with_scene(text), &["check", "scene.ron"]);
        assert!(told.contains(excerpt), "{told}");
    }
}

#[test]
fn independent_faults_come_together() {
    check_nodes(
        "(z: »1.0, marks: »Top, »colour: \"#fff\"),\n(image: »\"gone.png\"),\n(name: \"a\", layout: »(target: \"a\")),",
        &[
            ("`z` takes a whole number", "z: 1"),
            ("takes a list", "marks: [Top]"),
            ("unknown field", "`color`"),
            ("cannot find the image `gone.png`", "relative"),
            ("cycle: `a` → `a`", "position"),
        ],
    );
}

#[test]
fn one_node_may_have_several_faults() {
    check_nodes(
        "(image: \"sky.png\", region: »(0, 0, 99, 99), »ratio: 1)",
        &[("outside", "32×16"), ("layer", "`layers`")],
    );
}

#[test]
fn shaders_that_no_gpu_could_draw_are_refused() {
    let folder = Folder::with_scene("(children: [(size: (9, 9), shader: \"a.wgsl\")])");
    let shade = |value: &str| format!("fn shade(uv: vec2f) -> vec4f {{ return vec4f({value}); }}");
    for source in [format!("enable f16; {}", shade("1.0")), shade(&vec!["uv.x"; 50_000].join("+"))] {
        folder.write("a.wgsl", source);
        assert!(stderr(&folder, &["check", "scene.ron"]).contains("a.wgsl:1:"));
    }
}

#[test]
fn syntax() {
    check("»", &[("no scene", "Scene(")]);
    check("»[1, 2]", &[("not a multiplane scene", "Scene(")]);
    check("Scene(children: [(z: 1),»", &[("ends in the middle", "close")]);
    check("Scene() »)", &[("after the end", "too many")]);
    check_nodes("(z: 1)\n»(z: 2)", &[("expected a comma", "comma")]);
    check_nodes("(z »1)", &[("expected a colon", "ratio: 0.5")]);
    check_nodes("»Sprite(z: 1)", &[("expected a node", "Node(")]);
    check_nodes("(image: »sky.png)", &[("double quotes", "image: \"")]);
    check_nodes("(color: »#ff0000)", &[("double quotes", "color: \"")]);
    check_nodes("(children: »(z: 1))", &[("square brackets", "children: [")]);
    check_nodes("(z: 1, »z: 2)", &[("twice", "remove")]);
}

#[test]
fn values() {
    check_nodes("(position: »(NaN, 0), scale: »1e99, rotation: »inf)", &[("not finite", "between"); 3]);
    check_nodes("(fill: »\"red\"), (color: »\"#+12345\")", &[("not a colour", "#rrggbb"); 2]);
    check_nodes("(opacity: »128)", &[("between 0 and 1", "255")]);
    check_nodes("(size: »(-1, 1))", &[("negative", "scale")]);
    check_nodes("(marks: »[Top, Bottom])", &[("second mark on the vertical axis", "one mark")]);
    check_nodes("(rotation_quat: »(0, 0, 0, 0))", &[("length 0", "rotation_quat")]);
    check("(policy: »fixedheight, design_size: »(0, 5))", &[("no choice", "`FixedHeight`"), ("from 0.001", "1280")]);
    check("(camera: (»strat: (0, 0)))", &[("unknown field `strat`", "`start`")]);
}

#[test]
fn a_newer_version_is_the_only_fault_told() {
    check("(fog: Thick(3), children: [(z: Far)], version: »2)", &[("version 2", "upgrade")]);
}

#[test]
fn fields_that_do_not_go_together() {
    check_nodes("(layers: [(»position: (1, 2)), (»marks: [Top])])", &[("cannot place a layer", "`offset"); 2]);
    check_nodes("(»ratio: 0.5)", &[("only on a layer", "`layers`")]);
    check_nodes("(position: (1, 2), »layout_in: ())", &[("`position`", "remove")]);
    check_nodes("(rotation: 1, »rotation_3d: (0, 0, 1))", &[("`rotation`", "one rotation")]);
    check_nodes("(children: [], »layers: [])", &[("`children`", "one list")]);
    check_nodes("(include: \"part.ron\", image: \"sky.png\", »fill: \"#000000\")", &[("`image`", "one thing")]);
    check_nodes("(»margin: (top: 1))", &[("without `marks`", "add `marks")]);
    check_nodes("(»background: \"#000000\")", &[("in a node", "scene")]);
    check("(»layers: [])", &[("in a scene", "children: [(layers")]);
}

#[test]
fn images() {
    check_nodes("(image: »\"Sky.png\")", &[("cannot find", "`sky.png`? Letter case")]);
    check_nodes("(image: »\"half.png\")", &[("partly written", "export")]);
    check_nodes("(image: »\"notes.txt\")", &[("not a PNG", "export")]);
    check_nodes("(image: »\"art\\new.png\")", &[("backslash", "forward slashes")]);
    check_nodes("(image: \"sky.png\", region: »(20, 0, 16, 16))", &[("outside", "32×16")]);
}

#[test]
fn meaning() {
    check_nodes("(layers: [(repeat: »X)])", &[("period of 0", "`size")]);
    check_nodes("(name: \"title\"), (layout: »(target: \"titel\"))", &[("not among", "`title`")]);
    check_nodes(
        "(data: r#\"layout: \")\"#, /* layout: /* ) */ */ name: \"a\", layout: »(target: \"b\")),
         (name: \"b\", layout: (target: \"c\")), (name: \"c\", layout: (target: \"a\"))",
        &[("`a` → `b` → `c` → `a`", "position")],
    );
    check_nodes("(image: \"sky.png\", region: (0, 0, 16, 16), actions: »[Frames(1, [2])])", &[("frame 2", "0 to 1")]);
    check_nodes("(actions: »[Frames(1, [0])])", &[("needs an `image`", "region")]);
    check_nodes("(text: \"a\", font: »\"notes.txt\")", &[("not a whole TrueType", ".ttf")]);
}

#[test]
fn endless_actions_that_cannot_work_are_refused() {
    for action in ["Forever(Delay(0))", "PingPong(Forever(Delay(1)))", "Sequence([Forever(Delay(1)), Delay(1)])"] {
        let folder = Folder::with_scene(&format!("(children: [(actions: [{action}])])"));
        assert!(stderr(&folder, &["check", "scene.ron"]).contains("`Forever"));
    }
}

#[test]
fn a_shaders_fault_is_told_at_its_own_line() {
    let folder = Folder::with_scene("(children: [(size: (9, 9), shader: \"fog.wgsl\", params: (speed: 1))])");
    let shade = "fn shade(uv: vec2f) -> vec4f";
    for (source, place, cause) in [
        (format!("{shade} {{\n    return vec4f(params.sped);\n}}"), "fog.wgsl:2:25", "sped"),
        (format!("{shade} {{\n\n    return uv * 2.0;\n}}"), "fog.wgsl:3:", "another type"),
        (format!("{shade} {{\n    return vec4f(1.0)\n}}"), "fog.wgsl:3:1", ";"),
        (format!("{shade} {{\n    return vec4f(1.0);"), "fog.wgsl:1:1", "close"),
        ("\nfn shade(uv: f32) -> f32 { return uv; }".to_owned(), "fog.wgsl:2:", shade),
        ("fn other() {}".to_owned(), "fog.wgsl:1:1", shade),
        (format!("{shade} {{ return x; }}\n@group(3) @binding(0) var<uniform> x: vec4f;"), "fog.wgsl:2:", "params"),
    ] {
        folder.write("fog.wgsl", &source);
        let told = stderr(&folder, &["check", "scene.ron"]);
        assert!(told.contains(place) && told.lines().next().unwrap().contains(cause), "{source}\n{told}");
    }
}

#[test]
fn a_cycle_of_includes_is_named() {
    let folder = Folder::with_scene("(children: [(include: \"parts/a.ron\")])");
    folder.write("parts/a.ron", "(children: [\n(include: \"../scene.ron\")])");
    let told = stderr(&folder, &["check", "scene.ron"]);
    assert!(told.contains("`scene.ron` → `parts/a.ron` → `scene.ron`") && told.contains("a.ron:2:11"), "{told}");
}

#[test]
fn includes_that_multiply_past_the_limit_are_refused() {
    let folder = Folder::with_scene("(children: [(include: \"0.ron\")])");
    for level in 0..30 {
        let nodes = format!("(include: \"{}.ron\"),", level + 1).repeat(10);
        folder.write(&format!("{level}.ron"), format!("(children: [{nodes}])"));
    }
    folder.write("30.ron", "()");
    assert!(stderr(&folder, &["check", "scene.ron"]).contains("4 million nodes"));
}

#[test]
fn nesting_works_up_to_its_limit() {
    let nested = |depth: usize| format!("{}(){}", "(children: [".repeat(depth), "])".repeat(depth));
    assert_eq!(Folder::with_scene(&nested(256)).dump(&[])["nodes"].as_array().unwrap().len(), 256);
    for depth in [257, 100_000] {
        assert!(stderr(&Folder::with_scene(&nested(depth)), &["check", "scene.ron"]).contains("256 levels"));
    }
    let data = format!("(children: [(data: {})])", "[".repeat(100_000));
    assert!(stderr(&Folder::with_scene(&data), &["check", "scene.ron"]).contains("too deeply"));
}

#[test]
fn many_faults_are_counted_and_long_lines_cut() {
    let folder = Folder::with_scene(&format!("(children: [{}])", "(zz: 1, name: \"\u{1b}[2J\"),".repeat(5000)));
    let told = stderr(&folder, &["check", "scene.ron"]);
    assert!(told.contains("4950 more errors") && told.len() < 30_000 && !told.contains('\u{1b}'), "{told}");
}

#[test]
fn what_is_no_text_file_is_named() {
    let folder = Folder::new();
    folder.write("wide.ron", "\u{feff}Scene()".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for (path, cause) in [("wide.ron", "UTF-16"), (".", "folder"), ("/dev/zero", "regular"), ("no.ron", "cannot find")]
    {
        assert!(stderr(&folder, &["check", path]).contains(cause), "{path}");
    }
}

#[test]
fn a_fill_without_a_size_is_only_a_warning() {
    let output = Folder::with_scene("(children: [(fill: \"#ffffff\")])").run(&["check", "scene.ron"]);
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("warning: this fill has no size"));
}

#[test]
fn a_character_that_the_font_lacks_is_a_warning() {
    let output = Folder::with_scene("(children: [(text: \"Ж\\té\\n山\")])").run(&["check", "scene.ron"]);
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("warning: the font has no `山`"));
}

#[test]
fn a_mangled_scene_opens_or_has_an_error_with_a_place() {
    let scraps =
        ["(", ")", "[", "]", ",", "\"", "None", "-", "1e38", "0", "é", "/*", "r#", "\\", "Some(", ":", "'", "\r"];
    let (mut random, mut loader, mut opened_count) = (fastrand::Rng::with_seed(1), Loader::default(), 0);
    for name in ["scenes/pixel-harbour.ron", "tests/conformance/mixed_1.ron"] {
        let path = repository(name);
        let sound: Vec<char> = fs::read_to_string(&path).unwrap().chars().collect();
        for _ in 0..600 {
            let mut text = sound.clone();
            let at = random.usize(..text.len() - 4);
            text.splice(at..at + random.usize(..4), random.choice(scraps).unwrap().chars());
            let opened = loader.open(&Source::Text { path: path.clone(), text: text.iter().collect() });
            match opened.scene {
                Some(mut scene) => {
                    scene.update();
                    opened_count += 1;
                }
                None => assert!(opened.diagnostics.0[0].location.is_some(), "{}", opened.diagnostics),
            }
        }
    }
    assert!((100..1100).contains(&opened_count));
}
