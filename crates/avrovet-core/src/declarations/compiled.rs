//! An IDL file or a protocol with all its imports: its types, its subjects and its faults.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::definitions::Definitions;
use super::fault::{FileFault, Outcome};
use super::imports::{self, Gathered, GatheredFile};
use super::outline::ImportKind;
use super::{Imports, order};
use crate::error::{Error, Result};
use crate::finding::{Finding, Severity, rules};
use crate::schema::{Dialect, Fault, Parsers, Schema, SharedTypes, Target};
use crate::source::{DeclarationKind, DeclarationWriter, LimitPassed, Source, SyntaxError, quote};
use crate::{limits, lint};

pub(super) struct Compiled {
    /// The file itself comes first.
    pub(super) files: Vec<GatheredFile>,
    pub(super) definitions: Definitions,
    pub(super) shared: SharedTypes,
    pub(super) subjects: Subjects,
    /// The list of its messages, and the names of their records.
    pub(super) messages: (Source, Vec<String>),
    /// The record of each message.
    message_records: Vec<Source>,
    /// What Java compiles and then drops: declarations that others replace, and foreign messages.
    replaced: Vec<Source>,
    faults: Vec<FileFault>,
    /// Where the name of its protocol is, if it has one.
    pub(super) protocol: Option<std::ops::Range<usize>>,
    pub(super) is_incomplete: bool,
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
    /// Those that have faults.
    schemas: Vec<Schema>,
    faults: Vec<WholeFault>,
}

struct WholeFault {
    fault: Fault,
    /// A position among the schemas.
    schema: usize,
    /// Whether it is in a part of the file itself that no subject uses.
    is_unused: bool,
}

impl Compiled {
    pub(super) fn new(file: &Source, kind: ImportKind, imports: &mut Imports<'_>) -> Result<Self> {
        let mut gathered = imports::gather(file, kind, imports)?;
        let mut definitions = Definitions::new(&gathered.declarations, &mut gathered.faults)?;
        order::check(&mut gathered, &definitions);
        let mut replaced = std::mem::take(&mut definitions.replaced);
        replaced.append(&mut gathered.foreign_mains);
        let messages = messages_by_name(&gathered, &mut replaced);
        LimitPassed::check(
            replaced.len(),
            limits::IDL_REPLACED,
            "declarations that others replace",
        )
        .map_err(|limit| Error::from(limit).at(file.name()))?;
        let message_records: Vec<Source> =
            messages.values().map(|(source, _)| (*source).clone()).collect();
        let types = definitions.declarations.iter().map(|(_, source)| source);
        let shared = SharedTypes::new(types.chain(&message_records).cloned());
        let [names, foreign_messages] = [true, false].map(|wanted| {
            let chosen = messages.iter().filter(|(_, (_, is_own))| *is_own == wanted);
            chosen.map(|(name, _)| name.clone()).collect::<Vec<_>>()
        });
        let file = &gathered.files[0].source;
        let list = union_of(
            names.iter().map(String::as_str),
            file,
            gathered.protocol.clone().unwrap_or(0..0),
            DeclarationKind::Protocol,
        );
        if !foreign_messages.is_empty() {
            let names = foreign_messages.iter().map(String::as_str);
            replaced.push(union_of(names, file, 0..0, DeclarationKind::Protocol));
        }
        let faults = gathered.faults.listed;
        let is_fatal = |fault: &FileFault| {
            fault
                .finding(Target::Portable)
                .is_some_and(|finding| finding.severity == Severity::Critical)
        };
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
                // Without a subject, nothing would report the faults of a file that declares nothing.
                (None, None)
                    if definitions.by_name.is_empty()
                        && names.is_empty()
                        && faults.iter().any(is_fatal) =>
                {
                    Subjects::Unnamed(union_of(
                        std::iter::empty(),
                        file,
                        0..0,
                        DeclarationKind::Type,
                    ))
                }
                (None, None) => Subjects::Named(definitions.roots()),
            };
        Ok(Self {
            files: gathered.files,
            definitions,
            shared,
            subjects,
            messages: (list, names),
            message_records,
            replaced,
            faults,
            protocol: gathered.protocol,
            is_incomplete: gathered.is_incomplete,
            whole: Default::default(),
        })
    }

    pub(super) fn file(&self) -> &Source {
        &self.files[0].source
    }

    /// The texts that use types and offer none: its messages, and a main schema without a name.
    pub(super) fn other_sources(&self) -> impl Iterator<Item = Source> {
        let main = match &self.subjects {
            Subjects::Unnamed(source) => Some(source),
            Subjects::Named(_) => None,
        };
        self.message_records.iter().chain(main).cloned()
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
        for WholeFault { fault, schema, is_unused } in &whole.faults {
            let mut finding = fault.finding(&whole.schemas[*schema], target);
            if fault.refused_by.has(compiler) {
                finding.severity = Severity::Critical;
            } else if !(wants_lints && *is_unused) {
                continue;
            }
            findings.push(finding);
        }
        Ok(findings)
    }

    /// Whether Java 1.12 drops a message, written in `file`, before it looks up the names in it.
    fn is_never_resolved(&self, dropped: &Source, file: &Source) -> bool {
        match dropped.declaration_kind() {
            Some(DeclarationKind::Message) => file.is(self.file()),
            Some(DeclarationKind::Protocol) => {
                self.files.iter().any(|own| own.source.is(file) && own.kind == ImportKind::Idl)
            }
            Some(DeclarationKind::Type) | None => false,
        }
    }

    fn parse_whole(&self, target: Target) -> Result<Whole> {
        let Definitions { by_name, .. } = &self.definitions;
        let mut used = HashSet::default();
        if let Subjects::Named(subjects) = &self.subjects {
            self.definitions.reached_from(subjects.iter().copied(), &mut used);
            let has_more = !(self.messages.1.is_empty() && self.replaced.is_empty());
            if subjects.len() == 1 && used.len() == by_name.len() && !has_more {
                return Ok(Whole::default());
            }
        }
        let names = by_name
            .keys()
            .map(|name| name.as_str())
            .chain(self.messages.1.iter().map(String::as_str));
        let all = union_of(names, self.file(), 0..0, DeclarationKind::Type);
        let mut whole = Whole::default();
        for (position, source) in std::iter::once(&all).chain(&self.replaced).enumerate() {
            let schema = Schema::with_faults(source, &self.shared, target.dialect())?;
            let known = whole.faults.len();

            for fault in lint::faults(&schema)? {
                let is_unused = position == 0
                    && fault.span.source.is(self.file())
                    && by_name
                        .get_index_of(fault.part.owner(&schema))
                        .is_none_or(|owner| !used.contains(&owner));
                let is_beside_the_point = fault.rule == &rules::UNRESOLVED_NAME
                    && (self.is_incomplete
                        || (target.dialect() == Dialect::Avro12
                            && self.is_never_resolved(source, &fault.span.source)));
                let is_notable = fault.refused_by != Parsers::NONE
                    || (is_unused && fault.rule.severity() > Severity::Info);
                if is_notable && !is_beside_the_point {
                    whole.faults.push(WholeFault { fault, schema: whole.schemas.len(), is_unused });
                }
            }
            if whole.faults.len() > known {
                whole.schemas.push(schema);
            }
        }
        Ok(whole)
    }
}

/// Each with whether it is the file's own. Of two with one name the later counts, and the other is `replaced`.
fn messages_by_name<'a>(
    gathered: &'a Gathered,
    replaced: &mut Vec<Source>,
) -> BTreeMap<String, (&'a Source, bool)> {
    let mut messages: Vec<(&Source, bool)> = (gathered.declarations.iter().enumerate())
        .filter(|(_, (_, source))| source.declaration_kind() == Some(DeclarationKind::Message))
        .map(|(position, (_, source))| (source, !gathered.foreign_messages.contains(&position)))
        .collect();
    messages.sort_by_key(|(_, is_own)| *is_own);
    let mut by_name = BTreeMap::new();
    for message in messages {
        let name = message.0.node(0).get_str("name").unwrap_or_default().into();
        replaced.extend(by_name.insert(name, message).map(|(earlier, _)| earlier.clone()));
    }
    by_name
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
