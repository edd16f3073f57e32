//! For a terminal, like findings are one entry: the first in full, and a list of the other places.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::likeness::Shape;
use super::rows::Row;
use crate::finding::{Finding, Severity};
use crate::review::entries_for_all;
use crate::source::words::{count, grouped};

/// More causes than this that read alike are one entry, in which each keeps its own message.
const CAUSES_APART: usize = 3;
const LINE_CHARACTERS: usize = 110;

pub(super) struct Entry<'r, 'a>(Vec<&'r Row<'a>>);

pub(super) fn of<'r, 'a>(rows: impl Iterator<Item = &'r Row<'a>>) -> Vec<Entry<'r, 'a>> {
    let mut by_shape = IndexMap::<_, Vec<&Row<'_>>, RandomState>::default();
    for row in rows {
        let finding = row.finding;
        let accepted = finding.accepted.as_ref().map(|accepted| &accepted.reason);
        // Each count of stored records is news of its own.
        let counted = finding.observed.as_ref().map(|_| std::ptr::from_ref(finding));
        let words = [&*finding.message, &finding.action].map(|text| Shape::of(text).words);
        let also: Vec<_> = row.same_cause.iter().map(|other| other.rule).collect();
        let consumers: Vec<&str> = finding.consumers().collect();
        let shape = (
            finding.rule,
            finding.severity,
            finding.direction,
            accepted,
            counted,
            words,
            also,
            consumers,
        );
        by_shape.entry(shape).or_default().push(row);
    }
    let mut entries = Vec::new();
    for rows in by_shape.into_values() {
        let mut by_cause = IndexMap::<_, Vec<&Row<'_>>, RandomState>::default();
        for row in &rows {
            by_cause.entry(particulars(row.finding)).or_default().push(row);
        }
        if by_cause.len() > CAUSES_APART || is_advice(rows[0].finding) {
            entries.push(Entry(rows));
        } else {
            entries.extend(by_cause.into_values().map(Entry));
        }
    }
    entries
}

/// What its message names beside its own place, such as two types.
fn particulars(finding: &Finding) -> Vec<&str> {
    let mut names = Shape::of(&finding.message).names;
    names.retain(|name| {
        let short = name.rsplit('.').next();
        finding.path.split('.').all(|part| Some(part) != short)
            && finding.subjects.iter().all(|subject| subject != name)
    });
    names
}

/// Such a finding gets no source line.
pub(super) fn is_advice(finding: &Finding) -> bool {
    finding.own_severity() < Severity::Medium && finding.accept.is_none()
}

impl<'r, 'a> Entry<'r, 'a> {
    pub(super) fn first(&self) -> &'r Row<'a> {
        self.0[0]
    }

    /// The other places, in lines under a heading. `None` if it has only the first.
    pub(super) fn others(&self, names_subjects: bool) -> Option<String> {
        let (first, others) = self.0.split_first().filter(|(_, others)| !others.is_empty())?;
        let is_advice = is_advice(first.finding);
        let usual = particulars(first.finding);
        let most = if is_advice { 3 } else { 40 };
        let mut lines = vec![format!("{}:", count(others.len(), "more place"))];
        let mut has_room = is_advice;
        let mut with_path: HashMap<_, usize> = HashMap::default();
        for Row { finding, .. } in self.0.iter().take(most + 1).copied() {
            *with_path.entry(&finding.path).or_default() += 1;
        }
        for Row { finding, .. } in others.iter().take(most).copied() {
            let mut place = finding.location.to_string();
            if with_path[&finding.path] == 1 && !finding.path.is_empty() {
                place += &format!(" {}", finding.path);
            }
            if names_subjects && finding.subjects.len() > 1 {
                place += &format!(" (in {})", count(finding.subjects.len(), "subject"));
            }
            let is_alike = is_advice || particulars(finding) == usual;
            match lines.last_mut() {
                _ if !is_alike => lines.push(format!("{place}: {}", finding.message)),
                Some(line)
                    if has_room && (is_advice || line.len() + place.len() < LINE_CHARACTERS) =>
                {
                    *line += &format!("{} {place}", if line.ends_with(':') { "" } else { "," });
                }
                _ => lines.push(place),
            }
            has_room = is_alike;
        }
        if others.len() > most {
            let more =
                format!("and {} more, which the JSON lists", grouped((others.len() - most) as u64));
            match lines.last_mut().filter(|_| is_advice) {
                Some(line) => *line += &format!(", {more}"),
                None => lines.push(more),
            }
        }
        Some(lines.iter().map(|line| crate::source::printable(line)).collect::<Vec<_>>().join("\n"))
    }

    /// The entries of `avrovet.toml` that would accept all of it.
    pub(super) fn accept_entries(&self) -> Vec<String> {
        entries_for_all(self.0.iter().flat_map(|row| row.findings()))
    }
}
