//! The terminal front end: arguments in, text or JSON out, and the chart in a file.

mod arguments;
mod backup;
mod cli;
mod commands;
mod failure;
mod input;
mod output;
mod render;
mod session;

pub use backup::{back_up, copy_to};
pub use cli::{Cli, Mode, Own};
pub use failure::Failure;
pub use output::print;
pub use session::play;
