//! Reports and diffs as text for people and for machines.

mod annotations;
mod csv;
mod json;
mod junit;
mod markdown;
mod phrases;
mod sarif;
mod snippet;
mod text;

use std::borrow::Cow;

use crate::diff::Diff;
use crate::error::{Error, Result};
use crate::finding::words::vocabulary;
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
    /// The diff as text, JSON, Markdown or CSV.
    ///
    /// # Errors
    /// For the other formats, which are made for findings.
    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Text => Ok(text::diff(self, Palette::PLAIN)),
            Format::Json => Ok(json::diff(self)),
            Format::Markdown => Ok(markdown::diff(self)),
            Format::Csv => Ok(csv::diff(self)),
            _ => Err(Error::usage(format!(
                "`{format}` is a format for findings, which `check` has; a diff is text, json, markdown or csv"
            ))),
        }.map(inert)
    }

    /// [`Format::Text`], with ANSI colours.
    pub fn render_colored(&self) -> String {
        inert(text::diff(self, Palette::COLORED))
    }

    fn listed(&self) -> &[crate::Change] {
        &self.changes[..self.listed.min(self.changes.len())]
    }
}

impl Error {
    /// The faults of a schema that cannot be parsed, each with its source line. Empty for other errors.
    pub fn render_findings(&self) -> String {
        const SHOWN: usize = 20;
        self.findings()
            .iter()
            .take(SHOWN)
            .map(|finding| snippet::finding(finding, false, Palette::PLAIN))
            .collect()
    }
}
