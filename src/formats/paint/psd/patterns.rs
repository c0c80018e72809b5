//! The pictures that a file holds for its pattern fills.

use std::sync::OnceLock;

use foldhash::HashMap;
use image::RgbaImage;

use super::{
    super::{PixelBudget, colors::Converter},
    INDEXED, Result,
    channels::{Layout, to_rgba},
    model_of,
    reader::Reader,
    sections::Sections,
};
use crate::art::decode::check_size;

/// By id. Each is unpacked when it is first used.
#[derive(Default)]
pub(super) struct Patterns<'a>(HashMap<&'a [u8], Pattern<'a>>);

struct Pattern<'a> {
    color_mode: u16,
    /// What follows the id.
    data: Reader<'a>,
    picture: OnceLock<Option<RgbaImage>>,
}

impl<'a> Patterns<'a> {
    /// As many as are sound.
    pub fn of(sections: &Sections<'a>) -> Self {
        let mut patterns = Self::default();
        for mut block in [b"Patt", b"Pat2", b"Pat3"].into_iter().filter_map(|key| sections.blocks.get(key)) {
            patterns.0.extend(std::iter::from_fn(|| Pattern::read(&mut block).ok()));
        }
        patterns
    }

    /// `None` if it is missing or damaged.
    pub fn picture(&self, id: &str, budget: &PixelBudget) -> Option<&RgbaImage> {
        let pattern = self.0.get(id.as_bytes())?;
        pattern.picture.get_or_init(|| pattern.unpack(budget).ok()).as_ref()
    }
}

impl<'a> Pattern<'a> {
    fn read(block: &mut Reader<'a>) -> Result<(&'a [u8], Self)> {
        let mut data = block.section(false)?;
        block.skip_padding(data.0.len(), 4);
        data.skip(6)?; // The version, and the high half of the mode.
        let color_mode = data.u16()?;
        data.skip(4)?; // The size.
        let _name = data.text()?;
        let id = data.short_string(1)?;
        Ok((id, Self { color_mode, data, picture: OnceLock::new() }))
    }

    fn unpack(&self, budget: &PixelBudget) -> Result<RgbaImage> {
        let mut data = self.data;
        let palette = if self.color_mode == INDEXED { data.bytes(256 * 3 + 4)?.as_chunks::<3>().0 } else { &[] };
        data.skip(8)?; // A version and a length.
        let size = data.bounds()?.size;
        check_size(size.x, size.y)?;
        // There is a slot for every channel that might be, a mask and alpha.
        let slot_count = data.u32()?.saturating_add(2);
        let model = model_of(self.color_mode)?;
        let mut channels = Vec::new();
        for _ in 0..slot_count {
            let is_used = data.u32()? != 0;
            let mut slot = if is_used { data.section(false)? } else { Reader(&[]) };
            if !slot.0.is_empty() && channels.len() <= model.channel_count() {
                budget.spend(size)?;
                slot.skip(20)?; // The depth and the bounds.
                let layout = Layout::new(slot.u16()?, false)?;
                channels.push(layout.unpack_as(slot.u8()?.into(), slot, size)?);
            }
        }
        let alpha = if channels.len() > model.channel_count() { channels.pop() } else { None };
        let mut picture = to_rgba(&channels, alpha, size, &Converter::without_profile(model));
        for pixel in picture.pixels_mut() {
            if let Some(color) = palette.get(usize::from(pixel[0])) {
                pixel.0[..3].copy_from_slice(color);
            }
        }
        Ok(picture)
    }
}
