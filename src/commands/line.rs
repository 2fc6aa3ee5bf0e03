//! A command as it is typed on one line, in the terminal's spelling.

use serde_json::{Value, json};

use super::list::topics;
use crate::app::reply::{Options, Request};
use crate::app::{Declaration, Error, Kind, Opt, Place, Result};
use crate::base::words::{closest, shortened};

/// The words of a line. Quotes hold several together, but an apostrophe is only an apostrophe.
fn words(mut line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        line = line.trim_start();
        let quoted =
            [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(|(opening, closing)| {
                let inside = line.strip_prefix(opening)?;
                let mut cuts = inside
                    .match_indices(closing)
                    .map(|(at, it)| (&inside[..at], &inside[at + it.len()..]));
                cuts.find(|(_, rest)| !rest.starts_with(|next: char| !next.is_whitespace()))
            });
        let (word, rest) =
            quoted.unwrap_or_else(|| line.split_once(char::is_whitespace).unwrap_or((line, "")));
        if line.is_empty() {
            return words;
        }
        words.push(word);
        line = rest;
    }
}

/// The command that a line starts with and its options. Any other line is dice to roll.
pub fn request(
    line: &str,
    commands: impl Iterator<Item = &'static Declaration> + Clone,
) -> Result<(&'static Declaration, Request)> {
    let words = words(line);
    let named = |count: usize| {
        let path = words.get(..count)?.join(" ").to_lowercase();
        commands.clone().find(|it| it.path == path.trim_start_matches('/')).map(|it| (it, count))
    };
    let first = words.first().map(|it| format!("{} ", it.to_lowercase())).unwrap_or_default();
    let group = Vec::from_iter(
        topics().flat_map(|it| it.commands).filter_map(|it| it.path.strip_prefix(&first)),
    );
    // A macro may have a group's name, as `init` does.
    if let Some(meant) = words
        .get(1)
        .filter(|it| named(2).is_none() && !["adv", "dis"].contains(it))
        .and_then(|it| closest(it, group.iter().copied()))
    {
        return Err(Error::input(format!(
            "There is no such command. Did you mean {first}{meant}?"
        )));
    }
    let roll = || commands.clone().find(|it| it.path == "roll").map(|it| (it, 0));
    let (command, used) = named(2).or_else(|| named(1)).or_else(roll).ok_or(Error::Unreadable)?;
    let options = options(command, &words[used..]).map_err(|error| command.explaining(error))?;
    Ok((command, Request { command: command.path.to_owned(), options }))
}

fn options(command: &Declaration, words: &[&str]) -> Result<Options> {
    let declared = command.options(Place::Chat);
    let mut options = Options::new();
    if declared.clone().any(|option| option.kind == Kind::File) {
        return Err(Error::input("That takes a file, so use the slash command."));
    }
    // The examples in replies are spelled `name:value`, and a value runs up to the next name.
    let labelled = |word: &str| {
        word.split_once(':').and_then(|(name, _)| declared.clone().find(|it| it.name == name))
    };
    let (words, named) =
        words.split_at(words.iter().position(|it| labelled(it).is_some()).unwrap_or(words.len()));
    for group in named.chunk_by(|_, next| labelled(next).is_none()) {
        let Some(option) = labelled(group[0]) else { continue };
        options.insert(
            option.name.to_owned(),
            value(option, group.join(" ")[option.name.len() + 1..].trim())?,
        );
    }
    let mut words = words.iter().copied();
    let mut plain = Vec::new();
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--").filter(|it| it.starts_with(char::is_alphabetic))
        else {
            plain.push(word);
            continue;
        };
        let (name, joined) =
            flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let option = declared.clone().find(|it| it.name == name.replace('-', "_"));
        let option = option.ok_or_else(|| {
            Error::input(format!("There is no option --{} here.", shortened(name, 40)))
        })?;
        let text = if option.kind == Kind::Flag {
            joined.or(Some("true"))
        } else {
            joined.or_else(|| words.next())
        };
        options.insert(option.name.to_owned(), value(option, text.unwrap_or_default())?);
    }
    let mut positional = declared
        .filter(|it| it.is_positional && !options.contains_key(it.name))
        .collect::<Vec<_>>()
        .into_iter();
    let mut plain = plain.as_slice();
    while let Some(option) = positional.next() {
        let count = if positional.len() == 0 { plain.len() } else { plain.len().min(1) };
        if count > 0 || option.is_required {
            options.insert(option.name.to_owned(), value(option, &plain[..count].join(" "))?);
        }
        plain = &plain[count..];
    }
    match plain.first() {
        Some(word) => Err(Error::input(format!(
            "“{}” is one word too many. An option is written as --name value.",
            shortened(word, 40)
        ))),
        None => Ok(options),
    }
}

fn value(option: &Opt, text: &str) -> Result<Value> {
    let (value, takes) = match option.kind {
        Kind::Flag | Kind::Switch => {
            (text.parse::<bool>().ok().map(Value::from), "true or false".into())
        }
        Kind::Integer => (text.parse::<i64>().ok().map(Value::from), "a whole number".into()),
        Kind::Role | Kind::Person => (
            text.trim_matches(['<', '@', '!', '>']).parse::<u64>().ok().map(Value::from),
            "an id".into(),
        ),
        Kind::Choice(words) => (
            words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|it| json!(it)),
            words.join(" or "),
        ),
        _ => ((!text.is_empty()).then(|| text.into()), "a value".to_owned()),
    };
    value.ok_or_else(|| Error::input(format!("The option {} needs {takes}.", option.name)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::commands;

    #[test]
    fn a_line_is_read_as_the_terminal_reads_it() {
        for (line, path, options) in [
            ("d20+5 adv # Ana's axe", "roll", json!({ "dice": "d20+5 adv # Ana's axe" })),
            ("3#d20 --sort", "roll", json!({ "dice": "3#d20", "sort": true })),
            ("init", "roll", json!({ "dice": "init" })),
            (
                "Book read 50 bulk --min-length=9",
                "book read",
                json!({ "readings": "50 bulk", "min_length": "9" }),
            ),
            (
                "pm choose old loot --count 3",
                "pm choose",
                json!({ "table": "old loot", "count": 3 }),
            ),
            ("init hp 'goblin 2' -4", "init hp", json!({ "who": "goblin 2", "change": "-4" })),
            (
                "/init hp who:goblin 2 change: -4",
                "init hp",
                json!({ "who": "goblin 2", "change": "-4" }),
            ),
            ("d20 private:true", "roll", json!({ "dice": "d20", "private": true })),
            ("init adv", "roll", json!({ "dice": "init adv" })),
            ("help", "help", json!({})),
        ] {
            let request = request(line, commands()).unwrap().1;
            assert_eq!((request.command.as_str(), json!(request.options)), (path, options));
        }
        for line in [
            "d20 --seed a",
            "roll d6 --guild 1",
            "pm chose loot",
            "pm list all",
            "odds",
            "pm choose a --count x",
            "pm import a.csv",
        ] {
            assert!(matches!(request(line, commands()), Err(Error::Refused(_))), "{line}");
        }
    }
}
