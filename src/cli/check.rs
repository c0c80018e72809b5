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
    if json {
        let findings = opened.diagnostics.0.iter().map(|diagnostic| Finding { kind: "load", path: None, diagnostic });
        output::print_json(&Report { findings: findings.collect() })?;
        return opened.scene.map(drop).ok_or_else(Diagnostics::default);
    }
    let verdict = match opened.scene {
        Some(_) if opened.diagnostics.0.is_empty() => "no faults found",
        Some(_) => "opens, with warnings",
        None => "does not open",
    };
    let outcome = output::report(opened).map(drop);
    output::print(|out| {
        writeln!(out, "{}: {verdict}", source.path().to_string_lossy().replace(char::is_control, "?"))
    })?;
    outcome
}
