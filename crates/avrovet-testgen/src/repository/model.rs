//! A repository as records and the files that hold them, and how those are written.

use fastrand::Rng;
use serde_json::{Value, json};

use super::Files;

pub(super) const FOLDERS: [&str; 4] = ["schemas", "schemas/old", "events", ".internal"];

pub(super) struct World {
    pub(super) settings: Settings,
    pub(super) files: Vec<File>,
    pub(super) is_address_broken: bool,
    /// Makes names that no other has.
    pub(super) counter: usize,
}

#[derive(Debug)]
pub(super) struct Settings {
    /// The folder of `avrovet.toml`, which holds all the schemas: empty, or with a slash at its end.
    root: &'static str,
    pub(super) mode: &'static str,
    pub(super) naming: Naming,
    /// From `root`, the file of the type that subjects share.
    address: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Naming {
    Guessed,
    ByType,
    ByFile,
}

pub(super) struct File {
    pub(super) folder: &'static str,
    pub(super) stem: String,
    pub(super) is_idl: bool,
    pub(super) records: Vec<Record>,
    /// Set if each version has its own file: the records of each released one.
    pub(super) versions: Option<Vec<Vec<Record>>>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Record {
    pub(super) name: String,
    pub(super) aliases: Vec<String>,
    pub(super) fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub(super) name: String,
    /// A primitive, `Address`, or a record of the same file.
    pub(super) ty: String,
    pub(super) is_nullable: bool,
    pub(super) has_default: bool,
    /// How many releases have had it.
    pub(super) releases: usize,
}

impl Field {
    pub(super) fn required(name: &str, ty: &str) -> Self {
        Self {
            name: name.into(),
            ty: ty.into(),
            is_nullable: false,
            has_default: false,
            releases: 0,
        }
    }

    pub(super) fn optional(name: &str, ty: &str) -> Self {
        Self { is_nullable: true, has_default: true, ..Self::required(name, ty) }
    }
}

impl World {
    pub(super) fn new(rng: &mut Rng) -> Self {
        let settings = Settings {
            root: pick(rng, &["", "", "pay/"]),
            mode: pick(
                rng,
                &["BACKWARD", "BACKWARD", "BACKWARD_TRANSITIVE", "FULL", "FULL_TRANSITIVE"],
            ),
            naming: pick(
                rng,
                &[
                    Naming::Guessed,
                    Naming::Guessed,
                    Naming::Guessed,
                    Naming::ByType,
                    Naming::ByFile,
                ],
            ),
            address: pick(
                rng,
                &["schemas/address.avsc", "types/address.avsc", "types/address.json"],
            ),
        };
        let count = rng.usize(2..=4);
        let file = |(position, name): (usize, &str)| {
            let mut fields = vec![Field::required("id", "long"), Field::required("size", "int")];
            fields.extend((position == 0 || rng.bool()).then(|| Field::required("to", "Address")));
            let records = vec![Record { name: name.into(), aliases: Vec::new(), fields }];
            File {
                folder: pick(rng, &FOLDERS),
                stem: name.to_lowercase(),
                is_idl: rng.bool(),
                records,
                versions: None,
            }
        };
        let files = ["Order", "Refund", "Invoice", "Parcel"]
            .into_iter()
            .take(count)
            .enumerate()
            .map(file)
            .collect();
        Self { settings, files, is_address_broken: false, counter: 0 }
    }

    /// The files as they are now. Each version's file stays as it is from here on.
    pub(super) fn release(&mut self) -> Files {
        let mut files = Files::new();
        for file in &mut self.files {
            let text_of = |records: &[Record]| idl(records, "", "");
            if let Some(versions) = file.versions.as_mut().filter(|versions| {
                versions.last().is_none_or(|last| text_of(last) != text_of(&file.records))
            }) {
                versions.push(file.records.clone());
            }
            for field in file.records.iter_mut().flat_map(|record| &mut record.fields) {
                field.releases += 1;
            }
        }
        for file in &self.files {
            let import = "../".repeat(file.folder.split('/').count()) + self.settings.address;
            let texts = file
                .versions
                .as_ref()
                .map_or(vec![&file.records], |versions| versions.iter().collect());
            for (position, records) in texts.into_iter().enumerate() {
                let text = if file.is_idl {
                    idl(records, &file.stem, &import)
                } else {
                    format!("{:#}\n", json_of(&records[0]))
                };
                files.insert(self.path_of(file, position + 1), text);
            }
        }
        let zip = Field::required("zip", if self.is_address_broken { "int" } else { "string" });
        let address = Record { name: "Address".into(), aliases: Vec::new(), fields: vec![zip] };
        files.insert(
            format!("{}{}", self.settings.root, self.settings.address),
            json_of(&address).to_string(),
        );
        files.extend(
            self.settings_text().map(|text| (format!("{}avrovet.toml", self.settings.root), text)),
        );
        files
    }

    pub(super) fn path_of(&self, file: &File, version: usize) -> String {
        let suffix = file.versions.as_ref().map_or(String::new(), |_| format!("-v{version}"));
        format!("{}{}/{}{suffix}.{}", self.settings.root, file.folder, file.stem, extension(file))
    }

    /// `None` where the defaults do.
    fn settings_text(&self) -> Option<String> {
        let Settings { mode, naming, address, .. } = self.settings;
        let mut lines = Vec::new();
        lines.extend((mode != "BACKWARD").then(|| format!("mode = {mode:?}")));
        lines.extend((!self.settings.has_classes()).then(|| "readers = [\"java\"]".into()));
        lines.extend(match naming {
            Naming::Guessed => None,
            Naming::ByType => Some("strategy = \"record-name\"".into()),
            Naming::ByFile => Some("subject = \"{stem}-value\"".into()),
        });
        lines.extend(address.starts_with("types/").then(|| {
            format!("refs = [{:?}]", address.strip_suffix("/address.avsc").unwrap_or(address))
        }));
        let versioned = self.files.iter().filter(|file| file.versions.is_some());
        let patterns: std::collections::BTreeSet<String> =
            versioned.map(|file| format!("{{subject}}-v{{version}}.{}", extension(file))).collect();
        lines.extend(
            (!patterns.is_empty()).then(|| format!("versions = {:?}", Vec::from_iter(patterns))),
        );
        (!lines.is_empty()).then(|| lines.join("\n") + "\n")
    }
}

impl Settings {
    /// Whether generated classes are among the readers, as they are by default.
    pub(super) fn has_classes(&self) -> bool {
        self.mode != "BACKWARD_TRANSITIVE" && self.naming != Naming::ByFile
    }
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn extension(file: &File) -> &'static str {
    if file.is_idl { "avdl" } else { "avsc" }
}

fn json_of(record: &Record) -> Value {
    let field = |field: &Field| {
        let mut own = json!({"name": field.name, "type": if field.is_nullable { json!(["null", field.ty]) } else { json!(field.ty) }});
        if field.has_default {
            own["default"] = Value::Null;
        }
        own
    };
    let mut own = json!({"type": "record", "name": record.name, "namespace": "shop", "fields": Vec::from_iter(record.fields.iter().map(field))});
    if !record.aliases.is_empty() {
        own["aliases"] = json!(record.aliases);
    }
    own
}

fn idl(records: &[Record], protocol: &str, import: &str) -> String {
    let mut text =
        format!("@namespace(\"shop\")\nprotocol P_{protocol} {{\n  import schema \"{import}\";\n");
    for record in records {
        if !record.aliases.is_empty() {
            text += &format!("  @aliases({:?})\n", record.aliases);
        }
        text += &format!("  record {} {{\n", record.name);
        for Field { name, ty, is_nullable, has_default, .. } in &record.fields {
            let ty = if *is_nullable { format!("union {{ null, {ty} }}") } else { ty.clone() };
            text += &format!("    {ty} {name}{};\n", if *has_default { " = null" } else { "" });
        }
        text += "  }\n";
    }
    text + "}\n"
}
