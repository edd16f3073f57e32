//! The library without the command: requests in, typed results out. The command's tests cover the rest.

use std::path::Path;
use std::process::Command;

use avrovet_core::{Report, SubjectStatus};
use avrovet_project::{
    CheckRequest, DiffRequest, FixRequest, Hint, Options, Project, Released, Revisions,
};

fn record(name: &str, ty: &str) -> String {
    format!(r#"{{"type": "record", "name": "{name}", "fields": [{{"name": "a", "type": {ty}}}]}}"#)
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn open(folder: &Path, unsaved: &[(&str, &str)]) -> Project {
    let mut options = Options::default();
    options.unsaved =
        unsaved.iter().map(|(name, text)| (folder.join(name), text.to_string())).collect();
    Project::open(options).unwrap()
}

fn commit(folder: &Path) {
    for line in [
        "init",
        "add --all",
        "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -m first",
    ] {
        assert!(
            Command::new("git")
                .current_dir(folder)
                .args(line.split(' '))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

fn worst(report: &Report) -> &str {
    report.findings().first().map_or("", |finding| finding.rule().id())
}

#[test]
fn an_unsaved_text_is_checked_against_git_with_the_subjects_that_use_it() {
    let folder = folder_with(&[
        ("order.avsc", &record("Order", r#""Id""#)),
        ("id.avsc", &record("Id", r#""long""#)),
    ]);
    commit(folder.path());
    let request = CheckRequest::new([folder.path()], Released::Git(Revisions::new("HEAD")));
    assert!(!open(folder.path(), &[]).check(&request).unwrap().is_blocked());

    let report =
        open(folder.path(), &[("id.avsc", &record("Id", r#""int""#))]).check(&request).unwrap();
    assert_eq!(
        (worst(&report), report.findings()[0].subjects()),
        ("type-mismatch", &["id".into(), "order".into()][..])
    );
    assert!(report.reviews().iter().all(|review| review.status() == Some(SubjectStatus::Changed)));
}

#[test]
fn unsaved_texts_count_as_new_files_and_as_settings() {
    let folder = folder_with(&[("order.avsc", &record("Order", r#""Id""#)), ("avrovet.toml", "")]);
    let request = CheckRequest::new([folder.path()], Released::Nothing);
    assert_eq!(worst(&open(folder.path(), &[]).check(&request).unwrap()), "unresolved-name");

    let unsaved =
        [("id.avsc", &*record("Id", r#""long""#)), ("avrovet.toml", "strategy = \"record-name\"")];
    let report = open(folder.path(), &unsaved).check(&request).unwrap();
    assert!(!report.is_blocked());
    assert!(report.reviews().iter().map(|review| review.subject().name()).eq(["Id", "Order"]));
}

#[test]
fn a_fix_and_a_diff_are_values() {
    let empty = r#"{"type": "record", "name": "Order", "fields": []}"#;
    let proposal = record("Order", r#"["null", "int"]"#);
    let folder = folder_with(&[("old.avsc", empty), ("new.avsc", &proposal)]);
    let [old, new] = ["old.avsc", "new.avsc"].map(|name| folder.path().join(name));
    let project = open(folder.path(), &[]);
    assert_eq!(project.diff(&DiffRequest::new(&old, &new)).unwrap().changes()[0].path(), "Order.a");

    let fixed = project
        .fix(&FixRequest::new(CheckRequest::new([&new], Released::Files(vec![old]))))
        .unwrap();
    assert_eq!(fixed.files[0].steps, ["Give `a` the default `null`"]);
    assert!(!fixed.report.is_blocked());
    assert_eq!(std::fs::read_to_string(new).unwrap(), proposal);
}

#[test]
fn an_error_has_a_typed_hint_and_names_no_flag() {
    let folder =
        folder_with(&[("shop.avdl", "protocol P { record A { int a; } record B { int b; } }")]);
    let error = open(folder.path(), &[]).schema(&folder.path().join("shop.avdl")).unwrap_err();
    assert!(error.to_string().ends_with("shop.avdl has 2 schemas"), "{error}");
    assert_eq!(error.hint(), Some(Hint::ChooseType(vec!["A".into(), "B".into()])));
}
