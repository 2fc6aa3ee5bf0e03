//! Fetching a file that someone attached, within a size and a time.

use std::time::Duration;

use serenity::all::Attachment;

use super::Context;
use super::rest::RestError;
use crate::app::{Error, Result};
use crate::words::grouped;

const PATIENCE: Duration = Duration::from_secs(15);

/// The attachment's bytes, if there are no more than `limit`.
pub async fn download(ctx: Context<'_>, attachment: &Attachment, limit: usize) -> Result<Vec<u8>> {
    let within_limit = |size: usize| {
        if size <= limit {
            return Ok(());
        }
        Err(Error::input(format!(
            "That file has {} bytes, and the limit is {} MiB ({} bytes). Split it up.",
            grouped(size),
            limit >> 20,
            grouped(limit)
        )))
    };
    let failed = |error: reqwest::Error| {
        tracing::warn!(error = %RestError::from(error), "an attachment could not be downloaded");
        Error::input(
            "I could not download that file from Discord, so nothing was changed. Try again.",
        )
    };

    within_limit(attachment.size as usize)?;
    let request = ctx.data().rest.client.get(&attachment.url).timeout(PATIENCE);
    let mut response = request.send().await.and_then(|it| it.error_for_status()).map_err(failed)?;
    let mut bytes = Vec::with_capacity(attachment.size as usize);
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        within_limit(bytes.len() + chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}
