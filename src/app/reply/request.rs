//! A command with its options, as plain data: what a front end reads and what a button holds.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;

pub type Options = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// Its whole path, such as `pm add`.
    pub command: String,
    pub options: Options,
}

/// A form with one field of several lines.
#[derive(Clone, Debug)]
pub struct Form {
    pub title: String,
    pub label: String,
    /// What the field holds at first.
    pub text: String,
    /// What is run once it is [`Request::filled_in`].
    pub request: Request,
}

/// What was typed in a form. It is bytes, since a terminal's editor may save in any encoding.
///
/// A button that offers the text again stores it in this shape.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FormText {
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

impl Request {
    /// The request with a [`FormText`] as its option `text`.
    pub fn filled_in(mut self, text: impl Into<Vec<u8>>) -> Self {
        self.options.insert("text".into(), json!(FormText { bytes: text.into() }));
        self
    }
}

fn to_base64<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'a, D: Deserializer<'a>>(text: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(text)?).map_err(D::Error::custom)
}
