//! The forms in which people save or paste a history.

use foldhash::HashSet;

use super::entry::Entry;
use super::references::Referenced;
use super::{ArrayReading, Mode};
use crate::error::{Error, Result};
use crate::finding::{Gap, LeftOut, Reason};
use crate::hint::{Hint, HintedText, hinted};
use crate::schema::{Schema, SharedTypes};
use crate::source::words::{clipped, count, names};
use crate::source::{JsonKind, Node, Source};

pub(super) struct Read {
    pub(super) versions: Vec<ReadVersion>,
    pub(super) mode: Option<Mode>,
    pub(super) notes: Vec<HintedText>,
    pub(super) gaps: Vec<Gap>,
    pub(super) left_out: Vec<LeftOut>,
    pub(super) could_be_union: bool,
}

pub(super) struct ReadVersion {
    /// The registry's.
    pub(super) number: Option<i64>,
    pub(super) timestamp: Option<i64>,
    pub(super) schema: Schema,
}

/// `referenced` are the released copies of the types that versions pin.
pub(super) fn read(
    source: &Source,
    shared: &SharedTypes,
    referenced: &[Source],
    arrays: ArrayReading,
) -> Result<Read> {
    let mut own = Reader::new(shared);
    own.text(source, arrays)?;
    let Reader { entries, notes, gaps, could_be_union, mode, .. } = own;
    let mut given = Reader::new(shared);
    for source in referenced {
        given.text(source, ArrayReading::Union)?;
    }
    let mut references = Referenced::new(&given.entries, &entries);
    let mut versions = Vec::new();
    let mut left_out = Vec::new();
    for entry in of_one_subject(&entries).map_err(|error| error.at(source.name()))? {
        if entry.is_deleted {
            let version =
                entry.number.map_or("a version".into(), |number| format!("version {number}"));
            left_out.push(LeftOut::new(version, Reason::SoftDeleted));
            continue;
        }
        let types = if entry.references.is_empty() {
            shared.clone()
        } else {
            references.types_of(entry)?
        };
        let schema = Schema::parse_with(&entry.source, &types)?;
        versions.push(ReadVersion { number: entry.number, timestamp: entry.timestamp, schema });
    }
    if versions.is_empty() {
        let message = "this holds no released version; validate a first version on its own";
        return Err(Error::usage(message).at(source.name()));
    }
    if versions.iter().all(|version| version.number.is_some()) {
        versions.sort_by_key(|version| version.number);
    }
    Ok(Read { versions, mode, notes, gaps, left_out, could_be_union })
}

/// Leaves out the subjects that are only there because another references them.
fn of_one_subject(entries: &[Entry]) -> Result<Vec<&Entry>> {
    let mut referenced = HashSet::default();
    for entry in entries {
        let subjects = entry.references.iter().map(|reference| &reference.subject);
        referenced.extend(subjects.filter(|subject| Some(*subject) != entry.subject.as_ref()));
    }
    let is_own =
        |entry: &&Entry| entry.subject.as_ref().is_none_or(|subject| !referenced.contains(subject));
    let own: Vec<&Entry> = entries.iter().filter(is_own).collect();
    let mut subjects: Vec<&String> =
        own.iter().filter_map(|entry| entry.subject.as_ref()).collect();
    subjects.sort();
    subjects.dedup();
    if subjects.len() > 1 {
        let subjects = names(subjects);
        return Err(Error::usage(format!(
            "this holds versions of the subjects {subjects}; give the history of one"
        )));
    }
    Ok(own)
}

struct Reader<'a> {
    shared: &'a SharedTypes,
    entries: Vec<Entry>,
    notes: Vec<HintedText>,
    gaps: Vec<Gap>,
    could_be_union: bool,
    mode: Option<Mode>,
}

impl<'a> Reader<'a> {
    fn new(shared: &'a SharedTypes) -> Self {
        Self {
            shared,
            entries: Vec::new(),
            notes: Vec::new(),
            gaps: Vec::new(),
            could_be_union: false,
            mode: None,
        }
    }

    fn text(&mut self, source: &Source, arrays: ArrayReading) -> Result<()> {
        for document in source.documents() {
            let Ok(root) = document.json().map(|json| json.root()) else {
                self.entries.push(Entry::bare(document));
                continue;
            };
            let is_one_of_several = !document.is(source);
            let listed = ["versions", "schemas", "history", "getSchemaResponses"]
                .iter()
                .find_map(|key| root.get(key).filter(|list| list.is(JsonKind::Array)));
            match listed.filter(|_| root.get("type").is_none()) {
                Some(list) => self.saved_subject(&document, root, list)?,
                // Each of several documents is one version, so an array there is a union if it can be.
                None if is_one_of_several && may_be_union(root) => {
                    self.entries.push(Entry::bare(document.clone()))
                }
                None if root.is(JsonKind::Array) => self.array(&document, root, arrays)?,
                None => self.entries.push(Entry::read(&document, root)?),
            }
        }
        Ok(())
    }

    /// An object with a list of versions, as `pull` writes it.
    fn saved_subject(&mut self, source: &Source, object: Node<'_>, list: Node<'_>) -> Result<()> {
        if let Some(level) = object.get_str("compatibilityLevel") {
            self.mode = level.parse().ok();
            if self.mode.is_none() {
                self.gaps.push(Gap::UnknownMode(clipped(&level, 30).to_string()));
            }
        }
        for item in list.items() {
            let mut entry = Entry::read(source, item)?;
            entry.subject = entry.subject.or(object.get_str("subject").map(String::from));
            self.entries.push(entry);
        }
        Ok(())
    }

    fn array(&mut self, source: &Source, array: Node<'_>, reading: ArrayReading) -> Result<()> {
        let may_be_union = may_be_union(array);
        let parses = |source: &Source| Schema::parse_with(source, self.shared).is_ok();
        let is_sound_union = may_be_union && parses(source);
        let is_union = match reading {
            ArrayReading::Versions => false,
            ArrayReading::Union => may_be_union,
            // Branches may use each other's types, which versions cannot.
            ArrayReading::Auto => {
                (may_be_union && array.items().any(|item| item.is(JsonKind::String)))
                    || (is_sound_union
                        && !array.items().all(|item| parses(&source.slice(item.range()))))
            }
        };
        self.could_be_union |= is_union || is_sound_union;
        if is_union {
            self.notes.push(
                format!("The array in `{}` was read as one schema, a union.", source.name()).into(),
            );
            self.entries.push(Entry::bare(source.clone()));
            return Ok(());
        }
        let known = self.entries.len();
        for item in array.items() {
            self.entries.push(Entry::read(source, item)?);
        }

        let versions = count(
            self.entries[known..].iter().filter(|entry| !entry.is_deleted).count(),
            "version",
        );
        let mut note =
            HintedText::from(format!("The array in `{}` was read as {versions}", source.name()));
        if is_sound_union {
            note += hinted("; ", Hint::ReadAsUnion);
        }
        self.notes.push(note + ".");
        // A union of one branch reads and is read as that branch is.
        if is_sound_union && reading == ArrayReading::Auto && array.items().nth(1).is_some() {
            self.gaps.push(Gap::AmbiguousArray(source.clone()));
        }
        Ok(())
    }
}

/// A quick look, which spares parsing a long history as one schema.
fn may_be_union(array: Node<'_>) -> bool {
    let mut seen = HashSet::default();
    array.items().next().is_some()
        && array.items().all(|item| {
            let name =
                item.as_str().or_else(|| item.get_str("name")).or_else(|| item.get_str("type"));
            !item.is_schema_string()
                && item.response().is_none()
                && name.is_some_and(|name| seen.insert((item.get_str("namespace"), name)))
        })
}
