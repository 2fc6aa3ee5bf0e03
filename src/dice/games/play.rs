//! One roll of a game, with its numbers filled in and its rules compiled.

use std::ops::Range;
use std::sync::Arc;

use super::compile::{Compiler, FACE, STRUCK};
use super::file::{Checked, File, GameError, Ordered, Text, require};
use super::game::Game;
use super::given::{BONUS, BonusDice};
use super::numbers::Numbers;
use super::template::{Template, noun};
use crate::dice::odds::is_endless;
use crate::dice::odds::steps::formula::{Formula, Slot};
use crate::dice::odds::steps::step::{Step, Steps};
use crate::dice::syntax::condition::Comparison;
use crate::dice::syntax::operator::Operator;

#[derive(Debug)]
pub struct Play {
    pub game: Arc<Game>,
    /// How the roll was read, in words.
    pub reading: String,
    /// From the worst to the best.
    pub outcomes: Vec<String>,
    /// The first of them that is a success.
    pub success: Option<usize>,
    pub(super) bonus: i64,
    /// The first steps throw these, one each.
    pub(super) bonus_dice: Vec<BonusDice>,
    pub(super) arithmetic: String,
    pub(super) steps: Steps,
    pub(super) first: Stage,
    pub(super) follow_ups: Vec<FollowUp>,
    pub(super) bold: Option<Formula>,
}

#[derive(Debug)]
pub struct Stage {
    pub steps: Range<usize>,
    pub total: Slot,
    pub outcome: Slot,
    pub remarks: Vec<Template>,
    /// What to say in place of these outcomes' names.
    pub verdicts: Vec<(String, Template)>,
}

#[derive(Debug)]
pub struct FollowUp {
    pub label: String,
    pub is_allowed: Formula,
    /// Whether it is taken unasked: it was typed, is allowed, and the roll has failed.
    pub is_taken: Formula,
    /// For each pool, which of its dice are struck out.
    pub rethrows: Vec<(String, Formula)>,
    pub stage: Stage,
}

/// What a game makes of its numbers.
pub enum Meant {
    Play(Arc<Play>),
    /// The game is a short name for this text.
    Text(String),
    /// They do not go together.
    Nothing,
}

impl Play {
    /// An outcome as the table says it, where that is the same for every roll.
    pub fn spoken<'a>(&'a self, outcome: &'a str) -> &'a str {
        let verdict = self.first.verdicts.iter().find(|(name, _)| name == outcome);
        verdict.and_then(|(_, said)| said.fixed()).unwrap_or(outcome)
    }
    /// `arithmetic` is done to the total from left to right, before it is judged.
    pub fn of(game: &Arc<Game>, numbers: &Numbers, arithmetic: &str) -> Checked<Meant> {
        let after = |total: &str| format!("(dice-maiden: {total} {arithmetic})");
        let adjusted = (!arithmetic.is_empty())
            .then(|| [String::from("total"), after("total")].map(|it| Text::new(0..0, it)).into());
        let file = &game.file;
        let mut compiler = Compiler::knowing(numbers);
        if file.requires.as_ref().map(|it| compiler.constant(it)).transpose()? == Some(0) {
            return Ok(Meant::Nothing);
        }
        if let Some(means) = &file.means {
            let Some(means) = with_bonus_dice(means, numbers) else { return Ok(Meant::Nothing) };
            let text = compiler.filled(&means)?;
            return Ok(Meant::Text(if adjusted.is_some() {
                after(&format!("(oddtome: {text})"))
            } else {
                text
            }));
        }
        let (listed, unlisted) = if numbers.values.get("targeted") == Some(&0) {
            (&file.outcomes_without_target, &file.outcomes)
        } else {
            (&file.outcomes, &file.outcomes_without_target)
        };
        let outcomes: Vec<_> = listed.0.iter().map(|(name, _)| name.get_ref().clone()).collect();
        let success = file
            .success
            .as_ref()
            .and_then(|it| outcomes.iter().position(|name| name == it.get_ref()));
        for name in file.success.iter().chain(file.verdicts.0.iter().map(|it| &it.0)) {
            require(
                file.outcomes.0.iter().any(|it| it.0 == *name),
                name,
                "This is not one of the outcomes.",
            )?;
        }

        let mut worked_out = compiler.opening_rules(file)?;
        let reading = file.reading.as_ref().map(|it| compiler.filled(it)).transpose()?;
        let mut reading =
            reading.iter().fold(game.title().to_owned(), |title, rest| format!("{title}: {rest}"));
        // The reading needed a bonus that is known. The rules get one that is thrown, if they can.
        if !numbers.bonus_dice.is_empty() {
            reading = format!("{reading}; {} to the bonus", numbers.bonus_notation());
            compiler = Compiler::knowing(numbers);
            let thrown = compiler.throw_bonus(&numbers.bonus_dice);
            match thrown.and_then(|()| compiler.opening_rules(file).ok()) {
                Some(rules) => worked_out = rules,
                None => return Ok(Meant::Nothing),
            }
        }
        compiler.named("total").ok_or_else(|| no_total(file))?;
        // A mistake among the outcomes is found whether or not this roll has a target.
        for (_, test) in unlisted.0.iter().skip(1) {
            compiler.formula(test)?;
        }
        let reading =
            adjusted.iter().fold(reading, |reading, _| format!("{reading}; then {arithmetic}"));
        let scope = compiler.scope.clone();
        let first = stage(&mut compiler, file, listed, 0, adjusted.as_ref())?;
        compiler.scope = scope.clone();
        let of_a_die = |compiler: &mut Compiler, text| {
            compiler.give("face", Formula::Slot(FACE));
            compiler.give("struck", Formula::Slot(STRUCK));
            let formula = compiler.formula(text);
            compiler.scope = scope.clone();
            formula
        };
        let bold = file.bold.as_ref().map(|bold| of_a_die(&mut compiler, bold)).transpose()?;

        let mut follow_ups = Vec::new();
        for written in &file.follow_ups {
            let is_allowed = compiler.formula(&written.when)?;
            let is_typed =
                written.typed.as_ref().map(|it| compiler.constant(it)).transpose()?.unwrap_or(0);
            let worst_success = Formula::Number(success.map_or(i64::MAX, |it| it as i64));
            let fails = Formula::operate(
                Formula::Slot(first.outcome),
                Operator::Compare(Comparison::Less),
                worst_success,
            );
            let is_taken = [is_allowed.clone(), fails]
                .into_iter()
                .fold(Formula::Number(is_typed), |all, it| {
                    Formula::operate(all, Operator::And, it)
                });
            let rethrows =
                written.rethrows.0.iter().map(|(pool, which)| {
                    Ok((pool.get_ref().clone(), of_a_die(&mut compiler, which)?))
                });
            let rethrows = rethrows.collect::<Checked<_>>()?;
            let start = compiler.steps.list.len();
            compiler.later_rules(&written.rules, 1, &mut worked_out.clone())?;
            let label = written.label.get_ref().clone();
            let stage = stage(&mut compiler, file, listed, start, adjusted.as_ref())?;
            follow_ups.push(FollowUp { label, is_allowed, is_taken, rethrows, stage });
            compiler.scope = scope.clone();
        }

        let bonus = numbers.values.get(BONUS).copied().unwrap_or(0);
        Ok(Meant::Play(Arc::new(Self {
            game: Arc::clone(game),
            reading,
            outcomes,
            success,
            bonus,
            bonus_dice: numbers.bonus_dice.clone(),
            arithmetic: arithmetic.to_owned(),
            steps: compiler.steps,
            first,
            follow_ups,
            bold,
        })))
    }

    /// Whether low totals are the good ones.
    pub fn rolls_under(&self) -> bool {
        self.game.file.low_is_good
    }

    /// What a total counts, such as successes.
    pub fn unit(&self, total: i64) -> Option<&str> {
        self.game.file.unit.as_deref().map(|nouns| noun(nouns, total))
    }

    /// The follow-up that was typed.
    pub(super) fn typed_follow_up(&self) -> Option<usize> {
        self.follow_ups.iter().position(|it| !matches!(it.is_taken, Formula::Number(0)))
    }

    /// Whether its totals may have no end.
    pub fn is_endless(&self) -> bool {
        let later =
            self.typed_follow_up().map_or(0..0, |it| self.follow_ups[it].stage.steps.clone());
        let mut steps =
            self.steps.list[self.first.steps.clone()].iter().chain(&self.steps.list[later]);
        steps.any(|step| matches!(step, Step::Throw(throw) if is_endless(&throw.tree)))
    }
}

/// A short name's text, with any bonus dice after its bonus. `None` if they have no place in it.
fn with_bonus_dice(means: &Text, numbers: &Numbers) -> Option<Text> {
    const PLACE: &str = "{bonus:+}";
    let has_room = numbers.bonus_dice.is_empty() || means.get_ref().contains(PLACE);
    let text = means.get_ref().replace(PLACE, &format!("{PLACE}{}", numbers.bonus_notation()));
    has_room.then(|| Text::new(means.span(), text))
}

/// Ends the stage that began at the step `start`. A roll has the last outcome whose test holds.
fn stage(
    compiler: &mut Compiler,
    file: &File,
    outcomes: &Ordered,
    start: usize,
    adjusted: Option<&(Text, Text)>,
) -> Checked<Stage> {
    adjusted.map(|rule| compiler.rule(rule)).transpose()?;
    let total = compiler.named("total").ok_or_else(|| no_total(file))?;
    let mut outcome = Formula::Number(0);
    for (index, (_, test)) in (0..).zip(&outcomes.0) {
        require(
            index > 0 || test.get_ref().is_empty(),
            test,
            "The first outcome is what is left, so its test is \"\".",
        )?;
        if index > 0 {
            outcome = Formula::choose(compiler.formula(test)?, Formula::Number(index), outcome);
        }
    }
    let total = compiler.steps.stored(total);
    let outcome = compiler.steps.stored(outcome);
    let remarks = file.remarks.iter().map(|it| compiler.template(it)).collect::<Checked<_>>()?;
    let verdicts = file
        .verdicts
        .0
        .iter()
        .map(|(name, text)| Ok((name.get_ref().clone(), compiler.template(text)?)));
    let verdicts = verdicts.collect::<Checked<_>>()?;
    Ok(Stage { steps: start..compiler.steps.list.len(), total, outcome, remarks, verdicts })
}

fn no_total(file: &File) -> GameError {
    GameError::at(
        file.rules.0.last().map_or(&file.word, |it| &it.0),
        "One of the rules must be called total.",
    )
}
