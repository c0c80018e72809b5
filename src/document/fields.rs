//! The fields of a scene and of a node, with what each takes.

macro_rules! fields {
    (scene { $($scene:tt)* } node { $($node:tt)* }) => {
        fields!(@all $($scene)* $($node)*);
        impl Field {
            pub(super) const OF_SCENE: &[Self] = fields!(@list $($scene)*);
            pub(super) const OF_NODE: &[Self] = fields!(@list $($node)*);
        }
    };
    (@list $($field:ident $name:literal $takes:expr, $example:literal;)*) => { &[$(Self::$field),*] };
    (@all $($field:ident $name:literal $takes:expr, $example:literal;)*) => {
        /// A field of a scene or a node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Field { $($field),* }

        impl Field {
            pub(super) fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$field),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$field => $name),* }
            }

            /// What its value is, in words.
            pub(super) fn takes(self) -> &'static str {
                match self { $(Self::$field => $takes),* }
            }

            /// The field as someone might type it.
            pub(super) fn example(self) -> &'static str {
                match self { $(Self::$field => concat!($name, ": ", $example)),* }
            }
        }
    };
}

const NUMBER: &str = "a number";
const WHOLE: &str = "a whole number";
const PAIR: &str = "two numbers in parentheses";
const NUMBER_OR_PAIR: &str = "a number, or two in parentheses";
const SWITCH: &str = "`true` or `false`";
const COLOR: &str = "a colour in double quotes";
const STRING: &str = "text in double quotes";
const PATH: &str = "a path in double quotes";
const WORD: &str = "a word without quotes";
const RECORD: &str = "named values in parentheses";
const NODES: &str = "a list of nodes in square brackets";

fields! {
    scene {
        Version "version" WHOLE, "1";
        DesignSize "design_size" PAIR, "(1280, 720)";
        Policy "policy" WORD, "FixedHeight";
        Projection "projection" WORD, "Orthographic";
        Background "background" COLOR, "\"#203040\"";
        ColorProfiles "color_profiles" WORD, "Ignore";
        Camera "camera" RECORD, "(start: (0, 0), min: (0, 0), max: (2000, 0))";
    }
    node {
        Filter "filter" WORD, "Nearest";
        Children "children" NODES, "[(image: \"tree.png\")]";
        Layers "layers" NODES, "[(image: \"sky.png\", ratio: 0.5)]";
        Include "include" PATH, "\"forest.ron\"";
        Name "name" STRING, "\"hills\"";
        Tag "tag" WHOLE, "7";
        Data "data" "any RON value", "(speed: 3)";
        Allow "allow" "a list of kinds in square brackets", "[Gap, Seam]";
        Position "position" PAIR, "(100, 40)";
        PositionZ "position_z" NUMBER, "-50";
        NormalizedPosition "normalized_position" PAIR, "(0.5, 0.5)";
        Marks "marks" "a list of marks in square brackets", "[Top, Left]";
        Margin "margin" RECORD, "(top: 8, left: 8)";
        Layout "layout" RECORD, "(point: (0, 0.5), target: \"title\", target_point: (1, 0.5))";
        LayoutIn "layout_in" RECORD, "(point: (0.5, 0.5), parent_point: (0.5, 0.5))";
        Size "size" PAIR, "(320, 180)";
        Anchor "anchor" PAIR, "(0.5, 0.5)";
        IgnoreAnchor "ignore_anchor" SWITCH, "true";
        Scale "scale" NUMBER_OR_PAIR, "2";
        ScaleZ "scale_z" NUMBER, "2";
        Rotation "rotation" NUMBER, "45";
        RotationSkew "rotation_skew" PAIR, "(20, 0)";
        Rotation3d "rotation_3d" "three numbers in parentheses", "(0, 30, 0)";
        RotationQuat "rotation_quat" "four numbers in parentheses", "(0, 0, 0, 1)";
        Skew "skew" PAIR, "(15, 0)";
        Z "z" WHOLE, "1";
        GlobalZ "global_z" NUMBER, "1";
        Visible "visible" SWITCH, "false";
        Color "color" COLOR, "\"#ffcc88\"";
        Opacity "opacity" NUMBER, "0.5";
        CascadeColor "cascade_color" SWITCH, "false";
        CascadeOpacity "cascade_opacity" SWITCH, "false";
        Blend "blend" WORD, "Add";
        Image "image" PATH, "\"art/sky.png\"";
        Region "region" "four whole numbers in parentheses", "(0, 0, 16, 16)";
        ColorKey "color_key" COLOR, "\"#ff00ff\"";
        Tiles "tiles" RECORD, "(cell: (16, 16), sets: [(first: 1, image: \"tiles.png\", tile: (16, 16))], chunks: [(rows: [\"1 2 . 2\"])])";
        Fill "fill" COLOR, "\"#3060c0\"";
        Gradient "gradient" RECORD, "(top: \"#3060c0\", bottom: \"#ffd9a8\")";
        Text "text" STRING, "\"Level 1\"";
        Font "font" PATH, "\"fonts/title.ttf\"";
        FontSize "font_size" NUMBER, "24";
        LineHeight "line_height" NUMBER, "1.25";
        TextWidth "text_width" NUMBER, "300";
        TextAlign "text_align" WORD, "Center";
        Shader "shader" PATH, "\"water.wgsl\"";
        Params "params" RECORD, "(speed: 0.5, tint: \"#88ccff\")";
        Actions "actions" "a list of actions in square brackets", "[Forever(PingPong(MoveBy(2, (0, 10))))]";
        Reference "reference" PAIR, "(0.5, 0.5)";
        Ratio "ratio" NUMBER_OR_PAIR, "0.5";
        Offset "offset" PAIR, "(0, 40)";
        Repeat "repeat" WORD, "X";
        Mirror "mirror" SWITCH, "true";
        Autoscroll "autoscroll" PAIR, "(-10, 0)";
    }
}

impl Field {
    /// The fields that a scene shares with a node.
    pub(super) const SHARED: [Self; 2] = [Self::Filter, Self::Children];
}

/// The fields that one scene or node has.
#[derive(Clone, Copy, Default)]
pub(super) struct FieldSet(u64);

impl FieldSet {
    pub const fn of(fields: &[Field]) -> Self {
        match fields {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub fn contains(self, field: Field) -> bool {
        self.0 >> field as u32 & 1 == 1
    }

    /// Tells whether it was new.
    pub fn insert(&mut self, field: Field) -> bool {
        let is_new = !self.contains(field);
        self.0 |= 1 << field as u32;
        is_new
    }

    pub fn remove(&mut self, field: Field) {
        self.0 &= !(1 << field as u32);
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Those of `fields` that are present.
    pub fn among(self, fields: &[Field]) -> impl Iterator<Item = Field> {
        fields.iter().copied().filter(move |&field| self.contains(field))
    }
}
