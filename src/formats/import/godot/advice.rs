//! A finding in Godot's own words: the node's path in its tree, and the properties that would mend it.

use std::path::Path;

use crate::{
    check::{Finding, Remedy},
    document::ForeignPlace,
    scene::{FindingKind, NodeId, Scene},
};

/// How many ways to mend it a hint offers.
const MAX_WAYS: usize = 3;

/// What a class of node calls the properties that a remedy may change.
struct Properties {
    ratio: &'static str,
    offset: &'static str,
    period: &'static str,
}

/// For a finding on the node that is written at `place`, and draws the file `image`.
pub(crate) fn reword(finding: &mut Finding, scene: &Scene, place: &ForeignPlace, image: Option<&Path>) {
    let mut diagnostic = place.locate(finding.diagnostic.clone());
    if let Some(statement) = diagnostic.message.strip_prefix(&scene.node_label(finding.node)) {
        let image = image.and_then(Path::file_name).map(|name| format!(" (`{}`)", name.display()));
        diagnostic.message = format!("`{}`{}{statement}", path(scene, finding.node), image.unwrap_or_default());
    }
    let ways = finding.remedies.iter().filter_map(|&remedy| way(remedy, finding.kind, place.kind, scene));
    let ways: Vec<_> = ways.take(MAX_WAYS).collect();
    if !ways.is_empty() {
        diagnostic.hint = Some(ways.join(", or "));
    }
    finding.diagnostic = diagnostic;
}

/// From the scene's root. The nodes that we add have no names, and a run of nodes goes by its first.
fn path(scene: &Scene, node: NodeId) -> String {
    let first_child = scene.children(node).into_iter().flatten().next().filter(|_| scene[node].name().is_empty());
    let lineage = scene.lineage(first_child.unwrap_or(node));
    let mut names: Vec<_> = lineage.map(|id| scene[id].name()).filter(|name| !name.is_empty()).collect();
    if names.len() > 1 {
        names.pop();
    }
    names.reverse();
    names.join("/")
}

/// `None` if Godot has nothing like `remedy` for a node of this `class`.
fn way(remedy: Remedy, kind: FindingKind, class: &str, scene: &Scene) -> Option<String> {
    let properties = match class {
        "Parallax2D" => Some(Properties { ratio: "scroll_scale", offset: "scroll_offset", period: "repeat_size" }),
        "ParallaxLayer" => {
            Some(Properties { ratio: "motion_scale", offset: "motion_offset", period: "motion_mirroring" })
        }
        _ => None,
    };
    let letter = |axis: usize| ["x", "y"][axis];
    let measure = |axis: usize| ["width", "height"][axis];
    let heading = |axis: usize, points: f64| [["left", "right"], ["down", "up"]][axis][usize::from(points > 0.0)];
    Some(match remedy {
        Remedy::Copies { enough, .. } if class == "Parallax2D" => {
            let times = enough.before.saturating_mul(2).max(enough.after.saturating_mul(2).saturating_sub(1));
            format!("set its `repeat_times` to {times}")
        }
        Remedy::Copies { axis, .. } => format!(
            "a ParallaxLayer draws only two copies: give its art and `motion_mirroring.{}` the view's {} or more, \
             starting at its origin, or use a Parallax2D with `repeat_times`",
            letter(axis),
            measure(axis)
        ),
        Remedy::Ratio { axis, .. } if kind == FindingKind::Slower => {
            format!("raise its `{}.{}`", properties?.ratio, letter(axis))
        }
        Remedy::Ratio { axis, ratio } => format!("set its `{}.{}` to {ratio}", properties?.ratio, letter(axis)),
        Remedy::Repeat { axis, mirrors: false } | Remedy::Trim { axis } => {
            // Godot takes a scaled `ParallaxLayer` back by another length than it repeats it at.
            let scaling = if class == "ParallaxLayer" { ", and scale the art rather than the layer" } else { "" };
            format!("set its `{}.{}` to the {} of its art{scaling}", properties?.period, letter(axis), measure(axis))
        }
        Remedy::Repeat { mirrors: true, .. } => return None,
        Remedy::Mirror => "repaint the image so that its edges meet".to_owned(),
        Remedy::Shift(points) => {
            let axis = points.abs().max_position();
            let property = properties.map_or("position", |properties| properties.offset);
            format!("move it {} px {} on screen by its `{property}`", points[axis].abs(), heading(axis, points[axis]))
        }
        Remedy::Extend { axis, points } => {
            format!("make its art reach {} px further {}", points.abs(), heading(axis, points))
        }
        Remedy::LimitCamera { axis, is_max, .. } => {
            format!("give the Camera2D a `limit_{}`", [["left", "right"], ["bottom", "top"]][axis][usize::from(is_max)])
        }
        Remedy::PutBehind(other) => format!("move it above `{}` in the scene tree", path(scene, other)),
        Remedy::PutInFront(other) => format!("move it below `{}` in the scene tree", path(scene, other)),
        Remedy::Hide(other) => format!("hide `{}`", path(scene, other)),
        Remedy::Remove => "delete it".to_owned(),
    })
}
