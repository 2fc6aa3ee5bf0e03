//! The options that several of the commands share.

use super::suggest;
use crate::app::{Kind, Opt};

pub const TABLE: Opt =
    Kind::Text.required("table", "The table's name").suggesting(&suggest::tables);
pub const ROW: Opt = Kind::Text
    .required("choice", "The row's text, or its number, like #3")
    .suggesting(&suggest::rows);
pub const ACCESS: Opt = Kind::Choice(&["locked", "open", "secret"])
    .optional("access", "Who may see and edit the table");
