//! Reports and diffs as text for people and for machines.

mod annotations;
mod audit;
mod consumers;
mod csv;
mod entries;
mod json;
mod junit;
mod likeness;
mod markdown;
mod phrases;
mod plan;
mod rows;
mod sarif;
mod snippet;
mod summary;
mod text;
#[cfg(test)]
mod typescript;

use std::borrow::Cow;

use crate::diff::{Diff, with_symbols_joined};
use crate::error::{Error, Result};
use crate::finding::words::vocabulary;
use crate::hint::OWN_WORDING;
use crate::history::Log;
use crate::review::Report;
use crate::source::words::{without_bracket_commands, without_workflow_commands};
use snippet::Palette;

vocabulary! {
    /// What a result is written as.
    #[derive(Default)]
    Format, "format" {
        /// For a terminal.
        #[default]
        Text = "text",
        /// One JSON object.
        Json = "json",
        /// For a pull-request comment.
        Markdown = "markdown",
        /// One row for each finding or change.
        Csv = "csv",
        /// SARIF 2.1.0.
        Sarif = "sarif",
        /// JUnit XML, with one test case for each subject.
        Junit = "junit",
        /// Annotations for GitHub Actions.
        Github = "github",
        /// GitLab Code Quality.
        Gitlab = "gitlab",
    }
}

/// Any format may end up in the log of a CI job.
fn inert(text: String) -> String {
    match without_workflow_commands(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(escaped) => escaped,
    }
}

impl Report {
    /// The verdict, and a warning if it passes although the registry would refuse a subject.
    pub fn headline(&self) -> String {
        phrases::headline(self)
    }

    /// For a check, the `note` of the JSON: what a local result cannot replace.
    pub fn note(&self) -> Option<&'static str> {
        self.is_check().then_some(phrases::EVIDENCE)
    }

    /// The [findings](Self::findings) as people read them: for each cause, the positions of its findings.
    pub fn causes(&self) -> Vec<Vec<usize>> {
        rows::positions(self)
    }

    /// The whole report in this format.
    pub fn render(&self, format: Format) -> String {
        inert(match format {
            Format::Text => text::report(self, Palette::PLAIN),
            Format::Json => json::report(self),
            Format::Markdown => markdown::report(self),
            Format::Csv => csv::report(self),
            Format::Sarif => sarif::report(self),
            Format::Junit => junit::report(self),
            Format::Github => return without_bracket_commands(&annotations::github(self)).into(),
            Format::Gitlab => annotations::gitlab(self),
        })
    }

    /// [`Format::Text`], with ANSI colours.
    pub fn render_colored(&self) -> String {
        inert(text::report(self, Palette::COLORED))
    }
}

impl Diff {
    /// How many changes there are of each impact, in words.
    pub fn summary(&self) -> String {
        phrases::change_counts(self)
    }

    /// What a registry makes of the new schema in each direction, in words.
    pub fn registry_note(&self) -> String {
        phrases::directions(self)
    }

    /// The [deployment order](Self::deployment) and its reason, in words.
    pub fn deployment_note(&self) -> &'static str {
        phrases::deployment(self)
    }

    /// The readers that the order [holds for](Self::holds_for), and those that it does not, in words.
    pub fn holds_for_note(&self) -> String {
        phrases::holds_for(self)
    }

    /// How many changes the [limit](Self::limit) keeps from being rendered.
    pub fn unlisted(&self) -> usize {
        self.changes.len() - self.listed().len()
    }
    /// The diff as text, JSON, Markdown or CSV.
    ///
    /// # Errors
    /// For the other formats, which are made for findings.
    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Text => Ok(text::diff(&self.for_people(), Palette::PLAIN)),
            Format::Json => Ok(json::diff(self)),
            Format::Markdown => Ok(markdown::diff(&self.for_people())),
            Format::Csv => Ok(csv::diff(self)),
            _ => Err(Error::usage(format!(
                "`{format}` is a format for findings, which `check` has; a diff is text, json, markdown or csv"
            ))),
        }.map(inert)
    }

    /// [`Format::Text`], with ANSI colours.
    pub fn render_colored(&self) -> String {
        inert(text::diff(&self.for_people(), Palette::COLORED))
    }

    fn listed(&self) -> &[crate::Change] {
        &self.changes[..self.listed.min(self.changes.len())]
    }

    fn for_people(&self) -> Self {
        let mut joined = self.clone();
        joined.changes = with_symbols_joined(&self.changes);
        joined
    }
}

impl Log {
    /// The log as text, JSON or Markdown.
    ///
    /// # Errors
    /// For the other formats.
    pub fn render(&self, format: Format) -> Result<String> {
        Ok(inert(match format {
            Format::Text => text::log(self, Palette::PLAIN),
            Format::Json => json::log(self),
            Format::Markdown => markdown::log(self),
            _ => {
                return Err(Error::usage(format!(
                    "a log is text, json or markdown, not `{format}`"
                )));
            }
        }))
    }

    /// [`Format::Text`], with ANSI colours.
    pub fn render_colored(&self) -> String {
        inert(text::log(self, Palette::COLORED))
    }
}

impl Error {
    /// The faults of a schema that cannot be parsed, each with its source line. Empty for other errors.
    pub fn render_findings(&self) -> String {
        const SHOWN: usize = 20;
        self.findings()
            .iter()
            .take(SHOWN)
            .map(|finding| {
                snippet::row(&rows::Row::of(finding), None, false, Palette::PLAIN, OWN_WORDING)
            })
            .collect()
    }
}
