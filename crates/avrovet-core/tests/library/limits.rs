//! Input at a limit works, and input past one gives an error that names it.

use std::io::Write;

use avrovet_core::{
    Decoder, Diff, Encoder, Error, ErrorKind, Format, Framing, Mode, Policy, Schema, Subject,
    bytes_from_hex,
};

use crate::data::container;
use crate::support::*;

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

#[track_caller]
fn passes_limit<T>(result: Result<T, Error>, limit: &str) {
    let error = result.err().expect("no limit was passed");
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(limit), "{error}");
}

#[test]
fn as_many_nested_records_parse_as_in_java() {
    with_stack(|| {
        let nested = |levels, leaf: &str| {
            (0..levels).fold(leaf.to_owned(), |inner, at| format!("{{'type': 'record', 'name': 'R{at}', 'fields': [{{'name': 'f', 'type': {inner}}}]}}"))
        };
        assert!(
            report(backward(&nested(333, "'long'"), &nested(333, "'int'"))).findings()[0]
                .witness()
                .is_some()
        );
        passes_limit(Schema::parse(&source(&nested(334, "'int'"))), "1,000");
        passes_limit(Schema::parse(&source(&"[".repeat(100_000))), "1,000");
        passes_limit(
            Schema::parse(&source(&nested(1, "'int'").replace("R0", &"n".repeat(2_000)))),
            "1,024 bytes in one name",
        );
    });
}

#[test]
fn a_flat_chain_of_references_is_bounded_too() {
    with_stack(|| {
        let link = |at: usize| {
            format!(
                "{{'type': 'record', 'name': 'R{at}', 'fields': [{{'name': 'f', 'type': '{}'}}]}}",
                at.checked_sub(1).map_or("int".into(), |before| format!("R{before}"))
            )
        };
        let chain = |count| source(&format!("[{}]", joined(count, |at| link(count - 1 - at))));
        assert!(
            Diff::new(
                &Schema::parse(&chain(1_400)).unwrap(),
                &Schema::parse(&chain(1_399)).unwrap()
            )
            .is_ok()
        );
        passes_limit(Subject::new("", chain(100_000)).validate(&Policy::default()), "1,500");
    });
}

#[test]
fn a_witness_that_would_be_huge_is_left_out() {
    let beside = |bulk: &str, leaf| {
        format!("{{'name': 'bulk', 'type': {bulk}}}, {{'name': 'id', 'type': '{leaf}'}}")
    };
    let doubling = |leaf: &str| {
        (0..60).fold(format!("{{'type': 'record', 'name': 'D', 'fields': [{leaf}]}}"), |inner, at| {
        format!("{{'type': 'record', 'name': 'D{at}', 'fields': [{{'name': 'a', 'type': {inner}}}, {{'name': 'b', 'type': 'D{}'}}]}}", if at == 0 { String::new() } else { (at - 1).to_string() })
    })
    };
    for bulk in [
        "{'type': 'fixed', 'name': 'F', 'size': 2147483647}".into(),
        doubling("{'name': 'n', 'type': 'int'}"),
        doubling(""),
    ] {
        let report = report(backward(&beside(&bulk, "long"), &beside(&bulk, "int")));
        assert!(report.is_blocked() && report.render(Format::Text).contains("over 64 KiB"));
    }
}

#[test]
fn many_namesakes_and_many_renames_are_judged() {
    let namesakes = |space: &str| {
        format!(
            "[{}]",
            joined(300, |at| format!(
                "{{'type': 'record', 'name': '{space}{at}.R', 'fields': [{{'name': 'f{at}', 'type': 'int'}}]}}"
            ))
        )
    };
    assert_eq!(
        review(&[&namesakes("a")], &namesakes("b"), &policy(Mode::Full, |_| {})).registry_accepts(),
        Some(true)
    );
    let fields =
        |prefix: &str| joined(20_000, |at| format!("{{'name': '{prefix}{at}', 'type': 'int'}}"));
    assert_eq!(backward(&fields("a"), &fields("A_")).fix().unwrap().steps().len(), 20_000);
}

#[test]
fn false_lengths_and_counts_allocate_nothing() {
    let decode = |writer: &str, hex: &str| {
        Decoder::new()
            .writer(&schema(writer))
            .decode(&bytes_from_hex(hex).unwrap()[..], std::io::sink())
    };
    assert_eq!(decode("'string'", "feffffffffffffff7f").unwrap_err().kind(), ErrorKind::Data);
    passes_limit(
        decode("{'type': 'array', 'items': 'null'}", "feffffffffffffff7f 00"),
        "1,000,000",
    );
    passes_limit(
        Decoder::new().decode(&container("'null'", "null", i64::MAX, &[])[..], std::io::sink()),
        "1,000,000",
    );
    with_stack(move || passes_limit(decode("{'name': 'again', 'type': 'R'}", ""), "1,500"));
}

#[test]
fn a_compression_bomb_meets_the_block_limit() {
    let mut bomb = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    for _ in 0..129 {
        bomb.write_all(&vec![0; 1 << 20]).unwrap();
    }
    passes_limit(
        Decoder::new().decode(
            &container("'int'", "deflate", 1, &bomb.finish().unwrap())[..],
            std::io::sink(),
        ),
        "128 MiB in one container block",
    );
}

#[test]
fn a_witness_passes_through_many_records() {
    let nested = |leaf: &str| {
        (0..100).fold(format!("'{leaf}'"), |inner, level| {
            format!("{{'type': 'record', 'name': 'R{level}', 'fields': [{{'name': 'f', 'type': {inner}}}]}}")
        })
    };
    with_stack(move || {
        let report = report(backward(&nested("int"), &nested("float")));
        let witness = report.findings()[0].witness().unwrap();
        assert!(witness.summary().contains("16777216"), "{}", witness.summary());
    });
}

#[test]
fn a_large_enum_is_read_as_a_small_one_is() {
    let symbols = |first: usize, default: &str| {
        let symbols = joined(2_000, |number| format!("'S{}'", first + number));
        schema(&format!("{{'type': 'enum', 'name': 'E', 'symbols': [{symbols}]{default}}}"))
    };
    let read = |reader: &Schema, datum: &[u8]| {
        let mut json = Vec::new();
        let writer = symbols(0, "");
        let decoder = Decoder::new().writer(&writer).reader(reader).framing(Framing::Bare);
        decoder.decode(datum, &mut json).map(|_| String::from_utf8(json).unwrap())
    };
    assert_eq!(read(&symbols(1, ""), &[4]).unwrap(), "\"S2\"\n");
    assert_eq!(read(&symbols(1, ", 'default': 'S7'"), &[0]).unwrap(), "\"S7\"\n");
    assert!(read(&symbols(1, ""), &[0]).unwrap_err().to_string().contains("no symbol `S0`"));
}

#[test]
fn a_datum_may_have_more_values_than_a_schema() {
    let json = format!("[{}0]", "0,".repeat(16_000_000));
    let ints = schema("{'type': 'array', 'items': 'int'}");
    let mut length = 0;
    let measure = |datum: &[u8]| {
        length += datum.len();
        Ok(())
    };
    assert_eq!(Encoder::new(&ints).encode(json.as_bytes(), measure).unwrap(), 1);
    assert_eq!(length, 4 + 16_000_001 + 1);
}

#[test]
fn a_small_container_cannot_make_decoding_go_on_for_billions_of_values() {
    use avrovet_core::{Compression, Decoder, Encoder, Packaging};
    use std::io::Write;
    const MILLION: [u8; 3] = [0x80, 0x89, 0x7a];
    let zeros = {
        let mut packed = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best());
        packed.write_all(&vec![0; 1_000_000]).unwrap();
        packed.finish().unwrap()
    };
    let cases = [
        ("'null'", Compression::Null, &MILLION[..], &[][..]),
        ("{'type': 'array', 'items': 'null'}", Compression::Null, &[2], &[0x80, 0x89, 0x7a, 0]),
        ("['null', 'int']", Compression::Bzip2, &MILLION, &zeros),
    ];
    for (ty, codec, records, bytes) in cases {
        let mut file = Vec::new();
        let encoder = Encoder::new(&schema(ty)).packaging(Packaging::Container(codec));
        encoder.encode(&b""[..], |part| file.write_all(part)).unwrap();
        let sync = file[file.len() - 16..].to_vec();
        let block = [records, &[2 * u8::try_from(bytes.len()).unwrap()], bytes, &sync].concat();
        file.extend(block.repeat(5_000));
        let mut out = Vec::new();
        let error = Decoder::new().decode(&file[..], &mut out).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{ty}: {error}");
        assert!((5_000_000..15_000_000).contains(&out.len()), "{ty}: {}", out.len());
    }
}
