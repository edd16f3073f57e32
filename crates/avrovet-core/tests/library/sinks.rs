//! Kafka Connect and Iceberg. Agreement with the real ones is `cargo xtask consumers`.

use avrovet_core::Reader::{Connect, Iceberg};
use avrovet_core::{Mode, Outcome, Review, Subject};

use crate::support::*;

fn field(ty: &str) -> String {
    format!("{{'name': 'n', 'type': {ty}}}")
}

fn into_table(released: &[&str], proposal: &str) -> Review {
    review(released, proposal, &read_by(&[Iceberg]))
}

#[test]
fn no_sink_is_on_by_default() {
    assert!(!backward(&field("'int'"), &field("'double'")).is_blocked());
}

#[test]
fn a_column_keeps_its_type_and_cuts_the_value() {
    let report = report(into_table(&[&field("'int'")], &field("'double'")));
    let finding = &report.findings()[0];
    assert_eq!(
        (finding.rule().id(), finding.readers()),
        ("sink-changes-value", Some(&[Iceberg][..]))
    );
    assert_eq!(finding.witness().unwrap().outcome(), Outcome::Misread);
    assert_eq!(report.reviews()[0].registry_accepts(), Some(true));
    assert_eq!(outline(into_table(&[&field("'int'")], &field("'long'"))), [""; 0]);
}

#[test]
fn a_removed_required_field_stops_the_sink_until_the_table_is_altered() {
    let id = "{'name': 'id', 'type': 'long'}";
    let report = report(into_table(&[&format!("{id}, {}", field("'int'"))], id));
    let finding = &report.findings()[0];
    assert_eq!(finding.rule().id(), "sink-stops");
    assert!(finding.action().contains("ALTER TABLE") && finding.action().contains("DROP NOT NULL"));
}

#[test]
fn a_table_remembers_a_column_that_the_newest_version_lacks_in_any_mode() {
    let id = "{'name': 'id', 'type': 'long'}";
    let with = |ty| format!("{id}, {{'name': 'n', 'type': ['null', '{ty}'], 'default': null}}");
    for mode in [Mode::Backward, Mode::None] {
        let policy = policy(mode, |policy| policy.readers = vec![Iceberg]);
        assert_eq!(outline(review(&[id], &with("double"), &policy)), [""; 0]);
        assert_eq!(
            outline(review(&[&with("int"), id], &with("double"), &policy)),
            ["high sink-changes-value R.n"]
        );
    }
}

#[test]
fn an_alias_means_nothing_to_a_table() {
    let optional =
        |names| format!("{{'name': {names}, 'type': ['null', 'string'], 'default': null}}");
    let renamed = into_table(&[&optional("'zip'")], &optional("'postcode', 'aliases': ['zip']"));
    assert_eq!(outline(renamed), ["medium split-column R.postcode"]);
}

#[test]
fn validation_says_what_can_reach_no_sink_or_no_table() {
    let faults = |fields: &str, reader| {
        outline(Subject::new("test", source(fields)).validate(&read_by(&[reader])).unwrap())
    };
    let recursive = "{'name': 'next', 'type': ['null', 'R'], 'default': null}";
    assert_eq!(faults(recursive, Iceberg), ["high no-table R.next"]);
    assert_eq!(faults(recursive, Connect), [""; 0]);
    assert_eq!(faults(&field("'null'"), Connect), ["high converter-refuses R.n"]);
}
