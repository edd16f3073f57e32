//! A folder to run the command in, and small schemas to put there.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub(crate) const ID: &str = r#"{"name": "id", "type": "long"}"#;
pub(crate) const NARROW_ID: &str = r#"{"name": "id", "type": "int"}"#;
pub(crate) const NOTE: &str = r#"{"name": "note", "type": ["null", "string"], "default": null}"#;
pub(crate) const REQUIRED_NOTE: &str = r#"{"name": "note", "type": ["null", "string"]}"#;

pub(crate) fn record(name: &str, fields: &[&str]) -> String {
    format!(
        "{{\"type\": \"record\", \"name\": \"shop.{name}\", \"fields\": [\n  {}\n]}}\n",
        fields.join(",\n  ")
    )
}

pub(crate) fn order(fields: &[&str]) -> String {
    record("Order", fields)
}

pub(crate) fn repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// For hooks and scripts, which call the command by its name.
fn path_with_avrovet() -> std::ffi::OsString {
    let own = Path::new(env!("CARGO_BIN_EXE_avrovet")).parent().unwrap().to_path_buf();
    let others = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others))).unwrap()
}

pub(crate) struct Project(tempfile::TempDir);

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) bytes: Vec<u8>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Project {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Without the developer's own proxies, credentials and git settings.
    pub(crate) fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        let kept = std::env::vars_os().filter(|(name, _)| {
            ["PATH", "SYSTEMROOT", "TEMP"].iter().any(|kept| name.eq_ignore_ascii_case(kept))
        });
        command
            .env_clear()
            .envs(kept)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("PATH", path_with_avrovet())
            .current_dir(self.0.path())
            .args(shlex::split(line).unwrap());
        command
    }

    pub(crate) fn avrovet(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_avrovet"), line)
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        finish(&mut self.avrovet(line), b"")
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).json()
    }

    pub(crate) fn run_in(&self, folder: &str, line: &str) -> Run {
        finish(self.avrovet(line).current_dir(self.path(folder)), b"")
    }

    pub(crate) fn try_git(&self, line: &str) -> Run {
        let settings =
            "-c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always";
        finish(&mut self.command("git", &format!("{settings} {line}")), b"")
    }

    pub(crate) fn git(&self, line: &str) -> String {
        let run = self.try_git(line);
        assert_eq!(run.status, 0, "git {line}: {}", run.err);
        run.out.trim().into()
    }

    /// Returns the commit as findings name it.
    pub(crate) fn commit(&self) -> String {
        if !self.path(".git").exists() {
            self.git("init --initial-branch main");
        }
        self.git("add --all");
        self.git("commit --allow-empty --message change");
        self.git("rev-parse HEAD")[..7].into()
    }
}

pub(crate) fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run {
        status: output.status.code().unwrap(),
        out: text(&output.stdout),
        err: text(&output.stderr),
        bytes: output.stdout,
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("no JSON: {}{}", self.out, self.err))
    }

    #[track_caller]
    pub(crate) fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    /// The status, and a part of standard output.
    #[track_caller]
    pub(crate) fn prints(&self, status: i32, text: &str) -> &Self {
        assert!(
            self.out.contains(text),
            "no {text:?} on standard output:\n{}\nStandard error:\n{}",
            self.out,
            self.err
        );
        self.exits(status)
    }

    /// The status, and a part of standard error.
    #[track_caller]
    pub(crate) fn tells(&self, status: i32, text: &str) -> &Self {
        assert!(
            self.err.contains(text),
            "no {text:?} on standard error:\n{}\nStandard output:\n{}",
            self.err,
            self.out
        );
        self.exits(status)
    }
}

/// One line for each item, made of the values at these JSON pointers.
pub(crate) fn rows(items: &Value, pointers: &str) -> Vec<String> {
    let cell = |item: &Value, pointer| {
        item.pointer(&format!("/{pointer}")).unwrap_or(&Value::Null).to_string().replace('"', "")
    };
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| {
            pointers.split(' ').map(|pointer| cell(item, pointer)).collect::<Vec<_>>().join(" ")
        })
        .collect()
}

pub(crate) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
