//! Old against new, as a list of changes. It pairs types itself, but takes every verdict from
//! the checker and the reader.

mod anchors;
mod assign_causes;
mod attributes;
mod change;
mod classes;
mod messages;
mod structure;
mod symbols;
mod validity;

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashSet;
use serde::Serialize;

pub use change::{Change, ChangeKind, Deployment, Impact};
pub(crate) use symbols::with_symbols_joined;

use validity::Invalidity;

use crate::comparison::{Comparison, Ruling, limit_between};
use crate::error::Result;
use crate::finding::{Direction, Finding, KEY_EFFECT, Location, Reader};
use crate::hint::{OWN_WORDING, Wording};
use crate::readers::Library;
use crate::schema::matching::renames::Kinship;
use crate::schema::matching::{AliasPolicy, Matching};
use crate::schema::{Dialect, Fingerprints, Schema};
use crate::source::Source;

const MATCHING: Matching = Matching { aliases: AliasPolicy::Reader, dialect: Dialect::Avro12 };

/// What changed between two schemas, or two folders of them.
///
/// ```
/// use avrovet_core::{ChangeKind, Deployment, Diff, Direction, Schema, Source};
///
/// let old = Schema::parse(&Source::new("old.avsc", r#""int""#))?;
/// let new = Schema::parse(&Source::new("new.avsc", r#""long""#))?;
/// let diff = Diff::new(&old, &new)?;
/// assert_eq!(diff.changes()[0].kind(), ChangeKind::TypePromoted);
/// assert_eq!(diff.changes()[0].breaks(), [Direction::Forward]);
/// assert_eq!(diff.deployment(), Deployment::ConsumersFirst);
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diff {
    pub(crate) old: Side,
    pub(crate) new: Side,
    pub(crate) changes: Vec<Change>,
    pub(crate) listed: usize,
    pub(crate) wording: Wording,
    pub(crate) invalidity: Invalidity,
    /// The directions in which consumers throw, misread or lose values, or that the registry refuses.
    harmed: Vec<Direction>,
    /// The readers that go wrong in a direction by their own way of reading.
    astray: Vec<(Reader, Direction)>,
}

/// The old or the new side of a [`Diff`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Side {
    /// The name of its file or folder.
    pub file: String,
    /// `None` for a folder.
    pub fingerprints: Option<Fingerprints>,
}

impl Diff {
    pub(crate) const MATCHING: Matching = MATCHING;

    /// Pairs fields and types by name and alias.
    ///
    /// # Errors
    /// If the comparison is past a limit.
    pub fn new(old: &Schema, new: &Schema) -> Result<Self> {
        Self::knowing(old, new, &Kinship::default())
    }

    pub(crate) fn knowing(old: &Schema, new: &Schema, kinship: &Kinship) -> Result<Self> {
        Self::in_outline(old, new, kinship, &[])?.completed(old, new)
    }

    /// Adds what [`Self::in_outline`] leaves out.
    pub(crate) fn completed(mut self, old: &Schema, new: &Schema) -> Result<Self> {
        if old.is_protocol() && new.is_protocol() {
            return Ok(self);
        }
        self.old.fingerprints = Some(old.fingerprints());
        self.new.fingerprints = Some(new.fingerprints());
        for &direction in Direction::ALL {
            let (writer, reader) = direction.order(old, new);
            for other in Reader::OF_DIFFS {
                let goes_astray = other.goes_astray(writer, reader);
                if goes_astray.map_err(|limit| limit_between(limit, old, new))? {
                    self.astray.push((other, direction));
                }
            }
        }
        Ok(self)
    }

    /// The changes and the deployment order, without the fingerprints and for whom that order holds.
    /// `known` are comparisons of the two that need not be made again.
    pub(crate) fn in_outline(
        old: &Schema,
        new: &Schema,
        kinship: &Kinship,
        known: &[Arc<Comparison>],
    ) -> Result<Self> {
        if old.is_protocol() && new.is_protocol() {
            let mut diff = Self::of_folders(old.source().name(), new.source().name());
            diff.add_messages(None, old, new)?;
            diff.changes.sort_by_key(|change| Reverse(change.impact));
            return Ok(diff);
        }
        let side =
            |schema: &Schema| Side { file: schema.source().name().into(), fingerprints: None };
        let mut found = structure::changes(old, new, None, kinship)
            .map_err(|limit| limit_between(limit, old, new))?;
        let mut harmed = Vec::new();
        for &direction in Direction::ALL {
            let comparison = match known.iter().find(|known| known.direction == direction) {
                Some(known) => Arc::clone(known),
                None => Ruling::new(old, new, direction, MATCHING)?
                    .as_read_by(Library::reference(), kinship)?
                    .into(),
            };
            if assign_causes::to_changes(&comparison, &mut found) {
                harmed.push(direction);
            }
        }
        let mut changes = found.changes;
        classes::mark_faults(old, new, &mut changes);
        if new.is_named_as_key() && !old.is_identical(new) {
            for change in &mut changes {
                change.impact = change.impact.max(Impact::Unsafe);
                change.effects.push(KEY_EFFECT.into());
            }
        }
        let mut invalidity = Invalidity::default();
        changes.extend(invalidity.add(Some(old), new)?);
        changes.sort_by_key(|change| {
            (Reverse(change.impact), change.location().map(|location| location.0.range.start))
        });
        Ok(Self {
            old: side(old),
            new: side(new),
            changes,
            listed: usize::MAX,
            wording: OWN_WORDING,
            invalidity,
            harmed,
            astray: Vec::new(),
        })
    }

    /// An empty diff of two folders, for [`Self::add`] to fill.
    pub fn of_folders(old: impl Into<String>, new: impl Into<String>) -> Self {
        let side = |file| Side { file, fingerprints: None };
        Self {
            old: side(old.into()),
            new: side(new.into()),
            changes: Vec::new(),
            listed: usize::MAX,
            wording: OWN_WORDING,
            invalidity: Invalidity::default(),
            harmed: Vec::new(),
            astray: Vec::new(),
        }
    }

    /// Adds the schemas of two folders, each with its name and its old and new self, if it has them.
    /// A change to a shared type is listed once.
    ///
    /// # Errors
    /// If a comparison is past a limit.
    pub fn add(
        &mut self,
        schemas: impl IntoIterator<Item = (String, Option<Schema>, Option<Schema>)>,
    ) -> Result<()> {
        let mut seen = HashSet::default();
        let mut protocols = Vec::new();
        let schemas: Vec<_> = schemas.into_iter().collect();
        let has_moved = |removed: &Schema| {
            schemas.iter().any(|(_, before, after)| {
                after.as_ref().is_some_and(|after| removed.has_moved_into(before.as_ref(), after))
            })
        };
        for (name, old, new) in schemas.iter().cloned() {
            let place = |schema: &Schema| Some(Location(schema.root().span()));
            let whole = |kind, schema: &Schema, verb: &str, old, new| {
                let called = schema.name().unwrap_or(&name);
                Change::new(
                    kind,
                    schema.root().path(),
                    if schema.is_protocol() {
                        format!("the protocol's messages are {verb}")
                    } else {
                        format!("the schema `{called}` is {verb}")
                    },
                    old,
                    new,
                )
            };
            let changes = match (&old, &new) {
                (Some(old), Some(new)) if is_unchanged(old, new) => continue,
                (Some(old), Some(new)) if new.is_protocol() => {
                    protocols.push((name, old.clone(), new.clone()));
                    continue;
                }
                (None, Some(new)) if new.is_protocol() => {
                    vec![whole(ChangeKind::SchemaAdded, new, "added", None, place(new))]
                }
                (Some(old), Some(new)) => {
                    let diff = Self::new(old, new)?;
                    self.harmed.extend(diff.harmed);
                    self.astray.extend(diff.astray);
                    self.invalidity.append(diff.invalidity);
                    diff.changes
                }
                (None, Some(new)) => {
                    let mut changes = self.invalidity.add(None, new)?;
                    changes.push(whole(ChangeKind::SchemaAdded, new, "added", None, place(new)));
                    changes
                }
                (Some(old), None) if has_moved(old) => continue,
                (Some(old), None) => {
                    vec![whole(ChangeKind::SchemaRemoved, old, "removed", place(old), None)]
                }
                (None, None) => continue,
            };
            let is_first = |change: &Change| {
                let place = change
                    .location()
                    .map(|location| (location.file().to_owned(), change.path.clone()));
                seen.insert((place, change.message.clone(), change.breaks.clone(), change.impact))
            };
            self.changes.extend(
                changes
                    .into_iter()
                    .filter(is_first)
                    .map(|change| Change { file: Some(name.clone()), ..change }),
            );
        }
        for (name, old, new) in protocols {
            self.add_messages(Some(name), &old, &new)?;
        }
        self.changes.sort_by_key(|change| Reverse(change.impact));
        Ok(())
    }

    fn add_messages(&mut self, file: Option<String>, old: &Schema, new: &Schema) -> Result<()> {
        let (changes, harmed) = messages::changes(old, new)?;
        messages::join(
            &mut self.changes,
            changes.into_iter().map(|change| Change { file: file.clone(), ..change }),
        );
        self.harmed.extend(harmed);
        Ok(())
    }

    /// Renders at most this many changes. Counts and directions stay as they are.
    #[must_use]
    pub fn limit(self, listed: usize) -> Self {
        Self { listed, ..self }
    }

    /// With its advice in the words of a front end.
    #[must_use]
    pub fn worded(mut self, wording: Wording) -> Self {
        self.wording = wording;
        for finding in &mut self.invalidity.findings {
            finding.action.reword(wording);
        }
        self
    }

    /// The old side, and the new one.
    pub fn sides(&self) -> (&Side, &Side) {
        (&self.old, &self.new)
    }

    /// Every change, the worst first.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Whether the registry's rules pass this direction.
    pub fn is_compatible(&self, direction: Direction) -> bool {
        !self.changes.iter().any(|change| change.breaks.contains(&direction))
    }

    /// The faults for which a registry refuses the new schema, whatever the two directions say.
    pub fn invalid(&self) -> &[Finding] {
        &self.invalidity.findings
    }

    /// The order in which no consumer throws, misreads or loses a value.
    pub fn deployment(&self) -> Deployment {
        match (
            self.harmed.contains(&Direction::Backward),
            self.harmed.contains(&Direction::Forward),
        ) {
            (false, false) => Deployment::Either,
            (false, true) => Deployment::ConsumersFirst,
            (true, false) => Deployment::ProducersFirst,
            (true, true) => Deployment::Neither,
        }
    }

    /// Those of `java`, `java-classes` and `positional` for which the [deployment order](Self::deployment)
    /// holds, and for which a change that is safe is so.
    pub fn holds_for(&self) -> Vec<Reader> {
        let is_excepted = |reader: &Reader| {
            self.astray
                .iter()
                .any(|(own, direction)| own == reader && !self.harmed.contains(direction))
        };
        Reader::OF_DIFFS.into_iter().filter(|reader| !is_excepted(reader)).collect()
    }

    /// Why the fingerprints are equal, if they are though something changed.
    pub fn fingerprint_note(&self) -> Option<&'static str> {
        (self.old.fingerprints.is_some() && self.old.fingerprints == self.new.fingerprints && !self.changes.is_empty()).then_some(
            "The fingerprints are equal because the canonical form leaves out defaults, docs, aliases, sort order, logical types and other properties.",
        )
    }
}

/// A quick look. A registry takes two schemas for one though a doc on a primitive type differs.
fn is_unchanged(old: &Schema, new: &Schema) -> bool {
    let has_same_texts =
        old.sources().iter().map(Source::text).eq(new.sources().iter().map(Source::text));
    has_same_texts || (old.is_identical(new) && old.bundle() == new.bundle())
}
