//! Whose a holder is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::ids::UserId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    /// No one has yet looked who plays a character of its name.
    #[default]
    Unsettled,
    Nobody,
    /// Only they and the GMs take from it.
    Player(UserId),
}

/// The owner of each holder, by the holder's name in lower case.
pub type Owners = BTreeMap<String, Owner>;
