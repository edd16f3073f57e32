//! The repositories of the command's property test, as dropped folders.

use std::path::Path;

use avrovet_core::Format;
use avrovet_project::{CheckRequest, Options, Project, Released};
use avrovet_testgen::repository::{Files, Planted, generate};
use serde_json::{Value, json};

use crate::answers::{ROWS, listing};
use crate::wording::for_folder;

/// `AVROVET_SEEDS=2000` tries more.
const SEEDS: u64 = 100;

#[test]
fn a_generated_repository_gets_the_commands_report() {
    let seeds = std::env::var("AVROVET_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let mut blocked = 0;
    for seed in 0..seeds {
        let repository = generate(seed);
        let (mut new, old) = (repository.proposal, repository.releases.last().unwrap());
        // A build's copy would be a second file of its subject, were it not ignored.
        let copy = new.iter().find(|(path, _)| !path.ends_with(".toml")).unwrap();
        new.insert(format!("build/{}", copy.0), copy.1.clone());
        new.insert(".gitignore".into(), "/build/\n".into());
        let report = of_page(&new, old);
        let story = repository.story.join("\n");
        assert_eq!(report, of_command(&new, old), "seed {seed}:\n{story}");
        if matches!(repository.planted, Planted::InSubject | Planted::InSharedType) {
            assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["verdict"], "blocked");
            blocked += 1;
        }
    }
    assert!(blocked > seeds / 10, "{blocked}");
}

/// As the page does, it lists every file and gives only those that are wanted.
fn of_page(new: &Files, old: &Files) -> String {
    let mut wanted: Vec<Value> = Vec::new();
    loop {
        let listed = |files: &Files, prefix: &str| -> Vec<Value> {
            let file = |(path, text)| {
                let is_read = wanted.contains(&json!(format!("{prefix}{path}")));
                json!({"path": path, "content": is_read.then(|| json!({"text": text}))})
            };
            files.iter().map(file).collect()
        };
        let request = json!({
            "job": "folder", "files": listed(new, ""), "old": listed(old, "old:"),
            "mode": "auto", "target": "auto",
        });
        let outcome = crate::run(&request.to_string(), Vec::new()).unwrap();
        let outcome: Value = serde_json::from_str(&outcome).unwrap();
        let Some(more) = outcome["answer"]["wanted"].as_array() else {
            let report = outcome["answer"]["judged"]["report"]["text"].as_str();
            return report.or(outcome["problem"]["message"].as_str()).unwrap().into();
        };
        assert!(more.iter().all(|name| !wanted.contains(name)), "{more:?}");
        wanted.extend(more.iter().cloned());
    }
}

fn of_command(new: &Files, old: &Files) -> String {
    let root = tempfile::tempdir().unwrap();
    let [new, old] = [("new", new), ("old", old)].map(|(folder, files)| {
        for (path, text) in files {
            let path = root.path().join(folder).join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        root.path().join(folder)
    });
    let mut request = CheckRequest::new([&new], Released::Files(vec![old.clone()]));
    request.listing = listing(ROWS, None);
    let report = match Project::open(Options::default()).unwrap().check(&request) {
        Ok(report) => report.worded(for_folder).render(Format::Json),
        Err(error) => error.to_string(),
    };
    let inside = |folder: &Path| format!("{}/", folder.display());
    report.replace(&inside(&new), "").replace(&inside(&old), "old:")
}
