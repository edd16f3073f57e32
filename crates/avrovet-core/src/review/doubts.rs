//! Reasons from outside a subject's own check for which its fixes are only guesses.

use std::sync::Arc;

use foldhash::HashMap;

use super::Review;
use crate::finding::{Doubt, Finding, Key};

/// By the key of the finding whose fix they are about.
pub(super) type SharedDoubts = Option<Arc<HashMap<Key, Doubt>>>;

impl Review {
    /// For the reviews of one run. A default in a shared type can hide a
    /// loss that only a subject which uses the type shows, and is then a guess for the type's own file too.
    pub(super) fn share_doubts<'a>(reviews: impl IntoIterator<Item = &'a mut Self>) {
        let reviews: Vec<&mut Self> = reviews.into_iter().collect();
        let mut losses: HashMap<Key, Doubt> = HashMap::default();
        for review in &reviews {
            // Those about a file that it has to itself are a subject's own, and may pass as its other fixes are made.
            let in_shared_types = review.findings().filter(|finding| {
                review.own_patch(finding).is_none() || review.subject.declared.part_name().is_some()
            });
            for finding in in_shared_types {
                if let Some(loss @ Doubt::HidesLoss(_)) =
                    finding.fix.as_ref().and_then(|patch| patch.doubt.as_ref())
                {
                    losses.entry(finding.key).or_insert_with(|| loss.clone());
                }
            }
        }
        if !losses.is_empty() {
            let losses = Arc::new(losses);
            for review in reviews {
                review.take_shared_doubts(Some(Arc::clone(&losses)));
            }
        }
    }

    pub(super) fn take_shared_doubts(&mut self, doubts: SharedDoubts) {
        if let Some(doubts) = &doubts {
            self.doubt_fixes(|finding| doubts.get(&finding.key).cloned());
        }
        self.shared_doubts = doubts;
    }

    /// Makes a guess of each safe fix that `doubt_about` has a doubt about.
    pub(super) fn doubt_fixes(&mut self, doubt_about: impl Fn(&Finding) -> Option<Doubt>) {
        for draft in self.drafts.iter_mut().filter(|draft| draft.finding.fix.is_some()) {
            let doubt = doubt_about(&draft.finding);
            if let Some(patch) = &mut draft.finding.fix {
                patch.doubt = patch.doubt.take().or(doubt);
            }
        }
    }
}
