//! The folders whose schemas nobody releases.

use std::collections::BTreeMap;

use super::{folder_of, folders_above, is_in};

const BUILD_FILES: [&str; 9] = [
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
    "build.sbt",
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
];
const OUTPUT: [&str; 6] = ["target", "build", "out", "bin", "dist", "generated"];
/// What tools keep inside their output.
const IN_OUTPUT: [&str; 7] = [
    "classes",
    "test-classes",
    "generated-sources",
    "generated-test-sources",
    "resources",
    "production",
    "generated",
];
const INSTALLED: [&str; 4] = ["node_modules", "site-packages", ".gradle", ".venv"];
const FIXTURES: [&str; 9] = [
    "test",
    "tests",
    "testdata",
    "test-data",
    "test_data",
    "fixtures",
    "testfixtures",
    "__fixtures__",
    "__tests__",
];

/// A folder to leave out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Excluded {
    /// Its path.
    pub folder: String,
    /// What it seems to hold, such as "build output".
    pub why: &'static str,
    /// How many schema files.
    pub files: usize,
}

/// `others` are all the files that are no schemas.
pub(super) fn among(schemas: &[String], others: &[String]) -> Vec<Excluded> {
    let is_build_file =
        |path: &&String| path.rsplit('/').next().is_some_and(|name| BUILD_FILES.contains(&name));
    let modules: Vec<&str> =
        others.iter().filter(is_build_file).map(|path| folder_of(path)).collect();
    let mut found: BTreeMap<&str, &'static str> = BTreeMap::new();
    for path in schemas {
        found.extend(
            folders_above(path).find_map(|folder| Some((folder, why(folder, path, &modules)?))),
        );
    }
    let excluded = found.into_iter().map(|(folder, why)| Excluded {
        folder: folder.into(),
        why,
        files: schemas.iter().filter(|path| is_in(folder, path)).count(),
    });
    let excluded: Vec<Excluded> = excluded.collect();
    let leaves_some =
        schemas.iter().any(|path| excluded.iter().all(|own| !is_in(&own.folder, path)));
    if leaves_some { excluded } else { Vec::new() }
}

/// A team's events may well be about builds or tests. So such a name counts only where tools put it.
fn why(folder: &str, path: &str, modules: &[&str]) -> Option<&'static str> {
    let (parent, name) = folder.rsplit_once('/').unwrap_or(("", folder));
    let name = name.to_ascii_lowercase();
    let is_in_module = parent.is_empty() || modules.contains(&parent);
    let is_source_set = parent.rsplit('/').next() == Some("src");
    let inner = path[folder.len() + 1..].split('/').next().unwrap_or_default();
    let is_output = OUTPUT.contains(&&*name)
        && (modules.contains(&parent)
            || IN_OUTPUT.contains(&inner)
            || (parent.is_empty() && name != "generated"));
    if INSTALLED.contains(&&*name) {
        Some("installed packages")
    } else if is_output {
        Some("build output")
    } else if is_source_set && (name.starts_with("test") || name.ends_with("test") || name == "it")
        || FIXTURES.contains(&&*name) && (is_in_module || !matches!(&*name, "test" | "tests"))
    {
        Some("test fixtures")
    } else {
        None
    }
}
