//! `multiplane dump`.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use multiplane::{NodeId, Pattern, Placed, Scene};
use serde::Serialize;

use super::{Outcome, arguments::SceneView, output, output::Out};

#[derive(Serialize)]
struct Row<'a> {
    path: &'a str,
    name: &'a str,
    position: [f64; 2],
    corners: [[f64; 3]; 4],
    order: Option<usize>,
    color: [f64; 4],
}

/// A node whose children are being visited.
struct Ancestor {
    path_length: usize,
    children_seen: usize,
}

pub fn run(view: &SceneView, json: bool, find: Option<&Pattern>) -> Outcome {
    let (mut scene, _) = view.open()?;
    let found = find.map(|pattern| scene.find(scene.root(), pattern).into_iter().flatten().collect());
    let visible = scene.viewport().visible;
    let [x, y, width, height] = [visible.min.x, visible.min.y, visible.size().x, visible.size().y].map(round_noise);
    output::print(|out| {
        if json {
            write!(out, r#"{{"visible": {}, "nodes": ["#, serde_json::to_string(&[x, y, width, height])?)?;
            let mut separator = "\n";
            for_each_row(&mut scene, found.as_ref(), |_, _, row| {
                out.write_all(separator.as_bytes())?;
                separator = ",\n";
                out.write_all(output::safe_json(serde_json::to_string(row)?).as_bytes())
            })?;
            writeln!(out, "\n]}}")
        } else {
            writeln!(out, "visible: {width}×{height} from ({x}, {y})")?;
            for_each_row(&mut scene, found.as_ref(), |scene, placed, row| {
                write_line(out, scene, placed, row, find.is_some())
            })
        }
    })
}

fn write_line(out: &mut Out, scene: &Scene, placed: &Placed, row: &Row<'_>, with_path: bool) -> io::Result<()> {
    if with_path {
        write!(out, "{}: ", multiplane::printable(row.path))?;
    } else {
        write!(out, "{}", "  ".repeat(placed.depth - 1))?;
    }
    let [x, y] = row.position;
    write!(out, "{}, at ({x}, {y})", scene.describe(placed.id).unwrap_or_default())?;
    match row.order {
        Some(order) => writeln!(out, ", order {order}"),
        None => writeln!(out),
    }
}

/// Streams the rows, so that a million nodes need no document of their own.
fn for_each_row(
    scene: &mut Scene,
    only: Option<&HashSet<NodeId>>,
    mut write: impl FnMut(&Scene, &Placed, &Row<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let order: HashMap<NodeId, usize> = scene.draw_order().into_iter().zip(0..).collect();
    // Each path extends its parent's. Working it out from the node alone would count its siblings for every row.
    let mut path = String::new();
    let mut ancestors = vec![Ancestor { path_length: 0, children_seen: 0 }];
    let mut result = Ok(());
    scene.visit(|scene, placed| {
        let node = &scene[placed.id];
        ancestors.truncate(placed.depth);
        let parent = &mut ancestors[placed.depth - 1];
        path.truncate(parent.path_length);
        node.extend_path(&mut path, placed.depth, || parent.children_seen);
        parent.children_seen += 1;
        ancestors.push(Ancestor { path_length: path.len(), children_seen: 0 });
        if result.is_ok() && only.is_none_or(|only| only.contains(&placed.id)) {
            let row = Row {
                path: &path,
                name: node.name(),
                position: placed.position.to_array().map(round_noise),
                corners: placed.corners().map(|corner| corner.to_array().map(round_noise)),
                order: order.get(&placed.id).copied(),
                color: placed.color.as_dvec4().to_array().map(round_noise),
            };
            result = write(scene, &placed, &row);
        }
    });
    result
}

/// To six decimals and without a sign on zero, so that rounding noise does not show.
fn round_noise(number: f64) -> f64 {
    if number.abs() < 1e12 { (number * 1e6).round() / 1e6 + 0.0 } else { number }
}
