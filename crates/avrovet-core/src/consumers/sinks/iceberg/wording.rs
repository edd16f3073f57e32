//! A trouble in words, with the statement that mends the table.

use super::cells::Fate;
use super::columns::type_name;
use super::evolution::{Trouble, What};
use crate::consumers::Harm;
use crate::finding::{Direction, Rule, advice, rules};

const THEN_ACCEPT: &str = "Then accept this finding.";

pub(super) fn harm(trouble: &Trouble) -> Harm {
    let column = trouble.names.join(".");
    let (rule, facts, message, action) = describe(&trouble.what, &column);
    let gone = trouble.names.last().filter(|_| matches!(trouble.what, What::Unfed(_))).cloned();
    let facts = format!("{column} {facts}");
    Harm {
        gone,
        ..Harm::new(rule, Some(Direction::Forward), trouble.part, facts, advice(message, action))
    }
}

/// The rule, the facts, the message and the action.
fn describe(what: &What, column: &str) -> (&'static Rule, String, String, String) {
    let (outer, name) = column
        .rsplit_once('.')
        .map_or(("", column), |(outer, name)| (&column[..=outer.len()], name));
    let relax = |column: &str| format!("`ALTER TABLE … ALTER COLUMN {column} DROP NOT NULL`");
    let rename =
        |old: &str, new: &str| format!("`ALTER TABLE … RENAME COLUMN {outer}{old} TO {new}`");
    let retire = format!(
        "Put the new values into a new field. Or, as the producers switch, run {} and {}, so that the sink makes a new column. {THEN_ACCEPT}",
        relax(column),
        rename(name, &format!("{name}_old"))
    );
    match what {
        What::Misfit(fate, kept, [written, signature]) => {
            let kept = type_name(*kept);
            let (rule, effect) = match fate {
                Fate::Stops => (&rules::SINK_STOPS, format!("throws on a `{written}`")),
                _ => (
                    &rules::SINK_CHANGES_VALUE,
                    format!("forces each `{written}` into it, with no error"),
                ),
            };
            let message =
                format!("Iceberg's sink keeps the column `{column}` as `{kept}`, and {effect}");
            let is_item = ["element", "value"].contains(&name) && !outer.is_empty();
            let action =
                if is_item { "Put the new values into a new field.".into() } else { retire };
            (rule, format!("{kept} {signature}"), message, action)
        }
        What::OtherUnit(old, new) => (
            &rules::SINK_CHANGES_VALUE,
            format!("{old} {new}"),
            format!(
                "the column `{column}` holds bare numbers in `{old}`, and Iceberg's sink adds those in `{new}` to them"
            ),
            retire,
        ),
        What::Unfed(new_name) => (
            &rules::SINK_STOPS,
            "unfed".into(),
            format!(
                "the column `{column}` is required, so Iceberg's sink throws on every record that lacks it"
            ),
            match new_name {
                Some(new) => format!(
                    "The sink knows no aliases. Keep the name, or run {} as the producers switch. {THEN_ACCEPT}",
                    rename(name, new)
                ),
                None => format!(
                    "First run {}. {THEN_ACCEPT} Or first release the field as nullable, which does the same.",
                    relax(column)
                ),
            },
        ),
        What::NullItem => (
            &rules::SINK_STOPS,
            "null".into(),
            format!(
                "`{column}` is required in the table, and Iceberg's sink does not change that, so it throws on a null there"
            ),
            format!("First run {}. {THEN_ACCEPT}", relax(column)),
        ),
        What::Split(old) => (
            &rules::SPLIT_COLUMN,
            old.clone(),
            format!(
                "Iceberg's sink adds the column `{column}`, and old rows keep their values in `{outer}{old}`"
            ),
            format!("Keep the name, or run {} as the producers switch.", rename(old, name)),
        ),
        What::OldRowsLackDefault(default) => (
            &rules::ROWS_WITHOUT_DEFAULT,
            String::new(),
            format!(
                "old rows hold null in the new column `{column}`, where consumers of the topic get {default}"
            ),
            format!(
                "Once the column is there, fill it: `UPDATE … SET {column} = … WHERE {column} IS NULL`."
            ),
        ),
        What::SameRecord(above) => (
            &rules::SINK_CHANGES_VALUE,
            above.clone(),
            format!(
                "Iceberg's sink makes `{above}` optional for the first new record, and for that record does not add or change `{column}`"
            ),
            format!(
                "Release the two changes one after the other. Or first run {}. {THEN_ACCEPT}",
                relax(above)
            ),
        ),
    }
}
