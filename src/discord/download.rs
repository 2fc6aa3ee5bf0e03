//! Fetching a file that someone attached, within a size and a time.

use std::time::Duration;

use serenity::all::Attachment;

use super::Context;
use super::rest::RestError;
use crate::command::{Error, Kind, Result};
use crate::reply::File;

const PATIENCE: Duration = Duration::from_secs(15);

pub async fn download(ctx: Context<'_>, attachment: &Attachment) -> Result<File> {
    let failed = |error: reqwest::Error| {
        tracing::warn!(error = %RestError::from(error), "an attachment could not be downloaded");
        Error::input(
            "I could not download that file from Discord, so nothing was changed. Try again.",
        )
    };

    Kind::check_file_size(attachment.size.into())?;
    let request = ctx.data().rest.client.get(&attachment.url).timeout(PATIENCE);
    let mut response = request.send().await.and_then(|it| it.error_for_status()).map_err(failed)?;
    let mut bytes = Vec::with_capacity(attachment.size as usize);
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        Kind::check_file_size((bytes.len() + chunk.len()) as u64)?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(File { name: attachment.filename.clone(), bytes })
}
