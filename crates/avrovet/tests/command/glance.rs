//! The text report, as someone reads it at a glance.

use crate::project::*;

fn pair(old: &str, new: &str) -> Project {
    let project = Project::new();
    project.write("old.avsc", old).write("order.avsc", new);
    project
}

#[test]
fn a_pass_says_what_changed_who_deploys_first_and_for_whom() {
    let project = pair(&order(&[NARROW_ID]), &order(&[ID]));
    let run = project.run("check order.avsc --against old.avsc");
    let labels: Vec<&str> =
        run.exits(0).out.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(labels, ["changed", "deploy", "registry", "holds for", "compatible"]);
    run.prints(0, "consumers first");
    project.run("check order.avsc --against old.avsc --areas").prints(0, "names and aliases");
}

#[test]
fn nothing_beside_a_blocker_reads_like_a_pass() {
    let time = |unit| {
        order(&[&format!(
            r#"{{"name": "at", "type": {{"type": "long", "logicalType": "timestamp-{unit}"}}}}"#
        )])
    };
    let run = pair(&time("millis"), &time("micros")).run("check order.avsc --against old.avsc");
    assert!(run.exits(1).out.lines().last().unwrap().starts_with("blocked:"));
    assert!(
        ["pass", "compatible", "holds for"].iter().all(|word| !run.out.contains(word)),
        "{}",
        run.out
    );
}

#[test]
fn one_mistake_in_many_files_is_one_entry_with_one_acceptance() {
    let project = Project::new();
    let write_all = |field| {
        for number in 0..25 {
            project
                .write(&format!("event{number}.avsc"), record(&format!("Event{number}"), &[field]));
        }
    };
    write_all(ID);
    project.commit();
    write_all(NARROW_ID);
    let run = project.run("check --git main");
    let lines: Vec<&str> = run.prints(1, "by its git history").out.lines().collect();
    assert!(lines.len() <= 40, "{}", run.out);
    assert_eq!(["critical[", "[[accept]]"].map(|mark| run.out.matches(mark).count()), [1, 1]);
    assert!((0..25).all(|number| run.out.contains(&format!("event{number}.avsc:"))));
    assert!(lines.last().unwrap().starts_with("blocked: 25 of 25 subjects"));
    assert_eq!(project.json("check --git main")["findings"].as_array().unwrap().len(), 25);

    let entry = lines
        .iter()
        .skip_while(|line| !line.contains("[[accept]]"))
        .take_while(|line| !line.is_empty());
    project.write("avrovet.toml", entry.copied().collect::<Vec<_>>().join("\n"));
    project.run("check --git main").exits(0);
}

#[test]
fn different_causes_keep_their_own_entries() {
    let fields = |first, second| {
        order(&[&format!(
            r#"{{"name": "a", "type": "{first}"}}, {{"name": "b", "type": "{second}"}}"#
        )])
    };
    let run = pair(&fields("long", "string"), &fields("int", "boolean"))
        .run("check order.avsc --against old.avsc");
    assert_eq!(run.out.matches("= witness:").count(), 2);
}

#[test]
fn like_notes_are_one() {
    let project = Project::new();
    for name in ["a", "b", "c", "d"] {
        project.write(&format!("{name}/address.avsc"), record(&format!("{name}Address"), &[ID]));
        let to = format!(r#"{{"name": "to", "type": "{name}Address"}}"#);
        project.write(&format!("{name}/order.avsc"), record(name, &[&to]));
    }
    let run = project.run("validate a/order.avsc b/order.avsc c/order.avsc d/order.avsc");
    assert_eq!(run.prints(0, "Likewise for `b/order.avsc`").out.matches("note:").count(), 1);
}

#[test]
fn validate_lists_info_only_when_asked() {
    let project = pair("", &order(&[ID]));
    assert_eq!(project.run("validate order.avsc").out.lines().count(), 1);
    project.run("validate order.avsc --advisory").prints(0, "info[fields-without-default]");
}

#[test]
fn a_released_file_may_get_new_docs_and_nothing_else() {
    let project = Project::new();
    let id = |doc| format!(r#"{{"name": "id", "type": "long", "doc": "{doc}"}}"#);
    project.write("avrovet.toml", r#"versions = ["{subject}-v{version}.avsc"]"#);
    project.write("order-v1.avsc", order(&[&id("a")])).commit();
    project.write("order-v1.avsc", order(&[&id("b")])).run("check --git main").exits(0);
    project
        .write("order-v1.avsc", order(&[&id("b"), NOTE]))
        .run("check --git main")
        .prints(1, "at `Order.note`");
}

#[test]
fn a_bundle_can_be_indented() {
    let big =
        r#"{"name": "n", "type": "double", "default": 1.00000000000000000001, "doc": "a, {b}"}"#;
    let project = pair("", &order(&[big]));
    let pretty = project.run("bundle order.avsc --pretty");
    assert!(pretty.prints(0, "1.00000000000000000001").out.contains("\n  \"fields\": [\n"));
    assert_eq!(pretty.json(), project.run("bundle order.avsc").json());
}
