//! The old breaks that a team is working off, so that only new ones block.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{Purpose, Review, SubjectStatus};
use crate::error::{Error, Result};
use crate::finding::{Direction, Finding, Key, Severity, advice, rules};
use crate::history::Mode;
use crate::source::{JsonKind, Node, Source, Span};

const FORMAT_VERSION: i64 = 1;

/// Known breaks, by subject. Cloning is cheap.
///
/// A break is known by its [key](Finding::key), and by the newest version that it concerns. So it
/// stays known when lines move or a message is reworded, and blocks if it is made a second time.
#[derive(Clone, Debug)]
pub struct Baseline {
    file: Source,
    breaks: Arc<BTreeMap<String, Vec<KnownBreak>>>,
}

#[derive(Clone, Debug, Serialize)]
struct KnownBreak {
    subject: String,
    rule: String,
    path: String,
    direction: Option<Direction>,
    key: String,
    /// The fingerprint of the newest version that it concerns. A label would not survive a rebase.
    against: Option<String>,
    #[serde(skip)]
    span: Span,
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

    /// Takes the blockers of these audits in place of the breaks that they looked for, and lets them
    /// pass. The reviews must have been made without a baseline.
    pub fn record<'a>(&mut self, reviews: impl IntoIterator<Item = &'a mut Review>) {
        let mut reviews: Vec<&mut Review> =
            reviews.into_iter().filter(|review| review.status != SubjectStatus::Unread).collect();
        let breaks = Arc::make_mut(&mut self.breaks);
        for review in &reviews {
            let mut fingerprints = HashMap::default();
            let blockers = review.findings().filter(|finding| review.is_blocker(finding));
            let mut known: Vec<KnownBreak> = blockers
                .map(|finding| KnownBreak {
                    subject: review.subject.name.clone(),
                    rule: finding.rule.id().into(),
                    path: finding.path.clone(),
                    direction: finding.direction,
                    key: finding.key(),
                    against: against(review, finding, &mut fingerprints),
                    span: self.file.span(0..0),
                })
                .collect();
            let earlier = breaks.remove(&review.subject.name).unwrap_or_default();
            let keys: HashSet<String> = known.iter().map(|known| known.key.clone()).collect();
            known.extend(earlier.into_iter().filter(|known| {
                !known.is_sought_under(review.policy.mode) && !keys.contains(&known.key)
            }));
            known.sort_by(|left, right| (&left.path, &left.key).cmp(&(&right.path, &right.key)));
            breaks.insert(review.subject.name.clone(), known);
        }
        for review in &mut reviews {
            review.policy.baseline = Some(self.clone());
            review.apply_baseline(Purpose::Audit);
        }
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

    fn of(&self, review: &Review) -> &[KnownBreak] {
        self.breaks.get(&review.subject.name).map_or(&[], Vec::as_slice)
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
            span,
        })
    }

    fn is_sought_under(&self, mode: Mode) -> bool {
        self.direction
            .is_none_or(|direction| mode.is_transitive() && mode.directions().contains(&direction))
    }

    fn mended(&self) -> Finding {
        let Self { subject, rule, path, .. } = self;
        let place = if path.is_empty() { String::new() } else { format!(" at `{path}`") };
        let advice = advice(
            format!("the known break `{rule}`{place} of `{subject}` is mended"),
            "Write the baseline again, so that the break cannot come back unnoticed.",
        );
        let key = Key::new(&rules::MENDED, None, &[subject, &self.key]);
        let finding = Finding::new(&rules::MENDED, key, self.span.clone(), path.clone(), advice);
        Finding { subjects: vec![subject.clone()], ..finding }
    }
}

/// `known` keeps the fingerprints that have been made, by label.
fn against(
    review: &Review,
    finding: &Finding,
    known: &mut HashMap<String, Option<String>>,
) -> Option<String> {
    let label = finding.versions.last()?;
    let fingerprint = || {
        let version = review
            .checked
            .as_ref()?
            .history
            .versions
            .iter()
            .rfind(|version| version.label == *label)?;
        Some(format!("{:016x}", version.schema().ok()?.fingerprints().crc64()))
    };
    known.entry(label.clone()).or_insert_with(fingerprint).clone()
}

impl Review {
    /// A change is never excused for a schema that cannot be parsed, nor for a break against the
    /// version that it changes.
    pub(super) fn apply_baseline(&mut self, purpose: Purpose) {
        let Some(baseline) = self.policy.baseline.clone() else { return };
        let known: HashSet<(&str, Option<&str>)> =
            baseline.of(self).iter().map(|known| (&*known.key, known.against.as_deref())).collect();
        let history = self.checked.as_ref().map(|checked| &checked.history);
        let changed =
            history.filter(|history| purpose == Purpose::Check && !history.is_proposal_released);
        let changed = changed.and_then(|history| Some(history.versions.last()?.label.clone()));
        let mut fingerprints = HashMap::default();
        for position in (0..self.drafts.len()).filter(|_| !known.is_empty()) {
            let draft = &self.drafts[position];
            let finding = &draft.finding;
            let is_known = self.is_blocker(finding)
                && (changed.is_none() || finding.versions.last() != changed.as_ref())
                && (draft.is_acceptable || purpose == Purpose::Audit)
                && known.contains(&(
                    &*finding.key(),
                    against(self, finding, &mut fingerprints).as_deref(),
                ));
            if is_known {
                let finding = &mut self.drafts[position].finding;
                finding.accept_for(format!("a known break, in {}", baseline.file_name()));
                finding.is_in_baseline = true;
            }
        }
    }

    /// The known breaks that this audit would have found, had they still been there.
    pub(super) fn mended(&self) -> Vec<Finding> {
        let is_judged = self.audit.is_some() && self.schema.is_some();
        let Some(baseline) = self.policy.baseline.as_ref().filter(|_| is_judged) else {
            return Vec::new();
        };
        let found = || self.findings().filter(|finding| finding.own_severity() > Severity::Info);
        let keys: HashSet<String> = found().map(Finding::key).collect();
        let places: HashSet<_> =
            found().map(|finding| (finding.rule.id(), &*finding.path, finding.direction)).collect();
        let mode = self.policy.mode;
        let is_mended = |known: &&KnownBreak| {
            known.is_sought_under(mode)
                && !keys.contains(&known.key)
                && !places.contains(&(&*known.rule, &*known.path, known.direction))
        };
        baseline.of(self).iter().filter(is_mended).map(KnownBreak::mended).collect()
    }
}
