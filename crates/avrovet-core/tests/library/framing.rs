//! `decode` takes no framing in silence, and names what is no Avro.

use std::io::Write;

use avrovet_core::{Decoded, Decoder, Error, ErrorKind, Framing, SchemaId, bytes_from_hex};

use crate::support::*;

const NOTE: &str = "{'name': 'id', 'type': 'long'}, {'name': 'note', 'type': 'string'}";
const DATUM: &str = "0a046f6b";
const JSON: &str = "{'id':5,'note':'ok'}";
const UUID: &str = "000102030405460788090a0b0c0d0e0f";

fn ints(count: usize) -> String {
    let fields = (0..count).map(|at| format!("{{'name': 'n{at}', 'type': 'int'}}, "));
    fields.collect::<String>() + "{'name': 'note', 'type': 'string'}"
}

fn decode(decoder: Decoder<'_>, hex: &str) -> (String, Result<Decoded, Error>) {
    let mut json = Vec::new();
    let decoded = decoder.decode(&bytes_from_hex(hex).unwrap()[..], &mut json);
    (String::from_utf8(json).unwrap().trim_end().replace('"', "'"), decoded)
}

fn by(writer: &str) -> Decoder<'static> {
    Decoder::new().writer(&schema(writer))
}

#[test]
fn each_vendors_frame_is_read_with_a_writer_or_by_its_id() {
    let guid = SchemaId::Guid(hex::decode(UUID).unwrap().try_into().unwrap());
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    zlib.write_all(&hex::decode(DATUM).unwrap()).unwrap();
    let zlib = hex::encode(zlib.finish().unwrap());
    for (message, framing, id) in [
        (format!("00 0000002a {DATUM}"), Framing::Confluent, SchemaId::Number(42)),
        (format!("00 000000000000002a {DATUM}"), Framing::Apicurio, SchemaId::Wide(42)),
        (format!("0300 {UUID} {DATUM}"), Framing::Glue, guid),
        (format!("0305 {UUID} {zlib}"), Framing::Glue, guid),
        (format!("00000000 {} {DATUM}", hex::encode(UUID)), Framing::Azure, guid),
    ] {
        let lookup =
            move |asked| if asked == id { Ok(schema(NOTE)) } else { Err("unknown".into()) };
        for decoder in [by(NOTE), Decoder::new().lookup(lookup)] {
            let (json, decoded) = decode(decoder, &message);
            let decoded = decoded.unwrap();
            assert_eq!((&*json, decoded.framing, decoded.schema_id), (JSON, framing, Some(id)));
        }
        let (json, decoded) =
            decode(by(NOTE).framing(framing).sequence(true), &format!("{message} 0a {message} 0a"));
        assert_eq!(json, format!("{JSON}\n{JSON}"), "{message}");
        assert!(decoded.unwrap().warnings[0].contains("newline"));
    }
}

#[test]
fn an_id_in_a_header_leaves_the_value_without_a_frame() {
    let guid = SchemaId::Guid(hex::decode(UUID).unwrap().try_into().unwrap());
    let bytes = |hex: &str| bytes_from_hex(hex).unwrap();
    for (name, value, id) in [
        ("__value_schema_id", bytes("000000002a"), SchemaId::Number(42)),
        ("__value_schema_id", bytes(&format!("01{UUID}")), guid),
        ("apicurio.value.globalId", bytes("000000000000002a"), SchemaId::Global(42)),
        ("apicurio.value.contentId", bytes("000000000000002a"), SchemaId::Content(42)),
        ("content-type", format!("avro/binary+{UUID}").into(), guid),
    ] {
        let mut decoder = Decoder::new().lookup(|_| Ok(schema(NOTE))).for_messages();
        let headers = [("trace", &b"1"[..]), (name, &value)];
        let decoded = decoder.decode_with_headers(&bytes(DATUM), &headers, std::io::sink());
        assert_eq!(decoded.unwrap().schema_id, Some(id), "{name}");
    }
}

#[test]
fn two_readings_are_both_named_and_neither_is_printed() {
    let pair = "{'name': 'id', 'type': 'long'}, {'name': 'qty', 'type': 'int'}";
    for (decoder, hex, first, second) in [
        (by(&ints(3)), "00000000000000000c020406046f6b", "schema id 12", "schema id 0"),
        (by(&ints(4)), "000000001002040608046f6b0a", "id 16 before a trailing newline", "bare"),
        (by(pair).sequence(true), "000000002a0e04000000002a1006", "schema id 42", "bare"),
        (by(&ints(2)), "0000000000020400", "plain long key 132096", "schema id 0"),
    ] {
        let (json, decoded) = decode(decoder, hex);
        let error = decoded.unwrap_err();
        assert_eq!((&*json, error.kind()), ("", ErrorKind::Usage));
        assert!(error.summary().contains(first) && error.summary().contains(second), "{error}");
    }
}

#[test]
fn what_is_no_message_is_named_and_no_false_record_is_printed() {
    for (hex, printed, cause) in [
        (
            "000000002a 0a046f6b 0000018bcfe56800",
            JSON,
            "window that starts at 2023-11-14T22:13:20Z",
        ),
        ("0a046f6b 0000018bcfe56800 00000001", JSON, "windowed key"),
        ("000000000000002a", "", "plain long key 42"),
        ("0a046f6b 0a", "", "trailing newline"),
        ("0a046f6b 0102", "", "2 trailing bytes"),
        ("efbfbd", "", "text decoder"),
        ("ff060000734e61507059 0001", "", "compressed as a whole (a snappy stream)"),
        ("00000200 000001f0 8004 f0ff 4f626a01", "", "snappy, in Hadoop's blocks"),
    ] {
        let (json, decoded) = decode(by(NOTE), hex);
        let error = decoded.unwrap_err().to_string();
        assert!(json == printed && error.contains(cause), "{json} {error}");
    }
}

#[test]
fn a_record_that_decodes_but_is_in_doubt_has_a_warning() {
    let total = format!("{{'name': 'total', 'type': {}}}", decimal(9, 2));
    let narrow = schema(&format!("{{'name': 'total', 'type': {}}}", decimal(3, 2)));
    for (decoder, hex, warning) in [
        (by(NOTE), "efbfbd01046f6b", Some("text decoder")),
        (by(NOTE), "0a06efbfbd", None),
        (by(NOTE), "0a04c328", Some("a string in `note` is not UTF-8")),
        (by(&ints(4)), "00000000026f", Some("also start like a Confluent-framed message")),
        (by(&total).reader(&narrow), "0403e8", Some("more than the 3 digits")),
        (by(&total).reader(&narrow), "04fc19", None),
        (by(&total), "00", Some("holds a value that is no `decimal")),
        (by("'long'"), "0000018bcfe5e801", Some("the plain long key 1700000032769")),
        (by("'long'"), "000000002ae5e801", None),
    ] {
        let warnings = decode(decoder, hex).1.unwrap().warnings.join("\n");
        assert!(
            warning.map_or(warnings.is_empty(), |text| warnings.contains(text)),
            "{hex}: {warnings}"
        );
    }
}

#[test]
fn a_damaged_frame_is_not_read_as_bare_data() {
    let pair = "{'name': 'id', 'type': 'long'}, {'name': 'qty', 'type': 'int'}";
    let bad_checksum = format!("0305{UUID}789ce362c9cf060001810000");
    for (decoder, hex, printed, cause) in [
        (by(pair).sequence(true), "0000000001 0204 060a", "", "do not all decode"),
        (by(pair).sequence(true), "0000000001 0204 0000000001 06", "{'id':1,'qty':2}", "qty"),
        (by(NOTE), &bad_checksum, "", "Glue's header announces zlib"),
    ] {
        let (json, decoded) = decode(decoder, hex);
        let error = decoded.unwrap_err().to_string();
        assert!(json == printed && error.contains(cause), "{json} {error}");
    }
}
