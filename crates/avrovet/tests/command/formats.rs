use serde_json::json;
use snapbox::{assert_data_eq, str};

use crate::project::*;

const CHECK: &str = "check 'new, 100%.avsc' --against old.avsc --subject orders";

fn broken() -> Project {
    let project = Project::new();
    project.write("old.avsc", order(&[ID])).write("new, 100%.avsc", order(&[ID, REQUIRED_NOTE]));
    project
}

/// A field name that is markup, a formula, a terminal escape and a workflow command at once.
fn awkward() -> Project {
    let name = r"=1+1`<b>[x](y)|@all\u001b[2J\u009b\n::error::]]>&";
    let project = Project::new();
    project
        .write("old.avsc", order(&[ID]))
        .write("new, 100%.avsc", record(name, &[&ID.replace("id", name)]));
    project
}

#[test]
fn text_shows_the_line_the_witness_and_the_fix() {
    assert_data_eq!(
        broken().run(CHECK).out,
        str![[r#"
critical[missing-default]: the new field `note` has no default, so consumers on the new schema cannot read old data
 --> new, 100%.avsc:3:12
  |
3 |   {"name": "note", "type": ["null", "string"]}
  |            ^^^^^^ Order.note: backward, against version 1
  |
  = witness: {"id": 0} fails: `note` is missing, and has no default
  = action: Give it `"default": null`, with `"null"` first in its union.
  = fix: Give `note` the default `null` (checked; `avrovet fix` applies it)
         -   {"name": "note", "type": ["null", "string"]}
         +   {"name": "note", "type": ["null", "string"], "default": null}

If this is intended, add to avrovet.toml:
  [[accept]]
  subject = "orders"
  rule = "missing-default"
  path = "Order.note"
  key = "05e7a7cf5bcc"
  reason = "Say why no consumer is harmed"

registry:   Confluent 8.3 refuses it: READER_FIELD_MISSING_DEFAULT_VALUE against version 1.
plan:       `orders` gets there in 2 safe releases; `avrovet plan` gives the steps
blocked: `orders` under BACKWARD; 1 critical, 1 info

"#]]
    );
}

#[test]
fn markdown_is_fit_for_a_comment() {
    assert_data_eq!(
        broken().run(&format!("{CHECK} --format markdown")).out,
        str![[r####"
### avrovet: blocked

`orders` under BACKWARD; 1 critical, 1 info.

- **Changes:** `Order.note`: the field `note` of type `null or string` is added, without a default
- **Deploy:** producers first: new consumers throw on old data, misread it or lose values of it, so drain that before they upgrade
- **Registry:** Confluent 8.3 refuses it: READER_FIELD_MISSING_DEFAULT_VALUE against version 1.

#### Findings

- **critical** `missing-default` at `Order.note`: the new field `note` has no default, so consumers on the new schema cannot read old data
  - where: `new, 100%.avsc:3:12`; backward, against version 1
  - witness: {"id": 0} fails: `note` is missing, and has no default
  - action: Give it `"default": null`, with `"null"` first in its union.
  - fix: Give `note` the default `null` (checked; `avrovet fix` applies it)
  - if this is intended, add to `avrovet.toml`:
    ```toml
    [[accept]]
    subject = "orders"
    rule = "missing-default"
    path = "Order.note"
    key = "05e7a7cf5bcc"
    reason = "Say why no consumer is harmed"
    ```

Plan: `orders` gets there in 2 safe releases; `avrovet plan` gives the steps.

<details><summary>What changed</summary>

| Impact | Breaks | Path | Change |
|---|---|---|---|
| breaking | backward | `Order.note` | the field `note` of type `null or string` is added, without a default<br>the new field `note` has no default, so consumers on the new schema cannot read old data |

</details>

<details><summary>Review areas</summary>

| Area | Status | Evidence | Action |
|---|---|---|---|
| structure | pass | No new fault under the target `portable`. | None. |
| backward | blocked | 1 finding: `missing-default`. | Clear `Order.note` first. |
| forward | unchecked | BACKWARD does not ask for it. | Check it if producers may upgrade first. |
| history | pass | Compared with version 1, the only one. | None. |
| names and aliases | pass | Names match under the alias policy `reader`. | None. |
| logical types | pass | No value changes its meaning. | None. |
| registry | blocked | Confluent 8.3 refuses it: READER_FIELD_MISSING_DEFAULT_VALUE against version 1. | Clear the cause, or release under a new subject. |

</details>

"####]]
    );
    let project = broken();
    let fields = (0..900).map(|at| ID.replace("id", &format!("f{at}"))).collect::<Vec<_>>();
    let long = project
        .write("new, 100%.avsc", order(&fields.iter().map(String::as_str).collect::<Vec<_>>()))
        .run(&format!("{CHECK} --format markdown"));
    assert!(
        long.prints(1, "left out, to fit a comment").prints(1, "900 critical").out.len() < 65_536
    );
}

#[test]
fn github_escapes_properties_and_messages() {
    assert_data_eq!(
        broken().run(&format!("{CHECK} --format github")).out,
        str![[r#"
::error file=new%2C 100%25.avsc,line=3,col=12,endColumn=18,title=avrovet missing-default (critical)::Order.note: the new field `note` has no default, so consumers on the new schema cannot read old data (backward, against version 1)%0Awitness: {"id": 0} fails: `note` is missing, and has no default%0Aaction: Give it `"default": null`, with `"null"` first in its union.%0Afix: Give `note` the default `null` (checked; `avrovet fix` applies it)
avrovet: blocked: `orders` under BACKWARD; 1 critical, 1 info

"#]]
    );
}

#[test]
fn gitlab_has_the_required_keys_and_a_fingerprint_that_outlives_line_numbers() {
    let project = broken();
    let issues = project.run(&format!("{CHECK} --format gitlab")).json();
    assert_eq!(
        rows(&issues, "check_name severity location/path location/lines/begin"),
        ["missing-default blocker new, 100%.avsc 3"]
    );
    let moved = project
        .write("new, 100%.avsc", format!("\n\n{}", order(&[ID, REQUIRED_NOTE])))
        .run(&format!("{CHECK} --format gitlab"))
        .json();
    assert_eq!(
        (issues[0]["fingerprint"].as_str().map(str::len), &moved[0]["fingerprint"]),
        (Some(32), &issues[0]["fingerprint"])
    );
}

#[test]
fn sarif_has_rules_regions_and_fixes() {
    let log = broken().run(&format!("{CHECK} --format sarif")).json();
    let run = &log["runs"][0];
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        (&log["version"], &run["tool"]["driver"]["rules"][0]["id"], &result["level"]),
        (&json!("2.1.0"), &result["ruleId"], &json!("error"))
    );
    let place = json!({"artifactLocation": {"uri": "new%2C%20100%25.avsc"}, "region": {"startLine": 3, "startColumn": 12, "endLine": 3, "endColumn": 18}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(
        result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"],
        ", \"default\": null"
    );
}

#[test]
fn junit_is_well_formed_whatever_the_names() {
    let xml = awkward().run(&format!("{CHECK} --format junit")).out;
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(element) => {
                elements.push(String::from_utf8_lossy(element.name().as_ref()).into_owned())
            }
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements, ["testsuites", "testsuite", "testcase", "failure"]);
    assert!(xml.contains(r#"tests="1" failures="1""#));
}

#[test]
fn names_stay_text_in_every_format() {
    let project = awkward();
    for command in [CHECK, "diff old.avsc 'new, 100%.avsc'"] {
        for format in ["text", "markdown", "csv"] {
            let out = project.run(&format!("{command} --format {format}")).out;
            assert!(
                out.contains("=1+1")
                    && !out.contains(['\x1b', '\u{9b}'])
                    && !out.contains("\n::error"),
                "{format}: {out}"
            );
        }
        let csv = project.run(&format!("{command} --format csv")).out;
        assert!(
            csv.contains(",'=1+1") && !csv.contains(",=1+1") && !csv.contains(",\"=1+1"),
            "{csv}"
        );
        let markdown = project.run(&format!("{command} --format markdown")).out;
        let outside_code: String =
            markdown.lines().flat_map(|line| line.split('`').step_by(2)).collect();
        assert!(
            !["<b>", "[x](", "@all"].iter().any(|markup| outside_code.contains(markup)),
            "{markdown}"
        );
    }
    let annotations = project.run(&format!("{CHECK} --format github")).out;
    assert!(
        annotations
            .lines()
            .all(|line| line.starts_with("::error file=new%2C") || line.starts_with("avrovet: ")),
        "{annotations}"
    );
}

#[cfg(unix)]
#[test]
fn the_request_reaches_curl_as_it_was_meant() {
    let project = Project::new();
    let schema = order(&[r#"{"name": "id", "type": "long", "doc": "it's $HOME, `id` and é"}"#]);
    let report = project
        .write("a.avsc", &schema)
        .json("check a.avsc --against a.avsc --request --subject 'a/b $(c)'");
    let script = format!(
        "curl() {{ printf '%s\\n' \"$@\"; }}; SCHEMA_REGISTRY_URL=base; {}",
        report["subjects"][0]["registry"]["request"].as_str().unwrap()
    );
    let arguments = finish(std::process::Command::new("sh").args(["-c", &script]), b"").out;
    assert!(
        arguments
            .contains("\nbase/compatibility/subjects/a%2Fb%20%24%28c%29/versions?verbose=true\n"),
        "{arguments}"
    );
    let body: serde_json::Value = serde_json::from_str(arguments.lines().last().unwrap()).unwrap();
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(body["schema"].as_str().unwrap()).unwrap(),
        serde_json::from_str::<serde_json::Value>(&schema).unwrap()
    );
}

#[test]
fn no_output_holds_a_workflow_command_of_the_users() {
    const HOSTILE: &str = "::error::x ##[error]y ##vso[task.complete]";
    let project = Project::new();
    let text = |default| {
        format!(
            "/*\n{HOSTILE}\n*/ {}",
            order(&[&format!(r#"{{"name": "{HOSTILE}", "type": "int", "default": {default}}}"#)])
        )
    };
    project
        .write("old.avsc", text("0"))
        .write("new.avsc", text("\"1\""))
        .write("string.avsc", "\"string\"");
    let hex: String = HOSTILE.bytes().map(|byte| format!("{byte:02x}")).collect();
    let mut lines = vec![
        "diff old.avsc new.avsc".into(),
        "fix new.avsc".into(),
        "bundle new.avsc".into(),
        "fingerprint new.avsc".into(),
        format!("validate '{HOSTILE}'"),
        format!("validate '--\n{HOSTILE}'"),
        format!("decode --schema string.avsc --hex {:02x}{hex}", 2 * HOSTILE.len()),
    ];
    lines.extend(avrovet_core::Format::ALL.iter().map(|format| {
        format!("check new.avsc --against old.avsc --subject '{HOSTILE}' --format {format}")
    }));
    for line in lines {
        let run = project.run(&line);
        let printed = run.out + &run.err;
        assert!(printed.contains("task.complete"), "{line}: {printed}");
        let obeyed = printed.contains("##[")
            || printed.contains("##vso[")
            || printed.lines().any(|line| line.trim_start().starts_with("::error::x"));
        assert!(!obeyed, "{line}: {printed}");
    }
}

#[test]
fn junit_goes_to_a_file_beside_the_report_that_is_printed() {
    let project = Project::new();
    project.write("old.avsc", order(&[ID])).write("order.avsc", order(&[NARROW_ID]));
    let check = "check order.avsc --against old.avsc";
    assert_eq!(project.run(&format!("{check} --junit a.xml")).exits(1).out, project.run(check).out);
    assert_eq!(project.read("a.xml"), project.run(&format!("{check} --format junit")).bytes);
    project.run("check order.avsc --against none.avsc --junit b.xml").exits(2);
    assert!(!project.path("b.xml").exists());
}
