//! Fixes keep the layout and the comments of IDL and of protocols.

use avrovet_core::{Fix, Policy, Safety};

use crate::support::*;

fn fixed(old: Option<&str>, new: &str) -> String {
    let reviews = file_reviews(old.map(idl).as_ref(), &idl(new), &Policy::default());
    Fix::of_files(reviews, Safety::Guess).remove(0).source().text().into()
}

fn fixed_fields(old: &str, new: &str) -> String {
    let record = |fields| format!("record R {{ {fields} }}");
    let text = fixed(Some(&record(old)), &record(new));
    text["record R { ".len()..text.len() - 2].into()
}

#[test]
fn a_default_and_an_alias_go_where_idl_has_them() {
    assert_eq!(fixed_fields("", "string? note /* why */;"), "string? note = null /* why */;");
    assert_eq!(
        fixed_fields("", "union { @x(1) int, null } n;"),
        "union { null, @x(1) int } n = null;"
    );
    assert_eq!(fixed_fields("int user_id;", "int userId;"), "int @aliases([\"user_id\"]) userId;");
    assert_eq!(
        fixed_fields("int user_id;", "int @aliases([\"u\"]) userId;"),
        "int @aliases([\"u\", \"user_id\"]) userId;"
    );
    assert_eq!(
        fixed(Some("record user_id { int a; }"), "/** Doc */\n  record UserId { int a; }"),
        "/** Doc */\n  @aliases([\"user_id\"])\n  record UserId { int a; }"
    );
}

#[test]
fn a_branch_comes_back_in_the_shortest_form() {
    assert_eq!(fixed_fields("int? n;", "int n;"), "int? n;");
    assert_eq!(
        fixed_fields("union { null, array<int> } n;", "array<int> n;"),
        "union { null, array<int> } n;"
    );
    assert_eq!(
        fixed_fields("union { null, string, date } n = null;", "string? n = null;"),
        "union { null, string, date } n = null;"
    );
}

#[test]
fn a_symbol_comes_back_between_the_comments_of_its_neighbours() {
    let old = "enum E { `null`, A, B, C, D }";
    let new = "enum E { // sizes\n  /** The first */\n  A, // one\n  C // three\n}";
    assert_eq!(
        fixed(Some(old), new),
        "enum E { // sizes\n  `null`,\n  /** The first */\n  A, // one\n  B,\n  C, // three\n  D\n}"
    );
}

#[test]
fn misplaced_annotations_are_moved() {
    assert_eq!(
        fixed(None, "record R { long? @logicalType(\"timestamp-micros\") at; }"),
        "record R { @logicalType(\"timestamp-micros\") long? at; }"
    );
    assert_eq!(fixed(None, "record R { @default(7) int n; }"), "record R { int n = 7; }");
    assert_eq!(
        fixed(None, "record R { int n = \"7\"; string? s = \"null\"; }"),
        "record R { int n = 7; string? s = null; }"
    );
}

#[test]
fn a_type_that_two_fields_share_is_left_alone() {
    let text = "record R { long @logicalType(\"timestamp-micros\") at, count; }";
    assert_eq!(fixed(None, text), text);
}

#[test]
fn the_subjects_of_a_file_are_fixed_together_and_a_shared_type_once() {
    let file = |added: &str| {
        format!(
            "protocol P {{ record S {{ {added} }} record A {{ S s; {added} }} record B {{ S s; }} void f({}); }}",
            added.trim_end_matches(';')
        )
    };
    assert_eq!(fixed(Some(&file("")), &file("int? n;")), file("int? n = null;"));
}

#[test]
fn a_protocol_in_json_is_edited_as_json() {
    let file = |field: &str| {
        format!(
            r#"{{"protocol": "n.P", /* kept */ "types": [{{"type": "record", "name": "A", "fields": [{field}]}}], "messages": {{"f": {{"request": [{field}], "response": "A"}}}}}}"#
        )
    };
    let [old, new] = ["", r#"{"name": "n", "type": ["null", "int"]}"#]
        .map(|field| declarations(&[("p.avpr", &file(field))]));
    let fix =
        Fix::of_files(file_reviews(Some(&old), &new, &Policy::default()), Safety::Safe).remove(0);
    assert_eq!(
        fix.source().text(),
        file(r#"{"name": "n", "type": ["null", "int"], "default": null}"#)
    );
}
