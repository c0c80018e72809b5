//! Random scenes against the CPU compositor, on each backend.
//!
//! `PICTURE_SEEDS=500` tries that many of each kind.

use std::{env, fs};

use super::{
    compare::{Tolerance, compare, evidence_folder},
    compositor::Dump,
    draw::{BACKENDS, render_on},
    sketch::{Recipe, Sketch},
};

/// The target has 8 bits, so each blend rounds. Where two edges cross a pixel's centre, each may
/// round its own way, and the compositor moves them together.
const TOLERANCE: Tolerance = Tolerance { levels: 4, pixels: 4 };

#[test]
fn sprites() {
    check(Recipe { sprites: 24, turned: 0.5, tinted: 0.3, ..Recipe::default() }, 7);
}

#[test]
fn stacks_of_large_layers() {
    check(Recipe { layers: 7, large: 1.0, tinted: 0.06, magnified: 0.15, ..Recipe::default() }, 21);
}

#[test]
fn large_layers_among_sprites() {
    let layers = Recipe { layers: 6, large: 0.8, subtrees: 0.5, ..Recipe::default() };
    check(Recipe { sprites: 6, turned: 0.1, tinted: 0.2, magnified: 0.4, ..layers }, 14);
}

#[test]
fn repeated_subtrees() {
    let layers = Recipe { layers: 3, subtrees: 0.8, ..Recipe::default() };
    check(Recipe { turned: 0.3, tinted: 0.2, magnified: 0.3, ..layers }, 7);
}

#[test]
fn nodes_in_depth() {
    let layers = Recipe { layers: 2, large: 0.5, subtrees: 0.5, ..Recipe::default() };
    check(Recipe { sprites: 10, deep: 0.4, turned: 0.2, tinted: 0.2, magnified: 0.2, ..layers }, 7);
}

#[test]
fn haze_and_grades() {
    let layers = Recipe { layers: 4, large: 0.7, subtrees: 0.5, ..Recipe::default() };
    check(Recipe { sprites: 4, turned: 0.1, tinted: 0.25, toned: 0.25, ..layers }, 14);
}

#[test]
fn line_scroll() {
    check(Recipe { layers: 3, large: 0.5, subtrees: 0.3, magnified: 0.3, lined: 0.8, ..Recipe::default() }, 14);
}

fn check(recipe: Recipe, seeds: u64) {
    let seeds = env::var("PICTURE_SEEDS").map_or(seeds, |count| count.parse().unwrap());
    let mut failures = Vec::new();
    for seed in 0..seeds {
        let Sketch { folder, shot, model } = Sketch::new(recipe, seed);
        let expected = model.paint(&Dump(folder.dump(&words(&shot))));
        let options = format!("{shot} --zoom {} --dolly {}", model.zoom, model.dolly);
        for backend in BACKENDS {
            let label = format!("seed {seed} on {backend}");
            let actual = render_on(backend, &folder, &words(&options));
            if let Err(report) = compare(&label, &actual, &expected, TOLERANCE) {
                let evidence = evidence_folder(&label);
                for file in fs::read_dir(folder.path("")).unwrap().map(Result::unwrap) {
                    fs::copy(file.path(), evidence.join(file.file_name())).unwrap();
                }
                failures.push(format!("{report}, and render its scene.ron with {options}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn words(options: &str) -> Vec<&str> {
    options.split(' ').collect()
}
