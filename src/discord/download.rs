//! Fetching a file that someone attached, within a size and a time.

use std::time::Duration;

use serenity::all::Attachment;

use super::refusal::ApiError;
use crate::app::reply::File;
use crate::app::{Error, Result};
use crate::base::words::grouped;
use crate::table::limits::MAX_FILE_BYTES;

const PATIENCE: Duration = Duration::from_secs(15);

/// serenity's own download has neither limit.
pub async fn download(attachment: &Attachment, client: &reqwest::Client) -> Result<File> {
    let failed = |error: reqwest::Error| {
        tracing::warn!(error = %ApiError::from(error), "an attachment could not be downloaded");
        Error::input(
            "I could not download that file from Discord, so nothing was changed. Try again.",
        )
    };

    let size = attachment.size as usize;
    check_size(size)?;
    let request = client.get(&attachment.url).timeout(PATIENCE);
    let mut response = request.send().await.and_then(|it| it.error_for_status()).map_err(failed)?;
    let mut bytes = Vec::with_capacity(size);
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        check_size(bytes.len() + chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(File { name: attachment.filename.clone(), bytes })
}

fn check_size(bytes: usize) -> Result<()> {
    let [size, limit] = [bytes, MAX_FILE_BYTES].map(grouped);
    let cause = || {
        format!("That file has {size} bytes, and the limit is 8 MiB ({limit} bytes). Split it up.")
    };
    if bytes <= MAX_FILE_BYTES { Ok(()) } else { Err(Error::input(cause())) }
}
