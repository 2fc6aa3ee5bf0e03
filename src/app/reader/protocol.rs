//! What the bot and its reader process agree on.
//!
//! The child gets the reader as one line of JSON and then the file's bytes. It answers with the
//! JSON of the reader's result.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The child's first argument. The second is the reader's name.
pub const READER_FLAG: &str = "--read-for-parent";

pub const MAX_MEGABYTES: u64 = 256;
/// Of processor time, so that a file is refused or not however busy the machine is.
pub const MAX_SECONDS: u64 = 10;

/// One way to read a file, with whatever it needs to know beside the bytes.
pub trait FileReader: Serialize + DeserializeOwned + Send + 'static {
    /// The name by which `commands::read_file` finds it.
    const NAME: &str;
    type Output: Serialize + DeserializeOwned + Send + 'static;

    /// The error is told to the person who sent the file.
    fn read(self, bytes: &[u8]) -> Result<Self::Output, String>;
}
