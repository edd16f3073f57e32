//! An IDL file or a protocol with all its imports: its types, its subjects and its faults.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::definitions::Definitions;
use super::fault::{FileFault, Outcome};
use super::imports::{self, GatheredFile};
use super::outline::ImportKind;
use super::{Imports, order};
use crate::error::Result;
use crate::finding::{Finding, Severity, rules};
use crate::lint;
use crate::schema::{Fault, Parsers, Part, Schema, SharedTypes, Target};
use crate::source::{DeclarationKind, DeclarationWriter, Source, SyntaxError, quote};

pub(super) struct Compiled {
    /// The file itself comes first.
    pub(super) files: Vec<GatheredFile>,
    pub(super) definitions: Definitions,
    pub(super) shared: SharedTypes,
    pub(super) subjects: Subjects,
    /// The list of its messages, and the names of their records.
    pub(super) messages: (Source, Vec<String>),
    faults: Vec<FileFault>,
    is_incomplete: bool,
    /// For Java 1.11 and for 1.12.
    whole: [OnceLock<Whole>; 2],
}

pub(super) enum Subjects {
    /// Positions among the definitions.
    Named(Vec<usize>),
    /// A main schema without a name, or the file as one that cannot be read.
    Unnamed(Source),
}

/// The faults of all its types and messages, whether or not a subject uses them.
#[derive(Default)]
struct Whole {
    schema: Option<Schema>,
    /// Each with whether it is in a part of the file itself that no subject uses.
    faults: Vec<(Fault, bool)>,
}

impl Compiled {
    pub(super) fn new(file: &Source, kind: ImportKind, imports: &mut Imports<'_>) -> Result<Self> {
        let mut gathered = imports::gather(file, kind, imports)?;
        let definitions = Definitions::new(&gathered.declarations, &mut gathered.faults)?;
        order::check(&mut gathered, &definitions);
        // Of two messages with one name, the later counts.
        let messages: BTreeMap<String, &Source> =
            (gathered.declarations.iter().map(|(_, source)| source))
                .filter(|source| source.declaration_kind() == Some(DeclarationKind::Message))
                .map(|source| (source.node(0).get_str("name").unwrap_or_default().into(), source))
                .collect();
        let types = definitions.declarations.iter().map(|(_, source)| source);
        let shared = SharedTypes::new(types.chain(messages.values().copied()).cloned());
        let names: Vec<String> = messages.into_keys().collect();
        let file = &gathered.files[0].source;
        let list = union_of(
            names.iter().map(String::as_str),
            file,
            gathered.protocol.unwrap_or(0..0),
            DeclarationKind::Protocol,
        );
        let faults = gathered.faults.listed;
        let subjects =
            match (faults.iter().find(|fault| fault.outcome == Outcome::Unreadable), gathered.main)
            {
                (Some(FileFault { span, advice, .. }), _) => {
                    Subjects::Unnamed(span.source.as_unreadable(SyntaxError {
                        range: span.range.clone(),
                        message: advice.message.clone(),
                        action: advice.action.clone(),
                    }))
                }
                (None, Some(main)) => {
                    let named = main
                        .node(0)
                        .as_str()
                        .and_then(|name| definitions.by_name.get_index_of(&*name));
                    named
                        .map_or(Subjects::Unnamed(main), |position| Subjects::Named(vec![position]))
                }
                (None, None) => Subjects::Named(definitions.roots()),
            };
        Ok(Self {
            files: gathered.files,
            definitions,
            shared,
            subjects,
            messages: (list, names),
            faults,
            is_incomplete: gathered.is_incomplete,
            whole: Default::default(),
        })
    }

    pub(super) fn file(&self) -> &Source {
        &self.files[0].source
    }

    /// The same file with another text, and the same imports.
    pub(super) fn with_text(&self, edited: &Source) -> Result<Self> {
        let mut known = HashMap::default();
        for file in &self.files {
            for (path, position) in &file.imports {
                let imported = if *position == 0 { edited } else { &self.files[*position].source };
                known.insert((file.source.name().to_owned(), path.clone()), imported.clone());
            }
        }
        Self::new(edited, self.files[0].kind, &mut |importer, path| {
            Ok(known.get(&(importer.name().to_owned(), path.to_owned())).cloned())
        })
    }

    /// What the compiler of this target objects to. With `wants_lints`, also what is amiss in the
    /// parts that no subject uses.
    pub(super) fn findings(&self, target: Target, wants_lints: bool) -> Result<Vec<Finding>> {
        let mut findings: Vec<Finding> =
            self.faults.iter().filter_map(|fault| fault.finding(target)).collect();
        let compiler = if target == Target::Avro1_11 { Parsers::AVRO_11 } else { Parsers::AVRO_12 };
        let cell = &self.whole[target.dialect() as usize];
        let whole = match cell.get() {
            Some(whole) => whole,
            None => {
                let whole = self.parse_whole(target)?;
                cell.get_or_init(|| whole)
            }
        };
        if let Some(schema) = &whole.schema {
            let is_wanted = |(fault, is_unused): &&(Fault, bool)| {
                fault.refused_by.has(compiler) || (wants_lints && *is_unused)
            };
            for (fault, _) in whole.faults.iter().filter(is_wanted) {
                let mut finding = fault.finding(schema, target);
                if fault.refused_by.has(compiler) {
                    finding.severity = Severity::Critical;
                }
                findings.push(finding);
            }
        }
        Ok(findings)
    }

    fn parse_whole(&self, target: Target) -> Result<Whole> {
        let Definitions { by_name, .. } = &self.definitions;
        let mut used = HashSet::default();
        if let Subjects::Named(subjects) = &self.subjects {
            self.definitions.reached_from(subjects.iter().copied(), &mut used);
            if subjects.len() == 1 && used.len() == by_name.len() && self.messages.1.is_empty() {
                return Ok(Whole::default());
            }
        }
        let names = by_name
            .keys()
            .map(|name| name.as_str())
            .chain(self.messages.1.iter().map(String::as_str));
        let all = union_of(names, self.file(), 0..0, DeclarationKind::Type);
        let schema = Schema::with_faults(&all, &self.shared, target.dialect())?;
        let mut faults = Vec::new();
        for fault in lint::faults(&schema)? {
            let is_unused = fault.span.source.is(self.file())
                && by_name
                    .get_index_of(owner(&schema, fault.part))
                    .is_none_or(|owner| !used.contains(&owner));
            let is_beside_the_point = self.is_incomplete && fault.rule == &rules::UNRESOLVED_NAME;
            let is_notable = fault.refused_by != Parsers::NONE
                || (is_unused && fault.rule.severity() > Severity::Info);
            if is_notable && !is_beside_the_point {
                faults.push((fault, is_unused));
            }
        }
        Ok(Whole { schema: (!faults.is_empty()).then_some(schema), faults })
    }
}

/// The full name of the type in whose definition a part is.
fn owner(schema: &Schema, part: Part) -> &str {
    match part {
        Part::Root => "",
        Part::Field(field) => schema.field(field).record().full_name(),
        Part::Type(ty) => match schema.get(ty).parent() {
            Some(field) if !schema.get(ty).is_named() => field.record().full_name(),
            _ => schema.get(ty).full_name(),
        },
    }
}

fn union_of<'a>(
    names: impl Iterator<Item = &'a str>,
    file: &Source,
    range: std::ops::Range<usize>,
    kind: DeclarationKind,
) -> Source {
    let mut out = DeclarationWriter::default();
    out.push_from(&format!("[{}]", names.map(quote).collect::<Vec<_>>().join(",")), range);
    out.finish(file, kind, "")
}
