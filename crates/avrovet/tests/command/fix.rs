use crate::project::*;

#[test]
fn the_patch_is_printed_and_git_applies_it() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    let run = project.write("order.avsc", order(&[ID, REQUIRED_NOTE])).run("fix --git main");
    run.tells(0, "No blocker is left");
    assert_eq!(project.read("order.avsc"), order(&[ID, REQUIRED_NOTE]).as_bytes());
    project.write("fix.patch", run.out).git("apply fix.patch");
    assert_eq!(project.read("order.avsc"), order(&[ID, NOTE]).as_bytes());
}

#[test]
fn writing_keeps_the_encoding_the_comments_and_the_line_ends() {
    let project = Project::new();
    let saved = |note| utf16(&format!("// Zoë\n{}", order(&[ID, note])).replace('\n', "\r\n"));
    project.write("old.avsc", order(&[ID])).write("new.avsc", saved(REQUIRED_NOTE));
    project.run("fix new.avsc --against old.avsc --write").tells(0, "Written");
    assert_eq!(project.read("new.avsc"), saved(NOTE));
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn a_value_is_never_invented() {
    let project = Project::new();
    project
        .write("old.avsc", order(&[ID]))
        .write("new.avsc", order(&[ID, r#"{"name": "region", "type": "string"}"#]));
    let run = project.run("fix new.avsc --against old.avsc --write");
    assert_eq!(run.tells(1, "action: Decide what `region` should be").out, "");
}

#[test]
fn one_schema_alone_is_fixed_too() {
    let project = Project::new();
    project.write(
        "a.avsc",
        order(&[r#"{"name": "note", "type": ["null", "string"], "default": ""}"#]),
    );
    let answer = project.json("fix a.avsc");
    assert_eq!(
        rows(&answer["files"], "file steps written"),
        ["a.avsc [Put `string` first in the union] false"]
    );
    assert_eq!(answer["report"]["verdict"], "valid");
}

#[test]
fn a_byte_order_mark_moves_no_edit_in_a_patch_or_in_the_file() {
    let project = Project::new();
    let saved = |note| format!("\u{feff}{}", order(&[ID, note]).replace('\n', ""));
    project.write("old.avsc", order(&[ID])).write("new.avsc", saved(REQUIRED_NOTE)).commit();
    project
        .write("fix.patch", project.run("fix new.avsc --against old.avsc").out)
        .git("apply fix.patch");
    assert_eq!(project.read("new.avsc"), saved(NOTE).as_bytes());
    project
        .write("new.avsc", saved(REQUIRED_NOTE))
        .run("fix new.avsc --against old.avsc --write")
        .tells(0, "Written");
    assert_eq!(project.read("new.avsc"), saved(NOTE).as_bytes());
}

const QUOTED: &str = r#"{"name": "n", "type": "int", "default": "1"}"#;

#[test]
fn if_one_file_is_read_only_none_is_written() {
    let project = Project::new();
    project.write("a.avsc", record("A", &[QUOTED])).write("b.avsc", record("B", &[QUOTED]));
    let mut permissions = project.path("b.avsc").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("b.avsc"), permissions).unwrap();
    project
        .run("fix . --write")
        .tells(2, "no file was changed: cannot write b.avsc: it is read-only");
    assert_eq!(project.read("a.avsc"), record("A", &[QUOTED]).as_bytes());
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn writing_keeps_the_owner_and_the_permissions() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let project = Project::new();
    let path = project.write("a.avsc", record("A", &[QUOTED])).path("a.avsc");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    // Only root can give a file away. Anyone else's own file must stay theirs all the same.
    if path.metadata().unwrap().uid() == 0 {
        chown(&path, Some(1234), Some(5678)).unwrap();
    }
    let access = || path.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = access();
    project.run("fix a.avsc --write").tells(0, "Written");
    assert_eq!(access(), before);
}

#[test]
fn a_default_in_a_shared_type_is_a_guess_if_a_subject_that_uses_it_loses_a_field() {
    let contact = r#"{"name": "contact", "type": "Contact"}"#;
    let project = Project::new();
    project
        .write("order.avsc", order(&[NOTE, contact]))
        .write("contact.avsc", record("Contact", &[ID]))
        .commit();
    project.write("contact.avsc", record("Contact", &[ID, REQUIRED_NOTE]));
    project.run("fix --git main").tells(0, "Give `note` the default `null`");
    project.write("order.avsc", order(&[contact]));
    project.run("fix --git main --write").tells(1, "`Order.note` goes in the same change");
    assert_eq!(project.read("contact.avsc"), record("Contact", &[ID, REQUIRED_NOTE]).as_bytes());
}

#[test]
fn a_logical_type_is_not_moved_in_a_new_file_whose_type_is_released() {
    let schema = order(&[r#"{"name": "at", "type": "long", "logicalType": "timestamp-millis"}"#]);
    let project = Project::new();
    project.write("order.avsc", &schema).commit();
    project
        .write("order-v2.avsc", &schema)
        .run("fix --git main --write --guesses")
        .tells(0, "needs your decision");
    assert_eq!(project.read("order-v2.avsc"), schema.as_bytes());
}
