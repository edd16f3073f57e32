//! From a blocked proposal to checked releases that reach it.

mod drawing;
mod field_routes;
mod layout;
mod pairs;
mod search;
mod stage;
mod type_routes;

use foldhash::HashSet;

use crate::declarations::Declared;
use crate::diff::{Change, Deployment, Diff};
use crate::error::{Error, Result};
use crate::finding::words::vocabulary;
use crate::finding::{Direction, Finding};
use crate::history::{History, Mode};
use crate::review::{Report, Review, SubjectStatus};
use crate::schema::Schema;
use crate::schema::matching::renames::Kinship;
use crate::source::words::names;
use pairs::Pairs;
use search::Search;
use stage::Stage;

/// Reasons that are given for a goal out of reach.
const REASONS: usize = 10;

vocabulary! {
    /// How far a plan gets.
    PlanOutcome, "outcome of a plan" {
        /// The proposal can be released as it is.
        Direct = "direct",
        /// The steps end at the proposal.
        Steps = "steps",
        /// The steps end as near to it as the subject allows.
        Nearest = "nearest",
        /// No part of the change can be made within the subject.
        NewSubject = "new-subject",
    }
}

vocabulary! {
    /// What must be true before a step. Each includes those before it.
    #[derive(PartialOrd, Ord)]
    Wait, "condition" {
        /// Every consumer has the step before.
        Consumers = "consumers",
        /// Every producer has it.
        Producers = "producers",
        /// No record is left that was written before that.
        Retention = "retention",
    }
}

/// The releases that take one subject to a proposal.
///
/// ```
/// use avrovet_core::{History, Policy, Schema, Source, Subject};
///
/// let order = |fields| format!(r#"{{"type": "record", "name": "Order", "fields": [{fields}]}}"#);
/// let mut history = History::new();
/// history.push("1", Schema::parse(&Source::new("v1.avsc", order("")))?);
/// let goal = Source::new("order.avsc", order(r#"{"name": "id", "type": "long"}"#));
///
/// let plan = Subject::new("orders-value", goal).check(&history, &Policy::default())?.plan()?;
/// assert_eq!(plan.steps().len(), 2);
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan {
    pub(crate) subject: String,
    pub(crate) mode: Mode,
    pub(crate) outcome: PlanOutcome,
    pub(crate) steps: Vec<Step>,
    pub(crate) differences: Vec<Change>,
    pub(crate) reasons: Vec<String>,
    /// Whether only named consumers stand in the way.
    pub(crate) is_for_consumers_alone: bool,
}

/// One release of a [`Plan`].
#[derive(Debug)]
pub struct Step {
    schema: Schema,
    goal: Declared,
    pub(crate) changes: Vec<Change>,
    pub(crate) deployment: Deployment,
    pub(crate) wait_for: Option<Wait>,
    pub(crate) tasks: Vec<String>,
}

impl Plan {
    /// The subject's name.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// How far it gets.
    pub fn outcome(&self) -> PlanOutcome {
        self.outcome
    }

    /// In order. Each has passed a check against the history and the steps before it. Under
    /// [`PlanOutcome::NewSubject`], the one step is the first version of another subject.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// From the subject's last step to the proposal.
    pub fn differences(&self) -> &[Change] {
        &self.differences
    }

    /// What would block those differences.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }
}

impl Step {
    /// What is released.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The proposal's file, edited to be this step. `None` if that would take edits of other files too.
    pub fn in_own_file(&self) -> Option<String> {
        layout::text_of(&self.schema, &self.goal)
    }

    /// Against the step before.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Who upgrades first.
    pub fn deployment(&self) -> Deployment {
        self.deployment
    }

    /// What must be true before it.
    pub fn wait_for(&self) -> Option<Wait> {
        self.wait_for
    }

    /// What producers and consumers must do in their code.
    pub fn tasks(&self) -> &[String] {
        &self.tasks
    }
}

impl Report {
    /// The [plan](Review::plan) of its one subject, or of each that is changed or blocked.
    ///
    /// # Errors
    /// If one of them has none, or if the check has a gap outside its subjects.
    pub fn plans(&self) -> Result<Vec<Plan>> {
        if let Some(blocker) = self.loose_blockers.first() {
            return Err(beyond_steps("this check", blocker));
        }
        let is_planned = |review: &&Review| {
            self.reviews.len() == 1
                || review.status == SubjectStatus::Changed
                || review.is_blocked()
        };
        self.reviews.iter().filter(is_planned).map(Review::plan).collect()
    }
}

fn beyond_steps(what: &str, blocker: &Finding) -> Error {
    let message = format!(
        "no steps can get {what} past this, so mend it first: {}. {}",
        blocker.message(),
        blocker.action()
    );
    Error::usage(message).at(blocker.location())
}

impl Review {
    /// The fewest releases that reach this check's proposal safely, or get nearest to it.
    ///
    /// # Errors
    /// At a limit, or if the check is blocked by what no steps can mend, such as an invalid schema or a gap.
    pub fn plan(&self) -> Result<Plan> {
        let history = self.released().filter(|_| !self.subject.declared().is_messages());
        let newest = history.and_then(|history| history.versions.last());
        let (Some(history), Some(newest), SubjectStatus::Changed) = (history, newest, self.status)
        else {
            self.refuse_blockers()?;
            return Ok(self.plan_with(PlanOutcome::Direct, Vec::new()));
        };
        self.refuse_faults_and_gaps()?;
        let (old, goal) = (newest.schema()?, self.subject.schema()?);
        let kinship = history.versions.kinship(&self.policy.renames);
        let mut search = Search::new(self, history, Pairs::new(&old, &goal, &kinship));
        let is_direct = !self.is_blocked() && !search.is_under_way();
        let schemas =
            if is_direct { vec![goal.clone()] } else { search.run()?.unwrap_or_default() };

        let mut steps: Vec<Step> = Vec::new();
        for (position, schema) in schemas.into_iter().enumerate() {
            let routes = search.changes.iter().map(stage::Change::route);
            let stages = routes
                .filter(|route| !is_direct || route.len() == 1)
                .filter_map(|route| route.get(position));
            let before = steps.last().map_or(&old, |step| &step.schema);
            if !schema.is_identical(before) {
                steps.push(self.step(before, schema, &Vec::from_iter(stages), &kinship)?);
            }
        }
        wait_for_older(history, &mut steps)?;
        self.conclude(steps, history, [&old, &goal], &kinship)
    }

    /// They are blockers that the proposal would have after any history.
    fn refuse_faults_and_gaps(&self) -> Result<()> {
        if !self.is_blocked() {
            return Ok(());
        }
        let alone = self.subject.check(&History::new(), &self.policy.for_a_new_subject())?;
        let faults: HashSet<_> = alone.findings().map(Finding::key).collect();
        let mut blockers = self.findings().filter(|finding| self.is_blocker(finding));
        let lasting = blockers.find(|finding| finding.is_gap() || faults.contains(&finding.key()));
        lasting.map_or(Ok(()), |blocker| {
            Err(beyond_steps(&format!("`{}`", self.subject.name()), blocker))
        })
    }

    fn refuse_blockers(&self) -> Result<()> {
        let blocker = self.findings().find(|finding| self.is_blocker(finding));
        blocker.map_or(Ok(()), |blocker| {
            Err(beyond_steps(&format!("`{}`", self.subject.name()), blocker))
        })
    }

    fn plan_with(&self, outcome: PlanOutcome, steps: Vec<Step>) -> Plan {
        let subject = self.subject.name().into();
        Plan {
            subject,
            mode: self.policy.mode,
            outcome,
            steps,
            differences: Vec::new(),
            reasons: Vec::new(),
            is_for_consumers_alone: false,
        }
    }

    fn step(
        &self,
        before: &Schema,
        schema: Schema,
        stages: &[&Stage<'_>],
        kinship: &Kinship,
    ) -> Result<Step> {
        let diff = Diff::knowing(before, &schema, kinship)?;
        let deployment = match diff.deployment() {
            Deployment::Either if stages.iter().any(|stage| stage.retires_a_field) => {
                Deployment::ConsumersFirst
            }
            // The step has passed, so the waits and the tasks keep from happening what the diff fears.
            Deployment::Neither if diff.is_compatible(Direction::Backward) => {
                Deployment::ConsumersFirst
            }
            Deployment::Neither if diff.is_compatible(Direction::Forward) => {
                Deployment::ProducersFirst
            }
            deployment => deployment,
        };
        Ok(Step {
            schema,
            goal: self.subject.declared().clone(),
            changes: diff.changes().to_vec(),
            deployment,
            wait_for: stages.iter().filter_map(|stage| stage.wait).max(),
            tasks: stages.iter().flat_map(|stage| stage.tasks.clone()).collect(),
        })
    }

    fn conclude(
        &self,
        steps: Vec<Step>,
        history: &History,
        [old, goal]: [&Schema; 2],
        kinship: &Kinship,
    ) -> Result<Plan> {
        let last = steps.last().map_or(old, |step| &step.schema);
        if last.is_identical(goal) {
            let outcome = if steps.len() > 1 { PlanOutcome::Steps } else { PlanOutcome::Direct };
            return Ok(self.plan_with(outcome, steps));
        }
        let differences = Diff::knowing(last, goal, kinship)?.changes().to_vec();
        let mut history = history.clone();
        for (position, step) in steps.iter().enumerate() {
            history.push(format!("step {}", position + 1), step.schema.clone());
        }
        let rest = self.subject.check(&history, &self.policy)?;
        let blockers = rest.findings().filter(|finding| rest.is_blocker(finding));
        let reason = |finding: &Finding| {
            let against = match finding.versions().first() {
                Some(label) if label.starts_with("step ") => format!(", against {label}"),
                Some(label) => format!(", against version {label}"),
                None => String::new(),
            };
            let harmed = match names(finding.consumers()) {
                harmed if harmed.is_empty() => harmed,
                harmed => {
                    format!(". That harms {harmed}: upgrade its schema first, and plan again")
                }
            };
            format!("`{}`{against}: {}{harmed}", finding.path(), finding.message())
        };
        let is_for_consumers_alone =
            blockers.clone().all(|finding| finding.consumers().next().is_some());
        let reasons = blockers.take(REASONS).map(reason).collect();
        let plan = if steps.is_empty() {
            self.plan_with(PlanOutcome::NewSubject, vec![self.on_a_new_topic(goal, &differences)])
        } else {
            self.plan_with(PlanOutcome::Nearest, steps)
        };
        Ok(Plan { differences, reasons, is_for_consumers_alone, ..plan })
    }

    fn on_a_new_topic(&self, goal: &Schema, changes: &[Change]) -> Step {
        let tasks = [
            "Create a new topic, and register this schema under its subject.",
            "Producers write each record to both topics.",
            "Each consumer reads the old topic up to where that began, and then moves to the new one.",
            "When no consumer is left on the old topic, producers stop writing to it.",
        ];
        Step {
            schema: goal.clone(),
            goal: self.subject.declared().clone(),
            changes: changes.to_vec(),
            deployment: Deployment::ProducersFirst,
            wait_for: None,
            tasks: tasks.map(String::from).into(),
        }
    }
}

/// A check without a transitive mode looks only at the release just before. The records and consumers
/// of earlier ones may still be there.
fn wait_for_older(history: &History, steps: &mut [Step]) -> Result<()> {
    let newest = history.versions.iter().rev().take(2).rev();
    let mut in_use = newest.map(|version| version.schema()).collect::<Result<Vec<_>>>()?;
    for step in steps {
        let older = in_use.len().saturating_sub(1);
        for schema in &in_use[..older] {
            let wait = match Diff::new(schema, &step.schema)?.deployment() {
                Deployment::Either => None,
                Deployment::ConsumersFirst => Some(Wait::Consumers),
                Deployment::ProducersFirst | Deployment::Neither => Some(Wait::Retention),
            };
            step.wait_for = step.wait_for.max(wait);
        }
        if step.deployment == Deployment::ProducersFirst {
            // Its consumers upgrade only once they have read all older records.
            in_use.clear();
        } else if step.wait_for == Some(Wait::Retention) {
            in_use.drain(..older);
        }
        in_use.push(step.schema.clone());
    }
    Ok(())
}
