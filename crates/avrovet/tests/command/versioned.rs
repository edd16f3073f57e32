//! Subjects whose versions are files.

use crate::project::*;

fn versioned(pattern: &str) -> Project {
    let project = Project::new();
    project.write("avrovet.toml", format!("versions = [\"{pattern}\"]\n"));
    project
}

fn released() -> Project {
    let project = versioned("schemas/{subject}-v{version}.avsc");
    project
        .write("schemas/order-v2.avsc", order(&[ID]))
        .write("schemas/order-v9.avsc", order(&[ID, NOTE]))
        .commit();
    project
}

#[test]
fn a_new_file_is_the_next_version_in_numeric_order() {
    let project = released();
    assert_eq!(
        rows(&project.json("check --git main")["subjects"], "subject status"),
        ["order unchanged"]
    );
    project.write("schemas/order-v10.avsc", order(&[ID, REQUIRED_NOTE]));
    for command in
        ["check --git main", "check schemas/order-v10.avsc --git main", "check schemas", "check"]
    {
        project.run(command).prints(0, "compatible: `order`");
        let report = project.json(&format!("{command} --mode BACKWARD_TRANSITIVE"));
        assert_eq!(
            rows(&report["findings"], "rule versions location/file"),
            ["missing-default [2] schemas/order-v10.avsc"],
            "{command}"
        );
    }
    for source in ["", "--git main"] {
        assert_eq!(
            rows(&project.json(&format!("audit {source}"))["findings"], "versions origin/version"),
            ["[2] 10"]
        );
        assert_eq!(
            rows(
                &project.json(&format!("log schemas/order-v2.avsc {source}"))["versions"],
                "version"
            ),
            ["10", "9", "2"]
        );
    }
}

#[test]
fn each_of_several_new_versions_is_checked() {
    let project = released();
    project
        .write("schemas/order-v10.avsc", order(&[NARROW_ID]))
        .write("schemas/order-v11.avsc", order(&[NARROW_ID, NOTE]));
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "rule location/file"),
        ["type-mismatch schemas/order-v10.avsc"]
    );

    let between = released();
    between.write("schemas/order-v2.1.avsc", order(&[r#"{"name": "id", "type": "double"}"#]));
    assert_eq!(
        rows(&between.json("check --git main --quiet")["findings"], "rule versions location/file"),
        ["type-mismatch [2.1] schemas/order-v9.avsc"]
    );
}

#[test]
fn editing_or_deleting_a_released_version_is_a_finding() {
    let project = released();
    let findings =
        || rows(&project.json("check --git main")["findings"], "severity rule location/file");
    project.write("schemas/order-v2.avsc", format!("\n{}", order(&[ID])));
    assert!(findings().is_empty());
    project.write("schemas/order-v2.avsc", order(&[NARROW_ID]));
    assert_eq!(findings(), ["high released-version-edited schemas/order-v2.avsc"]);
    project.git("rm --force schemas/order-v2.avsc");
    assert_eq!(findings(), ["medium released-version-edited schemas/order-v2.avsc"]);
    project.commit();
    assert_eq!(
        rows(&project.json("audit --git main")["subjects"][0]["history"], "version backward"),
        ["2 pass"]
    );

    let newest = released();
    newest.write(
        "schemas/order-v9.avsc",
        order(&[ID, NOTE, r#"{"name": "more", "type": ["null", "int"]}"#]),
    );
    newest.run("fix --git main --write").tells(1, "released-version-edited");
}

#[test]
fn a_folder_of_one_version_has_its_own_shared_types() {
    let project = versioned("v{version}/{subject}.avsc");
    let uses_address = order(&[r#"{"name": "to", "type": "Address"}"#]);
    project
        .write("v1.9/order.avsc", &uses_address)
        .write("v1.9/address.avsc", record("Address", &[ID]));
    project
        .write("v1.10/order.avsc", &uses_address)
        .write("v1.10/address.avsc", record("Address", &[NARROW_ID]));
    project.run("validate .").exits(0);
    assert_eq!(
        rows(&project.json("audit")["findings"], "rule versions subjects"),
        ["type-mismatch [1.9] [address,order]"]
    );
    assert_eq!(
        rows(&project.json("check v1.10/order.avsc")["findings"], "rule subjects"),
        ["type-mismatch [order]"]
    );
}

#[test]
fn of_several_equal_versions_the_first_brought_the_break() {
    let project = versioned("v{version}/{subject}.avsc");
    for (number, field) in [ID, ID, NARROW_ID, NARROW_ID].into_iter().enumerate() {
        project.write(&format!("v{number}/order.avsc"), order(&[field]));
    }
    let report = project.json("audit v0/order.avsc");
    assert_eq!(rows(&report["findings"], "versions origin/version"), ["[0,1] 2"]);
    assert_eq!(
        rows(&report["subjects"], "audit/versions audit/version audit/replays_from"),
        ["4 3 2"]
    );
    project.run("audit --write-baseline known.json").exits(0);
    project.run("check v2/order.avsc --baseline known.json").prints(0, "1 known break");
}

#[test]
fn a_subject_that_moves_to_versioned_files_keeps_its_past() {
    let project = versioned("{subject}-v{version}.avsc");
    project.write("order.avsc", order(&[ID])).commit();
    project.git("rm order.avsc");
    project
        .write("order-v2.avsc", order(&[NARROW_ID]))
        .run("check --git main")
        .prints(1, "type-mismatch");
    project.write("order-v2.avsc", order(&[ID])).run("check --git main").exits(0);
}

#[test]
fn a_pattern_that_cannot_work_is_said_to_be_so() {
    let project = released();
    project.write("schemas/order-v02.avsc", order(&[ID])).run("check").tells(2, "are both version");
    project
        .write("avrovet.toml", "versions = [\"{subject}.avsc\"]")
        .run("check")
        .tells(2, "avrovet.toml:1:13: a pattern of versions needs");
    project.write("avrovet.toml", "versions = [\"schema/{subject}-v{version}.avsc\"]");
    project.run("check --git main").prints(1, "the `versions` pattern");
}

#[test]
fn each_of_many_new_versions_gets_the_verdict_that_it_gets_as_the_highest() {
    let mut rng = fastrand::Rng::with_seed(1);
    let fields = [
        ID,
        NARROW_ID,
        NOTE,
        REQUIRED_NOTE,
        r#"{"name": "notes", "type": "string", "default": ""}"#,
    ];
    for mode in ["BACKWARD", "FULL", "FORWARD_TRANSITIVE", "FULL_TRANSITIVE"] {
        let project = Project::new();
        project.write(
            "avrovet.toml",
            format!("mode = '{mode}'\nversions = ['{{subject}}-v{{version}}.avsc']"),
        );
        let mut alone = Vec::new();
        let verdicts = || {
            let keys =
                "file verdict status registry/reason passing_modes history blockers deployment";
            rows(&project.json("check --git main")["subjects"], keys)
        };
        for version in 1..=9 {
            let chosen = [fields[rng.usize(..2)], fields[rng.usize(2..fields.len())]];
            project.write(&format!("order-v{version}.avsc"), order(&chosen[..rng.usize(1..=2)]));
            if version < 3 {
                project.commit();
            } else {
                alone.extend(verdicts().pop());
            }
        }
        assert_eq!(verdicts(), alone, "{mode}");
    }
}
