//! Which ordinary messages the bot reads, and what it finds in them.

use std::str::FromStr;

use serenity::all::GatewayIntents;

/// `ODDTOME_MESSAGES`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    Off,
    /// And DMs.
    #[default]
    Mentions,
    All,
}

impl FromStr for Reading {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.to_lowercase().as_str() {
            "off" => Ok(Self::Off),
            "mentions" => Ok(Self::Mentions),
            "all" => Ok(Self::All),
            _ => Err("it is none of the three"),
        }
    }
}

/// What a message asks for.
#[derive(Debug, PartialEq, Eq)]
pub enum Asked {
    /// A command or dice, addressed to the bot.
    Line(String),
    /// The dice after `!r`.
    Prefixed(String),
    /// What each pair of double brackets holds.
    Inline(Vec<String>),
    /// The same, or else the whole text, in a reply to the bot. It may well be only talk.
    InReply(Vec<String>),
    /// It mentions the bot's role, which is no way to reach the bot.
    ByRole,
}

/// Where a message was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Channel,
    ReplyToBot,
    Dm,
}

impl Reading {
    pub fn intents(self) -> GatewayIntents {
        let messages = GatewayIntents::GUILD_MESSAGES | GatewayIntents::DIRECT_MESSAGES;
        GatewayIntents::GUILDS
            | match self {
                Self::Off => GatewayIntents::empty(),
                Self::Mentions => messages,
                Self::All => messages | GatewayIntents::MESSAGE_CONTENT,
            }
    }

    pub fn find(self, content: &str, bot: u64, setting: Setting) -> Option<Asked> {
        let text = without_code_and_quotes(content);
        let mentioned = [format!("<@{bot}>"), format!("<@!{bot}>")]
            .iter()
            .find_map(|it| text.trim_start().strip_prefix(it));
        let line = mentioned.unwrap_or(&text).trim();
        let is_addressed = mentioned.is_some() || setting == Setting::Dm;
        let is_reply = setting == Setting::ReplyToBot;
        if self == Self::Off || !is_addressed && !is_reply && self != Self::All {
            return None;
        }
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let inside = |part: &str| Some(part.split_once("]]")?.0.to_owned());
        let inline = Vec::from_iter(line.split("[[").skip(1).filter_map(inside));
        let is_prefixed = ["!r", "!roll"].iter().any(|it| first.eq_ignore_ascii_case(it));
        match (is_prefixed, is_addressed) {
            (true, true) => Some(Asked::Line(format!("roll {rest}"))),
            (true, false) if is_reply => Some(Asked::Line(format!("roll {rest}"))),
            (true, false) => Some(Asked::Prefixed(rest.to_owned())),
            (false, true) if !line.is_empty() => Some(Asked::Line(line.to_owned())),
            // A bare mention asks what the bot is for.
            (false, true) => (content.trim() == text.trim() && mentioned.is_some())
                .then(|| Asked::Line("help".into())),
            (false, false) if is_reply && !line.is_empty() => {
                let dice = if first.eq_ignore_ascii_case("roll") { rest } else { line };
                Some(Asked::InReply(if inline.is_empty() { vec![dice.to_owned()] } else { inline }))
            }
            (false, false) => (!inline.is_empty()).then_some(Asked::Inline(inline)),
        }
    }
}

fn without_code_and_quotes(content: &str) -> String {
    let mut rest = content;
    let mut text = String::new();
    while let Some(start) = rest.find('`') {
        let fence = &rest[start..rest.len() - rest[start..].trim_start_matches('`').len()];
        let after = &rest[start + fence.len()..];
        let closed = after.split_once(fence).map(|(_, rest)| rest);
        text.extend([&rest[..start], if closed.is_some() { " " } else { fence }]);
        rest = closed.unwrap_or(after);
    }
    text.push_str(rest);
    let lines = text.lines().take_while(|line| !line.trim_start().starts_with(">>> "));
    Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("> "))).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_meant_for_the_bot_is_read() {
        let line = |text: &str| Some(Asked::Line(text.into()));
        for (reading, content, is_dm, asked) in [
            (Reading::Mentions, "<@9> d20+5", false, line("d20+5")),
            (Reading::Mentions, "<@!9>", false, line("help")),
            (Reading::Mentions, "!r d6", true, line("roll d6")),
            (Reading::Mentions, "ask <@9> d20", false, None),
            (Reading::Mentions, "<@8> d20", false, None),
            (Reading::Mentions, "<@9> `d20`", false, None),
            (Reading::Mentions, "!r d20 [[d6]]", false, None),
            (Reading::Off, "d20", true, None),
            (Reading::All, "!R d20", false, Some(Asked::Prefixed("d20".into()))),
            (Reading::All, "!rank [[", false, None),
            (
                Reading::All,
                "a [[d4]] `[[d6]]` ` [[d8]]\n> [[d10]]",
                false,
                Some(Asked::Inline(vec!["d4".into(), "d8".into()])),
            ),
            (Reading::All, "```\n[[d6]]\n```\n>>> a\n[[d8]]", false, None),
        ] {
            let setting = if is_dm { Setting::Dm } else { Setting::Channel };
            assert_eq!(reading.find(content, 9, setting), asked, "{content}");
        }
    }
}
