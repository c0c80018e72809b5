//! The other names by which Godot finds a file: its `uid://`, and the path of what it was imported to.

use std::{
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use regex::Regex;

use crate::{art::has_extension, files::FileReader};

/// The search ends after this many files and folders.
const MAX_ENTRIES: usize = 200_000;
/// A file's own names stand within this many bytes of its start.
const HEAD: u64 = 512;

/// Each file of the project at `root`, by its aliases. Looking does not make them files of the scene.
pub(super) fn gather(reader: &FileReader, root: &Path) -> HashMap<String, PathBuf> {
    let names = Regex::new(r#"uid://\w+|res://\.(godot/imported|import)/[^"]+"#).expect("it is valid");
    let mut aliases = HashMap::default();
    for file in files(root) {
        let is_side_file = has_extension(&file, &["import", "uid"]);
        if !is_side_file && !has_extension(&file, &["tscn", "tres"]) {
            continue;
        }
        let start = reader.start(&file, HEAD).unwrap_or_default();
        let head = String::from_utf8_lossy(&start);
        // After its first line, a scene gives the names of other files.
        let own_part = if is_side_file { &head } else { head.lines().next().unwrap_or_default() };
        let named = if is_side_file { file.with_extension("") } else { file };
        if named.is_file() {
            aliases.extend(names.find_iter(own_part).map(|name| (name.as_str().to_owned(), named.clone())));
        }
    }
    aliases
}

/// The regular ones, outside hidden folders, in order.
fn files(root: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut folders = vec![root.to_owned()];
    let mut left = MAX_ENTRIES;
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(left) {
            left -= 1;
            match entry.file_type() {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                Ok(kind) if kind.is_file() => files.push(entry.path()),
                _ => {}
            }
        }
    }
    files.sort();
    files
}
