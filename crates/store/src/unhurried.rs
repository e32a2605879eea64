use std::sync::LazyLock;
use synapse_core::{Error, Result};
use tokio::runtime::{Builder, Runtime};

/// Only its pool of blocking threads is used.
static THREADS: LazyLock<Runtime> = LazyLock::new(|| {
    let mut threads = Builder::new_current_thread();
    // Elsewhere, this would lower the priority of the whole process.
    #[cfg(target_os = "linux")]
    threads.on_thread_start(|| _ = rustix::process::nice(10));
    threads.thread_name("unhurried").build().expect("a runtime without drivers needs nothing of the system")
});

/// Runs heavy work on a thread that gives way to all that callers are waiting for.
pub async fn unhurried<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    THREADS.spawn_blocking(work).await.map_err(Error::bug)
}
