//! The table of commands. The menus, the keys, the list of keys and the search all follow it.

use glam::DVec2;

use super::{
    camera::Magnifier,
    panels::Tab,
    workspace::{Departure, Dialog, NewLayer, Purpose, Request, Workspace},
};
use crate::{editor::Editor, open::Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Menu {
    File,
    Edit,
    Add,
    Layer,
    View,
    Help,
}

impl Menu {
    pub const ALL: [Self; 6] = [Self::File, Self::Edit, Self::Add, Self::Layer, Self::View, Self::Help];
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub menu: Menu,
    pub name: &'static str,
    pub run: fn(&mut Workspace),
    /// As [`keys::chord`](super::keys::chord) spells them. The first is the one that is shown.
    pub keys: &'static [&'static str],
    /// Further words that the search finds it by.
    pub also: &'static str,
    pub is_enabled: fn(&Workspace) -> bool,
    /// For one that switches something.
    pub is_on: Option<fn(&Workspace) -> bool>,
    /// Whether its key repeats while it is held.
    pub repeats: bool,
    /// Whether its key works while a text field has the keyboard.
    pub is_global: bool,
    pub starts_section: bool,
    pub is_in_menu: bool,
}

macro_rules! commands {
    ($($command:ident => $row:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Command { $($command),* }

        impl Command {
            /// In the order of the menus.
            pub const ALL: &[Self] = &[$(Self::$command),*];

            pub fn row(self) -> Row {
                use Menu::*;
                match self { $(Self::$command => $row),* }
            }
        }
    };
}

commands! {
    New => row(File, "New scene", |w| w.leave(Departure::Open(Source::Empty))).keys(&["Ctrl+N"]).global(),
    Open => row(File, "Open…", |w| w.choose(Purpose::Open)).keys(&["Ctrl+O"]).global().also("file import"),
    OpenFolder => row(File, "Open a folder…", |w| w.choose(Purpose::OpenFolder)).keys(&["Ctrl+Shift+O"]).global().also("pack"),
    OpenDemo => row(File, "Open the demo", |w| w.leave(Departure::Open(Source::Demo))),
    Save => row(File, "Save", |w| w.request(Request::Save)).keys(&["Ctrl+S"]).global().section(),
    SaveAs => row(File, "Save as…", |w| w.choose(Purpose::SaveAs)).keys(&["Ctrl+Shift+S"]).global().when(has_scene),
    Export => row(File, "Export…", Workspace::open_export).keys(&["Ctrl+E"]).global().when(has_scene).section().also("godot tiled cocos engine"),
    Record => row(File, "Record…", Workspace::open_record).keys(&["Ctrl+R"]).global().when(can_record).also("gif video loop mp4"),
    RecordLoop => row(File, "Record a GIF now", Workspace::record_loop).keys(&["R"]).when(can_record).also("loop"),
    StopRecording => row(File, "Stop recording", Workspace::stop_recording).when(|w| w.recorder.is_some()).unlisted(),
    Screenshot => row(File, "Save a screenshot", |w| w.request(Request::Screenshot)).keys(&["F12"]).global().also("picture png"),
    Quit => row(File, "Quit", |w| w.leave(Departure::Quit)).keys(&["Ctrl+Q"]).global().section(),

    Undo => row(Edit, "Undo", |w| w.editor.undo()).keys(&["Ctrl+Z"]).repeating().when(|w| w.editor.can_undo()),
    Redo => row(Edit, "Redo", |w| w.editor.redo()).keys(&["Ctrl+Shift+Z", "Ctrl+Y"]).repeating().when(|w| w.editor.can_redo()),
    Cut => row(Edit, "Cut", Workspace::cut).keys(&["Ctrl+X"]).when(has_selection).section(),
    Copy => row(Edit, "Copy", Workspace::copy).keys(&["Ctrl+C"]).when(has_selection),
    Paste => row(Edit, "Paste", |w| w.request(Request::Paste)).keys(&["Ctrl+V"]).when(has_scene),
    SelectAll => row(Edit, "Select all", Workspace::select_all).keys(&["Ctrl+A"]).when(has_scene).section(),
    SelectNearer => row(Edit, "Select the row above", |w| w.select_next(-1)).keys(&["PageUp"]).repeating().when(has_scene),
    SelectFarther => row(Edit, "Select the row below", |w| w.select_next(1)).keys(&["PageDown"]).repeating().when(has_scene),
    Back => row(Edit, "Deselect, or go back", Workspace::go_back).keys(&["Esc"]),
    Snapping => row(Edit, "Snap to edges and the ground", |w| w.preferences.snaps ^= true).on(|w| w.preferences.snaps).section(),
    SceneSettings => row(Edit, "Scene settings", |w| w.show_tab(Tab::Scene)).keys(&["Ctrl+,"]).also("size background camera limits"),
    Findings => row(Edit, "Findings", |w| w.show_tab(Tab::Findings)).keys(&["F8"]).also("check gaps seams fix"),
    FixFirst => row(Edit, "Fix the next finding", Workspace::fix_next).keys(&["Shift+F8"]).when(|w| w.findings.next_fix(&w.editor).is_some()),
    FixAll => row(Edit, "Fix all findings", |w| w.findings.is_fixing_all = true).when(|w| w.findings.next_fix(&w.editor).is_some()),

    AddLayers => row(Add, "Add images as layers…", |w| w.choose(Purpose::AddLayers)).keys(&["Ctrl+I"]).when(has_scene).also("import paint file"),
    AddFolder => row(Add, "Add a folder of layers…", |w| w.choose(Purpose::AddFolder)).keys(&["Ctrl+Shift+I"]).when(has_scene).also("import pack"),
    AddProps => row(Add, "Add props to the layer…", |w| w.choose(Purpose::AddProps)).when(has_scene).also("image sprite"),
    AddColor => row(Add, "Add a colour", |w| w.add_layer(NewLayer::Color)).when(has_scene).section().also("fill layer"),
    AddGradient => row(Add, "Add a gradient", |w| w.add_layer(NewLayer::Gradient)).when(has_scene).also("sky layer"),
    AddText => row(Add, "Add text", |w| w.add_layer(NewLayer::Text)).when(has_scene),
    AddEmpty => row(Add, "Add an empty layer", |w| w.add_layer(NewLayer::Empty)).keys(&["Ctrl+Shift+N"]).when(has_scene).also("new"),

    Rename => row(Layer, "Rename", Workspace::start_renaming).keys(&["F2"]).when(has_selection),
    Duplicate => row(Layer, "Duplicate", |w| w.edit(Editor::duplicate)).keys(&["Ctrl+D"]).when(has_selection),
    Delete => row(Layer, "Delete", Workspace::delete).keys(&["Delete", "Backspace"]).when(has_selection).also("remove"),
    ReplaceImage => row(Layer, "Replace the image…", Workspace::replace_image).when(Workspace::has_image_selected),
    Relink => row(Layer, "Relink missing art…", |w| w.choose(Purpose::Relink)).when(|w| !w.missing_art().is_empty()),
    BringForward => row(Layer, "Bring forward", |w| w.edit(|e| e.restack(true, 1))).keys(&["Ctrl+]"]).repeating().when(has_selection).section(),
    SendBackward => row(Layer, "Send backward", |w| w.edit(|e| e.restack(false, 1))).keys(&["Ctrl+["]).repeating().when(has_selection),
    BringToFront => row(Layer, "Bring to the front", |w| w.edit(|e| e.restack(true, usize::MAX))).when(has_selection),
    SendToBack => row(Layer, "Send to the back", |w| w.edit(|e| e.restack(false, usize::MAX))).when(has_selection),
    Reverse => row(Layer, "Reverse the order", |w| w.edit(Editor::reverse_layers)).when(has_scene).also("flip layers"),
    Group => row(Layer, "Group", |w| w.edit(Editor::group)).keys(&["Ctrl+G"]).when(has_selection),
    Ungroup => row(Layer, "Ungroup", |w| w.edit(Editor::ungroup)).keys(&["Ctrl+Shift+G"]).when(Workspace::has_parent_selected),
    LiftOut => row(Layer, "Make it a layer of its own", Workspace::lift_out).when(|w| w.host_layer().is_some()).also("once only no repeat prop"),
    Faster => row(Layer, "Scroll faster", |w| w.nudge_ratio(1.0)).keys(&["]"]).repeating().section().also("ratio nearer speed"),
    Slower => row(Layer, "Scroll slower", |w| w.nudge_ratio(-1.0)).keys(&["["]).repeating().also("ratio farther speed"),
    MuchFaster => row(Layer, "Scroll much faster", |w| w.nudge_ratio(10.0)).keys(&["}"]).repeating().unlisted(),
    MuchSlower => row(Layer, "Scroll much slower", |w| w.nudge_ratio(-10.0)).keys(&["{"]).repeating().unlisted(),
    Flip => row(Layer, "Flip left to right", |w| w.edit(Editor::flip)).keys(&["Ctrl+F"]).when(has_selection).also("mirror"),
    ToggleVisible => row(Layer, "Show or hide", Workspace::toggle_visible).keys(&["Ctrl+H"]).when(has_selection).section().also("eye"),
    Solo => row(Layer, "Show it alone", Workspace::toggle_solo).when(has_selection).on(|w| w.editor.solo().is_some()).also("solo"),
    Lock => row(Layer, "Lock or unlock", Workspace::toggle_lock).keys(&["Ctrl+L"]).when(has_selection),
    Fold => row(Layer, "Fold or unfold", Workspace::toggle_fold).keys(&["Ctrl+."]).when(Workspace::has_parent_selected).unlisted(),
    NudgeLeft => row(Layer, "Nudge left", |w| w.editor.nudge(DVec2::NEG_X)).keys(&["Ctrl+Left"]).repeating().unlisted(),
    NudgeRight => row(Layer, "Nudge right", |w| w.editor.nudge(DVec2::X)).keys(&["Ctrl+Right"]).repeating().unlisted(),
    NudgeUp => row(Layer, "Nudge up", |w| w.editor.nudge(DVec2::Y)).keys(&["Ctrl+Up"]).repeating().unlisted(),
    NudgeDown => row(Layer, "Nudge down", |w| w.editor.nudge(DVec2::NEG_Y)).keys(&["Ctrl+Down"]).repeating().unlisted(),

    Panels => row(View, "Panels", Workspace::toggle_panels).keys(&["Tab"]).on(|w| w.preferences.shows_panels).also("inspector edit"),
    FocusPanels => row(View, "Focus the panel", Workspace::focus_panels).keys(&["F6"]).also("keyboard focus"),
    FocusMenus => row(View, "Focus the menus", Workspace::focus_menus).keys(&["F10", "Alt+F"]).also("keyboard"),
    Depth => row(View, "Depth view", Workspace::toggle_exploded).keys(&["F4"]).on(|w| w.overlays.exploded).also("exploded panes ratio"),
    Play => row(View, "Play", Workspace::toggle_play).keys(&["F5"]).global().on(|w| w.play.figure.is_some()).when(has_scene).also("run jump figure"),
    FullScreen => row(View, "Full screen", |w| w.request(Request::ToggleFullScreen)).keys(&["F11"]).global(),
    NextScreen => row(View, "Preview the next screen", Workspace::preview_next_screen).keys(&["F7"]).also("16:9 21:9 4:3 phone aspect"),
    ZoomIn => row(View, "Zoom in", |w| w.magnify(Magnifier::Zoom, 1.0)).keys(&["+", "=", "Ctrl++", "Ctrl+="]).repeating().section(),
    ZoomOut => row(View, "Zoom out", |w| w.magnify(Magnifier::Zoom, -1.0)).keys(&["-", "Ctrl+-"]).repeating(),
    Home => row(View, "Return to the start", |w| w.camera.go_home()).keys(&["Home"]),
    Drift => row(View, "Drift", Workspace::drift_or_jump).keys(&["Space"]).on(|w| w.camera.is_drifting()).also("scroll"),
    Pause => row(View, "Pause the clock", |w| w.is_paused ^= true).keys(&["P"]).on(|w| w.is_paused),
    Bounds => row(View, "Outlines", |w| w.overlays.bounds ^= true).on(|w| w.overlays.bounds).section().also("bounds boxes anchors"),
    Joints => row(View, "Joints of repeats", |w| w.overlays.joints ^= true).on(|w| w.overlays.joints),
    Links => row(View, "Layout links", |w| w.overlays.links ^= true).on(|w| w.overlays.links),
    Frames => row(View, "Design frame", |w| w.overlays.frames ^= true).on(|w| w.overlays.frames).also("visible rectangle"),
    Overdraw => row(View, "Overdraw", |w| w.overlays.overdraw ^= true).on(|w| w.overlays.overdraw),
    Statistics => row(View, "Frame time and draw calls", |w| w.overlays.statistics ^= true).on(|w| w.overlays.statistics),

    Search => row(Help, "Search commands…", |w| w.dialog = Some(Dialog::Search(Default::default()))).keys(&["Ctrl+K", "Ctrl+Shift+P"]).global(),
    Keys => row(Help, "Keys and mouse", Workspace::toggle_keys).keys(&["F1"]).global().on(|w| w.shows_keys).also("shortcuts"),
}

/// What is no command, for the list of keys.
pub(super) const GESTURES: &[(&str, &str)] = &[
    ("Arrows, WASD", "Scroll; faster with Shift"),
    ("Drag", "Scroll; a flick coasts"),
    ("Wheel", "Scroll; across with Shift"),
    ("Ctrl+wheel", "Zoom"),
    ("Alt+wheel", "Dolly into the scene"),
    ("Click", "Select; more with Shift"),
    ("Ctrl+drag", "Move, without snapping"),
    ("Drop files", "Add art, or open a scene"),
];

impl Command {
    pub fn of_chord(chord: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|command| command.row().keys.contains(&chord))
    }

    /// As it is printed on this system's keyboards.
    pub fn key(self) -> Option<String> {
        let chord = self.row().keys.first()?;
        Some(if cfg!(target_os = "macos") { chord.replace("Ctrl", "Cmd") } else { (*chord).to_owned() })
    }

    /// Its name and its key.
    pub fn tooltip(self) -> String {
        let name = self.row().name.trim_end_matches('…');
        self.key().map_or_else(|| name.to_owned(), |key| format!("{name}  ({key})"))
    }
}

fn row(menu: Menu, name: &'static str, run: fn(&mut Workspace)) -> Row {
    Row {
        menu,
        name,
        run,
        keys: &[],
        also: "",
        is_enabled: |_| true,
        is_on: None,
        repeats: false,
        is_global: false,
        starts_section: false,
        is_in_menu: true,
    }
}

impl Row {
    fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    fn also(self, also: &'static str) -> Self {
        Self { also, ..self }
    }

    fn when(self, is_enabled: fn(&Workspace) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    fn on(self, is_on: fn(&Workspace) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    fn global(self) -> Self {
        Self { is_global: true, ..self }
    }

    fn section(self) -> Self {
        Self { starts_section: true, ..self }
    }

    fn unlisted(self) -> Self {
        Self { is_in_menu: false, ..self }
    }
}

fn has_scene(workspace: &Workspace) -> bool {
    workspace.shown.is_some()
}

fn has_selection(workspace: &Workspace) -> bool {
    workspace.editor.selection.is_some()
}

fn can_record(workspace: &Workspace) -> bool {
    has_scene(workspace) && workspace.recorder.is_none()
}
