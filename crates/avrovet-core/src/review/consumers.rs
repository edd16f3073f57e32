//! Sinks and declared consumers, which are judged against what will be written, whatever the mode.

use serde::Serialize;

use super::causes::Causes;
use super::consumer::{Consumer, ItsSchema};
use super::terms::{Interest, Terms};
use super::used_fields::{UsedFields, way_to};
use super::{Review, Status};
use crate::consumers::Sink;
use crate::error::Result;
use crate::finding::{Direction, Reader, Severity};
use crate::history::{History, Version};
use crate::readers::Way;
use crate::schema::matching::pair_fields;
use crate::schema::{Field, Schema};
use crate::source::words::names;

/// How one declared consumer fares.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ConsumerStatus {
    /// Its name.
    pub name: String,
    /// The reader that it declares, or else the first of the subject's.
    pub reader: Reader,
    /// All that it was judged with.
    pub readers: Vec<Reader>,
    /// Who is to be told.
    pub owner: Option<String>,
    /// Whether it reads what will be written.
    pub status: Status,
}

/// A consumer, with the schema that it was found to have.
pub(super) struct Reading {
    pub(super) consumer: Consumer,
    pub(super) readers: Vec<Reader>,
    /// `None` if it is not checked.
    pub(super) schema: Option<(Schema, UsedFields)>,
    /// The short name of the proposal's top-level type, which its own schema may call otherwise.
    top: String,
}

impl Reading {
    /// Whether it loses anything without the field at this path: it uses the field, or cannot read without it.
    pub(super) fn needs(&self, path: &str) -> bool {
        let Some((schema, used)) = &self.schema else { return true };
        let is_by_position =
            self.readers.iter().any(|reader| reader.profile().way == Way::ByPosition);
        let below_top = || {
            Some(format!(
                "{}.{}",
                schema.root().short_name(),
                path.strip_prefix(&self.top)?.strip_prefix('.')?
            ))
        };
        let field = way_to(schema, path)
            .or_else(|| way_to(schema, &below_top()?))
            .and_then(|way| way.last().copied());
        field.is_some_and(|field| used.has(field) || !field.has_default() || is_by_position)
    }
}

impl Review {
    /// What the policy's sinks make of the proposal, after these versions.
    pub(super) fn add_sink_harms(&mut self, proposal: &Schema, released: &[Version]) -> Result<()> {
        let mut causes = Causes::default();
        for reader in self.policy.chosen_readers() {
            self.judge_sink(&mut causes, reader, released, proposal)?;
        }
        causes.report_in(self);
        Ok(())
    }

    fn judge_sink(
        &self,
        causes: &mut Causes,
        reader: Reader,
        released: &[Version],
        proposal: &Schema,
    ) -> Result<()> {
        let Some(mut sink) = Sink::of(reader) else { return Ok(()) };
        let first = if sink.remembers() { 0 } else { released.len().saturating_sub(1) };
        for version in &released[first..] {
            sink.receive(&version.label, version.schema()?)?;
        }
        for (harm, version) in sink.judge(proposal, &self.kinship)? {
            causes.add_harm(&harm, reader, version.as_deref(), proposal);
        }
        Ok(())
    }

    pub(super) fn judge_consumers(&mut self, proposal: &Schema, history: &History) -> Result<()> {
        for consumer in self.policy.consumers.clone() {
            let readers =
                consumer.reader().map_or_else(|| self.policy.chosen_readers(), |own| vec![own]);
            let found = schema_of(&consumer, proposal, history).and_then(|(schema, released)| {
                let schema = schema
                    .in_dialect(self.policy.matching().dialect)
                    .map_err(|error| error.to_string())?;
                Ok((UsedFields::new(&schema, &consumer.uses)?, schema, released))
            });
            let schema = match found {
                Ok((used, schema, released)) => {
                    self.judge_consumer(&consumer, &readers, (&schema, &used), released, proposal)?;
                    Some((schema, used))
                }
                Err(why) => {
                    let gap = consumer.gap(&why, &proposal.bundle(), || proposal.root().span());
                    self.add(gap, Severity::High, None);
                    None
                }
            };
            self.readings.push(Reading {
                consumer,
                readers,
                schema,
                top: proposal.root().short_name().into(),
            });
        }
        self.note_free_fields(proposal, history)
    }

    /// `released` are the versions that it has met, if it is on one of them.
    fn judge_consumer(
        &mut self,
        consumer: &Consumer,
        readers: &[Reader],
        (schema, used): (&Schema, &UsedFields),
        released: &[Version],
        proposal: &Schema,
    ) -> Result<()> {
        let label = released.last().map_or(consumer.name(), |version| &version.label);
        let own = [Version::parsed(label.into(), schema.clone())];
        let mut causes = Causes::default();
        let terms = Terms {
            policy: &self.policy,
            readers,
            kinship: &self.kinship,
            interest: Interest::Of(used),
        };
        causes.compare(&own[0], schema, proposal, Direction::Forward, &terms)?;
        for &reader in readers {
            self.judge_sink(
                &mut causes,
                reader,
                if released.is_empty() { &own } else { released },
                proposal,
            )?;
        }
        causes.blame_on(&consumer.as_harmed(), !released.is_empty());
        causes.report_beside(self);
        Ok(())
    }

    fn note_free_fields(&mut self, proposal: &Schema, history: &History) -> Result<()> {
        let Some(newest) = history.versions.last().filter(|_| !self.readings.is_empty()) else {
            return Ok(());
        };
        let newest = newest.schema()?;
        let records =
            newest.types().filter_map(|old| Some((old, proposal.named(old.full_name())?)));
        let removed = records.flat_map(|(old, new)| pair_fields(old, new).1).map(Field::path);
        let free: Vec<String> = removed
            .filter(|path| self.readings.iter().all(|reading| !reading.needs(path)))
            .collect();
        if !free.is_empty() {
            let verb = if free.len() == 1 { "it is" } else { "they are" };
            self.note(format!(
                "No declared consumer of `{}` uses {}, so {verb} free to remove.",
                self.subject.name,
                names(&free)
            ));
        }
        Ok(())
    }

    /// The readers that its verdict holds for.
    pub fn readers(&self) -> Vec<Reader> {
        self.policy.chosen_readers()
    }

    /// The policy's consumers, in its order. Empty unless the proposal was checked and can be parsed.
    pub fn consumers(&self) -> Vec<ConsumerStatus> {
        self.readings.iter().map(|reading| self.status_of_consumer(reading)).collect()
    }

    /// Those of its [consumers](Self::consumers) that use the field at this path, or cannot read without it.
    pub fn consumers_of(&self, path: &str) -> Vec<ConsumerStatus> {
        let readings = self.readings.iter().filter(|reading| reading.needs(path));
        readings.map(|reading| self.status_of_consumer(reading)).collect()
    }

    fn status_of_consumer(
        &self,
        Reading { consumer, readers, schema, .. }: &Reading,
    ) -> ConsumerStatus {
        let own =
            self.findings().filter(|finding| finding.consumers().any(|name| name == consumer.name));
        let statuses = own.map(|finding| {
            if finding.accepted.is_some() { Status::Review } else { self.status_of(finding) }
        });
        ConsumerStatus {
            name: consumer.name.clone(),
            reader: readers[0],
            readers: readers.clone(),
            owner: consumer.owner.clone(),
            status: if schema.is_some() {
                statuses.max().unwrap_or(Status::Pass)
            } else {
                Status::Unchecked
            },
        }
    }
}

/// With the versions up to that one, if it is released. The error is why it is not known.
fn schema_of<'h>(
    consumer: &Consumer,
    proposal: &Schema,
    history: &'h History,
) -> std::result::Result<(Schema, &'h [Version]), String> {
    let up_to = |position: usize| {
        let schema = history.versions[position].schema().map_err(|error| error.to_string())?;
        Ok((schema, &history.versions[..=position]))
    };
    match &consumer.schema {
        ItsSchema::Newest => {
            history.len().checked_sub(1).map_or(Ok((proposal.clone(), &[])), up_to)
        }
        ItsSchema::Own(schema) => Ok((schema.clone(), &[])),
        ItsSchema::Version(label, otherwise) => {
            match history.versions.iter().rposition(|version| version.label == *label) {
                Some(position) => up_to(position),
                None => otherwise.clone().map(|schema| (schema, &[][..])).ok_or_else(|| {
                    let known = names(history.versions.iter().rev().map(|version| &version.label));
                    let known = if known.is_empty() {
                        "none is at hand".into()
                    } else {
                        format!("it has {known}")
                    };
                    format!("the subject has no version `{label}` ({known})")
                }),
            }
        }
        ItsSchema::Unread(reason) => Err(format!("its schema cannot be read: {reason}")),
    }
}
