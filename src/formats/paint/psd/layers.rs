//! From the records of a Photoshop file to a tree of layers.

use glam::UVec2;
use rayon::prelude::*;

use super::{
    super::check_nesting,
    File, Result, adjustments,
    channels::{Channel, to_rgba},
    descriptor::Descriptor,
    effects::Effects,
    fills::Fill,
    modes,
    reader::Bounds,
    sections::Record,
};
use crate::art::{
    Image,
    decode::check_size,
    painting::{Cel, Mask, Mix, Paint, PaintLayer},
};

const ALPHA: i16 = -1;

/// A layer with what is in it.
struct Branch<'a> {
    record: &'a Record<'a>,
    /// `None` unless it is a group.
    children: Option<Vec<Branch<'a>>>,
}

/// A layer before its effects are added.
pub(super) struct BareLayer<'a> {
    pub layer: PaintLayer,
    /// The opacity of its own paint, which does not act on its effects.
    pub fill_opacity: f32,
    pub effects: Option<Effects<'a>>,
}

impl<'a> File<'a> {
    /// From the back to the front.
    pub(super) fn layers(&self) -> Result<Vec<PaintLayer>> {
        self.stack(&tree(&self.sections.records)?)
    }

    fn stack(&self, branches: &[Branch<'a>]) -> Result<Vec<PaintLayer>> {
        let clipping_groups = branches.par_chunk_by(|_, above| above.record.is_clipped);
        let groups: Vec<_> = clipping_groups.map(|group| self.clipping_group(group)).collect::<Result<_>>()?;
        Ok(groups.into_iter().flatten().collect())
    }

    /// The effects of the first of `branches` lie over those that are clipped to it.
    fn clipping_group(&self, branches: &[Branch<'a>]) -> Result<Vec<PaintLayer>> {
        let mut clipped = Vec::new();
        for branch in &branches[1..] {
            clipped.extend(self.with_effects(self.bare_layer(branch)?, Vec::new())?);
        }
        self.with_effects(self.bare_layer(&branches[0])?, clipped)
    }

    fn bare_layer(&self, branch: &Branch<'a>) -> Result<BareLayer<'a>> {
        let record = branch.record;
        let mut layer = PaintLayer::new(&record.name, Paint::still(None));
        layer.visible = !record.is_hidden;
        layer.opacity = f32::from(record.opacity) / 255.0;
        layer.is_clipped = record.is_clipped;
        layer.mix = modes::mix(group_blend_mode(record).unwrap_or(&record.blend_mode));
        match &branch.children {
            Some(children) => layer.paint = Paint::Group(self.stack(children)?),
            None => self.read_paint(record, &mut layer)?,
        }
        self.read_masks(record, &mut layer)?;
        self.read_artboard(record, &mut layer)?;
        if record.has_blend_ranges {
            layer.undrawn.push("a Blend If range");
        }
        if record.blocks.byte(b"knko").is_some_and(|depth| depth != 0) {
            layer.undrawn.push("a knockout");
        }
        if record.blocks.get(b"brst").is_some_and(|channels| !channels.0.is_empty()) {
            layer.undrawn.push("a channel that is switched off");
        }
        let fill_opacity = f32::from(record.blocks.byte(b"iOpa").unwrap_or(u8::MAX)) / 255.0;
        if fill_opacity < 1.0 && layer.mix == Mix::PassThrough {
            layer.mix = Mix::NORMAL;
        }
        let effects = Effects::of(record, &mut layer);
        Ok(BareLayer { layer, fill_opacity, effects })
    }

    fn read_paint(&self, record: &Record<'_>, layer: &mut PaintLayer) -> Result<()> {
        if let Some(adjustment) = adjustments::read(&record.blocks, self.converter.model) {
            match adjustment {
                Ok(adjustment) => layer.paint = Paint::Adjustment(adjustment),
                Err(what) => layer.undrawn.push(what),
            }
        } else if let Some(block) = record.fill().filter(|_| self.needs_filling(record)) {
            match Descriptor::read(block).and_then(|settings| Fill::read(&settings, self, self.masked_bounds(record))) {
                Some(fill) => {
                    let bounds = self.filled_bounds(record);
                    self.budget.spend(check_size(bounds.size.x, bounds.size.y)?)?;
                    layer.paint = Paint::still(Some(fill.cel(bounds, |_| 1.0)));
                }
                None => layer.undrawn.push("a fill of a rare kind"),
            }
        } else if !record.bounds.is_empty() {
            layer.paint = Paint::still(Some(self.cel(record)?));
        }
        Ok(())
    }

    fn cel(&self, record: &Record<'_>) -> Result<Cel> {
        let size = record.bounds.size;
        check_size(size.x, size.y)?;
        self.budget.spend(size)?;
        let mut colors = Vec::new();
        for id in 0..self.converter.model.channel_count() {
            colors.extend(self.channel(record, id as i16, size)?);
        }
        let picture = to_rgba(&colors, self.channel(record, ALPHA, size)?, size, &self.converter);
        Ok(Cel { image: Image::from_rgba(picture), origin: record.bounds.origin })
    }

    pub(super) fn channel(&self, record: &Record<'_>, id: i16, size: UVec2) -> Result<Option<Channel>> {
        record.channels.get(&id).map(|packed| self.sections.layout.unpack(packed, size)).transpose()
    }

    /// An artboard is a group that is cut off at a rectangle, and has a background.
    fn read_artboard(&self, record: &Record<'_>, layer: &mut PaintLayer) -> Result<()> {
        let Some(settings) = record.blocks.get(b"artb").and_then(Descriptor::read) else { return Ok(()) };
        let Paint::Group(children) = &mut layer.paint else { return Ok(()) };
        let edge = |key| settings.object("artboardRect").and_then(|rect| rect.number(key)).unwrap_or(0.0) as u32;
        let start = UVec2::new(edge("Left"), edge("Top")).min(self.sections.canvas);
        let end = UVec2::new(edge("Rght"), edge("Btom")).min(self.sections.canvas);
        let bounds = Bounds { origin: start.as_ivec2(), size: end.saturating_sub(start) };
        self.budget.spend(bounds.size)?;
        let background = match settings.number("artboardBackgroundType").unwrap_or(1.0) {
            1.0 => Some(Fill::Color([u8::MAX; 3])),
            2.0 => Some(Fill::Color([0; 3])),
            3.0 => None,
            _ => Fill::read(&settings, self, bounds),
        };
        if let Some(fill) = background {
            children.insert(0, PaintLayer::new("Background", Paint::still(Some(fill.cel(bounds, |_| 1.0)))));
        }
        let inside = image::GrayImage::from_pixel(bounds.size.x, bounds.size.y, [u8::MAX].into());
        layer.masks.push(Mask { origin: bounds.origin, values: inside.into(), outside: 0 });
        Ok(())
    }
}

fn tree<'a>(records: &'a [Record<'a>]) -> Result<Vec<Branch<'a>>> {
    const OPEN_GROUP: u32 = 1;
    const CLOSED_GROUP: u32 = 2;
    const START_OF_GROUP: u32 = 3;
    let mut current = Vec::new();
    let mut outer = Vec::new();
    for record in records {
        match record.blocks.first_of(&[b"lsct", b"lsdk"]).and_then(|mut block| block.u32().ok()) {
            Some(START_OF_GROUP) => outer.push(std::mem::take(&mut current)),
            Some(OPEN_GROUP | CLOSED_GROUP) => {
                let children = outer.pop().map(|siblings| std::mem::replace(&mut current, siblings));
                current.push(Branch { record, children: Some(children.unwrap_or_default()) });
            }
            _ => current.push(Branch { record, children: None }),
        }
        check_nesting(outer.len())?;
    }
    // The layers of a group that never ends stay where they are.
    Ok(outer.into_iter().flatten().chain(current).collect())
}

/// It follows the kind of the group and a signature.
fn group_blend_mode<'a>(record: &Record<'a>) -> Option<&'a [u8]> {
    record.blocks.get(b"lsct")?.0.get(8..12)
}
