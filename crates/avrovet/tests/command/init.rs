//! `init`, and the settings that it writes.

use crate::project::*;

fn subjects(project: &Project) -> Vec<String> {
    let mut subjects = rows(&project.json("check --git main")["subjects"], "subject");
    subjects.sort();
    subjects.dedup();
    subjects
}

#[test]
fn each_usual_layout_of_versions_is_recognised() {
    for (layout, pattern) in [
        ("schemas/order-v#.avsc", "schemas/{subject}-v{version}.avsc"),
        ("v#/order.avsc", "v{version}/{subject}.avsc"),
        ("avro/Order/v#/Order.avsc", "avro/{subject}/v{version}/{subject}.avsc"),
        ("order.#.avsc", "./{subject}.{version}.avsc"),
        ("s/7/#/shop.v7_#.order.avsc", "s/{version}/shop.v{version}.{subject}.avsc"),
        ("s/#/1/order.avsc", "s/{version}/{subject}.avsc"),
        ("order/v#.avsc", "{subject}/v{version}.avsc"),
        ("1.#.0/events/order.avsc", "{version}/events/{subject}.avsc"),
    ] {
        let project = Project::new();
        project.write(&layout.replace('#', "9"), order(&[ID]));
        project.write(&layout.replace('#', "10"), order(&[ID, NOTE]));
        project.run("init").prints(0, pattern).prints(0, "\n  avrovet check\n");
        project.run("check").exits(0);
        project.write(&layout.replace('#', "11"), order(&[NARROW_ID]));
        project.run("check").prints(1, "type-mismatch");
    }
}

#[test]
fn a_number_in_a_name_is_no_version_of_another_type() {
    let project = Project::new();
    for (file, name) in
        [("sensor-1", "Heat"), ("sensor-2", "Wind"), ("OrderV1", "OrderV1"), ("sha-256", "Sum")]
    {
        project.write(&format!("{file}.avsc"), record(name, &[ID]));
    }
    assert!(!project.run("init --print").exits(0).out.contains("versions ="));
}

#[test]
fn output_and_fixtures_are_left_out_but_no_domain_of_such_a_name() {
    let project = Project::new();
    project.write("api/pom.xml", "");
    for folder in ["api/src/main/avro", "api/target/classes", "api/src/test/resources", "tests"] {
        project.write(&format!("{folder}/order.avsc"), order(&[ID]));
    }
    project.write("events/build/started.avsc", record("Started", &[ID]));
    project.write("events/test/passed.avsc", record("Passed", &[ID])).commit();
    project.run("init").prints(0, "api/target (build output)").prints(0, "check --git main");
    assert_eq!(subjects(&project), ["order", "passed", "started"]);
    assert_eq!(project.json("check --git main")["findings"], serde_json::json!([]));
}

#[test]
fn a_folder_is_shared_only_if_all_of_it_is_used() {
    let project = Project::new();
    let to = r#"{"name": "to", "type": "Address"}"#;
    project
        .write("common/address.avsc", record("Address", &[ID]))
        .write("events/order.avsc", order(&[to]));
    assert!(project.run("init --print").out.contains("refs = [\n  \"common\","));
    project.write("common/refund.avsc", record("Refund", &[ID]));
    assert!(!project.run("init --print").out.contains("refs ="));
}

#[test]
fn namesakes_become_subjects_of_their_own() {
    let project = Project::new();
    for team in ["billing", "shipping"] {
        project.write(&format!("{team}/avro/event.avsc"), record(team, &[ID]));
        for version in 1..=2 {
            project.write(
                &format!("{team}/v{version}/state.avsc"),
                record(&format!("{team}State"), &[ID]),
            );
        }
    }
    project.commit();
    project.run("check --git main").tells(2, "`avrovet init`");
    project.run("init").exits(0);
    assert_eq!(
        subjects(&project),
        ["billing-event", "billing.state", "shipping-event", "shipping.state"]
    );
}

#[test]
fn two_files_of_one_subject_get_the_pattern_as_advice() {
    let project = Project::new();
    project
        .write("avro/v1/order.avsc", order(&[ID]))
        .write("avro/v2/order.avsc", order(&[ID]))
        .commit();
    project
        .run_in("avro", "check --git main")
        .tells(2, r#"versions = ["avro/v{version}/{subject}.avsc"]"#);
}

#[test]
fn it_overwrites_nothing_and_needs_a_schema() {
    let project = Project::new();
    project.run("init").tells(2, "found no");
    project.run("init gone").tells(2, "gone is no folder");
    project.write("order.avsc", order(&[ID])).write("avrovet.toml", "not even TOML");
    project.run("init").tells(2, "avrovet.toml is already there");
    project.run("init --print").prints(0, "version = 1");
    assert_eq!(project.read("avrovet.toml"), b"not even TOML");
}

#[test]
fn a_record_that_another_uses_can_be_a_subject_too() {
    let idl = |ty| {
        format!(
            r#"@namespace("shop") protocol P {{ record Address {{ {ty} zip; }} record Order {{ Address to; }} }}"#
        )
    };
    let project = Project::new();
    project.write("shop.avdl", idl("long")).commit();
    project.run("init --print").prints(0, r#"# subjects = ["shop.Address"]"#);
    project
        .write("avrovet.toml", r#"subjects = ["Address", "Adress"]"#)
        .write("shop.avdl", idl("int"));
    let report = project.json("check --git main");
    assert_eq!(
        rows(&report["subjects"], "subject verdict"),
        ["shop blocked", "shop.Address blocked"]
    );
    assert_eq!(rows(&report["findings"], "rule"), ["type-mismatch", "unmatched-pattern"]);
}
