//! What real readers do with changes that the registry passes.

use super::Example::*;
use super::Mark::*;
use super::rules;

rules! { READING_RULES:
    READ_FAILS = "read-fails", High [Harm], "The registry passes the change, but a reader throws.",
        "The checker is content if any branch of a union could take a value. Java's reader picks one branch by name, and throws if that one cannot. fastavro and avsc have cases of their own, which the message names.",
        Change {
            old: r#"{"name": "to", "type": {"type": "fixed", "name": "a.Id", "size": 8}}"#,
            bad: r#"{"name": "to", "type": [{"type": "fixed", "name": "a.Id", "size": 4}, {"type": "fixed", "name": "b.Id", "size": 8}]}"#,
            good: r#"{"name": "to", "type": [{"type": "fixed", "name": "a.Id", "size": 8}, {"type": "fixed", "name": "b.Id", "size": 4}]}"#,
        };

    UNMATCHED_BRANCH = "unmatched-branch", High [Harm, Names], "Java's reader finds no branch where the registry finds one.",
        "In a union the checker compares short names, but the reader wants the full name of an enum or fixed. After a namespace move, give the type its old full name as an alias.",
        Change {
            old: r#"{"name": "id", "type": {"type": "fixed", "name": "a.Id", "size": 8}}"#,
            bad: r#"{"name": "id", "type": ["null", {"type": "fixed", "name": "b.Id", "size": 8}]}"#,
            good: r#"{"name": "id", "type": ["null", {"type": "fixed", "name": "b.Id", "aliases": ["a.Id"], "size": 8}]}"#,
        };

    WRONG_BRANCH = "wrong-branch", High [Harm, Names], "A value lands in a branch that was not meant for it.",
        "Java's reader pairs two unions by position if their short names line up, and otherwise falls back on any record that fits. The consumer gets a value of another type, with no error.",
        Change {
            old: r#"{"name": "id", "type": [{"type": "fixed", "name": "a.Id", "size": 8}, {"type": "fixed", "name": "b.Id", "size": 8}]}"#,
            bad: r#"{"name": "id", "type": [{"type": "fixed", "name": "b.Id", "size": 8}, {"type": "fixed", "name": "a.Id", "size": 8}]}"#,
            good: r#"{"name": "id", "type": [{"type": "fixed", "name": "a.Id", "size": 8}, {"type": "fixed", "name": "b.Id", "size": 8}, "null"]}"#,
        };

    MISAPPLIED_ALIAS = "misapplied-alias", High [Harm, Names], "Java's reader applies an alias otherwise than the registry assumes.",
        "The reader renames the writer's whole schema by the aliases, even where the old name is still in use. It applies a field's alias only if the record keeps its full name or has the old one as an alias.",
        Change {
            old: r#"{"type": "record", "name": "a.Order", "fields": [{"name": "id", "type": "long"}]}"#,
            bad: r#"{"type": "record", "name": "b.Order", "fields": [{"name": "key", "aliases": ["id"], "type": "long"}]}"#,
            good: r#"{"type": "record", "name": "b.Order", "aliases": ["a.Order"], "fields": [{"name": "key", "aliases": ["id"], "type": "long"}]}"#,
        };

    ALIAS_CLASH = "alias-clash", High [Harm, Names], "Applying the aliases makes the writer's schema invalid, so every read throws.",
        "Java rewrites the writer's schema by the reader's aliases and checks the result. That fails if two fields or branches end up with one name, or if a default no longer fits.",
        Change {
            old: r#"{"name": "id", "type": [{"type": "fixed", "name": "A", "size": 8}, {"type": "fixed", "name": "B", "size": 8}]}"#,
            bad: r#"{"name": "id", "type": {"type": "fixed", "name": "A", "aliases": ["B"], "size": 8}}"#,
            good: r#"{"name": "id", "type": [{"type": "fixed", "name": "A", "size": 8}, {"type": "fixed", "name": "B", "size": 8}, "null"]}"#,
        };

    UNFIT_DEFAULT = "unfit-default", High [Harm, Defaults], "Consumers need a default that is no value of its type.",
        "The registry only asks whether a default exists. The reader decodes it, and throws or bends it into another value.",
        Change {
            old: r#"{"name": "id", "type": "long"}"#,
            bad: r#"{"name": "id", "type": "long"}, {"name": "ref", "type": {"type": "string", "logicalType": "uuid"}, "default": ""}"#,
            good: r#"{"name": "id", "type": "long"}, {"name": "ref", "type": ["null", {"type": "string", "logicalType": "uuid"}], "default": null}"#,
        };

    DECIMAL_CHANGED = "decimal-changed", High [Harm, LogicalTypes], "A decimal changes its scale, or the reader's precision is lower.",
        "The data holds only the unscaled number, and the reader applies its own scale. From scale 2 to 4, 19.99 is read as 0.1999. The registry does not look at logical types. A decimal of Kafka Connect's, with its scale in `connect.parameters`, counts too.",
        Change {
            old: r#"{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}"#,
            bad: r#"{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 4}}"#,
            good: r#"{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}, {"name": "exact_total", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 4}], "default": null}"#,
        };

    DECIMAL_WIDENED = "decimal-widened", High [LogicalTypes], "The reader's decimal has a higher precision.",
        "Java reads this well. The specification calls it a mismatch, so another library may refuse it. The logical-type policy `warn` lowers it to medium.",
        Change {
            old: r#"{"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}"#,
            bad: r#"{"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}"#,
            good: r#"{"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}"#,
        };

    LOGICAL_TYPE_CHANGED = "logical-type-changed", High [Harm, LogicalTypes], "A logical type is added, removed, or changes its unit or kind.",
        "The reader applies its own logical type to the writer's bare value. From millis to micros, a time in 2023 is read as one in January 1970. The types that Kafka Connect and Debezium name in `connect.name` count as logical types. The logical-type policy `warn` lowers it to medium.",
        Change {
            old: r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}}"#,
            bad: r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-micros"}}"#,
            good: r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}}, {"name": "exact_at", "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}], "default": null}"#,
        };

    LOSSY_PROMOTION = "lossy-promotion", Medium, "A promotion can lose information.",
        "A `float` rounds whole numbers above 16,777,216, and a `double` those above 2^53. A `string` replaces bytes that are not UTF-8.",
        Change { old: r#"{"name": "count", "type": "int"}"#, bad: r#"{"name": "count", "type": "float"}"#, good: r#"{"name": "count", "type": "double"}"# };

    SYMBOL_FALLS_BACK = "symbol-falls-back", Medium, "Consumers read a symbol that they lack as the enum's default.",
        "The read succeeds, but the original symbol is gone. That is what the default is for, as long as consumers treat it as unknown.",
        Change {
            old: r#"{"type": "enum", "name": "Size", "symbols": ["OTHER", "S"], "default": "OTHER"}"#,
            bad: r#"{"type": "enum", "name": "Size", "symbols": ["OTHER", "M"], "default": "OTHER"}"#,
            good: r#"{"type": "enum", "name": "Size", "symbols": ["OTHER", "S", "M"], "default": "OTHER"}"#,
        };

    LIKELY_RENAME = "likely-rename", High [Names], "A field looks renamed, and a default hides the lost value.",
        "Without an alias a rename is a removal plus an addition. Consumers skip the written value and get the default, with no error. It takes the evidence of names or docs, and two fields that were released together are never a rename. Where one field is merely swapped for another of its type, the finding is a question, and medium.",
        Change {
            old: r#"{"name": "zip", "type": "string"}"#,
            bad: r#"{"name": "zip_code", "type": "string", "default": ""}"#,
            good: r#"{"name": "zip_code", "aliases": ["zip"], "type": "string", "default": ""}"#,
        };

    NAMESPACE_MOVE = "namespace-move", Medium [Names], "Types move to another namespace.",
        "The registry compares short names and passes it. Generated classes, the fingerprint, subjects named after the record and union labels in Avro JSON all change. avsc wants the full name or an alias, so for that reader the finding is high.",
        Change {
            old: r#"{"type": "record", "name": "shop.Order", "fields": []}"#,
            bad: r#"{"type": "record", "name": "sales.Order", "fields": []}"#,
            good: r#"{"type": "record", "name": "shop.Order", "doc": "Owned by sales", "fields": []}"#,
        };

    FAST_READER_DEFECT = "fast-reader-defect", Medium [Harm], "Java's fast reader throws where the classic reader does not.",
        "In Avro 1.12.1, which Confluent 8's clients use, the fast reader is the default and fails on `[]` as the default of a union, and on a string with `java-class` in generic records. Avro 1.12.2 mends both, and `-Dorg.apache.avro.fastread=false` turns it off.",
        Change {
            old: r#"{"name": "id", "type": "long"}"#,
            bad: r#"{"name": "id", "type": "long"}, {"name": "tags", "type": [{"type": "array", "items": "string"}, "null"], "default": []}"#,
            good: r#"{"name": "id", "type": "long"}, {"name": "tags", "type": {"type": "array", "items": "string"}, "default": []}"#,
        };

    COLLECTION_SIZE_DEFECT = "collection-size-defect", Medium [Harm], "Java Avro 1.12.2 takes a collection of smaller items for cut-off data.",
        "It checks that enough bytes remain for all items, and sizes them by the reader's schema. So it throws on sound data if the items have grown and little follows them. The rule counts eight bytes for a text, so items of shorter texts can fail without it. Avro 1.12.1 has no such check.",
        Change {
            old: r#"{"name": "prices", "type": {"type": "array", "items": "int"}}"#,
            bad: r#"{"name": "prices", "type": {"type": "array", "items": "double"}}"#,
            good: r#"{"name": "prices", "type": {"type": "array", "items": "long"}}"#,
        };

    READER_REFUSES = "reader-refuses", High [Harm], "The library of a chosen reader refuses a schema that Java takes.",
        "Its consumers throw on every message. fastavro refuses a decimal that is not valid, and avsc a default that is not of its union's first branch. Neither takes comments, or a symbol beyond ASCII. It is reported only for the readers that are chosen.", None;

    MISSING_FIELD = "missing-field", High, "A consumer without a reader schema finds no such field.",
        "It gets each record as it was written, so no default is filled in and no alias applies. A removed or renamed field is missing for code that was written for the old schema, and a new field when old data is replayed. It is reported only for the reader `as-written`.", None;

    BARE_DEFAULT = "bare-default", Medium [LogicalTypes], "fastavro fills in a default without its logical type.",
        "A record that has the field gives a `datetime` or a `Decimal`, and one that lacks it a number or bytes. It is reported only for the reader `fastavro`.", None;

    PROMOTION = "promotion", Info, "Consumers read a value as a wider type, without loss.",
        "Listed only when information rows are asked for. The other direction usually breaks.", None;

    DEFAULT_USED = "default-used", Info, "Consumers fill a field from its default.",
        "Listed only when information rows are asked for. Consumers cannot tell the default from a written value.", None;

    FIELD_SKIPPED = "field-skipped", Info, "Consumers skip a field that the data holds.",
        "Listed only when information rows are asked for. A consumer that writes the record back drops the field.", None;
}
