//! `/help`: a short page on each topic, with examples to copy. A topic is one file here.

mod book;
mod dice;
mod files;
mod settings;
mod tables;

use super::reply::{Example, Line, Reply};
use super::{Call, Error, Result, Suggestion, UseCase};
use crate::words::{closest, shortened};

/// In the order of the front page.
const TOPICS: &[Topic] = &[
    book::TOPIC,
    dice::ROLL,
    dice::ODDS,
    dice::GAMES,
    dice::MACROS,
    tables::TOPIC,
    files::TOPIC,
    settings::TOPIC,
];

struct Topic {
    name: &'static str,
    /// Other words that lead here, such as the names of its commands.
    aliases: &'static [&'static str],
    /// A few words for the front page.
    summary: &'static str,
    /// The one command to try first.
    example: fn() -> Example,
    page: fn() -> Reply,
}

/// A line of a page: a command to copy, and what it does.
fn explained(example: Example, meaning: &str) -> Line {
    Line::new().example(example).text(format!(" · {meaning}"))
}

pub struct Help {
    pub topic: Option<String>,
}

impl UseCase for Help {
    fn example() -> Example {
        Example::of("help").argument("topic", TOPICS[0].name)
    }

    async fn run(self, _: &Call) -> Result<Reply> {
        let Some(typed) = self.topic else { return Ok(front_page()) };
        let typed = typed.trim().trim_start_matches('/').to_lowercase();
        let named = |name: &str| TOPICS.iter().find(|topic| topic.names().any(|it| it == name));
        // "book read" leads to the book's page, unless it has a page of its own.
        let topic = named(&typed).or_else(|| named(typed.split_whitespace().next()?));
        topic.map(|topic| (topic.page)()).ok_or_else(|| unknown(&typed))
    }
}

impl Topic {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

/// The topics that match what has been typed so far.
pub fn suggest_topics(typed: &str) -> Vec<Suggestion> {
    let typed = typed.trim().to_lowercase();
    let matching = TOPICS.iter().filter(|topic| topic.names().any(|name| name.contains(&typed)));
    let suggestion = |topic: &Topic| Suggestion {
        label: format!("{}: {}", topic.name, topic.summary),
        value: topic.name.to_owned(),
    };
    matching.map(suggestion).collect()
}

fn front_page() -> Reply {
    let entry = |topic: &Topic| {
        let heading = Line::new().bold(topic.name).text(format!(": {}", topic.summary));
        [heading, Line::new().example((topic.example)())]
    };
    Reply::private()
        .title("oddtome · the bot that knows the odds")
        .lines(TOPICS.iter().flat_map(entry))
        .line("")
        .line(Line::from("Each has a page: ").example(Help::example()))
}

fn unknown(typed: &str) -> Error {
    let guess = closest(typed, TOPICS.iter().flat_map(Topic::names))
        .map_or_else(String::new, |name| format!(" Did you mean “{name}”?"));
    let names: Vec<_> = TOPICS.iter().map(|topic| topic.name).collect();
    Error::input(format!(
        "There is no help on “{}”.{guess} The topics are {}.",
        shortened(typed, 50),
        names.join(", ")
    ))
}
