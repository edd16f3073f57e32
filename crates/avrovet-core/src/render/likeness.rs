//! Which sentences say the same of different things. It only groups what people read, and decides nothing.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::source::words::{grouped, list};

/// A sentence, taken apart into its fixed words and the names, figures and paths between them.
pub(super) struct Shape<'a> {
    pub(super) words: String,
    pub(super) names: Vec<&'a str>,
}

impl<'a> Shape<'a> {
    pub(super) fn of(sentence: &'a str) -> Self {
        let mut shape = Self { words: String::new(), names: Vec::new() };
        for (position, part) in sentence.split('`').enumerate() {
            if position % 2 == 1 {
                shape.add_name(part);
                continue;
            }
            for word in part.split(' ') {
                let bare = word.trim_end_matches(['.', ',', ';', ':']);
                if bare.contains(|character: char| {
                    character.is_ascii_digit() || "./\"".contains(character)
                }) {
                    shape.add_name(bare);
                } else {
                    shape.words.extend([word, " "]);
                }
            }
        }
        shape
    }

    fn add_name(&mut self, name: &'a str) {
        self.words.push('`');
        self.names.push(name);
    }
}

/// Of three or more alike, the first stands for all, and names what the others are about.
pub(super) fn joined_notes(notes: &[String]) -> Vec<String> {
    const NAMED: usize = 3;
    let mut alike = IndexMap::<String, Vec<&String>, RandomState>::default();
    for note in notes {
        alike.entry(Shape::of(note).words).or_default().push(note);
    }
    let join = |notes: Vec<&String>| {
        let [first, others @ ..] = &notes[..] else { return Vec::new() };
        if others.len() < 2 {
            return notes.into_iter().cloned().collect();
        }
        let usual = Shape::of(first).names;
        let about = |note: &&String| {
            let mut names = Shape::of(note).names.into_iter().zip(&usual);
            names.find(|(own, usual)| own != *usual).map(|(own, _)| format!("`{own}`"))
        };
        let more = (others.len() > NAMED)
            .then(|| format!("{} more", grouped((others.len() - NAMED) as u64)));
        let named = others.iter().take(NAMED).filter_map(about).chain(more);
        vec![format!("{first} Likewise for {}.", list(named, "and"))]
    };
    alike.into_values().flat_map(join).collect()
}
