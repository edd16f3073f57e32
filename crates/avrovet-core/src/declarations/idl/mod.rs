//! Avro IDL, as Java 1.12's `IdlReader` reads it: text to tokens, to a tree, to JSON.

mod annotations;
mod doc;
mod lexer;
mod literal;
mod parser;
mod tokens;
mod translate;
mod tree;

use std::ops::Range;

use super::fault::{FileFaults, Outcome};
use super::outline::Outline;
use crate::error::{Error, Result};
use crate::finding::advice;
use crate::hint::HintedText;
use crate::limits;
use crate::source::{LimitPassed, Source};

/// `room` is what is left of the bytes that the JSON of a file and its imports may take.
pub(super) fn outline(file: &Source, faults: &mut FileFaults, room: &mut usize) -> Result<Outline> {
    let at_file = |limit| Error::from(limit).at(file.name());
    if file.text().len() > limits::IDL_BYTES {
        return Err(at_file(LimitPassed::new(limits::IDL_BYTES >> 20, "MiB in one IDL file")));
    }
    let mut reporter = Reporter { file, faults };
    let tokens = lexer::tokens(file.text(), &mut reporter);
    let tree = parser::parse(tokens, &mut reporter)?;
    translate::outline(&tree, reporter, room).map_err(at_file)
}

/// Whether a text whose name says nothing starts as IDL does.
pub(super) fn is_idl(text: &str) -> bool {
    let rest = lexer::after_comments(text);
    let word = rest.split(|character: char| !character.is_alphabetic()).next();
    rest.starts_with('@')
        || matches!(
            word,
            Some(
                "protocol"
                    | "namespace"
                    | "schema"
                    | "import"
                    | "record"
                    | "error"
                    | "enum"
                    | "fixed"
            )
        )
}

/// Notes the faults of one file.
struct Reporter<'a> {
    file: &'a Source,
    faults: &'a mut FileFaults,
}

impl Reporter<'_> {
    fn add(
        &mut self,
        outcome: Outcome,
        range: Range<usize>,
        message: impl Into<String>,
        action: impl Into<HintedText>,
    ) {
        self.faults.add(outcome, self.file.span(range), advice(message, action));
    }

    fn unreadable(
        &mut self,
        range: Range<usize>,
        message: impl Into<String>,
        action: impl Into<HintedText>,
    ) {
        self.add(Outcome::Unreadable, range, message, action);
    }

    /// `what` is what the older compiler does not take.
    fn needs_12(&mut self, range: Range<usize>, what: &str, action: impl Into<HintedText>) {
        let message =
            format!("the IDL compiler of Java Avro 1.11 does not take {what}; that of 1.12 does");
        self.add(Outcome::RefusedBy11, range, message, action);
    }
}
