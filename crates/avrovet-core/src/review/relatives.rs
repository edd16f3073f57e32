//! Other definitions of the proposal's types: released ones under another subject, and copies in other files.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Policy, Review, Subject};
use crate::error::Result;
use crate::finding::{Doubt, Finding, Key, Severity, advice, rules};
use crate::history::{History, Mode, Namesake};
use crate::schema::equality::{self, Sameness};
use crate::schema::{Schema, Type};
use crate::source::Source;
use crate::source::words::{count, names};

impl Review {
    pub(super) fn compare_with_relatives(
        &mut self,
        schema: &Schema,
        history: &History,
    ) -> Result<()> {
        let mut reported = self.compare_copies(schema, history);
        for ty in schema.types().filter(|ty| ty.is_named() && !history.namesakes.is_empty()) {
            let is_its_own = |namesake: &&Namesake| {
                namesake.type_name == ty.full_name() || ty.has_alias(&namesake.type_name)
            };
            let namesakes: Vec<&Namesake> = history.namesakes.iter().filter(is_its_own).collect();
            if !namesakes.is_empty()
                && !reported.contains(ty.full_name())
                && self.compare_with_namesakes(schema, ty, &namesakes, history.is_empty())?
            {
                // The finding about a type speaks for the types inside it.
                reported
                    .extend(schema.rooted_at(ty).types().map(|inner| inner.full_name().to_owned()));
            }
        }
        Ok(())
    }

    /// Returns whether it breaks one.
    fn compare_with_namesakes(
        &mut self,
        schema: &Schema,
        ty: Type<'_>,
        namesakes: &[&Namesake],
        is_new: bool,
    ) -> Result<bool> {
        let is_subject = is_new && ty.id == schema.root().id;
        let released = namesakes
            .iter()
            .rev()
            .filter_map(|namesake| Some((*namesake, namesake.schema.named(&namesake.type_name)?)));
        // The released copies then differ among themselves, and the change adds no new shape.
        if !is_subject
            && released.clone().any(|(_, other)| equality::same(ty, other, Sameness::Java))
        {
            return Ok(false);
        }
        // Data of this type exists, though not under this subject.
        self.doubt_fixes(|finding| {
            (finding.rule == &rules::MISPLACED_LOGICAL_TYPE).then_some(Doubt::ChangesMeaning)
        });
        let own = schema.rooted_at(ty).bundle();
        let mut tried = HashSet::default();
        for (namesake, other) in released.clone() {
            let text = namesake.schema.rooted_at(other).bundle();
            if tried.insert(text.clone())
                && let Some(harm) = self.harm_against(&own, &text)?
            {
                self.add_reuse(ty, &own, namesake, Some(harm), is_new);
                return Ok(true);
            }
        }
        let mut subjects = released
            .filter(|(namesake, other)| is_subject && other.id == namesake.schema.root().id);
        if let Some((namesake, _)) = subjects.next() {
            self.add_reuse(ty, &own, namesake, None, is_new);
        }
        Ok(false)
    }

    /// What would block one schema as the next version of the other.
    fn harm_against(&self, own: &str, released: &str) -> Result<Option<String>> {
        let mut history = History::new();
        history.push("released", Schema::parse(&Source::generated("released", released))?);
        let policy = Policy {
            accepted: Vec::new(),
            baseline: None,
            consumers: Vec::new(),
            ..self.policy.clone()
        };
        let trial =
            Subject::new("", Source::generated("proposed", own)).check(&history, &policy)?;
        let blockers: Vec<&Finding> = trial
            .findings()
            .filter(|finding| finding.direction.is_some() && trial.is_blocker(finding))
            .collect();
        let worst = blockers.iter().min_by_key(|finding| Reverse(finding.severity));
        Ok(worst.map(|worst| format!("{}: {}", count(blockers.len(), "finding"), worst.message)))
    }

    fn add_reuse(
        &mut self,
        ty: Type<'_>,
        own: &str,
        namesake: &Namesake,
        harm: Option<String>,
        is_new: bool,
    ) {
        let Namesake { subject, type_name, schema } = namesake;
        let (standing, action) = if is_new {
            (
                "but this file is a new subject, which a registry compares with nothing",
                "If both are written to one topic, change the released file instead, or name them as `versions` in avrovet.toml. Otherwise give this type a name or a namespace of its own.",
            )
        } else {
            (
                "and this file now defines it anew",
                "Keep the released definition, or give this type a name or a namespace of its own.",
            )
        };
        let severity =
            if harm.is_some() { Severity::High.max(self.policy.fail_on) } else { Severity::Low };
        let outcome =
            harm.map_or("it would pass".into(), |harm| format!("it would be blocked by {harm}"));
        let message = format!(
            "`{type_name}` is already released as `{subject}`, in {}, {standing}. Against that one under {}, {outcome}",
            schema.source().name(),
            self.policy.mode
        );
        let rule = &rules::RELEASED_NAME_REUSED;
        let finding = Finding::new(
            rule,
            Key::new(rule, None, &[own]),
            ty.span(),
            ty.path(),
            advice(message, action),
        );
        self.add(Finding { severity, ..finding }, Severity::Info, None);
    }

    /// Returns the names of the types that differ from a copy.
    fn compare_copies(&mut self, schema: &Schema, history: &History) -> HashSet<String> {
        let mut differing = HashSet::default();
        if history.copies.is_empty() || self.policy.mode == Mode::None {
            return differing;
        }
        let newest = history.versions.last().and_then(|newest| newest.schema().ok());
        // By file, the last type that differs. Those around it differ because of it.
        let mut innermost: BTreeMap<&str, Type<'_>> = BTreeMap::new();
        for ty in schema.types().filter(|ty| ty.is_named()) {
            let name = ty.full_name();
            let differs_from = |other: &Schema| schema.has_same_type(other, name) == Some(false);
            let is_changed = || {
                newest
                    .as_ref()
                    .is_none_or(|newest| newest.named(name).is_none() || differs_from(newest))
            };
            for copy in history
                .copies
                .iter()
                .filter(|copy| copy.type_name == name && differs_from(&copy.schema) && is_changed())
            {
                innermost.insert(copy.schema.source().name(), ty);
                differing.insert(name.to_owned());
            }
        }
        let mut by_type: BTreeMap<&str, (Type<'_>, Vec<&str>)> = BTreeMap::new();
        for (file, ty) in innermost {
            by_type.entry(ty.full_name()).or_insert((ty, Vec::new())).1.push(file);
        }
        for (name, (ty, files)) in by_type {
            let advice = advice(
                format!(
                    "`{name}` now differs from its copy in {}. A build keeps one class for a full name, so the code of one file gets the other's type",
                    names(files)
                ),
                "Make the same change in each copy, or define the type in one file and use it by its name.",
            );
            let rule = &rules::COPIES_DIFFER;
            let key = Key::new(rule, None, &[&schema.rooted_at(ty).bundle()]);
            self.add(Finding::new(rule, key, ty.span(), ty.path(), advice), Severity::Info, None);
        }
        differing
    }
}
