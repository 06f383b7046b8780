//! Ctrl-C. It ends the process at once, except while a file is being written.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

/// Whether the next Ctrl-C is fatal. Each one sets it, so a second never has to wait.
static FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let fatal = Arc::new(AtomicBool::new(true));
    // Without the handlers Ctrl-C still spoils nothing; it may only leave a temporary file.
    let _ = flag::register_conditional_default(SIGINT, fatal.clone())
        .and_then(|_| flag::register(SIGINT, fatal.clone()));
    fatal
});

/// Holds Ctrl-C back until `work` is done, so that it leaves no temporary file behind.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    FATAL.store(false, Ordering::SeqCst);
    let result = work();
    if FATAL.swap(true, Ordering::SeqCst) {
        // Dying of the signal, not by an exit status, is what stops a shell's loop too.
        let _ = low_level::emulate_default_handler(SIGINT);
    }
    result
}
