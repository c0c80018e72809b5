//! The textures that hold pieces: one atlas for small ones, and one each for the others.

use foldhash::HashMap;
use glam::{DVec2, UVec2};
use guillotiere::{AllocId, AtlasAllocator, size2};

use super::Form;
use crate::{
    art::{Edge, Image, Region},
    base::Rect,
    render::{
        gpu::{native_format, swap_channels_for},
        software,
    },
    scene::Filter,
};

/// Pieces up to this side share the atlas, so that they share a draw call.
const SMALL: u32 = 512;
/// Pixels go to the GPU in bands of about this many bytes.
const STAGED: u32 = 2 << 20;
const FIRST_ATLAS: u32 = 512;
const LARGEST_ATLAS: u32 = 4096;

/// Names a texture.
pub(in crate::render) type PageId = u32;
const ATLAS: PageId = 0;

/// A rectangle of a piece that lies in one texture.
pub(in crate::render) struct Part {
    /// In fractions of the piece, from its top left.
    pub range: Rect,
    pub page: PageId,
    /// The piece's top left and size in the texture's coordinates.
    pub uv_origin: DVec2,
    pub uv_size: DVec2,
    /// For a part in the atlas, the side that its coordinates are for.
    atlas_side: Option<f64>,
    ownership: Ownership,
}

/// What is freed with a part.
#[derive(Clone, Copy)]
enum Ownership {
    Page,
    Allocation(AllocId),
    /// It shows the pixels of another part.
    Nothing,
}

/// A texture, with its bind groups.
struct Page {
    texture: wgpu::Texture,
    /// For `Linear`, and for `Nearest`.
    groups: [wgpu::BindGroup; 2],
}

/// Where in the textures a write goes.
struct Destination {
    page: PageId,
    mip_level: u32,
    corner: UVec2,
}

pub(super) struct Store {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    pages: HashMap<PageId, Page>,
    next_page: PageId,
    samplers: HashMap<(Filter, [Edge; 2], Form), wgpu::Sampler>,
    atlas: AtlasAllocator,
    format: wgpu::TextureFormat,
    pub uploaded: usize,
    /// Bytes written since the submission `in_flight`.
    staged: usize,
    in_flight: Option<wgpu::SubmissionIndex>,
}

impl Part {
    /// What this shows of a piece that is `within` its own, as far as that lies in `range` of the new piece.
    pub(super) fn borrowed(&self, within: Rect, range: Rect) -> Option<Self> {
        let [min, max] = [self.range.min, self.range.max].map(|corner| (corner - within.min) / within.size());
        Some(Self {
            range: Rect { min, max }.intersect(range)?,
            uv_origin: self.uv_origin + self.uv_size * within.min,
            uv_size: self.uv_size * within.size(),
            ownership: Ownership::Nothing,
            ..*self
        })
    }

    pub(super) fn follow_atlas(&mut self, side: f64) {
        if let Some(known_side) = &mut self.atlas_side {
            let shrink = std::mem::replace(known_side, side) / side;
            self.uv_origin *= shrink;
            self.uv_size *= shrink;
        }
    }
}

impl Store {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layout: &wgpu::BindGroupLayout) -> Self {
        let mut store = Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: layout.clone(),
            pages: HashMap::default(),
            next_page: ATLAS,
            samplers: HashMap::default(),
            atlas: AtlasAllocator::new(size2(FIRST_ATLAS as i32, FIRST_ATLAS as i32)),
            format: native_format(device),
            uploaded: 0,
            staged: 0,
            in_flight: None,
        };
        store.add_page(UVec2::splat(FIRST_ATLAS), [Edge::Clamp; 2], Form::Parts);
        store
    }

    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub fn atlas_side(&self) -> f64 {
        self.atlas.size().width.into()
    }

    pub fn group(&self, page: PageId, filter: Filter) -> &wgpu::BindGroup {
        &self.pages[&page].groups[filter as usize]
    }

    pub fn free(&mut self, part: &Part) {
        match part.ownership {
            Ownership::Page => drop(self.pages.remove(&part.page)),
            Ownership::Allocation(allocation) => self.atlas.deallocate(allocation),
            Ownership::Nothing => {}
        }
    }

    /// `area` of `image`, cut to fit the GPU's textures.
    pub fn upload_parts(&mut self, image: &Image, area: Region, edges: [Edge; 2]) -> Vec<Part> {
        tiles(area, self.largest_side() - 2).map(|tile| self.upload_part(image, tile, edges)).collect()
    }

    fn upload_part(&mut self, image: &Image, tile: Region, edges: [Edge; 2]) -> Part {
        let padded = tile.size + 2;
        let allocation = if tile.size.max_element() <= SMALL { self.allocate(padded) } else { None };
        let (page, corner) = match allocation {
            Some(allocation) => (ATLAS, UVec2::from(allocation.rectangle.min.to_u32().to_array())),
            None => (self.add_page(padded, [Edge::Clamp; 2], Form::Parts), UVec2::ZERO),
        };
        self.write(Destination { page, mip_level: 0, corner }, image, tile, Some(edges));
        let texture = &self.pages[&page].texture;
        let size = image.size().as_dvec2();
        let page_size = UVec2::new(texture.width(), texture.height()).as_dvec2();
        Part {
            range: Rect { min: tile.origin.as_dvec2() / size, max: tile.end().as_dvec2() / size },
            page,
            uv_origin: (corner.as_dvec2() + 1.0 - tile.origin.as_dvec2()) / page_size,
            uv_size: size / page_size,
            atlas_side: allocation.map(|_| page_size.x),
            ownership: allocation.map_or(Ownership::Page, |allocation| Ownership::Allocation(allocation.id)),
        }
    }

    pub fn upload_padded(&mut self, image: &Image) -> Part {
        let size = image.size().as_dvec2();
        let padding = software::padding(image.size());
        let padded = image.padded(padding);
        let part = self.upload_part(&padded, padded.whole(), [Edge::Clamp; 2]);
        let texel = part.uv_size / padded.size().as_dvec2();
        let paint = image.paint_bounds();
        // Filtering spreads the paint by half a texel.
        let range = Rect { min: (paint.origin.as_dvec2() - 0.5) / size, max: (paint.end().as_dvec2() + 0.5) / size };
        Part { range, uv_origin: part.uv_origin + texel * padding.as_dvec2(), uv_size: texel * size, ..part }
    }

    pub fn upload_whole(&mut self, image: &Image, edges: [Edge; 2], form: Form) -> Part {
        let page = self.add_page(image.size(), edges, form);
        let mut image = image.clone();
        for level in 0..self.pages[&page].texture.mip_level_count() {
            if level > 0 {
                image = image.cut(image.whole(), (image.size() / 2).max(UVec2::ONE));
            }
            self.write(Destination { page, mip_level: level, corner: UVec2::ZERO }, &image, image.whole(), None);
        }
        Part {
            range: Rect::UNIT,
            page,
            uv_origin: DVec2::ZERO,
            uv_size: DVec2::ONE,
            atlas_side: None,
            ownership: Ownership::Page,
        }
    }

    /// Finds room in the atlas, doubling it while the GPU allows.
    fn allocate(&mut self, size: UVec2) -> Option<guillotiere::Allocation> {
        loop {
            let allocation = self.atlas.allocate(size2(size.x as i32, size.y as i32));
            let side = self.atlas.size().width as u32 * 2;
            if allocation.is_some() || side > LARGEST_ATLAS.min(self.device.limits().max_texture_dimension_2d) {
                return allocation;
            }
            self.atlas.grow(size2(side as i32, side as i32));
            let larger = self.new_page(UVec2::splat(side), [Edge::Clamp; 2], Form::Parts);
            let from = &self.pages[&ATLAS].texture;
            let to = &larger.texture;
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
            self.queue.submit([encoder.finish()]);
            self.pages.insert(ATLAS, larger);
        }
    }

    /// Copies `tile` of `image` to a texture. With `border`, it takes one more pixel on each side.
    fn write(&mut self, destination: Destination, image: &Image, tile: Region, border: Option<[Edge; 2]>) {
        let Destination { page, mip_level, corner } = destination;
        let margin = if border.is_some() { 1 } else { 0 };
        let [across, down] = border.unwrap_or([Edge::Clamp; 2]);
        let size = tile.size + 2 * margin;
        let start = tile.origin.as_i64vec2();
        let end = tile.end().as_i64vec2();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 4), ..Default::default() };
        let band_height = (STAGED / 4 / size.x).max(1);
        let mut band = Vec::new();
        for top in (0..size.y).step_by(band_height as usize) {
            let height = band_height.min(size.y - top);
            band.clear();
            for y in (top..top + height).map(|y| start.y + i64::from(y) - i64::from(margin)) {
                let row = image.row(down.resolve(y, image.size().y));
                if border.is_some() {
                    band.push(row.get(across.resolve(start.x - 1, image.size().x)));
                }
                row.copy_to(&mut band, tile.columns());
                if border.is_some() {
                    band.push(row.get(across.resolve(end.x, image.size().x)));
                }
            }
            swap_channels_for(&mut band, self.format);
            let origin = wgpu::Origin3d { x: corner.x, y: corner.y + top, z: 0 };
            let to = wgpu::TexelCopyTextureInfo { mip_level, origin, ..self.pages[&page].texture.as_image_copy() };
            self.queue.write_texture(to, band.as_flattened(), layout, extent(size.with_y(height)));
            self.note_staged(size_of_val(&*band));
        }
    }

    /// wgpu keeps a copy of all that is written until the GPU has read it. PendingSheet for the last
    /// batch but one keeps that small, and the GPU busy.
    fn note_staged(&mut self, bytes: usize) {
        self.uploaded += bytes;
        self.staged += bytes;
        if self.staged >= STAGED as usize / 2 {
            self.staged = 0;
            let submission = self.queue.submit([]);
            if let Some(previous) = self.in_flight.replace(submission) {
                // A lost device makes itself known when the frame is drawn.
                let _ = self.device.poll(wgpu::PollType::Wait { submission_index: Some(previous), timeout: None });
            }
        }
    }

    fn add_page(&mut self, size: UVec2, edges: [Edge; 2], form: Form) -> PageId {
        let page = self.new_page(size, edges, form);
        self.pages.insert(self.next_page, page);
        self.next_page += 1;
        self.next_page - 1
    }

    fn new_page(&mut self, size: UVec2, edges: [Edge; 2], form: Form) -> Page {
        use wgpu::{BindingResource, TextureUsages};
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("multiplane image"),
            size: extent(size),
            mip_level_count: if form == Form::Mipmapped { size.max_element().ilog2() + 1 } else { 1 },
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        let groups = [Filter::Linear, Filter::Nearest].map(|filter| {
            let sampler = self.samplers.entry((filter, edges, form));
            let sampler = sampler.or_insert_with(|| new_sampler(&self.device, filter, edges, form));
            let entries = [(0, BindingResource::TextureView(&view)), (1, BindingResource::Sampler(sampler))];
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("multiplane image"),
                layout: &self.layout,
                entries: &entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
            })
        });
        Page { texture, groups }
    }
}

fn new_sampler(device: &wgpu::Device, filter: Filter, edges: [Edge; 2], form: Form) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = edges.map(|edge| match edge {
        Edge::Clamp => wgpu::AddressMode::ClampToEdge,
        Edge::Wrap => wgpu::AddressMode::Repeat,
        Edge::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let filter = if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    let mipmapped = form == Form::Mipmapped;
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("multiplane image"),
        address_mode_u,
        address_mode_v,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if mipmapped { wgpu::MipmapFilterMode::Linear } else { wgpu::MipmapFilterMode::Nearest },
        ..Default::default()
    })
}

fn tiles(region: Region, side: u32) -> impl Iterator<Item = Region> {
    let starts = move |axis: usize| (region.origin[axis]..region.end()[axis]).step_by(side as usize);
    let origins = starts(1).flat_map(move |y| starts(0).map(move |x| UVec2::new(x, y)));
    origins.map(move |origin| Region { origin, size: (region.end() - origin).min(UVec2::splat(side)) })
}

pub(in crate::render) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}
