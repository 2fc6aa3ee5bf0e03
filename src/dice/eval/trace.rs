//! A loop that has been rolled: a line for each round, and how it ended.

use super::breakdown::{Breakdown, Piece};
use crate::base::words::grouped;
use crate::dice::syntax::in_words::in_words;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::tree::{Assignment, Binding, Loop, Node, Step};

/// Of more rounds than this, only so many at each end are shown.
const MAX_ROUNDS: usize = 8;
const AT_EACH_END: usize = 3;

fn is_test(value: &Node) -> bool {
    let compares =
        |step: &Step| matches!(step.operator, Operator::Compare(_) | Operator::And | Operator::Or);
    matches!(value, Node::Chain(_, steps) if steps.iter().any(compares))
}

impl<'a> Breakdown<'a> {
    /// `before` are the names that lead up to the loop.
    pub(super) fn looped(&mut self, before: &'a [Binding], looped: &'a Loop) {
        let outer = std::mem::take(&mut self.pieces);
        let mut lines = Vec::new();
        for Binding { word, value } in before {
            // Each round shows what a name that changes has come from.
            if value.has_dice() || looped.carried.iter().all(|it| it.word != *word) {
                self.separate(", ");
                self.write(&format!("{word} = "));
                self.node(value);
            } else {
                self.unseen(|breakdown| breakdown.node(value));
            }
        }
        self.end_line(&mut lines);
        self.unseen(|breakdown| looped.carried.iter().for_each(|it| breakdown.node(&it.value)));

        let turns = self.note() as usize;
        let rounds = turns.div_ceil(looped.turns.len());
        let mut held = 0;
        for round in 0..rounds {
            let taken = looped.turns.iter().take(turns - round * looped.turns.len());
            for turn in taken {
                self.turn(turn, looped);
                held = self.note() as usize;
                self.unseen(|breakdown| looped.endings().for_each(|test| breakdown.node(test)));
            }
            self.end_round(round, rounds, &mut lines);
        }
        self.traces.push(lines);
        self.pieces = outer;

        let ending = looped.endings().nth(held.saturating_sub(1)).unwrap_or(&looped.test);
        self.write(&format!("{} in round {} · ", in_words(ending), grouped(rounds)));
        self.outcome(&looped.rest);
    }

    /// A name is written as itself, and with its value unless the roll's total will give that.
    fn outcome(&mut self, rest: &'a Node) {
        let Node::Name { word, .. } = rest else { return self.alone(rest) };
        let value = self.note();
        let is_total = std::ptr::eq(self.total, rest);
        self.write(&if is_total { word.clone() } else { format!("{word} {value}") });
    }

    fn turn(&mut self, steps: &'a [Assignment], looped: &Loop) {
        let mut separator = " │ ";
        for Assignment { word, change, value } in steps {
            let is_change = change.is_some() || looped.carried.iter().any(|it| it.word == *word);
            if value.has_dice() {
                self.separate(std::mem::replace(&mut separator, ", "));
                self.write(&if is_change { String::new() } else { format!("{word} = ") });
                self.alone(value);
            } else {
                self.unseen(|breakdown| breakdown.node(value));
            }
            let old = self.note();
            let new = self.note();
            let told = match (is_change, value.has_dice()) {
                (true, _) if old != new => format!("{word} {old}→{new}"),
                (false, false) => format!("{word} = {new}"),
                (false, true) if is_test(value) => (if new == 0 { "no" } else { "yes" }).into(),
                _ => continue,
            };
            self.separate(if value.has_dice() { " · " } else { separator });
            separator = ", ";
            self.write(&told);
        }
    }

    fn separate(&mut self, separator: &str) {
        if !self.pieces.is_empty() {
            self.write(separator);
        }
    }

    fn end_round(&mut self, round: usize, rounds: usize, lines: &mut Vec<Vec<Piece<'a>>>) {
        if rounds > MAX_ROUNDS && (AT_EACH_END..rounds - AT_EACH_END).contains(&round) {
            self.pieces.clear();
            if round == AT_EACH_END {
                self.write(&format!("… {} more rounds", grouped(rounds - 2 * AT_EACH_END)));
            }
        } else {
            if self.pieces.is_empty() {
                self.write("no change");
            }
            self.pieces.insert(0, Piece::Arithmetic(format!("{}. ", round + 1)));
        }
        self.end_line(lines);
    }

    fn end_line(&mut self, lines: &mut Vec<Vec<Piece<'a>>>) {
        if !self.pieces.is_empty() {
            lines.push(std::mem::take(&mut self.pieces));
        }
    }
}
