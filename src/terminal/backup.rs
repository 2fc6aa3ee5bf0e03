//! `oddtome backup`.

use std::path::Path;

use serde_json::json;

use super::cli::Common;
use super::{Failure, output, render, session};
use crate::config::Config;
use crate::reply::{Line, Reply};
use crate::store::StoreError;

pub fn back_up(config: &Config, file: &Path, common: &Common) -> Result<(), Failure> {
    let name = render::path(file);
    if file.exists() {
        return Err(Failure::BadInput(format!(
            "{name} exists already, and a backup never overwrites. Choose a new name."
        )));
    }
    // Absolute, so that SQLite cannot take the name for a `file:` address or for `:memory:`.
    let absolute = std::path::absolute(file).ok();
    let Some(copy) = absolute.as_deref().and_then(Path::to_str) else {
        return Err(Failure::BadInput(format!("{name} is not a file name that SQLite can use.")));
    };
    let database = config.database().map_err(Failure::other)?;
    session::runtime()?.block_on(database.back_up(copy)).map_err(|error| {
        // Half a copy would pass for a backup. The file is ours: it was not there a moment ago.
        let _ = std::fs::remove_file(file);
        match error {
            StoreError::Unwritable => Failure::other(format!(
                "{name} cannot be written; check that its folder exists and has room"
            )),
            _ => Failure::other(error),
        }
    })?;
    let reply = Reply::private().line(Line::from("Backed up to ").user(&name));
    output::show(&reply.json(json!({ "file": file.to_string_lossy() })), common)
}
