//! A set of points in a plane, as bands of rows that each have the same spans.

use crate::base::Rect;

/// A low and a high end.
pub(super) type Span = [f64; 2];

pub(super) const ENDLESS: Span = [f64::NEG_INFINITY, f64::INFINITY];
/// In pixels. Things that are nearer than this touch: no rasteriser draws what lies between.
pub(super) const EPSILON: f64 = 1.0 / 64.0;

pub(super) struct Mask {
    /// In order, and none of them empty. On a repeating axis, spans lie within the first period or are endless.
    bands: Vec<Band>,
    period: [Option<f64>; 2],
}

/// Rows that all have the same spans.
struct Band {
    rows: Span,
    spans: Vec<Span>,
}

impl Mask {
    /// The points of `rects` and their copies.
    pub fn inside(rects: &[Rect], period: [Option<f64>; 2]) -> Self {
        Self::new(rects, period, merged)
    }

    /// All other points.
    pub fn outside(rects: &[Rect], period: [Option<f64>; 2]) -> Self {
        Self::new(rects, period, |spans| between(&merged(spans), whole(period[0])))
    }

    /// The work of making a mask of `rects`, which grows with how many bands each crosses.
    pub fn cost(rects: &[Rect]) -> usize {
        let lines = lines(rects.iter().map(|rect| rect.span(1)), ENDLESS);
        rects.iter().map(|rect| crossed(&lines, rect.span(1)).len()).sum()
    }

    /// `finish` turns the spans that the rectangles have in one band into those of the mask.
    fn new(rects: &[Rect], period: [Option<f64>; 2], finish: impl Fn(Vec<Span>) -> Vec<Span>) -> Self {
        let folded = rects.iter().flat_map(|rect| {
            wrap_into_period(rect.span(1), period[1])
                .flat_map(|rows| wrap_into_period(rect.span(0), period[0]).map(move |span| (rows, span)))
        });
        let lines = lines(folded.clone().map(|(rows, _)| rows), whole(period[1]));
        let mut rows = vec![Vec::new(); lines.len() - 1];
        for (covered, span) in folded {
            for spans in &mut rows[crossed(&lines, covered)] {
                spans.push(span);
            }
        }
        let endless_if_whole = |span: Span, axis: usize| if span == whole(period[axis]) { ENDLESS } else { span };
        let mut bands: Vec<Band> = Vec::new();
        for (pair, spans) in lines.windows(2).zip(rows) {
            let spans: Vec<_> = finish(spans).into_iter().map(|span| endless_if_whole(span, 0)).collect();
            if let Some(last) = bands.last_mut()
                && last.rows[1] == pair[0]
                && last.spans == spans
            {
                last.rows[1] = pair[1];
            } else if !spans.is_empty() {
                bands.push(Band { rows: [pair[0], pair[1]], spans });
            }
        }
        for band in &mut bands {
            band.rows = endless_if_whole(band.rows, 1);
        }
        Self { bands, period }
    }

    /// The bands that reach into `rows`, with their spans.
    pub fn bands(&self, rows: Span) -> impl Iterator<Item = (Span, &[Span])> {
        overlapping(&self.bands, |band| band.rows, self.period[1], rows).map(|(rows, band)| (rows, &*band.spans))
    }

    /// Those of a band's `spans` that reach into `columns`.
    pub fn spans(&self, spans: &[Span], columns: Span) -> impl Iterator<Item = Span> {
        overlapping(spans, |span| *span, self.period[0], columns).map(|(span, _)| span)
    }
}

/// In order, with those that touch made one.
pub(super) fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|next, last| {
        let touches = next[0] <= last[1] + EPSILON;
        if touches {
            last[1] = last[1].max(next[1]);
        }
        touches
    });
    spans
}

/// The parts of `all` that merged `spans` leave.
fn between(spans: &[Span], all: Span) -> Vec<Span> {
    let starts = std::iter::once(all[0]).chain(spans.iter().map(|span| span[1]));
    let ends = spans.iter().map(|span| span[0]).chain([all[1]]);
    starts.zip(ends).map(Span::from).filter(|span| span[1] - span[0] > EPSILON).collect()
}

fn whole(period: Option<f64>) -> Span {
    period.map_or(ENDLESS, |period| [0.0, period])
}

/// The parts of the first period that `span` and its copies take up.
fn wrap_into_period([low, high]: Span, period: Option<f64>) -> impl Iterator<Item = Span> + Clone {
    let parts = match period {
        None => [Some([low, high]), None],
        Some(period) if high - low >= period - EPSILON => [Some([0.0, period]), None],
        Some(period) => {
            let start = low.rem_euclid(period);
            let end = low.rem_euclid(period) + high - low;
            [Some([start, end.min(period)]), (end > period).then_some([0.0, end - period])]
        }
    };
    parts.into_iter().flatten()
}

/// Where bands begin and end.
fn lines(rows: impl Iterator<Item = Span>, all: Span) -> Vec<f64> {
    let mut lines: Vec<_> = rows.flatten().chain(all).collect();
    lines.sort_unstable_by(f64::total_cmp);
    lines.dedup_by(|next, last| *next - *last < EPSILON / 2.0);
    // The last may have been taken for the one before it.
    lines.truncate(lines.len().max(2) - 1);
    lines.push(all[1]);
    lines
}

/// The numbers of the bands between `lines` that `rows` cover.
fn crossed(lines: &[f64], rows: Span) -> std::ops::Range<usize> {
    let [first, last] = rows.map(|row| lines.partition_point(|&line| line < row - EPSILON / 2.0).min(lines.len() - 1));
    first..last
}

/// The copies of sorted `items` that overlap a span, each with its own span.
fn overlapping<T>(
    items: &[T],
    span: fn(&T) -> Span,
    period: Option<f64>,
    [low, high]: Span,
) -> impl Iterator<Item = (Span, &T)> {
    let is_bounded = items.first().is_some_and(|first| span(first) != ENDLESS);
    let period = if is_bounded { period } else { None };
    let copies = period.map_or(0..=0, |period| (low / period).floor() as i64..=(high / period).floor() as i64);
    copies.flat_map(move |copy| {
        let moved = move |item: &T| span(item).map(|end| end + copy as f64 * period.unwrap_or(0.0));
        let rest = &items[items.partition_point(|item| moved(item)[1] < low + EPSILON / 4.0)..];
        rest.iter().map(move |item| (moved(item), item)).take_while(move |(span, _)| span[0] < high - EPSILON / 4.0)
    })
}
