//! One roll that is ready to be made: its tree or its game, its repeat count and its comment.

use std::sync::Arc;

use super::games::Play;
use super::syntax::condition::{Comparison, Condition};
use super::syntax::lower::{Keywords, Notation, at_number, without_check};
use super::syntax::surface::head::{Hidden, Sweep};
use super::syntax::tree::Node;

#[derive(Clone, Debug)]
pub struct Roll {
    /// Its explicit notation, without the repeat count and the comment.
    pub text: String,
    pub times: usize,
    pub comment: Option<String>,
    pub hidden: Hidden,
    pub swept: Option<Swept>,
    /// Why the reading may not be what was meant.
    pub hint: Option<&'static str>,
    pub(super) tree: Node,
    pub(super) keywords: Keywords,
    pub(super) judge: Judge,
    /// Whether a game's file gave these dice for a word that was typed.
    pub(super) is_short_name: bool,
}

/// Which of a sweep's rolls this is.
#[derive(Clone, Debug)]
pub struct Swept {
    pub number: i64,
    pub sweep: Sweep,
    /// What follows the sweep, with its check, unless that is a game.
    pub(super) body: Option<Arc<Node>>,
}

/// What is made of a roll's total.
#[derive(Clone, Debug)]
pub enum Judge {
    Nobody,
    Check(Condition),
    /// The total is itself 1 for a pass and 0 for a failure.
    Test,
    /// Its rules say what is rolled, and the roll's own tree is empty.
    Game(Arc<Play>),
}

impl Roll {
    /// A roll of this text that has nothing else yet.
    pub(super) fn blank(text: String) -> Self {
        Self {
            text,
            times: 1,
            comment: None,
            hidden: Hidden::default(),
            swept: None,
            hint: None,
            tree: Node::Number(0),
            keywords: Keywords::default(),
            judge: Judge::Nobody,
            is_short_name: false,
        }
    }

    /// Adds the roll of this notation to `rolls`, or one for each number of its sweep.
    pub(super) fn add_all(notation: Notation, sweep: Option<&Sweep>, rolls: &mut Vec<Self>) {
        let Notation { text, tree, keywords, hint, .. } = notation;
        let judged = |text, tree, swept| {
            let (tree, judge) = match without_check(tree) {
                (tree, Some(check)) => (tree, Judge::Check(check)),
                (tree, None) if tree.is_test() => (tree, Judge::Test),
                (tree, None) => (tree, Judge::Nobody),
            };
            Self { swept, hint, tree, keywords, judge, ..Self::blank(text) }
        };
        let Some(sweep) = sweep else { return rolls.push(judged(text, tree, None)) };
        let body = Arc::new(tree);
        rolls.extend(sweep.numbers.clone().map(|number| {
            let swept = Swept { number, sweep: sweep.clone(), body: Some(Arc::clone(&body)) };
            judged(
                format!("{}{text}", sweep.text),
                at_number(sweep, number, Node::clone(&body)),
                Some(swept),
            )
        }));
    }

    /// What the total must meet, if the roll is a check.
    pub fn check(&self) -> Option<Condition> {
        match self.judge {
            Judge::Check(condition) => Some(condition),
            Judge::Test => Some(Comparison::AtLeast.to(1)),
            Judge::Nobody | Judge::Game(_) => None,
        }
    }

    pub fn game(&self) -> Option<&Arc<Play>> {
        if let Judge::Game(play) = &self.judge { Some(play) } else { None }
    }

    pub fn has_dice(&self) -> bool {
        self.game().is_some() || self.tree.has_dice()
    }

    /// Its comment, or else its dice.
    pub fn name(&self) -> &str {
        self.comment.as_ref().unwrap_or(&self.text)
    }

    pub fn has_loop(&self) -> bool {
        self.tree.has_loop()
    }

    /// Whether it is a check with no total to speak of.
    pub fn is_test(&self) -> bool {
        matches!(self.judge, Judge::Test)
    }

    /// Whether its total is what attacks deal.
    pub fn is_damage(&self) -> bool {
        matches!(self.judge, Judge::Nobody) && self.tree.is_damage()
    }

    /// Whether it is only an amount: no attack, check, game or sweep, and no d20 to hit with.
    pub fn is_amount(&self) -> bool {
        matches!(self.judge, Judge::Nobody)
            && self.swept.is_none()
            && !self.tree.has_attack()
            && !self.tree.starts_with_d20()
    }

    /// Whether low totals are the good ones.
    pub fn rolls_under(&self) -> bool {
        match &self.judge {
            Judge::Nobody | Judge::Test => false,
            Judge::Check(condition) => condition.favours_low(),
            Judge::Game(game) => game.rolls_under(),
        }
    }
}
