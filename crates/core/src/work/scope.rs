//! The paths that a claim covers.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

const MOST_PATHS: usize = 512;
const PATH_CHARS: usize = 4096;
/// A deeper path holds its folder at this depth.
const DEPTH: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Scope {
    pub worktree: String,
    /// Relative to the worktree. None, or `""`, is all of it.
    pub paths: Vec<String>,
}

impl Scope {
    /// What cannot be compared with other paths is widened to the whole worktree, which is never too little.
    pub fn new(worktree: &str, typed: &[String]) -> Self {
        let paths: Option<Vec<String>> = typed.iter().map(|path| normal(path)).collect();
        let mut paths = paths.filter(|paths| paths.len() <= MOST_PATHS).unwrap_or_else(|| vec![String::new()]);
        let mut seen = foldhash::HashSet::default();
        paths.retain(|path| seen.insert(path.clone()));
        Self { worktree: worktree.trim().into(), paths }
    }

    /// Whether a path of one equals, or is a folder above, a path of the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        let held = other.held_keys();
        self.rival_keys().iter().any(|key| held.binary_search(key).is_ok())
    }

    /// What an index holds for this scope: "I hold this path" and "I hold something in this folder".
    pub fn held_keys(&self) -> Vec<i64> {
        self.keys(|is_the_path| if is_the_path { &[HOLDS] } else { &[HOLDS_WITHIN] })
    }

    /// A scope overlaps this one exactly if it holds one of these, so a check is a few lookups.
    pub fn rival_keys(&self) -> Vec<i64> {
        self.keys(|is_the_path| if is_the_path { &[HOLDS, HOLDS_WITHIN] } else { &[HOLDS] })
    }

    /// Sorted. `marks` gives the marks for a path itself, and for each folder above it.
    fn keys(&self, marks: impl Fn(bool) -> &'static [u8]) -> Vec<i64> {
        let root = Sha256::new_with_prefix(Sha256::digest(&self.worktree));
        let mut keys = Vec::new();
        for path in self.paths.iter().map(String::as_str).chain(self.paths.is_empty().then_some("")) {
            let mut place = root.clone();
            // File systems differ in how they compose accents.
            for segment in path.nfc().collect::<String>().split_terminator('/').take(DEPTH) {
                keys.extend(marks(false).iter().map(|&mark| key(&place, mark)));
                place = place.chain_update(segment).chain_update("/");
            }
            keys.extend(marks(true).iter().map(|&mark| key(&place, mark)));
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

const HOLDS: u8 = 0;
const HOLDS_WITHIN: u8 = 1;

fn key(place: &Sha256, mark: u8) -> i64 {
    let digest = place.clone().chain_update([mark]).finalize();
    i64::from_le_bytes(std::array::from_fn(|at| digest[at]))
}

fn normal(typed: &str) -> Option<String> {
    let path = typed.trim().replace('\\', "/");
    let has_drive =
        matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    let segments: Vec<&str> = path.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect();
    let is_outside = path.starts_with('/') || has_drive || segments.contains(&"..");
    (!is_outside && !path.contains(char::is_control) && path.chars().count() <= PATH_CHARS).then(|| segments.join("/"))
}
