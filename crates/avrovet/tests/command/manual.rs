use snapbox::{Data, assert_data_eq};

use crate::project::*;

#[test]
fn the_rule_reference_is_what_the_rules_say() {
    let page = Data::read_from(&repository_root().join("docs/rules.md"), None).raw();
    assert_data_eq!(Project::new().run("explain --format markdown").out, page);
}

#[test]
fn every_command_has_examples_in_its_help_and_a_part_in_the_man_page() {
    let project = Project::new();
    let help = project.run("--help").out;
    let man = project.run("man").out;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|command| *command != "help")
        .collect();
    assert!(commands.contains(&"check"));
    for command in commands {
        project
            .run(&format!("{command} --help"))
            .prints(0, &format!("Examples:\n  avrovet {command}"));
        assert!(man.contains(&format!("AVROVET {}", command.to_uppercase())));
    }
    project.run("--version").prints(0, env!("CARGO_PKG_VERSION"));
    project.run("completions bash").prints(0, "--logical-types");
}

#[test]
fn the_readme_shows_what_its_example_prints() {
    let readme = std::fs::read_to_string(repository_root().join("README.md")).unwrap();
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    let printed = finish(Project::new().avrovet(command).current_dir(repository_root()), b"").out;
    let shown = readme.split("```text\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    for line in shown.lines().filter(|line| *line != "…") {
        assert!(printed.contains(line), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn the_guide_shows_what_its_commands_print() {
    const END_OF_STEP: &str = "end of step";
    let guide = std::fs::read_to_string(repository_root().join("docs/guide.md")).unwrap();
    let blocks = |kind: &str| -> Vec<String> {
        let starts =
            guide.split(&format!("```{kind}\n")).skip(1).map(String::from).collect::<Vec<_>>();
        starts.iter().map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
    };
    let steps = blocks("sh");
    let shown = blocks("text");
    assert!(steps.len() >= 4 && steps.len() == shown.len());

    let project = Project::new();
    project.write("guide.sh", steps.join(&format!("echo {END_OF_STEP}\n")));
    project.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
    let run = finish(project.command("sh", "-e guide.sh").env("HOME", project.path("")), b"");
    for (printed, shown) in run.exits(0).out.split(END_OF_STEP).zip(shown) {
        for line in shown.lines().filter(|line| *line != "…") {
            assert!(printed.contains(line), "{line}\nis not in:\n{printed}");
        }
    }
}
