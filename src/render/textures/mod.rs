//! Images on the GPU.
//!
//! What is uploaded is a *piece*: one region of an image at one mip level, with a border of the
//! pixels that filtering may read. So a piece never shows its neighbours in a sheet or in the
//! atlas, and the fragment shader has nothing to clamp. The level is chosen on the CPU, which keeps
//! the other levels out of memory.

mod store;
mod tones;

use std::{
    hash::{Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use foldhash::HashMap;
use glam::{DVec2, UVec2};

pub(super) use self::store::{PageId, Part, extent};
pub(super) use self::tones::ToneNumber;
use self::{store::Store, tones::Tones};
use crate::{
    art::{Coverage, Edge, Image, Region, WeakImage},
    base::{Rect, Tone},
    scene::Filter,
};

/// A piece counts as in use for this many frames after it was drawn.
const RECENT_FRAMES: u64 = 16;
/// Pieces that are not in use are kept up to this many bytes, for scrolling back and for animations.
const MAX_IDLE_BYTES: usize = 32 << 20;
/// What a piece costs besides its texels.
const PIECE_BYTES: usize = 1 << 10;
/// Regions share their image only once they have taken more texels than this, and only if they are this large.
const MIN_SHARED_TEXELS: u64 = 1 << 20;
const MIN_SHARED_SIDE: u32 = 32;

/// What is asked of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Request {
    pub region: Region,
    /// How often the region is halved on each axis.
    pub level: [u8; 2],
    pub edges: [Edge; 2],
    pub form: Form,
    /// 0 leaves its colours alone.
    pub tone: ToneNumber,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// Trimmed to its painted pixels, and cut to fit the GPU's textures.
    Parts,
    /// Amid transparent pixels, for `software::boxed`.
    Padded,
    /// A texture of its own, for quads that read beyond its edges.
    Whole,
    /// The same with all smaller levels, for quads that recede from the eye.
    Mipmapped,
}

/// The kinds of quad that pieces are looked up for. Still ones stay on the GPU, and keep theirs in use until replaced.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    Still,
    Live,
}

/// An image's id, and what is asked of it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(usize, Request);

impl Hash for Key {
    /// Every quad looks its piece up, and a field at a time is several times as slow.
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self(image, Request { region, level, tone, .. }) = self;
        hasher.write_usize(*image ^ *tone as usize);
        hasher.write_u64(u64::from(region.origin.x) << 36 ^ u64::from(region.origin.y) << 8 ^ u64::from(level[0]));
    }
}

/// One region of an image at one mip level, on the GPU.
pub(super) struct Piece {
    source: WeakImage,
    source_size: UVec2,
    pub coverage: Arc<Coverage>,
    /// One texel, in fractions of the piece.
    pub texel: DVec2,
    pub parts: Vec<Part>,
    sharing: Sharing,
    bytes: usize,
    /// For each [`Usage`], the last frame in which it was looked up.
    last_used: [AtomicU64; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    /// It has a copy of all its pixels.
    None,
    /// It is a whole image, whose regions share its pixels.
    Lends,
    /// It has only its rim, and borrows the rest from that piece.
    Borrows(Key),
}

pub(super) struct Textures {
    store: Store,
    pieces: HashMap<Key, Piece>,
    /// By the key of a whole image, the texels of those of its regions that have their own copies.
    copied: HashMap<Key, u64>,
    tones: Tones,
    white: Image,
    atlas_side: f64,
    /// Counted from 1.
    frame: u64,
    usage: Usage,
    /// The frame in which the still quads were written, unless they have lost a piece since.
    still_frame: Option<u64>,
}

impl Textures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layout: &wgpu::BindGroupLayout) -> Self {
        let store = Store::new(device, queue, layout);
        Self {
            atlas_side: store.atlas_side(),
            store,
            pieces: HashMap::default(),
            copied: HashMap::default(),
            tones: Tones::default(),
            white: Image::from_premultiplied(UVec2::ONE, vec![[255; 4]]),
            frame: 0,
            usage: Usage::Live,
            still_frame: None,
        }
    }

    /// Frees the pieces of images that are gone, and those that have long been idle.
    pub fn begin_frame(&mut self, scene_changed: bool) {
        self.frame += 1;
        if scene_changed || self.frame.is_multiple_of(RECENT_FRAMES) {
            self.free(|_, piece| !piece.source.is_alive());
        }
        if self.frame.is_multiple_of(RECENT_FRAMES) {
            self.free_idle();
        }
        // A slider leaves a tone behind in each frame, each with whole layers that nothing will ask for again.
        let unused = self.tones.begin_frame(scene_changed);
        if !unused.is_empty() {
            self.free(|Key(_, request), _| unused.contains(&request.tone));
        }
    }

    /// The number by which a [`Request`] asks for `tone`. `None` if it has none yet.
    pub fn tone_number(&self, tone: &Tone) -> Option<ToneNumber> {
        self.tones.get(tone)
    }

    pub fn require_tone(&mut self, tone: &Tone) -> ToneNumber {
        self.tones.require(tone)
    }

    /// Whether the still quads have to be written again.
    pub fn has_lost_still(&self) -> bool {
        self.still_frame.is_none()
    }

    pub fn begin_writing(&mut self, usage: Usage) {
        self.usage = usage;
        if let Usage::Still = usage {
            self.still_frame = Some(self.frame);
        }
    }

    /// A piece that has been uploaded. No image stands for one white pixel.
    #[inline]
    pub fn get(&self, image: Option<&Image>, request: Request) -> Option<&Piece> {
        let piece = self.pieces.get(&Key(image.unwrap_or(&self.white).id(), request))?;
        // Several threads come here for each quad, and a store would take the cache line from the others.
        let last_used = &piece.last_used[self.usage as usize];
        if last_used.load(Relaxed) != self.frame {
            last_used.store(self.frame, Relaxed);
        }
        Some(piece)
    }

    /// As `get`, but uploads the piece if it is not there yet. That may make the atlas grow.
    #[inline]
    pub fn require(&mut self, image: Option<&Image>, request: Request) -> &Piece {
        if self.get(image, request).is_none() {
            self.upload(&image.unwrap_or(&self.white).clone(), request);
        }
        self.get(image, request).expect("it has been uploaded")
    }

    /// If the atlas has grown, corrects the pieces in it and returns `true`: all quads must then be written again.
    pub fn follow_growth(&mut self) -> bool {
        let side = self.store.atlas_side();
        if self.atlas_side == side {
            return false;
        }
        self.atlas_side = side;
        for part in self.pieces.values_mut().flat_map(|piece| &mut piece.parts) {
            part.follow_atlas(side);
        }
        true
    }

    pub fn group(&self, page: PageId, filter: Filter) -> &wgpu::BindGroup {
        self.store.group(page, filter)
    }

    pub fn take_uploaded(&mut self) -> usize {
        std::mem::take(&mut self.store.uploaded)
    }

    #[cold]
    fn upload(&mut self, source: &Image, request: Request) {
        let Request { region, edges, form, .. } = request;
        let whole = request.for_whole(source.size());
        let lender = if self.should_share(source, request) { Some(self.lend(source, whole)) } else { None };
        let uploaded_before = self.store.uploaded;
        let largest = if form == Form::Parts { u32::MAX } else { self.store.largest_side() };
        let plain = source.cut(region, request.size().min(UVec2::splat(largest)));
        let image = self.tones.tone(request.tone).map_or_else(|| plain.clone(), |tone| plain.toned(tone));
        let parts = match (form, lender) {
            (_, Some(lender)) => self.rim_and_borrowed(&image, request, source.size(), lender),
            (Form::Parts, None) => self.store.upload_parts(&image, painted(&image, edges), edges),
            (Form::Padded, None) => vec![self.store.upload_padded(&image)],
            (Form::Whole | Form::Mipmapped, None) => vec![self.store.upload_whole(&image, edges, form)],
        };
        // The lender's pixels are averaged in other boxes than those of `image`.
        let is_known = lender.is_none() || request.level == [0; 2];
        let piece = Piece {
            source: source.downgrade(),
            source_size: source.size(),
            coverage: if is_known { plain.coverage().clone() } else { Arc::new(Coverage::unknown(image.size())) },
            texel: image.size().as_dvec2().recip(),
            parts,
            sharing: lender.map_or(Sharing::None, Sharing::Borrows),
            bytes: PIECE_BYTES + self.store.uploaded - uploaded_before,
            last_used: Default::default(),
        };
        if lender.is_none() && request.can_share(source.size()) {
            *self.copied.entry(Key(source.id(), whole)).or_default() += request.texels();
        }
        self.pieces.insert(Key(source.id(), request), piece);
    }

    /// A sheet's cells never add up to more than the sheet. Regions that overlap do, and from then on they share it.
    fn should_share(&self, source: &Image, request: Request) -> bool {
        let whole = Key(source.id(), request.for_whole(source.size()));
        let copied = self.copied.get(&whole).copied().unwrap_or(0) + request.texels();
        let is_lent = self.pieces.get(&whole).is_some_and(|piece| piece.sharing == Sharing::Lends);
        request.can_share(source.size()) && (is_lent || copied > MIN_SHARED_TEXELS + whole.1.texels() * 5 / 4)
    }

    /// Uploads the whole image for its regions to borrow from.
    fn lend(&mut self, source: &Image, whole: Request) -> Key {
        self.require(Some(source), whole);
        let key = Key(source.id(), whole);
        self.pieces.entry(key).and_modify(|piece| piece.sharing = Sharing::Lends);
        key
    }

    /// Only at its rim does filtering read beyond a region, so only that needs pixels of its own.
    fn rim_and_borrowed(&mut self, image: &Image, request: Request, source_size: UVec2, lender: Key) -> Vec<Part> {
        // A shrunk lender has texels that straddle the region's edge.
        let rim = UVec2::from(request.level.map(|level| if level == 0 { 1 } else { 2 }));
        let lines = [UVec2::ZERO, rim, image.size() - rim, image.size()];
        let cell = |column: usize, row: usize| {
            let origin = UVec2::new(lines[column].x, lines[row].y);
            Region { origin, size: UVec2::new(lines[column + 1].x, lines[row + 1].y) - origin }
        };
        let fractions = |region: Region, size: UVec2| Rect {
            min: region.origin.as_dvec2() / size.as_dvec2(),
            max: region.end().as_dvec2() / size.as_dvec2(),
        };
        let within = fractions(request.region, source_size);
        let inside = fractions(cell(1, 1), image.size());
        let mut parts: Vec<_> =
            self.pieces[&lender].parts.iter().filter_map(|part| part.borrowed(within, inside)).collect();
        for (column, row) in [(0, 0), (2, 0), (0, 2), (2, 2), (1, 0), (1, 2), (0, 1), (2, 1)] {
            parts.extend(self.store.upload_parts(image, cell(column, row), request.edges));
        }
        parts
    }

    /// From the longest idle on, until the others are within their allowance.
    fn free_idle(&mut self) {
        let mut last_used: HashMap<Key, u64> = HashMap::default();
        let mut note_use = |key: Key, frame: u64| {
            let latest = last_used.entry(key).or_default();
            *latest = frame.max(*latest);
        };
        for (&key, piece) in &self.pieces {
            let [still, live] = piece.last_used.each_ref().map(|frame| frame.load(Relaxed));
            let frame = if Some(still) == self.still_frame { self.frame } else { still.max(live) };
            note_use(key, frame);
            // A lender counts as used whenever a borrower is, so it is never freed before them.
            if let Sharing::Borrows(lender) = piece.sharing {
                note_use(lender, frame);
            }
        }
        let is_idle = |&(_, &frame): &(&Key, &u64)| frame + RECENT_FRAMES < self.frame;
        let mut idle: Vec<_> =
            last_used.iter().filter(is_idle).map(|(key, &frame)| (frame, self.pieces[key].bytes)).collect();
        idle.sort_unstable_by(|a, b| b.cmp(a));
        let mut kept_bytes = 0;
        for (frame, bytes) in idle {
            kept_bytes += bytes;
            if kept_bytes > MAX_IDLE_BYTES {
                self.free(|key, _| last_used[key] <= frame);
                break;
            }
        }
    }

    fn free(&mut self, is_unwanted: impl Fn(&Key, &Piece) -> bool) {
        for (Key(image, request), piece) in self.pieces.extract_if(|key, piece| is_unwanted(key, piece)) {
            for part in &piece.parts {
                self.store.free(part);
            }
            if Some(piece.last_used[Usage::Still as usize].load(Relaxed)) == self.still_frame {
                self.still_frame = None;
            }
            let whole = Key(image, request.for_whole(piece.source_size));
            if piece.sharing == Sharing::None && request.can_share(piece.source_size) {
                self.copied.entry(whole).and_modify(|copied| *copied -= request.texels());
            }
        }
        self.copied.retain(|_, copied| *copied > 0);
    }
}

impl Request {
    /// In texels.
    fn size(&self) -> UVec2 {
        UVec2::from([0, 1].map(|axis| self.region.size[axis].div_ceil(1 << self.level[axis])))
    }

    fn texels(&self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    fn can_share(&self, image_size: UVec2) -> bool {
        self.form == Form::Parts && self.region.size != image_size && self.size().min_element() >= MIN_SHARED_SIDE
    }

    /// The request that this one would borrow from.
    fn for_whole(&self, image_size: UVec2) -> Self {
        Self { region: Region { origin: UVec2::ZERO, size: image_size }, edges: [Edge::Clamp; 2], ..*self }
    }
}

/// The part of an image in which filtering can give anything but transparency.
fn painted(image: &Image, edges: [Edge; 2]) -> Region {
    let bounds = image.paint_bounds();
    if bounds.size == UVec2::ZERO {
        return bounds;
    }
    let mut start = bounds.origin.saturating_sub(UVec2::ONE);
    let mut end = (bounds.end() + 1).min(image.size());
    for axis in (0..2).filter(|&axis| edges[axis] == Edge::Wrap) {
        start[axis] = 0;
        end[axis] = image.size()[axis];
    }
    Region { origin: start, size: end - start }
}
