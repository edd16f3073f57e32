//! The parts of the JSON Schema of `avrovet.toml` that are the core's words.

use schemars::{Schema, SchemaGenerator, json_schema};

use avrovet_core::{
    AliasPolicy, Direction, LogicalPolicy, Mode, NameStyle, Reader, Rule, Severity, Target,
};

macro_rules! words {
    ($($name:ident: $vocabulary:ty),+) => {$(
        pub(super) fn $name(_: &mut SchemaGenerator) -> Schema {
            json_schema!({"enum": <$vocabulary>::ALL})
        }
    )+};
}

words!(mode: Mode, target: Target, aliases: AliasPolicy, logical_types: LogicalPolicy, severity: Severity, style: NameStyle, direction: Direction);

pub(super) fn reader(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"enum": Reader::ALL})
}

pub(super) fn readers(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "minItems": 1, "items": {"enum": Reader::ALL}})
}

pub(super) fn rule(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"enum": Rule::all().map(Rule::id).collect::<Vec<_>>()})
}

pub(super) fn severities(generator: &mut SchemaGenerator) -> Schema {
    let words: Vec<&str> =
        Severity::ALL.iter().map(|severity| severity.as_str()).chain(["off"]).collect();
    json_schema!({"type": "object", "propertyNames": rule(generator), "additionalProperties": {"enum": words}})
}
