//! What a path looks like if it is that of one version of a subject.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::version::FileVersion;

/// A path, read as a pattern of `versions` would read it.
#[derive(Clone, Debug)]
pub(crate) struct Numbered {
    /// The parts of that pattern, between its slashes.
    pub(crate) parts: Vec<String>,
    pub(crate) version: FileVersion,
    /// Whether a `v` says that the number is a version.
    pub(crate) is_marked: bool,
}

const NUMBER: &str = "[0-9]+(?:[._-][0-9]+)*";

fn expression(pattern: &str) -> Option<Regex> {
    Regex::new(&format!("^{}$", pattern.replace('#', NUMBER))).ok()
}

/// Each has a mark and a number.
static FOLDER: LazyLock<Option<Regex>> = LazyLock::new(|| expression("([vV]|version[-_]?|)(#)"));
/// Each has what stands before the mark, the mark, the number, and what follows. The first that fits counts.
static STEMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        "()([vV]|)(#)()",
        "(.+?[._-]|)([vV])(#)([._-]+[^0-9].*|)",
        "(.*[a-z])(V)(#)()",
        "(.+?[._-])()(#)()",
    ];
    patterns.into_iter().filter_map(expression).collect()
});

impl Numbered {
    /// `path` has slashes, and starts at the folder of the settings. `None` if no number is in it.
    pub(crate) fn of(path: &str) -> Option<Self> {
        if path.contains(['{', '}', '*']) || path.starts_with("../") || path.starts_with('/') {
            return None;
        }
        let mut parts: Vec<String> = path.split('/').map(String::from).collect();
        let file = parts.pop()?;
        let (stem, extension) = file.rsplit_once('.')?;
        let in_folders = take_folders(&mut parts);
        let in_stem = STEMS.iter().find_map(|pattern| pattern.captures(stem)).filter(|found| {
            let number = |label| FileVersion::new("", label).number;
            // Beside a version in its folder, another number is a part of its name.
            in_folders.as_ref().is_none_or(|(_, label)| number(label) == number(&found[3]))
        });
        let (subject, name) = match &in_stem {
            None => (stem.to_owned(), "{subject}".to_owned()),
            Some(found) => in_name(&found[1], &format!("{}{{version}}", &found[2]), &found[4]),
        };
        let subject = if subject.is_empty() {
            // As in `order/v2.avsc`.
            let folder = parts.iter_mut().rfind(|part| !part.contains('{'))?;
            std::mem::replace(folder, "{subject}".into())
        } else {
            if let Some(folder) = parts.iter_mut().rfind(|part| **part == subject) {
                *folder = "{subject}".into();
            }
            subject
        };
        parts.push(format!("{name}.{extension}"));
        let in_stem = in_stem.map(|found| (!found[2].is_empty(), found[3].to_owned()));
        let is_marked = in_folders.iter().chain(&in_stem).any(|(is_marked, _)| *is_marked);
        let (_, label) = in_folders.or(in_stem)?;
        Some(Self { parts, version: FileVersion::new(&subject, &label), is_marked })
    }

    /// It starts at the folder of the settings.
    pub(crate) fn pattern(&self) -> String {
        let pattern = self.parts.join("/");
        if self.parts.len() == 1 { format!("./{pattern}") } else { pattern }
    }
}

/// Puts a placeholder for the innermost folders that are a version. Returns whether they have a mark, and the version.
fn take_folders(folders: &mut Vec<String>) -> Option<(bool, String)> {
    let read = |folder: &String| {
        let found = FOLDER.as_ref()?.captures(folder)?;
        Some((found[1].to_owned(), found[2].to_owned()))
    };
    let last = folders.iter().rposition(|folder| read(folder).is_some())?;
    let (mut first, (mut mark, mut label)) = (last, read(&folders[last])?);
    while let Some((outer_mark, outer)) =
        folders[..first].last().and_then(read).filter(|_| mark.is_empty())
    {
        (first, mark, label) = (first - 1, outer_mark, format!("{outer}/{label}"));
    }
    folders.splice(first..=last, [format!("{mark}{{version}}")]);
    Some((!mark.is_empty(), label))
}

/// The subject, and the pattern of the stem. Where text stands on both sides, the later is the subject.
fn in_name(before: &str, version: &str, after: &str) -> (String, String) {
    const SEPARATORS: [char; 3] = ['.', '_', '-'];
    let (earlier, later) =
        (before.trim_end_matches(SEPARATORS), after.trim_start_matches(SEPARATORS));
    match (earlier, later) {
        ("", "") => (String::new(), version.into()),
        (subject, "") => {
            (subject.into(), format!("{{subject}}{}{version}", &before[subject.len()..]))
        }
        (_, subject) => (
            subject.into(),
            format!("{before}{version}{}{{subject}}", &after[..after.len() - subject.len()]),
        ),
    }
}
