//! Consumers that decode with their own schema alone.

use avrovet_core::Reader::{Java, Positional};
use avrovet_core::{Diff, Outcome, Review};

use crate::support::*;

const MIN: &str = "{'name': 'min', 'type': 'int'}";
const MAX: &str = "{'name': 'max', 'type': 'int'}";

fn check(old: &str, new: &str) -> Review {
    review(&[old], new, &read_by(&[Positional]))
}

#[test]
fn fields_that_change_places_change_values() {
    let (old, new) = (format!("{MIN}, {MAX}"), format!("{MAX}, {MIN}"));
    let report = report(check(&old, &new));
    let finding = &report.findings()[0];
    assert!(report.is_blocked() && finding.rule().id() == "shifted-values");
    let witness = finding.witness().unwrap();
    assert_eq!((witness.reader(), witness.outcome()), (Positional, Outcome::Misread));
    assert!(!review(&[&old], &new, &read_by(&[Java])).is_blocked());
}

#[test]
fn a_default_does_not_stand_in_for_bytes_that_are_missing() {
    let report =
        report(check(MIN, &format!("{MIN}, {{'name': 'max', 'type': 'int', 'default': 0}}")));
    assert!(report.is_blocked());
    assert_eq!(report.findings()[0].witness().unwrap().outcome(), Outcome::Fails);
}

#[test]
fn a_type_with_the_same_bytes_is_read() {
    assert!(!check(MIN, "{'name': 'min', 'type': 'long'}").is_blocked());
    assert!(check(MIN, "{'name': 'min', 'type': 'double'}").is_blocked());
}

#[test]
fn a_diff_says_whom_its_order_holds_for() {
    let holds = |old: &str, new: &str| {
        Diff::new(&schema(old), &schema(new)).unwrap().holds_for().contains(&Positional)
    };
    assert!(!holds(&format!("{MIN}, {MAX}"), &format!("{MAX}, {MIN}")));
    assert!(holds(MIN, "{'name': 'min', 'type': 'int', 'doc': 'The least'}"));
}

#[test]
fn a_scan_counts_the_records_whose_symbol_shifts() {
    let state = |symbols| {
        format!("{{'name': 's', 'type': {{'type': 'enum', 'name': 'S', 'symbols': [{symbols}]}}}}")
    };
    let old = state("'A', 'B', 'C'");
    let report =
        report(with_data(check(&old, &state("'A', 'C', 'B'")), &old, &["00", "02", "04", "00"]));
    assert_eq!(report.findings()[0].observed().unwrap().records, 2);
}
