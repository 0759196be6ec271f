//! The files and subfolders of one folder import each other in one direction only.

use std::collections::BTreeMap;
use std::hash::RandomState;
use std::path::{Path, PathBuf};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use syn::{Item, UseTree};

use super::{entries, in_project, is_of_tests, rust_files};

/// The segments of a path, as in `["super", "layout", "Site"]`.
type Segments = Vec<String>;

/// What each module of a crate imports.
struct Imports(BTreeMap<Segments, Vec<Segments>>);

fn paths(tree: &UseTree) -> Vec<Segments> {
    match tree {
        UseTree::Path(path) => {
            let first = [path.ident.to_string()];
            paths(&path.tree).iter().map(|rest| [&first[..], rest].concat()).collect()
        }
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Glob(_) => vec![Vec::new()],
        UseTree::Group(group) => group.items.iter().flat_map(paths).collect(),
    }
}

impl Imports {
    fn of(source: &Path) -> Self {
        let of_file = |file: PathBuf| {
            let stem = file.strip_prefix(source).unwrap().with_extension("");
            let names = stem.iter().map(|name| name.display().to_string());
            let module = names.filter(|name| name != "mod" && name != "lib").collect();
            let items = syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap().items;
            let used = |item| if let Item::Use(item) = item { paths(&item.tree) } else { vec![] };
            (module, items.into_iter().flat_map(used).collect())
        };
        Self(rust_files(source).into_iter().filter(|it| !is_of_tests(it)).map(of_file).collect())
    }

    /// The module that defines what `path` names in the module `from`. `None` for another crate's.
    fn home<'a>(&'a self, from: &'a Segments, path: &[String]) -> Option<&'a Segments> {
        let module = |segments: &[String]| self.0.get_key_value(segments).map(|(it, _)| it);
        let mut at = from;
        for (place, name) in path.iter().enumerate() {
            at = match &**name {
                "crate" => module(&[])?,
                "super" => module(&at[..at.len() - 1])?,
                "self" => at,
                _ => match module(&[&at[..], &path[place..=place]].concat()) {
                    Some(child) => child,
                    None if place == 0 => return None,
                    None => {
                        let passed_on = self.0[at].iter().find(|it| it.last() == Some(name));
                        return passed_on.map_or(Some(at), |path| self.home(at, path));
                    }
                },
            };
        }
        Some(at)
    }

    fn cycles(&self) -> Vec<Vec<String>> {
        let mut siblings = DiGraphMap::<&[String], (), RandomState>::new();
        for (user, paths) in &self.0 {
            for home in paths.iter().filter_map(|path| self.home(user, path)) {
                if let Some(fork) = user.iter().zip(home).position(|(own, other)| own != other) {
                    siblings.add_edge(&user[..=fork], &home[..=fork], ());
                }
            }
        }
        let cycles = tarjan_scc(&siblings).into_iter().filter(|modules| modules.len() > 1);
        cycles.map(|modules| modules.iter().map(|it| it.join("::")).collect()).collect()
    }
}

#[test]
fn no_folder_has_an_import_cycle() {
    for package in entries(&in_project("crates")).chain([in_project("")]) {
        let cycles = Imports::of(&package.join("src")).cycles();
        assert!(cycles.is_empty(), "{}: {cycles:?}", package.display());
    }
}

#[test]
fn a_cycle_is_found_through_a_name_that_is_passed_on() {
    let source = tempfile::tempdir().unwrap();
    for (file, text) in
        [("lib.rs", "pub use a::A;"), ("a.rs", "use crate::b::{B, C};"), ("b.rs", "use super::A;")]
    {
        std::fs::write(source.path().join(file), text).unwrap();
    }
    assert_eq!(Imports::of(source.path()).cycles().concat().len(), 2);
}
