//! Opening another scene in the same window.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        Event,
        xproto::{ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent},
    },
    wrapper::ConnectionExt as _,
};

use super::{desktop::poll, driver::Viewer, markers::SCENE};
use crate::support::Folder;

/// Plays a file manager's part in the XDND protocol, from the root window.
pub fn drop_file(viewer: &Viewer, path: &Path) {
    let (desktop, x, source) = (&viewer.desktop, &viewer.desktop.x, viewer.desktop.root());
    x.set_selection_owner(source, desktop.atom("XdndSelection"), CURRENT_TIME).unwrap();
    desktop.send(viewer.window, "XdndEnter", [source, 5 << 24, desktop.atom("text/uri-list"), 0, 0]);
    desktop.send(viewer.window, "XdndPosition", [source, 0, 0, CURRENT_TIME, desktop.atom("XdndActionCopy")]);
    let request = poll(|| match x.poll_for_event().unwrap()? {
        Event::SelectionRequest(request) => Some(request),
        _ => None,
    });
    let request = request.expect("the window did not ask what is dropped");
    let (requestor, property, target) = (request.requestor, request.property, request.target);
    let list = format!("file://{}\r\n", path.display()).replace(' ', "%20");
    x.change_property8(PropMode::REPLACE, requestor, property, target, list.as_bytes()).unwrap();
    let (response_type, time, selection) = (SELECTION_NOTIFY_EVENT, request.time, request.selection);
    let answer = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
    x.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
    desktop.send(viewer.window, "XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
}

/// The other scene starts at its own camera, names the window, and is the one that is watched.
fn open_another(open: fn(&Viewer, &Path)) {
    let (folder, other) = (Folder::with_scene(SCENE), "levels/level two.ron");
    let text = SCENE.replace("camera: (", "camera: (start: (-60, 20), ");
    folder.write(other, &text);
    folder.write("bin/zenity", format!("#!/bin/sh\necho '{}'\n", folder.path(other).display()));
    fs::set_permissions(folder.path("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    let viewer = Viewer::start(&folder, &["scene.ron", "--bare"], &[("PATH", folder.path("bin").to_str().unwrap())]);
    viewer.until_camera_at(0.0, 0.0);

    open(&viewer, &folder.path(other));
    viewer.until_camera_at(-60.0, 20.0);
    assert_eq!(viewer.title(), "level two.ron - multiplane");
    folder.write(other, text.replace("#404040", "#804020"));
    viewer.until_color([128, 64, 32, 255]);
}

#[test]
fn ctrl_o_opens_the_file_that_the_dialog_gives() {
    open_another(|viewer, _| viewer.act("key ctrl+o"));
}

#[test]
fn a_dropped_file_opens() {
    open_another(drop_file);
}
