//! Messages that were written for a terminal, as the window says them.

use crate::base::printable;

/// With quotes in the place of backticks, the window's word for a ratio, and without the clauses that name a flag.
pub(super) fn plain(message: &str) -> String {
    let clauses: Vec<_> = message.split("; ").filter(|clause| !clause.contains("`--")).collect();
    let reword = |(number, part): (usize, &str)| match number % 2 {
        0 => part.replace(" ratio", " scroll speed"),
        _ => format!("“{part}”"),
    };
    printable(&clauses.join("; ")).split('`').enumerate().map(reword).collect()
}

/// As [`plain`], with a capital at its start.
pub(super) fn sentence(message: &str) -> String {
    let mut text = plain(message);
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// The last part of a path.
pub(super) fn file_name(path: &std::path::Path) -> String {
    // `.` has a name too.
    let path = std::path::absolute(path).unwrap_or_default();
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Such as `1 layer` or `3 layers`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
