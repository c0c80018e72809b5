//! The parts of a Photoshop file, with their pixels still packed.

use foldhash::HashMap;
use glam::UVec2;

use super::{
    super::damaged,
    Result,
    channels::Layout,
    reader::{Bounds, Reader},
};
use crate::art::decode::check_size;

/// The blocks whose lengths have 8 bytes in a `.psb`.
const LONG_BLOCKS: [&Key; 21] = [
    b"LMsk", b"Lr16", b"Lr32", b"Layr", b"Mt16", b"Mt32", b"Mtrn", b"Alph", b"FMsk", b"lnk2", b"lnk3", b"lnkE",
    b"FEid", b"FXid", b"FELS", b"PxSD", b"pths", b"extd", b"extn", b"cinf", b"artd",
];

/// The name of a block or a blend mode.
pub(super) type Key = [u8; 4];

pub(super) struct Sections<'a> {
    pub canvas: UVec2,
    pub layout: Layout,
    pub color_mode: u16,
    pub channel_count: usize,
    /// In indexed colour: 256 reds, then the greens, then the blues.
    pub palette: &'a [u8],
    /// By id.
    pub resources: HashMap<u16, &'a [u8]>,
    /// From the back to the front. A group's layers lie between a marker and the group's own record.
    pub records: Vec<Record<'a>>,
    pub blocks: Blocks<'a>,
    /// The flattened picture.
    pub merged: &'a [u8],
}

/// One layer.
pub(super) struct Record<'a> {
    pub name: String,
    pub bounds: Bounds,
    /// The colours' ids count from 0. Those below 0 are alpha and masks.
    pub channels: HashMap<i16, &'a [u8]>,
    pub blend_mode: Key,
    pub opacity: u8,
    pub is_clipped: bool,
    pub is_hidden: bool,
    pub mask_settings: &'a [u8],
    /// Whether it shows only for some tones, of its own or behind it.
    pub has_blend_ranges: bool,
    pub blocks: Blocks<'a>,
}

/// The data that later versions of Photoshop have added to a layer or a file.
#[derive(Default)]
pub(super) struct Blocks<'a>(HashMap<Key, &'a [u8]>);

impl<'a> Sections<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        reader.skip(4)?; // The signature.
        let is_large = reader.u16()? == 2;
        reader.skip(6)?; // Reserved.
        let channel_count = reader.u16()?.into();
        let height = reader.u32()?;
        let canvas = check_size(reader.u32()?, height)?;
        let layout = Layout::new(reader.u16()?, is_large)?;
        let color_mode = reader.u16()?;
        let palette = reader.section(false)?.0;
        let resources = read_resources(reader.section(false)?);
        let mut rest = reader.section(is_large)?;
        let mut layers = if rest.0.is_empty() { rest } else { rest.section(is_large)? };
        let _global_mask = rest.section(false);
        let blocks = Blocks::read(rest, is_large);
        if let Some(deep_layers) = blocks.first_of(&[b"Lr16", b"Lr32", b"Layr"]) {
            layers = deep_layers;
        }
        let records = if layers.0.is_empty() { Vec::new() } else { read_records(layers, is_large)? };
        Ok(Self { canvas, layout, color_mode, channel_count, palette, resources, records, blocks, merged: reader.0 })
    }

    pub fn resource(&self, id: u16) -> Option<Reader<'a>> {
        self.resources.get(&id).copied().map(Reader)
    }
}

/// As many as are sound. A picture needs none of them.
fn read_resources(mut reader: Reader<'_>) -> HashMap<u16, &[u8]> {
    let mut next = || -> Result<_> {
        reader.skip(4)?; // A signature.
        let id = reader.u16()?;
        let _name = reader.short_string(2)?;
        let data = reader.section(false)?.0;
        reader.skip_padding(data.len(), 2);
        Ok((id, data))
    };
    std::iter::from_fn(|| next().ok()).collect()
}

fn read_records(mut reader: Reader<'_>, is_large: bool) -> Result<Vec<Record<'_>>> {
    let count = reader.i16()?.unsigned_abs();
    let heads: Vec<_> = (0..count).map(|_| read_record(&mut reader, is_large)).collect::<Result<_>>()?;
    let mut records = Vec::new();
    for (mut record, channel_lengths) in heads {
        for (id, length) in channel_lengths {
            record.channels.insert(id, reader.bytes(length)?);
        }
        records.push(record);
    }
    Ok(records)
}

/// With the id and the length of each channel. Their data follows the last record.
fn read_record<'a>(reader: &mut Reader<'a>, is_large: bool) -> Result<(Record<'a>, Vec<(i16, usize)>)> {
    const HIDDEN: u8 = 2;
    const ALL_TONES: [u8; 4] = [0, 0, 255, 255];
    let bounds = reader.bounds()?;
    let channel_count = reader.u16()?;
    let lengths = (0..channel_count).map(|_| Ok((reader.i16()?, reader.length(is_large)?))).collect::<Result<_>>()?;
    if reader.array()? != *b"8BIM" {
        return Err(damaged("a layer does not start as it should"));
    }
    let blend_mode = reader.array()?;
    let [opacity, clipping, flags, _] = reader.array()?;
    let mut extra = reader.section(false)?;
    let mask_settings = extra.section(false)?.0;
    let blend_ranges = extra.section(false)?.0;
    let short_name = String::from_utf8_lossy(extra.short_string(4)?).into_owned();
    let blocks = Blocks::read(extra, is_large);
    let record = Record {
        name: blocks.get(b"luni").and_then(|mut block| block.text().ok()).unwrap_or(short_name),
        bounds,
        channels: HashMap::default(),
        blend_mode,
        opacity,
        is_clipped: clipping != 0,
        is_hidden: flags & HIDDEN != 0,
        mask_settings,
        has_blend_ranges: blend_ranges.as_chunks().0.iter().any(|&range| range != ALL_TONES),
        blocks,
    };
    Ok((record, lengths))
}

impl<'a> Record<'a> {
    /// The settings of what a fill or a shape is filled with.
    pub fn fill(&self) -> Option<Reader<'a>> {
        // That of a shape with an outline starts with the key that it would otherwise have.
        let of_outlined_shape = || Some(Reader(self.blocks.get(b"vscg")?.0.get(4..)?));
        self.blocks.first_of(&[b"SoCo", b"GdFl", b"PtFl"]).or_else(of_outlined_shape)
    }
}

impl<'a> Blocks<'a> {
    /// As many as are sound.
    fn read(mut reader: Reader<'a>, is_large: bool) -> Self {
        let mut next = || {
            // Programs differ on whether a length counts the padding, so the signature is looked for.
            let start = reader.0.windows(4).take(4).position(|bytes| bytes == b"8BIM" || bytes == b"8B64")?;
            reader.skip(start + 4).ok()?;
            let key = reader.array().ok()?;
            let data = reader.section(is_large && LONG_BLOCKS.contains(&&key)).ok()?.0;
            Some((key, data))
        };
        Self(std::iter::from_fn(&mut next).collect())
    }

    pub fn get(&self, key: &Key) -> Option<Reader<'a>> {
        self.0.get(key).copied().map(Reader)
    }

    pub fn first_of(&self, keys: &[&Key]) -> Option<Reader<'a>> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// Of a block that is one small number.
    pub fn byte(&self, key: &Key) -> Option<u8> {
        self.get(key)?.u8().ok()
    }
}
