//! The text of a doc comment.

/// What Java's patterns count as a space within a line.
fn is_blank(character: char) -> bool {
    character == '\u{180e}'
        || (character.is_whitespace()
            && !matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}'))
}

/// Without the stars or the indentation that all its lines share. Line ends become `\n`, so that a
/// checkout on Windows has the same schemas.
pub(super) fn text(comment: &str) -> String {
    let inner = comment[3..comment.len() - 2]
        .trim_matches(|character| character <= ' ')
        .replace("\r\n", "\n");
    let lines: Vec<&str> = inner.split('\n').collect();
    without_stars(&lines, "**")
        .or_else(|| without_stars(&lines, "*"))
        .unwrap_or_else(|| without_indentation(&lines))
        .join("\n")
}

fn without_stars<'a>(lines: &[&'a str], stars: &str) -> Option<Vec<&'a str>> {
    let bare = |line: &&'a str| {
        let rest = line.trim_start_matches(is_blank).strip_prefix(stars)?;
        Some(rest.strip_prefix(is_blank).unwrap_or(rest))
    };
    lines[0].starts_with(stars).then(|| lines.iter().map(bare).collect())?
}

fn without_indentation<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let [first, second, others @ ..] = lines else { return lines.to_vec() };
    let mut indentation = &second[..second.len() - second.trim_start_matches(is_blank).len()];
    for line in others {
        let shared =
            indentation.chars().zip(line.chars()).take_while(|(ours, theirs)| ours == theirs);
        indentation = &indentation[..shared.map(|(character, _)| character.len_utf8()).sum()];
    }
    std::iter::once(*first)
        .chain(lines[1..].iter().map(|line| &line[indentation.len()..]))
        .collect()
}
