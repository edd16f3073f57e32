//! House rules: conventions that a team may ask for. All are off by default.

use super::Example::Schema;
use super::rules;

rules! { HOUSE_RULES:
    MISSING_DOC = "missing-doc", Medium,
    "A type or a field has no doc. Off by default.",
    "Give this rule a severity in `avrovet.toml` to turn it on. A check reports only what the change adds.",
    Schema {
        bad: r#"{"type": "enum", "name": "shop.Size", "symbols": ["S"]}"#,
        good: r#"{"type": "enum", "name": "shop.Size", "doc": "As on the label", "symbols": ["S"]}"#,
    };

    MISSING_NAMESPACE = "missing-namespace", Medium,
    "A record, enum or fixed has no namespace. Off by default.",
    "Its name can clash with another team's, and Java generates its class in the default package. Give this rule a severity in `avrovet.toml` to turn it on.",
    Schema {
        bad: r#"{"type": "enum", "name": "Size", "symbols": ["S"]}"#,
        good: r#"{"type": "enum", "name": "shop.Size", "symbols": ["S"]}"#,
    };

    TYPE_NAME_STYLE = "type-name-style", Medium,
    "A type's name is not in the team's style. Off by default.",
    "Set `types` under `[style]` in `avrovet.toml` to turn it on. With only a severity, the style is `PascalCase`.",
    Schema {
        bad: r#"{"type": "enum", "name": "shop.shirt_size", "symbols": ["S"]}"#,
        good: r#"{"type": "enum", "name": "shop.ShirtSize", "symbols": ["S"]}"#,
    };

    FIELD_NAME_STYLE = "field-name-style", Medium,
    "A field's name is not in the team's style. Off by default.",
    "Set `fields` under `[style]` in `avrovet.toml` to turn it on. With only a severity, the style is `snake_case`.",
    Schema {
        bad: r#"{"name": "orderId", "type": "long"}"#,
        good: r#"{"name": "order_id", "type": "long"}"#,
    };

    SYMBOL_NAME_STYLE = "symbol-name-style", Medium,
    "An enum's symbol is not in the team's style. Off by default.",
    "Set `symbols` under `[style]` in `avrovet.toml` to turn it on. With only a severity, the style is `UPPER_SNAKE_CASE`.",
    Schema {
        bad: r#"{"type": "enum", "name": "shop.Size", "symbols": ["extraLarge"]}"#,
        good: r#"{"type": "enum", "name": "shop.Size", "symbols": ["EXTRA_LARGE"]}"#,
    };
}
