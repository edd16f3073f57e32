//! Small inputs on which a check once passed a break, or a fix did harm. They are in `tests/faults`.

use crate::project::*;

fn run(line: &str) -> Run {
    finish(
        Project::new()
            .avrovet(line)
            .current_dir(repository_root().join("crates/avrovet/tests/faults")),
        b"",
    )
}

/// `CASE` in the line stands for the folder.
fn json(case: &str, line: &str) -> serde_json::Value {
    run(&format!("{} --format json", line.replace("CASE", case))).json()
}

#[test]
fn each_break_gets_its_finding() {
    const AGAINST: &str = "check CASE/new.avsc --against CASE/old.avsc";
    for (case, line, expected) in [
        (
            "union-history",
            "check CASE/new.avsc --history CASE/history.txt",
            "critical missing-branch",
        ),
        ("connect-unit", AGAINST, "high logical-type-changed"),
        ("connect-scale", AGAINST, "high decimal-changed"),
        ("key-doc", "check CASE/new --against CASE/old", "high key-changed"),
        (
            "two-versions",
            "check CASE/proposed --against CASE/released",
            "high released-name-reused",
        ),
        ("exact-names", &format!("{AGAINST} --aliases exact"), "high alias-policy"),
        (
            "renamed-rescaled",
            &format!("{AGAINST} --aliases both --mode FORWARD"),
            "high decimal-changed",
        ),
        ("renamed-widened", &format!("{AGAINST} --mode FULL"), "high likely-rename"),
    ] {
        assert_eq!(rows(&json(case, line)["findings"], "severity rule")[0], expected, "{case}");
    }
}

#[test]
fn each_side_takes_its_own_copy_of_a_pinned_type() {
    let check = "check pinned-reference/new.avsc --history pinned-reference/history.json --ref pinned-reference/address.avsc";
    run(check).tells(2, "`--old-ref`");
    let project = Project::new();
    project.write("address.avsc", record("Address", &[r#"{"name": "street", "type": "string"}"#]));
    run(&format!("{check} --old-ref {:?}", project.path("address.avsc")))
        .prints(1, "the new field `city`");
}

#[test]
fn a_diff_counts_lost_values_and_an_invalid_schema() {
    for case in ["optional-rename", "symbol-replaced"] {
        assert_eq!(json(case, "diff CASE/old.avsc CASE/new.avsc")["deployment"], "neither");
    }
    for format in ["text", "markdown"] {
        let diff = run(&format!(
            "diff invalid-diff/old.avsc invalid-diff/new.avsc --fail-on breaking --format {format}"
        ));
        assert!(
            !diff
                .prints(1, "the new schema is invalid, and refused by Confluent 8.3")
                .out
                .contains("passes")
        );
    }
}

#[test]
fn check_and_decode_say_the_same_of_a_value_that_only_conversions_refuse() {
    const BOTH: &str = "when its logical conversions are on, and reads it when they are off";
    run("check uuid-witness/new.avsc --against uuid-witness/old.avsc").prints(1, BOTH);
    let decoded = run(
        "decode --hex 0a31392e3939 --schema uuid-witness/old.avsc --reader uuid-witness/new.avsc",
    );
    assert_eq!(decoded.tells(0, BOTH).out, "{\"id\":\"19.99\"}\n");
}

#[test]
fn validate_finds_a_type_beside_the_file_and_names_a_dotted_logical_type() {
    run("validate siblings/user.avsc")
        .prints(0, "takes types from other files: siblings/address.avsc");
    run("validate dotted-type/new.avsc")
        .prints(1, r#"{"type": "long", "logicalType": "timestamp-micros"}"#);
}

#[test]
fn a_guess_is_made_only_when_it_is_asked_for() {
    run("fix quoted-null/new.avsc --guesses").prints(0, r#"["null", "string"], "default": null}"#);
    for (case, line, guess) in [
        ("wrong-alias", "fix CASE/new.avsc --against CASE/old.avsc", None),
        (
            "hidden-loss",
            "fix CASE/new.avsc --against CASE/old.avsc",
            Some("`User.mail` goes in the same change"),
        ),
        ("quoted-null", "fix CASE/new.avsc", Some("can be meant as text")),
        (
            "moved-logical-type",
            "fix CASE/new.avsc",
            Some("a check against the released schema blocks the result"),
        ),
    ] {
        let cautious = json(case, line);
        assert_eq!(rows(&cautious["files"], "file"), [""; 0], "{case}");
        assert_eq!(
            cautious["report"]["findings"][0]["fix"]["safety"].as_str(),
            guess.map(|_| "guess"),
            "{case}"
        );
        let bold = run(&format!("{} --guesses", line.replace("CASE", case)));
        match guess {
            Some(guess) => _ = bold.tells(0, guess),
            None => {
                assert_eq!(
                    (bold.status, &*bold.out, bold.err.contains("passwordHash")),
                    (1, "", false)
                )
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn each_script_about_a_repository_gets_what_it_expects() {
    let folder = repository_root().join("crates/avrovet/tests/faults/repository");
    let scripts: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(scripts.len() > 1);
    for script in scripts.iter().filter(|script| !script.ends_with("lib.sh")) {
        let project = Project::new();
        let run =
            finish(project.command("sh", "").arg(script).env("TMPDIR", project.path("")), b"");
        assert_eq!(run.status, 0, "{}: {}{}", script.display(), run.out, run.err);
    }
}
