//! Reading JSON, whoever's format it holds.

use serde::de::DeserializeOwned;

use super::error::{Cause, ReadError};
use crate::base::words::shortened;

/// Each value of a text that has one or more, as Foundry's packs have one a line.
pub fn parsed<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = Result<T, ReadError>> {
    serde_json::Deserializer::from_str(text).into_iter().map(|value| {
        value.map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = shortened(cause.trim_end_matches('.'), 200);
            Cause::Json(format!("{cause} (column {})", error.column())).at(error.line())
        })
    })
}
