//! `plan`, from a blocked check to the last release.

use crate::project::*;

fn narrowed() -> Project {
    let project = Project::new();
    project.write("order.avsc", order(&[ID, NOTE])).commit();
    project.write("order.avsc", order(&[NARROW_ID, NOTE]));
    project
}

#[test]
fn a_blocked_check_says_that_there_is_a_plan() {
    let project = narrowed();
    for format in ["text", "markdown"] {
        project
            .run(&format!("check --git main --format {format}"))
            .prints(1, "in 3 safe releases; `avrovet plan`");
    }
    project.run("plan --git main").prints(0, "Step 3 of 3").prints(0, "check --topic");
    project.run("plan --git main --format markdown").prints(0, "- [ ] **deploy:** consumers first");
}

#[test]
fn each_written_step_is_released_in_turn_and_the_plan_gives_the_rest() {
    let project = narrowed();
    let goal = project.read("order.avsc");
    project.write(".gitignore", "steps\n").run("plan --git main --output steps").exits(0);
    for (number, rest) in [(1, "steps"), (2, "direct")] {
        project.write("order.avsc", project.read(&format!("steps/{number}-order.avsc")));
        project.run("check --git main").exits(0);
        project.commit();
        let plan = project.write("order.avsc", &goal).json("plan --git main")["subjects"][0].take();
        assert_eq!(plan["outcome"], rest);
        assert_eq!(rows(&plan["steps"], "wait_for"), vec!["retention"; 3 - number]);
    }
    assert_eq!(project.read("steps/3-order.avsc"), goal);
    project.run("plan --git main --output steps").tells(2, "another text");
}

#[test]
fn the_exit_status_says_whether_the_subject_can_do_it() {
    let project = narrowed();
    project.run("plan --git main --mode FULL_TRANSITIVE").prints(0, "nearest:");
    project.write("order.avsc", r#""string""#).run("plan --git main").prints(1, "new-subject:");
    project.write("order.avsc", "{").run("plan --git main").tells(2, "mend it first");
}
