//! Several JSON documents in one text.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::{BYTE_ORDER_MARK, Source};

impl Source {
    /// The documents between lines of three dashes, or the JSON values that follow one another, or
    /// else the whole text. Findings in them still point into this one.
    pub fn documents(&self) -> Vec<Self> {
        // In JSON, a line of dashes can only be part of a comment.
        if self.is_unreadable() || self.json().is_ok() {
            return vec![self.clone()];
        }
        let text = self.text();
        let mut ranges = Vec::new();
        for section in between_dashes(text) {
            push_values(text, section, &mut ranges);
        }
        if ranges.len() == 1 && ranges[0] == (0..text.len()) {
            return vec![self.clone()];
        }
        ranges.into_iter().map(|range| self.slice(range)).collect()
    }
}

fn between_dashes(text: &str) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    let mut section_start = 0;
    let mut line_start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        if line.trim() == "---" {
            sections.push(section_start..line_start);
            section_start = line_start + line.len();
        }
        line_start += line.len();
    }
    sections.push(section_start..text.len());
    sections
}

/// What is no plain JSON stays in one piece, for the parser that knows comments and words faults.
fn push_values(text: &str, mut section: Range<usize>, ranges: &mut Vec<Range<usize>>) {
    loop {
        // Files that are joined keep their byte order marks.
        let rest = text[section.clone()].trim_start();
        if let Some(unmarked) = rest.strip_prefix(BYTE_ORDER_MARK) {
            section.start = section.end - unmarked.len();
            continue;
        }
        let value = after_line_comments(rest);
        if value.is_empty() {
            return;
        }
        let mut values = serde_json::Deserializer::from_str(value).into_iter::<IgnoredAny>();
        let is_json = matches!(values.next(), Some(Ok(_)));
        let following = &value[values.byte_offset()..];
        if !is_json || !after_line_comments(following).starts_with(['{', '[', '"', BYTE_ORDER_MARK])
        {
            ranges.push(section);
            return;
        }
        let end = section.end - following.len();
        ranges.push(section.start..end);
        section.start = end;
    }
}

fn after_line_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with("//") {
        rest = rest.split_once(['\n', '\r']).map_or("", |(_, after)| after.trim_start());
    }
    rest
}
