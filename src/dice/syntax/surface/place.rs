//! What has come before a token, as far as that decides what the token is.

use super::part::{Dice, Kind, Part, Shape, Sides};
use crate::dice::syntax::spelling::Meaning;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum After {
    /// The start, an operator or a comma, so that a term is due.
    #[default]
    Operator,
    /// Dice, or one of their modifiers.
    Dice,
    /// A comparison that touches dice, and so may be counting them.
    CountingSign,
    /// A `d` whose sides are due.
    Die,
    Number,
    Group(Shape),
    /// Any other end of a term.
    Term,
    Words,
}

/// The place that has been reached in a roll, or in one pair of its brackets.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub after: After,
    /// How many terms have dice, since the latest comma or check.
    pub pools: usize,
    /// The same before the latest group, which may turn out to be only the count of some dice.
    pools_before_group: usize,
    pub is_one_die: bool,
    /// Whether the latest dice are counted, and not added.
    pub is_counted: bool,
}

impl Place {
    pub fn after(parts: &[Part]) -> Self {
        let mut place = Self::default();
        parts.iter().for_each(|part| place.pass(part));
        place
    }

    pub fn after_term() -> Self {
        Self { after: After::Term, ..Self::default() }
    }

    pub fn pass(&mut self, part: &Part) {
        let is_sides = self.after == After::Die && !part.is_spaced;
        let is_in_pool = self.after == After::Dice && !part.is_spaced;
        self.after = match &part.kind {
            Kind::Dice(Dice { count, sides }) | Kind::ForeignDice(Dice { count, sides }) => {
                let is_counted_by_group = matches!(self.after, After::Group(_)) && !part.is_spaced;
                self.pools =
                    if is_counted_by_group { self.pools_before_group } else { self.pools } + 1;
                self.is_one_die = count.unwrap_or(1) == 1 && !is_counted_by_group;
                self.is_counted = false;
                if *sides == Sides::Next { After::Die } else { After::Dice }
            }
            Kind::Modifier(meaning) => {
                self.is_counted |= matches!(
                    meaning,
                    Meaning::Success(_)
                        | Meaning::Tally(_)
                        | Meaning::Parity(_)
                        | Meaning::Failure(_)
                );
                After::Dice
            }
            Kind::Threshold(_) => After::Dice,
            Kind::Number(_) | Kind::Macro(_) | Kind::Group(_) if is_sides || is_in_pool => {
                After::Dice
            }
            Kind::Number(_) | Kind::Macro(_) | Kind::Group(_)
                if self.after == After::CountingSign && !part.has_dice() =>
            {
                self.is_counted |= !self.is_one_die;
                After::Dice
            }
            Kind::Number(_) | Kind::Macro(_) if self.after == After::Words => After::Words,
            Kind::Number(_) | Kind::Macro(_) => After::Number,
            Kind::Group(_) if self.after == After::Words => After::Words,
            Kind::Group(group) => {
                self.pools_before_group = self.pools;
                self.pools += usize::from(part.has_dice());
                After::Group(group.shape)
            }
            Kind::Check(_)
                if is_in_pool || self.after == After::Group(Shape::Curly) && !part.is_spaced =>
            {
                After::CountingSign
            }
            Kind::Operator(_) if self.after == After::CountingSign => After::CountingSign,
            Kind::Operator(_) => After::Operator,
            Kind::Check(_)
            | Kind::Comma
            | Kind::Hash
            | Kind::Binding(..)
            | Kind::Then
            | Kind::Until => {
                self.pools = 0;
                After::Operator
            }
            Kind::Keyword(_) | Kind::Label => match self.after {
                After::Operator | After::Number | After::Words => self.after,
                _ => After::Term,
            },
            Kind::Decimal(..) | Kind::Bound(_) | Kind::Damage => After::Term,
            Kind::Repeats(_) | Kind::Halved | Kind::Comment | Kind::Word | Kind::Stray => {
                After::Words
            }
        };
    }

    pub fn wants_term(&self) -> bool {
        matches!(self.after, After::Operator | After::CountingSign)
    }
}
