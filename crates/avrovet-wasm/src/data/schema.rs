//! The one schema in the writer's or the reader's editor.

use std::sync::Arc;

use avrovet_core::{Declared, Schema, Source};
use avrovet_subjects::Result;
use serde::Deserialize;

use crate::sources::{Editors, offered_types};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct SchemaText {
    text: String,
    references: String,
    /// Which of the subjects of IDL or a protocol.
    type_name: String,
}

impl SchemaText {
    pub(super) fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Unless another is chosen, it is the first subject, as the page's menu shows.
    pub(super) fn writer(&self) -> Result<Schema> {
        Ok(self.chosen("writer", |_| true)?.schema()?)
    }

    /// Unless another is chosen, it is the subject with the writer's name.
    pub(super) fn reader(&self, writer: Option<&Schema>) -> Result<Declared> {
        self.chosen("reader", |name| writer.and_then(Schema::name) == Some(name))
    }

    fn chosen(&self, editor: &str, is_default: impl Fn(&str) -> bool) -> Result<Declared> {
        let mut editors = Editors::new(&self.references, "");
        let path = editors.add(Source::new(editor, &self.text));
        let editors = Arc::new(editors);
        let whole = editors.snapshot(&path, None)?;
        let chosen = offered_types(&whole).find(|name| *name == self.type_name);
        let member = match chosen.or_else(|| offered_types(&whole).find(|name| is_default(name))) {
            Some(name) => editors.snapshot(&path, Some(name))?.only_schema()?,
            None => whole.only_schema()?,
        };
        Ok(member.declared().clone())
    }
}
