//! For whom two schemas are compared, and which of the causes are findings.

use super::used_fields::UsedFields;
use super::{LogicalPolicy, Policy};
use crate::comparison::{Cause, CauseKind, CauseView, Comparison, RefusedBy};
use crate::finding::{Advice, Reader, Rule, Severity, advice, rules};
use crate::readers::Effect;
use crate::schema::matching::renames::Kinship;

pub(super) struct Terms<'a> {
    pub(super) policy: &'a Policy,
    pub(super) readers: &'a [Reader],
    pub(super) kinship: &'a Kinship,
    pub(super) interest: Interest<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Interest<'a> {
    All,
    /// Not what every healthy history is full of, unless a team has asked to hear of it.
    Unusual,
    /// What befalls one consumer, which uses these fields. No registry has a say in that.
    Of(&'a UsedFields),
}

impl Terms<'_> {
    pub(super) fn wants(&self, comparison: &Comparison, cause: &Cause) -> bool {
        match (self.interest, cause.kind) {
            (Interest::Unusual, CauseKind::Happens(effect)) => {
                effect.routine_rule().is_none_or(|rule| self.policy.severity_of(rule).is_some())
            }
            (Interest::All | Interest::Unusual, _) => true,
            (Interest::Of(used), _) => !cause.is_by_policy && befalls(comparison, cause, used),
        }
    }

    /// Whether it is a finding even if no reader meets it.
    pub(super) fn has_registry_cause(&self, cause: &Cause) -> bool {
        !matches!(cause.kind, CauseKind::Happens(_)) && !matches!(self.interest, Interest::Of(_))
    }

    pub(super) fn describe(
        &self,
        comparison: &Comparison,
        cause: &Cause,
    ) -> (&'static Rule, Advice) {
        match (self.interest, cause.kind) {
            (Interest::Of(_), CauseKind::Happens(Effect::DefaultUsed(field))) => {
                let field = comparison.reader.field(field);
                let (name, default) = (
                    field.name(),
                    field.default().map(|default| default.excerpt()).unwrap_or_default(),
                );
                let advice = advice(
                    format!(
                        "`{name}` is not written, so a consumer that uses it gets {default} in every new record, with no error"
                    ),
                    format!(
                        "Keep writing `{name}` until that consumer does without it. If it already does, leave the field out of its `uses`."
                    ),
                );
                (&rules::LOST_FIELD, advice)
            }
            _ => comparison.describe(cause),
        }
    }

    /// `None` if the policy wants no finding.
    pub(super) fn severity(&self, view: &CauseView<'_>, rule: &'static Rule) -> Option<Severity> {
        match (view.kind, self.policy.logical_types) {
            (CauseKind::Refused(_, RefusedBy::RegistryAlone), _)
                if !matches!(self.interest, Interest::Of(_)) =>
            {
                Some(Severity::Medium)
            }
            (CauseKind::Happens(Effect::LikelyRename { .. }), _)
                if view.is_mere_swap() && !view.forbids_renames() =>
            {
                Some(Severity::Medium)
            }
            (
                CauseKind::Happens(
                    Effect::LogicalChange | Effect::LogicalDefault(_) | Effect::BareDefault(_),
                ),
                LogicalPolicy::Ignore,
            ) => None,
            (
                CauseKind::Happens(Effect::LogicalChange | Effect::LogicalDefault(_)),
                LogicalPolicy::Warn,
            ) if rule != &rules::DECIMAL_CHANGED => Some(Severity::Medium),
            _ if view.meaning_change().is_some_and(|change| change.is_restated()) => {
                Some(Severity::Medium)
            }
            _ => Some(rule.severity()),
        }
    }
}

/// A read that throws stops a consumer, whichever fields it uses.
fn befalls(comparison: &Comparison, cause: &Cause, used: &UsedFields) -> bool {
    let view = comparison.view(cause);
    let can_throw = comparison.consumer.has_reader_schema;
    let is_used =
        || view.members().1.or(view.site.map(|(_, read)| read)).is_none_or(|field| used.has(field));
    match cause.kind {
        CauseKind::Refused(..) | CauseKind::Quirk => {
            comparison.outcome_of_refusal(cause).0 && (can_throw || is_used())
        }
        CauseKind::Happens(Effect::Promotion | Effect::FieldSkipped(_) | Effect::NamespaceMove) => {
            false
        }
        // The field is then filled from its default, which is a cause of its own.
        CauseKind::Happens(Effect::LikelyRename { .. }) if can_throw => false,
        CauseKind::Happens(
            Effect::Fails(_)
            | Effect::UnjudgedDefault(_)
            | Effect::FastReaderDefault(_)
            | Effect::OverstatedItems(_),
        ) if can_throw => true,
        CauseKind::Happens(_) => is_used(),
    }
}
