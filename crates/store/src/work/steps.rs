use crate::db::Json;
use std::{iter, vec};
use synapse_core::Result;

/// Bounds what a walk holds in memory, however large its rows are.
pub(super) const STEP: usize = 64;

/// Walks rows in the order of their keys. `step` returns the [`STEP`] rows past a key, and fewer only at the end.
pub(super) fn in_steps<K: Clone, T>(
    start: K,
    mut step: impl FnMut(K) -> Result<Vec<(K, Json<T>)>>,
) -> impl Iterator<Item = Result<T>> {
    let (mut rest, mut loaded) = (Some(start), vec::IntoIter::default());
    iter::from_fn(move || {
        loop {
            if let Some((_, Json(item))) = loaded.next() {
                return Some(Ok(item));
            }
            match step(rest.take()?) {
                Ok(rows) => (rest, loaded) = (rows.get(STEP - 1).map(|(key, _)| key.clone()), rows.into_iter()),
                Err(error) => return Some(Err(error)),
            }
        }
    })
}
