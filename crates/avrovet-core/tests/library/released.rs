//! What users have stored of earlier reports: the `key` of an accepted break.

use avrovet_core::{Finding, Listing, Mode, Report, Rule, Source, Subject};
use serde_json::Value;

use crate::support::*;

/// Findings as releases have printed them. Lines are added, and never changed.
const RELEASED: &str = include_str!("released-findings.jsonl");

#[test]
fn released_keys_still_match_their_findings() {
    for line in RELEASED.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| case[key].as_str().unwrap();
        let rule = Rule::find(text("rule")).unwrap();
        let policy = policy(Mode::Full, |policy| policy.aliases = text("aliases").parse().unwrap());
        let mut history = avrovet_core::History::new();
        if let Some(old) = case["old"].as_str() {
            history.push("1", avrovet_core::Schema::parse(&Source::new("old.avsc", old)).unwrap());
        }
        let review = Subject::new("test", Source::new("new.avsc", text("new")))
            .check(&history, &policy)
            .unwrap();
        let mut listing = Listing::default();
        listing.advisory = true;
        let is_pinned = |finding: &Finding| {
            (finding.rule(), finding.path(), &*finding.key()) == (rule, text("path"), text("key"))
        };
        assert!(Report::new(vec![review], &listing).findings().iter().any(is_pinned), "{line}");
    }
}

#[test]
fn a_key_follows_the_cause_and_nothing_else() {
    let key = |old: &str, new: &str| report(backward(old, new)).findings()[0].key();
    let long = "{'name': 'id', 'type': 'long'}";
    let int = "{'name': 'id', 'type': 'int'}";
    let moved = "{'name': 'a', 'type': 'int', 'default': 0},\n{'name': 'id', 'doc': 'x', 'type': {'type': 'int'}}";
    assert_eq!(key(long, int), key(long, moved));
    assert_ne!(key(long, int), key(long, "{'name': 'id', 'type': 'string'}"));
    let symbols = |symbols| format!("{{'type': 'enum', 'name': 'E', 'symbols': [{symbols}]}}");
    let all = symbols("'A', 'B', 'C'");
    assert_eq!(key(&all, &symbols("'A', 'B'")), key(&all, &symbols("'B', 'A', 'D'")));
    assert_ne!(key(&all, &symbols("'A', 'B'")), key(&all, &symbols("'A'")));
}
