//! A service that a team declares to read a subject.

use std::ops::Range;

use crate::finding::{Finding, Harmed, Key, Reader, advice, rules};
use crate::schema::Schema;
use crate::source::{Source, Span};

/// A name, a reader and a schema.
///
/// ```
/// use avrovet_core::{Consumer, History, Policy, Schema, Source, Subject};
///
/// let order = |fields| format!(r#"{{"type": "record", "name": "Order", "fields": [{fields}]}}"#);
/// let billing = Source::new("billing.avsc", order(r#"{"name": "discount", "type": "int", "default": 0}"#));
/// let mut policy = Policy::default();
/// policy.consumers.push(Consumer::new("billing").on_schema(Schema::parse(&billing)?));
///
/// let proposal = Subject::new("orders-value", Source::new("order.avsc", order("")));
/// assert!(proposal.check(&History::new(), &policy)?.is_blocked());
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Consumer {
    pub(super) name: String,
    reader: Option<Reader>,
    pub(super) owner: Option<String>,
    pub(super) uses: Vec<String>,
    pub(super) schema: ItsSchema,
    span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(super) enum ItsSchema {
    /// The newest released version.
    Newest,
    Own(Schema),
    /// The version with this label, or else the schema that a source of history has under that name.
    Version(String, Option<Schema>),
    /// With the reason.
    Unread(String),
}

impl Consumer {
    /// One on the newest released version, with the subject's readers, that uses every field.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            reader: None,
            owner: None,
            uses: Vec::new(),
            schema: ItsSchema::Newest,
            span: None,
        }
    }

    /// It reads with a schema of its own.
    #[must_use]
    pub fn on_schema(self, schema: Schema) -> Self {
        Self { schema: ItsSchema::Own(schema), ..self }
    }

    /// It reads with the version that reports call `label`. If the history has none, `otherwise` counts.
    #[must_use]
    pub fn on_version(self, label: impl Into<String>, otherwise: Option<Schema>) -> Self {
        Self { schema: ItsSchema::Version(label.into(), otherwise), ..self }
    }

    /// Its schema could not be read, for this reason. That is a gap.
    #[must_use]
    pub fn unread(self, reason: impl Into<String>) -> Self {
        Self { schema: ItsSchema::Unread(reason.into()), ..self }
    }

    /// In place of the subject's readers.
    #[must_use]
    pub fn with_reader(self, reader: Option<Reader>) -> Self {
        Self { reader, ..self }
    }

    /// Who is to be told, such as `@shop/billing`.
    #[must_use]
    pub fn owned_by(self, owner: Option<String>) -> Self {
        Self { owner, ..self }
    }

    /// The paths of the fields that its code uses, each with all that is inside it. None stands for all.
    #[must_use]
    pub fn using(self, uses: Vec<String>) -> Self {
        Self { uses, ..self }
    }

    /// Where it is declared, for a finding about the declaration.
    #[must_use]
    pub fn written_at(self, file: &Source, bytes: Range<usize>) -> Self {
        Self { span: Some(file.checked_span(bytes)), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `None` if it has the subject's readers.
    pub fn reader(&self) -> Option<Reader> {
        self.reader
    }

    pub(super) fn is_on_a_version(&self) -> bool {
        matches!(self.schema, ItsSchema::Version(..))
    }

    pub(super) fn as_harmed(&self) -> Harmed {
        Harmed { name: self.name.clone(), owner: self.owner.clone() }
    }

    /// The gap for a consumer that is not checked. `doubted` is all that this leaves in doubt.
    pub(super) fn gap(
        &self,
        why: &str,
        doubted: &str,
        otherwise_at: impl FnOnce() -> Span,
    ) -> Finding {
        let rule = &rules::UNCHECKED_CONSUMER;
        let advice = advice(
            format!("the consumer `{}` is not checked, since {why}", self.name),
            "Correct its declaration, or remove it if the consumer is gone.",
        );
        let span = self.span.clone().unwrap_or_else(otherwise_at);
        let finding = Finding::new(
            rule,
            Key::new(rule, None, &[&self.name, doubted]),
            span,
            String::new(),
            advice,
        );
        Finding { consumers: vec![self.as_harmed()], ..finding }
    }
}
