//! `audit`, its baseline, and `log`, on a repository.

use crate::project::*;

const SIZE: &str = r#"{"name": "size", "type": "int"}"#;

fn commit_on(project: &Project, day: &str) -> String {
    project.commit();
    let amend = "-c user.name=Test -c user.email=test@example.com commit --quiet --amend --allow-empty --no-edit";
    finish(
        project.command("git", amend).env("GIT_COMMITTER_DATE", format!("{day}T12:00:00Z")),
        b"",
    )
    .exits(0);
    project.git("rev-parse HEAD")[..7].into()
}

/// `note` comes with a default, and loses it two versions later.
fn with_an_old_break() -> (Project, Vec<String>) {
    let project = Project::new();
    project.write("refund.avsc", record("Refund", &[ID]));
    let extra = r#"{"name": "extra", "type": "int", "default": 0}"#;
    let versions: [&[&str]; 5] =
        [&[ID], &[ID, NOTE], &[NOTE, ID], &[REQUIRED_NOTE, ID], &[REQUIRED_NOTE, ID, extra]];
    let commit = |(fields, day)| {
        commit_on(project.write("order.avsc", order(fields)), &format!("2024-03-0{day}"))
    };
    let labels = versions.into_iter().zip(1..).map(commit).collect();
    (project, labels)
}

#[test]
fn an_audit_says_which_modes_hold_and_which_version_brought_each_break() {
    let (project, labels) = with_an_old_break();
    project.run("check --git main").exits(0);
    let report = project.run("audit --git main --format json").exits(1).json();
    assert_eq!(
        rows(
            &report["subjects"],
            "subject mode audit/configured_mode audit/versions audit/replays_from passing_modes"
        ),
        [
            format!(
                "order BACKWARD_TRANSITIVE BACKWARD 5 {} [BACKWARD,FORWARD,FORWARD_TRANSITIVE,FULL,NONE]",
                labels[1]
            ),
            format!(
                "refund BACKWARD_TRANSITIVE BACKWARD 1 {} [BACKWARD,BACKWARD_TRANSITIVE,FORWARD,FORWARD_TRANSITIVE,FULL,FULL_TRANSITIVE,NONE]",
                labels[0]
            ),
        ]
    );
    assert_eq!(
        rows(
            &report["findings"],
            "rule versions origin/version origin/date origin/replays_from witness/outcome"
        ),
        [format!("missing-default [{}] {} 2024-03-04 {} fails", labels[0], labels[3], labels[1])]
    );
    let text = project.run("audit --git main");
    assert!(text.out.starts_with("subject  versions  mode      modes that hold"), "{}", text.out);
    text.prints(1, "order    5         BACKWARD  FORWARD_TRANSITIVE, FULL  1")
        .prints(1, "of 2024-03-04");
    for format in ["markdown", "csv", "sarif", "junit", "github", "gitlab"] {
        project.run(&format!("audit --git main --format {format}")).prints(1, "missing-default");
    }
    project.run("audit --git main --mode FORWARD_TRANSITIVE").prints(0, &labels[1]);
    project.run(&format!("audit --git main --since {}", labels[1])).exits(0);
    project
        .run("audit --git main --subject 'ref*'")
        .prints(0, "`refund` under BACKWARD_TRANSITIVE");
    project
        .run("audit --git main --subject 'ref*' --subject odrer")
        .tells(2, "no subject matches `odrer`");
    project.run("audit").tells(2, "`--git REV`");
}

#[test]
fn a_shared_type_has_a_past_in_each_subject_that_uses_it() {
    let project = Project::new();
    let first = project
        .write("orders/order.avsc", order(&[r#"{"name": "to", "type": "Address"}"#]))
        .write("a/address.avsc", record("Address", &[r#"{"name": "zip", "type": "Zip"}"#]))
        .write("a/zip.avsc", record("Zip", &[ID]))
        .commit();
    project.write("a/zip.avsc", "{").commit();
    project.git("rm a/zip.avsc");
    let second = project.write("b/code.avsc", record("Zip", &[ID, SIZE])).commit();
    for scope in [".", "orders"] {
        let report = project.json(&format!("audit {scope} --git main --subject order"));
        assert_eq!(
            rows(&report["findings"], "path versions origin/version"),
            [format!("Zip.size [{first}] {second}")]
        );
    }
}

#[test]
fn a_baseline_blocks_only_what_is_new_and_says_what_is_mended() {
    let (project, _) = with_an_old_break();
    project.run("audit --git main --write-baseline known.json").exits(0);
    project.write("avrovet.toml", "mode = \"BACKWARD_TRANSITIVE\"\nbaseline = \"known.json\"\n");
    project.write("order.avsc", format!("\n\n{}", order(&[ID, REQUIRED_NOTE])));
    for command in ["audit", "check"] {
        project.run(&format!("{command} --git main")).prints(0, "1 known break in known.json");
    }
    project.run("audit --git main --no-config").exits(1);

    project.write("order.avsc", order(&[ID, REQUIRED_NOTE, SIZE]));
    assert_eq!(
        rows(&project.json("audit --git main")["findings"], "rule path"),
        ["missing-default Order.size"]
    );
    project.write("order.avsc", order(&[ID, NOTE]));
    project
        .run("audit --git main")
        .prints(0, "`missing-default` at `Order.note` of `order` is mended");
    assert!(!project.run("audit refund.avsc --git main").exits(0).out.contains("mended"));

    // The same break, made a second time: after a revert, and against a version of a new shape.
    project.write("order.avsc", order(&[ID])).commit();
    project
        .write("order.avsc", order(&[ID, REQUIRED_NOTE]))
        .run("check --git main")
        .prints(1, "missing-default");
    project
        .write("order.avsc", order(&[ID, r#"{"name": "other", "type": "int", "default": 0}"#]))
        .commit();
    project
        .write("order.avsc", order(&[ID, REQUIRED_NOTE]))
        .run("check --git main")
        .prints(1, "missing-default");
}

#[test]
fn writing_a_baseline_loses_nothing() {
    let (project, _) = with_an_old_break();
    project.run("audit --git main --write-baseline known.json").exits(0);
    let whole = project.read("known.json");
    project.run("audit refund.avsc --git main --write-baseline known.json").exits(0);
    project.run("audit --git main --mode FORWARD_TRANSITIVE --write-baseline known.json").exits(0);
    assert_eq!(project.read("known.json"), whole);
    project.run("audit --git main --write-baseline refund.avsc").tells(2, "is not replaced");
    project.write("wide.json", utf16(&String::from_utf8(whole).unwrap().replace('\n', "\r\n")));
    project.run("audit --git main --baseline wide.json").exits(0);
    project.run("audit --git main --baseline absent.json").tells(2, "cannot read absent.json");
    project
        .write("later.json", r#"{"format_version": 2}"#)
        .run("audit --git main --baseline later.json")
        .tells(2, "upgrade avrovet");
    project.git("rm order.avsc");
    project.run("audit --git main --write-baseline known.json").exits(0);
    assert!(!String::from_utf8(project.read("known.json")).unwrap().contains("order"));
}

#[test]
fn a_baseline_of_version_1_keeps_working() {
    let (project, _) = with_an_old_break();
    project
        .write("known.json", include_str!("../baseline-1.json"))
        .run("audit --git main --baseline known.json")
        .prints(0, "1 known break");
}

#[test]
fn a_log_lists_each_version_newest_first() {
    let (project, labels) = with_an_old_break();
    let log = project.json("log order.avsc --git main");
    assert_eq!(
        rows(&log["versions"], "date backward forward changes/0/kind"),
        [
            "2024-03-05 true true field-added",
            "2024-03-04 true true default-removed",
            "2024-03-03 true true fields-reordered",
            "2024-03-02 true true field-added",
            "2024-03-01 null null null",
        ]
    );
    assert_eq!(log["versions"][4]["version"], labels[0].as_str());
    project
        .run("log order.avsc --git main")
        .prints(0, &format!("version {} 2024-03-04: backward passes", labels[3]));
    project
        .run("log order.avsc --git main~3 --format markdown")
        .prints(0, "`order` has 2 versions");
    project
        .write("fresh.avsc", "\"int\"")
        .run("log fresh.avsc --git main")
        .tells(2, "no released version");
}

#[test]
fn a_path_is_followed_across_renames_of_fields_types_and_files() {
    let project = Project::new();
    let line = |record_name: &str, field: &str| {
        let lines = format!(
            r#"{{"name": "lines", "type": {{"type": "array", "items": {}}}}}"#,
            record("Line", &[SIZE, field])
        );
        record(record_name, &[ID, &lines])
    };
    project.write("order.avsc", order(&[ID])).commit();
    let added =
        project.write("order.avsc", line("Order", r#"{"name": "amount", "type": "int"}"#)).commit();
    let widened = project
        .write("order.avsc", line("Order", r#"{"name": "amount", "type": "long"}"#))
        .commit();
    let total = r#"{"name": "total", "aliases": ["amount"], "type": "long"}"#;
    let renamed = project.write("order.avsc", line("Order", total)).commit();
    project.git("mv order.avsc purchase.avsc");
    project.write("purchase.avsc", line("Purchase", total)).commit();
    let removed = project.write("purchase.avsc", line("Purchase", NOTE)).commit();
    for path in ["Purchase.lines.total", "shop.Order.lines.amount", "lines.amount", "Line.total"] {
        let log = project.json(&format!("log purchase.avsc --git main --path {path}"));
        let mut expected = vec![
            format!("{removed} field-removed null"),
            format!("{renamed} field-renamed null"),
            format!("{widened} type-promoted null"),
        ];
        expected.extend((path != "Line.total").then(|| format!("{added} field-added null")));
        assert_eq!(rows(&log["versions"], "version changes/0/kind changes/1"), expected, "{path}");
    }
    project
        .run("log purchase.avsc --git main --path Purchase.id")
        .prints(0, "changed in 0 of 6 versions");
    project
        .run("log purchase.avsc --git main --path Purchase.di")
        .tells(2, "did you mean `Purchase.id`?");
}
