use avrovet_core::{
    AliasPolicy, Format, Listing, LogicalPolicy, Mode, Outcome, Report, Severity, Target,
};
use serde_json::{Value, json};

use crate::support::*;

const NOTHING: [&str; 0] = [];

fn witness(old: &str, new: &str) -> String {
    report(backward(old, new)).findings()[0].witness().unwrap().summary().into()
}

#[test]
fn the_cause_inside_a_union_is_named() {
    let envelope = |column| {
        format!(
            "{{'name': 'before', 'type': ['null', {{'type': 'record', 'name': 'Value', 'fields': [{{'name': 'price', 'type': '{column}'}}]}}]}}, {{'name': 'after', 'type': ['null', 'Value']}}"
        )
    };
    assert_eq!(
        outline(backward(&envelope("long"), &envelope("int"))),
        ["critical type-mismatch R.before.price"]
    );
}

#[test]
fn one_cause_against_many_versions_is_one_finding() {
    let (id, with_note) = (
        "{'name': 'id', 'type': 'long'}",
        "{'name': 'id', 'type': 'long'}, {'name': 'note', 'type': 'string'}",
    );
    let released = [id, "{'name': 'id', 'type': 'int'}", with_note];
    let proposal = with_note.replace("'string'", "'string', 'doc': ''");
    let report = report(review(&released, &proposal, &policy(Mode::BackwardTransitive, |_| {})));
    assert_eq!(
        report.findings().iter().map(|finding| finding.versions()).collect::<Vec<_>>(),
        [["1", "2"]]
    );
    assert_eq!(outline(review(&released, &proposal, &policy(Mode::Backward, |_| {}))), NOTHING);
}

#[test]
fn a_changed_timestamp_says_what_is_taken_for_what() {
    let long = |logical| format!("{{'type': 'long', 'logicalType': '{logical}'}}");
    for (old, new, effect) in [
        (
            "timestamp-millis",
            "timestamp-micros",
            "take the milliseconds in old data for microseconds",
        ),
        ("timestamp-millis", "local-timestamp-millis", "take instants in old data for local times"),
        ("local-timestamp-nanos", "timestamp-nanos", "take local times in old data for UTC"),
    ] {
        let report = report(backward(&long(old), &long(new)));
        let message = report.findings()[0].message();
        assert!(message.ends_with(effect), "{message}");
    }
}

#[test]
fn logical_types_follow_the_policy_table_and_never_move_the_registry() {
    let time = |unit| format!("{{'type': 'long', 'logicalType': 'timestamp-{unit}'}}");
    for (old, new, strict, warn) in [
        (decimal(9, 2), decimal(9, 4), Severity::High, Severity::High),
        (decimal(9, 2), decimal(8, 2), Severity::High, Severity::High),
        (decimal(9, 2), decimal(10, 2), Severity::High, Severity::Medium),
        (time("millis"), time("micros"), Severity::High, Severity::Medium),
        ("'long'".into(), time("millis"), Severity::High, Severity::Medium),
        (time("millis"), "'long'".into(), Severity::High, Severity::Medium),
    ] {
        let severities = LogicalPolicy::ALL.iter().map(|&logical| {
            let review = review(
                &[&old],
                &new,
                &policy(Mode::Backward, |policy| policy.logical_types = logical),
            );
            assert_eq!(review.registry_accepts(), Some(true));
            report(review).findings().first().map(|finding| finding.severity())
        });
        assert_eq!(
            severities.collect::<Vec<_>>(),
            [Some(strict), Some(warn), None],
            "{old} to {new}"
        );
    }
}

#[test]
fn alias_policies_change_our_verdict_and_not_the_registrys() {
    let old = "{'name': 'zip', 'type': 'int'}";
    let new = "{'name': 'code', 'aliases': ['zip'], 'type': 'int'}";
    let under = |mode, aliases| {
        let review = review(&[old], new, &policy(mode, |policy| policy.aliases = aliases));
        (review.registry_accepts().unwrap(), outline(review).concat())
    };
    assert_eq!(under(Mode::Backward, AliasPolicy::Reader), (true, String::new()));
    assert_eq!(
        under(Mode::Backward, AliasPolicy::Exact),
        (true, "high alias-policy R.code".into())
    );
    assert_eq!(
        under(Mode::Forward, AliasPolicy::Reader),
        (false, "critical missing-default R.zip".into())
    );
    assert_eq!(
        under(Mode::Forward, AliasPolicy::Both),
        (false, "medium missing-default R.zip".into())
    );
}

#[test]
fn an_old_fault_neither_blocks_nor_hides_a_refusal() {
    let with_more =
        |fault: &str| format!("{fault}, {{'name': 'more', 'type': 'int', 'default': 0}}");
    let tolerated = "{'name': 'note', 'type': ['null', 'string'], 'default': ''}";
    assert_eq!(outline(backward(tolerated, &with_more(tolerated))), NOTHING);
    let refused = "{'name': 'count', 'type': 'int', 'default': 'x'}";
    assert_eq!(
        outline(backward(refused, &with_more(refused))),
        ["critical invalid-default R.count"]
    );
    assert_eq!(
        outline(review(
            &[refused],
            &with_more(refused),
            &policy(Mode::Backward, |policy| policy.target = Target::Confluent7)
        )),
        NOTHING
    );
    assert_eq!(outline(backward(refused, refused)), NOTHING);
}

#[test]
fn an_older_version_again_is_accepted_by_the_registry_and_still_blocked() {
    let review = review(&["'int'", "'long'"], "'int'", &policy(Mode::Backward, |_| {}));
    assert_eq!((review.registry_accepts(), review.is_blocked()), (Some(true), true));
}

#[test]
fn none_checks_structure_and_says_so() {
    let report = report(review(&["'long'"], "'int'", &policy(Mode::None, |_| {})));
    assert!(
        !report.is_blocked()
            && report.render(Format::Text).contains("establishes no compatibility")
    );
}

#[test]
fn the_limit_changes_no_count() {
    let mut listing = Listing::default();
    listing.limit = Some(1);
    let report = Report::new(
        vec![backward("", "{'name': 'a', 'type': 'int'}, {'name': 'b', 'type': 'int'}")],
        &listing,
    );
    let report: Value = serde_json::from_str(&report.render(Format::Json)).unwrap();
    assert_eq!(
        (
            &report["counts"]["critical"],
            &report["unlisted"],
            report["findings"].as_array().unwrap().len()
        ),
        (&json!(2), &json!(1), 1)
    );
}

#[test]
fn a_witness_is_cut_down_to_the_path_that_matters() {
    let amount = |scale| {
        format!(
            "{{'name': 'id', 'type': 'long'}}, {{'name': 'amount', 'type': {}}}",
            decimal(9, scale)
        )
    };
    assert_eq!(
        witness(&amount(2), &amount(4)),
        r#"{"amount": 19.99} is read as {"amount": 0.1999}"#
    );
    let time = |unit| format!("{{'type': 'long', 'logicalType': 'timestamp-{unit}'}}");
    assert_eq!(
        witness(&time("nanos"), &time("millis")),
        r#""2023-11-14T22:13:20Z" is read as "+53872825-06-17T22:13:20Z""#
    );
    assert_eq!(witness("'int'", "'float'"), "16777217 is read as 16777216.0");
}

#[test]
fn a_finding_without_a_witness_says_why() {
    let renamed = report(backward(
        "{'type': 'record', 'name': 'A', 'fields': []}",
        "{'type': 'record', 'name': 'B', 'fields': []}",
    ));
    assert!(
        renamed.findings()[0].witness().is_none()
            && renamed.render(Format::Text).contains("Java's reader tolerates")
    );
}

#[test]
fn nothing_is_high_for_data_that_cannot_be_written() {
    let endless = |scale| {
        format!(
            "['null', {{'type': 'record', 'name': 'A', 'fields': [{{'name': 'again', 'type': 'A'}}, {{'name': 'n', 'type': {}}}]}}]",
            decimal(9, scale)
        )
    };
    assert_eq!(outline(backward(&endless(2), &endless(4))), NOTHING);
}

#[test]
fn a_value_that_is_none_of_its_logical_type_is_a_break_at_any_depth_of_a_default() {
    let uuid = "{'type': 'string', 'logicalType': 'uuid'}";
    let holder = |rest: &str| {
        format!(
            "{{'type': 'record', 'name': 'H', 'fields': [{{'name': 'v', 'type': {uuid}{rest}}}]}}"
        )
    };
    let id = "{'name': 'id', 'type': 'int'}";
    for (ty, default) in [
        (holder(""), "{'v': 'VALUE'}"),
        (holder(", 'default': 'VALUE'"), "{}"),
        (format!("[{}, 'null']", holder("")), "{'v': 'VALUE'}"),
        (format!("{{'type': 'array', 'items': [{uuid}, 'null']}}"), "['VALUE']"),
        (format!("{{'type': 'map', 'values': {uuid}}}"), "{'k': 'VALUE'}"),
    ] {
        let new = format!("{id}, {{'name': 'added', 'type': {ty}, 'default': {default}}}");
        let good = new.replace("VALUE", "00000000-0000-0000-0000-000000000000");
        assert_eq!(outline(backward(id, &good)), NOTHING, "{new}");
        let report = report(backward(id, &new));
        let finding = &report.findings()[0];
        assert_eq!(
            (finding.rule().id(), finding.witness().map(|witness| witness.outcome())),
            ("unfit-default", Some(Outcome::Fails)),
            "{new}"
        );
        assert!(finding.message().contains(r#""VALUE" in the default is no `uuid`"#), "{new}");
    }
}

#[test]
fn a_bad_default_in_a_branch_that_java_only_tries_is_a_break() {
    let records = "{'type': 'record', 'name': 'A', 'fields': [{'name': 'n', 'type': 'string', 'default': null}]}, {'type': 'record', 'name': 'B', 'fields': []}";
    let under_7 = policy(Mode::Backward, |policy| policy.target = Target::Confluent7);
    let report =
        report(review(&[&format!("[{records}]")], &format!("[{records}, 'int']"), &under_7));
    let finding = &report.findings()[0];
    assert_eq!(
        (finding.rule().id(), finding.witness().map(|witness| witness.outcome())),
        ("unfit-default", Some(Outcome::Fails))
    );
    assert_eq!(
        outline(review(
            &[&format!("[{records}]")],
            &format!("[{}]", records.replace("'B'", "'B', 'doc': ''")),
            &under_7
        )),
        NOTHING
    );
}
