//! A target, and on the next line a name to try it on.

#![no_main]

use synapse_core::target::{self, Matcher};

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let (target, name) = lines.split_once('\n').unwrap_or((lines, "shop/api"));
    assert!(!(target::is_everyone(target) && target::is_directed(target)));
    for address in target::parts(target).unwrap_or_default() {
        let matcher = Matcher::new(address);
        assert!(matcher.matches(address));
        assert!(!matcher.matches(name) || target::is_pattern(address) || name == address);
    }
});
