//! Reorders the command line so that flags may stand anywhere and dice may begin with `-`.

use std::ffi::OsString;

use clap::Command;

/// The program's name, the command, the flags, then `--` and every other word.
pub fn in_clap_order(root: &Command, line: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut line = line.into_iter();
    let mut ordered: Vec<_> = line.next().into_iter().collect();
    let mut flags = Vec::new();
    let mut words = Vec::new();
    let mut command = root;

    while let Some(mut word) = line.next() {
        let text = word.to_string_lossy().into_owned();
        let long = text.strip_prefix("--").filter(|name| name.starts_with(char::is_alphabetic));
        if text == "--" {
            words.extend(&mut line);
        } else if long.is_some() || text == "-h" || text == "-V" {
            let takes_value = |name| takes_value(command, name).or_else(|| takes_value(root, name));
            if long.and_then(takes_value) == Some(true)
                && let Some(value) = line.next()
            {
                // Joined, so that a value such as `-2` is not taken for a flag.
                word.push("=");
                word.push(value);
            }
            flags.push(word);
        } else if let Some(subcommand) = command.find_subcommand(&word) {
            command = subcommand;
            ordered.push(word);
        } else if command.has_subcommands() {
            // A misspelt command, for which clap has a suggestion.
            ordered.push(word);
            return ordered;
        } else {
            words.push(word);
        }
    }

    ordered.extend(flags);
    if !words.is_empty() {
        ordered.push("--".into());
        ordered.extend(words);
    }
    ordered
}

/// Whether `--name` takes a value in this command or under it; `None` if it is unknown there.
fn takes_value(command: &Command, name: &str) -> Option<bool> {
    let own = command.get_arguments().find(|argument| argument.get_long() == Some(name));
    own.map(|argument| argument.get_action().takes_values())
        .or_else(|| command.get_subcommands().find_map(|command| takes_value(command, name)))
}

#[cfg(test)]
mod tests {
    use clap::arg;

    use super::*;

    fn ordered(line: &str) -> String {
        let roll = Command::new("roll").args([arg!(<dice>...), arg!(--modifier <N>)]);
        let root =
            Command::new("oddtome").args([arg!(--json), arg!(--seed <TEXT>)]).subcommand(roll);
        let words = in_clap_order(&root, line.split(' ').map(OsString::from));
        words.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn flags_are_found_before_the_command_and_after_negative_dice() {
        assert_eq!(
            ordered("oddtome --modifier -2 --seed roll roll -d20 + 2 --json"),
            "oddtome roll --modifier=-2 --seed=roll --json -- -d20 + 2"
        );
    }

    #[test]
    fn nothing_after_two_dashes_is_a_flag() {
        assert_eq!(ordered("oddtome roll d6 -- --json"), "oddtome roll -- d6 --json");
    }
}
