//! One cause, as each of the chosen libraries meets it, told in one finding.

use crate::finding::{Finding, Reader};
use crate::readers::Library;
use crate::source::words::list;

/// What one library does with a cause.
pub(super) struct Story {
    pub(super) library: &'static Library,
    /// Whether a chosen reader gets as far as that.
    pub(super) is_met: bool,
    /// The readers that the finding holds for. Any others read the data well.
    pub(super) holds_for: Vec<Reader>,
    /// A sentence without its full stop.
    pub(super) effect: String,
}

/// Names the readers in the finding. Its message is that of `lead`, or for a refusal of no library.
/// `is_plain` says that the policy has no library but the one that the rules are worded for.
pub(super) fn tell(
    finding: &mut Finding,
    mut stories: Vec<Story>,
    lead: Option<Reader>,
    is_plain: bool,
) {
    let mut readers: Vec<Reader> =
        stories.iter().flat_map(|story| story.holds_for.iter().copied()).collect();
    readers.sort_unstable();
    finding.readers = Some(readers);
    stories.retain(|story| story.is_met);
    if is_plain && stories.iter().all(|story| story.library.is_reference) {
        return;
    }
    stories.sort_by_key(|story| (Some(story.library.reader) != lead, story.library.reader));
    while let Some(first) = stories.first() {
        let (effect, is_told) = (first.effect.clone(), Some(first.library.reader) == lead);
        let alike = stories.extract_if(.., |story| story.effect == effect);
        let readers = list(alike.map(|story| story.library.title), "and");
        finding.message += &if is_told {
            format!(". That holds for {readers}")
        } else {
            format!(". With {readers}, {effect}")
        };
    }
}
