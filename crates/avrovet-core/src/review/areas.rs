//! A check as a checklist: each area with its status, evidence and action.

use serde::Serialize;

use super::{Checked, LogicalPolicy, Mode, Review, Standing};
use crate::finding::{Direction, Finding, Rule, Severity, rules};
use crate::source::words::{count, names};

#[derive(Serialize)]
pub(crate) struct Area {
    pub(crate) area: &'static str,
    pub(crate) status: Status,
    pub(crate) evidence: String,
    pub(crate) action: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Unchecked,
    Pass,
    Review,
    Blocked,
}

impl Status {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Unchecked => "unchecked",
            Self::Pass => "pass",
            Self::Review => "review",
            Self::Blocked => "blocked",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

const NO_ACTION: &str = "None.";

static NAME_RULES: [&Rule; 9] = [
    &rules::NAME_MISMATCH,
    &rules::CHECKER_THROWS,
    &rules::ALIAS_POLICY,
    &rules::UNMATCHED_BRANCH,
    &rules::WRONG_BRANCH,
    &rules::MISAPPLIED_ALIAS,
    &rules::ALIAS_CLASH,
    &rules::LIKELY_RENAME,
    &rules::NAMESPACE_MOVE,
];
static LOGICAL_RULES: [&Rule; 7] = [
    &rules::DECIMAL_CHANGED,
    &rules::DECIMAL_WIDENED,
    &rules::LOGICAL_TYPE_CHANGED,
    &rules::IGNORED_LOGICAL_TYPE,
    &rules::MISPLACED_LOGICAL_TYPE,
    &rules::LOGICAL_DEFAULT,
    &rules::DECIMAL_DEFAULT_AS_DIGITS,
];

fn area(
    area: &'static str,
    status: Status,
    evidence: impl Into<String>,
    action: impl Into<String>,
) -> Area {
    Area { area, status, evidence: evidence.into(), action: action.into() }
}

impl Review {
    pub(crate) fn areas(&self, checked: &Checked) -> Vec<Area> {
        let policy = &self.policy;
        let is_own = |finding: &Finding| {
            finding.direction.is_none() && !finding.rule.id().starts_with("registry-")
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
                area(name, Status::Unchecked, reason, NO_ACTION)
            }
            (judged, _) => judged,
        };
        let direction = |direction: Direction, evidence: &str, unasked: &str| match policy
            .mode
            .directions()
            .contains(&direction)
        {
            true => compared(
                direction.as_str(),
                &|finding| finding.direction == Some(direction),
                evidence.into(),
            ),
            false => area(
                direction.as_str(),
                Status::Unchecked,
                format!("{} does not ask for it.", policy.mode),
                unasked,
            ),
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
                &|finding| LOGICAL_RULES.contains(&finding.rule),
                "No value changes its meaning.".into(),
            ),
        };
        let Checked { answer, .. } = checked;
        let (status, verb, action) = match answer.accepts {
            true => (Status::Pass, "accepts", "Keep its own check in the release."),
            false => {
                (Status::Blocked, "refuses", "Clear the cause, or release under a new subject.")
            }
        };
        vec![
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
                &|finding| NAME_RULES.contains(&finding.rule) || finding.is_rename,
                format!("Names match under the alias policy `{}`.", policy.aliases),
            ),
            logical_types,
            area(
                "registry",
                status,
                format!("{} {verb} it: {}.", answer.release, answer.reason),
                action,
            ),
        ]
    }

    /// How one direction fares with each version, oldest first.
    pub(crate) fn by_version(&self, checked: &Checked, direction: Direction) -> Vec<Status> {
        let mut worst: foldhash::HashMap<&str, Status> = foldhash::HashMap::default();
        for finding in self.findings().filter(|finding| {
            finding.direction == Some(direction) && finding.severity > Severity::Info
        }) {
            for version in &finding.versions {
                let status = worst.entry(version).or_insert(Status::Pass);
                *status = self.status(finding).max(*status);
            }
        }
        let (mode, versions) = (self.policy.mode, &checked.history.versions);
        let is_compared =
            self.why_not_compared().is_none() && mode.directions().contains(&direction);
        let status = |(position, version): (usize, &crate::history::Version)| match is_compared
            && mode.reach(versions.len()).contains(&position)
        {
            true => worst.get(version.label.as_str()).copied().unwrap_or(Status::Pass),
            false => Status::Unchecked,
        };
        versions.iter().enumerate().map(status).collect()
    }

    fn status(&self, finding: &Finding) -> Status {
        match finding.severity {
            _ if self.is_blocker(finding) => Status::Blocked,
            Severity::Info | Severity::Low => Status::Pass,
            _ => Status::Review,
        }
    }

    fn why_not_compared(&self) -> Option<&'static str> {
        match self.standing {
            Standing::New => Some("There is no released version."),
            Standing::Unchanged => Some("The schema is unchanged."),
            Standing::Removed => Some("The schema is deleted."),
            Standing::Changed if self.schema.is_none() => Some("The proposal cannot be parsed."),
            Standing::Changed => {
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
                    && (self.status(finding) > Status::Pass || finding.accepted.is_some())
            })
        };
        let Some(worst) = notable().min_by_key(|finding| std::cmp::Reverse(finding.severity))
        else {
            return area(name, Status::Pass, if_clean, NO_ACTION);
        };
        let mut rules: Vec<&str> = notable().map(|finding| finding.rule.id()).collect();
        let findings = count(rules.len(), "finding");
        rules.sort_unstable();
        rules.dedup();
        let action = match self.status(worst) {
            Status::Blocked => format!(
                "Clear `{}` first.",
                if worst.path.is_empty() { worst.rule.id() } else { &worst.path }
            ),
            _ => "Confirm that it is intended.".into(),
        };
        area(
            name,
            self.status(worst).max(Status::Review),
            format!("{findings}: {}.", names(rules)),
            action,
        )
    }

    fn history_area(&self, Checked { history, .. }: &Checked) -> Area {
        if let Some(reason) = self.why_not_compared() {
            return area("history", Status::Unchecked, reason, NO_ACTION);
        }
        let newest = history.versions.last().map_or("", |version| &version.label);
        match history.len() {
            1 if !history.is_partial => area(
                "history",
                Status::Pass,
                format!("Compared with version {newest}, the only one."),
                NO_ACTION,
            ),
            all if self.policy.mode.is_transitive() => area(
                "history",
                Status::Pass,
                format!("Compared with the whole history: {}.", count(all, "version")),
                NO_ACTION,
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
