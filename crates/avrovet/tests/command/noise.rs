//! What a reviewer is told, and what is spared them.

use crate::project::*;

const TO: &str = r#"{"name": "to", "type": "Address"}"#;

fn size(symbols: &str) -> String {
    format!(
        r#"{{"name": "size", "type": {{"type": "enum", "name": "Size", "symbols": [{symbols}]}}}}"#
    )
}

fn change(old: &[&str], new: &[&str]) -> Project {
    let project = Project::new();
    project.write("order.avsc", order(old)).commit();
    project.write("order.avsc", order(new));
    project
}

#[test]
fn a_green_comment_says_what_changed_whom_it_reaches_and_who_deploys_first() {
    let project = Project::new();
    project.write("order.avsc", order(&[TO])).write("refund.avsc", record("Refund", &[TO]));
    project.write("address.avsc", record("Address", &[NARROW_ID])).commit();
    project.write("address.avsc", record("Address", &[ID]));
    let comment = project.run("check --git main --format markdown");
    comment.prints(0, "The change in `address.avsc` reaches `order` and `refund`.");
    comment.prints(0, "| `order` | compatible | BACKWARD | `Address.id`: `int` is promoted to `long` | consumers first |");
    comment
        .prints(0, "<details><summary>What changed</summary>")
        .prints(0, "| `address`, `order` and `refund` |");
    project
        .run("check order.avsc --git main --format markdown")
        .prints(0, "- **Deploy:** consumers first");
    assert_eq!(
        rows(&project.json("check order.avsc --git main")["subjects"], "deployment changes/0/kind"),
        ["consumers-first type-promoted"]
    );
}

#[test]
fn the_symbols_of_one_enum_are_one_row() {
    let project = change(&[&size(r#""S""#)], &[&size(r#""S", "M", "L""#)]);
    for format in ["text", "markdown"] {
        project
            .run(&format!("diff main:order.avsc order.avsc --format {format}"))
            .prints(0, "gains the symbols `M` and `L`")
            .prints(0, "1 change");
    }
    assert_eq!(
        rows(&project.json("diff main:order.avsc order.avsc")["changes"], "kind"),
        ["symbol-added"; 2]
    );
}

#[test]
fn one_cause_is_one_blocker() {
    for new in
        [r#"{"name": "order_id", "type": "string"}"#, r#"{"name": "orderId", "type": "long"}"#]
    {
        let project = change(&[r#"{"name": "order_id", "type": "long"}"#], &[new]);
        let text = project.run("check --git main --mode FULL");
        text.prints(1, "under FULL; 1 critical").prints(1, "= also: ");
        assert_eq!(
            [text.out.matches("critical[").count(), text.out.matches("[[accept]]").count()],
            [1, 2]
        );
        assert_eq!(
            project
                .run("check --git main --mode FULL --format markdown")
                .out
                .matches("- **critical**")
                .count(),
            1
        );
        assert_eq!(
            rows(&project.json("check --git main --mode FULL")["findings"], "severity"),
            ["critical"; 2]
        );
    }
}

#[test]
fn a_type_that_is_only_inlined_is_not_removed() {
    let project = Project::new();
    project
        .write("order.avsc", order(&[TO]))
        .write("address.avsc", record("Address", &[ID]))
        .commit();
    project.git("rm address.avsc");
    let inline = |fields| {
        project.write(
            "order.avsc",
            order(&[&format!(r#"{{"name": "to", "type": {}}}"#, record("Address", fields))]),
        )
    };
    inline(&[ID])
        .run("check --git main")
        .prints(0, "is now defined in order.avsc")
        .prints(0, "no findings");
    project.run("diff main:. .").prints(0, "No changes");
    inline(&[ID, NOTE]).run("check --git main").prints(0, "schema-removed");
}

#[test]
fn advice_about_a_released_type_stays_out_of_the_review_of_its_new_user() {
    let project = Project::new();
    project.write("address.avsc", record("Address", &[&size(r#""S""#)])).commit();
    project.write("order.avsc", order(&[TO, REQUIRED_NOTE]));
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "rule"),
        ["nullable-without-default"]
    );
}

#[test]
fn a_renamed_file_is_the_same_subject_unless_the_settings_name_it_otherwise() {
    let project = change(&[ID], &[NARROW_ID]);
    project.git("mv order.avsc purchase.avsc");
    let report = project.run("check --git main --format json").exits(1).json();
    assert_eq!(
        rows(&report["subjects"], "subject status moved_from"),
        ["purchase changed order.avsc"]
    );

    let report =
        project.write("avrovet.toml", "subject = \"{stem}-value\"").json("check --git main");
    assert_eq!(
        rows(&report["subjects"], "subject status moved_from"),
        ["purchase-value new order.avsc", "order-value removed null"]
    );
    assert_eq!(
        rows(&report["findings"], "severity rule subjects"),
        ["high released-name-reused [purchase-value]", "medium schema-removed [order-value]"]
    );
    project.run("check purchase.avsc --git main --subject orders-value").prints(1, "type-mismatch");
    project
        .write("avrovet.toml", "strategy = \"record-name\"")
        .run("check --git main")
        .prints(1, "type-mismatch");

    project.write("avrovet.toml", "subject = \"{stem}-value\"").commit();
    project.run("audit --git main").prints(0, "was `order-value`, another subject");
    project.run("audit --git main --no-config").prints(1, "was `order`, whose versions count too");
}

#[test]
fn a_rule_can_be_off_unless_it_predicts_harm() {
    let project = change(&[ID], &[ID, &size(r#""S""#)]);
    let rules = || rows(&project.json("check --git main")["findings"], "rule");
    assert_eq!(rules(), ["missing-default", "enum-without-default"]);
    project.write("avrovet.toml", "[severity]\nenum-without-default = \"off\"\n");
    assert_eq!(rules(), ["missing-default"]);
    project.write("avrovet.toml", "[severity]\nmissing-default = \"off\"\n");
    project.run("check --git main").tells(2, "avrovet.toml:2:19: `missing-default` cannot be off");
}

#[test]
fn quiet_prints_blockers_and_the_verdict_alone() {
    let project = change(&[ID], &[ID, &size(r#""S""#)]);
    let run = project.run("check --git main --quiet");
    run.prints(1, "critical[missing-default]");
    assert!(
        !run.out.contains("enum-without-default")
            && run.out.lines().last().unwrap().starts_with("blocked: ")
    );
    assert_eq!(project.run("check --git main --quiet --mode NONE").exits(0).out.lines().count(), 1);
    assert_eq!(project.run("validate . --quiet").exits(0).out.lines().count(), 1);
}

#[test]
fn house_rules_are_off_until_asked_for_and_judge_only_what_is_new() {
    let old = r#"{"name": "old_name", "type": "int"}"#;
    let project = change(&[old], &[old, r#"{"name": "new_name", "type": "int", "default": 0}"#]);
    let findings = |command: &str| rows(&project.json(command)["findings"], "severity rule path");
    assert!(findings("check --git main").is_empty());
    project.write(
        "avrovet.toml",
        "[severity]\nmissing-doc = \"high\"\n[style]\nfields = \"camelCase\"\n",
    );
    assert_eq!(
        findings("check --git main"),
        ["high missing-doc Order.new_name", "medium field-name-style Order.new_name"]
    );
    assert_eq!(findings("validate . --quiet").len(), 3);
}

#[test]
fn a_job_that_cannot_be_done_says_so_in_json_too() {
    let project = Project::new();
    for (command, kind) in [("validate absent.avsc", "project"), ("check --mode SIDEWAYS", "usage")]
    {
        let error = project.run(&format!("{command} --format json")).exits(2).json();
        assert_eq!(
            (error["format_version"].as_u64(), error["error"]["kind"].as_str()),
            (Some(1), Some(kind))
        );
    }
}
