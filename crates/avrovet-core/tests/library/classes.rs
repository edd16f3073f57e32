//! Generated Java classes. Agreement with Avro's compiler and javac is `cargo xtask consumers`.

use avrovet_core::Reader::{Java, JavaClasses};
use avrovet_core::{Diff, Impact, Policy, Subject};

use crate::support::*;

fn record(name: &str, more: &str) -> String {
    format!(
        "{{'type': 'record', 'name': '{name}', {more} 'fields': [{{'name': 'id', 'type': 'long'}}]}}"
    )
}

fn faults(schema: &str, policy: &Policy) -> Vec<String> {
    outline(Subject::new("test", source(schema)).validate(policy).unwrap())
}

#[test]
fn an_alias_does_not_help_a_deserializer_find_the_class() {
    let old = record("shop.Order", "");
    let new = record("shop.Purchase", "'aliases': ['Order'],");
    assert_eq!(outline(backward(&old, &new)), ["high class-not-found Purchase"]);
    assert_eq!(backward(&old, &new).registry_accepts(), Some(true));
    let report = report(backward(&old, &new));
    assert_eq!(report.findings()[0].readers(), Some(&[JavaClasses][..]));
    assert!(report.findings()[0].action().contains("specific.avro.value.type"));
    assert!(!review(&[&old], &new, &read_by(&[Java])).is_blocked());
}

#[test]
fn a_moved_record_loses_its_class_too() {
    let found = outline(backward(&record("shop.Order", ""), &record("sales.Order", "")));
    assert!(found.contains(&"high class-not-found Order".into()), "{found:?}");
}

#[test]
fn an_inner_type_may_be_renamed_since_the_readers_schema_names_its_class() {
    let holding = |inner: String| format!("{{'name': 'inner', 'type': {inner}}}");
    let new = holding(record("B", "'aliases': ['A'],"));
    assert!(!backward(&holding(record("A", "")), &new).is_blocked());
}

#[test]
fn fields_with_one_accessor_give_a_class_that_does_not_compile() {
    let clashing = "{'name': 'user_id', 'type': 'int'}, {'name': 'userId', 'type': 'int'}";
    assert_eq!(faults(clashing, &Policy::default()), ["medium class-does-not-compile R.userId"]);
    assert_eq!(faults(clashing, &read_by(&[Java])), [""; 0]);
    assert_eq!(faults("{'name': 'class', 'type': 'int'}", &Policy::default()), [""; 0]);
}

#[test]
fn a_class_that_stops_compiling_is_a_change_to_code() {
    let old = "{'name': 'user_id', 'type': 'int'}";
    let new = format!("{old}, {{'name': 'userId', 'type': 'int', 'default': 0}}");
    let diff = Diff::new(&schema(old), &schema(&new)).unwrap();
    assert_eq!(diff.changes().iter().map(|change| change.impact()).max(), Some(Impact::Code));
}
