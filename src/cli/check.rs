//! `multiplane check`.

use std::io::Write;

use multiplane::{Diagnostic, Diagnostics, Loader, Source};
use serde::Serialize;

use super::{Outcome, output};

#[derive(Serialize)]
struct Report<'a> {
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    kind: &'static str,
    /// The node's. A fault in loading has a place in the file instead.
    path: Option<String>,
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
}

pub fn run(source: &Source, json: bool) -> Outcome {
    let opened = Loader::default().open(source);
    let diagnostics = &opened.diagnostics.0;
    if json {
        let findings = diagnostics.iter().map(|diagnostic| Finding { kind: "load", path: None, diagnostic });
        output::print_json(&Report { findings: findings.collect() })?;
    } else {
        output::tell(&opened.diagnostics);
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let verdict = match (errors, diagnostics.len()) {
            (0, 0) => "no faults found",
            (0, _) => "opens, with warnings",
            _ => "does not open",
        };
        output::print(|out| {
            writeln!(out, "{}: {verdict}", source.path().to_string_lossy().replace(char::is_control, "?"))
        })?;
    }
    opened.scene.map(drop).ok_or_else(Diagnostics::default)
}
