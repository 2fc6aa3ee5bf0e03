//! A command's options, and what is suggested while one is typed.

use std::pin::Pin;

use super::reply::Options;
use super::{Call, Result};

pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// One option. Its value fills the field of the same name in its command's struct.
#[derive(Clone, Copy)]
pub struct Opt {
    pub name: &'static str,
    pub description: &'static str,
    pub kind: Kind,
    pub is_required: bool,
    /// Whether a command line takes it without its name, as it does every required option.
    pub is_positional: bool,
    pub only_in: Option<Place>,
    /// For where [`Self::description`] would be untrue.
    pub terminal_description: Option<&'static str>,
    pub suggester: Option<&'static dyn for<'a> Suggester<'a>>,
}

/// What an option takes, and the type of its field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A `String`.
    Text,
    /// A `bool`, which needs `#[serde(default)]`.
    Flag,
    /// An `Option<bool>`, for what can be turned off as well as on.
    Switch,
    /// An `i64`.
    Integer,
    /// A `String`, since a terminal takes the likes of `10k` where Discord takes an integer.
    Count,
    /// An enum with a variant for each of these words.
    Choice(&'static [&'static str]),
    /// A `RoleId`.
    Role,
    /// A user's id, as a `u64`.
    Person,
    /// A file. It has no field: the command takes it from its `Call`.
    File,
    /// Such a file of standard input, if that is not a keyboard. It is not typed.
    Piped,
    /// No field: it names the file to which the terminal writes the reply's stream.
    Output,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Chat,
    Terminal,
}

impl Kind {
    pub const fn optional(self, name: &'static str, description: &'static str) -> Opt {
        Opt {
            name,
            description,
            kind: self,
            is_required: false,
            is_positional: false,
            only_in: None,
            terminal_description: None,
            suggester: None,
        }
    }

    pub const fn required(self, name: &'static str, description: &'static str) -> Opt {
        Opt { is_required: true, ..self.optional(name, description).positional() }
    }
}

impl Opt {
    pub const fn positional(self) -> Self {
        Self { is_positional: true, ..self }
    }

    pub const fn only_in(self, place: Place) -> Self {
        Self { only_in: Some(place), ..self }
    }

    pub const fn described(self, description: &'static str) -> Self {
        Self { description, ..self }
    }

    pub const fn in_terminal(self, description: &'static str) -> Self {
        Self { terminal_description: Some(description), ..self }
    }

    /// For an option that chooses who sees the reply.
    pub const fn idle_in_terminal(self) -> Self {
        self.in_terminal("As in Discord; in a terminal it changes nothing")
    }

    pub const fn suggesting(self, suggester: &'static dyn for<'a> Suggester<'a>) -> Self {
        Self { suggester: Some(suggester), ..self }
    }
}

/// An option that is being typed.
#[derive(Clone, Copy)]
pub struct Typing<'a> {
    pub call: &'a Call,
    pub typed: &'a str,
    /// The command's other options, as far as they have been given.
    pub others: &'a Options,
}

/// Any `async fn(Typing) -> Result<Vec<Suggestion>>`.
pub trait Suggester<'a>: Sync {
    fn suggest(&self, typing: Typing<'a>) -> BoxFuture<'a, Result<Vec<Suggestion>>>;
}

impl<'a, F, Suggestions> Suggester<'a> for F
where
    F: Fn(Typing<'a>) -> Suggestions + Sync,
    Suggestions: Future<Output = Result<Vec<Suggestion>>> + Send + 'a,
{
    fn suggest(&self, typing: Typing<'a>) -> BoxFuture<'a, Result<Vec<Suggestion>>> {
        Box::pin(self(typing))
    }
}

/// One choice offered while someone types an option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The value and then ` → `, ` (` or `: `; or a row's number. By these it is known again.
    pub label: String,
    pub value: String,
    /// Whether the value only repeats what was typed, and names nothing that exists.
    pub is_echo: bool,
}

impl Suggestion {
    /// As many as Discord shows.
    pub const MAX_SHOWN: usize = 25;
    /// The longest label or value that Discord takes.
    pub const MAX_LENGTH: usize = 100;

    pub fn new(label: String, value: impl Into<String>) -> Self {
        Self { label, value: value.into(), is_echo: false }
    }

    /// Puts what was typed first, so that Enter cannot take a longer name for a new one.
    pub fn led_by(typed: &str, mut others: Vec<Self>) -> Vec<Self> {
        let typed = typed.trim();
        let same =
            others.extract_if(.., |it| it.value.to_lowercase() == typed.to_lowercase()).next();
        let new = (!typed.is_empty()).then(|| Self::echo(format!("{typed} (new)"), typed));
        same.or(new).into_iter().chain(others).collect()
    }

    pub fn echo(label: String, value: impl Into<String>) -> Self {
        Self { is_echo: true, ..Self::new(label, value) }
    }
}
