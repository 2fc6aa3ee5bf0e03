//! Writes each rule word that stands in its place as notation, or else refuses the roll.

use std::ops::Range;

use super::marks;
use super::modifier_words::write_modifier;
use super::offers::{end_of_roll, inside_group, or_comment, words_around};
use super::prose::{Scope, is_words_in_brackets, set_apart};
use super::rule_places::{Rewriter, edge_at, fillers, has_edge, is_last};
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Dialect;

use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::lexicon::{Found, LEXICON, Rule};
use crate::dice::syntax::operator::Operator;

use crate::dice::syntax::surface::parser::{Names, Setting, parse};
use crate::dice::syntax::surface::part::{Dice, Keyword, Kind, Part, Shape, Sides};
use crate::dice::syntax::surface::printer::{continuing, print, replacing};

pub fn apply(
    parts: &mut Vec<Part>,
    scope: Scope,
    dialect: Dialect,
    names: &dyn Names,
) -> Result<(), DiceError> {
    let mut rewriter = Rewriter { parts, scope, dialect, names };
    let mut index = 0;
    while index < rewriter.parts.len() {
        // After a change, what now stands here is looked at in its turn.
        index += usize::from(!rewriter.rewrite(index)?);
    }
    rewriter.drop_closing_marks();
    Ok(())
}

/// Reads the advantage that a label names, as in `[adv]`. Tells whether the label says no more.
pub fn heed_label(label: &str, parts: &mut Vec<Part>, place: usize) -> bool {
    let words = parse(Cursor::new(label), Setting { adds_to: Some(&[]), ..Setting::BARE })
        .unwrap_or_default();
    let is_denied = |at: usize| {
        (0..at).any(|start| LEXICON.length_of(Rule::Without, &words[start..]).is_some())
    };
    let Some((at, edge)) = (0..words.len()).find_map(|at| Some((at, edge_at(&words[at..])?)))
    else {
        return false;
    };
    let keyword = Part::keyword(edge);
    if is_denied(at) || has_edge(parts, edge) || parts.iter().any(|part| part.kind == keyword.kind)
    {
        return false;
    }
    parts.insert(place, keyword);
    at + 1 == words.len() && (at == 0 || LEXICON.length_of(Rule::With, &words) == Some(at))
}

impl Rewriter<'_> {
    /// Tells whether the part at `index` has been replaced.
    fn rewrite(&mut self, index: usize) -> Result<bool, DiceError> {
        let part = &self.parts[index];
        let is_before_word = self.parts.get(index + 1).is_some_and(|next| next.kind == Kind::Word);
        match part.kind {
            Kind::Group(_) => self.group(index),
            Kind::ForeignDice(dice) => self.foreign_dice(index, dice).map(|()| false),
            Kind::Label => {
                let label = part.text.trim_matches(['[', ']']).to_owned();
                let is_spent = heed_label(&label, self.parts, index + 1);
                if is_spent {
                    self.parts.remove(index);
                } else {
                    self.ask_about_label(&label, index)?;
                }
                Ok(is_spent)
            }
            Kind::Number(_) if !is_before_word || !part.is_spaced && index > 0 => Ok(false),
            Kind::Word | Kind::Number(_) => {
                let all = LEXICON.find(&self.parts[index..]);
                match all.iter().find(|found| self.is_in_place(found, index)) {
                    Some(found) => self.write(found, index).map(|()| true),
                    None => Ok(false),
                }
            }
            _ => Ok(false),
        }
    }

    fn group(&mut self, index: usize) -> Result<bool, DiceError> {
        let part = &self.parts[index];
        let before = &self.parts[..index];
        if self.follows_term(index) && is_words_in_brackets(part) {
            // The brackets come off words that hold a rule, as in `d20+5 (DC 15)`.
            let mut inside = part.group().map(|group| group.parts.clone()).unwrap_or_default();
            let Some(first) = inside.first_mut() else { return Ok(false) };
            first.is_spaced = true;
            let mut opened = [before, &inside].concat();
            let trial = Rewriter { parts: &mut opened, ..*self };
            let has_rule = (index..trial.parts.len()).any(|at| {
                matches!(trial.parts[at].kind, Kind::Keyword(_))
                    || LEXICON
                        .find(&trial.parts[at..])
                        .iter()
                        .any(|found| trial.is_in_place(found, at))
            });
            if has_rule {
                self.parts.splice(index..=index, inside);
            }
            return Ok(has_rule);
        }
        let lists_faces =
            matches!(before.last().and_then(Part::dice), Some(Dice { sides: Sides::Next, .. }));
        let Part { kind: Kind::Group(group), text, .. } = &mut self.parts[index] else {
            return Ok(false);
        };
        if lists_faces && group.shape == Shape::Curly {
            group.shape = Shape::Round;
            group.closing = group.closing.replace('}', ")").into();
            *text = "(".into();
        }
        let dialect = group.dialect.unwrap_or(self.dialect);
        let applied = apply(&mut group.parts, Scope::Brackets, dialect, self.names);
        applied.map(|()| false).map_err(|error| inside_group(error, self.parts, index))
    }

    /// A label that stands apart and opens with a rule, as in `4d6 [drop lowest]`, may mean it.
    fn ask_about_label(&self, label: &str, index: usize) -> Result<(), DiceError> {
        if !self.parts[index].is_spaced || self.dialect != Dialect::default() {
            return Ok(());
        }
        let words = parse(Cursor::new(label), Setting { adds_to: Some(&[]), ..Setting::BARE })?;
        let mut opened = [&self.parts[..index], &words].concat();
        let trial = Rewriter { parts: &mut opened, ..*self };
        let is_rule = |found: &Found| {
            let is_heeded = found.slip.is_none()
                && matches!(
                    found.rule,
                    Rule::Advantage | Rule::Disadvantage | Rule::With | Rule::Without
                );
            !is_heeded && trial.is_in_place(found, index)
        };
        let opens_check = words.first().is_some_and(|it| matches!(it.kind, Kind::Check(_)));
        if !opens_check && !LEXICON.find(&words).iter().any(is_rule) {
            return Ok(());
        }
        let error = DiceError::new(format!("Is “{label}” a rule, or only a label?"))
            .answer("A rule", replacing(self.parts, index..index + 1, &format!(" {label}")));
        Err(or_comment(error, self.parts, index..index + 1))
    }

    fn follows_term(&self, index: usize) -> bool {
        match self.parts[..index].iter().rfind(|part| !matches!(part.kind, Kind::Keyword(_))) {
            None => self.scope == Scope::Addition,
            Some(part) => {
                !part.is_boundary() && !matches!(part.kind, Kind::Operator(_) | Kind::Check(_))
            }
        }
    }

    /// Writes `2W6` with a d. Among words that follow other dice, `W2` is one more word.
    fn foreign_dice(&mut self, index: usize, dice: Dice) -> Result<(), DiceError> {
        let is_first = self.scope == Scope::Roll && !self.parts[..index].iter().any(Part::has_dice);
        let is_after_count =
            !self.parts[index].is_spaced && index > 0 && self.parts[index - 1].group().is_some();
        let follows_number =
            self.parts[..index].iter().any(|part| matches!(part.kind, Kind::Number(_)));
        if dice.count.is_none()
            && self.follows_term(index)
            && !is_after_count
            && (!is_first || follows_number)
        {
            return Ok(());
        }
        let part = &mut self.parts[index];
        let typed = std::mem::take(&mut part.text);
        part.text = typed.replace(char::is_alphabetic, "d").into();
        part.kind = Kind::Dice(dice);
        let (Some(rolled), Sides::Number(kept)) = (dice.count, dice.sides) else { return Ok(()) };
        if typed.contains(['k', 'K']) && (kept <= rolled || rolled >= 10 && kept <= 12) {
            let message = format!(
                "{typed} could be dice with {kept} sides, or {rolled} d10s of which {kept} are kept."
            );
            let keeping = replacing(self.parts, index..index + 1, &format!("l5r {typed}"));
            return Err(DiceError::new(message)
                .answer("Roll and keep", keeping)
                .answer("Plain dice", continuing(self.parts)));
        }
        Ok(())
    }

    fn write(&mut self, found: &Found, index: usize) -> Result<(), DiceError> {
        let mut words = index..index + found.length;
        if let Some(error) = self.doubt(found, words.clone()) {
            return Err(or_comment(error, self.parts, words_around(self.parts, self.scope, index)));
        }
        let quotes = quotes_round(self.parts, &words);
        self.parts.drain(words.end..words.end + quotes);
        self.parts.drain(words.start - quotes..words.start);
        let index = index - quotes;
        words = index..index + found.length;
        if is_last(&self.parts[words.end..]) {
            words.end += self.parts[words.end..].iter().take_while(is_closing_mark).count();
        }
        set_apart(&mut self.parts[words.end..]);
        let typed = print(&self.parts[words.clone()]);
        let notation = match found.rule {
            Rule::With => None,
            Rule::Advantage => Some(Part::keyword(Keyword::Advantage)),
            Rule::Disadvantage => Some(Part::keyword(Keyword::Disadvantage)),
            Rule::Critical => Some(Part::keyword(Keyword::Critical)),
            Rule::Damage => Some(Part::spaced(Kind::Damage, "dmg")),
            Rule::Half => Some(Part::spaced(Kind::Halved, typed)),
            Rule::Twice | Rule::Repeats => {
                let count = if let Some(Part { kind: Kind::Number(count), .. }) = found.number {
                    count
                } else {
                    2
                };
                Some(Part::spaced(Kind::Repeats(count), typed))
            }
            Rule::Plus => Some(Part::spaced(Kind::Operator(Operator::Add), "+")),
            Rule::Minus => Some(Part::spaced(Kind::Operator(Operator::Subtract), "-")),
            Rule::Versus | Rule::Against => {
                words.end += fillers(&self.parts[words.end..]);
                Some(Part::spaced(Kind::Check(Comparison::AtLeast), "vs"))
            }
            _ => {
                let found = Found { length: words.len(), ..found.clone() };
                return write_modifier(self.parts, index, &found, self.scope, self.dialect);
            }
        };
        let takes_term =
            matches!(notation, Some(Part { kind: Kind::Operator(_) | Kind::Check(_), .. }));
        let name = self.parts.get(words.end).and_then(|next| self.name(next));
        let name = name.map(|name| Kind::Macro(name.into()));
        if let Some(next) =
            self.parts.get_mut(words.end).filter(|_| takes_term || notation.is_none())
        {
            next.is_spaced = true;
            next.kind = name.filter(|_| takes_term).unwrap_or(next.kind.clone());
        }
        self.parts.splice(words, notation);
        Ok(())
    }

    /// Passes over a closing `.` or `?`, and a closing `!` after a word or a d20's bonus.
    fn drop_closing_marks(&mut self) {
        let end = end_of_roll(self.parts);
        let start = end - self.parts[..end].iter().rev().take_while(is_closing_mark).count();
        let Some(mark) = self.parts[..end].get(start) else { return };
        let is_on_d20 = self
            .parts
            .iter()
            .find_map(Part::dice)
            .is_some_and(|dice| dice.sides == Sides::Number(20));
        let is_harmless = match &self.parts[..start] {
            _ if words_around(self.parts, self.scope, start).start < start => false,
            _ if mark.text != "!" => true,
            _ if mark.is_spaced => false,
            [] | [.., Part { kind: Kind::Keyword(_) | Kind::Macro(_), .. }] => true,
            [
                ..,
                Part { kind: Kind::Operator(_) | Kind::Check(_), .. },
                Part { kind: Kind::Number(_), .. },
            ] => is_on_d20 || self.scope == Scope::Addition,
            _ => false,
        };
        if is_harmless {
            self.parts.drain(start..end);
        }
    }
}

/// How many marks there are on each side of the words, as in `"adv"` and `~~adv~~`.
fn quotes_round(parts: &[Part], words: &Range<usize>) -> usize {
    let is_mark = |part: &&Part| part.kind == Kind::Stray && marks::is_in_pair(&part.text);
    let before = parts[..words.start].iter().rev().take_while(is_mark).count();
    before.min(parts[words.end..].iter().take_while(is_mark).count())
}

fn is_closing_mark(part: &&Part) -> bool {
    part.kind == Kind::Stray && part.text.starts_with(['.', '?', '!', '…', '。', '？'])
}
