//! The one declaration of a command, from which every front end and `/help` are made.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

use super::reply::{Action, Button, Example, Line, Options, Reply, Request};
use super::{BoxFuture, Call, Error, Opt, Place, Result};

/// A struct of options that can be run. One that only a button runs needs just a path.
///
/// Buttons outlast a release, so the path and the fields' names must stay readable.
pub trait Command: DeserializeOwned + Send + 'static {
    /// Such as `roll` or `pm add`.
    const PATH: &str;
    const DESCRIPTION: &str = "";
    /// The required ones first.
    const OPTIONS: &[Opt] = &[];
    /// Commands to copy. The first is shown with any refusal that has no better one, and each that
    /// goes on with ` · ` and what it does is a line of `/help`.
    const EXAMPLES: &[&str] = &[];

    /// Whether a message in a server may run it, where the channel sees the answer.
    const MAY_BE_OVERHEARD: bool = false;

    fn run(self, call: &Call) -> impl Future<Output = Result<Reply>> + Send;

    /// Leaves out what is false or absent, since a short request fits in a button's id.
    fn request(&self) -> Request
    where
        Self: Serialize,
    {
        let mut options = if let Value::Object(it) = json!(self) { it } else { Options::new() };
        options.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
        Request { command: Self::PATH.to_owned(), options }
    }

    fn button(&self, label: impl Into<String>) -> Button
    where
        Self: Serialize,
    {
        Button::new(label, Action::Run(self.request()))
    }
}

/// A [`Command`] as data.
pub struct Declaration {
    pub path: &'static str,
    pub description: &'static str,
    pub examples: &'static [&'static str],
    pub may_be_overheard: bool,
    options: &'static [Opt],
    /// `None` if the options do not fit the command's struct.
    pub start: fn(Options, &Call) -> Option<BoxFuture<'_, Result<Reply>>>,
}

pub const fn declared<C: Command>() -> Declaration {
    Declaration {
        path: C::PATH,
        description: C::DESCRIPTION,
        examples: C::EXAMPLES,
        may_be_overheard: C::MAY_BE_OVERHEARD,
        options: C::OPTIONS,
        start: |options, call| Some(Box::pin(from_value::<C>(options.into()).ok()?.run(call))),
    }
}

impl Declaration {
    /// The last word of its path.
    pub fn name(&self) -> &'static str {
        self.path.rsplit_once(' ').map_or(self.path, |(_, name)| name)
    }

    /// Sees that a refusal comes with an example.
    pub fn explaining(&self, error: Error) -> Error {
        let Some(first) = self.examples.first() else { return error };
        error.or_example(Example::of(first))
    }

    pub fn options(&self, place: Place) -> impl Iterator<Item = &'static Opt> + Clone + use<> {
        self.options.iter().filter(move |option| option.only_in.is_none_or(|it| it == place))
    }
}

/// All that one folder of `commands` offers.
pub struct Feature {
    /// The name and description of each word that only leads to commands, such as `pm`.
    pub groups: &'static [(&'static str, &'static str)],
    pub topics: &'static [Topic],
    /// The commands that only its buttons and forms run.
    pub buttons: &'static [Declaration],
}

/// A page of `/help`, and the commands that it explains.
pub struct Topic {
    pub name: &'static str,
    /// Other words that lead here, beside the paths of its commands.
    pub aliases: &'static [&'static str],
    /// A few words for the front page.
    pub summary: &'static str,
    /// The one command to try first.
    pub example: &'static str,
    pub commands: &'static [Declaration],
    /// Makes the page round the lines of its commands.
    pub page: fn(Vec<Line>) -> Reply,
}
