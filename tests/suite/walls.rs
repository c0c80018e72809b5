//! The order of the modules, which docs/architecture.md gives, holds in the source.

use std::{fs, path::Path};

use regex::Regex;

use crate::support::repository;

/// The first column of that page's table of modules.
fn modules() -> Vec<String> {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let table = page.split("| module |").nth(1).unwrap().split("\n\n").next().unwrap();
    table.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split('`').next()?.to_owned())).collect()
}

/// Each file under `folder`: its path from `src`, and its code without comments.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(repository("src")).unwrap().to_str().unwrap().to_owned(), code.join("\n"))
    };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![read(&path)] }).collect()
}

/// The first name of each path from the crate's root, in a file that lies `depth` modules below that.
fn used_from_root(code: &str, depth: usize) -> Vec<String> {
    let root = Regex::new(&format!(r"\b(crate::|(super::){{{depth}}})")).unwrap();
    let innermost_group = Regex::new(r"::\{[^{}]*\}").unwrap();
    let first_name =
        |path: &str| path.trim().chars().take_while(|c| c.is_alphanumeric() || "_*".contains(*c)).collect();
    let mut names = Vec::new();
    // A module within the file has one more above it.
    for found in root.find_iter(code.split("mod tests {").next().unwrap()) {
        let rest = &code[found.end()..];
        let Some(group) = rest.strip_prefix('{') else {
            names.push(first_name(rest));
            continue;
        };
        let mut group = group.split("};").next().unwrap().to_owned();
        while innermost_group.is_match(&group) {
            group = innermost_group.replace_all(&group, "").into_owned();
        }
        names.extend(group.split(',').filter(|path| !path.trim().is_empty()).map(first_name));
    }
    names
}

fn wrong_imports(path: &str, code: &str) -> Vec<String> {
    let modules = modules();
    let own = path.split('/').next().unwrap();
    let place =
        modules.iter().position(|module| module == own).unwrap_or_else(|| panic!("`{own}` is not in the table"));
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    used_from_root(code, depth).into_iter().filter(|name| !modules[..=place].contains(name)).collect()
}

#[test]
fn each_module_uses_only_those_before_it_and_by_their_own_paths() {
    let files = sources(&repository("src"));
    assert!(files.len() > 100);
    for (path, code) in files.iter().filter(|(path, _)| path.contains('/')) {
        assert_eq!(wrong_imports(path, code), [""; 0], "in src/{path}");
    }
}

#[test]
fn an_import_that_points_the_wrong_way_is_found() {
    let code =
        "use crate::{art::{Image, a::{b, c}}, render::Gpu, Node};\nfn f() { super::super::open::open(); super::g() }";
    assert_eq!(wrong_imports("scene/node.rs", code), ["render", "Node", "open"]);
}

#[test]
fn slots_stay_in_the_core_and_the_host_is_left_alone() {
    let rules = [
        (r"\bSlot\b|\.slot\b|[^:]\bROOT\b|\bid_at\b|\bnode_at\b", &["scene/", "render/", "check/"][..]),
        (r"set_hook|set_current_dir", &["main.rs", "cli/"]),
        (r"\bwgpu::", &["render/", "viewer/", "cli/"]),
    ];
    for (path, code) in sources(&repository("src")) {
        for (pattern, allowed) in
            rules.iter().filter(|(_, allowed)| !allowed.iter().any(|start| path.starts_with(start)))
        {
            let found = Regex::new(pattern).unwrap().find(code.split("mod tests {").next().unwrap());
            assert!(found.is_none(), "src/{path} has {found:?}, which is for {allowed:?}");
        }
    }
}
