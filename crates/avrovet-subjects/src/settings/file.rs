//! The format of `avrovet.toml`. Every released version of it must keep opening.

use std::collections::BTreeMap;

use avrovet_core::{
    AliasPolicy, Direction, LogicalPolicy, Mode, NameStyle, Reader, Severity, Source, Target,
    nearest,
};
use serde::Deserialize;
use toml::Spanned;

use super::naming::Strategy;
use crate::error::{Error, Result};

const VERSION: i64 = 1;

/// The top level of avrovet.toml, or one of its overrides.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "avrovet.toml"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Table {
    /// The version of this format.
    #[cfg_attr(test, schemars(with = "i64", extend("const" = VERSION)))]
    version: Option<i64>,
    /// Which released versions a proposal is compared with, and in which directions.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::mode"))]
    pub(super) mode: Option<Mode>,
    /// Whose parser decides what is valid.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::target"))]
    pub(super) target: Option<Target>,
    /// Whose aliases let a name match another.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::aliases"))]
    pub(super) aliases: Option<AliasPolicy>,
    /// How much a change of a logical type matters.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::logical_types"))]
    pub(super) logical_types: Option<LogicalPolicy>,
    /// The kinds of consumer that read these schemas' data.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::readers"))]
    pub(super) readers: Option<Spanned<Vec<Reader>>>,
    /// The lowest severity that blocks.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::severity"))]
    pub(super) fail_on: Option<Severity>,
    /// A severity for each rule id, or `off`.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::severities"))]
    pub(super) severity: BTreeMap<Spanned<String>, Spanned<String>>,
    /// How names must be written.
    pub(super) style: Style,
    /// A pattern for a file's subject name, such as `{stem}-value`.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) subject: Option<Spanned<String>>,
    /// One of the registry's ways to name a subject, in place of `subject`.
    #[cfg_attr(test, schemars(with = "Strategy"))]
    pub(super) strategy: Option<Strategy>,
    /// A pattern for `{topic}`.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) topic: Option<Spanned<String>>,
    /// Globs of the files to check.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) include: Vec<Spanned<String>>,
    /// Globs of the files to leave out.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) exclude: Vec<Spanned<String>>,
    /// Files and folders that define shared types, and are not checked themselves.
    pub(super) refs: Vec<String>,
    /// Records of IDL or a protocol that are subjects although other records use them, by their names.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) subjects: Vec<Spanned<String>>,
    /// Patterns for files that are the versions of one subject.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) versions: Vec<Spanned<String>>,
    /// A file of known breaks, which do not block.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) baseline: Option<String>,
    /// In an override: globs of the files that it is for.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) paths: Vec<Spanned<String>>,
    /// Settings for some of the files. Later ones win.
    #[serde(rename = "override")]
    #[cfg_attr(test, schemars(with = "Vec<Table>"))]
    pub(super) overrides: Vec<Spanned<Table>>,
    /// Breaks that may pass, each with its reason.
    #[cfg_attr(test, schemars(with = "Vec<Accept>"))]
    pub(super) accept: Vec<Spanned<Accept>>,
    /// The services that read a subject. Each is checked against what will be written.
    #[serde(rename = "consumer")]
    #[cfg_attr(test, schemars(with = "Vec<Consumer>"))]
    pub(super) consumers: Vec<Spanned<Consumer>>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Consumer {
    /// What reports call it.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) name: Spanned<String>,
    /// The subject that it reads, or a glob.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) subject: Spanned<String>,
    /// The file of the schema that it reads with.
    pub(super) schema: Option<String>,
    /// In place of `schema`: a version as reports name it, or a git revision. Without either, it is on the newest version.
    pub(super) version: Option<String>,
    /// In place of the subject's readers.
    #[cfg_attr(test, schemars(default, schema_with = "super::json_schema::reader"))]
    pub(super) reader: Option<Reader>,
    /// The paths of the fields that its code uses. By default, every field of its schema.
    #[serde(default)]
    pub(super) uses: Vec<String>,
    /// Who is to be told, such as `@shop/billing`.
    pub(super) owner: Option<String>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct Style {
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::style"))]
    pub(super) types: Option<NameStyle>,
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::style"))]
    pub(super) fields: Option<NameStyle>,
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::style"))]
    pub(super) symbols: Option<NameStyle>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Accept {
    /// The finding's key. Without it, give `subject`, `rule` and `path`.
    #[cfg_attr(test, schemars(default, with = "String"))]
    pub(super) key: Option<Spanned<String>>,
    /// In place of `key`, those of several findings that have one reason.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub(super) keys: Vec<Spanned<String>>,
    pub(super) subject: Option<String>,
    #[cfg_attr(test, schemars(default, schema_with = "super::json_schema::rule"))]
    pub(super) rule: Option<Spanned<String>>,
    pub(super) path: Option<String>,
    #[cfg_attr(test, schemars(default, schema_with = "super::json_schema::direction"))]
    pub(super) direction: Option<Direction>,
    /// A part of the finding's text.
    #[serde(default)]
    pub(super) message: String,
    /// The entry stops holding when a scan finds more affected records than this.
    pub(super) max_records: Option<u64>,
    /// Why the break does no harm.
    #[cfg_attr(test, schemars(with = "String"))]
    pub(super) reason: Spanned<String>,
}

pub(super) fn parse(source: &Source) -> Result<Table> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<i64>>,
    }
    let describe = |error: toml::de::Error| {
        error_at(source, error.span().unwrap_or(0..0).start, with_suggestion(error.message()))
    };
    // The version is read first, since a later format's keys would only confuse.
    let Versioned { version } = toml::from_str(source.text()).map_err(describe)?;
    if let Some(version) = version.filter(|version| *version.get_ref() != VERSION) {
        return Err(error_at(
            source,
            version.span().start,
            format!(
                "this avrovet reads version {VERSION} of the format, not {}; upgrade avrovet",
                version.get_ref()
            ),
        ));
    }
    let table: Table = toml::from_str(source.text()).map_err(describe)?;
    if let Some(path) = table.paths.first() {
        return Err(error_at(
            source,
            path.span().start,
            "`paths` belongs in an `[[override]]`; to choose files, use `include`",
        ));
    }
    let tables = std::iter::once(&table).chain(table.overrides.iter().map(Spanned::get_ref));
    if let Some(none) = tables
        .filter_map(|table| table.readers.as_ref())
        .find(|readers| readers.get_ref().is_empty())
    {
        return Err(error_at(
            source,
            none.span().start,
            "`readers` is empty; name at least one, such as `java`",
        ));
    }
    for spanned in &table.overrides {
        let inner = spanned.get_ref();
        let is_whole_file = inner.version.is_some()
            || inner.baseline.is_some()
            || inner.include.len()
                + inner.exclude.len()
                + inner.refs.len()
                + inner.subjects.len()
                + inner.versions.len()
                + inner.overrides.len()
                + inner.accept.len()
                + inner.consumers.len()
                > 0;
        if is_whole_file {
            return Err(error_at(
                source,
                spanned.span().start,
                "`version`, `include`, `exclude`, `refs`, `subjects`, `versions`, `baseline`, `override`, `consumer` and `accept` belong at the top level, above the first table",
            ));
        }
        if inner.paths.is_empty() {
            return Err(error_at(
                source,
                spanned.span().start,
                "this override has no `paths`; say which files it is for",
            ));
        }
    }
    Ok(table)
}

pub(super) fn error_at(source: &Source, offset: usize, message: impl std::fmt::Display) -> Error {
    let before = source.text().get(..offset).unwrap_or_default();
    let column = before.chars().rev().take_while(|character| *character != '\n').count() + 1;
    Error::Settings {
        file: source.name().into(),
        line: before.matches('\n').count() + 1,
        column,
        problem: message.to_string(),
    }
}

/// Serde lists the unknown word and then the known ones, each in backticks.
fn with_suggestion(message: &str) -> String {
    let mut words = message.split('`').skip(1).step_by(2);
    let unknown = words.next().filter(|_| message.starts_with("unknown "));
    match unknown.and_then(|unknown| Some((unknown, nearest(unknown, words)?))) {
        Some((unknown, near)) => format!("`{unknown}` is unknown here; did you mean `{near}`?"),
        None => {
            message.replace("unknown field", "unknown key").replace("missing field", "missing key")
        }
    }
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    use schemars::Schema;
    use schemars::generate::SchemaSettings;
    use schemars::transform::RecursiveTransform;

    // A key that is left out has no value in TOML, least of all null.
    let without_defaults = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("default")));
    let schema = SchemaSettings::draft07()
        .with_transform(without_defaults)
        .into_generator()
        .into_root_schema_for::<Table>();
    let file =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/avrovet.schema.json");
    snapbox::assert_data_eq!(
        format!("{:#}\n", schema.as_value()),
        snapbox::Data::read_from(&file, None).raw()
    );
}
