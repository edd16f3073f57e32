//! Edits to JSON text that keep its layout, comments and line ends.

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

    fn insert(at: usize, text: String) -> Self {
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
        None if !space_before(key).contains(['\n', '\r']) => &colon[colon.find(':')? + 1..],
        _ => space_before(key),
    };
    let added = members.iter().map(|(key, value)| format!(",{gap}{}{colon}{value}", quote(key)));
    Some(Edit::insert(value.range().end, added.collect()))
}

/// Adds items to the end of an array, spaced like the last one.
pub(crate) fn add_items(array: Node<'_>, items: &[String]) -> Edit {
    let present: Vec<Node<'_>> = array.items().collect();
    insert_items(&present, present.len().checked_sub(1), items)
        .unwrap_or_else(|| Edit::insert(array.range().start + 1, items.join(", ")))
}

/// Puts items behind the one at `after` in an array, or else first. `None` for an empty array.
pub(crate) fn insert_items(
    present: &[Node<'_>],
    after: Option<usize>,
    items: &[String],
) -> Option<Edit> {
    let gap = match space_before(*present.last()?) {
        "" if present.len() == 1 => " ",
        gap => gap,
    };
    Some(match after {
        Some(after) => Edit::insert(
            present[after].range().end,
            items.iter().map(|item| format!(",{gap}{item}")).collect(),
        ),
        None => Edit::insert(
            present[0].range().start,
            items.iter().map(|item| format!("{item},{gap}")).collect(),
        ),
    })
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

/// Moves an item to the front of its array. What stands between the items stays in place.
pub(crate) fn move_to_front(array: Node<'_>, position: usize) -> Vec<Edit> {
    let slots: Vec<Node<'_>> = array.items().take(position + 1).collect();
    let moved = slots.last().into_iter().chain(&slots);
    slots.iter().zip(moved).map(|(slot, item)| Edit::replace(*slot, item.raw())).collect()
}

/// The white space before `node`, from the last line break on.
fn space_before(node: Node<'_>) -> &str {
    let before = &node.whole_text()[..node.range().start];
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
