//! The symbols that one enum gains or loses: one change each, and one row for a reader.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::{Change, ChangeKind};
use crate::source::words::{grouped, list};

const SYMBOLS_SHOWN: usize = 50;

pub(super) fn message(kind: ChangeKind, name: &str, symbols: &[&str]) -> String {
    let verb = if kind == ChangeKind::SymbolAdded { "gains" } else { "loses" };
    let noun = if symbols.len() == 1 { "symbol" } else { "symbols" };
    let shown = symbols.iter().take(SYMBOLS_SHOWN).map(|symbol| format!("`{symbol}`"));
    let more = symbols.len().saturating_sub(SYMBOLS_SHOWN);
    let rest = (more > 0).then(|| format!("{} more", grouped(more as u64)));
    format!("the enum `{name}` {verb} the {noun} {}", list(shown.chain(rest), "and"))
}

/// The same changes, with one for all the symbols that an enum gains, and one for all that it loses.
pub(crate) fn with_symbols_joined(changes: &[Change]) -> Vec<Change> {
    let mut rows = IndexMap::<_, Vec<&Change>, RandomState>::default();
    for (position, change) in changes.iter().enumerate() {
        let identity = change.symbol.as_ref().ok_or(position).map(|symbol| {
            (
                change.kind,
                change.impact,
                &change.path,
                &symbol.0,
                change.location().map(|location| location.file()),
            )
        });
        rows.entry(identity).or_default().push(change);
    }
    let join = |row: Vec<&Change>| {
        let mut joined = row[0].clone();
        if let Some(first) = &row[0].symbol {
            let symbols: Vec<&str> =
                row.iter().filter_map(|change| Some(&*change.symbol.as_ref()?.1)).collect();
            joined.message = message(joined.kind, &first.0, &symbols);
        }
        joined
    };
    rows.into_values().map(join).collect()
}
