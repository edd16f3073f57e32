//! The types that a released version takes from other subjects, each at the version that it pins.

use foldhash::{HashMap, HashSet};

use super::entry::{Entry, Reference};
use crate::error::{Error, Result};
use crate::hint::{Hint, hinted};
use crate::schema::SharedTypes;
use crate::source::Source;

/// Released copies of referenced types. The proposal's own copies never stand in for them.
pub(super) struct Referenced<'a> {
    /// By subject and version, as a registry gave them.
    numbered: HashMap<(&'a str, i64), &'a Entry>,
    /// Schema files, which do not say which version they are.
    plain: Vec<Source>,
    /// For each subject that a plain file has stood in for, the version that it was taken for.
    assumed: HashMap<&'a str, i64>,
}

impl<'a> Referenced<'a> {
    /// Of `beside`, the history's own entries, only those with a subject and a version count.
    pub(super) fn new(given: &'a [Entry], beside: &'a [Entry]) -> Self {
        let numbered = given
            .iter()
            .chain(beside)
            .filter_map(|entry| Some(((entry.subject.as_deref()?, entry.number?), entry)));
        let plain = given.iter().filter(|entry| entry.subject.is_none() || entry.number.is_none());
        Self {
            numbered: numbered.collect(),
            plain: plain.map(|entry| entry.source.clone()).collect(),
            assumed: HashMap::default(),
        }
    }

    /// All that `entry` references, directly or not. Of two with one name the first counts, as in a registry.
    pub(super) fn types_of(&mut self, entry: &'a Entry) -> Result<SharedTypes> {
        let mut pending: Vec<&Reference> = entry.references.iter().rev().collect();
        let mut names = HashSet::default();
        let mut sources = Vec::new();
        let mut needs_plain_files = false;
        while let Some(reference) = pending.pop() {
            if !names.insert(&reference.name) {
                continue;
            }
            let subject = reference.subject.as_str();
            if let Some(found) = self.numbered.get(&(subject, reference.version)) {
                sources.push(found.source.clone());
                pending.extend(found.references.iter().rev());
                continue;
            }
            if !SharedTypes::new(self.plain.clone()).defines(&reference.name) {
                return Err(missing(
                    reference,
                    "which was not given; the proposal's own copy may differ from it",
                ));
            }
            let assumed = *self.assumed.entry(subject).or_insert(reference.version);
            if assumed != reference.version {
                return Err(missing(
                    reference,
                    &format!(
                        "but the one file that was given for it already stands for version {assumed}"
                    ),
                ));
            }
            needs_plain_files = true;
        }
        if needs_plain_files {
            sources.extend(self.plain.iter().cloned());
        }
        Ok(SharedTypes::new(sources))
    }
}

fn missing(Reference { name, subject, version, span }: &Reference, why: &str) -> Error {
    let problem = format!(
        "this released version takes `{name}` from version {version} of the subject `{subject}`, {why}. "
    );
    Error::usage(hinted(problem, Hint::GiveReference)).at(span)
}
