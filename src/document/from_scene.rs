//! From a live scene back to a document.

use foldhash::HashMap;

use super::{Document, Index, NodeSpec, SCENE, SceneSpec, TableBuilder, TextSpec, TilesSpec};
use crate::{
    art::{Font, Image, Shader, Text, TextStyle},
    base::Diagnostic,
    scene::{Content, NodeId, Scene},
};

/// Something that a scene file names by its path.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Asset<'a> {
    /// Of a node, or of a set of tiles.
    Image(&'a Image),
    /// Any but the built-in one.
    Font(&'a Font),
    /// Its parameters are written with each node.
    Shader(&'a Shader),
}

impl Scene {
    /// The text of a scene file that opens to this scene. `path_of` gives each asset's path, relative to that file.
    ///
    /// Behaviours and user data have no place in a file. It fails if `path_of` gives `None`, or if a node has what no
    /// file may.
    ///
    /// ```
    /// use multiplane::{Color, Node, Scene};
    /// let mut scene = Scene::default();
    /// scene.spawn(scene.root(), Node::new().with_content(Color::WHITE).with_size((8.0, 8.0)))?;
    /// assert!(scene.to_ron(|_| None)?.contains(r##"(fill: "#ffffff", size: (8, 8)),"##));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_ron(&self, path_of: impl FnMut(Asset<'_>) -> Option<String>) -> Result<String, Diagnostic> {
        let scene = NodeSpec::of_scene(SceneSpec { settings: self.settings().clone(), ..SceneSpec::default() });
        scene.validate(true)?;
        let mut writer = Writer { scene: self, builder: TableBuilder::new(scene), path_of, images: HashMap::default() };
        writer.add_children(self.root(), SCENE, 1)?;
        Ok(Document::new(writer.builder.finish(), None).print())
    }
}

struct Writer<'a, F> {
    scene: &'a Scene,
    builder: TableBuilder,
    path_of: F,
    /// By their ids, so that the caller is asked once for each.
    images: HashMap<usize, String>,
}

impl<F: FnMut(Asset<'_>) -> Option<String>> Writer<'_, F> {
    fn add_children(&mut self, parent: NodeId, parent_index: Index, depth: u16) -> Result<(), Diagnostic> {
        let scene = self.scene;
        for id in scene.children(parent).into_iter().flatten() {
            let has_children = scene.child_count(id).is_ok_and(|count| count > 0);
            let refused = |fault: Diagnostic| Diagnostic {
                message: format!("cannot write {}: {}", scene.node_label(id), fault.message),
                ..fault
            };
            let spec = self.spec(id).map_err(refused)?;
            spec.validate(has_children).map_err(refused)?;
            let index = self.builder.add(parent_index, depth, spec)?;
            self.add_children(id, index, depth + 1)?;
        }
        Ok(())
    }

    fn spec(&mut self, id: NodeId) -> Result<NodeSpec, Diagnostic> {
        let node = &self.scene[id];
        let mut spec = NodeSpec::from(node.clone());
        match node.content() {
            Content::None | Content::Fill(_) | Content::Gradient(_) => {}
            Content::Image(image) => spec.image = Some(self.image_path(image).ok_or_else(|| no_path("image"))?.into()),
            Content::Text(text) => spec.extras_mut().text = self.text_spec(text)?,
            Content::Tiles(tiles) => {
                let map = tiles.map().clone().with_images(|image, _| self.image_path(&image));
                spec.extras_mut().tiles = Some(TilesSpec::new(map.ok_or_else(|| no_path("set of tiles"))?));
            }
        }
        if let Some(shader) = node.shader() {
            let extras = spec.extras_mut();
            extras.shader = Some((self.path_of)(Asset::Shader(shader)).ok_or_else(|| no_path("shader"))?);
            extras.params = Some(shader.params().to_vec()).filter(|params| !params.is_empty());
        }
        Ok(spec)
    }

    fn image_path(&mut self, image: &Image) -> Option<String> {
        if !self.images.contains_key(&image.id()) {
            self.images.insert(image.id(), (self.path_of)(Asset::Image(image))?);
        }
        self.images.get(&image.id()).cloned()
    }

    fn text_spec(&mut self, text: &Text) -> Result<TextSpec, Diagnostic> {
        let style = text.style();
        let usual = TextStyle::default();
        let font = if style.font == usual.font {
            None
        } else {
            Some((self.path_of)(Asset::Font(&style.font)).ok_or_else(|| no_path("font"))?)
        };
        Ok(TextSpec {
            string: Some(text.string().to_owned()),
            font,
            size: Some(style.size).filter(|&size| size != usual.size),
            line_height: Some(style.line_height).filter(|&height| height != usual.line_height),
            width: style.width,
            align: Some(style.align).filter(|&align| align != usual.align),
        })
    }
}

fn no_path(kind: &str) -> Diagnostic {
    Diagnostic::error(format!("its {kind} was given no path"))
}
