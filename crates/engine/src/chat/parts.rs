use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use object_store::{ObjectStore, ObjectStoreExt, Result, path::Path};
use std::{ops::Range, sync::Arc};

const PART_BYTES: u64 = 1 << 20;

/// Each part is a request of its own, since S3's time limit covers a request's whole body, however slow its reader.
pub(crate) fn read_in_parts(
    objects: Arc<dyn ObjectStore>,
    path: Path,
    range: Range<u64>,
) -> impl Stream<Item = Result<Bytes>> + Send {
    stream::iter(range.clone().step_by(PART_BYTES as usize)).then(move |start| {
        let (objects, path, end) = (objects.clone(), path.clone(), range.end.min(start + PART_BYTES));
        async move { objects.get_range(&path, start..end).await }
    })
}
