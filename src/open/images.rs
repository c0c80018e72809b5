//! Gives nodes their images, which may be layers of paint files.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    files::{Files, Unusable, beside},
    import::undrawn,
    library::Library,
    resolve::refuse,
};
use crate::{
    Action, Image, Node, Region,
    art::{Painting, Picture},
    diagnostic::nearest,
    document::{Document, Field, Place, Report},
};

/// Returns each of the document's images, unless it is faulty. Notes in `sources` the files of those that are one.
pub(super) fn load(
    document: &mut Document,
    (files, library): (&Files, &Library),
    sources: &mut HashMap<usize, PathBuf>,
    report: &mut Report<'_>,
) -> Vec<Option<Image>> {
    let holder = report.file;
    // Each paint file is read once, however many of its layers are named.
    let named = document.images.iter().map(|(written, _)| split(written).0);
    let paint_files: HashSet<_> = named.filter(|file| Painting::is_named(file.as_ref())).collect();
    let read = |file| (file, beside(holder, file).and_then(|path| library.painting(files, &path)));
    let paintings: HashMap<_, _> = paint_files.into_par_iter().map(read).collect();

    let load = |written: &str| {
        let (file, layer) = split(written);
        match paintings.get(file) {
            Some(Ok(painting)) => layer_of(painting, &holder.with_file_name(file), layer).map_err(Some),
            Some(Err(_)) => Err(None),
            None => Ok(beside(holder, file).and_then(|path| library.image(files, &path))?.into()),
        }
    };
    let pictures: Vec<_> = document.images.par_iter().with_max_len(1).map(|(written, _)| load(written)).collect();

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
    pictures.into_iter().map(|picture| picture.ok().map(|picture| picture.first_frame())).collect()
}

/// The file, and the layer after the `#` that follows a paint file's name. Any other `#` is part of a name.
fn split(written: &str) -> (&str, Option<&str>) {
    let mut splits = written.match_indices('#').map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
    splits.find(|(file, _)| Painting::is_named(file.as_ref())).unwrap_or((written, None))
}

fn layer_of(painting: &Painting, path: &Path, layer: Option<&str>) -> Result<Picture, Unusable> {
    let missing = || {
        let (layer, all) = (layer.unwrap_or_default(), painting.all_layers());
        let known: Vec<_> = all.iter().map(|layers| layers[0].reference.as_str()).collect();
        let hint = match nearest(layer, known.iter().copied()) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("it has `{}`", known.join("`, `")),
        };
        Unusable::content(path, format!("it has no layer `{layer}`"), hint)
    };
    painting.picture(layer).ok_or_else(missing)?.map_err(|error| Unusable::image(path, error))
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
