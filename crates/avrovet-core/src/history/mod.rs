//! Released versions.

mod entry;
mod forms;
mod held;
mod log;
mod mode;
mod references;
mod trail;
mod version;

pub(crate) use held::Held;
pub use log::{Log, LogEntry};
pub use mode::Mode;
pub(crate) use version::Version;
use version::Versions;

use foldhash::HashMap;

use crate::error::Result;
use crate::finding::words::vocabulary;
use crate::finding::{Gap, LeftOut};
use crate::hint::{Hint, HintedText, hinted};
use crate::schema::{Schema, SharedTypes, equality};
use crate::source::{JsonKind, Source};

/// The released versions of one subject, oldest first.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub(crate) versions: Versions,
    pub(crate) is_partial: bool,
    pub(crate) is_proposal_released: bool,
    /// Whether the change that brings the proposal also brings a later version.
    pub(crate) is_proposal_superseded: bool,
    /// Whether the writers of stored data stand in for the released versions.
    pub(crate) is_from_data: bool,
    /// Whether its versions are commits, which may never have been registered.
    pub(crate) is_from_commits: bool,
    pub(crate) registry: RegistrySettings,
    pub(crate) notes: Vec<HintedText>,
    pub(crate) gaps: Vec<Gap>,
    /// How many of them came before the newest version.
    older_gaps: usize,
    pub(crate) left_out: Vec<LeftOut>,
    /// Released under other subjects, the likeliest last.
    pub(crate) namesakes: Vec<Namesake>,
    /// In other files of the proposal.
    pub(crate) copies: Vec<Namesake>,
    /// The types of the whole project, as they were released.
    pub(crate) released_types: SharedTypes,
    mode: Option<Mode>,
    could_be_union: bool,
    is_numbered: bool,
    referenced: Vec<Source>,
}

/// Another subject's definition of a type that the proposal defines too.
#[derive(Clone, Debug)]
pub struct Namesake {
    /// That subject.
    pub subject: String,
    /// The full name of the type, which the proposal has as a name or an alias.
    pub type_name: String,
    /// The schema that defines it.
    pub schema: Schema,
}

/// What a live registry is known to do beyond its default settings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RegistrySettings {
    /// Whether it checks the defaults and names of a new schema, if that differs from its release's habit.
    pub checks_new_schemas: Option<bool>,
    /// Why it refuses any schema that it does not already hold, as a message and an action.
    pub refusal: Option<(String, String)>,
    /// Whether the mode `NONE` would lift that refusal. A check under `NONE` then does not block on it.
    pub is_refusal_by_mode: bool,
    /// The versions whose id it returns for an identical schema, if they are not those of the history.
    pub recognised: Option<Vec<(String, Schema)>>,
    /// Whether the credentials may not read its mode.
    pub hides_mode: bool,
    /// Whether it lacks the route that checks without naming a version, as Karapace does.
    pub checks_only_by_version: bool,
}

vocabulary! {
    /// How to read a JSON array that could be either a list of versions or one union.
    #[derive(Default)]
    ArrayReading, "reading of an array" {
        /// As a union if it holds a bare name, like `["null", "string"]`.
        #[default]
        Auto = "auto",
        /// As a list of versions.
        Versions = "versions",
        /// As one schema.
        Union = "union",
    }
}

impl ArrayReading {
    /// Settles [`Self::Auto`] for the history of this proposal: the versions of a union are unions.
    #[must_use]
    pub fn for_proposal(self, proposal: &Source) -> Self {
        let is_union = proposal.json().is_ok_and(|json| json.root().is(JsonKind::Array));
        if self == Self::Auto && is_union { Self::Union } else { self }
    }
}

impl History {
    /// A history without versions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a version that is newer than the others. Findings call it `label`.
    pub fn push(&mut self, label: impl Into<String>, schema: Schema) {
        self.push_version(Version::parsed(label.into(), schema));
    }

    /// Like [`Self::push`], for one of very many. An audit lets go of the schema when it is done, and so does
    /// the check of a proposal that takes types from other files. A witness or a fix may parse it again.
    pub fn push_briefly(&mut self, label: impl Into<String>, schema: Schema) {
        let held = Held::until_let_go(schema.clone());
        self.push_version(Version { held, ..Version::parsed(label.into(), schema) });
    }

    fn push_version(&mut self, version: Version) {
        self.versions.edit(|versions| versions.push(version));
        self.older_gaps = self.gaps.len();
    }

    /// Keeps only the oldest versions. Clones of one history go on sharing them.
    pub fn truncate(&mut self, length: usize) {
        self.versions.truncate(length);
    }

    /// Says that a later version comes with the proposal. What every healthy history is full of is then
    /// noted only against the newest version.
    pub fn mark_proposal_superseded(&mut self) {
        self.is_proposal_superseded = true;
    }

    /// Says that its versions are commits. The registry's answer then holds only if each was registered.
    pub fn mark_committed(&mut self) {
        self.is_from_commits = true;
    }

    /// Gives the newest version its day, such as `2024-03-01`.
    pub fn set_date(&mut self, date: impl Into<String>) {
        self.versions.edit(|versions| {
            if let Some(newest) = versions.last_mut() {
                newest.date = Some(date.into());
            }
        });
    }

    /// Like [`Self::set_date`], from milliseconds since 1970. The day is that in UTC.
    pub fn set_timestamp(&mut self, milliseconds: i64) {
        if let Some(moment) = chrono::DateTime::from_timestamp_millis(milliseconds) {
            self.set_date(moment.date_naive().to_string());
        }
    }

    /// Of versions that a registry takes for one, keeps only the newest.
    pub fn drop_repeats(&mut self) {
        let mut seen: HashMap<u64, Vec<Schema>> = HashMap::default();
        let is_newest = |version: &Version| {
            let Ok(schema) = version.schema() else { return true };
            let alike = seen.entry(equality::digest(&schema)).or_default();
            let is_first = !alike.iter().any(|newer| newer.is_identical(&schema));
            alike.extend(is_first.then_some(schema));
            is_first
        };
        self.versions.edit(|versions| {
            versions.reverse();
            versions.retain(is_newest);
            versions.reverse();
        });
    }

    /// Names the types that any subject has released. Advice about one of those stays out of a
    /// check, unless the proposal brings its cause.
    pub fn set_released_types(&mut self, types: &SharedTypes) {
        self.released_types = types.clone();
    }

    /// The mode that the registry has for the subject, if that is known. The registry's answer is for this one.
    pub fn mode(&self) -> Option<Mode> {
        self.mode
    }

    /// Whether its registry has a mode for it that could not be read.
    pub fn is_mode_hidden(&self) -> bool {
        self.registry.hides_mode
    }

    /// Sets [`Self::mode`].
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = Some(mode);
    }

    /// Adds what could not be seen. A check against this history is then blocked.
    pub fn push_gap(&mut self, gap: Gap) {
        self.gaps.push(gap);
    }

    /// Lists a version that is not compared.
    pub fn leave_out(&mut self, version: LeftOut) {
        self.note(version.to_string());
        self.left_out.push(version);
    }

    /// Those that matter to a proposal which is the newest version, and so is compared with no other.
    pub(crate) fn gaps_of_newest(&self) -> Vec<Gap> {
        let is_older_version = |position, gap: &Gap| {
            position < self.older_gaps
                && matches!(gap, Gap::UnparsedVersion(_) | Gap::IncompleteVersion(_))
        };
        let all = self.gaps.iter().enumerate();
        all.filter(|(position, gap)| !is_older_version(*position, gap))
            .map(|(_, gap)| gap.clone())
            .collect()
    }

    pub(crate) fn may_lack_versions(&self) -> bool {
        self.gaps.iter().any(Gap::hides_versions)
    }

    /// Adds a released definition of a type that the change brings. The proposal must not break it.
    pub fn push_namesake(&mut self, released: Namesake) {
        self.namesakes.push(released);
    }

    /// Adds another file's copy of a type. The change must not make the two differ.
    pub fn push_copy(&mut self, copy: Namesake) {
        self.copies.push(copy);
    }

    /// Like [`Self::push`], for a long history of large schemas. A check calls `load` when it gets
    /// to this version, lets go of the schema afterwards, and fails if `load` does. A witness or a
    /// fix may call it again.
    pub fn push_deferred(
        &mut self,
        label: impl Into<String>,
        file: impl Into<String>,
        load: impl Fn() -> Result<Schema> + Send + Sync + 'static,
    ) {
        let (label, file, held) = (label.into(), file.into(), Held::deferred(load));
        self.versions.edit(|versions| versions.push(Version { label, file, date: None, held }));
    }

    /// Gives [`Self::read`] the released copies of the types that versions reference: a registry's
    /// version objects in any form that it takes, or plain schemas.
    pub fn add_references(&mut self, sources: impl IntoIterator<Item = Source>) {
        self.referenced.extend(sources);
    }

    /// Adds the versions in a text: one schema; an array of schemas, of schema strings or of a
    /// registry's version objects; an object with such an array under `versions`, `schemas` or
    /// `history`; or several [documents](Source::documents), each one version.
    ///
    /// A version that lists `references` takes no type from `shared`. Those versions of other
    /// subjects must be in the same text, or come from [`Self::add_references`].
    ///
    /// # Errors
    /// If the text holds no version, one that cannot be parsed, or a reference that was not given.
    pub fn read(
        &mut self,
        source: &Source,
        shared: &SharedTypes,
        arrays: ArrayReading,
    ) -> Result<()> {
        let read = forms::read(source, shared, &self.referenced, arrays)?;
        self.is_numbered = read.versions.iter().all(|version| version.number.is_some());
        for forms::ReadVersion { number, timestamp, schema } in read.versions {
            self.push(number.unwrap_or(self.versions.len() as i64 + 1).to_string(), schema);
            if let Some(timestamp) = timestamp {
                self.set_timestamp(timestamp);
            }
        }
        self.mode = read.mode.or(self.mode);
        self.notes.extend(read.notes);
        self.gaps.extend(read.gaps);
        for version in read.left_out {
            self.leave_out(version);
        }
        self.could_be_union |= read.could_be_union;
        Ok(())
    }

    /// Each version with its label, oldest first. Only a deferred one can be an error.
    pub fn versions(&self) -> impl Iterator<Item = (&str, Result<Schema>)> {
        self.versions.iter().map(|version| (version.label.as_str(), version.schema()))
    }

    /// The number of versions.
    pub fn len(&self) -> usize {
        self.versions.len()
    }

    /// Whether there is no version.
    pub fn is_empty(&self) -> bool {
        self.versions.is_empty()
    }

    /// Whether a text that was read could have been read either way of [`ArrayReading`].
    pub fn is_ambiguous(&self) -> bool {
        self.could_be_union
    }

    /// Whether the versions that were read have a registry's numbers, which then give their order.
    pub fn is_numbered(&self) -> bool {
        self.is_numbered
    }

    /// Says that the proposal may itself be released. A baseline then also excuses a break against
    /// the newest version, which would otherwise be one that the change brings.
    pub fn mark_proposal_released(&mut self) {
        self.is_proposal_released = true;
    }

    /// Says that older versions may exist, so that a report makes no claim about transitive modes.
    pub fn mark_partial(&mut self) {
        self.is_partial = true;
    }

    /// Adds a remark about where the versions came from. What can change a verdict is a [gap](Self::push_gap).
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(HintedText::from(note.into()));
    }

    /// Like [`Self::note`], for a remark that goes on with a hint.
    pub fn note_with_hint(&mut self, note: impl Into<String>, hint: Hint) {
        self.notes.push(hinted(note.into(), hint));
    }

    /// The settings of the registry that holds these versions.
    pub fn registry_mut(&mut self) -> &mut RegistrySettings {
        &mut self.registry
    }
}
