//! The getters of a record's class, which are named after its fields and can clash.

use foldhash::HashMap;

use super::java_types::has_builder;
use super::misnamed_field;
use crate::schema::{Fault, Field, Type};

/// What follows `get` in the methods that every class has.
const OF_ALL: [&str; 4] = ["Class", "ClassSchema", "Schema", "SpecificData"];
const OF_RECORDS: [&str; 2] = ["Decoder", "Encoder"];
const OF_ERRORS: [&str; 6] =
    ["Cause", "LocalizedMessage", "Message", "StackTrace", "Suppressed", "Value"];
/// The compiler appends `$` to these, as to Java's keywords.
const ESCAPED: &str = "class schema classSchema _ abstract assert boolean break byte case catch char const continue \
    default do double else enum extends final finally float for goto if implements import instanceof int interface \
    long native new package private protected public return short static strictfp super switch synchronized this \
    throw throws transient try void volatile while true false null Builder";
const ESCAPED_IN_ERRORS: [&str; 2] = ["message", "cause"];

pub(super) fn faults(record: Type<'_>) -> Vec<Fault> {
    if !may_clash(record) {
        return Vec::new();
    }
    let is_error = record.node().get_str("type").is_some_and(|kind| kind == "error");
    let inherited = if is_error { &OF_ERRORS[..] } else { &OF_RECORDS };
    let mut owners: HashMap<String, Field<'_>> = HashMap::default();
    let mut faults = Vec::new();
    for field in record.fields() {
        let endings = if has_builder(field.ty()) { &["", "Builder"][..] } else { &[""] };
        for stem in endings.iter().map(|ending| stem(field, ending, is_error)) {
            let name = field.name();
            if OF_ALL.iter().chain(inherited).any(|own| *own == stem) {
                faults.push(misnamed_field(
                    field,
                    &format!("`{name}` gets the method `get{stem}`, which the class already has"),
                ));
            } else if let Some(other) = owners.insert(stem.clone(), field) {
                let why =
                    format!("`{}` and `{name}` both get the method `get{stem}`", other.name());
                faults.push(misnamed_field(field, &why));
            }
        }
    }
    faults
}

/// A quick look that builds no names: it hashes them without case and underscores.
fn may_clash(record: Type<'_>) -> bool {
    let hash = |start: u64, name: &str| {
        let letters = name.bytes().filter(|byte| *byte != b'_' && byte.is_ascii());
        letters.fold(start, |hash, byte| {
            hash.wrapping_mul(131).wrapping_add(byte.to_ascii_lowercase().into())
        })
    };
    let mut hashes: Vec<u64> = Vec::with_capacity(record.fields().len() + 16);
    for field in record.fields() {
        let own = hash(0, field.name());
        hashes.push(own);
        hashes.extend(has_builder(field.ty()).then(|| hash(own, "Builder")));
    }
    hashes.extend(OF_ALL.iter().chain(&OF_RECORDS).chain(&OF_ERRORS).map(|own| hash(0, own)));
    hashes.sort_unstable();
    hashes.windows(2).any(|pair| pair[0] == pair[1])
}

/// What follows `get`, `set`, `has` and `clear`.
fn stem(field: Field<'_>, ending: &str, is_error: bool) -> String {
    let name = field.name();
    let mut stem: String =
        name.split('_').map(|word| with_first(word, char::to_uppercase)).collect();
    let lowered = with_first(name, char::to_lowercase);
    let mut escaped = ESCAPED.split(' ').chain(ESCAPED_IN_ERRORS.into_iter().filter(|_| is_error));
    if escaped.any(|word| word == name || word == lowered) {
        stem.push('$');
    }
    stem += ending;
    if let Some(number) = namesakes_before(field).checked_sub(1) {
        stem = format!("{}${number}", stem.trim_end_matches('$'));
    }
    stem
}

/// The compiler numbers fields whose names differ only in leading underscores, or in the case of the first letter.
fn namesakes_before(field: Field<'_>) -> usize {
    let name = field.name();
    let has = |name: &str| usize::from(field.record().field(name).is_some());
    let bare = name.trim_start_matches('_');
    let is_upper = bare.starts_with(char::is_uppercase);
    let flipped = if is_upper {
        with_first(bare, char::to_lowercase)
    } else {
        with_first(bare, char::to_uppercase)
    };
    let underscores = name.len() - bare.len();
    let shorter = (0..underscores).map(|kept| {
        let start = &name[..kept];
        has(&format!("{start}{bare}")) + has(&format!("{start}{flipped}"))
    });
    shorter.sum::<usize>()
        + if is_upper { has(&format!("{}{flipped}", &name[..underscores])) } else { 0 }
}

fn with_first<Letters: Iterator<Item = char>>(word: &str, change: fn(char) -> Letters) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(change).chain(letters).collect()
}
