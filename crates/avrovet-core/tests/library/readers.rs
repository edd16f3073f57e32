//! Readers other than Java's. Agreement with the real libraries is `cargo xtask differential`.

use avrovet_core::Reader::{AsWritten, Avsc, Fastavro, Java};
use avrovet_core::{Mode, Outcome, Reader, Review, Severity, Subject};

use crate::support::*;

fn check(readers: &[Reader], old: &str, new: &str) -> Review {
    review(&[old], new, &read_by(readers))
}

fn field(ty: &str) -> String {
    format!("{{'name': 'x', 'type': {ty}}}")
}

#[test]
fn one_cause_is_one_finding_that_says_what_each_reader_does() {
    let (old, new) = (field(&decimal(9, 2)), field(&decimal(9, 4)));
    let report = report(check(&[Fastavro, Avsc, Java], &old, &new));
    let [finding] = report.findings() else { panic!("{:?}", report.findings()) };
    assert_eq!(finding.readers(), Some(&[Java, Avsc][..]));
    assert_eq!(finding.witness().unwrap().reader(), Java);
    for part in [
        "100 times too small. That holds for Java",
        "With fastavro, ",
        "as it was written",
        "With avsc, ",
    ] {
        assert!(finding.message().contains(part), "{}", finding.message());
    }
    assert!(!check(&[Fastavro], &old, &new).is_blocked());
}

#[test]
fn a_move_throws_for_avsc_until_each_type_has_its_alias() {
    let moved = |space| {
        format!(
            "{{'type': 'record', 'name': '{space}.R', 'fields': [{{'name': 's', 'type': ['null', {{'type': 'enum', 'name': 'S', 'symbols': ['A']}}]}}]}}"
        )
    };
    let review = || check(&[Fastavro, Avsc], &moved("a"), &moved("b"));
    assert_eq!(outline(review()), ["high namespace-move R"]);
    let report = report(review());
    let witness = report.findings()[0].witness().unwrap();
    assert_eq!((witness.reader(), witness.outcome()), (Avsc, Outcome::Fails));
    assert_eq!(review().registry_accepts(), Some(true));
    let fix = review().fix().unwrap();
    assert!(fix.source().text().contains("a.R") && fix.source().text().contains("a.S"));
    assert!(!fix.into_review().is_blocked());
}

#[test]
fn without_a_reader_schema_no_default_and_no_alias_helps() {
    let renamed = "{'name': 'y', 'aliases': ['x'], 'type': 'int'}";
    let optional = "{'name': 'y', 'type': 'int', 'default': 0}";
    assert_eq!(
        outline(check(&[Java, AsWritten], &field("'int'"), renamed)),
        ["high missing-field R.y"]
    );
    assert_eq!(outline(check(&[AsWritten], "", optional)), ["high missing-field R.y"]);
    assert!(!check(&[AsWritten], optional, "").is_blocked());
    let forward = policy(Mode::Forward, |policy| policy.readers = vec![AsWritten]);
    assert_eq!(outline(review(&[optional], "", &forward)), ["high missing-field R.y"]);
}

const LIBRARIES: [Reader; 4] = [Java, Fastavro, Avsc, AsWritten];

#[test]
fn the_registrys_refusal_stands_whoever_reads() {
    for &reader in Reader::ALL {
        let report = report(check(&[reader], "", &field("'int'")));
        assert_eq!(report.reviews()[0].registry_accepts(), Some(false));
        let finding = &report.findings()[0];
        assert_eq!(finding.severity(), Severity::Critical);
        if LIBRARIES.contains(&reader) {
            assert_eq!(finding.readers(), Some(&[reader][..]));
        }
    }
}

#[test]
fn validation_says_which_library_refuses_a_schema() {
    let refusing = |schema: &str| {
        let mut policy = read_by(&LIBRARIES);
        policy.target = avrovet_core::Target::Avro1_12;
        let report = report(Subject::new("test", source(schema)).validate(&policy).unwrap());
        let readers = report.findings().iter().find_map(|finding| finding.readers());
        assert_eq!(report.is_blocked(), readers.is_some(), "{schema}");
        readers.unwrap_or_default().to_vec()
    };
    assert_eq!(refusing(&field("'int'")), []);
    assert_eq!(refusing("{'name': 'x', 'type': ['null', 'int'], 'default': 1}"), [Avsc]);
    assert_eq!(refusing("{'name': 'x', 'type': 'long', 'default': 9007199254740993}"), [Avsc]);
    assert_eq!(refusing("{'name': 'größe', 'type': 'int'}"), [Avsc]);
    assert_eq!(refusing("{'name': 'x', 'type': {'type': 'double'}, 'default': 0}"), [Fastavro]);
    assert_eq!(refusing(&field(&decimal(2, 4))), [Fastavro]);
    assert_eq!(refusing("{'type': 'enum', 'name': 'E', 'symbols': ['Ä']}"), [Fastavro, Avsc]);
    assert_eq!(refusing("// note\n{'type': 'int'}"), [Fastavro, Avsc]);
}

#[test]
fn stored_values_that_a_library_cannot_read_block_even_without_a_change() {
    let long = field("'long'");
    let review = with_data(check(&[Java, Avsc], &long, &long), &long, &["02", "8280808080808020"]);
    let report = report(review);
    let finding = &report.findings()[0];
    assert!(report.is_blocked() && finding.readers() == Some(&[Avsc][..]));
    assert_eq!(finding.observed().unwrap().records, 1);
}

#[test]
fn items_that_outgrow_their_data_meet_the_size_check_of_java() {
    let array = |items: &str| field(&format!("{{'type': 'array', 'items': {items}}}"));
    let line = |fields: &str| {
        array(&format!("{{'type': 'record', 'name': 'Line', 'fields': [{fields}]}}"))
    };
    let (ints, doubles) = (array("'int'"), array("'double'"));
    assert_eq!(outline(check(&[Java], &ints, &doubles)), ["medium collection-size-defect R.x"]);
    assert_eq!(outline(check(&[Fastavro], &ints, &doubles)), [""; 0]);
    let sku = "{'name': 'sku', 'type': 'string'}";
    let grown = format!("{sku}, {{'name': 'count', 'type': 'int', 'default': 1}}");
    assert_eq!(outline(check(&[Java], &line(sku), &line(&grown))), [""; 0]);
}
