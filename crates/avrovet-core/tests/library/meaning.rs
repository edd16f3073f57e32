//! Changes that every reader decodes, and that still change what the data says.

use avrovet_core::{AliasPolicy, Deployment, Diff, Format, Impact, Mode, Policy, Source, Subject};

use crate::support::*;

fn connect(base: &str, name: &str, rest: &str) -> String {
    let package = if name.contains('.') { "io.debezium" } else { "org.apache.kafka.connect.data" };
    format!(
        "{{'name': 'a', 'type': ['null', {{'type': '{base}', 'connect.name': '{package}.{name}'{rest}}}], 'default': null}}"
    )
}

#[test]
fn connect_types_count_as_logical_types() {
    let scale = |scale| {
        connect("bytes", "Decimal", &format!(", 'connect.parameters': {{'scale': '{scale}'}}"))
    };
    let plain = |base, name| connect(base, name, "");
    for (old, new, witness) in [
        (
            plain("long", "time.Timestamp"),
            plain("long", "time.MicroTimestamp"),
            r#""2023-11-14T22:13:20Z"} is read as {"a": "1970-01-20T16:13:20Z""#,
        ),
        (
            plain("int", "time.Time"),
            plain("long", "time.NanoTime"),
            r#""22:13:20"} is read as {"a": "00:00:00.080""#,
        ),
        (
            plain("int", "Date"),
            plain("int", "time.Year"),
            r#""2023-11-14"} is read as {"a": 19675"#,
        ),
        (
            plain("double", "time.MicroDuration"),
            plain("double", "time.NanoDuration"),
            "is taken for a `double (io.debezium.time.NanoDuration)`",
        ),
        (plain("string", "time.ZonedTimestamp"), plain("string", "time.ZonedTime"), "is taken for"),
        (scale(2), scale(4), r#"19.99} is read as {"a": 0.1999"#),
        (scale(0), scale(-2), r#"1999} is read as {"a": 1999E+2"#),
    ] {
        let report = report(backward(&old, &new));
        let summary = report.findings()[0].witness().unwrap().summary();
        assert!(report.is_blocked() && summary.contains(witness), "{summary}");
        let diff = Diff::new(&schema(&old), &schema(&new)).unwrap();
        assert_eq!((diff.changes().len(), diff.deployment()), (1, Deployment::Neither), "{new}");
    }
}

#[test]
fn another_name_for_the_same_values_does_not_block() {
    let date = connect("int", "time.Date", "");
    assert_eq!(outline(backward(&date, &connect("int", "Date", ""))), [""; 0]);
    assert_eq!(
        outline(backward(&date, &connect("int", "Date", ", 'logicalType': 'date'"))),
        ["medium logical-type-changed R.a"]
    );
    let allowed = |values| {
        connect(
            "string",
            "data.Enum",
            &format!(", 'connect.parameters': {{'allowed': '{values}'}}"),
        )
    };
    assert_eq!(outline(backward(&allowed("a"), &allowed("a,b"))), [""; 0]);
}

#[test]
fn any_change_to_a_key_is_reported() {
    let old = "{'name': 'id', 'type': 'long'}";
    let new = "{'name': 'id', 'type': 'long', 'doc': 'x'}";
    let check = |name, text| {
        outline(
            Subject::new(name, source(text)).check(&history(&[old]), &Policy::default()).unwrap(),
        )
    };
    assert_eq!(check("orders-key", new), ["high key-changed R"]);
    assert_eq!(check("orders-value", new), [""; 0]);
    assert_eq!(check("orders-key", "{'name': 'id',  'type': {'type': 'long'}}"), [""; 0]);
    let key =
        avrovet_core::Schema::parse(&Source::new("orders-key.avsc", source(new).text())).unwrap();
    assert_eq!(Diff::new(&schema(old), &key).unwrap().changes()[0].impact(), Impact::Unsafe);
}

#[test]
fn the_alias_policy_reaches_every_rule() {
    let with = |aliases, mode, old: &str, new: &str| {
        outline(review(&[old], new, &policy(mode, |policy| policy.aliases = aliases)))
    };
    let field =
        |name, ty: &str| format!("{{'name': {name}, 'type': ['null', {ty}], 'default': null}}");
    let old = "'a'";
    let new = "'b', 'aliases': ['a']";
    for mode in [Mode::Backward, Mode::Forward] {
        assert!(
            with(AliasPolicy::Exact, mode, &field(old, "'int'"), &field(new, "'int'"))[0]
                .starts_with("high alias-policy")
        );
    }
    let behind = |from: &str, to: &str| {
        with(AliasPolicy::Both, Mode::Forward, &field(old, from), &field(new, to))
    };
    assert!(behind(&decimal(9, 2), &decimal(9, 4)).contains(&"high decimal-changed R.b".into()));
    assert!(behind("'int'", "'string'").contains(&"high alias-policy R.b".into()));
    assert!(behind("'float'", "'long'").contains(&"medium lossy-promotion R.b".into()));
}

#[test]
fn a_rename_keeps_its_warning_when_the_type_changes_too() {
    let field =
        |name, ty| format!("{{'name': '{name}', 'type': ['null', '{ty}'], 'default': null}}");
    for (new, ty) in [("total_amount", "long"), ("amount_text", "string")] {
        assert_eq!(
            outline(backward(&field("amount", "int"), &field(new, ty))),
            [format!("high likely-rename R.{new}")]
        );
    }
    assert_eq!(outline(backward(&field("amount", "int"), &field("note", "string"))), [""; 0]);
}

#[test]
fn the_area_of_names_is_blocked_by_a_rename() {
    let areas =
        backward("{'name': 'zip', 'type': 'int'}", "{'name': 'zip_code', 'type': 'int'}").areas();
    let names = areas.iter().find(|area| area.area == "names and aliases").unwrap();
    assert_eq!(names.status.as_str(), "blocked");
}

#[test]
fn the_deployment_order_counts_lost_values() {
    let order = |old: &str, new: &str| Diff::new(&schema(old), &schema(new)).unwrap().deployment();
    let optional = |name| format!("{{'name': {name}, 'type': ['null', 'int'], 'default': null}}");
    assert_eq!(
        order(&optional("'a'"), &optional("'b', 'aliases': ['a']")),
        Deployment::ConsumersFirst
    );
    assert_eq!(
        (order("", &optional("'a'")), order(&optional("'a'"), "")),
        (Deployment::Either, Deployment::Either)
    );
    let symbols = |symbols| {
        format!("{{'type': 'enum', 'name': 'E', 'symbols': ['U'{symbols}], 'default': 'U'}}")
    };
    assert_eq!(order(&symbols(""), &symbols(", 'A'")), Deployment::ConsumersFirst);
    assert_eq!(order("'long'", "'double'"), Deployment::Neither);
}

#[test]
fn an_unchanged_schema_passes_only_the_modes_that_its_history_holds() {
    let text =
        report(review(&["'long'", "'int'"], "'int'", &Policy::default())).render(Format::Markdown);
    assert!(
        text.contains("Passing modes:** BACKWARD, FORWARD, FORWARD_TRANSITIVE, FULL, NONE\n"),
        "{text}"
    );
}
