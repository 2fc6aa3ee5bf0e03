//! The functions that ask about pools, choose, attack and count rounds.

use super::brackets::needs_pool;
use super::keywords::double;
use super::state::{Lowered, Lowerer};
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::die::End;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::limits::MAX_DICE_THROWN;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::surface::part::{Form, Group, Kind};
use crate::dice::syntax::tree::{Attack, Node};

const ATTACK: &str = "attack(d20+7 vs 15, d8+4)";

impl<'a> Lowerer<'a> {
    pub(super) fn form(&mut self, group: &'a Group, form: Form) -> Lowered {
        let start = self.next_span().start;
        self.has_forms = true;
        self.enclosed(group, |lowerer| match form {
            Form::If => lowerer.choice(),
            Form::High => lowerer.ask(|rank| Question::Rank(End::Highest, rank)),
            Form::Low => lowerer.ask(|rank| Question::Rank(End::Lowest, rank)),
            Form::Same => lowerer.ask(Question::Same),
            Form::Run => Ok(Node::Ask(Box::new(lowerer.pool_argument(Self::item)?), Question::Run)),
            Form::Count => lowerer.tally(),
            Form::Attack => lowerer.attack(start),
            Form::Rounds => {
                let goal = Box::new(lowerer.scoped(Self::item)?);
                let each = Box::new(lowerer.next_argument("what a round adds", "rounds(30, 2d6)")?);
                Ok(Node::Rounds { goal, each, span: start..lowerer.end })
            }
            Form::Loop => Err(DiceError::new(
                "A loop stands where a name could be given: at the start of the roll or of brackets, or after a name's comma.",
            )
            .at(start..lowerer.end)
            .example("(4#(hp=30, repeat(hp-=2d6) until hp<=0))")),
        })
    }

    fn next_argument(&mut self, what: &str, example: &'static str) -> Lowered {
        if self.eat(&Kind::Comma) {
            return self.scoped(Self::item);
        }
        let error = DiceError::new(format!("A comma should come here, and then {what}."));
        Err(error.at(self.next_span()).example(example))
    }

    fn pool_argument(&mut self, read: fn(&mut Self) -> Lowered) -> Lowered {
        let start = self.next_span().start;
        let pool = self.scoped(read)?;
        let error = || needs_pool().at(start..self.end).example("high(2d6)+3");
        if pool.is_pool() { Ok(pool) } else { Err(error()) }
    }

    fn choice(&mut self) -> Lowered {
        let mut arms = Vec::new();
        let otherwise = loop {
            let next = self.scoped(Self::item)?;
            if !arms.is_empty() && self.peek() != Some(&Kind::Comma) {
                break next;
            }
            self.check_is_no_count(&next)?;
            arms.push((next, self.next_argument("a value", "if(d20>=11, 2d6, d4)")?));
            if !self.eat(&Kind::Comma) {
                break Node::Number(0);
            }
        };
        Ok(Node::Choice(arms, Box::new(otherwise)))
    }

    fn ask(&mut self, question: fn(usize) -> Question) -> Lowered {
        let opening = self.end;
        let pool = Box::new(self.pool_argument(Self::item)?);
        if !self.eat(&Kind::Comma) {
            return Ok(Node::Ask(pool, question(1)));
        }
        let start = self.next_span().start;
        let rank = self.item()?;
        if let Node::Number(rank) = rank
            && (1..=MAX_DICE_THROWN.cast_signed()).contains(&rank)
        {
            return Ok(Node::Ask(pool, question(rank as usize)));
        }
        let message =
            "A rank is a plain number from 1. Dice of several kinds go in brackets of their own.";
        let error = DiceError::new(message).at(start..self.end).example("high(4d6, 2)");
        while self.eat(&Kind::Comma) && self.item().is_ok() {}
        let all = opening..self.end;
        let mended = self.replacing(all.clone(), &format!("({})", &self.text[all]));
        Err(if rank.has_dice() { error.fix(mended) } else { error })
    }

    fn tally(&mut self) -> Lowered {
        let outer = self.tally_depth.replace(self.depth);
        let pool = self.pool_argument(|lowerer| lowerer.repeatable(Self::sum))?;
        self.tally_depth = outer;
        let Some(comparison) = self.comparison() else {
            let error = DiceError::new("This needs a comparison, to say which dice count.");
            let error = error.at(self.next_span()).example("count(5d6>=5)");
            return Err(error.fix(self.replacing(self.end..self.end, " >= 5")));
        };
        Ok(Node::Tally(Box::new(pool), comparison, Box::new(self.scoped(Self::sum)?)))
    }

    fn attack(&mut self, start: usize) -> Lowered {
        let mut target = None;
        let mut is_at_least = true;
        let to_hit = self.scoped(|lowerer| {
            let to_hit = lowerer.sum()?;
            if let Some(comparison) = lowerer.comparison() {
                target = Some(lowerer.sum()?);
                is_at_least = comparison == Comparison::AtLeast;
            }
            Ok(to_hit)
        })?;
        let span = start..self.end;
        let damage = self.next_argument("the damage", ATTACK)?;
        let critical_from =
            if self.eat(&Kind::Comma) { self.scoped(Self::item)? } else { Node::Number(20) };
        let mut attack = Attack { to_hit, target, doubled: Node::Number(0), damage, critical_from };
        let parts = [&attack.to_hit, &attack.damage, &attack.critical_from];
        let message = if parts.into_iter().chain(&attack.target).any(Node::has_attack) {
            "An attack cannot have another inside it. Add them together."
        } else if attack.d20().is_none() || !is_at_least {
            "An attack needs one kept d20, and vs before its target."
        } else {
            attack.doubled = attack.damage.clone();
            double(&mut attack.doubled);
            return Ok(Node::Attack(Box::new(attack)));
        };
        Err(DiceError::new(message).at(span).example(ATTACK))
    }
}
