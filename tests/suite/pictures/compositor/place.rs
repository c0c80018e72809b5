//! Where each copy of each node lies. `dump` gives one copy; repeats, zoom and dolly are added here.

use glam::{BVec2, DMat3, DVec2, DVec3, DVec4};
use serde_json::Value;

/// The layer that a node is, or is under.
#[derive(Clone)]
pub struct Layer {
    pub name: String,
    /// The name and size of its parallax node, whose corners tell its axes.
    pub parallax: (String, f64),
    pub ratio_x: f64,
    /// Size × scale on the axes that repeat, and 0 on the others.
    pub period: DVec2,
    pub mirror: bool,
    /// How much higher the X ratio of its image's top is.
    pub top_lead: f64,
}

/// The local points (0, 0), (w, 0), (w, h) and (0, h), in the root's space.
pub type Corners = [DVec3; 4];

/// Enough copies each way to fill any view in the tests.
const REACH: i32 = 60;

pub struct Dump(pub Value);

impl Dump {
    /// The names of the nodes that draw, with their displayed colours.
    pub fn draw_order(&self) -> Vec<(&str, DVec4)> {
        let mut rows: Vec<_> = self.rows().filter(|row| !row["order"].is_null()).collect();
        rows.sort_by_key(|row| row["order"].as_u64());
        rows.into_iter().map(|row| (row["name"].as_str().unwrap(), numbers(&row["color"]).into())).collect()
    }

    pub fn corners(&self, name: &str) -> Corners {
        std::array::from_fn(|corner| numbers(&self.row(name)["corners"][corner]).into())
    }

    /// The copies of a node in `layer`, row by row. The parallax node is a child of the root.
    pub fn copies(&self, name: &str, layer: &Layer, zoom: f64, dolly: f64) -> Vec<Corners> {
        let distance = 1.0 - layer.ratio_x * (1.0 - 1.0 / dolly);
        if distance <= 0.0 {
            return Vec::new();
        }
        let [left, bottom, width, height] = numbers(&self.0["visible"]);
        let focus = DVec2::new(left + width / 2.0, bottom + height / 2.0);
        let magnify = |point: DVec3| (focus + (point.truncate() - focus) * zoom / distance).extend(point.z);

        let parallax = self.corners(&layer.parallax.0);
        let side = layer.parallax.1;
        let x_axis = (parallax[1] - parallax[0]) / side;
        let y_axis = (parallax[3] - parallax[0]) / side;
        let axes = DMat3::from_cols(x_axis, y_axis, x_axis.cross(y_axis));
        let middle = self.corners(&layer.name).into_iter().sum::<DVec3>() / 4.0;
        let local = self.corners(name).map(|corner| axes.inverse() * (corner - middle));
        let [distance_scrolled] = numbers(&self.row(&layer.parallax.0)["position"]);
        let slide = x_axis * distance_scrolled * if name == layer.name { layer.top_lead } else { 0.0 };
        let copy = |column: i32, row: i32| {
            let flips = BVec2::new(column % 2 != 0, row % 2 != 0) & BVec2::splat(layer.mirror);
            let sign = DVec2::select(flips, DVec2::NEG_ONE, DVec2::ONE).extend(1.0);
            let step = (layer.period * DVec2::new(column.into(), row.into())).extend(0.0);
            let [a, b, c, d] = local.map(|corner| middle + axes * (corner * sign + step));
            [a, b, c + slide, d + slide].map(magnify)
        };
        let range = |period: f64| if period == 0.0 { 0..=0 } else { -REACH..=REACH };
        range(layer.period.y).flat_map(|row| range(layer.period.x).map(move |column| copy(column, row))).collect()
    }

    fn row(&self, name: &str) -> &Value {
        self.rows().find(|row| row["name"] == name).unwrap()
    }

    fn rows(&self) -> impl Iterator<Item = &Value> {
        self.0["nodes"].as_array().unwrap().iter()
    }
}

fn numbers<const N: usize>(list: &Value) -> [f64; N] {
    std::array::from_fn(|index| list[index].as_f64().unwrap())
}
