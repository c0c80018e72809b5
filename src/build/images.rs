//! Gives nodes their images, which may be layers of paint files.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{MissingArt, refuse};
use crate::{
    art::{
        ColorProfiles, Image, Painting, Picture, Region, Tiles,
        painting::{split_reference, undrawn_warning},
    },
    base::{Color, diagnostic::nearest},
    document::{Field, ImageUse, NodeTable, Place, Report, TilesSpec},
    files::{AssetCache, FileError, FileReader, beside},
    scene::{Action, Node},
};

/// The images of one file. Those of its nodes have their numbers in the table, and those of its tiles follow.
pub(super) struct Images {
    numbers: HashMap<Arc<str>, usize>,
    /// `None` for one that is faulty.
    shown: Vec<Option<Picture>>,
    /// The same in the colours that their files store, for those that have a colour key.
    stored: HashMap<usize, Picture>,
    keyed: HashMap<(usize, Color), Picture>,
    /// The file of each image that is one, by the image's id.
    files: Vec<(usize, PathBuf)>,
    /// The files that could not be found.
    pub missing: Vec<PathBuf>,
    /// The numbers of the images that stand in for those.
    stand_ins: HashSet<usize>,
}

/// Reads the images that the scene file `holder` names.
struct ImageReader<'a> {
    holder: &'a Path,
    files: &'a FileReader,
    cache: &'a AssetCache,
    /// Each paint file is read once, however many of its layers are named.
    paintings: HashMap<&'a str, Result<Arc<Painting>, FileError>>,
}

enum Fault<'a> {
    Image(FileError),
    Painting(&'a FileError),
}

impl Images {
    pub fn load(
        table: &NodeTable,
        holder: &Path,
        files: &FileReader,
        cache: &AssetCache,
        missing_art: MissingArt,
        report: &mut Report,
    ) -> Self {
        let (uses, numbers) = number_images(table);
        let reader = ImageReader::new(&uses, holder, files, cache);
        let profiles = table.scene().color_profiles;
        let pictures: Vec<_> = uses.par_iter().with_max_len(1).map(|used| reader.read(&used.path, profiles)).collect();

        let mut image_files = Vec::new();
        let mut told = HashSet::default();
        let mut missing = Vec::new();
        let mut stand_ins = HashSet::default();
        for (number, (picture, used)) in pictures.iter().zip(&uses).enumerate() {
            let (file, _) = split_reference(&used.path);
            let field = if number < table.images.len() { Field::Image } else { Field::Tiles };
            if let Err(fault) = picture
                && fault.error().is_not_found()
            {
                missing.push(fault.error().path.clone());
                if missing_art == MissingArt::StandIn {
                    stand_ins.insert(number);
                    continue;
                }
            }
            match picture {
                Ok(picture) => {
                    if !reader.paintings.contains_key(file) {
                        image_files.push((picture.image.id(), holder.with_file_name(file)));
                    }
                    for warning in &picture.warnings {
                        report.add(Place::Value(used.first_user, field), undrawn_warning(file.as_ref(), warning));
                    }
                }
                Err(Fault::Image(fault)) => _ = refuse(report, used.first_user, field, "image", fault),
                Err(Fault::Painting(fault)) if told.insert(file) => {
                    refuse(report, used.first_user, field, "paint file", fault);
                }
                Err(Fault::Painting(_)) => {}
            }
        }
        let mut shown: Vec<_> = pictures.into_iter().map(Result::ok).collect();
        let read_stored = |number: usize| Some((number, reader.stored(&uses[number].path, shown[number].as_ref()?)?));
        let stored = keyed_images(table, &numbers).into_iter().filter_map(read_stored).collect();
        for &number in &stand_ins {
            shown[number] = Some(stand_in().into());
        }
        Self { numbers, shown, stored, keyed: HashMap::default(), files: image_files, missing, stand_ins }
    }

    pub fn files(&self) -> impl Iterator<Item = (usize, PathBuf)> {
        self.files.iter().cloned()
    }

    /// Gives each node its image.
    pub fn show_in(&self, table: &mut NodeTable) {
        for index in 0..table.len() {
            let Some(number) = table.image_number(index) else { continue };
            let node = &mut table.nodes[index as usize];
            let is_stand_in = self.stand_ins.contains(&number);
            if is_stand_in && let Some(region) = node.region() {
                node.set_size(node.own_size().unwrap_or(region.size.as_dvec2()));
                node.set_region(None);
            }
            if let Some(picture) = &self.shown[number] {
                show(picture, node);
            }
            if is_stand_in || self.shown[number].is_none() {
                table.faulty.insert(index);
            }
        }
    }

    /// With the pixels that are stored as `key` made transparent.
    pub fn get(&mut self, number: usize, key: Option<Color>) -> Option<&Picture> {
        let shown = self.shown[number].as_ref()?;
        let Some(key) = key else { return Some(shown) };
        let stored = self.stored.get(&number)?;
        let keyed = || Picture { image: shown.image.keyed(&stored.image, key), ..shown.clone() };
        Some(self.keyed.entry((number, key)).or_insert_with(keyed))
    }

    /// `None` if one of its images is faulty.
    pub fn tiles(&mut self, tiles: &TilesSpec) -> Option<Tiles> {
        let first_frame = |path: String, key| Some(self.get(self.numbers[path.as_str()], key)?.first_frame());
        tiles.map().clone().with_images(first_frame).map(Tiles::new)
    }
}

impl Fault<'_> {
    fn error(&self) -> &FileError {
        match self {
            Self::Image(error) => error,
            Self::Painting(error) => error,
        }
    }
}

/// Chequered, and sheer enough to leave the layers behind it in sight.
fn stand_in() -> Image {
    let pixel = |x: u32, y: u32| {
        image::Rgba(if (x / 16 + y / 16).is_multiple_of(2) { [255, 60, 200, 150] } else { [40, 10, 40, 90] })
    };
    Image::from_rgba(image::RgbaImage::from_fn(128, 128, pixel))
}

impl<'a> ImageReader<'a> {
    fn new(uses: &'a [ImageUse], holder: &'a Path, files: &'a FileReader, cache: &'a AssetCache) -> Self {
        let named = uses.iter().map(|used| split_reference(&used.path).0);
        let paint_files: HashSet<_> = named.filter(|file| Painting::has_known_extension(file.as_ref())).collect();
        let read = |file| (file, beside(holder, file).and_then(|path| cache.painting(files, &path)));
        Self { holder, files, cache, paintings: paint_files.into_par_iter().map(read).collect() }
    }

    fn read(&self, written: &str, profiles: ColorProfiles) -> Result<Picture, Fault<'_>> {
        let (file, layer) = split_reference(written);
        let picture = match self.paintings.get(file) {
            Some(Ok(painting)) => layer_of(painting, &self.holder.with_file_name(file), layer, profiles),
            Some(Err(fault)) => return Err(Fault::Painting(fault)),
            None => {
                beside(self.holder, file).and_then(|path| Ok(self.cache.image(self.files, &path, profiles)?.into()))
            }
        };
        picture.map_err(Fault::Image)
    }

    /// The picture that is `shown`, in the colours that its file stores.
    fn stored(&self, written: &str, shown: &Picture) -> Option<Picture> {
        let may_differ = shown.image.is_color_tagged() || self.paintings.contains_key(split_reference(written).0);
        if may_differ { self.read(written, ColorProfiles::Ignore).ok() } else { Some(shown.clone()) }
    }
}

/// The images of the nodes and then those of their tiles, with the number of each path.
fn number_images(table: &NodeTable) -> (Vec<ImageUse>, HashMap<Arc<str>, usize>) {
    let mut uses = table.images.clone();
    let mut numbers: HashMap<_, _> = uses.iter().map(|used| used.path.clone()).zip(0..).collect();
    for (&index, extras) in &table.extras {
        let sets = extras.tiles.iter().flat_map(|tiles| &tiles.map().sets);
        for path in sets.filter_map(|set| set.image.as_deref()) {
            if !numbers.contains_key(path) {
                numbers.insert(path.into(), uses.len());
                uses.push(ImageUse { path: path.into(), first_user: index });
            }
        }
    }
    (uses, numbers)
}

/// The numbers of the images that a node or a set of tiles gives a colour key.
fn keyed_images(table: &NodeTable, numbers: &HashMap<Arc<str>, usize>) -> HashSet<usize> {
    let mut keyed = HashSet::default();
    for (&index, extras) in &table.extras {
        if extras.color_key.is_some() {
            keyed.extend(table.image_number(index));
        }
        let sets = extras.tiles.iter().flat_map(|tiles| &tiles.map().sets).filter(|set| set.color_key.is_some());
        keyed.extend(sets.filter_map(|set| set.image.as_deref()).map(|path| numbers[path]));
    }
    keyed
}

fn layer_of(
    painting: &Painting,
    path: &Path,
    layer: Option<&str>,
    profiles: ColorProfiles,
) -> Result<Picture, FileError> {
    let missing = || {
        let layer = layer.unwrap_or_default();
        let all = painting.all_layers();
        let known: Vec<_> = all.iter().map(|layers| layers[0].reference.as_str()).collect();
        let hint = match nearest(layer, known.iter().copied()) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("it has `{}`", known.join("`, `")),
        };
        FileError::content(path, format!("it has no layer `{layer}`"), hint)
    };
    painting.picture(layer, profiles).ok_or_else(missing)?.map_err(|error| FileError::image(path, error))
}

/// An animated layer plays its frames, unless the node takes a region of the first.
fn show(Picture { image, cell, frames, .. }: &Picture, node: &mut Node) {
    node.set_content(image.clone());
    if !frames.is_empty() && node.region().is_none() {
        node.set_region(Region::new(0, 0, cell.x, cell.y));
        let steps = frames.iter().map(|&(cell, seconds)| Action::Frames(seconds, vec![cell]));
        let actions = [node.actions(), &[Action::Sequence(steps.collect()).forever()]].concat();
        node.set_actions(actions);
    }
}
