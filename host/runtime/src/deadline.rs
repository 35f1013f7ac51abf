//! The time that a call into a plugin may take.
//!
//! The deadline races the whole call on the wall clock. A guest that computes yields at each epoch,
//! so it is stopped in the same way as one that waits in a host call.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use wasmtime::Engine;

/// How often a running guest yields.
const EPOCH: Duration = Duration::from_millis(10);

/// How often a paused deadline is looked at again.
const PAUSED_POLL: Duration = Duration::from_millis(250);

/// When the current call must end. There is none between calls, and while paused.
#[derive(Clone, Default)]
pub struct Deadline(Arc<Mutex<Option<Instant>>>);

impl Deadline {
    pub fn set(&self, at: Instant) {
        *self.0.lock() = Some(at);
    }

    fn has_passed(&self) -> bool {
        self.0.lock().is_some_and(|at| at <= Instant::now())
    }

    pub async fn passed(&self) {
        while !self.has_passed() {
            let next = self
                .0
                .lock()
                .unwrap_or_else(|| Instant::now() + PAUSED_POLL);
            tokio::time::sleep_until(next.into()).await;
        }
    }

    /// Waits for a host service without charging the guest for the time.
    pub async fn paused<T>(&self, service: impl Future<Output = T>) -> T {
        let left = self
            .0
            .lock()
            .take()
            .map(|at| at.saturating_duration_since(Instant::now()));
        let result = service.await;
        left.inspect(|left| self.set(Instant::now() + *left));
        result
    }
}

/// Advances the engine's epoch, but only while a call is running, so that an idle host sleeps.
pub struct Ticker {
    running: Arc<AtomicUsize>,
    wake: SyncSender<()>,
}

/// Keeps the ticker going until it is dropped.
pub struct Ticking<'a>(&'a AtomicUsize);

impl Ticker {
    /// The thread ends when the ticker is dropped.
    pub fn start(engine: Engine) -> Self {
        let running = Arc::new(AtomicUsize::new(0));
        let (wake, woken) = std::sync::mpsc::sync_channel(1);
        let calls = Arc::clone(&running);
        std::thread::spawn(move || {
            for () in woken {
                while calls.load(Ordering::SeqCst) > 0 {
                    std::thread::sleep(EPOCH);
                    engine.increment_epoch();
                }
            }
        });
        Self { running, wake }
    }

    pub fn tick(&self) -> Ticking<'_> {
        self.running.fetch_add(1, Ordering::SeqCst);
        // A full channel means that the thread is about to wake anyway.
        let _ = self.wake.try_send(());
        Ticking(&self.running)
    }
}

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn waiting_for_a_host_service_does_not_count() {
        let deadline = Deadline::default();
        deadline.set(Instant::now() + Duration::from_secs(1));
        deadline
            .paused(tokio::time::sleep(Duration::from_millis(1500)))
            .await;
        assert!(!deadline.has_passed());
    }
}
