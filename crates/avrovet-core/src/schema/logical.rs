//! Logical types, as far as Java honours them.

use std::fmt;

use super::Kind;
use crate::source::Node;
use crate::source::words::nearest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Logical {
    /// Only a decimal of Kafka Connect's can have a negative scale.
    Decimal {
        precision: u32,
        scale: i32,
    },
    BigDecimal,
    Uuid,
    Date,
    Time(Unit),
    Timestamp(Unit),
    LocalTimestamp(Unit),
    Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unit {
    Millis,
    Micros,
    Nanos,
}

impl Unit {
    pub(crate) fn per_second(self) -> i64 {
        match self {
            Self::Millis => 1_000,
            Self::Micros => 1_000_000,
            Self::Nanos => 1_000_000_000,
        }
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Millis => "milliseconds",
            Self::Micros => "microseconds",
            Self::Nanos => "nanoseconds",
        }
    }
}

/// Each name, what it means, and the type that it annotates.
pub(crate) const LOGICAL_NAMES: [(&str, Logical, &str); 13] = [
    ("decimal", Logical::Decimal { precision: 0, scale: 0 }, "`bytes` or a `fixed`"),
    ("big-decimal", Logical::BigDecimal, "`bytes`"),
    ("uuid", Logical::Uuid, "`string` or a `fixed` of size 16"),
    ("date", Logical::Date, "`int`"),
    ("time-millis", Logical::Time(Unit::Millis), "`int`"),
    ("time-micros", Logical::Time(Unit::Micros), "`long`"),
    ("timestamp-millis", Logical::Timestamp(Unit::Millis), "`long`"),
    ("timestamp-micros", Logical::Timestamp(Unit::Micros), "`long`"),
    ("timestamp-nanos", Logical::Timestamp(Unit::Nanos), "`long`"),
    ("local-timestamp-millis", Logical::LocalTimestamp(Unit::Millis), "`long`"),
    ("local-timestamp-micros", Logical::LocalTimestamp(Unit::Micros), "`long`"),
    ("local-timestamp-nanos", Logical::LocalTimestamp(Unit::Nanos), "`long`"),
    ("duration", Logical::Duration, "a `fixed` of size 12"),
];

impl Logical {
    /// What the `logicalType` in `holder` means on a type of this kind and size, or why it is ignored.
    pub(crate) fn read(holder: Node<'_>, kind: Kind, size: usize) -> Option<Result<Self, String>> {
        let Some(name) = holder.get("logicalType")?.as_str() else {
            return Some(Err("its value is not a string".into()));
        };
        let Some(&(_, logical, base)) = LOGICAL_NAMES.iter().find(|(known, ..)| *known == name)
        else {
            let near = nearest(&name, LOGICAL_NAMES.map(|(known, ..)| known));
            let hint = near.map_or(String::new(), |near| format!(" (did you mean `{near}`?)"));
            return Some(Err(format!("Avro defines none of that name{hint}")));
        };
        if !logical.suits(kind, size) {
            let size = if kind == Kind::Fixed { format!(" of size {size}") } else { String::new() };
            return Some(Err(format!("it belongs on {base}, not on `{}`{size}", kind.word())));
        }
        let java_keys = ["avro.java.string", "java-class", "java-key-class", "java-element-class"];
        if let Some(key) = java_keys.iter().find(|key| holder.get_str(key).is_some()) {
            return Some(Err(format!("Java drops it beside `{key}`")));
        }
        Some(if name == "decimal" { decimal(holder, kind, size) } else { Ok(logical) })
    }

    pub(super) fn suits(self, kind: Kind, size: usize) -> bool {
        match self {
            Self::Decimal { .. } => matches!(kind, Kind::Bytes | Kind::Fixed),
            Self::BigDecimal => kind == Kind::Bytes,
            Self::Uuid => kind == Kind::String || (kind == Kind::Fixed && size == 16),
            Self::Date | Self::Time(Unit::Millis) => kind == Kind::Int,
            Self::Time(_) | Self::Timestamp(_) | Self::LocalTimestamp(_) => kind == Kind::Long,
            Self::Duration => kind == Kind::Fixed && size == 12,
        }
    }
}

fn decimal(holder: Node<'_>, kind: Kind, size: usize) -> Result<Logical, String> {
    let whole = |key: &str, node: Node<'_>| {
        let number = node.as_i32().and_then(|number| u32::try_from(number).ok());
        number.ok_or_else(|| {
            format!("its `{key}` is {}, not a whole number from 0 up", node.excerpt())
        })
    };
    let precision = whole("precision", holder.get("precision").ok_or("it has no `precision`")?)?;
    let scale = holder.get("scale").map_or(Ok(0), |scale| whole("scale", scale))?;
    let room = (std::f64::consts::LOG10_2 * (8.0 * size as f64 - 1.0)).floor().max(0.0);
    if precision == 0 {
        Err("its `precision` is 0".into())
    } else if scale > precision {
        Err(format!("its scale of {scale} is above its precision of {precision}"))
    } else if kind == Kind::Fixed && f64::from(precision) > room {
        Err(format!("a fixed of size {size} holds {room} digits, not {precision}"))
    } else {
        Ok(Logical::Decimal { precision, scale: scale.cast_signed() })
    }
}

impl fmt::Display for Logical {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Decimal { precision, scale } = self {
            return write!(formatter, "decimal({precision}, {scale})");
        }
        if *self == Self::Time(Unit::Nanos) {
            // Debezium has it, and Avro does not.
            return formatter.write_str("time-nanos");
        }
        let known = LOGICAL_NAMES.iter().find(|(_, logical, _)| logical == self);
        formatter.write_str(known.map_or("", |(name, ..)| name))
    }
}
