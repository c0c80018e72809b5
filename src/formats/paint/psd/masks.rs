//! A layer's painted mask and its vector mask, with their density and feather.

use image::GrayImage;

use super::{
    File, Result,
    reader::{Bounds, Reader},
    sections::Record,
    shape::Shape,
    vector_mask::VectorMask,
};
use crate::art::{
    decode::check_size,
    painting::{Mask, PaintLayer},
};

const MASK: i16 = -2;
/// The painted mask, where [`MASK`] has the vector mask drawn into it.
const PAINTED_MASK: i16 = -3;

const DISABLED: u8 = 2;
const IS_DRAWN_FROM_VECTORS: u8 = 8;
const HAS_SOFTENING: u8 = 16;

/// One of a layer's mask channels.
#[derive(Clone, Copy)]
struct Stored {
    channel: i16,
    bounds: Bounds,
    outside: u8,
    flags: u8,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Softening {
    /// How much the mask hides at most.
    density: Option<u8>,
    /// In pixels.
    feather: f32,
}

#[derive(Default)]
struct Settings {
    painted: Option<Stored>,
    /// The vector mask as Photoshop drew it.
    drawn: Option<Stored>,
    painted_softening: Softening,
    vector_softening: Softening,
}

impl File<'_> {
    pub(super) fn read_masks(&self, record: &Record<'_>, layer: &mut PaintLayer) -> Result<()> {
        let settings = if record.mask_settings.is_empty() { Settings::default() } else { Settings::read(record)? };
        if let Some(stored) = settings.painted.filter(|stored| stored.flags & DISABLED == 0) {
            let mask = self.stored_mask(record, stored)?;
            layer.masks.push(self.softened(mask, settings.painted_softening)?);
        }
        let Some(vectors) = VectorMask::of(record, self.sections.canvas) else { return Ok(()) };
        let mask = match settings.drawn {
            // The pixels of a shape are cut out already, and have its outline too.
            _ if record.fill().is_some() && !self.needs_filling(record) => return Ok(()),
            Some(stored) => self.stored_mask(record, stored)?,
            None => vectors.draw(&self.budget)?,
        };
        layer.masks.push(self.softened(mask, settings.vector_softening)?);
        Ok(())
    }

    /// Whether the pixels of a fill or a shape are missing, or lack what its vector mask lets through around it.
    pub(super) fn needs_filling(&self, record: &Record<'_>) -> bool {
        record.bounds.is_empty() || Settings::read(record).unwrap_or_default().vector_softening != Softening::default()
    }

    /// Around what a layer's masks show, before they are softened.
    pub(super) fn masked_bounds(&self, record: &Record<'_>) -> Bounds {
        let painted = Settings::read(record).unwrap_or_default().painted;
        let painted = painted.filter(|mask| mask.flags & DISABLED == 0 && mask.outside == 0 && !mask.bounds.is_empty());
        let outlined = VectorMask::of(record, self.sections.canvas).and_then(|mask| mask.shown_bounds());
        outlined.or(painted.map(|mask| mask.bounds)).unwrap_or(Bounds::of_size(self.sections.canvas))
    }

    /// Where a fill must have pixels.
    pub(super) fn filled_bounds(&self, record: &Record<'_>) -> Bounds {
        let is_soft = Settings::read(record)
            .is_ok_and(|settings| [settings.painted_softening, settings.vector_softening] != [Softening::default(); 2]);
        if is_soft { Bounds::of_size(self.sections.canvas) } else { self.masked_bounds(record) }
    }

    fn stored_mask(&self, record: &Record<'_>, stored: Stored) -> Result<Mask> {
        let Stored { channel, bounds, outside, .. } = stored;
        let mut values = None;
        if !bounds.is_empty() {
            let size = check_size(bounds.size.x, bounds.size.y)?;
            self.budget.spend(size)?;
            let channel = self.channel(record, channel, size)?;
            values = channel.and_then(|channel| GrayImage::from_raw(size.x, size.y, channel.into_bytes()));
        }
        Ok(Mask { origin: bounds.origin, values: values.unwrap_or_default().into(), outside })
    }

    fn softened(&self, mut mask: Mask, softening: Softening) -> Result<Mask> {
        if softening.feather > 0.0 {
            // A feather is the deviation of a Gaussian blur, which reaches about this much further.
            let reach = softening.feather * 2.5;
            mask = Shape::around(&mask, reach, &self.budget)?.blurred(reach).into_mask(mask.outside);
        }
        if let Some(density) = softening.density {
            let thinned = |value: u8| u8::MAX - (u16::from(u8::MAX - value) * u16::from(density) / 255) as u8;
            std::sync::Arc::make_mut(&mut mask.values).iter_mut().for_each(|value| *value = thinned(*value));
            mask.outside = thinned(mask.outside);
        }
        Ok(mask)
    }
}

impl Settings {
    fn read(record: &Record<'_>) -> Result<Self> {
        let mut reader = Reader(record.mask_settings);
        let bounds = reader.bounds()?;
        let [outside, flags] = reader.array()?;
        let first = Stored { channel: MASK, bounds, outside, flags };
        let mut settings = Self::default();
        if record.channels.contains_key(&PAINTED_MASK) {
            let [flags, outside] = reader.array()?;
            settings.painted = Some(Stored { channel: PAINTED_MASK, bounds: reader.bounds()?, outside, flags });
        } else if flags & IS_DRAWN_FROM_VECTORS == 0 {
            settings.painted = Some(first);
        } else if flags & HAS_SOFTENING == 0 {
            settings.drawn = Some(first);
        }
        if flags & HAS_SOFTENING != 0 {
            // Two bits for each mask tell which values follow.
            let present = reader.u8()?;
            settings.painted_softening = Softening::read(&mut reader, present)?;
            settings.vector_softening = Softening::read(&mut reader, present >> 2)?;
        }
        Ok(settings)
    }
}

impl Softening {
    fn read(reader: &mut Reader<'_>, present: u8) -> Result<Self> {
        let density = if present & 1 != 0 { Some(reader.u8()?) } else { None };
        let feather = if present & 2 != 0 { reader.f64()? as f32 } else { 0.0 };
        Ok(Self { density, feather })
    }
}
