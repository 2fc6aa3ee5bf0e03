//! A tree in words.

use super::condition::Comparison;
use super::die::{Die, End};
use super::modifier::{Clamp, Explosion, Modifier, Repeat, Scoring, Selection};
use super::operator::{Function, Operator, Rounding};
use super::question::Question;
use super::tree::{Assignment, Attack, Count, Loop, Node, Pool};
use super::trigger::Trigger;

/// Of the user's own text it holds only names, which are letters.
pub fn in_words(tree: &Node) -> String {
    match tree {
        Node::Brackets(inner) if matches!(**inner, Node::Repeat { .. }) => node(inner, true),
        _ => node(tree, true),
    }
}

/// Whether the words would say no more than the notation does.
pub fn is_plain(node: &Node) -> bool {
    match node {
        Node::Number(_) => true,
        Node::Pool(pool) => {
            matches!(pool.count, Count::Fixed(_)) && pool.sides.is_none() && rules(pool).is_empty()
        }
        Node::Negate(inner) | Node::Brackets(inner) | Node::Labelled(inner, _) => is_plain(inner),
        Node::Chain(first, steps) => {
            is_plain(first)
                && steps.iter().all(|step| {
                    !matches!(step.operator, Operator::Divide(_)) && is_plain(&step.operand)
                })
        }
        _ => false,
    }
}

/// `alone` is whether nothing stands beside the node that its words could run into.
fn node(tree: &Node, alone: bool) -> String {
    let apart = |text: String| if alone { text } else { format!("({text})") };
    let part = |part: &Node| node(part, false);
    match tree {
        Node::Number(number) => number.to_string(),
        Node::Pool(dice) => pool(dice, alone),
        Node::Negate(inner) => format!("-{}", node(inner, false)),
        Node::Brackets(inner) => format!("({})", node(inner, true)),
        Node::Labelled(inner, _) => node(inner, alone),
        Node::Chain(first, steps) => steps.iter().fold(node(first, false), |text, step| {
            let rounding = match step.operator {
                Operator::Divide(how) if how != Rounding::Later => format!(" ({})", rounded(how)),
                _ => String::new(),
            };
            format!("{text} {} {}{rounding}", step.operator.symbol(), node(&step.operand, false))
        }),
        Node::Call(Function::Round(how), inner, _) if inner.is_fraction() => {
            apart(format!("{}, all {}", node(inner, true), rounded(*how)))
        }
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
        Node::Name { word, .. } => word.clone(),
        Node::Named(bindings, body) => {
            let given = bindings
                .iter()
                .map(|binding| format!("{} is {}; ", binding.word, node(&binding.value, true)));
            apart(format!("{}then {}", given.collect::<String>(), in_words(body)))
        }
        Node::Choice(arms, otherwise) => {
            let arms =
                arms.iter().map(|(test, value)| format!("{} if {}, ", part(value), part(test)));
            apart(format!("{}or else {}", arms.collect::<String>(), part(otherwise)))
        }
        Node::Repeat { times, each, .. } => {
            let count = if matches!(**times, Node::Chain(..)) {
                format!("({})", part(times))
            } else {
                part(times)
            };
            apart(format!("{count} rolls of {}", part(each)))
        }
        Node::Mixed(parts, selections) => {
            let what = if parts.iter().any(Node::is_pool) { "one pool" } else { "the totals" };
            let parts: Vec<_> = parts.iter().map(part).collect();
            let rules = selections
                .iter()
                .map(|&selection| format!(", {}", rule(Modifier::Select(selection), None)));
            apart(format!("{what} of {}{}", parts.join(" and "), rules.collect::<String>()))
        }
        Node::Ask(pool, question) => format!("the {} {}", asked(*question), part(pool)),
        Node::Tally(pool, comparison, threshold) => apart(format!(
            "how many of {} are {} {}",
            part(pool),
            comparison.symbol(),
            part(threshold)
        )),
        Node::Attack(it) => apart(attack(it)),
        Node::Rounds { goal, each, .. } => {
            apart(format!("how many rolls of {} it takes to reach {}", part(each), part(goal)))
        }
        Node::Loop(looped) => apart(round_by_round(looped)),
    }
}

fn round_by_round(Loop { carried, turns, test, rest }: &Loop) -> String {
    let new = carried.iter().filter(|binding| binding.value == Node::Number(0));
    let starts = String::from_iter(new.map(|binding| format!("{} starts at 0; ", binding.word)));
    let step = |Assignment { word, change, value }: &Assignment| {
        let verb = match change {
            None => "is",
            Some(Operator::Add) => "gains",
            Some(_) => "loses",
        };
        format!("{word} {verb} {}", node(value, false))
    };
    let turns = turns.iter().map(|turn| Vec::from_iter(turn.iter().map(step)).join(" and "));
    let steps = Vec::from_iter(turns).join(", and in turn ");
    format!("{starts}each round {steps}, until {}; then {}", in_words(test), in_words(rest))
}

fn rounded(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::Down | Rounding::Floor | Rounding::Later => "rounded down",
        Rounding::TowardZero => "cut toward 0",
        Rounding::Up => "rounded up",
        Rounding::Nearest => "rounded, halves up",
    }
}

fn asked(question: Question) -> String {
    let ordinal = |rank: usize| match (rank, rank % 10, rank / 10 % 10) {
        (1, ..) => String::new(),
        (_, last @ 1..=3, 0 | 2..) => format!("{rank}{} ", ["st", "nd", "rd"][last - 1]),
        _ => format!("{rank}th "),
    };
    match question {
        Question::Rank(end, rank) => format!("{}{end} of", ordinal(rank)),
        Question::Same(rank) => format!("size of the {}largest matching set in", ordinal(rank)),
        _ => "length of the longest run in".into(),
    }
}

fn attack(Attack { to_hit, target, damage, critical_from, .. }: &Attack) -> String {
    let target = target.as_ref().map(|it| format!(" {}", node(it, false))).unwrap_or_default();
    let critical = match critical_from {
        Node::Number(20) => String::new(),
        from => format!(", critical from {}", node(from, false)),
    };
    format!("{} to hit{target} for {} damage{critical}", node(to_hit, false), node(damage, false))
}

fn pool(pool: &Pool, alone: bool) -> String {
    let die = pool
        .sides
        .as_ref()
        .map_or_else(|| pool.die.to_string(), |it| format!("d{}", node(it, false)));
    let dice = match &pool.count {
        Count::Fixed(count) => format!("{count}{die}"),
        Count::Rolled(count) => format!("as many {die}s as {}", node(count, false)),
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
        Die::Sides(_) | Die::Fate | Die::Listed(_) => Vec::new(),
    };
    let mut die = Some(&pool.die);
    for (position, modifier) in pool.modifiers.iter().enumerate() {
        rules.push(rule(*modifier, die));
        let could_inherit = || pool.modifiers[..position].iter().any(|it| it.is_inherited());
        if matches!(modifier, Modifier::Explode(..)) && !pool.extras_inherit && could_inherit() {
            rules.push("leave the extra dice as they fall".into());
        }
        die = die.filter(|_| !modifier.leaves_the_faces());
    }
    let Scoring { success, failure, double, negative, excuses } = pool.scoring;
    rules.extend(success.map(|on| format!("count {} as successes", faces(on, die))));
    rules.extend(double.map(|on| format!("count {} twice", faces(on, die))));
    rules.extend(failure.map(|on| format!("take one off for {}", faces(on, die))));
    rules.extend(negative.map(|on| format!("subtract {} in place of adding", faces(on, die))));
    rules.extend(excuses.then(|| "let each 10 excuse a 1".into()));
    rules.extend(pool.look.botch.map(|on| format!("report {} as botches", faces(on, die))));
    rules.extend(pool.look.bold.iter().map(|&on| format!("mark {}", faces(on, die))));
    rules
}

fn rule(modifier: Modifier, die: Option<&Die>) -> String {
    match modifier {
        Modifier::Select(selection) => match selection {
            Selection::Keep(end, number) => format!("keep the {}", ranked(end, number)),
            Selection::Drop(end, number) | Selection::DropSpares(end, number) => {
                format!("drop the {}", ranked(end, number))
            }
            Selection::KeepMiddle(number) => format!("keep the middle {number}"),
            Selection::KeepShowing(on) => format!("keep only {}", faces(on, die)),
            Selection::DropShowing(on) => format!("drop {}", faces(on, die)),
        },
        Modifier::RerollAtMost(on, most) => {
            format!("reroll at most {most} of the {}", faces(on, die))
        }
        Modifier::RerollRanked(end, number) => format!("reroll the {} once", ranked(end, number)),
        Modifier::ExplodeAtMost(on, most) => {
            format!("explode {}, for at most {most} more in all", faces(on, die))
        }
        Modifier::Implode(on) => format!("subtract another die for {}", faces(on, die)),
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
                Explosion::CompoundPenetrate => ("compound", "with 1 off each extra die"),
            };
            format!("{verb} {} {how}", faces(on, die))
        }
        Modifier::Clamp(Clamp::AtLeast(least)) => format!("raise each die to at least {least}"),
        Modifier::Clamp(Clamp::AtMost(most)) => format!("lower each die to at most {most}"),
    }
}

fn ranked(end: End, number: usize) -> String {
    if number == 1 { end.to_string() } else { format!("{end} {number}") }
}

/// `6s` where a condition picks out one face, and otherwise `5 or more`. `die` is `None` once a
/// value may be off its faces.
fn faces(trigger: impl Into<Trigger>, die: Option<&Die>) -> String {
    let condition = match trigger.into() {
        Trigger::When(condition) => condition,
        listed => return listed.to_string(),
    };
    let number = condition.number;
    match condition.comparison {
        _ if number == Die::UNKNOWN.highest() => "the highest face".into(),
        Comparison::Unequal => condition.to_string(),
        Comparison::More => faces(Comparison::AtLeast.to(number + 1), die),
        Comparison::Less => faces(Comparison::AtMost.to(number - 1), die),
        Comparison::AtMost if die.map(Die::lowest) != Some(number) => condition.to_string(),
        Comparison::AtLeast if die.map(Die::highest) != Some(number) => condition.to_string(),
        _ => format!("{number}s"),
    }
}
