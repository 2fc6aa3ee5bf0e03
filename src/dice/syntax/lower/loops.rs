//! `repeat(…) until …`.

use super::state::{Lowered, Lowerer};
use crate::dice::syntax::error::{DiceError, Span};
use crate::dice::syntax::limits::MAX_LOOP_STEPS;
use crate::dice::syntax::loops::EXAMPLE;
use crate::dice::syntax::surface::part::{Group, Kind, Part};
use crate::dice::syntax::tree::{Assignment, Binding, Loop, Node};

const OWN_WORDS: [&str; 3] = ["then", "until", Loop::ROUNDS];

fn refusal<T>(message: impl Into<String>, span: Span) -> Lowered<T> {
    Err(DiceError::new(message).at(span).example(EXAMPLE))
}

impl Lowerer<'_> {
    /// Reads the loop that comes next, and then any more names and what `body` reads.
    pub(super) fn looped(&mut self, body: &mut dyn FnMut(&mut Self) -> Lowered) -> Lowered {
        let span = self.next_span();
        let Some(group) = self.rest.first().and_then(Part::group) else { return body(self) };
        self.has_forms = true;
        let is_own = |(word, _): &&(String, bool)| {
            OWN_WORDS.contains(&word.as_str()) && (word != Loop::ROUNDS || !self.has_loop)
        };
        if let Some((word, _)) = self.names.iter().find(is_own) {
            return refusal(format!("In a roll with a loop, {word} cannot be a name."), span);
        }
        self.has_loop = true;
        let carried = self.carried(group);
        self.names.extend(carried.iter().map(|binding| (binding.word.clone(), false)));
        self.names.push((Loop::ROUNDS.into(), false));
        let turns = self.enclosed(group, |lowerer| lowerer.turns(&carried))?;
        self.settle_names(&turns);
        let test = self.until(&turns)?;
        if test.has_loop() || turns.iter().flatten().any(|step| step.value.has_loop()) {
            return refusal("A loop cannot have another in its steps or its test.", span);
        }
        let rest = if self.eat(&Kind::Comma) {
            self.after_names(body)?
        } else {
            Node::Name { word: Loop::ROUNDS.into(), is_pool: false }
        };
        Ok(Node::Loop(Box::new(Loop { carried, turns, test, rest })))
    }

    /// The names that stand already and are set again, and those that are first changed from 0.
    fn carried(&self, group: &Group) -> Vec<Binding> {
        let mut seen = Vec::new();
        let mut carried = Vec::new();
        for part in &group.parts {
            let Kind::Binding(word, change) = &part.kind else { continue };
            if seen.contains(&word) {
                continue;
            }
            seen.push(word);
            let value = match self.names.iter().rfind(|(name, _)| name == word) {
                Some((word, is_pool)) => {
                    Node::Name { word: word.clone(), is_pool: *is_pool }.into_total()
                }
                None if change.is_some() => Node::Number(0),
                None => continue,
            };
            carried.push(Binding { word: word.to_string(), value });
        }
        carried
    }

    fn turns(&mut self, carried: &[Binding]) -> Lowered<Vec<Vec<Assignment>>> {
        let steps = self.rest.iter().filter(|part| matches!(part.kind, Kind::Binding(..))).count();
        if steps > MAX_LOOP_STEPS {
            return Err(DiceError::limit("steps in a loop", MAX_LOOP_STEPS, steps).example(EXAMPLE));
        }
        let mut turns = Vec::new();
        let mut turn = Vec::new();
        loop {
            turn.push(self.assignment(carried)?);
            let has_comma = self.eat(&Kind::Comma);
            if self.eat(&Kind::Then) {
                turns.push(std::mem::take(&mut turn));
            } else if !has_comma {
                turns.push(turn);
                return Ok(turns);
            }
        }
    }

    fn assignment(&mut self, carried: &[Binding]) -> Lowered<Assignment> {
        let Some(Part { kind: Kind::Binding(word, change), span, .. }) = self.rest.first() else {
            let message = "Each step of a loop starts with a name, and then =, += or -=.";
            return refusal(message, self.next_span());
        };
        let name = self.name_span(word, span)?;
        if OWN_WORDS.contains(&word.as_str()) {
            return refusal(format!("In a roll with a loop, {word} cannot be a name."), name);
        }
        self.advance();
        let mut value = self.deeper(|lowerer| lowerer.scoped(Self::item))?;
        if change.is_some() || carried.iter().any(|binding| binding.word == *word) {
            value = value.into_total();
        }
        self.names.push((word.to_string(), value.is_pool()));
        Ok(Assignment { word: word.to_string(), change: *change, value })
    }

    /// Leaves the names as the test and the rest have them, whichever turn is the last.
    fn settle_names(&mut self, turns: &[Vec<Assignment>]) {
        let count = turns.iter().map(Vec::len).sum::<usize>();
        self.names.truncate(self.names.len() - count);
        for (index, turn) in turns.iter().enumerate() {
            for Assignment { word, value, .. } in turn {
                match self.names.iter().rfind(|(name, _)| name == word) {
                    None if index > 0 => self.late_names.push(word.clone()),
                    // A number is a pool of one.
                    Some((_, true)) if index > 0 => {}
                    _ => self.names.push((word.clone(), value.is_pool())),
                }
            }
        }
    }

    fn until(&mut self, turns: &[Vec<Assignment>]) -> Lowered {
        if !self.eat(&Kind::Until) {
            let message = "A loop needs until and a test, to say when it ends.";
            return refusal(message, self.next_span());
        }
        let start = self.next_span().start;
        let test = self.deeper(|lowerer| lowerer.scoped(Self::test))?;
        let span = start..self.end;
        if test.has_dice() {
            let message = "A loop's test has no dice. Roll them in a step, and test its name.";
            let error = DiceError::new(message).at(span);
            return Err(error.example("repeat(r=2d6) until r >= 10"));
        }
        let mut set = turns.iter().flatten().map(|step| step.word.as_str()).chain([Loop::ROUNDS]);
        if !set.any(|word| test.reads(word)) {
            return refusal("A loop's test must read a name that its steps set, or rounds.", span);
        }
        Ok(test)
    }
}
