//! From window events to camera moves and commands.

use std::time::{Duration, Instant};

use glam::DVec2;
use winit::{
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey},
};

use super::camera::{Camera, Lens};

/// What F1 shows.
pub(super) const KEYS: &[(&str, &str)] = &[
    ("Arrows, WASD", "scroll, faster with Shift"),
    ("Drag", "scroll; a flick coasts"),
    ("Wheel", "scroll along; across with Shift"),
    ("Ctrl+wheel, pinch, + and -", "zoom"),
    ("Alt+wheel", "dolly into the scene"),
    ("Space", "drift"),
    ("Home", "return to the start"),
    ("Ctrl+O, drop a file", "open another scene"),
    ("F11", "full screen; Esc leaves it"),
    ("F1", "show or hide these keys"),
];

/// The pixels that count as one notch of a wheel.
const NOTCH: f64 = 50.0;
/// X11 and Windows report a touchpad as a wheel. It gives itself away by fractions of a notch
/// sideways, and is then taken for one until it has rested this long.
const GESTURE: Duration = Duration::from_millis(400);

/// What the window, rather than the camera, is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    ToggleHelp,
    ToggleFullScreen,
    /// Close the help, or else leave full screen.
    Back,
    ChooseFile,
}

#[derive(Default)]
pub(super) struct Input {
    held: Vec<(PhysicalKey, DVec2)>,
    modifiers: ModifiersState,
    pointer: Option<DVec2>,
    touchpad_until: Option<Instant>,
}

impl Input {
    pub fn handle(&mut self, event: &WindowEvent, camera: &mut Camera) -> Option<Command> {
        let mut command = None;
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                command = self.key(event, is_synthetic, camera)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // Only some platforms make up the releases that go to another window.
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::CursorMoved { position, .. } => {
                camera.move_pointer(*self.pointer.insert(DVec2::new(position.x, position.y)));
            }
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::MouseInput { state, button: MouseButton::Left | MouseButton::Middle, .. } => {
                match self.pointer.filter(|_| state.is_pressed()) {
                    Some(pointer) => camera.grab(pointer),
                    None => camera.release(),
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.scroll(delta, camera),
            WindowEvent::PinchGesture { delta, .. } => {
                camera.magnify(Lens::Zoom, Camera::steps_for(1.0 + delta), self.pointer);
            }
            _ => {}
        }
        let direction: DVec2 = self.held.iter().map(|(_, direction)| direction).sum();
        camera.steer(direction.clamp(DVec2::NEG_ONE, DVec2::ONE), self.modifiers.shift_key());
        command
    }

    fn key(&mut self, event: &KeyEvent, is_synthetic: bool, camera: &mut Camera) -> Option<Command> {
        self.held.retain(|(key, _)| *key != event.physical_key);
        if event.state == ElementState::Released || is_synthetic {
            return None;
        }
        let is_shortcut = self.modifiers.control_key() || self.modifiers.super_key();
        if let Some(direction) = direction(event).filter(|_| !is_shortcut) {
            self.held.push((event.physical_key, direction));
            return None;
        }
        match event.logical_key.as_ref() {
            Key::Character("+" | "=") => camera.magnify(Lens::Zoom, 1.0, self.pointer),
            Key::Character("-") => camera.magnify(Lens::Zoom, -1.0, self.pointer),
            _ if event.repeat => {}
            Key::Named(NamedKey::Home) => camera.go_home(),
            Key::Named(NamedKey::Space) => camera.toggle_drift(),
            Key::Named(NamedKey::F1) => return Some(Command::ToggleHelp),
            Key::Named(NamedKey::F11) => return Some(Command::ToggleFullScreen),
            Key::Named(NamedKey::Escape) => return Some(Command::Back),
            Key::Character("o" | "O") if is_shortcut => return Some(Command::ChooseFile),
            // A layout without Latin letters has its shortcuts in the same places.
            Key::Character(letter) if is_shortcut && !letter.is_ascii() && event.physical_key == KeyCode::KeyO => {
                return Some(Command::ChooseFile);
            }
            _ => {}
        }
        None
    }

    fn scroll(&mut self, delta: MouseScrollDelta, camera: &mut Camera) {
        let now = Instant::now();
        let (notches, is_touchpad) = match delta {
            MouseScrollDelta::PixelDelta(pixels) => (DVec2::new(pixels.x, pixels.y) / NOTCH, true),
            MouseScrollDelta::LineDelta(x, y) => (
                DVec2::new(x.into(), y.into()),
                x.fract() != 0.0 || self.touchpad_until.is_some_and(|until| now < until),
            ),
        };
        self.touchpad_until = is_touchpad.then(|| now + GESTURE);
        if self.modifiers.control_key() || self.modifiers.super_key() {
            camera.magnify(Lens::Zoom, notches.y, self.pointer);
        } else if self.modifiers.alt_key() {
            camera.magnify(Lens::Dolly, notches.y, self.pointer);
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
