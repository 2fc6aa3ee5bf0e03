//! A roll in words. Other dice bots disagree about the same text, so a reply says which meaning
//! was taken.

use super::condition::{Comparison, Condition};
use super::die::Die;
use super::modifier::{Clamp, Explosion, Modifier, Repeat, Scoring, Selection};
use super::parse::Keywords;
use super::script::{Judge, Roll, Script};
use super::tree::{Count, Function, Node, Operator, Pool, Rounding};

impl Script {
    /// How all of its rolls were read.
    pub fn reading(&self) -> String {
        let reading = |roll: &Roll| match roll.times {
            1 => roll.reading(),
            times => format!("{times} times {}", roll.reading()),
        };
        self.rolls().iter().map(reading).collect::<Vec<_>>().join("; then ")
    }
}

impl Roll {
    /// How the roll was read. It holds none of the user's own words.
    pub fn reading(&self) -> String {
        let check = match &self.judge {
            Judge::Game(game) => return game.reading(),
            Judge::Check(condition) => format!("; passes on a total of {condition}"),
            Judge::Nobody => String::new(),
        };
        format!("{}{}{check}", keywords(self.keywords), node(&self.tree, true))
    }

    /// Whether the reading says more than the notation does: `2d6+3` needs no explaining.
    pub fn needs_reading(&self) -> bool {
        !matches!(self.judge, Judge::Nobody)
            || self.keywords != Keywords::default()
            || self.text.contains(['x', 'X'])
            || !is_plain(&self.tree)
    }
}

fn is_plain(node: &Node) -> bool {
    match node {
        Node::Number(_) => true,
        Node::Pool(pool) => matches!(pool.count, Count::Fixed(_)) && rules(pool).is_empty(),
        Node::Negate(inner) | Node::Brackets(inner) | Node::Labelled(inner, _) => is_plain(inner),
        Node::Chain(first, steps) => {
            is_plain(first)
                && steps.iter().all(|step| {
                    !matches!(step.operator, Operator::Divide(_)) && is_plain(&step.operand)
                })
        }
        Node::Call(..) => false,
    }
}

fn keywords(keywords: Keywords) -> String {
    let edge = match (keywords.advantage, keywords.disadvantage) {
        (true, true) => "advantage and disadvantage cancel: ",
        (true, false) => "advantage: ",
        (false, true) => "disadvantage: ",
        (false, false) => "",
    };
    format!("{edge}{}", if keywords.critical { "critical hit, twice the dice: " } else { "" })
}

/// `alone` is whether nothing stands beside the node that its words could run into.
fn node(tree: &Node, alone: bool) -> String {
    match tree {
        Node::Number(number) => number.to_string(),
        Node::Pool(dice) => pool(dice, alone),
        Node::Negate(inner) => format!("-{}", node(inner, false)),
        Node::Brackets(inner) => format!("({})", node(inner, true)),
        Node::Labelled(inner, _) => node(inner, alone),
        Node::Chain(first, steps) => steps.iter().fold(node(first, false), |text, step| {
            let rounding = match step.operator {
                Operator::Divide(Rounding::Down) => " (rounded down)",
                Operator::Divide(Rounding::Up) => " (rounded up)",
                Operator::Divide(Rounding::Nearest) => " (rounded, halves up)",
                _ => "",
            };
            format!("{text} {} {}{rounding}", step.operator.symbol(), node(&step.operand, false))
        }),
        Node::Call(Function::Round(_), inner, _) if alone => node(inner, true),
        Node::Call(Function::Round(_), inner, _) => format!("({})", node(inner, true)),
        Node::Call(function, first, others) => {
            let name = match function {
                Function::Min => "the lowest of",
                Function::Max => "the highest of",
                _ => "the absolute value of",
            };
            let all = std::iter::once(&**first).chain(others).map(|it| node(it, false));
            format!("{name} ({})", all.collect::<Vec<_>>().join(", "))
        }
    }
}

fn pool(pool: &Pool, alone: bool) -> String {
    let dice = match &pool.count {
        Count::Fixed(count) => format!("{count}{}", pool.die),
        Count::Rolled(count) => format!("as many {}s as {}", pool.die, node(count, false)),
    };
    match rules(pool).join(", ") {
        rules if rules.is_empty() => dice,
        rules if alone => format!("{dice}, {rules}"),
        rules => format!("{dice} ({rules})"),
    }
}

fn rules(pool: &Pool) -> Vec<String> {
    let mut rules = match pool.die {
        Die::Digits(digits) => vec![format!("{digits} d6s read as digits")],
        Die::SpareTens { keep, .. } => vec![format!("roll the tens twice, keep the {keep} result")],
        Die::Sides(_) | Die::Fate => Vec::new(),
    };
    let mut die = Some(pool.die);
    for modifier in &pool.modifiers {
        rules.push(rule(*modifier, die));
        die = die.filter(|_| !modifier.leaves_the_faces());
    }
    let Scoring { success, failure, double } = pool.scoring;
    rules.extend(success.map(|on| format!("count {} as successes", faces(on, die))));
    rules.extend(double.map(|on| format!("count {} twice", faces(on, die))));
    rules.extend(failure.map(|on| format!("take one off for {}", faces(on, die))));
    rules
}

fn rule(modifier: Modifier, die: Option<Die>) -> String {
    match modifier {
        Modifier::Select(Selection::Keep(end, 1)) => format!("keep the {end}"),
        Modifier::Select(Selection::Drop(end, 1)) => format!("drop the {end}"),
        Modifier::Select(Selection::Keep(end, number)) => format!("keep the {end} {number}"),
        Modifier::Select(Selection::Drop(end, number)) => format!("drop the {end} {number}"),
        Modifier::Reroll(on, repeat) => {
            let how = if repeat == Repeat::Once { "once" } else { "until none is left" };
            format!("reroll {} {how}", faces(on, die))
        }
        Modifier::Explode(on, explosion) => {
            let (verb, how) = match explosion {
                Explosion::Once => ("explode", "once"),
                Explosion::Chain => ("explode", "again and again"),
                Explosion::Penetrate => ("explode", "with 1 off each extra die"),
                Explosion::Compound => ("compound", "into the same die"),
            };
            format!("{verb} {} {how}", faces(on, die))
        }
        Modifier::Clamp(Clamp::AtLeast(least)) => format!("raise each die to at least {least}"),
        Modifier::Clamp(Clamp::AtMost(most)) => format!("lower each die to at most {most}"),
    }
}

/// `6s` where a condition picks out one face, and otherwise `5 or more`. `die` is `None` once a
/// value may be off its faces.
fn faces(condition: Condition, die: Option<Die>) -> String {
    let number = condition.number;
    match condition.comparison {
        Comparison::More => faces(Comparison::AtLeast.to(number + 1), die),
        Comparison::Less => faces(Comparison::AtMost.to(number - 1), die),
        Comparison::AtMost if die.map(Die::lowest) != Some(number) => condition.to_string(),
        Comparison::AtLeast if die.map(Die::highest) != Some(number) => condition.to_string(),
        _ => format!("{number}s"),
    }
}
