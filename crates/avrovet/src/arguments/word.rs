//! Values of flags that are words of the library's vocabularies.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};

/// One of a vocabulary's words, in any letter case and with `-` for `_`.
#[derive(Clone)]
pub(super) struct Word<T: 'static>(&'static [T]);

pub(super) fn word<T>(words: &'static [T]) -> Word<T> {
    Word(words)
}

impl<T: Copy + Display + FromStr + PartialEq + Send + Sync> TypedValueParser for Word<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<T, clap::Error> {
        if let Some(word) =
            value.to_str().and_then(|word| word.parse().ok()).filter(|word| self.0.contains(word))
        {
            return Ok(word);
        }
        // Clap's own parser words the error, with the possible values and a suggestion.
        let known = clap::builder::PossibleValuesParser::new(self.0.iter().map(T::to_string));
        known.parse_ref(command, argument, value).map(|_| self.0[0])
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|word| PossibleValue::new(word.to_string()))))
    }
}
