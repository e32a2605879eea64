//! A commit whose answer was lost may have taken effect, and none of what was to follow it has happened.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[derive(Default)]
pub(crate) struct Doubt {
    is_open: AtomicBool,
    pub on_settled: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Doubt {
    pub fn raise(&self) {
        self.is_open.store(true, SeqCst);
    }

    pub fn is_open(&self) -> bool {
        self.is_open.load(SeqCst)
    }

    /// For when the writer has connected again. A hub that runs alone then has the lock that its old connection held,
    /// so that commit has ended one way or the other.
    pub fn settle(&self) {
        if self.is_open.swap(false, SeqCst) {
            self.on_settled.get().into_iter().for_each(|catch_up| catch_up());
        }
    }
}
