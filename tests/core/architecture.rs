//! The modules use each other only in the order of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The first name of each path from the crate's root, outside comments.
fn named_from_root(code: &str) -> Vec<String> {
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let names = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => words(list.split('}').next().unwrap()).map(str::to_owned).collect(),
        None => Vec::from_iter(words(rest).next().map(str::to_owned)),
    };
    code.split("crate::").skip(1).flat_map(names).collect()
}

#[test]
fn a_module_uses_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let [page, lib] = ["docs/architecture.md", "src/lib.rs"]
        .map(|path| fs::read_to_string(root.join(path)).unwrap());
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| `"))
        .take_while(|line| !line.is_empty());
    let order: Vec<&str> = rows.flat_map(|row| words(row.split('|').nth(1).unwrap())).collect();
    let rank = |name: &str| {
        let exports =
            lib.split("\npub use ").skip(1).map(|export| export.split(';').next().unwrap());
        let mut exports = exports.filter(|export| words(export).skip(1).any(|item| item == name));
        let module = exports.next().and_then(|export| words(export).next()).unwrap_or(name);
        order
            .iter()
            .position(|listed| *listed == module)
            .unwrap_or_else(|| panic!("{name} is not on the page"))
    };
    for path in sources(root.join("src")).iter().filter(|path| !path.ends_with("src/lib.rs")) {
        let within = path.strip_prefix(root.join("src")).unwrap().to_str().unwrap();
        for name in named_from_root(&fs::read_to_string(path).unwrap()) {
            assert!(rank(&name) <= rank(words(within).next().unwrap()), "{within} uses {name}");
        }
    }
}
