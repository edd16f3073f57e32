//! `check --data`, and what `--topic` does without a broker.

use crate::project::*;

const CONTAINER: &str = "--schema old.avsc --json plain --codec zstandard --output";

fn lake() -> Project {
    let project = Project::new();
    project
        .write("old.avsc", order(&[ID, NOTE]))
        .write("new.avsc", order(&[ID, r#"{"name": "note", "type": "string"}"#]))
        .write("some.json", r#"[{"id": 1, "note": "secret"}, {"id": 2}]"#)
        .write("lake/_SUCCESS", "")
        .write("lake/README.md", "Orders")
        .write("lake/_temporary/0/part-9.avro", "half")
        .write("lake/_day=2/.part-0.avro.crc", "crc")
        .write("lake/day=1/part-0.avro.crc", "crc");
    for file in ["lake/_day=2/part-0.avro", "lake/day=1/000000_0"] {
        project.run(&format!("encode some.json {CONTAINER} {file}")).exits(0);
    }
    project
}

#[test]
fn a_lake_needs_no_history_and_its_markers_are_no_data() {
    let project = lake();
    let run = project.run("check new.avsc --data lake lake/day=1 lake/_SUCCESS --format json");
    let report = run.exits(1).json();
    assert_eq!(
        rows(&report["coverage"]["left_out"], "what")[..3],
        ["lake/_temporary/0/part-9.avro", "lake/README.md", "lake/_SUCCESS"]
    );
    let counts = "data/records data/unreadable data/misread data/undecodable data/writers/0/id data/writers/0/records";
    assert_eq!(rows(&report["subjects"], counts), ["4 2 0 0 null 4"]);
    let fingerprint = project.json("fingerprint old.avsc").to_string();
    assert!(
        fingerprint
            .contains(report["subjects"][0]["data"]["writers"][0]["fingerprint"].as_str().unwrap())
    );
    assert_eq!(
        rows(
            &report["findings"],
            "rule observed/records observed/first/file observed/first/record"
        ),
        ["type-mismatch 2 lake/_day=2/part-0.avro 2"]
    );
    project.run("check old.avsc --data lake").prints(0, "4 records of 1 writer, in 2 files: none");
}

#[test]
fn the_data_is_judged_beside_git_even_where_nothing_has_changed() {
    let project = lake();
    project.commit();
    project.run("check new.avsc --git main").exits(0);
    project.run("check new.avsc --git main --data lake").prints(1, "2 of 4 stored records");
    project.run("check . --git main --data lake").tells(2, "one schema, but there are 2");
    project.run("check new.avsc --against old.avsc --data lake").prints(1, "against version 1\n");
}

#[test]
fn a_dropped_field_shows_its_value_only_when_asked() {
    let project = lake();
    project.write("short.avsc", order(&[ID]));
    assert!(
        !project
            .run("check short.avsc --data lake")
            .prints(0, "field-skipped")
            .out
            .contains("secret")
    );
    project.run("check short.avsc --data lake --show-values").prints(0, r#"part-0.avro: "secret""#);
    project.run("check short.avsc --data lake --show-values --format csv").prints(0, "secret");
}

#[test]
fn damage_is_no_pass_and_no_data_is_an_error() {
    let project = lake();
    project.write("lake/part-7.avro", "<html>").write("empty/_SUCCESS", "");
    project
        .run("check old.avsc --data lake --fail-on critical")
        .prints(1, "record 1 of lake/part-7.avro");
    project
        .run("check old.avsc --data empty")
        .tells(2, "no container file was found, only others such as empty/_SUCCESS");
    project.run("check old.avsc --data nowhere").tells(2, "cannot read nowhere");
    project
        .write("bad.avsc", "{")
        .run("check bad.avsc --data lake")
        .prints(1, "The data was not read");
}

#[cfg(unix)]
#[test]
fn a_broken_link_in_a_lake_is_named_and_the_scan_goes_on() {
    let project = lake();
    std::os::unix::fs::symlink("nowhere", project.path("lake/day=1/gone.avro")).unwrap();
    let run = project.run("check old.avsc --data lake");
    run.prints(1, "lake/day=1/gone.avro").prints(1, "4 records of 1 writer");
}

#[test]
fn a_sample_is_json_lines_unless_a_flag_asks_for_bytes() {
    let project = lake();
    let lines = project.run("sample old.avsc --count 4 --seed 7").out;
    assert_eq!(lines.lines().count(), 4);
    project.run("sample old.avsc --count 4 --seed 7 --codec bzip2 --output s.avro").exits(0);
    assert_eq!(
        project.run("decode s.avro").tells(0, "read as a container file with the codec bzip2").out,
        lines
    );
}

#[cfg(not(feature = "kafka"))]
#[test]
fn a_build_without_kafka_says_how_to_get_one() {
    let project = lake();
    for command in ["check new.avsc", "decode"] {
        let line =
            format!("{command} --topic orders --brokers 127.0.0.1:1 --registry http://127.0.0.1:1");
        project.run(&line).tells(2, "--features kafka");
    }
}

#[test]
fn a_container_is_data_under_any_name_and_what_may_be_one_is_a_gap() {
    for (name, content, rule) in [
        ("_orders+0+0000.avro", None, "type-mismatch"),
        ("__HIVE_DEFAULT_PARTITION__/part-0.avro", None, "type-mismatch"),
        (".hidden/old.bin", None, "type-mismatch"),
        ("metadata/a-m0.avro", None, "type-mismatch"),
        ("part-1.gz", Some(&b"\x1f\x8b\x08\x00rest"[..]), "unread-data"),
        ("messages.bin", Some(&b"\0\0\0\0\x07\x02"[..]), "unread-data"),
    ] {
        let project = lake();
        project.write("fine.json", r#"{"id": 1, "note": "a"}"#).write("other/README", "Orders");
        project.run(&format!("encode fine.json {CONTAINER} other/good.avro")).exits(0);
        let broken = project.read("lake/day=1/000000_0");
        project.write(&format!("other/{name}"), content.unwrap_or(&broken));
        let proposal = if content.is_some() { "old.avsc" } else { "new.avsc" };
        let report = project.json(&format!("check {proposal} --data other"));
        assert_eq!(rows(&report["findings"], "rule"), [rule], "{name}");
        assert_eq!(report["coverage"]["gaps"], usize::from(content.is_some()), "{name}");
        assert_eq!(report["subjects"][0]["data"]["unreadable"], usize::from(content.is_none()));
    }
}

#[test]
fn a_tables_metadata_and_an_upload_are_left_out_and_listed() {
    let project = lake();
    let whole = project.read("lake/day=1/000000_0");
    project
        .write("manifest.avsc", record("manifest_entry", &[ID]).replace("shop.", ""))
        .write("table/data/a.avro", &whole)
        .write("table/data/b.avro._COPYING_", &whole[..whole.len() - 9])
        .write("table/metadata/v1.metadata.json", "{}")
        .run("sample manifest.avsc --codec null --output table/metadata/a-m0.avro")
        .exits(0);
    let run = project.run("check old.avsc --data table");
    run.prints(0, "2 records of 1 writer, in 1 file");
    run.prints(0, "`table/metadata/a-m0.avro`: a table's own metadata");
    run.prints(0, "`table/data/b.avro._COPYING_`: an upload");
}

#[test]
fn data_goes_to_the_subject_that_wrote_it() {
    let project = lake();
    project.write(
        "two.avdl",
        "protocol P { record Customer { string name; } record Order { long id; } }",
    );
    let report = project.json("check two.avdl --data lake");
    assert_eq!(rows(&report["subjects"], "subject"), ["Customer", "Order"]);
    assert!(report["subjects"][0]["data"].is_null());
    assert_eq!(report["subjects"][1]["data"]["records"], 4);
    project.write("others.avdl", "protocol P { record A {} record B {} }");
    project.run("check others.avdl --data lake").tells(2, "choose a type with `--type`");
}

fn with_symbols(symbols: &str, default: &str) -> String {
    let ty = format!(r#"{{"type": "enum", "name": "Status", "symbols": {symbols}{default}}}"#);
    order(&[&format!(r#"{{"name": "status", "type": {ty}}}"#)])
}

/// With the files `OPEN.avro` and `LOST.avro`, of one record each.
fn statuses() -> Project {
    let project = Project::new();
    project.write("old.avsc", with_symbols(r#"["OPEN", "LOST"]"#, ""));
    for symbol in ["OPEN", "LOST"] {
        project.write("record.json", format!(r#"{{"status": "{symbol}"}}"#));
        project.run(&format!("encode record.json {CONTAINER} {symbol}.avro")).exits(0);
    }
    project
}

#[test]
fn a_finding_is_high_once_a_stored_record_is_misread() {
    let project = statuses();
    project.write("new.avsc", with_symbols(r#"["OPEN"]"#, r#", "default": "OPEN""#));
    let severity = |file| {
        let report = project.json(&format!("check new.avsc --data {file}"));
        format!("{} {}", report["verdict"], rows(&report["findings"], "severity")[0])
    };
    assert_eq!(severity("OPEN.avro"), r#""compatible" medium"#);
    assert_eq!(severity("LOST.avro"), r#""blocked" high"#);
}

#[test]
fn an_acceptance_that_rests_on_a_count_lapses_with_it() {
    let project = statuses();
    project.write("new.avsc", with_symbols(r#"["OPEN"]"#, ""));
    let report = project.json("check new.avsc --data OPEN.avro");
    let entry = report["findings"][0]["accept"].as_str().unwrap();
    let as_released = entry.replace("max_records = 0\n", "");
    for entry in [&entry.replace("It affects none", "Not one"), &as_released] {
        project.write("avrovet.toml", entry);
        project.run("check new.avsc --data OPEN.avro").exits(0);
        project.run("check new.avsc --data LOST.avro").prints(1, "entry no longer holds");
    }
    project.write("avrovet.toml", entry.replace("max_records = 0", "max_records = 1"));
    project.run("check new.avsc --data LOST.avro").exits(0);
}

#[test]
fn a_string_that_becomes_a_uuid_harms_only_other_text() {
    let project = Project::new();
    let id = |ty| order(&[&format!(r#"{{"name": "id", "type": {ty}}}"#)]);
    project
        .write("old.avsc", id(r#""string""#))
        .write("new.avsc", id(r#"{"type": "string", "logicalType": "uuid"}"#))
        .write("ids.json", "{\"id\": \"00000000-0000-4000-8000-000000000001\"}\n{\"id\": \"nope\"}")
        .run(&format!("encode ids.json {CONTAINER} ids.avro"))
        .exits(0);
    let report = project.json("check new.avsc --data ids.avro");
    assert_eq!(rows(&report["subjects"], "data/unreadable data/misread"), ["1 0"]);
}
