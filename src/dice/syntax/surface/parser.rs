//! Reads tokens as their place decides, and nests them by their brackets.

use compact_str::CompactString;

use super::lexer;
use super::part::{Form, Group, Kind, Part, Shape};
use super::place::{After, Place};
use crate::base::budget;
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Spacing;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::MAX_BRACKET_DEPTH;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::tree::Loop;

/// The steps of parsing a byte.
const BYTE_COST: usize = 200;

/// The macros that a roll may name.
pub trait Names {
    /// The shortest name that the text starts with, as it is saved, and how many bytes it takes.
    fn shortest(&self, text: &str) -> Option<(&str, usize)>;

    /// Whether the name holds only a number.
    fn is_number(&self, name: &str) -> bool;
}

/// For text that can name no macro.
pub struct NoNames;

impl Names for NoNames {
    fn shortest(&self, _: &str) -> Option<(&str, usize)> {
        None
    }

    fn is_number(&self, _: &str) -> bool {
        false
    }
}

/// All that stands round a text and bears on how it is read.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub names: &'a dyn Names,
    /// The names that have been given before it starts.
    pub bound: &'a [&'a str],
    /// The roll that it adds to, if it follows the name of a macro or a game.
    pub adds_to: Option<&'a [Part]>,
}

impl Setting<'_> {
    pub const BARE: Self = Self { names: &NoNames, bound: &[], adds_to: None };
}

pub struct Parser<'a> {
    pub(super) cursor: Cursor<'a>,
    setting: Setting<'a>,
    bound: Vec<CompactString>,
    /// The name whose first value is being read. There it may still be a macro's, as in `hp=hp`.
    giving: Option<CompactString>,
    depth: usize,
    /// Whether there have been dice with a `d`.
    has_die: bool,
}

/// The parts of a roll or of one pair of brackets, so far.
pub(super) struct Level {
    pub parts: Vec<Part>,
    pub place: Place,
    /// What is yet to end at its comma.
    open: Option<Opened>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opened {
    Binding,
    /// A loop's, which has no dice, so that a `#` in it starts a comment.
    Test,
}

const LOOP: Shape = Shape::Form(Form::Loop);

impl Level {
    pub fn push(&mut self, part: Part) {
        self.place.pass(&part);
        match part.kind {
            Kind::Binding(..) => self.open = Some(Opened::Binding),
            Kind::Until => self.open = Some(Opened::Test),
            Kind::Comma => self.open = None,
            _ => {}
        }
        self.parts.push(part);
    }
}

/// The tree of all that is left of the cursor's text. It fails only on brackets that go too deep.
pub fn parse<'a>(cursor: Cursor<'a>, setting: Setting<'a>) -> Result<Vec<Part>, DiceError> {
    budget::spend(BYTE_COST * cursor.rest().len());
    let place = match setting.adds_to {
        Some([]) => Place::after_term(),
        before => Place::after(before.unwrap_or_default()),
    };
    let has_die = place.pools > 0 && cursor.choices().spacing == Spacing::Any;
    Parser { cursor, setting, bound: Vec::new(), giving: None, depth: 0, has_die }
        .level(None, place)
}

impl<'a> Parser<'a> {
    fn level(&mut self, shape: Option<Shape>, place: Place) -> Result<Vec<Part>, DiceError> {
        let mut level = Level { place, parts: Vec::with_capacity(12), open: None };
        loop {
            let next = self.cursor.after_spaces();
            if next.is_at_end() || shape.is_some_and(|shape| next.after(shape.closing()).is_some())
            {
                return Ok(level.parts);
            }
            if let Some((word, kind)) = loop_word(&level, shape, next) {
                level.push(self.part(|parser| {
                    parser.cursor.eat(word);
                    Ok(kind)
                })?);
                continue;
            }
            if self.modifiers(&mut level)? {
                continue;
            }
            let part = self.part(|parser| parser.token(&level, shape))?;
            self.has_die |= matches!(part.kind, Kind::Dice(_));
            let ends_notation = part.kind == Kind::Comma && shape.is_none() && level.open.is_none();
            if part.kind == Kind::Comma && level.open.is_some() {
                self.giving = None;
            }
            level.push(part);
            if ends_notation {
                level.place.after = After::Words;
            }
        }
    }

    /// The part whose kind `read` gives, with the text that it reads.
    pub(super) fn part(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Kind, DiceError>,
    ) -> Result<Part, DiceError> {
        let is_spaced = self.cursor.peek() == Some(' ');
        self.cursor.skip_spaces();
        let start = self.cursor.position();
        let mut kind = read(self)?;
        let text = self.cursor.text()[start..self.cursor.position()].into();
        if let Kind::Group(group) = &mut kind {
            self.fill(group, start)?;
        }
        Ok(Part { kind, text, is_spaced, span: 0..0 })
    }

    pub(super) fn opening(&mut self, shape: Shape) -> Kind {
        let mut marked = self.cursor;
        let dialect = (shape == Shape::Round && marked.eat_dialect()).then_some(marked.dialect);
        if dialect.is_some() {
            self.cursor.skip_while(|next| next != ':');
            self.cursor.advance();
        }
        Kind::Group(Box::new(Group { shape, dialect, parts: Vec::new(), closing: "".into() }))
    }

    fn fill(&mut self, group: &mut Group, start: usize) -> Result<(), DiceError> {
        self.depth += 1;
        if self.depth > MAX_BRACKET_DEPTH {
            let depth = self.depth + self.cursor.rest().chars().take_while(|&it| it == '(').count();
            let error = DiceError::limit("brackets deep", MAX_BRACKET_DEPTH, depth);
            return Err(error.at(start..self.cursor.position()).within(self.cursor.text()));
        }
        if group.shape == LOOP {
            // A step may read what a later one sets, and all of them outlast the bracket.
            self.bound.extend(lexer::assigned(self.cursor));
            self.bound.push(Loop::ROUNDS.into());
        }
        let outer = self.cursor.dialect;
        let names = self.bound.len();
        self.cursor.dialect = group.dialect.unwrap_or(outer);
        group.parts = self.level(Some(group.shape), Place::default())?;
        if let Some(end) = self.cursor.after_spaces().after(group.shape.closing()) {
            group.closing = end.text()[self.cursor.position()..end.position()].into();
            self.cursor = end;
        }
        self.cursor.dialect = outer;
        self.bound.truncate(names);
        self.depth -= 1;
        Ok(())
    }

    fn token(&mut self, level: &Level, shape: Option<Shape>) -> Result<Kind, DiceError> {
        let start = self.cursor;
        let first = start.peek().unwrap_or_default();
        let after = level.place.after;
        Ok(match first {
            '0'..='9' => lexer::numeric(&mut self.cursor, self.has_die),
            _ if first.is_alphabetic() || first == '@' => self.letters(level, shape),
            '.' if after != After::Words && start.after(".").is_some_and(|it| it.sees_digit()) => {
                lexer::numeric(&mut self.cursor, self.has_die)
            }
            '(' if self.cursor.eat("(") => self.opening(Shape::Round),
            '{' if self.cursor.eat("{") => self.opening(Shape::Curly),
            '[' if (level.place.wants_term() || after == After::Die) && self.cursor.eat("[[") => {
                self.opening(Shape::Square)
            }
            '[' | '&' if let Some(kind) = self.label() => kind,
            ',' if self.cursor.eat(",") => Kind::Comma,
            '+' if self.cursor.eat("+") => Kind::Operator(Operator::Add),
            '#' if (shape.is_some() || level.open == Some(Opened::Binding))
                && self.cursor.eat("#") =>
            {
                Kind::Hash
            }
            _ if shape.is_none() && starts_comment(start, after) => {
                self.cursor.skip_while(|_| true);
                Kind::Comment
            }
            _ if lexer::is_chat_tag(start) => {
                self.cursor.skip_while(|next| next != ' ');
                Kind::Word
            }
            _ if self.cursor.eat(">>") || self.cursor.eat("<<") => Kind::Stray,
            _ if self.cursor.eat("!=") || self.cursor.eat("≠") => {
                Kind::Check(Comparison::Unequal)
            }
            _ if let Some(comparison) = self.cursor.comparison() => Kind::Check(comparison),
            _ if let Some(operator) = lexer::operator(&mut self.cursor) => Kind::Operator(operator),
            _ => {
                self.cursor.advance();
                Kind::Stray
            }
        })
    }

    fn label(&mut self) -> Option<Kind> {
        let start = self.cursor;
        let (mut end, closing) =
            start.after("[").zip(Some(']')).or(start.after("&{").zip(Some('}')))?;
        end.skip_while(|next| next != closing);
        end.peek()?;
        end.advance();
        // A pasted link, `[text](address)`, is a word.
        let is_link = start.follows_space() && end.peek() == Some('(');
        if is_link {
            end.skip_while(|next| next != ' ');
        }
        self.cursor = end;
        Some(if is_link { Kind::Word } else { Kind::Label })
    }

    fn letters(&mut self, level: &Level, shape: Option<Shape>) -> Kind {
        let start = self.cursor;
        let place = level.place;
        let starts_step = shape == Some(LOOP)
            && level.parts.last().is_none_or(|last| matches!(last.kind, Kind::Comma | Kind::Then));
        if starts_step && let Some((name, change)) = lexer::assignment(&mut self.cursor) {
            return Kind::Binding(name, change);
        }
        let ends_a_word = place.after == After::Words && start.follows_letter();
        let may_be_counted = matches!(place.after, After::Group(_)) && !start.follows_space();
        if !ends_a_word
            && (start.sees_dice() || start.after("d(").is_some() || may_be_counted)
            && let Some(dice) = lexer::dice(&mut self.cursor, None)
        {
            return dice;
        }
        if let Some(shape) = lexer::call(&mut self.cursor) {
            return self.opening(shape);
        }
        let notation = match place.after {
            After::Words => None,
            After::Die => self.name(),
            _ if place.wants_term() => self.term(level, shape),
            _ => self.joint(level),
        };
        notation
            .or_else(|| self.damage())
            .or_else(|| lexer::foreign_dice(&mut self.cursor, None, self.has_die))
            .unwrap_or_else(|| {
                self.cursor.eat("@");
                lexer::word(&mut self.cursor);
                Kind::Word
            })
    }

    /// Reads the letters that can stand where a term is due.
    fn term(&mut self, level: &Level, shape: Option<Shape>) -> Option<Kind> {
        let last = level.parts.last().map(|part| &part.kind);
        let gives_names =
            matches!(shape, None | Some(Shape::Round)) && self.setting.adds_to.is_none();
        let follows_binding = || {
            let before = &level.parts[..level.parts.len() - 1];
            let item = before.rsplit(|part| part.kind == Kind::Comma).next().unwrap_or_default();
            item.first()
                .is_some_and(|first| matches!(first.kind, Kind::Binding(..)) || first.is_loop())
        };
        if gives_names
            && (last.is_none() || last == Some(&Kind::Comma) && follows_binding())
            && let Some(name) = self.binding()
        {
            return Some(Kind::Binding(name, None));
        }
        if let Some(keyword) = lexer::keyword(&mut self.cursor) {
            return Some(Kind::Keyword(keyword));
        }
        if matches!(last, Some(Kind::Keyword(_))) && self.versus() {
            return Some(Kind::Check(Comparison::AtLeast));
        }
        self.name().or_else(|| lexer::dice(&mut self.cursor, None))
    }

    /// Once a name is given, `a=20` is a test, unless a comma shows that it is given again.
    fn binding(&mut self) -> Option<CompactString> {
        let mut value = self.cursor;
        let name = lexer::binding(&mut value)?;
        let is_taken = lexer::is_reserved(&name) || self.is_bound(&name);
        if is_taken && !value.sees_comma_ahead() {
            return None;
        }
        self.cursor = value;
        self.giving = (!is_taken).then(|| name.clone());
        self.bound.push(name.clone());
        Some(name)
    }

    fn is_bound(&self, name: &str) -> bool {
        self.setting.bound.contains(&name) || self.bound.iter().any(|bound| bound == name)
    }

    fn sees_bound(&self, mut cursor: Cursor<'_>) -> bool {
        self.is_bound(&lexer::name(&mut cursor))
    }

    /// Reads a name that the roll has given, or else a macro's, which may have an `@` before it.
    pub(super) fn name(&mut self) -> Option<Kind> {
        let mut end = self.cursor;
        let word = lexer::name(&mut end);
        let is_macro = self.giving.as_ref() == Some(&word) && self.setting.names.is_number(&word);
        if self.is_bound(&word) && !is_macro {
            self.cursor = end;
            return Some(Kind::Bound(word));
        }
        let start = self.cursor.after("@").unwrap_or(self.cursor);
        let (name, length) = self.setting.names.shortest(start.rest())?;
        self.cursor = start.past(length);
        Some(Kind::Macro(name.into()))
    }

    /// Reads the letters that can follow a term.
    fn joint(&mut self, level: &Level) -> Option<Kind> {
        if let Some(keyword) = lexer::keyword(&mut self.cursor) {
            return Some(Kind::Keyword(keyword));
        }
        if lexer::sees_times(self.cursor) && self.cursor.eat("x") {
            return Some(Kind::Operator(Operator::Multiply));
        }
        if self.versus() {
            return Some(Kind::Check(Comparison::AtLeast));
        }
        let mut end = self.cursor;
        let logic = end.eat_one_of(&[("and", Operator::And), ("or", Operator::Or)])?;
        let joins =
            !end.sees(char::is_alphabetic) && self.sees_term(end) && self.joins_tests(level);
        joins.then(|| {
            self.cursor = end;
            Kind::Operator(logic)
        })
    }

    /// After plain notation an `and` is a word, since it more likely joins two rolls.
    fn joins_tests(&self, level: &Level) -> bool {
        let is_check = |part: &Part| matches!(part.kind, Kind::Check(_));
        let is_test = |part: &Part| {
            part.group().is_some_and(|it| it.shape == Shape::Round && it.parts.iter().any(is_check))
        };
        let is_form =
            |part: &Part| part.group().is_some_and(|it| matches!(it.shape, Shape::Form(_)));
        let has_language = |check| {
            level.parts[check..].iter().any(Part::has_dice) || level.parts.iter().any(is_form)
        };
        self.depth > 0
            || !self.bound.is_empty()
            || !self.setting.bound.is_empty()
            || level.parts.iter().any(is_test)
            || level.parts.iter().position(is_check).is_some_and(has_language)
    }

    /// Reads `vs` or `dc`, if a target follows.
    fn versus(&mut self) -> bool {
        let mut end = self.cursor;
        let is_filler = |word: Cursor<'_>| {
            let mut after = word.after_spaces();
            !self.is_bound(&lexer::name(&mut after))
                && (self.sees_term(after)
                    || after.peek() == Some('.')
                    || after.after(" ac").is_some())
        };
        let opens = lexer::versus(&mut end, is_filler) && self.sees_term(end);
        if opens {
            self.cursor = end;
        }
        opens
    }

    /// Whether a number, dice, a function or a name comes next, after any brackets and signs.
    pub(super) fn sees_term(&self, mut cursor: Cursor<'_>) -> bool {
        cursor.skip_while(|next| " ({[-@".contains(next));
        cursor.sees_digit()
            || cursor.sees_dice()
            || lexer::sees_form(cursor)
            || lexer::call(&mut { cursor }).is_some()
            || lexer::binding(&mut { cursor }).is_some()
            || self.sees_bound(cursor)
            || self.setting.names.shortest(cursor.rest()).is_some()
    }

    fn damage(&mut self) -> Option<Kind> {
        self.setting.adds_to.filter(|_| self.depth == 0)?;
        let end = self.cursor.after("dmg")?;
        end.after_spaces().sees(|next| "+-*/".contains(next)).then(|| {
            self.cursor = end;
            Kind::Damage
        })
    }
}

/// The `then` or the `until` that comes next, where a loop has a place for it.
fn loop_word(
    level: &Level,
    shape: Option<Shape>,
    next: Cursor<'_>,
) -> Option<(&'static str, Kind)> {
    let (word, kind) = match level.parts.last()? {
        last if last.is_loop() => ("until", Kind::Until),
        _ if shape == Some(LOOP) => ("then", Kind::Then),
        _ => return None,
    };
    { next }.eat_word(word).then_some((word, kind))
}

fn starts_comment(start: Cursor<'_>, after: After) -> bool {
    let choices = start.choices();
    match start.peek() {
        Some('#') => true,
        Some('\\') => choices.signs_are_inclusive,
        Some('!') => {
            let mut text = start;
            text.advance();
            // Where words may be modifiers, a `!` is what marks a comment.
            let is_the_mark = choices.spacing == Spacing::Any && after != After::Words;
            let is_explosion = text.after_spaces().is_at_end() && !is_the_mark
                || text.sees(|next| next.is_ascii_digit() || "!<>=".contains(next))
                || text.eat_word("p");
            (is_the_mark || start.follows_space()) && !is_explosion
        }
        _ => false,
    }
}
