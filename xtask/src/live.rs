//! Tests that need a real server. It is installed, started on loopback, and stopped again.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

/// The last release that is published to Maven as a program.
const APICURIO: &str = "2.3.1.Final";
const API: &str = "/apis/ccompat/v6";
const VARIABLE: &str = "AVROVET_TEST_REGISTRY";
const LONGEST_START: Duration = Duration::from_secs(180);

pub(crate) fn run(shell: &Shell) -> Result<()> {
    let test = ["test", "--locked", "--workspace", "--exclude", "xtask", "--test", "live"];
    cmd!(shell, "cargo {test...} --no-run").run()?;
    if std::env::var_os(VARIABLE).is_some() {
        return Ok(cmd!(shell, "cargo {test...}").run()?);
    }
    let server = Apicurio::start(&install(shell)?)?;
    // With several tests at once, Apicurio has failed a registration that it takes on its own.
    Ok(cmd!(shell, "cargo {test...} -- --test-threads=1")
        .env(VARIABLE, format!("http://127.0.0.1:{}{API}", server.port))
        .run()?)
}

fn install(shell: &Shell) -> Result<PathBuf> {
    let folder = crate::root().join(format!("target/live/apicurio-{APICURIO}"));
    if !folder.join("installed").exists() {
        println!("Installing Apicurio Registry {APICURIO} with Maven into {}.", folder.display());
        shell.create_dir(&folder)?;
        let _folder = shell.push_dir(&folder);
        cmd!(shell, "mvn --quiet --batch-mode dependency:copy -Dartifact=io.apicurio:apicurio-registry-app:{APICURIO}:tar.gz:all -DoutputDirectory=.")
            .run()
            .context("the live tests need a JDK and Maven")?;
        cmd!(shell, "tar -xzf apicurio-registry-app-{APICURIO}-all.tar.gz").run()?;
        shell.write_file("installed", "")?;
    }
    Ok(folder)
}

/// It keeps its data in memory.
struct Apicurio {
    process: Child,
    port: u16,
}

impl Apicurio {
    fn start(folder: &Path) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let log = folder.join("server.log");
        let output = File::create(&log)?;
        let process = Command::new("java")
            .current_dir(folder)
            .args([
                "-Xmx512m",
                "-Dquarkus.http.host=127.0.0.1",
                &format!("-Dquarkus.http.port={port}"),
            ])
            // So low that the tests meet the cap.
            .arg("-Dregistry.ccompat.max-subjects=3")
            .args(["-jar", &format!("apicurio-registry-app-{APICURIO}-runner.jar")])
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()
            .context("the live tests need Java")?;
        let mut server = Self { process, port };
        let started = Instant::now();
        while !server.answers().unwrap_or(false) {
            if started.elapsed() > LONGEST_START || server.process.try_wait()?.is_some() {
                bail!("Apicurio did not start; see {}", log.display());
            }
            std::thread::sleep(Duration::from_millis(500));
        }
        Ok(server)
    }

    fn answers(&self) -> std::io::Result<bool> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream.set_read_timeout(Some(Duration::from_secs(30)))?;
        write!(
            stream,
            "GET {API}/config HTTP/1.1\r\nhost: 127.0.0.1\r\nconnection: close\r\n\r\n"
        )?;
        let mut answer = String::new();
        stream.read_to_string(&mut answer)?;
        Ok(answer.contains("compatibilityLevel"))
    }
}

impl Drop for Apicurio {
    fn drop(&mut self) {
        // It has nothing to save, and may already be gone.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
