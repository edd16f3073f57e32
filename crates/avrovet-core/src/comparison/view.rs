//! The types and fields that a cause is about, and where it lies in the new schema.

use super::{Cause, CauseKind, Comparison};
use crate::compat::Refusal;
use crate::finding::Direction;
use crate::readers::{Clash, Effect, Failure};
use crate::schema::matching::renames::{Likeness, Rename, likely_renames};
use crate::schema::matching::{AliasPolicy, unmatched_fields};
use crate::schema::messages::Payload;
use crate::schema::route::Via;
use crate::schema::{Annotation, Field, FieldId, Kind, Logical, MeaningChange, Part, Type};
use crate::source::{Span, Syntax};

#[derive(Clone, Copy)]
pub(crate) struct CauseView<'a> {
    pub(crate) comparison: &'a Comparison,
    pub(crate) kind: CauseKind,
    pub(crate) writer: Type<'a>,
    pub(crate) reader: Type<'a>,
    /// The innermost pair of fields around the two types, the writer's first.
    pub(crate) site: Option<(Field<'a>, Field<'a>)>,
    /// Whether the writer's type is one branch of several.
    pub(crate) is_branch: bool,
}

impl Comparison {
    pub(crate) fn view(&self, cause: &Cause) -> CauseView<'_> {
        let step = self.routes(cause).step(cause.route);
        CauseView {
            comparison: self,
            kind: cause.kind,
            writer: self.writer.get(step.writer),
            reader: self.reader.get(step.reader),
            site: step
                .site
                .map(|(written, read)| (self.writer.field(written), self.reader.field(read))),
            is_branch: matches!(step.via, Via::Branch(_)),
        }
    }
}

impl<'a> CauseView<'a> {
    pub(crate) fn is_backward(&self) -> bool {
        self.comparison.direction == Direction::Backward
    }

    /// From `(writer's, reader's)` to `(old, new)`.
    pub(crate) fn by_age<T>(&self, writers: T, readers: T) -> (T, T) {
        self.comparison.direction.order(writers, readers)
    }

    pub(crate) fn writer_field(&self, id: FieldId) -> Field<'a> {
        self.comparison.writer.field(id)
    }

    pub(crate) fn reader_field(&self, id: FieldId) -> Field<'a> {
        self.comparison.reader.field(id)
    }

    /// The writer's field that this field of the reader looks like under another name.
    pub(crate) fn likely_source(&self, field: Field<'_>) -> Option<Rename<'a>> {
        let mut known = self.comparison.likely_sources.lock().ok()?;
        let sources = known.entry((self.writer.id, self.reader.id)).or_insert_with(|| {
            let (skipped, unfed) = unmatched_fields(self.writer, self.reader);
            likely_renames(&skipped, &unfed, &self.comparison.kinship)
                .iter()
                .map(|rename| (rename.added.id, (rename.removed.id, rename.likeness)))
                .collect()
        });
        let &(removed, likeness) = sources.get(&field.id)?;
        Some(Rename {
            removed: self.writer_field(removed),
            added: self.reader_field(field.id),
            likeness,
        })
    }

    /// A field of the writer's whose values are lost while the reader fills this one from a default.
    pub(crate) fn dropped_beside(&self, field: Field<'_>) -> Option<Field<'a>> {
        let anywhere = || self.comparison.hazards.dropped.map(|id| self.writer_field(id));
        self.likely_source(field).map(|rename| rename.removed).or_else(anywhere)
    }

    /// Whether the cause is a missing field that seems to be there under another name.
    pub(crate) fn is_rename(&self) -> bool {
        match self.kind {
            CauseKind::Refused(Refusal::MissingDefault(field), _) => {
                self.likely_source(self.reader_field(field)).is_some()
            }
            _ => false,
        }
    }

    /// Whether the cause is a field that stands where another stood, with no other sign of a rename.
    pub(crate) fn is_mere_swap(&self) -> bool {
        let CauseKind::Happens(Effect::LikelyRename { defaulted, .. }) = self.kind else {
            return false;
        };
        self.likely_source(self.reader_field(defaulted))
            .is_some_and(|rename| rename.likeness == Likeness::Slight)
    }

    /// For a change of logical type, what each side means by the value.
    pub(crate) fn meaning_change(&self) -> Option<MeaningChange<'a>> {
        if self.kind != CauseKind::Happens(Effect::LogicalChange) {
            return None;
        }
        MeaningChange::between(self.writer, self.reader)
    }

    /// Whether the reader gets all of the value, and only does not know that it is a UUID.
    pub(crate) fn only_loses_label(&self) -> bool {
        self.writer.is(Kind::String)
            && self.reader.is(Kind::String)
            && self.meaning_change().is_some_and(|change| {
                change.read.is_none() && change.logical_types().0 == Some(Logical::Uuid)
            })
    }

    pub(crate) fn forbids_renames(&self) -> bool {
        self.comparison.aliases == AliasPolicy::Exact
    }

    /// The annotation by which the values of this cause are best shown.
    pub(crate) fn annotation(&self) -> Annotation {
        self.meaning_change().map_or(Annotation::LogicalType, |change| change.annotation)
    }

    /// The fields that the cause is about, if it is about fields: the writer's and the reader's.
    pub(crate) fn members(&self) -> (Option<Field<'a>>, Option<Field<'a>>) {
        let (written, read) = match self.kind {
            CauseKind::Refused(
                Refusal::MissingDefault(field)
                | Refusal::Renamed(field)
                | Refusal::MatchesTwice(field),
                _,
            )
            | CauseKind::Happens(
                Effect::Fails(Failure::MissingField(field) | Failure::BadDefault(field))
                | Effect::BentDefault(field)
                | Effect::LogicalDefault(field)
                | Effect::BareDefault(field)
                | Effect::UnjudgedDefault(field)
                | Effect::FastReaderDefault(field)
                | Effect::DefaultUsed(field),
            ) => (None, Some(field)),
            CauseKind::Happens(
                Effect::WrongField { meant: written, field }
                | Effect::LikelyRename { skipped: written, defaulted: field },
            ) => (Some(written), Some(field)),
            CauseKind::Happens(Effect::FieldSkipped(field)) => (Some(field), None),
            _ => (None, None),
        };
        (written.map(|id| self.writer_field(id)), read.map(|id| self.reader_field(id)))
    }

    /// For a library that wants full names, a move is a failure too.
    pub(crate) fn is_namespace_move(&self) -> bool {
        match self.kind {
            CauseKind::Happens(Effect::NamespaceMove) => true,
            CauseKind::Happens(Effect::Fails(Failure::NameMismatch)) => {
                !self.comparison.consumer.is_reference
                    && self.writer.short_name() == self.reader.short_name()
            }
            _ => false,
        }
    }

    pub(crate) fn is_about_named_pair(&self) -> bool {
        self.writer.is_named()
            && self.writer.kind() == self.reader.kind()
            && !matches!(self.kind, CauseKind::Refused(Refusal::TypeMismatch, _))
    }

    /// The part of the new schema that the cause belongs to.
    pub(crate) fn part(&self) -> Part {
        let (written, read) = self.members();
        let new_site = self.site.map(|(written, read)| self.by_age(written, read).1);
        match self.by_age(written, read).1 {
            Some(field) => Part::Field(field.id),
            None if self.is_about_named_pair() => {
                Part::Type(self.by_age(self.writer, self.reader).1.id)
            }
            None => new_site
                .or(self.comparison.message_field())
                .map_or(Part::Root, |field| Part::Field(field.id)),
        }
    }

    /// The path and the text of the cause in the new schema.
    pub(crate) fn locate(&self) -> (String, Span) {
        let (written, read) = self.members();
        let new = self.by_age(self.writer, self.reader).1;
        if let Some(field) = self.clashing_field() {
            return (field.path(), field.span());
        }
        match self.by_age(written, read) {
            (_, Some(field)) => return (field.path(), field.span()),
            (Some(gone), None) => return (format!("{}.{}", new.path(), gone.name()), new.span()),
            (None, None) => {}
        }
        let key = match self.kind {
            CauseKind::Refused(Refusal::UnknownSymbols, _)
            | CauseKind::Happens(Effect::SymbolFallback | Effect::Fails(Failure::UnknownSymbols)) => {
                "symbols"
            }
            CauseKind::Refused(Refusal::SizeMismatch, _)
            | CauseKind::Happens(Effect::Fails(Failure::SizeMismatch)) => "size",
            _ if self.is_namespace_move() => "namespace",
            _ => "",
        };
        match self
            .site
            .map(|(written, read)| self.by_age(written, read).1)
            .or(self.comparison.message_field())
        {
            Some(field) if new.is_named() && !self.is_about_named_pair() => {
                (field.path(), field.span_at("type"))
            }
            _ => (new.path(), new.span_at(key)),
        }
    }

    /// For a clash of aliases, which is about the whole schema, the new field that comes nearest.
    fn clashing_field(&self) -> Option<Field<'a>> {
        let CauseKind::Happens(Effect::Fails(Failure::Clash(
            Clash::Fields(_, field) | Clash::Default(field),
        ))) = self.kind
        else {
            return None;
        };
        let field = self.writer_field(field);
        let renames = &self.comparison.hazards.renames;
        if self.is_backward() {
            self.comparison
                .reader
                .named(renames.full_name(field.record()))?
                .field(renames.field_name(field))
        } else {
            Some(field)
        }
    }

    /// Who reads, in the words of someone who runs Kafka.
    pub(super) fn consumers(&self) -> &'static str {
        let (new, old) = match self.comparison.payload() {
            None => ("consumers on the new schema", "consumers still on the old schema"),
            Some(Payload::Request) => ("new servers", "old servers"),
            Some(_) => ("new clients", "old clients"),
        };
        if self.is_backward() { new } else { old }
    }

    pub(super) fn data(&self) -> &'static str {
        let (old, new) = match self.comparison.payload() {
            None => ("old data", "new data"),
            Some(Payload::Request) => ("an old client's request", "a new client's request"),
            Some(Payload::Response) => ("an old server's response", "a new server's response"),
            Some(Payload::Errors) => ("an old server's error", "a new server's error"),
        };
        if self.is_backward() { old } else { new }
    }

    /// What one who reads is called, and one who writes.
    pub(super) fn roles(&self) -> (&'static str, &'static str) {
        match self.comparison.payload() {
            None => ("consumer", "producer"),
            Some(Payload::Request) => ("server", "client"),
            Some(_) => ("client", "server"),
        }
    }

    /// `every consumer before any producer`.
    pub(super) fn readers_first(&self) -> String {
        let (reader, writer) = self.roles();
        format!("every {reader} before any {writer}")
    }

    /// How long what was written with the old schema can still arrive.
    pub(super) fn while_old_data_lasts(&self) -> String {
        match self.comparison.payload() {
            None => "for as long as old data is retained".into(),
            Some(_) => format!("until every {} is upgraded", self.roles().1),
        }
    }

    /// That of the new schema, where the cause is.
    pub(super) fn syntax(&self) -> Syntax {
        self.by_age(self.writer, self.reader).1.source().syntax()
    }

    /// The way round a change of type that no reader can follow.
    pub(super) fn new_beside_old(&self) -> String {
        let (old, new) = self.by_age(self.writer, self.reader);
        match self.site {
            Some(_) => format!(
                "Keep `{old}`, and add a new field of type `{new}` beside it, with a default."
            ),
            None if self.comparison.payload().is_some() => {
                format!("Keep `{old}`, and add a new message with `{new}` beside this one.")
            }
            None => format!("Keep `{old}`, or release `{new}` under a new subject."),
        }
    }

    /// What holds the cause: a field's name, or the whole schema.
    pub(super) fn holder(&self) -> String {
        let whole =
            if self.comparison.payload().is_some() { "the result" } else { "the top-level value" };
        self.site.map_or(whole.into(), |(written, read)| {
            format!("`{}`", self.by_age(written, read).1.name())
        })
    }
}
