//! A record's headers. rdkafka panics at a name that is not UTF-8, and has no other way to read one.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use rdkafka::Message;
use rdkafka::message::{BorrowedMessage, Headers};

thread_local! {
    static EXPECTS_PANIC: Cell<bool> = const { Cell::new(false) };
}

/// Those that have a value and a name in UTF-8. No other can hold a schema's id.
pub(crate) fn of<'a>(message: &'a BorrowedMessage<'_>) -> Vec<(&'a str, &'a [u8])> {
    let Some(headers) = message.headers() else { return Vec::new() };
    let header = |position| {
        let header = unless_it_panics(|| headers.try_get(position))??;
        Some((header.key, header.value?))
    };
    (0..headers.count()).filter_map(header).collect()
}

fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    static SILENCED: Once = Once::new();
    SILENCED.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !EXPECTS_PANIC.get() {
                report(panic);
            }
        }));
    });
    EXPECTS_PANIC.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    EXPECTS_PANIC.set(false);
    result.ok()
}
