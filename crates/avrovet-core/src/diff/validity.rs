//! A diff parses both sides leniently, so it must say where a registry would not.

use foldhash::HashSet;

use super::{Change, ChangeKind};
use crate::error::Result;
use crate::finding::Finding;
use crate::lint;
use crate::schema::{Schema, Target};

const REGISTRIES: [Target; 2] = [Target::Confluent7, Target::Confluent8];

/// Why registries refuse the new side of a diff, whatever the mode.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invalidity {
    pub(crate) findings: Vec<Finding>,
    refusing: HashSet<Target>,
}

impl Invalidity {
    /// Notes the faults of `new`, and returns a change for each that `old` lacks.
    pub(super) fn add(&mut self, old: Option<&Schema>, new: &Schema) -> Result<Vec<Change>> {
        let mut faults = lint::faults(new)?;
        faults.retain(|fault| REGISTRIES.iter().any(|registry| fault.refuses(*registry)));
        // A registry does not check a schema that it already has.
        if faults.is_empty() || old.is_some_and(|old| old.is_identical(new)) {
            return Ok(Vec::new());
        }
        let mut released = HashSet::default();
        if let Some(old) = old {
            released.extend(lint::faults(old)?.iter().map(|fault| fault.key(old)));
        }
        let mut changes = Vec::new();
        for fault in faults {
            self.refusing
                .extend(REGISTRIES.into_iter().filter(|registry| fault.refuses(*registry)));
            let finding = Finding { fix: None, ..fault.finding(new, Target::Portable) };
            if !released.contains(&finding.key) {
                let message = format!("the new schema is invalid: {}", finding.message);
                let location = Some(finding.location.clone());
                changes.push(Change::new(
                    ChangeKind::SchemaInvalid,
                    finding.path.clone(),
                    message,
                    None,
                    location,
                ));
            }
            self.findings.push(finding);
        }
        Ok(changes)
    }

    pub(super) fn append(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.refusing.extend(other.refusing);
    }

    /// The registries that refuse it, oldest first.
    pub(crate) fn refusing(&self) -> impl Iterator<Item = Target> {
        REGISTRIES.into_iter().filter(|registry| self.refusing.contains(registry))
    }
}
