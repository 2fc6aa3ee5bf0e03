//! Why a command gave no result, and what the person is told.

use std::fmt::{self, Display};

use super::reply::{Answer, Audience, Button, Example, Line, Reply, Tone};
use crate::chart::ChartError;
use crate::store::StoreError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be met as it stands. It may hold a person's text, so it is never logged.
    #[error("the request was refused")]
    Refused(Box<Refusal>),
    #[error("the request names no command, or its options do not suit the command")]
    Unreadable,
    #[error("this person has too much running")]
    PersonBusy,
    #[error("too much is waiting")]
    BotBusy,
    #[error("what the command read was changed before it had finished")]
    Overtaken,
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A fault of ours. It is logged, so it must hold no one's text.
    #[error("{0}")]
    Internal(String),
}

pub struct Refusal {
    reply: Reply,
    example: Option<Example>,
}

/// Shows nothing, so that a person's text cannot reach a log.
impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Refusal")
    }
}

impl Error {
    /// Bad input. The message is shown as a person's text, since it often quotes some.
    pub fn input(cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self::refusal(Reply::private().lines(cause.lines().map(|line| Line::new().user(line))))
    }

    /// Bad input that takes styles, a pointer or several lines to explain.
    pub fn refusal(reply: Reply) -> Self {
        Self::Refused(Box::new(Refusal { reply, example: None }))
    }

    /// For what a typed message asks that the channel must not see.
    pub fn overheard(command: &str) -> Self {
        let line = Line::from("A message has no private answer, so for that use ")
            .code(format!("/{command}"))
            .text(".");
        Self::refusal(Reply::private().line(line))
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// Gives a refusal this example, unless it has one already.
    pub fn or_example(mut self, example: Example) -> Self {
        if let Self::Refused(refusal) = &mut self {
            refusal.example.get_or_insert(example);
        }
        self
    }

    /// Gives a refusal a button, such as one that leads back to what was typed.
    pub fn with_button(mut self, button: Button) -> Self {
        if let Self::Refused(refusal) = &mut self {
            refusal.reply.buttons.push(button);
        }
        self
    }

    /// The answers to a refusal's question, to add to or to complete.
    pub fn answers_mut(&mut self) -> Option<&mut Vec<Answer>> {
        if let Self::Refused(refusal) = self { Some(&mut refusal.reply.answers) } else { None }
    }

    /// The private reply for a player, who is told nothing of our insides.
    pub fn into_reply(self) -> Reply {
        Reply { tone: Some(Tone::Error), ..self.explained() }
    }

    fn explained(self) -> Reply {
        Reply::private().line(match self {
            Self::Refused(refusal) => {
                // Beside the person's own roll, put right, a stock example is only noise.
                let example = refusal.example.filter(|_| refusal.reply.answers.is_empty());
                let example = example.map(|it| Line::from("For example: ").example(it));
                return refusal.reply.to(Audience::Private).lines(example);
            }
            Self::Unreadable => {
                "Sorry, I could not read that command. If I was just updated, reload Discord and \
                 try again."
            }
            Self::PersonBusy => {
                "I'm still busy with what you sent before. Try again when it has answered."
            }
            Self::BotBusy => "I'm busy with other people's commands. Try again in a minute.",
            Self::Overtaken => {
                "Others kept changing that while I worked, so nothing was changed. Try again."
            }
            Self::Store(StoreError::Locked) => {
                "My database is busy (locked), so nothing was changed. Try again in a moment."
            }
            Self::Store(StoreError::Away(_) | StoreError::Crowded | StoreError::Silent) => {
                "My database is away, so nothing was changed. Plain rolls still work; try the rest again in a minute."
            }
            Self::Store(StoreError::Unconfirmed) => {
                "My database went away just as it was saving that, so I cannot tell whether it did. Look before you try again."
            }
            Self::Store(StoreError::PartlyForgotten(_)) => {
                "My database failed partway, so only some of it has been deleted. Run /forget again to finish."
            }
            Self::Store(_) | Self::Internal(_) => {
                "Sorry, something went wrong on my side. It has been logged; please try again."
            }
        })
    }
}

impl From<ChartError> for Error {
    fn from(error: ChartError) -> Self {
        Self::internal(error)
    }
}
