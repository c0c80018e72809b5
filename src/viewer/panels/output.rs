//! The dialogs that export and record. Each keeps its size while its options change.

use egui::{
    Align, Button, Context, DragValue, Key, Layout, Modifiers, ProgressBar, RichText, ScrollArea, TextEdit, Ui, vec2,
};

use super::{
    controls::sized,
    widgets::{heading, hint, labelled, main_button, modal, segments},
};
use crate::{
    base::Diagnostic,
    record::Travel,
    viewer::{
        style::{ACCENT, BAD, CONTROL_HEIGHT, ROUNDING, SUNKEN, WEAK_TEXT},
        wording::{counted, sentence},
        workspace::{Dialog, ExportDialog, OutputPath, Purpose, RecordDialog, SHAPES, Workspace},
    },
};

const WIDTH: f32 = 500.0;
const FORECAST_HEIGHT: f32 = 120.0;
const HEIGHTS: [(Option<u32>, &str); 5] =
    [(None, "Automatic"), (Some(360), "360p"), (Some(540), "540p"), (Some(720), "720p"), (Some(1080), "1080p")];
const TRAVELS: [(Travel, &str); 4] = [
    (Travel::Automatic, "Best loop"),
    (Travel::OneWay, "Loop one way"),
    (Travel::NoLoop, "Once, no loop"),
    (Travel::Shot, "The shot"),
];
const USUAL_SECONDS: f64 = 8.0;

enum Answer {
    Go,
    Cancel,
}

pub(super) fn export(context: &Context, workspace: &mut Workspace, mut dialog: ExportDialog) {
    let is_running = dialog.task.is_some();
    let modal = modal(context, "export").show(context, |ui| {
        ui.set_width(WIDTH);
        ui.heading("Export");
        ui.add_space(6.0);
        ui.add_enabled_ui(!is_running, |ui| {
            output_rows(ui, workspace, &mut dialog.output);
            labelled(ui, "", |ui, _| ui.checkbox(&mut dialog.copies_art, "Copy all the art beside it, to hand it on"));
        });
        heading(ui, "What is left out");
        forecast(ui, dialog.forecast.latest.as_ref(), |ui, preview| {
            if let Some((_, fault)) = dialog.failure.as_ref().filter(|(options, _)| *options == dialog.options()) {
                return show_fault(ui, fault);
            }
            if preview.left_out.is_empty() {
                ui.label("Nothing that is drawn.");
            }
            for statement in &preview.left_out {
                ui.label(sentence(statement));
            }
            hint(ui, "Groups of layers are flattened. The game brings its own camera, limits and screen size.");
            if preview.images_elsewhere > 0 {
                let images = counted(preview.images_elsewhere, "image");
                ui.colored_label(ACCENT, format!("It refers to {images} outside its folder, and will not work without them. Copy the art to take them along."));
            }
            if preview.images > 0 {
                hint(ui, &format!("It writes {} to a folder beside the file.", counted(preview.images, "image")));
            }
        });
        if is_running {
            ui.add_space(6.0);
            ui.add(ProgressBar::new(1.0).animate(true).text("Exporting…").desired_height(CONTROL_HEIGHT));
            return None;
        }
        let preview = dialog.forecast.of(&dialog.options());
        let replaces = preview.is_some_and(|preview| preview.replaces_other_file);
        buttons(ui, "Export", replaces, preview.is_some())
    });
    workspace.panels.last_export = Some(dialog.options());
    let answer = if modal.should_close() && !is_running { Some(Answer::Cancel) } else { modal.inner };
    if !matches!(answer, Some(Answer::Cancel)) {
        workspace.dialog = Some(Dialog::Export(dialog));
    }
    if let Some(Answer::Go) = answer {
        workspace.start_export();
    }
}

pub(super) fn record(context: &Context, workspace: &mut Workspace, mut dialog: RecordDialog) {
    let modal = modal(context, "record").show(context, |ui| {
        ui.set_width(WIDTH);
        ui.heading("Record");
        ui.add_space(6.0);
        output_rows(ui, workspace, &mut dialog.output);
        let choices = &mut dialog.choices;
        choice_row(ui, "Shape", &mut choices.shape, &SHAPES);
        choice_row(ui, "Size", &mut choices.height, &HEIGHTS);
        choice_row(ui, "Camera", &mut choices.travel, &TRAVELS);
        // A shot has its own length and its own start.
        ui.add_enabled_ui(choices.travel != Travel::Shot, |ui| {
            labelled(ui, RichText::new("Length").color(WEAK_TEXT), |ui, _| {
                if let Some(clicked) =
                    segments(ui, 200.0, &["As it suits", "Exactly"], Some(choices.seconds.is_some().into()))
                {
                    choices.seconds = (clicked == 1).then(|| choices.seconds.unwrap_or(USUAL_SECONDS));
                }
                if let Some(seconds) = &mut choices.seconds {
                    sized(
                        ui,
                        70.0,
                        DragValue::new(seconds).range(0.1..=600.0).speed(0.1).max_decimals(1).suffix(" s"),
                        "Seconds",
                    );
                }
            });
            labelled(ui, "", |ui, _| ui.checkbox(&mut choices.starts_here, "Start from the present view"));
            labelled(ui, "", |ui, _| ui.checkbox(&mut choices.is_exact, "Change no speed at all to close the loop"));
        });
        heading(ui, "What you will get");
        forecast(ui, dialog.forecast.latest.as_ref(), |ui, planned| {
            ui.label(format!(
                "{} of up to {}×{} pixels",
                counted(planned.frames as usize, "frame"),
                planned.size.x,
                planned.size.y
            ));
            for note in &planned.notes {
                ui.label(sentence(note));
            }
        });
        buttons(ui, "Record", dialog.output.path().exists(), dialog.forecast.of(&dialog.wish()).is_some())
    });
    let answer = if modal.should_close() { Some(Answer::Cancel) } else { modal.inner };
    if !matches!(answer, Some(Answer::Cancel)) {
        workspace.dialog = Some(Dialog::Record(dialog));
    }
    if let Some(Answer::Go) = answer {
        workspace.start_recording();
    }
}

fn output_rows(ui: &mut Ui, workspace: &mut Workspace, output: &mut OutputPath) {
    labelled(ui, RichText::new("Format").color(WEAK_TEXT), |ui, _| {
        let names: Vec<_> = output.formats.iter().map(|&(_, name)| name).collect();
        if let Some(clicked) = segments(ui, ui.available_width(), &names, output.format()) {
            output.set_format(clicked);
        }
    });
    labelled(ui, RichText::new("File").color(WEAK_TEXT), |ui, _| {
        let field =
            TextEdit::singleline(&mut output.text).desired_width(ui.available_width() - 90.0).margin(vec2(6.0, 3.0));
        ui.add(field).accessible_name("Path").on_hover_text(&output.text);
        if ui.add_sized(ui.available_size_before_wrap(), Button::new("Browse…")).clicked() {
            workspace.choose(Purpose::Output(output.path()));
        }
    });
}

fn choice_row<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(T, &str)]) {
    labelled(ui, RichText::new(name).color(WEAK_TEXT), |ui, _| {
        let names: Vec<_> = choices.iter().map(|&(_, name)| name).collect();
        if let Some(clicked) =
            segments(ui, ui.available_width(), &names, choices.iter().position(|(choice, _)| choice == value))
        {
            *value = choices[clicked].0;
        }
    });
}

fn forecast<T>(ui: &mut Ui, latest: Option<&Result<T, Diagnostic>>, show: impl FnOnce(&mut Ui, &T)) {
    egui::Frame::NONE.fill(SUNKEN).corner_radius(ROUNDING).inner_margin(10).show(ui, |ui| {
        ui.set_height(FORECAST_HEIGHT);
        ScrollArea::vertical().auto_shrink(false).max_height(FORECAST_HEIGHT).show(ui, |ui| match latest {
            None => hint(ui, "Working it out…"),
            Some(Ok(forecast)) => show(ui, forecast),
            Some(Err(fault)) => show_fault(ui, fault),
        });
    });
}

fn show_fault(ui: &mut Ui, fault: &Diagnostic) {
    ui.colored_label(BAD, sentence(&fault.message));
    ui.label(sentence(fault.hint.as_deref().unwrap_or_default()));
}

/// Enter goes ahead, unless that would replace a file or a button has the keyboard.
fn buttons(ui: &mut Ui, verb: &str, replaces: bool, is_ready: bool) -> Option<Answer> {
    ui.add_space(6.0);
    let row = ui.allocate_ui_with_layout(vec2(WIDTH, CONTROL_HEIGHT), Layout::right_to_left(Align::Center), |ui| {
        let size = vec2(84.0, CONTROL_HEIGHT);
        let go = ui.add_enabled(is_ready, main_button(if replaces { "Replace" } else { verb }).min_size(size));
        let cancel = ui.add(Button::new("Cancel").min_size(size));
        if replaces {
            ui.colored_label(BAD, "There is a file of that name already.");
        }
        let has_no_focus = ui.memory(|memory| memory.focused().is_none());
        let is_entered = is_ready
            && !replaces
            && has_no_focus
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        if go.accessible_name(format!("{verb} now")).clicked() || is_entered {
            Some(Answer::Go)
        } else {
            cancel.clicked().then_some(Answer::Cancel)
        }
    });
    row.inner
}
