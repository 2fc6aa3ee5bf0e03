//! A roll that has been made: its total, its verdict, and the working that led there.

use super::bounds::fewest_dice;
use super::die::Die;
use super::error::DiceError;
use super::limits::{DiceBudget, MAX_DICE_THROWN};
use super::roller::{Fate, Thrown, Tray};
use super::script::{Judge, Roll, Script};
use super::tree::{Count, Node, Pool};
use crate::random::Generator;

#[derive(Clone, Debug)]
pub struct Rolled<'a> {
    pub roll: &'a Roll,
    pub total: i64,
    tray: Tray,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Check { passed: bool },
    Game { index: usize, outcome: &'static str, remark: Option<String> },
}

/// A piece of the working, for a front end to style.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Numbers, operators and brackets.
    Arithmetic(String),
    /// The user's own words.
    Label(&'a str),
    Dice {
        faces: Vec<Face>,
        subtotal: i64,
    },
}

/// A die as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Face {
    /// Such as `4`, `6!` for one that exploded, `1↻` for one rerolled, and `1→2` for a clamp.
    pub text: String,
    pub counts: bool,
    /// A natural 1 or 20, or a success.
    pub stands_out: bool,
}

impl Script {
    /// Makes every roll, in order and within one budget of dice.
    pub fn roll(&self, generator: &mut Generator) -> Result<Vec<Rolled<'_>>, DiceError> {
        let dice = self.rolls().iter().map(|it| it.times as u64 * fewest_dice(&it.tree)).sum();
        if dice > MAX_DICE_THROWN {
            return Err(DiceError::limit("dice thrown in one command", MAX_DICE_THROWN, dice));
        }
        let mut budget = DiceBudget::new();
        let rolls = self.rolls().iter().flat_map(|roll| std::iter::repeat_n(roll, roll.times));
        rolls.map(|roll| Rolled::new(roll, generator, &mut budget)).collect()
    }
}

impl<'a> Rolled<'a> {
    fn new(
        roll: &'a Roll,
        generator: &mut Generator,
        budget: &mut DiceBudget,
    ) -> Result<Self, DiceError> {
        let mut tray = Tray::default();
        Ok(Self { roll, total: tray.roll(&roll.tree, generator, budget)?, tray })
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match &self.roll.judge {
            Judge::Nobody => None,
            Judge::Check(condition) => Some(Verdict::Check { passed: condition.holds(self.total) }),
            Judge::Game(game) => {
                let index = game.judge(self.total, &self.tray);
                let remark = game.remark(self.total, index);
                Some(Verdict::Game { index, outcome: game.outcomes()[index], remark })
            }
        }
    }

    /// The 1 or 20 that was rolled, if the roll rests on a single d20.
    pub fn natural(&self) -> Option<i64> {
        let d20s = self.walk().d20s;
        let [die] = d20s.as_slice() else { return None };
        matches!(die.face, 1 | 20).then_some(die.face)
    }

    /// The arithmetic with the dice filled in.
    pub fn working(&self) -> Vec<Piece<'_>> {
        self.walk().pieces
    }

    fn walk(&self) -> Walk<'_> {
        let pools = self.tray.pools().collect::<Vec<_>>().into_iter();
        let mut walk = Walk { pools, pieces: Vec::new(), d20s: Vec::new() };
        walk.node(&self.roll.tree);
        walk
    }
}

/// Goes through the tree in the order in which it was rolled.
struct Walk<'a> {
    pools: std::vec::IntoIter<&'a [Thrown]>,
    pieces: Vec<Piece<'a>>,
    /// The d20s that count.
    d20s: Vec<Thrown>,
}

impl<'a> Walk<'a> {
    fn write(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Arithmetic(last)) => last.push_str(text),
            _ => self.pieces.push(Piece::Arithmetic(text.to_owned())),
        }
    }

    fn node(&mut self, node: &'a Node) {
        match node {
            Node::Number(number) => self.write(&number.to_string()),
            Node::Pool(pool) => self.pool(pool),
            Node::Negate(inner) => {
                self.write("-");
                self.node(inner);
            }
            Node::Chain(first, steps) => {
                self.node(first);
                for step in steps {
                    self.write(&format!(" {} ", step.operator.symbol()));
                    self.node(&step.operand);
                }
            }
            Node::Call(function, first, others) => {
                self.write(function.name());
                self.bracketed(first, others);
            }
            Node::Brackets(inner) => self.bracketed(inner, &[]),
            Node::Labelled(inner, label) => {
                self.node(inner);
                self.pieces.push(Piece::Label(label));
            }
        }
    }

    fn bracketed(&mut self, first: &'a Node, others: &'a [Node]) {
        self.write("(");
        self.node(first);
        for other in others {
            self.write(", ");
            self.node(other);
        }
        self.write(")");
    }

    fn pool(&mut self, pool: &'a Pool) {
        if let Count::Rolled(count) = &pool.count {
            self.node(count);
            self.write(&format!("{} ", pool.die));
        }
        let dice = self.pools.next().unwrap_or_default();
        let kept = dice.iter().filter(|die| die.is_kept());
        if pool.die == Die::Sides(20) {
            self.d20s.extend(kept.clone());
        }
        let subtotal = kept.map(|die| pool.scoring.worth(die.value)).sum();
        let faces = dice.iter().map(|die| face(die, pool)).collect();
        self.pieces.push(Piece::Dice { faces, subtotal });
    }
}

fn face(die: &Thrown, pool: &Pool) -> Face {
    let Thrown { face, value, .. } = *die;
    let mut text = match (face == value, die.exploded) {
        (true, false) => value.to_string(),
        (true, true) => format!("{value}!"),
        (false, false) => format!("{face}→{value}"),
        (false, true) => format!("{face}!→{value}"),
    };
    if die.fate == Fate::Rerolled {
        text.push('↻');
    }
    let stands_out = match pool.scoring.success {
        Some(success) => success.holds(value),
        None => pool.die == Die::Sides(20) && matches!(face, 1 | 20),
    };
    Face { text, counts: die.is_kept(), stands_out: stands_out && die.is_kept() }
}
