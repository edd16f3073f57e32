//! Counting stored records. Agreement with Java, record by record, is `cargo xtask differential`.

use std::io::Write;

use avrovet_core::{
    Compression, Encoder, Format, JsonStyle, Listing, Mode, Packaging, Policy, Reader, Report,
    Review, Sample, Subject, Tally,
};

use crate::data::container;
use crate::support::*;

fn field(ty: &str) -> String {
    format!("{{'name': 'x', 'type': {ty}}}")
}

fn status(symbols: &str) -> String {
    format!("{{'type': 'enum', 'name': 'S', 'symbols': {symbols}}}")
}

/// Of records whose one field `x` has these values, in plain JSON.
fn file(writer: &str, values: &str) -> Vec<u8> {
    let lines: String = values.split(' ').map(|value| format!("{{'x': {value}}}\n")).collect();
    let mut file = Vec::new();
    Encoder::new(&schema(writer))
        .style(JsonStyle::Plain)
        .packaging(Packaging::Container(Compression::Null))
        .encode(lines.replace('\'', "\"").as_bytes(), |part| file.write_all(part))
        .unwrap();
    file
}

fn validation(proposal: &str) -> Review {
    Subject::new("test", source(proposal)).validate(&Policy::default()).unwrap()
}

fn tally(review: &Review, files: &[(&str, &[u8])], threads: usize) -> Tally {
    let files = files.iter().map(|(name, bytes)| (name.to_string(), Ok(*bytes)));
    review.scan().unwrap().containers(files, threads).unwrap()
}

fn judged(mut review: Review, files: &[(&str, &[u8])]) -> Report {
    review.judge_data(tally(&review, files, 1)).unwrap();
    report(review)
}

fn counts(report: &Report) -> Vec<String> {
    let counted = report.findings().iter().filter_map(|finding| {
        let observed = finding.observed()?;
        let first = observed.first.as_ref().map_or(String::new(), ToString::to_string);
        Some(format!("{} {} {first}", finding.rule().id(), observed.records).trim_end().into())
    });
    counted.collect()
}

#[test]
fn only_the_records_that_hold_an_affected_value_are_counted() {
    let array = |items: &str| format!("{{'type': 'array', 'items': {items}}}");
    let time = |unit| format!("{{'type': 'long', 'logicalType': 'timestamp-{unit}'}}");
    let optional = "['null', 'string']";
    let renamed = |name| {
        format!("{{'name': '{name}', 'doc': 'The nick', 'type': {optional}, 'default': null}}")
    };
    for (writer, proposal, values, finding, harms) in [
        (
            field(&status("['A', 'B']")),
            field(&status("['A']")),
            "'A' 'B' 'B'",
            "unknown-symbol 2 record 2",
            (2, 0),
        ),
        (
            field(&status("['A', 'B']")),
            field(&status("['A'], 'default': 'A'")),
            "'A' 'B'",
            "symbol-falls-back 1 record 2",
            (0, 1),
        ),
        (
            field("'long'"),
            field("'float'"),
            "16777216 -16777217 4611686018427387904",
            "lossy-promotion 1 record 2",
            (0, 1),
        ),
        (
            field("'long'"),
            field("'double'"),
            "-9223372036854775808 9223372036854775807",
            "lossy-promotion 1 record 2",
            (0, 1),
        ),
        (
            field("'bytes'"),
            field("'string'"),
            "'a' 'Ã©' 'Ã('",
            "lossy-promotion 1 record 3",
            (0, 1),
        ),
        (field(optional), field("'string'"), "'a' null", "type-mismatch 1 record 2", (1, 0)),
        (
            field(&array("'long'")),
            field(&array("'int'")),
            "[] [1,2] [3]",
            "type-mismatch 2 record 2",
            (2, 0),
        ),
        (
            field(&decimal(9, 2)),
            field(&decimal(9, 3)),
            "0 1.5",
            "decimal-changed 1 record 2",
            (0, 1),
        ),
        (
            field(&decimal(9, 2)),
            field(&decimal(4, 2)),
            "99.99 -100",
            "decimal-changed 1 record 2",
            (0, 1),
        ),
        (
            field(&time("millis")),
            field(&time("micros")),
            "0 5",
            "logical-type-changed 1 record 2",
            (0, 1),
        ),
        (field(optional), String::new(), "null 'a'", "field-skipped 1 record 2", (0, 0)),
        (renamed("x"), renamed("nick"), "null 'a'", "likely-rename 1 record 2", (0, 1)),
    ] {
        let report = judged(validation(&proposal), &[("f", &file(&writer, values))]);
        assert_eq!(counts(&report).first(), Some(&format!("{finding} of f")), "{writer}");
        let data = report.reviews()[0].data().unwrap();
        assert_eq!((data.unreadable(), data.misread()), harms, "{writer}");
    }
}

#[test]
fn a_record_counts_for_each_of_its_findings_and_once_in_the_totals() {
    let pair = |first: &str, second: &str| {
        field(&format!(
            "{{'type': 'record', 'name': 'P', 'fields': [{{'name': 'a', 'type': {first}}}, {{'name': 'b', 'type': {second}}}, {{'name': 'c', 'type': {first}}}]}}"
        ))
    };
    let values =
        "{'a':null,'b':16777217,'c':null} {'a':1,'b':16777217,'c':1} {'a':1,'b':1,'c':null}";
    let data = file(&pair("['null', 'int']", "'int'"), values);
    let report = judged(validation(&pair("'int'", "'float'")), &[("f", &data)]);
    let expected = [
        "type-mismatch 1 record 1 of f",
        "type-mismatch 2 record 1 of f",
        "lossy-promotion 2 record 1 of f",
    ];
    assert_eq!(counts(&report), expected);
    let data = report.reviews()[0].data().unwrap();
    assert_eq!((data.records(), data.unreadable(), data.misread()), (3, 2, 1));
}

#[test]
fn data_lowers_no_severity_and_is_evidence_for_an_acceptance() {
    let old = field(&status("['A', 'B']"));
    let report = judged(backward(&old, &field(&status("['A']"))), &[("f", &file(&old, "'A' 'A'"))]);
    assert!(report.is_blocked());
    assert_eq!(counts(&report), ["unknown-symbol 0"]);
    assert!(report.findings()[0].accept_entry().unwrap().contains("none of 2 stored records"));
}

#[test]
fn a_writer_that_the_history_lacks_is_judged_under_any_mode_and_moves_no_registry_answer() {
    let data = file(&field("'string'"), "'a'");
    for (mode, proposal) in
        [(Mode::Backward, "'long'"), (Mode::Backward, "'int'"), (Mode::None, "'long'")]
    {
        let review = review(&[&field("'int'")], &field(proposal), &policy(mode, |_| ()));
        let report = judged(review, &[("f", &data)]);
        let review = &report.reviews()[0];
        assert!(report.is_blocked() && review.registry_accepts() == Some(true));
        assert!(report.findings()[0].versions()[0].starts_with("data:"));
        assert!(review.notes()[0].contains("1 schema that the history lacks"));
    }
}

#[test]
fn no_report_shows_a_stored_value_unless_asked() {
    let data = file(&field("'long'"), "987654321987");
    let broken = container("'int'", "null", 1, &hex::decode("86bdb7e6be39").unwrap());
    for shows_values in [false, true] {
        let mut review = validation(&field("'float'"));
        let scan = review.scan().unwrap().show_values(shows_values);
        let tally = scan
            .containers([("a".into(), Ok(&data[..])), ("b".into(), Ok(&broken[..]))], 1)
            .unwrap();
        assert_eq!(tally.to_json().contains("98765"), shows_values);
        review.judge_data(tally).unwrap();
        let report = Report::new(vec![review], &Listing::default());
        for &format in Format::ALL.iter().filter(|_| !shows_values) {
            assert!(!report.render(format).replace(',', "").contains("98765"), "{format}");
        }
        assert_eq!(report.render(Format::Text).contains("987654321987"), shows_values);
    }
}

#[test]
fn damage_is_counted_and_named_and_the_scan_goes_on() {
    let good = container("'boolean'", "null", 2, &[0, 1]);
    let block = &good[good.len() - 20..];
    let wrong_marker = [&good[..good.len() - 1], &[0], block, block].concat();
    for (damaged, records, undecodable, problem) in [
        (b"not Avro".to_vec(), 2, 1, "no container"),
        (Vec::new(), 2, 1, "empty"),
        (container("{'type': 'nothing'}", "null", 0, &[]), 2, 1, "cannot be parsed"),
        (container("'boolean'", "null", 3, &[1, 9, 1]), 5, 2, "do not fit"),
        (container("'boolean'", "snappy", 3, &[1, 9, 1, 0, 0]), 5, 3, "decompressed"),
        (good[..good.len() - 3].to_vec(), 2, 1, "truncated"),
        (wrong_marker, 4, 1, "sync marker"),
        ([&good[..], &good].concat(), 6, 1, "second container"),
    ] {
        let report = judged(validation("'boolean'"), &[("a", &damaged), ("b", &good)]);
        let data = report.reviews()[0].data().unwrap();
        assert_eq!((data.records(), data.undecodable()), (records, undecodable), "{problem}");
        let message = report.findings()[0].message();
        assert!(
            report.is_blocked() && message.contains("of a, ") && message.contains(problem),
            "{message}"
        );
    }
    let mut review = validation("'boolean'");
    let empty = tally(&review, &[("a", &container("'boolean'", "null", 0, &[]))], 1);
    assert!(
        review.judge_data(empty).unwrap_err().summary().contains("no record was found in 1 file")
    );
}

#[test]
fn threads_and_merging_change_no_count() {
    let writer = schema(&field(&status("['A', 'B', 'C']")));
    let files = [1, 2].map(|seed| {
        let mut file = Vec::new();
        let sample = Sample::new(&writer).seed(seed).count(400_000);
        sample
            .encode(Packaging::Container(Compression::Null), |part| file.write_all(part))
            .unwrap();
        file
    });
    let named = [("a", &files[0][..]), ("b", &files[1][..])];
    let review = validation(&field(&status("['A', 'B']")));
    let whole = tally(&review, &named, 1);
    assert!((260_000..275_000).contains(&whole.unreadable()));
    assert_eq!(tally(&review, &named, 3).to_json(), whole.to_json());
    let mut merged = Tally::from_json(&tally(&review, &named[1..], 2).to_json()).unwrap();
    merged.merge(tally(&review, &named[..1], 1)).unwrap();
    assert_eq!(merged.to_json(), whole.to_json());
    let mut other = validation(&field(&status("['A']")));
    assert!(merged.merge(tally(&other, &named, 1)).is_err());
    assert!(other.judge_data(merged).is_err());
}

#[test]
fn a_fix_must_suit_the_data_too() {
    let data = file(&field("'int'"), "1");
    let mut review =
        validation(&format!("{}, {{'name': 'note', 'type': ['null', 'string']}}", field("'int'")));
    review.judge_data(tally(&review, &[("f", &data)], 1)).unwrap();
    let fixed = review.fix().unwrap().into_review();
    // The counts were those of the text before the fix.
    assert!(!fixed.is_blocked() && fixed.data().is_none());
}

#[test]
fn values_that_take_no_bytes_take_no_time() {
    let many = hex::decode("808080800800").unwrap().repeat(20_000);
    let writer = "{'type': 'record', 'name': 'R', 'fields': [{'name': 'x', 'type': {'type': 'array', 'items': 'null'}}]}";
    let nulls = container(writer, "null", 20_000, &many);
    let mut json = Vec::new();
    avrovet_core::Decoder::new().reader(&schema("")).decode(&nulls[..], &mut json).unwrap();
    assert_eq!(json, b"{}\n".repeat(20_000));
    let doubled = (0..60).fold("{'type': 'record', 'name': 'L0', 'fields': []}".to_owned(), |inner, level| {
        format!("{{'type': 'record', 'name': 'L{}', 'fields': [{{'name': 'a', 'type': {inner}}}, {{'name': 'b', 'type': 'L{level}'}}]}}", level + 1)
    });
    let empty = container(&doubled, "null", 1 << 60, &[]);
    let proposal = doubled.replace("'fields': []", "'fields': [{'name': 'n', 'type': 'int'}]");
    let counted = tally(&validation(&proposal), &[("a", &empty), ("b", &nulls)], 1);
    assert_eq!(counted.unreadable(), (1 << 60) + 20_000);
}

/// The real libraries' answers for these values are in the comments.
#[test]
fn values_that_a_library_mishandles_with_any_schema_are_counted_at_their_field() {
    let by = |reader, proposal: &str, file: &[u8]| {
        let policy = policy(Mode::Backward, |policy| policy.readers = vec![reader]);
        let review = Subject::new("test", source(proposal)).validate(&policy).unwrap();
        let report = judged(review, &[("f", file)]);
        assert!(report.is_blocked());
        assert!(report.findings()[0].message().contains("values of `x`"));
        let data = report.reviews()[0].data().unwrap();
        (counts(&report), data.unreadable(), data.misread())
    };
    // avsc: itself, +4503599627370496, +9007199254740990, throws, itself, throws.
    let longs = file(
        &field("'long'"),
        "-4503599627370496 -4503599627370497 -9007199254740991 -9007199254740992 9007199254740990 9007199254740991",
    );
    let (mut found, unreadable, misread) = by(Reader::Avsc, &field("'long'"), &longs);
    found.sort();
    assert_eq!(found, ["misread-value 2 record 2 of f", "read-fails 2 record 4 of f"]);
    assert_eq!((unreadable, misread), (2, 2));
    let (found, unreadable, misread) = by(Reader::Avsc, &field("'double'"), &longs);
    assert_eq!((&*found[0], unreadable, misread), ("misread-value 3 record 2 of f", 0, 3));

    // fastavro throws on the second record's key.
    let map = field("{'type': 'map', 'values': 'int'}");
    let writer = format!("{{'type': 'record', 'name': 'R', 'fields': [{map}]}}");
    let keys = container(&writer, "null", 2, b"\x02\x02a\x02\x00\x02\x02\xff\x02\x00");
    assert_eq!(
        by(Reader::Fastavro, &map, &keys),
        (vec!["read-fails 1 record 2 of f".into()], 1, 0)
    );
}

#[test]
fn a_count_speaks_of_its_own_writers_where_others_meet_much_the_same_break() {
    let first = file(&field(&status("['A', 'B']")), "'A' 'A'");
    let second = file(&field(&status("['A', 'B', 'C']")), "'A' 'B' 'B'");
    let report = judged(validation(&field(&status("['A']"))), &[("1", &first), ("2", &second)]);
    let text = report.render(Format::Text);
    assert!(text.contains("none of 2 stored records of these versions"), "{text}");
    assert!(text.contains("2 of 5 stored records, the first at record 2 of 2"), "{text}");
    assert!(!text.contains("It affects none"), "{text}");
}
