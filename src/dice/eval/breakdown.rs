//! A roll that has been made, written out with its dice filled in.

use super::roller::{Outcome, Strike, Tray};
use super::throw::{Fate, Thrown, total};
use crate::base::words::grouped;
use crate::dice::syntax::die::{Die, End};
use crate::dice::syntax::tree::{Attack, Count, Node, Pool};

/// A piece of the breakdown, for a front end to style.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Numbers, operators and brackets.
    Arithmetic(String),
    /// The user's own words.
    Label(&'a str),
    /// What became of an attack.
    Verdict(&'static str),
    Dice {
        faces: Vec<Face>,
        /// Unless they show symbols.
        subtotal: Option<i64>,
    },
}

/// A die as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Face {
    /// Such as `4`, `6!` for one that exploded, `1↻` for one rerolled, and `1→2` for a clamp.
    pub text: String,
    pub value: i64,
    pub counts: bool,
    /// A natural 1 or 20, or a success.
    pub stands_out: bool,
}

pub struct Breakdown<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// The faces of the d20s that count.
    pub d20s: Vec<i64>,
    /// A line for each round that is shown, of each loop.
    pub traces: Vec<Vec<Vec<Piece<'a>>>>,
    /// The node that gives the roll's total.
    pub(super) total: &'a Node,
    pools: std::vec::IntoIter<&'a [Thrown]>,
    notes: std::slice::Iter<'a, i64>,
    strikes: std::slice::Iter<'a, Strike>,
}

impl<'a> Breakdown<'a> {
    /// Goes through the tree in the order in which it was rolled into the tray.
    pub fn of(tree: &'a Node, tray: &'a Tray) -> Self {
        let pools = tray.pools.iter().collect::<Vec<_>>().into_iter();
        let notes = tray.notes.iter();
        let strikes = tray.strikes.iter();
        let mut breakdown = Self {
            pieces: Vec::new(),
            d20s: Vec::new(),
            traces: Vec::new(),
            total: tree.last(),
            pools,
            notes,
            strikes,
        };
        breakdown.alone(tree);
        breakdown
    }

    pub(super) fn write(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Arithmetic(last)) => last.push_str(text),
            _ => self.pieces.push(Piece::Arithmetic(text.to_owned())),
        }
    }

    pub(super) fn note(&mut self) -> i64 {
        self.notes.next().copied().unwrap_or_default()
    }

    /// Writes a node that nothing stands beside, and that so needs no brackets.
    pub(super) fn alone(&mut self, node: &'a Node) {
        match node {
            Node::Named(bindings, body) if let Node::Loop(looped) = &**body => {
                self.looped(bindings, looped);
            }
            Node::Loop(looped) => self.looped(&[], looped),
            Node::Named(bindings, body) => {
                for binding in bindings {
                    self.write(&format!("{} = ", binding.word));
                    self.node(&binding.value);
                    self.write(", ");
                }
                self.alone(body);
            }
            Node::Choice(arms, otherwise) => {
                let taken = self.note() as usize;
                for (index, (test, _)) in arms.iter().enumerate().take(taken + 1) {
                    self.write(if index == 0 { "" } else { ", " });
                    self.node(test);
                    self.write(if index == taken { " ✓" } else { " ✗" });
                }
                self.write(" → ");
                self.node(arms.get(taken).map_or(otherwise, |(_, value)| value));
            }
            Node::Repeat { times, each, .. } => {
                let count = self.note();
                if self.if_rolled(times) {
                    self.write(": ");
                }
                self.list(std::iter::repeat_n(&**each, count.max(0) as usize));
            }
            Node::Attack(attack) => self.attack(attack),
            _ => self.node(node),
        }
    }

    pub(super) fn node(&mut self, node: &'a Node) {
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
                self.call(function.name(), [&**first].into_iter().chain(others));
            }
            Node::Brackets(inner) => self.call("", [&**inner]),
            Node::Labelled(inner, label) => {
                self.node(inner);
                self.pieces.push(Piece::Label(label));
            }
            Node::Name { .. } => {
                let value = self.note();
                self.write(&value.to_string());
            }
            Node::Mixed(parts, selections) => self.mixed(parts, !selections.is_empty()),
            Node::Ask(pool, question) => self.answer(node, |breakdown| {
                let (name, rank) = question.written();
                breakdown.write(&format!("{name}("));
                breakdown.alone(pool.bare());
                breakdown.write(&if rank > 1 { format!(", {rank})") } else { ")".into() });
            }),
            Node::Tally(pool, comparison, threshold) => self.answer(node, |breakdown| {
                breakdown.write("count(");
                match pool.bare() {
                    Node::Name { word, .. } => {
                        breakdown.note();
                        breakdown.write(word);
                    }
                    _ => breakdown.node(pool),
                }
                breakdown.write(&format!(" {} ", comparison.symbol()));
                breakdown.node(threshold);
                breakdown.write(")");
            }),
            Node::Rounds { goal, each, .. } => {
                let rounds = self.note();
                self.write("rounds(");
                self.node(goal);
                self.write(": ");
                self.list(std::iter::repeat_n(&**each, rounds as usize));
                self.write(")");
            }
            Node::Named(..)
            | Node::Choice(..)
            | Node::Repeat { .. }
            | Node::Attack(_)
            | Node::Loop(_) => {
                self.call("", [node]);
            }
        }
    }

    fn call(&mut self, name: &str, arguments: impl IntoIterator<Item = &'a Node>) {
        self.write(&format!("{name}("));
        self.list(arguments);
        self.write(")");
    }

    fn list(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        let mut nodes = nodes.into_iter().enumerate().peekable();
        while let Some((index, node)) = nodes.next() {
            let has_commas = matches!(node, Node::Named(..) | Node::Choice(..) | Node::Attack(_));
            self.write(if index == 0 {
                ""
            } else if has_commas {
                "; "
            } else {
                ", "
            });
            match node {
                Node::Repeat { .. } if index > 0 || nodes.peek().is_some() => self.node(node),
                _ => self.alone(node),
            }
        }
    }

    /// Goes through something, and takes back what it wrote.
    pub(super) fn unseen(&mut self, write: impl FnOnce(&mut Self)) {
        let pieces = std::mem::take(&mut self.pieces);
        write(self);
        self.pieces = pieces;
    }

    /// Writes a node only if it threw dice, and tells whether.
    fn if_rolled(&mut self, node: &'a Node) -> bool {
        let has_dice = node.has_dice();
        if has_dice {
            self.node(node)
        } else {
            self.unseen(|breakdown| breakdown.node(node))
        }
        has_dice
    }

    /// A named pool's dice have been shown already, so a question about them is just its answer.
    fn answer(&mut self, question: &Node, write: impl FnOnce(&mut Self)) {
        let answer = self.note();
        if question.has_dice() {
            return write(self);
        }
        self.unseen(write);
        self.write(&answer.to_string());
    }

    fn mixed(&mut self, parts: &'a [Node], is_chosen_from: bool) {
        if !is_chosen_from {
            return self.call("", parts);
        }
        let is_plain = |part: &Node| matches!(part, Node::Pool(it) if it.modifiers.is_empty());
        if parts.iter().all(is_plain) {
            self.unseen(|breakdown| breakdown.list(parts));
            return self.dice(None);
        }
        self.write("(");
        self.list(parts);
        self.write(" → ");
        self.dice(None);
        self.write(")");
    }

    fn attack(&mut self, attack: &'a Attack) {
        let Some(&Strike { to_hit, outcome }) = self.strikes.next() else { return };
        self.node(&attack.to_hit);
        self.write(&format!(" = {to_hit}"));
        match &attack.target {
            None => self.write(" to hit"),
            Some(Node::Number(_)) => {}
            Some(target) => {
                self.write(" vs ");
                self.node(target);
            }
        }
        self.unseen(|breakdown| breakdown.node(&attack.critical_from));
        if let Some(outcome) = outcome {
            self.write(" · ");
            self.pieces.push(Piece::Verdict(outcome.name()));
        }
        if outcome != Some(Outcome::Miss) {
            self.write(" · ");
            self.node(if outcome == Some(Outcome::Critical) {
                &attack.doubled
            } else {
                &attack.damage
            });
        }
    }

    fn pool(&mut self, pool: &'a Pool) {
        if let Count::Rolled(count) = &pool.count {
            self.node(count);
            if pool.sides.is_none() {
                self.write(&format!("{} ", pool.die));
            }
        }
        let Some(sides) = &pool.sides else { return self.dice(Some(pool)) };
        let sized = pool.with_sides(self.note());
        self.write("d");
        self.node(sides);
        self.write(" ");
        self.dice(Some(&sized));
    }

    /// The next dice in the tray, which are a mixed pool's if they are no `pool`'s.
    fn dice(&mut self, pool: Option<&Pool>) {
        let dice = self.pools.next().unwrap_or_default();
        let kept = dice.iter().filter(|die| die.is_kept());
        if pool.is_some_and(|pool| pool.die == Die::Sides(20)) {
            self.d20s.extend(kept.clone().map(|die| die.face));
        }
        let subtotal = Some(total(dice, &pool.map(|pool| pool.scoring).unwrap_or_default()));
        let mut faces: Vec<_> = dice.iter().map(|die| face(die, pool)).collect();
        if let Some(first) = pool.and_then(|pool| pool.look.first) {
            faces.sort_by_key(|face| if first == End::Lowest { face.value } else { !face.value });
        }
        self.pieces.push(Piece::Dice { faces, subtotal });
        if let Some(botch) = pool.and_then(|pool| pool.look.botch) {
            self.write(&format!(
                " ({} botched)",
                grouped(kept.filter(|it| botch.holds(it.value)).count())
            ));
        }
    }
}

fn face(die: &Thrown, pool: Option<&Pool>) -> Face {
    let Thrown { face, value, .. } = *die;
    let mut text = match (face == value, die.exploded) {
        (true, false) => value.to_string(),
        (true, true) => format!("{value}!"),
        (false, false) => format!("{face}→{value}"),
        (false, true) => format!("{face}!→{value}"),
    };
    match die.fate {
        Fate::Rerolled => text.push('↻'),
        Fate::Subtracted => text.insert(0, '−'),
        Fate::Kept | Fate::Dropped => {}
    }
    let stands_out = pool.is_some_and(|pool| match pool.scoring.success {
        _ if pool.look.bold.iter().any(|it| it.holds(value)) => true,
        Some(success) => success.holds(value),
        None => pool.die == Die::Sides(20) && matches!(face, 1 | 20),
    });
    let counts = matches!(die.fate, Fate::Kept | Fate::Subtracted);
    Face { text, value, counts, stands_out: stands_out && die.is_kept() }
}
