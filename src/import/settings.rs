//! A table's settings as `style: deck` lines, which CSV and Markdown carry as comments.

use serde::{Deserialize, Serialize};

use super::error::Cause;
use super::notes::excerpt;
use crate::table::{Access, Drawn, Leftover, Style};

/// The settings that a file states.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The text of the default choice.
    pub default: Option<String>,
    /// What becomes of the chance that the rows leave.
    pub leftover: Option<Leftover>,
    /// How rows are drawn.
    pub style: Option<Style>,
    /// Who may see and edit the table.
    pub access: Option<Access>,
    /// The cards that are out of a deck.
    pub drawn: Drawn,
}

impl Settings {
    /// Takes in a comment, and says whether it was a setting.
    pub(super) fn read(&mut self, comment: &str) -> Result<bool, Cause> {
        let Some((key, value)) = comment.split_once(':') else { return Ok(false) };
        let value = value.trim();
        match key.trim() {
            "default" => self.default = Some(value.to_owned()),
            "leftover" => self.leftover = Some(parsed("leftover", value, "default or reroll")?),
            "style" => self.style = Some(parsed("style", value, "repeat, deck or drops")?),
            "access" => self.access = Some(parsed("access", value, "locked, open or secret")?),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn parsed<T: serde::de::DeserializeOwned>(
    setting: &'static str,
    value: &str,
    values: &'static str,
) -> Result<T, Cause> {
    serde_json::from_value(value.to_lowercase().into()).map_err(|_| Cause::UnknownSetting {
        setting,
        value: excerpt(value),
        values,
    })
}
