//! The Git branch of a folder. Running `git` would take longer than the whole hook.

use std::fs;
use std::path::Path;

pub fn checked_out(folder: &Path) -> Option<String> {
    let top = folder.ancestors().find(|folder| folder.join(".git").exists())?;
    // In a worktree or a submodule, `.git` is a file that says where the folder is.
    let link = fs::read_to_string(top.join(".git")).ok();
    let git = link.as_deref().map_or(Some(".git"), |link| link.strip_prefix("gitdir:"))?;
    let head = fs::read_to_string(top.join(git.trim()).join("HEAD")).ok()?;
    // A repository that keeps its references in a table has this stand-in.
    head.trim().strip_prefix("ref: refs/heads/").filter(|&branch| branch != ".invalid").map(Into::into)
}
