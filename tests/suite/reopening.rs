//! Opening a file again gives what opening it afresh does.

use std::fs;

use fastrand::Rng;
use multiplane::{Loader, Opened, Source};

use crate::support::{Folder, repository};

const AWKWARD: &str = r##"(filter: Nearest, children: [(), (z: 1, children: [(), (name: "é", tag: 3)], opacity: 0.5),
    (layers: [(children: None, ratio: 0.5), (image: "a.png", children: [(z: 2)], ratio: (1, 2))], scale: 2),
    (text: "1", z: 4), (name: "a", layout: (target: "b")), (name: "b", size: (1, 2), data: (children: [(z: 7)]))])"##;
const TYPED: [&str; 16] =
    ["1", "25", "0", "7", "", "-", ".5", "None", ", z: 3", "), (", "\"", "//", "/* 1 */", "è", "b", "Linear"];

fn content(opened: Opened) -> String {
    let nodes = opened.scene.map(|mut scene| {
        let ids: Vec<_> = scene.find(scene.root(), &"//.*".parse().unwrap()).unwrap().collect();
        let corners: Vec<_> = ids.iter().map(|&id| scene.placed(id).unwrap().corners()).collect();
        let nodes: Vec<_> = ids.iter().map(|&id| scene.node(id).unwrap()).collect();
        format!("{:?} {nodes:?} {corners:?}", scene.settings())
    });
    format!("{nodes:?} {}", opened.diagnostics)
}

#[test]
fn a_loader_that_remembers_sees_every_edit() {
    let case = |name| fs::read_to_string(repository(&format!("tests/conformance/{name}.ron"))).unwrap();
    for (seed, mut text) in (0..).zip([AWKWARD.to_owned(), case("parallax_nested"), case("layout_random")]) {
        let (folder, mut rng, mut loader) = (Folder::new(), Rng::with_seed(seed), Loader::remembering());
        folder.paint("a.png", 2, 2, |_, _| [9; 4]);
        folder.paint("b.png", 3, 3, |_, _| [9; 4]);
        let (source, mut sound_edits) = (Source::File(folder.path("scene.ron")), 0);
        for _ in 0..600 {
            let words = text.match_indices(|c: char| c.is_ascii_digit() || c == 'é').chain(text.match_indices("a."));
            let places: Vec<_> = words.chain(text.match_indices("Nearest")).collect();
            let (at, word) = *rng.choice(&places).unwrap();
            let end = at + if rng.bool() { word.trim_end_matches('.').len() } else { 0 };
            let edited = [&text[..at], rng.choice(TYPED).unwrap(), &text[end..]].concat();
            folder.write("scene.ron", &edited);
            let (again, afresh) = (loader.open(&source), Loader::default().open(&source));
            let is_sound = afresh.scene.is_some();
            assert_eq!(content(again), content(afresh), "from\n{text}\nto\n{edited}");
            if is_sound {
                (text, sound_edits) = (edited, sound_edits + 1);
            }
        }
        assert!(sound_edits > 100, "{sound_edits}");
    }
}
