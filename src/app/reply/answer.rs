//! One way to go on from a refusal: the command again, with what was in doubt made plain.

use serde_json::Value;

use super::{Example, Request};

#[derive(Clone, Debug)]
pub struct Answer {
    /// What it does, unless what it changes says that by itself.
    pub meaning: Option<String>,
    /// What it changes, such as the dice.
    pub text: String,
    /// A refusal need give only the options that change. The others are then taken from the command.
    pub request: Request,
}

impl Answer {
    /// The command of the example, with its options as text.
    pub fn new(meaning: Option<String>, text: String, example: Example) -> Self {
        Self { meaning, text, request: example.request() }
    }

    /// For a button.
    pub fn label(&self) -> String {
        let parts = self.meaning.iter().chain([&self.text]).filter(|part| !part.is_empty());
        Vec::from_iter(parts.map(String::as_str)).join(": ")
    }

    /// For where there are no buttons.
    pub fn example(&self) -> Example {
        let typed = |(name, value): (&String, &Value)| match value {
            Value::Null | Value::Bool(false) => None,
            Value::String(text) => Some((name.clone(), text.clone())),
            other => Some((name.clone(), other.to_string())),
        };
        let options = self.request.options.iter().filter_map(typed).collect();
        Example { command: self.request.command.clone(), options }
    }
}
