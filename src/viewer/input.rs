//! From window events to camera moves and commands.

use std::time::{Duration, Instant};

use glam::DVec2;
use winit::{
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey},
};

use super::camera::{Camera, Magnifier};

/// What F1 shows.
pub(super) const KEYS: &[(&str, &str)] = &[
    ("Arrows, WASD", "scroll, faster with Shift"),
    ("Drag", "scroll; a flick coasts"),
    ("Wheel", "scroll along; across with Shift"),
    ("Ctrl+wheel, pinch, + and -", "zoom"),
    ("Alt+wheel", "dolly into the scene"),
    ("Space", "drift"),
    ("Home", "return to the start"),
    ("Tab", "open or shut the inspector"),
    ("Click, Ctrl+drag", "select a node, move it"),
    ("[ and ]", "change the selected layer's ratio"),
    ("Ctrl+Z, Ctrl+Shift+Z, Ctrl+S", "undo, redo, save"),
    ("P", "pause the clock"),
    ("F12, R", "save a screenshot, record a loop"),
    ("Ctrl+O, drop a file", "open another scene"),
    ("Ctrl+Q", "quit"),
    ("F11", "full screen; Esc leaves it"),
    ("F1", "show or hide these keys"),
];

/// A press that moves no more than this many pixels is a click.
const CLICK_SLOP: f64 = 4.0;
/// The pixels that count as one notch of a wheel.
const NOTCH: f64 = 50.0;
/// X11 and Windows report a touchpad as a wheel. It gives itself away by fractions of a notch
/// sideways, and is then taken for one until it has rested this long.
const GESTURE: Duration = Duration::from_millis(400);

/// What the window, rather than the camera, is asked to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    ToggleHelp,
    ToggleFullScreen,
    ToggleInspector,
    TogglePause,
    /// Close the help, or else drop the selection, or else leave full screen.
    Back,
    ChooseFile,
    Quit,
    /// Places and distances are in pixels of the scene's window.
    Select(DVec2),
    Grab(DVec2),
    Drag(DVec2),
    Nudge(i8),
    Undo,
    Redo,
    Save,
    Screenshot,
    Record,
    /// Put the camera here.
    GoTo(DVec2),
}

/// Where the scene lies in the window, and what input is meant for it rather than for the inspector.
#[derive(Clone, Copy)]
pub(super) struct Routing {
    pub origin: DVec2,
    /// The scene's pixels to one of the window's.
    pub scale: f64,
    pub has_pointer: bool,
    pub has_keys: bool,
}

/// What the button that is held is doing.
enum Press {
    /// It went down here in the window, and has not moved far enough to be a drag.
    Click(DVec2),
    Scroll,
    Move,
}

#[derive(Default)]
pub(super) struct Input {
    /// In the window's pixels.
    pub window_pointer: Option<DVec2>,
    /// In the scene's.
    pointer: Option<DVec2>,
    press: Option<Press>,
    held: Vec<(PhysicalKey, DVec2)>,
    modifiers: ModifiersState,
    touchpad_until: Option<Instant>,
}

impl Input {
    pub fn handle(&mut self, event: &WindowEvent, routing: Routing, camera: &mut Camera) -> Option<Command> {
        let mut command = None;
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                self.held.retain(|(key, _)| *key != event.physical_key);
                if event.state == ElementState::Pressed && !is_synthetic {
                    command = self.shortcut(event, routing.has_keys);
                    if command.is_none() && routing.has_keys {
                        command = self.key(event, camera);
                    }
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // Only some platforms make up the releases that go to another window.
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::CursorMoved { position, .. } => {
                command = self.move_pointer(DVec2::new(position.x, position.y), routing, camera)
            }
            WindowEvent::CursorLeft { .. } => {
                self.pointer = None;
                self.window_pointer = None;
            }
            WindowEvent::MouseInput {
                state: ElementState::Released,
                button: MouseButton::Left | MouseButton::Middle,
                ..
            } => {
                camera.release();
                if let Some(Press::Click(_)) = self.press.take() {
                    command = self.pointer.map(Command::Select);
                }
            }
            _ if !routing.has_pointer => {}
            WindowEvent::MouseInput { button: button @ (MouseButton::Left | MouseButton::Middle), .. } => {
                command = self.press_button(button, camera)
            }
            WindowEvent::MouseWheel { delta, .. } => self.scroll(delta, camera),
            WindowEvent::PinchGesture { delta, .. } => {
                camera.magnify(Magnifier::Zoom, Camera::steps_for(1.0 + delta), self.pointer);
            }
            _ => {}
        }
        let direction: DVec2 = self.held.iter().map(|(_, direction)| direction).sum();
        camera.steer(direction.clamp(DVec2::NEG_ONE, DVec2::ONE), self.modifiers.shift_key());
        command
    }

    fn has_control(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    fn move_pointer(&mut self, at: DVec2, routing: Routing, camera: &mut Camera) -> Option<Command> {
        self.window_pointer = Some(at);
        let pointer = (at - routing.origin) * routing.scale;
        camera.move_pointer(pointer);
        let before = self.pointer.replace(pointer)?;
        if matches!(self.press, Some(Press::Click(start)) if start.distance(at) > CLICK_SLOP) {
            self.press = Some(Press::Scroll);
        }
        match self.press {
            Some(Press::Move) => Some(Command::Drag(pointer - before)),
            _ => None,
        }
    }

    fn press_button(&mut self, button: MouseButton, camera: &mut Camera) -> Option<Command> {
        let pointer = self.pointer?;
        let in_window = self.window_pointer?;
        if button == MouseButton::Left && self.has_control() {
            self.press = Some(Press::Move);
            return Some(Command::Grab(pointer));
        }
        self.press = Some(if button == MouseButton::Left { Press::Click(in_window) } else { Press::Scroll });
        camera.grab(pointer);
        None
    }

    /// Without `has_keys`, a text field has them, and its own undo.
    fn shortcut(&self, event: &KeyEvent, has_keys: bool) -> Option<Command> {
        if !self.has_control() {
            return None;
        }
        let Key::Character(letter) = event.logical_key.as_ref() else { return None };
        // A layout without Latin letters has its shortcuts in the same places.
        let is = |latin: &str, place| {
            if letter.is_ascii() {
                letter.eq_ignore_ascii_case(latin)
            } else {
                event.physical_key == PhysicalKey::Code(place)
            }
        };
        if is("z", KeyCode::KeyZ) && has_keys {
            Some(if self.modifiers.shift_key() { Command::Redo } else { Command::Undo })
        } else if event.repeat {
            None
        } else if is("o", KeyCode::KeyO) {
            Some(Command::ChooseFile)
        } else if is("q", KeyCode::KeyQ) {
            Some(Command::Quit)
        } else if is("s", KeyCode::KeyS) {
            Some(Command::Save)
        } else {
            None
        }
    }

    fn key(&mut self, event: &KeyEvent, camera: &mut Camera) -> Option<Command> {
        if let Some(direction) = direction(event)
            && !self.has_control()
        {
            self.held.push((event.physical_key, direction));
            return None;
        }
        match event.logical_key.as_ref() {
            Key::Character("+" | "=") => camera.magnify(Magnifier::Zoom, 1.0, self.pointer),
            Key::Character("-") => camera.magnify(Magnifier::Zoom, -1.0, self.pointer),
            Key::Character("]") => return Some(Command::Nudge(1)),
            Key::Character("[") => return Some(Command::Nudge(-1)),
            _ if event.repeat => {}
            Key::Character("p" | "P") => return Some(Command::TogglePause),
            Key::Character("r" | "R") if !self.has_control() => return Some(Command::Record),
            Key::Named(NamedKey::Tab) if !self.modifiers.alt_key() => return Some(Command::ToggleInspector),
            Key::Named(NamedKey::F12) => return Some(Command::Screenshot),
            Key::Named(NamedKey::Home) => camera.go_home(),
            Key::Named(NamedKey::Space) => camera.toggle_drift(),
            Key::Named(NamedKey::F1) => return Some(Command::ToggleHelp),
            Key::Named(NamedKey::F11) => return Some(Command::ToggleFullScreen),
            Key::Named(NamedKey::Escape) => return Some(Command::Back),
            _ => {}
        }
        None
    }

    fn scroll(&mut self, delta: MouseScrollDelta, camera: &mut Camera) {
        let now = Instant::now();
        let notches = match delta {
            MouseScrollDelta::PixelDelta(pixels) => DVec2::new(pixels.x, pixels.y) / NOTCH,
            MouseScrollDelta::LineDelta(x, y) => DVec2::new(x.into(), y.into()),
        };
        let is_touchpad = match delta {
            MouseScrollDelta::PixelDelta(_) => true,
            MouseScrollDelta::LineDelta(x, _) => {
                x.fract() != 0.0 || self.touchpad_until.is_some_and(|until| now < until)
            }
        };
        self.touchpad_until = if is_touchpad { Some(now + GESTURE) } else { None };
        if self.has_control() {
            camera.magnify(Magnifier::Zoom, notches.y, self.pointer);
        } else if self.modifiers.alt_key() {
            camera.magnify(Magnifier::Dolly, notches.y, self.pointer);
        } else if is_touchpad {
            camera.pan(notches * NOTCH);
        } else {
            camera.turn_wheel(notches, self.modifiers.shift_key());
        }
    }
}

/// WASD goes by the keys' places, and the arrows by their meaning, which takes in the number pad.
fn direction(event: &KeyEvent) -> Option<DVec2> {
    use {KeyCode::*, PhysicalKey::Code};
    match (event.physical_key, &event.logical_key) {
        (Code(KeyA), _) | (_, Key::Named(NamedKey::ArrowLeft)) => Some(DVec2::NEG_X),
        (Code(KeyD), _) | (_, Key::Named(NamedKey::ArrowRight)) => Some(DVec2::X),
        (Code(KeyS), _) | (_, Key::Named(NamedKey::ArrowDown)) => Some(DVec2::NEG_Y),
        (Code(KeyW), _) | (_, Key::Named(NamedKey::ArrowUp)) => Some(DVec2::Y),
        _ => None,
    }
}
