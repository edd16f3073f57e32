//! A real Avro library, through `tools/oracle`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::{Value, json};

pub(crate) struct Oracle {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    /// The name of a library that has started well, and so can be started again.
    library: Option<String>,
}

impl Oracle {
    /// `version` is `1.12` or `1.11`.
    pub(crate) fn start(version: &str) -> Result<Self> {
        Self::spawn("run", &["--avro", version])
    }

    /// `name` is `fastavro` or `avsc`.
    pub(crate) fn of_library(name: &str) -> Result<Self> {
        let mut oracle = Self::spawn("run-library", &[name])?;
        oracle.ask(json!({"op": "parse", "schema": r#""int""#}))?;
        oracle.library = Some(name.into());
        Ok(oracle)
    }

    /// Generated classes, Connect's converter and Iceberg's sink.
    pub(crate) fn of_consumers() -> Result<Self> {
        Self::spawn("run-consumer", &[])
    }

    fn spawn(script: &str, arguments: &[&str]) -> Result<Self> {
        let mut process = Command::new(crate::root().join("tools/oracle").join(script))
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start the oracle")?;
        let (requests, replies) =
            process.stdin.take().zip(process.stdout.take()).context("the oracle has no pipes")?;
        Ok(Self { process, requests, replies: BufReader::new(replies), library: None })
    }

    /// A reply that is nested too deeply to parse counts as no answer. So does a library's crash:
    /// fastavro's compiled code overflows the stack on some schemas.
    pub(crate) fn ask(&mut self, mut request: Value) -> Result<Value> {
        if request["validate_defaults"].is_null() {
            request["validate_defaults"] = false.into();
        }
        self.requests.write_all(format!("{request}\n").as_bytes())?;
        let mut reply = String::new();
        if self.replies.read_line(&mut reply)? == 0 {
            let stopped = "the oracle stopped; the oracles need a JDK, Maven, Python and Node.js";
            *self = Self::of_library(self.library.as_deref().context(stopped)?)?;
        }
        Ok(serde_json::from_str(&reply).unwrap_or(json!({"ok": false})))
    }

    /// What the fast reader and the classic one make of a datum: a value, or `None` if it throws.
    pub(crate) fn read(
        &mut self,
        writer: &str,
        reader: &str,
        hex: &str,
        logical: bool,
    ) -> Result<[Option<Value>; 2]> {
        let mut read = |fast: bool| {
            let mut reply = self.ask(json!({"op": "read", "writer": writer, "reader": reader, "hex": hex, "fast": fast, "logical": logical}))?;
            anyhow::Ok((reply["read"] == true).then(|| reply["value"].take()))
        };
        Ok([read(true)?, read(false)?])
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        // It has nothing to save, and may already be gone.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Java and Rust spell the same floating-point number in different ways.
pub(crate) fn same_value(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| same_value(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .all(|(key, left)| right.get(key).is_some_and(|right| same_value(left, right)))
        }
        (Value::Number(ours), Value::Number(theirs)) if ours.is_f64() || theirs.is_f64() => {
            let ours = ours.as_f64().unwrap_or_default();
            let theirs = theirs.as_f64().unwrap_or_default();
            let is_float = |number: f64| {
                f64::from(number as f32) == number
                    || format!("{number:e}")
                        .split('e')
                        .next()
                        .is_some_and(|digits| digits.len() <= 11)
            };
            ours == theirs || (is_float(ours) && is_float(theirs) && ours as f32 == theirs as f32)
        }
        _ => left == right,
    }
}
