//! The resolution rules, by which a registry decides.

use super::Example::*;
use super::Mark::*;
use super::rules;

rules! { RESOLUTION_RULES:
    MISSING_DEFAULT = "missing-default", Critical, "The reader has a field that the data lacks, and no default for it.",
        "Adding a field without a default breaks backward. Removing one breaks forward. For a rename, put the old name in the new field's `aliases`; that helps only consumers on the new schema.",
        Change {
            old: r#"{"name": "id", "type": "long"}"#,
            bad: r#"{"name": "id", "type": "long"}, {"name": "note", "type": ["null", "string"]}"#,
            good: r#"{"name": "id", "type": "long"}, {"name": "note", "type": ["null", "string"], "default": null}"#,
        };

    TYPE_MISMATCH = "type-mismatch", Critical, "The reader's type cannot take the writer's.",
        "The only promotions are `int` to `long`, `float` or `double`; `long` to `float` or `double`; `float` to `double`; and between `string` and `bytes`. For any other change, add a new field beside the old one.",
        Change {
            old: r#"{"name": "id", "type": "long"}"#,
            bad: r#"{"name": "id", "type": "string"}"#,
            good: r#"{"name": "id", "type": "long"}, {"name": "ref", "type": ["null", "string"], "default": null}"#,
        };

    NAME_MISMATCH = "name-mismatch", Critical [Names], "A record, enum or fixed is renamed without an alias.",
        "The registry compares short names, or the reader's aliases with the writer's full name. Java's reader throws on a renamed enum or fixed. It tolerates a renamed record, which other libraries need not.",
        Change {
            old: r#"{"type": "enum", "name": "Size", "symbols": ["S"]}"#,
            bad: r#"{"type": "enum", "name": "Fit", "symbols": ["S"]}"#,
            good: r#"{"type": "enum", "name": "Fit", "aliases": ["Size"], "symbols": ["S"]}"#,
        };

    FIXED_SIZE_MISMATCH = "fixed-size-mismatch", Critical, "A fixed changes its size.",
        "No reader can take a fixed of another size. Add a new type, in a new field or a new branch.",
        Change {
            old: r#"{"name": "id", "type": {"type": "fixed", "name": "Id", "size": 8}}"#,
            bad: r#"{"name": "id", "type": {"type": "fixed", "name": "Id", "size": 16}}"#,
            good: r#"{"name": "id", "type": [{"type": "fixed", "name": "Id", "size": 8}, {"type": "fixed", "name": "LongId", "size": 16}]}"#,
        };

    UNKNOWN_SYMBOL = "unknown-symbol", Critical, "The data may hold a symbol that the reader's enum lacks.",
        "Removing a symbol breaks backward, and adding one breaks forward. Only a default on the reader's enum helps. One on the writer's enum or on the field does not.",
        Change {
            old: r#"{"type": "enum", "name": "Size", "symbols": ["S", "M"]}"#,
            bad: r#"{"type": "enum", "name": "Size", "symbols": ["S", "L"]}"#,
            good: r#"{"type": "enum", "name": "Size", "symbols": ["S", "M", "L"]}"#,
        };

    MISSING_BRANCH = "missing-branch", Critical, "The reader's union has no branch for a type that the data may hold.",
        "Removing a branch breaks backward, and adding one breaks forward, unless another branch can take the value by promotion.",
        Change {
            old: r#"{"name": "ref", "type": ["null", "long", "string"]}"#,
            bad: r#"{"name": "ref", "type": ["null", "string"]}"#,
            good: r#"{"name": "ref", "type": ["null", "string", "long"]}"#,
        };

    CHECKER_THROWS = "checker-throws", Critical [Names], "Java's checker throws, and the registry refuses the change.",
        "This happens when one field of the reader matches twice: by its name and an alias, or by two aliases. A field that lists its own name as an alias is enough.",
        Change {
            old: r#"{"name": "id", "type": "long"}"#,
            bad: r#"{"name": "id", "type": "long", "aliases": ["id"]}"#,
            good: r#"{"name": "id", "type": "long"}"#,
        };

    MISSING_MESSAGE = "missing-message", Critical, "A client calls a message that the server's protocol lacks.",
        "Removing a message breaks old clients, which is the backward direction. A new message fails only when a new client calls it on an old server, and is a medium finding in the forward direction.", None;

    ONE_WAY_CHANGED = "one-way-changed", Critical, "A message becomes one-way, or stops being so.",
        "Java's server throws if the client's protocol and its own disagree on this and their connection is already open, as with Netty. Add a new message beside the old one.", None;

    ALIAS_POLICY = "alias-policy", High [Names], "A name is matched in a way that the alias policy forbids.",
        "Under the alias policy `exact`, types must keep their full names and fields their names. Use it if some consumers ignore aliases or compare namespaces, as Redpanda's registry does.",
        None;
}
