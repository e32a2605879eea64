//! What `admin backup`, `restore` and `migrate` show of a copy.

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use synapse_engine::{Copied, Stage, for_the_operator};

pub type Watcher = Box<dyn Fn(Stage, u64, u64) + Send + Sync>;

/// Runs `copy` under a progress bar, and says what came of it and what to do `next`.
pub async fn run(copy: impl AsyncFnOnce(Watcher) -> anyhow::Result<Copied>, next: &str) -> anyhow::Result<()> {
    // The copy holds the key that signs logins.
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
    let bar = ProgressBar::no_length();
    let copied = copy(watcher(bar.clone())).await;
    bar.finish_and_clear();
    let Copied { rows, files, lost } = copied.map_err(for_the_operator)?;
    println!("Copied and verified. Rows: {rows}; files: {files}.\n{next}");
    lost.iter().for_each(|file| eprintln!("the original has lost the file {} ({:?})", file.id, file.name));
    ensure!(lost.is_empty(), "the copy is complete but for lost files: {}", lost.len());
    Ok(())
}

fn watcher(bar: ProgressBar) -> Watcher {
    let shown = AtomicU8::new(u8::MAX);
    Box::new(move |stage, done, total| {
        if shown.swap(stage as u8, Relaxed) != stage as u8 {
            let (title, amounts) = match stage {
                Stage::CopyingRows => ("Copying rows", "{human_pos}/{human_len}"),
                Stage::VerifyingRows => ("Verifying rows", "{human_pos}/{human_len}"),
                Stage::Files => ("Files", "{bytes}/{total_bytes}"),
            };
            let style = ProgressStyle::with_template(&format!("{title:15}{{wide_bar}} {amounts}, {{eta}} left"));
            bar.reset();
            bar.set_style(style.expect("the template is well formed"));
            bar.set_length(total);
        }
        bar.set_position(done);
    })
}
