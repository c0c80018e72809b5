//! A scene as layers of sprites, each where it shows at the design size: what a target without our tree is written from.

use foldhash::HashMap;
use glam::{DAffine2, DVec2, UVec2, Vec4};

use super::output::Output;
use crate::{
    art::{Image, Region, Tiles},
    base::{Blend, Color, Rect, color::premultiply},
    scene::{
        Content, Filter, Gradient, Node, Policy, Scene, Settings, Slot,
        planes::{Stamp, Surveyed},
    },
};

/// A second window is this much larger, to see what follows the view's size.
const GROWTH: u32 = 1000;
const MOST_GRADIENT_ROWS: f64 = 2048.0;
/// More tiles than this in one layer are not made into sprites.
const MOST_TILES: usize = 250_000;

/// Neighbours in the draw order that move as one. Y is down, from the top left of the view at camera (0, 0).
pub(super) struct Band {
    pub name: String,
    pub ratio: DVec2,
    pub autoscroll: DVec2,
    /// 0 on an axis on which it does not repeat.
    pub period: DVec2,
    /// How far it moves for each point that the view grows by, with Y up.
    pub follows: DVec2,
    pub sprites: Vec<Sprite>,
}

#[derive(Clone)]
pub(super) struct Sprite {
    pub name: String,
    pub paint: Paint,
    /// From fractions of it, from its top left, to points.
    pub frame: DAffine2,
    /// With straight alpha.
    pub color: Vec4,
    pub blend: Blend,
    pub filter: Option<Filter>,
    pub visible: bool,
}

#[derive(Clone)]
pub(super) enum Paint {
    Image(Image, Region),
    Fill,
    Tiles(Tiles),
}

pub(super) fn bands(original: &Scene, output: &mut Output<'_>) -> Vec<Band> {
    let (mut scene, mut looks) = (original.duplicate(), HashMap::default());
    scene.view_mut().camera = DVec2::ZERO;
    scene.visit(|_, placed| _ = looks.insert(placed.id.slot, (placed.color, placed.visible)));
    // Hidden nodes go along, hidden.
    for slot in original.slots().filter(|&slot| !original.node_at(slot).visible()) {
        scene.edit_in_place(scene.id_at(slot), |node| node.set_visible(true)).expect("any node may be shown");
    }
    let window = scene.settings().natural_window();
    let [larger, same] = [window + GROWTH, window].map(|window| places(&mut scene, window));
    scene.set_settings(Settings { policy: Policy::ExactFit, ..original.settings().clone() });
    let (planes, scale) = (scene.survey(), scene.viewport().scale);

    let mut stamps: Vec<(&Surveyed, &Stamp)> =
        planes.iter().flat_map(|plane| plane.stamps.iter().map(move |stamp| (plane, stamp))).collect();
    stamps.sort_by_key(|(_, stamp)| stamp.rank);
    for plane in planes.iter().filter(|plane| !plane.is_square || !plane.is_whole) {
        let what = if plane.is_whole {
            "a turned layer moves and repeats along the axes"
        } else {
            "nodes that are turned or moved in depth are left out, in"
        };
        output.omitted.add(what, &scene.name_or_path(plane.owner));
    }
    let follows = |stamp: &Stamp| {
        let moved =
            larger.get(&stamp.slot).zip(same.get(&stamp.slot)).map_or(DVec2::ZERO, |(after, before)| after - before);
        (moved / f64::from(GROWTH) * 1e9).round() / 1e9 + 0.0
    };
    let band = |run: &[(&Surveyed, &Stamp)]| {
        let (plane, first) = run[0];
        let sprite = |(_, stamp): &(&Surveyed, &Stamp)| {
            sprites(&scene, stamp, DAffine2::from_scale(scale.recip()), looks[&stamp.slot], output)
        };
        Band {
            name: scene.node_at(if plane.is_hud { first.slot } else { plane.owner }).name().to_owned(),
            ratio: plane.by_camera / scale * DVec2::new(-1.0, 1.0),
            autoscroll: plane.by_time / scale,
            period: DVec2::from(plane.period.map(|period| period.unwrap_or(0.0))) / scale,
            follows: follows(first),
            sprites: run.iter().flat_map(sprite).collect(),
        }
    };
    let runs = stamps.chunk_by(|a, b| a.0.owner == b.0.owner && follows(a.1) == follows(b.1));
    let bands = runs.map(band).filter(|band| !band.sprites.is_empty()).collect();
    omit_the_rest(original, output);
    bands
}

/// Where each node lies in a view of this size, with Y up.
fn places(scene: &mut Scene, window: UVec2) -> HashMap<Slot, DVec2> {
    scene.set_settings(Settings { policy: Policy::NoScale, ..scene.settings().clone() });
    scene.set_window(window);
    let mut places = HashMap::default();
    scene.visit(|_, placed| _ = places.insert(placed.id.slot, placed.transform.translation.truncate()));
    scene.set_window(scene.settings().natural_window());
    places
}

/// What no target takes.
pub(super) fn omit_the_rest(scene: &Scene, output: &mut Output<'_>) {
    for (slot, node) in scene.slots().map(|slot| (slot, scene.node_at(slot))) {
        let lacks = [
            (!node.actions().is_empty(), "actions are left out"),
            (node.shader().is_some(), "shaders are left out"),
            (node.data().is_some(), "`data` is left out"),
        ];
        lacks
            .into_iter()
            .filter(|(has, _)| *has)
            .for_each(|(_, what)| output.omitted.add(what, &scene.name_or_path(slot)));
    }
}

fn sprites(
    scene: &Scene,
    stamp: &Stamp,
    to_points: DAffine2,
    (color, visible): (Vec4, bool),
    output: &mut Output<'_>,
) -> Vec<Sprite> {
    let node = scene.node_at(stamp.slot);
    let frame = to_points * stamp.frame();
    let size = DVec2::new(frame.x_axis.length(), frame.y_axis.length());
    let unless_usual = |filter: Option<Filter>| filter.filter(|&filter| filter != scene.settings().effective_filter());
    let sprite = |paint| Sprite {
        name: node.name().to_owned(),
        paint,
        frame,
        color,
        blend: node.blend(),
        filter: unless_usual(node.filter()),
        visible,
    };
    match node.content() {
        Content::None => Vec::new(),
        Content::Image(image) => {
            let (image, region) = shown_art(node, image, stamp.frame);
            vec![sprite(Paint::Image(image, region))]
        }
        Content::Tiles(tiles) => vec![sprite(Paint::Tiles(tiles.clone()))],
        Content::Fill(fill) => vec![Sprite { color: color * fill.to_vec4(), ..sprite(Paint::Fill) }],
        Content::Gradient(ends) => vec![sprite(gradient(ends, size.y))],
        Content::Text(text) => {
            let name = scene.name_or_path(stamp.slot);
            output.omitted.add("text becomes an image", &name);
            if !text.fits_in_pictures(size) {
                output.omitted.add("text that is too large for images is drawn at a lower resolution", &name);
            }
            let part = |(image, range): (Image, Rect)| Sprite {
                frame: frame * DAffine2::from_scale_angle_translation(range.size(), 0.0, range.min),
                filter: unless_usual(Some(Filter::Linear)),
                ..sprite(Paint::Image(image.clone(), image.whole()))
            };
            text.pictures(size).into_iter().map(part).collect()
        }
    }
}

/// The image and the part of it that `node` shows in `frame`. Of an animated layer, that frame is cut out.
pub(super) fn shown_art(node: &Node, image: &Image, frame: u16) -> (Image, Region) {
    let region = node.shown_region(image, frame);
    if !image.holds_frames() || !region.fits(image) {
        return (image.clone(), region);
    }
    let cut = image.cut(region, region.size);
    let whole = cut.whole();
    (cut, whole)
}

/// One pixel wide, and one for each point of `height`.
pub(super) fn gradient(Gradient { top, bottom }: &Gradient, height: f64) -> Paint {
    let (rows, [top, bottom]) =
        (height.round().clamp(1.0, MOST_GRADIENT_ROWS) as u32, [top, bottom].map(|end| premultiply(end.to_vec4())));
    let row = |y: u32| Color::from_vec4(top.lerp(bottom, (y as f32 + 0.5) / rows as f32)).0;
    Paint::Image(
        Image::from_premultiplied(UVec2::new(1, rows), (0..rows).map(row).collect()),
        Region::new(0, 0, 1, rows),
    )
}

impl Sprite {
    pub fn bounds(&self) -> Rect {
        Rect::around(Rect::UNIT.corners().map(|corner| self.frame.transform_point2(corner)))
    }

    /// Flipped or not.
    pub fn is_upright(&self) -> bool {
        self.frame.x_axis.y == 0.0 && self.frame.y_axis.x == 0.0
    }

    /// A tile layer as a sprite for each tile, and any other as it is.
    pub fn pieces(&self, output: &mut Output<'_>) -> Vec<Self> {
        let Paint::Tiles(tiles) = &self.paint else { return vec![self.clone()] };
        let (mut pieces, label) = (Vec::new(), &self.name);
        let has_all = tiles.each(tiles.reach(), 0.0, |tile, place| {
            let paint = tile.art.clone().map_or(Paint::Fill, |(image, region)| Paint::Image(image, region));
            pieces.push(Self {
                name: String::new(),
                paint,
                frame: self.frame * place,
                color: self.color * tile.color.to_vec4(),
                ..*self
            });
            (pieces.len() <= MOST_TILES).then_some(())
        });
        if has_all.is_none() {
            output.omitted.add("tile layers of over 250,000 tiles are left out", label);
            return Vec::new();
        }
        output.omitted.add(
            if tiles.is_animated() {
                "each tile becomes a sprite that stands still, in"
            } else {
                "each tile becomes a sprite, in"
            },
            label,
        );
        pieces
    }
}

/// The largest view that an export is to cover: from 32:9 to upright.
pub(super) fn widest(design: DVec2) -> DVec2 {
    design.max(DVec2::new(design.y * 32.0 / 9.0, design.x))
}
