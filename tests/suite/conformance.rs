//! The cases in `tests/conformance`, which were recorded from cocos2d-x.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, repository};

#[test]
fn dump_agrees_with_cocos2d_x() {
    let paths = fs::read_dir(repository("tests/conformance")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert_eq!(cases.len(), 64);
    for path in cases {
        let folder = Folder::with_scene(&fs::read_to_string(path.with_extension("ron")).unwrap());
        let case: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        for run in case["runs"].as_array().unwrap() {
            let args: Vec<_> = run["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()).collect();
            compare(&format!("{} {args:?}", path.display()), "", &run["expect"], &folder.dump(&args));
        }
    }
}

fn compare(place: &str, key: &str, want: &Value, got: &Value) {
    match (want, key) {
        (Value::Object(fields), _) => {
            let place = format!("{place} {}", want["path"].as_str().unwrap_or_default());
            fields.iter().for_each(|(key, want)| compare(&place, key, want, got.get(key).unwrap()));
        }
        (Value::Array(items), _) => {
            assert_eq!(Some(items.len()), got.as_array().map(Vec::len), "{place}: length of {key}");
            items.iter().enumerate().for_each(|(index, want)| compare(place, key, want, &got[index]));
        }
        (_, "visible" | "position" | "corners" | "color") => {
            let (want, got) = (want.as_f64().unwrap(), got.as_f64().unwrap());
            let tolerance = if key == "color" { 3.0 / 255.0 } else { 0.01 + 1e-4 * want.abs() };
            assert!((got - want).abs() <= tolerance, "{place}: {key} is {got}, not {want}");
        }
        _ => assert_eq!(want, got, "{place}: {key}"),
    }
}
