//! A protocol's messages: who breaks, the client or the server.

use avrovet_core::{Declarations, Diff, Listing, Mode, Report};

use crate::support::*;

fn shop(body: &str) -> Declarations {
    idl(&format!("protocol Shop {{ error Full {{}} error Late {{ int by; }} {body} }}"))
}

fn report_of(old: &str, new: &str, mode: Mode) -> Report {
    Report::new(
        file_reviews(Some(&shop(old)), &shop(new), &policy(mode, |_| {})),
        &Listing::default(),
    )
}

fn found(old: &str, new: &str, mode: Mode) -> Vec<String> {
    let line = |finding: &avrovet_core::Finding| {
        format!(
            "{} {} {}: {}",
            finding.severity(),
            finding.rule().id(),
            finding.path(),
            finding.message()
        )
    };
    report_of(old, new, mode).findings().iter().map(line).collect()
}

#[test]
fn a_request_is_read_by_the_server() {
    let (old, new) = ("void place(long id);", "void place(long id, int count);");
    assert_eq!(
        found(old, new, Mode::Backward),
        [
            "critical missing-default place.request.count: the new field `count` has no default, so new servers cannot read an old client's request. In a call of `place`, an old client writes this and a new server reads it"
        ]
    );
    assert_eq!(found(old, new, Mode::Forward), [""; 0]);
    assert_eq!(
        report_of(old, new, Mode::Backward).findings()[0].witness().unwrap().value(),
        r#"{"id":0}"#
    );
}

#[test]
fn a_response_and_an_error_are_read_by_the_client() {
    assert_eq!(
        found("int count();", "long count();", Mode::Backward),
        [
            "critical type-mismatch count.response: the result changes from `int` to `long`, and old clients cannot read `long` as `int`. In the reply to `count`, a new server writes this and an old client reads it"
        ]
    );
    assert_eq!(found("int count();", "long count();", Mode::Forward), [""; 0]);
    let (old, new) = ("void place() throws Full;", "void place() throws Full, Late;");
    assert!(
        found(old, new, Mode::Backward)[0]
            .starts_with("critical missing-branch place.errors: a new server's error may hold")
    );
    assert_eq!(found(new, old, Mode::Backward), [""; 0]);
}

#[test]
fn a_message_that_goes_breaks_old_clients_and_a_new_one_blocks_nothing() {
    assert!(
        found("void ping();", "", Mode::Backward)[0].starts_with("critical missing-message ping")
    );
    assert_eq!(found("", "void ping();", Mode::Backward), [""; 0]);
    assert!(found("", "void ping();", Mode::Full)[0].starts_with("medium missing-message ping"));
    for mode in [Mode::Backward, Mode::Forward] {
        assert!(
            found("void ping();", "void ping() oneway;", mode)[0]
                .starts_with("critical one-way-changed ping")
        );
    }
}

#[test]
fn a_type_that_may_change_for_its_topic_can_still_break_a_client() {
    let file = |field| format!("record Order {{ {field} }} Order get();");
    let report = report_of(&file("long id;"), &file(""), Mode::Backward);
    let [finding] = report.findings() else { panic!("{:?}", report.findings()) };
    assert_eq!(
        (finding.path(), finding.subjects()),
        ("Order.id", &["shop#messages".to_owned()][..])
    );
    assert!(finding.message().contains("old clients need it"));
}

#[test]
fn a_break_of_a_topic_and_of_a_call_is_one_finding() {
    let file = |field| {
        format!("record Order {{ {field} }} void put(Order order); void again(Order order);")
    };
    let report = report_of(&file(""), &file("long id;"), Mode::Backward);
    let [finding] = report.findings() else { panic!("{:?}", report.findings()) };
    assert_eq!(finding.subjects(), ["Order", "shop#messages"]);
    assert!(
        finding.message().contains("consumers on the new schema")
            && finding.message().ends_with("a new server reads it")
    );
}

#[test]
fn messages_without_a_finding_add_no_subject() {
    let report = report_of("void ping();", "void ping(int n = 0);", Mode::Full);
    assert!(report.reviews().iter().map(|review| review.subject().name()).eq(["Full", "Late"]));
}

#[test]
fn a_diff_lists_each_change_to_the_messages() {
    let old = shop("void gone(); int count(); void log(); void put(long id) throws Full;");
    let new = shop("void come(); long count(); void log() oneway; void put(long id, int n = 0);");
    let [old, new] = [old, new].map(|file| file.messages().unwrap().schema().unwrap());
    let diff = Diff::new(&old, &new).unwrap();
    let mut changes: Vec<String> = diff
        .changes()
        .iter()
        .map(|change| format!("{} {} {:?}", change.kind(), change.path(), change.breaks()))
        .collect();
    changes.sort();
    assert_eq!(
        changes,
        [
            "branch-removed put.errors [Forward]",
            "field-added put.request.n []",
            "message-added come []",
            "message-removed gone [Backward]",
            "one-way-changed log [Backward, Forward]",
            "type-promoted count.response [Backward]",
        ]
    );
}
