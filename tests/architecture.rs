//! The boundaries that `docs/architecture.md` states.

use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// The folders of the library, in the order of the table that opens the page.
fn folders() -> Vec<&'static str> {
    let page = include_str!("../docs/architecture.md");
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once("/`")?.0)).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect()
}

/// Each line of a folder's code, with its file. Comments and tests may mention anything.
fn code(folder: &str) -> Vec<(PathBuf, String)> {
    let mut lines = Vec::new();
    for path in rust_files(&Path::new(SOURCE).join(folder)) {
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let is_code =
            |line: &&str| !line.trim_start().starts_with("//") && !path.ends_with("tests.rs");
        lines.extend(product.lines().filter(is_code).map(|line| (path.clone(), line.to_owned())));
    }
    lines
}

/// The word after each `prefix` in a line.
fn words_after<'a>(line: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let is_end = |letter: char| !letter.is_alphanumeric() && letter != '_';
    line.split(prefix).skip(1).map(move |rest| rest.split(is_end).next().unwrap())
}

#[test]
fn the_page_lists_every_folder() {
    for entry in std::fs::read_dir(SOURCE).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(
            ["lib.rs", "main.rs", "cli", "random"].contains(&&*name) || folders().contains(&&*name),
            "{name}"
        );
    }
}

#[test]
fn a_folder_imports_only_from_those_before_it() {
    let folders = folders();
    for (place, folder) in folders.iter().enumerate() {
        for (path, line) in code(folder) {
            let is_in_order =
                words_after(&line, "crate::").all(|used| folders[..=place].contains(&used));
            assert!(is_in_order, "{}: {line}", path.display());
        }
    }
}

#[test]
fn only_the_system_module_touches_files_processes_or_the_environment() {
    for (path, line) in folders().into_iter().flat_map(code) {
        let touches = words_after(&line, "std::")
            .any(|module| ["fs", "process", "env", "net"].contains(&module))
            || ["stdin()", "stdout()", "stderr()", "println!"]
                .iter()
                .any(|call| line.contains(call));
        assert!(
            !touches || path.starts_with(Path::new(SOURCE).join("runtime/system")),
            "{}: {line}",
            path.display()
        );
    }
}
