//! The icons, as lines on a grid of 16 by 16 with Y down.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Icon {
    Eye,
    ShutEye,
    Locked,
    Unlocked,
    Folded,
    Unfolded,
    Plus,
    Bin,
    Duplicate,
    Folder,
    Undo,
    Redo,
    Reset,
    Play,
    Stop,
    Pause,
    Depth,
    Dropper,
    Search,
    Tick,
    Warning,
    More,
    Panels,
    Move,
}

/// The strokes of one icon.
struct Pen<'a> {
    painter: &'a Painter,
    corner: Pos2,
    stroke: Stroke,
}

impl Icon {
    pub const SIZE: f32 = 16.0;

    pub fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let pen = Pen { painter, corner: (center - vec2(8.0, 8.0)).round(), stroke: Stroke::new(1.3, color) };
        match self {
            Self::Eye => {
                pen.arc((8.0, 12.0), 8.0, 210.0, 330.0);
                pen.arc((8.0, 4.0), 8.0, 30.0, 150.0);
                pen.dot((8.0, 8.0), 2.1);
            }
            Self::ShutEye => {
                pen.arc((8.0, 2.5), 8.0, 35.0, 145.0);
                pen.line(&[(4.0, 9.5), (2.8, 11.8)]);
                pen.line(&[(8.0, 10.5), (8.0, 13.0)]);
                pen.line(&[(12.0, 9.5), (13.2, 11.8)]);
            }
            Self::Locked => {
                pen.filled(&[(3.5, 7.0), (12.5, 7.0), (12.5, 14.0), (3.5, 14.0)]);
                pen.arc((8.0, 5.5), 2.8, 150.0, 390.0);
            }
            Self::Unlocked => {
                pen.closed(&[(3.5, 7.5), (12.5, 7.5), (12.5, 13.5), (3.5, 13.5)]);
                pen.arc((8.0, 4.8), 2.8, 130.0, 335.0);
            }
            Self::Folded => pen.line(&[(6.0, 4.0), (10.0, 8.0), (6.0, 12.0)]),
            Self::Unfolded => pen.line(&[(4.0, 6.0), (8.0, 10.0), (12.0, 6.0)]),
            Self::Plus => {
                pen.line(&[(8.5, 3.0), (8.5, 14.0)]);
                pen.line(&[(3.0, 8.5), (14.0, 8.5)]);
            }
            Self::Bin => {
                pen.line(&[(2.0, 4.5), (14.0, 4.5)]);
                pen.line(&[(6.0, 4.5), (6.5, 2.5), (9.5, 2.5), (10.0, 4.5)]);
                pen.line(&[(3.8, 4.5), (4.6, 13.5), (11.4, 13.5), (12.2, 4.5)]);
            }
            Self::Duplicate => {
                pen.closed(&[(5.5, 5.5), (13.5, 5.5), (13.5, 13.5), (5.5, 13.5)]);
                pen.line(&[(2.5, 10.5), (2.5, 2.5), (10.5, 2.5)]);
            }
            Self::Folder => pen.closed(&[(1.5, 3.5), (6.0, 3.5), (7.5, 5.5), (14.5, 5.5), (14.5, 12.5), (1.5, 12.5)]),
            Self::Undo => {
                pen.line(&[(5.5, 2.5), (2.5, 5.5), (5.5, 8.5)]);
                pen.line(&[(2.5, 5.5), (9.5, 5.5)]);
                pen.arc((9.5, 9.5), 4.0, -90.0, 100.0);
            }
            Self::Redo => {
                pen.line(&[(10.5, 2.5), (13.5, 5.5), (10.5, 8.5)]);
                pen.line(&[(13.5, 5.5), (6.5, 5.5)]);
                pen.arc((6.5, 9.5), 4.0, 80.0, 270.0);
            }
            Self::Reset => {
                pen.arc((8.0, 8.5), 4.2, -150.0, 150.0);
                pen.line(&[(3.8, 3.2), (4.2, 6.6), (7.4, 6.2)]);
            }
            Self::Play => pen.filled(&[(4.5, 2.5), (13.5, 8.0), (4.5, 13.5)]),
            Self::Stop => pen.filled(&[(3.5, 3.5), (12.5, 3.5), (12.5, 12.5), (3.5, 12.5)]),
            Self::Pause => {
                pen.filled(&[(4.0, 3.0), (7.0, 3.0), (7.0, 13.0), (4.0, 13.0)]);
                pen.filled(&[(9.0, 3.0), (12.0, 3.0), (12.0, 13.0), (9.0, 13.0)]);
            }
            Self::Depth => {
                pen.closed(&[(1.5, 5.0), (7.5, 7.0), (7.5, 14.5), (1.5, 12.5)]);
                pen.line(&[(5.0, 3.2), (11.0, 5.2), (11.0, 12.7)]);
                pen.line(&[(8.5, 1.5), (14.5, 3.5), (14.5, 11.0)]);
            }
            Self::Dropper => {
                pen.closed(&[(8.5, 5.5), (10.5, 7.5), (4.5, 13.5), (2.2, 13.8), (2.5, 11.5)]);
                pen.line(&[(7.0, 4.0), (12.0, 9.0)]);
                pen.filled(&[(8.5, 5.0), (12.0, 1.5), (14.5, 4.0), (11.0, 7.5)]);
            }
            Self::Search => {
                pen.arc((7.0, 7.0), 4.4, 0.0, 360.0);
                pen.line(&[(10.2, 10.2), (14.0, 14.0)]);
            }
            Self::Tick => pen.line(&[(3.0, 8.5), (6.5, 12.0), (13.0, 4.5)]),
            Self::Warning => {
                pen.closed(&[(8.0, 2.0), (14.8, 13.5), (1.2, 13.5)]);
                pen.line(&[(8.0, 6.0), (8.0, 9.6)]);
                pen.dot((8.0, 11.4), 0.85);
            }
            Self::More => [3.5, 8.0, 12.5].into_iter().for_each(|x| pen.dot((x, 8.0), 1.3)),
            Self::Panels => {
                pen.closed(&[(1.5, 2.5), (14.5, 2.5), (14.5, 13.5), (1.5, 13.5)]);
                pen.filled(&[(10.0, 2.5), (14.5, 2.5), (14.5, 13.5), (10.0, 13.5)]);
            }
            Self::Move => {
                pen.line(&[(8.0, 3.0), (8.0, 13.0)]);
                pen.line(&[(3.0, 8.0), (13.0, 8.0)]);
                pen.filled(&[(8.0, 1.0), (10.3, 4.0), (5.7, 4.0)]);
                pen.filled(&[(8.0, 15.0), (5.7, 12.0), (10.3, 12.0)]);
                pen.filled(&[(1.0, 8.0), (4.0, 5.7), (4.0, 10.3)]);
                pen.filled(&[(15.0, 8.0), (12.0, 10.3), (12.0, 5.7)]);
            }
        }
    }
}

impl Pen<'_> {
    fn points(&self, points: &[(f32, f32)]) -> Vec<Pos2> {
        points.iter().map(|&(x, y)| self.corner + vec2(x, y)).collect()
    }

    fn line(&self, points: &[(f32, f32)]) {
        self.painter.add(Shape::line(self.points(points), self.stroke));
    }

    fn closed(&self, points: &[(f32, f32)]) {
        self.painter.add(Shape::closed_line(self.points(points), self.stroke));
    }

    fn filled(&self, points: &[(f32, f32)]) {
        self.painter.add(Shape::convex_polygon(self.points(points), self.stroke.color, Stroke::NONE));
    }

    fn dot(&self, (x, y): (f32, f32), radius: f32) {
        self.painter.circle_filled(self.corner + vec2(x, y), radius, self.stroke.color);
    }

    /// The angles are in degrees, clockwise from the right.
    fn arc(&self, (x, y): (f32, f32), radius: f32, from: f32, to: f32) {
        const STEPS: u8 = 16;
        let point = |step: u8| {
            let (sin, cos) = egui::lerp(from..=to, f32::from(step) / f32::from(STEPS)).to_radians().sin_cos();
            (x + radius * cos, y + radius * sin)
        };
        self.line(&(0..=STEPS).map(point).collect::<Vec<_>>());
    }
}
