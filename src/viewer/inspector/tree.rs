//! The list of nodes. Only the rows in view are laid out, so its length costs nothing.

use egui::{
    Align2, Color32, ColorImage, FontId, Rect, Role, Sense, TextEdit, TextureHandle, Ui, WidgetInfo, pos2, vec2,
};
use foldhash::{HashMap, HashSet};
use glam::{UVec2, Vec4};

use super::ACCENT;
use crate::{
    art::{Image, Region},
    base::{Color, diagnostic::printable},
    editor::Editor,
    scene::{Content, Node, NodeId, Scene},
};

const ROW_HEIGHT: f32 = 24.0;
const INDENT: f32 = 12.0;
const THUMBNAIL: UVec2 = UVec2::new(64, 40);
/// A node starts unfolded if it is a parallax node with at most this many layers.
const FEW_LAYERS: usize = 64;

#[derive(Default)]
pub(super) struct Tree {
    search: String,
    /// The nodes whose folding differs from how it starts.
    toggled: HashSet<FoldKey>,
    /// Each with its depth. `None` when they must be listed again.
    rows: Option<Vec<(NodeId, usize)>>,
    /// The selection and its `z` when the rows were listed.
    listed_for: Option<(NodeId, i32)>,
    thumbnails: HashMap<(usize, Region), TextureHandle>,
}

/// Names a node in a way that a reload mostly keeps, which its id does not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FoldKey {
    /// By its place in the list that the scene was built from.
    Built(u32),
    Added(NodeId),
}

impl FoldKey {
    fn of(scene: &Scene, node: NodeId) -> Self {
        scene.built_index(node).map_or(Self::Added(node), Self::Built)
    }
}

impl Tree {
    pub fn follow_reload(&mut self, editor: &Editor) {
        self.rows = None;
        self.listed_for = selection(editor);
        self.thumbnails.clear();
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let search = TextEdit::singleline(&mut self.search).hint_text("Search names").desired_width(f32::INFINITY);
        if ui.add(search).changed() {
            self.rows = None;
        }
        let is_new_selection = self.listed_for != selection(editor);
        if is_new_selection {
            self.listed_for = selection(editor);
            if let Some(node) = editor.selection {
                self.unfold_ancestors(editor.scene(), node);
            }
            self.rows = None;
        }
        let rows = self.rows.take().unwrap_or_else(|| self.list(editor.scene()));
        let row_to_reveal =
            if is_new_selection { rows.iter().position(|&(node, _)| Some(node) == editor.selection) } else { None };
        let mut has_folded = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(
            ui,
            ROW_HEIGHT,
            rows.len(),
            |ui, range| {
                if let Some(row) = row_to_reveal {
                    let top = ui.cursor().top() + (row as f32 - range.start as f32) * ROW_HEIGHT;
                    // With its neighbours, because the list fades out at its ends.
                    ui.scroll_to_rect(
                        Rect::from_x_y_ranges(ui.max_rect().x_range(), top - ROW_HEIGHT..=top + 2.0 * ROW_HEIGHT),
                        None,
                    );
                }
                for &(node, depth) in &rows[range] {
                    has_folded |= self.row(ui, editor, node, depth);
                }
            },
        );
        if !has_folded {
            self.rows = Some(rows);
        }
    }

    fn list(&self, scene: &Scene) -> Vec<(NodeId, usize)> {
        let wanted = self.search.trim().to_lowercase();
        let mut rows = Vec::new();
        let mut waiting = vec![(scene.root(), 0)];
        while let Some((node, depth)) = waiting.pop() {
            if depth > 0 && wanted.is_empty() {
                rows.push((node, depth - 1));
            } else if depth > 0 && scene[node].name().to_lowercase().contains(&wanted) {
                rows.push((node, 0));
            }
            if !wanted.is_empty() || self.is_unfolded(scene, node) {
                let first = waiting.len();
                waiting.extend(scene.children(node).into_iter().flatten().map(|child| (child, depth + 1)));
                waiting[first..].sort_by_key(|(child, _)| scene[*child].z());
                waiting[first..].reverse();
            }
        }
        rows
    }

    /// Tells whether it was folded or unfolded.
    fn row(&mut self, ui: &mut Ui, editor: &mut Editor, id: NodeId, depth: usize) -> bool {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        let node = &editor.scene()[id];
        let is_selected = editor.selection == Some(id);
        let name = match node.name() {
            "" => editor.scene().describe(id).unwrap_or_default().trim_start_matches("node, ").to_owned(),
            name => printable(name),
        };
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &name));
        let visuals = ui.visuals();
        let is_hovered = ui.rect_contains_pointer(row);
        if is_selected {
            ui.painter().rect_filled(row, 3.0, visuals.selection.bg_fill);
        } else if is_hovered {
            ui.painter().rect_filled(row, 3.0, visuals.faint_bg_color);
        }
        let is_hidden = editor.is_hidden(id);
        let is_solo = editor.solo() == Some(id);
        let text_color = if is_hidden || !node.visible() { visuals.weak_text_color() } else { Color32::from_gray(220) };
        let left = row.left() + (depth as f32 * INDENT).min(96.0);
        let cell = |from: f32, to: f32| Rect::from_x_y_ranges(from..=to, row.y_range()).shrink2(vec2(0.0, 2.0));
        self.thumbnail(ui, node, cell(left + 16.0, left + 48.0));
        let label = cell(left + 54.0, row.right() - if node.layer().is_some() { 112.0 } else { 76.0 });
        let font = FontId::proportional(13.0);
        ui.painter_at(label).text(label.left_center(), Align2::LEFT_CENTER, &name, font.clone(), text_color);
        if let Some(layer) = node.layer() {
            let place = pos2(row.right() - 80.0, row.center().y);
            let ratio = format!("{:.2}", layer.ratio.x);
            ui.painter().text(place, Align2::RIGHT_CENTER, ratio, font, Color32::from_gray(160));
        }

        let switch = |place: Rect, word: &str, is_on: bool| {
            let response = ui.interact(place, response.id.with(word), Sense::click());
            response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, format!("{word} {name}")));
            let color = if is_on {
                ACCENT
            } else if response.hovered() {
                Color32::from_gray(230)
            } else if is_hovered {
                Color32::from_gray(160)
            } else {
                Color32::from_gray(105)
            };
            ui.painter().text(place.center(), Align2::CENTER_CENTER, word, FontId::proportional(12.0), color);
            response.clicked()
        };
        let hides = switch(cell(row.right() - 74.0, row.right() - 42.0), "hide", is_hidden);
        let solos = switch(cell(row.right() - 42.0, row.right() - 10.0), "solo", is_solo);
        let can_fold = self.search.trim().is_empty()
            && editor.scene().children(id).is_ok_and(|mut children| children.next().is_some());
        let sign = if self.is_unfolded(editor.scene(), id) { "–" } else { "+" };
        let folds = can_fold && switch(cell(left, left + 16.0), sign, false);
        if hides {
            editor.toggle_hidden(id);
        } else if solos {
            editor.toggle_solo(id);
        } else if folds {
            self.toggle(editor.scene(), id);
        } else if response.clicked() {
            editor.selection = Some(id);
        }
        folds
    }

    fn thumbnail(&mut self, ui: &Ui, node: &Node, place: Rect) {
        let color = |Color([r, g, b, a])| Color32::from_rgba_unmultiplied(r, g, b, a);
        let painter = ui.painter();
        painter.rect_filled(place, 2.0, Color32::from_gray(if node.draws() { 72 } else { 38 }));
        let label = |text: &str, size| {
            painter.text(place.center(), Align2::CENTER_CENTER, text, FontId::proportional(size), Color32::WHITE);
        };
        match node.content() {
            Content::Image(image) => {
                let region = node.region().unwrap_or(image.whole());
                let load = || ui.ctx().load_texture("thumbnail", shrink(image, region), egui::TextureOptions::LINEAR);
                let texture = self.thumbnails.entry((image.id(), region)).or_insert_with(load);
                painter.image(
                    texture.id(),
                    place,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    color(node.color()),
                );
            }
            Content::Fill(fill) => {
                painter.rect_filled(place, 2.0, color(*fill));
            }
            Content::Gradient(gradient) => {
                let (top, bottom) = place.split_top_bottom_at_fraction(0.5);
                painter.rect_filled(top, 0.0, color(gradient.top));
                painter.rect_filled(bottom, 0.0, color(gradient.bottom));
            }
            Content::Text(_) => label("Aa", 13.0),
            Content::Tiles(_) => label("tiles", 11.0),
            Content::None => {}
        }
    }

    fn is_unfolded(&self, scene: &Scene, node: NodeId) -> bool {
        if node == scene.root() {
            return true;
        }
        let has_few = || scene.children(node).is_ok_and(|mut children| children.nth(FEW_LAYERS).is_none());
        let starts_unfolded = scene[node].parallax().is_some() && has_few();
        starts_unfolded != self.toggled.contains(&FoldKey::of(scene, node))
    }

    fn unfold_ancestors(&mut self, scene: &Scene, node: NodeId) {
        for ancestor in scene.lineage(node).skip(1) {
            if !self.is_unfolded(scene, ancestor) {
                self.toggle(scene, ancestor);
            }
        }
    }

    fn toggle(&mut self, scene: &Scene, node: NodeId) {
        let key = FoldKey::of(scene, node);
        if !self.toggled.remove(&key) {
            self.toggled.insert(key);
        }
    }
}

fn selection(editor: &Editor) -> Option<(NodeId, i32)> {
    editor.selection.map(|node| (node, editor.scene()[node].z()))
}

/// From four samples a pixel, so that its cost does not grow with the image.
fn shrink(image: &Image, region: Region) -> ColorImage {
    let sample = |at: UVec2| {
        let texel =
            region.origin + ((at.as_dvec2() + 0.5) / (THUMBNAIL * 2).as_dvec2() * region.size.as_dvec2()).as_uvec2();
        Color(image.pixel(texel)).to_vec4()
    };
    let pixel = |at: UVec2| {
        let sum: Vec4 =
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].into_iter().map(|corner| sample(at * 2 + corner)).sum();
        let Color([r, g, b, a]) = Color::from_vec4(sum / 4.0);
        Color32::from_rgba_premultiplied(r, g, b, a)
    };
    let pixels = (0..THUMBNAIL.y).flat_map(|y| (0..THUMBNAIL.x).map(move |x| UVec2::new(x, y))).map(pixel).collect();
    ColorImage::new([THUMBNAIL.x as usize, THUMBNAIL.y as usize], pixels)
}
