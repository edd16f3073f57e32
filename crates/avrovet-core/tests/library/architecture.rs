//! The invariants of ARCHITECTURE.md that can be read off the code, or tried.

use std::path::{Path, PathBuf};

use avrovet_core::{Format, History, Mode, Schema, Source, Subject};

use crate::support::*;

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each file that is part of the library, without its comments.
fn code_in(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| code_in(&entry.unwrap().path()))
            .collect();
    }
    if path.ends_with("tests.rs") {
        return Vec::new();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code: Vec<&str> =
        text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    vec![(path.into(), code.join("\n"))]
}

#[test]
fn a_module_imports_only_those_above_it_in_the_map() {
    let architecture =
        std::fs::read_to_string(source_folder().join("../../../ARCHITECTURE.md")).unwrap();
    let map =
        architecture.lines().skip_while(|line| !line.starts_with("crates/avrovet-core/")).skip(1);
    let modules: Vec<&str> = map
        .map_while(|line| line.strip_prefix("  "))
        .filter_map(|line| line.split(' ').next()?.strip_suffix('/'))
        .collect();
    let folders =
        source_folder().read_dir().unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(modules.len(), folders.count());
    for (position, module) in modules.iter().enumerate() {
        for (file, code) in code_in(&source_folder().join(module)) {
            let grouped: Vec<&str> = code
                .split("use crate::{")
                .skip(1)
                .filter_map(|rest| rest.split('}').next())
                .collect();
            for below in &modules[position + 1..] {
                let is_grouped =
                    grouped.iter().any(|group| group.split(',').any(|name| name.trim() == *below));
                assert!(
                    !is_grouped && !code.contains(&format!("crate::{below}")),
                    "{} uses {below}",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn the_core_names_no_flag_and_no_command() {
    let files = code_in(&source_folder());
    assert!(files.len() > 50);
    for (file, code) in files {
        assert!(!code.contains("`--") && !code.contains("`avrovet "), "{}", file.display());
    }
}

#[test]
fn threads_and_one_thread_give_the_same_report() {
    let mut history = History::new();
    for version in 0..40 {
        let types = ["'long'", "'string'", "['null', 'int']", "'int'", "'double'"];
        let fields: Vec<String> = (0..6)
            .filter(|field| (version + field) % 7 != 0)
            .map(|field| {
                format!(
                    "{{'name': 'f{field}', 'type': {}}}",
                    types[(version / (field + 1)) % types.len()]
                )
            })
            .collect();
        let text = source(&fields.join(", ")).text().to_owned();
        let load = move || Schema::parse(&Source::new("old.avsc", &text));
        if version % 3 == 0 {
            history.push(version.to_string(), load().unwrap());
        } else {
            history.push_deferred(version.to_string(), "old.avsc", load);
        }
    }
    let proposal = "{'name': 'f0', 'type': 'int'}, {'name': 'f1', 'type': 'long'}, {'name': 'f5', 'type': 'float'}";
    let on_threads = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let review = Subject::new("test", source(proposal))
                .check(&history, &policy(Mode::FullTransitive, |_| {}));
            report(review.unwrap()).render(Format::Json)
        })
    };
    let alone = on_threads(1);
    assert!(alone.matches("\"witness\"").count() > 10);
    for threads in [2, 3, 8] {
        assert_eq!(on_threads(threads), alone, "{threads} threads");
    }
}
