//! From window events to camera moves, drags and commands.

use std::time::{Duration, Instant};

use glam::DVec2;
use winit::{
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{ModifiersState, PhysicalKey},
};

use super::{
    camera::{Camera, Magnifier},
    commands::Command,
    keys,
    workspace::Workspace,
};
use crate::editor::{Handle, Restraint};

/// A press that moves no more than this many pixels is a click.
const CLICK_SLOP: f64 = 4.0;
/// The pixels that count as one notch of a wheel.
const NOTCH: f64 = 50.0;
/// X11 and Windows report a touchpad as a wheel. It gives itself away by fractions of a notch
/// sideways, and is then taken for one until it has rested this long.
const GESTURE: Duration = Duration::from_millis(400);

/// Where the scene lies in the window, and what input is meant for it rather than for the panels.
#[derive(Clone, Copy)]
pub(super) struct Routing {
    pub origin: DVec2,
    /// The scene's pixels to one of the window's.
    pub scale: f64,
    pub has_pointer: bool,
    pub keyboard: Keyboard,
}

/// Who has the keyboard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyboard {
    Scene,
    /// A button or a slider. It leaves the commands whose keys go with Ctrl.
    Widget,
    /// It leaves only the global commands.
    TextField,
    Dialog,
}

/// What the button that is held is doing.
enum Press {
    /// It has not moved far enough to be a drag, which would pull `handle` or else scroll.
    Click {
        in_window: DVec2,
        in_scene: DVec2,
        handle: Option<Handle>,
    },
    Scroll,
    Pull,
}

#[derive(Default)]
pub(super) struct Input {
    /// In the window's pixels.
    pub window_pointer: Option<DVec2>,
    /// In the scene's. Unlike [`Workspace::pointer`], it is known over the panels too.
    pointer: Option<DVec2>,
    press: Option<Press>,
    held: Vec<(PhysicalKey, DVec2)>,
    modifiers: ModifiersState,
    touchpad_until: Option<Instant>,
}

impl Input {
    /// The command that a key press stands for, if it may have it.
    pub fn command(&self, event: &KeyEvent, keyboard: Keyboard) -> Option<Command> {
        let command = Command::of_chord(&keys::chord(event, self.modifiers)?)?;
        let has_key = match keyboard {
            Keyboard::Scene => true,
            Keyboard::Widget => command.row().is_global || keys::has_control(self.modifiers),
            Keyboard::TextField => command.row().is_global,
            Keyboard::Dialog => command == Command::Quit,
        };
        has_key.then_some(command)
    }

    /// Tells whether it has changed anything but the camera.
    pub fn handle(&mut self, event: &WindowEvent, routing: Routing, workspace: &mut Workspace) -> bool {
        let mut has_acted = false;
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                self.held.retain(|(key, _)| *key != event.physical_key);
                if event.state == ElementState::Pressed && !is_synthetic {
                    has_acted = self.press_key(event, routing.keyboard, workspace);
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // Only some platforms make up the releases that go to another window.
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::CursorMoved { position, .. } => {
                has_acted = self.move_pointer(DVec2::new(position.x, position.y), routing, workspace);
            }
            WindowEvent::CursorLeft { .. } => {
                self.pointer = None;
                self.window_pointer = None;
                workspace.pointer = None;
            }
            WindowEvent::MouseInput {
                state: ElementState::Released,
                button: MouseButton::Left | MouseButton::Middle,
                ..
            } => has_acted = self.release_button(workspace),
            _ if !routing.has_pointer => {}
            WindowEvent::MouseInput { button: button @ (MouseButton::Left | MouseButton::Middle), .. } => {
                self.press_button(button, workspace);
            }
            WindowEvent::MouseWheel { delta, .. } => self.scroll(delta, &mut workspace.camera),
            WindowEvent::PinchGesture { delta, .. } => {
                workspace.magnify(Magnifier::Zoom, Camera::steps_for(1.0 + delta))
            }
            _ => {}
        }
        let direction: DVec2 = self.held.iter().map(|(_, direction)| direction).sum();
        workspace.steer(direction.clamp(DVec2::NEG_ONE, DVec2::ONE), self.modifiers.shift_key());
        has_acted
    }

    /// A letter that is a command does not scroll, though the layout may have it in the place of WASD.
    fn press_key(&mut self, event: &KeyEvent, keyboard: Keyboard, workspace: &mut Workspace) -> bool {
        if let Some(command) = self.command(event, keyboard) {
            if !event.repeat || command.row().repeats {
                workspace.run(command);
            }
            return true;
        }
        if keyboard == Keyboard::Scene && !keys::has_control(self.modifiers) {
            self.held.extend(keys::direction(event).map(|direction| (event.physical_key, direction)));
        }
        false
    }

    fn move_pointer(&mut self, at: DVec2, routing: Routing, workspace: &mut Workspace) -> bool {
        let pointer = (at - routing.origin) * routing.scale;
        self.window_pointer = Some(at);
        self.pointer = Some(pointer);
        workspace.pointer = routing.has_pointer.then_some(pointer);
        workspace.camera.move_pointer(pointer);
        if let Some(Press::Click { in_window, in_scene, handle }) = self.press
            && in_window.distance(at) > CLICK_SLOP
        {
            self.press = Some(if handle.is_some() { Press::Pull } else { Press::Scroll });
            if let Some(handle) = handle {
                workspace.take_hold(handle, in_scene);
            }
        }
        let is_pulling = matches!(self.press, Some(Press::Pull));
        if is_pulling {
            let snaps = workspace.preferences.snaps && !keys::has_control(self.modifiers) && !self.modifiers.alt_key();
            workspace.pull(pointer, Restraint { is_shifted: self.modifiers.shift_key(), snaps });
        }
        is_pulling
    }

    fn press_button(&mut self, button: MouseButton, workspace: &mut Workspace) {
        let Some((in_scene, in_window)) = self.pointer.zip(self.window_pointer) else { return };
        if button == MouseButton::Middle {
            self.press = Some(Press::Scroll);
            return workspace.camera.grab(in_scene);
        }
        if keys::has_control(self.modifiers) {
            self.press = Some(Press::Pull);
            return workspace.take_hold_anywhere(in_scene);
        }
        let handle = workspace.handle_at(in_scene);
        self.press = Some(Press::Click { in_window, in_scene, handle });
        if handle.is_none() {
            workspace.camera.grab(in_scene);
        }
    }

    fn release_button(&mut self, workspace: &mut Workspace) -> bool {
        workspace.camera.release();
        match self.press.take() {
            Some(Press::Click { in_scene, handle: None | Some(Handle::Move), .. }) => {
                workspace.click(in_scene, self.modifiers.shift_key());
            }
            Some(Press::Pull) => workspace.let_go(),
            _ => return false,
        }
        true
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
        if keys::has_control(self.modifiers) {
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
