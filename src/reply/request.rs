//! A command with its options, as plain data: what a front end reads and what a button holds.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::File;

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

impl Request {
    /// The request with a form's text as its option `text`, which is a [`File`] since an editor
    /// may save in any encoding.
    pub fn filled_in(mut self, text: impl Into<Vec<u8>>) -> Self {
        self.options.insert("text".into(), json!(File::unnamed(text)));
        self
    }
}
