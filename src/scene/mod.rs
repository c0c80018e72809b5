//! The live node tree. It knows nothing of files, RON, wgpu or winit.

mod action;
mod animation;
mod atmosphere;
mod behaviors;
mod conceal;
mod edit;
mod find;
mod layout;
mod lifecycle;
mod node;
mod paths;
mod placed;
pub(crate) mod planes;
mod pose;
mod settings;
mod shot;
mod slots;
mod tree;
mod values;
mod view;

use std::any::Any;

use foldhash::{HashMap, HashSet};
use glam::{DVec2, UVec2};

pub use action::{Action, Easing};
pub(crate) use atmosphere::Atmosphere;
pub use behaviors::Timer;
pub use edit::{Cleanup, TreeError};
pub use find::{Pattern, PatternError};
pub use layout::{HorizontalMark, Layout, LayoutFault, LayoutIn, Margin, Marks, Placement, VerticalMark};
pub use lifecycle::{Behavior, BehaviorId, Context, Event};
pub use node::Node;
pub(crate) use paths::NodePaths;
pub use placed::Placed;
pub use settings::{Filter, Policy, Projection, Settings, Viewport};
pub use shot::ShotKey;
pub use tree::NodeId;
pub(crate) use tree::{ROOT, Slot};
pub use values::{Content, Copies, FindingKind, Gradient, Layer, Parallax, Repeat, Rotation};
pub use view::{Magnification, View};

use self::{animation::Animations, layout::Layouts, lifecycle::Behaviors, planes::Planes, tree::Tree};
use crate::base::Rect;

/// Fewer nodes than this are not worth waking a thread for.
const PARALLEL_SHARE: usize = 1024;

/// A tree of nodes, with the window, the view and the clock that it is seen through.
///
/// Changes are noted as they are made, and worked out when something asks for the result. That is
/// why the methods that tell where a node ends up take `&mut self`.
pub struct Scene {
    settings: Settings,
    viewport: Viewport,
    view: View,
    time: f64,
    tree: Tree,
    layouts: Layouts,
    animations: Animations,
    behaviors: Behaviors,
    user_data: HashMap<Slot, Box<dyn Any + Send + Sync>>,
    /// The nodes whose subtrees have changed since `planes` was last updated.
    touched: Vec<Slot>,
    planes: Planes,
    /// The tops of the subtrees that are neither drawn nor picked, whatever their properties say.
    concealed: HashSet<Slot>,
}

impl Scene {
    /// A scene with only a root, at its start camera and in a window of its design size.
    pub fn new(settings: Settings) -> Self {
        Self::from_nodes(settings, vec![Node::new()], [])
    }

    /// Takes over `nodes`, of which the first is the root. `parents` has the parent of each other one.
    pub(crate) fn from_nodes(settings: Settings, nodes: Vec<Node>, parents: impl IntoIterator<Item = Slot>) -> Self {
        let mut scene = Self {
            viewport: Viewport::new(&settings, settings.natural_window()),
            view: View { camera: settings.camera_start, ..View::default() },
            settings,
            time: 0.0,
            tree: Tree::new(nodes),
            layouts: Layouts::default(),
            animations: Animations::default(),
            behaviors: Behaviors::default(),
            user_data: HashMap::default(),
            touched: Vec::new(),
            planes: Planes::default(),
            concealed: HashSet::default(),
        };
        for (child, parent) in (1..).zip(parents) {
            scene.tree.link(parent, child);
            scene.layouts.note_member(parent, scene.tree.node(child));
            scene.animations.track(child, scene.tree.node(child));
        }
        scene.tree.node_mut(ROOT).set_size(scene.viewport.design);
        scene.touch(ROOT);
        scene
    }

    /// The node that all others hang from. It sits at the origin and has the effective design size.
    pub fn root(&self) -> NodeId {
        self.tree.id(ROOT)
    }

    /// The fields of the scene other than its nodes.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings. The window, the view and the clock stay.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
        self.planes.invalidate();
        self.set_window(self.viewport.window);
    }

    /// How the design size meets the window.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// Sets the window's size in pixels, for which the layout is then solved again.
    pub fn set_window(&mut self, size: impl Into<UVec2>) {
        let viewport = Viewport::new(&self.settings, size.into());
        if viewport == self.viewport {
            return;
        }
        self.viewport = viewport;
        self.tree.node_mut(ROOT).set_size(viewport.design);
        self.layouts.note_window();
        for slot in self.planes.depends_on_window() {
            self.touch(slot);
        }
    }

    /// Where the camera may go in this window.
    pub fn camera_range(&self) -> Rect {
        let Settings { camera_bounds: Rect { min, max }, camera_holds_edges, camera_anchor, .. } = self.settings;
        if !camera_holds_edges {
            return Rect { min, max };
        }
        let last = max - self.viewport.visible.size();
        // A view that is larger than the bounds juts out on both sides of its anchor.
        let min = min + (last - min).min(DVec2::ZERO) * camera_anchor;
        Rect { min, max: last.max(min) }
    }

    /// The filter that `node` is drawn with: its own, or else the scene's.
    #[inline]
    pub(crate) fn filter_of(&self, node: &Node) -> Filter {
        node.filter().unwrap_or_else(|| self.settings.effective_filter())
    }

    /// Where the camera starts in this window, which may be outside its range if the settings say so.
    pub fn start_camera(&self) -> DVec2 {
        let start = self.settings.camera_start;
        let lead = self.anchor_lead();
        if lead == DVec2::ZERO { start } else { self.camera_range().clamp(start - lead) }
    }

    /// How much further from the view's lower left the camera's anchor lies than in a window of the design size.
    pub(crate) fn anchor_lead(&self) -> DVec2 {
        self.settings.camera_anchor * (self.viewport.design - self.settings.design_size)
    }

    /// The camera, zoom and dolly.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Changes the view. This recomputes only the nodes that have actions `along` the level.
    pub fn view_mut(&mut self) -> &mut View {
        &mut self.view
    }

    /// The clock in seconds, which drives autoscroll, shaders and the nodes' own actions.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets the clock. Unlike [`Self::advance`], it ticks no behaviour.
    pub fn set_time(&mut self, seconds: f64) {
        self.time = seconds;
    }

    /// Whether the picture may change as the clock runs on.
    pub fn is_animated(&mut self) -> bool {
        self.update();
        self.planes.follows_clock(&self.tree)
            || self.animations.any_runs_after(self.time)
            || self.has_running_behaviors()
    }

    /// Works out all that drawing needs. Drawing does this itself; call it to pay the cost earlier,
    /// or on another thread.
    pub fn update(&mut self) {
        self.solve();
        self.planes.rank(&mut self.tree);
        let mut planes = std::mem::take(&mut self.planes);
        planes.recompute_touched(self);
        self.planes = planes;
        for slot in self.touched.drain(..) {
            self.tree.links_mut(slot).touched = false;
        }
    }

    /// Valid after [`Self::update`].
    pub(crate) fn planes(&self) -> &Planes {
        &self.planes
    }

    /// Notes what actions have changed, and brings the layouts up to date.
    fn solve(&mut self) {
        self.note_actions();
        self.solve_layouts();
    }

    /// Marks a node's subtree to be recomputed in the next update.
    fn touch(&mut self, slot: Slot) {
        let links = self.tree.links_mut(slot);
        if !links.touched {
            links.touched = true;
            self.touched.push(slot);
        }
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut scene = f.debug_struct("Scene");
        scene.field("settings", &self.settings).field("view", &self.view).field("time", &self.time);
        scene.finish_non_exhaustive()
    }
}
