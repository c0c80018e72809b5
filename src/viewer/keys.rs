//! What a key press is called, on any keyboard layout.

use glam::DVec2;
use winit::{
    event::KeyEvent,
    keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey},
};

pub(super) fn has_control(modifiers: ModifiersState) -> bool {
    modifiers.control_key() || modifiers.super_key()
}

/// Such as `Ctrl+Shift+Z`, `F2` or `]`. A layout without Latin letters has them in their American places.
pub(super) fn chord(event: &KeyEvent, modifiers: ModifiersState) -> Option<String> {
    let key = match &event.logical_key {
        Key::Named(NamedKey::Escape) => "Esc".to_owned(),
        Key::Named(named) => format!("{named:?}").replace("Arrow", ""),
        Key::Character(text) if text.is_ascii() => text.to_ascii_uppercase(),
        _ => american(event.physical_key)?,
    };
    // Many layouts need Shift or Alt to type a sign at all.
    let is_sign = !key.starts_with(|first: char| first.is_ascii_alphabetic());
    let prefix = |is_held: bool, name: &'static str| if is_held { name } else { "" };
    let control = prefix(has_control(modifiers), "Ctrl+");
    let alt = prefix(modifiers.alt_key() && !is_sign, "Alt+");
    let is_lone_letter = key.len() == 1 && control.is_empty();
    let shift = prefix(modifiers.shift_key() && !is_sign && !is_lone_letter, "Shift+");
    Some(format!("{control}{alt}{shift}{key}"))
}

fn american(place: PhysicalKey) -> Option<String> {
    match place {
        PhysicalKey::Code(KeyCode::BracketLeft) => Some("[".to_owned()),
        PhysicalKey::Code(KeyCode::BracketRight) => Some("]".to_owned()),
        PhysicalKey::Code(KeyCode::Comma) => Some(",".to_owned()),
        PhysicalKey::Code(code) => Some(format!("{code:?}").strip_prefix("Key")?.to_owned()),
        PhysicalKey::Unidentified(_) => None,
    }
}

/// WASD goes by the keys' places, and the arrows by their meaning, which takes in the number pad.
pub(super) fn direction(event: &KeyEvent) -> Option<DVec2> {
    use {KeyCode::*, PhysicalKey::Code};
    match (event.physical_key, &event.logical_key) {
        (Code(KeyA), _) | (_, Key::Named(NamedKey::ArrowLeft)) => Some(DVec2::NEG_X),
        (Code(KeyD), _) | (_, Key::Named(NamedKey::ArrowRight)) => Some(DVec2::X),
        (Code(KeyS), _) | (_, Key::Named(NamedKey::ArrowDown)) => Some(DVec2::NEG_Y),
        (Code(KeyW), _) | (_, Key::Named(NamedKey::ArrowUp)) => Some(DVec2::Y),
        _ => None,
    }
}
