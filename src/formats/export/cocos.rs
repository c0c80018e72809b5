//! One C++ function that builds the tree for cocos2d-x 3.17 and 4, whose nodes are like ours.

use std::fmt::{Display, Write};

use glam::{DAffine2, DVec2, Vec4};

use super::{
    copies::{CameraRange, Copies, Repeating, largest_view},
    flatten,
    output::Output,
    sprite::{self, Paint, Sprite},
};
use crate::{
    art::{Align, Image, Region, Text},
    base::{Blend, Color, Diagnostic, Rect},
    formats::round_trip,
    scene::{Content, Filter, Layer, Node, NodeId, Placement, Policy, Repeat, Rotation, Scene},
};

struct Writer<'a, 'o> {
    scene: Scene,
    output: &'a mut Output<'o>,
    text: String,
    /// How many blocks are open.
    depth: usize,
}

pub(crate) fn write(original: &Scene, output: &mut Output<'_>) -> Result<String, Diagnostic> {
    flatten::note_unexportable(original, output);
    let settings = original.settings();
    let mut scene = original.duplicate();
    scene.view_mut().camera = DVec2::ZERO;
    let words = output.stem().split(|c: char| !c.is_ascii_alphanumeric()).map(capitalised).collect::<String>();
    let policy = match settings.policy {
        Policy::ExactFit => "EXACT_FIT",
        Policy::NoBorder => "NO_BORDER",
        Policy::FixedWidth | Policy::ExpandHeight => "FIXED_WIDTH",
        Policy::ShowAll | Policy::PixelPerfect => "SHOW_ALL",
        Policy::FixedHeight | Policy::NoScale | Policy::Expand | Policy::ExpandWidth => "FIXED_HEIGHT",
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
    let root = scene.root();
    let mut writer = Writer { scene, output, text, depth: 1 };
    writer.line(format!("node0->setContentSize(Size({}));", floats(settings.design_size.to_array())));
    writer.children(root, "node0")?;
    Ok(writer.text + "    return node0;\n}\n")
}

impl Writer<'_, '_> {
    /// Here and below, `variable` names the C++ variable that holds the node.
    fn children(&mut self, parent: NodeId, variable: &str) -> Result<(), Diagnostic> {
        let children: Vec<_> = self.scene.children(parent).into_iter().flatten().collect();
        let reference = self.scene[parent].parallax().unwrap_or_default().reference * self.scene.settings().design_size;
        for id in children {
            let node = self.scene[id].clone();
            if *node.placement() != Placement::Position || reference != DVec2::ZERO {
                self.omit("marks, layouts and reference points are solved for the design size", id);
            }
            let child = self.open_block();
            if let Some(layer) = node.layer() {
                self.layer(id, &node, layer, &child)?;
                let ratio = vector(layer.ratio);
                let offset = vector(layer.offset - reference * (layer.ratio - 1.0));
                self.call(variable, format!("addChild({child}, {}, {ratio}, {offset})", node.z()));
            } else {
                self.node(id, &node, &child)?;
                let position = self.scene.placed(id).map_or(node.position(), |placed| placed.position);
                if position != DVec2::ZERO {
                    self.call(&child, format!("setPosition({})", vector(position)));
                }
                self.call(variable, format!("addChild({child}, {})", node.z()));
            }
            self.close_block();
        }
        Ok(())
    }

    fn layer(&mut self, id: NodeId, node: &Node, layer: Layer, variable: &str) -> Result<(), Diagnostic> {
        if layer.autoscroll != DVec2::ZERO {
            self.omit("autoscroll is left out", id);
        }
        if layer.repeat == Repeat::No { self.node(id, node, variable) } else { self.copies(id, node, layer, variable) }
    }

    /// The engine has no repeat, so there is a copy for each place that the camera's range shows.
    fn copies(&mut self, id: NodeId, node: &Node, layer: Layer, variable: &str) -> Result<(), Diagnostic> {
        self.omit("a repeat becomes a row of copies", id);
        let step = node.size() * node.scale();
        let period = DVec2::select(layer.repeat.axes().into(), step.abs(), DVec2::ZERO);
        let bounds = self.scene.placed(id).map_or(Rect::UNIT, |placed| placed.bounding_box());
        // One more on each side, for children that lie beyond the layer's box.
        let view = Rect { min: -period, max: largest_view(self.scene.settings().design_size) + period };
        let repeating = Repeating { ratio: layer.ratio, period, sprites: 1 };
        let Copies { columns, rows, shortfall } = CameraRange::of(&self.scene).copies(&repeating, bounds, view);
        if let Some(shortfall) = shortfall {
            self.omit(&shortfall, id);
        }

        self.line(format!("auto {variable} = Node::create();"));
        self.cascade(variable, &Node::new());
        let x = format!("x{}", self.depth);
        let y = format!("y{}", self.depth);
        self.line(format!("for (int {y} = {}; {y} <= {}; ++{y})", rows.start(), rows.end()));
        self.line(format!("for (int {x} = {}; {x} <= {}; ++{x})", columns.start(), columns.end()));
        let cell = self.open_block();
        self.line(format!("auto {cell} = Node::create();"));
        self.cascade(&cell, &Node::new());
        let middle = step * (0.5 - node.anchor());
        let coordinate = |counter: &str, axis: usize| {
            let mut expression = format!("{counter} * {}", float(period[axis]));
            if layer.mirror {
                expression += &format!(" + ({counter} % 2 ? {} : 0.0f)", float(2.0 * middle[axis]));
            }
            expression
        };
        self.call(&cell, format!("setPosition(Vec2({}, {}))", coordinate(&x, 0), coordinate(&y, 1)));
        if layer.mirror {
            self.call(&cell, format!("setScale({x} % 2 ? -1.0f : 1.0f, {y} % 2 ? -1.0f : 1.0f)"));
        }
        self.call(variable, format!("addChild({cell})"));
        let copy = self.open_block();
        self.node(id, node, &copy)?;
        self.call(&cell, format!("addChild({copy})"));
        self.close_block();
        self.close_block();
        Ok(())
    }

    /// All but its position.
    fn node(&mut self, id: NodeId, node: &Node, variable: &str) -> Result<(), Diagnostic> {
        let has_content = !matches!(node.content(), Content::None);
        // A sprite with no size would show at that of its image, and a label at that of its font.
        let is_collapsed = has_content && sprite::is_collapsed(DAffine2::from_scale(node.size()));
        match node.content() {
            _ if node.parallax().is_some() => self.line(format!("auto {variable} = ParallaxNode::create();")),
            Content::Image(image) if !is_collapsed => {
                let (image, region) = sprite::shown_art(node, image, 0);
                self.sprite(variable, Some((&image, region)), node)?;
            }
            _ => self.line(format!("auto {variable} = Node::create();")),
        }
        if !node.name().is_empty() {
            self.call(variable, format!("setName({})", quoted(node.name())));
        }
        if let Some(tag) = node.tag() {
            self.call(variable, format!("setTag({})", tag as i32));
        }
        self.transform(variable, node);
        if !node.visible() {
            self.call(variable, "setVisible(false)");
        }
        self.tint(variable, node.color().to_vec4() * Vec4::ONE.with_w(node.opacity()));
        if !matches!(node.content(), Content::Image(_)) || self.scene.child_count(id) != Ok(0) {
            self.cascade(variable, node);
        }
        if has_content && node.parallax().is_some() {
            self.omit("what a parallax node itself draws is left out", id);
        } else if is_collapsed {
            self.omit(sprite::COLLAPSED, id);
        } else {
            self.content(variable, node)?;
        }
        self.children(id, variable)
    }

    /// All but the position.
    fn transform(&mut self, variable: &str, node: &Node) {
        if node.size() != DVec2::ZERO {
            self.call(variable, format!("setContentSize(Size({}))", floats(node.size().to_array())));
        }
        if node.anchor() != DVec2::ZERO {
            self.call(variable, format!("setAnchorPoint({})", vector(node.anchor())));
        }
        if node.ignore_anchor() {
            self.call(variable, "setIgnoreAnchorPointForPosition(true)");
        }
        if node.position_z() != 0.0 {
            self.call(variable, format!("setPositionZ({})", float(node.position_z())));
        }
        if node.scale() != DVec2::ONE {
            self.call(variable, format!("setScale({})", floats(node.scale().to_array())));
        }
        if node.scale_z() != 1.0 {
            self.call(variable, format!("setScaleZ({})", float(node.scale_z())));
        }
        match node.rotation() {
            Rotation::Angle(0.0) => {}
            Rotation::Angle(angle) => self.call(variable, format!("setRotation({})", float(angle))),
            Rotation::Skew(angles) => {
                let [x, y] = angles.to_array().map(float);
                self.line(format!("{variable}->setRotationSkewX({x}); {variable}->setRotationSkewY({y});"));
            }
            Rotation::Euler(angles) => {
                self.call(variable, format!("setRotation3D(Vec3({}))", floats(angles.to_array())))
            }
            Rotation::Quaternion(quaternion) => {
                let parts = floats(quaternion.normalize().to_array());
                self.call(variable, format!("setRotationQuat(Quaternion({parts}))"));
            }
        }
        if node.skew().x != 0.0 {
            self.call(variable, format!("setSkewX({})", float(node.skew().x)));
        }
        if node.skew().y != 0.0 {
            self.call(variable, format!("setSkewY({})", float(node.skew().y)));
        }
    }

    /// What the node draws goes in its first children, so that the colour of that does not cascade to the others.
    fn content(&mut self, parent: &str, node: &Node) -> Result<(), Diagnostic> {
        let size = node.size();
        let (paint, color) = match node.content() {
            // An image's node is a sprite itself.
            Content::None | Content::Image(_) => return Ok(()),
            Content::Text(text) => {
                self.label(parent, node, text);
                return Ok(());
            }
            Content::Fill(color) => (Paint::Fill, color.to_vec4()),
            Content::Gradient(gradient) => (Paint::gradient(gradient, size.y), Vec4::ONE),
            Content::Tiles(tiles) => (Paint::Tiles(tiles.clone()), Vec4::ONE),
        };
        let whole = Sprite {
            name: node.name().to_owned(),
            paint,
            frame: DAffine2::from_cols(size.with_y(0.0), -size.with_x(0.0), size.with_x(0.0)),
            color,
            blend: node.blend(),
            filter: node.filter(),
            visible: true,
        };
        for Sprite { paint, frame, color, .. } in whole.split_tiles(self.output) {
            let art = match &paint {
                Paint::Image(image, region) => Some((image, *region)),
                _ => None,
            };
            let across = frame.x_axis;
            let up = -frame.y_axis;
            let variable = self.open_block();
            self.sprite(&variable, art, node)?;
            self.call(&variable, format!("setContentSize(Size({}))", floats([across.length(), up.length()])));
            self.call(&variable, format!("setPosition({})", vector(frame.transform_point2(DVec2::Y))));
            if across.to_angle() != 0.0 {
                self.call(&variable, format!("setRotation({})", float(-across.to_angle().to_degrees())));
            }
            if across.perp_dot(up) < 0.0 {
                self.call(&variable, "setScale(1.0f, -1.0f)");
            }
            self.tint(&variable, color);
            self.call(parent, format!("addChild({variable})"));
            self.close_block();
        }
        Ok(())
    }

    fn label(&mut self, parent: &str, node: &Node, text: &Text) {
        self.output.omitted.add("text is set in the system's font", node.name());
        let style = text.style();
        let align = match style.align {
            Align::Center => "CENTER",
            Align::Right => "RIGHT",
            Align::Left => "LEFT",
        };
        let string = quoted(text.string());
        let font_size = float(style.size);
        let width = float(style.width.unwrap_or(0.0));
        let arguments = format!("{string}, \"\", {font_size}, Size({width}, 0.0f), TextHAlignment::{align}");
        let variable = self.open_block();
        self.line(format!("auto {variable} = Label::createWithSystemFont({arguments});"));
        self.call(&variable, format!("setPosition({})", vector(node.size() / 2.0)));
        self.global_z(&variable, node);
        self.call(parent, format!("addChild({variable})"));
        self.close_block();
    }

    /// One without an image is white.
    fn sprite(&mut self, variable: &str, art: Option<(&Image, Region)>, node: &Node) -> Result<(), Diagnostic> {
        if let Some((image, region)) = art {
            let path = quoted(&self.output.image(image, image.whole(), node.name())?);
            let arguments = if region == image.whole() { path } else { format!("{path}, {}", rect(region)) };
            self.line(format!("auto {variable} = Sprite::create({arguments});"));
        } else {
            let pixel = rect(Region::new(0, 0, 1, 1));
            self.line(format!("auto {variable} = Sprite::create(); {variable}->setTextureRect({pixel});"));
        }
        self.call(variable, "setAnchorPoint(Vec2::ZERO)");
        let filter = self.scene.filter_of(node);
        if art.is_some() && filter == Filter::Nearest {
            self.call(variable, "getTexture()->setAliasTexParameters()");
        }
        self.global_z(variable, node);
        self.blend(variable, node.blend());
        Ok(())
    }

    fn global_z(&mut self, variable: &str, node: &Node) {
        if node.global_z() != 0.0 {
            self.call(variable, format!("setGlobalZOrder({})", float(node.global_z().into())));
        }
    }

    fn blend(&mut self, variable: &str, blend: Blend) {
        let [source, destination] = match blend {
            Blend::Normal => return,
            Blend::Add => ["ONE", "ONE"],
            Blend::Multiply => ["DST_COLOR", "ONE_MINUS_SRC_ALPHA"],
            Blend::Screen => ["ONE", "ONE_MINUS_SRC_COLOR"],
        };
        let with_prefix = |prefix: &str| format!("setBlendFunc(BlendFunc{{{prefix}{source}, {prefix}{destination}}})");
        self.text += "#if COCOS2D_VERSION >= 0x00040000\n";
        self.call(variable, with_prefix("backend::BlendFactor::"));
        self.text += "#else\n";
        self.call(variable, with_prefix("GL_"));
        self.text += "#endif\n";
    }

    fn tint(&mut self, variable: &str, color: Vec4) {
        let Color([red, green, blue, alpha]) = Color::from_vec4(color);
        if [red, green, blue] != [255; 3] {
            self.call(variable, format!("setColor(Color3B({red}, {green}, {blue}))"));
        }
        if alpha != 255 {
            self.call(variable, format!("setOpacity({alpha})"));
        }
    }

    /// Our nodes cascade by default, and the engine's do not.
    fn cascade(&mut self, variable: &str, node: &Node) {
        if node.cascade_color() {
            self.call(variable, "setCascadeColorEnabled(true)");
        }
        if node.cascade_opacity() {
            self.call(variable, "setCascadeOpacityEnabled(true)");
        }
    }

    fn omit(&mut self, what: &str, id: NodeId) {
        self.output.omitted.add_node(what, &self.scene, id);
    }

    /// Returns the name for the block's variable.
    fn open_block(&mut self) -> String {
        let variable = format!("node{}", self.depth);
        self.line("{");
        self.depth += 1;
        variable
    }

    fn close_block(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn call(&mut self, variable: &str, method: impl Display) {
        self.line(format_args!("{variable}->{method};"));
    }

    fn line(&mut self, line: impl Display) {
        let _ = writeln!(self.text, "{:1$}{line}", "", 4 * self.depth);
    }
}

fn capitalised(word: &str) -> String {
    let (first, rest) = word.split_at(word.len().min(1));
    first.to_uppercase() + rest
}

/// Adding 0 turns -0 into 0.
fn float(number: f64) -> String {
    format!("{:?}f", number as f32 + 0.0)
}

fn floats<const N: usize>(numbers: [f64; N]) -> String {
    numbers.map(float).join(", ")
}

fn rect(Region { origin, size }: Region) -> String {
    format!("Rect({}, {}, {}, {})", origin.x, origin.y, size.x, size.y)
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
