//! Pairs whose names are valid in Avro, and may clash in the Java that is generated for them.

use fastrand::Rng;
use serde_json::Value;

const FIELDS: &str = "Id id_ _id Key key_ items_builder nextBuilder next_builder class schema Schema class_ _schema \
    specificData specific_data encoder Decoder serialVersionUID ENCODER conversions java org a b c Utf8 Integer Long \
    value other record data fields builder message default int var";
const TYPES: &str = "Override Object String Integer Long Boolean Builder Record record Utf8 SpecificData SchemaStore \
    SuppressWarnings IndexOutOfBoundsException Optional Exception java org a d sealed var Schema Enum";
const NAMESPACES: &str = "a.R a.S java.shop javax.shop org class.x id note.x R";
const SYMBOLS: &str = "org java class values SCHEMA";

/// As [`crate::pair`]. One or two names then become hostile, in the new schema and sometimes in both.
pub fn pair(seed: u64) -> (String, String) {
    let (mut old, mut new) = crate::pair(seed);
    let mut rng = Rng::with_seed(!seed);
    for _ in 0..rng.u8(1..=2) {
        let mut names = Vec::new();
        collect(&serde_json::from_str(&new).unwrap_or_default(), &mut names);
        let Some((name, pool)) = rng.choice(names) else { break };
        let word = rng.choice(pool.split(' ').collect::<Vec<_>>()).unwrap_or_default();
        let (namespace, short) = name.rsplit_once('.').unwrap_or_default();
        let hostile = match pool {
            TYPES => format!("{namespace}.{word}"),
            NAMESPACES => format!("{word}.{short}"),
            _ => word.into(),
        };
        // A key has a colon after it, and stays as it is.
        let rename = |text: &str| {
            text.replace(&format!("\"{name}\","), &format!("\"{hostile}\","))
                .replace(&format!("\"{name}\"]"), &format!("\"{hostile}\"]"))
                .replace(&format!("\"{name}\"}}"), &format!("\"{hostile}\"}}"))
        };
        new = rename(&new);
        if rng.u8(..3) > 0 {
            old = rename(&old);
        }
    }
    (old, new)
}

/// Each name, with a pool of others for it.
fn collect(value: &Value, names: &mut Vec<(String, &'static str)>) {
    match value["name"].as_str() {
        Some(name) if name.contains('.') => {
            names.extend([TYPES, TYPES, NAMESPACES].map(|pool| (name.into(), pool)))
        }
        Some(name) => names.extend([FIELDS; 3].map(|pool| (name.into(), pool))),
        None => {}
    }
    names.extend(value["symbols"][0].as_str().map(|symbol| (symbol.into(), SYMBOLS)));
    let members = value.as_object().into_iter().flat_map(|members| members.values());
    for inner in value.as_array().into_iter().flatten().chain(members) {
        collect(inner, names);
    }
}
