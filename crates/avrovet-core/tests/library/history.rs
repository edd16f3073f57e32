use avrovet_core::{
    ArrayReading, Format, History, Mode, Policy, Schema, SharedTypes, Source, Subject,
};

use crate::support::{policy, report, schema, source};

fn read(text: &str, arrays: ArrayReading) -> Result<String, String> {
    let mut history = History::new();
    history
        .read(&source(text), &SharedTypes::default(), arrays)
        .map_err(|error| error.to_string())?;
    Ok(history
        .versions()
        .map(|(label, schema)| {
            format!("{label}={}", schema.unwrap().canonical_form().replace('"', ""))
        })
        .collect::<Vec<_>>()
        .join(" "))
}

#[test]
fn every_form_gives_the_same_versions() {
    for text in [
        "[{'type': 'int'}, {'type': 'long'}]",
        r"['\'int\'', '{\'type\': \'long\'}']",
        r"[{'version': 2, 'schema': '\'long\''}, {'version': 1, 'schema': {'type': 'int'}}, {'version': 3, 'deleted': true, 'schema': 'null'}]",
        "{'versions': ['int', 'long']}",
        "{'schemas': ['int', 'long']}",
        "{'history': ['int', 'long']}",
        "---\r\n'int'\r\n --- \r\n// The newest\r\n{'schema': '\\'long\\''}\r\n---\r\n",
    ] {
        assert_eq!(read(text, ArrayReading::Auto).unwrap(), "1=int 2=long", "{text}");
    }
}

#[test]
fn an_array_may_be_one_union() {
    assert_eq!(read("['null', 'string']", ArrayReading::Auto).unwrap(), "1=[null,string]");
    assert_eq!(read("['null', 'string']", ArrayReading::Versions).unwrap(), "1=null 2=string");
    assert_eq!(
        read("[{'type': 'int'}, {'type': 'long'}]", ArrayReading::Union).unwrap(),
        "1=[int,long]"
    );
    let linked = "[{'type': 'fixed', 'name': 'A', 'size': 1}, {'type': 'array', 'items': 'A'}]";
    assert!(read(linked, ArrayReading::Auto).unwrap().starts_with("1=[{"));
}

#[test]
fn an_error_points_into_the_file() {
    for (text, error) in [
        ("'int'\n---\n\n{'type': 'lung'}", "test.avsc:4:10: "),
        ("[\n {'version': 1, 'schema': '{\\'type\\': \\'lung\\'}'}\n]", "test.avsc:2:39: "),
        ("[1, 2]", "test.avsc:1:2: this is a version number"),
        ("[]", "test.avsc: this holds no released version"),
        (
            "[{'subject': 'a', 'schema': 'int'}, {'subject': 'b', 'schema': 'int'}]",
            "test.avsc: this holds versions of the subjects `a` and `b`",
        ),
        (
            "[{'schemaType': 'PROTOBUF', 'schema': ''}]",
            "test.avsc:1:2: this version has the schema type `PROTOBUF`",
        ),
    ] {
        let actual = read(text, ArrayReading::Auto).unwrap_err();
        assert!(actual.starts_with(error), "{actual}");
    }
}

#[test]
fn deferring_versions_changes_no_report() {
    let mut blocked = 0;
    for seed in 0..120 {
        let (old, new) = avrovet_testgen::pair(seed);
        let other = avrovet_testgen::pair(seed + 1).0;
        let mut eager = History::new();
        let mut deferred = History::new();
        let mut rng = fastrand::Rng::with_seed(seed);
        for number in 1..=12 {
            let text = source(rng.choice([&old, &old, &old, &old, &other, &new]).unwrap());
            let Ok(parsed) = Schema::parse(&text) else { continue };
            eager.push(number.to_string(), parsed);
            deferred.push_deferred(number.to_string(), "test.avsc", move || Schema::parse(&text));
        }
        for &mode in Mode::ALL {
            let [expected, actual] = [&eager, &deferred].map(|history| {
                let subject = Subject::new("test", source(&new));
                report(subject.check(history, &policy(mode, |_| {})).unwrap())
            });
            assert_eq!(actual.render(Format::Json), expected.render(Format::Json), "{seed} {mode}");
            blocked += usize::from(actual.is_blocked());
        }
    }
    assert!(blocked > 100);
}

#[test]
fn a_version_that_fails_to_load_fails_the_check() {
    let mut history = History::new();
    history.push_deferred("1", "test.avsc", || Schema::parse(&source("'lung'")));
    history.push("2", schema("'int'"));
    let checked = Subject::new("test", source("'long'")).check(&history, &Policy::default());
    assert!(checked.unwrap_err().to_string().starts_with("test.avsc:1:1: "));
}

fn read_with(text: &str, referenced: &[&str]) -> Result<Vec<String>, String> {
    let own_copy = source("{'type': 'fixed', 'name': 'Id', 'size': 99}");
    let mut history = avrovet_core::History::new();
    history.add_references(referenced.iter().map(|text| source(text)));
    let read = history.read(
        &source(text),
        &avrovet_core::SharedTypes::new([own_copy]),
        avrovet_core::ArrayReading::Auto,
    );
    read.map_err(|error| error.to_string())?;
    Ok(history
        .versions()
        .map(|(_, schema)| schema.unwrap().canonical_form().replace('"', ""))
        .collect())
}

#[test]
fn each_of_several_documents_is_one_version() {
    let union =
        "[{'type': 'fixed', 'name': 'A', 'size': 1}, {'type': 'fixed', 'name': 'B', 'size': 1}]";
    for separator in ["\n---\n", "\r\n", "\n// next\n", "\n\u{feff}", ""] {
        let versions = read_with(&[union, union].join(separator), &[]).unwrap();
        assert_eq!(versions, ["[{name:A,type:fixed,size:1},{name:B,type:fixed,size:1}]"; 2]);
    }
    assert!(read_with("'int'\n{'type': }\n'long'", &[]).unwrap_err().starts_with("test.avsc:2:10"));
}

#[test]
fn a_pinned_reference_is_never_taken_from_the_proposals_types() {
    let order = |version| {
        format!(
            "{{'subject': 'order', 'version': {version}, 'schema': ['Id'], 'references': [{{'name': 'Id', 'subject': 'id', 'version': {version}}}]}}\n"
        )
    };
    let fixed = |size| format!("{{'type': 'fixed', 'name': 'Id', 'size': {size}}}");
    let id = |version| {
        format!("{{'subject': 'id', 'version': {version}, 'schema': {}}}\n", fixed(version))
    };
    let both = order(1) + &order(2);
    let pinned = ["[{name:Id,type:fixed,size:1}]", "[{name:Id,type:fixed,size:2}]"];
    assert!(read_with(&order(1), &[]).unwrap_err().contains("version 1 of the subject `id`"));
    assert!(read_with(&both, &[&id(1)]).unwrap_err().contains("version 2 of the subject `id`"));
    assert!(read_with(&both, &[&fixed(1)]).unwrap_err().contains("already stands for version 1"));
    assert_eq!(read_with(&order(1), &[&fixed(1)]).unwrap(), pinned[..1]);
    assert_eq!(read_with(&both, &[&id(2), &id(1)]).unwrap(), pinned);
    assert_eq!(read_with(&(id(1) + &both + &id(2)), &[]).unwrap(), pinned);
}

#[test]
fn a_response_of_a_registry_or_of_glue_is_a_version_and_can_be_unwrapped() {
    let responses = [
        r#"{"subject": "a", "version": 7, "schema": "\"int\""}"#,
        r#"{"SchemaDefinition": "\"int\"", "DataFormat": "AVRO", "VersionNumber": 7}"#,
    ];
    for response in responses.map(|text| Source::new("response.json", text)) {
        assert_eq!(response.unwrapped().as_deref(), Some("\"int\""));
        let mut history = History::new();
        history.read(&response, &SharedTypes::default(), ArrayReading::Auto).unwrap();
        assert!(history.versions().map(|(label, _)| label).eq(["7"]));
    }
    let other = Source::new("glue.json", r#"{"SchemaDefinition": "{}", "DataFormat": "JSON"}"#);
    assert!(
        History::new()
            .read(&other, &SharedTypes::default(), ArrayReading::Auto)
            .unwrap_err()
            .to_string()
            .contains("reads only Avro")
    );
    let unwrapped = [r#""\"int\"""#, r#""int""#, r#"{"type": "int", "schema": "{}"}"#]
        .map(|text| Source::new("a", text).unwrapped());
    assert_eq!(unwrapped, [Some("\"int\"".into()), None, None]);
}
