use avrovet_core::{Mode, Policy, Review, Safety, Source, Subject};

use crate::support::*;

#[track_caller]
fn mends(old: &str, new: &str, expected: &str) {
    assert_eq!(backward(old, new).fix().unwrap().source().text(), source(expected).text());
}

/// Safe fixes leave it alone, and guesses make it `expected`.
#[track_caller]
fn guesses(review: impl Fn() -> Review, expected: &str) {
    assert_eq!(review().fix().unwrap().steps(), [""; 0]);
    assert_eq!(review().fix_with_guesses().unwrap().source().text(), source(expected).text());
}

fn alone(text: &str) -> Review {
    Subject::new("test", source(text)).validate(&Policy::default()).unwrap()
}

#[test]
fn an_alias_is_safe_only_on_strong_evidence() {
    let old = "{'name': 'zip_code', 'type': 'int', 'doc': 'Where'}";
    for new in ["'zipCode', 'type': 'int'", "'area', 'type': 'int', 'doc': 'Where'"] {
        mends(
            old,
            &format!("{{'name': {new}}}"),
            &format!("{{'name': {new}, 'aliases': ['zip_code']}}"),
        );
    }
    for new in ["'zip', 'type': 'int'", "'zipCode', 'type': 'float'"] {
        guesses(
            || backward(old, &format!("{{'name': {new}}}")),
            &format!("{{'name': {new}, 'aliases': ['zip_code']}}"),
        );
    }
}

#[test]
fn a_doc_that_several_fields_share_is_no_evidence() {
    let fields = |second| {
        format!(
            "{{'name': 'id', 'type': 'int', 'doc': 'Generated'}}, {{'name': '{second}', 'type': 'int', 'doc': 'Generated'}}"
        )
    };
    guesses(|| backward(&fields("age"), &fields("height")), &fields("height"));
}

#[test]
fn the_alias_of_a_type_needs_evidence_too() {
    let symbols = |name, symbol, rest| {
        format!(
            "{{'type': 'enum', 'name': '{name}', 'symbols': ['{symbol}'], 'default': '{symbol}'{rest}}}"
        )
    };
    let old = symbols("a.UserId", "A", "");
    mends(
        &old,
        &symbols("a.User_ID", "A", ""),
        &symbols("a.User_ID", "A", ", 'aliases': ['UserId']"),
    );
    guesses(
        || backward(&old, &symbols("b.Key", "A", "")),
        &symbols("b.Key", "A", ", 'aliases': ['a.UserId']"),
    );
    guesses(|| backward(&old, &symbols("b.Key", "Z", "")), &symbols("b.Key", "Z", ""));
}

#[test]
fn no_safe_fix_fills_a_field_while_another_goes() {
    let mail = "{'name': 'mail', 'type': 'string'}";
    guesses(
        || backward(mail, "{'name': 'n', 'type': ['null', 'int']}"),
        "{'name': 'n', 'type': ['null', 'int'], 'default': null}",
    );
    guesses(
        || backward(mail, "{'name': 'n', 'type': {'type': 'int', 'default': 0}}"),
        "{'name': 'n', 'type': {'type': 'int'}, 'default': 0}",
    );
    let nested = |fields, rest| {
        format!(
            "{{'name': 'to', 'type': {{'type': 'record', 'name': 'To', 'fields': [{fields}]}}}}{rest}"
        )
    };
    guesses(
        || {
            backward(
                &nested(mail, ""),
                &nested("", ", {'name': 'mail', 'type': ['null', 'string']}"),
            )
        },
        &nested("", ", {'name': 'mail', 'type': ['null', 'string'], 'default': null}"),
    );
    mends(
        mail,
        "{'name': 'Mail', 'type': 'string'}, {'name': 'n', 'type': ['null', 'int']}",
        "{'name': 'Mail', 'type': 'string', 'aliases': ['mail']}, {'name': 'n', 'type': ['null', 'int'], 'default': null}",
    );
}

#[test]
fn null_in_quotes_is_guessed_to_mean_null() {
    for union in ["['null', 'string']", "['string', 'null']"] {
        let field = format!("{{'name': 'a', 'type': {union}, 'default': 'null'}}");
        guesses(|| alone(&field), "{'name': 'a', 'type': ['null', 'string'], 'default': null}");
    }
}

#[test]
fn passing_a_branch_that_takes_the_same_values_is_a_guess() {
    guesses(
        || alone("{'name': 'a', 'type': ['long', 'double'], 'default': 1.5}"),
        "{'name': 'a', 'type': ['double', 'long'], 'default': 1.5}",
    );
}

#[test]
fn a_byte_order_mark_stays_in_the_text_and_in_the_patch() {
    let field = |default| {
        source(&format!("{{'name': 'a', 'type': 'int', 'default': {default}}}")).text().to_owned()
    };
    for marks in ["\u{feff}", "\u{feff}\u{feff}"] {
        let subject =
            Subject::new("test", Source::new("a.avsc", format!("{marks}{}", field("'7'"))));
        let fix = subject.validate(&Policy::default()).unwrap().fix().unwrap();
        assert_eq!(fix.source().whole_text(), format!("{marks}{}", field("7")));
        assert!(fix.patch().contains(&format!("\n-{marks}{{")));
    }
}

#[test]
fn a_new_nullable_field_gets_null_first_and_as_its_default() {
    mends(
        "",
        "{'name': 'a', 'type': ['int', /* c */ 'null']}",
        "{'name': 'a', 'type': ['null', /* c */ 'int'], 'default': null}",
    );
}

#[test]
fn misplaced_attributes_move() {
    mends(
        "",
        "{'name': 'a', 'type': {'type': 'int', 'default': 0}}",
        "{'name': 'a', 'type': {'type': 'int'}, 'default': 0}",
    );
    mends(
        "",
        "{'name': 'a', 'type': 'int', 'logicalType': 'date', 'default': 0}",
        "{'name': 'a', 'type': {'type': 'int', 'logicalType': 'date'}, 'default': 0}",
    );
}

#[test]
fn a_removed_symbol_or_branch_is_restored() {
    let size = |symbols| format!("{{'type': 'enum', 'name': 'E', 'symbols': [{symbols}]}}");
    mends(&size("'S', 'M'"), &size("'S', 'L'"), &size("'S', 'M', 'L'"));
    mends(&size("'A', 'B', 'C', 'D'"), &size("'C'"), &size("'A', 'B', 'C', 'D'"));
    mends("['null', 'boolean', 'int']", "['null', 'int']", "['null', 'int', 'boolean']");
}

#[test]
fn a_patch_that_would_add_a_blocker_is_left_out() {
    let misplaced = "{'name': 'a', 'type': 'int', 'logicalType': 'date'}";
    mends("{'name': 'a', 'type': 'int'}", misplaced, misplaced);
    let unchecked =
        report(review(&["{'name': 'a', 'type': 'int'}"], misplaced, &policy(Mode::None, |_| {})));
    assert_eq!(unchecked.findings()[0].fix().unwrap().safety(), Safety::Guess);
}

#[test]
fn a_field_that_only_took_anothers_place_gets_no_alias() {
    let phone = "{'name': 'phone', 'type': 'string'}";
    guesses(|| backward("{'name': 'email', 'type': 'string'}", phone), phone);
    let disabled = "{'name': 'disabled', 'type': 'boolean', 'default': false}";
    guesses(|| backward("{'name': 'enabled', 'type': 'boolean'}", disabled), disabled);
}
