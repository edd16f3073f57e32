use crate::project::*;

fn broken_order() -> Project {
    let project = Project::new();
    project
        .write("orders/order.avsc", order(&[ID]))
        .write("orders/refund-key.avsc", record("Refund", &[ID]))
        .commit();
    project
        .write("orders/order.avsc", order(&[NARROW_ID]))
        .write("orders/refund-key.avsc", record("Refund", &[NARROW_ID]));
    project
}

/// Every key of format version 1. This text must keep opening, unchanged.
const VERSION_1: &str = r#"
version = 1
mode = "FULL"
target = "confluent-7"
aliases = "exact"
logical-types = "warn"
fail-on = "medium"
include = ["orders", "*.avdl"]
exclude = ["orders/drafts/**"]
refs = ["orders"]
strategy = "topic-name"
topic = "prod.{stem}"

[severity]
enum-without-default = "info"

[[override]]
paths = ["orders/refund-*.avsc"]
mode = "FORWARD"
subject = "{folder}.{name}.{full_name}-{part}"

[[accept]]
subject = "prod.order-value"
rule = "type-mismatch"
path = "Order.id"
direction = "backward"
message = "from `long` to `int`"
reason = "No id has ever passed 2^31"
"#;

#[test]
fn format_version_1_opens_whole() {
    let project = broken_order();
    project.write("orders/drafts/next.avsc", "{").write("scratch.avsc", "{");
    for saved in [VERSION_1.into(), utf16(&VERSION_1.replace('\n', "\r\n"))] {
        let report = project.write("avrovet.toml", saved).json("check --git main");
        assert_eq!(
            rows(&report["subjects"], "subject mode target verdict"),
            [
                "prod.order-value FULL confluent-7 compatible",
                "orders.Refund.shop.Refund-key FORWARD confluent-7 blocked"
            ]
        );
        assert_eq!(
            rows(&report["findings"], "rule path accepted/reason accepted/severity"),
            [
                "key-changed Refund null null",
                "unmatched-pattern  null null",
                "type-mismatch Order.id No id has ever passed 2^31 critical"
            ]
        );
    }
}

#[test]
fn flags_win_over_the_file() {
    let project = broken_order();
    project
        .write("orders/refund-key.avsc", record("Refund", &[ID]))
        .write("avrovet.toml", "mode = \"FORWARD\"")
        .run("check --git main")
        .prints(0, "compatible");
    project.run("check --git main --mode BACKWARD").prints(1, "blocked");
    project.run("check --git main --no-config").prints(1, "blocked");
    project.run("check --git main --fail-on info").prints(1, "promotion");
}

#[test]
fn the_three_strategies_name_subjects_as_the_serializers_do() {
    let project = broken_order();
    for (strategy, expected) in [
        ("topic-name", ["order-value", "refund-key"]),
        ("RecordNameStrategy", ["shop.Order", "shop.Refund"]),
        ("topic-record-name", ["order-shop.Order", "refund-shop.Refund"]),
    ] {
        assert_eq!(
            rows(
                &project
                    .write("avrovet.toml", format!("strategy = {strategy:?}"))
                    .json("validate .")["subjects"],
                "subject"
            ),
            expected
        );
    }
}

#[test]
fn an_accepted_break_covers_one_subject_and_is_flagged_once_it_matches_nothing() {
    let project = broken_order();
    project.write("avrovet.toml", "[[accept]]\nsubject = 'order'\nrule = 'type-mismatch'\npath = 'Order.id'\nreason = 'Agreed'\n");
    assert_eq!(
        rows(&project.json("check --git main")["subjects"], "subject verdict registry/accepts"),
        ["order compatible false", "refund-key blocked false"]
    );
    project.commit();
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "rule location/file location/line"),
        ["stale-acceptance avrovet.toml 3"]
    );
    assert!(
        rows(&project.json("check orders/refund-key.avsc --git main")["findings"], "rule")
            .is_empty()
    );
}

#[test]
fn a_lowered_severity_cannot_hide_what_the_registry_refuses() {
    let project = broken_order();
    project.write("avrovet.toml", "[severity]\ntype-mismatch = 'info'\njson-syntax = 'info'\n");
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "severity rule"),
        ["high key-changed", "medium type-mismatch", "medium type-mismatch"]
    );
    project
        .write("orders/order.avsc", "{")
        .run("check --git main")
        .prints(1, "critical[json-syntax]");
}

#[test]
fn a_mistake_in_the_file_names_its_place_and_a_remedy() {
    let project = broken_order();
    for (text, message) in [
        (
            "\nlogical_types = 'warn'",
            "avrovet.toml:2:1: `logical_types` is unknown here; did you mean `logical-types`?",
        ),
        ("mode = 'sideways'", "avrovet.toml:1:8: `sideways` is no mode"),
        ("version = 2\nnovelty = true", "upgrade avrovet"),
        ("[severity]\nmising-default = 'low'", "did you mean `missing-default`?"),
        ("subject = '{file}'", "`{file}` is no placeholder"),
        ("[[override]]\nmode = 'NONE'", "has no `paths`"),
        (
            "[[accept]]\nsubject = 'a'\nrule = 'promotion'\npath = 'A'\nreason = ' '",
            "needs a reason",
        ),
    ] {
        project.write("avrovet.toml", text).run("validate .").tells(2, message);
    }
}

#[test]
fn an_accepted_break_with_a_message_excuses_no_other_change_at_its_path() {
    let project = broken_order();
    project
        .write("avrovet.toml", VERSION_1)
        .write("orders/order.avsc", order(&[&ID.replace("long", "boolean")]));
    project
        .run("check --git main")
        .prints(1, "critical[type-mismatch]")
        .prints(1, "stale-acceptance");
}

#[test]
fn the_printed_entry_accepts_its_blocker_and_no_later_one() {
    let project = Project::new();
    project.write("old.avsc", order(&[ID])).write("new.avsc", order(&[NARROW_ID]));
    let check = "check new.avsc --against old.avsc --subject 'a \"b\"'";
    let printed = project.run(check).out;
    let entry: Vec<&str> =
        printed.lines().skip_while(|line| line.trim() != "[[accept]]").take(6).collect();
    let by_key_alone = [entry[0], entry[4], entry[5]];
    for settings in [entry.join("\n"), by_key_alone.join("\n")] {
        project.write("new.avsc", order(&[NARROW_ID])).write("avrovet.toml", settings);
        project.run(check).prints(0, "compatible, but the registry will still refuse `a \"b\"`:");
        project.write("new.avsc", order(&[r#"{"name": "id", "type": "string"}"#]));
        project.run(check).prints(1, "critical[type-mismatch]");
    }
}

#[test]
fn every_format_says_when_the_registry_will_refuse_what_was_accepted() {
    let project = Project::new();
    project.write("old.avsc", order(&[ID])).write("new.avsc", order(&[NARROW_ID]));
    project.write("avrovet.toml", "[[accept]]\nsubject = 'new'\nrule = 'type-mismatch'\npath = 'Order.id'\nreason = 'Agreed'\n");
    for format in avrovet_core::Format::ALL {
        project
            .run(&format!("check new.avsc --against old.avsc --format {format}"))
            .prints(0, "the registry will still refuse `new`");
    }
}

#[test]
fn a_pattern_that_matches_nothing_in_the_whole_project_is_flagged() {
    let project = Project::new();
    project
        .write("a/order.avsc", order(&[ID]))
        .write("b/id.avsc", "\"int\"")
        .write(".gitignore", "target")
        .write("target/x.avsc", "{");
    project.write("avrovet.toml", "include = ['a', 'b', 'c']\nexclude = ['target', 'drafts']\n[[override]]\npaths = ['b/*', 'B/*']").commit();
    for command in ["check a --git main", "validate a/order.avsc", "check a --against a"] {
        let findings =
            rows(&project.json(command)["findings"], "severity rule location/line location/column");
        assert_eq!(
            findings[..3],
            [
                "medium unmatched-pattern 1 22",
                "medium unmatched-pattern 4 17",
                "low unmatched-pattern 2 22"
            ]
        );
        assert_eq!(findings.concat().matches("unmatched").count(), 3);
    }
}

#[test]
fn include_finds_the_files_that_it_names_on_both_sides_and_in_the_past() {
    let project = Project::new();
    project
        .write("s/avrovet.toml", "include = ['*.avro', 'docs/*']")
        .write("s/docs/README.md", "Text");
    project.write("s/order.avro", order(&[ID])).write("old/order.avro", order(&[ID])).commit();
    project.write("s/order.avro", order(&[ID, NOTE])).commit();
    project.write("s/order.avro", order(&[ID, REQUIRED_NOTE]));
    for command in ["check s --git main --mode BACKWARD_TRANSITIVE", "check s --against old"] {
        assert_eq!(rows(&project.json(command)["subjects"], "subject verdict"), ["order blocked"]);
    }
}

#[test]
fn two_files_for_one_subject_are_an_error_that_names_both() {
    let project = Project::new();
    project
        .write("a/event.avsc", order(&[ID]))
        .write("b/event.avsc", record("Refund", &[ID]))
        .commit();
    project
        .run("check --git main")
        .tells(2, "a/event.avsc and b/event.avsc are both the subject `event`");
    project.run("validate .").prints(0, "valid");
    project.run("check --git main --exclude b").prints(0, "compatible");
    project
        .write("avrovet.toml", "subject = '{folder}-{stem}'")
        .run("check --git main")
        .prints(0, "compatible");
}

#[test]
fn readers_come_from_the_flag_an_override_or_the_top_level() {
    let project = Project::new();
    project
        .write(
            "avrovet.toml",
            "readers = ['as-written']\n[[override]]\npaths = ['java.avsc']\nreaders = ['java']\n",
        )
        .write("old.avsc", order(&[ID]))
        .write("new.avsc", order(&[ID, NOTE]))
        .write("java.avsc", order(&[ID, NOTE]));
    project.run("check new.avsc --against old.avsc").prints(1, "missing-field");
    project.run("check new.avsc --against old.avsc --readers java,fastavro").exits(0);
    project.run("check java.avsc --against old.avsc").exits(0);
    project
        .write("avrovet.toml", "readers = []")
        .run("validate new.avsc")
        .tells(2, "avrovet.toml:1:11");
}

#[test]
fn an_entry_whose_message_no_longer_matches_blocks_and_is_printed_with_a_key() {
    let project = Project::new();
    project.write("old.avsc", order(&[ID])).write("order.avsc", order(&[NARROW_ID])).write(
        "avrovet.toml",
        "[[accept]]\nsubject = \"order\"\nrule = \"type-mismatch\"\npath = \"Order.id\"\nmessage = \"other words\"\nreason = \"No consumer reads it\"\n",
    );
    let check = "check order.avsc --against old.avsc";
    let report = project.run(&format!("{check} --format json")).exits(1).json();
    let entry = report["findings"][0]["accept"].as_str().unwrap();
    assert!(entry.contains("key = ") && entry.contains("No consumer reads it"), "{entry}");
    project.run(check).prints(1, "No consumer reads it");
    project.write("avrovet.toml", entry).run(check).exits(0);
}
