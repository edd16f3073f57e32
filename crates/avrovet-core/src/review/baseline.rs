//! The file of old breaks that a team is working off, so that only new ones block.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::finding::Direction;
use crate::source::{JsonKind, Node, Source, Span};

const FORMAT_VERSION: i64 = 1;

/// Known breaks, by subject. Cloning is cheap.
///
/// A break is known by its [key](crate::Finding::key), and by the newest version that it concerns. So it
/// stays known when lines move or a message is reworded. It blocks if it is made once more.
#[derive(Clone, Debug)]
pub struct Baseline {
    pub(super) file: Source,
    pub(super) breaks: Arc<BTreeMap<String, Vec<KnownBreak>>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct KnownBreak {
    pub(super) subject: String,
    pub(super) rule: String,
    pub(super) path: String,
    pub(super) direction: Option<Direction>,
    pub(super) key: String,
    /// The fingerprint of the newest version that it concerns. A label would not survive a rebase.
    pub(super) against: Option<String>,
    /// How often the history has made it.
    #[serde(skip_serializing_if = "is_once")]
    pub(super) times: usize,
    #[serde(skip)]
    pub(super) span: Span,
}

fn is_once(times: &usize) -> bool {
    *times == 1
}

impl Baseline {
    /// One without breaks, for the file of this name.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: Source::generated(file, ""), breaks: Arc::default() }
    }

    /// Reads what [`Self::to_json`] wrote.
    ///
    /// # Errors
    /// If the text is no baseline, or one of a later format.
    pub fn read(file: &Source) -> Result<Self> {
        let refusal = |problem: &str| Error::usage(problem).at(file.name());
        let root = file
            .json()
            .map_err(|_| {
                refusal("this is no baseline: it is not valid JSON; mend any merge conflict in it, or write it again")
            })?
            .root();
        match root.get("format_version").and_then(Node::as_i64) {
            Some(version) if version > FORMAT_VERSION => {
                return Err(refusal(&format!(
                    "this avrovet reads version {FORMAT_VERSION} of a baseline, not {version}; upgrade avrovet"
                )));
            }
            Some(_) => {}
            None => return Err(refusal("this is no baseline: it has no `format_version`")),
        }
        let entries = root.get("breaks").filter(|breaks| breaks.is(JsonKind::Array));
        let mut breaks: BTreeMap<String, Vec<KnownBreak>> = BTreeMap::new();
        for node in entries
            .ok_or_else(|| refusal("this is no baseline: it has no list of `breaks`"))?
            .items()
        {
            let known = KnownBreak::read(file, node)?;
            breaks.entry(known.subject.clone()).or_default().push(known);
        }
        Ok(Self { file: file.clone(), breaks: Arc::new(breaks) })
    }

    /// Forgets the breaks of each subject for which `is_kept` does not hold.
    pub fn retain_subjects(&mut self, is_kept: impl Fn(&str) -> bool) {
        Arc::make_mut(&mut self.breaks).retain(|subject, _| is_kept(subject));
    }

    /// The text of its file, with one line for each break, so that it merges well.
    pub fn to_json(&self) -> String {
        // Serialising fails only on a map whose keys are not text, and there is none.
        let line = |known| format!("\n    {}", serde_json::to_string(known).unwrap_or_default());
        let lines: Vec<String> = self.breaks.values().flatten().map(line).collect();
        format!(
            "{{\n  \"format_version\": {FORMAT_VERSION},\n  \"breaks\": [{}\n  ]\n}}\n",
            lines.join(",")
        )
    }

    pub(crate) fn file_name(&self) -> &str {
        self.file.name()
    }

    pub(super) fn of(&self, subject: &str) -> &[KnownBreak] {
        self.breaks.get(subject).map_or(&[], Vec::as_slice)
    }
}

impl KnownBreak {
    fn read(file: &Source, node: Node<'_>) -> Result<Self> {
        let span = file.span(node.range());
        let text = |key| node.get_str(key).map(String::from);
        let required = |key| {
            text(key).ok_or_else(|| Error::usage(format!("this break has no `{key}`")).at(&span))
        };
        let direction = text("direction").map(|word| word.parse::<Direction>()).transpose();
        Ok(Self {
            subject: required("subject")?,
            rule: required("rule")?,
            path: required("path")?,
            direction: direction.map_err(|error| error.at(&span))?,
            key: required("key")?,
            against: text("against"),
            times: node
                .get("times")
                .and_then(Node::as_i64)
                .and_then(|times| times.try_into().ok())
                .unwrap_or(1),
            span,
        })
    }
}
