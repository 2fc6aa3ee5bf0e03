//! Settings from the environment and from a `.env` file in the working folder.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::store::Location;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub String);

/// Not `Debug`, since it holds the token.
pub struct Config {
    file: HashMap<String, String>,
}

impl Config {
    pub fn load() -> Result<Self, ConfigError> {
        let text = match std::fs::read_to_string(".env") {
            Ok(text) => text,
            // A folder of that name is some other tool's, such as a Python environment.
            Err(_) if !std::path::Path::new(".env").is_file() => String::new(),
            Err(error) => return Err(ConfigError(format!(".env cannot be read: {error}"))),
        };
        // dotenvy's error quotes the line, which may be the token's.
        let file = dotenvy::from_read_iter(text.trim_start_matches('\u{feff}').as_bytes())
            .collect::<Result<_, _>>()
            .map_err(|_| {
                ConfigError(
                    ".env has a line that is not NAME=value; put quotes round a value with spaces"
                        .into(),
                )
            })?;
        Ok(Self { file })
    }

    /// The environment's value, or else the file's. An empty one counts as none.
    pub fn text(&self, name: &str) -> Option<String> {
        let set = |value: &String| Some(value.trim().to_owned()).filter(|value| !value.is_empty());
        std::env::var(name).ok().as_ref().and_then(set).or_else(|| set(self.file.get(name)?))
    }

    pub fn parsed<T>(&self, name: &str, example: &str) -> Result<Option<T>, ConfigError>
    where
        T: FromStr<Err: Display>,
    {
        self.text(name).map(|text| text.parse()).transpose().map_err(|cause| {
            ConfigError(format!("{name} is not valid ({cause}); it should look like {example}"))
        })
    }

    pub fn database(&self) -> Result<Location, ConfigError> {
        let url = self.text("DATABASE_URL").unwrap_or_else(|| "sqlite://oddtome.db".into());
        Location::from_str(&url).map_err(|error| ConfigError(error.to_string()))
    }
}
