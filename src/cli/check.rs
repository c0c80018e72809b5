//! `multiplane check`.

use std::io::Write;

use multiplane::{
    Checked, Diagnostic, Diagnostics, Finding, FindingKind, Loader, Source, Witness, glam::UVec2, printable,
};
use serde::Serialize;

use super::{Outcome, output};

#[derive(Serialize)]
struct Report<'a> {
    findings: Vec<Row<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    kind: Kind,
    /// The node's. A fault in loading has only a place in the file.
    path: Option<&'a str>,
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
    #[serde(flatten)]
    view: Option<View>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Load,
    #[serde(untagged)]
    Found(FindingKind),
}

#[derive(Serialize)]
struct View {
    camera: [f64; 2],
    size: [u32; 2],
    time: f64,
}

pub fn run(source: &Source, sizes: &[UVec2], json: bool, strict: bool) -> Outcome {
    let opened = Loader::default().open(source);
    let Checked { findings, notes, .. } = opened.check_in_full(sizes);
    let opens = opened.scene.is_some();
    let is_clean = opened.diagnostics.0.is_empty() && findings.is_empty();
    if json {
        let load = |diagnostic| Row { kind: Kind::Load, path: None, diagnostic, view: None };
        output::print_json(&Report {
            findings: opened.diagnostics.0.iter().map(load).chain(findings.iter().map(row)).collect(),
            notes,
        })?;
    } else {
        drop(output::report(&opened));
        for finding in &findings {
            output::tell_one(&finding.diagnostic, &remarks(finding, source));
        }
        output::notes(&notes);
        let verdict = if is_clean {
            "no faults found"
        } else if opens {
            "opens, with warnings"
        } else {
            "does not open"
        };
        output::print(|out| writeln!(out, "{}: {verdict}", printable(&source.path().to_string_lossy())))?;
    }
    let passes = is_clean || (opens && !strict);
    if passes { Ok(()) } else { Err(Diagnostics::default()) }
}

fn row(Finding { kind, path, diagnostic, witness, .. }: &Finding) -> Row<'_> {
    let view =
        witness.map(|Witness { size, camera, time }| View { camera: (camera + 0.0).into(), size: size.into(), time });
    Row { kind: Kind::Found(*kind), path: Some(path), diagnostic, view }
}

fn remarks(finding: &Finding, source: &Source) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(Witness { size, camera, time }) = finding.witness {
        // Adding 0 turns -0 into 0.
        let camera = camera + 0.0;
        let time = if time == 0.0 { String::new() } else { format!(" --time {time}") };
        remarks.push(format!("see it: `render --size {}x{} --camera {},{}{time}`", size.x, size.y, camera.x, camera.y));
    }
    if finding.diagnostic.location.is_some() && !source.is_imported() {
        remarks.push(format!("if it is meant: `allow: [{:?}]`", finding.kind));
    }
    remarks
}
