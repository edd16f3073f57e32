//! A file that is renamed together with its type, and is known only by its text.

use foldhash::HashMap;

use super::clue::Placed;

/// Small schemas share much boilerplate, so git's usual 50% would take strangers for one file.
const LEAST_PERCENT: usize = 70;
/// More pairs than this are not tried.
const MOST_PAIRS: usize = 10_000;

/// Pairs of an older and a newer position, among those that are `free` and `open`.
pub(super) fn alike(
    older: &[Placed<'_>],
    free: &[usize],
    newer: &[Placed<'_>],
    open: &[usize],
) -> Vec<(usize, usize)> {
    if free.len() * open.len() > MOST_PAIRS {
        return Vec::new();
    }
    let texts = |members: &[Placed<'_>], positions: &[usize]| -> Vec<usize> {
        positions.iter().copied().filter(|&position| members[position].member.is_alone()).collect()
    };
    let mut open = texts(newer, open);
    let mut pairs = Vec::new();
    for old in texts(older, free) {
        let percent = |new: usize| {
            shared_percent(older[old].member.file.text(), newer[new].member.file.text())
        };
        let best = open.iter().enumerate().map(|(at, &new)| (percent(new), at)).max();
        pairs.extend(
            best.filter(|(percent, _)| *percent >= LEAST_PERCENT)
                .map(|(_, at)| (old, open.remove(at))),
        );
    }
    pairs
}

/// How much of the longer text is in lines that both have.
fn shared_percent(first: &str, second: &str) -> usize {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for line in first.split_inclusive('\n') {
        *counts.entry(line).or_default() += 1;
    }
    let mut shared = 0;
    for line in second.split_inclusive('\n') {
        if let Some(count @ 1..) = counts.get_mut(line) {
            *count -= 1;
            shared += line.len();
        }
    }
    100 * shared / first.len().max(second.len()).max(1)
}
