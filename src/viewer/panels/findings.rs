//! The list of findings, each with its fix. All rows have one height, and stay while the pointer is over them.

use egui::{Color32, Id, Popup, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use super::{
    icons::Icon,
    widgets::{clipped_text, focus_ring, hint, icon_button, main_button},
};
use crate::{
    check::Remedy,
    viewer::{
        commands::Command,
        style::{
            ACCENT, CONTROL_HEIGHT, GOOD, RAISED, ROUNDING, SELECTED, SMALL_SIZE, SUNKEN, TEXT, TEXT_SIZE, WEAK_TEXT,
        },
        wording::sentence,
        workspace::{Listed, Workspace},
    },
};

const HEIGHT: f32 = 80.0;
const PAD: f32 = 8.0;
const BUTTON_WIDTH: f32 = 56.0;

/// What the user has asked of a row.
enum Wish {
    Show,
    /// `None` says that it is meant.
    Fix(Option<Remedy>),
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let is_in_use = ui.rect_contains_pointer(ui.clip_rect()) || Popup::is_any_open(ui.ctx());
    if !is_in_use && !workspace.findings.is_busy() {
        workspace.findings.forget_mended();
    }
    ui.add_space(3.0);
    match &workspace.findings.outcome {
        None => hint(ui, "Looking for gaps and seams…"),
        Some(Err(fault)) => {
            _ = ui.colored_label(
                ui.visuals().error_fg_color,
                format!("The check for gaps and seams failed. {}", sentence(&fault.message)),
            )
        }
        Some(Ok(())) if workspace.findings.rows.is_empty() => {
            hint(ui, "No gaps or seams, wherever the camera can go, on screens from 4:3 to 21:9.");
        }
        Some(Ok(())) => {
            let can_fix = (Command::FixAll.row().is_enabled)(workspace) && !workspace.findings.is_fixing_all;
            let all = ui.add_enabled(can_fix, egui::Button::new("Fix all"));
            if all.on_hover_text("One after another, each as an undo step. It deletes nothing").clicked() {
                workspace.run_later(Command::FixAll);
            }
        }
    }
    for number in 0..workspace.findings.rows.len() {
        match show_row(ui, workspace, number) {
            Some(Wish::Show) => workspace.show_finding(number),
            Some(Wish::Fix(remedy)) => workspace.fix(number, remedy),
            None => {}
        }
    }
    if workspace.findings.background_is_sky {
        ui.colored_label(
            ACCENT,
            "The background colour shows at the start, so it is taken for the sky and not for a gap.",
        );
    }
    for note in &workspace.findings.notes {
        hint(ui, &sentence(note));
    }
}

fn show_row(ui: &mut Ui, workspace: &Workspace, number: usize) -> Option<Wish> {
    let Listed { finding, fixes, is_mended } = &workspace.findings.rows[number];
    let (_, card) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let response = ui.interact(card, Id::unique(("finding", number)), Sense::click());
    let message = sentence(&finding.diagnostic.message);
    let advice = sentence(finding.diagnostic.hint.as_deref().unwrap_or_default());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &message));
    let is_shown = !is_mended && workspace.editor.selection == Some(finding.node);
    let fill = if is_shown {
        SELECTED
    } else if response.hovered() && !is_mended {
        RAISED
    } else {
        SUNKEN
    };
    ui.painter().rect_filled(card, ROUNDING, fill);
    focus_ring(ui, &response);

    let inner = card.shrink(PAD);
    let (icon, icon_color, text_color) =
        if *is_mended { (Icon::Tick, GOOD, WEAK_TEXT) } else { (Icon::Warning, ACCENT, TEXT) };
    icon.paint(ui.painter(), inner.min + vec2(Icon::SIZE, Icon::SIZE) / 2.0, icon_color);
    let indent = Icon::SIZE + PAD;
    let text = clipped_text(ui.painter(), &message, TEXT_SIZE, inner.width() - indent, 2);
    ui.painter().galley(inner.min + vec2(indent, 0.0), text, text_color);

    let foot = Rect::from_min_max(inner.left_bottom() + vec2(indent, -CONTROL_HEIGHT - 3.0), inner.max);
    let best = fixes.as_ref().and_then(|fixes| fixes.first().copied());
    let (remark, left) = match (fixes, best) {
        _ if *is_mended => ("Mended".to_owned(), 0.0),
        (_, Some(remedy)) => (describe(workspace, remedy), BUTTON_WIDTH + PAD),
        (None, _) => ("Looking for a fix…".to_owned(), 0.0),
        (Some(_), None) => (advice.clone(), 0.0),
    };
    let text = clipped_text(ui.painter(), &remark, SMALL_SIZE, foot.width() - left - 26.0, 2);
    let color: Color32 = if *is_mended { GOOD } else { WEAK_TEXT };
    ui.painter().galley(foot.left_center() + vec2(left, -text.size().y / 2.0), text, color);
    if *is_mended {
        return None;
    }

    let mut wish =
        response.on_hover_text(format!("{message}\n{advice}\nClick to see it")).clicked().then_some(Wish::Show);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let mut buttons = ui.new_child(UiBuilder::new().id_salt(number).max_rect(foot).layout(layout));
    if let Some(remedy) = best {
        let fix = buttons.add_sized(
            [BUTTON_WIDTH, CONTROL_HEIGHT],
            if remedy == Remedy::Remove { egui::Button::new("Delete") } else { main_button("Fix") },
        );
        if fix.accessible_name(format!("Fix: {remark}")).clicked() {
            wish = Some(Wish::Fix(Some(remedy)));
        }
    }
    buttons.add_space(buttons.available_width() - 24.0);
    let more = icon_button(&mut buttons, Icon::More, "Other remedies", "", false).on_hover_text("Other remedies");
    Popup::menu(&more).show(|ui| {
        for &remedy in fixes.iter().flatten().skip(1) {
            if ui.button(describe(workspace, remedy)).clicked() {
                wish = Some(Wish::Fix(Some(remedy)));
            }
        }
        if finding.node != workspace.editor.scene().root() && ui.button("It is meant: stop telling me").clicked() {
            wish = Some(Wish::Fix(None));
        }
    });
    wish
}

fn describe(workspace: &Workspace, remedy: Remedy) -> String {
    let across = |axis: usize, words: [&'static str; 2]| words[axis];
    let way = |axis: usize, amount: f64| [["left", "right"], ["down", "up"]][axis][usize::from(amount > 0.0)];
    match remedy {
        Remedy::Ratio { axis, ratio: 0.0 } => across(
            axis,
            ["Hold it still as the camera pans (X speed 0)", "Hold it still as the camera rises (Y speed 0)"],
        )
        .to_owned(),
        Remedy::Ratio { ratio, .. } => format!("Give it a scroll speed of {ratio}"),
        Remedy::Repeat { axis, mirrors: false } => format!("Repeat it {}", across(axis, ["across", "upwards"])),
        Remedy::Repeat { axis, mirrors: true } => {
            format!("Repeat it {}, with every other copy mirrored", across(axis, ["across", "upwards"]))
        }
        Remedy::Mirror => "Mirror every other copy, so that the edges meet".to_owned(),
        Remedy::Copies { .. } => "Draw enough copies".to_owned(),
        Remedy::Shift(points) => {
            let axis = points.abs().max_position();
            format!("Move it {} points {}", points[axis].abs(), way(axis, points[axis]))
        }
        Remedy::Extend { axis, points } => {
            format!("Enlarge it, to reach {} points further {}", points.abs(), way(axis, points))
        }
        Remedy::Trim { .. } => "Crop away its empty border".to_owned(),
        Remedy::LimitCamera { axis, is_max, limit } => {
            format!("Stop the camera at {limit}, going {}", way(axis, if is_max { 1.0 } else { -1.0 }))
        }
        Remedy::PutBehind(other) => format!("Put it behind “{}”", workspace.title(other)),
        Remedy::PutInFront(other) => format!("Put it in front of “{}”", workspace.title(other)),
        Remedy::Hide(other) => format!("Hide “{}”", workspace.title(other)),
        Remedy::Remove => "Delete this layer".to_owned(),
    }
}
