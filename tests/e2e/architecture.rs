//! Imports point one way: down the layers, and never round in a circle among files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

/// From the top. A module may import only from the rows below its own.
const LAYERS: [&[&str]; 12] = [
    &["terminal"],
    &["discord"],
    &["commands", "config"],
    &["app"],
    &["store", "chart"],
    &["export"],
    &["import"],
    &["party"],
    &["book"],
    &["table"],
    &["dice"],
    &["base"],
];

/// Crates, and the only modules that may use them.
const FENCES: [(&str, &[&str]); 6] = [
    ("sqlx", &["store"]),
    ("plotters", &["chart"]),
    ("poise", &["discord"]),
    ("serenity", &["discord"]),
    ("clap", &["terminal"]),
    ("tokio", &["discord", "terminal", "app", "store", "base"]),
];

type Name = Vec<String>;

/// The paths that one file names, as they are written.
#[derive(Default)]
struct Paths {
    used: Vec<Name>,
    /// Those of each `use`. A `pub use` only passes its name on, and does not depend on it.
    in_scope: Vec<Name>,
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        flatten(&item.tree, Vec::new(), &mut self.in_scope);
        if matches!(item.vis, Visibility::Inherited) {
            flatten(&item.tree, Vec::new(), &mut self.used);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// The only modules inside a file are its tests.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

fn flatten(tree: &UseTree, start: Name, paths: &mut Vec<Name>) {
    let with = |ident: &syn::Ident| [start.clone(), vec![ident.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, with(&path.ident), paths),
        UseTree::Name(name) => paths.push(with(&name.ident)),
        UseTree::Rename(rename) => paths.push(with(&rename.ident)),
        UseTree::Glob(_) => paths.push(start),
        UseTree::Group(group) => {
            group.items.iter().for_each(|it| flatten(it, start.clone(), paths))
        }
    }
}

/// Every file but the tests, by the name of its module.
#[derive(Default)]
struct Source(BTreeMap<Name, Paths>);

impl Source {
    fn of_the_crate() -> Self {
        let mut source = Self::default();
        source.read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        source
    }

    fn read_folder(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).expect("it is a folder").flatten().map(|it| it.path()) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let name = match stem.as_str() {
                "tests" | "main" => continue,
                "mod" | "lib" => module.to_vec(),
                _ => [module, &[stem]].concat(),
            };
            if path.is_dir() {
                self.read_folder(&path, &name);
            } else if path.extension().is_some_and(|it| it == "rs") {
                self.add(name, &fs::read_to_string(path).expect("it is text"));
            }
        }
    }

    fn add(&mut self, module: Name, code: &str) {
        self.0.entry(module).or_default().visit_file(&syn::parse_file(code).expect("it is Rust"));
    }

    /// The file that defines what `path` means in `from`, unless another crate does.
    fn home(&self, from: &Name, path: &[String]) -> Option<&Name> {
        let (first, rest) = path.split_first().map_or(("", path), |(it, rest)| (it, rest));
        let next = match first {
            "crate" => Vec::new(),
            "self" => from.clone(),
            "super" => from[..from.len() - 1].to_vec(),
            _ => [from, &path[..path.len().min(1)]].concat(),
        };
        let (module, paths) = self.0.get_key_value(&next)?;
        let passed_on = |name| paths.in_scope.iter().find(|it| it.last() == name);
        if rest.is_empty() {
            return Some(module);
        }
        self.home(module, rest)
            .or_else(|| self.home(module, passed_on(rest.first())?))
            .or(Some(module))
    }

    fn imports(&self) -> BTreeSet<(&Name, &Name)> {
        let used =
            self.0.iter().flat_map(|(from, it)| it.used.iter().map(move |path| (from, path)));
        let imports = used.filter_map(|(from, path)| Some((from, self.home(from, path)?)));
        imports.filter(|(from, to)| from != to).collect()
    }

    /// What is left once every import that starts or ends a chain has been peeled off.
    fn circles(&self) -> Vec<String> {
        let mut imports = self.imports();
        loop {
            let (users, used): (BTreeSet<&Name>, BTreeSet<&Name>) = imports.iter().copied().unzip();
            let before = imports.len();
            imports.retain(|(from, to)| used.contains(from) && users.contains(to));
            if imports.len() == before {
                let shown =
                    |(from, to): (&Name, &Name)| format!("{} → {}", from.join("/"), to.join("/"));
                return imports.into_iter().map(shown).collect();
            }
        }
    }
}

#[test]
fn no_files_import_each_other() {
    assert_eq!(Source::of_the_crate().circles(), [""; 0]);
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let mut source = Source::default();
    source.add(Vec::new(), "pub use a::A; pub use b::B;");
    source.add(vec!["a".into()], "use super::B;");
    source.add(vec!["b".into()], "fn b() -> crate::A {}");
    assert_eq!(source.circles(), ["a → b", "b → a"]);
}

#[test]
fn layers_import_only_from_those_below() {
    let source = Source::of_the_crate();
    let depth = |top: &String| LAYERS.iter().position(|it| it.contains(&top.as_str())).expect(top);
    for (from, to) in source.imports().into_iter().filter(|(from, to)| from[0] != to[0]) {
        assert!(depth(&from[0]) < depth(&to[0]), "{from:?} imports {to:?}");
    }
    for (module, paths) in &source.0 {
        for (name, users) in FENCES {
            let is_used = paths.used.iter().any(|path| path[0] == name);
            assert!(!is_used || users.contains(&module[0].as_str()), "{module:?} uses {name}");
        }
    }
}
