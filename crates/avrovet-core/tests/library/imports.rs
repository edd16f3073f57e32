//! No two files of a crate import each other. A module and the files inside it are one unit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Its names from the crate's root.
type Module = Vec<String>;
/// By module, the paths that its code names.
type Crate = BTreeMap<Module, Vec<Vec<String>>>;

#[test]
fn no_two_files_import_each_other() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").read_dir().unwrap();
    for folder in crates.map(|entry| entry.unwrap().path()) {
        let mut modules = Crate::new();
        read(&folder.join("src"), &[], &mut modules);
        assert_eq!(circles(&modules), [""; 0], "{}", folder.display());
    }
}

#[test]
fn a_circle_is_found_through_a_group_and_a_re_export() {
    let modules = [
        ("", "pub use b::B;"),
        ("a", "use crate::{B, c::C};"),
        ("b", "fn f() -> super::a::A {}"),
        ("c", ""),
    ];
    let module = |(name, code): (&str, &str)| (names(name), paths_in(code));
    assert_eq!(circles(&modules.map(module).into()), ["a and b"]);
}

fn read(folder: &Path, parent: &[String], modules: &mut Crate) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let own = [parent, &names(stem)].concat();
        if path.is_dir() {
            read(&path, &own, modules);
        } else if stem != "main" {
            let module = if matches!(stem, "mod" | "lib") { parent.into() } else { own };
            modules.insert(module, paths_in(&std::fs::read_to_string(&path).unwrap()));
        }
    }
}

fn names(path: &str) -> Vec<String> {
    let path = path.split(" as ").next().unwrap();
    path.split("::").map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
}

fn paths_in(text: &str) -> Vec<Vec<String>> {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join(" ");
    let imports = code.split("use ").skip(1).filter_map(|rest| rest.split(';').next());
    let words = code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let inline = words.filter(|word| {
        (word.starts_with("crate::") || word.starts_with("super::")) && !word.ends_with(':')
    });
    imports.flat_map(ungrouped).chain(inline.map(names)).collect()
}

/// `a::{b, c::{d}}` is `a::b` and `a::c::d`.
fn ungrouped(import: &str) -> Vec<Vec<String>> {
    let mut prefixes = vec![Vec::new()];
    let mut paths = Vec::new();
    for part in import.split_inclusive(['{', '}', ',']) {
        let own = names(part.trim_end_matches(['{', '}', ',']));
        let path = [prefixes.last().cloned().unwrap_or_default(), own.clone()].concat();
        if part.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        paths.extend((!own.is_empty()).then_some(path));
        if part.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

/// The module that defines what `path` names in `from`, through so many re-exports. `None` for
/// another crate's.
fn definer(modules: &Crate, from: &Module, path: &[String], re_exports: u8) -> Option<Module> {
    let mut module = from.clone();
    for (position, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            _ if modules.contains_key(&child) => module = child,
            _ if position == 0 => return None,
            _ => {
                let mut imports = modules.get(&module).into_iter().flatten();
                return match imports.find(|import| import.last() == Some(name) && *import != path) {
                    Some(import) if re_exports > 0 => {
                        definer(modules, &module, import, re_exports - 1)
                    }
                    _ => Some(module),
                };
            }
        }
    }
    Some(module)
}

fn circles(modules: &Crate) -> Vec<String> {
    let mut imports = BTreeSet::new();
    for (module, paths) in modules {
        let definers = paths.iter().filter_map(|path| definer(modules, module, path, 5));
        imports.extend(definers.map(|definer| (module.clone(), definer)));
    }
    let is_circle = |(from, to): &&(Module, Module)| {
        from < to && !to.starts_with(from) && imports.contains(&(to.clone(), from.clone()))
    };
    let describe =
        |(from, to): &(Module, Module)| format!("{} and {}", from.join("::"), to.join("::"));
    imports.iter().filter(is_circle).map(describe).collect()
}
