//! The system's file dialogs.

use std::{
    path::{Path, PathBuf},
    pin::Pin,
    time::{Duration, Instant},
};

use rfd::AsyncFileDialog;

use super::{App, Message};
use crate::{
    art::Painting,
    base::Diagnostic,
    document::Field,
    files::archive,
    formats::FileFormat,
    viewer::{wording::file_name, workspace::Purpose},
};

const NO_DIALOG: &str = "This desktop has no file dialog. Install zenity, or drop files on the window.";
/// No one cancels a dialog this fast, so it never opened.
const DIALOG_TIME: Duration = Duration::from_millis(400);

/// What came of a dialog.
pub(in crate::viewer) struct Choice {
    purpose: Purpose,
    /// Empty if it was cancelled.
    files: Vec<PathBuf>,
    open_for: Duration,
}

type Answer = Pin<Box<dyn Future<Output = Vec<PathBuf>> + Send>>;

impl App {
    pub(super) fn choose(&mut self, purpose: Purpose) {
        if std::mem::replace(&mut self.is_choosing, true) {
            return;
        }
        let answer = self.ask(&purpose);
        let proxy = self.proxy.clone();
        let started = Instant::now();
        std::thread::spawn(move || {
            let files = pollster::block_on(answer);
            drop(proxy.send_event(Message::Chosen(Choice { purpose, files, open_for: started.elapsed() })));
        });
    }

    pub(super) fn take_choice(&mut self, Choice { purpose, files, open_for }: Choice) -> Result<(), Diagnostic> {
        self.is_choosing = false;
        match purpose {
            _ if files.is_empty() && open_for < DIALOG_TIME => self.workspace.notify(NO_DIALOG),
            _ if files.is_empty() => {}
            Purpose::SaveAs => self.save(Some(&files[0]))?,
            Purpose::SaveAndLeave(departure) => {
                self.save(Some(&files[0]))?;
                self.workspace.leave(departure);
            }
            Purpose::Relink if !self.workspace.vanished_art.is_empty() => {
                // From now on the scene may be shown without that art, so the errors on it can go.
                self.known_missing.extend_from_slice(&self.workspace.vanished_art);
                self.workspace.take_files(purpose, files);
                self.reloader.open(self.reloader.source().clone());
            }
            _ => {
                self.workspace.last_folder = Some(files[0].with_file_name(""));
                self.workspace.take_files(purpose, files);
            }
        }
        Ok(())
    }

    fn ask(&self, purpose: &Purpose) -> Answer {
        let readable = FileFormat::all().iter().filter(|format| format.reads());
        let openable: Vec<_> = readable.flat_map(FileFormat::extensions).copied().collect();
        let images = FileFormat::of("a.png".as_ref()).map_or(&[][..], FileFormat::extensions);
        let art = [images, Painting::EXTENSIONS].concat();
        let own_file = self.workspace.base().with_added_extension("ron");
        let folder = self.workspace.last_folder.clone().unwrap_or_else(|| own_file.with_file_name(""));
        let dialog = |title: &str| in_folder(AsyncFileDialog::new().set_title(title), &folder);
        let save = |title: &str, path: &Path| {
            one(in_folder(dialog(title), &path.with_file_name("")).set_file_name(file_name(path)).save_file())
        };
        match purpose {
            Purpose::Open => many(dialog("Open a scene, or art").add_filter("Scenes and art", &openable).pick_files()),
            Purpose::OpenFolder => one(dialog("Open a folder of layers").pick_folder()),
            Purpose::SaveAs | Purpose::SaveAndLeave(_) => save("Save the scene as", &own_file),
            Purpose::Output(path) => save("Write to", path),
            Purpose::AddLayers => {
                let layers = [&art, archive::EXTENSIONS].concat();
                many(dialog("Add layers").add_filter("Images, paint files and archives", &layers).pick_files())
            }
            Purpose::AddFolder => one(dialog("Add a folder of layers").pick_folder()),
            Purpose::AddProps => many(dialog("Add props").add_filter("Images", images).pick_files()),
            Purpose::Figure => one(dialog("Choose a sprite for the figure").add_filter("Images", images).pick_file()),
            Purpose::Relink => {
                let name = self.workspace.missing_art().first().map(|file| file_name(file)).unwrap_or_default();
                one(dialog(&format!("Where is {name}?")).add_filter("Images and paint files", &art).pick_file())
            }
            Purpose::SetFile(Field::Font, _) => {
                one(dialog("Choose a font").add_filter("Fonts", &["ttf", "otf"]).pick_file())
            }
            Purpose::SetFile(Field::Shader, _) => {
                one(dialog("Choose a shader").add_filter("Shaders", &["wgsl"]).pick_file())
            }
            Purpose::SetFile(Field::Include, _) => {
                one(dialog("Choose a scene").add_filter("Scenes", &["ron"]).pick_file())
            }
            Purpose::SetFile(..) => {
                one(dialog("Choose an image").add_filter("Images and paint files", &art).pick_file())
            }
        }
    }
}

/// Or in the nearest one above that is still there, since no dialog opens in a folder that has gone.
fn in_folder(dialog: AsyncFileDialog, folder: &Path) -> AsyncFileDialog {
    let folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or_default();
    match folder.ancestors().find(|folder| folder.is_dir()) {
        Some(folder) => dialog.set_directory(folder),
        None => dialog,
    }
}

fn one(choice: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static) -> Answer {
    Box::pin(async { choice.await.into_iter().map(PathBuf::from).collect() })
}

fn many(choice: impl Future<Output = Option<Vec<rfd::FileHandle>>> + Send + 'static) -> Answer {
    Box::pin(async { choice.await.into_iter().flatten().map(PathBuf::from).collect() })
}
