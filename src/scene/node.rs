//! A node's properties, as a plain value that belongs to no tree.

use std::sync::{Arc, LazyLock};

use glam::DVec2;

use super::{Action, Content, Copies, Filter, Layer, Parallax, Placement, Rotation};
use crate::{
    art::{Image, Region, Shader},
    base::{Blend, Color, Grade, Haze, Rect},
    scene::FindingKind,
};

/// The properties of one node. Each has a getter, a `set_` method and a `with_` method.
///
/// ```
/// use multiplane::{Color, Node};
/// let node = Node::new().with_name("sun").with_content(Color::rgb(255, 200, 0)).with_size((40.0, 40.0));
/// assert_eq!(node.with_anchor((0.5, 0.5)).anchor_in_points(), (20.0, 20.0).into());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    position: DVec2,
    anchor: DVec2,
    scale: DVec2,
    /// The rotation, unless `Rare::turn` has one.
    angle: f64,
    content: Content,
    /// Out of line, so that a million plain sprites stay small. Clones share it until one changes.
    extra: Option<Arc<Extra>>,
    color: Color,
    opacity: f32,
    z: i32,
    global_z: f32,
    visible: bool,
    ignore_anchor: bool,
    cascade_color: bool,
    cascade_opacity: bool,
}

/// The properties that plain sprites do without.
#[derive(Clone, Debug, Default, PartialEq)]
struct Extra {
    name: Box<str>,
    tag: Option<i64>,
    size: Option<DVec2>,
    region: Option<Region>,
    filter: Option<Filter>,
    blend: Blend,
    actions: Box<[Action]>,
    rare: Option<Box<Rare>>,
}

/// The properties that even most named nodes do without. A new one goes here, unless thousands of nodes would set it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Rare {
    position_z: f64,
    scale_z: Option<f64>,
    turn: Option<Rotation>,
    skew: DVec2,
    placement: Placement,
    parallax: Option<Parallax>,
    layer: Option<Layer>,
    ratio_top: Option<f64>,
    copies: Option<Copies>,
    limits: Option<Rect>,
    stretch: DVec2,
    ignore_zoom: bool,
    haze: Option<Haze>,
    haze_amount: Option<f32>,
    grade: Option<Grade>,
    along: Vec<Action>,
    shader: Option<Shader>,
    data: Option<Box<str>>,
    allow: Vec<FindingKind>,
}

/// Writes the three accessors of each property: `name, set_name, with_name: Type;`. For one that is no field of
/// `Node` itself, `, in extra extra_mut` or `, in rare rare_mut` follows the type.
macro_rules! properties {
    ($($(#[$doc:meta])* $name:ident, $set:ident, $with:ident: $type:ty $(, in $read:ident $write:ident)?;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> $type {
            self$(.$read())?.$name
        }

        #[doc = concat!("Sets [`Self::", stringify!($name), "`].")]
        pub fn $set(&mut self, value: impl Into<$type>) {
            self$(.$write())?.$name = value.into();
        }

        builders!($name, $set, $with: impl Into<$type>;);
    )*};
}

macro_rules! builders {
    ($($name:ident, $set:ident, $with:ident: $type:ty;)*) => {$(
        #[doc = concat!("This node with another [`Self::", stringify!($name), "`].")]
        #[must_use]
        pub fn $with(mut self, value: $type) -> Self {
            self.$set(value);
            self
        }
    )*};
}

impl Node {
    /// A node that draws nothing, at the origin.
    pub const fn new() -> Self {
        Self {
            position: DVec2::ZERO,
            anchor: DVec2::ZERO,
            scale: DVec2::ONE,
            angle: 0.0,
            content: Content::None,
            extra: None,
            color: Color::WHITE,
            opacity: 1.0,
            z: 0,
            global_z: 0.0,
            visible: true,
            ignore_anchor: false,
            cascade_color: true,
            cascade_opacity: true,
        }
    }

    /// A parallax node, ready for [`Scene::add_layer`](super::Scene::add_layer).
    pub fn new_parallax() -> Self {
        Self::new().with_parallax(Parallax::default())
    }

    properties! {
        /// Where the anchor sits in the parent's space, unless a placement or a layer decides that.
        position, set_position, with_position: DVec2;
        /// Towards the eye. It never changes the draw order.
        position_z, set_position_z, with_position_z: f64, in rare rare_mut;
        /// The point that is positioned, scaled and turned about, as a fraction of the size.
        anchor, set_anchor, with_anchor: DVec2;
        /// Whether the position places the lower left corner rather than the anchor.
        ignore_anchor, set_ignore_anchor, with_ignore_anchor: bool;
        /// The scale on X and Y.
        scale, set_scale, with_scale: DVec2;
        /// The shear, in degrees.
        skew, set_skew, with_skew: DVec2, in rare rare_mut;
        /// The order among siblings. Below 0, the node is drawn before its parent.
        z, set_z, with_z: i32;
        /// The order across the whole scene. Children do not inherit it.
        global_z, set_global_z, with_global_z: f32;
        /// `false` hides the whole subtree.
        visible, set_visible, with_visible: bool;
        /// Multiplied into what the node draws. Its alpha multiplies the opacity.
        color, set_color, with_color: Color;
        /// From 0 to 1.
        opacity, set_opacity, with_opacity: f32;
        /// Whether the children are multiplied by this node's displayed colour.
        cascade_color, set_cascade_color, with_cascade_color: bool;
        /// Whether the children are multiplied by this node's displayed opacity.
        cascade_opacity, set_cascade_opacity, with_cascade_opacity: bool;
        /// A number to find the node by.
        tag, set_tag, with_tag: Option<i64>, in extra extra_mut;
        /// The part of the image that is drawn. One that does not fit the image draws nothing.
        region, set_region, with_region: Option<Region>, in extra extra_mut;
        /// Overrides the scene's filter for this node alone.
        filter, set_filter, with_filter: Option<Filter>, in extra extra_mut;
        /// How this node alone combines with what lies behind it.
        blend, set_blend, with_blend: Blend, in extra extra_mut;
        /// Present on a parallax node.
        parallax, set_parallax, with_parallax: Option<Parallax>, in rare rare_mut;
        /// Present on a child of a parallax node.
        layer, set_layer, with_layer: Option<Layer>, in rare rare_mut;
        /// Of a layer with an image: the X ratio at the image's top. Each row below slides by its own, down to the layer's.
        ratio_top, set_ratio_top, with_ratio_top: Option<f64>, in rare rare_mut;
        /// Of a repeating layer: how many copies are drawn. `None` for no end.
        copies, set_copies, with_copies: Option<Copies>, in rare rare_mut;
        /// Of a layer: it follows the camera only while the view is within these bounds. An open side is infinite.
        limits, set_limits, with_limits: Option<Rect>, in rare rare_mut;
        /// Of a layer: how much its scale follows the view's size, on each axis. 1 keeps it in proportion.
        stretch, set_stretch, with_stretch: DVec2, in rare rare_mut;
        /// Of a layer: whether zoom and dolly leave it as it is.
        ignore_zoom, set_ignore_zoom, with_ignore_zoom: bool, in rare rare_mut;
        /// How far the node and all under it are mixed towards the haze's colour, whatever their depth.
        haze_amount, set_haze_amount, with_haze_amount: Option<f32>, in rare rare_mut;
        /// For the node and all under it, down to the next one that has a grade.
        grade, set_grade, with_grade: Option<Grade>, in rare rare_mut;
    }

    builders! {
        name, set_name, with_name: &str;
        size, set_size, with_size: impl Into<DVec2>;
        scale_z, set_scale_z, with_scale_z: f64;
        rotation, set_rotation, with_rotation: impl Into<Rotation>;
        content, set_content, with_content: impl Into<Content>;
        placement, set_placement, with_placement: impl Into<Placement>;
        actions, set_actions, with_actions: impl IntoIterator<Item = Action>;
        along, set_along, with_along: impl IntoIterator<Item = Action>;
        haze, set_haze, with_haze: Haze;
        shader, set_shader, with_shader: impl Into<Option<Shader>>;
        data, set_data, with_data: Option<&str>;
        allow, set_allow, with_allow: impl IntoIterator<Item = FindingKind>;
    }

    /// A name to find the node by. It need not be unique.
    pub fn name(&self) -> &str {
        &self.extra().name
    }

    /// Sets [`Self::name`].
    pub fn set_name(&mut self, name: &str) {
        self.extra_mut().name = name.into();
    }

    /// The content size: the one that was set, or else that of the region, the image or the text.
    pub fn size(&self) -> DVec2 {
        let extra = self.extra();
        extra.size.unwrap_or_else(|| match &self.content {
            Content::Image(image) => extra.region.map_or(image.size(), |region| region.size).as_dvec2(),
            Content::Text(text) => text.size(),
            Content::Tiles(tiles) => tiles.size(),
            _ => DVec2::ZERO,
        })
    }

    /// The size that was set, if one was.
    pub(crate) fn own_size(&self) -> Option<DVec2> {
        self.extra().size
    }

    /// Sets [`Self::size`].
    pub fn set_size(&mut self, size: impl Into<DVec2>) {
        self.extra_mut().size = Some(size.into());
    }

    /// Lets the size follow the content again.
    pub fn reset_size(&mut self) {
        self.extra_mut().size = None;
    }

    /// The anchor in the node's own space.
    pub fn anchor_in_points(&self) -> DVec2 {
        self.anchor * self.size()
    }

    /// The scale on Z.
    pub fn scale_z(&self) -> f64 {
        self.rare().scale_z.unwrap_or(1.0)
    }

    /// Sets [`Self::scale_z`].
    pub fn set_scale_z(&mut self, scale: f64) {
        self.rare_mut().scale_z = Some(scale);
    }

    /// The rotation about the anchor.
    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.rare().turn.unwrap_or(Rotation::Angle(self.angle))
    }

    /// Sets [`Self::rotation`]. A number is an angle in the plane.
    pub fn set_rotation(&mut self, rotation: impl Into<Rotation>) {
        let turn = match rotation.into() {
            Rotation::Angle(angle) => {
                self.angle = angle;
                None
            }
            turn => {
                self.angle = 0.0;
                Some(turn)
            }
        };
        // Compared first, so that a plain angle allocates nothing.
        if self.rare().turn != turn {
            self.rare_mut().turn = turn;
        }
    }

    /// What the node draws.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Sets [`Self::content`], from an [`Image`], a [`Color`], a [`Gradient`](super::Gradient) or a [`Text`](crate::Text).
    pub fn set_content(&mut self, content: impl Into<Content>) {
        self.content = content.into();
    }

    /// The rule that places the node.
    pub fn placement(&self) -> &Placement {
        &self.rare().placement
    }

    /// Sets [`Self::placement`], from a [`Placement`], [`Marks`](super::Marks), [`Layout`](super::Layout) or
    /// [`LayoutIn`](super::LayoutIn).
    pub fn set_placement(&mut self, placement: impl Into<Placement>) {
        self.rare_mut().placement = placement.into();
    }

    /// Actions that play side by side on the scene's clock, from time 0. They change what is
    /// displayed, and leave the properties here as they were set.
    pub fn actions(&self) -> &[Action] {
        &self.extra().actions
    }

    /// Sets [`Self::actions`].
    pub fn set_actions(&mut self, actions: impl IntoIterator<Item = Action>) {
        self.extra_mut().actions = actions.into_iter().collect();
    }

    /// Actions whose clock is the camera's place on its main axis, in points. They apply after [`Self::actions`].
    pub fn along(&self) -> &[Action] {
        &self.rare().along
    }

    /// Sets [`Self::along`].
    pub fn set_along(&mut self, actions: impl IntoIterator<Item = Action>) {
        self.rare_mut().along = actions.into_iter().collect();
    }

    /// Of a parallax node: the haze between its layers.
    pub fn haze(&self) -> Haze {
        self.rare().haze.unwrap_or_default()
    }

    /// Sets [`Self::haze`].
    pub fn set_haze(&mut self, haze: Haze) {
        self.rare_mut().haze = Some(haze).filter(|haze| *haze != Haze::default());
    }

    /// The node's own fragment shader. Text ignores it.
    pub fn shader(&self) -> Option<&Shader> {
        self.rare().shader.as_ref()
    }

    /// Sets [`Self::shader`].
    pub fn set_shader(&mut self, shader: impl Into<Option<Shader>>) {
        self.rare_mut().shader = shader.into();
    }

    /// The `data` field of a scene file, as RON text.
    pub fn data(&self) -> Option<&str> {
        self.rare().data.as_deref()
    }

    /// Sets [`Self::data`].
    pub fn set_data(&mut self, data: Option<&str>) {
        self.rare_mut().data = data.map(Box::from);
    }

    /// Whether the node has anything to draw.
    pub fn draws(&self) -> bool {
        !matches!(self.content, Content::None) || self.shader().is_some()
    }

    /// The kinds of finding that `check` keeps quiet about, for this node and all under it.
    pub fn allow(&self) -> &[FindingKind] {
        &self.rare().allow
    }

    /// Sets [`Self::allow`].
    pub fn set_allow(&mut self, kinds: impl IntoIterator<Item = FindingKind>) {
        self.rare_mut().allow = kinds.into_iter().collect();
    }

    /// The part of its `image` that the node draws while its actions show cell `frame`.
    #[inline]
    pub(crate) fn shown_region(&self, image: &Image, frame: u16) -> Region {
        self.region().map_or(image.whole(), |first| first.cell(frame, image))
    }

    #[inline]
    pub(crate) fn has_animated_tiles(&self) -> bool {
        matches!(&self.content, Content::Tiles(tiles) if tiles.is_animated())
    }

    /// An axis on which the node is to repeat, and cannot.
    pub(crate) fn axis_without_period(&self) -> Option<usize> {
        let axes = self.layer()?.repeat.axes();
        let period = self.size() * self.scale;
        (0..2).find(|&axis| axes[axis] && period[axis] == 0.0)
    }

    /// The position, or the offset that stands in for it on a layer.
    pub(super) fn position_or_offset(&self) -> DVec2 {
        self.layer().map_or(self.position, |layer| layer.offset)
    }

    fn extra(&self) -> &Extra {
        static NONE: LazyLock<Extra> = LazyLock::new(Extra::default);
        self.extra.as_deref().unwrap_or_else(|| &NONE)
    }

    fn extra_mut(&mut self) -> &mut Extra {
        Arc::make_mut(self.extra.get_or_insert_default())
    }

    fn rare(&self) -> &Rare {
        static NONE: Rare = Rare {
            position_z: 0.0,
            scale_z: None,
            turn: None,
            skew: DVec2::ZERO,
            placement: Placement::Position,
            parallax: None,
            layer: None,
            ratio_top: None,
            copies: None,
            limits: None,
            stretch: DVec2::ZERO,
            ignore_zoom: false,
            haze: None,
            haze_amount: None,
            grade: None,
            along: Vec::new(),
            shader: None,
            data: None,
            allow: Vec::new(),
        };
        self.extra.as_ref().and_then(|extra| extra.rare.as_deref()).unwrap_or(&NONE)
    }

    fn rare_mut(&mut self) -> &mut Rare {
        self.extra_mut().rare.get_or_insert_default()
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::new()
    }
}
