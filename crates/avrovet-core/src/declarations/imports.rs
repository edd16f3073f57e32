//! Follows imports, and gathers the declarations of all files in the order in which Java meets them.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::fault::{FileFaults, Outcome};
use super::outline::{Entry, ImportKind, Outline};
use super::{Imports, idl, protocol};
use crate::error::{Error, Result};
use crate::finding::{advice, rules};
use crate::hint::Hint;
use crate::limits;
use crate::source::{JsonError, LimitPassed, Source};

pub(super) struct Gathered {
    /// The file itself comes first.
    pub(super) files: Vec<GatheredFile>,
    /// Types and messages, each with the position of its file.
    pub(super) declarations: Vec<(usize, Source)>,
    /// The positions of the messages that are not its own, since a file on the way has no protocol.
    pub(super) foreign_messages: HashSet<usize>,
    pub(super) main: Option<Source>,
    /// The main schemas of its imports.
    pub(super) foreign_mains: Vec<Source>,
    /// Where the name of its own protocol is.
    pub(super) protocol: Option<Range<usize>>,
    pub(super) faults: FileFaults,
    /// Whether an import is missing, so that nobody can tell which names are defined.
    pub(super) is_incomplete: bool,
}

pub(super) struct GatheredFile {
    pub(super) source: Source,
    pub(super) kind: ImportKind,
    /// Each path that it imports, and the position of that file.
    pub(super) imports: Vec<(String, usize)>,
    /// For IDL with a protocol, how many declarations had been met at its end.
    pub(super) protocol_end: Option<usize>,
    is_open: bool,
}

pub(super) fn gather(
    file: &Source,
    kind: ImportKind,
    imports: &mut Imports<'_>,
) -> Result<Gathered> {
    let gathered = Gathered {
        files: Vec::new(),
        declarations: Vec::new(),
        foreign_messages: HashSet::default(),
        main: None,
        foreign_mains: Vec::new(),
        protocol: None,
        faults: FileFaults::default(),
        is_incomplete: false,
    };
    let mut gatherer =
        Gatherer { gathered, imports, by_name: HashMap::default(), room: limits::IDL_JSON_BYTES };
    gatherer.add(file, kind, 0, true)?;
    Ok(gatherer.gathered)
}

struct Gatherer<'a, 'i> {
    gathered: Gathered,
    imports: &'a mut Imports<'i>,
    by_name: HashMap<String, Vec<usize>>,
    room: usize,
}

impl Gatherer<'_, '_> {
    /// Messages count only if each file on the way to them has a protocol.
    fn add(
        &mut self,
        file: &Source,
        kind: ImportKind,
        depth: usize,
        takes_messages: bool,
    ) -> Result<()> {
        let file = if kind == ImportKind::Idl { file.as_idl() } else { file.clone() };
        let position = self.gathered.files.len();
        self.by_name.entry(file.name().into()).or_default().push(position);
        let gathered = GatheredFile {
            source: file.clone(),
            kind,
            imports: Vec::new(),
            protocol_end: None,
            is_open: true,
        };
        self.gathered.files.push(gathered);
        let outline = self.outline(&file, kind)?;
        let takes_messages = takes_messages && outline.protocol.is_some();
        for entry in outline.entries {
            match entry {
                Entry::Import(kind, path, range) => {
                    self.import(position, kind, path, range, (depth, takes_messages))?
                }
                Entry::Message(source) if !takes_messages => {
                    self.gathered.foreign_messages.insert(self.gathered.declarations.len());
                    self.gathered.declarations.push((position, source));
                }
                Entry::Type(source) | Entry::Message(source) => {
                    self.gathered.declarations.push((position, source))
                }
            }
        }
        let own = &mut self.gathered.files[position];
        own.is_open = false;
        own.protocol_end = (kind == ImportKind::Idl && outline.protocol.is_some())
            .then_some(self.gathered.declarations.len());
        if position == 0 {
            self.gathered.main = outline.main;
            self.gathered.protocol = outline.protocol;
        } else {
            self.gathered.foreign_mains.extend(outline.main);
        }
        Ok(())
    }

    fn outline(&mut self, file: &Source, kind: ImportKind) -> Result<Outline> {
        let faults = &mut self.gathered.faults;
        let limit = LimitPassed::new(
            limits::IDL_JSON_BYTES >> 20,
            "MiB of JSON from one IDL file and its imports",
        );
        self.room = self
            .room
            .checked_sub(file.text().len())
            .ok_or_else(|| Error::from(limit).at(file.name()))?;
        if kind == ImportKind::Idl && !file.is_unreadable() {
            return idl::outline(file, faults, &mut self.room);
        }
        let root = match file.json() {
            Ok(json) => json.root(),
            Err(JsonError::Limit(limit, at)) => {
                return Err(Error::from(*limit).at(file.span(*at..*at)));
            }
            Err(JsonError::Syntax(error)) => {
                let rule = if file.is_unreadable() {
                    &rules::UNREADABLE_SCHEMA
                } else {
                    &rules::JSON_SYNTAX
                };
                let advice = advice(&error.message, error.action.clone());
                faults.add_under(rule, Outcome::Unreadable, file.span(error.range.clone()), advice);
                self.gathered.is_incomplete = true;
                return Ok(Outline::default());
            }
        };
        let (message, action) = match (kind, protocol::is_protocol(root)) {
            (ImportKind::Protocol, true) => return Ok(protocol::outline(file, root, faults)),
            (ImportKind::Protocol, false) => (
                "this file is imported as a protocol, but has no `protocol`",
                "Import a schema with `import schema`.",
            ),
            (_, true) if root.get("type").is_none() => {
                ("this protocol is imported as a schema", "Import it with `import protocol`.")
            }
            _ => {
                return Ok(Outline {
                    entries: vec![Entry::Type(protocol::copy_of(file, root, ""))],
                    ..Outline::default()
                });
            }
        };
        let start = root.range().start;
        faults.add(Outcome::Unreadable, file.span(start..start + 1), advice(message, action));
        self.gathered.is_incomplete = true;
        Ok(Outline::default())
    }

    fn import(
        &mut self,
        importer: usize,
        kind: ImportKind,
        path: String,
        range: Range<usize>,
        (depth, takes_messages): (usize, bool),
    ) -> Result<()> {
        let source = self.gathered.files[importer].source.clone();
        let span = source.span(range);
        let faults = &mut self.gathered.faults;
        if faults.is_full(Outcome::Unreadable) {
            return Ok(());
        }
        let Some(file) =
            (self.imports)(&source, &path).map_err(|error| Error::from(error).at(&span))?
        else {
            faults.add(
                Outcome::Unreadable,
                span,
                advice(format!("import not found: `{path}`"), Hint::ShareImport),
            );
            self.gathered.is_incomplete = true;
            return Ok(());
        };
        if path.contains([' ', '\\']) {
            let message =
                "Java reads the path of an import as a URI, which has no space or backslash";
            faults.add(
                Outcome::Refused,
                span.clone(),
                advice(message, "Use `/` between folders, and a name without spaces."),
            );
        }
        let files = &mut self.gathered.files;
        let mut namesakes = self.by_name.get(file.name()).into_iter().flatten().copied();
        let known = namesakes.find(|&known| files[known].source.text() == file.text());
        let position = known.unwrap_or(files.len());
        let is_repeated_schema = kind == ImportKind::Schema
            && known.is_some()
            && files[importer].imports.iter().any(|(_, known)| *known == position);
        files[importer].imports.push((path, position));
        match known {
            None => {
                LimitPassed::check(depth + 1, limits::IDL_DEPTH, "files that import one another in a chain")
                    .map_err(|limit| Error::from(limit).at(&span))?;
                return self.add(&file, kind, depth + 1, takes_messages);
            }
            Some(known) if files[known].is_open => faults.add(
                Outcome::RefusedBy11,
                span,
                advice("this import closes a circle, on which the IDL compiler of Java Avro 1.11 never ends", "Move what both files need into a third."),
            ),
            Some(_) if is_repeated_schema => faults.add(
                Outcome::RefusedBy11,
                span,
                advice("the IDL compiler of Java Avro 1.11 does not take the same schema twice; that of 1.12 does", "Remove this import."),
            ),
            Some(_) => {}
        }
        Ok(())
    }
}
