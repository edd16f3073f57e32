//! Rules about one schema.

use super::Example::*;
use super::Mark::*;
use super::rules;

rules! { SCHEMA_RULES:
    JSON_SYNTAX = "json-syntax", Critical, "The file is not JSON that Avro's parser can read.",
        "Avro takes standard JSON, plus `//` and `/* */` comments before the end of the schema. It does not take trailing commas, single or curly quotes, or bare words.",
        Schema { bad: r#"{"name": "id", "type": "long",}"#, good: r#"{"name": "id", "type": "long"}"# };

    UNREADABLE_SCHEMA = "unreadable-schema", Critical, "The file is not text, or is IDL that does not compile.",
        "Files are read as UTF-8, or as UTF-16 if they start with a byte order mark. IDL imports are looked for beside the file, and then in the folders of shared types.", None;

    COMPILERS_DIFFER = "compilers-differ", Critical, "Java 1.11 and 1.12 do not read an IDL file or a protocol alike.",
        "avrovet reads IDL as 1.12 does. What only 1.12 takes, such as a file without a protocol or a keyword as a name, is reported under the target `avro-1.11` alone. What only 1.11 takes blocks under every other target. A stray character, which 1.12 drops, blocks under `portable` and `avro-1.11`. Otherwise the finding is medium.", None;

    MALFORMED_SCHEMA = "malformed-schema", Critical, "A piece of JSON has no meaning where it stands.",
        "A type is a name in quotes, an object with a `type`, or an array for a union. Arrays need `items` and maps need `values`.",
        Schema { bad: r#"{"name": "note", "type": [null, "string"]}"#, good: r#"{"name": "note", "type": ["null", "string"]}"# };

    MISSING_ATTRIBUTE = "missing-attribute", Critical, "A named type or a field lacks an attribute that it must have.",
        "Records, enums, fixed types and fields need a `name`. A record needs `fields`, an enum needs `symbols`, and a field needs a `type`.",
        Schema { bad: r#"{"name": "id"}"#, good: r#"{"name": "id", "type": "long"}"# };

    ILLEGAL_NAME = "illegal-name", Critical, "A name, namespace, alias or symbol has characters that Avro forbids.",
        "A name starts with a letter or `_` and goes on with those or digits. Java takes letters of any script, but Confluent 8 takes only A to Z. Java 1.11 does not check namespaces, so a schema that it accepts can be refused after an upgrade.",
        Schema { bad: r#"{"name": "order-id", "type": "long"}"#, good: r#"{"name": "order_id", "type": "long"}"# };

    UNRESOLVED_NAME = "unresolved-name", Critical, "A type is used but defined nowhere.",
        "A name without dots is looked up in the namespace around it. Types from other files are found if those files are among the paths given, or among the shared types.",
        Schema { bad: r#"{"name": "note", "type": "String"}"#, good: r#"{"name": "note", "type": "string"}"# };

    AMBIGUOUS_NAME = "ambiguous-name", Critical, "Two other files define a needed type differently.",
        "avrovet does not pick one, since the verdict could depend on the choice. Remove one definition, leave its file out, or define the type in the file that uses it.",
        None;

    AMBIGUOUS_BINDING = "ambiguous-binding", Medium, "Java 1.11 and 1.12 take a short name for different types.",
        "Inside the record `shop.Order`, Java 1.11 takes `Order` for the record itself. Java 1.12 prefers a type `Order` that has no namespace. Write the full name.",
        Schema {
            bad: r#"{"name": "kind", "type": {"type": "fixed", "name": "Order", "namespace": "", "size": 1}}, {"name": "next", "type": ["null", "Order"]}"#,
            good: r#"{"name": "kind", "type": {"type": "fixed", "name": "Order", "namespace": "", "size": 1}}, {"name": "next", "type": ["null", "shop.Order"]}"#,
        };

    USED_BEFORE_DEFINITION = "used-before-definition", Critical, "A type is used above its definition.",
        "Java 1.12 and Confluent 8 accept this. Java 1.11 and Confluent 7 refuse it, as the specification does. Define each type where it is first used.",
        Schema {
            bad: r#"{"name": "a", "type": "Id"}, {"name": "b", "type": {"type": "fixed", "name": "Id", "size": 8}}"#,
            good: r#"{"name": "a", "type": {"type": "fixed", "name": "Id", "size": 8}}, {"name": "b", "type": "Id"}"#,
        };

    WRAPPED_REFERENCE = "wrapped-reference", Critical, "The name of a defined type stands in an object, as its `type`.",
        "Java Avro 1.12.2 refuses this, and its earlier releases ignore the object's other keys. Write the name alone.",
        Schema {
            bad: r#"{"name": "a", "type": {"type": "fixed", "name": "Id", "size": 8}}, {"name": "b", "type": {"type": "Id"}}"#,
            good: r#"{"name": "a", "type": {"type": "fixed", "name": "Id", "size": 8}}, {"name": "b", "type": "Id"}"#,
        };

    REDEFINITION = "redefinition", Critical, "A full name is defined twice.",
        "Define a type once, and refer to it by name after that. Java 1.12 tolerates an identical copy; Java 1.11 does not.",
        Schema {
            bad: r#"{"name": "a", "type": {"type": "fixed", "name": "Id", "size": 8}}, {"name": "b", "type": {"type": "fixed", "name": "Id", "size": 8}}"#,
            good: r#"{"name": "a", "type": {"type": "fixed", "name": "Id", "size": 8}}, {"name": "b", "type": "Id"}"#,
        };

    NESTED_UNION = "nested-union", Critical, "A union is a branch of another union.",
        "Put the inner union's branches directly into the outer one.",
        Schema { bad: r#"{"name": "ref", "type": ["null", ["long", "string"]]}"#, good: r#"{"name": "ref", "type": ["null", "long", "string"]}"# };

    DUPLICATE_BRANCH = "duplicate-branch", Critical, "A union has two branches of the same type.",
        "A union holds at most one branch of each unnamed type, whatever its items or logical type. To tell two apart, wrap each in a record of its own name.",
        Schema { bad: r#"{"name": "day", "type": ["int", {"type": "int", "logicalType": "date"}]}"#, good: r#"{"name": "day", "type": {"type": "int", "logicalType": "date"}}"# };

    DUPLICATE_FIELD = "duplicate-field", Critical, "A record has two fields of the same name.",
        "Readers find fields by name, so each name can be used once in a record.",
        Schema { bad: r#"{"name": "id", "type": "long"}, {"name": "id", "type": "string"}"#, good: r#"{"name": "id", "type": "long"}, {"name": "ref", "type": "string"}"# };

    DUPLICATE_SYMBOL = "duplicate-symbol", Critical, "An enum has the same symbol twice.",
        "Readers find symbols by name, so each can be listed once.",
        Schema { bad: r#"{"type": "enum", "name": "Size", "symbols": ["S", "S"]}"#, good: r#"{"type": "enum", "name": "Size", "symbols": ["S", "M"]}"# };

    EMPTY_ENUM = "empty-enum", Critical, "An enum has no symbols.",
        "No producer can write such an enum. Java and the registry accept it, so only the `portable` target refuses it.",
        Schema { bad: r#"{"type": "enum", "name": "Size", "symbols": []}"#, good: r#"{"type": "enum", "name": "Size", "symbols": ["S"]}"# };

    INVALID_ENUM_DEFAULT = "invalid-enum-default", Critical, "An enum's default is not one of its symbols.",
        "The default is the symbol that consumers get in place of one they do not know, so it must be in the list.",
        Schema { bad: r#"{"type": "enum", "name": "Size", "symbols": ["S"], "default": "OTHER"}"#, good: r#"{"type": "enum", "name": "Size", "symbols": ["S", "OTHER"], "default": "OTHER"}"# };

    INVALID_SIZE = "invalid-size", Critical, "The size of a fixed is not a positive whole number.",
        "`size` is the number of bytes, written without quotes or a fraction. Java accepts 0, so only the `portable` target refuses that.",
        Schema { bad: r#"{"type": "fixed", "name": "Id", "size": "16"}"#, good: r#"{"type": "fixed", "name": "Id", "size": 16}"# };

    INVALID_DEFAULT = "invalid-default", Critical [Defaults], "A field's default is no value of its type.",
        "Java and Confluent 8 refuse most such defaults. Confluent 7 accepts them all, and the consumer that first needs the default then throws or gets another value.",
        Schema { bad: r#"{"name": "note", "type": "string", "default": null}"#, good: r#"{"name": "note", "type": ["null", "string"], "default": null}"# };

    UNION_DEFAULT = "union-default", Critical [Defaults], "A union's default fits a branch other than the first.",
        "Up to Avro 1.11 the default belongs to the first branch. Avro 1.12 takes any branch, so a schema that registers today can still fail in a consumer on 1.11. Put the default's branch first.",
        Schema { bad: r#"{"name": "note", "type": ["null", "string"], "default": ""}"#, good: r#"{"name": "note", "type": ["string", "null"], "default": ""}"# };

    LOGICAL_DEFAULT = "logical-default", Medium [LogicalTypes, Defaults], "A default fits the underlying type but not the logical type.",
        "Parsers check only the underlying type. A consumer that converts logical types throws when it needs this default.",
        Schema {
            bad: r#"{"name": "id", "type": {"type": "string", "logicalType": "uuid"}, "default": ""}"#,
            good: r#"{"name": "id", "type": ["null", {"type": "string", "logicalType": "uuid"}], "default": null}"#,
        };

    DECIMAL_DEFAULT_AS_DIGITS = "decimal-default-as-digits", Medium [LogicalTypes], "A decimal's default is written as digits.",
        "A decimal's default is the bytes of its unscaled number, one character for each byte. The text `0.00` is four bytes, which consumers read as 8083333.60.",
        Schema {
            bad: r#"{"name": "fee", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}, "default": "0.00"}"#,
            good: r#"{"name": "fee", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}, "default": "\u0000"}"#,
        };

    IGNORED_LOGICAL_TYPE = "ignored-logical-type", Medium [LogicalTypes], "A logical type is unknown, misspelt, invalid or on the wrong base.",
        "Avro ignores such an annotation without a word, and consumers see the underlying type.",
        Schema { bad: r#"{"name": "at", "type": {"type": "int", "logicalType": "timestamp-millis"}}"#, good: r#"{"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}}"# };

    MISPLACED_LOGICAL_TYPE = "misplaced-logical-type", Medium [LogicalTypes], "`logicalType` is on the field instead of its type.",
        "On a field it is only a property, and consumers see the underlying type.",
        Schema { bad: r#"{"name": "day", "type": "int", "logicalType": "date"}"#, good: r#"{"name": "day", "type": {"type": "int", "logicalType": "date"}}"# };

    MISPLACED_DEFAULT = "misplaced-default", Medium, "`default` is on the type instead of the field.",
        "Only fields and enums have defaults. On any other type it is only a property, so the field cannot be added or removed safely.",
        Schema { bad: r#"{"name": "tags", "type": {"type": "array", "items": "string", "default": []}}"#, good: r#"{"name": "tags", "type": {"type": "array", "items": "string"}, "default": []}"# };

    NO_FINITE_VALUE = "no-finite-value", Medium, "A record always contains itself.",
        "Every parser accepts it, but no producer can write one. Let the chain end with `null` or an empty array.",
        Schema { bad: r#"{"name": "parent", "type": "Order"}"#, good: r#"{"name": "parent", "type": ["null", "Order"]}"# };

    UNPAIRED_SURROGATE = "unpaired-surrogate", Medium, "A string has half of a surrogate pair.",
        "An escape from `\\ud800` to `\\udfff` is a character only together with its other half. Java takes it, and turns it into `?` wherever it writes UTF-8.",
        Schema { bad: r#"{"name": "mood", "type": "string", "default": "\ud83d"}"#, good: r#"{"name": "mood", "type": "string", "default": "\ud83d\ude00"}"# };

    QUOTED_NULL = "quoted-null", Low, "A nullable field has the text `\"null\"` as its default.",
        "Consumers get a string of four letters, not a missing value. That is seldom meant.",
        Schema { bad: r#"{"name": "note", "type": ["string", "null"], "default": "null"}"#, good: r#"{"name": "note", "type": ["null", "string"], "default": null}"# };

    NULLABLE_WITHOUT_DEFAULT = "nullable-without-default", Low, "A nullable field has no default.",
        "`null` in the union does not make a field optional. Without a default, consumers cannot read data that lacks the field, so it can be neither added nor removed safely.",
        Schema { bad: r#"{"name": "note", "type": ["null", "string"]}"#, good: r#"{"name": "note", "type": ["null", "string"], "default": null}"# };

    ENUM_WITHOUT_DEFAULT = "enum-without-default", Low, "An enum has no default.",
        "Consumers throw on a symbol that they do not know, unless their own copy of the enum has a default. It must reach them before a symbol is added.",
        Schema { bad: r#"{"type": "enum", "name": "Size", "symbols": ["S", "M"]}"#, good: r#"{"type": "enum", "name": "Size", "symbols": ["OTHER", "S", "M"], "default": "OTHER"}"# };

    FIELDS_WITHOUT_DEFAULT = "fields-without-default", Info, "Some fields have no default.",
        "This is right for a field that every record must have. Removing such a field later takes two releases: give it a default first.",
        Schema { bad: r#"{"name": "count", "type": "int"}"#, good: r#"{"name": "count", "type": "int", "default": 0}"# };
}
