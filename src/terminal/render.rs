//! A reply as text for a terminal or a pipe.

use std::io::IsTerminal;
use std::path::Path;

use crate::app::reply::{Block, Example, Line, Reply, Span, Style, on_one_line};
use crate::app::{Kind, Place};
use crate::base::ids::{Timestamp, UserId};
use crate::base::words::counted;
use crate::commands;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    None,
    Ansi,
}

impl Ink {
    pub fn suited_to(stream: &impl IsTerminal) -> Self {
        let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        if stream.is_terminal() && !is_declined { Self::Ansi } else { Self::None }
    }

    /// The text between the codes that turn an attribute on and off.
    fn between(self, on: u8, text: &str, off: u8) -> String {
        match self {
            Self::None => text.to_owned(),
            Self::Ansi => format!("\x1b[{on}m{text}\x1b[{off}m"),
        }
    }
}

pub fn path(path: &Path) -> String {
    on_one_line(&path.to_string_lossy())
}

pub fn text(reply: &Reply, ink: Ink) -> String {
    let mut lines = Vec::new();
    for block in &reply.blocks {
        match block {
            Block::Title(title) => lines.push(ink.between(1, &line(title, Ink::None), 22)),
            Block::Line(text) => lines.push(line(text, ink)),
            Block::Warning(text) => {
                lines.push(format!("{} {}", ink.between(33, "Warning:", 39), line(text, ink)));
            }
            Block::Fixed(rows) => {
                lines.extend(rows.iter().map(|row| format!("  {}", on_one_line(row))))
            }
        }
    }
    let seed = reply.seed.as_ref().map(|seed| format!("seed {seed}"));
    lines.extend(
        reply.footer.iter().chain(&seed).map(|footer| ink.between(2, &on_one_line(footer), 22)),
    );
    lines.into_iter().map(|line| line + "\n").collect()
}

fn line(line: &Line, ink: Ink) -> String {
    let span = |span: &Span| match span {
        Span::Own(text, style) | Span::User(text, style) | Span::Row(text, style) => {
            styled(&on_one_line(text), *style, ink)
        }
        Span::Code(text) => ink.between(36, &on_one_line(text), 39),
        Span::Example(example) => ink.between(36, &on_one_line(&command_line(example)), 39),
        Span::Person(UserId::TERMINAL) => "the terminal".to_owned(),
        Span::Person(user) => format!("user {}", user.0),
        Span::Role(role) => format!("role {}", role.0),
        Span::Time(then) => ago(*then),
    };
    line.spans().iter().map(span).collect()
}

fn styled(text: &str, style: Style, ink: Ink) -> String {
    match style {
        Style::Plain => text.to_owned(),
        Style::Bold => ink.between(1, text, 22),
        Style::Italic => ink.between(3, text, 23),
        // A dropped die must look dropped in a pipe too, and where a terminal cannot strike.
        Style::Struck => ink.between(2, &format!("~{text}~"), 22),
    }
}

fn command_line(Example { command, options }: &Example) -> String {
    let declared = commands::find(command).into_iter().flat_map(|it| it.options(Place::Terminal));
    let mut words = vec!["oddtome".to_owned(), command.clone()];
    for (name, value) in options {
        let option = declared.clone().find(|option| option.name == name);
        if !option.is_some_and(|it| it.is_positional) {
            words.push(format!("--{}", name.replace('_', "-")));
        }
        words.extend(option.is_none_or(|it| it.kind != Kind::Flag).then(|| quoted(value)));
    }
    words.join(" ")
}

/// The word as a POSIX shell must be given it.
fn quoted(word: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "%+,-./:=@_".contains(c);
    if !word.is_empty() && word.chars().all(is_safe) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn ago(then: Timestamp) -> String {
    let seconds = Timestamp::now().0 - then.0;
    let unit =
        [(86_400, "day"), (3_600, "hour"), (60, "minute")].into_iter().find(|it| seconds >= it.0);
    unit.map_or("just now".into(), |(size, name)| format!("{} ago", counted(seconds / size, name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_persons_text_cannot_drive_the_terminal_or_start_a_line() {
        let reply = Reply::public().line(Line::new().user("a\x1b[2J\nTotal: 20"));
        assert_eq!(text(&reply, Ink::Ansi), "a\u{fffd}[2J Total: 20\n");
    }

    #[test]
    fn an_example_can_be_pasted_into_a_shell() {
        let example =
            Example::of("book read readings:Ana's $5 min_length:10 object:true private:true");
        assert_eq!(
            command_line(&example),
            r"oddtome book read 'Ana'\''s $5' --min-length 10 --object true --private"
        );
    }
}
