//! Who reads each subject, or one field of it.

use serde::Serialize;

use super::used_fields::way_to;
use super::{Review, Status};
use crate::error::{Error, Result};
use crate::finding::{Reader, rules};
use crate::schema::Field;

/// The declared consumers of some subjects.
#[derive(Clone, Debug)]
pub struct ConsumerList {
    pub(crate) path: Option<String>,
    pub(crate) consumers: Vec<Listed>,
    /// With a path, the subjects that have the field and no declared consumer at all.
    pub(crate) undeclared: Vec<String>,
    /// Why some consumers are not known.
    pub(crate) gaps: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) subject: String,
    pub(crate) reader: Reader,
    pub(crate) owner: Option<String>,
    /// The paths of all that it uses.
    pub(crate) fields: Vec<String>,
}

impl ConsumerList {
    /// With a `path`, only those that use that field or cannot read without it.
    ///
    /// # Errors
    /// If neither a subject nor a consumer has a field at that path.
    pub fn new(report: &super::Report, path: Option<&str>) -> Result<Self> {
        let is_about_consumer =
            |finding: &&crate::Finding| finding.rule == &rules::UNCHECKED_CONSUMER;
        let gaps = report
            .findings
            .iter()
            .filter(is_about_consumer)
            .map(|finding| finding.message.clone())
            .collect();
        let mut list = Self {
            path: path.map(String::from),
            consumers: Vec::new(),
            undeclared: Vec::new(),
            gaps,
        };
        let mut is_known = path.is_none();
        for review in
            report.reviews.iter().filter(|review| path.is_none_or(|path| review.has_field(path)))
        {
            is_known = true;
            if review.readings.is_empty() && path.is_some() {
                list.undeclared.push(review.subject.name.clone());
            }
            for (reading, status) in review.readings.iter().zip(review.consumers()) {
                if status.status != Status::Unchecked && path.is_none_or(|path| reading.needs(path))
                {
                    let used = reading.schema.iter().flat_map(|(schema, used)| {
                        schema.fields().filter(|field| used.has(*field))
                    });
                    let (subject, fields) =
                        (review.subject.name.clone(), used.map(Field::path).collect());
                    list.consumers.push(Listed {
                        name: status.name,
                        subject,
                        reader: status.reader,
                        owner: status.owner,
                        fields,
                    });
                }
            }
        }
        if !is_known {
            let path = path.unwrap_or_default();
            return Err(Error::usage(format!(
                "no schema has a field `{path}`; a path looks like `Order.total`"
            )));
        }
        Ok(list)
    }

    /// Whether some consumer could not be read, so that the list may lack it.
    pub fn is_incomplete(&self) -> bool {
        !self.gaps.is_empty()
    }
}

impl Review {
    fn has_field(&self, path: &str) -> bool {
        let of_consumers =
            self.readings.iter().filter_map(|reading| Some(reading.schema.as_ref()?.0.clone()));
        self.schema().into_iter().chain(of_consumers).any(|schema| way_to(&schema, path).is_some())
    }
}
