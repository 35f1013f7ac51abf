//! The threads that paint, and that draw shaders and frames.

use std::time::Duration;

use parking_lot::RwLock;

/// How long the end of the process waits for them.
const PATIENCE: Duration = Duration::from_secs(3);

/// Each of them holds it for reading.
static AT_WORK: RwLock<()> = RwLock::new(());

/// Starts a thread that gives way to those that handle input. So do the threads that it starts.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(diorama_shader::STACK_BYTES);
    // Without a thread there is no picture, and all else goes on.
    let _ = thread.spawn(|| {
        let _at_work = AT_WORK.read();
        // As a batch thread, it does not push another off its core when it wakes.
        // SAFETY: The parameter outlives the call, which changes nothing but this thread's turn.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
        }
        work();
    });
}

/// Call this after all views are dropped, and before the process ends. A native library may crash if
/// it is unloaded under a thread that is still in it.
pub fn wait_for_threads() {
    drop(AT_WORK.try_write_for(PATIENCE));
}
