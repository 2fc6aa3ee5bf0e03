//! Files, going in or coming out.

use std::io::{self, Write};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An attachment in Discord; in the terminal a file, or standard input or output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    /// Empty for a pipe or a form.
    pub name: String,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

impl File {
    pub fn unnamed(bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: String::new(), bytes: bytes.into() }
    }
}

fn to_base64<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'a, D: Deserializer<'a>>(text: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(text)?).map_err(D::Error::custom)
}

/// Writes a file that may be too large to hold, and tells what part is done as it goes.
pub type Stream = Arc<dyn Fn(&mut dyn Write, &mut dyn FnMut(f64)) -> io::Result<()> + Send + Sync>;
