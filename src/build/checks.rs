//! Faults of meaning that show only once the art is loaded or the tree is built.

use crate::{
    base::{Diagnostic, Severity, diagnostic::nearest},
    document::{Field, NodeTable, Place, Report},
    scene::{Action, Content, LayoutFault, Node, NodeId, Placement, Scene},
};

/// A longer cycle is named by its first members.
const NAMED_MEMBERS: usize = 12;

pub(super) fn nodes(table: &NodeTable, report: &mut Report) {
    for (index, node) in (0..).zip(&table.nodes) {
        let certain = region(node).or_else(|| characters(node)).or_else(|| tiles(node));
        // These may only follow from an image that is missing or a value that was refused.
        let doubtful = || frames(node).or_else(|| lines(node)).or_else(|| period(node)).or_else(|| emptiness(node));
        if let Some((field, diagnostic)) = certain.or_else(|| doubtful().filter(|_| !table.faulty.contains(&index))) {
            report.add(Place::Value(index, field), diagnostic);
        }
    }
}

fn region(node: &Node) -> Option<(Field, Diagnostic)> {
    let (Content::Image(image), Some(region)) = (node.content(), node.region()) else { return None };
    let fault = || {
        let message = if region.size.min_element() == 0 { "is empty" } else { "reaches outside its image" };
        let [width, height] = image.size().to_array();
        let hint = format!("a region is (x, y, width, height) from the top left, and the image is {width}×{height} px");
        (Field::Region, Diagnostic::error(format!("the region {message}")).hint(hint))
    };
    (!region.fits(image)).then(fault)
}

fn lines(node: &Node) -> Option<(Field, Diagnostic)> {
    let fault = || {
        let hint = "it slides the rows of the layer's own image, and not its children";
        (Field::RatioTop, Diagnostic::error("`ratio_top` needs an `image`").hint(hint))
    };
    (node.ratio_top().is_some() && !matches!(node.content(), Content::Image(_))).then(fault)
}

fn frames(node: &Node) -> Option<(Field, Diagnostic)> {
    fn last_frame(action: &Action) -> Option<u16> {
        match action {
            Action::Frames(_, frames) => frames.iter().copied().max(),
            _ => action.parts().iter().filter_map(last_frame).max(),
        }
    }
    let last = node.all_actions().filter_map(last_frame).max()?;
    let diagnostic = match (node.content(), node.region()) {
        (Content::Image(sheet), Some(region)) if region.cell(last, sheet).fits(sheet) => return None,
        (Content::Image(sheet), Some(region)) => {
            let cells = ((sheet.size() - region.origin) / region.size).element_product();
            let hint = format!("from `region` on, the sheet has cells 0 to {}", cells - 1);
            Diagnostic::error(format!("frame {last} lies outside the sprite sheet")).hint(hint)
        }
        _ => Diagnostic::error("`Frames` needs an `image` and a `region`")
            .hint("give the sheet's first cell, as in `region: (0, 0, 16, 16)`"),
    };
    Some((Field::Actions, diagnostic))
}

fn period(node: &Node) -> Option<(Field, Diagnostic)> {
    let axis = node.axis_without_period()?;
    let message = format!("this layer repeats on {} with a period of 0", ["X", "Y"][axis]);
    let hint = "copies lie `size` × `scale` apart: give it `size: (width, height)`, and no scale of 0";
    Some((Field::Repeat, Diagnostic::error(message).hint(hint)))
}

fn emptiness(node: &Node) -> Option<(Field, Diagnostic)> {
    let field = match node.content() {
        Content::Fill(_) => Field::Fill,
        Content::Gradient(_) => Field::Gradient,
        Content::None if node.shader().is_some() => Field::Shader,
        _ => return None,
    };
    let warn = || Diagnostic::warning(format!("this {} has no size, so it draws nothing", field.name()));
    (node.size().min_element() == 0.0).then(|| (field, warn().hint("add `size: (width, height)`")))
}

fn characters(node: &Node) -> Option<(Field, Diagnostic)> {
    let Content::Text(text) = node.content() else { return None };
    let warning = Diagnostic::warning(format!("the font has no `{}`", text.missing_character()?));
    Some((Field::Text, warning.hint("name a font that has it, as in `font: \"fonts/title.ttf\"`")))
}

fn tiles(node: &Node) -> Option<(Field, Diagnostic)> {
    let Content::Tiles(tiles) = node.content() else { return None };
    let warning = Diagnostic::warning(format!("no set has tile {}, so its cells are empty", tiles.missing_number()?));
    Some((
        Field::Tiles,
        warning.hint("a sheet's tiles are numbered from its `first`, in reading order, as far as its image goes"),
    ))
}

/// Reports the layout faults of the first `own_nodes` of `scene`.
pub(super) fn layouts(scene: &mut Scene, own_nodes: u32, report: &mut Report) {
    for fault in scene.layout_faults() {
        let first = match &fault {
            LayoutFault::NoTarget(node) => *node,
            LayoutFault::Cycle(members) => members[0],
        };
        if let Some(index) = scene.built_index(first).filter(|&index| index < own_nodes) {
            report.add_with(Place::Value(index, Field::Layout), Severity::Error, || match &fault {
                LayoutFault::NoTarget(node) => no_target(scene, *node),
                LayoutFault::Cycle(members) => cycle(scene, members),
            });
        }
    }
}

fn no_target(scene: &Scene, id: NodeId) -> Diagnostic {
    let target = match scene[id].placement() {
        Placement::Layout(layout) => layout.target.as_str(),
        _ => "",
    };
    let siblings = scene.parent(id).into_iter().flatten().flat_map(|parent| scene.children(parent)).flatten();
    let names = siblings.filter(|&sibling| sibling != id).take(10_000).map(|sibling| scene[sibling].name());
    Diagnostic::error(format!("the layout's target `{target}` is not among this node's siblings")).hint(
        match nearest(target, names.filter(|name| !name.is_empty())) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "name a node of the same `children` list, or use `layout_in` for the parent".to_owned(),
        },
    )
}

fn cycle(scene: &Scene, members: &[NodeId]) -> Diagnostic {
    let name = |id: &NodeId| format!("`{}`", scene[*id].name());
    let mut names: Vec<_> = members.iter().take(NAMED_MEMBERS).map(name).collect();
    names.extend((members.len() > NAMED_MEMBERS).then(|| format!("{} more", members.len() - NAMED_MEMBERS)));
    names.push(name(&members[0]));
    Diagnostic::error(format!("layouts depend on each other in a cycle: {}", names.join(" → ")))
        .hint("place one of them by `position`, `marks` or `layout_in`")
}
