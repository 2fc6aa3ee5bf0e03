//! Fetching a file that someone attached, within a size and a time.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serenity::all::Attachment;

use super::refusal::ApiError;
use crate::app::reply::{File, Request};
use crate::app::{Call, Error, Kind, Lane, Place, Result, Ticket};
use crate::base::words::grouped;
use crate::commands;
use crate::table::limits::MAX_FILE_BYTES;

const PATIENCE: Duration = Duration::from_secs(15);

/// An attachment past this size waits for its turn.
const MAX_SMALL_FILE: u32 = 256 << 10;

/// Where an attachment is. A button that answers a question about the file stores this, not the file.
#[derive(Serialize, Deserialize)]
pub struct Upload {
    url: String,
    filename: String,
    size: u32,
}

impl From<&Attachment> for Upload {
    fn from(Attachment { url, filename, size, .. }: &Attachment) -> Self {
        Self { url: url.clone(), filename: filename.clone(), size: *size }
    }
}

#[derive(Clone, Copy)]
pub struct Downloads<'a> {
    pub client: &'a reqwest::Client,
    /// Where large files wait for their turn.
    pub large: &'a Lane,
}

/// Gives the call the request's file, if any, and a ticket to hold while a large one is in memory.
pub async fn attach(
    downloads: Downloads<'_>,
    call: &Call,
    request: &Request,
) -> Result<Option<Ticket>> {
    let mut declared = commands::find(&request.command)?.options(Place::Chat);
    let option = declared.find(|option| option.kind == Kind::File);
    let Some(upload) = option.and_then(|option| request.options.get(option.name)) else {
        return Ok(None);
    };
    let upload = Upload::deserialize(upload).or(Err(Error::Unreadable))?;
    let mut ticket = None;
    if upload.size > MAX_SMALL_FILE {
        ticket = Some(downloads.large.enter(&call.caller, false).await?);
    }
    call.attach(download(&upload, downloads.client).await?);
    Ok(ticket)
}

/// serenity's own download has neither limit.
async fn download(attachment: &Upload, client: &reqwest::Client) -> Result<File> {
    let failed = |error: reqwest::Error| {
        tracing::warn!(error = %ApiError::from(error), "an attachment could not be downloaded");
        Error::input(
            "I could not download that file from Discord, so nothing was changed. Attach it again.",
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
