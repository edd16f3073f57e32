//! What is not seen blocks, and what is left out is listed.

use serde_json::json;

use crate::project::*;

const CHECK: &str = "check --git main";

/// Its only released version has a trailing comma.
fn damaged() -> Project {
    let project = Project::new();
    project.write("order.avsc", order(&[ID, ""])).commit();
    project.write("order.avsc", order(&[NARROW_ID]));
    project
}

#[test]
fn a_gap_is_one_high_finding_that_blocks() {
    let report = damaged().json(CHECK);
    assert_eq!(rows(&report["findings"], "rule severity gap")[..1], ["unread-version high true"]);
    assert_eq!(report["counts"]["high"], 1);
    assert_eq!(rows(&report["subjects"], "status verdict"), ["unchecked blocked"]);
    assert_eq!(report["coverage"], json!({"judged": 0, "left_out": [], "gaps": 1}));
    assert!(report["headline"].as_str().unwrap().contains("something was not checked"));
}

#[test]
fn a_gap_shows_in_every_format_and_no_threshold_hides_it() {
    let project = damaged();
    for format in ["text", "json", "markdown", "csv", "sarif", "junit", "github", "gitlab"] {
        project.run(&format!("{CHECK} --format {format}")).prints(1, "unread-version");
    }
    for flags in ["--quiet", "--fail-on critical"] {
        project.run(&format!("{CHECK} {flags}")).prints(1, "unread-version");
    }
}

#[test]
fn a_gap_can_be_accepted_and_not_switched_off() {
    let project = damaged();
    let report = project.json(CHECK);
    project.write(
        "avrovet.toml",
        report["findings"][0]["accept"].as_str().unwrap().replace("Say why", "Know"),
    );
    assert_eq!(
        project.run(&format!("{CHECK} --format json")).exits(0).json()["coverage"]["gaps"],
        0
    );

    project.write("avrovet.toml", "[severity]\nunread-version = \"off\"\n");
    project.run(CHECK).tells(2, "unread-version");
}

#[test]
fn a_revision_that_never_parsed_is_listed_and_the_one_before_it_counts() {
    let project = Project::new();
    let released = project.write("order.avsc", order(&[ID])).commit();
    let damaged = project.write("order.avsc", order(&[NARROW_ID, ""])).commit();
    let report = project.write("order.avsc", order(&[NARROW_ID])).json(CHECK);
    assert_eq!(
        rows(&report["findings"], "rule versions/0")[0],
        format!("type-mismatch {released}")
    );
    let left_out = rows(&report["coverage"]["left_out"], "what why");
    assert!(
        left_out[0].contains(&damaged) && left_out[0].contains("never released"),
        "{left_out:?}"
    );

    project.write("order.avsc", order(&[ID, NOTE])).run(CHECK).exits(0);
}

#[test]
fn a_revision_that_lacks_a_type_is_a_gap_though_one_before_it_parses() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    project.write("order.avsc", order(&[ID, r#"{"name": "to", "type": "Address"}"#])).commit();
    project.write("order.avsc", order(&[ID, NOTE])).run(CHECK).prints(1, "lacks a type");
}

#[test]
fn what_the_settings_leave_out_is_listed() {
    let project = Project::new();
    project
        .write("avrovet.toml", "exclude = [\"drafts\"]\n")
        .write("drafts/idea.avsc", "{")
        .write("order.avsc", order(&[ID]))
        .commit();
    let coverage = &project.json(CHECK)["coverage"];
    assert_eq!(rows(&coverage["left_out"], "what why"), ["drafts/ excluded by avrovet.toml"]);
    assert_eq!(coverage["judged"], 1);
}

#[test]
fn a_file_that_git_ignores_has_no_known_past() {
    let project = Project::new();
    project.write(".gitignore", "generated\n").write("generated/order.avsc", order(&[ID])).commit();
    project.run("check generated/order.avsc --git main").prints(1, "git ignores its file");
}

#[test]
fn messages_are_a_gap_against_a_history_of_schemas() {
    let project = Project::new();
    project
        .write("shop.avdl", "@namespace(\"shop\") protocol P { record Order { long id; } void place(Order order); }")
        .write("history.json", json!([{"version": 1, "schema": order(&[ID])}]).to_string());
    let check = "check shop.avdl --history history.json";
    project.run(check).prints(1, "are not checked, since a registry holds no protocol");
    project.run(&format!("{check} --type Order")).exits(0);
}

#[test]
fn a_default_that_is_too_large_to_judge_is_a_gap() {
    // Each level doubles what its default is filled in with.
    let mut ty = json!({"type": "record", "name": "L0", "fields": [{"name": "n", "type": "int", "default": 0}]});
    for level in 1..40 {
        let fields = json!([
            {"name": "a", "type": ty, "default": {}},
            {"name": "b", "type": format!("L{}", level - 1), "default": {}},
        ]);
        ty = json!({"type": "record", "name": format!("L{level}"), "fields": fields});
    }
    let field = json!({"name": "tree", "type": ty, "default": {}}).to_string();
    let project = Project::new();
    project.write("old.avsc", order(&[ID])).write("new.avsc", order(&[ID, &field]));
    project.run("check new.avsc --against old.avsc").prints(1, "high[unjudged-default]");
}

#[test]
fn a_saved_mode_never_weakens_the_settings_and_still_gives_the_registrys_answer() {
    let project = Project::new();
    let saved = |mode: &str| {
        json!({"compatibilityLevel": mode, "versions": [{"version": 1, "schema": order(&[NARROW_ID])}]}).to_string()
    };
    let check = "check order.avsc --history history.json";
    project.write("order.avsc", order(&[ID])).write("avrovet.toml", "mode = \"FULL\"\n");
    let report = project.write("history.json", saved("NONE")).json(check);
    assert_eq!(rows(&report["subjects"], "mode verdict registry/accepts"), ["FULL blocked true"]);

    project.write("avrovet.toml", "mode = \"BACKWARD\"\n");
    let report = project.write("history.json", saved("FORWARD")).json(check);
    assert_eq!(rows(&report["subjects"], "mode verdict registry/accepts"), ["FULL blocked false"]);

    project.write("history.json", saved("SIDEWAYS")).run(check).prints(1, "high[unknown-history]");
}

#[test]
fn a_damaged_first_text_in_idl_gives_way_to_the_json_before_it() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    project.git("rm order.avsc");
    project.write("order.avdl", "protocol P { record Or").commit();
    project
        .write("order.avdl", "@namespace(\"shop\") protocol P { record Order { long id; } }")
        .commit();
    project.run("audit --git main").exits(0);
}

#[test]
fn a_proposal_that_is_the_newest_version_needs_no_older_one() {
    let project = damaged();
    project.commit();
    let check = format!("{CHECK} --mode BACKWARD_TRANSITIVE");
    project.write("order.avsc", order(&[NARROW_ID]) + "\n").run(&check).exits(0);
    project.run("audit --git main").prints(1, "unread-version");
    project.write("order.avsc", order(&[ID])).run(&check).prints(1, "unread-version");
}

#[test]
fn a_change_that_came_while_a_shared_type_was_damaged_is_a_gap() {
    const TO: &str = r#"{"name": "to", "type": "Address"}"#;
    let note =
        |ty: &str| format!(r#"{{"name": "note", "type": ["null", "{ty}"], "default": null}}"#);
    let address = record("Address", &[ID]);
    for (released, status) in [(order(&[TO]), 0), (order(&[TO, &note("long")]), 1)] {
        let project = Project::new();
        project.write("address.avsc", &address).write("order.avsc", order(&[TO])).commit();
        project
            .write("address.avsc", record("Address", &[ID, ""]))
            .write("order.avsc", released)
            .commit();
        project.write("address.avsc", &address).write("order.avsc", order(&[TO, &note("string")]));
        project.run(CHECK).exits(status);
        project.run("audit --git main").exits(status);
    }
}

#[test]
fn only_a_copy_of_an_import_vouches_for_it() {
    let project = Project::new();
    let user = r#"protocol P { import idl "../types/money.avdl"; record Order { Money total; } }"#;
    project
        .write("old/order.avdl", user)
        .write("new/order.avdl", user)
        .write("types/money.avdl", "protocol M { record Money { string cents; } }")
        .write("released/money.avdl", "protocol M { record Money { long cents; } }")
        .write("other/order.avsc", order(&[ID]));
    for check in ["check new/order.avdl --against old/order.avdl", "check new --against old"] {
        project.run(&format!("{check} --old-ref released")).prints(1, "type-mismatch");
        project.run(&format!("{check} --old-ref other")).prints(1, "unseen-shared-type");
        project.run(&format!("{check} --old-ref types")).exits(0);
    }
}
