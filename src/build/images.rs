//! Gives nodes their images, which may be layers of paint files.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::refuse;
use crate::{
    art::{ColorProfiles, Painting, Picture, Region, painting::undrawn},
    base::{Color, diagnostic::nearest},
    document::{Document, Field, Place, Report, Want},
    files::{AssetCache, FileError, FileReader, beside},
    scene::{Action, Node},
};

/// A document's images, by their numbers there.
pub(super) struct Images {
    /// `None` for one that is faulty.
    shown: Vec<Option<Picture>>,
    /// The same in the colours that their files store, for those that have a colour key.
    stored: HashMap<u32, Picture>,
    keyed: HashMap<(u32, Color), Picture>,
}

impl Images {
    /// With the pixels that are stored as `key` made transparent.
    pub fn get(&mut self, number: u32, key: Option<Color>) -> Option<&Picture> {
        let shown = self.shown[number as usize].as_ref()?;
        let Some(key) = key else { return Some(shown) };
        let stored = self.stored.get(&number)?;
        let keyed = || Picture { image: shown.image.keyed(&stored.image, key), ..shown.clone() };
        Some(self.keyed.entry((number, key)).or_insert_with(keyed))
    }
}

/// Notes in `sources` the files of those that are one.
pub(super) fn load(
    document: &mut Document,
    (files, cache): (&FileReader, &AssetCache),
    sources: &mut HashMap<usize, PathBuf>,
    report: &mut Report<'_>,
) -> Images {
    let holder = report.file;
    // Each paint file is read once, however many of its layers are named.
    let named = document.images.iter().map(|(written, _)| split(written).0);
    let paint_files: HashSet<_> = named.filter(|file| Painting::is_named(file.as_ref())).collect();
    let read = |file| (file, beside(holder, file).and_then(|path| cache.painting(files, &path)));
    let paintings: HashMap<_, _> = paint_files.into_par_iter().map(read).collect();

    let load = |written: &str, profiles: ColorProfiles| {
        let (file, layer) = split(written);
        match paintings.get(file) {
            Some(Ok(painting)) => layer_of(painting, &holder.with_file_name(file), layer, profiles).map_err(Some),
            Some(Err(_)) => Err(None),
            None => Ok(beside(holder, file).and_then(|path| cache.image(files, &path, profiles))?.into()),
        }
    };
    let profiles = document.color_profiles;
    let pictures: Vec<_> =
        document.images.par_iter().with_max_len(1).map(|(written, _)| load(written, profiles)).collect();

    let mut told = HashSet::default();
    for (picture, (written, user)) in pictures.iter().zip(&document.images) {
        let (at, file) = (document.entries[*user as usize].at, split(written).0);
        match (picture, paintings.get(file)) {
            (Ok(picture), painting) => {
                sources.extend(painting.is_none().then(|| (picture.image.id(), holder.with_file_name(file))));
                for warning in &picture.warnings {
                    report.add(Place::Value(at, Field::Image), undrawn(file.as_ref(), warning));
                }
            }
            (Err(Some(fault)), _) => refuse(report, at, Field::Image, "image", fault),
            (Err(None), Some(Err(fault))) if told.insert(file) => refuse(report, at, Field::Image, "paint file", fault),
            (Err(None), _) => {}
        }
    }
    for (node, entry) in document.nodes.iter_mut().zip(&mut document.entries) {
        match entry.image.map(|number| &pictures[number as usize]) {
            Some(Ok(picture)) => show(picture, node),
            Some(Err(_)) => entry.is_faulty = true,
            None => {}
        }
    }
    let load_stored = |number: u32| {
        let shown = pictures[number as usize].as_ref().ok()?;
        let written = &document.images[number as usize].0;
        let may_differ = shown.image.is_color_tagged() || paintings.contains_key(split(written).0);
        Some((number, if may_differ { load(written, ColorProfiles::Ignore).ok()? } else { shown.clone() }))
    };
    let stored = keyed_images(document).into_iter().filter_map(load_stored).collect();
    Images { shown: pictures.into_iter().map(Result::ok).collect(), stored, keyed: HashMap::default() }
}

/// The numbers of the images that a node or a tile set gives a colour key.
fn keyed_images(document: &Document) -> HashSet<u32> {
    let mut numbers = HashSet::default();
    for (slot, want) in &document.wants {
        match want {
            Want::ColorKey(_) => numbers.extend(document.entries[*slot as usize].image),
            Want::Tiles(map) => numbers.extend(map.sets.iter().filter_map(|set| set.color_key.and(set.image))),
            Want::Text(_) | Want::Shader { .. } | Want::Include { .. } => {}
        }
    }
    numbers
}

/// The file, and the layer after the `#` that follows a paint file's name. Any other `#` is part of a name.
fn split(written: &str) -> (&str, Option<&str>) {
    let mut splits = written.match_indices('#').map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
    splits.find(|(file, _)| Painting::is_named(file.as_ref())).unwrap_or((written, None))
}

fn layer_of(
    painting: &Painting,
    path: &Path,
    layer: Option<&str>,
    profiles: ColorProfiles,
) -> Result<Picture, FileError> {
    let missing = || {
        let (layer, all) = (layer.unwrap_or_default(), painting.all_layers());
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
