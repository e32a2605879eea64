//! Takes files from one store to another, as streams, and reads each back.

use crate::chat::read_in_parts;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::{ObjectStore, ObjectStoreExt, buffered::BufWriter, path::Path};
use sha2::{Digest, Sha256};
use std::{pin::pin, sync::Arc};
use synapse_core::{Error, Result, chat::File};
use synapse_store::transfer::{Progress, Stage};
use tokio::io::AsyncWriteExt;

const FILES_AT_ONCE: usize = 8;

pub(super) struct Carrier {
    pub from: Arc<dyn ObjectStore>,
    /// Without it, each file is only looked for.
    pub to: Option<Arc<dyn ObjectStore>>,
}

impl Carrier {
    /// Returns the files that are missing, or not of their size.
    pub async fn carry_all(&self, files: &[(File, String)], progress: Progress<'_>) -> Result<Vec<File>> {
        let (total, mut done, mut missing) = (files.iter().map(|(file, _)| file.size).sum(), 0, Vec::new());
        let carried = stream::iter(files).map(async |(file, key)| (file, self.carry(&Path::from(&**key), file).await));
        let mut carried = carried.buffer_unordered(FILES_AT_ONCE);
        while let Some((file, was_there)) = carried.next().await {
            missing.extend((!was_there?).then(|| file.clone()));
            done += file.size;
            progress(Stage::Files, done, total);
        }
        Ok(missing)
    }

    async fn carry(&self, path: &Path, file: &File) -> Result<bool> {
        match self.from.head(path).await {
            Ok(object) if object.size == file.size => {}
            Ok(_) | Err(object_store::Error::NotFound { .. }) => return Ok(false),
            Err(error) => return Err(Error::storage(error)),
        }
        let Some(to) = &self.to else { return Ok(true) };
        let read = |objects: &Arc<_>| read_in_parts(Arc::clone(objects), path.clone(), 0..file.size);
        let mut writer = BufWriter::new(to.clone(), path.clone()).with_max_concurrency(1);
        let (mut parts, mut written) = (pin!(read(&self.from)), Sha256::new());
        while let Some(part) = parts.next().await {
            // A hub that is serving may have deleted it meanwhile.
            if let Err(object_store::Error::NotFound { .. }) = part {
                return writer.abort().await.map(|()| false).map_err(Error::storage);
            }
            let part = part.map_err(Error::storage)?;
            written.update(&part);
            writer.put(part).await.map_err(Error::storage)?;
        }
        writer.shutdown().await.map_err(Error::storage)?;

        let found = read(to).try_fold(Sha256::new(), async |found, part| Ok(found.chain_update(part)));
        match found.await.map_err(Error::storage)?.finalize() == written.finalize() {
            true => Ok(true),
            false => Err(Error::conflict(format!("the copy of the file {} differs from the original", file.id))),
        }
    }
}
