//! A field's value as rows of plain values, which the window gives one control each.

use glam::{DQuat, DVec2};

use super::{
    Field, NodeSpec, field_types::*, fields::Owner, layer_records::*, parse, polygon::PolygonRecord,
    print::literals::widen, records::*, rules, tone::*,
};
use crate::{
    art::{Align, ColorProfiles, Param, Region},
    base::{Blend, Color, Rect},
    scene::{Filter, FindingKind, HorizontalMark, Policy, Projection, Repeat, VerticalMark},
};

/// The heading that a field is shown under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    Art,
    Motion,
    Place,
    Look,
    /// Haze and colour grades.
    Air,
    Screen,
    Camera,
    /// What few people need. It starts folded.
    More,
}

/// How a field's numbers are changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    /// Points or degrees.
    Points,
    /// A width and a height.
    Size,
    /// Numbers near 1.
    Fraction,
    /// The same, where one number may stand for both axes.
    Factor,
    Tenths,
    Whole,
    /// From 0 to 1.
    Share,
    /// Sliders, over a range that suits the present value.
    Sliders,
    /// It has no numbers.
    Other,
}

/// How the window shows a field.
#[derive(Clone, Copy)]
pub(crate) struct Presentation {
    pub label: &'static str,
    pub group: Group,
    pub control: Control,
    /// For a field without a default: the RON that it starts with when it is added.
    pub start: Option<&'static str>,
}

/// What one control holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Plain {
    Numbers(Vec<f64>),
    /// A number with the range that its slider has.
    Ranged(f64, [f64; 2]),
    /// `None` is no limit.
    Limit(Option<f64>),
    Switch(bool),
    Color(Color),
    Text(String),
    /// A path, as written.
    File(String),
    Choice {
        chosen: usize,
        names: Vec<&'static str>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    /// Tells the rows of one field apart. If it is empty, the field's label serves.
    pub part: String,
    /// If the field's own would not do.
    pub help: Option<&'static str>,
    pub value: Plain,
}

/// Goes through a value, notes its rows, and puts a new value into one of them.
#[derive(Default)]
pub(super) struct Form {
    rows: Vec<Row>,
    change: Option<(usize, Plain)>,
}

impl Plain {
    /// After the change from `old` to `new` in another node. The numbers that were not changed there stay.
    pub fn following(&self, old: &Self, new: &Self) -> Self {
        let (Self::Numbers(own), Self::Numbers(old), Self::Numbers(new)) = (self, old, new) else { return new.clone() };
        let follow = |((own, old), new): ((&f64, &f64), &f64)| if old == new { *own } else { *new };
        Self::Numbers(own.iter().zip(old).zip(new).map(follow).collect())
    }
}

impl Field {
    /// Empty if `spec` has no value for it, or it has no control.
    pub(crate) fn rows(self, spec: &NodeSpec) -> Vec<Row> {
        let mut form = Form::default();
        self.go_through(spec, &mut form);
        form.rows
    }

    /// Its RON, with `value` in one of its [rows](Self::rows).
    pub(crate) fn with_row(self, spec: &NodeSpec, row: usize, value: Plain) -> Option<String> {
        self.go_through(spec, &mut Form { rows: Vec::new(), change: Some((row, value)) })
    }

    /// Whether it would mean anything in `spec`, beside the fields that this has.
    pub(crate) fn fits(self, spec: &NodeSpec, has_children: bool) -> bool {
        let mut fields = spec.fields(has_children);
        let lacks_needed = self.needs().is_some_and(|needed| !fields.contains(needed));
        fields.insert(self);
        let is_misplaced =
            !self.may_stand_in(spec.scene().is_some()) || self.owner() == Owner::Layer && !spec.is_layer();
        !is_misplaced && !lacks_needed && rules::require(fields, spec.is_layer()).is_ok()
    }

    /// `spec`, with the field at the value that it starts with. `None` if it has no such value.
    pub(crate) fn started(self, spec: &NodeSpec) -> Option<NodeSpec> {
        let mut started = spec.clone();
        parse::read_value(self, self.presentation()?.start?, &mut started).ok()?;
        Some(started)
    }
}

impl Form {
    /// Returns the row's new value, if it is the one that changes.
    fn row(&mut self, part: &str, value: Plain) -> Option<Plain> {
        let number = self.rows.len();
        self.rows.push(Row { part: part.to_owned(), help: None, value });
        Some(self.change.take_if(|(row, _)| *row == number)?.1)
    }

    /// For the row that was added last.
    pub fn explain(&mut self, help: &'static str) {
        if let Some(row) = self.rows.last_mut() {
            row.help = Some(help);
        }
    }

    pub fn numbers(&mut self, part: &str, numbers: &mut [f64]) {
        if let Some(Plain::Numbers(new)) = self.row(part, Plain::Numbers(numbers.to_vec()))
            && new.len() == numbers.len()
        {
            numbers.copy_from_slice(&new);
        }
    }

    fn singles(&mut self, part: &str, singles: &mut [f32]) {
        let mut numbers: Vec<_> = singles.iter().copied().map(widen).collect();
        self.numbers(part, &mut numbers);
        for (single, number) in singles.iter_mut().zip(numbers) {
            *single = number as f32;
        }
    }

    fn number(&mut self, part: &str, number: &mut f64) {
        self.numbers(part, std::slice::from_mut(number));
    }

    fn whole(&mut self, whole: f64) -> Option<f64> {
        let Plain::Numbers(new) = self.row("", Plain::Numbers(vec![whole]))? else { return None };
        Some(new.first()?.round())
    }

    fn ranged(&mut self, part: &str, single: &mut f32, range: [f64; 2]) {
        if let Some(Plain::Ranged(new, _)) = self.row(part, Plain::Ranged(widen(*single), range)) {
            *single = new as f32;
        }
    }

    fn count(&mut self, part: &str, count: &mut u32) {
        let mut number = f64::from(*count);
        self.number(part, &mut number);
        *count = number.round() as u32;
    }

    /// Four limits. One that passes the opposite one takes it along.
    pub fn bounds(&mut self, Rect { min, max }: &mut Rect) {
        for (axis, [low, high]) in [["Left limit", "Right limit"], ["Lowest", "Highest"]].into_iter().enumerate() {
            if self.limit(low, &mut min[axis], f64::NEG_INFINITY) {
                max[axis] = max[axis].max(min[axis]);
            }
            if self.limit(high, &mut max[axis], f64::INFINITY) {
                min[axis] = min[axis].min(max[axis]);
            }
        }
    }

    /// `open` stands for no limit. Tells whether it has changed.
    fn limit(&mut self, part: &str, limit: &mut f64, open: f64) -> bool {
        let Some(Plain::Limit(new)) = self.row(part, Plain::Limit(Some(*limit).filter(|limit| limit.is_finite())))
        else {
            return false;
        };
        *limit = new.unwrap_or(open);
        true
    }

    pub fn switch(&mut self, part: &str, is_on: &mut bool) {
        if let Some(Plain::Switch(new)) = self.row(part, Plain::Switch(*is_on)) {
            *is_on = new;
        }
    }

    fn color(&mut self, part: &str, color: &mut Color) {
        if let Some(Plain::Color(new)) = self.row(part, Plain::Color(*color)) {
            *color = new;
        }
    }

    fn text(&mut self, part: &str, text: &mut String) {
        if let Some(Plain::Text(new)) = self.row(part, Plain::Text(text.clone())) {
            *text = new;
        }
    }

    pub fn choice<T: Copy + PartialEq>(&mut self, part: &str, value: &mut T, choices: &[(T, &'static str)]) {
        let chosen = choices.iter().position(|(choice, _)| choice == value).unwrap_or(0);
        let names = choices.iter().map(|&(_, name)| name).collect();
        if let Some(Plain::Choice { chosen, .. }) = self.row(part, Plain::Choice { chosen, names })
            && let Some(&(choice, _)) = choices.get(chosen)
        {
            *value = choice;
        }
    }

    fn param(&mut self, name: &str, param: &mut Param) {
        match param {
            Param::Number(number) => self.singles(name, std::slice::from_mut(number)),
            Param::Vec2(vector) => self.singles(name, vector.as_mut()),
            Param::Vec3(vector) => self.singles(name, vector.as_mut()),
            Param::Vec4(vector) => match exact_color(*vector) {
                Some(mut color) => {
                    self.color(name, &mut color);
                    *vector = color.to_vec4();
                }
                None => self.singles(name, vector.as_mut()),
            },
        }
    }
}

/// A type of field that has a control.
pub(super) trait HasRows: FieldType {
    fn go_through(value: &mut Self::Value, form: &mut Form);
}

macro_rules! rows {
    ($($($type:ty),+ => $go:expr;)*) => {$($(
        impl HasRows for $type {
            fn go_through(value: &mut Self::Value, form: &mut Form) {
                let go: fn(&mut Self::Value, &mut Form) = $go;
                go(value, form);
            }
        }
    )+)*};
}

rows! {
    Number, Positive => |number, form| form.number("", number);
    Single, Opacity, Mix => |single, form| form.singles("", std::slice::from_mut(single));
    Whole<i32> => |whole, form| *whole = form.whole((*whole).into()).map_or(*whole, |new| new as i32);
    Whole<i64> => |whole, form| *whole = form.whole(*whole as f64).map_or(*whole, |new| new as i64);
    Pair, Factor, DesignSize => |pair, form| form.numbers("", pair.as_mut());
    Size => |size, form| {
        form.numbers("", size.as_mut());
        *size = size.max(DVec2::ZERO);
    };
    Triple => |triple, form| form.numbers("", triple.as_mut());
    Quaternion => |quaternion, form| {
        let mut parts = quaternion.to_array();
        form.numbers("", &mut parts);
        *quaternion = DQuat::from_array(parts);
    };
    PixelRegion => |region, form| {
        let mut origin = region.origin.as_dvec2();
        let mut size = region.size.as_dvec2();
        form.numbers("Crop from", origin.as_mut());
        form.numbers("Crop size", size.as_mut());
        *region = Region { origin: origin.as_uvec2(), size: size.as_uvec2() };
    };
    Switch => |is_on, form| form.switch("", is_on);
    Hex => |color, form| form.color("", color);
    Text => |text, form| form.text("", text);
    Path => |path, form| {
        if let Some(Plain::File(new)) = form.row("", Plain::File(path.clone())) {
            *path = new;
        }
    };
    GradientRecord => |gradient, form| {
        form.color("Top colour", &mut gradient.top);
        form.color("Low colour", &mut gradient.bottom);
    };
    MarginRecord => |margin, form| {
        form.number("Top margin", &mut margin.top);
        form.number("Low margin", &mut margin.bottom);
        form.number("Left margin", &mut margin.left);
        form.number("Right margin", &mut margin.right);
    };
    LayoutRecord => |layout, form| {
        form.text("Beside", &mut layout.target);
        form.numbers("Its point", layout.target_point.as_mut());
        form.numbers("Own point", layout.point.as_mut());
        form.numbers("Distance", layout.offset.as_mut());
    };
    LayoutInRecord => |layout, form| {
        form.numbers("Parent's point", layout.parent_point.as_mut());
        form.numbers("Own point", layout.point.as_mut());
        form.numbers("Distance", layout.offset.as_mut());
    };
    CameraRecord => Camera::go_through;
    CopiesRecord => |copies, form| {
        form.count("Copies before", &mut copies.before);
        form.count("Copies after", &mut copies.after);
        form.numbers("Counted from", copies.from.as_mut());
    };
    HazeRecord => |haze, form| {
        form.ranged("Haze", &mut haze.amount, [0.0, 1.0]);
        form.color("Haze colour", &mut haze.color);
    };
    GradeRecord => |grade, form| {
        form.ranged("Brightness", &mut grade.brightness, [0.0, 2.0]);
        form.ranged("Saturation", &mut grade.saturation, [0.0, 2.0]);
        form.ranged("Contrast", &mut grade.contrast, [0.0, 2.0]);
        form.ranged("Hue", &mut grade.hue, [-180.0, 180.0]);
    };
    PolygonRecord => |polygon, form| {
        if polygon.colors.len() <= 1 {
            let mut color = polygon.colors.first().copied().unwrap_or(Color::WHITE);
            form.color("Colour", &mut color);
            polygon.colors = vec![color];
        }
    };
    LimitsRecord => |limits, form| form.bounds(limits);
    ParamsRecord => |params, form| params.iter_mut().for_each(|(name, param)| form.param(name, param));
    MarkList => |(horizontal, vertical), form| {
        use {HorizontalMark as H, VerticalMark as V};
        let across = [(None, "Free"), (Some(H::Left), "Left"), (Some(H::Center), "Centre"), (Some(H::Right), "Right")];
        let up = [(None, "Free"), (Some(V::Top), "Top"), (Some(V::Center), "Middle"), (Some(V::Bottom), "Bottom")];
        form.choice("Pin across", horizontal, &across);
        form.choice("Pin upright", vertical, &up);
    };
    KindList => |kinds, form| {
        for (kind, name) in ALLOWANCES {
            let mut is_allowed = kinds.contains(&kind);
            form.switch(name, &mut is_allowed);
            if !is_allowed {
                kinds.retain(|&other| other != kind);
            } else if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
    };
    Word<Policy> => |policy, form| form.choice("", policy, &POLICIES);
    Word<Projection> => |projection, form| {
        form.choice("", projection, &[(Projection::Perspective, "Perspective"), (Projection::Orthographic, "Flat")]);
    };
    Word<Align> => |align, form| {
        form.choice("", align, &[(Align::Left, "Left"), (Align::Center, "Centre"), (Align::Right, "Right")]);
    };
    Word<Repeat> => |repeat, form| {
        form.choice("", repeat, &[(Repeat::No, "No"), (Repeat::X, "Across"), (Repeat::Y, "Up"), (Repeat::XY, "Both")]);
    };
    Word<Blend> => |blend, form| {
        use Blend::*;
        form.choice("", blend, &[(Normal, "Normal"), (Add, "Add"), (Multiply, "Multiply"), (Screen, "Screen")]);
    };
    Word<Filter> => |filter, form| form.choice("", filter, &[(Filter::Linear, "Smooth"), (Filter::Nearest, "Crisp")]);
    Word<ColorProfiles> => |profiles, form| {
        use ColorProfiles::*;
        form.choice("", profiles, &[(Convert, "Convert"), (GammaOnly, "Gamma only"), (Ignore, "Ignore")]);
    };
}

/// Each in an artist's words.
const POLICIES: [(Policy, &str); 10] = [
    (Policy::FixedHeight, "Keep the height"),
    (Policy::FixedWidth, "Keep the width"),
    (Policy::ShowAll, "Show all, with bars"),
    (Policy::NoBorder, "Fill and crop"),
    (Policy::ExactFit, "Stretch"),
    (Policy::PixelPerfect, "Whole pixels, with bars"),
    (Policy::NoScale, "Never scale"),
    (Policy::Expand, "Show all, and more"),
    (Policy::ExpandWidth, "Show all, and more width"),
    (Policy::ExpandHeight, "Show all, and more height"),
];

const ALLOWANCES: [(FindingKind, &str); 6] = [
    (FindingKind::Gap, "May have gaps"),
    (FindingKind::Seam, "May have seams"),
    (FindingKind::Offscreen, "May be cut off"),
    (FindingKind::Unseen, "May be unseen"),
    (FindingKind::Slower, "May be slower"),
    (FindingKind::Overflow, "May overflow"),
];
