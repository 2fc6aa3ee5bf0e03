//! Files, going in or coming out.

use std::io::{self, Write};
use std::sync::Arc;

/// An attachment in Discord; in the terminal a file, or standard input or output.
#[derive(Clone, Debug)]
pub struct File {
    /// Empty for a pipe or a form.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn unnamed(bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: String::new(), bytes: bytes.into() }
    }
}

/// Writes a file that may be too large to hold, and tells what part is done as it goes.
pub type Stream = Arc<dyn Fn(&mut dyn Write, &mut dyn FnMut(f64)) -> io::Result<()> + Send + Sync>;
