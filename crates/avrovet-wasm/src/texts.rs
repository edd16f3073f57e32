//! Small questions about the texts in editors.

use std::collections::BTreeMap;
use std::sync::Arc;

use avrovet_core::{Declarations, Finding, SharedTypes, Source};
use serde::{Deserialize, Serialize};

use crate::problem::{Problem, Within};
use crate::sources::{Editors, offered_types};
use crate::wording::with_references;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct TypesRequest {
    schemas: Vec<String>,
    references: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct TypesAnswer {
    /// The full names of the types to choose from.
    names: Vec<String>,
}

impl TypesRequest {
    pub(crate) fn run(self) -> Result<TypesAnswer, Problem> {
        let mut editors = Editors::new(&self.references, "");
        let paths: Vec<_> =
            self.schemas.into_iter().map(|text| editors.add(Source::new("schema", text))).collect();
        let editors = Arc::new(editors);
        let mut names: Vec<String> = Vec::new();
        for path in paths {
            for name in offered_types(&editors.snapshot(&path, None).within("schema")?) {
                names.extend((!names.iter().any(|known| known == name)).then(|| name.into()));
            }
        }
        Ok(TypesAnswer { names })
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReferencesRequest {
    references: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReferencesAnswer {
    documents: usize,
    /// Of the documents that give no type at all, whether or not a schema wants one of them.
    #[cfg_attr(test, ts(type = "Array<Finding>"))]
    faults: Vec<Finding>,
}

impl ReferencesRequest {
    pub(crate) fn run(self) -> ReferencesAnswer {
        let documents = Source::new("references", self.references).documents();
        let files = documents.iter().flat_map(|own| Declarations::read(own, &mut |_, _| Ok(None)));
        let unusable =
            files.filter(|file| file.is_unreadable() || file.file().unwrapped().is_some());
        let errors = unusable
            .filter_map(|file| file.subjects(&SharedTypes::default()).pop()?.schema().err());
        let faults =
            errors.flat_map(|error| error.worded(with_references).findings().to_vec()).collect();
        ReferencesAnswer { documents: documents.len(), faults }
    }
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Texts {
    /// By the names that findings have for them.
    texts: BTreeMap<String, String>,
}

impl Texts {
    /// Those with a registry's response in them, each with the schema in its place.
    pub(crate) fn unwrapped(self) -> Self {
        let unwrap = |(name, text): (String, String)| {
            let mut plain = text.clone();
            for document in Source::new(&name, &text).documents() {
                if let Some(schema) = document.unwrapped() {
                    plain = plain.replacen(document.text().trim(), &schema, 1);
                }
            }
            (plain != text).then_some((name, plain))
        };
        Self { texts: self.texts.into_iter().filter_map(unwrap).collect() }
    }
}
