//! The boundaries of `docs/architecture.md` that the compiler doesn't hold.

mod imports;

use std::path::{Path, PathBuf};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let files =
        entries(folder).flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect()
}

fn is_of_tests(path: &Path) -> bool {
    path.ends_with("tests.rs") || path.parent().is_some_and(|folder| folder.ends_with("tests"))
}

/// Each line of a folder's code, with its file. Comments and tests may mention anything.
fn code(folder: &str) -> Vec<(PathBuf, String)> {
    let mut lines = Vec::new();
    for path in rust_files(&in_project(folder)).into_iter().filter(|path| !is_of_tests(path)) {
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let is_code = |line: &&str| !line.trim_start().starts_with("//");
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
fn the_page_lists_every_crate() {
    let page = include_str!("../../docs/architecture.md");
    for folder in entries(&in_project("crates")) {
        let name = folder.file_name().unwrap().display();
        assert!(page.contains(&format!("\n| `{name}` |")), "{name}");
    }
}

#[test]
fn only_the_system_module_touches_files_processes_or_the_environment() {
    let system = in_project("crates/core/src/runtime/system");
    for (path, line) in ["crates", "src/plot", "src/request"].into_iter().flat_map(code) {
        let touches = words_after(&line, "std::")
            .any(|module| ["fs", "process", "env", "net"].contains(&module))
            || ["stdin()", "stdout()", "stderr()", "println!"]
                .iter()
                .any(|call| line.contains(call));
        assert!(!touches || path.starts_with(&system), "{}: {line}", path.display());
    }
}

#[test]
fn tests_run_what_ships() {
    for (path, line) in ["crates", "src"].into_iter().flat_map(code) {
        assert!(!line.contains("cfg!(test)") && !line.contains("not(test)"), "{}", path.display());
    }
}
