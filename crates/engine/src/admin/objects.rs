//! Takes files from one store to another, as streams, and reads each back.

use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::{ObjectStore, ObjectStoreExt, buffered::BufWriter, path::Path};
use sha2::{Digest, Sha256};
use std::sync::Arc;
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
        let object = match self.from.get(path).await {
            Ok(object) if object.meta.size == file.size => object,
            Ok(_) | Err(object_store::Error::NotFound { .. }) => return Ok(false),
            Err(error) => return Err(Error::storage(error)),
        };
        let Some(to) = &self.to else { return Ok(true) };
        let mut writer = BufWriter::new(to.clone(), path.clone()).with_max_concurrency(1);
        let (mut parts, mut written) = (object.into_stream(), Sha256::new());
        while let Some(part) = parts.try_next().await.map_err(Error::storage)? {
            written.update(&part);
            writer.put(part).await.map_err(Error::storage)?;
        }
        writer.shutdown().await.map_err(Error::storage)?;

        let parts = to.get(path).await.map_err(Error::storage)?.into_stream();
        let found = parts.try_fold(Sha256::new(), async |found, part| Ok(found.chain_update(part)));
        match found.await.map_err(Error::storage)?.finalize() == written.finalize() {
            true => Ok(true),
            false => Err(Error::conflict(format!("the copy of the file {} differs from the original", file.id))),
        }
    }
}
