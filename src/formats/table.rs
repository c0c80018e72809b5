//! The table of formats. Opening, exporting, dialogs and messages all follow it.
//!
//! A new format is a module under `import` or `export`, and a row in [`FORMATS`].

use std::{fmt, path::Path};

use super::{
    export::{self, Exporter},
    import::{self, FormatImporter},
};
use crate::{
    art::{ColorProfiles, Image, Painting, has_extension},
    files::archive,
};

static FORMATS: &[FileFormat] = &[
    FileFormat { name: "scene", extensions: &["ron"], reader: Some(Reader::Scene), writer: Some(Writer::Scene) },
    FileFormat { name: "image", extensions: Image::EXTENSIONS, reader: Some(Reader::Image), writer: None },
    FileFormat { name: "paint", extensions: Painting::EXTENSIONS, reader: Some(Reader::Painting), writer: None },
    FileFormat { name: "archive", extensions: archive::EXTENSIONS, reader: Some(Reader::Folder), writer: None },
    FileFormat {
        name: "Godot",
        extensions: &["tscn"],
        reader: Some(Reader::Importer(FormatImporter {
            import: import::godot::import,
            color_profiles: ColorProfiles::GammaOnly,
            has_levels: false,
        })),
        writer: Some(Writer::Exporter(Exporter { write: export::godot::write, comment: ["; ", ""] })),
    },
    FileFormat {
        name: "Tiled",
        extensions: &["tmx", "tmj", "json"],
        reader: Some(Reader::Importer(FormatImporter {
            import: import::tiled::import,
            color_profiles: ColorProfiles::Ignore,
            has_levels: false,
        })),
        writer: Some(Writer::Exporter(Exporter { write: export::tiled::write, comment: ["<!-- ", " -->"] })),
    },
    FileFormat {
        name: "LDtk",
        extensions: &["ldtk"],
        reader: Some(Reader::Importer(FormatImporter {
            import: import::ldtk::import,
            color_profiles: ColorProfiles::Convert,
            has_levels: true,
        })),
        writer: None,
    },
    FileFormat {
        name: "cocos2d-x",
        extensions: &["cpp"],
        reader: None,
        writer: Some(Writer::Exporter(Exporter { write: export::cocos::write, comment: ["// ", ""] })),
    },
];

/// A kind of file that can be opened, written, or both.
///
/// ```
/// use multiplane::FileFormat;
///
/// let tiled = FileFormat::of("forest.TMJ".as_ref()).unwrap();
/// assert_eq!((tiled.name(), tiled.reads(), tiled.written_extension()), ("Tiled", true, Some("tmx")));
/// ```
pub struct FileFormat {
    name: &'static str,
    /// The first is the one that is written.
    extensions: &'static [&'static str],
    pub(super) reader: Option<Reader>,
    pub(super) writer: Option<Writer>,
}

/// How a format is opened.
pub(super) enum Reader {
    /// Parsed as a document, with no importer.
    Scene,
    /// As a layer of a stack.
    Image,
    /// As a stack of its layers.
    Painting,
    /// As a folder of layers.
    Folder,
    /// By a module of its own under `import`.
    Importer(FormatImporter),
}

/// How a format is written.
pub(super) enum Writer {
    /// Printed from the document, with no exporter.
    Scene,
    /// By a module of its own under `export`.
    Exporter(Exporter),
}

impl FileFormat {
    /// Every format.
    pub fn all() -> &'static [Self] {
        FORMATS
    }

    /// The format that `path` is named for, in any case.
    pub fn of(path: &Path) -> Option<&'static Self> {
        FORMATS.iter().find(|format| has_extension(path, format.extensions))
    }

    /// The format in which a file called `path` would be written.
    pub fn written_as(path: &Path) -> Option<&'static Self> {
        Self::of(path).filter(|format| has_extension(path, format.written_extension().as_slice()))
    }

    /// A word that "file" may follow, such as `scene` or `Tiled`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// In lower case, without the dot.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    /// Whether its files open.
    pub fn reads(&self) -> bool {
        self.reader.is_some()
    }

    /// Whether a scene can be written in it.
    pub fn writes(&self) -> bool {
        self.writer.is_some()
    }

    /// Whether it is another program's, and [`Opened::export`](crate::Opened::export) writes it.
    pub fn exports(&self) -> bool {
        matches!(self.writer, Some(Writer::Exporter(_)))
    }

    /// The extension that its files are written with. `None` if it is only read.
    pub fn written_extension(&self) -> Option<&'static str> {
        if self.writes() { self.extensions.first().copied() } else { None }
    }

    /// For a message, the names of the formats that are `wanted`: `Godot, Tiled or LDtk`.
    pub fn list_names(wanted: impl Fn(&Self) -> bool) -> String {
        let formats = FORMATS.iter().filter(|format| wanted(format));
        alternatives(formats.map(|format| format.name.to_owned()).collect())
    }

    /// For a message, the written extensions of the formats that are `wanted`: `.tscn, .tmx or .cpp`.
    pub fn list_written_extensions(wanted: impl Fn(&Self) -> bool) -> String {
        let extensions = FORMATS.iter().filter(|format| wanted(format)).filter_map(Self::written_extension);
        alternatives(extensions.map(|extension| format!(".{extension}")).collect())
    }

    /// How it is imported, if it has an importer of its own.
    pub(super) fn format_importer(&self) -> Option<&FormatImporter> {
        match &self.reader {
            Some(Reader::Importer(importer)) => Some(importer),
            _ => None,
        }
    }
}

impl fmt::Debug for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FileFormat").field(&self.name).finish()
    }
}

fn alternatives(words: Vec<String>) -> String {
    match &words[..] {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}
