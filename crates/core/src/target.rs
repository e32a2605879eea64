//! Targets: comma-separated addresses, each a name, a project, a role or a shell pattern over them.

use crate::{Error, Result, name};

const MAX_PARTS: usize = 256;

/// Whether `target` means everyone.
pub fn is_everyone(target: &str) -> bool {
    let target = target.trim();
    target.is_empty() || target.eq_ignore_ascii_case(name::ALL)
}

/// The addresses of a target, with each sidecar replaced by the name that it listens for.
pub fn parts(target: &str) -> Result<Vec<&str>> {
    let parts: Vec<&str> =
        target.split(',').map(str::trim).filter(|part| !part.is_empty()).map(name::owner).take(MAX_PARTS + 1).collect();
    if parts.is_empty() {
        return Err(Error::bad_request("the target names no one"));
    }
    if parts.len() > MAX_PARTS || parts.iter().any(|part| part.len() > name::MAX_GUEST_BYTES) {
        let most = name::MAX_GUEST_BYTES;
        return Err(Error::bad_request(format!("a target has at most {MAX_PARTS} addresses of {most} bytes each")));
    }
    Ok(parts)
}

/// Only a directed chat reaches mailboxes and dead letters.
pub fn is_directed(target: &str) -> bool {
    !is_everyone(target) && !target.contains('*')
}

pub fn is_pattern(address: &str) -> bool {
    address.contains(['*', '?', '['])
}

/// One address of a target, ready to be tried on many names. Case matters, and `*` crosses `/`.
pub struct Matcher<'a> {
    address: &'a str,
    pattern: Option<glob::Pattern>,
}

impl<'a> Matcher<'a> {
    pub fn new(address: &'a str) -> Self {
        if !is_pattern(address) {
            return Self { address, pattern: None };
        }
        // To glob, `**` is about folders. A pattern that it cannot read, such as `[`, is plain text.
        let mut signs: Vec<char> = address.chars().collect();
        signs.dedup_by(|next, previous| *next == '*' && *previous == '*');
        Self { address, pattern: glob::Pattern::new(&String::from_iter(signs)).ok() }
    }

    pub fn matches(&self, candidate: &str) -> bool {
        candidate == self.address || self.pattern.as_ref().is_some_and(|pattern| pattern.matches(candidate))
    }
}
