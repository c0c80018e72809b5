//! What the commands do to the selection and the view.

use glam::DVec2;

use super::{Purpose, Request, Workspace};
use crate::{
    base::{Color, printable},
    document::{Field, NodeSpec, Plain, Property},
    editor::Destination,
    open::Source,
    scene::{Content, Gradient, Layer, Node, NodeId, Repeat},
    viewer::{camera::Magnifier, panels::Tab, wording::counted},
};

const RATIO_STEP: f64 = 0.01;

/// A layer that needs no file.
#[derive(Clone, Copy)]
pub(in crate::viewer) enum NewLayer {
    Color,
    Gradient,
    Text,
    Empty,
}

/// Text that is being typed for a field. It becomes an edit once it is finished.
pub(in crate::viewer) struct Typing {
    pub node: NodeId,
    pub field: Field,
    pub row: usize,
    pub text: String,
    /// Whether it is typed in the list of layers, and not among the properties.
    pub is_in_list: bool,
    /// Whether its text field has yet to be given the keyboard.
    pub is_new: bool,
}

impl Workspace {
    pub fn finish_typing(&mut self) {
        let Some(Typing { node, field, row, text, .. }) = self.typing.take() else { return };
        if field == Field::Name {
            return self.edit(|editor| editor.rename(node, text.trim()));
        }
        let new = Plain::Text(text);
        self.edit(|editor| editor.step(|editor| editor.set_row(&[node], field, row, &new, &new)));
    }

    pub fn start_renaming(&mut self) {
        let Some(node) = self.editor.selection else { return };
        self.open_panels();
        self.panels.layers.reveal_selection();
        let text = self.editor.scene()[node].name().to_owned();
        self.typing = Some(Typing { node, field: Field::Name, row: 0, text, is_in_list: true, is_new: true });
    }

    pub fn delete(&mut self) {
        let mut nodes = self.editor.movable();
        nodes.retain(|&node| !self.editor.holds_lock(node));
        let what = match nodes[..] {
            [] => return self.announce("It is locked, or has something locked in it"),
            [node] => format!("“{}”", self.title(node)),
            _ => counted(nodes.len(), "layer"),
        };
        if self.try_edit(|editor| editor.remove(&nodes)).is_some() && !self.preferences.shows_panels {
            self.announce(&format!("Deleted {what}. Ctrl+Z takes that back"));
        }
    }

    /// The layer that the selection lies in, if that is no layer itself.
    pub fn host_layer(&self) -> Option<NodeId> {
        self.editor.selected_layer().filter(|&layer| Some(layer) != self.editor.selection)
    }

    /// It keeps its speed, and no longer repeats with the layer.
    pub fn lift_out(&mut self) {
        if let Some(host) = self.host_layer() {
            self.move_selection(Destination::InFrontOf(host));
        }
    }

    pub fn move_selection(&mut self, destination: Destination) {
        let was_layer = self.editor.selected_layer() == self.editor.selection;
        self.edit(|editor| editor.move_to(&editor.selected_tops(), destination));
        self.panels.layers.reveal_selection();
        if let Some(host) = self.host_layer().filter(|_| was_layer) {
            self.announce(&format!("It has no speed of its own any more, and moves with “{}”", self.title(host)));
        }
    }

    pub fn copy(&mut self) {
        if self.shown == Some(Source::Demo) {
            self.announce("The demo's art is built in. To paste it into another scene, save the demo first");
        }
        let text = self.editor.copy();
        self.request(Request::Copy(text));
    }

    pub fn cut(&mut self) {
        self.copy();
        self.delete();
    }

    pub fn add_layer(&mut self, kind: NewLayer) {
        let size = self.editor.scene().settings().design_size;
        let wide = Node::new().with_layer(Layer { repeat: Repeat::X, ..Layer::default() });
        let sky = Gradient { top: Color::rgb(58, 96, 168), bottom: Color::rgb(255, 214, 170) };
        let ground = DVec2::new(size.x, (size.y / 6.0).ceil());
        let mut spec = NodeSpec::from(match kind {
            NewLayer::Color => wide.with_name("colour").with_content(Color::rgb(62, 92, 74)).with_size(ground),
            NewLayer::Gradient => wide.with_name("gradient").with_content(sky).with_size(size),
            NewLayer::Text => {
                Node::new().with_name("text").with_anchor((0.5, 0.5)).with_layer(Layer::new(DVec2::ONE, size / 2.0))
            }
            NewLayer::Empty => Node::new().with_name("layer").with_size(size),
        });
        if let NewLayer::Text = kind {
            let text = &mut spec.extras_mut().text;
            text.string = Some("Text".to_owned());
            text.size = Some((size.y / 12.0).ceil());
        }
        self.edit(|editor| editor.add_layer(spec));
        self.show_tab(Tab::Layer);
    }

    pub fn replace_image(&mut self) {
        self.choose_file_for(Field::Image);
    }

    /// For the nodes that are selected now. Others may be by the time that the dialog closes.
    pub fn choose_file_for(&mut self, field: Field) {
        let ids = self.editor.selected().into_iter().filter_map(|node| self.editor.spec_id(node)).collect();
        self.choose(Purpose::SetFile(field, ids));
    }

    pub fn has_image_selected(&self) -> bool {
        self.editor.selection.is_some_and(|node| matches!(self.editor.scene()[node].content(), Content::Image(_)))
    }

    pub fn has_parent_selected(&self) -> bool {
        self.editor.selection.is_some_and(|node| self.has_children(node))
    }

    pub fn has_children(&self, node: NodeId) -> bool {
        self.editor.scene().children(node).is_ok_and(|mut children| children.next().is_some())
    }

    /// The selection's siblings, or else the layers.
    pub fn select_all(&mut self) {
        let one = self.editor.selection.or_else(|| self.editor.front_layer());
        let all = one
            .map_or_else(|| self.editor.stacked_children(self.editor.scene().root()), |one| self.editor.siblings(one));
        self.editor.select(all.into_iter().rev());
    }

    /// `step` counts rows of the list of layers.
    pub fn select_next(&mut self, step: isize) {
        let next = self.panels.layers.neighbour(&self.editor, step);
        self.editor.select(next);
        if let Some(next) = next.filter(|_| !self.preferences.shows_panels) {
            self.announce(&self.title(next));
        }
    }

    pub fn toggle_visible(&mut self) {
        let Some(first) = self.editor.selection else { return };
        let is_visible = !self.editor.scene()[first].visible();
        self.edit(|editor| editor.change(&editor.selected(), |spec| spec.node.set_visible(is_visible)));
    }

    pub fn toggle_fold(&mut self) {
        if let Some(node) = self.editor.selection {
            self.panels.layers.toggle(&self.editor, node);
        }
    }

    pub fn preview_next_screen(&mut self) {
        self.open_panels();
        self.preview(self.screen.next());
    }

    pub fn toggle_solo(&mut self) {
        if let Some(node) = self.editor.solo().or(self.editor.selection) {
            self.editor.toggle_solo(node);
        }
    }

    pub fn toggle_lock(&mut self) {
        for node in self.editor.selected_tops() {
            self.editor.toggle_lock(node);
        }
    }

    pub fn nudge_ratio(&mut self, steps: f64) {
        self.editor.nudge_ratio(steps * RATIO_STEP);
        let Some(layer) = self.editor.selected_layer() else {
            return self.announce("Click a layer first");
        };
        // The panels show the ratio themselves.
        if !self.preferences.shows_panels
            && let Some(ratio) = self.editor.get(layer, Property::Ratio)
        {
            self.announce(&format!("“{}” scrolls at {}", self.title(layer), Property::Ratio.text(&ratio)));
        }
    }

    /// Leaves the innermost of the things that the user is in.
    pub fn go_back(&mut self) {
        if self.shows_keys {
            self.shows_keys = false;
        } else if self.eyedropper.is_some() {
            self.eyedropper = None;
        } else if self.offer.is_some() {
            self.offer = None;
        } else if self.play.figure.is_some() {
            self.toggle_play();
        } else if self.editor.selection.is_some() {
            self.editor.selection = None;
        } else if self.overlays.exploded {
            self.overlays.exploded = false;
        } else {
            self.request(Request::LeaveFullScreen);
        }
    }

    pub fn toggle_keys(&mut self) {
        self.shows_keys = !self.shows_keys;
        self.notice = None;
    }

    pub fn toggle_panels(&mut self) {
        self.preferences.shows_panels = !self.preferences.shows_panels;
        self.notice = None;
        self.eyedropper = None;
        self.end_spotlight();
        if self.preferences.shows_panels {
            self.request(Request::MakeRoomForPanels);
        }
    }

    pub fn show_tab(&mut self, tab: Tab) {
        self.open_panels();
        self.panels.tab = tab;
    }

    pub fn focus_panels(&mut self) {
        self.open_panels();
        self.panels.wants_focus = true;
    }

    pub fn focus_menus(&mut self) {
        self.open_panels();
        self.panels.wants_menu = true;
    }

    pub fn toggle_exploded(&mut self) {
        self.overlays.exploded = !self.is_exploded();
        self.play.figure = None;
        self.open_panels();
    }

    pub fn is_exploded(&self) -> bool {
        self.overlays.exploded && self.preferences.shows_panels
    }

    pub fn magnify(&mut self, magnifier: Magnifier, steps: f64) {
        self.camera.magnify(magnifier, steps, self.pointer);
    }

    /// What the window calls a node.
    pub fn title(&self, node: NodeId) -> String {
        let Ok(own) = self.editor.scene().node(node) else { return String::new() };
        if !own.name().is_empty() {
            return printable(own.name());
        }
        let kind = match own.content() {
            Content::Image(_) => return printable(&self.editor.art_name(node).unwrap_or_else(|| "image".to_owned())),
            Content::Text(text) => return printable(text.string()),
            Content::Fill(_) => "colour",
            Content::Gradient(_) => "gradient",
            Content::Tiles(_) => "tiles",
            Content::None if own.shader().is_some() => "shader",
            Content::None if own.parallax().is_some() => "layers",
            Content::None => "group",
        };
        kind.to_owned()
    }

    fn open_panels(&mut self) {
        if !self.preferences.shows_panels {
            self.toggle_panels();
        }
    }
}
