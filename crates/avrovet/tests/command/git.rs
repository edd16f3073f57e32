use crate::project::*;

const SHIP_TO: &str = r#"{"name": "ship_to", "type": "Address"}"#;

#[test]
fn the_baseline_is_the_merge_base_and_the_repository_is_left_alone() {
    let project = Project::new();
    let base = project.write("order.avsc", order(&[ID])).commit();
    project.write("order.avsc", order(&[NARROW_ID])).commit();
    project.git(&format!("checkout -b topic {base}"));
    project.write("order.avsc", order(&[NARROW_ID, NOTE]));
    let index = project.read(".git/index");
    let status = project.git("--no-optional-locks status --porcelain");
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "rule versions witness/outcome"),
        [format!("type-mismatch [{base}] fails")]
    );
    assert_eq!(
        (project.read(".git/index"), project.git("--no-optional-locks status --porcelain")),
        (index, status)
    );
}

#[test]
fn before_the_first_commit_every_subject_is_new() {
    let project = Project::new();
    project.git("init --initial-branch main");
    project.write("schemas/order.avsc", order(&[ID])).git("add --all");
    for command in ["check --git HEAD", "check schemas --git HEAD --mode FULL_TRANSITIVE"] {
        assert_eq!(rows(&project.json(command)["subjects"], "status verdict"), ["new compatible"]);
    }
}

#[test]
fn each_side_resolves_shared_types_at_its_own_revision() {
    let project = Project::new();
    project
        .write("orders/order.avsc", order(&[SHIP_TO]))
        .write("common/address.avsc", record("Address", &[ID]))
        .commit();
    project.write("common/address.avsc", record("Address", &[NARROW_ID]));
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "location/file subjects"),
        ["common/address.avsc [address,order]"]
    );
    let from_subfolder = finish(
        project.avrovet("check --git main --format json").current_dir(project.path("orders")),
        b"",
    )
    .json();
    assert_eq!(
        rows(&from_subfolder["findings"], "location/file subjects"),
        ["../common/address.avsc [order]"]
    );
    project.run("check orders --git main --ref common").prints(1, "type-mismatch");
    std::fs::remove_file(project.path("common/address.avsc")).unwrap();
    project.run("check --git main").prints(1, "there is no type `Address`");
}

#[test]
fn new_deleted_moved_and_unchanged_files_are_told_apart() {
    let project = Project::new();
    let faulty = record("Kept", &[r#"{"name": "n", "type": "int", "default": "x"}"#]);
    project
        .write("kept.avsc", &faulty)
        .write("gone.avsc", record("Gone", &[ID]))
        .write("order.avsc", order(&[ID]))
        .write("never.avsc", "{")
        .commit();
    project.git("rm gone.avsc order.avsc");
    project
        .write("kept.avsc", format!("// A comment\n{faulty}"))
        .write("fresh.avsc", record("Fresh", &[ID]))
        .write("moved/order.avsc", order(&[NARROW_ID]));
    let report = project.json("check --git main");
    let expected = [
        "fresh new null",
        "kept unchanged null",
        "order changed order.avsc",
        "never unchanged null",
        "gone removed null",
    ];
    assert_eq!(rows(&report["subjects"], "subject status moved_from"), expected);
    assert_eq!(
        rows(&report["findings"], "rule subjects"),
        ["type-mismatch [order]", "schema-removed [gone]"]
    );
    project.run("check moved --git main").prints(1, "moved from: order.avsc");
}

#[test]
fn a_transitive_mode_follows_renames_and_shared_types_and_skips_what_never_parsed() {
    let project = Project::new();
    let first = project
        .write("first.avsc", order(&[SHIP_TO]))
        .write("address.avsc", record("Address", &[ID]))
        .commit();
    project.write("unrelated.avsc", "\"int\"").commit();
    let second = project.write("address.avsc", record("Address", &[ID, NOTE])).commit();
    project.write("first.avsc", "{").commit();
    project.write("first.avsc", order(&[SHIP_TO]) + "\n").commit();
    project.git("mv first.avsc order.avsc");
    let renamed = project.commit();
    project.write("address.avsc", record("Address", &[ID, REQUIRED_NOTE]));
    project.run("check order.avsc --git main").prints(0, "compatible");
    let report = project.json("check order.avsc --git main --mode BACKWARD_TRANSITIVE");
    assert_eq!(
        rows(&report["subjects"][0]["history"], "version backward"),
        [format!("{first} blocked"), format!("{second} pass")]
    );
    assert!(report["subjects"][0]["notes"][0].as_str().unwrap().contains("never parsed"));
    project
        .run(&format!("check --git main --mode BACKWARD_TRANSITIVE --since {renamed}"))
        .prints(0, "compatible");
    project
        .run(&format!("check --git main --mode BACKWARD_TRANSITIVE --since {first}"))
        .prints(1, "missing-default");
}

#[test]
fn only_first_parents_count_as_released() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    project.git("checkout -b topic");
    project.write("order.avsc", order(&[r#"{"name": "id", "type": "string"}"#])).commit();
    project.write("order.avsc", order(&[ID, NOTE])).commit();
    project.git("checkout main");
    project.git("merge --no-ff topic --message merge");
    project
        .write("order.avsc", order(&[ID, NOTE, r#"{"name": "n", "type": "int", "default": 0}"#]));
    project.run("check --git main --mode FULL_TRANSITIVE").prints(0, "2 versions");
}

#[test]
fn a_baseline_that_never_parsed_gives_way_to_the_version_before_it() {
    let project = Project::new();
    let sound = project.write("order.avsc", order(&[ID])).commit();
    project.write("order.avsc", "{").commit();
    project
        .write("order.avsc", order(&[NARROW_ID]))
        .run("check --git main")
        .prints(1, &format!("against version {sound}"))
        .prints(1, "never parsed");
}

#[test]
fn it_works_in_a_worktree() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    project.git("worktree add -b topic linked");
    project.write("linked/order.avsc", order(&[NARROW_ID]));
    finish(project.avrovet("check --git main").current_dir(project.path("linked")), b"")
        .prints(1, "type-mismatch");
}

#[test]
fn a_clone_of_a_working_copy_does_not_take_its_topic_branch_for_the_default() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    project.git("checkout -b topic");
    project.write("order.avsc", order(&[NARROW_ID])).commit();
    project.git("clone . clone");
    project.run_in("clone", "check --git").prints(1, "type-mismatch");
}

#[test]
fn what_git_lacks_gets_the_command_that_mends_it() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).run("check --git main").tells(2, "no git repository");
    project.commit();
    project.write("order.avsc", order(&[ID, NOTE])).commit();
    project.run("check --git release").tells(2, "has no remote");
    project.git("remote add origin .");
    project.run("check --git release").tells(2, "git fetch origin release:release");
    project.run("check missing --git main").tells(2, "no such file");
    project.git("clone --depth 1 --no-local . shallow");
    project.write("shallow/order.avsc", order(&[ID]));
    project
        .run("check shallow --git main --mode FULL_TRANSITIVE")
        .tells(2, "git fetch --unshallow");
    project.run("check shallow --git main").prints(0, "compatible");
}

#[test]
fn diff_takes_a_file_or_a_folder_at_a_revision() {
    let project = Project::new();
    project
        .write("s/order.avsc", order(&[SHIP_TO]))
        .write("address.avsc", record("Address", &[ID]))
        .commit();
    project
        .write("address.avsc", record("Address", &[ID, NOTE]))
        .write("s/new.avsc", "\"int\"")
        .commit();
    assert_eq!(
        rows(&project.json("diff HEAD~1:s/order.avsc s/order.avsc")["changes"], "kind path"),
        ["field-added Address.note"]
    );
    assert_eq!(
        rows(&project.json("diff HEAD~1:s s --ref address.avsc")["changes"], "kind file"),
        ["schema-added new.avsc", "field-added order.avsc"]
    );
    project
        .run("diff HEAD:missing.avsc address.avsc")
        .tells(2, "there is no missing.avsc at `HEAD`");
}

#[cfg(unix)]
#[test]
fn a_link_has_the_history_of_its_target() {
    let project = Project::new();
    project.write("real/order.avsc", order(&[ID])).write("topics/notes.txt", "");
    std::os::unix::fs::symlink("../real/order.avsc", project.path("topics/orders-value.avsc"))
        .unwrap();
    project.commit();
    project
        .write("real/order.avsc", order(&[NARROW_ID]))
        .run("check topics --git main")
        .prints(1, "type-mismatch");
}

#[test]
fn ci_formats_name_files_from_the_top_of_the_repository() {
    let project = Project::new();
    project.write("s/order.avsc", order(&[ID])).write("s/gone.avsc", "\"int\"").commit();
    project.write("s/order.avsc", order(&[NARROW_ID])).git("rm s/gone.avsc");
    let issues = finish(
        project.avrovet("check --git main --format gitlab").current_dir(project.path("s")),
        b"",
    )
    .json();
    assert_eq!(rows(&issues, "location/path"), ["s/order.avsc", "s/gone.avsc"]);
}

#[test]
fn standard_input_replaces_the_released_file_of_its_type_or_subject() {
    let project = Project::new();
    project
        .write("s/order.avsc", order(&[ID]))
        .write("s/refund.avsc", record("Refund", &[ID]))
        .commit();
    let check = |flags: &str, text: String| {
        finish(&mut project.avrovet(&format!("check - --git main {flags}")), text.as_bytes())
    };
    check("", order(&[NARROW_ID])).prints(1, "--> <stdin>:2");
    check("", order(&[ID, NOTE])).prints(0, "compatible: `order`");
    check("", record("Purchase", &[ID])).tells(2, "`--subject`");
    check("--subject refund", record("Purchase", &[ID])).prints(1, "name-mismatch");
}

#[test]
fn a_new_file_is_told_of_a_released_namesake_outside_the_paths_given() {
    let project = Project::new();
    project
        .write("order-v9.avsc", order(&[NARROW_ID]))
        .write("order-v10.avsc", order(&[ID]))
        .commit();
    let report = project
        .write("order-v11.avsc", order(&[NARROW_ID]))
        .json("check order-v11.avsc --git main");
    let finding = &rows(&report["findings"], "severity message")[0];
    assert!(
        finding.starts_with("high `shop.Order` is already released as `order-v10`"),
        "{finding}"
    );
}

#[test]
fn an_unchanged_file_claims_no_mode_that_needs_its_history() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    assert_eq!(
        rows(&project.json("check --git main")["subjects"], "passing_modes"),
        ["[BACKWARD,FORWARD,FULL,NONE]"]
    );
}

#[test]
fn a_revision_with_an_illegal_name_counts_only_for_a_team_that_still_has_one() {
    let project = Project::new();
    let illegal = r#"{"name": "an-id", "type": "long"}"#;
    project.write("order.avsc", order(&[illegal])).commit();
    project.write("order.avsc", order(&[illegal, ID])).commit();
    project.run("audit --git main").prints(1, "missing-default");
    project.write("order.avsc", order(&[ID])).commit();
    project
        .run("audit --git main")
        .prints(0, "Java and the registry refuse it, so it was never released");
}

#[test]
fn what_is_staged_is_judged_with_its_staged_settings_and_types() {
    let project = Project::new();
    let uses = order(&[r#"{"name": "to", "type": "Address"}"#]);
    project
        .write("order.avsc", uses)
        .write("address.avsc", record("Address", &[NARROW_ID]))
        .commit();
    project
        .write("address.avsc", record("Address", &[ID]))
        .write("avrovet.toml", "mode = \"FULL\"\n");
    project.git("add --all");
    project
        .write("address.avsc", record("Address", &[NARROW_ID]))
        .write("avrovet.toml", "mode = \"NONE\"\n");
    project.run("check --git HEAD").exits(0);
    project.run("check order.avsc --git HEAD --staged").prints(1, "type-mismatch");

    project.git("add --all");
    project.write("order.avsc", "{").write("unstaged.avsc", "{");
    project.run("check --git HEAD --staged").exits(0);
}
