//! A game whose file has been read, and reading a roll of it.

use std::collections::BTreeMap;

use super::file::{Checked, File, GameError, Text, require};
use super::pattern::{Given, Pattern, check_name};
use crate::base::budget;
use crate::base::words::grouped;
use crate::dice::syntax::cursor::Cursor;

pub const MAX_FILE_BYTES: usize = 16_000;
const MAX_PATTERNS: usize = 40;
const MAX_OUTCOMES: usize = 12;
const MAX_FOLLOW_UPS: usize = 2;

#[derive(Debug)]
pub struct Game {
    pub source: String,
    pub(super) file: File,
    pub(super) heads: Vec<Pattern>,
    options: Vec<Pattern>,
}

/// What a game makes of some text.
pub struct Typed<'c> {
    pub end: Cursor<'c>,
    /// `None` if one is missing, given twice or out of range.
    pub numbers: Option<BTreeMap<String, i64>>,
}

impl Game {
    /// Checks all that does not depend on a roll's numbers.
    pub fn parse(source: &str) -> Checked<Self> {
        if source.len() > MAX_FILE_BYTES {
            let [limit, size] = [MAX_FILE_BYTES, source.len()].map(grouped);
            return Err(GameError {
                span: 0..0,
                cause: format!("A game's file may have {limit} bytes, and this has {size}."),
            });
        }
        budget::spend(100 * source.len());
        let file: File = toml::from_str(source).map_err(|error| GameError {
            span: error.span().unwrap_or_default(),
            cause: format!("{}.", error.message().trim_end_matches('.')),
        })?;
        let patterns =
            |texts: &[Text]| texts.iter().map(Pattern::parse).collect::<Checked<Vec<_>>>();
        let heads = patterns(file.heads.get_ref())?;
        let options = patterns(&file.options)?;
        let game = Self { source: source.to_owned(), file, heads, options };
        game.check().map(|()| game)
    }

    fn check(&self) -> Checked<()> {
        let file = &self.file;
        require(*file.format.get_ref() == 1, &file.format, "This release reads only format 1.")?;
        for word in file.words() {
            let text = word.get_ref();
            let is_word = text.starts_with(char::is_lowercase)
                && text.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
            require(
                is_word && (2..=20).contains(&text.len()),
                word,
                "A word is 2 to 20 small letters and digits, with a letter first.",
            )?;
        }
        for (head, text) in self.heads.iter().zip(file.heads.get_ref()) {
            require(head.has_word(), text, "This needs an @, which stands for the game's word.")?;
        }
        let counts = [
            (
                "ways to type it",
                self.heads.len() * (file.also.len() + 1),
                1,
                MAX_PATTERNS,
                file.heads.span(),
            ),
            ("options", self.options.len(), 0, MAX_PATTERNS, file.heads.span()),
            ("examples", file.examples.get_ref().len(), 1, 8, file.examples.span()),
            ("characters in its title", self.title().chars().count(), 1, 60, file.title.span()),
            (
                "outcomes",
                file.outcomes.0.len().max(file.outcomes_without_target.0.len()),
                0,
                MAX_OUTCOMES,
                file.outcomes.0.last().map_or(0..0, |it| it.0.span()),
            ),
            (
                "follow-ups",
                file.follow_ups.len(),
                0,
                MAX_FOLLOW_UPS,
                file.follow_ups.last().map_or(0..0, |it| it.label.span()),
            ),
        ];
        if let Some((what, count, least, most, span)) =
            counts.into_iter().find(|count| !(count.2..=count.3).contains(&count.1))
        {
            return Err(GameError {
                span,
                cause: format!("A game has {least} to {most} {what}, and this has {count}."),
            });
        }
        let pools = file.rules.0.iter().chain(file.follow_ups.iter().flat_map(|it| &it.rules.0));
        for name in file
            .follow_ups
            .iter()
            .flat_map(|it| &it.rethrows.0)
            .map(|it| &it.0)
            .chain(file.faces.keys())
        {
            require(pools.clone().any(|rule| rule.0 == *name), name, "No rule has this name.")?;
        }
        let outcomes = file.outcomes.0.iter().chain(&file.outcomes_without_target.0);
        for label in file.follow_ups.iter().map(|it| &it.label).chain(outcomes.map(|it| &it.0)) {
            require(
                (1..=40).contains(&label.get_ref().trim().chars().count()),
                label,
                "This may have 1 to 40 characters.",
            )?;
        }
        file.numbers.0.iter().try_for_each(|(name, range)| {
            check_name(name.get_ref(), name)?;
            require(
                matches!(range.get_ref()[..], [least, most] | [least, most, _] if least <= most),
                range,
                "This should be [least, most] or [least, most, default].",
            )
        })
    }

    pub fn title(&self) -> &str {
        self.file.title.get_ref()
    }

    pub fn word(&self) -> &str {
        self.file.word.get_ref()
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.file.words().map(|word| word.get_ref().as_str())
    }

    /// What may be typed, to finish the sentence "It takes …".
    pub fn takes(&self) -> &str {
        &self.file.takes
    }

    pub fn help(&self) -> &str {
        &self.file.help
    }

    /// The game's examples, each with its place in the file.
    pub fn examples(&self) -> impl Iterator<Item = (String, &Text)> {
        self.file.examples.get_ref().iter().map(|it| (it.get_ref().replace('@', self.word()), it))
    }

    pub fn example(&self) -> String {
        self.examples().next().map(|(example, _)| example).unwrap_or_default()
    }

    /// The longest roll of it that comes next. A word that it only starts is none.
    pub fn read<'c>(&self, start: Cursor<'c>) -> Option<Typed<'c>> {
        let heads = self.words().flat_map(|word| self.heads.iter().map(move |head| (word, head)));
        let rolls = heads.filter_map(|(word, head)| {
            let (end, given) = head.read(start, word)?;
            self.with_options(end, given, head.ends_in_space())
        });
        let bare = || {
            self.words()
                .find_map(|word| start.after(word).filter(|it| !it.sees(char::is_alphabetic)))
        };
        match rolls.max_by_key(|(end, _)| end.position()) {
            Some((end, given)) => Some(Typed { end, numbers: self.numbers(&given) }),
            None => bare().map(|end| Typed { end, numbers: None }),
        }
    }

    /// Letters run together only in the first word, or a comment could be taken for options.
    fn with_options<'c, 'g>(
        &'g self,
        mut cursor: Cursor<'c>,
        mut given: Vec<Given<'g>>,
        needs_one: bool,
    ) -> Option<(Cursor<'c>, Vec<Given<'g>>)> {
        let mut settled = None;
        let mut is_first_word = true;
        let start = cursor.position();
        loop {
            let is_short = needs_one && cursor.position() == start;
            if !is_short && !cursor.sees(char::is_alphanumeric) {
                settled = Some((cursor, given.len()));
            }
            let next = cursor.after_spaces();
            is_first_word &= next.position() == cursor.position();
            let runs_on = |end: Cursor<'_>| {
                end.sees(char::is_alphabetic)
                    && end.text()[..end.position()].ends_with(char::is_alphabetic)
            };
            let options = self.options.iter().filter_map(|option| option.read(next, ""));
            let options = options.filter(|&(end, _)| {
                end.position() > next.position() && (is_first_word || !runs_on(end))
            });
            let Some((end, more)) = options.max_by_key(|(end, _)| end.position()) else { break };
            cursor = end;
            given.extend(more);
        }
        let (end, count) = settled?;
        given.truncate(count);
        Some((end, given))
    }

    /// Whether its rules name a die of so many sides.
    pub fn throws(&self, sides: i64) -> bool {
        let die = format!("d{sides}");
        let file = &self.file;
        let names_it = |text: &str| {
            text.match_indices(&die)
                .any(|(at, _)| !text[at + die.len()..].starts_with(char::is_numeric))
        };
        let mut texts = file.rules.0.iter().map(|rule| &rule.1).chain(&file.means);
        texts.any(|text| names_it(text.get_ref()))
    }

    /// Whether the word that comes next is nothing but options, run together.
    pub fn sees_options(&self, cursor: Cursor<'_>) -> bool {
        let end = self.with_options(cursor, Vec::new(), true).map(|(end, _)| end.position());
        end.is_some_and(|end| end >= cursor.word_span().end)
    }

    fn numbers(&self, given: &[Given<'_>]) -> Option<BTreeMap<String, i64>> {
        let declared = |name: &str| {
            self.file.numbers.0.iter().find(|it| it.0.get_ref() == name).map(|it| it.1.get_ref())
        };
        let typed = self.heads.iter().chain(&self.options).flat_map(Pattern::names);
        let mut numbers = BTreeMap::new();
        for name in typed.chain(self.file.numbers.0.iter().map(|it| it.0.get_ref().as_str())) {
            let mut own = given.iter().filter(|it| it.0 == name).peekable();
            let range = declared(name);
            let is_single = range.is_some() || name == "target";
            if is_single && own.clone().filter(|it| !it.2).count() > 1 {
                return None;
            }
            let default = range.and_then(|range| range.get(2).copied());
            if name == "target" {
                numbers
                    .insert("targeted".into(), (default.is_some() || own.peek().is_some()).into());
            }
            let number = match own.peek() {
                Some(_) => own.try_fold(0_i64, |sum, it| sum.checked_add(it.1))?,
                None => default.unwrap_or(0),
            };
            let widest = if name == "target" { 999 } else { 100 };
            let range = range.map_or(-widest..=widest, |range| range[0]..=range[1]);
            numbers.insert(name.to_owned(), Some(number).filter(|it| range.contains(it))?);
        }
        Some(numbers)
    }
}
