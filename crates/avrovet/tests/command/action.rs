//! The check step of the GitHub Action, on checkouts like those of a runner.

use crate::project::*;

/// Runs the copy of the action that the repository holds.
fn step(project: &Project, event: &[(&str, &str)]) -> Run {
    let mut command = project.command("bash", "vendor/avrovet/scripts/github-check");
    command.current_dir(project.path("runner")).envs(event.iter().copied());
    command.env("RUNNER_TEMP", project.path("")).env("GITHUB_OUTPUT", project.path("output"));
    command.env("GITHUB_STEP_SUMMARY", project.path("summary"));
    finish(
        command.envs([
            ("PATHS", "."),
            ("MODE", ""),
            ("SARIF_FILE", ""),
            ("DEFAULT_BRANCH", "main"),
        ]),
        b"",
    )
}

fn repository_with_action() -> Project {
    let project = Project::new();
    for file in ["scripts/github-check", "examples/order.avsc", "examples/released/order.avsc"] {
        project.write(
            &format!("vendor/avrovet/{file}"),
            std::fs::read(repository_root().join(file)).unwrap(),
        );
    }
    project.write("order.avsc", order(&[ID])).commit();
    project
}

fn check_out(project: &Project, branch: &str) {
    project.git(&format!("clone --depth 1 --no-local --branch {branch} . runner"));
}

#[test]
fn a_pull_request_is_compared_with_the_tip_that_it_is_merged_into() {
    let project = repository_with_action();
    project.git("checkout -b topic");
    project.write("id.avsc", "\"int\"").commit();
    let head = project.git("rev-parse HEAD");
    project.git("checkout main");
    // A break that has landed since is not this pull request's.
    project.write("order.avsc", order(&[NARROW_ID])).commit();
    project.git("checkout -b merge");
    project.git("merge --no-ff topic --message merge");
    check_out(&project, "merge");
    let event = |name| {
        [
            ("GITHUB_EVENT_NAME", name),
            ("PULL_REQUEST_HEAD", head.as_str()),
            ("GITHUB_BASE_REF", "main"),
        ]
    };
    step(&project, &event("pull_request")).prints(0, "(1 new, 1 unchanged)");
    project.git("-C runner checkout HEAD^2");
    step(&project, &event("pull_request")).prints(0, "(1 new, 1 unchanged)");
    project.git("-C runner checkout origin/main");
    step(&project, &event("pull_request_target")).prints(2, "does not hold the pull request");
}

#[test]
fn a_force_push_is_compared_with_what_it_replaced() {
    let project = repository_with_action();
    project.write("order.avsc", order(&[ID, NOTE])).commit();
    let before = project.git("rev-parse HEAD");
    project.git("reset --hard HEAD~1");
    project
        .write("order.avsc", order(&[ID, r#"{"name": "note", "type": "int", "default": 0}"#]))
        .commit();
    check_out(&project, "main");
    let event = |branch| {
        [("GITHUB_EVENT_NAME", "push"), ("BEFORE", before.as_str()), ("GITHUB_REF", branch)]
    };
    step(&project, &event("refs/heads/main")).prints(1, "type-mismatch");
    step(&project, &event("refs/heads/topic")).prints(0, "compatible");
}

#[test]
fn a_pull_request_that_has_its_target_merged_into_it_is_still_checked() {
    let project = repository_with_action();
    project.git("checkout -b topic");
    project.write("order.avsc", order(&[NARROW_ID])).commit();
    let head = project.git("rev-parse HEAD");
    project.git("checkout main");
    project.write("README", "Orders").commit();
    project.git("checkout -b merge topic");
    project.git("merge main --message merge");
    check_out(&project, "merge");
    let event = [
        ("GITHUB_EVENT_NAME", "pull_request"),
        ("PULL_REQUEST_HEAD", &head),
        ("GITHUB_BASE_REF", "main"),
    ];
    step(&project, &event).prints(1, "type-mismatch");
}

#[test]
fn the_hook_sees_a_break_that_is_already_committed() {
    let hooks = std::fs::read_to_string(repository_root().join(".pre-commit-hooks.yaml")).unwrap();
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    project.git("checkout -b topic");
    project.write("order.avsc", order(&[NARROW_ID])).commit();
    let statuses =
        hooks.lines().filter_map(|line| line.trim().strip_prefix("args: [")).map(|arguments| {
            project.run(&format!("check {}", arguments.replace([',', ']'], ""))).status
        });
    assert_eq!(statuses.collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn gitlabs_recipe_blames_a_merge_request_only_for_its_own_changes() {
    let manual = std::fs::read_to_string(repository_root().join("docs/ci.md")).unwrap();
    let steps = manual.lines().filter_map(|line| line.strip_prefix("    - "));
    let script: Vec<&str> =
        steps.filter(|step| step.starts_with("base=") || step.starts_with("avrovet")).collect();
    let project = Project::new();
    let fork =
        project.write("recipe", script.join("\n")).write("order.avsc", order(&[ID])).commit();
    let tip = project.write("order.avsc", order(&[NARROW_ID])).commit();
    project.write("README", "Merged").commit();
    let pipeline = |target: &str| {
        let mut command = project.command("sh", "recipe");
        command.env("CI_MERGE_REQUEST_DIFF_BASE_SHA", &fork);
        finish(command.env("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", target), b"")
    };
    pipeline(&tip).exits(0);
    pipeline("").exits(1);
}
