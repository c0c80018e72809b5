//! A tree that is edited while it is drawn must look like one that is built afresh.

use fastrand::Rng;
use glam::DVec2;
use image::{Rgba, RgbaImage};
use multiplane::{
    Action, Blend, Cleanup, Color, Gpu, HorizontalMark, Image, Layer, Layout, LayoutIn, Marks, Node, NodeId, Offscreen,
    Parallax, Placement, Repeat, Scene, Settings,
};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

struct Editor {
    random: Rng,
    images: [Image; 3],
    /// With those that are detached or gone.
    nodes: Vec<NodeId>,
}

impl Editor {
    fn point(&mut self, reach: f64) -> DVec2 {
        (DVec2::new(self.random.f64(), self.random.f64()) * 1.5 - 0.5) * reach
    }

    fn layer(&mut self) -> Layer {
        let repeat = self.random.choice([Repeat::No, Repeat::No, Repeat::X, Repeat::Y]).unwrap();
        Layer {
            repeat,
            mirror: self.random.bool(),
            autoscroll: self.point(5.0),
            ..Layer::new(self.point(1.0), self.point(40.0))
        }
    }

    fn change(&mut self, node: &mut Node) {
        let (point, unit) = (self.point(60.0), self.point(1.0));
        let (layer, random) = (self.layer(), &mut self.random);
        let name = random.choice(NAMES).unwrap();
        match random.u8(..20) {
            0 | 1 => node.set_position(point),
            2 => node.set_size(point.abs() + 8.0),
            3 => node.set_scale(unit * 0.5 + 1.0),
            4 => node.set_rotation(point.x),
            5 => node.set_anchor(unit),
            6 => node.set_z(random.i32(-1..2)),
            7 => node.set_global_z(random.i8(-1..2)),
            8 => node.set_visible(random.u8(..3) > 0),
            9 => node.set_opacity(random.f32()),
            10 => node.set_content(Color::rgb(random.u8(..), random.u8(..), 99)),
            11 => node.set_content(random.choice(&self.images).unwrap().clone()),
            12 => node.set_name(name),
            13 => {
                node.set_placement(Layout { point: unit, target: name.into(), target_point: DVec2::ONE, offset: unit })
            }
            14 => node.set_placement(match random.u8(..3) {
                0 => Placement::Position,
                1 => LayoutIn { parent_point: unit, ..LayoutIn::default() }.into(),
                _ => Marks { horizontal: Some(HorizontalMark::Right), ..Marks::default() }.into(),
            }),
            15 => node.set_actions(random.bool().then(|| Action::MoveBy(1.0, point).ping_pong().forever())),
            16 => node.set_parallax(random.bool().then_some(Parallax { reference: unit })),
            17 => node.set_blend(random.choice([Blend::Normal, Blend::Add]).unwrap()),
            _ => node.set_layer(node.layer().map(|_| layer)),
        }
    }

    /// The scene refuses some of these, which must then change nothing.
    fn edit(&mut self, scene: &mut Scene) {
        self.nodes.retain(|&node| scene.contains(node));
        let [node, other] = [(); 2].map(|()| *self.random.choice(&self.nodes).unwrap());
        let parent = if self.random.u8(..4) == 0 { scene.root() } else { other };
        let layer = scene.node(parent).unwrap().parallax().map(|_| self.layer());
        let _ = match self.random.u8(..20) {
            0..6 => {
                let mut new = if self.random.u8(..5) == 0 { Node::new_parallax() } else { Node::new() };
                new.set_content(self.random.choice(&self.images).unwrap().clone());
                new.set_position(self.point(50.0));
                self.change(&mut new);
                scene.spawn(parent, new.with_layer(layer)).map(|new| self.nodes.push(new))
            }
            6 => scene.remove(node, if self.random.bool() { Cleanup::Yes } else { Cleanup::No }),
            7 | 8 => scene
                .remove(node, Cleanup::No)
                .and_then(|()| scene.add_child_with(parent, node, |node| node.set_layer(layer))),
            9 => scene.reorder(node, self.random.i32(-1..2)),
            _ => scene.edit(node, |node| self.change(node)),
        };
    }
}

fn rebuild(scene: &mut Scene) -> Scene {
    let mut fresh = Scene::new(scene.settings().clone());
    let mut above = vec![fresh.root()];
    scene.visit(|scene, placed| {
        above.truncate(placed.depth);
        above.push(fresh.spawn(above[placed.depth - 1], scene.node(placed.id).unwrap().clone()).unwrap());
    });
    fresh.set_window(scene.viewport().window);
    fresh.set_time(scene.time());
    *fresh.view_mut() = *scene.view();
    fresh
}

/// All that `dump` prints.
fn dump(scene: &mut Scene) -> Vec<String> {
    let (order, mut rows) = (scene.draw_order(), Vec::new());
    scene.visit(|_, node| {
        let order = order.iter().position(|&id| id == node.id);
        rows.push(format!("{:?}", (node.depth, node.position, node.corners(), node.color, order)));
    });
    rows
}

#[test]
fn random_edits_give_the_dump_and_the_picture_of_a_fresh_tree() {
    let gpu = Gpu::headless().unwrap();
    let (mut kept, mut other, mut painted) = (Offscreen::new(&gpu), Offscreen::new(&gpu), 0);
    for seed in 0..16 {
        let mut scene = Scene::new(Settings { design_size: DVec2::new(128.0, 96.0), ..Settings::default() });
        let images = [12, 17, 40].map(|side| {
            let pixel =
                |x: u32, y: u32| Rgba([(x * 6) as u8, (y * 6) as u8, (side * 6) as u8, 255 - (side % 2 * 90) as u8]);
            Image::from_rgba(RgbaImage::from_fn(side, side, pixel))
        });
        let mut editor = Editor { random: Rng::with_seed(seed), images, nodes: vec![scene.root()] };
        scene.start();
        for round in 0..60 {
            for _ in 0..if round == 0 { 150 } else { editor.random.u8(..4) } {
                editor.edit(&mut scene);
            }
            match editor.random.u8(..6) {
                0 => scene.view_mut().camera += editor.point(20.0),
                1 => scene.advance(0.3),
                2 => scene.set_window((editor.random.u32(100..160), 96)),
                _ => {}
            }
            let mut fresh = rebuild(&mut scene);
            let (got, want) = (kept.picture(&mut scene).unwrap(), other.picture(&mut fresh).unwrap());
            assert_eq!(dump(&mut scene), dump(&mut fresh), "seed {seed}, round {round}");
            // Quads that were kept are moved in f32, which may tip a pixel on an edge.
            let differs = |(a, b): &(&Rgba<u8>, &Rgba<u8>)| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > 2);
            let different = got.pixels().zip(want.pixels()).filter(differs).count();
            assert!(different <= 3, "seed {seed}, round {round}: {different} pixels differ");
            painted += usize::from(want.pixels().any(|pixel| pixel[2] > 0));
        }
    }
    assert!(painted > 800, "only {painted} pictures showed anything");
}
