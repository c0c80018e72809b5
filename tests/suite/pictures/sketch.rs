//! Seeded random scenes, each written both as files and as a model for the compositor.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{BVec2, DVec2, UVec2};
use image::imageops;
use multiplane::{Blend, Filter};

use super::{
    art,
    compositor::{Air, Layer, Look, Model, Paint, Window},
};
use crate::support::Folder;

const POLICIES: [&str; 7] = ["FixedHeight", "ExactFit", "ShowAll", "NoBorder", "FixedWidth", "PixelPerfect", "NoScale"];
const DESIGN: UVec2 = UVec2::new(160, 120);
const PARALLAX_SIDE: f64 = 1000.0;

/// What a kind of scene is made of. The fractions are chances.
#[derive(Clone, Copy, Default)]
pub struct Recipe {
    /// Trees of small nodes outside the parallax node.
    pub sprites: usize,
    pub layers: usize,
    /// That a layer is about as large as the view, and not a tile.
    pub large: f64,
    /// That a layer has a subtree.
    pub subtrees: f64,
    /// That a node is rotated or skewed.
    pub turned: f64,
    /// That a node leaves the plane z = 0.
    pub deep: f64,
    /// That a node has a tint, an opacity or a blend mode.
    pub tinted: f64,
    /// That the view is zoomed, and that it is dollied.
    pub magnified: f64,
    /// That a node has its own haze or grade, or a tint that an action changes. Above 0, the world has haze and a grade.
    pub toned: f64,
    /// That a layer with an image has line scroll. Nothing may be turned then.
    pub lined: f64,
}

pub struct Sketch {
    /// Holds `scene.ron` and its art.
    pub folder: Folder,
    /// The options for the window, camera and clock. Zoom and dolly are in the model.
    pub shot: String,
    pub model: Model,
}

impl Sketch {
    /// Seven seeds in a row have each policy once.
    pub fn new(recipe: Recipe, seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        let folder = Folder::new();
        let looks = HashMap::new();
        let mut pen =
            Pen { rng, recipe, folder, looks, filter: Filter::Linear, nodes: 0, air: Air::default(), haze_amount: 0.0 };
        let policy = POLICIES[seed as usize % POLICIES.len()];
        let perspective = pen.chance(0.7);
        let background = pen.color();
        let mut fields = format!("design_size: ({}, {}), policy: {policy}, ", DESIGN.x, DESIGN.y);
        fields += &format!("background: {}, ", hex(background));
        fields += if perspective { "" } else { "projection: Orthographic, " };
        if policy == "PixelPerfect" {
            pen.filter = Filter::Nearest;
        } else if pen.chance(0.15) {
            pen.filter = Filter::Nearest;
            fields += "filter: Nearest, ";
        }
        let mut children = vec![pen.parallax()];
        pen.air = Air::default();
        children.extend((0..recipe.sprites).map(|_| pen.sprite(DESIGN.as_dvec2(), None, 2)));
        pen.folder.write("scene.ron", format!("Scene({fields}children: [\n{}])\n", children.concat()));

        let size = if pen.chance(0.25) { DESIGN } else { UVec2::new(pen.rng.u32(120..260), pen.rng.u32(90..200)) };
        let camera = pen.pair(-150.0, 150.0);
        let time = pen.number(0.0, 5.0);
        let shot = format!("--size {}x{} --camera {},{} --time {time}", size.x, size.y, camera.x, camera.y / 8.0);
        let [zoom, dolly] = [(); 2].map(|()| if pen.chance(recipe.magnified) { pen.number(0.6, 2.2) } else { 1.0 });
        let window = Window::new(size, DESIGN, policy, perspective);
        Self { folder: pen.folder, shot, model: Model { window, background, zoom, dolly, looks: pen.looks } }
    }
}

struct Pen {
    rng: Rng,
    recipe: Recipe,
    folder: Folder,
    looks: HashMap<String, Look>,
    /// The scene's.
    filter: Filter,
    nodes: usize,
    /// What reaches the node that is being written.
    air: Air,
    /// The world's.
    haze_amount: f64,
}

/// A node that is being written.
struct Draft {
    name: String,
    fields: Vec<String>,
    size: DVec2,
    scale: DVec2,
    is_upright: bool,
    paint: Paint,
    blend: Blend,
}

impl Pen {
    fn parallax(&mut self) -> String {
        let mut fields = format!("size: ({PARALLAX_SIDE}, {PARALLAX_SIDE}), position: {}", ron(self.pair(-9.0, 9.0)));
        if self.chance(0.3) {
            fields += &format!(", scale: {}", ron(self.pair(0.7, 1.5)));
        }
        if self.chance(self.recipe.turned) {
            fields += &format!(", rotation: {}", self.number(-30.0, 30.0));
        }
        if self.recipe.toned > 0.0 {
            let color = self.color();
            self.haze_amount = self.number(0.0, 1.0);
            self.air.haze = glam::DVec4::from(color.map(f64::from)).truncate() / 255.0;
            let grade = self.grade();
            fields += &format!(", haze: (color: {}, amount: {}), {grade}", hex(color), self.haze_amount);
        }
        let layers: String = (0..self.recipe.layers).map(|_| self.layer()).collect();
        format!("(name: \"world\", {fields}, layers: [\n{layers}]),\n")
    }

    fn layer(&mut self) -> String {
        let size = if self.chance(self.recipe.large) { self.pair(70.0, 260.0) } else { self.pair(28.0, 60.0) };
        let mut draft = self.draft(self.whole(size).as_dvec2());
        let ratio = self.pair(-0.4, 1.6);
        let offset = self.pair(-50.0, 70.0);
        let repeat = self.pick(["No", "X", "X", "Y", "XY"]);
        let repeats = BVec2::new(repeat.contains('X'), repeat.contains('Y'));
        let mirror = repeats.any() && self.chance(0.35);
        draft.fields.push(format!("ratio: {}, offset: {}, repeat: {repeat}", ron(ratio), ron(offset)));
        draft.fields.extend(mirror.then(|| "mirror: true".to_owned()));
        if self.chance(0.3) {
            draft.fields.push(format!("autoscroll: {}", ron(self.pair(-9.0, 9.0))));
        }
        if let Paint::Image { wraps, .. } = &mut draft.paint {
            *wraps = repeats & BVec2::splat(draft.is_upright && !mirror);
        }
        let is_lined =
            self.recipe.lined > 0.0 && matches!(draft.paint, Paint::Image { .. }) && self.chance(self.recipe.lined);
        let top_lead = if is_lined { self.number(-0.6, 0.3) } else { 0.0 };
        draft.fields.extend(is_lined.then(|| format!("ratio_top: {}", ratio.x + top_lead)));
        let layer = Layer {
            name: draft.name.clone(),
            parallax: ("world".to_owned(), PARALLAX_SIDE),
            ratio_x: ratio.x,
            period: DVec2::select(repeats, draft.size * draft.scale, DVec2::ZERO),
            mirror,
            top_lead,
        };
        let outer = self.air;
        self.air.mix = self.haze_amount * (1.0 - ratio.x.clamp(0.0, 1.0));
        self.tone(&mut draft, true);
        let count = if self.chance(self.recipe.subtrees) { self.rng.usize(1..4) } else { 0 };
        let children = (0..count).map(|_| self.sprite(draft.size, Some(&layer), 1)).collect();
        self.finish(draft, Some(&layer), children, outer)
    }

    /// A small node somewhere in `room`, with up to `generations` below it.
    fn sprite(&mut self, room: DVec2, layer: Option<&Layer>, generations: u8) -> String {
        let size = self.pair(6.0, 44.0);
        let size = self.whole(size).as_dvec2();
        let mut draft = self.draft(size);
        let position = self.pair(0.0, 1.0) * room;
        draft.fields.push(format!("position: {}", ron(if self.chance(0.2) { position.round() } else { position })));
        let outer = self.air;
        self.tone(&mut draft, layer.is_some());
        let count = if generations > 0 && self.chance(0.3) { self.rng.usize(1..3) } else { 0 };
        let children = (0..count).map(|_| self.sprite(size, layer, generations - 1)).collect();
        self.finish(draft, layer, children, outer)
    }

    fn draft(&mut self, size: DVec2) -> Draft {
        self.nodes += 1;
        let name = format!("n{}", self.nodes);
        let (paint, content) = self.content(&name, size);
        let fields = vec![format!("name: {name:?}"), content];
        let mut draft = Draft { name, fields, size, scale: DVec2::ONE, is_upright: true, paint, blend: Blend::Normal };
        self.transform(&mut draft);
        self.style(&mut draft);
        draft
    }

    fn finish(&mut self, mut draft: Draft, layer: Option<&Layer>, children: String, outer: Air) -> String {
        draft.fields.extend((!children.is_empty()).then(|| format!("children: [\n{children}]")));
        let air = std::mem::replace(&mut self.air, outer);
        self.looks.insert(draft.name, Look { paint: draft.paint, blend: draft.blend, layer: layer.cloned(), air });
        format!("({}),\n", draft.fields.join(", "))
    }

    fn tone(&mut self, draft: &mut Draft, is_in_haze: bool) {
        let toned = self.recipe.toned;
        if toned == 0.0 {
            return;
        }
        if is_in_haze && self.chance(toned) {
            self.air.mix = self.number(0.0, 1.0);
            draft.fields.push(format!("haze_amount: {}", self.air.mix));
        }
        if self.chance(toned) {
            draft.fields.push(self.grade());
        }
        if self.chance(toned) {
            let clock = self.pick(["actions: [TintTo(6", "along: [TintTo(200"]);
            draft.fields.push(format!("{clock}, {})]", hex(self.color())));
            self.air.has_changing_tint = true;
        }
    }

    fn grade(&mut self) -> String {
        let grade @ [hue, saturation, brightness, contrast] =
            [self.number(-180.0, 180.0), self.number(0.0, 1.3), self.number(0.3, 1.2), self.number(0.5, 1.2)];
        self.air.grade = Some(grade);
        format!("grade: (hue: {hue}, saturation: {saturation}, brightness: {brightness}, contrast: {contrast})")
    }

    fn content(&mut self, name: &str, size: DVec2) -> (Paint, String) {
        let top = self.color();
        let bottom = self.color();
        let (paint, fields) = match self.rng.u8(..10) {
            0 => (Paint::Gradient { top, bottom: top }, format!("fill: {}", hex(top))),
            1 => (Paint::Gradient { top, bottom }, format!("gradient: (top: {}, bottom: {})", hex(top), hex(bottom))),
            _ => self.image(name, size),
        };
        (paint, format!("{fields}, size: {}", ron(size)))
    }

    fn image(&mut self, name: &str, size: DVec2) -> (Paint, String) {
        let texels = if self.chance(0.6) { size } else { size * self.pair(-2.0, 1.5).map(f64::exp2) };
        let UVec2 { x: width, y: height } = self.whole(texels);
        let mut pixels = art::scenery(&mut self.rng, width, height);
        // Most sprites have a clear rim, which lets the renderer trim them and box them when they are turned.
        let rim = self.pick([0, 0, 1, 3]);
        for (x, y, pixel) in pixels.enumerate_pixels_mut() {
            pixel[3] *= u8::from(x.min(y).min(width - 1 - x).min(height - 1 - y) >= rim);
        }
        let mut file = pixels.clone();
        let mut fields = format!("image: \"{name}.png\"");
        if self.chance(0.3) {
            let left = self.rng.u32(..20);
            let top = self.rng.u32(..20);
            file = art::scenery(&mut self.rng, width + 24, height + 24);
            imageops::replace(&mut file, &pixels, left.into(), top.into());
            fields += &format!(", region: ({left}, {top}, {width}, {height})");
        }
        file.save(self.folder.path(&format!("{name}.png"))).unwrap();
        let mut filter = self.filter;
        if self.chance(0.35) {
            filter = self.pick([Filter::Linear, Filter::Nearest]);
            fields += &format!(", filter: {filter:?}");
        }
        (Paint::Image { pixels, filter, wraps: BVec2::FALSE }, fields)
    }

    fn transform(&mut self, draft: &mut Draft) {
        if self.chance(0.5) {
            draft.scale = self.pair(0.6, 1.7);
        }
        draft.scale *= DVec2::from([(); 2].map(|()| self.pick([1.0, 1.0, 1.0, -1.0])));
        draft.fields.push(format!("scale: {}", ron(draft.scale)));
        if self.chance(0.5) {
            draft.fields.push(format!("anchor: {}", ron(self.pair(0.0, 1.0))));
        }
        if self.chance(self.recipe.deep) {
            draft.fields.push(format!("position_z: {}", self.number(-60.0, 30.0)));
        }
        let angle = self.number(-180.0, 180.0);
        let DVec2 { x, y } = self.pair(-35.0, 35.0);
        let turn = if self.chance(self.recipe.deep) {
            format!("rotation_3d: ({}, {}, {angle})", x * 1.5, y * 1.5)
        } else if self.chance(self.recipe.turned) {
            let skew = format!("skew: ({x}, {y})");
            let both = format!("rotation_skew: ({x}, {y})");
            self.pick([format!("rotation: {angle}"), "rotation: 90".to_owned(), skew, both])
        } else {
            return;
        };
        draft.fields.push(turn);
        draft.is_upright = false;
    }

    fn style(&mut self, draft: &mut Draft) {
        let tinted = self.recipe.tinted;
        if self.chance(tinted) {
            draft.blend = self.pick([Blend::Add, Blend::Multiply, Blend::Screen]);
            draft.fields.push(format!("blend: {:?}", draft.blend));
        }
        let choices = [
            (tinted, format!("color: {}", hex(self.color()))),
            (tinted, format!("opacity: {}", self.number(0.2, 1.0))),
            (0.25, format!("z: {}", self.rng.i8(-2..3))),
            (0.1, format!("global_z: {}", self.rng.i8(-2..3))),
            (0.03, "visible: false".to_owned()),
        ];
        draft.fields.extend(choices.into_iter().filter(|(chance, _)| self.chance(*chance)).map(|(_, field)| field));
    }

    /// For nodes in depth, a size that halves evenly, since their mip levels are the GPU's to blend.
    fn whole(&self, size: DVec2) -> UVec2 {
        size.ceil().as_uvec2().map(|side| side.next_multiple_of(if self.recipe.deep > 0.0 { 8 } else { 1 }))
    }

    fn color(&mut self) -> [u8; 4] {
        let soft = self.rng.u8(..);
        [self.rng.u8(..), self.rng.u8(..), self.rng.u8(..), self.pick([255, 255, 255, soft, soft, 0])]
    }

    fn pair(&mut self, low: f64, high: f64) -> DVec2 {
        DVec2::new(self.number(low, high), self.number(low, high))
    }

    /// To two decimals, so that a scene that fails can be read.
    fn number(&mut self, low: f64, high: f64) -> f64 {
        ((low + self.rng.f64() * (high - low)) * 100.0).round() / 100.0
    }

    fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.rng.choice(choices).unwrap()
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.rng.f64() < chance
    }
}

fn ron(pair: DVec2) -> String {
    format!("({}, {})", pair.x, pair.y)
}

fn hex(color: [u8; 4]) -> String {
    format!("\"#{:08x}\"", u32::from_be_bytes(color))
}
