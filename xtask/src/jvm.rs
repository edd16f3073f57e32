//! Builds the plugins for Maven and Gradle, and puts them into a Maven repository with the binary.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::programs::{from_conda, on_path};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const GRADLE: &str = "9.3.1";
const OPTIONS: [&str; 4] = ["--quiet", "--batch-mode", "--file", "jvm/maven/pom.xml"];
const DEPLOY_FILE: &str = "org.apache.maven.plugins:maven-deploy-plugin:3.1.4:deploy-file";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The repository to install into [default: Maven's local one]
    #[arg(long, value_name = "FOLDER")]
    repository: Option<PathBuf>,
    /// A binary that is already built, as in linux-x86_64=avrovet; repeatable [default: build this platform's]
    #[arg(long = "binary", value_name = "CLASSIFIER=FILE")]
    binaries: Vec<String>,
}

pub(crate) fn run(shell: &Shell, options: &Options) -> Result<()> {
    let mut binaries = Vec::new();
    for given in &options.binaries {
        let (classifier, file) = given.split_once('=').context("write --binary CLASSIFIER=FILE")?;
        binaries.push((classifier.to_owned(), std::path::absolute(file)?));
    }
    if binaries.is_empty() {
        cmd!(shell, "cargo build --locked --release --package avrovet").run()?;
        binaries.push(own_binary("release"));
    }
    let repository = match &options.repository {
        Some(folder) => std::path::absolute(folder)?,
        None => std::env::home_dir().context("there is no home folder")?.join(".m2/repository"),
    };
    install(shell, &binaries, &repository)
}

/// This platform's classifier, and the command as Cargo has built it.
pub(crate) fn own_binary(profile: &str) -> (String, PathBuf) {
    use std::env::consts::{ARCH, EXE_SUFFIX, OS};
    let classifier = format!("{}-{}", OS.replace("macos", "osx"), ARCH.replace("aarch", "aarch_"));
    (classifier, crate::root().join(format!("target/{profile}/avrovet{EXE_SUFFIX}")))
}

pub(crate) fn install(
    shell: &Shell,
    binaries: &[(String, PathBuf)],
    repository: &Path,
) -> Result<()> {
    // Deploying writes the checksums that a remote repository needs, and a local one can do without.
    let staged = crate::root().join("target/jvm");
    shell.remove_path(&staged)?;
    let url = format!("file:{}", staged.display());
    let (maven, gradle) = (maven()?, gradle(shell)?);
    cmd!(shell, "{maven} {OPTIONS...} deploy -DaltDeploymentRepository=staged::{url}").run()?;
    let (classifiers, files): (Vec<&str>, Vec<String>) = binaries
        .iter()
        .map(|(classifier, file)| (&**classifier, file.display().to_string()))
        .unzip();
    let pom = crate::root().join("jvm/binary/pom.xml");
    let [classifiers, files, types] =
        [classifiers.join(","), files.join(","), vec!["exe"; binaries.len()].join(",")];
    cmd!(shell, "{maven} {OPTIONS...} {DEPLOY_FILE} -Durl={url} -Dfile={pom} -DpomFile={pom} -Dclassifiers={classifiers} -Dfiles={files} -Dtypes={types}").run()?;
    cmd!(shell, "{gradle} --quiet --no-daemon --project-dir jvm/gradle -Pversion={VERSION} -Prepository={staged} validatePlugins publish").run()?;
    crate::copy_folder(shell, &staged, repository)?;
    println!(
        "Installed the plugins and the binary, version {VERSION}, in {}.",
        repository.display()
    );
    Ok(())
}

fn maven() -> Result<PathBuf> {
    on_path(if cfg!(windows) { "mvn.cmd" } else { "mvn" }).context("this needs a JDK and Maven")
}

pub(crate) fn gradle(shell: &Shell) -> Result<PathBuf> {
    if let Some(gradle) = on_path(if cfg!(windows) { "gradle.bat" } else { "gradle" }) {
        return Ok(gradle);
    }
    let folder = crate::root().join(format!("target/live/gradle-{GRADLE}"));
    if !folder.join("bin/gradle").exists() {
        // Without its dependency, so that it runs on the JDK that Maven has.
        from_conda(shell, &folder, &["--no-deps", &format!("gradle={GRADLE}")])
            .context("this needs Gradle")?;
    }
    Ok(folder.join("bin/gradle"))
}
