//! `/book`.

mod discord;
mod terminal;
