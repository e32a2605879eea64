//! Fetching the file that came with a Telegram message.

use crate::chat::Upload;
use crate::outside::Failure;
use crate::space::Space;
use backon::{ExponentialBuilder, Retryable};
use futures_util::TryStreamExt;
use std::{sync::Arc, time::Duration};
use synapse_core::Error;
use synapse_core::reaction::Source;
use synapse_core::sources::Media;

/// The source's later events wait for it.
const FETCHING_LASTS: Duration = Duration::from_secs(60);
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(250)).with_max_times(3);

/// The file, or why there is none.
pub(super) async fn fetch(space: &Arc<Space>, source: &Source, media: &Media) -> Result<Upload, String> {
    let token = source.reply_token.as_deref().ok_or("the source has no reply_token")?;
    let fetched = async {
        let download = || space.outside.telegram.download(token, &media.id);
        let bytes = download.retry(RETRIES).when(Failure::is_passing).await.map_err(|failure| failure.cause)?;
        let bytes = bytes.map_err(|failure| Error::unavailable(failure.cause));
        Upload::store(space, &media.name, &media.content_type, bytes).await.map_err(|error| error.detail)
    };
    tokio::time::timeout(FETCHING_LASTS, fetched).await.map_err(|_| "Telegram took too long")?
}
