//! Bringing art into the scene: as layers, as props on a layer, or in the place of other art.

use std::path::{Path, PathBuf};

use glam::{BVec2, DVec2, UVec2};

use super::{
    Editor,
    arranging::{Berth, Destination},
    batch::Batch,
};
use crate::{
    art::{Image, Painting},
    base::Diagnostic,
    document::{Document, EditError, Field, Fragment, NodeSpec, SCENE, SpecId, quoted},
    files::{FileReader, paths},
    open::{Source, Unsaved},
    scene::{Content, Filter, Layer, Node, NodeId, Settings},
};

/// An image of this share of the design's width is a layer, whatever it shows.
const WIDE: f64 = 0.6;
/// A narrower one is a layer if it has this many pixels across, and its two sides share this much of their paint.
const NARROWEST_STRIP: u32 = 128;
const SHARED_SIDES: f64 = 0.1;
/// Images that come together and have one height of at least this are a pack.
const LOWEST_PACK: u32 = 96;
/// A layer that repeats within less than this share of the design takes no props.
const SHORTEST_PERIOD: f64 = 0.5;
/// Pixel art may fall short of the scene's height by this share of its own, before it is drawn one size larger.
const SHORTFALL: f64 = 0.01;

/// Imported layers, and the screen that they were made for.
struct Pack {
    settings: Settings,
    layers: Vec<Fragment>,
}

impl Editor {
    /// Adds scenery as layers, and other images as props, in one undo step. A prop goes on the layer at `pixel`, or without
    /// one on the selected layer. Returns notes on what was guessed.
    pub(crate) fn add_art(&mut self, files: &[PathBuf], pixel: Option<DVec2>) -> Result<Vec<String>, EditError> {
        let mut images = Vec::new();
        let mut sources = Vec::new();
        for file in files {
            if file.is_dir() || Painting::has_known_extension(file) {
                sources.push(Source::File(file.clone()));
            } else {
                images.push((file.clone(), self.read_image(file)?));
            }
        }
        let heights: Vec<_> = images.iter().map(|(_, image)| image.size().y).collect();
        let is_layer = |(_, image): &(PathBuf, Image)| {
            let height = image.size().y;
            let is_in_pack = height >= LOWEST_PACK && heights.iter().filter(|&&other| other == height).count() > 2;
            is_in_pack || self.is_scenery(image)
        };
        let (scenery, props): (Vec<_>, Vec<_>) = images.into_iter().partition(is_layer);
        if !scenery.is_empty() {
            sources.push(Source::from_paths(scenery.into_iter().map(|(file, _)| file).collect()));
        }
        let host = pixel.and_then(|pixel| self.pick(pixel)).or(self.selection);
        self.add(&sources, &props, host, pixel)
    }

    /// As [`Self::add_art`], but every image becomes a layer.
    pub(crate) fn add_layers(&mut self, files: &[PathBuf]) -> Result<Vec<String>, EditError> {
        let (images, others): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|file| Image::has_known_extension(file));
        let mut sources: Vec<_> = others.into_iter().map(Source::File).collect();
        if !images.is_empty() {
            sources.push(Source::from_paths(images));
        }
        self.add(&sources, &[], None, None)
    }

    /// Puts images on the selected layer, side by side in the middle of the view.
    pub(crate) fn add_props(&mut self, files: &[PathBuf]) -> Result<Vec<String>, EditError> {
        let read = |file: &PathBuf| Ok((file.clone(), self.read_image(file)?));
        let props = files.iter().map(read).collect::<Result<Vec<_>, Diagnostic>>()?;
        self.add(&[], &props, self.selection, None)
    }

    /// Adds a layer that needs no file.
    pub(crate) fn add_layer(&mut self, mut spec: NodeSpec) -> Result<(), EditError> {
        let ratio = self.ratio_for_new_layer().unwrap_or(1.0);
        let layer = spec.node.layer().unwrap_or_default();
        let offset = (layer.offset + self.scene.view().camera * ratio).round();
        spec.node.set_layer(Layer { ratio: DVec2::splat(ratio), offset, ..layer });
        let insert = |batch: &mut Batch<'_>| {
            let berth = batch.layer_berth()?;
            batch.insert_named(vec![spec.into()], berth)
        };
        let added = self.step(|editor| editor.batch(insert))?;
        self.select_written(&added);
        Ok(())
    }

    /// Gives `field` of each node another file. A new image keeps the height of the old one, and its own shape.
    pub(crate) fn set_file(&mut self, ids: &[SpecId], field: Field, file: &Path) -> Result<(), EditError> {
        let is_still_image = field == Field::Image && Image::has_known_extension(file);
        let pixels = if is_still_image { Some(self.read_image(file)?.size()) } else { None };
        let set_all = |batch: &mut Batch<'_>| {
            for &id in ids {
                let written = quoted(&batch.editor.written_path(id, file));
                let old = batch.spec(id)?.node;
                let keeps_region =
                    old.region().zip(pixels).is_some_and(|(region, pixels)| region.end().cmple(pixels).all());
                if field == Field::Image && !keeps_region {
                    batch.set(id, Field::Region, None)?;
                }
                batch.set(id, field, Some(written))?;
                if let Some((size, pixels)) = old.own_size().zip(pixels.filter(|_| !keeps_region)) {
                    let width = (size.y * f64::from(pixels.x) / f64::from(pixels.y)).round().max(1.0);
                    batch.change(id, |spec| spec.node.set_size(size.with_x(width)))?;
                }
            }
            Ok(())
        };
        self.step(|editor| editor.batch(set_all))
    }

    /// Whether no node draws anything.
    pub(crate) fn is_blank(&self) -> bool {
        !self.scene.node_ids().any(|node| self.scene[node].draws())
    }

    /// The images and paint files that the scene names and that could not be found.
    pub(crate) fn missing_art(&self) -> &[PathBuf] {
        &self.origins.missing_art
    }

    /// Whether the scene, as it is here, reads `file`.
    pub(crate) fn reads(&self, file: &Path) -> bool {
        self.paths().any(|known| known == file)
    }

    /// Puts `found` in the place of the one of `missing` that has its name, or else of the first. Any of the others that lie beside it are relinked too.
    pub(crate) fn relink(&mut self, missing: &[PathBuf], found: &Path) -> Result<(), EditError> {
        let beside = |file: &PathBuf| Some(found.with_file_name(file.file_name()?)).filter(|file| file.is_file());
        let named = missing.iter().position(|file| file.file_name() == found.file_name()).unwrap_or(0);
        let successor = |(number, file): (usize, &PathBuf)| {
            Some((paths::real_folder(file), if number == named { found.to_owned() } else { beside(file)? }))
        };
        let successors: Vec<_> = missing.iter().enumerate().filter_map(successor).collect();
        let relink_all = |batch: &mut Batch<'_>| {
            for id in batch.editor.all_written() {
                let folder = batch.editor.folder_of(id);
                let mut new = batch.spec(id)?;
                new.map_paths(&mut |written| {
                    let file = paths::real_folder(&folder.join(written));
                    let successor = successors.iter().find(|(missing, _)| *missing == file);
                    successor.map_or_else(|| written.to_owned(), |(_, found)| batch.editor.written_path(id, found))
                });
                batch.change(id, |spec| *spec = new)?;
            }
            Ok(())
        };
        self.step(|editor| editor.batch(relink_all))
    }

    /// The name of the image file that a node shows.
    pub(crate) fn art_name(&self, node: NodeId) -> Option<String> {
        let Content::Image(image) = self.scene[node].content() else { return None };
        let file = self.origins.image_files.get(&image.id())?;
        Some(file.file_stem()?.to_string_lossy().into_owned())
    }

    /// What the paths in the file of `id` start from.
    pub(super) fn folder_of(&self, id: SpecId) -> PathBuf {
        self.document(id).map(|open| open.path.with_file_name("")).unwrap_or_default()
    }

    /// How the file of `id` names `file`. A scene that lies in no folder yet names it in full.
    pub(super) fn written_path(&self, id: SpecId, file: &Path) -> String {
        let is_own_file = self.document(id).is_some_and(|open| open.key.is_none());
        match self.origins.unsaved_name {
            Some(Unsaved::Demo) if is_own_file && file.is_relative() && !file.exists() => paths::written(file),
            Some(Unsaved::Demo | Unsaved::Empty) if is_own_file => paths::written(&paths::real_folder(file)),
            _ => paths::relative_or_absolute(file, &self.folder_of(id)),
        }
    }

    /// The inverse of [`Self::written_path`]. The demo's own art has no other path.
    pub(super) fn absolute_path(&self, id: SpecId, written: &str) -> String {
        if matches!(self.origins.unsaved_name, Some(Unsaved::Demo)) {
            return written.to_owned();
        }
        paths::written(&paths::real_folder(&self.folder_of(id).join(written)))
    }

    pub(crate) fn read_image(&self, file: &Path) -> Result<Image, Diagnostic> {
        let reader = FileReader::new(None);
        self.origins.assets.cache.image(&reader, file, Default::default()).map_err(|fault| fault.diagnostic("image"))
    }

    /// Wide, or a strip whose two ends are cut to meet.
    fn is_scenery(&self, image: &Image) -> bool {
        let UVec2 { x: width, y: height } = image.size();
        let is_painted = |x, y| image.pixel(UVec2::new(x, y))[3] > 0;
        let shared_rows = (0..height).filter(|&y| is_painted(0, y) && is_painted(width - 1, y)).count();
        let is_strip =
            width >= NARROWEST_STRIP && width > height && shared_rows as f64 >= f64::from(height) * SHARED_SIDES;
        is_strip || f64::from(width) >= self.scene.settings().design_size.x * WIDE
    }

    /// The props go on the layer that `host` lies in.
    fn add(
        &mut self,
        sources: &[Source],
        props: &[(PathBuf, Image)],
        host: Option<NodeId>,
        pixel: Option<DVec2>,
    ) -> Result<Vec<String>, EditError> {
        let mut notes = Vec::new();
        let mut packs = Vec::new();
        for source in sources {
            let folder = paths::real(source.path()).with_file_name("");
            let imported = self.origins.import(source, &folder);
            packs.push(Pack::of(&imported.document?, &folder));
            notes.extend(imported.notes.into_iter().filter(|note| note.starts_with("left out")));
            notes.extend(imported.warnings.into_iter().map(|warning| warning.message));
        }
        let mut settings = self.scene.settings().clone();
        if self.is_blank()
            && let Some(first) = packs.first()
        {
            settings = Settings { design_size: first.settings.design_size, filter: first.settings.filter, ..settings };
        }
        let mut layers = Vec::new();
        for pack in packs {
            let scale = pack.scale_for(&settings);
            if scale != 1.0 {
                notes.push(format!("scaled to {:.0}%, to suit the scene's height", scale * 100.0));
            }
            layers.extend(pack.fitted(&settings, scale));
        }
        // The layers of a pack have depths of their own. A lone one takes the depth of its place.
        let has_own_depths = layers.len() > 1;
        let ratio = if has_own_depths { None } else { self.ratio_for_new_layer() };
        for Fragment { spec, .. } in &mut layers {
            spec.change_layer(|layer| {
                layer.ratio = ratio.map_or(layer.ratio, DVec2::splat);
                // At the camera's start it lies as it came.
                layer.offset = (layer.offset + settings.camera_start * layer.ratio).round();
            });
        }

        let host = host.and_then(|host| self.scene.lineage(host).find(|&node| self.scene[node].layer().is_some()));
        let pixel = pixel.unwrap_or(self.scene.viewport().window.as_dvec2() / 2.0);
        self.attention = Some(pixel);
        let (props, destination) = self.place_props(props, host, pixel);
        let add_all = |batch: &mut Batch<'_>| {
            let root = batch.id(batch.editor.scene.root())?;
            batch.change(root, |spec| spec.scene_mut().settings = settings)?;
            let mut added = Vec::new();
            if !props.is_empty() {
                let berth = match destination {
                    Some(destination) => batch.berth(destination, &[])?,
                    None => batch.layer_berth()?,
                };
                added = batch.insert_art(props, berth)?;
            }
            if !layers.is_empty() {
                let berth = batch.layer_berth()?;
                let berths =
                    if has_own_depths { batch.berths_by_depth(&layers, berth)? } else { vec![berth; layers.len()] };
                // From the front to the back, since each goes right after the node that its berth names.
                let first = added.len();
                for (layer, berth) in layers.into_iter().zip(berths).rev() {
                    added.insert(first, batch.insert_art(vec![layer], berth)?[0]);
                }
            }
            Ok(added)
        };
        let added = self.step(|editor| editor.batch(add_all))?;
        self.select_written(&added);
        Ok(notes)
    }

    /// Whether its children are its own and no layers, and it does not repeat so often that a prop would be everywhere.
    fn holds_props(&mut self, layer: NodeId) -> bool {
        let includes =
            self.spec_id(layer).and_then(|id| self.spec(id)).is_some_and(|spec| spec.extras().include.is_some());
        let node = &self.scene[layer];
        let is_short = (node.size() * node.scale().abs()).cmplt(self.scene.settings().design_size * SHORTEST_PERIOD);
        let repeats_often = (is_short & BVec2::from(node.layer().unwrap_or_default().repeat.axes())).any();
        node.parallax().is_none() && !includes && !repeats_often
    }

    /// They go into `host` if it holds props, and otherwise become layers at its depth.
    fn place_props(
        &mut self,
        props: &[(PathBuf, Image)],
        host: Option<NodeId>,
        pixel: DVec2,
    ) -> (Vec<Fragment>, Option<Destination>) {
        let world = self.scene.viewport().to_world(pixel);
        if let Some(host) = host.filter(|&host| self.holds_props(host)) {
            let local = self.scene.placed(host).ok().and_then(|placed| placed.to_local(world));
            let fragments = side_by_side(props, self.within_period(host, local.unwrap_or_default()));
            return (fragments, Some(Destination::Inside(host)));
        }
        let ratio = host.and_then(|host| self.scene[host].layer()).unwrap_or_default().ratio;
        let mut fragments = side_by_side(props, world + self.scene.view().camera * ratio);
        for fragment in &mut fragments {
            fragment.become_layer(true);
            fragment.spec.change_layer(|layer| layer.ratio = ratio);
        }
        (fragments, host.map(Destination::InFrontOf))
    }

    /// Midway in depth between its neighbours. `None` if it would have none.
    fn ratio_for_new_layer(&self) -> Option<f64> {
        let behind = self.front_layer()?;
        let far = self.main_ratio(behind);
        let Some(in_front) = self.siblings(behind).into_iter().skip_while(|&sibling| sibling != behind).nth(1) else {
            return Some(far.max(1.0));
        };
        let near = self.main_ratio(in_front).max(far);
        let middle = if far > 0.0 { (far * near).sqrt() } else { far.midpoint(near) };
        Some(((middle * 100.0).round() / 100.0).clamp(far, near))
    }

    fn main_ratio(&self, layer: NodeId) -> f64 {
        self.scene[layer].layer().map_or(1.0, |layer| layer.ratio[self.scene.settings().main_axis()])
    }
}

impl Batch<'_> {
    /// For each of `layers`, the place in front of all that are no faster. Without other layers, it is the `usual` one.
    fn berths_by_depth(&mut self, layers: &[Fragment], usual: Berth) -> Result<Vec<Berth>, EditError> {
        let siblings = self.editor.front_layer().map(|layer| self.editor.siblings(layer)).unwrap_or_default();
        let berth = |layer: &Fragment| {
            let ratio = layer.spec.node.layer().unwrap_or_default().ratio.x;
            match (siblings.iter().rfind(|&&sibling| self.editor.main_ratio(sibling) <= ratio), siblings.first()) {
                (Some(&behind), _) => self.berth(Destination::InFrontOf(behind), &[]),
                (None, Some(&farthest)) => self.berth(Destination::Behind(farthest), &[]),
                (None, None) => Ok(usual),
            }
        };
        layers.iter().map(berth).collect()
    }

    /// For fragments whose paths are absolute.
    fn insert_art(&mut self, mut fragments: Vec<Fragment>, berth: Berth) -> Result<Vec<SpecId>, EditError> {
        for fragment in &mut fragments {
            fragment.map_paths(&mut |file| self.editor.written_path(berth.parent, file.as_ref()));
        }
        self.insert_named(fragments, berth)
    }
}

impl Pack {
    /// The paths of `document` start from `folder`. Those of the pack are absolute.
    fn of(document: &Document, folder: &Path) -> Self {
        let mut scene = Fragment::of(document, SCENE);
        scene.map_paths(&mut |written| paths::written(&folder.join(written)));
        let settings = scene.spec.scene().map(|scene| scene.settings.clone()).unwrap_or_default();
        Self { settings, layers: scene.children.into_iter().flat_map(|world| world.children).collect() }
    }

    fn is_pixel_art(&self) -> bool {
        self.settings.filter == Some(Filter::Nearest)
    }

    /// What makes it as high as a scene of these `settings`. Pixel art keeps whole pixels.
    fn scale_for(&self, settings: &Settings) -> f64 {
        let exact = settings.design_size.y / self.settings.design_size.y;
        // A lone strip that is lower than the scene was most likely painted for it, and is left as large as it is.
        let is_foreign = self.is_pixel_art() && settings.effective_filter() != Filter::Nearest;
        if self.layers.len() == 1 && exact >= 1.0 && !is_foreign {
            1.0
        } else if self.is_pixel_art() {
            (exact - SHORTFALL).ceil().max(1.0)
        } else {
            (exact * 1e4).ceil() / 1e4
        }
    }

    fn fitted(mut self, settings: &Settings, scale: f64) -> Vec<Fragment> {
        let is_pixel_art = self.is_pixel_art();
        for Fragment { spec, .. } in &mut self.layers {
            spec.node.set_scale(spec.node.scale() * scale);
            spec.change_layer(|layer| layer.offset *= scale);
            if is_pixel_art != (settings.effective_filter() == Filter::Nearest) && (is_pixel_art || scale != 1.0) {
                spec.node.set_filter(if is_pixel_art { Filter::Nearest } else { Filter::Linear });
            }
        }
        self.layers
    }
}

/// Around `middle`, each standing on its anchor.
fn side_by_side(props: &[(PathBuf, Image)], middle: DVec2) -> Vec<Fragment> {
    let mut left = middle.x - props.iter().map(|(_, image)| f64::from(image.size().x)).sum::<f64>() / 2.0;
    let mut fragments = Vec::new();
    for (file, image) in props {
        let size = image.size().as_dvec2();
        // The corner lies on a whole point, so that pixel art keeps to the grid.
        let corner = DVec2::new(left, middle.y - size.y / 2.0).round();
        left += size.x;
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let node = Node::new().with_name(&name).with_anchor((0.5, 0.0)).with_position(corner + size.with_y(0.0) / 2.0);
        let mut spec = NodeSpec::from(node);
        spec.image = Some(paths::written(&paths::real_folder(file)).into());
        fragments.push(spec.into());
    }
    fragments
}
