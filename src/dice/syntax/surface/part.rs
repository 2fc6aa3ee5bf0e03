//! The parts of the surface tree.

use compact_str::CompactString;

use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::error::Span;
use crate::dice::syntax::operator::{Function, Operator};
use crate::dice::syntax::spelling::Meaning;

/// A token, or a pair of brackets with the parts inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub kind: Kind,
    /// As it was spelled. Of a group, only what opens it.
    pub text: CompactString,
    /// Whether a space comes before it, which decides what the likes of `>` and `!` mean.
    pub is_spaced: bool,
    /// Where it stands in the printed roll, once that has been printed.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Number(i64),
    /// `1.5`, as a numerator and a denominator.
    Decimal(i64, i64),
    Dice(Dice),
    /// Dice with another language's letter, such as `2W6`.
    ForeignDice(Dice),
    /// Its number or its threshold is the parts that follow.
    Modifier(Meaning),
    /// The `>` of `3d6!>4`.
    Threshold(Comparison),
    Operator(Operator),
    /// A comparison, as a sign or as `vs`.
    Check(Comparison),
    Keyword(Keyword),
    Group(Box<Group>),
    Comma,
    /// The `#` of a repeat in brackets.
    Hash,
    /// `a=`, with the name in lower case. In a loop, `a+=` and `a-=` have their operator.
    Binding(CompactString, Option<Operator>),
    /// Between two turns of a loop.
    Then,
    /// Before a loop's test.
    Until,
    /// A name that a binding or the sweep has given.
    Bound(CompactString),
    /// A macro, under the name that it is saved by.
    Macro(CompactString),
    /// The `dmg` after a macro's name.
    Damage,
    /// `[fire]`, or Roll20's `&{tracker}`.
    Label,
    /// `twice` or `3 times`.
    Repeats(i64),
    /// `half` or `halved`.
    Halved,
    /// A `#` or a `!`, and all that follows it.
    Comment,
    Word,
    /// A mark that means nothing where it stands.
    Stray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    pub count: Option<i64>,
    pub sides: Sides,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Number(i64),
    Percent,
    Fate,
    /// With the side that is counted, if one is.
    Coin(Option<i64>),
    /// The next part gives them, or else they are missing.
    Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Advantage,
    Disadvantage,
    Critical,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub shape: Shape,
    /// The dialect that it names, as in `(avrae: 4d6k3)`.
    pub dialect: Option<Dialect>,
    pub parts: Vec<Part>,
    /// With any space before it. It is empty if the bracket is never closed.
    pub closing: CompactString,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Round,
    Curly,
    /// Roll20's inner roll, `[[2d6]]`.
    Square,
    Call(Function),
    Form(Form),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    If,
    High,
    Low,
    Count,
    Same,
    Run,
    Attack,
    Rounds,
    Loop,
}

impl Form {
    pub const NAMED: [(&str, Self); 9] = [
        ("if", Self::If),
        ("high", Self::High),
        ("low", Self::Low),
        ("count", Self::Count),
        ("same", Self::Same),
        ("run", Self::Run),
        ("attack", Self::Attack),
        ("rounds", Self::Rounds),
        ("repeat", Self::Loop),
    ];
}

impl Shape {
    pub fn closing(self) -> &'static str {
        match self {
            Self::Curly => "}",
            Self::Square => "]]",
            Self::Round | Self::Call(_) | Self::Form(_) => ")",
        }
    }
}

impl Part {
    pub fn touching(kind: Kind, text: impl Into<CompactString>) -> Self {
        Self { kind, text: text.into(), is_spaced: false, span: 0..0 }
    }

    pub fn spaced(kind: Kind, text: impl Into<CompactString>) -> Self {
        Self { is_spaced: true, ..Self::touching(kind, text) }
    }

    pub fn number(number: i64) -> Self {
        Self::touching(Kind::Number(number), number.to_string())
    }

    pub fn keyword(keyword: Keyword) -> Self {
        let text = match keyword {
            Keyword::Advantage => "adv",
            Keyword::Disadvantage => "dis",
            Keyword::Critical => "crit",
        };
        Self::spaced(Kind::Keyword(keyword), text)
    }

    /// The parts in round brackets, which name a dialect if one is given.
    pub fn brackets(mut parts: Vec<Self>, dialect: Option<Dialect>) -> Self {
        let mut is_spaced = false;
        if let Some(first) = parts.first_mut() {
            is_spaced = std::mem::replace(&mut first.is_spaced, dialect.is_some());
        }
        let opening = dialect.map_or_else(|| "(".into(), |dialect| format!("({dialect}:"));
        let group = Group { shape: Shape::Round, dialect, parts, closing: ")".into() };
        Self { is_spaced, ..Self::touching(Kind::Group(Box::new(group)), opening) }
    }

    pub fn group(&self) -> Option<&Group> {
        if let Kind::Group(group) = &self.kind { Some(group) } else { None }
    }

    pub fn dice(&self) -> Option<Dice> {
        if let Kind::Dice(dice) | Kind::ForeignDice(dice) = self.kind { Some(dice) } else { None }
    }

    /// Whether it is dice, or has some inside it.
    pub fn has_dice(&self) -> bool {
        self.dice().is_some()
            || self.group().is_some_and(|group| group.parts.iter().any(Self::has_dice))
    }

    /// Whether no word or question can bear on it. Most rolls have no other.
    pub fn is_bare_notation(&self) -> bool {
        match &self.kind {
            Kind::Number(_)
            | Kind::Modifier(_)
            | Kind::Threshold(_)
            | Kind::Keyword(_)
            | Kind::Check(_) => true,
            // `d100 vs 45` and `d20 x2` are asked about.
            Kind::Dice(dice) => {
                !matches!(dice.sides, Sides::Number(100) | Sides::Percent | Sides::Next)
            }
            Kind::Operator(_) => !self.is_worded(),
            Kind::Group(group) => {
                group.shape != Shape::Form(Form::Rounds)
                    && matches!(
                        group.parts.first().map(|first| &first.kind),
                        Some(Kind::Number(_) | Kind::Dice(_))
                    )
                    && group
                        .parts
                        .iter()
                        .all(|part| part.kind == Kind::Comma || part.is_bare_notation())
            }
            _ => false,
        }
    }

    /// Whether a value of its own starts after it.
    pub fn is_boundary(&self) -> bool {
        matches!(self.kind, Kind::Comma | Kind::Hash | Kind::Binding(..) | Kind::Then | Kind::Until)
    }

    /// Whether it is the `repeat(…)` of a loop.
    pub fn is_loop(&self) -> bool {
        self.group().is_some_and(|group| group.shape == Shape::Form(Form::Loop))
    }

    /// Whether it is `+` or `-`.
    pub fn is_sign(&self) -> bool {
        matches!(self.kind, Kind::Operator(Operator::Add | Operator::Subtract))
    }

    /// Whether it is spelled in letters, as `vs` and `x` are.
    pub fn is_worded(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }
}

/// Where the modifiers of the dice at `index` end.
pub fn end_of_pool(parts: &[Part], index: usize) -> usize {
    let belongs = |pair: &&[Part]| match (&pair[0].kind, &pair[1].kind) {
        (_, Kind::Modifier(_) | Kind::Threshold(_)) => true,
        (Kind::Modifier(_), Kind::Number(_)) => {
            !pair[1].is_spaced || pair[0].text.ends_with(['<', '>'])
        }
        (_, Kind::Number(_) | Kind::Group(_) | Kind::Macro(_)) => !pair[1].is_spaced,
        _ => false,
    };
    index + 1 + parts[index..].windows(2).take_while(belongs).count()
}
