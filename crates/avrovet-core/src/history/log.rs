//! A history as a changelog.

use serde::Serialize;

use super::History;
use super::trail::Trail;
use crate::diff::{Change, Deployment, Diff};
use crate::error::Result;
use crate::finding::Direction;
use crate::hint::{HintedText, Wording};
use crate::schema::Schema;

/// What each version of a subject changed, newest first.
///
/// ```
/// use avrovet_core::{History, Log, Schema, Source};
///
/// let mut history = History::new();
/// history.push("1", Schema::parse(&Source::new("v1.avsc", r#""int""#))?);
/// history.push("2", Schema::parse(&Source::new("v2.avsc", r#""long""#))?);
///
/// let log = Log::new("count", &history, None)?;
/// assert_eq!(log.entries()[0].changes[0].message(), "`int` is promoted to `long`");
/// assert_eq!(log.entries()[0].forward, Some(false));
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Log {
    pub(crate) subject: String,
    pub(crate) path: Option<String>,
    pub(crate) entries: Vec<LogEntry>,
    /// How many versions the history has, listed or not.
    pub(crate) versions: usize,
    pub(crate) notes: Vec<HintedText>,
}

/// One version, against the one before it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LogEntry {
    /// Its label in the history.
    pub version: String,
    /// The day of its release, if that is known.
    pub date: Option<String>,
    /// Whether it reads the version before it, by the registry's rules. `None` for the oldest.
    pub backward: Option<bool>,
    /// Whether that version reads it.
    pub forward: Option<bool>,
    /// Who had to upgrade first.
    pub deployment: Option<Deployment>,
    /// The worst first.
    pub changes: Vec<Change>,
}

impl Log {
    /// With a `path`, such as `Order.total`, it lists only what happened to that field or type and
    /// inside it. The path may use the names of any one version.
    ///
    /// # Errors
    /// At a limit, if a deferred version fails to load, or if no version has the path.
    pub fn new(subject: impl Into<String>, history: &History, path: Option<&str>) -> Result<Self> {
        let subject = subject.into();
        let schemas: Vec<Schema> =
            history.versions().map(|(_, schema)| schema).collect::<Result<_>>()?;
        let trails = path.map(|path| Trail::through(&schemas, path)).transpose()?;
        let mut entries = Vec::new();
        for (position, version) in history.versions.iter().enumerate().rev() {
            let new = &schemas[position];
            let diff = position
                .checked_sub(1)
                .map(|before| Diff::new(&schemas[before], new))
                .transpose()?;
            let passes = |direction| diff.as_ref().map(|diff| diff.is_compatible(direction));
            let mut entry = LogEntry {
                version: version.label.clone(),
                date: version.date.clone(),
                backward: passes(Direction::Backward),
                forward: passes(Direction::Forward),
                deployment: diff.as_ref().map(Diff::deployment),
                changes: diff.map(|diff| diff.changes).unwrap_or_default(),
            };
            if let Some(trails) = trails.as_ref().filter(|_| position > 0) {
                let before = (&trails[position - 1], &schemas[position - 1]);
                trails[position].keep_own(new, before, &mut entry.changes);
            }
            if trails.is_none() || !entry.changes.is_empty() {
                entries.push(entry);
            }
        }
        let mut notes = history.notes.clone();
        notes.extend(history.gaps.iter().map(|gap| gap.remark(&subject).into()));
        if let Some(path) = trails.and_then(|trails| trails[0].path_in(&schemas[0])) {
            notes.push(
                format!(
                    "It leads back to `{path}` in the oldest version, {}.",
                    history.versions[0].label
                )
                .into(),
            );
        }
        Ok(Self { subject, path: path.map(String::from), entries, versions: schemas.len(), notes })
    }

    /// Newest first.
    pub fn entries(&self) -> &[LogEntry] {
        &self.entries
    }

    /// Remarks about where the versions came from.
    pub fn notes(&self) -> Vec<&str> {
        self.notes.iter().map(|note| &**note).collect()
    }

    /// With its advice in the words of a front end.
    #[must_use]
    pub fn worded(mut self, wording: Wording) -> Self {
        for note in &mut self.notes {
            note.reword(wording);
        }
        self
    }
}
