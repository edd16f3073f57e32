use avrovet_core::{Mode, Policy, Review, Subject, Target};

use crate::support::*;

fn validate(text: &str, policy: &Policy) -> Review {
    Subject::new("test", source(text)).validate(policy).unwrap()
}

/// The first finding's place, message and action.
fn first(text: &str) -> String {
    let report = report(validate(text, &Policy::default()));
    let finding = &report.findings()[0];
    format!("{} {}. {}", finding.location(), finding.message(), finding.action())
}

#[test]
fn all_faults_are_found_in_one_run() {
    let fields = "{'name': 'a', 'type': 'Long'}, {'name': 'a', 'type': ['int', 'int']}, {'name': 'b-c', 'type': {'type': 'array', 'items': 'int'}, 'default': [1, 'x']}";
    let expected = [
        "critical unresolved-name R.a",
        "critical duplicate-field R.a",
        "critical duplicate-branch R.a",
        "critical illegal-name R.b-c",
        "critical invalid-default R.b-c",
    ];
    assert_eq!(outline(validate(fields, &Policy::default())), expected);
}

#[test]
fn the_target_decides_and_what_another_refuses_is_a_warning() {
    let union_default = "{'name': 'note', 'type': ['null', 'string'], 'default': ''}";
    let severities = Target::ALL.iter().map(|&target| {
        outline(validate(union_default, &policy(Mode::None, |policy| policy.target = target)))
            .concat()
    });
    let refused = "critical union-default R.note";
    let warned = "medium union-default R.note";
    assert_eq!(severities.collect::<Vec<_>>(), [refused, refused, warned, warned, warned]);
}

#[test]
fn a_form_that_avro_forbids_is_refused_with_its_cause() {
    for (text, cause) in [
        ("{'type': 'int',}", "comma"),
        ("{“type”: 'int'}", "curly"),
        ("{type: 'int'}", "quotes"),
        ("{'type': 'int', 'doc': 'two\nlines'}", "line"),
        (r"'{\'type\': \'int\'}'", "escaped string"),
        (r"{'subject': 's', 'schema': '\'int\''}", "registry's request or response"),
        ("{'type': 'int'} {'type': 'int'}", "after"),
        (" ", "empty"),
    ] {
        assert!(first(text).contains(cause), "{text}: {}", first(text));
    }
}

#[test]
fn an_unknown_name_gets_the_near_one() {
    let address = "{'name': 'a', 'type': {'type': 'fixed', 'name': 'geo.Address', 'size': 1}}";
    for (written, near) in [
        ("String", "`string`"),
        ("integer", "`int`"),
        ("Address", "`geo.Address`"),
        ("geo.Adress", "`geo.Address`"),
    ] {
        assert!(
            first(&format!("{address}, {{'name': 'b', 'type': '{written}'}}"))
                .ends_with(&format!("Did you mean {near}?")),
            "{written}"
        );
    }
}

#[test]
fn fields_without_a_default_are_one_row() {
    let report = report(validate(
        "{'name': 'a', 'type': 'int'}, {'name': 'b', 'type': 'int'}",
        &Policy::default(),
    ));
    assert_eq!(
        report.findings().iter().map(|finding| finding.message()).collect::<Vec<_>>(),
        ["2 fields without a default: `a` and `b`"]
    );
}

fn advice(text: &str) -> Vec<String> {
    let review =
        avrovet_core::Subject::new("test", source(text)).validate(&avrovet_core::Policy::default());
    let line = |finding: &avrovet_core::Finding| {
        format!("{} {} {}", finding.rule().id(), finding.location(), finding.action())
    };
    report(review.unwrap()).findings().iter().map(line).collect()
}

#[test]
fn every_endless_record_is_reported_whatever_else_is_wrong() {
    let found = advice(
        "{'name': 'e', 'type': {'type': 'enum', 'name': 'E', 'symbols': []}},
         {'name': 'b', 'type': {'type': 'record', 'name': 'B', 'fields': [{'name': 'b', 'type': 'B'}]}},
         {'name': 'r', 'type': 'R'}",
    );
    assert_eq!(found.iter().filter(|line| line.starts_with("no-finite-value")).count(), 2);
}

#[test]
fn a_nullable_field_without_a_default_is_reported_at_its_own_line() {
    let found = advice("{'name': 'a', 'type': 'int'},\n{'name': 'b', 'type': ['null', 'int']}");
    assert!(found[0].starts_with("nullable-without-default test.avsc:2:10"), "{found:?}");
}

#[test]
fn advice_names_the_real_cause() {
    for (written, meant) in [
        ("timestamp_ms", r#""long", "logicalType": "timestamp-millis""#),
        ("int.date", r#""int", "logicalType": "date""#),
    ] {
        assert!(advice(&format!("{{'name': 'a', 'type': '{written}'}}"))[0].contains(meant));
    }
    let item = |name| {
        format!(
            "{{'name': '{name}', 'type': {{'type': 'record', 'name': 'Item', 'fields': [{{'name': '{name}', 'type': 'int'}}]}}}}"
        )
    };
    assert!(
        advice(&[item("a"), item("b")].join(","))[0].contains("only the first has the field `a`")
    );
}

#[test]
fn half_a_surrogate_pair_is_reported_and_a_replacement_character_is_text() {
    let doc =
        |text| advice(&format!("{{'type': 'fixed', 'name': 'F', 'size': 1, 'doc': '{text}'}}"));
    assert!(doc(r"\ud83d\ude00 \ude00")[0].starts_with("unpaired-surrogate test.avsc:1:64"));
    assert_eq!(doc("\u{fffd} \\uFFFD \\\\ud800"), [""; 0]);
    let encoded =
        avrovet_core::Encoder::new(&schema("'string'")).encode(&br#""\ud800""#[..], |_| Ok(()));
    assert!(encoded.unwrap_err().to_string().contains("half of a surrogate pair"));
}

#[test]
fn a_lone_curly_quote_is_named_wherever_it_ends_a_string() {
    for (text, column) in [
        (r#"{"type": "int”, "doc": "a"}"#, 14),
        (r#"{"type”: "int"}"#, 7),
        (r#"{"type": "int”}"#, 14),
        ("{\"type\": \"int“\n}", 14),
    ] {
        let error = avrovet_core::Schema::parse(&avrovet_core::Source::new("a", text)).unwrap_err();
        let finding = &error.findings()[0];
        assert!(finding.message().contains("curly quote"), "{text}: {error}");
        assert_eq!(finding.location().column(), Some(column), "{text}");
    }
    let quoting = avrovet_core::Source::new("a", r#"{"doc": "a “b”, c" "type": "int"}"#);
    assert!(
        avrovet_core::Schema::parse(&quoting)
            .unwrap_err()
            .to_string()
            .contains("expected `,` or `}`")
    );
}
