use crate::project::*;

const COMMON: &str = "@namespace(\"shop\") protocol Common {\n  record Address { long id; }\n  enum Unused { A }\n}\n";
const SHOP: &str = "@namespace(\"shop\") protocol Shop {\n  import idl \"../common.avdl\";\n  record Line { int n; }\n  record Order { Address to; array<Line> lines; }\n  record Refund { Address to; }\n}\n";

#[test]
fn the_subjects_are_the_main_schema_or_else_the_types_that_no_other_uses() {
    let project = Project::new();
    project.write("common.avdl", utf16(COMMON)).write("s/shop.avdl", SHOP);
    assert_eq!(
        rows(&project.json("validate s/shop.avdl")["subjects"], "subject"),
        ["shop.Order", "shop.Refund"]
    );
    project
        .run("fingerprint s/shop.avdl")
        .tells(2, "choose one with `--type`: shop.Order, shop.Refund");
    project
        .run("fingerprint s/shop.avdl --type Line")
        .prints(0, r#"{"name":"shop.Line","type":"record","fields":[{"name":"n","type":"int"}]}"#);
    project.write(
        "main.avdl",
        "namespace shop; schema Line; record Line { int n; } record Other { Line line; }",
    );
    assert_eq!(rows(&project.json("validate main.avdl")["subjects"], "subject"), ["main"]);
    project
        .write("circle.avdl", "protocol P { record A { B? b; } record B { A? a; } }")
        .run("validate circle.avdl")
        .prints(0, "valid");
}

#[test]
fn imports_are_read_at_their_own_revision_and_a_finding_points_into_them() {
    let project = Project::new();
    project.write("common.avdl", COMMON).write("s/shop.avdl", SHOP).commit();
    project.write("common.avdl", COMMON.replace("long", "int"));
    let findings = &project.json("check --git main")["findings"];
    assert_eq!(
        rows(findings, "path location/file location/line subjects"),
        ["Address.id common.avdl 2 [shop.Address,shop.Order,shop.Refund]"]
    );
    project.commit();
    project.write("s/shop.avdl", SHOP.replace("Refund { ", "Refund { int? n = null; "));
    project.run("check s --git main").prints(0, "compatible");
    project.run("check s --git main --mode BACKWARD_TRANSITIVE").prints(1, "type-mismatch");
}

#[test]
fn idl_that_does_not_compile_is_a_finding_at_its_line() {
    let project = Project::new();
    project
        .write("a.avdl", "protocol P {\n  record A {\n    int n\n  }\n}\n")
        .write("s/shop.avdl", SHOP);
    assert_eq!(
        rows(&project.json("validate a.avdl")["findings"], "rule location/file location/line"),
        ["unreadable-schema a.avdl 4"]
    );
    project.run("validate s/shop.avdl").prints(1, "import not found");
    project
        .write("deep.avdl", format!("schema {};", "array<".repeat(100_000)))
        .run("validate deep.avdl")
        .tells(2, "limit of 200 levels");
}

#[test]
fn a_second_definition_passes_if_it_is_equal_and_can_be_diffed_if_not() {
    let project = Project::new();
    let again = |symbols: &str| {
        format!(
            "@namespace(\"shop\") protocol P {{\n import idl \"common.avdl\";\n enum Unused {{ {symbols} }}\n record R {{ Unused u; }} }}"
        )
    };
    project
        .write("common.avdl", COMMON)
        .write("same.avdl", again("A"))
        .write("other.avdl", again("A, B"));
    project.run("validate same.avdl").prints(0, "valid");
    project.run("validate other.avdl").prints(1, "other.avdl:3:7");
    project.run("diff same.avdl other.avdl").prints(0, "gains the symbol `B`");
}

#[test]
fn a_protocols_types_are_schemas_and_lend_themselves_to_other_files() {
    let project = Project::new();
    project.write("p.avpr", r#"/* c */ {"protocol": "P", "namespace": "shop", "types": [{"type": "fixed", "name": "Address", "size": 2}]}"#);
    project
        .write("order.avsc", order(&[r#"{"name": "to", "type": "Address"}"#]))
        .run("validate .")
        .prints(0, "2 schemas");
    project.run("decode --schema p.avpr --hex 6869").prints(0, "\"hi\"");
}

#[test]
fn a_type_that_moves_to_another_file_is_still_checked() {
    let project = Project::new();
    project
        .write("p.avdl", "protocol P { record A { long id; } record B {} }")
        .write("q.avdl", "protocol Q { record C {} }")
        .commit();
    project
        .write("p.avdl", "protocol P { record B {} }")
        .write("q.avdl", "protocol Q { record C {} record A { int id; } }");
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "rule path"),
        ["type-mismatch A.id"]
    );
}

#[test]
fn fix_writes_every_subject_of_a_file_and_the_files_that_it_imports() {
    let project = Project::new();
    project.write("common.avdl", COMMON).write("s/shop.avdl", SHOP).commit();
    let add = |text: &str, field| text.replace("; }\n", &format!("; {field} }} // kept\r\n"));
    project.write("common.avdl", add(COMMON, "int? n;")).write("s/shop.avdl", add(SHOP, "int? m;"));
    project
        .run("check --git main --format github")
        .prints(1, "::error file=common.avdl,line=2,col=34");
    project.run("fix --git main --write").tells(0, "No blocker is left");
    assert_eq!(project.read("common.avdl"), add(COMMON, "int? n = null;").as_bytes());
    assert_eq!(project.read("s/shop.avdl"), add(SHOP, "int? m = null;").as_bytes());
}

#[test]
fn messages_are_checked_against_git_files_and_folders() {
    let project = Project::new();
    let api = |messages: &str| format!("protocol Api {{ {messages} }}");
    project.write("new/api.avdl", api("void ping(); void put();")).commit();
    project
        .write("old/api.avdl", api("void ping(); void put();"))
        .write("new/api.avdl", api("void put();"));
    for arguments in [
        "check new --git main",
        "check new --against old",
        "check new/api.avdl --against old/api.avdl",
    ] {
        assert_eq!(
            rows(&project.json(arguments)["findings"], "rule path subjects"),
            ["missing-message ping [api#messages]"]
        );
    }
    project.run("diff old new").prints(0, "message-removed");
    project.run("diff main:new/api.avdl new/api.avdl").prints(0, "message-removed");
    project.commit();
    project.write("new/api.avdl", api("void put(int n = 0);"));
    project.run("check new --git main").prints(0, "compatible");
    project.run("check new --git main --mode BACKWARD_TRANSITIVE").prints(1, "missing-message");
}

#[test]
fn a_baseline_that_does_not_compile_gives_way_to_the_version_before_it() {
    let project = Project::new();
    let file = |id: &str| format!("record A {{ {id} id; }} record B {{}}");
    project.write("p.avdl", file("long")).commit();
    project.write("p.avdl", file("long long")).commit();
    project.write("p.avdl", file("int")).run("check --git main").prints(1, "type-mismatch");
}

#[cfg(unix)]
#[test]
fn an_import_that_never_ends_is_refused() {
    let project = Project::new();
    project
        .write("a.avdl", "import idl \"/dev/zero\";")
        .run("validate a.avdl")
        .tells(2, "no ordinary file");
}
