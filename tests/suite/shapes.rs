//! Polygons and SVG images.

use crate::support::Folder;

fn scene(node: &str) -> Folder {
    let folder = Folder::with_scene(&format!("(design_size: (40, 40), filter: Nearest, children: [({node})])"));
    folder.paint("a.png", 4, 4, |x, y| [x as u8 * 60, y as u8 * 60, 255, 255]);
    folder
}

#[test]
fn a_polygon_fills_its_outline_with_its_colours_and_its_image() {
    let points = "points: [(0, 0), (40, 0), (40, 40), (20, 20), (0, 40)]";
    let picture = scene(&format!(r#"image: "a.png", polygon: ({points})"#)).render(&[]);
    for (x, y, pixel) in picture.enumerate_pixels() {
        let depth = f64::from(y) + 0.5 - (20.0 - (f64::from(x) + 0.5 - 20.0).abs());
        let texel = [(x % 4) as u8 * 60, (y % 4) as u8 * 60, 255, 255];
        assert!(depth.abs() < 1.0 || pixel.0 == if depth > 0.0 { texel } else { [0, 0, 0, 255] }, "{x}, {y}");
    }
    let shaded = r##"polygon: (points: [(0, 0), (40, 0), (0, 40)], colors: ["#000000", "#ff0000", "#00ff00"])"##;
    let [red, green, ..] = scene(shaded).render(&[])[(10, 20)].0;
    assert!(red.abs_diff(67) < 3 && green.abs_diff(124) < 3, "{red}, {green}");
}

#[test]
fn a_faulty_polygon_is_refused_and_huge_ones_take_little_memory() {
    for (node, cause) in [
        ("polygon: (points: [(0, 0), (1, 1)])", "from 3 to"),
        (r##"polygon: (points: [(0, 0), (1, 1), (0, 1)], colors: ["#000000", "#ffffff"])"##, "one for each point"),
        (r##"polygon: (points: [(0, 0), (1, 1), (0, 1)]), fill: "#000000""##, "cannot share a node with `polygon`"),
    ] {
        let output = scene(node).run(&["dump", "scene.ron"]);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
    let huge = ["polygon: (points: [(0, 0), (900000, 0), (0, 1)])"; 60].join("), (");
    assert!(scene(&huge).peak_megabytes(&["dump", "scene.ron"]) < 200);
}

#[test]
fn an_svg_is_drawn_at_its_own_size_and_reads_no_other_file() {
    let folder = scene(r#"image: "a.svg""#);
    let svg = |size: u32, body: &str| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}">{body}</svg>"#)
    };
    folder.write("other.svg", svg(40, r#"<rect width="40" height="40" fill="red"/>"#));
    folder.write(
        "a.svg",
        svg(40, r#"<image href="other.svg" width="40" height="40"/><circle cx="20" cy="20" r="9" fill="white"/>"#),
    );
    let picture = folder.render(&[]);
    assert_eq!([picture[(20, 20)].0, picture[(2, 2)].0], [[255; 4], [0, 0, 0, 255]]);
    folder.stdout(&["convert", "scene.ron", "-o", "out.cpp"]);
    assert!(!std::fs::read_to_string(folder.path("out.cpp")).unwrap().contains(".svg"));
    for (content, cause) in [(svg(90_000, ""), "past the limit"), ("<svg".to_owned(), "damaged")] {
        folder.write("a.svg", content);
        assert!(String::from_utf8_lossy(&folder.run(&["dump", "scene.ron"]).stderr).contains(cause), "{cause}");
    }
}
