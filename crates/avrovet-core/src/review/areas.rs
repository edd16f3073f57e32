//! A check as a checklist: each area with its status, evidence and action.

use serde::Serialize;

use super::{Checked, LogicalPolicy, Mode, Review, SubjectStatus};
use crate::finding::rules::Mark;
use crate::finding::words::vocabulary;
use crate::finding::{Direction, Finding, Severity, rules};
use crate::source::words::{count, names};

/// One line of a check's checklist.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Area {
    /// What it is about, such as `backward` or `logical types`.
    pub area: &'static str,
    /// How that fares.
    pub status: Status,
    /// Why.
    pub evidence: String,
    /// What to do about it.
    pub action: String,
    #[serde(skip)]
    pub(crate) needs_action: bool,
}

/// How the proposal fares with one released version.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct VersionStatus {
    /// What findings call it.
    pub version: String,
    /// Where it came from.
    pub file: String,
    /// Whether the proposal reads its data.
    pub backward: Status,
    /// Whether it reads the proposal's data.
    pub forward: Status,
}

vocabulary! {
    /// How one area, or one direction with one version, fares. Greater is worse.
    #[derive(PartialOrd, Ord)]
    Status, "status" {
        /// It was not looked at.
        Unchecked = "unchecked",
        /// Nothing speaks against it.
        Pass = "pass",
        /// Someone should look.
        Review = "review",
        /// It has a blocker.
        Blocked = "blocked",
    }
}

fn area(
    area: &'static str,
    status: Status,
    evidence: impl Into<String>,
    action: impl Into<String>,
) -> Area {
    Area { area, status, evidence: evidence.into(), action: action.into(), needs_action: true }
}

fn without_action(name: &'static str, status: Status, evidence: impl Into<String>) -> Area {
    Area { needs_action: false, ..area(name, status, evidence, "None.") }
}

impl Review {
    /// The check as a checklist. Empty for a validation.
    pub fn areas(&self) -> Vec<Area> {
        let Some(checked) = &self.checked else { return Vec::new() };
        let policy = &self.policy;
        let is_own = |finding: &Finding| {
            finding.direction.is_none()
                && !finding.rule.has(Mark::Registry)
                && finding.rule != &rules::UNDECODABLE_DATA
                && !finding.gap
        };
        let structure = self.judged(
            "structure",
            is_own,
            format!("No new fault under the target `{}`.", policy.target),
        );
        let compared = |name, is_about: &dyn Fn(&Finding) -> bool, evidence: String| match (
            self.judged(name, is_about, evidence),
            self.why_not_compared(),
        ) {
            (Area { status: Status::Pass, .. }, Some(reason)) => {
                without_action(name, Status::Unchecked, reason)
            }
            (Area { status: Status::Pass, .. }, None) if checked.history.may_lack_versions() => {
                without_action(name, Status::Unchecked, "Not all that is released was seen.")
            }
            (judged, _) => judged,
        };
        let direction = |direction: Direction, evidence: &str, unasked: &str| {
            let reads_data = direction == Direction::Backward && self.data.is_some();
            // Sinks and declared consumers are judged whatever the mode.
            let has_finding = self.findings().any(|finding| finding.direction == Some(direction));
            if policy.asks_for(direction, 0, 1) || reads_data || has_finding {
                compared(
                    direction.as_str(),
                    &|finding| finding.direction == Some(direction),
                    evidence.into(),
                )
            } else {
                area(
                    direction.as_str(),
                    Status::Unchecked,
                    format!("{} does not ask for it.", policy.mode),
                    unasked,
                )
            }
        };
        let logical_types = match policy.logical_types {
            LogicalPolicy::Ignore => area(
                "logical types",
                Status::Unchecked,
                "The policy is `ignore`.",
                "Check units and scales by hand.",
            ),
            _ => compared(
                "logical types",
                &|finding| finding.rule.has(Mark::LogicalTypes),
                "No value changes its meaning.".into(),
            ),
        };
        let Checked { answer, .. } = checked;
        let verb = checked.registry_verb();
        let (status, action) = if !answer.accepts {
            (Status::Blocked, "Clear the cause, or release under a new subject.")
        } else if checked.history.is_from_data || checked.history.may_lack_versions() {
            (Status::Unchecked, "Give the released versions to know.")
        } else if checked.is_in_doubt() {
            (Status::Unchecked, "Ask the server itself.")
        } else {
            (Status::Pass, "Keep its own check in the release.")
        };
        let mut areas = vec![
            structure,
            direction(
                Direction::Backward,
                "New consumers read old data.",
                "Check it if new consumers will read old data.",
            ),
            direction(
                Direction::Forward,
                "Old consumers read new data.",
                "Check it if producers may upgrade first.",
            ),
            self.history_area(checked),
            compared(
                "names and aliases",
                &|finding| finding.rule.has(Mark::Names) || finding.is_rename,
                format!("Names match under the alias policy `{}`.", policy.aliases),
            ),
            logical_types,
            area(
                "registry",
                status,
                format!("{} {verb} it: {}.", answer.release, answer.reason),
                action,
            ),
        ];
        areas.extend(self.data_area());
        areas
    }

    /// The released versions that were read, oldest first.
    pub fn history(&self) -> Vec<VersionStatus> {
        let Some(checked) = &self.checked else { return Vec::new() };
        let backward = self.by_version(checked, Direction::Backward);
        let forward = self.by_version(checked, Direction::Forward);
        let mut history = Vec::new();
        for (position, version) in checked.history.versions.iter().enumerate() {
            history.push(VersionStatus {
                version: version.label.clone(),
                file: version.file.clone(),
                backward: backward[position],
                forward: forward[position],
            });
        }
        history
    }

    /// How one direction fares with each version, oldest first.
    fn by_version(&self, checked: &Checked, direction: Direction) -> Vec<Status> {
        let mut worst: foldhash::HashMap<&str, Status> = foldhash::HashMap::default();
        for finding in self.findings().filter(|finding| {
            finding.direction == Some(direction) && finding.severity > Severity::Info
        }) {
            for version in &finding.versions {
                let status = worst.entry(version).or_insert(Status::Pass);
                *status = self.status_of(finding).max(*status);
            }
        }
        let versions = &checked.history.versions;
        let (is_compared, writers) = (self.why_not_compared().is_none(), self.writers());
        let status = |(position, version): (usize, &crate::history::Version)| {
            let has_data = direction == Direction::Backward && writers.contains(&*version.label);
            if has_data
                || (is_compared && self.policy.asks_for(direction, position, versions.len()))
            {
                worst.get(version.label.as_str()).copied().unwrap_or(Status::Pass)
            } else {
                Status::Unchecked
            }
        };
        versions.iter().enumerate().map(status).collect()
    }

    pub(super) fn status_of(&self, finding: &Finding) -> Status {
        match finding.severity {
            _ if self.is_blocker(finding) => Status::Blocked,
            Severity::Info | Severity::Low => Status::Pass,
            _ => Status::Review,
        }
    }

    fn why_not_compared(&self) -> Option<&'static str> {
        match self.status {
            SubjectStatus::New => Some("There is no released version."),
            SubjectStatus::Unchanged => Some("The schema is unchanged."),
            SubjectStatus::Removed => Some("The schema is deleted."),
            SubjectStatus::Unchecked => Some("No released version was seen."),
            SubjectStatus::Unread => Some("The subject could not be read."),
            SubjectStatus::Changed if self.schema.is_none() => {
                Some("The proposal cannot be parsed.")
            }
            SubjectStatus::Changed => {
                (self.policy.mode == Mode::None).then_some("NONE establishes no compatibility.")
            }
        }
    }

    fn judged(
        &self,
        name: &'static str,
        is_about: impl Fn(&Finding) -> bool,
        if_clean: String,
    ) -> Area {
        let notable = || {
            self.findings().filter(|finding| {
                is_about(finding)
                    && (self.status_of(finding) > Status::Pass || finding.accepted.is_some())
            })
        };
        let Some(worst) = notable().min_by_key(|finding| std::cmp::Reverse(finding.severity))
        else {
            return without_action(name, Status::Pass, if_clean);
        };
        let mut rules: Vec<&str> = notable().map(|finding| finding.rule.id()).collect();
        let findings = count(rules.len(), "finding");
        rules.sort_unstable();
        rules.dedup();
        let action = match self.status_of(worst) {
            Status::Blocked => format!(
                "Clear `{}` first.",
                if worst.path.is_empty() { worst.rule.id() } else { &worst.path }
            ),
            _ => "Confirm that it is intended.".into(),
        };
        area(
            name,
            self.status_of(worst).max(Status::Review),
            format!("{findings}: {}.", names(rules)),
            action,
        )
    }

    /// Which versions were compared, where the subject has more than one.
    pub(crate) fn reach_in_words(&self) -> Option<String> {
        let checked = self.checked.as_ref().filter(|_| self.why_not_compared().is_none())?;
        let Checked { history, .. } = checked;
        let has_several = history.len() > 1 || history.is_partial;
        (has_several && history.gaps.is_empty()).then(|| self.history_area(checked).evidence)
    }

    fn history_area(&self, Checked { history, .. }: &Checked) -> Area {
        let is_gap = |finding: &Finding| {
            finding.gap
                && finding.direction.is_none()
                && !finding.rule.has(Mark::Registry)
                && finding.rule != &rules::UNREAD_DATA
        };
        if self.findings().any(is_gap) {
            return self.judged("history", is_gap, String::new());
        }
        if let Some(reason) = self.why_not_compared() {
            return without_action("history", Status::Unchecked, reason);
        }
        let newest = history.versions.last().map_or("", |version| &version.label);
        match history.len() {
            all if history.is_from_data => without_action(
                "history",
                Status::Pass,
                format!("Compared with all that wrote the data: {}.", count(all, "schema")),
            ),
            1 if !history.is_partial => without_action(
                "history",
                Status::Pass,
                format!("Compared with version {newest}, the only one."),
            ),
            all if self.policy.mode.is_transitive() => without_action(
                "history",
                Status::Pass,
                format!("Compared with the whole history: {}.", count(all, "version")),
            ),
            _ => area(
                "history",
                Status::Review,
                format!("Compared only with version {newest}, the newest."),
                "Use a transitive mode if older data is retained.",
            ),
        }
    }
}
