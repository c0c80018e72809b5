//! Builds a scene without a file, lets it run for two seconds, and draws it to a picture.
//!
//! `cargo run --example build_in_code -- dunes.png`

use std::{error::Error, f64::consts::TAU};

use multiplane::{
    Action, Color, Easing, Gpu, Gradient, HorizontalMark, Image, Layer, Margin, Marks, Node, Offscreen, Repeat, Scene,
    Text, TextStyle, Timer, VerticalMark,
    glam::DVec2,
    image::{Rgba, RgbaImage},
};

fn main() -> Result<(), Box<dyn Error>> {
    let output = std::env::args_os().nth(1).ok_or("name the picture to write, such as dunes.png")?;
    let mut scene = Scene::default();
    let world = scene.spawn(scene.root(), Node::new_parallax().with_name("world"))?;
    let repeating = |ratio: f64, y: f64| Layer { repeat: Repeat::X, ..Layer::new((ratio, 0.0), (0.0, y)) };

    let dusk = Gradient { top: "#2b2d6e".parse()?, bottom: "#ffb37a".parse()? };
    scene.spawn(world, Node::new().with_content(dusk).with_size((1280.0, 720.0)).with_layer(repeating(0.0, 0.0)))?;
    let dune = dune();
    for (ratio, height, color) in [(0.2, 380.0, "#c9746b"), (0.5, 260.0, "#8a4560"), (1.0, 150.0, "#3c2446")] {
        let node = Node::new().with_content(dune.clone()).with_size((700.0 + 600.0 * ratio, height));
        scene.spawn(world, node.with_color(color.parse::<Color>()?).with_layer(repeating(ratio, 0.0)))?;
    }

    // Outside the parallax node, so the camera leaves it where its marks put it.
    let margin = Margin { top: 24.0, left: 32.0, ..Margin::default() };
    let corner = Marks { horizontal: Some(HorizontalMark::Left), vertical: Some(VerticalMark::Top), margin };
    let label = scene.spawn(scene.root(), Node::new().with_placement(corner).with_opacity(0.0_f32))?;
    scene.run_action(label, Action::FadeTo(1.5, 1.0).ease(Easing::SineOut))?;
    scene.schedule(label, Timer::every(0.5), |context| {
        let style = TextStyle { size: 36.0, ..TextStyle::default() };
        let text = Text::new(format!("{:.0} points east", context.scene.view().camera.x), style);
        context.scene.edit(context.node, |node| node.set_content(text)).expect("a timer's node exists");
    })?;

    scene.start();
    for _ in 0..120 {
        scene.view_mut().camera += DVec2::new(5.0, 0.0);
        scene.advance(1.0 / 60.0);
    }
    Offscreen::new(&Gpu::headless()?).picture(&mut scene)?.save(output)?;
    Ok(())
}

/// A white ridge that tiles, to be tinted.
fn dune() -> Image {
    Image::from_rgba(RgbaImage::from_fn(1024, 256, |x, y| {
        let angle = f64::from(x) / 1024.0 * TAU;
        let crest = 70.0 + 40.0 * angle.sin() + 18.0 * (2.0 * angle + 1.0).sin();
        Rgba([255, 255, 255, ((f64::from(y) - crest).clamp(0.0, 1.0) * 255.0) as u8])
    }))
}
