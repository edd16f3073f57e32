//! What befalls the consumers that do more, or less, than resolve two schemas.

use super::Example::*;
use super::Mark::*;
use super::rules;
use crate::finding::Reader::{Connect, Iceberg, JavaClasses, Positional};

rules! { CONSUMER_RULES:
    CLASS_NOT_FOUND = "class-not-found", High [Harm, Names, Only(JavaClasses)], "Consumers with generated classes no longer find the class for a record.",
        "With `specific.avro.reader`, Confluent's deserializer looks the class up by the full name in the writer's schema, and throws if there is none. No alias helps. Inside a top-level union, array or map it hands over a generic record instead, and the finding is medium.",
        Change {
            old: r#"{"type": "record", "name": "shop.Order", "fields": []}"#,
            bad: r#"{"type": "record", "name": "shop.Purchase", "aliases": ["Order"], "fields": []}"#,
            good: r#"{"type": "record", "name": "shop.Order", "doc": "A purchase", "fields": []}"#,
        };

    CLASS_DOES_NOT_COMPILE = "class-does-not-compile", Medium [Only(JavaClasses)], "The Java classes that Avro generates for the schema do not compile.",
        "Two fields get one getter, a name hides one that the generated code needs, or a method grows too large. The message says which.",
        Schema {
            bad: r#"{"name": "user_id", "type": "long"}, {"name": "userId", "type": "string"}"#,
            good: r#"{"name": "user_id", "type": "long"}, {"name": "user_key", "type": "string"}"#,
        };

    CLASS_THROWS = "class-throws", Medium [LogicalTypes, Only(JavaClasses)], "Classes that are generated with default settings throw on a decimal.",
        "The compiler gives the field the type `ByteBuffer`, but also registers the decimal conversion, so Avro 1.12.2's reader puts a `BigDecimal` into it. If your build sets `enableDecimalLogicalType`, turn this rule off.",
        Schema {
            bad: r#"{"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}"#,
            good: r#"{"name": "total_cents", "type": "long"}"#,
        };

    CONSTRUCTOR_SWAP = "constructor-swap", Low [Only(JavaClasses)], "Two parameters of one type swap places in a generated constructor.",
        "The data reads well. Code that calls the constructor still compiles, and passes each value to the other field.",
        Change {
            old: r#"{"name": "from", "type": "string"}, {"name": "to", "type": "string"}"#,
            bad: r#"{"name": "to", "type": "string"}, {"name": "from", "type": "string"}"#,
            good: r#"{"name": "from", "type": "string"}, {"name": "to", "type": "string", "doc": "Where it goes"}"#,
        };

    SHIFTED_VALUES = "shifted-values", High [Harm, Only(Positional)], "A consumer that decodes with its own schema alone takes bytes for another value.",
        "The bytes hold no names. Such a consumer needs the same fields, symbols and branches in the same places, with types that are encoded alike. No default is filled in.",
        Change {
            old: r#"{"name": "from", "type": "string"}, {"name": "to", "type": "string"}"#,
            bad: r#"{"name": "to", "type": "string"}, {"name": "from", "type": "string"}"#,
            good: r#"{"name": "origin", "aliases": ["from"], "type": "string"}, {"name": "to", "type": "string"}"#,
        };

    TRAILING_BYTES = "trailing-bytes", Medium [Only(Positional)], "A consumer that decodes with its own schema alone is left with bytes.",
        "The values that it reads are right. Java's reader ignores the rest of a message, but others throw on it.",
        Change {
            old: r#"{"name": "id", "type": "long"}, {"name": "note", "type": "string"}"#,
            bad: r#"{"name": "id", "type": "long"}"#,
            good: r#"{"name": "id", "type": "long"}, {"name": "note", "type": "string", "doc": "Unused"}"#,
        };

    LOST_FIELD = "lost-field", High [Harm], "A declared consumer uses a field that is no longer written.",
        "It gets the field's default in every new record, with no error, for as long as it runs. If it does not need the field, say so with `uses` in its `[[consumer]]` entry.", None;

    CONVERTER_REFUSES = "converter-refuses", High [Harm, Only(Connect)], "Kafka Connect's Avro converter refuses the schema.",
        "Every sink connector on the topic stops at the first such record. The converter takes no `null` outside a union, and no union in which two types have one short name.",
        Schema { bad: r#"{"name": "note", "type": "null"}"#, good: r#"{"name": "note", "type": ["null", "string"], "default": null}"# };

    NULL_BECOMES_DEFAULT = "null-becomes-default", High [Harm, Only(Connect)], "Sinks get a default where `null` was written.",
        "Connect's `Struct.get` gives a field's default in place of null. A type has one through `connect.default`, and a union of three or more branches through its field. Without a released version the finding is medium.",
        Change {
            old: r#"{"name": "dock", "type": ["null", "string"], "default": null}"#,
            bad: r#"{"name": "dock", "type": [{"type": "string", "connect.default": "north"}, "null"], "default": "north"}"#,
            good: r#"{"name": "dock", "type": ["string", "null"], "default": "north"}"#,
        };

    LOGICAL_TYPE_DROPPED = "logical-type-dropped", Medium [LogicalTypes, Only(Connect)], "Sinks get the bare value of a logical type.",
        "Connect knows only `decimal`, `date`, `time-millis` and `timestamp-millis`. Where sinks got one of those before, the finding is high.",
        Schema {
            bad: r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-micros"}}"#,
            good: r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}}"#,
        };

    UNION_RESHAPED = "union-reshaped", High [Harm, Only(Connect)], "Sinks get a struct where they got a value, or the other way round.",
        "A type with `null` is an optional value in Connect. Any other union is a struct with one member for each branch.",
        Change {
            old: r#"{"name": "ref", "type": ["null", "long"], "default": null}"#,
            bad: r#"{"name": "ref", "type": ["null", "long", "string"], "default": null}"#,
            good: r#"{"name": "ref", "type": ["null", "long"], "default": null}, {"name": "ref_text", "type": ["null", "string"], "default": null}"#,
        };

    NO_TABLE = "no-table", High [Harm, Only(Iceberg)], "The sink can make no columns for the schema.",
        "A table needs a record at the top, no record that holds itself, and no decimal of more than 38 digits.",
        Schema { bad: r#"{"name": "parent", "type": ["null", "Order"], "default": null}"#, good: r#"{"name": "parent_id", "type": ["null", "long"], "default": null}"# };

    SINK_STOPS = "sink-stops", High [Harm, Only(Iceberg)], "The sink throws on new records, since they do not fit the table.",
        "The sink adds columns, makes them optional, and widens `int` and `float`. It changes nothing else, and a table remembers every version. Once you have altered the table, accept the finding.",
        Change {
            old: r#"{"name": "id", "type": "long"}, {"name": "sku", "type": "string"}"#,
            bad: r#"{"name": "id", "type": "long"}"#,
            good: r#"{"name": "id", "type": "long"}, {"name": "sku", "type": ["null", "string"], "default": null}"#,
        };

    SINK_CHANGES_VALUE = "sink-changes-value", High [Harm, Only(Iceberg)], "The sink stores another value than was written.",
        "It keeps the column's type, and forces each value into it with no error. From `int` to `double`, 2.75 is stored as 2.",
        Change { old: r#"{"name": "weight", "type": "int"}"#, bad: r#"{"name": "weight", "type": "double"}"#, good: r#"{"name": "weight", "type": "long"}"# };

    SPLIT_COLUMN = "split-column", Medium [Names, Only(Iceberg)], "A renamed field's values are split over two columns.",
        "The sink knows no aliases. It adds a column for the new name, and the old rows keep their values in the old one.",
        Change {
            old: r#"{"name": "zip", "type": ["null", "string"], "default": null}"#,
            bad: r#"{"name": "postcode", "aliases": ["zip"], "type": ["null", "string"], "default": null}"#,
            good: r#"{"name": "zip", "doc": "The postcode", "type": ["null", "string"], "default": null}"#,
        };

    ROWS_WITHOUT_DEFAULT = "rows-without-default", Medium [Only(Iceberg)], "Old rows hold null in a new column, and not the field's default.",
        "Consumers of the topic fill old records from the default, so the table and the topic disagree.",
        Change {
            old: r#"{"name": "id", "type": "long"}"#,
            bad: r#"{"name": "id", "type": "long"}, {"name": "qty", "type": "int", "default": 1}"#,
            good: r#"{"name": "id", "type": "long"}, {"name": "qty", "type": ["null", "int"], "default": null}"#,
        };
}
