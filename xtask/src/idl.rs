//! avrovet's reading of IDL and protocols, against what Java's compilers make of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use avrovet_core::{
    Declarations, History, Mode, Policy, Schema, SharedTypes, Source, Subject, Target, TypeView,
};
use serde_json::{Value, json};

use crate::judge::{self, text};
use crate::oracle::Oracle;
use crate::tally::Tally;

const COMPILERS: [(&str, Target); 2] = [("1.12", Target::Avro1_12), ("1.11", Target::Avro1_11)];
const RECORDED_CASES: u64 = 500;

/// The recorded answers, which need no Java.
pub(crate) fn recorded(tally: &mut Tally) -> Result<()> {
    for case in judge::recorded("idl.jsonl")? {
        let source = |name: &str| Some(Source::new(name, case["files"][name].as_str()?));
        let main = source("main.avdl").context("a case has no main.avdl")?;
        let ours = Declarations::read(&main, &mut |_, path| Ok(source(path)))?;
        compare(tally, "generated IDL", text(&case["id"]), &ours, &case["java"])?;
    }
    Ok(())
}

pub(crate) struct Compilers {
    oracles: [Oracle; 2],
    folder: xshell::TempDir,
}

impl Compilers {
    pub(crate) fn start(shell: &xshell::Shell) -> Result<Self> {
        Ok(Self {
            oracles: [Oracle::start("1.12")?, Oracle::start("1.11")?],
            folder: shell.create_temp_dir()?,
        })
    }

    /// The answer of each, under its version. Only those of 1.12 have the schemas.
    fn ask(&mut self, path: &Path, import_folders: &[PathBuf]) -> Result<Value> {
        let request = json!({"op": "idl", "path": path, "import_folders": import_folders});
        let [new, old] = &mut self.oracles;
        let (mut new, old) = (new.ask(request.clone())?, old.ask(request)?);
        if self.refuses_own_output(&new)? {
            new = json!({"valid": false});
        }
        if let Some(reply) = new.as_object_mut() {
            reply.retain(|key, _| !["ok", "skipped", "error"].contains(&key.as_str()));
        }
        Ok(json!({"1.12": new, "1.11": {"valid": old["valid"]}}))
    }

    /// Java compiles `double? x = NaN` to JSON that it then refuses, and so does Confluent 8.
    fn refuses_own_output(&mut self, compiled: &Value) -> Result<bool> {
        for schema in compiled["types"].as_object().into_iter().flat_map(|types| types.values()) {
            let request = json!({"op": "parse", "schema": schema, "validate_defaults": true});
            let is_doubtful = text(schema).contains("Infinity") || text(schema).contains("NaN");
            if is_doubtful && self.oracles[0].ask(request)?["valid"] != true {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn write(&self, files: &[(String, String)]) -> Result<PathBuf> {
        for (name, text) in files {
            std::fs::write(self.folder.path().join(name), text)?;
        }
        Ok(self.folder.path().join(&files[0].0))
    }

    pub(crate) fn fresh(&mut self, tally: &mut Tally, seed: u64) -> Result<()> {
        let path = self.write(&avrovet_testgen::idl::files(seed))?;
        compare(
            tally,
            "fresh IDL",
            &format!("seed {seed}"),
            &read(&path, &[])?,
            &self.ask(&path, &[])?,
        )?;
        self.fixes(tally, seed)
    }

    fn fixes(&mut self, tally: &mut Tally, seed: u64) -> Result<()> {
        let (old, new) = avrovet_testgen::pair(seed);
        let (Ok(old), Some(new)) = (judge::schema(&old), avrovet_testgen::idl::from_json(&new))
        else {
            return Ok(());
        };
        let mut history = History::new();
        history.push("1", old);
        let mut policy = Policy::default();
        policy.mode = Mode::Backward;
        let path = self.write(&[("fixed.avdl".into(), new)])?;
        let subject = read(&path, &[])?.subjects(&SharedTypes::default()).remove(0);
        let was_valid = subject.schema().is_ok() && self.ask(&path, &[])?["1.12"]["valid"] == true;
        let fix = Subject::of("subject", subject).check(&history, &policy)?.fix_with_guesses()?;
        if was_valid && !fix.steps().is_empty() {
            self.write(&[("fixed.avdl".into(), fix.source().text().into())])?;
            let is_valid = self.ask(&path, &[])?["1.12"]["valid"] == true;
            tally.holds("fixed IDL: Java compiles it", is_valid, || {
                format!("seed {seed}: {}", fix.patch())
            });
        }
        Ok(())
    }

    /// Every IDL file and protocol under `folder`. A folder called `putOnClassPath` is just that.
    pub(crate) fn real(&mut self, tally: &mut Tally, folder: &Path) -> Result<()> {
        let paths = walk(folder)?;
        let class_path: Vec<PathBuf> =
            paths.iter().filter(|path| path.ends_with("putOnClassPath")).cloned().collect();
        for path in paths
            .iter()
            .filter(|path| path.extension().is_some_and(|own| own == "avdl" || own == "avpr"))
        {
            compare(
                tally,
                "real IDL",
                &path.display().to_string(),
                &read(path, &class_path)?,
                &self.ask(path, &class_path)?,
            )?;
        }
        Ok(())
    }

    /// Writes `conformance/idl.jsonl` anew.
    pub(crate) fn record(&mut self) -> Result<()> {
        let mut lines = String::new();
        for seed in 0..RECORDED_CASES {
            let files = avrovet_testgen::idl::files(seed);
            let java = self.ask(&self.write(&files)?, &[])?;
            let files: serde_json::Map<_, _> =
                files.into_iter().map(|(name, text)| (name, text.into())).collect();
            lines += &format!(
                "{}\n",
                json!({"id": format!("i{seed:03}"), "files": files, "java": java})
            );
        }
        Ok(std::fs::write(crate::root().join("conformance/idl.jsonl"), lines)?)
    }
}

fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            paths.extend(walk(&path)?);
        }
        paths.push(path);
    }
    paths.sort();
    Ok(paths)
}

fn read(path: &Path, class_path: &[PathBuf]) -> Result<Declarations> {
    let source = |path: &Path| {
        Ok(Source::new(path.canonicalize()?.to_string_lossy(), std::fs::read_to_string(path)?))
    };
    Ok(Declarations::read(&source(path)?, &mut |importer, import| {
        let folders = Path::new(importer.name())
            .parent()
            .into_iter()
            .chain(class_path.iter().map(PathBuf::as_path));
        folders
            .map(|folder| folder.join(import))
            .find(|path| path.is_file())
            .map(|path| source(&path))
            .transpose()
    })?)
}

fn compare(
    tally: &mut Tally,
    what: &str,
    case: &str,
    ours: &Declarations,
    java: &Value,
) -> Result<()> {
    let shared = SharedTypes::default();
    for (version, target) in COMPILERS {
        let mut policy = Policy::default();
        policy.target = target;
        let mut is_valid = true;
        for declared in ours.subjects(&shared).into_iter().chain(ours.messages()) {
            is_valid &= !Subject::of("subject", declared).validate(&policy)?.is_blocked();
        }
        tally.same(
            &format!("{what}: validity under avro-{version}"),
            case,
            json!(is_valid),
            java[version]["valid"].clone(),
        );
    }
    let java = &java["1.12"];
    for (name, json) in java["types"].as_object().into_iter().flatten() {
        let ours = ours.called(name, &shared).pop().and_then(|declared| declared.schema().ok());
        let is_same = ours
            .as_ref()
            .zip(judge::schema(text(json)).ok())
            .is_some_and(|(ours, theirs)| ours.is_identical(&theirs));
        tally.holds(&format!("{what}: types, with docs, defaults and properties"), is_same, || {
            format!(
                "{case}: {:.600}, but expected {:.600}",
                ours.map(|ours| ours.bundle()).unwrap_or_default(),
                text(json)
            )
        });
    }
    let messages = ours.messages().and_then(|messages| messages.schema().ok());
    for (name, theirs) in java["messages"].as_object().into_iter().flatten() {
        let record = format!("{name}()");
        let ours = messages
            .iter()
            .flat_map(|all| all.view().branches())
            .find(|branch| branch.full_name() == Some(&record));
        let is_same = ours.is_some_and(|ours| is_same_message(ours, theirs));
        tally.holds(&format!("{what}: messages"), is_same, || format!("{case}: {name}"));
    }
    Ok(())
}

/// A message is a record with a field for each of its parts.
fn is_same_message(ours: TypeView<'_>, theirs: &Value) -> bool {
    let is_one_way = ours.properties().any(|(key, _)| key == "one-way");
    let parts = &["request", "response", "errors"][..if is_one_way { 2 } else { 3 }];
    theirs["one_way"] == is_one_way
        && parts.iter().all(|part| {
            let theirs = Schema::parse(&Source::new("java", text(&theirs[part])));
            let shape = if *part == "request" { parameters } else { outline };
            theirs.is_ok_and(|theirs| {
                ours.field(part).map(|field| shape(field.ty())) == Some(shape(theirs.view()))
            })
        })
}

fn parameters(request: TypeView<'_>) -> String {
    let parameter = |field: avrovet_core::FieldView<'_>| {
        let default = field.default().and_then(|json| serde_json::from_str::<Value>(&json).ok());
        format!(
            "{} {} {default:?} {:?};",
            outline(field.ty()),
            field.name(),
            field.aliases().collect::<Vec<_>>()
        )
    };
    request.fields().map(parameter).collect()
}

/// Named types are compared on their own.
fn outline(ty: TypeView<'_>) -> String {
    let inner: Vec<String> = ty.branches().chain(ty.items()).map(outline).collect();
    format!("{} {:?} {:?} {inner:?}", ty.kind(), ty.full_name(), ty.logical_type())
}
