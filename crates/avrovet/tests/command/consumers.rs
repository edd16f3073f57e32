//! Named consumers, sinks and stated renames, as a repository declares them.

use crate::project::*;

const DISCOUNT: &str = r#"{"name": "discount", "type": "int", "default": 0}"#;

const SETTINGS: &str = r#"
[[consumer]]
name = "billing"
subject = "order"
schema = "billing/order.avsc"
owner = "@shop/billing"

[[consumer]]
name = "search"
subject = "order"
uses = ["Order.id"]
"#;

fn shop() -> Project {
    let project = Project::new();
    project
        .write("avrovet.toml", SETTINGS)
        .write("order.avsc", order(&[ID, DISCOUNT, NOTE]))
        .write("billing/order.avsc", order(&[ID, DISCOUNT]))
        .commit();
    project
}

#[test]
fn the_report_and_the_comment_name_each_harmed_service_and_its_owner() {
    let project = shop();
    project.write("order.avsc", order(&[ID, NOTE]));
    let report = project.json("check --git main");
    assert_eq!(rows(&report["subjects"], "subject verdict"), ["order blocked"]);
    assert_eq!(
        rows(&report["subjects"][0]["consumers"], "name status"),
        ["billing blocked", "search pass"]
    );
    for format in ["text", "markdown"] {
        project.run(&format!("check --git main --format {format}")).prints(1, "shop/billing");
    }
}

#[test]
fn a_field_that_nobody_uses_is_free_to_remove() {
    let project = shop();
    project
        .write("order.avsc", order(&[ID, DISCOUNT]))
        .run("check --git main")
        .prints(0, "free to remove");
}

#[test]
fn a_consumer_that_cannot_be_judged_is_a_gap() {
    for (file, text) in [
        ("billing/order.avsc", "{".to_owned()),
        ("avrovet.toml", SETTINGS.replace("\"order\"", "\"ordr\"")),
    ] {
        let project = shop();
        project.write("order.avsc", order(&[ID, DISCOUNT])).write(file, text);
        project.run("check --git main").prints(1, "unchecked-consumer");
    }
}

#[test]
fn consumers_says_who_reads_a_field() {
    let project = shop();
    let readers = |path| project.run(&format!("consumers --path {path}")).exits(0).out.clone();
    assert!(readers("Order.id").contains("billing") && readers("Order.id").contains("search"));
    assert!(
        readers("Order.discount").contains("billing")
            && !readers("Order.discount").contains("search")
    );
}

#[test]
fn a_consumer_on_the_command_line_needs_no_history() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).write("mine.avsc", order(&[ID, DISCOUNT]));
    project.run("check order.avsc --consumer billing=mine.avsc").prints(1, "lost-field");
}

#[test]
fn a_stated_rename_blocks_and_gets_its_alias() {
    let project = Project::new();
    project.write("order.avsc", order(&[NOTE, ID])).commit();
    project.write("order.avsc", order(&[ID, &NOTE.replace("note", "remark")]));
    project.run("check --git main").exits(0);
    project.run("check --git main --rename Order.note=remark").prints(1, "likely-rename");
    project.run("fix --git main --rename Order.note=remark").prints(0, r#""aliases": ["note"]"#);
    project.run("check --git main --rename Order.note=remrak").tells(2, "remrak");
}

#[test]
fn init_suggests_the_sink_that_a_connector_runs() {
    let project = Project::new();
    project.write("schemas/order.avsc", order(&[ID])).write(
        "connect/lake.json",
        r#"{"config": {"connector.class": "org.apache.iceberg.connect.IcebergSinkConnector", "value.converter": "io.confluent.connect.avro.AvroConverter"}}"#,
    );
    project.run("init").exits(0);
    assert!(String::from_utf8(project.read("avrovet.toml")).unwrap().contains(r#""iceberg""#));
}
