use super::{Example, Mark, Rule};
use crate::{History, Listing, Policy, Reader, Report, Schema, Source, Subject};

fn source(example: &str) -> Source {
    if example.starts_with(r#"{"type""#) {
        Source::new("example.avsc", example)
    } else {
        Source::new(
            "example.avsc",
            format!(r#"{{"type": "record", "name": "shop.Order", "fields": [{example}]}}"#),
        )
    }
}

fn report(rule: &'static Rule, old: Option<&str>, new: &str) -> Report {
    let mut policy = Policy::default();
    policy.severities.extend(super::HOUSE_RULES.contains(&rule).then_some((rule, rule.severity())));
    let own_reader = Reader::ALL.iter().find(|reader| rule.has(Mark::Only(**reader)));
    policy.readers = vec![own_reader.copied().unwrap_or_default()];
    let subject = Subject::new("orders", source(new));
    let mut history = History::new();
    if let Some(old) = old {
        history.push("1", Schema::parse(&source(old)).unwrap());
    }
    let listing = Listing { advisory: true, ..Listing::default() };
    Report::new(vec![subject.check(&history, &policy).unwrap()], &listing)
}

#[test]
fn each_example_breaks_its_rule_and_its_fixed_form_does_not() {
    for rule in Rule::all() {
        let (old, bad, good) = match rule.example {
            Example::None => continue,
            Example::Schema { bad, good } => (None, bad, good),
            Example::Change { old, bad, good } => (Some(old), bad, good),
        };
        let severity = |report: &Report| {
            report
                .findings()
                .iter()
                .find(|finding| finding.rule() == rule)
                .map(|finding| finding.severity())
        };
        assert_eq!(severity(&report(rule, old, bad)), Some(rule.severity()), "{}", rule.id());
        let fixed = report(rule, old, good);
        assert_eq!((severity(&fixed), fixed.is_blocked()), (None, false), "{}", rule.id());
    }
}

#[test]
fn ids_are_unique_and_readable() {
    let mut seen = std::collections::HashSet::new();
    for rule in Rule::all() {
        assert!(seen.insert(rule.id()), "{}", rule.id());
        assert!(
            rule.id().bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'),
            "{}",
            rule.id()
        );
    }
}

#[test]
fn a_misspelt_id_gets_a_suggestion() {
    assert!(
        Rule::find("mising-default")
            .unwrap_err()
            .to_string()
            .contains("did you mean `missing-default`?")
    );
}
