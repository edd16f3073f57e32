//! Generated repositories, by every route. A new source of history gets a route here.

use std::collections::BTreeSet;
use std::path::PathBuf;

use avrovet_project::Workspace;
use avrovet_testgen::repository::{Files, Planted, Repository, generate};
use rayon::prelude::*;

use crate::project::*;

/// `AVROVET_SEEDS=2000` tries more.
const SEEDS: u64 = 60;

#[test]
fn a_planted_break_never_passes_and_a_harmless_change_always_does() {
    let seeds = std::env::var("AVROVET_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let failures: Vec<String> =
        (0..seeds).into_par_iter().filter_map(|seed| failure(seed, &generate(seed))).collect();
    assert!(
        failures.is_empty(),
        "{} of {seeds} seeds fail:\n{}",
        failures.len(),
        failures[..failures.len().min(8)].join("\n")
    );
}

#[test]
fn the_seeds_cover_each_kind_of_change_and_each_step() {
    let repositories: Vec<Repository> = (0..SEEDS).map(generate).collect();
    let planted: BTreeSet<String> =
        repositories.iter().map(|own| format!("{:?}", own.planted)).collect();
    assert_eq!(planted.len(), 5, "{planted:?}");
    let stories: String = repositories.iter().flat_map(|own| own.story.clone()).collect();
    for step in [
        "becomes renamed",
        "moves to the file",
        "with an alias",
        "becomes IDL",
        "starts to use",
        "for each version",
        "is damaged",
    ] {
        assert!(stories.contains(step), "{step}");
    }
}

fn failure(seed: u64, repository: &Repository) -> Option<String> {
    let Statuses { checks, audits, others, report } = statuses(repository);
    let all = || checks.iter().chain(&audits).chain(&others);
    let holds = match repository.planted {
        Planted::Harmless if repository.is_damaged => {
            checks.iter().all(|(_, status)| *status == checks[0].1)
                && all().all(|(_, status)| *status < 2)
        }
        Planted::Harmless => all().all(|(_, status)| *status == 0),
        _ => all().all(|(_, status)| *status == 1),
    };
    (!holds).then(|| {
        format!(
            "seed {seed}, {:?}: {:?}\n  {}\n{report}",
            repository.planted,
            Vec::from_iter(all()),
            repository.story.join("\n  ")
        )
    })
}

/// Each a route and its exit status.
#[derive(Default)]
struct Statuses {
    checks: Vec<(String, i32)>,
    /// They reach further back than a check may.
    audits: Vec<(String, i32)>,
    others: Vec<(String, i32)>,
    /// What one route printed.
    report: String,
}

fn statuses(repository: &Repository) -> Statuses {
    let project = Project::new();
    project.git("init --initial-branch main repo");
    let commit = || project.git("-C repo commit --allow-empty --message change");
    let mut folders = String::new();
    for (number, release) in repository.releases.iter().enumerate() {
        lay_out(&project, &format!("release{number}"), release);
        folders += &format!(" ../release{number}");
        stage(&project, release);
        commit();
    }
    let newest = repository.releases.last().unwrap();
    let run = |line: &str| (line.to_owned(), project.run_in("repo", line).status);
    let mut statuses = Statuses::default();

    // The working tree must not count for what is staged.
    stage(&project, &repository.proposal);
    lay_out(&project, "repo", newest);
    statuses.checks.push(run("check --git main --staged"));
    project.git("-C repo reset --quiet");
    lay_out(&project, "repo", &repository.proposal);

    let mut files: Vec<&str> = repository
        .proposal
        .keys()
        .map(String::as_str)
        .filter(|path| !path.ends_with(".toml") && !path.contains("types/"))
        .collect();
    files.reverse();
    for line in [
        "check --git main",
        &format!("check {} --git main", files.join(" ")),
        &format!("check . --against {folders}"),
    ] {
        statuses.checks.push(run(line));
    }
    statuses.report = project.run_in("repo", "check --git main").out;
    statuses.checks.push(("the editor".into(), in_the_editor(&project, &files)));
    if !repository.is_damaged
        && !matches!(repository.planted, Planted::AgainstOlder | Planted::Forward)
        && !has_versions(repository)
    {
        let diff = project
            .run_in(
                "repo",
                &format!("diff ../release{} . --format json", repository.releases.len() - 1),
            )
            .json();
        statuses.others.push(("diff".into(), i32::from(diff["backward"] != true)));
    }
    // It can give a default back, and then exits 0.
    if repository.planted != Planted::AgainstOlder {
        statuses.checks.push(run("fix --git main"));
    }
    statuses.audits.push(run("audit --git main"));
    stage(&project, &repository.proposal);
    commit();
    statuses.audits.push(run("audit --git HEAD"));
    statuses.checks.push(run("check --git HEAD~1"));
    statuses
}

/// To a diff, a new version's file is a new file.
fn has_versions(repository: &Repository) -> bool {
    repository.proposal.keys().any(|path| path.contains("-v1."))
}

fn in_the_editor(project: &Project, files: &[&str]) -> i32 {
    let paths: Vec<PathBuf> = files.iter().map(|file| project.path("repo").join(file)).collect();
    let diagnoses =
        Workspace::open(&Workspace::root_of(&paths[0]), Some("main".into())).diagnose(&paths);
    if diagnoses.iter().any(|diagnosis| !diagnosis.gaps.is_empty()) {
        return 2;
    }
    i32::from(diagnoses.iter().any(|diagnosis| diagnosis.report.as_ref().unwrap().is_blocked()))
}

fn stage(project: &Project, files: &Files) {
    lay_out(project, "repo", files);
    project.git("-C repo add --all");
}

/// In place of all that the folder has.
fn lay_out(project: &Project, folder: &str, files: &Files) {
    for entry in
        project.path(folder).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path())
    {
        if !entry.ends_with(".git") {
            std::fs::remove_file(&entry).or_else(|_| std::fs::remove_dir_all(&entry)).unwrap();
        }
    }
    for (path, text) in files {
        project.write(&format!("{folder}/{path}"), text);
    }
}
