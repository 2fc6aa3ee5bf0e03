//! `oddtome backup` and `oddtome copy`.

use std::path::Path;

use serde_json::json;

use super::cli::Common;
use super::{Failure, output, render, session};
use crate::app::reply::{Line, Reply};
use crate::base::words::counted;
use crate::config::Config;
use crate::store::copy::{self, CopyError};
use crate::store::{Location, StoreError};

pub fn back_up(config: &Config, file: &Path, common: &Common) -> Result<(), Failure> {
    if file.to_string_lossy().contains("://") {
        return Err(Failure::BadInput(
            "A backup takes a file's name. For an address, use oddtome copy.".into(),
        ));
    }
    let name = render::path(file);
    if file.exists() {
        return Err(Failure::BadInput(format!(
            "{name} exists already, and a backup never overwrites. Choose a new name."
        )));
    }
    // Absolute, so that SQLite cannot take the name for a `file:` address or for `:memory:`.
    let absolute = std::path::absolute(file).ok();
    let Some(absolute) = absolute.as_deref().and_then(Path::to_str) else {
        return Err(Failure::BadInput(format!("{name} is not a file name that SQLite can use.")));
    };
    let database = config.database().map_err(Failure::other)?;
    session::runtime()?.block_on(copy::back_up(&database, absolute)).map_err(|error| {
        // Half a copy would pass for a backup. The file is ours: it was not there a moment ago.
        let _ = std::fs::remove_file(file);
        match error {
            CopyError::Target(StoreError::Unwritable) => Failure::other(format!(
                "{name} cannot be written; check that its folder exists and has room"
            )),
            _ => Failure::other(error),
        }
    })?;
    let reply = Reply::private().line(Line::from("Backed up to ").user(&name));
    output::show(&reply.json(json!({ "file": file.to_string_lossy() })), common)
}

pub fn copy_to(config: &Config, url: &str, common: &Common) -> Result<(), Failure> {
    // The address is never quoted, since it may hold a password.
    let is_plain_name = !url.contains([':', '=', '@']);
    let is_named = ["sqlite:", "postgres://", "postgresql://"].iter().any(|it| url.starts_with(it));
    let target: Location = url.parse().ok().filter(|_| is_plain_name || is_named).ok_or_else(|| {
        Failure::BadInput("The destination must look like sqlite://new.db or postgres://user:password@host/oddtome?sslmode=verify-full.".into())
    })?;
    let source = config.database().map_err(Failure::other)?;
    let rows = session::runtime()?.block_on(copy::copy(&source, &target)).map_err(|error| match error {
        CopyError::Target(StoreError::Unwritable) => Failure::other(format!("{target} cannot be written; check that its folder exists and has room")),
 CopyError::NotEmpty => Failure::BadInput("The destination holds data already, and a copy never overwrites. Choose an empty one.".into()),
        _ => Failure::other(error),
    })?;
    let done =
        Line::from(format!("Copied {} from ", counted(rows, "row"))).user(source.to_string());
    let reply = Reply::private()
        .line(done.text(" to ").user(target.to_string()).text(", and checked the copy."))
        .line("To use it, point DATABASE_URL at it.");
    output::show(&reply.json(json!({ "rows": rows })), common)
}
