//! `explain`.

use avrovet_core::{Format, Rule};
use serde_json::{Value, json};

use crate::arguments::Explain;
use crate::failure::Result;
use crate::output::Status;

pub(super) fn explain(arguments: &Explain) -> Result<Status> {
    let as_json = |rule: &Rule| json!({"rule": rule.id(), "severity": rule.severity(), "summary": rule.summary(), "explanation": rule.explanation()});
    let as_markdown = |rule: &Rule| {
        format!(
            "## {}\n\n**{}.** {}\n\n{}",
            rule.id(),
            rule.severity(),
            rule.summary(),
            rule.explanation()
        )
    };
    super::print(
        &match (arguments.rule.as_deref().map(Rule::find).transpose()?, arguments.format) {
            (Some(rule), Format::Json) => format!("{:#}\n", as_json(rule)),
            (Some(rule), Format::Markdown) => as_markdown(rule),
            (Some(rule), _) => {
                let text = rule.explanation().replace("```jsonc\n", "").replace("```\n", "");
                format!("{} ({}): {}\n\n{text}", rule.id(), rule.severity(), rule.summary())
            }
            (None, Format::Json) => format!("{:#}\n", Rule::all().map(as_json).collect::<Value>()),
            (None, Format::Markdown) => {
                let rows: String = Rule::all()
                    .map(|rule| {
                        format!(
                            "| [{0}](#{0}) | {1} | {2} |\n",
                            rule.id(),
                            rule.severity(),
                            rule.summary()
                        )
                    })
                    .collect();
                let texts: Vec<String> = Rule::all().map(as_markdown).collect();
                format!(
                    "# Rules\n\n{INTRODUCTION}\n\n| Rule | Severity | Meaning |\n|---|---|---|\n{rows}\n{}",
                    texts.join("\n")
                )
            }
            (None, _) => Rule::all()
                .map(|rule| format!("{:<27}{:<10}{}\n", rule.id(), rule.severity(), rule.summary()))
                .collect(),
        },
    )
}

const INTRODUCTION: &str = "This page is the output of `avrovet explain --format markdown`. Severities are those under the default target and \
policies. An example that starts with `{\"name\"` lists the fields of a record `shop.Order`.";
