//! What is wrong with an IDL file or a protocol apart from its schemas, and which compiler minds.

use crate::finding::{Advice, Finding, Key, Rule, Severity, rules};
use crate::limits;
use crate::schema::Target;
use crate::source::Span;
use crate::source::words::clipped;

/// Java's two compilers are `IdlReader` in 1.12, and `Idl` in 1.11.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Both refuse the file, and its schemas cannot be told.
    Unreadable,
    /// Both refuse it.
    Refused,
    RefusedBy12,
    /// It is sound IDL of 1.12. No registry sees IDL, so only the target `avro-1.11` minds.
    RefusedBy11,
    /// 1.12 drops the text, and 1.11 refuses it.
    SkippedBy12,
    /// Both take it, and make different schemas of it.
    ReadDifferently,
}

#[derive(Clone)]
pub(super) struct FileFault {
    pub(super) rule: &'static Rule,
    pub(super) outcome: Outcome,
    pub(super) span: Span,
    pub(super) advice: Advice,
}

#[derive(Default)]
pub(super) struct FileFaults {
    pub(super) listed: Vec<FileFault>,
    /// By outcome.
    counts: [usize; 6],
}

impl FileFaults {
    pub(super) fn add(&mut self, outcome: Outcome, span: Span, advice: Advice) {
        let rule = match outcome {
            Outcome::Unreadable | Outcome::Refused => &rules::UNREADABLE_SCHEMA,
            _ => &rules::COMPILERS_DIFFER,
        };
        self.add_under(rule, outcome, span, advice);
    }

    pub(super) fn add_under(
        &mut self,
        rule: &'static Rule,
        outcome: Outcome,
        span: Span,
        mut advice: Advice,
    ) {
        if self.is_full(outcome) {
            return;
        }
        self.counts[outcome as usize] += 1;
        if self.is_full(outcome) {
            advice.message += ". Faults of this kind after it are not listed";
        }
        self.listed.push(FileFault { rule, outcome, span, advice });
    }

    pub(super) fn is_full(&self, outcome: Outcome) -> bool {
        self.counts[outcome as usize] >= limits::FILE_FAULTS
    }
}

impl FileFault {
    /// `None` if it is of no concern under this target.
    pub(super) fn finding(&self, target: Target) -> Option<Finding> {
        let is_old_compiler = target == Target::Avro1_11;
        let blocks = match self.outcome {
            Outcome::Unreadable | Outcome::Refused => true,
            Outcome::RefusedBy12 => !is_old_compiler,
            Outcome::RefusedBy11 if is_old_compiler => true,
            Outcome::RefusedBy11 => return None,
            Outcome::SkippedBy12 => is_old_compiler || target == Target::Portable,
            Outcome::ReadDifferently => false,
        };
        let text = clipped(&self.span.source.text()[self.span.range.clone()], 200);
        let key = Key::new(self.rule, None, &[&text]);
        let finding =
            Finding::new(self.rule, key, self.span.clone(), String::new(), self.advice.clone());
        Some(Finding {
            severity: if blocks { Severity::Critical } else { Severity::Medium },
            ..finding
        })
    }
}
