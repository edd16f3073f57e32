//! Holding back Ctrl-C while a temporary file has a name.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag, low_level};

#[cfg(unix)]
const SIGNALS: &[i32] =
    &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT, consts::SIGXFSZ];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[consts::SIGINT, consts::SIGTERM];

struct State {
    ends_at_once: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
}

static IS_WANTED: AtomicBool = AtomicBool::new(false);
/// Made at the first write, so that until then a signal that is ignored, as under `nohup`, stays so.
static STATE: LazyLock<State> = LazyLock::new(catch_signals);

/// From now on, Ctrl-C and the like wait until a file that is being replaced is whole, and then end
/// the process. Call it once, unless the program handles signals itself.
pub fn hold_interrupts_while_writing() {
    IS_WANTED.store(true, Ordering::SeqCst);
}

fn catch_signals() -> State {
    let state = State { ends_at_once: Arc::new(true.into()), received: Arc::default() };
    for &signal in SIGNALS {
        // Where a signal cannot be caught, it ends the process as it would have.
        let _ = flag::register_usize(signal, Arc::clone(&state.received), signal as usize)
            .and_then(|_| {
                flag::register_conditional_default(signal, Arc::clone(&state.ends_at_once))
            });
    }
    state
}

/// Does short work to its end. A signal that came meanwhile then ends the process, unless the
/// work failed and has an error to tell.
pub(crate) fn deferred<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    if !IS_WANTED.load(Ordering::SeqCst) {
        return work();
    }
    let state = &*STATE;
    state.ends_at_once.store(false, Ordering::SeqCst);
    let result = work();
    state.ends_at_once.store(true, Ordering::SeqCst);
    let signal = state.received.swap(0, Ordering::SeqCst);
    if signal != 0 && result.is_ok() {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}
