//! What a use case answers with, in terms that belong to no front end.

mod example;
mod line;

use std::fmt;
use std::sync::Arc;

pub use example::Example;
pub use line::{Line, Span, Style, on_one_line};
use serde::{Deserialize, Serialize};

use super::action::{Action, Button};
use crate::chart::Chart;

/// A use case's answer. One that waits behind a button is stored without its file and its JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub audience: Audience,
    pub blocks: Vec<Block>,
    /// Small print, such as the seed. It is shown as it is, with no styles.
    pub footer: Option<String>,
    pub chart: Option<Chart>,
    pub buttons: Vec<Button>,
    #[serde(skip)]
    pub file: Option<File>,
    #[serde(skip)]
    pub delivery: Delivery,
    #[serde(skip)]
    pub json: Option<Json>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    #[default]
    Channel,
    /// Only the person who asked.
    Private,
}

impl Audience {
    pub fn private_if(private: bool) -> Self {
        if private { Self::Private } else { Self::Channel }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    /// Bold throughout.
    Title(Line),
    Line(Line),
    Warning(Line),
    /// Anyone's lines in a fixed-width face, so that columns and pointers line up.
    Fixed(Vec<String>),
}

/// An attachment in Discord, and standard output in the terminal.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub enum Delivery {
    #[default]
    NewMessage,
    /// Takes the place of the message whose button was pressed, as a new page does. A private
    /// reply never replaces a public message: it is sent as a new one.
    Replace,
    /// Opens a form, and shows nothing else.
    Form(Box<Form>),
}

/// A form with one field of several lines.
#[derive(Clone, Debug)]
pub struct Form {
    pub title: String,
    pub label: String,
    /// What the field holds at first: at most [`Form::ROOM`] UTF-16 units.
    pub text: String,
    /// What is run with the submitted text.
    pub action: Action,
}

impl Form {
    pub const ROOM: usize = 4_000;
}

/// A use case's result, serialised only if `--json` asks for it.
#[derive(Clone)]
pub struct Json(Arc<dyn Fn() -> serde_json::Result<String> + Send + Sync>);

impl Json {
    pub fn text(&self) -> serde_json::Result<String> {
        (self.0)()
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Json")
    }
}

impl Reply {
    /// What the [`Line::size`]s of a chat reply may add up to, leaving room for Reveal's line.
    /// Past Discord's limit, the end of a reply is moved to an attached text file.
    pub const ROOM: usize = 3_800;

    pub fn public() -> Self {
        Self::default()
    }

    pub fn private() -> Self {
        Self::default().to(Audience::Private)
    }

    pub fn to(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    pub fn title(self, line: impl Into<Line>) -> Self {
        self.block(Block::Title(line.into()))
    }

    pub fn line(self, line: impl Into<Line>) -> Self {
        self.block(Block::Line(line.into()))
    }

    pub fn lines(self, lines: impl IntoIterator<Item = Line>) -> Self {
        lines.into_iter().fold(self, Self::line)
    }

    pub fn warning(self, line: impl Into<Line>) -> Self {
        self.block(Block::Warning(line.into()))
    }

    pub fn fixed(self, lines: Vec<String>) -> Self {
        self.block(Block::Fixed(lines))
    }

    pub fn footer(self, text: impl Into<String>) -> Self {
        Self { footer: Some(text.into()), ..self }
    }

    pub fn chart(self, chart: Chart) -> Self {
        Self { chart: Some(chart), ..self }
    }

    /// Adds a button. The terminal shows none.
    pub fn button(mut self, button: Button) -> Self {
        self.buttons.push(button);
        self
    }

    pub fn file(self, name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { file: Some(File { name: name.into(), bytes }), ..self }
    }

    pub fn delivered(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }

    /// Sets what `--json` prints, which must be an object.
    pub fn json(self, result: impl Serialize + Send + Sync + 'static) -> Self {
        Self { json: Some(Json(Arc::new(move || serde_json::to_string(&result)))), ..self }
    }

    fn block(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }
}
