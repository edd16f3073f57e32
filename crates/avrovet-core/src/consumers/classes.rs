//! What a change does to consumers with generated classes.

use std::sync::Arc;

use super::harm::{Affected, Harm, sides};
use crate::finding::{Direction, Reader, Severity, advice, rules};
use crate::readers::classes;
use crate::schema::{Part, Schema, Type};
use crate::source::words::clipped;
use crate::value::JsonStyle;
use crate::witness::specimen::Specimen;

pub(super) fn not_found(
    consumer: Reader,
    old: &Schema,
    new: &Schema,
    direction: Direction,
) -> Vec<Harm> {
    let (writer, reader) = direction.order(old, new);
    let missing = classes::not_found(writer, reader);
    let harm = |written: Type<'_>| {
        let is_root = written.id == writer.root().id;
        let is_same_type = |read: &Type<'_>| {
            let has_its_name =
                read.has_alias(written.full_name()) || written.has_alias(read.full_name());
            read.is(written.kind())
                && (is_root || has_its_name || read.short_name() == written.short_name())
        };
        // A type that simply goes or comes is the registry's to refuse.
        let read = classes::at_top(reader.root()).into_iter().find(is_same_type)?;
        let (old_type, new_type) = direction.order(written, read);
        let (consumers, data) = sides(direction);
        let (name, old_name) = (written.full_name(), old_type.full_name());
        let effect = if is_root { "throw on all" } else { "get a generic record for such" };
        let message = format!(
            "`{old_name}` becomes `{}`, so {consumers} find no generated class `{name}`, and {effect} {data}. The deserializer looks the class up by the writer's name, and no alias helps",
            new_type.full_name()
        );
        let action = match direction {
            Direction::Backward => format!(
                "Keep the name `{old_name}`. Or keep its old class in every consumer, or set `specific.avro.value.type` to the new class there, and then accept this finding."
            ),
            Direction::Forward => format!(
                "Keep the name `{old_name}`. Or first set `specific.avro.value.type` to the old class in every consumer, and then accept this finding."
            ),
        };
        let facts = format!("{name} {}", read.full_name());
        let mut harm = Harm::new(
            &rules::CLASS_NOT_FOUND,
            Some(direction),
            Part::Type(new_type.id),
            facts,
            advice(message, action),
        );
        harm.affected =
            Some(Affected { ty: written.id, site: None, values: None, throws: is_root });
        if is_root {
            let (specimen, name) = (Specimen::least(writer), name.to_owned());
            harm.proof = Some(Arc::new(move || {
                let written = specimen.write()?;
                let value = clipped(&written.json(JsonStyle::Plain.into())?.root().excerpt(), 60);
                written.witness(
                    consumer,
                    None,
                    &format!("{value} fails: could not find class {name}"),
                )
            }));
        } else {
            harm.severity = Severity::Medium;
        }
        Some(harm)
    };
    missing.into_iter().filter_map(harm).collect()
}

pub(super) fn swapped_constructors(old: &Schema, new: &Schema) -> Vec<Harm> {
    let harm = |record: Type<'_>| {
        let (before, field) = classes::swapped_parameters(old.named(record.full_name())?, record)?;
        let message = format!(
            "the generated constructor of `{}` takes `{}` where it took `{}`. Calls still compile, and now mix the values up",
            record.short_name(),
            field.name(),
            before.name()
        );
        let advice = advice(
            message,
            "Keep the order of the fields, or check every call of that constructor.",
        );
        Some(Harm::new(
            &rules::CONSTRUCTOR_SWAP,
            None,
            Part::Field(field.id),
            before.name().into(),
            advice,
        ))
    };
    new.types().filter(|ty| ty.fields().len() > 1).filter_map(harm).collect()
}
