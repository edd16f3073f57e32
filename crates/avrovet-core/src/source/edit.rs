//! Edits to a text that keep its layout, comments and line ends.

use std::ops::Range;

use super::{Node, quote};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edit {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

impl Edit {
    pub(crate) fn replace(node: Node<'_>, text: impl Into<String>) -> Self {
        Self { range: node.range(), text: text.into() }
    }

    pub(crate) fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }
}

/// `text` with `edits` made. They must not overlap.
pub(crate) fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        edited.push_str(&text[copied..edit.range.start]);
        edited.push_str(&edit.text);
        copied = edit.range.end;
    }
    edited + &text[copied..]
}

/// Adds members to the end of an object that has some, spaced like the last of them.
pub(crate) fn add_members(object: Node<'_>, members: &[(&str, &str)]) -> Option<Edit> {
    let text = object.whole_text();
    let (key, value) = object.entries().last()?;
    let colon = Some(&text[key.range().end..value.range().start])
        .filter(|colon| colon.trim_matches(' ') == ":")
        .unwrap_or(": ");
    let gap = match object.entries().nth(1) {
        None if !space_before(text, key.range().start).contains(['\n', '\r']) => {
            &colon[colon.find(':')? + 1..]
        }
        _ => space_before(text, key.range().start),
    };
    let added = members.iter().map(|(key, value)| format!(",{gap}{}{colon}{value}", quote(key)));
    Some(Edit::insert(value.range().end, added.collect()))
}

/// Adds items to the end of an array, spaced like the last one.
pub(crate) fn add_items(array: Node<'_>, items: &[String]) -> Edit {
    let present: Vec<_> = array.items().map(Node::range).collect();
    insert_items(array.whole_text(), array.range(), &present, present.len().checked_sub(1), items)
}

/// Puts items behind the one at `after` in a list with commas, or else first. `list` has its brackets.
pub(crate) fn insert_items(
    text: &str,
    list: Range<usize>,
    present: &[Range<usize>],
    after: Option<usize>,
    items: &[String],
) -> Edit {
    let Some(last) = present.last() else { return Edit::insert(list.start + 1, items.join(", ")) };
    let gap = match space_before(text, last.start) {
        "" if present.len() == 1 => " ",
        gap => gap,
    };
    let has_own_lines = gap.starts_with(['\n', '\r']);
    let each_with_comma = || items.iter().map(|item| format!("{gap}{item},")).collect();
    // A comment stays with its item, whether it stands above it or behind it.
    let Some(after) = after else {
        return match end_of_line(text, list.start + 1).filter(|_| has_own_lines) {
            Some(end) => Edit::insert(end, each_with_comma()),
            None => Edit::insert(
                present[0].start,
                items.iter().map(|item| format!("{item},{gap}")).collect(),
            ),
        };
    };
    let item_end = present[after].end;
    match end_of_line(text, item_end).filter(|_| has_own_lines).map(|end| &text[item_end..end]) {
        Some(rest) if rest.trim_start().starts_with(',') => {
            Edit::insert(item_end + rest.len(), each_with_comma())
        }
        Some(rest) if after + 1 == present.len() && !rest.is_empty() => Edit {
            range: item_end..item_end + rest.len(),
            text: format!(",{rest}{gap}{}", items.join(&format!(",{gap}"))),
        },
        _ => Edit::insert(item_end, items.iter().map(|item| format!(",{gap}{item}")).collect()),
    }
}

/// The end of the line, if only a comma and a comment stand between `at` and there.
fn end_of_line(text: &str, at: usize) -> Option<usize> {
    let line = &text[at..at + text[at..].find(['\n', '\r'])?];
    let rest = line.trim_start().trim_start_matches(',').trim();
    let is_block = rest.starts_with("/*") && rest.find("*/") == Some(rest.len().saturating_sub(2));
    (rest.is_empty() || rest.starts_with("//") || is_block).then_some(at + line.len())
}

/// Removes the members with these keys, and their commas, from an object that has others too.
pub(crate) fn remove_members(object: Node<'_>, keys: &[&str]) -> Vec<Edit> {
    let text = object.whole_text();
    let entries: Vec<_> = object.entries().collect();
    let is_removed = |key: Node<'_>| keys.contains(&&*key.as_str().unwrap_or_default());
    let first_kept = entries.iter().position(|(key, _)| !is_removed(*key)).unwrap_or(0);
    let mut removed = Vec::new();
    for (index, &(key, value)) in
        entries.iter().enumerate().filter(|(_, (key, _))| is_removed(*key))
    {
        // Comments between members stay. A line comment keeps the line break that ends it.
        let gap = if index < first_kept {
            value.range().end..entries[index + 1].0.range().start
        } else {
            entries[index - 1].1.range().end..key.range().start
        };
        let comma = gap.start + comma_in(&text[gap.clone()]);
        let is_bare = text[gap.clone()].trim() == ",";
        removed.push(if is_bare { gap } else { comma..comma + 1 });
        removed.push(key.range().start..value.range().end);
    }
    removed.into_iter().map(|range| Edit { range, text: String::new() }).collect()
}

/// Moves the last of these items to the front. What stands between the items stays in place.
pub(crate) fn rotate(text: &str, items: &[Range<usize>]) -> Vec<Edit> {
    let moved = items.last().into_iter().chain(items);
    items
        .iter()
        .zip(moved)
        .map(|(slot, item)| Edit { range: slot.clone(), text: text[item.clone()].into() })
        .collect()
}

/// The white space before this offset, from the last line break on.
pub(crate) fn space_before(text: &str, at: usize) -> &str {
    let before = &text[..at];
    let line = before.trim_end_matches([' ', '\t']);
    let start = ["\r\n", "\n", "\r"].iter().find_map(|end| line.strip_suffix(end)).unwrap_or(line);
    &before[start.len()..]
}

/// The offset of the comma in the white space and comments between two members.
fn comma_in(gap: &str) -> usize {
    let mut rest = gap.trim_start();
    while let Some(comment) = rest.strip_prefix('/') {
        let after = match comment.strip_prefix('*') {
            Some(block) => block.split_once("*/"),
            None => comment.split_once(['\n', '\r']),
        };
        rest = after.map_or("", |(_, after)| after.trim_start());
    }
    gap.len() - rest.len()
}
