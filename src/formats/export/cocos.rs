//! One C++ function that builds the tree for cocos2d-x 3.17 and 4, whose nodes are like ours.

use std::fmt::Write;

use glam::{DAffine2, DVec2, Vec4};

use super::{
    copies::{CameraRange, Repeating},
    flat::{self, Paint, Sprite},
    output::Output,
};
use crate::{
    art::{Align, Image, Region},
    base::{Blend, Color, Diagnostic, Rect},
    formats::round_trip,
    scene::{Content, Filter, Layer, Node, NodeId, Placement, Policy, Repeat, Rotation, Scene},
};

struct Writer<'a, 'o> {
    scene: Scene,
    output: &'a mut Output<'o>,
    text: String,
    depth: usize,
}

pub(crate) fn write(original: &Scene, output: &mut Output<'_>) -> Result<String, Diagnostic> {
    flat::omit_the_rest(original, output);
    let (mut scene, settings) = (original.duplicate(), original.settings());
    scene.view_mut().camera = DVec2::ZERO;
    let words = output.stem().split(|c: char| !c.is_ascii_alphanumeric()).map(capitalised).collect::<String>();
    let policy = match settings.policy {
        Policy::ExactFit => "EXACT_FIT",
        Policy::NoBorder => "NO_BORDER",
        Policy::FixedWidth => "FIXED_WIDTH",
        Policy::ShowAll | Policy::PixelPerfect => "SHOW_ALL",
        Policy::FixedHeight | Policy::NoScale => "FIXED_HEIGHT",
    };
    let text = format!(
        "#include \"cocos2d.h\"\n\n\
         // Designed for setDesignResolutionSize({}, ResolutionPolicy::{policy}).\n\
         // To scroll, subtract the camera from the position of each outermost ParallaxNode.\n\
         // {}: {}\n\
         cocos2d::Node* create{words}()\n{{\n    using namespace cocos2d;\n    auto node0 = Node::create();\n",
        floats(settings.design_size.to_array()),
        round_trip::KEY,
        round_trip::settings_text(settings),
    );
    let (root, mut writer) = (scene.root(), Writer { scene, output, text, depth: 1 });
    writer.line(format!("node0->setContentSize(Size({}));", floats(settings.design_size.to_array())));
    writer.children(root, "node0")?;
    Ok(writer.text + "    return node0;\n}\n")
}

impl Writer<'_, '_> {
    fn children(&mut self, parent: NodeId, variable: &str) -> Result<(), Diagnostic> {
        let children: Vec<_> = self.scene.children(parent).into_iter().flatten().collect();
        let reference = self.scene.node_at(parent.slot).parallax().unwrap_or_default().reference
            * self.scene.settings().design_size;
        for id in children {
            let node = self.scene.node_at(id.slot).clone();
            if *node.placement() != Placement::Position || reference != DVec2::ZERO {
                self.output.omitted.add(
                    "marks, layouts and reference points are solved for the design size",
                    &self.scene.name_or_path(id.slot),
                );
            }
            let own = self.open();
            let place = match node.layer() {
                Some(layer) => {
                    if layer.autoscroll != DVec2::ZERO {
                        self.output.omitted.add("autoscroll is left out", &self.scene.name_or_path(id.slot));
                    }
                    if layer.repeat == Repeat::No {
                        self.node(id, &node, &own)
                    } else {
                        self.copies(id, &node, layer, &own)
                    }?;
                    format!(", {}, {}", vector(layer.ratio), vector(layer.offset - reference * (layer.ratio - 1.0)))
                }
                None => {
                    self.node(id, &node, &own)?;
                    let position = self.scene.placed(id).map_or(node.position(), |placed| placed.position);
                    self.set(&own, position != DVec2::ZERO, format!("setPosition({})", vector(position)));
                    String::new()
                }
            };
            self.line(format!("{variable}->addChild({own}, {}{place});", node.z()));
            self.close();
        }
        Ok(())
    }

    /// The engine has no repeat, so there is a copy for each place that the camera's range shows.
    fn copies(&mut self, id: NodeId, node: &Node, layer: Layer, row: &str) -> Result<(), Diagnostic> {
        let name = self.scene.name_or_path(id.slot);
        self.output.omitted.add("a repeat becomes a row of copies", &name);
        let step = node.size() * node.scale();
        let period = DVec2::select(layer.repeat.axes().into(), step.abs(), DVec2::ZERO);
        let place = self.scene.placed(id).map_or(Rect::UNIT, |placed| placed.bounding_box());
        // One more on each side, for children that reach beyond the layer's box.
        let view = Rect { min: -period, max: flat::widest(self.scene.settings().design_size) + period };
        let repeating = Repeating { name: &name, ratio: layer.ratio, period, sprites: 1 };
        let [columns, rows] = CameraRange::of(&self.scene).copies(&repeating, place, view, self.output);
        self.line(format!("auto {row} = Node::create();"));
        self.cascade(row, node.clone().with_cascade_color(true).with_cascade_opacity(true));
        let [x, y] = ["x", "y"].map(|axis| format!("{axis}{}", self.depth));
        self.line(format!("for (int {y} = {}; {y} <= {}; ++{y})", rows.start(), rows.end()));
        self.line(format!("for (int {x} = {}; {x} <= {}; ++{x})", columns.start(), columns.end()));
        let cell = self.open();
        self.line(format!("auto {cell} = Node::create();"));
        self.cascade(&cell, Node::new());
        let middle = step * (0.5 - node.anchor());
        let places = [(&x, 0), (&y, 1)].map(|(number, axis)| {
            let flip = if layer.mirror {
                format!(" + ({number} % 2 ? {} : 0.0f)", floats([2.0 * middle[axis]]))
            } else {
                String::new()
            };
            format!("{number} * {}{flip}", floats([period[axis]]))
        });
        self.line(format!("{cell}->setPosition(Vec2({}));", places.join(", ")));
        self.set(&cell, layer.mirror, format!("setScale({x} % 2 ? -1.0f : 1.0f, {y} % 2 ? -1.0f : 1.0f)"));
        self.line(format!("{row}->addChild({cell});"));
        let copy = self.open();
        self.node(id, node, &copy)?;
        self.line(format!("{cell}->addChild({copy});"));
        self.close();
        self.close();
        Ok(())
    }

    /// All but its position.
    fn node(&mut self, id: NodeId, node: &Node, own: &str) -> Result<(), Diagnostic> {
        match (node.content(), node.parallax()) {
            (Content::Image(image), None) => {
                let (image, region) = flat::shown_art(node, image, 0);
                self.sprite(own, Some((&image, region)), node)?;
            }
            (_, None) => self.line(format!("auto {own} = Node::create();")),
            (_, Some(_)) => self.line(format!("auto {own} = ParallaxNode::create();")),
        }
        self.set(own, !node.name().is_empty(), format!("setName({})", quoted(node.name())));
        node.tag().into_iter().for_each(|tag| self.set(own, true, format!("setTag({})", tag as i32)));
        self.set(own, node.size() != DVec2::ZERO, format!("setContentSize(Size({}))", floats(node.size().to_array())));
        self.set(own, node.anchor() != DVec2::ZERO, format!("setAnchorPoint({})", vector(node.anchor())));
        self.set(own, node.ignore_anchor(), "setIgnoreAnchorPointForPosition(true)".to_owned());
        self.set(own, node.position_z() != 0.0, format!("setPositionZ({})", floats([node.position_z()])));
        self.set(own, node.scale() != DVec2::ONE, format!("setScale({})", floats(node.scale().to_array())));
        self.set(own, node.scale_z() != 1.0, format!("setScaleZ({})", floats([node.scale_z()])));
        match node.rotation() {
            Rotation::Angle(angle) => self.set(own, angle != 0.0, format!("setRotation({})", floats([angle]))),
            Rotation::Skew(angles) => self.line(format!(
                "{own}->setRotationSkewX({}); {own}->setRotationSkewY({});",
                floats([angles.x]),
                floats([angles.y])
            )),
            Rotation::Euler(angles) => {
                self.set(own, true, format!("setRotation3D(Vec3({}))", floats(angles.to_array())))
            }
            Rotation::Quaternion(quat) => {
                self.set(own, true, format!("setRotationQuat(Quaternion({}))", floats(quat.normalize().to_array())))
            }
        }
        self.set(own, node.skew().x != 0.0, format!("setSkewX({})", floats([node.skew().x])));
        self.set(own, node.skew().y != 0.0, format!("setSkewY({})", floats([node.skew().y])));
        self.set(own, !node.visible(), "setVisible(false)".to_owned());
        self.tint(own, node.color().to_vec4() * Vec4::ONE.with_w(node.opacity()));
        if !matches!(node.content(), Content::Image(_)) || self.scene.child_count(id) != Ok(0) {
            self.cascade(own, node.clone());
        }
        match (node.content(), node.parallax()) {
            (Content::None, _) | (Content::Image(_), None) => {}
            (_, None) => self.content(own, node)?,
            (_, Some(_)) => self
                .output
                .omitted
                .add("what a parallax node itself draws is left out", &self.scene.name_or_path(id.slot)),
        }
        self.children(id, own)
    }

    /// As the first child, so that its colour does not reach the others.
    fn content(&mut self, parent: &str, node: &Node) -> Result<(), Diagnostic> {
        let (size, label) = (node.size(), node.name());
        let mut sprite = Sprite {
            name: node.name().to_owned(),
            paint: Paint::Fill,
            frame: DAffine2::from_cols(size.with_y(0.0), -size.with_x(0.0), size.with_x(0.0)),
            color: Vec4::ONE,
            blend: node.blend(),
            filter: node.filter(),
            visible: true,
        };
        match node.content() {
            Content::Text(text) => {
                self.output.omitted.add("text is set in the system's font", label);
                let (own, style) = (self.open(), text.style());
                let align = [(Align::Center, "CENTER"), (Align::Right, "RIGHT")]
                    .into_iter()
                    .find(|(align, _)| *align == style.align)
                    .map_or("LEFT", |found| found.1);
                let (string, em, width) =
                    (quoted(text.string()), floats([style.size]), floats([style.width.unwrap_or(0.0)]));
                self.line(format!("auto {own} = Label::createWithSystemFont({string}, \"\", {em}, Size({width}, 0.0f), TextHAlignment::{align});"));
                self.line(format!("{own}->setPosition({});", vector(size / 2.0)));
                self.set(
                    &own,
                    node.global_z() != 0.0,
                    format!("setGlobalZOrder({})", floats([node.global_z().into()])),
                );
                self.line(format!("{parent}->addChild({own});"));
                self.close();
                return Ok(());
            }
            Content::Fill(color) => sprite.color = color.to_vec4(),
            Content::Gradient(gradient) => sprite.paint = flat::gradient(gradient, size.y),
            Content::Tiles(tiles) => sprite.paint = Paint::Tiles(tiles.clone()),
            Content::None | Content::Image(_) => {}
        }
        for Sprite { paint, frame, color, .. } in sprite.pieces(self.output) {
            let (own, (across, up)) = (self.open(), (frame.x_axis, -frame.y_axis));
            self.sprite(
                &own,
                if let Paint::Image(image, region) = &paint { Some((image, *region)) } else { None },
                node,
            )?;
            self.line(format!("{own}->setContentSize(Size({}));", floats([across.length(), up.length()])));
            self.line(format!("{own}->setPosition({});", vector(frame.transform_point2(DVec2::Y))));
            self.set(
                &own,
                across.to_angle() != 0.0,
                format!("setRotation({})", floats([-across.to_angle().to_degrees()])),
            );
            self.set(&own, across.perp_dot(up) < 0.0, "setScale(1.0f, -1.0f)".to_owned());
            self.tint(&own, color);
            self.line(format!("{parent}->addChild({own});"));
            self.close();
        }
        Ok(())
    }

    /// One without an image is white.
    fn sprite(&mut self, own: &str, art: Option<(&Image, Region)>, node: &Node) -> Result<(), Diagnostic> {
        let rect = |Region { origin, size }| format!("Rect({}, {}, {}, {})", origin.x, origin.y, size.x, size.y);
        let path = art.map(|(image, _)| self.output.image(image, image.whole(), node.name())).transpose()?;
        match art.zip(path) {
            Some(((image, region), path)) if region == image.whole() => {
                self.line(format!("auto {own} = Sprite::create({});", quoted(&path)))
            }
            Some(((_, region), path)) => {
                self.line(format!("auto {own} = Sprite::create({}, {});", quoted(&path), rect(region)))
            }
            None => self.line(format!(
                "auto {own} = Sprite::create(); {own}->setTextureRect({});",
                rect(Region::new(0, 0, 1, 1))
            )),
        }
        self.line(format!("{own}->setAnchorPoint(Vec2::ZERO);"));
        let is_sharp =
            art.is_some() && node.filter().unwrap_or(self.scene.settings().effective_filter()) == Filter::Nearest;
        self.set(own, is_sharp, "getTexture()->setAliasTexParameters()".to_owned());
        self.set(own, node.global_z() != 0.0, format!("setGlobalZOrder({})", floats([node.global_z().into()])));
        let factors = match node.blend() {
            Blend::Normal => return Ok(()),
            Blend::Add => ["ONE", "ONE"],
            Blend::Multiply => ["DST_COLOR", "ONE_MINUS_SRC_ALPHA"],
            Blend::Screen => ["ONE", "ONE_MINUS_SRC_COLOR"],
        };
        let call =
            |prefix: &str| format!("{own}->setBlendFunc(BlendFunc{{{prefix}{}, {prefix}{}}});", factors[0], factors[1]);
        for (directive, prefix) in
            [("#if COCOS2D_VERSION >= 0x00040000\n", "backend::BlendFactor::"), ("#else\n", "GL_")]
        {
            self.text += directive;
            self.line(call(prefix));
        }
        self.text += "#endif\n";
        Ok(())
    }

    fn tint(&mut self, own: &str, color: Vec4) {
        let Color([red, green, blue, alpha]) = Color::from_vec4(color);
        self.set(own, [red, green, blue] != [255; 3], format!("setColor(Color3B({red}, {green}, {blue}))"));
        self.set(own, alpha != 255, format!("setOpacity({alpha})"));
    }

    /// The engine's default is not to.
    fn cascade(&mut self, own: &str, node: Node) {
        self.set(own, node.cascade_color(), "setCascadeColorEnabled(true)".to_owned());
        self.set(own, node.cascade_opacity(), "setCascadeOpacityEnabled(true)".to_owned());
    }

    /// Starts a block, and returns the name for its node.
    fn open(&mut self) -> String {
        self.line("{".to_owned());
        self.depth += 1;
        format!("node{}", self.depth - 1)
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}".to_owned());
    }

    fn set(&mut self, own: &str, is_needed: bool, call: String) {
        if is_needed {
            self.line(format!("{own}->{call};"));
        }
    }

    fn line(&mut self, line: String) {
        let _ = writeln!(self.text, "{:1$}{line}", "", 4 * self.depth);
    }
}

fn capitalised(word: &str) -> String {
    let (first, rest) = word.split_at(word.len().min(1));
    first.to_uppercase() + rest
}

fn floats<const N: usize>(numbers: [f64; N]) -> String {
    numbers.map(|number| format!("{:?}f", number as f32 + 0.0)).join(", ")
}

fn vector(vector: DVec2) -> String {
    format!("Vec2({})", floats(vector.to_array()))
}

/// Octal escapes end after three digits, and keep the source's encoding out of it. Two `?` may start a trigraph.
fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
