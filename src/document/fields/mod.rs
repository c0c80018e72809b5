//! The table of fields. Reading, checking, printing, editing, the window's controls and the warnings of exports follow it.
//!
//! ```text
//! /// The help, which is the window's tooltip too.
//! Variant {
//!     "name": FieldType = "an example", on Owner, needs Other, export Kept;
//!     shown "Label" in Group as Control, starts "a first value";
//!     property Variant;
//!     get |spec| …;
//!     set |spec, value| …;
//! }
//! ```
//!
//! - `needs` may be left out. `shown` gives it a control, and `starts` lets the window add one that has no default.
//! - `property` is for a field that a program may tune as a [`Value`], without building the scene anew.
//! - `get` gives `None` if this node has no such value. What it gives for a new node is the field's default.
//! - [`Owner`] and [`Export`] are in `declare`, the types in `field_types` and `records`, and [`Group`] and [`Control`] in `form`.
//! - The fields that exclude each other are listed in `rules`.

mod declare;

pub(crate) use self::declare::Export;
pub(super) use self::declare::Owner;
use self::declare::{fields, given_or};
use super::{
    NodeSpec, Value,
    actions::ActionList,
    field_types::*,
    form::{Control, Form, Group, HasRows, Presentation},
    layer_records::*,
    polygon::PolygonRecord,
    property::Tunable,
    records::*,
    tiles::TilesRecord,
    tone::*,
};
use crate::{
    art::{Align, ColorProfiles},
    base::Blend,
    scene::{Content, Filter, Marks, Parallax, Placement, Policy, Projection, Repeat, Rotation},
};

/// `Some($value)` if `$subject` matches `$pattern`.
macro_rules! when {
    ($subject:expr, $pattern:pat => $value:expr) => {
        if let $pattern = $subject { Some($value) } else { None }
    };
}

fields! {
    /// The version of the format.
    Version {
        "version": Whole<u64> = "1", on Scene, export Kept;
        get |spec| spec.scene()?.version;
        set |spec, version| spec.scene_mut().version = Some(version);
    }
    /// The size that the scene is designed for, in points.
    DesignSize {
        "design_size": DesignSize = "(1280, 720)", on Scene, export Kept;
        shown "Design size" in Screen as Size;
        get |spec| Some(spec.scene()?.settings.design_size);
        set |spec, size| spec.scene_mut().settings.design_size = size;
    }
    /// How the design size meets the window.
    Policy {
        "policy": Word<Policy> = "FixedHeight", on Scene, export Kept;
        shown "Other screens" in Screen as Other;
        get |spec| Some(spec.scene()?.settings.policy);
        set |spec, policy| spec.scene_mut().settings.policy = policy;
    }
    /// How nodes off the plane z = 0 are drawn.
    Projection {
        "projection": Word<Projection> = "Orthographic", on Scene, export Kept;
        shown "Tilted layers" in More as Other;
        get |spec| Some(spec.scene()?.settings.projection);
        set |spec, projection| spec.scene_mut().settings.projection = projection;
    }
    /// A name to find the node by. It need not be unique.
    Name {
        "name": Text = "\"hills\"", on Node, export Kept;
        shown "Name" in Art as Other;
        get |spec| Some(spec.node.name().to_owned());
        set |spec, name| spec.node.set_name(&name);
    }
    /// A number to find the node by.
    Tag {
        "tag": Whole<i64> = "7", on Node, export Kept;
        shown "Tag" in More as Whole, starts "0";
        get |spec| spec.node.tag();
        set |spec, tag| spec.node.set_tag(tag);
    }
    /// Another scene file, whose nodes become this node's children.
    Include {
        "include": Path = "\"forest.ron\"", on Node, export Kept;
        shown "Scene file" in Art as Other;
        get |spec| spec.extras().include.clone();
        set |spec, path| spec.extras_mut().include = Some(path);
    }
    /// An image, or a layer of a paint file.
    Image {
        "image": Path = "\"art/sky.png\"", on Node, export Kept;
        shown "Image" in Art as Other;
        get |spec| spec.image.as_deref().map(str::to_owned);
        set |spec, path| spec.image = Some(path.into());
    }
    /// The part of the image that is drawn, in pixels from its top left.
    Region {
        "region": PixelRegion = "(0, 0, 16, 16)", on Node, needs Image, export Kept;
        shown "Crop" in More as Whole;
        get |spec| spec.node.region();
        set |spec, region| spec.node.set_region(region);
    }
    /// The colour of the image that is made transparent.
    ColorKey {
        "color_key": Hex = "\"#ff00ff\"", on Node, needs Image, export Kept;
        shown "Clear colour" in More as Other, starts "\"#ff00ff\"";
        get |spec| spec.extras().color_key;
        set |spec, key| spec.extras_mut().color_key = Some(key);
    }
    /// A solid rectangle.
    Fill {
        "fill": Hex = "\"#3060c0\"", on Node, export Kept;
        shown "Colour" in Art as Other;
        get |spec| when!(spec.node.content(), &Content::Fill(color) => color);
        set |spec, color| spec.node.set_content(color);
    }
    /// A rectangle that blends from one colour to another.
    Gradient {
        "gradient": GradientRecord = "(top: \"#3060c0\", bottom: \"#ffd9a8\")", on Node, export Kept;
        shown "Gradient" in Art as Other;
        get |spec| when!(spec.node.content(), &Content::Gradient(gradient) => gradient);
        set |spec, gradient| spec.node.set_content(gradient);
    }
    /// An outline that is filled with colours, or with the node's image.
    Polygon {
        "polygon": PolygonRecord = "(points: [(0, 0), (200, 0), (80, 120)], colors: [\"#406050\"])", on Node, export Kept;
        shown "Outline" in Art as Other;
        get |spec| spec.extras().polygon.clone();
        set |spec, polygon| spec.extras_mut().polygon = Some(polygon);
    }
    /// Text to draw.
    Text {
        "text": Text = "\"Level 1\"", on Node, export Kept;
        shown "Text" in Art as Other;
        get |spec| spec.extras().text.string.clone();
        set |spec, string| spec.extras_mut().text.string = Some(string);
    }
    /// A TrueType or OpenType file.
    Font {
        "font": Path = "\"fonts/title.ttf\"", on Node, needs Text, export Kept;
        shown "Font" in Art as Other, starts "\"\"";
        get |spec| spec.extras().text.font.clone();
        set |spec, path| spec.extras_mut().text.font = Some(path);
    }
    /// The em, in points.
    FontSize {
        "font_size": Positive = "24", on Node, needs Text, export Kept;
        shown "Text size" in Art as Points;
        get |spec| spec.extras().text.size;
        set |spec, size| spec.extras_mut().text.size = Some(size);
    }
    /// The distance between lines, in ems.
    LineHeight {
        "line_height": Positive = "1.25", on Node, needs Text, export Kept;
        shown "Line spacing" in Art as Fraction;
        get |spec| spec.extras().text.line_height;
        set |spec, height| spec.extras_mut().text.line_height = Some(height);
    }
    /// The width at which lines wrap.
    TextWidth {
        "text_width": Positive = "300", on Node, needs Text, export Kept;
        shown "Wrap at" in Art as Points, starts "300";
        get |spec| spec.extras().text.width;
        set |spec, width| spec.extras_mut().text.width = Some(width);
    }
    /// Where shorter lines sit.
    TextAlign {
        "text_align": Word<Align> = "Center", on Node, needs Text, export Kept;
        shown "Align" in Art as Other;
        get |spec| spec.extras().text.align;
        set |spec, align| spec.extras_mut().text.align = Some(align);
    }
    /// A WGSL file that colours the node's pixels.
    Shader {
        "shader": Path = "\"water.wgsl\"", on Node, export Kept;
        shown "Shader" in More as Other, starts "\"\"";
        get |spec| spec.extras().shader.clone();
        set |spec, path| spec.extras_mut().shader = Some(path);
    }
    /// The values that the shader reads.
    Params {
        "params": ParamsRecord = "(speed: 0.5, tint: \"#88ccff\")", on Node, needs Shader, export Kept;
        shown "Shader values" in Art as Sliders;
        get |spec| spec.extras().params.clone();
        set |spec, params| spec.extras_mut().params = Some(params);
    }
    /// What the content is stretched to, in points, before it is scaled.
    Size {
        "size": Size = "(320, 180)", on Node, export Kept;
        shown "Base size" in Place as Size;
        get |spec| spec.node.own_size();
        set |spec, size| spec.node.set_size(size);
    }
    /// 0 stands still, and 1 keeps pace with the camera. The slower, the farther it looks.
    Ratio {
        "ratio": Factor = "0.5", on Layer, export Kept;
        shown "Scroll speed" in Motion as Factor;
        property Ratio;
        get |spec| Some(spec.node.layer()?.ratio);
        set |spec, ratio| spec.change_layer(|layer| layer.ratio = ratio);
    }
    /// The sideways speed of the image's top row, for a sea or a floor. The layer's own holds at the bottom.
    RatioTop {
        "ratio_top": Number = "0.1", on Layer, export LeftOut("line scroll is left out");
        shown "Speed at the top" in More as Other, starts "0.1";
        get |spec| spec.node.ratio_top();
        set |spec, ratio| spec.node.set_ratio_top(ratio);
    }
    /// Where the layer lies while the camera is at 0.
    Offset {
        "offset": Pair = "(0, 40)", on Layer, export Kept;
        shown "Position" in Place as Points;
        property Offset;
        get |spec| Some(spec.node.layer()?.offset);
        set |spec, offset| spec.change_layer(|layer| layer.offset = offset);
    }
    /// The axes on which the layer and all under it repeat.
    Repeat {
        "repeat": Word<Repeat> = "X", on Layer, export Kept;
        shown "Repeat" in Motion as Other;
        property Repeat;
        get |spec| Some(spec.node.layer()?.repeat);
        set |spec, repeat| spec.change_layer(|layer| layer.repeat = repeat);
    }
    /// Flips every other copy.
    Mirror {
        "mirror": Switch = "true", on Layer, needs Repeat, export Kept;
        shown "Mirror every other copy" in Motion as Other;
        get |spec| Some(spec.node.layer()?.mirror);
        set |spec, mirror| spec.change_layer(|layer| layer.mirror = mirror);
    }
    /// Ends the repeat after a few copies, as many engines do. They are counted to the right and downwards.
    Copies {
        "copies": CopiesRecord = "(after: 1)", on Layer, needs Repeat, export LeftOut("a repeat has no end");
        shown "Few copies" in More as Fraction, starts "(after: 1)";
        get |spec| spec.node.copies();
        set |spec, copies| spec.node.set_copies(copies);
    }
    /// The layer follows the camera only while the view is within these bounds.
    Limits {
        "limits": LimitsRecord = "(min: (0, None), max: (2000, None))", on Layer, export LeftOut("a layer's `limits` are left out");
        shown "Stops at" in More as Points, starts "()";
        get |spec| spec.node.limits();
        set |spec, limits| spec.node.set_limits(limits);
    }
    /// How much the layer's scale follows the size of the view. 1 keeps it in proportion.
    Stretch {
        "stretch": Factor = "1", on Layer, export LeftOut("`stretch` is left out");
        shown "Stretch with the screen" in More as Factor;
        get |spec| spec.is_layer().then(|| spec.node.stretch());
        set |spec, stretch| spec.node.set_stretch(stretch);
    }
    /// Whether zoom and dolly leave the layer as it is.
    IgnoreZoom {
        "ignore_zoom": Switch = "true", on Layer, export Kept;
        shown "Ignore the zoom" in More as Other;
        get |spec| spec.is_layer().then(|| spec.node.ignore_zoom());
        set |spec, ignores| spec.node.set_ignore_zoom(ignores);
    }
    /// Points a second that the layer moves by itself.
    Autoscroll {
        "autoscroll": Pair = "(-10, 0)", on Layer, export Kept;
        shown "Auto-scroll" in Motion as Points;
        property Autoscroll;
        get |spec| Some(spec.node.layer()?.autoscroll);
        set |spec, speed| spec.change_layer(|layer| layer.autoscroll = speed);
    }
    /// Where the anchor sits in the parent's space.
    Position {
        "position": Pair = "(100, 40)", on Child, export Kept;
        shown "Position" in Place as Points;
        property Position;
        get |spec| marks(spec).map(|_| spec.node.position());
        set |spec, position| spec.node.set_position(position);
    }
    /// The position as a fraction of the parent's size.
    NormalizedPosition {
        "normalized_position": Pair = "(0.5, 0.5)", on Child, export Kept;
        shown "Place by share" in More as Fraction, starts "(0.5, 0.5)";
        property NormalizedPosition;
        get |spec| when!(spec.node.placement(), &Placement::Normalized(fraction) => fraction);
        set |spec, fraction| spec.node.set_placement(Placement::Normalized(fraction));
    }
    /// The edges of the parent's frame that the node keeps to.
    Marks {
        "marks": MarkList = "[Top, Left]", on Child, export Kept;
        shown "Pin to edges" in More as Other;
        property Marks;
        get |spec| marks(spec).map(|marks| (marks.horizontal, marks.vertical));
        set |spec, (horizontal, vertical)| {
            spec.node.set_placement(Marks { horizontal, vertical, ..marks(spec).unwrap_or_default() });
        };
    }
    /// Insets the frame of the marks: top, bottom, left and right.
    Margin {
        "margin": MarginRecord = "(top: 8, left: 8)", on Node, needs Marks, export Kept;
        shown "Margins" in More as Points;
        property Margin;
        get |spec| Some(marks(spec)?.margin);
        set |spec, margin| spec.node.set_placement(Marks { margin, ..marks(spec).unwrap_or_default() });
    }
    /// Puts a point of the node on a point of a sibling, and adds an offset.
    Layout {
        "layout": LayoutRecord = "(point: (0, 0.5), target: \"title\", target_point: (1, 0.5))", on Child, export Kept;
        shown "Place beside" in Place as Fraction;
        property LayoutOffset;
        get |spec| when!(spec.node.placement(), Placement::Layout(layout) => layout.clone());
        set |spec, layout| spec.node.set_placement(layout);
    }
    /// Puts a point of the node on a point of its parent, and adds an offset.
    LayoutIn {
        "layout_in": LayoutInRecord = "(point: (0.5, 0.5), parent_point: (0.5, 0.5))", on Child, export Kept;
        shown "Place in parent" in More as Fraction, starts "()";
        property LayoutInOffset;
        get |spec| when!(spec.node.placement(), &Placement::LayoutIn(layout) => layout);
        set |spec, layout| spec.node.set_placement(layout);
    }
    /// The point of the view that the layers are measured from, as a fraction of the design size.
    Reference {
        "reference": Pair = "(0.5, 0.5)", on Node, needs Layers, export Kept;
        shown "Measured from" in More as Fraction;
        get |spec| Some(spec.node.parallax()?.reference);
        set |spec, reference| spec.node.set_parallax(Parallax { reference });
    }
    /// Mixes the layers towards a colour, and the slower ones the more, so that they look far away.
    Haze {
        "haze": HazeRecord = "(color: \"#c8d8f0\", amount: 0.6)", on Node, needs Layers, export LeftOut("haze is left out");
        shown "Haze" in Air as Sliders;
        get |spec| spec.node.parallax().map(|_| spec.node.haze());
        set |spec, haze| spec.node.set_haze(haze);
    }
    /// How far the node and all under it are mixed towards the haze's colour, whatever their speed.
    HazeAmount {
        "haze_amount": Mix = "0", on Node, export LeftOut("haze is left out");
        shown "Own haze" in Air as Share, starts "0";
        get |spec| spec.node.haze_amount();
        set |spec, amount| spec.node.set_haze_amount(amount);
    }
    /// Changes the colours of the node and all under it, down to the next grade.
    Grade {
        "grade": GradeRecord = "(saturation: 0.6, brightness: 0.8)", on Node, export LeftOut("a colour grade is left out");
        shown "Colour grade" in Air as Sliders, starts "()";
        get |spec| spec.node.grade();
        set |spec, grade| spec.node.set_grade(grade);
    }
    /// Multiplied into what the node draws.
    Color {
        "color": Hex = "\"#ffcc88\"", on Node, export Kept;
        shown "Tint" in Look as Other;
        property Color;
        get |spec| Some(spec.node.color());
        set |spec, color| spec.node.set_color(color);
    }
    /// 0 is invisible, and 1 is solid.
    Opacity {
        "opacity": Opacity = "0.5", on Node, export Kept;
        shown "Opacity" in Look as Share;
        property Opacity;
        get |spec| Some(spec.node.opacity());
        set |spec, opacity| spec.node.set_opacity(opacity);
    }
    /// Whether the children are multiplied by this node's colour.
    CascadeColor {
        "cascade_color": Switch = "false", on Node, export Kept;
        shown "Tint what is inside" in More as Other;
        get |spec| Some(spec.node.cascade_color());
        set |spec, cascades| spec.node.set_cascade_color(cascades);
    }
    /// Whether the children are multiplied by this node's opacity.
    CascadeOpacity {
        "cascade_opacity": Switch = "false", on Node, export Kept;
        shown "Fade what is inside" in More as Other;
        get |spec| Some(spec.node.cascade_opacity());
        set |spec, cascades| spec.node.set_cascade_opacity(cascades);
    }
    /// How this node alone combines with what lies behind it.
    Blend {
        "blend": Word<Blend> = "Add", on Node, export Kept;
        shown "Blend" in Look as Other;
        property Blend;
        get |spec| Some(spec.node.blend());
        set |spec, blend| spec.node.set_blend(blend);
    }
    /// How images are read: smoothly, or as hard squares for pixel art.
    Filter {
        "filter": Word<Filter> = "Nearest", on SceneOrNode, export Kept;
        shown "Pixels" in Look as Other;
        get |spec| spec.scene().map_or(spec.node.filter(), |scene| scene.settings.filter);
        set |spec, filter| match spec.scene() {
            Some(_) => spec.scene_mut().settings.filter = Some(filter),
            None => spec.node.set_filter(filter),
        };
    }
    /// Whether the node and all under it are drawn.
    Visible {
        "visible": Switch = "false", on Node, export Kept;
        shown "Visible" in More as Other;
        property Visible;
        get |spec| Some(spec.node.visible());
        set |spec, visible| spec.node.set_visible(visible);
    }
    /// The order among siblings. Below 0, the node is drawn before its parent.
    Z {
        "z": Whole<i32> = "1", on Node, export Kept;
        shown "Order" in More as Whole;
        property Z;
        get |spec| Some(spec.node.z());
        set |spec, z| spec.node.set_z(z);
    }
    /// The order across the whole scene. Children do not inherit it.
    GlobalZ {
        "global_z": Single = "1", on Node, export Kept;
        shown "Scene order" in More as Tenths;
        property GlobalZ;
        get |spec| Some(spec.node.global_z());
        set |spec, z| spec.node.set_global_z(z);
    }
    /// The scale on X and Y.
    Scale {
        "scale": Factor = "2", on Node, export Kept;
        shown "Scale" in Place as Factor;
        property Scale;
        get |spec| Some(spec.node.scale());
        set |spec, scale| spec.node.set_scale(scale);
    }
    /// The scale on Z.
    ScaleZ {
        "scale_z": Number = "2", on Node, export Kept;
        shown "Depth scale" in More as Fraction;
        get |spec| Some(spec.node.scale_z());
        set |spec, scale| spec.node.set_scale_z(scale);
    }
    /// Degrees, clockwise about the anchor.
    Rotation {
        "rotation": Number = "45", on Node, export Kept;
        shown "Rotation" in Place as Points;
        property Rotation;
        get |spec| when!(spec.node.rotation(), Rotation::Angle(angle) => angle);
        set |spec, angle| spec.node.set_rotation(angle);
    }
    /// Turns the Y axis by the first angle, and the X axis by the second.
    RotationSkew {
        "rotation_skew": Pair = "(20, 0)", on Node, export Kept;
        shown "Turn each axis" in More as Points, starts "(0, 0)";
        property RotationSkew;
        get |spec| when!(spec.node.rotation(), Rotation::Skew(angles) => angles);
        set |spec, angles| spec.node.set_rotation(Rotation::Skew(angles));
    }
    /// Degrees about X, then Y, then Z.
    Rotation3d {
        "rotation_3d": Triple = "(0, 30, 0)", on Node, export Kept;
        shown "Tilt in 3D" in More as Points, starts "(0, 0, 0)";
        property Rotation3d;
        get |spec| when!(spec.node.rotation(), Rotation::Euler(angles) => angles);
        set |spec, angles| spec.node.set_rotation(Rotation::Euler(angles));
    }
    /// A rotation as a quaternion.
    RotationQuat {
        "rotation_quat": Quaternion = "(0, 0, 0, 1)", on Node, export Kept;
        shown "Quaternion" in More as Fraction, starts "(0, 0, 0, 1)";
        get |spec| when!(spec.node.rotation(), Rotation::Quaternion(quaternion) => quaternion);
        set |spec, quaternion| spec.node.set_rotation(Rotation::Quaternion(quaternion));
    }
    /// The point that is positioned, scaled and turned about, as a fraction of the size.
    Anchor {
        "anchor": Pair = "(0.5, 0.5)", on Node, export Kept;
        shown "Pivot" in More as Fraction;
        property Anchor;
        get |spec| Some(spec.node.anchor());
        set |spec, anchor| spec.node.set_anchor(anchor);
    }
    /// Whether the position places the lower left corner rather than the anchor.
    IgnoreAnchor {
        "ignore_anchor": Switch = "true", on Node, export Kept;
        shown "Place by the corner" in More as Other;
        get |spec| Some(spec.node.ignore_anchor());
        set |spec, ignores| spec.node.set_ignore_anchor(ignores);
    }
    /// The shear, in degrees.
    Skew {
        "skew": Pair = "(15, 0)", on Node, export Kept;
        shown "Slant" in More as Points;
        property Skew;
        get |spec| Some(spec.node.skew());
        set |spec, skew| spec.node.set_skew(skew);
    }
    /// Towards the eye. It never changes the draw order.
    PositionZ {
        "position_z": Number = "-50", on Node, export Kept;
        shown "Towards the eye" in More as Points;
        property PositionZ;
        get |spec| Some(spec.node.position_z());
        set |spec, z| spec.node.set_position_z(z);
    }
    /// Changes that play side by side on the scene's clock.
    Actions {
        "actions": ActionList = "[Forever(PingPong(MoveBy(2, (0, 10))))]", on Node, export LeftOut("actions are left out");
        get |spec| Some(spec.node.actions().to_vec());
        set |spec, actions| spec.node.set_actions(actions);
    }
    /// Actions whose clock is the camera's place on its main axis, in points.
    Along {
        "along": ActionList = "[Sequence([Delay(3000), FadeTo(800, 0)])]", on Node, export LeftOut("actions along the level are left out");
        get |spec| Some(spec.node.along().to_vec());
        set |spec, actions| spec.node.set_along(actions);
    }
    /// The kinds of finding that are meant, and so not told, for this node and all under it.
    Allow {
        "allow": KindList = "[Gap, Seam]", on Node, export Kept;
        shown "Findings" in More as Other;
        get |spec| Some(spec.node.allow().to_vec());
        set |spec, kinds| spec.node.set_allow(kinds);
    }
    /// Any value, for the game's own use.
    Data {
        "data": Raw = "(speed: 3)", on Node, export LeftOut("`data` is left out");
        get |spec| spec.node.data().map(str::to_owned);
        set |spec, data| spec.node.set_data(Some(&data));
    }
    /// A grid of tiles.
    Tiles {
        "tiles": TilesRecord =
            "(cell: (16, 16), sets: [(first: 1, image: \"tiles.png\", tile: (16, 16))], chunks: [(rows: [\"1 2 . 2\"])])",
            on Node, export Kept;
        get |spec| spec.extras().tiles.clone();
        set |spec, tiles| spec.extras_mut().tiles = Some(tiles);
    }
    /// What shows where no node does.
    Background {
        "background": Hex = "\"#203040\"", on Scene, export Kept;
        shown "Background" in Screen as Other;
        get |spec| Some(spec.scene()?.settings.background);
        set |spec, color| spec.scene_mut().settings.background = color;
    }
    /// Where the camera starts, and where it may go.
    Camera {
        "camera": CameraRecord = "(start: (0, 0), min: (0, 0), max: (2000, 0))", on Scene, export Kept;
        shown "Camera" in Camera as Points;
        get |spec| Some(Camera::of(&spec.scene()?.settings));
        set |spec, camera| camera.put(&mut spec.scene_mut().settings);
    }
    /// What is made of the colour profile or gamma that an image states.
    ColorProfiles {
        "color_profiles": Word<ColorProfiles> = "Ignore", on Scene, export Kept;
        shown "Colour profiles" in More as Other;
        get |spec| Some(spec.scene()?.color_profiles);
        set |spec, profiles| spec.scene_mut().color_profiles = profiles;
    }
    /// The nodes under it. They are no value: the edits that insert, remove and move nodes change them.
    Children {
        "children": NodeList = "[(image: \"tree.png\")]", on SceneOrNode, export Kept;
        get |_| None;
        set |_, ()| {};
    }
    /// The nodes under it, as layers that follow the camera.
    Layers {
        "layers": NodeList = "[(image: \"sky.png\", ratio: 0.5)]", on Node, export Kept;
        get |_| None;
        set |_, ()| {};
    }
}

/// `None` for a node that something other than its position and marks places.
fn marks(spec: &NodeSpec) -> Option<Marks> {
    match spec.node.placement() {
        _ if spec.is_layer() => None,
        Placement::Position => Some(Marks::default()),
        Placement::Marks(marks) => Some(*marks),
        Placement::Normalized(_) | Placement::Layout(_) | Placement::LayoutIn(_) => None,
    }
}
