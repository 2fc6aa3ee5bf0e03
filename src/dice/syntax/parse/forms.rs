//! The functions that ask about pools, choose, attack and count rounds.

use super::brackets::needs_pool;
use super::comment::comment;
use super::grammar::Grammar;
use super::keywords::double;
use super::parser::{Parsed, Parser};
use super::signs::{Form, sees_form, starts_roll};
use crate::base::budget;
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::die::End;
use crate::dice::syntax::error::{DiceError, Span};
use crate::dice::syntax::limits::MAX_DICE_THROWN;
use crate::dice::syntax::question::Question;
use crate::dice::syntax::tree::{Attack, Node};

const ATTACK: &str = "attack(d20+7 vs 15, d8+4)";

impl<'a> Parser<'a> {
    /// Reads a form's brackets. Its name began at `start`.
    pub(super) fn form(&mut self, form: Form, start: usize) -> Parsed {
        let name = start..self.cursor.position();
        self.has_forms = true;
        self.enclosed(|parser| match form {
            Form::If => parser.choice(),
            Form::High => parser.ask(|rank| Question::Rank(End::Highest, rank)),
            Form::Low => parser.ask(|rank| Question::Rank(End::Lowest, rank)),
            Form::Same => parser.ask(Question::Same),
            Form::Run => Ok(Node::Ask(Box::new(parser.pool_argument(Self::item)?), Question::Run)),
            Form::Count => parser.tally(),
            Form::Attack => parser.attack(name),
            Form::Rounds => {
                let goal = Box::new(parser.scoped(Self::item)?);
                let each = Box::new(parser.next_argument("what a round adds", "rounds(30, 2d6)")?);
                Ok(Node::Rounds { goal, each, span: start..parser.cursor.position() })
            }
        })
    }

    /// Where a form that starts at `cursor` ends, if all of it parses.
    pub(super) fn after_form(&self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        if self.grammar == Grammar::Stored || !sees_form(cursor) {
            return None;
        }
        budget::spend(200 * cursor.rest().len());
        let mut parser = Parser::new(cursor, self.grammar);
        parser.term().ok().map(|_| parser.cursor)
    }

    /// With names about, a word after the roll could be meant as part of it.
    pub(super) fn check_ending(&self) -> Parsed<()> {
        let next = self.cursor.after_spaces();
        let error = |message| DiceError::new(message).at(next.word_span());
        match next.after("#") {
            _ if next.is_at_end() => Ok(()),
            Some(each) if !next.follows_space() && (starts_roll(each) || sees_form(each)) => {
                Err(error("A repeat goes inside brackets, and a comment has a space after its #.")
                    .example("n=d4, (n#2d6)"))
            }
            Some(_) => Ok(()),
            None if sees_form(next) => Err(error(
                "An operator is missing before this. A repeat here goes inside brackets.",
            )
            .example("ac=10..20, (2#attack(d20+7 vs ac, d8+4))")),
            None if self.name_at(next).is_some() => {
                Err(error("An operator is missing before this name.")
                    .fix(next.inserting(if next.follows_space() { "+ " } else { "*" })))
            }
            None => {
                comment(self.cursor)
                    .and(Err(error("A comment here needs a # before it.")
                        .fix(self.cursor.inserting(" #"))))
            }
        }
    }

    fn next_argument(&mut self, what: &str, example: &'static str) -> Parsed {
        if self.eat_comma() {
            return self.scoped(Self::item);
        }
        let error = DiceError::new(format!("A comma should come here, and then {what}."));
        Err(error.at(self.cursor.after_spaces().word_span()).example(example))
    }

    fn pool_argument(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.cursor.after_spaces().position();
        let pool = self.scoped(read)?;
        let error = || needs_pool().at(start..self.cursor.position()).example("high(2d6)+3");
        if pool.is_pool() { Ok(pool) } else { Err(error()) }
    }

    fn choice(&mut self) -> Parsed {
        let mut arms = Vec::new();
        let otherwise = loop {
            let next = self.scoped(Self::item)?;
            if !arms.is_empty() && self.cursor.after_spaces().peek() != Some(',') {
                break next;
            }
            self.check_is_no_count(&next)?;
            arms.push((next, self.next_argument("a value", "if(d20>=11, 2d6, d4)")?));
            if !self.eat_comma() {
                break Node::Number(0);
            }
        };
        Ok(Node::Choice(arms, Box::new(otherwise)))
    }

    fn ask(&mut self, question: fn(usize) -> Question) -> Parsed {
        let opening = self.cursor;
        let pool = Box::new(self.pool_argument(Self::item)?);
        if !self.eat_comma() {
            return Ok(Node::Ask(pool, question(1)));
        }
        let start = self.cursor.after_spaces().position();
        let rank = self.item()?;
        if let Node::Number(rank) = rank
            && (1..=MAX_DICE_THROWN.cast_signed()).contains(&rank)
        {
            return Ok(Node::Ask(pool, question(rank as usize)));
        }
        let message =
            "A rank is a plain number from 1. Dice of several kinds go in brackets of their own.";
        let error =
            DiceError::new(message).at(start..self.cursor.position()).example("high(4d6, 2)");
        while self.eat_comma() && self.item().is_ok() {}
        let all = opening.position()..self.cursor.position();
        let mended = opening.replacing(all.clone(), &format!("({})", &opening.text()[all]));
        Err(if rank.has_dice() { error.fix(mended) } else { error })
    }

    fn tally(&mut self) -> Parsed {
        let outer = self.tally_depth.replace(self.depth);
        let pool = self.pool_argument(|parser| parser.repeatable(Self::sum))?;
        self.tally_depth = outer;
        let Some(comparison) = self.comparison()? else {
            let error = DiceError::new("This needs a comparison, to say which dice count.");
            let error = error.at(self.cursor.after_spaces().word_span()).example("count(5d6>=5)");
            return Err(error.fix(self.cursor.inserting(" >= 5")));
        };
        Ok(Node::Tally(Box::new(pool), comparison, Box::new(self.scoped(Self::sum)?)))
    }

    fn attack(&mut self, name: Span) -> Parsed {
        let mut target = None;
        let mut place = 0..0;
        let mut is_at_least = true;
        let to_hit = self.scoped(|parser| {
            let to_hit = parser.sum()?;
            let end = parser.cursor.position();
            if let Some(comparison) = parser.comparison()? {
                (target, is_at_least) = (Some(parser.sum()?), comparison == Comparison::AtLeast);
            }
            place = end..parser.cursor.position();
            Ok(to_hit)
        })?;
        let damage = self.next_argument("the damage", ATTACK)?;
        let places = (place, self.cursor.position());
        let critical_from =
            if self.eat_comma() { self.scoped(Self::item)? } else { Node::Number(20) };
        let mut attack =
            Attack { to_hit, target, doubled: Node::Number(0), damage, critical_from, places };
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
        Err(DiceError::new(message).at(name.start..attack.places.0.end).example(ATTACK))
    }
}
