//! Users' text as Markdown that stays text.

use crate::source::printable;

/// A message, whose names stand in backticks. A stray backtick only moves where code starts.
pub(in crate::render) fn inline(text: &str) -> String {
    let mut out = String::new();
    for (position, part) in
        printable(text).split('`').enumerate().filter(|(_, part)| !part.is_empty())
    {
        let piece = if position % 2 == 1 { code(part) } else { prose(part) };
        if out.ends_with('`') && piece.starts_with('`') {
            out.push(' ');
        }
        out += &piece;
    }
    out
}

/// A pipe would end a table cell and a backtick the span, so both are left outside it.
pub(super) fn code(text: &str) -> String {
    let text = printable(text);
    let span =
        |piece: &str| if piece.trim().is_empty() { piece.to_owned() } else { format!("`{piece}`") };
    let pieces = text.split_inclusive(['`', '|']).map(|piece| {
        match (piece.strip_suffix('`'), piece.strip_suffix('|')) {
            (Some(before), _) => span(before) + "&#96;",
            (_, Some(before)) => span(before) + "&#124;",
            _ => span(piece),
        }
    });
    pieces.collect()
}

fn prose(text: &str) -> String {
    let word = |word: &str| {
        // A forge makes links of these even where they are escaped.
        if word.contains(['@', '#'])
            || word.contains("://")
            || word.to_ascii_lowercase().contains("www.")
        {
            return code(word);
        }
        // Between letters, an underscore is no markup.
        let markup = if word
            .trim_end_matches([',', '.'])
            .split('_')
            .all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric))
        {
            ""
        } else {
            "\\*_[]<>&|~$!"
        };
        word.chars()
            .flat_map(|character| {
                markup.contains(character).then_some('\\').into_iter().chain([character])
            })
            .collect()
    };
    text.split(' ').map(word).collect::<Vec<String>>().join(" ")
}
