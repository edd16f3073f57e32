use avrovet_core::{Deployment, Diff, Format};

use crate::support::*;

fn changes(old: &str, new: &str) -> Vec<String> {
    let diff = Diff::new(&schema(old), &schema(new)).unwrap();
    diff.changes()
        .iter()
        .map(|change| {
            format!("{} {} {} {:?}", change.impact(), change.kind(), change.path(), change.breaks())
        })
        .collect()
}

fn size(symbols: &str, rest: &str) -> String {
    format!("{{'type': 'enum', 'name': 'Size', 'symbols': [{symbols}]{rest}}}")
}

#[test]
fn fields_are_paired_by_name_and_alias() {
    let a = "{'name': 'a', 'type': 'int'}";
    let b = "{'name': 'b', 'type': 'string', 'default': ''}";
    assert_eq!(changes(a, &format!("{a}, {b}")), ["safe field-added R.b []"]);
    assert_eq!(changes(&format!("{a}, {b}"), b), ["breaking field-removed R.a [Forward]"]);
    assert_eq!(changes(&format!("{a}, {b}"), a), ["code field-removed R.b []"]);
    assert_eq!(changes(&format!("{a}, {b}"), &format!("{b}, {a}")), ["safe fields-reordered R []"]);
    assert_eq!(
        changes(a, "{'name': 'z', 'aliases': ['a'], 'type': 'int'}"),
        ["breaking field-renamed R.z [Forward]"]
    );
    assert_eq!(
        changes(b, &b.replace("'b'", "'z', 'aliases': ['b']")),
        ["unsafe field-renamed R.z []"]
    );
    assert_eq!(
        changes(b, &b.replace("'b'", "'bb'")),
        ["unsafe field-removed R.b []", "unsafe field-added R.bb []"]
    );
}

#[test]
fn types_and_unions() {
    assert_eq!(changes("'int'", "'long'"), ["breaking type-promoted long [Forward]"]);
    assert_eq!(changes("'string'", "'bytes'"), ["unsafe type-promoted bytes []"]);
    assert_eq!(
        changes("'string'", "['null', 'string']"),
        ["breaking union-wrapped union [Forward]"]
    );
    assert_eq!(
        changes("['null', 'string']", "['string', 'null']"),
        ["safe branches-reordered union []"]
    );
    assert_eq!(
        changes("['null', 'long']", "['null', 'long', 'int']"),
        ["safe branch-added union []"]
    );
    assert_eq!(
        changes("['null', 'long']", "['null', 'string']"),
        ["breaking type-changed union [Backward, Forward]"]
    );
    assert_eq!(changes(&decimal(9, 2), &decimal(9, 4)), ["unsafe logical-type-changed bytes []"]);
}

#[test]
fn named_types() {
    assert_eq!(
        changes(&size("'S'", ""), &size("'S', 'M'", "")),
        ["breaking symbol-added Size [Forward]"]
    );
    assert_eq!(
        changes(&size("'S'", ", 'default': 'S'"), &size("'S', 'M'", ", 'default': 'S'")),
        ["unsafe symbol-added Size []"]
    );
    assert_eq!(
        changes(&size("'S', 'M'", ""), &size("'M', 'S'", ", 'default': 'S'")),
        ["safe symbols-reordered Size []", "safe default-added Size []"]
    );
    assert_eq!(
        changes(&size("'S'", ", 'namespace': 'a'"), &size("'S'", ", 'namespace': 'b'")),
        ["code namespace-moved Size []"]
    );
    assert_eq!(
        changes(
            &size("'S'", ", 'namespace': 'a'"),
            &format!("['null', {}]", size("'S'", ", 'namespace': 'b'"))
        )[1],
        "unsafe namespace-moved Size []"
    );
    assert_eq!(
        changes(&size("'S'", ""), &size("'S'", ", 'aliases': ['Size']").replacen("Size", "Fit", 1)),
        ["breaking type-renamed Fit [Forward]"]
    );
}

#[test]
fn attributes_are_changes_that_leave_the_fingerprint_alone() {
    let old = "{'name': 'a', 'type': 'int', 'default': 1}";
    let new = "{'name': 'a', 'type': 'int', 'default': 2, 'doc': 'A', 'order': 'ignore', 'aliases': ['b'], 'pii': true}";
    let kinds: Vec<String> =
        changes(old, new).iter().map(|change| change.split(' ').nth(1).unwrap().into()).collect();
    assert_eq!(
        kinds,
        ["default-changed", "doc-changed", "order-changed", "aliases-changed", "property-changed"]
    );
    assert!(
        Diff::new(&schema(old), &schema(new))
            .unwrap()
            .render(Format::Text)
            .unwrap()
            .contains("The fingerprints are equal because")
    );
}

#[test]
fn a_respelling_and_a_moved_definition_are_no_change() {
    let old = "{'name': 'a', 'type': 'double', 'default': 1}, {'name': 'b', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 4}}";
    let new = format!(
        "{{'name': 'a', 'type': {{'type': 'double'}}, 'default': 1.0, 'order': 'ascending'}}, /* c */ {{'name': 'b', 'type': {}}}",
        decimal(4, 0)
    );
    assert_eq!(changes(old, &new), [""; 0]);
    let defined = size("'S'", "");
    assert_eq!(
        changes(
            &format!("{{'name': 'a', 'type': {defined}}}, {{'name': 'b', 'type': 'Size'}}"),
            &format!("{{'name': 'a', 'type': 'Size'}}, {{'name': 'b', 'type': {defined}}}")
        ),
        [""; 0]
    );
}

#[test]
fn a_refusal_that_no_edit_explains_is_a_quirk() {
    let own_alias = "{'name': 'a', 'aliases': ['a'], 'type': 'int'}";
    assert!(
        changes(own_alias, own_alias)
            .iter()
            .map(|change| &change[..22])
            .eq(["breaking checker-quirk"; 2])
    );
}

#[test]
fn the_deployment_order_heeds_misreads_too() {
    let order = |old: &str, new: &str| Diff::new(&schema(old), &schema(new)).unwrap().deployment();
    let orders = [
        order("'int'", "'int'"),
        order("'int'", "'long'"),
        order("'long'", "'int'"),
        order(&decimal(9, 2), &decimal(9, 4)),
    ];
    assert_eq!(
        orders,
        [
            Deployment::Either,
            Deployment::ConsumersFirst,
            Deployment::ProducersFirst,
            Deployment::Neither
        ]
    );
}

#[test]
fn two_long_defaults_are_shown_from_where_they_differ() {
    let field = |end| {
        schema(&format!("{{'name': 'a', 'type': 'string', 'default': '{}{end}'}}", "x".repeat(200)))
    };
    let diff = avrovet_core::Diff::new(&field("old"), &field("new")).unwrap();
    assert_eq!(
        diff.changes()[0].message(),
        "the default changes from `…xxxxxxxxxxxxxxxold\"` to `…xxxxxxxxxxxxxxxnew\"`"
    );
}

#[test]
fn a_doc_on_a_primitive_type_is_a_change() {
    let [old, new] = ["a", "b"]
        .map(|doc| format!("{{'name': 'id', 'type': {{'type': 'int', 'doc': '{doc}'}}}}"));
    let of_files = Diff::new(&schema(&old), &schema(&new)).unwrap();
    let mut of_folders = Diff::of_folders("old", "new");
    of_folders.add([("a".into(), Some(schema(&old)), Some(schema(&new)))]).unwrap();
    for diff in [of_files, of_folders] {
        assert!(
            diff.changes()
                .iter()
                .map(|change| (change.kind().as_str(), change.path()))
                .eq([("doc-changed", "R.id")])
        );
    }
}
