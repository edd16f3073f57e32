//! Named consumers.

use avrovet_core::{Consumer, Mode, Reader, Review};

use crate::support::*;

const ID: &str = "{'name': 'id', 'type': 'int'}";
const DISCOUNT: &str = "{'name': 'discount', 'type': 'int', 'default': 0}";

fn check(released: &[&str], proposal: &str, consumer: Consumer) -> Review {
    review(released, proposal, &policy(Mode::Backward, |policy| policy.consumers.push(consumer)))
}

#[test]
fn a_consumer_is_judged_against_what_will_be_written_whatever_the_mode() {
    let wider = "{'name': 'id', 'type': 'long'}";
    assert!(!backward(ID, wider).is_blocked());
    let report = report(check(&[ID], wider, Consumer::new("billing")));
    assert!(report.is_blocked());
    assert_eq!(Vec::from_iter(report.findings()[0].consumers()), ["billing"]);
    assert_eq!(report.reviews()[0].registry_accepts(), Some(true));
}

#[test]
fn a_field_that_comes_from_its_default_for_ever_harms_only_those_that_use_it() {
    let old = format!("{ID}, {DISCOUNT}");
    let using =
        |path: &str| outline(check(&[&old], ID, Consumer::new("billing").using(vec![path.into()])));
    assert_eq!(using("R.discount"), ["high lost-field R.discount"]);
    assert_eq!(using("R.id"), [""; 0]);
}

#[test]
fn a_consumer_on_an_older_version_is_judged_by_that_one() {
    let released = [&format!("{ID}, {DISCOUNT}"), ID];
    let proposal = format!("{ID}, {{'name': 'discount', 'type': 'string', 'default': ''}}");
    assert!(!check(&released, &proposal, Consumer::new("billing")).is_blocked());
    assert!(
        check(&released, &proposal, Consumer::new("billing").on_version("1", None)).is_blocked()
    );
}

#[test]
fn a_consumer_reads_with_its_own_reader() {
    let proposal = format!("{DISCOUNT}, {ID}");
    assert!(!check(&[ID], &proposal, Consumer::new("flink")).is_blocked());
    let by_position = Consumer::new("flink").with_reader(Some(Reader::Positional));
    assert!(check(&[ID], &proposal, by_position).is_blocked());
}

#[test]
fn what_cannot_be_known_of_a_consumer_is_a_gap() {
    let proposal = format!("{ID}, {DISCOUNT}");
    for consumer in [
        Consumer::new("billing").unread("its file is missing"),
        Consumer::new("billing").on_version("7", None),
        Consumer::new("billing").using(vec!["R.nothing".into()]),
    ] {
        let report = report(check(&[ID], &proposal, consumer));
        let finding = &report.findings()[0];
        assert!(report.is_blocked() && finding.is_gap(), "{}", finding.message());
        assert_eq!(finding.rule().id(), "unchecked-consumer");
    }
}
