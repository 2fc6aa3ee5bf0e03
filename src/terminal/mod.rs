//! The terminal front end: arguments in, text or JSON out, and the chart in a file.

mod arguments;
mod backup;
mod cli;
mod failure;
mod input;
mod invocation;
mod launch;
mod output;
mod render;
mod session;

use failure::Failure;
pub use launch::main;
