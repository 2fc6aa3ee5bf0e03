//! A place in the text of a roll. It reads past letter case and typographic look-alikes, so that
//! spans still point into what was typed.

use super::condition::Comparison;
use super::dialect::{Choices, Dialect};
use super::error::{DiceError, Span};
use super::spelling::Meaning;

/// Copy a cursor to look ahead, and assign the copy back to accept what it read.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    text: &'a str,
    position: usize,
    pub dialect: Dialect,
}

/// The character that the notation takes this one for.
#[inline]
fn plain(typed: char) -> char {
    match typed {
        '!'..='~' => typed.to_ascii_lowercase(),
        '−' | '–' | '—' | '‐' | '‑' | '‒' => '-',
        '×' => '*',
        '÷' => '/',
        // The full-width forms that East Asian keyboards type.
        '！'..='～' => char::from((u32::from(typed) - 0xFEE0) as u8).to_ascii_lowercase(),
        '\u{200B}' | '\u{2060}' | '\u{FEFF}' => ' ',
        _ if typed.is_whitespace() => ' ',
        _ => typed,
    }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::in_dialect(text, Dialect::default())
    }

    pub fn in_dialect(text: &'a str, dialect: Dialect) -> Self {
        Self { text, position: 0, dialect }
    }

    pub fn choices(&self) -> &'static Choices {
        self.dialect.choices()
    }

    /// Reads the likes of `avrae:`, after which the text is in that dialect.
    pub fn eat_dialect(&mut self) -> bool {
        let mut end = self.after_spaces();
        let start = end.position;
        end.skip_while(|next| next.is_ascii_alphanumeric() || next == '-');
        let marked =
            end.after(":").and_then(|it| Some((it, self.text[start..end.position].parse().ok()?)));
        marked.map(|(after, dialect)| *self = Self { dialect, ..after.after_spaces() }).is_some()
    }

    /// Reads the spelling of a modifier.
    pub fn meaning(&mut self) -> Option<Meaning> {
        let first = u8::try_from(self.peek()?).ok()?;
        let all = self.choices().spellings.iter().copied().flatten();
        let read =
            all.filter(|it| it.0.as_bytes()[0] == first).filter_map(|&(spelling, meaning)| {
                let after = self.after(spelling)?;
                // The `p` of `!!pl1` starts a drop.
                (spelling != "!!p" || !after.sees(|next| "lh".contains(next)))
                    .then_some((after, meaning))
            });
        let (after, meaning) = read.min_by_key(|(after, _)| std::cmp::Reverse(after.position))?;
        *self = after;
        Some(meaning)
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.text.len()
    }

    #[inline]
    pub fn peek(&self) -> Option<char> {
        match *self.text.as_bytes().get(self.position)? {
            byte @ b' '..=b'~' => Some(byte.to_ascii_lowercase().into()),
            _ => self.unusual(),
        }
    }

    #[cold]
    fn unusual(&self) -> Option<char> {
        self.rest().chars().next().map(plain)
    }

    pub fn sees(&self, test: impl FnOnce(char) -> bool) -> bool {
        self.peek().is_some_and(test)
    }

    pub fn sees_digit(&self) -> bool {
        self.sees(|next| next.is_ascii_digit())
    }

    pub fn follows_space(&self) -> bool {
        self.text[..self.position].chars().next_back().map(plain) == Some(' ')
    }

    pub fn follows_letter(&self) -> bool {
        self.text[..self.position].ends_with(char::is_alphabetic)
    }

    /// Whether it follows a `#` and a space, which start a comment.
    pub fn follows_comment_mark(&self) -> bool {
        self.follows_space() && self.text[..self.position].trim_end().ends_with(['#', '＃'])
    }

    /// Whether a comma comes before any closing bracket, comment or further word.
    pub fn sees_comma_ahead(mut self) -> bool {
        let mut depth = 0;
        self.skip_spaces();
        while let Some(next) = self.peek() {
            let is_wordy = |first: char| first.is_alphabetic() || "#!".contains(first);
            let starts_words = next == ' ' && self.after_spaces().sees(is_wordy);
            match next {
                '(' => depth += 1,
                ')' if depth > 0 => depth -= 1,
                ',' if depth == 0 => return true,
                _ if depth == 0 && (starts_words || matches!(next, ')' | '#')) => return false,
                _ => {}
            }
            self.advance();
        }
        false
    }

    /// A copy that is so many bytes further on.
    pub fn past(self, bytes: usize) -> Self {
        Self { position: self.text.ceil_char_boundary(self.position + bytes), ..self }
    }

    #[inline]
    pub fn advance(&mut self) {
        self.position = match self.text.as_bytes().get(self.position) {
            Some(..0x80) => self.position + 1,
            _ => self.text.ceil_char_boundary(self.position + 1),
        };
    }

    pub fn skip_while(&mut self, test: impl Fn(char) -> bool) {
        while self.sees(&test) {
            self.advance();
        }
    }

    pub fn skip_spaces(&mut self) {
        self.skip_while(|next| next == ' ');
    }

    /// A copy that is past any spaces.
    #[inline]
    pub fn after_spaces(mut self) -> Self {
        self.skip_spaces();
        self
    }

    /// A copy that is past `spelling`, if that comes next.
    #[inline]
    pub fn after(mut self, spelling: &str) -> Option<Self> {
        for expected in spelling.chars() {
            if self.peek() != Some(expected) {
                return None;
            }
            self.advance();
        }
        Some(self)
    }

    #[inline]
    pub fn eat(&mut self, spelling: &str) -> bool {
        self.after(spelling).map(|after| *self = after).is_some()
    }

    /// [`Self::eat`], unless the spelling only starts a longer word.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let whole = self.after(word).filter(|after| !after.sees(char::is_alphabetic));
        whole.map(|after| *self = after).is_some()
    }

    /// Reads the first of these spellings that comes next.
    #[inline]
    pub fn eat_one_of<T: Copy>(&mut self, spellings: &[(&str, T)]) -> Option<T> {
        let first = self.peek()?.encode_utf8(&mut [0; 4]).as_bytes()[0];
        let mut candidates =
            spellings.iter().filter(|(spelling, _)| spelling.as_bytes()[0] == first);
        candidates.find(|(spelling, _)| self.eat(spelling)).map(|&(_, meaning)| meaning)
    }

    pub fn comparison(&mut self) -> Option<Comparison> {
        use Comparison::{AtLeast, AtMost, Equal, Less, More};
        let is_inclusive = self.choices().signs_are_inclusive;
        self.eat_one_of(&[
            (">=", AtLeast),
            ("<=", AtMost),
            ("=>", AtLeast),
            ("=<", AtMost),
            ("==", Equal),
            ("≥", AtLeast),
            ("≤", AtMost),
            (">", if is_inclusive { AtLeast } else { More }),
            ("<", if is_inclusive { AtMost } else { Less }),
            ("=", Equal),
        ])
    }

    /// Reads digits, if any come next.
    pub fn number(&mut self) -> Result<Option<i64>, DiceError> {
        let start = self.position;
        let mut number = Some(0_i64);
        while let Some(digit) = self.peek().and_then(|next| next.to_digit(10)) {
            number = number.and_then(|number| number.checked_mul(10)?.checked_add(digit.into()));
            self.advance();
        }
        if self.position == start {
            return Ok(None);
        }
        number.map(Some).ok_or_else(|| DiceError::overflow().at(start..self.position))
    }

    /// [`Self::number`], which may have a minus sign.
    pub fn signed_number(&mut self) -> Result<Option<i64>, DiceError> {
        let Some(digits) = self.after("-").filter(Self::sees_digit) else { return self.number() };
        *self = digits;
        Ok(self.number()?.map(|number| -number))
    }

    /// Whether dice come next: `d6`, `2d6`, `d%`, `4dF`.
    pub fn sees_dice(mut self) -> bool {
        let has_count = self.sees_digit();
        self.skip_while(|next| next.is_ascii_digit());
        self.eat("d")
            && (self.sees_digit()
                || self.eat("%")
                || self.eat_word("f")
                || has_count && self.eat("f"))
    }

    /// [`Self::sees_dice`], unless they are the end of a word such as `sword2`.
    pub fn starts_dice(self) -> bool {
        self.sees_dice() && !self.follows_letter()
    }

    /// From here to the next space.
    pub fn word_span(mut self) -> Span {
        let start = self.position;
        self.skip_while(|next| next != ' ');
        start..self.position
    }

    /// The whole text with one part replaced, to suggest as a fix.
    pub fn replacing(&self, span: Span, replacement: &str) -> String {
        format!("{}{replacement}{}", &self.text[..span.start], &self.text[span.end..])
    }

    /// The whole text with something put in here.
    pub fn inserting(&self, insertion: &str) -> String {
        self.replacing(self.position..self.position, insertion)
    }
}
