use crate::project::*;

const SHIP_TO: &str = r#"{"name": "ship_to", "type": "Address"}"#;

#[test]
fn the_exit_status_tells_a_verdict_from_a_failure() {
    let project = Project::new();
    project
        .write("old.avsc", order(&[ID]))
        .write("new.avsc", order(&[NARROW_ID]))
        .write("broken.avsc", "{");
    project.run("validate old.avsc").prints(0, "valid");
    project.run("validate broken.avsc").prints(1, "json-syntax");
    project.run("validate missing.avsc").tells(2, "cannot read missing.avsc");
    project
        .run("check new.avsc --against old.avsc --mode forward-transitive")
        .prints(0, "compatible");
    project.run("check new.avsc --against old.avsc").prints(1, "blocked");
    project.run("check broken.avsc --against old.avsc").prints(1, "json-syntax");
    project.run("check new.avsc --against broken.avsc").tells(2, "broken.avsc:1:");
    project
        .run("check new.avsc --against old.avsc --mode backwards")
        .tells(2, "BACKWARD_TRANSITIVE");
    project.run("diff old.avsc new.avsc").prints(0, "breaking");
    project.run("diff old.avsc new.avsc --fail-on unsafe").prints(1, "breaking");
    project.run("diff old.avsc broken.avsc").tells(1, "cannot be parsed");
    project.run("fingerprint broken.avsc").tells(1, "cannot be parsed");
    project.run("explain nothing").tells(2, "there is no rule");
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let project = Project::new();
    let clean = order(&[r#"{"name": "id", "doc": "Zoë 😀", "type": "Long"}"#]);
    let expected = rows(
        &project.write("a.avsc", &clean).json("validate a.avsc")["findings"],
        "rule location/line location/column",
    );
    assert_eq!(expected, ["unresolved-name 2 42"]);
    let big_endian = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        utf16(&clean),
        big_endian,
        format!("/* c */{clean}").into_bytes(),
    ] {
        assert_eq!(
            rows(
                &project.write("a.avsc", saved).json("validate a.avsc")["findings"],
                "rule location/line location/column"
            ),
            expected
        );
    }
    project
        .write("a.avsc", b"{\n\"doc\": \"Zo\xeb\"}")
        .run("validate a.avsc")
        .prints(1, "not UTF-8")
        .prints(1, "a.avsc:2:11");
    finish(&mut project.avrovet("validate -"), clean.as_bytes()).prints(1, "<stdin>:2:42");
}

#[test]
fn names_resolve_across_the_files_given_in_any_order() {
    let project = Project::new();
    project
        .write("a/order.avsc", order(&[SHIP_TO]))
        .write("z/address.avsc", record("Address", &[ID]));
    project.run("validate a").prints(1, "there is no type `Address`");
    project.run("validate .").prints(0, "2 schemas");
    project.run("validate a/order.avsc --ref z").prints(0, "valid");
    let bundle = project.run("bundle a/order.avsc z").out;
    finish(&mut project.avrovet("validate -"), bundle.as_bytes()).prints(0, "valid");
    assert!(bundle.contains(r#""name":"Address","fields""#), "{bundle}");
}

#[test]
fn a_files_own_definition_comes_first_and_two_others_are_an_error() {
    let project = Project::new();
    project
        .write("v1.avsc", record("Address", &[ID]))
        .write("v2.avsc", record("Address", &[ID, NOTE]));
    project.run("validate .").prints(0, "2 schemas");
    project
        .write("order.avsc", order(&[SHIP_TO]))
        .run("validate .")
        .prints(1, "ambiguous-name")
        .prints(1, "v1.avsc")
        .prints(1, "v2.avsc");
}

#[test]
fn a_break_in_a_shared_type_is_one_finding_with_its_subjects() {
    let project = Project::new();
    for (folder, id) in [("old", ID), ("new", NARROW_ID)] {
        project.write(&format!("{folder}/common/address.avsc"), record("Address", &[id]));
        project
            .write(&format!("{folder}/order.avsc"), order(&[SHIP_TO]))
            .write(&format!("{folder}/refund.avsc"), record("Refund", &[SHIP_TO]));
        project.write(
            &format!("{folder}/other.avsc"),
            record("Other", &[r#"{"name": "n", "type": "int", "default": "x"}"#]),
        );
    }
    let report = project.json("check new --against old");
    assert_eq!(
        rows(&report["findings"], "path location/file location/line subjects"),
        ["Address.id new/common/address.avsc 2 [address,order,refund]"]
    );
    assert_eq!(
        rows(&report["subjects"], "subject status verdict"),
        [
            "address changed blocked",
            "order changed blocked",
            "other unchanged compatible",
            "refund changed blocked"
        ]
    );
    assert_eq!(
        rows(&project.json("diff old new")["changes"], "kind path breaks"),
        ["type-changed Address.id [backward]"]
    );
}

#[test]
fn folders_are_released_versions_oldest_first() {
    let project = Project::new();
    project
        .write("v1/a.avsc", order(&[ID]))
        .write("v2/a.avsc", order(&[ID, NOTE]))
        .write("new/a.avsc", order(&[ID, REQUIRED_NOTE]));
    project.run("check new --against v1 v2").prints(0, "compatible");
    assert_eq!(
        rows(
            &project.json("check new --against v1 v2 --mode BACKWARD_TRANSITIVE")["findings"],
            "rule versions"
        ),
        ["missing-default [1]"]
    );
}

#[test]
fn ignored_files_are_skipped_and_finding_none_is_an_error() {
    let project = Project::new();
    project
        .write(".gitignore", "build/\n")
        .write("build/generated.avsc", "{")
        .write("notes.json", "{");
    project.run("validate .").tells(2, "found no schema");
    project.write("order.avsc", order(&[ID])).run("validate .").prints(0, "valid");
}

#[test]
fn colour_is_for_terminals_only() {
    let project = Project::new();
    project.write("a.avsc", "{");
    assert!(!project.run("validate a.avsc").out.contains('\x1b'));
    assert!(
        finish(project.avrovet("validate a.avsc").env("CLICOLOR_FORCE", "1"), b"")
            .out
            .contains('\x1b')
    );
    assert!(
        !finish(
            project.avrovet("validate a.avsc").env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"),
            b""
        )
        .out
        .contains('\x1b')
    );
}

#[test]
fn a_syntax_fault_in_a_shared_file_is_one_finding() {
    let project = Project::new();
    let uses = [r#"{"name": "a", "type": "Address"}"#, r#"{"name": "b", "type": "Address"}"#];
    project.write("order.avsc", order(&uses)).write("user.avsc", record("User", &uses));
    project.write("types.avsc", record("Address", &[ID, ""]));
    assert_eq!(
        rows(&project.json("validate .")["findings"], "rule location/file subjects"),
        ["json-syntax types.avsc [types,order,user]"]
    );
}

#[test]
fn a_real_replacement_character_is_not_taken_for_the_bad_byte() {
    let project = Project::new();
    project.write("a.avsc", ["\u{feff}// \u{fffd}\n\"in".as_bytes(), b"\xff\""].concat());
    assert_eq!(
        rows(&project.json("validate a.avsc")["findings"], "location/line location/column"),
        ["2 4"]
    );
}

#[test]
fn one_copy_of_a_shared_type_on_both_sides_is_a_gap_until_it_is_vouched_for() {
    let schema = order(&[r#"{"name": "to", "type": "Address"}"#]);
    let project = Project::new();
    project
        .write("old/order.avsc", &schema)
        .write("new/order.avsc", &schema)
        .write("types/address.avsc", record("Address", &[ID]));
    for route in [
        "new --against old",
        "new/order.avsc --against old/order.avsc",
        "new --history old/order.avsc",
    ] {
        let check = format!("check {route} --ref types");
        assert_eq!(
            rows(&project.json(&check)["findings"], "rule gap location/file"),
            ["unseen-shared-type true types/address.avsc"]
        );
        project.run(&format!("{check} --old-ref types")).prints(0, "compatible");
    }
    let note = "Both sides take types from types/address.avsc";
    project.run("diff old new --ref types").tells(0, note);
    project.run("diff old/order.avsc new/order.avsc --ref types").tells(0, note);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_in_a_folder_is_no_schema() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID]));
    finish(&mut project.command("mkfifo", "a.avsc"), b"").exits(0);
    std::os::unix::fs::symlink("a.avsc", project.path("b.avsc")).unwrap();
    assert_eq!(rows(&project.json("validate .")["subjects"], "file"), ["order.avsc"]);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_called_gitignore_is_an_error_and_no_wait() {
    for pipe in [".gitignore", "shop/.gitignore", "shop/new/.gitignore"] {
        let project = Project::new();
        project.write("shop/order.avsc", order(&[ID])).write("shop/new/notes", "");
        let make = || finish(&mut project.command("mkfifo", pipe), b"");
        make().exits(0);
        project.run("validate .").tells(2, &format!("{pipe} is a pipe"));
        std::fs::remove_file(project.path(pipe)).unwrap();
        project.commit();
        make().exits(0);
        for line in ["validate shop", "check --git main"] {
            project.run(line).tells(2, &format!("{pipe} is a pipe"));
        }
    }
}
