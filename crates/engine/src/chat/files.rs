//! Files go to and from the file store as streams, so their size costs no memory.

use super::read_in_parts;
use crate::hub::Services;
use crate::space::Space;
use crate::{Caller, secret};
use bytes::Bytes;
use foldhash::HashMap;
use futures_util::{Stream, TryStreamExt};
use object_store::{ObjectStore, ObjectStoreExt, buffered::BufWriter, path::Path};
use sha2::{Digest, Sha256};
use std::{ops::Range, path::PathBuf, pin::pin, sync::Arc, time::Duration};
use synapse_core::chat::{File, Files};
use synapse_core::reaction::{Context, Turn};
use synapse_core::{Error, FileId, Limits, MessageId, Result, Timestamp};
use synapse_store::chat::files;
use tokio::io::AsyncWriteExt;

/// The least that S3 takes.
const BUCKET_PART_BYTES: usize = 5 << 20;
const FOLDER_PART_BYTES: usize = 256 << 10;
const SYNCED_EVERY_BYTES: u64 = 1 << 20;
/// After a crash, an object that no message came to hold is removed this long after its upload began.
const UPLOAD_LASTS: Duration = Duration::from_secs(24 * 60 * 60);

/// A file that is on disk. It is removed again unless a message holds it by the time this is dropped.
pub struct Upload {
    pub(super) file: File,
    pub(super) key: String,
    pub(super) digest: String,
    space: Arc<Space>,
}

impl Upload {
    pub(crate) async fn store(
        space: &Arc<Space>,
        name: &str,
        content_type: &str,
        bytes: impl Stream<Item = Result<Bytes>>,
    ) -> Result<Self> {
        let key = format!("{}/{}", space.id, secret::random());
        if !space.shares_files {
            return Err(Error::conflict(
                "this hub has several nodes and no files_url, so a file would reach only one; its operator must set that",
            ));
        }
        let expected = key.clone();
        space.store.write_hub(move |db, now| files::expect_object(db, &expected, now + UPLOAD_LASTS)).await?;
        let file =
            File { id: FileId::default(), name: File::clean_name(name), content_type: content_type.into(), size: 0 };
        let mut upload = Upload { file, key, digest: String::new(), space: space.clone() };
        let part_bytes = if space.files_folder.is_some() { FOLDER_PART_BYTES } else { BUCKET_PART_BYTES };
        let mut writer = BufWriter::with_capacity(space.objects.clone(), Path::from(&*upload.key), part_bytes)
            .with_max_concurrency(1);
        let (mut bytes, mut hasher, most) = (pin!(bytes), Sha256::new(), space.limits.file_bytes);
        let copy = async {
            while let Some(part) = bytes.try_next().await? {
                upload.file.size += part.len() as u64;
                if upload.file.size > most as u64 {
                    return Err(Error::over_limit("the file", "file_bytes", format_args!("{most} bytes")));
                }
                hasher.update(&part);
                let is_sync_due = upload.file.size % SYNCED_EVERY_BYTES < part.len() as u64;
                writer.put(part).await.map_err(Error::storage)?;
                match &space.files_folder {
                    Some(folder) if is_sync_due => sync_so_far(unfinished(folder, &upload.key)).await?,
                    _ => tokio::task::yield_now().await,
                }
            }
            Ok(())
        };
        if let Err(error) = copy.await {
            // S3 would keep the parts so far, and bill for them.
            _ = writer.abort().await;
            return Err(error);
        }
        writer.shutdown().await.map_err(Error::storage)?;
        upload.digest = hex::encode(hasher.finalize());
        Ok(upload)
    }
}

/// Where the file store writes an upload until it is whole. It neither lists nor deletes that file.
fn unfinished(folder: &std::path::Path, key: &str) -> PathBuf {
    folder.join(format!("{key}#1"))
}

/// One sync at the end of a large file would hold up the database's, which share the disk.
async fn sync_so_far(file: PathBuf) -> Result<()> {
    let file = tokio::fs::File::options().write(true).open(file).await.map_err(Error::storage)?;
    file.sync_data().await.map_err(Error::storage)
}

impl Drop for Upload {
    fn drop(&mut self) {
        let key = std::mem::take(&mut self.key);
        drop(self.space.store.write_hub(move |db, _| files::give_up_object(db, &key)));
    }
}

pub struct Download {
    pub file: File,
    path: Path,
    objects: Arc<dyn ObjectStore>,
}

impl Download {
    /// For the hub's own use: it does not ask who may read the file.
    pub(crate) async fn find(space: &Space, id: FileId) -> Result<Option<Self>> {
        let found = space.store.read(move |db| files::find(db, id)).await?;
        Ok(found.map(|(file, _, key)| Self { file, path: key.into(), objects: space.objects.clone() }))
    }

    pub fn read(self, range: Range<u64>) -> impl Stream<Item = Result<Bytes>> + Send {
        read_in_parts(self.objects, self.path, range).map_err(Error::storage)
    }
}

impl Caller {
    /// Stores the file that follows the `earlier` ones of its request.
    pub async fn upload(
        &self,
        earlier: &[Upload],
        name: &str,
        content_type: &str,
        bytes: impl Stream<Item = Result<Bytes>>,
    ) -> Result<Upload> {
        check_count(earlier.len() + 1, &self.space.limits)?;
        Upload::store(&self.space, name, content_type, bytes).await
    }

    pub async fn files(&self, id: MessageId) -> Result<Files> {
        let entry = self.read(move |db, caller| caller.party().message(db, &caller.space.workspace(), id)).await?;
        Ok(Files { files: entry.message.files })
    }

    pub async fn download(&self, id: FileId) -> Result<Download> {
        self.read(move |db, caller| {
            let missing = || Error::not_found(format!("there is no file {id} that you may read"));
            let (file, message, key) = files::find(db, id)?.ok_or_else(missing)?;
            caller
                .party()
                .message(db, &caller.space.workspace(), message)
                .map_err(|error| error.or_missing(missing))?;
            Ok(Download { file, path: key.into(), objects: caller.space.objects.clone() })
        })
        .await
    }
}

/// The bytes of the images that a model is to see.
pub(crate) async fn read_images(space: &Space, context: &Context) -> Result<HashMap<FileId, Bytes>> {
    let mut read = HashMap::default();
    for turn in &context.turns {
        let Turn::User { images, .. } = turn else { continue };
        for &File { id, size, .. } in images {
            if let Some((_, _, key)) = space.store.read(move |db| files::find(db, id)).await? {
                read.insert(id, space.objects.get_range(&key.into(), 0..size).await.map_err(Error::storage)?);
            }
        }
    }
    Ok(read)
}

pub(super) fn check_count(count: usize, limits: &Limits) -> Result<()> {
    if count > limits.files_per_message {
        return Err(Error::over_limit("the number of files", "files_per_message", limits.files_per_message));
    }
    Ok(())
}

pub(crate) async fn remove_loose_objects(services: &Services) -> Result<()> {
    for key in services.store.read(|db| files::objects_to_remove(db, Timestamp::now())).await? {
        if let Some(folder) = &services.files_folder {
            _ = tokio::fs::remove_file(unfinished(folder, &key)).await;
        }
        match services.objects.delete(&Path::from(&*key)).await {
            Ok(()) | Err(object_store::Error::NotFound { .. }) => {}
            Err(error) => return Err(Error::storage(error)),
        }
        services.store.write_hub(move |db, _| files::forget_object(db, &key)).await?;
    }
    Ok(())
}
