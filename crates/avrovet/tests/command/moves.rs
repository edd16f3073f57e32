//! A file that moves together with the settings that find it.

use crate::project::*;

/// Each side is a path and its settings.
fn moved_and_broken(old: (&str, &str), new: (&str, &str)) -> Project {
    let project = Project::new();
    let settings = |path: &str| format!("{}/avrovet.toml", path.split('/').next().unwrap());
    project.write(old.0, order(&[ID])).write(&settings(old.0), old.1).commit();
    project.git("rm -r .");
    project.write(new.0, order(&[NARROW_ID])).write(&settings(new.0), new.1);
    project
}

#[test]
fn a_subject_is_followed_to_where_the_settings_of_its_day_found_it() {
    for (old, new) in [
        (
            ("a/old/order.avsc", r#"include = ["old/**"]"#),
            ("a/new/order.avsc", r#"include = ["new/**"]"#),
        ),
        (("a/old/order.avsc", ""), ("a/new/order.avsc", r#"exclude = ["old"]"#)),
        (("a/order.avro", r#"include = ["*.avro"]"#), ("b/order.avro", r#"include = ["*.avro"]"#)),
        (("a/order.json", r#"include = ["*.json"]"#), ("a/order.avsc", "")),
    ] {
        let project = moved_and_broken(old, new);
        project.run("check --git main").prints(1, "type-mismatch");
        project.commit();
        project.write("other.avsc", r#""int""#).commit();
        project.run("audit --git main").prints(1, "type-mismatch");
    }
}

#[test]
fn a_draft_that_was_left_out_then_is_no_version() {
    for settings in [r#"exclude = ["drafts"]"#, r#"include = ["schemas/**"]"#] {
        moved_and_broken(("a/drafts/order.avsc", settings), ("a/schemas/order.avsc", settings))
            .run("check --git main")
            .exits(0);
    }
}

#[test]
fn a_file_that_is_named_is_followed_whatever_its_extension() {
    moved_and_broken(("a/order.txt", ""), ("a/orders.txt", ""))
        .run("check a/orders.txt --git main")
        .prints(1, "type-mismatch");
}

#[test]
fn a_released_version_that_has_moved_is_not_fixed() {
    let project = Project::new();
    let settings =
        |folder: &str| format!("versions = [\"{folder}/{{subject}}-v{{version}}.avsc\"]");
    let broken = order(&[ID, REQUIRED_NOTE]);
    project.write("old/order-v1.avsc", order(&[ID])).write("old/order-v2.avsc", &broken);
    project.write("avrovet.toml", settings("old")).commit();
    project.git("mv old new");
    project.write("avrovet.toml", settings("new")).run("fix --write").tells(1, "is released");
    assert_eq!(project.read("new/order-v2.avsc"), broken.as_bytes());
}
