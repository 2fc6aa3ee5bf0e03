//! Advantage, disadvantage and critical hits: words that change dice written elsewhere.

use crate::dice::cursor::Cursor;
use crate::dice::die::{Die, End};
use crate::dice::error::DiceError;
use crate::dice::modifier::{Modifier, Selection};
use crate::dice::tree::{Count, Node, Operator, Pool, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Advantage,
    Disadvantage,
    Critical,
}

/// The keywords that a roll has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keywords {
    pub advantage: bool,
    pub disadvantage: bool,
    pub critical: bool,
}

impl Keyword {
    pub fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        let mut ahead = *cursor;
        let keyword = ahead.eat_one_of(&[
            ("advantage", Self::Advantage),
            ("adv", Self::Advantage),
            ("disadvantage", Self::Disadvantage),
            ("disadv", Self::Disadvantage),
            ("dis", Self::Disadvantage),
            ("crit", Self::Critical),
        ])?;
        (!ahead.sees(char::is_alphanumeric)).then(|| {
            *cursor = ahead;
            keyword
        })
    }
}

impl Keywords {
    pub(super) fn add(&mut self, keyword: Keyword) {
        match keyword {
            Keyword::Advantage => self.advantage = true,
            Keyword::Disadvantage => self.disadvantage = true,
            Keyword::Critical => self.critical = true,
        }
    }

    pub(super) fn apply(self, tree: &mut Node) -> Result<(), DiceError> {
        if self.advantage || self.disadvantage {
            let mut found = false;
            tree.each_pool_mut(&mut |pool| {
                if !found && pool.die == Die::Sides(20) && pool.count == Count::Fixed(1) {
                    found = true;
                    self.roll_twice(pool);
                }
            });
            if !found {
                let message = "Advantage and disadvantage need a single d20 to roll twice.";
                return Err(DiceError::new(message).example("d20+5 adv"));
            }
        }
        if self.critical {
            if !tree.has_dice() {
                let message = "A critical hit doubles the dice, and this has none.";
                return Err(DiceError::new(message).example("2d6+4 crit"));
            }
            tree.each_pool_mut(&mut double);
        }
        Ok(())
    }

    fn roll_twice(self, d20: &mut Pool) {
        if self.advantage == self.disadvantage {
            return;
        }
        let end = if self.advantage { End::Highest } else { End::Lowest };
        // The choice comes before any explosion, or it would drop the extra dice too.
        let before = d20.modifiers.iter().take_while(|modifier| !modifier.adds_dice()).count();
        d20.modifiers.insert(before, Modifier::Select(Selection::Keep(end, 1)));
        d20.count = Count::Fixed(2);
    }
}

fn double(pool: &mut Pool) {
    match &mut pool.count {
        Count::Fixed(count) => *count = count.saturating_mul(2),
        Count::Rolled(count) => {
            let operand = Node::Number(2);
            let twice = Step { operator: Operator::Multiply, operand, span: pool.span.clone() };
            **count = Node::Brackets(Box::new(Node::Chain(count.clone(), vec![twice])));
        }
    }
}
