//! How the hook and the action get their binary: from a release, here a folder, or else from Cargo.

use std::os::unix::fs::PermissionsExt;

use crate::project::*;

const SCRIPTS: [&str; 3] = ["scripts/avrovet", "scripts/install", "scripts/source-digest"];
const RELEASE: &str = "releases/v1.2.3";

fn write_program(project: &Project, name: &str, script: &str) {
    project.write(name, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(project.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

fn shell(project: &Project, script: &str) -> Run {
    let mut command = project.command("sh", "-ec");
    let path = format!("{}:{}", project.path("stubs").display(), std::env::var("PATH").unwrap());
    finish(command.arg(script).env("PATH", path), b"")
}

/// A checkout of avrovet with its release, and a Cargo that builds a binary which says so.
fn released() -> Project {
    let project = Project::new();
    for script in SCRIPTS {
        project.write(script, std::fs::read(repository_root().join(script)).unwrap());
    }
    project.write("Cargo.toml", "version = \"1.2.3\"\n").write("Cargo.lock", "");
    project.write("crates/avrovet/src/main.rs", "");
    write_program(&project, "stubs/uname", r#"[ "$1" = -s ] && echo Darwin || echo arm64"#);
    write_program(&project, "stubs/cargo", r#"for root; do :; done; cp built "$root/bin/avrovet""#);
    write_program(&project, "built", r#"echo built "$@""#);
    write_program(&project, "packed/avrovet", r#"echo downloaded "$@""#);
    let publish = format!(
        "mkdir -p {RELEASE}; sh scripts/source-digest >{RELEASE}/SOURCE; cd {RELEASE}
         tar -czf avrovet-aarch64-apple-darwin.tar.gz -C ../../packed avrovet
         shasum -a 256 avrovet* >SHA256SUMS"
    );
    shell(&project, &publish).exits(0);
    project
}

fn hook(project: &Project) -> Run {
    shell(project, r#"AVROVET_RELEASES="file://$PWD/releases" sh scripts/avrovet check --git"#)
}

#[test]
fn the_hook_downloads_the_release_of_its_sources_once() {
    let project = released();
    hook(&project).prints(0, "downloaded check --git");
    std::fs::remove_dir_all(project.path("releases")).unwrap();
    assert_eq!(hook(&project).prints(0, "downloaded check --git").err, "");
}

#[test]
fn an_archive_with_another_sum_is_neither_run_nor_replaced_by_a_build() {
    let project = released();
    project.write(&format!("{RELEASE}/avrovet-aarch64-apple-darwin.tar.gz"), "other");
    assert_eq!(hook(&project).tells(2, "does not have the SHA-256").out, "");
    assert!(!project.path("target/hook/bin/avrovet").exists());
}

#[test]
fn it_builds_only_where_no_release_fits() {
    for (change, why) in [
        ("rm -r releases", "no release v1.2.3"),
        ("echo edited >crates/avrovet/src/main.rs", "not those of the release"),
        ("echo >releases/v1.2.3/SHA256SUMS", "has no avrovet-aarch64-apple-darwin"),
    ] {
        let project = released();
        shell(&project, change).exits(0);
        hook(&project).prints(0, "built check --git").tells(0, why);
    }
}

#[test]
fn the_release_is_looked_for_at_the_remote_without_its_credentials() {
    let project = released();
    write_program(&project, "stubs/curl", r#"for url; do :; done; echo "$url" >>asked; exit 22"#);
    for remote in [
        "https://example.com/team/avrovet",
        "https://me:hunter2@example.com/team/avrovet.git",
        "git@example.com:team/avrovet.git",
        "ssh://git@example.com/team/avrovet",
    ] {
        project.write("asked", "");
        let run = shell(&project, &format!("sh scripts/install installed {remote}"));
        assert!(!run.exits(0).err.contains("hunter2"));
        let expected = "https://example.com/team/avrovet/releases/download/v1.2.3/SOURCE\n";
        assert_eq!(project.read("asked"), expected.as_bytes(), "{remote}");
    }
}

#[test]
fn pre_commit_on_windows_can_find_the_shell_of_the_hook() {
    let script = std::fs::read_to_string(repository_root().join("scripts/avrovet")).unwrap();
    assert!(script.starts_with("#!/usr/bin/env sh\n"));
}
