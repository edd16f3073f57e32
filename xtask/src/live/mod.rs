//! Tests that need real servers and builds. Each server is installed, started on loopback, and stopped again.

mod apicurio;
mod kafka;

use std::fs::File;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use xshell::{Cmd, Shell, cmd};

use crate::{jvm, python, wheel};

const LONGEST_START: Duration = Duration::from_secs(180);
const REGISTRY_VARIABLE: &str = "AVROVET_TEST_REGISTRY";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Part {
    /// A registry, Kafka and Spark
    Servers,
    /// Maven and Gradle
    Builds,
}

pub(crate) fn run(shell: &Shell, only: &[Part]) -> Result<()> {
    let is_wanted = |part| only.is_empty() || only.contains(&part);
    cargo_test(shell)
        .args(["--lib", "--test=live", "--test=kafka", "--test=builds", "--no-run"])
        .run()?;
    // Cargo replaces the binary when it next runs, so it is installed first.
    let repository = crate::root().join("target/live/maven-repository");
    if is_wanted(Part::Builds) {
        jvm::install(shell, &[jvm::own_binary("debug")], &repository)?;
    }
    // Each of the two mostly waits, or uses one core.
    crate::side_by_side(
        || if is_wanted(Part::Servers) { servers(shell) } else { Ok(()) },
        || {
            if is_wanted(Part::Builds) {
                builds(&crate::shell_at_root()?, &repository)
            } else {
                Ok(())
            }
        },
    )
}

/// With the Kafka client of the released binaries, which has OpenSSL compiled in.
fn cargo_test(shell: &Shell) -> Cmd<'_> {
    cmd!(shell, "cargo test --locked --features=avrovet/kafka-static -pavrovet -pavrovet-kafka")
}

fn servers(shell: &Shell) -> Result<()> {
    cargo_test(shell).arg("--lib").run()?;
    let (_apicurio, apicurio_url) = apicurio::start(shell)?;
    let registry = std::env::var(REGISTRY_VARIABLE).unwrap_or_else(|_| apicurio_url.clone());
    // With several tests at once, Apicurio has failed a registration that it takes on its own.
    cargo_test(shell)
        .args(["--test=live", "--", "--test-threads=1"])
        .env(REGISTRY_VARIABLE, registry)
        .run()?;

    let python = python::environment(shell, "kafka", &["confluent-kafka[avro]==2.16.2"])?;
    let broker = kafka::start(shell)?;
    cargo_test(shell)
        .args(["--test=kafka", "--", "--test-threads=1"])
        .env(REGISTRY_VARIABLE, &apicurio_url)
        .env("AVROVET_TEST_BROKER", &broker.plain)
        .env("AVROVET_TEST_SECURE_BROKER", &broker.secure)
        .env("AVROVET_TEST_BROKER_CA", &broker.certificate)
        .env("AVROVET_TEST_PYTHON", python)
        .run()?;
    drop(broker);

    let python = wheel::install(shell, "spark", &["pyspark==4.3.0"])?;
    cmd!(shell, "{python} -m pytest python/live").env(REGISTRY_VARIABLE, apicurio_url).run()?;
    Ok(())
}

/// With a local repository and a Gradle home of their own, so that the developer's stay as they are.
fn builds(shell: &Shell, repository: &Path) -> Result<()> {
    let gradle = jvm::gradle(shell)?;
    let _home = shell.push_env("GRADLE_USER_HOME", crate::root().join("target/live/gradle-home"));
    let tested = cargo_test(shell)
        .args(["--test=builds", "--", "--test-threads=1"])
        .env("AVROVET_TEST_REPOSITORY", repository)
        .env("AVROVET_TEST_GRADLE", &gradle)
        .run();
    cmd!(shell, "{gradle} --quiet --stop").run()?;
    Ok(tested?)
}

fn free_ports<const COUNT: usize>() -> Result<[u16; COUNT]> {
    // All are held until the last is known, so that they differ.
    let listeners = [(); COUNT].map(|()| TcpListener::bind("127.0.0.1:0"));
    let mut ports = [0; COUNT];
    for (port, listener) in ports.iter_mut().zip(&listeners) {
        *port = listener.as_ref().ok().context("no port is free")?.local_addr()?.port();
    }
    Ok(ports)
}

/// A Java program that is stopped when this is dropped.
struct Server(Child);

impl Server {
    fn start(
        folder: &Path,
        arguments: &[&str],
        answers: impl Fn() -> std::io::Result<bool>,
    ) -> Result<Self> {
        let log = folder.join("server.log");
        let output = File::create(&log)?;
        let mut server = Self(
            Command::new("java")
                .current_dir(folder)
                .arg("-Xmx512m")
                .args(arguments)
                .stdout(output.try_clone()?)
                .stderr(output)
                .spawn()
                .context("the live tests need Java")?,
        );
        let started = Instant::now();
        while !answers().unwrap_or(false) {
            if started.elapsed() > LONGEST_START || server.0.try_wait()?.is_some() {
                bail!("a server did not start; see {}", log.display());
            }
            std::thread::sleep(Duration::from_millis(500));
        }
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It has nothing to save, and may already be gone.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
