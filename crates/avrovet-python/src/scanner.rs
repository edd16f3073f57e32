//! What a Spark executor runs over its share of the data.

use avrovet_core::{Framing, LakeFile, Place, Scan, Schema, Source, Tally};
use avrovet_project::WriterLookup;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::credentials::Credentials;
use crate::failure::{Failure, detached};

/// A partition, an offset, a key or a value, and the headers.
type Message = (i32, i64, Option<PyBackedBytes>, Vec<(String, PyBackedBytes)>);

#[pyclass(module = "avrovet._native")]
pub(crate) struct Scanner {
    scan: Scan,
    tally: Tally,
    framing: Framing,
    writer: Option<Schema>,
    lookup: Option<WriterLookup>,
}

#[pymethods]
impl Scanner {
    #[new]
    #[pyo3(signature = (plan, framing = "auto", writer = None, registry = None, credentials = "{}"))]
    fn new(
        py: Python<'_>,
        plan: &str,
        framing: &str,
        writer: Option<&str>,
        registry: Option<&str>,
        credentials: &str,
    ) -> PyResult<Self> {
        detached(py, || {
            let scan = Scan::from_json(plan)?;
            let credentials: Credentials = serde_json::from_str(credentials).map_err(|_| {
                Failure::usage("the driver has sent no credentials of this release")
            })?;
            let lookup =
                registry.map(|url| WriterLookup::new(&credentials.access(url), scan.subject()));
            Ok(Self {
                tally: scan.messages().finish(),
                scan,
                framing: framing.parse()?,
                writer: writer
                    .map(|text| Schema::parse(&Source::new("<writer>", text)))
                    .transpose()?,
                lookup: lookup.transpose()?,
            })
        })
    }

    /// `key` or `value`.
    fn part(&self) -> &'static str {
        self.scan.part().as_str()
    }

    /// `in_folder` is its path in the folder that was named.
    fn add_file(
        &mut self,
        py: Python<'_>,
        name: String,
        in_folder: Option<String>,
        content: PyBackedBytes,
    ) -> PyResult<()> {
        let file = LakeFile { name, in_folder, input: Ok(&content[..]) };
        detached(py, || Ok(self.tally.merge(self.scan.lake([file], 1)?)?))
    }

    /// For something that may hold records, and was not read.
    fn add_unread(&mut self, what: String, why: String) {
        self.tally.add_unread(what, why);
    }

    fn add_messages(&mut self, py: Python<'_>, messages: Vec<Message>) -> PyResult<()> {
        detached(py, || self.scan_messages(&messages))
    }

    /// Adds what another scanner has counted.
    fn add_tally(&mut self, py: Python<'_>, tally: &str) -> PyResult<()> {
        detached(py, || Ok(self.tally.merge(Tally::from_json(tally)?)?))
    }

    fn note_coverage(&mut self, coverage: String) {
        self.tally.note_coverage(coverage);
    }

    fn tally(&self) -> String {
        self.tally.to_json()
    }
}

impl Scanner {
    fn scan_messages(&mut self, messages: &[Message]) -> Result<(), Failure> {
        let mut scan = self.scan.messages().framing(self.framing);
        if let Some(writer) = &self.writer {
            scan = scan.writer(writer);
        }
        if let Some(lookup) = &self.lookup {
            scan = scan.lookup(|id| lookup.schema(id));
        }
        for (partition, offset, value, headers) in messages {
            let place = Place::Topic { partition: *partition, offset: *offset };
            let headers: Vec<(&str, &[u8])> =
                headers.iter().map(|(key, value)| (&**key, &**value)).collect();
            scan.add(&place, value.as_deref(), &headers)?;
            self.lookup.as_ref().map_or(Ok(()), WriterLookup::check)?;
        }
        Ok(self.tally.merge(scan.finish())?)
    }
}
